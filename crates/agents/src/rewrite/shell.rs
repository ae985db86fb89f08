//! The part of a POSIX shell's syntax that means the same in every shell: words and quotes.

use super::{Doubt, Sure};

/// The words of `line`, if it is one simple command with nothing to expand.
pub(super) fn split(line: &str) -> Sure<Vec<String>> {
    let syntax = |found: char| Doubt::new(format!("`{found}` is shell syntax"));
    let unclosed = || Doubt::new("a quote is not closed");
    let (mut words, mut word) = (Vec::new(), None::<String>);
    let mut rest = line.trim_start().trim_end_matches('\n').chars().peekable();
    while let Some(next) = rest.next() {
        if next == ' ' || next == '\t' {
            words.extend(word.take());
            continue;
        }
        let word = word.get_or_insert_default();
        match next {
            '\'' => loop {
                match rest.next().ok_or_else(unclosed)? {
                    '\'' => break,
                    quoted => word.push(quoted),
                }
            },
            '"' => loop {
                match rest.next().ok_or_else(unclosed)? {
                    '"' => break,
                    '\\' => word.push(rest.next_if(|&it| "$`\"\\".contains(it)).unwrap_or('\\')),
                    '$' if rest.peek().is_some_and(|&it| "\"|)\\ ".contains(it)) => word.push('$'),
                    found @ ('$' | '`') => return Err(syntax(found)),
                    quoted => word.push(quoted),
                }
            },
            '\\' => word.push(rest.next().ok_or_else(|| syntax(next))?),
            // No file is named like the flag in `--include=*.py`, so the star stays.
            '*' if word.starts_with("--") && word.contains('=') => word.push(next),
            '=' if word.is_empty() => return Err(syntax(next)),
            _ if is_plain(next) => word.push(next),
            _ => return Err(syntax(next)),
        }
    }
    words.extend(word);
    if words.iter().any(|word| word.contains(char::is_control)) {
        return Err(Doubt::new("it has a control character"));
    }
    Ok(words)
}

/// `word` as a shell must be given it.
pub(super) fn quote(word: &str) -> String {
    if !word.is_empty() && !word.starts_with('=') && word.chars().all(is_plain) {
        return word.to_owned();
    }
    format!("'{}'", word.replace('\'', r"'\''"))
}

fn is_plain(character: char) -> bool {
    character.is_alphanumeric() || "_-./:,+@%=".contains(character)
}

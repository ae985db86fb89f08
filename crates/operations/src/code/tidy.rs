//! Source text made fit to show: code on one line, and doc comments as prose.

use codefathom_languages::Language;

/// How a language writes comments.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Comments {
    /// `// …` and `/* … */`.
    Slashes,
    /// `# …`.
    Hash,
}

impl Comments {
    pub fn of(language: Option<&Language>) -> Self {
        match language.map(|language| language.line_comment) {
            Some("#") => Self::Hash,
            _ => Self::Slashes,
        }
    }

    /// The length of the comment that `text` starts with.
    fn length(self, text: &str) -> Option<usize> {
        let line = || text.find(['\n', '\r']).unwrap_or(text.len());
        match self {
            Self::Hash => text.starts_with('#').then(line),
            Self::Slashes if text.starts_with("//") => Some(line()),
            Self::Slashes => text.strip_prefix("/*")?.find("*/").map(|end| end + 4),
        }
    }
}

/// What lay between two tokens.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Gap {
    None,
    Space,
    /// A line break or a comment, which the layout around it was made for.
    Break,
}

/// `code` as it would be written on one line, without comments.
pub(crate) fn one_line(code: &str, comments: Comments) -> String {
    let mut line = String::with_capacity(code.len());
    let mut gap = Gap::None;
    let mut rest = code;
    while let Some(next) = rest.chars().next() {
        // Markup may hold a bare URL.
        let in_url = comments == Comments::Slashes && gap == Gap::None && line.ends_with(':');
        let length = if let Some(length) = comments.length(rest).filter(|_| !in_url) {
            gap = Gap::Break;
            length
        } else if next.is_whitespace() || rest.starts_with("\\\n") || rest.starts_with("\\\r") {
            let breaks = gap == Gap::Break || matches!(next, '\n' | '\r');
            gap = if breaks { Gap::Break } else { Gap::Space };
            next.len_utf8()
        } else {
            close_gap(&mut line, gap, rest, comments);
            gap = Gap::None;
            let length = token_length(rest, next);
            push_joined(&mut line, &rest[..length]);
            length
        };
        rest = &rest[length..];
    }
    line
}

fn close_gap(line: &mut String, gap: Gap, rest: &str, comments: Comments) {
    let mut spaced = gap != Gap::None && !line.is_empty();
    if gap == Gap::Break {
        if rest.starts_with([')', ']', '}', '>']) && line.ends_with(',') {
            line.pop();
        }
        let chained = (rest.starts_with('.') && !rest.starts_with("...")) || rest.starts_with("?.");
        let in_braces =
            comments == Comments::Hash && (line.ends_with('{') || rest.starts_with('}'));
        let in_brackets = line.ends_with(['(', '[', '<']) || rest.starts_with([')', ']', '>', ',']);
        spaced &= !(chained || in_braces || in_brackets);
    }
    if spaced {
        line.push(' ');
    }
}

/// The length of the string, escape or single character that `text` starts with.
fn token_length(text: &str, first: char) -> usize {
    let delimiter = match first {
        '"' | '\'' if text.starts_with("\"\"\"") || text.starts_with("'''") => &text[..3],
        '"' | '\'' | '`' => &text[..1],
        '\\' => return text.chars().take(2).map(char::len_utf8).sum(),
        _ => return first.len_utf8(),
    };
    let spans_lines = first == '`' || delimiter.len() == 3;
    let mut inside = text.char_indices().skip(delimiter.len());
    while let Some((at, next)) = inside.next() {
        match next {
            '\\' => _ = inside.next(),
            '\n' if !spans_lines => break,
            _ if text[at..].starts_with(delimiter) => return at + delimiter.len(),
            _ => {}
        }
    }
    // A quote that never closes is part of a pattern or of prose.
    1
}

fn push_joined(line: &mut String, token: &str) {
    for (index, part) in token.lines().enumerate() {
        if index > 0 && !line.ends_with(' ') {
            line.push(' ');
        }
        line.push_str(if index > 0 { part.trim_start() } else { part });
    }
}

/// `text`, cut to `limit` characters and marked if it was longer.
pub(crate) fn clip(mut text: String, limit: usize) -> String {
    if let Some((end, _)) = text.char_indices().nth(limit) {
        text.truncate(end);
        text.push('…');
    }
    text
}

/// A doc comment or docstring without its delimiters and indentation.
pub(crate) fn prose(doc: &str) -> String {
    let doc = doc.trim();
    let lines: Vec<&str> = if let Some(block) = doc.strip_prefix("/*") {
        let block = block.trim_end_matches('/').trim_matches('*').trim_start_matches('!');
        block.lines().map(|line| line.trim_start().strip_prefix('*').unwrap_or(line)).collect()
    } else if let Some(marker) = doc.chars().next().filter(|first| matches!(first, '/' | '#')) {
        let lines = doc.lines().map(|line| line.trim_start().trim_start_matches(marker));
        // The first line is indented like the others here, so it must count towards the margin.
        [""].into_iter().chain(lines).collect()
    } else {
        unquote(doc).lines().collect()
    };
    dedent(&lines)
}

fn unquote(string: &str) -> &str {
    let quoted = string.trim_start_matches(|letter: char| letter.is_ascii_alphabetic());
    let inside = |quote| quoted.strip_prefix(quote)?.strip_suffix(quote);
    let text = ["\"\"\"", "'''", "\"", "'"].into_iter().find_map(inside).unwrap_or(string);
    text.strip_prefix("\\\n").unwrap_or(text)
}

fn dedent(lines: &[&str]) -> String {
    let indent = |line: &str| line.len() - line.trim_start_matches([' ', '\t']).len();
    let written = lines.iter().skip(1).filter(|line| !line.trim().is_empty());
    let margin = written.map(|line| indent(line)).min().unwrap_or(0);
    let lines: Vec<_> =
        lines.iter().map(|line| line[indent(line).min(margin)..].trim_end()).collect();
    lines.join("\n").trim().to_owned()
}

#[cfg(test)]
mod tests {
    use super::{Comments::*, *};

    #[test]
    fn joins_lines_as_a_formatter_would() {
        for (comments, code, line) in [
            (Hash, "def f(\n  a,  # first\n  b='#',\n) -> int", "def f(a, b='#') -> int"),
            (Hash, "f((1,), {\n 'a': 1,\n}, a // b)", "f((1,), {'a': 1}, a // b)"),
            (Hash, "f('''a\n   b''', \\\n c)", "f('''a b''', c)"),
            (Slashes, "f<\n T,\n>(/* why */ a, {\n b, // c\n})", "f<T>(a, { b })"),
            (Slashes, "a\n  .b('x  // y')\n  ?.c(\n ...d)", "a.b('x  // y')?.c(...d)"),
            (Slashes, "f(/'\\//,\n this.#a)", "f(/'\\//, this.#a)"),
            (Slashes, "f(<a>http://b</a>)", "f(<a>http://b</a>)"),
        ] {
            assert_eq!(one_line(code, comments), line);
        }
    }

    #[test]
    fn docs_lose_their_delimiters_and_margin() {
        for (doc, text) in [
            ("/** One. */", "One."),
            ("/**\n   * One.\n   *\n   *     two\n   */", "One.\n\n    two"),
            ("// One.\n  //   two", "One.\n  two"),
            ("# One.\n# Two.", "One.\nTwo."),
            ("r\"\"\"One.\n\n    Two.\n      three\n    \"\"\"", "One.\n\nTwo.\n  three"),
            ("'One.'", "One."),
        ] {
            assert_eq!(prose(doc), text);
        }
    }
}

//! From POSIX's basic and extended regular expressions to ripgrep's.
//!
//! What the standard leaves undefined is a doubt, apart from the GNU escapes that all greps share.

use super::{Doubt, Sure, search::Dialect};

/// The largest count that every system allows in `{n,m}`.
const MOST_REPEATS: u32 = 255;

const CLASSES: [&str; 9] =
    ["alnum", "alpha", "blank", "digit", "lower", "punct", "space", "upper", "xdigit"];

/// What a range such as `a-z` or a class such as `[:alpha:]` holds beyond ASCII. That is up to the
/// locale, and these are its bounds.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Beyond {
    Nothing,
    Everything,
}

#[derive(Clone, Copy, PartialEq)]
enum Last {
    /// The start of the pattern, a group or an alternative.
    Opening,
    /// Something that can be repeated.
    Atom,
    Other,
}

pub(super) fn translate(pattern: &str, dialect: Dialect, beyond: Beyond) -> Sure<String> {
    let mut translator = Translator {
        rest: pattern,
        is_basic: dialect == Dialect::Basic,
        beyond,
        written: String::new(),
        last: Last::Opening,
        depth: 0,
    };
    translator
        .run()
        .ok_or_else(|| Doubt::new(format!("`{pattern}` does not translate exactly")))?;
    Ok(translator.written)
}

struct Translator<'p> {
    rest: &'p str,
    is_basic: bool,
    beyond: Beyond,
    written: String,
    last: Last,
    depth: usize,
}

impl Translator<'_> {
    fn run(&mut self) -> Option<()> {
        while let Some(first) = self.next() {
            let is_escaped = first == '\\';
            let found = if is_escaped { self.next()? } else { first };
            self.last = match (found, is_escaped) {
                // A backslash turns these on in a basic pattern, and off in an extended one.
                ('(' | ')' | '|' | '+' | '?' | '{', _) if is_escaped == self.is_basic => {
                    self.operator(found)?
                }
                ('*', false) => self.operator(found)?,
                ('.', false) => self.write(".", Last::Atom),
                ('[', false) => self.bracket()?,
                ('^', false) if self.last == Last::Opening => self.write("^", Last::Other),
                ('$', false) if self.is_at_closing() => self.write("$", Last::Other),
                ('^' | '$', false) if !self.is_basic => return None,
                ('w' | 'W' | 's' | 'S', true) => self.write(&format!(r"\{found}"), Last::Atom),
                ('b' | '<' | '>', true) => self.write(&format!(r"\{found}"), Last::Other),
                ('}', true) if self.is_basic => return None,
                (_, true) if !found.is_ascii_punctuation() || "'`".contains(found) => return None,
                _ => {
                    self.literal(found, r"\.+*?()|[]{}^$");
                    // In the C locale only its last byte would be repeated.
                    if found.is_ascii() { Last::Atom } else { Last::Other }
                }
            };
        }
        (self.depth == 0 && self.last != Last::Opening).then_some(())
    }

    fn operator(&mut self, operator: char) -> Option<Last> {
        self.written.push(operator);
        match (operator, self.last) {
            ('(', _) => {
                self.depth += 1;
                Some(Last::Opening)
            }
            (_, Last::Opening) => None,
            (')', _) => {
                self.depth = self.depth.checked_sub(1)?;
                Some(Last::Atom)
            }
            ('|', _) => Some(Last::Opening),
            (_, Last::Other) => None,
            ('{', _) => self.counts(),
            _ => Some(Last::Other),
        }
    }

    /// The rest of `{n}`, `{n,}` or `{n,m}`.
    fn counts(&mut self) -> Option<Last> {
        let (counts, rest) = self.rest.split_once(if self.is_basic { r"\}" } else { "}" })?;
        let is_count = |it: &str| {
            !it.starts_with('+') && it.parse().is_ok_and(|count: u32| count <= MOST_REPEATS)
        };
        let (least, most) = counts.split_once(',').unwrap_or((counts, ""));
        self.rest = rest;
        (is_count(least) && (most.is_empty() || is_count(most)))
            .then(|| self.write(&format!("{counts}}}"), Last::Other))
    }

    /// The rest of `[...]`, in which a backslash is itself.
    fn bracket(&mut self) -> Option<Last> {
        let opening = if self.eat("^") { "[^" } else { "[" };
        self.written += opening;
        // grep takes `[:alpha:]` for a mistake.
        if self.rest.starts_with(':') && self.rest.split(']').next()?.ends_with(':') {
            return None;
        }
        let (mut is_first, mut follows_locale) = (true, false);
        while is_first || !self.eat("]") {
            follows_locale |= self.member(std::mem::take(&mut is_first))?;
        }
        if follows_locale && self.beyond == Beyond::Everything {
            self.written += r"\x{80}-\x{10FFFF}";
        }
        Some(self.write("]", Last::Atom))
    }

    /// One class, range or character in brackets. Says whether a locale can add to it.
    fn member(&mut self, is_first: bool) -> Option<bool> {
        if self.eat("[:") {
            let (class, rest) = self.rest.split_once(":]").filter(|it| CLASSES.contains(&it.0))?;
            self.written += &format!("[:{class}:]");
            self.rest = rest;
            return Some(!class.ends_with("digit"));
        }
        if self.eat("[.") || self.eat("[=") {
            return None;
        }
        let low = self.next().filter(char::is_ascii)?;
        if !self.rest.starts_with("-]") && self.eat("-") {
            let high = self.next()?;
            let kinds = [char::is_ascii_digit, char::is_ascii_lowercase, char::is_ascii_uppercase];
            kinds.iter().find(|is_kind| is_kind(&low) && is_kind(&high))?;
            self.written.extend([low, '-', high]);
            return Some(low.is_alphabetic());
        }
        self.literal(low, r"\[]^-&~:");
        (low != '-' || is_first || self.rest.starts_with(']')).then_some(false)
    }

    fn is_at_closing(&self) -> bool {
        let rest = if self.is_basic { self.rest.strip_prefix('\\') } else { Some(self.rest) };
        self.rest.is_empty() || rest.is_some_and(|rest| rest.starts_with([')', '|']))
    }

    fn next(&mut self) -> Option<char> {
        let next = self.rest.chars().next()?;
        self.rest = &self.rest[next.len_utf8()..];
        Some(next)
    }

    fn eat(&mut self, start: &str) -> bool {
        self.rest.strip_prefix(start).map(|rest| self.rest = rest).is_some()
    }

    fn literal(&mut self, character: char, special: &str) {
        if special.contains(character) {
            self.written.push('\\');
        }
        self.written.push(character);
    }

    fn write(&mut self, part: &str, kind: Last) -> Last {
        self.written += part;
        kind
    }
}

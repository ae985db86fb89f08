//! A note's file: Markdown in which some lines are pins. People edit it, so any text is a note.

use std::fmt::{self, Display};

const OPENING: &str = "<!--";
const CLOSING: &str = "-->";
const PIN: &str = "pin:";
const HASH: &str = "hash=";

/// What a note's file says.
#[derive(Debug, Default, PartialEq)]
pub(crate) struct Content {
    /// All but the pins, without blank lines around it.
    pub text: String,
    pub pins: Vec<Anchor>,
}

/// A pin as it is written.
#[derive(Debug, PartialEq)]
pub(crate) struct Anchor {
    /// An id, or whatever name a person wrote.
    pub symbol: String,
    /// Of its code when it was pinned.
    pub hash: Option<String>,
}

impl Content {
    pub fn parse(file: &str) -> Self {
        let (mut lines, mut pins, mut is_quoted) = (Vec::new(), Vec::new(), false);
        // A fence that is never closed must not swallow the pins after it.
        let mut fences = file.lines().filter(|line| is_fence(line)).count();
        for line in file.lines() {
            if is_fence(line) {
                fences -= 1;
                is_quoted = !is_quoted && fences > 0;
            }
            match Anchor::parse(line).filter(|_| !is_quoted) {
                Some(pin) => pins.push(pin),
                None => lines.push(line),
            }
        }
        let lines = Vec::from_iter(lines.into_iter().skip_while(|line| line.trim().is_empty()));
        Self { text: lines.join("\n").trim_end().to_owned(), pins }
    }

    /// Its first line of prose or heading, after any front matter.
    pub fn title(&self) -> &str {
        let matter = self.text.strip_prefix("---\n").and_then(|rest| rest.split_once("\n---\n"));
        let mut lines = matter.map_or(&*self.text, |(_, body)| body).lines();
        let first = lines.find(|line| line.contains(char::is_alphanumeric) && !is_fence(line));
        first.unwrap_or_default().trim_start_matches(['#', ' ']).trim_end()
    }

    /// Adds `pin`, in the place of one to the same symbol.
    pub fn pin(&mut self, pin: Anchor) {
        match self.pins.iter_mut().find(|old| old.symbol == pin.symbol) {
            Some(old) => *old = pin,
            None => self.pins.push(pin),
        }
    }
}

impl Display for Content {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}", self.text)?;
        if !self.pins.is_empty() {
            writeln!(f)?;
        }
        self.pins.iter().try_for_each(|Anchor { symbol, hash }| match hash {
            Some(hash) => writeln!(f, "{OPENING} {PIN} {symbol} {HASH}{hash} {CLOSING}"),
            None => writeln!(f, "{OPENING} {PIN} {symbol} {CLOSING}"),
        })
    }
}

impl Anchor {
    fn parse(line: &str) -> Option<Self> {
        let comment = line.trim().strip_prefix(OPENING)?.strip_suffix(CLOSING)?;
        let pin = comment.trim().strip_prefix(PIN)?.trim();
        let hashed = pin.rsplit_once(' ').and_then(|it| Some((it.0, it.1.strip_prefix(HASH)?)));
        let (symbol, hash) = hashed.map_or((pin, None), |(symbol, hash)| (symbol, Some(hash)));
        let symbol = Some(symbol.trim()).filter(|it| !it.is_empty())?;
        Some(Self { symbol: symbol.to_owned(), hash: hash.map(str::to_owned) })
    }
}

fn is_fence(line: &str) -> bool {
    line.trim_start().starts_with("```")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pins_are_found_wherever_and_however_a_person_puts_them() {
        let quoted = "```\n<!-- pin: example -->\n```\n<!-- pin: -->\n```";
        let file = format!(" <!--pin:A.b-->\n\n# Title\n{quoted}\n<!-- pin: a b.py#f  hash=12 -->");
        let content = Content::parse(&file);
        let pins = content.pins.iter().map(|it| (&*it.symbol, it.hash.as_deref()));
        assert_eq!(Vec::from_iter(pins), [("A.b", None), ("a b.py#f", Some("12"))]);
        assert_eq!((content.title(), &content.text), ("Title", &format!("# Title\n{quoted}")));
        assert_eq!(Content::parse(&content.to_string()), content);
        assert_eq!(Content::parse("---\ntags: a\n---\n\nFirst\nSecond").title(), "First");
    }
}

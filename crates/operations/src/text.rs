//! Answers as text. Everything passes through one writer, so that nothing from a project can send a
//! terminal a control sequence.

use std::fmt::{Display, Write};

use crate::{Kind, Symbol, code::clip};

const BOLD: &str = "1";
const DIM: &str = "2";
const YELLOW: &str = "33";
const MAGENTA: &str = "35";

/// Text under construction.
#[derive(Debug, Default)]
pub struct Text {
    written: String,
    colour: bool,
}

impl Text {
    /// An empty text.
    pub fn new(colour: bool) -> Self {
        Self { written: String::new(), colour }
    }

    /// What was written.
    pub fn finish(mut self) -> String {
        if self.written.ends_with("\n\n") {
            self.written.pop();
        }
        self.written
    }

    /// Adds to the line, with control characters escaped.
    pub fn plain(&mut self, part: impl Display) -> &mut Self {
        for next in part.to_string().chars() {
            let reorders = matches!(next, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
            if reorders || (next.is_control() && next != '\t') {
                self.written.extend(next.escape_default());
            } else {
                self.written.push(next);
            }
        }
        self
    }

    /// Adds what the eye should find first.
    pub fn strong(&mut self, part: impl Display) -> &mut Self {
        self.styled(BOLD, part)
    }

    /// Adds a detail.
    pub fn dim(&mut self, part: impl Display) -> &mut Self {
        self.styled(DIM, part)
    }

    /// Adds a reason for doubt.
    pub fn warn(&mut self, part: impl Display) -> &mut Self {
        self.styled(YELLOW, part)
    }

    /// Adds a `path:line` that a terminal can open.
    pub fn place(&mut self, file: &str, line: u32) -> &mut Self {
        self.styled(MAGENTA, format_args!("{file}:{line}"))
    }

    /// Adds the space between two columns.
    pub fn gap(&mut self) -> &mut Self {
        self.plain("  ")
    }

    /// Adds a symbol's place, kind and qualified name.
    pub fn symbol(&mut self, symbol: &Symbol) -> &mut Self {
        self.place(&symbol.file, symbol.line).gap().dim(symbol.kind);
        if symbol.id != symbol.file {
            self.plain(' ').strong(symbol.qualified_name());
        }
        self
    }

    /// Adds a symbol's signature as a line of a list, or its kind and name if it has none.
    pub fn header(&mut self, symbol: &Symbol) -> &mut Self {
        let Some(signature) = symbol.signature.as_ref().filter(|it| it.contains(&symbol.name))
        else {
            self.dim(symbol.kind).plain(' ').plain(&symbol.name);
            return self.gap().plain(symbol.signature.as_deref().unwrap_or_default());
        };
        // A value's signature goes on into its initialiser, which may be a whole table.
        let is_value = matches!(symbol.kind, Kind::Variable | Kind::Constant | Kind::Field);
        self.plain(clip(signature.clone(), if is_value { 120 } else { usize::MAX }))
    }

    /// Adds words in brackets, if there are any.
    pub fn marks(&mut self, marks: impl IntoIterator<Item = impl Display>) -> &mut Self {
        match Vec::from_iter(marks.into_iter().map(|it| it.to_string())).join(", ") {
            none if none.is_empty() => self,
            marks => self.gap().dim(format_args!("[{marks}]")),
        }
    }

    /// Ends the line.
    pub fn end(&mut self) -> &mut Self {
        self.written.truncate(self.written.trim_end_matches(' ').len());
        self.written.push('\n');
        self
    }

    /// Adds a whole line, and keeps the spaces at its end.
    pub fn verbatim_line(&mut self, line: &str) -> &mut Self {
        self.plain(line).written.push('\n');
        self
    }

    /// Leaves one blank line, unless nothing precedes it.
    pub fn paragraph(&mut self) -> &mut Self {
        if !self.written.is_empty() && !self.written.ends_with("\n\n") {
            self.written.push('\n');
        }
        self
    }

    /// Adds notes as a paragraph of their own.
    pub fn notes(&mut self, notes: &[String]) -> &mut Self {
        for (index, note) in notes.iter().enumerate() {
            if index == 0 {
                self.paragraph();
            }
            self.plain(note).end();
        }
        self
    }

    fn styled(&mut self, style: &str, part: impl Display) -> &mut Self {
        if !self.colour {
            return self.plain(part);
        }
        _ = write!(self.written, "\x1b[{style}m");
        self.plain(part).written.push_str("\x1b[0m");
        self
    }
}

/// `text` with its control characters escaped.
pub(crate) fn printable(text: &str) -> String {
    let mut escaped = Text::default();
    escaped.plain(text);
    escaped.written
}

/// A number with its noun: "1 file", "2 files".
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// The first `most` of a list, and then how many more it has.
pub(crate) fn first_few(mut all: Vec<String>, most: usize) -> Vec<String> {
    if all.len() > most {
        let more = all.len() - most;
        all.splice(most.., [format!("and {more} more")]);
    }
    all
}

/// A decorator with its `@`. An attribute brings its own brackets.
pub(crate) fn as_written(decorator: &str) -> String {
    let mark = if decorator.starts_with(['#', '[', '@']) { "" } else { "@" };
    format!("{mark}{decorator}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn control_characters_are_escaped_even_in_colour() {
        let mut text = Text::new(true);
        text.strong("a\x1b[2J\n\u{202e}\tb");
        assert_eq!(text.finish(), "\x1b[1ma\\u{1b}[2J\\n\\u{202e}\tb\x1b[0m");
    }
}

//! The tokens of a script in lower case, by rules that fit all dialects at once.

use codefathom_model::Span;
use memchr::{memchr, memchr2};

/// A name in square brackets or a dollar quote's tag is no longer than this.
const LONGEST_NAME: usize = 128;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// A keyword or a bare name.
    Word,
    /// A name in quotes, backticks or square brackets.
    Quoted,
    /// A variable, a parameter or a hole in a template.
    Variable,
    Number,
    String,
    /// A string in dollar quotes.
    Body,
    /// An operator or punctuation.
    Sign,
    /// What ends a batch of statements: `GO`, a lone `/`, or a delimiter that the script has set.
    Batch,
    /// A line for the client.
    Command,
    Comment,
    /// A string, name or comment that the text ends in.
    Unclosed,
    /// Round brackets with what is between them, which the lexer leaves to its user.
    Group,
}

pub struct Lexer<'t> {
    text: &'t str,
    position: usize,
    delimiter: Option<&'t str>,
    /// Whether there has been a sign of MySQL, where a backslash escapes and `#` starts a comment.
    is_mysql: bool,
    starts_line: bool,
    /// False once the end of copied rows has been looked for in vain.
    may_end_rows: bool,
}

impl<'t> Lexer<'t> {
    pub fn new(text: &'t str, within: Span) -> Self {
        let text = text.get(..within.end as usize).unwrap_or_default();
        let position = within.start as usize;
        Self {
            text,
            position,
            delimiter: None,
            is_mysql: false,
            starts_line: true,
            may_end_rows: true,
        }
    }

    /// Skips the lines that follow `COPY … FROM stdin;`.
    pub fn skip_copied_rows(&mut self) {
        let end = self.may_end_rows.then(|| through(self.rest(), 0, "\n\\.")).flatten();
        self.may_end_rows = end.is_some();
        self.position += end.unwrap_or(0);
    }

    fn rest(&self) -> &'t str {
        self.text.get(self.position..).unwrap_or_default()
    }

    /// A line that the client reads, and not the server.
    fn client_line(&mut self, rest: &'t str) -> Option<(Kind, usize)> {
        if !rest.starts_with(['d', 'g', 's', '/', '\\']) {
            return None;
        }
        let line = &rest[..line_length(rest)];
        let mut words = line.split_ascii_whitespace();
        let kind = match (words.next()?, words.next(), words.next()) {
            ("go" | "/", None, _) => Kind::Batch,
            ("delimiter", Some(sign), None) if !sign.starts_with(is_quote_or_letter) => {
                (self.delimiter, self.is_mysql) = (Some(sign).filter(|&it| it != ";"), true);
                Kind::Command
            }
            ("source", Some(path), None) if path.contains(".sql") => Kind::Command,
            (word, ..) if word.starts_with('\\') => Kind::Command,
            _ => return None,
        };
        Some((kind, line.len()))
    }

    fn token(&mut self, rest: &'t str) -> (Kind, usize) {
        let closed =
            |kind, end: Option<usize>| end.map_or((Kind::Unclosed, rest.len()), |it| (kind, it));
        let before = self.text.as_bytes()[..self.position].last().copied().unwrap_or(b' ');
        match *rest.as_bytes() {
            [b'-', b'-', ..] => (Kind::Comment, line_length(rest)),
            [b'#', next, ..] if self.is_mysql || (self.starts_line && !is_in_word(next)) => {
                (Kind::Comment, line_length(rest))
            }
            // MySQL runs what is in such a comment, so only its marks are dropped.
            [b'/', b'*', b'!', ref after @ ..] => {
                self.is_mysql = true;
                (Kind::Comment, 3 + after.iter().take_while(|it| it.is_ascii_digit()).count())
            }
            [b'*', b'/', ..] => (Kind::Comment, 2),
            [b'/', b'*', ..] => closed(Kind::Comment, through(rest, 2, "*/")),
            [b'{', b'#', ..] => closed(Kind::Comment, through(rest, 2, "#}")),
            [b'{', b'%', ..] => closed(Kind::Comment, through(rest, 2, "%}")),
            [b'{', b'{', ..] => closed(Kind::Variable, through(rest, 2, "}}")),
            [b'$', b'{', ..] => closed(Kind::Variable, through(rest, 2, "}")),
            [b'\'', ..] => closed(Kind::String, quoted_length(rest, 0, self.is_mysql)),
            [b'e', b'\'', ..] => closed(Kind::String, quoted_length(rest, 1, true)),
            [b'n' | b'x' | b'b', b'\'', ..] => {
                closed(Kind::String, quoted_length(rest, 1, self.is_mysql))
            }
            [b'"', ..] => closed(Kind::Quoted, quoted_length(rest, 0, self.is_mysql)),
            [b'`', ..] => {
                self.is_mysql = true;
                closed(Kind::Quoted, through(rest, 1, "`"))
            }
            [b'[', b'a'..=b'z' | b'_', ..] if !is_in_word(before) && !b")]".contains(&before) => {
                let end = rest.bytes().take(LONGEST_NAME).position(|it| b"],(:\n".contains(&it));
                let end = end.filter(|&it| rest.as_bytes()[it] == b']');
                end.map_or((Kind::Sign, 1), |it| (Kind::Quoted, it + 1))
            }
            [b'$', ..] => match dollar_quote(rest) {
                Some(quote) => closed(Kind::Body, through(rest, quote.len(), quote)),
                None => (Kind::Variable, word_length(rest)),
            },
            [b':', b':' | b'=', ..] | [b'=', b'>', ..] => (Kind::Sign, 2),
            [b'@' | b':', next, ..] if is_in_word(next) => (Kind::Variable, word_length(rest)),
            [b'0'..=b'9', ..] => (Kind::Number, word_length(rest)),
            [b'#', b'a'..=b'z', ..] | [b'a'..=b'z' | b'_' | 0x80.., ..] => {
                let (bytes, delimiter) = (rest.as_bytes(), self.delimiter.map(str::as_bytes));
                let ends = |&at: &usize| {
                    !is_in_word(bytes[at])
                        || delimiter.is_some_and(|it| bytes[at..].starts_with(it))
                };
                let end = (1..bytes.len()).find(ends).unwrap_or(bytes.len());
                self.is_mysql |= &rest[..end] == "auto_increment";
                (Kind::Word, end)
            }
            _ => (Kind::Sign, 1),
        }
    }
}

impl Iterator for Lexer<'_> {
    type Item = (Kind, Span);

    fn next(&mut self) -> Option<Self::Item> {
        let rest = self.rest().trim_start_matches(|it: char| {
            self.starts_line |= it == '\n';
            it.is_ascii_whitespace() || it == '\u{feff}'
        });
        if rest.is_empty() {
            return None;
        }
        let start = self.text.len() - rest.len();
        self.position = start;
        let special = match self.delimiter.filter(|&it| rest.starts_with(it)) {
            Some(delimiter) => Some((Kind::Batch, delimiter.len())),
            None if self.starts_line => self.client_line(rest),
            None => None,
        };
        let (kind, length) = special.unwrap_or_else(|| self.token(rest));
        (self.position, self.starts_line) = (start + length, false);
        Some((kind, Span::new(start as u32, self.position as u32)))
    }
}

/// The `$$` or `$tag$` that `text` starts with.
pub fn dollar_quote(text: &str) -> Option<&str> {
    let is_in_tag = |it: &u8| it.is_ascii_alphanumeric() || *it == b'_';
    let tag = text.bytes().skip(1).take(LONGEST_NAME).take_while(is_in_tag).count();
    text.get(..tag + 2).filter(|it| it.ends_with('$'))
}

fn is_quote_or_letter(it: char) -> bool {
    it.is_alphanumeric() || matches!(it, '\'' | '"' | '=')
}

fn is_in_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$' | b'@' | 0x80..)
}

fn word_length(text: &str) -> usize {
    1 + text.bytes().skip(1).take_while(|&it| is_in_word(it)).count()
}

fn line_length(text: &str) -> usize {
    memchr(b'\n', text.as_bytes()).unwrap_or(text.len())
}

/// The end of the first `closer` from `start` on.
fn through(text: &str, start: usize, closer: &str) -> Option<usize> {
    Some(start + text.get(start..)?.find(closer)? + closer.len())
}

/// The end of what the quote at `start` opens.
fn quoted_length(text: &str, start: usize, escapes: bool) -> Option<usize> {
    let (text, mut at) = (text.as_bytes(), start + 1);
    let quote = text[start];
    loop {
        at += memchr2(quote, b'\\', text.get(at..)?)?;
        at += match text[at..] {
            [b'\\', ..] if escapes => 2,
            // In no dialect does a word follow a string without a space.
            [b'\\', next, b'a'..=b'z', ..] if next == quote => 2,
            [b'\\', ..] => 1,
            [_, next, ..] if next == quote => 2,
            _ => return Some(at + 1),
        };
    }
}

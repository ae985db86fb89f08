//! A tokenizer for HTML, and for the templates of components, which are HTML with code in braces.
//!
//! It builds no tree, never fails, and takes linear time.

mod braces;
#[cfg(test)]
mod tests;

use std::ops::Range;

use codefathom_model::{Span, SyntaxError};
use memchr::{memchr, memchr2, memmem};

/// Each island is read once more for every one around it.
pub const DEEPEST_ISLAND: u32 = 32;

const VOID_ELEMENTS: [&str; 14] = [
    "area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "param", "source",
    "track", "wbr",
];

/// Where a text has code.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Flavor {
    /// Only in scripts.
    Html,
    /// In `{{ … }}`.
    Vue,
    /// In `{ … }`, also inside a tag and its quoted values.
    Svelte,
    /// In `{ … }`, also inside a tag. That code may hold markup again.
    Astro,
}

/// Anything but plain text.
pub enum Token {
    Open(Tag),
    Close {
        name: Span,
        span: Span,
    },
    Code(Code),
    /// What is between a comment's markers.
    Comment(Span),
}

/// A start tag.
pub struct Tag {
    pub span: Span,
    pub name: Span,
    pub attributes: Vec<Attribute>,
    /// Whether no end tag follows among the tokens.
    pub is_whole: bool,
    /// What a script or a style holds.
    pub content: Span,
}

#[derive(Default)]
pub struct Attribute {
    pub span: Span,
    /// Empty if there is only code.
    pub name: Span,
    /// Without its quotes.
    pub value: Option<Span>,
    pub code: Vec<Code>,
}

/// What is between braces.
pub struct Code {
    pub span: Span,
    /// The stretches of markup in it.
    pub islands: Vec<Span>,
}

impl Tag {
    pub fn is(&self, name: &str, text: &str) -> bool {
        self.name.text(text).eq_ignore_ascii_case(name)
    }

    pub fn attribute(&self, name: &str, text: &str) -> Option<&Attribute> {
        self.attributes.iter().find(|it| it.name.text(text).eq_ignore_ascii_case(name))
    }

    pub fn value(&self, name: &str, text: &str) -> Option<Span> {
        self.attribute(name, text)?.value
    }
}

pub struct Scanner<'t> {
    text: &'t str,
    flavor: Flavor,
    at: usize,
    /// How many islands lie around the current point.
    depth: u32,
    /// The rest of a line that was searched in vain for the end of a regular expression.
    without_regex: Range<usize>,
    pub errors: Vec<SyntaxError>,
    pub is_too_deep: bool,
}

impl<'t> Scanner<'t> {
    /// The tokens in the part `within` of `text`.
    pub fn new(text: &'t str, within: Span, flavor: Flavor) -> Self {
        let (text, at) = (Span::new(0, within.end).text(text), within.start as usize);
        Self {
            text,
            flavor,
            at,
            depth: 0,
            without_regex: 0..0,
            errors: Vec::new(),
            is_too_deep: false,
        }
    }

    fn rest(&self) -> &'t [u8] {
        self.text.as_bytes().get(self.at..).unwrap_or_default()
    }

    fn since(&self, start: usize) -> Span {
        Span::new(start as u32, self.at as u32)
    }

    fn take_until(&mut self, stops: impl Fn(&[u8]) -> bool) -> Span {
        let (start, rest) = (self.at, self.rest());
        self.at += (0..rest.len()).find(|&it| stops(&rest[it..])).unwrap_or(rest.len());
        self.since(start)
    }

    fn skip_space(&mut self) {
        self.take_until(|it| !it[0].is_ascii_whitespace());
    }

    /// Goes past `end`, or else to the end of the text, and returns what came before it.
    fn take_through(&mut self, end: &[u8]) -> Span {
        let (start, rest) = (self.at, self.rest());
        let found = if let [byte] = end { memchr(*byte, rest) } else { memmem::find(rest, end) };
        self.at += found.map_or(rest.len(), |it| it + end.len());
        Span::new(start as u32, (start + found.unwrap_or(rest.len())) as u32)
    }

    fn name(&mut self) -> Span {
        self.take_until(|it| it[0].is_ascii_whitespace() || matches!(it[0], b'/' | b'>' | b'{'))
    }

    fn tag(&mut self) -> Tag {
        let start = self.at;
        self.at += 1;
        let (name, mut attributes) = (self.name(), Vec::new());
        let closes_itself = loop {
            self.skip_space();
            match self.rest() {
                [] | [b'>', ..] => break false,
                [b'/', b'>', ..] => break true,
                [b'/', b'/', ..] if self.flavor == Flavor::Svelte => _ = self.take_through(b"\n"),
                [b'/', b'*', ..] if self.flavor == Flavor::Svelte => _ = self.take_through(b"*/"),
                [b'/' | b'=', ..] => self.at += 1,
                _ => attributes.push(self.attribute()),
            }
        };
        self.take_through(b">");
        let is_whole = closes_itself || VOID_ELEMENTS.contains(&name.text(self.text));
        let mut tag =
            Tag { span: self.since(start), name, attributes, is_whole, content: Span::default() };
        let is_html = self.flavor == Flavor::Html;
        let holds_text = matches!(name.text(self.text), "script" | "style")
            || (is_html
                && ["script", "style", "textarea", "title"].iter().any(|it| tag.is(it, self.text)));
        if holds_text {
            self.take_as_text(&mut tag);
        }
        tag
    }

    /// Takes all up to the end of `tag`, which was just read, for its content.
    pub fn take_as_text(&mut self, tag: &mut Tag) {
        if std::mem::replace(&mut tag.is_whole, true) {
            return;
        }
        let (name, rest) = (tag.name.text(self.text).as_bytes(), self.rest());
        let ends_it = |&at: &usize| {
            rest[at + 2..].split_at_checked(name.len()).is_some_and(|(written, after)| {
                written.eq_ignore_ascii_case(name)
                    && after.first().is_none_or(|&it| it == b'>' || it.is_ascii_whitespace())
            })
        };
        let start = self.at;
        self.at += memmem::find_iter(rest, b"</").find(ends_it).unwrap_or(rest.len());
        tag.content = self.since(start);
        self.take_through(b">");
    }

    /// Passes over the content of `tag`, which was just read, and takes no braces there for code.
    pub fn skip_verbatim(&mut self, tag: &mut Tag) {
        let flavor = std::mem::replace(&mut self.flavor, Flavor::Html);
        self.skip_content(tag);
        (self.flavor, tag.is_whole) = (flavor, true);
    }

    fn skip_content(&mut self, tag: &Tag) {
        let (text, mut open) = (self.text, usize::from(!tag.is_whole));
        let is_same = |name: Span| name.text(text) == tag.name.text(text);
        while open > 0 {
            match self.next() {
                Some(Token::Open(it)) if !it.is_whole && is_same(it.name) => open += 1,
                Some(Token::Close { name, .. }) if is_same(name) => open -= 1,
                Some(_) => {}
                None => break,
            }
        }
    }

    fn attribute(&mut self) -> Attribute {
        let (start, mut attribute) = (self.at, Attribute::default());
        let has_braces = matches!(self.flavor, Flavor::Svelte | Flavor::Astro);
        let ends_word =
            |it: &[u8]| it[0].is_ascii_whitespace() || matches!(it, [b'>', ..] | [b'/', b'>', ..]);
        if has_braces && self.rest().starts_with(b"{") {
            attribute.code.extend(self.code());
            return Attribute { span: self.since(start), ..attribute };
        }
        attribute.name = self.take_until(|it| it[0] == b'=' || ends_word(it));
        self.skip_space();
        if !self.rest().starts_with(b"=") {
            return Attribute { span: attribute.name, ..attribute };
        }
        self.at += 1;
        self.skip_space();
        let value_start = self.at;
        attribute.value = Some(match *self.rest() {
            [quote @ (b'"' | b'\''), ..] if self.flavor == Flavor::Svelte => {
                self.at += 1;
                let value = self.text_with_code(&mut attribute.code, |it| it[0] == quote);
                self.take_through(&[quote]);
                value
            }
            [quote @ (b'"' | b'\''), ..] => {
                self.at += 1;
                self.take_through(&[quote])
            }
            [b'`', ..] if self.flavor == Flavor::Astro => {
                self.at += 1;
                self.take_through(b"`");
                attribute.code.push(Code { span: self.since(value_start), islands: Vec::new() });
                self.since(value_start)
            }
            _ if has_braces => self.text_with_code(&mut attribute.code, ends_word),
            _ => self.take_until(ends_word),
        });
        Attribute { span: self.since(start), ..attribute }
    }

    fn text_with_code(&mut self, code: &mut Vec<Code>, stops: impl Fn(&[u8]) -> bool) -> Span {
        let start = self.at;
        loop {
            self.take_until(|it| it[0] == b'{' || stops(it));
            if !self.rest().starts_with(b"{") {
                return self.since(start);
            }
            code.extend(self.code());
        }
    }
}

impl Iterator for Scanner<'_> {
    type Item = Token;

    fn next(&mut self) -> Option<Token> {
        loop {
            let rest = self.rest();
            let found = match self.flavor {
                Flavor::Html => memchr(b'<', rest),
                _ => memchr2(b'<', b'{', rest),
            };
            self.at += found.unwrap_or(rest.len());
            let start = self.at;
            match self.rest() {
                [] => return None,
                [b'<', b'!', b'-', b'-', ..] => {
                    self.at += 4;
                    return Some(Token::Comment(self.take_through(b"-->")));
                }
                [b'<', b'/', ..] => {
                    self.at += 2;
                    let name = self.name();
                    self.take_through(b">");
                    return Some(Token::Close { name, span: self.since(start) });
                }
                [b'<', b'>', ..] if self.flavor == Flavor::Astro => {
                    return Some(Token::Open(self.tag()));
                }
                [b'<', first, ..] if first.is_ascii_alphabetic() => {
                    return Some(Token::Open(self.tag()));
                }
                [b'{', second, ..] if self.flavor != Flavor::Vue || *second == b'{' => {
                    if let Some(code) = self.code() {
                        return Some(Token::Code(code));
                    }
                }
                _ => self.at += 1,
            }
        }
    }
}

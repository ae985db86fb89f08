//! A file's doc comments, split into tags.

use std::ops::Range;

use codefathom_model::{Flags, Span};
use memchr::memchr;
use oxc_ast::Comment;

use crate::tokens::is_word;

/// A doc comment, or the lack of one.
#[derive(Clone, Copy, PartialEq)]
pub struct Doc(Option<u32>);

impl Doc {
    pub const NONE: Self = Self(None);

    pub fn is_none(self) -> bool {
        self.0.is_none()
    }

    pub fn or(self, other: Self) -> Self {
        Self(self.0.or(other.0))
    }

    /// This comment, unless it is `other`.
    pub fn unless(self, other: Self) -> Self {
        if self == other { Self::NONE } else { self }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum TagKind {
    Parameter,
    Returns,
    Type,
    Template,
    Typedef,
    Callback,
    Property,
    This,
    Extends,
    Implements,
    Import,
}

/// `@kind {written} name`.
#[derive(Clone, Copy)]
pub struct Tag {
    pub kind: TagKind,
    /// Where the tag starts.
    pub start: u32,
    /// The type inside the braces, if any.
    pub written: Span,
    /// The word after it, without brackets or default.
    pub name: Span,
    /// Whether that word is in brackets.
    pub optional: bool,
}

impl Tag {
    /// Whether it declares or imports a type.
    pub fn declares(&self) -> bool {
        matches!(self.kind, TagKind::Typedef | TagKind::Callback | TagKind::Import)
    }
}

struct Entry {
    span: Span,
    tags: Range<usize>,
    modifiers: Flags,
}

#[derive(Default)]
pub struct Docs {
    entries: Vec<Entry>,
    /// The start of the code that each comment documents, with its position, sorted.
    attached: Vec<(u32, u32)>,
    /// The comments that declare or import types, which document no code.
    declaring: Vec<Doc>,
    tags: Vec<Tag>,
    /// Where each `{@link` ends.
    links: Vec<u32>,
}

impl Docs {
    /// Finds the doc comments. Tags that give types count only `with_types`, which is in
    /// JavaScript.
    pub fn new(text: &str, comments: &[Comment], with_types: bool) -> Self {
        let mut docs = Self::default();
        let mut latest = None;
        for (index, comment) in comments.iter().enumerate() {
            let span = Span::new(comment.span.start, comment.span.end);
            if span.text(text).starts_with("/**") {
                let (position, first_tag) = (docs.entries.len() as u32, docs.tags.len());
                let modifiers = docs.read_tags(text, span, with_types);
                docs.entries.push(Entry { span, tags: first_tag..docs.tags.len(), modifiers });
                let tags = &docs.tags[first_tag..];
                let is_declaring = tags.iter().any(Tag::declares);
                docs.declaring.extend(is_declaring.then_some(Doc(Some(position))));
                if !is_declaring || tags.iter().any(|tag| tag.kind == TagKind::Extends) {
                    latest = Some(position);
                }
            }
            let rest = text.as_bytes().get(span.end as usize..).unwrap_or_default();
            let next = span.end + (rest.len() - rest.trim_ascii_start().len()) as u32;
            if comments.get(index + 1).is_none_or(|comment| comment.span.start != next) {
                docs.attached.extend(latest.take().map(|position| (next, position)));
            }
        }
        docs
    }

    /// The comment that documents the code at `start`.
    #[inline]
    pub fn before(&self, start: u32) -> Doc {
        let found = self.attached.binary_search_by_key(&start, |&(start, _)| start);
        Doc(found.ok().map(|index| self.attached[index].1))
    }

    fn entry(&self, doc: Doc) -> Option<&Entry> {
        self.entries.get(doc.0? as usize)
    }

    pub fn span(&self, doc: Doc) -> Span {
        self.entry(doc).map(|entry| entry.span).unwrap_or_default()
    }

    pub fn modifiers(&self, doc: Doc) -> Flags {
        self.entry(doc).map(|entry| entry.modifiers).unwrap_or_default()
    }

    #[inline]
    pub fn tags(&self, doc: Doc) -> &[Tag] {
        self.entry(doc).map_or(&[], |entry| &self.tags[entry.tags.clone()])
    }

    pub fn take_declaring(&mut self) -> Vec<Doc> {
        std::mem::take(&mut self.declaring)
    }

    pub fn take_links(&mut self) -> Vec<u32> {
        std::mem::take(&mut self.links)
    }

    fn read_tags(&mut self, text: &str, comment: Span, with_types: bool) -> Flags {
        let bytes = text.as_bytes().get(..comment.end as usize - 2).unwrap_or_default();
        let (mut at, mut modifiers) = (comment.start as usize, Flags::empty());
        while let Some(start) =
            bytes.get(at..).and_then(|rest| memchr(b'@', rest)).map(|it| at + it)
        {
            at = skip(bytes, start + 1, |byte| byte.is_ascii_alphabetic());
            if matches!(&bytes[start - 1..at], b"{@link" | b"{@linkcode" | b"{@linkplain") {
                self.links.push(at as u32);
            }
            if !with_types || !matches!(bytes[start - 1], b' ' | b'\t' | b'\n' | b'*') {
                continue;
            }
            let kind = match &bytes[start + 1..at] {
                b"param" | b"arg" | b"argument" => TagKind::Parameter,
                b"returns" | b"return" => TagKind::Returns,
                b"type" => TagKind::Type,
                b"template" => TagKind::Template,
                b"typedef" => TagKind::Typedef,
                b"callback" => TagKind::Callback,
                b"property" | b"prop" => TagKind::Property,
                b"this" => TagKind::This,
                b"extends" | b"augments" => TagKind::Extends,
                b"implements" => TagKind::Implements,
                b"import" => TagKind::Import,
                other => {
                    modifiers |= match other {
                        b"private" => Flags::PRIVATE,
                        b"protected" => Flags::PROTECTED,
                        b"abstract" => Flags::ABSTRACT,
                        _ => Flags::empty(),
                    };
                    continue;
                }
            };
            let tag = read_tag(bytes, kind, start, at);
            at = tag.name.end as usize;
            self.tags.push(tag);
        }
        modifiers
    }
}

#[inline]
fn skip(bytes: &[u8], mut at: usize, skipped: impl Fn(u8) -> bool) -> usize {
    while bytes.get(at).is_some_and(|&byte| skipped(byte)) {
        at += 1;
    }
    at
}

fn read_tag(bytes: &[u8], kind: TagKind, start: usize, after_word: usize) -> Tag {
    let is_gap = |byte: u8| byte.is_ascii_whitespace() || byte == b'*';
    let mut at = skip(bytes, after_word, is_gap);
    let mut written = Span::default();
    if bytes.get(at) == Some(&b'{') {
        let mut depth = 0;
        let closes = |&byte: &u8| {
            depth += i32::from(byte == b'{') - i32::from(byte == b'}');
            depth == 0
        };
        let end = bytes[at..].iter().position(closes).map_or(bytes.len(), |length| at + length);
        written = Span::new(at as u32 + 1, end as u32);
        at = skip(bytes, end + 1, is_gap).min(bytes.len());
    }
    let optional = bytes.get(at) == Some(&b'[');
    at += usize::from(optional);
    let end = skip(bytes, at, |byte| is_word(byte) || byte == b'.');
    Tag { kind, start: start as u32, written, name: Span::new(at as u32, end as u32), optional }
}

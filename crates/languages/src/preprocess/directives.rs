//! Reads a directive.

use std::ops::Range;

use codefathom_model::Span;

use super::{
    lexer::{Dialect, Lexer, word_end},
    token::{Kind, Token},
};

/// What the text alone says of a condition, from the least to the most likely to hold.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Odds {
    /// `#if 0`: what follows need not even be code.
    Never,
    /// `#ifdef __cplusplus` in C.
    OtherLanguage,
    /// A fallback for when a feature is missing.
    Unlikely,
    Open,
}

pub enum Directive {
    If(Odds),
    Else(Odds),
    EndIf,
    Stated(Statement),
    Other,
}

/// A directive that says something of the program, and not only of which lines are compiled.
#[derive(Debug, Clone, Copy)]
pub enum Statement {
    /// The path has its quotes or angle brackets.
    Include {
        start: u32,
        path: Span,
    },
    Define(Macro),
}

#[derive(Debug, Clone, Copy)]
pub struct Macro {
    /// Where its `#` is.
    pub start: u32,
    pub name: Span,
    /// With their brackets, and empty if it takes none.
    pub parameters: Span,
    /// The rest of the directive, with any comments.
    pub body: Span,
}

impl Statement {
    pub fn start(&self) -> u32 {
        match *self {
            Self::Include { start, .. } | Self::Define(Macro { start, .. }) => start,
        }
    }

    /// `text` ends with the directive, and its keyword at `from`.
    fn include(text: &[u8], start: u32, from: usize) -> Option<Self> {
        let opener = tokens_in(text, span(from..text.len())).next()?.start as usize;
        let closer = match text[opener] {
            b'<' => b'>',
            b'"' => b'"',
            _ => return None,
        };
        let length = memchr::memchr(closer, &text[opener + 1..])?;
        Some(Self::Include { start, path: span(opener..opener + length + 2) })
    }

    /// Likewise.
    fn define(text: &[u8], start: u32, from: usize) -> Option<Self> {
        let name = tokens_in(text, span(from..text.len())).next().filter(|it| it.kind.is_word())?;
        let (name, mut end) = (name.span(), name.end);
        if text[end as usize..].starts_with(b"(") {
            let mut rest = tokens_in(text, Span::new(end, text.len() as u32));
            end = rest.find(|it| it.kind == Kind::Punct(b')'))?.end;
        }
        let (parameters, body) = (Span::new(name.end, end), span(end as usize..text.len()));
        Some(Self::Define(Macro { start, name, parameters, body }))
    }
}

/// The tokens in a part of a directive.
pub fn tokens_in(text: &[u8], part: Span) -> impl Iterator<Item = Token> {
    Lexer::inside_directive(&text[..part.end as usize], part.start as usize)
}

fn span(range: Range<usize>) -> Span {
    Span::new(range.start as u32, range.end as u32)
}

impl Directive {
    pub fn read(text: &[u8], range: Range<usize>, dialect: Dialect) -> Self {
        let text = &text[..range.end];
        let start = skip_spaces(text, range.start + 1);
        let end = word_end(text, start);
        let stated = |it: Option<Statement>| it.map_or(Self::Other, Self::Stated);
        match &text[start..end] {
            b"if" | b"ifdef" => Self::If(odds(&text[end..], dialect)),
            b"ifndef" => Self::If(Odds::Open),
            b"elif" | b"elifdef" => Self::Else(odds(&text[end..], dialect)),
            b"else" | b"elifndef" => Self::Else(Odds::Open),
            b"endif" => Self::EndIf,
            _ if dialect == Dialect::CSharp => Self::Other,
            b"define" => stated(Statement::define(text, range.start as u32, end)),
            b"include" => stated(Statement::include(text, range.start as u32, end)),
            _ => Self::Other,
        }
    }
}

fn skip_spaces(text: &[u8], from: usize) -> usize {
    from + text[from..].iter().take_while(|byte| matches!(byte, b' ' | b'\t')).count()
}

fn odds(condition: &[u8], dialect: Dialect) -> Odds {
    let mut words = Lexer::new(condition, dialect)
        .map(|token| &condition[token.range()])
        .filter(|word| !matches!(*word, b"(" | b")" | b"defined"));
    match (words.next().unwrap_or_default(), words.next()) {
        (b"0" | b"false", None | Some(b"&")) => Odds::Never,
        (b"__cplusplus", next) if dialect == Dialect::C && next != Some(b"|") => {
            Odds::OtherLanguage
        }
        (b"__ASSEMBLY__" | b"__ASSEMBLER__" | b"__OBJC__" | b"DOXYGEN", None) => {
            Odds::OtherLanguage
        }
        (b"!", _) if dialect == Dialect::CSharp => Odds::Unlikely,
        _ => Odds::Open,
    }
}

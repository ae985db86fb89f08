//! Reads a directive, and tidies a `#define` for the parser.

use std::ops::Range;

use super::{
    canvas::Canvas,
    lexer::{Dialect, Lexer, comment_end, is_continued, quoted_end, word_end},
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
    /// With the offset at which the keyword ends.
    Define(usize),
    Include,
    Other,
}

impl Directive {
    pub fn read(text: &[u8], range: Range<usize>, dialect: Dialect) -> Self {
        let text = &text[..range.end];
        let start = skip_spaces(text, range.start + 1);
        let end = word_end(text, start);
        match &text[start..end] {
            b"if" | b"ifdef" => Self::If(odds(&text[end..], dialect)),
            b"ifndef" => Self::If(Odds::Open),
            b"elif" | b"elifdef" => Self::Else(odds(&text[end..], dialect)),
            b"else" | b"elifndef" => Self::Else(Odds::Open),
            b"endif" => Self::EndIf,
            _ if dialect == Dialect::CSharp => Self::Other,
            b"define" => Self::Define(end),
            b"include" => Self::Include,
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

/// Tidies what follows `#define`.
pub fn tidy_define(canvas: &mut Canvas<'_>, rest: Range<usize>) {
    let text = &canvas.original()[..rest.end];
    let mut body = word_end(text, skip_spaces(text, rest.start));
    if text.get(body) == Some(&b'(')
        && let Some(length) = memchr::memchr(b')', &text[body..])
    {
        // The grammar knows `...`, but not `arguments...`.
        if let Some(named) = text[body..body + length].trim_ascii_end().strip_suffix(b"...")
            && !matches!(named.trim_ascii_end().last(), Some(b',' | b'(' | b'\\'))
        {
            canvas.blank(body + named.len()..body + named.len() + 3);
        }
        body += length + 1;
    }
    blank_comments(canvas, rest.clone());
    // Given only white space for a body, the grammar would take the next line.
    if body < rest.end && Lexer::new(&text[body..], Dialect::C).next().is_none() {
        canvas.blank(body..rest.end);
        canvas.fill(body, b';');
    }
}

/// The grammar takes any `/*` for the end of a macro, even in a string.
fn blank_comments(canvas: &mut Canvas<'_>, rest: Range<usize>) {
    let text = &canvas.original()[..rest.end];
    let mut at = rest.start;
    while let Some(offset) = memchr::memchr3(b'/', b'"', b'\'', &text[at..]) {
        let start = at + offset;
        if let Some(end) = comment_end(text, start) {
            if !blank_comment(canvas, start..end) {
                return canvas.blank(start..rest.end);
            }
            at = end;
        } else if text[start] == b'/' {
            at = start + 1;
        } else {
            at = quoted_end(text, start);
            for slash in (start..at).filter(|&it| text[it..].starts_with(b"/*")) {
                canvas.blank(slash..slash + 1);
            }
        }
    }
}

/// Blanks a comment in a macro's body, and says whether its lines could be kept joined.
fn blank_comment(canvas: &mut Canvas<'_>, comment: Range<usize>) -> bool {
    let text = canvas.original();
    canvas.blank(comment.clone());
    let is_last = matches!(text.get(skip_spaces(text, comment.end)), None | Some(b'\r' | b'\n'));
    if is_last && !is_continued(text, comment.end) {
        return true;
    }
    (comment.start..=comment.end)
        .filter(|&at| text.get(at) == Some(&b'\n'))
        .all(|at| canvas.fill(at - 1 - usize::from(text[at - 1] == b'\r'), b'\\'))
}

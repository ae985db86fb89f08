//! Reads JavaScript with Flow's type annotations as the TypeScript that it nearly is.

use codefathom_model::SyntaxError;

use crate::{
    repair::Edit,
    tokens::{Kind, Syntax, Token, Tokens},
};

/// Whether the comments that open `text` say that it is Flow.
pub fn is_declared(text: &str) -> bool {
    let code = Tokens::new(text, Syntax::Script).find(|it| it.kind == Kind::Word);
    text[..code.map_or(text.len(), |token| token.start)].contains("@flow")
}

/// Whether reading `text` with types got past the line on which reading it without them failed.
pub fn is_progress(text: &str, untyped: &SyntaxError, typed: &SyntaxError) -> bool {
    let between = text.get(untyped.offset as usize..typed.offset as usize);
    between.is_some_and(|between| between.trim_end().matches('\n').count() > 2)
}

/// Blanks the marks that only Flow has and that mean nothing for names. Offsets are kept.
pub fn to_typescript(text: &str) -> String {
    let tokens: Vec<Token<'_>> = Tokens::new(text, Syntax::Script).collect();
    let mut bytes = text.as_bytes().to_vec();
    for (index, token) in tokens.iter().enumerate() {
        let spelling = |index: usize| tokens.get(index).map_or(&b""[..], |token| token.text);
        let before = index.checked_sub(1).map_or(&b";"[..], spelling);
        let kept = match (before, token.text, spelling(index + 1)) {
            // Maybe types, exact and inexact objects, opaque types.
            (b":" | b"<" | b"," | b"=" | b"=>" | b"|" | b"(" | b"[", b"?", _)
            | (b"{", b"|" | b"||", _)
            | (_, b"|" | b"...", b"}")
            | (_, b"opaque", b"type") => 0,
            // Variance.
            (b"{" | b"|" | b"," | b";", b"+" | b"-", _)
                if matches!(spelling(index + 2), b":" | b"?") =>
            {
                0
            }
            (b"import", b"typeof", _) => "type".len(),
            _ => continue,
        };
        bytes[token.start + kept..token.end()].fill(b' ');
    }
    String::from_utf8(bytes).unwrap_or_else(|_| text.into())
}

/// Translations of what only the parser can recognise: casts, bounds, and `*` as a type.
pub fn edits(text: &str, offset: usize) -> Vec<Edit> {
    let words: &[&str] = match text.as_bytes().get(offset) {
        Some(b':') => &[" as ", " extends "],
        Some(b'*') => &["any"],
        _ => &[],
    };
    words.iter().map(|word| Edit::replace(offset..offset + 1, word)).collect()
}

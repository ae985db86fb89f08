//! Stands in for the preprocessors of C, C++ and C#, which tree-sitter's grammars barely know.
//!
//! Nothing is expanded and no other file is read. What would derail the parser is overwritten,
//! nearly always with spaces, so every offset and line break stays where it was.

mod canvas;
mod conditionals;
mod declarations;
mod directives;
mod expressions;
mod heads;
mod items;
mod lexer;
#[cfg(test)]
mod tests;
mod token;
mod walker;

use std::borrow::Cow;

use canvas::Canvas;
use conditionals::Settled;
pub use directives::{Macro, Statement, tokens_in};
use lexer::{Dialect, Lexer};
#[cfg(feature = "tree-sitter")]
pub use lexer::{is_continued, raw_string_end};
pub use token::{Kind, Token};
use walker::Walker;

/// C or C++ with its conditionals settled, its macros out of the parser's way and no directive left.
///
/// Each `#define` and `#include` is given apart. The grammar takes none in an enum, an initializer or
/// an expression, and is slow on the headers that hold little else.
pub fn prepare_c(text: &str, is_cpp: bool) -> (Cow<'_, str>, Vec<Statement>) {
    let dialect = if is_cpp { Dialect::Cpp } else { Dialect::C };
    let mut canvas = Canvas::new(text);
    let Settled { tokens, statements } = conditionals::settle(&mut canvas, dialect);
    Walker::new(&mut canvas, tokens, is_cpp).file();
    (canvas.finish(), statements)
}

/// C# with its conditionals settled and no directive left.
pub fn prepare_csharp(text: &str) -> Cow<'_, str> {
    let mut canvas = Canvas::new(text);
    if text.contains('#') {
        conditionals::settle(&mut canvas, Dialect::CSharp);
    }
    canvas.finish()
}

/// Whether a header holds something that only C++ allows.
pub fn looks_like_cpp(text: &str) -> bool {
    let mut previous: [(Kind, &[u8]); 2] = [(Kind::End, b""); 2];
    Lexer::new(text.as_bytes(), Dialect::Cpp).any(|token| {
        let spelling = &text.as_bytes()[token.range()];
        let [first, second] = previous;
        // C may have a `struct class`.
        previous = [
            second,
            if second.1 == b"struct" { (Kind::Name, b"") } else { (token.kind, spelling) },
        ];
        match (first, second, token.kind) {
            // C has `::` too, in attributes and between the operands of `asm`.
            ((before, _), (Kind::Name, _), Kind::Scope) => {
                !matches!(before, Kind::Punct(b'[' | b',' | b'(' | b':') | Kind::Text)
            }
            (_, (_, b"template"), Kind::Punct(b'<')) | (_, (_, b"using"), Kind::Namespace) => true,
            (_, (_, b"namespace"), Kind::Punct(b'{')) => true,
            ((_, b"class" | b"namespace"), (Kind::Name, _), Kind::Punct(b'{' | b':')) => true,
            ((_, b"class"), (Kind::Name, _), Kind::Punct(b';') | Kind::Name) => true,
            ((_, b"struct"), (Kind::Name, _), Kind::Punct(b':')) => true,
            ((_, b"using"), (Kind::Name, _), Kind::Punct(b'=')) => true,
            (_, (_, b"virtual" | b"constexpr"), Kind::Primitive) => true,
            _ => false,
        }
    })
}

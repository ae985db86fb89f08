//! Keeps tree-sitter's time and memory within bounds, by counting its work.
//!
//! Three things get out of hand. Its trees take a hundred bytes for each token. Its recovery from
//! errors tries every token in every state on the stack. And its lexers start over after each
//! failure, so a line of comments that never close is read to the end once for each.

use std::{cell::Cell, ops::ControlFlow};

use tree_sitter::{ParseOptions, ParseState, Parser, Tree};

/// How often the parser may report progress, which it does every hundred steps.
const MOST_REPORTS: usize = 80_000;
/// A report from inside an error counts as this many.
const ERROR_WEIGHT: usize = 30;

/// The lexer gets the text in pieces, so that reading it again shows.
const PIECE: usize = 1024;
/// It may read the text this many times over, and this many bytes besides.
const MOST_PASSES: usize = 8;
const SPARE_BYTES: usize = 32 << 20;

/// The tree of `text`, unless that takes too much work.
pub fn parse_within_allowance(parser: &mut Parser, text: &[u8]) -> Option<Tree> {
    let (pieces, mut reports) = (Cell::new(0), 0);
    let has_read_too_much = || pieces.get() * PIECE > text.len() * MOST_PASSES + SPARE_BYTES;
    let mut read = |offset: usize, _| {
        pieces.set(pieces.get() + 1);
        let rest = text.get(offset..).filter(|_| !has_read_too_much());
        rest.map_or(&[][..], |rest| &rest[..rest.len().min(PIECE)])
    };
    let mut report = |state: &ParseState| {
        reports += if state.has_error() { ERROR_WEIGHT } else { 1 };
        if reports > MOST_REPORTS { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    };
    let options = ParseOptions::new().progress_callback(&mut report);
    let tree = parser.parse_with_options(&mut read, None, Some(options));
    tree.filter(|_| !has_read_too_much())
}

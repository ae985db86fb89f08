//! Turns away what should not be parsed: minified or bundled code, and nesting that would
//! overflow the stack.
//!
//! Every file comes through here, so one vectorised count clears nearly all of them. Only the rest
//! are read token by token.

mod minified;
mod nesting;
#[cfg(test)]
mod tests;

use codefathom_model::SkipCause;

pub use crate::tokens::Syntax;
use crate::tokens::Tokens;

/// The deepest nesting of brackets that is indexed.
pub(crate) const MAX_BRACKET_DEPTH: usize = 1000;

/// The most tokens that are parsed. Each takes up to a hundred bytes until its file is linked.
pub(crate) const MAX_TOKENS: usize = 4_000_000;

/// Up to this length and number of brackets, no text can overflow the stack.
const HARMLESS_LENGTH: usize = 96 << 10;
const HARMLESS_BRACKETS: usize = 6000;

/// Small enough for a block's counts to fit in a byte.
const BLOCK: usize = 128;

/// Whether `text` should be parsed. If so, the parser fits in [`codefathom_link::STACK_SIZE`], and
/// the syntax tree is at most 250,000 levels deep.
pub fn screen(text: &str, syntax: Syntax) -> Result<(), SkipCause> {
    let census = Census::of(text.as_bytes());
    let is_harmless = text.len() <= HARMLESS_LENGTH
        && census.openers <= HARMLESS_BRACKETS
        && !census.looks_deep();
    if syntax == Syntax::Script && minified::is_minified_or_bundled(text, census.line_breaks) {
        Err(SkipCause::Minified)
    } else if text.len() > MAX_TOKENS && Tokens::new(text, syntax).nth(MAX_TOKENS).is_some() {
        Err(SkipCause::TooComplex)
    } else if !is_harmless && nesting::is_too_deep(text, syntax, census.looks_deep()) {
        Err(SkipCause::TooDeep)
    } else {
        Ok(())
    }
}

/// Counts of bytes, with no regard for strings or comments.
#[derive(Default)]
struct Census {
    line_breaks: usize,
    /// Opening brackets and `<`.
    openers: usize,
    brackets: Depth,
    angles: Depth,
}

/// How many of something are open, to within a block.
#[derive(Default)]
struct Depth {
    now: usize,
    most: usize,
}

impl Census {
    fn of(text: &[u8]) -> Self {
        let (blocks, tail) = text.as_chunks::<BLOCK>();
        let mut last = [0; BLOCK];
        last[..tail.len()].copy_from_slice(tail);
        let mut census = Self::default();
        for block in blocks.iter().chain([&last]) {
            // Setting bit 5 turns a square bracket into a brace.
            let brackets = count(block, |it| (it == b'(') | (it | 0x20 == b'{'));
            let angles = count(block, |it| it == b'<');
            census.brackets.add(brackets, count(block, |it| (it == b')') | (it | 0x20 == b'}')));
            census.angles.add(angles, count(block, |it| it == b'>'));
            census.line_breaks += count(block, |it| it == b'\n');
            census.openers += brackets + angles;
        }
        census
    }

    fn looks_deep(&self) -> bool {
        self.brackets.most + self.angles.most > MAX_BRACKET_DEPTH
    }
}

impl Depth {
    fn add(&mut self, opened: usize, closed: usize) {
        self.most = self.most.max(self.now + opened);
        self.now = (self.now + opened).saturating_sub(closed);
    }
}

#[inline]
fn count(block: &[u8; BLOCK], is_wanted: impl Fn(u8) -> bool) -> usize {
    block.iter().fold(0u8, |sum, &byte| sum.wrapping_add(is_wanted(byte).into())).into()
}

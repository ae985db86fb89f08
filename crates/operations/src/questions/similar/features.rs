//! What two pieces of code are compared by.
//!
//! *Shapes* are hashes of short runs of tokens, in which all names are one token and all literals
//! another, so renaming changes none. *Words* are the literals, and the names that the code uses
//! but does not declare. They tell a copy from code that is only built the same way.

use std::cmp::Ordering;

use codefathom_model::Key;
use rustc_hash::FxHashSet;

use crate::{Resemblance, code::Token};

/// How many tokens make a shape.
const RUN: usize = 5;
/// This many different shapes are enough for code of any length.
const VARIED: u32 = 45;
/// The shapes' part of the similarity, in percent.
const SHAPE_SHARE: usize = 75;
/// From this similarity on, two pieces are near-duplicates.
pub(super) const NEAR: u8 = SHAPE_SHARE as u8;

/// The features of one piece of code.
pub(super) struct Features {
    pub tokens: u32,
    /// How many different shapes it has. An accessor or a table has few.
    variety: u32,
    /// A hash of its tokens but for its own name.
    text: u64,
    /// A hash of its tokens without their names and values.
    form: u64,
    /// Sorted, with repeats.
    shapes: Vec<u32>,
    /// Sorted, without.
    words: Vec<u32>,
}

impl Features {
    /// The features of the code called `name`, which declares the names in `declared`.
    pub fn new<'t>(
        tokens: impl Iterator<Item = (Token, &'t str)>,
        name: Key,
        declared: &FxHashSet<Key>,
    ) -> Self {
        const NAME: u64 = 1;
        const LITERAL: u64 = 2;
        let (mut forms, mut words, mut text, mut previous) = (Vec::new(), Vec::new(), 0, "");
        for (token, written) in tokens {
            let key = Key::of(written);
            let is_member = previous == ".";
            let form = match token {
                Token::Word if declared.contains(&key) && (!is_member || key == name) => NAME,
                Token::Word if is_member || !is_keyword(written) => {
                    words.push(key.0 as u32);
                    NAME
                }
                Token::Literal => {
                    words.push(key.0 as u32);
                    LITERAL
                }
                Token::Word | Token::Mark => key.0,
            };
            forms.push(form);
            text = mix(text, if key == name { NAME } else { key.0 });
            previous = written;
        }
        let hash = |run: &[u64]| run.iter().fold(0, |hash, &form| mix(hash, form));
        let runs = forms.windows(forms.len().clamp(1, RUN));
        let mut shapes: Vec<_> = runs.map(|run| hash(run) as u32).collect();
        shapes.sort_unstable();
        words.sort_unstable();
        words.dedup();
        let (tokens, variety) = (forms.len() as u32, shapes.chunk_by(u32::eq).count() as u32);
        Self { tokens, variety, text, form: hash(&forms), shapes, words }
    }

    /// Whether it has this many `tokens`, and is more than one line many times over.
    pub fn has_substance(&self, tokens: u32) -> bool {
        self.tokens >= tokens && self.variety >= (tokens / 4 * 3).min(VARIED)
    }

    /// How much the two have in common, in percent.
    pub fn similarity(&self, other: &Self) -> u8 {
        let share = |whole: usize, a: &[u32], b: &[u32]| {
            let common = common(a, b);
            (whole * common).checked_div(a.len() + b.len() - common).unwrap_or(whole)
        };
        let shapes = share(SHAPE_SHARE, &self.shapes, &other.shapes);
        (shapes + share(100 - SHAPE_SHARE, &self.words, &other.words)) as u8
    }

    pub fn resemblance(&self, other: &Self) -> Resemblance {
        if self.text == other.text {
            Resemblance::Identical
        } else if self.form == other.form {
            Resemblance::Renamed
        } else if self.similarity(other) >= NEAR {
            Resemblance::Near
        } else {
            Resemblance::Alike
        }
    }

    /// A hash of the least shapes under `ROWS` orders that `band` picks (MinHash). Two pieces that
    /// share the part `j` of their shapes agree in it with a chance of `j` to the power of `ROWS`.
    pub fn band(&self, band: u64) -> u64 {
        const ROWS: u64 = 4;
        (band * ROWS..(band + 1) * ROWS).fold(band, |hash, row| {
            let factor = mix(0, row + 1) as u32 | 1;
            let least = self.shapes.iter().map(|shape| shape.wrapping_mul(factor)).min();
            mix(hash, least.unwrap_or(0).into())
        })
    }
}

fn mix(hash: u64, next: u64) -> u64 {
    let product = u128::from(hash.rotate_left(23) ^ next) * 0x9E37_79B9_7F4A_7C15;
    (product >> 64) as u64 ^ product as u64
}

/// How many items two sorted lists share.
fn common(mut a: &[u32], mut b: &[u32]) -> usize {
    let mut count = 0;
    while let ([x, after_x @ ..], [y, after_y @ ..]) = (a, b) {
        match x.cmp(y) {
            Ordering::Less => a = after_x,
            Ordering::Greater => b = after_y,
            Ordering::Equal => (a, b, count) = (after_x, after_y, count + 1),
        }
    }
    count
}

/// The words that give code its structure, in any of the languages.
#[rustfmt::skip]
fn is_keyword(word: &str) -> bool {
    matches!(
        word,
        "if" | "else" | "elif" | "for" | "foreach" | "while" | "do" | "loop" | "switch" | "match"
            | "case" | "default" | "select" | "break" | "continue" | "goto" | "return" | "yield"
            | "try" | "catch" | "except" | "finally" | "throw" | "throws" | "raise" | "assert"
            | "defer" | "go" | "await" | "async" | "with" | "using" | "in" | "of" | "is" | "as"
            | "not" | "and" | "or" | "new" | "delete" | "del" | "typeof" | "instanceof" | "sizeof"
            | "range" | "def" | "fn" | "func" | "function" | "lambda" | "class" | "struct" | "enum"
            | "let" | "var" | "const" | "mut" | "pass"
    )
}

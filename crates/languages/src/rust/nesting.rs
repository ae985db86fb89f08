//! Turns away what would make the parser recurse too deeply.
//!
//! It may go a level down at any keyword or operator, as in `!!a` or `return return`, and stay there
//! until the statement or list item ends.

use codefathom_model::SkipCause;
use ra_ap_parser::SyntaxKind::{self, *};

use crate::screen::MAX_BRACKET_DEPTH;

/// The greatest weight of keywords and operators that may be pending at once.
const MOST_PENDING: usize = 120_000;
/// The weight of one that the parser recurses at. One that it handles in a loop weighs 1.
const RECURSIVE: usize = 4;

/// What is pending after the tokens so far.
#[derive(Default)]
pub struct Nesting {
    level: Level,
    outer: Vec<Level>,
    after_block: bool,
    after_operand: bool,
    /// Whether a `<` here would be a comparison or a shift for sure.
    after_literal: bool,
}

/// What is pending inside one pair of brackets, counting those around it.
#[derive(Default, Clone, Copy)]
struct Level {
    pending: usize,
    /// What is left when a statement or list item ends.
    at_start: usize,
    /// How many `<` may be open, and whether a closure's `|` is. Inside them a comma ends nothing.
    angles: usize,
    in_parameters: bool,
}

impl Nesting {
    #[inline]
    pub fn read(&mut self, kind: SyntaxKind) -> Result<(), SkipCause> {
        let level = &mut self.level;
        let goes_on =
            || (kind.is_punct() && kind != POUND) || matches!(kind, ELSE_KW | AS_KW | IN_KW);
        if kind == SEMICOLON || (self.after_block && !goes_on()) {
            *level = Level::at(level.at_start);
        }
        let is_operand = kind.is_literal() || matches!(kind, IDENT | SELF_KW);
        let is_flat = self.after_operand && kind.is_punct() && !matches!(kind, EQ | AT | L_ANGLE);
        let opens_arguments = !self.after_literal;
        self.after_literal = kind.is_literal() || (self.after_literal && kind == L_ANGLE);
        self.after_block = kind == R_CURLY;
        self.after_operand = is_operand || matches!(kind, R_PAREN | R_BRACK | R_CURLY | QUESTION);
        match kind {
            _ if is_operand => return Ok(()),
            SEMICOLON => {}
            DOT if is_flat => {}
            COMMA if level.angles == 0 && !level.in_parameters => level.pending = level.at_start,
            COMMA => {}
            L_PAREN | L_BRACK | L_CURLY => {
                level.pending += 1;
                self.outer.push(std::mem::replace(level, Level::at(level.pending)));
            }
            R_PAREN | R_BRACK | R_CURLY => *level = self.outer.pop().unwrap_or(*level),
            _ => level.pending += if is_flat { 1 } else { RECURSIVE },
        }
        match kind {
            L_ANGLE => level.angles += usize::from(opens_arguments),
            R_ANGLE => level.angles = level.angles.saturating_sub(1),
            PIPE => level.in_parameters = !level.in_parameters && !is_flat,
            _ => {}
        }
        match self.level.pending > MOST_PENDING || self.outer.len() > MAX_BRACKET_DEPTH {
            true => Err(SkipCause::TooDeep),
            false => Ok(()),
        }
    }
}

impl Level {
    fn at(pending: usize) -> Self {
        Self { pending, at_start: pending, ..Self::default() }
    }
}

#[cfg(test)]
mod tests {
    use ra_ap_parser::{Edition, LexedStr};

    use super::*;

    fn is_accepted(part: &str) -> bool {
        let text = part.repeat(35_000);
        let (lexed, mut nesting) = (LexedStr::new(Edition::Edition2021, &text), Nesting::default());
        let mut kinds =
            (0..lexed.len()).map(|token| lexed.kind(token)).filter(|it| !it.is_trivia());
        kinds.all(|kind| nesting.read(kind).is_ok())
    }

    #[test]
    fn long_tables_and_flat_chains_are_not_deep() {
        for part in ["(1 << 2, -3),", "A | B => 1,", "1 << 2,", "|a| a,", "fn f() {}", "a.b() + "] {
            assert!(is_accepted(part), "{part}");
        }
    }

    #[test]
    fn what_the_parser_recurses_at_is_deep() {
        for part in ["if ", "|a, b| ", "a = ", "- {} + ", "B<u8, ", "a @ ", ".. ", "if a {} else "]
        {
            assert!(!is_accepted(part), "{part}");
        }
    }
}

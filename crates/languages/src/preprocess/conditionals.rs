//! Settles `#if`: keeps every arm where they can follow one another, and otherwise the likeliest.

use std::ops::Range;

use smallvec::{SmallVec, smallvec};

use super::{
    canvas::Canvas,
    directives::{self, Directive, Odds},
    lexer::{Dialect, Lexer},
    token::{Kind, Token},
};

/// Conditionals nested deeper than this keep all their arms, which keeps the work linear.
const MAX_NESTING: usize = 32;

struct Arm {
    odds: Odds,
    /// Its tokens, as positions among those that are kept so far.
    tokens: Range<usize>,
    bytes: Range<usize>,
}

type Arms = SmallVec<[Arm; 2]>;

/// Blanks the arms that must go and all directives but C's `#define` and `#include`. Returns the
/// tokens of the code that is left.
pub fn settle(canvas: &mut Canvas<'_>, dialect: Dialect) -> Vec<Token> {
    let text = canvas.original();
    let mut tokens = Vec::with_capacity(text.len() / 6);
    let mut open: Vec<Arms> = Vec::new();
    for token in Lexer::new(text, dialect) {
        if token.kind != Kind::Directive {
            tokens.push(token);
            continue;
        }
        let Range { start, end } = token.range();
        let arm = |odds| Arm { odds, tokens: tokens.len()..tokens.len(), bytes: end..end };
        if let Some(current) = open.last_mut().and_then(|arms| arms.last_mut()) {
            (current.tokens.end, current.bytes.end) = (tokens.len(), start);
        }
        match Directive::read(text, start..end, dialect) {
            Directive::Define(rest) => {
                directives::tidy_define(canvas, rest..end);
                continue;
            }
            Directive::Include => continue,
            Directive::If(odds) => open.push(smallvec![arm(odds)]),
            Directive::Else(odds) => open.last_mut().into_iter().for_each(|it| it.push(arm(odds))),
            Directive::EndIf => {
                if let Some(arms) = open.pop().filter(|_| open.len() < MAX_NESTING) {
                    choose(canvas, &mut tokens, &arms, dialect);
                }
            }
            Directive::Other => {}
        }
        canvas.blank(start..end);
    }
    tokens
}

/// Drops those of a conditional's arms that must go. `tokens` ends with the last arm.
fn choose(canvas: &mut Canvas<'_>, tokens: &mut Vec<Token>, arms: &[Arm], dialect: Dialect) {
    let Some(start) = arms.first().map(|arm| arm.tokens.start) else { return };
    let before = tokens[..start].last().map_or(Kind::Punct(b';'), |token| token.kind);
    let live = || arms.iter().filter(|arm| arm.odds >= Odds::Unlikely && !arm.tokens.is_empty());
    let keeps_all = live().count() < 2
        || live().all(|arm| is_whole(before, &tokens[arm.tokens.clone()], dialect));
    let likeliest = live().rev().max_by_key(|arm| arm.odds).map(|arm| &arm.bytes);
    let mut kept = start;
    for arm in arms {
        if arm.odds == Odds::Never {
            canvas.blank(arm.bytes.clone());
        } else if arm.odds >= Odds::Unlikely && (keeps_all || likeliest == Some(&arm.bytes)) {
            if kept != arm.tokens.start {
                tokens.copy_within(arm.tokens.clone(), kept);
            }
            kept += arm.tokens.len();
        } else {
            // Its macros and includes stay.
            tokens[arm.tokens.clone()].iter().for_each(|token| canvas.blank(token.range()));
        }
    }
    tokens.truncate(kept);
}

/// Whether an arm that comes after `before` is a run of whole statements, members or list entries.
fn is_whole(before: Kind, arm: &[Token], dialect: Dialect) -> bool {
    use Kind::{Control, Lead, Name, Punct};

    let (Some(first), Some(last)) = (arm.first(), arm.last()) else { return true };
    if arm.iter().map(|token| token.kind.nesting()).sum::<isize>() != 0 {
        return false;
    }
    let follows_item = matches!(before, Punct(b';' | b'{' | b'}' | b':'));
    let has_statement = || arm.iter().any(|token| token.kind == Punct(b';'));
    match (first.kind, last.kind) {
        (Punct(b','), _) | (_, Punct(b',')) => true,
        (Control, Punct(b')') | Lead) => true,
        (Punct(b'[' | b'}'), Punct(b']' | b'{')) => true,
        (Punct(b'{'), _) => follows_item,
        (Punct(_), _) if !matches!(first.kind, Punct(b'[' | b'*' | b'(' | b'~' | b'+' | b'-')) => {
            false
        }
        (_, Punct(b';' | b'}' | b':')) => {
            follows_item || matches!(before, Punct(b')' | b']') | Lead | Name)
        }
        // Whole items, and then a macro that needs no semicolon.
        (_, Name | Punct(b')')) => {
            dialect != Dialect::CSharp && has_statement() && ends_in_macro(arm)
        }
        _ => false,
    }
}

/// Whether all that follows the last statement is a name, with or without arguments.
fn ends_in_macro(arm: &[Token]) -> bool {
    let mut tail = arm.rsplit(|token| matches!(token.kind, Kind::Punct(b';' | b'}')));
    matches!(
        tail.next().unwrap_or_default(),
        [_] | [Token { kind: Kind::Name, .. }, Token { kind: Kind::Punct(b'('), .. }, ..]
    )
}

//! Settles `#if`: keeps every arm where they can follow one another, and otherwise the likeliest.

use std::ops::Range;

use smallvec::{SmallVec, smallvec};

use super::{
    canvas::Canvas,
    directives::{Directive, Odds, Statement},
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

pub struct Settled {
    /// The code that is left.
    pub tokens: Vec<Token>,
    pub statements: Vec<Statement>,
}

/// Blanks all directives, and the arms that must go.
pub fn settle(canvas: &mut Canvas<'_>, dialect: Dialect) -> Settled {
    let mut statements = Vec::new();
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
            Directive::Stated(statement) => statements.push(statement),
            Directive::If(odds) => open.push(smallvec![arm(odds)]),
            Directive::Else(odds) => open.last_mut().into_iter().for_each(|it| it.push(arm(odds))),
            Directive::EndIf => {
                if let Some(arms) = open.pop().filter(|_| open.len() < MAX_NESTING) {
                    choose(canvas, &mut tokens, &arms);
                    drop_unreached(&mut statements, &arms);
                }
            }
            Directive::Other => {}
        }
        canvas.blank(start..end);
    }
    Settled { tokens, statements }
}

/// Drops the macros and includes under `#if 0`. Those of any other arm stay, even if its code goes.
fn drop_unreached(statements: &mut Vec<Statement>, arms: &[Arm]) {
    for arm in arms.iter().rev().filter(|it| it.odds == Odds::Never) {
        let position = |offset| statements.partition_point(|it| (it.start() as usize) < offset);
        statements.drain(position(arm.bytes.start)..position(arm.bytes.end));
    }
}

/// Drops what must go of a conditional's arms. `tokens` ends with the last arm.
fn choose(canvas: &mut Canvas<'_>, tokens: &mut Vec<Token>, arms: &[Arm]) {
    let Some(start) = arms.first().map(|arm| arm.tokens.start) else { return };
    let mut end = start;
    for (arm, length) in arms.iter().zip(lengths_to_keep(tokens, arms, start)) {
        let kept = arm.tokens.start..arm.tokens.start + length;
        if arm.odds == Odds::Never {
            canvas.blank(arm.bytes.clone());
        } else {
            tokens[kept.end..arm.tokens.end].iter().for_each(|token| canvas.blank(token.range()));
        }
        if end != kept.start {
            tokens.copy_within(kept, end);
        }
        end += length;
    }
    tokens.truncate(end);
}

/// How many tokens to keep from the start of each arm. The first arm begins at `start`.
fn lengths_to_keep(tokens: &[Token], arms: &[Arm], start: usize) -> SmallVec<[usize; 2]> {
    let before = tokens[..start].last().map_or(Kind::Punct(b';'), |token| token.kind);
    let live =
        |arm: &Arm| if arm.odds >= Odds::Unlikely { &tokens[arm.tokens.clone()] } else { &[] };
    let is_contested = arms.iter().filter(|arm| !live(arm).is_empty()).count() > 1;
    if !is_contested || arms.iter().all(|arm| can_repeat(before, live(arm))) {
        return arms.iter().map(|arm| live(arm).len()).collect();
    }
    // Whole items can all stay. One arm's loose end stays too, and no item may come after it.
    let mut lengths: SmallVec<_> = arms.iter().map(|arm| whole_items(before, live(arm))).collect();
    let first = lengths.iter().rposition(|&length| length > 0).unwrap_or(0);
    let candidates = (first..arms.len()).rev().filter(|&at| !live(&arms[at]).is_empty());
    if let Some(likeliest) = candidates.max_by_key(|&at| arms[at].odds) {
        lengths[likeliest] = arms[likeliest].tokens.len();
    }
    lengths
}

/// Whether another arm like this one can follow it. `before` comes before them all.
fn can_repeat(before: Kind, arm: &[Token]) -> bool {
    use Kind::{Control, Lead, Punct};

    let (Some(first), Some(last)) = (arm.first(), arm.last()) else { return true };
    arm.iter().map(|token| token.kind.nesting()).sum::<isize>() == 0
        && match (first.kind, last.kind) {
            (Punct(b','), _) | (_, Punct(b',')) | (Control, Punct(b')') | Lead) => true,
            (Punct(b'[' | b'}'), Punct(b']' | b'{')) => true,
            (_, Punct(b';' | b'}' | b':')) => can_start_item(before, first.kind),
            _ => false,
        }
}

/// Whether a statement or member can start with `first` after `before`.
fn can_start_item(before: Kind, first: Kind) -> bool {
    use Kind::{Lead, Name, Punct};

    match (before, first) {
        (Punct(b';' | b'{' | b'}' | b':'), _) => first != Punct(b'.'),
        // After a condition, an attribute or a macro.
        (Punct(b')' | b']') | Lead | Name, _) => first.is_word(),
        _ => false,
    }
}

/// How many tokens the whole statements or members at the start of an arm have.
fn whole_items(before: Kind, arm: &[Token]) -> usize {
    if !arm.first().is_some_and(|first| can_start_item(before, first.kind)) {
        return 0;
    }
    let (mut depth, mut length) = (0, 0);
    for (at, token) in arm.iter().enumerate() {
        depth += token.kind.nesting();
        match (depth, token.kind) {
            (..0, _) => return 0,
            (0, Kind::Punct(b';' | b'}')) => length = at + 1,
            _ => {}
        }
    }
    length
}

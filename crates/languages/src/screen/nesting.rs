//! Estimates from tokens how much stack a text needs.
//!
//! Brackets are not the only way down: `!!!a`, `a = b = c` and `if (a) if (b)` make the parser
//! recurse, and even `a + b + c` makes a deep tree. So each token has a weight, which counts until
//! its statement, list item or bracket ends.

use super::MAX_BRACKET_DEPTH;
use crate::tokens::{Kind, Syntax, Token, Tokens, takes_operand};

/// The greatest weight allowed. One unit stands for a kilobyte of stack in a debug build.
const MAX_WEIGHT: usize = 250_000;

/// An operator that the parser handles in a loop.
const FLAT: usize = 1;
/// An operator or keyword whose operand is parsed by recursion.
const RECURSIVE: usize = 8;
/// A bracket or a JSX element, inside which the whole grammar starts again.
const NESTED: usize = 32;

/// A literal or comment of this many bytes may be code that the rough lexer misread.
const SUSPICIOUS_LENGTH: usize = 16 << 10;

/// Whether `text` needs too much stack. It `looks_deep` if it would with literals read as code.
pub fn is_too_deep(text: &str, syntax: Syntax, looks_deep: bool) -> bool {
    let mut is_suspicious = looks_deep;
    let mut gauge = Gauge::new(syntax);
    let is_over = |gauge: &Gauge<'_>| gauge.weight() > MAX_WEIGHT;
    let too_deep = Tokens::new(text, syntax).any(|token| {
        is_suspicious |= token.end() - gauge.previous.end() > SUSPICIOUS_LENGTH;
        gauge.read(token);
        is_over(&gauge) || gauge.outer.len() + gauge.level.angles > MAX_BRACKET_DEPTH
    });
    is_suspicious |= text.len().saturating_sub(gauge.previous.end()) > SUSPICIOUS_LENGTH;
    // Where the rough lexer may have taken code for a literal, weigh the literals too.
    too_deep
        || gauge.first_doubt.filter(|_| is_suspicious).is_some_and(|offset| {
            let mut gauge = Gauge::new(syntax);
            Tokens::new(text, syntax).blind_from(offset).any(|token| {
                gauge.read(token);
                is_over(&gauge)
            })
        })
}

/// What is pending inside one pair of brackets.
#[derive(Default, Clone, Copy)]
struct Level {
    /// The weight of the statement so far.
    chain: usize,
    /// The part of `chain` that outlasts a comma or an `else`.
    floor: usize,
    /// The heaviest bracket closed in this list item.
    inner: usize,
    /// The heaviest that this level has been.
    peak: usize,
    /// The `<` that may still be open.
    angles: usize,
    /// The JSX elements that may still be open.
    tags: usize,
    /// Whether the brackets are those of `if (…)` or the like.
    is_header: bool,
}

impl Level {
    fn own_weight(&self) -> usize {
        self.chain + self.angles * NESTED + self.tags * RECURSIVE
    }
}

struct Gauge<'a> {
    syntax: Syntax,
    level: Level,
    outer: Vec<Level>,
    outer_weight: usize,
    previous: Token<'a>,
    after_operand: bool,
    /// The first place at which code and literals can't be told apart without parsing.
    first_doubt: Option<usize>,
}

impl<'a> Gauge<'a> {
    fn new(syntax: Syntax) -> Self {
        Self {
            syntax,
            level: Level::default(),
            outer: Vec::new(),
            outer_weight: 0,
            previous: Token { kind: Kind::Operator, text: b"", start: 0, starts_line: true },
            after_operand: false,
            first_doubt: None,
        }
    }

    fn weight(&self) -> usize {
        self.outer_weight + self.level.own_weight() + self.level.inner
    }

    #[inline]
    fn read(&mut self, token: Token<'a>) {
        if self.starts_statement(token) {
            let floor = if token.text == b"else" { self.level.floor } else { 0 };
            self.level = Level { chain: floor, floor, inner: 0, angles: 0, ..self.level };
        }
        if self.first_doubt.is_none() && self.is_doubtful(token) {
            self.first_doubt = Some(token.start);
        }
        let mut ends_operand = token.ends_operand();
        match token.kind {
            Kind::Open => self.open(token),
            Kind::Close => ends_operand = !self.close(),
            Kind::Word => self.word(token),
            Kind::Operator => self.operator(token),
            // A tagged template is a link in a chain.
            Kind::Literal => self.level.chain += usize::from(self.after_operand) * FLAT,
        }
        self.level.peak = self.level.peak.max(self.level.own_weight() + self.level.inner);
        (self.previous, self.after_operand) = (token, ends_operand);
    }

    fn starts_statement(&self, token: Token<'_>) -> bool {
        let is_infix =
            || matches!(token.text, b"as" | b"extends" | b"in" | b"instanceof" | b"satisfies");
        self.previous.text == b";"
            || match self.syntax {
                Syntax::Python => token.starts_line && self.outer.is_empty(),
                Syntax::Script => {
                    (token.starts_line || self.previous.text == b"}")
                        && self.after_operand
                        && token.kind == Kind::Word
                        && !is_infix()
                }
            }
    }

    fn is_doubtful(&self, token: Token<'_>) -> bool {
        let before = self.previous.text;
        match (self.syntax, token.text) {
            (Syntax::Script, b"<") => !self.after_operand,
            (Syntax::Script, [b'/', ..]) => {
                matches!(before, b"}" | b")" | b"+" | b"-" | b"!" | b">")
            }
            (Syntax::Python, [b'"' | b'\'', ..]) => {
                before.len() <= 2 && before.iter().any(|byte| b"fFtT".contains(byte))
            }
            _ => false,
        }
    }

    fn open(&mut self, token: Token<'_>) {
        let is_header = self.syntax == Syntax::Script
            && token.text == b"("
            && matches!(self.previous.text, b"if" | b"for" | b"while" | b"with");
        self.level.chain += FLAT;
        self.outer_weight += self.level.own_weight() + NESTED;
        self.outer
            .push(std::mem::replace(&mut self.level, Level { is_header, ..Level::default() }));
    }

    /// Leaves a pair of brackets, and says whether they were a statement's header.
    fn close(&mut self) -> bool {
        let Some(outer) = self.outer.pop() else { return false };
        let closed = std::mem::replace(&mut self.level, outer);
        self.outer_weight -= outer.own_weight() + NESTED;
        self.level.inner = outer.inner.max(closed.peak + NESTED);
        closed.is_header
    }

    fn word(&mut self, token: Token<'_>) {
        let level = &mut self.level;
        match token.text {
            _ if self.previous.text == b"." => {}
            b"else" => {}
            b"and" | b"as" | b"in" | b"instanceof" | b"or" => level.chain += FLAT,
            b"do" | b"for" | b"if" | b"lambda" | b"while" | b"with" => {
                // `else if` recurses, but in small frames.
                level.chain += if self.previous.text == b"else" { 2 * FLAT } else { RECURSIVE };
                level.floor = level.chain;
            }
            word if takes_operand(word) => level.chain += RECURSIVE,
            _ => {}
        }
        if self.previous.text == b"<" && self.previous.end() == token.start {
            self.count_tag();
        }
    }

    fn count_tag(&mut self) {
        // Outside JSX, the first `<` in doubt has not come yet, and these are type arguments.
        self.level.tags += usize::from(self.first_doubt.is_some());
    }

    fn operator(&mut self, token: Token<'_>) {
        let level = &mut self.level;
        match (self.previous.text, token.text) {
            (b"<", b"/") | (b"/", b">") => {
                (level.tags, level.angles) = (level.tags.saturating_sub(1), 0);
                level.chain = level.floor;
            }
            (_, b"<") if self.syntax == Syntax::Script => level.angles += 1,
            (before, b">") if level.angles > 0 => {
                level.angles -= 1;
                level.chain += FLAT;
                if before == b"<" {
                    self.count_tag();
                }
            }
            (_, b",") if level.angles == 0 => (level.chain, level.inner) = (level.floor, 0),
            (_, b"," | b";") => {}
            (_, b"&&" | b"||") => (level.chain, level.angles) = (level.chain + FLAT, 0),
            (_, b"=" | b"=>" | b"?" | b":" | b"**") => level.chain += RECURSIVE,
            _ => level.chain += if self.after_operand { FLAT } else { RECURSIVE },
        }
    }
}

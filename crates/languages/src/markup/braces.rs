//! Finds where the code in a template's braces ends.

use codefathom_model::{Span, SyntaxError};
use memchr::memmem;

use super::{Code, DEEPEST_ISLAND, Flavor, Scanner, Token};
use crate::tokens::{Kind, Syntax, Tokens};

/// Each brace that is never closed costs a pass over the rest of the text.
const MOST_UNCLOSED: usize = 16;

impl Scanner<'_> {
    /// The code that starts here. If it never ends, only its brace is passed.
    pub(super) fn code(&mut self) -> Option<Code> {
        let (brace, width) = (self.at, if self.flavor == Flavor::Vue { 2 } else { 1 });
        let (start, mut islands) = (brace + width, Vec::new());
        self.at = start;
        if self.errors.len() >= MOST_UNCLOSED || self.is_too_deep {
            return None;
        }
        let end = match self.flavor {
            Flavor::Vue => memmem::find(self.rest(), b"}}").map(|it| start + it),
            _ => self.closing_brace(&mut islands),
        };
        self.at = end.map_or(start, |end| end + width);
        if end.is_none() {
            let message = "this `{` is never closed".to_owned();
            self.errors.push(SyntaxError { offset: brace as u32, message });
        }
        Some(Code { span: Span::new(start as u32, end? as u32), islands })
    }

    fn closing_brace(&mut self, islands: &mut Vec<Span>) -> Option<usize> {
        // The slash of `{/if}` starts no pattern.
        if self.flavor == Flavor::Svelte && matches!(self.rest(), [b'/', b'a'..=b'z', ..]) {
            self.at += 1;
        }
        let mut open = 0;
        'code: loop {
            let (base, mut wants_operand) = (self.at, true);
            let mut tokens = Tokens::new(self.text.get(base..)?, Syntax::Script);
            if self.without_regex.contains(&base) {
                tokens.no_regex_until = self.without_regex.end - base;
            }
            while let Some(token) = tokens.next() {
                self.at = base + token.start;
                if tokens.no_regex_until > token.start && !self.without_regex.contains(&self.at) {
                    self.without_regex = self.at..base + tokens.no_regex_until;
                }
                match (token.kind, token.text) {
                    (Kind::Open, b"{") => open += 1,
                    (Kind::Close, b"}") if open == 0 => return Some(self.at),
                    (Kind::Close, b"}") => open -= 1,
                    (Kind::Operator, b"<") if wants_operand && self.is_at_island() => {
                        islands.push(self.island()?);
                        continue 'code;
                    }
                    _ => {}
                }
                wants_operand = !token.ends_operand();
            }
            return None;
        }
    }

    fn is_at_island(&self) -> bool {
        self.flavor == Flavor::Astro
            && matches!(
                self.rest(),
                [b'<', b'a'..=b'z' | b'A'..=b'Z' | b'>', ..] | [b'<', b'!', b'-', b'-', ..]
            )
    }

    /// The elements that start here, which need no common parent.
    fn island(&mut self) -> Option<Span> {
        self.is_too_deep |= self.depth >= DEEPEST_ISLAND;
        if self.is_too_deep {
            return None;
        }
        let (start, mut end) = (self.at, self.at);
        self.depth += 1;
        while self.is_at_island() || self.rest().starts_with(b"{") {
            if let Some(Token::Open(tag)) = self.next() {
                self.skip_content(&tag);
            }
            end = self.at;
            self.skip_space();
        }
        self.depth -= 1;
        Some(Span::new(start as u32, end as u32))
    }
}

//! Mends expressions: macro arguments that are not values, annotated casts and pieced-up strings.

use std::ops::Range;

use super::{
    token::Kind,
    walker::{Place, Walker},
};

impl Walker<'_, '_> {
    pub fn expression(&mut self, range: Range<usize>) {
        let mut at = range.start;
        while at < range.end {
            at = self.operand(at);
        }
    }

    /// Visits the rest of a statement, and returns its end.
    pub fn statement(&mut self, rest: Range<usize>) -> usize {
        let mut at = rest.start;
        while at < rest.end && !self.is(at, b';') {
            let is_braced = self.is(at, b'{');
            at = self.operand(at);
            if is_braced && self.kind(at).is_word() {
                break;
            }
        }
        at
    }

    /// Visits one token with all that it brackets, and returns the position after them.
    fn operand(&mut self, at: usize) -> usize {
        match self.kind(at) {
            Kind::Name if self.is(at + 1, b'(') => {
                let end = self.after(at + 1);
                if self.kind(end) == Kind::Text || self.kind(at.wrapping_sub(1)) == Kind::Text {
                    // Between strings the grammar takes names, but no calls.
                    self.blank(at + 1..end);
                    return end;
                }
                self.enter(at + 1, Self::arguments)
            }
            Kind::Name if (self.kind(at + 1), self.kind(at + 2)) == (Kind::Name, Kind::Text) => {
                self.blank(at..at + 1);
                at + 1
            }
            Kind::TypeOf if self.text(at) != b"decltype" => {
                self.blank(at + 1..self.after_arguments(at + 1));
                self.after_arguments(at + 1)
            }
            Kind::Punct(b'(') if self.is_type(self.inside(at)) => self.enter(at, Self::parameters),
            Kind::Punct(b'{') if self.is_block(at) => self.body(at, Place::Block),
            Kind::Punct(b'{') => self.enter(at, Self::initializers),
            Kind::Punct(b'(' | b'[') => self.enter(at, Self::expression),
            _ => at + 1,
        }
    }

    /// Whether the braces at `opener` hold statements, not initializers.
    fn is_block(&self, opener: usize) -> bool {
        self.outermost(self.inside(opener))
            .any(|at| matches!(self.kind(at), Kind::Punct(b';') | Kind::Control))
    }

    /// Macros in a list often bring their own commas.
    fn initializers(&mut self, list: Range<usize>) {
        let (mut at, mut start) = (list.start, list.start);
        while at < list.end {
            let end = self.operand(at);
            let is_unended = self.kind(at) == Kind::Name
                && end < list.end
                && self.starts_line(end)
                && match self.kind(end) {
                    Kind::Name | Kind::Number => true,
                    Kind::Punct(b'{' | b'.' | b'[') => at == start && !self.is_cpp,
                    _ => false,
                };
            if is_unended && !self.insert(end, b',') && at == start {
                self.blank(at..end);
            }
            if is_unended || self.is(at, b',') {
                start = end;
            }
            at = end;
        }
    }

    /// Whether `range` is only words and stars, and cannot be a value.
    fn is_type(&self, range: Range<usize>) -> bool {
        let mut is_certain = false;
        for at in range.clone() {
            is_certain |= match self.kind(at) {
                Kind::Primitive | Kind::Qualifier | Kind::Tag => true,
                Kind::Name => at + 1 < range.end && self.kind(at + 1) == Kind::Name,
                Kind::Punct(b'*') => at + 1 == range.end,
                _ => return false,
            };
        }
        is_certain
    }

    /// A macro's arguments may be anything. Those that are not values become `0`.
    pub fn arguments(&mut self, list: Range<usize>) {
        if self.is(list.end.wrapping_sub(1), b',') && !list.is_empty() {
            self.blank(list.end - 1..list.end);
        }
        // A comma may then stand between template arguments, which must stay types.
        let has_template = self.is_cpp && self.find(list.clone(), b'<') < list.end;
        if has_template {
            return self.expression(list);
        }
        self.each_entry(list, |this, entry| {
            let is_operator = |at| matches!(this.kind(at), Kind::Punct(_) | Kind::Binary);
            if entry.is_empty() {
                this.blank(entry.end..entry.end + 1);
            } else if this.is_type(entry.clone()) && !this.is_parameter(entry.clone())
                || (entry.len() == 1 && is_operator(entry.start))
            {
                this.replace(entry, b'0');
            } else {
                this.expression(entry);
            }
        });
    }

    /// Whether a type is followed by a name, as in the header of a function that was not recognised.
    fn is_parameter(&self, range: Range<usize>) -> bool {
        range.len() > 1
            && self.kind(range.end - 1) == Kind::Name
            && !matches!(self.kind(range.end - 2), Kind::Tag | Kind::Qualifier)
            && self.is_cpp
    }
}

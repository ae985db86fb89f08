//! Mends expressions: macro arguments that are not values, annotated casts and pieced-up strings.

use std::ops::Range;

use super::{
    heads::is_macro_like,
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
            if is_braced && (self.kind(at).is_word() || self.is(at, b'~')) {
                break;
            }
        }
        at
    }

    /// Visits one token with all that it brackets, and returns the position after them.
    fn operand(&mut self, at: usize) -> usize {
        match self.kind(at) {
            Kind::Name if self.kind(at.wrapping_sub(1)) == Kind::Text => self.string_piece(at),
            Kind::Name if self.is(at + 1, b'(') => self.call(at),
            Kind::Other if self.text(at) == b"offsetof" && self.is(at + 1, b'(') => {
                // The grammar takes a member's name, but no path.
                let inside = self.inside(at + 1);
                let member = self.find(inside.clone(), b',') + 1;
                self.blank(member + 1..inside.end);
                self.after(at + 1)
            }
            // A unit, as in `64 KB`.
            Kind::Number if self.kind(at + 1) == Kind::Name && is_macro_like(self.text(at + 1)) => {
                self.insert(at + 1, b'*');
                at + 1
            }
            Kind::Name if (self.kind(at + 1), self.kind(at + 2)) == (Kind::Name, Kind::Text) => {
                self.blank(at..at + 1);
                at + 1
            }
            Kind::TypeOf if self.text(at) != b"decltype" => {
                self.blank(at + 1..self.after_arguments(at + 1));
                self.after_arguments(at + 1)
            }
            // The grammar has neither `a->*b`, `new T*[n]` nor `unsigned(a)`.
            Kind::Arrow if self.is(at + 1, b'*') => {
                self.replace(at..at + 2, "+");
                at + 2
            }
            Kind::Punct(b'*') if self.is(at + 1, b'[') => {
                self.blank(at..at + 1);
                at + 1
            }
            Kind::Primitive if self.is_sized_cast(at) => {
                self.replace(at..at + 1, "int");
                at + 1
            }
            Kind::Punct(b'(') if self.is_type(self.inside(at)) => {
                let is_cast =
                    !matches!(self.kind(at.wrapping_sub(1)), Kind::Punct(b']' | b')' | b'>'));
                let place = if is_cast { Place::Cast } else { Place::Parameter };
                self.enter(at, |this, inside| _ = this.declaration(inside, place))
            }
            Kind::Punct(b'{') if self.is_block(at) => self.body(at, Place::Block),
            Kind::Punct(b'{') => self.enter(at, Self::initializers),
            Kind::Punct(b'(' | b'[') => self.enter(at, Self::expression),
            _ => at + 1,
        }
    }

    fn call(&mut self, name: usize) -> usize {
        let end = self.after(name + 1);
        if self.kind(end) == Kind::Text {
            return self.string_piece(name);
        }
        if !self.is_cpp && self.is(end, b'{') && !self.is_block(end) {
            // It stands for a designator, or for the type of a compound literal.
            self.blank(name..end);
            return end;
        }
        if self.is(end, b'*') && self.is(end + 1, b')') {
            // It is a type, in a cast.
            self.blank(name + 1..end);
            return end;
        }
        if self.is(name + 2, b'*') && self.is(name + 3, b')') {
            return end;
        }
        if !self.is_cpp && self.is_block(name + 1) && self.is(end - 2, b';') {
            // In C a block can be an argument.
            self.replace(name..name + 2, "{");
            self.replace(end - 1..end, "}");
            return self.body(name + 1, Place::Block);
        }
        // In C++, `T(int)` may be the type of a function.
        let text = self.text(name);
        let takes_types = !self.is_cpp || is_macro_like(text) || text == b"va_arg";
        self.enter(name + 1, if takes_types { Self::arguments } else { Self::expression })
    }

    /// A macro next to a string. The grammars take no call there, and C++'s no name in second place.
    fn string_piece(&mut self, name: usize) -> usize {
        let end = self.after_arguments(name + 1);
        self.blank(name + 1..end);
        if self.is_cpp && self.kind(name.wrapping_sub(1)) == Kind::Text {
            self.insert(name, b'+');
        }
        end
    }

    fn is_sized_cast(&self, at: usize) -> bool {
        matches!(self.kind(at + 1), Kind::Punct(b'(' | b'{'))
            && self.is_cpp
            && matches!(self.text(at), b"unsigned" | b"long" | b"short")
    }

    /// Whether the brackets at `opener` hold statements.
    pub fn is_block(&self, opener: usize) -> bool {
        self.outermost(self.inside(opener))
            .any(|at| matches!(self.kind(at), Kind::Punct(b';') | Kind::Control))
    }

    /// Macros in a list often bring their own commas.
    fn initializers(&mut self, list: Range<usize>) {
        let (mut at, mut start) = (list.start, list.start);
        while at < list.end {
            let end = self.operand(at);
            if self.is(at, b'{') && self.is(end, b'{') && end < list.end {
                // They come from two arms of a conditional.
                self.insert(end, b',');
            }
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
                Kind::Primitive | Kind::Qualifier | Kind::Specifier | Kind::Tag => true,
                Kind::Name => at + 1 < range.end && self.kind(at + 1) == Kind::Name,
                Kind::Punct(b'*') => at + 1 == range.end,
                _ => return false,
            };
        }
        is_certain
    }

    /// Whether a token is no value by itself: a keyword, or the tail of a name as in `10baseT`.
    fn is_fragment(&self, at: usize) -> bool {
        let is_numeric =
            |byte: &u8| byte.is_ascii_hexdigit() || b".'lpuxz".contains(&byte.to_ascii_lowercase());
        match self.kind(at) {
            Kind::Number => !self.is_cpp && !self.text(at).iter().all(is_numeric),
            kind => kind == Kind::Other,
        }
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
            let is_operator = |at| {
                let kind = this.kind(at);
                matches!(kind, Kind::Punct(_) | Kind::Binary) && kind.nesting() == 0
            };
            let is_fragment = entry.len() == 1 && this.is_fragment(entry.start);
            if entry.is_empty() {
                this.blank(entry.end..entry.end + 1);
            } else if is_fragment || this.is_type(entry.clone()) || entry.clone().all(is_operator) {
                this.replace(entry, "0");
            } else if this.is(entry.start, b'.') && this.is(entry.start + 2, b'=') {
                this.blank(entry.start..entry.start + 3);
                this.expression(entry.start + 3..entry.end);
            } else {
                this.initializers(entry);
            }
        });
    }
}

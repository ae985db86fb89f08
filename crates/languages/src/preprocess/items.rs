//! Finds where statements, members and top-level items begin, and the macros that pose as them.

use std::ops::Range;

use super::{
    heads::is_macro_like,
    token::Kind,
    walker::{Place, Walker},
};

impl Walker<'_, '_> {
    pub fn items(&mut self, range: Range<usize>, place: Place) {
        let mut at = range.start;
        while at < range.end {
            at = self.item(at..range.end, place).max(at + 1);
        }
    }

    pub fn body(&mut self, opener: usize, place: Place) -> usize {
        self.enter(opener, |this, inside| this.items(inside, place))
    }

    /// Visits the item that `rest` starts with, or what leads up to one, and returns its end.
    fn item(&mut self, rest: Range<usize>, place: Place) -> usize {
        let at = rest.start;
        match self.kind(at) {
            Kind::Punct(b'{') => self.body(at, Place::Block),
            Kind::Punct(b';' | b'}' | b':') | Kind::Lead => at + 1,
            Kind::Control => {
                // `if constexpr (a)`, or `if likely(a)`.
                let opener = at + 1 + usize::from(self.kind(at + 1).is_word());
                if self.kind(at + 1) == Kind::Name {
                    self.blank(at + 1..opener);
                }
                if self.is(opener, b'(') { self.enter(opener, Self::expression) } else { opener }
            }
            Kind::Case => self.case(rest),
            Kind::Access if self.kind(at + 1) == Kind::Name && self.is(at + 2, b':') => {
                self.blank(at + 1..at + 2);
                at + 3
            }
            Kind::Access => at + 1,
            Kind::Template => self.after_template_arguments(at + 1),
            Kind::Namespace => self.namespace(at + 1),
            Kind::Specifier if self.kind(at + 1) == Kind::Text => {
                if self.is(at + 2, b'{') {
                    self.body(at + 2, place)
                } else {
                    at + 2
                }
            }
            Kind::Specifier if self.kind(at + 1) == Kind::Namespace => at + 1,
            Kind::Specifier if self.kind(at + 1) == Kind::Template => {
                // The grammar has no `extern template`, which declares nothing new.
                let end = self.statement(rest);
                self.blank(at..end);
                end
            }
            Kind::Name
                if place == Place::Block && self.is(at + 1, b'(') && self.is_block(at + 1) =>
            {
                self.unwrap_statements(at)
            }
            Kind::Asm => self.assembly(at),
            Kind::Name if self.is(at + 1, b':') && place == Place::Block => at + 2,
            // A label that is a macro, such as `signals:`.
            Kind::Name if self.is(at + 1, b':') && self.is_cpp && self.starts_line(at + 2) => {
                self.blank(at..at + 2);
                at + 2
            }
            Kind::Name if let Some(end) = self.lone_macro(at, place) => end,
            Kind::Name if place == Place::Block && !self.may_be_type(at) => self.statement(rest),
            _ => self.declaration(rest, place),
        }
    }

    /// A quick test that rules out most assignments and calls.
    fn may_be_type(&self, name: usize) -> bool {
        let next = self.kind(self.after_arguments(name + 1));
        !matches!(next, Kind::Punct(b';' | b'=' | b'.') | Kind::Arrow)
    }

    fn case(&mut self, rest: Range<usize>) -> usize {
        let is_end = |&at: &usize| matches!(self.kind(at), Kind::Punct(b':' | b';' | b'{'));
        let end = self.outermost(rest.clone()).find(is_end).unwrap_or(rest.end);
        // GNU's `case 1 ... 9` becomes a subtraction.
        let dots = self.find(rest.start..end, b'.');
        if dots + 3 < end && self.is(dots + 1, b'.') {
            self.replace(dots..dots + 3, "-");
        }
        end
    }

    fn namespace(&mut self, mut at: usize) -> usize {
        while matches!(self.kind(at), Kind::Name | Kind::Scope | Kind::Specifier) {
            let end = self.after_arguments(at + 1);
            if end > at + 1 || (self.kind(at), self.kind(at - 1)) == (Kind::Name, Kind::Name) {
                self.blank(at..end);
            }
            at = end;
        }
        if self.is(at, b'{') { self.body(at, Place::File) } else { at }
    }

    /// Inline assembly is mostly built from macros, which the grammar cannot take.
    fn assembly(&mut self, start: usize) -> usize {
        let opener = (start + 1..start + 4).find(|&at| !self.kind(at).is_word());
        let Some(opener) = opener.filter(|&at| self.is(at, b'(')) else { return start + 1 };
        let inside = self.inside(opener);
        self.blank(start..opener);
        // The operands, which may hold calls, stay as a list.
        let (mut at, mut has_operand) = (inside.start, false);
        while at < inside.end {
            let is_constraint = self.kind(at) == Kind::Text
                && self.is(at + 1, b'(')
                && matches!(self.kind(at - 1), Kind::Punct(b':' | b',' | b']'));
            if is_constraint {
                self.replace(at..at + 1, if has_operand { "," } else { "" });
                (at, has_operand) = (self.enter(at + 1, Self::expression), true);
            } else {
                self.blank(at..self.after(at));
                at = self.after(at);
            }
        }
        if !has_operand {
            self.blank(opener..self.after(opener));
        }
        self.after(opener)
    }

    /// `CHECKED(a; b);` becomes `{a; b;}`.
    fn unwrap_statements(&mut self, name: usize) -> usize {
        let end = self.body(name + 1, Place::Block);
        let is_ended = self.is(end, b';');
        self.replace(name..name + 2, if is_ended { "{" } else { "" });
        self.replace(end - 1..end, ";");
        if is_ended {
            self.replace(end..end + 1, "}");
        }
        end
    }

    /// Deals with a macro that is an item by itself though no semicolon ends it, or that heads a
    /// statement as `for` does. Returns its end.
    fn lone_macro(&mut self, at: usize, place: Place) -> Option<usize> {
        let end = self.after_arguments(at + 1);
        if !self.stands_alone(at..end, place) {
            return None;
        }
        let is_statement = end > at + 1
            && match place {
                Place::Block => true,
                // Just above a declaration it is an attribute, and must not part it from its docs.
                Place::File => {
                    self.ends_items(end) || self.starts_paragraph(end) || self.is(end + 1, b'(')
                }
                _ => false,
            };
        if !is_statement || !(self.end_call(at + 1) || place == Place::Block) {
            self.blank(at..end);
        }
        Some(end)
    }

    /// Whether a name, with its arguments if it has any, is no part of what follows.
    fn stands_alone(&self, Range { start: at, end }: Range<usize>, place: Place) -> bool {
        let (next, has_arguments) = (self.kind(end), end > at + 1);
        let is_last = self.ends_items(end);
        let is_step = matches!(next, Kind::Punct(b'+' | b'-'))
            && self.kind(end + 1) == next
            && self.starts_line(end);
        if !(is_last || is_step || next.is_word() || next == Kind::Punct(b'{')) {
            return false;
        }
        let is_macro = is_macro_like(self.text(at));
        let ends_line = next.is_word() && self.starts_line(end);
        match (place, has_arguments) {
            (Place::Block, true) => match next {
                Kind::Other => !matches!(self.text(end), b"and" | b"or" | b"xor"),
                Kind::Name => ends_line || !matches!(self.kind(end + 1), Kind::Punct(b';' | b'=')),
                _ => true,
            },
            (Place::Block, false) if matches!(next, Kind::Case | Kind::Control) => true,
            (Place::Block, false) => is_macro && (ends_line || !next.is_word()),
            (_, true) => {
                (is_macro || place == Place::File || !self.is_cpp)
                    && (is_last || (ends_line && !(is_macro && self.needs_type(end))))
            }
            (_, false) => is_macro && (is_last || (ends_line && self.starts_paragraph(end))),
        }
    }

    fn ends_items(&self, at: usize) -> bool {
        matches!(self.kind(at), Kind::Punct(b'}') | Kind::End)
    }

    /// Visits a macro's arguments and puts a semicolon after them, if need be in place of the last.
    /// Says whether there was room.
    fn end_call(&mut self, opener: usize) -> bool {
        let (inside, end) = (self.inside(opener), self.enter(opener, Self::arguments));
        if self.insert(end, b';') {
            return true;
        }
        let comma = self.outermost(inside.clone()).filter(|&at| self.is(at, b',')).last();
        let last = comma.unwrap_or(inside.start)..inside.end;
        let is_spare = !last.is_empty() && self.find(last.clone(), b'(') == last.end;
        if is_spare {
            self.replace(last, ")");
            self.replace(inside.end..end, ";");
        }
        is_spare
    }

    /// Whether what starts at `at` is a declarator, so that the macro before it must be its type.
    fn needs_type(&self, at: usize) -> bool {
        self.kind(at) == Kind::Name
            && !is_macro_like(self.text(at))
            && matches!(self.kind(at + 1), Kind::Punct(b'(' | b';' | b'=' | b'['))
    }

    /// Blanks the annotations of enumerators, and the macros that stand for several.
    pub fn enumerators(&mut self, list: Range<usize>) {
        self.each_entry(list, |this, entry| {
            let value = this.find(entry.clone(), b'=');
            let is_name = |&at: &usize| this.kind(at) == Kind::Name && !this.is(at + 1, b'(');
            let name = this.outermost(entry.start..value).find(is_name);
            match name {
                Some(name) => {
                    this.blank(entry.start..name);
                    this.blank(name + 1..value);
                    this.expression(value..entry.end);
                }
                None => this.blank(entry.start..entry.end + usize::from(this.is(entry.end, b','))),
            }
        });
    }
}

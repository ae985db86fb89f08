//! Finds where statements, members and top-level items begin, and the macros that pose as them.

use std::ops::Range;

use super::{
    declarations::is_macro_like,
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
                let opener = at + 1 + usize::from(self.kind(at + 1) == Kind::Specifier);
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
            Kind::Asm => self.assembly(at),
            Kind::Name if self.is(at + 1, b':') && place == Place::Block => at + 2,
            Kind::Name if let Some(end) = self.lone_macro(at, place) => end,
            _ => self.declaration(rest, place),
        }
    }

    fn case(&mut self, rest: Range<usize>) -> usize {
        let is_end = |&at: &usize| matches!(self.kind(at), Kind::Punct(b':' | b';' | b'{'));
        let end = self.outermost(rest.clone()).find(is_end).unwrap_or(rest.end);
        // GNU's `case 1 ... 9` becomes a subtraction.
        let dots = self.find(rest.start..end, b'.');
        if dots + 3 < end && self.is(dots + 1, b'.') {
            self.replace(dots..dots + 3, b'-');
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
                self.replace(at..at + 1, if has_operand { b',' } else { b' ' });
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

    /// Deals with a macro that is an item by itself though no semicolon ends it, or that heads a
    /// statement as `for` does. Returns its end.
    fn lone_macro(&mut self, at: usize, place: Place) -> Option<usize> {
        let end = self.after_arguments(at + 1);
        let (next, has_arguments) = (self.kind(end), end > at + 1);
        let is_last = matches!(next, Kind::Punct(b'}') | Kind::End);
        let is_macro = is_macro_like(self.text(at));
        let is_lone = match place {
            Place::Block if has_arguments => match next {
                Kind::Punct(b'{') | Kind::Control | Kind::Lead | Kind::Case | Kind::Other => {
                    !matches!(self.text(end), b"and" | b"or" | b"xor")
                }
                _ => is_last || (next.is_word() && (self.starts_line(end) || !is_macro)),
            },
            Place::Block => {
                let is_followed = next.is_word() && self.starts_line(end);
                is_macro && (is_last || is_followed || next == Kind::Punct(b'{'))
            }
            _ => {
                let is_followed = next.is_word() && self.starts_line(end);
                has_arguments && is_macro && (is_last || (is_followed && !self.needs_type(end)))
            }
        };
        if !is_lone {
            return None;
        }
        let can_call = has_arguments && !matches!(place, Place::Class(_));
        if can_call && (self.insert(end, b';') || place == Place::Block) {
            self.enter(at + 1, Self::arguments);
        } else {
            self.blank(at..end);
        }
        Some(end)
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

//! Finds the type and the declarator of a declaration. Any other name in its head must be a macro.

use std::ops::Range;

use super::{
    heads::{Head, Part, Role, is_macro_like},
    token::Kind,
    walker::{Place, Walker},
};

/// How far to look past a declarator for the end of its annotations.
const MAX_ANNOTATIONS: usize = 6;
/// How far to look through parameters for one that is declared after them.
const MAX_OLD_STYLE_TOKENS: usize = 32;

/// `__size_t`, `__u32`.
fn is_spelled_as_type(name: &[u8]) -> bool {
    matches!(name, [.., b'_', b't'] | [b'_', b'_', b'a'..=b'z', .., b'0'..=b'9'])
}

impl Walker<'_, '_> {
    /// Visits what may be a declaration, and returns its end.
    pub fn declaration(&mut self, rest: Range<usize>, place: Place) -> usize {
        let head = self.head(rest.clone(), place);
        let parts = &head.parts[..];
        let is_juxtaposed = |pair: &[Part]| pair.iter().all(|part| part.role != Role::Pointer);
        if place == Place::Block && !head.has_keyword && !parts.windows(2).any(is_juxtaposed) {
            return self.statement(rest);
        }
        let is_item = !matches!(place, Place::Parameter | Place::Cast);
        if is_item && self.starts_item(head.end) && head.end > rest.start {
            for part in parts.iter().filter(|part| part.role == Role::Unknown) {
                self.blank(part.tokens.clone());
            }
            return head.end;
        }
        if let [first @ Part { opener: Some(opener), role: Role::Unknown, .. }, attributes @ ..] =
            parts
            && is_item
            && attributes.iter().all(|part| {
                place == Place::File
                    && part.opener.is_none()
                    && self.text(part.tokens.start).starts_with(b"__")
            })
        {
            self.blank(first.tokens.end..head.end);
            return self.invocation(rest, first.tokens.start..head.end, *opener, place);
        }
        let declarator = self.find_declarator(&head).filter(|_| place != Place::Cast);
        let before = &parts[..declarator.unwrap_or(parts.len())];
        let declarator = declarator.map(|at| &parts[at]);
        let ty = self.find_type(before, declarator);
        for part in parts {
            let is = |other: Option<&Part>| other.is_some_and(|it| it.tokens == part.tokens);
            match part.opener {
                Some(opener) if is(ty) && part.role == Role::Unknown => {
                    self.type_macro(part, opener, declarator);
                }
                _ if part.role == Role::Unknown && !is(ty) && !is(declarator) => {
                    self.blank(part.tokens.clone());
                }
                _ => {}
            }
        }
        match declarator.and_then(|part| part.opener) {
            Some(opener) if place == Place::Block && self.is_cpp => {
                self.enter(opener, Self::expression);
            }
            Some(opener) => _ = self.enter(opener, Self::parameters),
            None => {}
        }
        if parts.is_empty() {
            return self.statement(head.end..rest.end);
        }
        let parameters = declarator.and_then(|part| part.opener).map_or(0..0, |it| self.inside(it));
        self.tail(head.end..rest.end, parameters, place)
    }

    pub fn parameters(&mut self, list: Range<usize>) {
        let mut at = list.start;
        while at < list.end {
            let end = self.declaration(at..list.end, Place::Parameter);
            at = end.max(at + 1) + usize::from(end > at && self.is(end, b','));
        }
    }

    /// Whether the token at `at` can only be the first of an item, or follow the last.
    fn starts_item(&self, at: usize) -> bool {
        match self.kind(at) {
            Kind::Specifier | Kind::Template | Kind::Namespace | Kind::Access => true,
            Kind::Control | Kind::Lead | Kind::Case | Kind::Punct(b'}') | Kind::End => true,
            _ => matches!(self.text(at), b"using" | b"static_assert" | b"return"),
        }
    }

    /// The position among the parts of the one that is declared.
    fn find_declarator(&self, head: &Head) -> Option<usize> {
        let parts = &head.parts;
        if matches!(parts.last()?.role, Role::Declarator | Role::Special) {
            return Some(parts.len() - 1);
        }
        let first = parts.iter().rposition(|part| part.role != Role::Unknown).unwrap_or(0) + 1;
        let likelihood = |at: usize| {
            let part = &parts[at];
            let name = self.text(part.tokens.start);
            match part.opener {
                None if !part.is_macro_like => (5, at),
                Some(opener) if self.inside(opener).is_empty() => (4, usize::MAX - at),
                None if !name.starts_with(b"__") => (3, at),
                None if head.is_typedef && is_spelled_as_type(name) => (3, at),
                None if is_spelled_as_type(name) || !name.iter().any(u8::is_ascii_lowercase) => {
                    (1, at)
                }
                None => (2, usize::MAX - at),
                Some(_) => (0, usize::MAX - at),
            }
        };
        let best = (first..parts.len()).max_by_key(|&at| likelihood(at))?;
        // `struct { … } __packed;` declares nothing.
        let name = self.text(parts[best].tokens.start);
        let is_attribute = parts[best].opener.is_some()
            || [&b"packed"[..], b"PACKED", b"aligned"].iter().any(|it| name.ends_with(it));
        (!(head.has_body && parts[best].is_macro_like && is_attribute)).then_some(best)
    }

    /// Which of the parts before the declarator is the type.
    fn find_type<'p>(&self, parts: &'p [Part], declarator: Option<&Part>) -> Option<&'p Part> {
        if declarator.is_some_and(|part| part.role == Role::Special) {
            return None;
        }
        let unlikelihood = |part: &&Part| {
            let name = self.text(part.tokens.start);

            let is_inline = name.ends_with(b"inline");
            let is_macro_like = (part.is_macro_like && !is_spelled_as_type(name)) || is_inline;
            let length = if is_macro_like { name.len() } else { 0 };
            (part.role != Role::Type, is_macro_like, part.opener.is_some(), length)
        };
        let pointer = parts.iter().position(|part| part.role == Role::Pointer);
        parts[..pointer.unwrap_or(parts.len())].iter().rev().min_by_key(unlikelihood)
    }

    /// `EXPORT(int) f()` becomes `int f()`, and `LIST(a, b) x` becomes `LIST x`.
    fn type_macro(&mut self, part: &Part, opener: usize, declarator: Option<&Part>) {
        let (inside, end) = (self.inside(opener), part.tokens.end);
        let Some(declarator) = declarator else { return self.blank(opener..end) };
        let is_wrapper = declarator.opener.is_some()
            && !self.is(end, b'*')
            && self.kind(inside.start).is_word()
            && self.find(inside.clone(), b',') == inside.end;
        if is_wrapper {
            self.blank(part.tokens.start..inside.start);
            self.blank(inside.end..end);
        } else {
            self.blank(opener..end);
        }
    }

    /// A declaration that is only a macro, such as `static DEFINE_LOCK(name);`.
    fn invocation(
        &mut self,
        rest: Range<usize>,
        call: Range<usize>,
        opener: usize,
        place: Place,
    ) -> usize {
        let (inside, end) = (self.inside(opener), call.end);
        let is_macro = !self.is_cpp || place == Place::File || is_macro_like(self.text(call.start));
        match (self.kind(end), place) {
            (Kind::Punct(b'{'), Place::File) if self.is(end + 1, b'.') => {
                // `define(name) { .a = b }` becomes `define name = { .a = b }`.
                self.blank(opener..inside.start);
                self.replace(inside.start + 1..end, "=");
            }
            (Kind::Punct(b'{'), Place::File) if opener == call.start + 1 => {
                self.function_macro(opener)
            }
            (Kind::Punct(b'='), Place::File | Place::Block) if opener == call.start + 1 => {
                // What is given a value is a variable, and the last name is most likely its own.
                let name =
                    self.outermost(inside.clone()).filter(|&at| self.kind(at) == Kind::Name).last();
                if let Some(name) = name {
                    self.blank(opener..name);
                    self.blank(name + 1..inside.end + 1);
                }
            }
            (Kind::Punct(b';'), Place::Class(_)) if is_macro => self.blank(rest.start..end + 1),
            (Kind::Punct(b';'), _) if is_macro => {
                self.blank(rest.start..call.start);
                self.enter(opener, Self::arguments);
            }
            _ => {}
        }
        self.tail(end..rest.end, inside, place)
    }

    /// Of the arguments of a macro that heads a function, keeps the names that the grammar can take.
    fn function_macro(&mut self, opener: usize) {
        let inside = self.inside(opener);
        let kinds = inside.clone().map(|at| self.kind(at));
        if !kinds.eq([Kind::Name, Kind::Punct(b','), Kind::Name]) {
            let is_named = self.kind(inside.start) == Kind::Name;
            self.blank(inside.start + usize::from(is_named)..inside.end);
        }
    }

    /// Visits what follows a declarator: annotations, then a body or an initializer.
    fn tail(&mut self, rest: Range<usize>, parameters: Range<usize>, place: Place) -> usize {
        let (mut at, mut annotation) = (rest.start, None);
        while at < rest.end {
            let end = self.after_arguments(at + 1);
            at = match (self.kind(at), self.text(at)) {
                (Kind::Punct(b'['), _) => self.enter(at, Self::expression),
                (Kind::Punct(b'('), _) => self.enter(at, Self::parameters),
                (Kind::Qualifier | Kind::Punct(b'&'), _) | (_, b"override" | b"final") => at + 1,
                (_, b"noexcept" | b"throw") => end,
                (Kind::Name | Kind::Asm, _) if self.is_annotation(at, parameters.clone()) => {
                    self.blank(at..end);
                    annotation = Some(at..end);
                    end
                }
                _ => break,
            };
        }
        match self.kind(at) {
            _ if matches!(place, Place::Parameter | Place::Cast) => {
                let end = self.find(at.min(rest.end)..rest.end, b',');
                self.default_argument(at..end);
                end
            }
            Kind::Punct(b'{') if self.is(self.after(at), b';') || self.is(self.after(at), b',') => {
                self.statement(at..rest.end)
            }
            Kind::Punct(b'{') => self.body(at, Place::Block),
            Kind::Lead => at,
            Kind::Name | Kind::Primitive | Kind::Tag | Kind::Specifier | Kind::End => {
                // The macro stood for a body.
                annotation.into_iter().for_each(|tokens| self.replace(tokens, ";"));
                at
            }
            _ => self.statement(at..rest.end),
        }
    }

    /// The grammar takes neither `T a = {}` nor `T * = 0`.
    fn default_argument(&mut self, range: Range<usize>) {
        let (equals, previous) = (range.start, range.start.saturating_sub(1));
        if self.is(equals, b'=') && matches!(self.kind(previous), Kind::Punct(b'*' | b'&')) {
            self.blank(previous..equals);
        }
        if self.is(equals, b'=') && self.is(equals + 1, b'{') {
            self.replace(equals + 1..self.after(equals + 1), "0");
        } else {
            self.expression(range);
        }
    }

    /// Whether the name that follows a declarator is a macro, and not the start of something else.
    fn is_annotation(&self, first: usize, parameters: Range<usize>) -> bool {
        let after = |name: usize| self.after_arguments(name + 1);
        let run = std::iter::successors(Some(first), |&at| {
            Some(after(at)).filter(|&next| self.kind(next) == Kind::Name)
        });
        let last = run.take(MAX_ANNOTATIONS).last().unwrap_or(first);
        // `int f(a) T a; {`
        let is_old_style = last > first
            && parameters.take(MAX_OLD_STYLE_TOKENS).any(|at| self.text(at) == self.text(last));
        let is_ended =
            matches!(self.kind(after(last)), Kind::Punct(b';' | b'{' | b'=' | b',' | b')'));
        let is_macro = is_macro_like(self.text(first)) && !self.is(after(first), b'*');
        // After a macro on the line before, `T name(…) {` starts afresh.
        let is_function = last > first && self.is(last + 1, b'(') && self.is(after(last), b'{');
        !is_old_style && (is_macro || (is_ended && !is_function))
    }
}

//! Finds the type and the declarator of a declaration. Any other name in its head must be a macro.

use std::ops::Range;

use smallvec::SmallVec;

use super::{
    token::Kind,
    walker::{Place, Walker},
};

/// Whether a name is spelled as macros usually are: `EXPORT`, `__init`, `_In_`, `Py_DEPRECATED`.
pub fn is_macro_like(name: &[u8]) -> bool {
    let is_loud = |part: &[u8]| part.len() > 1 && !part.iter().any(u8::is_ascii_lowercase);
    let after_prefix = name.splitn(2, |&byte| byte == b'_').nth(1).unwrap_or_default();
    is_loud(name)
        || matches!(name, [b'_', b'_', ..] | [b'_', .., b'_'])
        || (name.first().is_some_and(u8::is_ascii_uppercase) && is_loud(after_prefix))
}

/// A piece of a declaration's head.
struct Part {
    role: Role,
    tokens: Range<usize>,
    /// Where its round brackets open, if it has any.
    opener: Option<usize>,
    is_macro_like: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    /// A name, which may be a type, the declarator or a macro.
    Unknown,
    Type,
    Pointer,
    /// What can only be the declarator, such as `(*f)` or `f(int a)`.
    Declarator,
    /// A declarator that takes no type: a constructor, a destructor or a conversion.
    Special,
}

#[derive(Default)]
struct Head {
    parts: SmallVec<[Part; 6]>,
    has_keyword: bool,
    is_typedef: bool,
    has_body: bool,
    end: usize,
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
        if place != Place::Parameter && self.starts_item(head.end) && head.end > rest.start {
            for part in parts.iter().filter(|part| part.role == Role::Unknown) {
                self.blank(part.tokens.clone());
            }
            return head.end;
        }
        if let [only @ Part { opener: Some(opener), role: Role::Unknown, .. }] = parts
            && place != Place::Parameter
        {
            return self.invocation(rest, only.tokens.start, *opener, place);
        }
        let declarator = self.find_declarator(&head, place);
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
        self.tail(head.end..rest.end, place)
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

    /// Reads up to and including the declarator, and the macros that may be mistaken for it.
    fn head(&mut self, rest: Range<usize>, place: Place) -> Head {
        let mut head = Head { end: rest.start, ..Head::default() };
        while head.end < rest.end {
            let at = head.end;
            let simple =
                |role, end| Part { role, tokens: at..end, opener: None, is_macro_like: false };
            let part = match self.kind(at) {
                Kind::Specifier if matches!(self.kind(at + 1), Kind::Text | Kind::Namespace) => {
                    break;
                }
                Kind::Specifier | Kind::Qualifier => {
                    head.is_typedef |= self.text(at) == b"typedef";
                    (head.has_keyword, head.end) = (true, at + 1);
                    continue;
                }
                Kind::Primitive => simple(Role::Type, at + 1),
                Kind::Tag => {
                    let end = self.tag(at);
                    head.has_body = self.is(end - 1, b'}');
                    simple(Role::Type, end)
                }
                Kind::TypeOf if self.text(at) != b"decltype" => {
                    self.blank(at + 1..self.after_arguments(at + 1));
                    simple(Role::Type, self.after_arguments(at + 1))
                }
                Kind::TypeOf => simple(Role::Type, self.after_arguments(at + 1)),
                Kind::Punct(b'*' | b'&') => simple(Role::Pointer, at + 1),
                Kind::Punct(b'(') if !head.parts.is_empty() => self.bracketed_declarator(at),
                Kind::Name | Kind::Scope | Kind::Operator => self.named(at, &head, place),
                Kind::Punct(b'~') if place != Place::Block => self.named(at, &head, place),
                _ => break,
            };
            let role = part.role;
            head.has_keyword |= role == Role::Type;
            head.end = part.tokens.end;
            if head.parts.last().is_some_and(|last| last.tokens.start == part.tokens.start) {
                head.parts.pop();
            }
            head.parts.push(part);
            if matches!(role, Role::Declarator | Role::Special) {
                break;
            }
        }
        head
    }

    /// `(*name)(…)`, perhaps with a calling convention before the star.
    fn bracketed_declarator(&mut self, start: usize) -> Part {
        let star = start + 1 + usize::from(self.kind(start + 1) == Kind::Name);
        let end = self.after(start);
        let opener = self.is(end, b'(').then_some(end);
        if self.is(star, b'*') && opener.is_some() {
            self.blank(start + 1..star);
        } else if self.kind(star) == Kind::Name && star + 2 == end && opener.is_some() {
            self.replace(start + 1..star, b'*');
        }
        let tokens = start..self.after_arguments(end);
        Part { role: Role::Declarator, tokens, opener, is_macro_like: false }
    }

    /// A name with its qualifiers, template arguments and round brackets.
    fn named(&mut self, start: usize, head: &Head, place: Place) -> Part {
        let (mut end, mut role) = (start, Role::Unknown);
        let mut owner = if let Place::Class(name) = place { name } else { None };
        loop {
            end += usize::from(self.kind(end) == Kind::Scope);
            end += usize::from(self.kind(end) == Kind::Template);
            match self.kind(end) {
                Kind::Punct(b'~') => (end, role) = (end + 1, Role::Special),
                Kind::Operator => {
                    let is_conversion =
                        self.kind(end + 1).is_word() && self.kind(end + 1) != Kind::Other;
                    role = if is_conversion { Role::Special } else { Role::Declarator };
                    end = (end + 2..end + 16).find(|&at| self.is(at, b'(')).unwrap_or(end + 1);
                    break;
                }
                _ => {}
            }
            if self.kind(end) != Kind::Name {
                break;
            }
            let name = end;
            end = self.after_template_arguments(end + 1);
            if self.kind(end) != Kind::Scope {
                let is_own = owner.is_some_and(|owner| self.text(owner) == self.text(name));
                if self.is_cpp && is_own && self.opens_arguments(end) {
                    role = Role::Special;
                }
                break;
            }
            owner = Some(name);
        }
        let is_macro_like = end == start + 1 && is_macro_like(self.text(start));
        if !self.opens_arguments(end) {
            return Part { role, tokens: start..end, opener: None, is_macro_like };
        }
        let (mut opener, after) = (end, self.after(end));
        let is_doubled = self.is(end + 1, b'(') && self.after(end + 1) + 1 == after;
        let follows_name = head.parts.len() > 1 && self.kind(start - 1) == Kind::Name;
        if is_doubled && is_macro_like && follows_name && self.are_parameters(end + 1) {
            // `name PROTOTYPE((int a))`, from the days before prototypes.
            self.blank(start..end + 1);
            self.blank(after - 1..after);
            opener += 1;
            let tokens = start - 1..after;
            return Part { role: Role::Declarator, tokens, opener: Some(opener), is_macro_like };
        }
        let is_typed = head.parts.iter().rev().take(8).any(|part| part.role != Role::Pointer);
        if role == Role::Unknown && is_typed && (!is_macro_like || self.are_parameters(opener)) {
            role = Role::Declarator;
        }
        Part { role, tokens: start..after, opener: Some(opener), is_macro_like }
    }

    /// Whether a round bracket opens at `at` that is not that of `type (*name)(…)`.
    fn opens_arguments(&self, at: usize) -> bool {
        self.is(at, b'(') && !matches!(self.kind(self.after(at)), Kind::Punct(b'(' | b'['))
    }

    /// Whether the brackets at `opener` surely hold parameters, not a macro's arguments.
    fn are_parameters(&self, opener: usize) -> bool {
        let first = opener + 1;
        let next = self.kind(self.after(opener));
        let is_followed = matches!(next, Kind::Name | Kind::Primitive | Kind::Punct(b'*'))
            && (next != Kind::Name || !is_macro_like(self.text(self.after(opener))));
        !is_followed
            && match self.kind(first) {
                Kind::Primitive | Kind::Qualifier | Kind::Tag => true,
                Kind::Name => matches!(self.kind(first + 1), Kind::Name | Kind::Punct(b'*' | b'&')),
                _ => false,
            }
    }

    /// The position among the parts of the one that is declared.
    fn find_declarator(&self, head: &Head, place: Place) -> Option<usize> {
        let parts = &head.parts;
        if matches!(parts.last()?.role, Role::Declarator | Role::Special) {
            return Some(parts.len() - 1);
        }
        let first = parts.iter().rposition(|part| part.role != Role::Unknown).unwrap_or(0) + 1;
        let likelihood = |at: usize| {
            let part = &parts[at];
            let is_reserved = self.text(part.tokens.start).starts_with(b"__");
            match part.opener {
                None if !part.is_macro_like => (5, at),
                Some(opener) if self.inside(opener).is_empty() => (4, usize::MAX - at),
                None if !is_reserved => (3, at),
                None if self.text(part.tokens.start).ends_with(b"_t") => (1, at),
                None => (2, usize::MAX - at),
                Some(_) => (0, usize::MAX - at),
            }
        };
        let best = (first..parts.len()).max_by_key(|&at| likelihood(at))?;
        // `struct { … } __packed;` declares nothing.
        let is_attribute = head.has_body && !head.is_typedef && place == Place::File;
        let is_attribute = (is_attribute && likelihood(best).0 <= 2)
            || (head.has_body && parts[best].opener.is_some());
        (!is_attribute).then_some(best)
    }

    /// Which of the parts before the declarator is the type.
    fn find_type<'p>(&self, parts: &'p [Part], declarator: Option<&Part>) -> Option<&'p Part> {
        if declarator.is_some_and(|part| part.role == Role::Special) {
            return None;
        }
        let unlikelihood = |part: &&Part| {
            let name = self.text(part.tokens.start);
            let is_sized = name.ends_with(b"_t") || name.last().is_some_and(u8::is_ascii_digit);
            let is_inline = name.ends_with(b"inline");
            let is_macro_like = (part.is_macro_like && !is_sized) || is_inline;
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
        name: usize,
        opener: usize,
        place: Place,
    ) -> usize {
        let end = self.after(opener);
        if !self.is(end, b';') {
            return self.tail(end..rest.end, place);
        }
        if let Place::Class(_) = place {
            self.blank(rest.start..end + 1);
            return end;
        }
        self.blank(rest.start..name);
        self.enter(opener, Self::arguments)
    }

    /// Visits `struct`, `class`, `union` or `enum` with its name and body, and returns their end.
    fn tag(&mut self, start: usize) -> usize {
        let first = start + 1 + usize::from(self.kind(start + 1) == Kind::Tag);
        let (mut names, mut at) = (SmallVec::<[Range<usize>; 4]>::new(), first);
        while matches!(self.kind(at), Kind::Name | Kind::Scope) && names.len() < 4 {
            let mut end = if self.kind(at) == Kind::Scope {
                at
            } else {
                self.after_template_arguments(at + 1)
            };
            while (self.kind(end), self.kind(end + 1)) == (Kind::Scope, Kind::Name) {
                end = self.after_template_arguments(end + 2);
            }
            end = end.max(at + 1);
            if is_macro_like(self.text(at)) && !self.is(self.after_arguments(end), b'{') {
                end = self.after_arguments(end);
            }
            if self.text(at) != b"final" {
                names.push(at..end);
            }
            at = end;
        }
        let has_bases = self.is(at, b':') && self.kind(at + 1) != Kind::Number;
        let is_forward = self.is(at, b';') && self.text(start) == b"class";
        if !(has_bases || is_forward || self.is(at, b'{')) {
            let end = names.first().map_or(first, |name| name.end);
            return if self.is(first + 1, b'(') { first + 1 } else { end };
        }
        let is_macro = |name: &&Range<usize>| {
            (self.is(name.end - 1, b')'), is_macro_like(self.text(name.start)))
        };
        let name = names.iter().rev().min_by_key(is_macro).filter(|it| !is_macro(it).0).cloned();
        for other in names.into_iter().filter(|other| Some(other) != name.as_ref()) {
            self.blank(other);
        }
        while !matches!(
            self.kind(at),
            Kind::Punct(b'{' | b';' | b'}' | b')') | Kind::End | Kind::Tag
        ) {
            at = self.after(at);
        }
        match (self.is(at, b'{'), self.text(start)) {
            (false, _) => at,
            (true, b"enum") => self.enter(at, Self::enumerators),
            (true, _) => self.body(at, Place::Class(name.map(|name| name.start))),
        }
    }

    /// Visits what follows a declarator: annotations, then a body or an initializer.
    fn tail(&mut self, rest: Range<usize>, place: Place) -> usize {
        let mut at = rest.start;
        while at < rest.end {
            let end = self.after_arguments(at + 1);
            at = match (self.kind(at), self.text(at)) {
                (Kind::Punct(b'['), _) => self.enter(at, Self::expression),
                (Kind::Punct(b'('), _) => self.enter(at, Self::parameters),
                (Kind::Qualifier | Kind::Punct(b'&'), _) | (_, b"override" | b"final") => at + 1,
                (_, b"noexcept" | b"throw") => end,
                (Kind::Name | Kind::Asm, name) if self.is_annotation(at, name) => {
                    self.blank(at..end);
                    end
                }
                _ => break,
            };
        }
        match self.kind(at) {
            _ if place == Place::Parameter => {
                let end = self.find(at.min(rest.end)..rest.end, b',');
                self.expression(at..end);
                end
            }
            Kind::Punct(b'{') if self.is(self.after(at), b';') || self.is(self.after(at), b',') => {
                self.statement(at..rest.end)
            }
            Kind::Punct(b'{') => self.body(at, Place::Block),
            Kind::Name | Kind::Primitive | Kind::Tag | Kind::Specifier | Kind::Lead => at,
            _ => self.statement(at..rest.end),
        }
    }

    /// Whether the name that follows a declarator is a macro, and not the start of something else.
    fn is_annotation(&self, at: usize, name: &[u8]) -> bool {
        let next = self.kind(self.after_arguments(at + 1));
        matches!(next, Kind::Punct(b';' | b'{' | b'=' | b',' | b')'))
            || (is_macro_like(name) && next != Kind::Punct(b'*'))
    }
}

//! Splits the head of a declaration, which is all up to its declarator, into parts.

use std::ops::Range;

use smallvec::SmallVec;

use super::{
    token::Kind,
    walker::{Place, Walker},
};

/// Whether a name is spelled as macros usually are: `EXPORT`, `__init`, `_In_`, `Py_DEPRECATED`.
pub fn is_macro_like(name: &[u8]) -> bool {
    let is_loud = |part: &[u8]| part.len() > 1 && !part.iter().any(u8::is_ascii_lowercase);
    let has_loud_suffix = || {
        let underscore = name.iter().position(|&byte| byte == b'_');
        underscore.is_some_and(|at| {
            is_loud(&name[at + 1..]) && name[..at].iter().any(u8::is_ascii_uppercase)
        })
    };
    is_loud(name) || matches!(name, [b'_', b'_', ..] | [b'_', .., b'_']) || has_loud_suffix()
}

/// The tokens of each of a few names.
type Names = SmallVec<[Range<usize>; 4]>;

/// A piece of a declaration's head.
pub struct Part {
    pub role: Role,
    pub tokens: Range<usize>,
    /// Where its round brackets open, if it has any.
    pub opener: Option<usize>,
    pub is_macro_like: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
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
pub struct Head {
    pub parts: SmallVec<[Part; 6]>,
    pub has_keyword: bool,
    pub is_typedef: bool,
    pub has_body: bool,
    pub end: usize,
}

impl Head {
    fn is_only_macros(&self) -> bool {
        !self.has_keyword
            && !self.parts.is_empty()
            && self.parts.iter().all(|part| part.is_macro_like)
    }
}

impl Walker<'_, '_> {
    /// Reads up to and including the declarator, and the macros that may be mistaken for it.
    pub fn head(&mut self, rest: Range<usize>, place: Place) -> Head {
        let mut head = Head { end: rest.start, ..Head::default() };
        while head.end < rest.end {
            let at = head.end;
            let simple =
                |role, end| Part { role, tokens: at..end, opener: None, is_macro_like: false };
            let part = match self.kind(at) {
                Kind::Specifier if matches!(self.kind(at + 1), Kind::Text | Kind::Namespace) => {
                    break;
                }
                Kind::Specifier if head.is_only_macros() => break,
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
                Kind::Name if self.text(at) == b"_Atomic" && self.is(at + 1, b'(') => {
                    let end = self.after(at + 1);
                    self.blank(at..at + 2);
                    self.blank(end - 1..end);
                    simple(Role::Type, end)
                }
                Kind::Punct(b'*' | b'&') if !head.parts.is_empty() => simple(Role::Pointer, at + 1),
                Kind::Punct(b'(') if !head.parts.is_empty() => self.bracketed_declarator(at),
                Kind::Name if self.kind(at + 1) == Kind::Scope && self.is(at + 2, b'*') => {
                    self.blank(at..at + 2);
                    simple(Role::Pointer, at + 3)
                }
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

    /// `(*name)(…)`, perhaps with a calling convention or a class before the star.
    fn bracketed_declarator(&mut self, start: usize) -> Part {
        let mut star = start + 1 + usize::from(self.kind(start + 1) == Kind::Name);
        star += usize::from(self.kind(star) == Kind::Scope);
        let end = self.after(start);
        let opener = self.is(end, b'(').then_some(end);
        if self.is(star, b'*') && opener.is_some() {
            self.blank(start + 1..star);
        } else if self.kind(star) == Kind::Name && star + 2 == end && opener.is_some() {
            self.replace(start + 1..star, "*");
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

    /// Visits `struct`, `class`, `union` or `enum` with its name and body, and returns their end.
    fn tag(&mut self, start: usize) -> usize {
        let first = start + 1 + usize::from(self.kind(start + 1) == Kind::Tag);
        let (names, mut at) = self.tag_names(first);
        let has_bases = self.is(at, b':') && self.kind(at + 1) != Kind::Number;
        let is_forward = self.is(at, b';') && self.text(start) == b"class";
        // `struct S s{};` and `class C c;` declare variables.
        let plain = names.iter().filter(|name| !is_macro_like(self.text(name.start))).count();
        if !(has_bases || is_forward || self.is(at, b'{'))
            || (self.is_cpp && plain > 1 && !has_bases && (is_forward || !self.is_block(at)))
        {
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

    /// The names from `first` on, of which one may be a tag's and the rest macros, and their end.
    fn tag_names(&self, first: usize) -> (Names, usize) {
        let (mut names, mut at) = (Names::new(), first);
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
            // An attribute may take arguments, but in `struct S f(…) PURE {` they are a function's.
            let after = self.after_arguments(end);
            let may_be_attribute = names.last().is_none_or(|last| {
                is_macro_like(self.text(last.start)) && is_macro_like(self.text(at))
            });
            if may_be_attribute
                && (self.kind(after) == Kind::Name || (names.is_empty() && self.is(after, b'{')))
            {
                end = after;
            }
            if self.text(at) != b"final" {
                names.push(at..end);
            }
            at = end;
        }
        (names, at)
    }
}

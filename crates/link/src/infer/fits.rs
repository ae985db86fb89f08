//! Whether a value of one type can stand where another is wanted.
//!
//! This is no type checker. It looks only as deep as choosing an overload or an alternative of a
//! union takes, and an unknown type rules nothing out.

use codefathom_model::{Builtin, Cause, DeclKind, FileId, Flags, Key, Space, Symbol};

use super::{Meaning, Wanted};
use crate::{
    Binder, Protocol,
    types::{Ty, Type, Tys},
};

const DEEPEST_CHECK: u8 = 6;
/// How many members of a structural type are checked.
const MOST_MEMBERS: usize = 16;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fit {
    No,
    Maybe,
    Yes,
}

impl From<bool> for Fit {
    fn from(fits: bool) -> Self {
        if fits { Self::Yes } else { Self::No }
    }
}

impl Binder<'_> {
    pub(super) fn fits(&mut self, from: FileId, actual: Ty, target: Ty) -> Fit {
        self.fits_within(from, actual, target, DEEPEST_CHECK)
    }

    fn fits_within(&mut self, from: FileId, actual: Ty, target: Ty, depth: u8) -> Fit {
        if actual == target || target == Ty::UNKNOWN {
            return Fit::Yes;
        }
        let Some(depth) = depth.checked_sub(1) else { return Fit::Maybe };
        let actual = self.whole_value(actual);
        let (actual, target) = (self.force(actual), self.force(target));
        let each = |this: &mut Self, list: Tys, is_actual: bool| {
            let fit = |it| match is_actual {
                true => this.fits_within(from, it, target, depth),
                false => this.fits_within(from, actual, it, depth),
            };
            list.into_iter()
                .map(fit)
                .fold((Fit::Yes, Fit::No), |(worst, best), fit| (worst.min(fit), best.max(fit)))
        };
        match (self.kind(actual), self.kind(target)) {
            // A guard is rare enough that an unknown function is taken not to be one.
            (Type::Unknown | Type::External(..), Type::Function { .. })
                if self.is_guard(from, target) =>
            {
                Fit::No
            }
            (Type::Unknown | Type::Nothing, _) => Fit::Maybe,
            (Type::Union(list), _) => match each(self, self.types.items(list), true) {
                (worst, best) if worst == best => best,
                _ => Fit::Maybe,
            },
            (_, Type::Union(list)) => each(self, self.types.items(list), false).1,
            (_, Type::Intersection(list)) => each(self, self.types.items(list), false).0,
            (Type::Intersection(list), _) => {
                each(self, self.types.items(list), true).1.max(Fit::Maybe)
            }
            (_, Type::Nothing) => Fit::No,
            (_, Type::Parameter(parameter)) => {
                let bound = self.bound(parameter);
                self.fits_within(from, actual, bound, depth)
            }
            (Type::Parameter(parameter), _) => {
                let bound = self.bound(parameter);
                self.fits_within(from, bound, target, depth)
            }
            (Type::External(..) | Type::Computed(..) | Type::KeyOf(_), _) => Fit::Maybe,
            (_, Type::External(..)) => {
                match self.class_of(actual) {
                    Some(class)
                        if self.is_primitive(actual)
                            || self.decl(class).kind == DeclKind::Class =>
                    {
                        if self.has_opaque_ancestor(class) { Fit::Maybe } else { Fit::No }
                    }
                    _ => Fit::Maybe,
                }
            }
            (Type::Literal { .. }, Type::Literal { .. }) => Fit::No,
            (_, Type::Literal { base, .. }) => {
                self.fits_within(from, actual, base, depth).min(Fit::Maybe)
            }
            (Type::Literal { key, .. }, Type::KeyOf(object)) => {
                let found = self.lookup(object, Wanted::special(key, from));
                match found[0].meaning {
                    Meaning::Decl(_) => Fit::Yes,
                    Meaning::Unbound(Cause::NoSuchMember) => Fit::No,
                    _ => Fit::Maybe,
                }
            }
            (Type::Tuple { items, .. }, Type::Tuple { items: targets, .. }) => {
                if self.types[items].len() > self.types[targets].len() {
                    return Fit::No;
                }
                let pairs = self.types.items(items).into_iter().zip(self.types.items(targets));
                pairs
                    .map(|(item, target)| self.fits_within(from, item, target, depth))
                    .min()
                    .unwrap_or(Fit::Yes)
            }
            (_, Type::Tuple { base, .. }) => {
                self.fits_within(from, actual, base, depth).min(Fit::Maybe)
            }
            (Type::Class(actual), Type::Class(target)) => {
                self.fits_within(from, actual, target, depth)
            }
            (_, Type::Class(_)) => Fit::No,
            (_, Type::Function { .. }) => self.fits_signature(from, actual, target),
            (_, Type::Instance(class, _) | Type::This(class)) => {
                self.fits_instance(from, actual, target, class)
            }
            _ => Fit::Maybe,
        }
    }

    /// Whether `ty` is a string, a number or a truth value.
    pub(super) fn is_primitive(&mut self, ty: Ty) -> bool {
        let Some(class) = self.class_of(ty).filter(|it| self.program.is_prelude(it.file)) else {
            return false;
        };
        [Builtin::String, Builtin::Number, Builtin::Boolean]
            .into_iter()
            .any(|it| self.builtin_class(class.file, it) == Some(class))
    }

    fn fits_signature(&mut self, from: FileId, actual: Ty, target: Ty) -> Fit {
        let Some(&given) = self.signatures(from, actual, false).first() else {
            let is_opaque =
                self.class_of(actual).is_some_and(|class| self.has_opaque_ancestor(class));
            return if is_opaque { Fit::Maybe } else { Fit::No };
        };
        (!self.is_guard(from, target) || self.narrowed_by(given).is_some()).into()
    }

    fn is_guard(&mut self, from: FileId, function: Ty) -> bool {
        self.signatures(from, function, false)
            .first()
            .is_some_and(|&it| self.narrowed_by(it).is_some())
    }

    fn fits_instance(&mut self, from: FileId, actual: Ty, target: Ty, class: Symbol) -> Fit {
        if self.upcast(actual, class).is_some()
            || self.builtin_class(from, Builtin::Object) == Some(class)
        {
            return Fit::Yes;
        }
        let is_callable = matches!(self.kind(actual), Type::Function { .. } | Type::Class(_));
        if self.builtin_class(from, Builtin::Function) == Some(class) {
            return (is_callable || !self.signatures(from, actual, false).is_empty()).into();
        }
        if self.is_primitive(target) {
            let is_enum =
                self.class_of(actual).is_some_and(|it| self.decl(it).kind == DeclKind::Enum);
            return if is_enum { Fit::Maybe } else { Fit::No };
        }
        if self.class_of(actual).is_some_and(|it| self.has_opaque_ancestor(it)) {
            return Fit::Maybe;
        }
        let is_nominal =
            self.decl(class).kind == DeclKind::Class && !self.program.is_prelude(class.file);
        let asks_nothing = self.outline(class.file).members_of(class.decl).is_empty()
            && self.decl(class).kind == DeclKind::Object;
        match self.has_members_of(from, actual, class) {
            _ if asks_nothing => Fit::Yes,
            Fit::Yes if is_nominal => Fit::Maybe,
            Fit::Maybe if is_nominal => Fit::No,
            fit => fit,
        }
    }

    /// Whether `actual` has the required members of `class`, with the same literal tags. If none
    /// is required, it may fit.
    fn has_members_of(&mut self, from: FileId, actual: Ty, class: Symbol) -> Fit {
        let mut fit = Fit::Maybe;
        let constructor = self.protocol(from, Protocol::Construct);
        let ancestors: Vec<_> =
            self.ancestry(class).into_iter().filter_map(|it| self.class_of(it)).take(4).collect();
        for owner in [class].into_iter().chain(ancestors) {
            let (outline, body) = (self.outline(owner.file), self.body(owner.file));
            for member in outline.members_of(owner.decl).iter().take(MOST_MEMBERS) {
                let decl = &outline[member.decl];
                if member.on_class
                    || decl.flags.contains(Flags::OPTIONAL)
                    || member.key == Key::INDEX
                    || Some(member.key) == constructor
                {
                    continue;
                }
                fit = Fit::Yes;
                if decl.kind == DeclKind::Signature {
                    match self.signatures(from, actual, member.key == Key::NEW).is_empty() {
                        true => return Fit::No,
                        false => continue,
                    }
                }
                let wanted = Wanted {
                    key: member.key,
                    name: outline.name_of(member.decl),
                    space: Space::Value,
                    from,
                };
                let found = self.lookup(actual, wanted);
                if !matches!(found[0].meaning, Meaning::Decl(_)) {
                    return Fit::No;
                }
                let tag = body[member.decl]
                    .written
                    .filter(|&node| matches!(body[node].expr, codefathom_model::Expr::Literal(_)));
                if let Some(node) = tag.filter(|_| decl.kind == DeclKind::Field) {
                    let (tag, own) = (
                        self.written(crate::types::At::within(owner, node)),
                        self.members_type(&found),
                    );
                    if tag != own && matches!(self.kind(own), Type::Literal { .. }) {
                        return Fit::No;
                    }
                }
            }
        }
        fit
    }
}

//! The type of a value that comes from one of two branches.

use codefathom_model::{DeclKind, FileId, Flags};

use super::conversions::cost;
use crate::{
    Binder,
    types::{At, Ty, Type, Tys},
};

impl Binder<'_> {
    pub(super) fn either(&mut self, left: At, right: At) -> Ty {
        let semantics = self.semantics(left.file);
        if !semantics.has_fixed_types() {
            let both = [left, right].map(|it| self.value(it));
            return self.union_of_branches(both);
        }
        let first = self.first_telling(left, right);
        // Without subclasses, both sides have one type.
        if !semantics.members_in_scope || self.class_of(first).is_none() {
            return first;
        }
        let second = self.value(right);
        self.common_type(left.file, first, second)
    }

    /// The type of `first`, unless that says nothing and `second` has one.
    pub(super) fn first_telling(&mut self, first: At, second: At) -> Ty {
        let first = self.value(first);
        let is_vague = !first.is_known() || matches!(self.kind(first), Type::External(_, None));
        let second = if is_vague { self.value(second) } else { first };
        if second == Ty::NOTHING { first } else { second }
    }

    /// The one of two types that the other converts to, or else the supertypes that they share.
    fn common_type(&mut self, from: FileId, first: Ty, second: Ty) -> Ty {
        let [Some(one), Some(other)] = [first, second].map(|it| self.class_of(it)) else {
            return first;
        };
        if one == other {
            return first;
        }
        let [first, second] = [first, second].map(|it| self.types.widened(it));
        let ways = [(second, first), (first, second)].into_iter().filter_map(|(actual, target)| {
            let cost = self.conversion(from, actual, target)?;
            (!cost::is_doubtful(cost)).then_some((cost, target))
        });
        if let Some((_, target)) = ways.min_by_key(|it| it.0) {
            return target;
        }
        let mut shared = Tys::new();
        for ancestor in self.ancestry(one) {
            let Some(class) = self.class_of(ancestor) else { continue };
            let is_new = shared.iter().all(|&it| self.upcast(it, class).is_none());
            if is_new && self.upcast(second, class).is_some() {
                shared.extend(self.upcast(first, class).map(|env| self.instance_with(class, env)));
            }
        }
        if !shared.is_empty() {
            return self.types.intersection(&shared);
        }
        // A prelude does not know every conversion.
        let is_own = [one, other].iter().all(|it| !self.program.is_prelude(it.file));
        if is_own { Ty::UNKNOWN } else { first }
    }

    /// An empty object or a lambda as a fallback adds nothing to the type beside it.
    fn union_of_branches(&mut self, [left, right]: [Ty; 2]) -> Ty {
        let is_empty = match self.kind(right) {
            Type::Instance(object, _) if self.decl(object).kind == DeclKind::Object => {
                self.outline(object.file).members_of(object.decl).is_empty()
                    && self.ancestry(object).is_empty()
            }
            Type::Function { function, .. } => {
                left != Ty::UNKNOWN && self.decl(function).flags.contains(Flags::ANONYMOUS)
            }
            _ => false,
        };
        if is_empty && left != Ty::NOTHING { left } else { self.types.union(&[left, right]) }
    }
}

//! Whether two functions take and give the same, as an override or a definition must.

use codefathom_model::{DeclKind, FileId, Symbol};

use super::calls::Signature;
use crate::{
    Binder,
    types::{Ty, Type, Tys},
};

impl Binder<'_> {
    /// Whether two signatures take the same types once their classes' arguments are filled in.
    pub(super) fn overrides(&mut self, one: Signature, other: Signature) -> bool {
        let pairs = self.parameters_of(one).iter().zip(self.parameters_of(other));
        self.parent(one.function) != self.parent(other.function)
            && pairs.into_iter().all(|(&a, &b)| {
                let (a, b) = (
                    self.parameter_type(one, one.function.sibling(a)),
                    self.parameter_type(other, other.function.sibling(b)),
                );
                self.is_same_erased(one.function.file, a, b)
            })
    }

    pub(crate) fn has_same_parameters(&mut self, one: Symbol, other: Symbol) -> bool {
        if !self.has_same_labels(one, other) {
            return false;
        }
        let (from, [one, other]) = (one.file, [one, other].map(|it| self.written_parameters(it)));
        one.len() == other.len()
            && one.iter().zip(&other).all(|(&a, &b)| self.is_same_erased(from, a, b))
    }

    /// Whether `own` takes and gives what `required` does. A type parameter stands for any type.
    pub(crate) fn has_same_signature(&mut self, own: Symbol, required: Symbol) -> bool {
        let [gives, wanted] =
            [own, required].map(|it| self.written_type_of(it).unwrap_or(Ty::NOTHING));
        let is_generic = self.has_open_parameter(required);
        (self.has_same_parameters(own, required)
            || (is_generic && self.parameter_count(own) == self.parameter_count(required)))
            && (self.is_same_erased(own.file, gives, wanted) || self.types.is_open(wanted))
    }

    pub(super) fn written_parameters(&mut self, function: Symbol) -> Tys {
        let body = self.body(function.file);
        let parameters = body[body.shape(function.decl).parameters].iter();
        parameters
            .map(|&it| self.written_type_of(function.sibling(it)).unwrap_or(Ty::UNKNOWN))
            .collect()
    }

    pub(crate) fn has_open_parameter(&mut self, function: Symbol) -> bool {
        self.written_parameters(function).into_iter().any(|it| self.types.is_open(it))
    }

    pub(crate) fn parameter_count(&mut self, function: Symbol) -> usize {
        let body = self.body(function.file);
        body[body.shape(function.decl).parameters].len()
    }

    pub(super) fn is_same_erased(&mut self, from: FileId, one: Ty, other: Ty) -> bool {
        self.memo.budget.spend(1);
        match (self.kind(one), self.kind(other)) {
            // Function types and structural ones are each written anew, and are not looked into.
            (Type::Parameter(_), Type::Parameter(_))
            | (Type::Function { .. }, Type::Function { .. }) => true,
            (Type::Instance(a, _), Type::Instance(b, _))
                if [a, b].iter().all(|it| self.decl(*it).kind == DeclKind::Object) =>
            {
                true
            }
            (Type::Tuple { items: one, .. }, Type::Tuple { items: other, .. }) => {
                let (one, other) = (self.types.items(one), self.types.items(other));
                one.len() == other.len()
                    && one.into_iter().zip(other).all(|(a, b)| self.is_same_erased(from, a, b))
            }
            (Type::Instance(a, one), Type::Instance(b, other)) => {
                a == b
                    && self
                        .types
                        .items(one)
                        .into_iter()
                        .zip(self.types.items(other))
                        .skip(1)
                        .step_by(2)
                        .all(|(a, b)| self.is_same_erased(from, a, b))
            }
            _ => self.is_same_type(from, one, other),
        }
    }
}

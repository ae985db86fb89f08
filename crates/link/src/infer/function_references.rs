//! References to overloaded functions that are not called on the spot. The type that is expected
//! of one supplies the arguments.

use codefathom_model::{Expr, Flags, Role};

use super::{
    Choice,
    calls::{Call, Signatures},
};
use crate::{
    Binder,
    types::{At, Type, Tys},
};

impl Binder<'_> {
    /// The method, or with [`Role::New`] the constructor, that the member at `at` refers to.
    pub(crate) fn referenced_function(&mut self, at: At) -> Option<Choice> {
        let Expr::Member { object, role, .. } = self.expr(at) else { return None };
        let (object, new) = (self.value(at.to(object)), role == Role::New);
        let callee = if new { object } else { self.value(at) };
        let candidates = self.signatures(at.file, callee, new);
        let &first = candidates.first()?;
        if candidates.iter().all(|&it| self.has_same_parameters(first.function, it.function)) {
            return Some(Choice::Clear(first));
        }
        let Some(given) = self.expected_parameters(at) else { return Some(Choice::Tie(first)) };
        // Named through its class, an instance's method takes the first argument as its receiver.
        let is_unbound = !new && matches!(self.kind(object), Type::Class(_));
        [false, true]
            .into_iter()
            .find_map(|takes_receiver| {
                let call = Call::implied(at.file, given.get(usize::from(takes_receiver)..)?);
                let mut fitting: Signatures = candidates.clone();
                fitting.retain(|&mut it| {
                    let is_static = self.decl(it.function).flags.contains(Flags::STATIC);
                    (is_unbound && !is_static) == takes_receiver && self.takes_count(it, &call)
                });
                self.choice_among(fitting, &call)
            })
            .or(Some(Choice::Tie(first)))
    }

    /// The types that the function at `at` is expected to take.
    fn expected_parameters(&mut self, at: At) -> Option<Tys> {
        let expected = self.expected(at);
        let &wanted = self.signatures(at.file, expected, false).first()?;
        let parameters = self.parameters_of(wanted).iter();
        Some(
            parameters
                .map(|&it| self.parameter_type(wanted, wanted.function.sibling(it)))
                .collect(),
        )
    }
}

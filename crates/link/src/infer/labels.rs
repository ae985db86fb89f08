//! Arguments with labels: they keep their order, and the labels are part of the function's name.

use codefathom_model::{DeclId, Flags, Key, Symbol};

use super::calls::{Argument, Signature, TRAILING};
use crate::{Binder, types::Type};

impl Binder<'_> {
    /// The parameter that takes the argument at `position`.
    pub(super) fn labelled_parameter(
        &mut self,
        signature: Signature,
        arguments: &[Argument],
        position: usize,
    ) -> Option<Symbol> {
        let function = signature.function;
        let (mut open, mut taken) = (self.parameters_of(signature), None::<Symbol>);
        for (index, argument) in arguments[..=position].iter().enumerate() {
            let gathers = taken.is_some_and(|it| self.decl(it).flags.contains(Flags::REST));
            let found = match argument.name {
                None if gathers => continue,
                Some(TRAILING) => self.trailing_parameter(function, open, &arguments[index + 1..]),
                label => open.iter().position(|&it| self.label(function.sibling(it)) == label),
            }?;
            (taken, open) = (Some(function.sibling(open[found])), &open[found + 1..]);
        }
        taken
    }

    /// Which of the parameters `open` takes a trailing lambda, before the arguments `later`.
    fn trailing_parameter(
        &mut self,
        function: Symbol,
        open: &[DeclId],
        later: &[Argument],
    ) -> Option<usize> {
        let next = later.first().and_then(|it| it.name);
        let end =
            next.and_then(|_| open.iter().position(|&it| self.label(function.sibling(it)) == next));
        let open = open[..end.unwrap_or(open.len())].iter().map(|&it| function.sibling(it));
        let may_be_left_out = Flags::OPTIONAL | Flags::REST;
        let required = open.clone().position(|it| !self.decl(it).flags.intersects(may_be_left_out));
        let is_function = |it| {
            self.written_type_of(it)
                .is_some_and(|it| matches!(self.kind(it), Type::Function { .. }))
        };
        required.or_else(|| open.clone().position(is_function)).or(open.len().checked_sub(1))
    }

    pub(super) fn label(&mut self, parameter: Symbol) -> Option<Key> {
        self.decl(parameter).flags.contains(Flags::NAMED_ONLY).then(|| self.key_of(parameter))
    }

    /// Whether two functions of one name are called with the same labels, if the language has any.
    pub(crate) fn has_same_labels(&mut self, one: Symbol, other: Symbol) -> bool {
        let mut labels = |function: Symbol| -> Vec<_> {
            let body = self.body(function.file);
            let has_labels = self.semantics(function.file).labels_arguments;
            let parameters = body[body.shape(function.decl).parameters].iter();
            parameters.filter(|_| has_labels).map(|&it| self.label(function.sibling(it))).collect()
        };
        labels(one) == labels(other)
    }
}

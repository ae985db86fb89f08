//! Narrows the signatures of a callee down to the one that a call uses.

use codefathom_model::{DeclId, Expr, FileId, Flags};
use smallvec::{SmallVec, smallvec};

use super::{
    Choice,
    calls::{Call, Signature, Signatures},
    fits::Fit,
};
use crate::{
    Binder,
    types::{At, Ty, Type, Tys},
};

impl Binder<'_> {
    /// The signature of `callee` that fits best, or the first of those that can't be told apart.
    pub(super) fn choose(&mut self, callee: Ty, call: &Call) -> Option<Signature> {
        self.choice(callee, call).as_ref().map(Choice::signature)
    }

    pub(super) fn choice(&mut self, callee: Ty, call: &Call) -> Option<Choice> {
        let candidates = self.signatures(call.from, callee, call.new);
        self.choice_among(candidates, call)
    }

    pub(super) fn choice_among(
        &mut self,
        mut candidates: Signatures,
        call: &Call,
    ) -> Option<Choice> {
        let (first, overloads) = (*candidates.first()?, self.semantics(call.from).overloads);
        // Where macros hide arguments, their number rules out no lone function.
        if candidates.len() > 1
            || (overloads && (first.makes.is_some() || !self.semantics(call.from).includes_text))
        {
            candidates.retain(|&mut it| self.takes_count(it, call));
        }
        match *candidates {
            [] => Some(Choice::Tie(first)),
            _ if overloads && self.has_rivals_in_library(first.function) => {
                Some(self.surely_fitting(&candidates, call))
            }
            _ if overloads
                && call.arguments.iter().all(|it| it.name.is_none())
                && first.makes.is_some()
                && self.is_added_to_library(candidates[0].function) =>
            {
                Some(self.surely_fitting(&candidates, call))
            }
            [only]
                if overloads && self.has_unseen_rivals(only, call) && !self.may_fit(only, call) =>
            {
                Some(Choice::Elsewhere(only))
            }
            [only] => Some(Choice::Clear(only)),
            _ if overloads => Some(match self.best_overload(&candidates, call)? {
                Choice::Tie(first) if !self.semantics(call.from).members_in_scope => self
                    .common_interface_method(candidates.into_iter())
                    .map_or(Choice::Tie(first), |method| Choice::Shared(first, method)),
                choice => choice,
            }),
            _ => self.first_fitting(&candidates, call).map(Choice::Clear),
        }
    }

    /// The signature that a call's type is taken from, unless `choice` leaves that type open.
    pub(super) fn typing(&mut self, choice: &Choice, callee: Ty, call: &Call) -> Option<Signature> {
        if choice.signature().makes.is_some() {
            return Some(choice.signature());
        }
        self.agreed(choice, callee, call, |this, it| smallvec![this.result_without_arguments(it)])
    }

    /// The signature of `choice`, unless a rival may fit whose `aspect` has other types.
    pub(super) fn agreed(
        &mut self,
        choice: &Choice,
        callee: Ty,
        call: &Call,
        aspect: impl Fn(&mut Self, Signature) -> Tys,
    ) -> Option<Signature> {
        let first = choice.signature();
        let is_open = match choice {
            _ if !self.semantics(call.from).overloads => false,
            Choice::Clear(_) | Choice::Shared(..) => false,
            Choice::Tie(_) => {
                let given = aspect(self, first);
                self.signatures(call.from, callee, call.new).into_iter().any(|rival| {
                    let other = aspect(self, rival);
                    !self.are_alike(call.from, &given, &other)
                        && self.takes_count(rival, call)
                        && self.may_fit(rival, call)
                })
            }
            Choice::Elsewhere(_) => true,
        };
        if is_open {
            // A prelude lists the usual overload first.
            self.program.is_prelude(first.function.file).then_some(())?;
            self.memo.infer();
        }
        Some(first)
    }

    /// Whether the two have the same classes, as far as both go.
    fn are_alike(&mut self, from: FileId, one: &[Ty], other: &[Ty]) -> bool {
        one.iter().zip(other).all(|(&one, &other)| {
            self.is_same_erased(from, one, other)
                || self.class_of(one).is_some_and(|it| Some(it) == self.class_of(other))
        })
    }

    /// Whether `only` is an operator or extends a library's type, which may have its own.
    fn has_unseen_rivals(&mut self, only: Signature, call: &Call) -> bool {
        let callee = call.at.and_then(|at| match self.expr(at) {
            Expr::Call { callee, .. } => Some(at.to(callee)),
            _ => None,
        });
        callee.is_some_and(|it| self.is_unspelled(it))
            || (self.is_extension_method(only.function)
                && only.receiver.is_some_and(|it| matches!(self.kind(it), Type::External(..))))
    }

    /// Whether `at` is a member that is used by a mark, as an operator is, and not by its name.
    pub(crate) fn is_unspelled(&mut self, at: At) -> bool {
        let node = self.body(at.file)[at.node];
        let Expr::Member { name, .. } = node.expr else { return false };
        ((node.span.end - node.span.start) as usize) < self.outline(at.file).names[name].len()
    }

    fn first_fitting(&mut self, candidates: &[Signature], call: &Call) -> Option<Signature> {
        for &candidate in candidates {
            match self.aside(|this| this.takes_types(candidate, call)) {
                Fit::No => continue,
                Fit::Maybe => self.memo.infer(),
                Fit::Yes => {}
            }
            return Some(candidate);
        }
        self.memo.infer();
        candidates.last().copied()
    }

    pub(super) fn takes_count(&mut self, signature: Signature, call: &Call) -> bool {
        let (outline, body) =
            (self.outline(signature.function.file), self.body(signature.function.file));
        if call.type_arguments.len()
            > body[body.shape(signature.function.decl).type_parameters].len()
            && signature.makes.is_none()
        {
            return false;
        }
        let parameters = self.parameters_of(signature);
        if let Some(spread) = call.arguments.iter().position(|it| it.is_spread) {
            if self.semantics(call.from).implicit_receivers {
                // What comes before the spread goes to parameters of its own.
                let taker = self.parameter_for(signature, call, spread);
                return taker.is_some_and(|it| outline[it.decl].flags.contains(Flags::REST));
            }
            let takes_rest = parameters
                .iter()
                .any(|&it| outline[it].flags.intersects(Flags::REST | Flags::NAMED_REST));
            return takes_rest
                || (self.semantics(call.from).classes_are_objects && spread <= parameters.len());
        }
        let taken: Option<SmallVec<[_; 8]>> =
            (0..call.arguments.len()).map(|it| self.parameter_for(signature, call, it)).collect();
        let is_required = |&&it: &&DeclId| {
            !outline[it].flags.intersects(Flags::OPTIONAL | Flags::REST | Flags::NAMED_REST)
        };
        // A generated copy keeps whatever it is not given.
        let keeps_rest =
            outline[signature.function.decl].flags.contains(Flags::GENERATED | Flags::OPTIONAL);
        taken.is_some_and(|taken| {
            keeps_rest
                || parameters
                    .iter()
                    .filter(is_required)
                    .all(|&it| taken.iter().any(|other| other.decl == it))
        })
    }

    fn takes_types(&mut self, signature: Signature, call: &Call) -> Fit {
        let mut fit = Fit::Yes;
        for (position, &argument) in call.arguments.iter().enumerate() {
            let Some(parameter) = self.parameter_for(signature, call, position) else { continue };
            let wanted = self.parameter_type(signature, parameter);
            let actual = self.argument_type(argument, wanted, call.from);
            fit = fit.min(self.fits(call.from, actual, wanted));
            if fit == Fit::No {
                break;
            }
        }
        fit
    }
}

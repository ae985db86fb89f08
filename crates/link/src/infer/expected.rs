//! What the place of a lambda, object or list expects of it, which types a lambda's parameters.

use codefathom_model::{Builtin, DeclKind, Expectation, Expr, Flags, Space, Symbol};

use super::{
    Wanted,
    calls::{Call, Signature},
    fits::Fit,
};
use crate::{
    Binder,
    memo::Query,
    types::{At, Ty, Type, Tys},
};

impl Binder<'_> {
    pub(crate) fn expected(&mut self, at: At) -> Ty {
        let ty = self.ask_type(Query::Expected(at), |this| {
            match (this.body(at.file).expectation(at.node), this.expr(at)) {
                (Some(expectation), _) => {
                    let expected = this.meet(at, expectation);
                    this.discriminated(at, expected)
                }
                (None, Expr::Decl(decl)) => this.expected_of_member(Symbol { file: at.file, decl }),
                _ => Ty::UNKNOWN,
            }
        });
        self.force(ty)
    }

    /// The alternatives of `expected` that the object literal at `at` can be.
    fn discriminated(&mut self, at: At, expected: Ty) -> Ty {
        let expected = self.force(expected);
        let (Type::Union(_), Expr::Decl(decl)) = (self.kind(expected), self.expr(at)) else {
            return expected;
        };
        if self.outline(at.file)[decl].kind != DeclKind::Object {
            return expected;
        }
        let object = self.instance(Symbol { file: at.file, decl });
        self.keeping(expected, |this, it| this.fits(at.file, object, it) != Fit::No)
            .unwrap_or(expected)
    }

    fn meet(&mut self, at: At, expectation: Expectation) -> Ty {
        let symbol = |decl| Symbol { file: at.file, decl };
        match expectation {
            Expectation::Argument { call, position } => {
                self.expected_argument(at.to(call), position as usize).unwrap_or(Ty::UNKNOWN)
            }
            Expectation::Written(node) => self.written(at.to(node)),
            Expectation::Initial(decl) => self
                .annotation(symbol(decl))
                .unwrap_or_else(|| self.expected_of_member(symbol(decl))),
            Expectation::Returned(function) => self.expected_result(symbol(function)),
            Expectation::Assigned(target) => match self.expr(at.to(target)) {
                Expr::Name { .. } | Expr::Member { .. } if self.is_annotated(at.to(target)) => {
                    self.unnarrowed(at.to(target))
                }
                Expr::Index { .. } => self.value(at.to(target)),
                _ => Ty::UNKNOWN,
            },
            Expectation::Item(list) => {
                let (list, file) = (at.to(list), at.file);
                let Expr::Builtin(_, items) = self.expr(list) else { return Ty::UNKNOWN };
                let position =
                    self.body(file)[items].binary_search(&at.node).unwrap_or_else(|it| it);
                let expected = self.expected(list);
                match self.element(file, expected, position) {
                    // A set of options is written as a list of them.
                    Ty::UNKNOWN if self.expr(at) == Expr::Expected => expected,
                    item => item,
                }
            }
        }
    }

    fn expected_argument(&mut self, at: At, position: usize) -> Option<Ty> {
        let (call, callee) = self.call_at(at)?;
        let callee = self.value(callee);
        let choice = self.choice(callee, &call)?;
        let signature =
            self.agreed(&choice, callee, &call, |this, it| this.handed_to(it, &call, position))?;
        let parameter = self.parameter_for(signature, &call, position)?;
        let mut written = self.written_type_of(parameter)?;
        if self.types.is_open(written) {
            let env = self.infer_arguments(signature, &call, Some(position));
            written = self.substitute(written, &env);
        }
        Some(self.one_argument(signature, parameter, written, position))
    }

    /// What `signature` gives to a function that is passed at `position`, its receiver first.
    fn handed_to(&mut self, signature: Signature, call: &Call, position: usize) -> Tys {
        let passed = self.parameter_for(signature, call, position).and_then(|parameter| {
            let ty = self.parameter_type(signature, parameter);
            self.signatures(call.from, ty, false).first().copied()
        });
        let Some(passed) = passed else { return Tys::new() };
        let (receiver, parameters) = (self.written_receiver(passed), self.parameters_of(passed));
        let types =
            parameters.iter().map(|&it| self.parameter_type(passed, passed.function.sibling(it)));
        receiver.into_iter().chain(types).collect()
    }

    /// The type of the argument at `position`, which `parameter` of type `written` takes.
    fn one_argument(
        &mut self,
        signature: Signature,
        parameter: Symbol,
        written: Ty,
        position: usize,
    ) -> Ty {
        if !self.is_written_as_list(parameter) {
            return written;
        }
        let before = self.parameters_of(signature).len().saturating_sub(1);
        self.element(parameter.file, written, position.saturating_sub(before))
    }

    /// What is expected of a property of an object literal.
    fn expected_of_member(&mut self, member: Symbol) -> Ty {
        let (outline, body) = (self.outline(member.file), self.body(member.file));
        let object = outline[member.decl].parent.filter(|&it| outline[it].kind == DeclKind::Object);
        let Some(node) = object
            .and_then(|it| body[it].initial)
            .filter(|_| !outline[member.decl].flags.contains(Flags::ANONYMOUS))
        else {
            return Ty::UNKNOWN;
        };
        let object = self.expected(At::within(member, node));
        if !object.is_known() {
            return Ty::UNKNOWN;
        }
        let (key, name) = (self.key_of(member), outline.name_of(member.decl));
        self.type_of_member(object, Wanted { key, name, space: Space::Value, from: member.file })
    }

    fn expected_result(&mut self, function: Symbol) -> Ty {
        let result = match self.body(function.file)[function.decl].written {
            Some(node) => self.written(At::within(function, node)),
            None => self
                .expected_signature(function)
                .map_or(Ty::UNKNOWN, |it| self.result_without_arguments(it)),
        };
        match self.decl(function).flags {
            flags if flags.contains(Flags::GENERATOR) => self.iterated(function.file, result),
            flags if flags.contains(Flags::ASYNC) => self.awaited(function.file, result),
            _ => result,
        }
    }

    /// The signature that `function`, written in place, is expected to have.
    pub(super) fn expected_signature(&mut self, function: Symbol) -> Option<Signature> {
        let node = self.body(function.file)[function.decl].initial?;
        let expected = self.expected(At::within(function, node));
        self.signatures(function.file, expected, false)
            .into_iter()
            .find(|it| it.function != function)
    }

    pub(super) fn expected_parameter(&mut self, function: Symbol, position: usize) -> Option<Ty> {
        let signature = self.expected_signature(function)?;
        let (outline, parameters) =
            (self.outline(signature.function.file), self.parameters_of(signature));
        let body = self.body(function.file);
        if let (&[only], [_, _, ..]) = (parameters, &body[body.shape(function.decl).parameters])
            && self.semantics(function.file).labels_arguments
        {
            // A lambda may name the parts of a tuple as its parameters.
            let tuple = self.parameter_type(signature, signature.function.sibling(only));
            return Some(self.element(function.file, tuple, position));
        }
        let rest = parameters
            .iter()
            .take(position + 1)
            .find(|&&it| outline[it].flags.contains(Flags::REST));
        let parameter = signature.function.sibling(*rest.or(parameters.get(position))?);
        let written = self.written_type_of(parameter)?;
        let written = self.in_signature(written, signature);
        let ty = self.one_argument(signature, parameter, written, position);
        let own = body[body.shape(function.decl).parameters][position];
        match self.decl(function.sibling(own)).flags.contains(Flags::REST) {
            true => Some(self.builtin(function.file, Builtin::List, &[ty])),
            false => Some(self.force(ty)).filter(|it| it.is_known()),
        }
    }
}

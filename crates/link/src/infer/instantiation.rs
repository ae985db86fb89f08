//! The type arguments of a call, and the result that they give it.

use codefathom_model::{Builtin, DeclKind, Expr, Flags, Symbol};

use super::{
    calls::{Call, Signature, Value},
    unify::Bindings,
};
use crate::{
    Binder,
    types::{At, Env, Ty, Type, Tys, argument_for},
};

impl Binder<'_> {
    /// What stands for the type parameters in a call. With `before`, only what is known before
    /// the lambda or object at that position is looked into.
    pub(super) fn infer_arguments(
        &mut self,
        signature: Signature,
        call: &Call,
        before: Option<usize>,
    ) -> Tys {
        let made = signature.makes.and_then(|it| self.class_of(it));
        let own = self.type_parameters(made.unwrap_or(signature.function));
        let mut given = self.given_env(signature);
        let explicit = self.explicit_arguments(made.unwrap_or(signature.function), call);
        let mut bindings = match made {
            // An inherited constructor's parameters are in terms of the class's own.
            Some(_) => Bindings::new(&explicit, call.from),
            None => {
                given.insert_from_slice(0, &explicit);
                Bindings::new(&given, call.from)
            }
        };
        if let (Some(receiver), None) = (signature.receiver, made) {
            self.unify_receiver(signature.function, receiver, &mut bindings);
        }
        // Lambdas come last, as their own parameters depend on the other arguments.
        for lambdas in [false, true] {
            for (position, &argument) in call.arguments.iter().enumerate() {
                let is_lambda =
                    matches!(argument.value, Value::At(at) if self.depends_on_place(at));
                if is_lambda != lambdas
                    || before.is_some_and(|it| it == position || (is_lambda && position > it))
                {
                    continue;
                }
                let Some(parameter) = self.parameter_for(signature, call, position) else {
                    continue;
                };
                let pattern = self.argument_pattern(parameter);
                let pattern =
                    if made.is_some() { self.substitute(pattern, &given) } else { pattern };
                if self.types.is_open(pattern) {
                    let actual = self.argument_type(argument, pattern, call.from);
                    let actual = self.one_gathered(parameter, actual, call);
                    self.unify(pattern, actual, &mut bindings);
                }
            }
        }
        let is_open = |&it: &Ty| !bindings.has(it);
        if let Some(at) = call.at.filter(|_| before.is_some() && own.iter().any(is_open)) {
            let (result, expected) = (self.open_result(signature, &own), self.expected(at));
            self.unify(result, expected, &mut bindings);
        }
        let mut env = bindings.into_env();
        for parameter in own {
            if argument_for(&env, parameter).is_none() {
                let default = self.default_of(parameter, &env);
                env.extend(default.into_iter().flat_map(|default| [parameter, default]));
            }
        }
        if made.is_some() {
            let inherited: Tys = given
                .iter()
                .enumerate()
                .map(|(at, &it)| if at % 2 == 1 { self.substitute(it, &env) } else { it })
                .collect();
            env.extend(inherited);
        }
        env
    }

    /// The type parameters of `generic` that `call` names, each followed by its argument.
    pub(super) fn explicit_arguments(&mut self, generic: Symbol, call: &Call) -> Tys {
        if call.type_arguments.is_empty() {
            return Tys::new();
        }
        let own = self.type_parameters(generic);
        own.iter().zip(&call.type_arguments).flat_map(|(&it, &argument)| [it, argument]).collect()
    }

    /// What `actual` says of one argument for `parameter`. An array may stand for all that it gathers.
    fn one_gathered(&mut self, parameter: Symbol, actual: Ty, call: &Call) -> Ty {
        let is_whole = self.semantics(call.from).overloads
            && self.is_written_as_list(parameter)
            && self
                .class_of(actual)
                .is_some_and(|it| Some(it) == self.builtin_class(call.from, Builtin::List));
        if is_whole { self.iterated(call.from, actual) } else { actual }
    }

    /// The written result of a signature, in terms of its type parameters `own`.
    fn open_result(&mut self, signature: Signature, own: &[Ty]) -> Ty {
        match signature.makes.and_then(|it| self.class_of(it)) {
            Some(class) => {
                let env = self.zipped(own, own);
                self.instance_with(class, env)
            }
            None => self.written_type_of(signature.function).unwrap_or(Ty::UNKNOWN),
        }
    }

    /// Whether the value at `at` is a lambda, an object or a call that takes types from its place.
    fn depends_on_place(&mut self, at: At) -> bool {
        match self.expr(at) {
            Expr::Decl(decl) => self.outline(at.file)[decl].kind != DeclKind::Class,
            Expr::Call { .. } => self.body(at.file).expectation(at.node).is_some(),
            _ => false,
        }
    }

    fn unify_receiver(&mut self, function: Symbol, receiver: Ty, bindings: &mut Bindings) {
        let (outline, body) = (self.outline(function.file), self.body(function.file));
        let shape = body.shape(function.decl);
        let explicit = body[shape.parameters]
            .first()
            .filter(|&&it| outline[it].flags.contains(Flags::RECEIVER));
        if let Some(node) = shape.receiver.or(explicit.and_then(|&it| body[it].written)) {
            let pattern = self.written(At::within(function, node));
            let takes_class = outline[function.decl].flags.contains(Flags::CLASS_METHOD);
            let receiver = if takes_class { self.class_type(receiver) } else { receiver };
            self.unify(pattern, receiver, bindings);
        }
    }

    pub(super) fn result_of_call(&mut self, signature: Signature, call: &Call) -> Ty {
        if let Some(instance) = signature.makes {
            let Type::Instance(class, Env::EMPTY) = self.kind(instance) else { return instance };
            let parameters = self.type_parameters(class);
            if parameters.is_empty() {
                return instance;
            }
            let env = self.infer_arguments(signature, call, None);
            let arguments: Tys = parameters
                .iter()
                .map(|&it| argument_for(&env, it).unwrap_or(Ty::UNKNOWN))
                .collect();
            let env = self.zipped(&parameters, &arguments);
            return self.instance_with(class, env);
        }
        let result = self.result(signature.function);
        if !self.types.is_open(result) {
            return result;
        }
        let is_generic = self.semantics(call.from).classes_are_objects
            || self.semantics(call.from).is_static
            || !self
                .body(signature.function.file)
                .shape(signature.function.decl)
                .type_parameters
                .is_empty();
        let env = if is_generic {
            self.infer_arguments(signature, call, None)
        } else {
            self.given_env(signature)
        };
        let result = self.substitute(result, &env);
        self.force(result)
    }
}

//! Calls: the signatures of a callee, the choice among overloads, and the result.

use codefathom_model::{DeclId, DeclKind, Expr, FileId, Flags, Key, NodeId, Symbol};
use smallvec::SmallVec;

use super::{Choice, Meaning, Wanted, fits::Fit, names::MOST_TWINS, unify::Bindings};
use crate::{
    Binder, Protocol,
    types::{At, Env, Ty, Type, Tys, argument_for},
};

/// Values that are called through each other without end are given up after this many steps.
const DEEPEST_CALLEE: u8 = 6;

/// One way to call something.
#[derive(Clone, Copy)]
pub struct Signature {
    /// The function, or a class that has no constructor or a generated one.
    pub function: Symbol,
    pub(super) env: Env,
    pub(super) receiver: Option<Ty>,
    /// The instance that the call makes, if it is a construction.
    pub(super) makes: Option<Ty>,
}

pub(super) type Signatures = SmallVec<[Signature; 2]>;

/// An argument, whose type is worked out only if it is needed.
#[derive(Clone, Copy)]
pub struct Argument {
    pub name: Option<Key>,
    pub is_spread: bool,
    pub value: Value,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Value {
    At(At),
    Typed(Ty),
}

impl Argument {
    pub fn typed(ty: Ty) -> Self {
        Self { name: None, is_spread: false, value: Value::Typed(ty) }
    }
}

/// A call with everything but its callee.
pub struct Call {
    pub from: FileId,
    /// Where it is written, unless syntax only implies it.
    pub(super) at: Option<At>,
    pub new: bool,
    pub type_arguments: Tys,
    pub arguments: SmallVec<[Argument; 4]>,
}

impl Call {
    /// A call that syntax implies, with arguments of these types.
    pub fn implied(from: FileId, arguments: &[Ty]) -> Self {
        let arguments = arguments.iter().map(|&ty| Argument::typed(ty)).collect();
        Self { from, at: None, new: false, type_arguments: Tys::new(), arguments }
    }
}

/// What a type guard tells.
pub struct Guard {
    /// The position of the parameter that it is about; none for the receiver.
    pub parameter: Option<usize>,
    pub to: Ty,
    pub asserts: bool,
}

impl<'a> Binder<'a> {
    /// The call at `at`, and its callee.
    pub(super) fn call_at(&mut self, at: At) -> Option<(Call, At)> {
        let Expr::Call { callee, arguments, new } = self.expr(at) else { return None };
        let (outline, body) = (self.outline(at.file), self.body(at.file));
        let (callee, type_arguments) = match body[callee].expr {
            Expr::Apply { generic, arguments } => {
                (generic, body[arguments].iter().map(|&it| self.written(at.to(it))).collect())
            }
            _ => (callee, Tys::new()),
        };
        let argument = |&node: &NodeId| match body[node].expr {
            Expr::Named { name, value } => Argument {
                name: Some(outline.names.key(name)),
                is_spread: false,
                value: Value::At(at.to(value)),
            },
            Expr::Spread(value) => {
                Argument { name: None, is_spread: true, value: Value::At(at.to(value)) }
            }
            _ => Argument { name: None, is_spread: false, value: Value::At(at.to(node)) },
        };
        let arguments = body[arguments].iter().map(argument).collect();
        Some((Call { from: at.file, at: Some(at), new, type_arguments, arguments }, at.to(callee)))
    }

    /// The signature that the call at `at` uses, if its callee has one type.
    pub(crate) fn called_signature(&mut self, at: At) -> Option<Choice> {
        let (call, callee) = self.call_at(at)?;
        let callee = self.value(callee);
        self.choice(callee, &call)
    }

    /// What calling a value of the type `callee` gives.
    pub(super) fn call_result(&mut self, callee: Ty, call: &Call) -> Ty {
        self.map_alternatives(callee, |this, callee| {
            match (this.choose(callee, call), this.kind(callee)) {
                (Some(signature), _) => this.result_of_call(signature, call),
                (None, Type::External(..)) if call.new => callee,
                (None, Type::Class(instance) | Type::Literal { base: instance, .. }) => instance,
                _ => Ty::UNKNOWN,
            }
        })
    }

    pub(super) fn signatures(&mut self, from: FileId, callee: Ty, new: bool) -> Signatures {
        let mut signatures = Signatures::new();
        self.add_signatures(from, callee, new, 0, &mut signatures);
        signatures
    }

    fn add_signatures(
        &mut self,
        from: FileId,
        callee: Ty,
        new: bool,
        depth: u8,
        out: &mut Signatures,
    ) {
        let callee = self.whole_value(callee);
        let inner = match self.kind(callee) {
            _ if depth == DEEPEST_CALLEE => return,
            Type::Function { function, env, receiver } => {
                let is_signature = self.decl(function).kind == DeclKind::Signature;
                let makes = (new && !is_signature).then(|| self.instance(function));
                return self.add_overloads(from, Signature { function, env, receiver, makes }, out);
            }
            Type::Class(instance)
                if new
                    || self.semantics(from).classes_are_objects
                    || self.semantics(from).is_static =>
            {
                return self.add_constructors(from, instance, instance, out);
            }
            Type::Super { class, .. } => {
                let this = self.types.intern(Type::This(class));
                return self.add_constructors(from, callee, this, out);
            }
            Type::Instance(..) | Type::This(_) => {
                let key = if new { Some(Key::NEW) } else { self.protocol(from, Protocol::Call) };
                let implemented =
                    self.semantics(from).lambdas_implement.then(|| self.functional_method(callee));
                let Some(key) = implemented.flatten().or(key) else { return };
                let member = self.type_of_member(callee, Wanted::special(key, from));
                return self.add_signatures(from, member, false, depth + 1, out);
            }
            Type::Parameter(parameter) => Tys::from_slice(&[self.bound(parameter)]),
            Type::Union(list) | Type::Intersection(list) => self.types.items(list),
            Type::Computed(..) | Type::Indexed { .. } => {
                Some(self.force(callee)).filter(|&it| it != callee).into_iter().collect()
            }
            _ => return,
        };
        for callee in inner {
            self.add_signatures(from, callee, new, depth + 1, out);
        }
    }

    /// A function with overloads is called through them alone.
    fn add_overloads(&mut self, from: FileId, first: Signature, out: &mut Signatures) {
        if self.semantics(from).overloads {
            return self.overload_set(first, from, out);
        }
        let outline = self.outline(first.function.file);
        let decl = &outline[first.function.decl];
        if decl.twin.is_none() || !decl.flags.contains(Flags::BODILESS) {
            return out.push(first);
        }
        let is_overload = |&twin: &DeclId| {
            outline[twin].kind == decl.kind && outline[twin].flags.contains(Flags::BODILESS)
        };
        let overloads = outline.twins(first.function.decl).take(MOST_TWINS).filter(is_overload);
        out.extend(
            overloads.map(|twin| Signature { function: first.function.sibling(twin), ..first }),
        );
    }

    fn add_constructors(&mut self, from: FileId, searched: Ty, makes: Ty, out: &mut Signatures) {
        let Some(class) = self.class_of(makes) else { return };
        let is_generated = !self.body(class.file).shape(class.decl).parameters.is_empty();
        let key = self.protocol(from, Protocol::Construct);
        let found = key.map(|key| self.lookup(searched, Wanted::special(key, from))[0]);
        let is_own = |this: &mut Self, it| matches!(it, Meaning::Decl(it) if this.owner_of(it).is_some_and(|it| it == class || this.merged_into(it) == Some(class)));
        let is_inherited = !is_generated && (!self.semantics(from).is_static || searched != makes);
        if let Some(found) = found.filter(|it| is_inherited || is_own(self, it.meaning)) {
            let constructor = self.member_type(found);
            if let Type::Function { function, env, .. } = self.kind(constructor) {
                return self.add_overloads(
                    from,
                    Signature { function, env, receiver: Some(makes), makes: Some(makes) },
                    out,
                );
            }
        }
        out.push(Signature {
            function: class,
            env: Env::EMPTY,
            receiver: None,
            makes: Some(makes),
        });
    }

    /// The parameters that arguments are matched with, which leaves out a bound receiver.
    pub(super) fn parameters_of(&mut self, signature: Signature) -> &'a [DeclId] {
        let (function, body) = (signature.function, self.body(signature.function.file));
        match &body[body.shape(function.decl).parameters] {
            [first, rest @ ..]
                if signature.receiver.is_some()
                    && self.decl(function.sibling(*first)).flags.contains(Flags::RECEIVER) =>
            {
                rest
            }
            all => all,
        }
    }

    pub(crate) fn parameter_named(&mut self, function: Symbol, key: Key) -> Option<Symbol> {
        let (outline, body) = (self.outline(function.file), self.body(function.file));
        let parameters = &body[body.shape(function.decl).parameters];
        let named = parameters.iter().find(|&&it| {
            outline.names.key(outline[it].name) == key && !outline[it].flags.contains(Flags::REST)
        });
        let rest =
            || parameters.last().filter(|&&it| outline[it].flags.contains(Flags::NAMED_REST));
        named.or_else(rest).map(|&decl| function.sibling(decl))
    }

    /// The parameter that takes the argument at `position`.
    pub(super) fn parameter_for(
        &mut self,
        signature: Signature,
        call: &Call,
        position: usize,
    ) -> Option<Symbol> {
        if let Some(name) = call.arguments[position].name {
            return self.parameter_named(signature.function, name);
        }
        let (outline, parameters) =
            (self.outline(signature.function.file), self.parameters_of(signature));
        let rest = parameters
            .iter()
            .take(position + 1)
            .find(|&&it| outline[it].flags.contains(Flags::REST));
        let decl = *rest.or(parameters.get(position))?;
        let is_named = outline[decl].flags.intersects(Flags::NAMED_ONLY | Flags::NAMED_REST);
        (!is_named).then_some(signature.function.sibling(decl))
    }

    /// The type that one argument for `parameter` is to have, before any substitution.
    pub(super) fn argument_pattern(&mut self, parameter: Symbol) -> Ty {
        let written = self.written_type_of(parameter).unwrap_or(Ty::UNKNOWN);
        if self.is_written_as_list(parameter) {
            self.iterated(parameter.file, written)
        } else {
            written
        }
    }

    /// Whether the type written for `parameter` is that of all the remaining arguments together.
    pub(super) fn is_written_as_list(&mut self, parameter: Symbol) -> bool {
        self.decl(parameter).flags.contains(Flags::REST)
            && !self.semantics(parameter.file).classes_are_objects
    }

    pub(super) fn parameter_type(&mut self, signature: Signature, parameter: Symbol) -> Ty {
        let pattern = self.argument_pattern(parameter);
        self.in_signature(pattern, signature)
    }

    pub(super) fn in_signature(&mut self, ty: Ty, signature: Signature) -> Ty {
        if !self.types.is_open(ty) {
            return ty;
        }
        let env = self.given_env(signature);
        self.substitute(ty, &env)
    }

    fn given_env(&mut self, signature: Signature) -> Tys {
        let mut env = self.types.items(signature.env);
        if let (Some(receiver), Some(class)) = (signature.receiver, self.parent(signature.function))
        {
            env.extend([self.types.intern(Type::This(class)), receiver]);
        }
        env
    }

    /// The type of an argument. A list written in place is a tuple where one is `wanted`.
    fn argument_type(&mut self, argument: Argument, wanted: Ty, from: FileId) -> Ty {
        let ty = match argument.value {
            Value::At(at) if matches!(self.kind(wanted), Type::Tuple { .. }) => self.as_tuple(at),
            Value::At(at) => self.value(at),
            Value::Typed(ty) => ty,
        };
        if argument.is_spread { self.iterated(from, ty) } else { ty }
    }

    /// The first signature of `callee` that the arguments don't rule out.
    pub(super) fn choose(&mut self, callee: Ty, call: &Call) -> Option<Signature> {
        self.choice(callee, call).as_ref().map(Choice::signature)
    }

    fn choice(&mut self, callee: Ty, call: &Call) -> Option<Choice> {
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
        matches!(node.expr, Expr::Member { name, .. } if ((node.span.end - node.span.start) as usize) < self.outline(at.file).names[name].len())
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
        taken.is_some_and(|taken| {
            parameters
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
        let explicit: Tys = own
            .iter()
            .zip(&call.type_arguments)
            .flat_map(|(&it, &argument)| [it, argument])
            .collect();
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

    fn result_of_call(&mut self, signature: Signature, call: &Call) -> Ty {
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

    /// What a signature gives, with its own type parameters left open.
    pub(super) fn result_without_arguments(&mut self, signature: Signature) -> Ty {
        signature.makes.unwrap_or_else(|| {
            let result = self.result(signature.function);
            self.in_signature(result, signature)
        })
    }

    /// The type of `this` that a signature's written receiver gives.
    pub(super) fn written_receiver(&mut self, signature: Signature) -> Option<Ty> {
        let node = self.body(signature.function.file).shape(signature.function.decl).receiver?;
        let written = self.written(At::within(signature.function, node));
        Some(self.in_signature(written, signature))
    }

    /// What a signature tells of an argument, if it is a type guard.
    pub(super) fn narrowed_by(&mut self, signature: Signature) -> Option<Guard> {
        let function = signature.function;
        let written = self.body(function.file)[function.decl].written?;
        let Expr::Predicate { parameter, narrowed, asserts } =
            self.expr(At::within(function, written))
        else {
            return None;
        };
        let to = self.written(At::within(function, narrowed));
        let parameter = (parameter != u16::MAX).then_some(usize::from(parameter));
        Some(Guard { parameter, to: self.in_signature(to, signature), asserts })
    }
}

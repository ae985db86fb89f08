//! Calls: the signatures of a callee, and the parameters that take the arguments.

use codefathom_model::{DeclId, DeclKind, Expr, FileId, Flags, Key, NodeId, Symbol};
use smallvec::SmallVec;

use super::{Choice, Meaning, Wanted, names::MOST_TWINS};
use crate::{
    Binder, Protocol,
    types::{At, Env, Ty, Type, Tys},
};

/// Values that are called through each other without end are given up after this many steps.
const DEEPEST_CALLEE: u8 = 6;

/// The name of a lambda that stands after the parentheses, whatever its parameter is called.
pub(super) const TRAILING: Key = Key::constant("");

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
            match (this.choice(callee, call), this.kind(callee)) {
                (Some(choice), _) => this
                    .typing(&choice, callee, call)
                    .map_or(Ty::UNKNOWN, |it| this.result_of_call(it, call)),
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
        self.memo.budget.spend(1);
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
            Type::External(_, Some(_)) if self.semantics(from).labels_arguments => {
                let Some(key) = self.protocol(from, Protocol::Construct) else { return };
                let Meaning::Decl(function) =
                    self.lookup(callee, Wanted::special(key, from))[0].meaning
                else {
                    return;
                };
                let (env, makes) = (Env::EMPTY, Some(callee));
                return self.add_overloads(
                    from,
                    Signature { function, env, receiver: makes, makes },
                    out,
                );
            }
            Type::Super { class, .. } => {
                let this = self.types.intern(Type::This(class));
                return self.add_constructors(from, callee, this, out);
            }
            Type::Instance(..) | Type::This(_) => {
                let key = if new { Some(Key::NEW) } else { self.protocol(from, Protocol::Call) };
                let implemented =
                    self.semantics(from).lambdas_implement.then(|| self.functional_method(callee));
                let is_declared = |this: &mut Self, key| {
                    this.semantics(from).implicit_receivers
                        && matches!(
                            this.lookup(callee, Wanted::special(key, from))[0].meaning,
                            Meaning::Decl(_)
                        )
                };
                let declared = key.filter(|&key| is_declared(self, key));
                let Some(key) = declared.or(implemented.flatten()).or(key) else { return };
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
        let is_own = |this: &mut Self, meaning: Meaning| {
            let owner = meaning.decl().and_then(|it| this.owner_of(it));
            owner.is_some_and(|it| it == class || this.merged_into(it) == Some(class))
        };
        let is_inherited = searched != makes
            || (!is_generated && self.semantics(from).has_inherited_constructors());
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
        if self.semantics(call.from).labels_arguments {
            return self.labelled_parameter(signature, &call.arguments, position);
        }
        if call.arguments[position].name == Some(TRAILING) {
            return self.parameters_of(signature).last().map(|&it| signature.function.sibling(it));
        }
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

    pub(super) fn given_env(&mut self, signature: Signature) -> Tys {
        let mut env = self.types.items(signature.env);
        if let (Some(receiver), Some(class)) =
            (signature.receiver, self.self_type_of(signature.function))
        {
            env.extend([self.types.intern(Type::This(class)), receiver]);
        }
        env
    }

    /// The type of an argument. A list written in place is a tuple where one is `wanted`.
    pub(super) fn argument_type(&mut self, argument: Argument, wanted: Ty, from: FileId) -> Ty {
        let ty = match argument.value {
            Value::At(at) if matches!(self.kind(wanted), Type::Tuple { .. }) => self.as_tuple(at),
            Value::At(at) => self.value(at),
            Value::Typed(ty) => ty,
        };
        if argument.is_spread { self.iterated(from, ty) } else { self.as_object(ty) }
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

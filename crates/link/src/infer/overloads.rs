//! The choice among overloads that are each a function of their own, by the cost of converting
//! each argument. An unknown argument rules nothing out, and leaves a tie undecided.

use codefathom_model::{Builtin, DeclKind, Expr, FileId, Flags, Key, Symbol};
use smallvec::SmallVec;

use super::{
    calls::{Call, Signature, Value},
    scopes::Symbols,
};
use crate::{
    Binder, Protocol,
    types::{At, Ty, Type},
};

/// What it takes to pass a value of one type for another. A supertype costs its distance.
mod cost {
    /// A type parameter loses to the very type, and beats any conversion.
    pub const GENERIC: u32 = 1;
    pub const STEP: u32 = 2;
    /// One of the two can't be seen into, so it may be a supertype.
    pub const PERHAPS: u32 = 60;
    pub const ROOT: u32 = 80;
    pub const CONVERTED: u32 = 1_000;
    pub const GATHERED: u32 = 10_000;
    pub const DETACHED: u32 = 100_000;
}

/// The outcome of a choice.
pub enum Choice {
    Clear(Signature),
    /// Several fit equally, as far as the arguments are known. This is the first of them.
    Tie(Signature),
}

#[derive(Clone, Copy)]
struct Ranked {
    signature: Signature,
    cost: u32,
    is_certain: bool,
}

impl Binder<'_> {
    /// The functions that a call of `first` chooses among: its namesakes, then inherited ones, then
    /// extension methods.
    pub(super) fn overload_set(
        &mut self,
        first: Signature,
        from: FileId,
        out: &mut SmallVec<[Signature; 2]>,
    ) {
        let function = first.function;
        let (decl, key) = (self.decl(function), self.key_of(function));
        if !decl.is_symbol() {
            return out.push(first);
        }
        let includes = self.semantics(from).includes_text;
        let mut own = self.namesakes(function);
        own.retain(|&mut it| self.decl(it).kind.is_function());
        if includes && own.len() > 1 {
            // A definition elsewhere is known here by its prototype, which also has the defaults.
            let included = self.included(from);
            let is_declared = |this: &mut Self, it: Symbol| {
                this.parent(it).is_some_and(|it| this.decl(it).kind != DeclKind::Extension)
            };
            own.retain(|&mut it| {
                it == function
                    || (is_declared(self, it)
                        && (included.contains(&it.file) || it.file == function.file))
            });
        }
        let is_detached = |this: &mut Self, it: Symbol| {
            this.decl(it).flags.contains(Flags::STATIC) && this.has_receiver(it)
        };
        let receiver = first.receiver.filter(|_| first.makes.is_none());
        if receiver.is_none() || !is_detached(self, function) {
            out.extend(own.into_iter().map(|function| Signature { function, ..first }));
        }
        let class = receiver.and_then(|it| self.class_of(it)).or_else(|| self.owner_of(function));
        if let Some(class) = class
            .filter(|_| first.makes.is_none() && !includes && self.semantics(from).members_in_scope)
        {
            let owner = self.owner_of(function);
            let ancestors = self.ancestry(class);
            let after =
                ancestors.iter().position(|&it| self.class_of(it) == owner).map_or(0, |it| it + 1);
            let root = self.builtin(from, Builtin::Object, &[]);
            for &ancestor in ancestors[after..].iter().chain([&root]) {
                let Some(base) = self.class_of(ancestor).filter(|&it| Some(it) != owner) else {
                    continue;
                };
                let inherited = self.with_extensions(base).into_iter().find_map(|part| {
                    self.program
                        .outline(part.file)
                        .member(part.decl, key, false)
                        .map(|it| part.sibling(it))
                });
                let Some(inherited) = inherited else { continue };
                let env = receiver
                    .and_then(|it| self.upcast(it, base))
                    .unwrap_or(crate::types::Env::EMPTY);
                let functions: Symbols = self
                    .namesakes(inherited)
                    .into_iter()
                    .filter(|&it| self.decl(it).kind.is_function())
                    .collect();
                out.extend(functions.into_iter().map(|function| Signature {
                    function,
                    env,
                    ..first
                }));
            }
        }
        if let Some(receiver) = receiver {
            let detached = self.detached_methods(super::Wanted::special(key, from), receiver);
            out.extend(detached.into_iter().map(|function| Signature { function, ..first }));
        }
        out.extend(Some(first).filter(|_| out.is_empty()));
    }

    pub(super) fn has_receiver(&mut self, function: Symbol) -> bool {
        let (outline, body) = (self.outline(function.file), self.body(function.file));
        body[body.shape(function.decl).parameters]
            .first()
            .is_some_and(|&it| outline[it].flags.contains(Flags::RECEIVER))
    }

    /// The best of `candidates`, all of which take the call's number of arguments.
    pub(super) fn best_overload(
        &mut self,
        candidates: &[Signature],
        call: &Call,
    ) -> Option<Choice> {
        let mut ranked: SmallVec<[Ranked; 4]> =
            candidates.iter().filter_map(|&it| self.rank(it, call)).collect();
        let Some(least) = ranked.iter().map(|it| it.cost).min() else {
            return candidates.first().copied().map(Choice::Tie);
        };
        let is_alone = ranked.len() == 1;
        ranked.retain(|it| it.cost == least);
        let mut best = ranked[0];
        for &other in &ranked[1..] {
            if self.has_same_parameters(best.signature.function, other.signature.function)
                || self.overrides(best.signature, other.signature)
            {
                continue;
            }
            if !(best.is_certain && other.is_certain) {
                return Some(Choice::Tie(best.signature));
            }
            if self.is_more_specific(other.signature, best.signature, call) {
                best = other;
            }
        }
        if !best.is_certain && !is_alone {
            self.memo.infer();
        }
        Some(Choice::Clear(best.signature))
    }

    fn rank(&mut self, signature: Signature, call: &Call) -> Option<Ranked> {
        let mut ranked = Ranked { signature, cost: 0, is_certain: true };
        let parameters = self.parameters_of(signature);
        let gathers = parameters.last().is_some_and(|&it| {
            self.decl(signature.function.sibling(it)).flags.contains(Flags::REST)
        });
        let mut is_gathered = gathers;
        for (position, argument) in call.arguments.iter().enumerate() {
            let Some(parameter) = self.parameter_for(signature, call, position) else { continue };
            let actual = match argument.value {
                Value::At(at) => self.aside(|this| this.value(at)),
                Value::Typed(ty) => ty,
            };
            let whole = self.written_type_of(parameter).unwrap_or(Ty::UNKNOWN);
            let whole = self.in_signature(whole, signature);
            let is_rest = gathers && position + 1 >= parameters.len();
            let as_whole = (!is_rest
                || (call.arguments.len() == parameters.len() && actual != Ty::UNKNOWN))
                .then(|| self.conversion(call.from, actual, whole))
                .flatten();
            let cost = match as_whole {
                Some(cost) => {
                    is_gathered &= !is_rest;
                    cost
                }
                None if is_rest => {
                    let item = self.parameter_type(signature, parameter);
                    self.conversion(call.from, actual, item)?
                }
                None => return None,
            };
            ranked.is_certain &= actual != Ty::UNKNOWN && cost != cost::PERHAPS;
            ranked.cost += cost;
        }
        let is_detached = signature.receiver.is_some()
            && self.decl(signature.function).flags.contains(Flags::STATIC)
            && self.has_receiver(signature.function);
        if let (true, Some(receiver)) = (is_detached, signature.receiver) {
            let own = self.parameter_type(signature, self.first_parameter(signature.function)?);
            ranked.cost += cost::DETACHED + self.conversion(call.from, receiver, own)?;
        }
        // Leaving nothing to a default is better, all else being equal.
        ranked.cost = 2 * (ranked.cost + if is_gathered { cost::GATHERED } else { 0 })
            + u32::from(parameters.len() > call.arguments.len());
        Some(ranked)
    }

    fn first_parameter(&self, function: Symbol) -> Option<Symbol> {
        let body = self.program.body(function.file);
        body[body.shape(function.decl).parameters].first().map(|&it| function.sibling(it))
    }

    /// Whether two signatures take the same types once their classes' arguments are filled in.
    fn overrides(&mut self, one: Signature, other: Signature) -> bool {
        let pairs = self.parameters_of(one).iter().zip(self.parameters_of(other));
        self.parent(one.function) != self.parent(other.function)
            && pairs.into_iter().all(|(&a, &b)| {
                let (a, b) = (
                    self.parameter_type(one, one.function.sibling(a)),
                    self.parameter_type(other, other.function.sibling(b)),
                );
                self.is_same_erased(a, b)
            })
    }

    pub(crate) fn has_same_parameters(&mut self, one: Symbol, other: Symbol) -> bool {
        let own = |this: &mut Self, function: Symbol| -> crate::types::Tys {
            let body = this.body(function.file);
            let parameters = body[body.shape(function.decl).parameters].iter();
            parameters
                .map(|&it| this.written_type_of(function.sibling(it)).unwrap_or(Ty::UNKNOWN))
                .collect()
        };
        let (one, other) = (own(self, one), own(self, other));
        one.len() == other.len() && one.iter().zip(&other).all(|(&a, &b)| self.is_same_erased(a, b))
    }

    fn is_same_erased(&self, one: Ty, other: Ty) -> bool {
        match (self.kind(one), self.kind(other)) {
            (Type::Parameter(_), Type::Parameter(_)) => true,
            (Type::Instance(a, one), Type::Instance(b, other)) => {
                a == b
                    && self
                        .types
                        .pairs(one)
                        .zip(self.types.pairs(other))
                        .all(|(a, b)| self.is_same_erased(a.1, b.1))
            }
            _ => one == other,
        }
    }

    fn is_more_specific(&mut self, one: Signature, other: Signature, call: &Call) -> bool {
        let pairs = self.parameters_of(one).iter().zip(self.parameters_of(other));
        pairs.into_iter().all(|(&a, &b)| {
            let (a, b) = (
                self.parameter_type(one, one.function.sibling(a)),
                self.parameter_type(other, other.function.sibling(b)),
            );
            self.conversion(call.from, a, b)
                .is_some_and(|cost| cost < cost::CONVERTED && cost != cost::PERHAPS)
        })
    }

    /// What it costs to pass a value of type `actual` for `target`; none if it can't be done.
    pub(super) fn conversion(&mut self, from: FileId, actual: Ty, target: Ty) -> Option<u32> {
        self.convert(from, actual, target, 4)
    }

    fn convert(&mut self, from: FileId, actual: Ty, target: Ty, depth: u8) -> Option<u32> {
        let actual = self.types.widened(actual);
        if actual == target || actual == Ty::UNKNOWN {
            return Some(0);
        }
        let Some(depth) = depth.checked_sub(1).filter(|_| target != Ty::UNKNOWN) else {
            return Some(cost::PERHAPS);
        };
        let (rules, names) = (self.rules(from), [actual, target].map(|it| self.library_name(it)));
        if let [Some(a), Some(b)] = names
            && let Some(steps) = rules.conversion(a, b)
        {
            return Some(steps * cost::STEP);
        }
        let is_closed = names.map(|name| name.is_some_and(|it| rules.is_closed(it)));
        let is_root = self.class_of(target).is_some()
            && self.class_of(target) == self.builtin_class(from, Builtin::Object);
        let is_boxed = names[0].is_some_and(|it| rules.is_scalar(it));
        match (self.kind(actual), self.kind(target)) {
            (Type::Nothing, _) => {
                (!names[1].is_some_and(|it| rules.is_scalar(it))).then_some(cost::STEP)
            }
            (Type::Union(list) | Type::Intersection(list), _) => self
                .types
                .items(list)
                .into_iter()
                .filter_map(|it| self.convert(from, it, target, depth))
                .min(),
            (_, Type::Union(list) | Type::Intersection(list)) => {
                self.convert(from, actual, self.types[list][0], depth)
            }
            (_, Type::Parameter(parameter)) => {
                let bound = self.bound(parameter);
                let own = if bound == Ty::UNKNOWN {
                    rules.generic_cost()
                } else {
                    self.convert(from, actual, bound, depth)?
                };
                Some(own + cost::GENERIC)
            }
            (Type::Function { function, .. }, _) => {
                self.convert_function(from, function, target, is_closed[1])
            }
            _ if is_root => Some(cost::ROOT + if is_boxed { cost::CONVERTED } else { 0 }),
            (Type::Parameter(parameter), _) => match self.bound(parameter) {
                Ty::UNKNOWN => self.semantics(from).includes_text.then_some(cost::PERHAPS),
                bound => self.convert(from, bound, target, depth).map(|cost| cost + cost::STEP),
            },
            _ if names[0].is_some() && names[0] == names[1] && self.class_of(target).is_none() => {
                Some(0)
            }
            _ => self
                .as_supertype(from, actual, target, is_closed, depth)
                .or_else(|| self.by_declared_conversion(from, actual, target, depth)),
        }
    }

    /// The name of a library's type, whether or not the prelude gives it a shape.
    fn library_name(&mut self, ty: Ty) -> Option<Key> {
        match (self.kind(ty), self.class_of(ty)) {
            (Type::External(_, name), _) => name,
            (_, Some(class)) if self.program.is_prelude(class.file) => Some(self.key_of(class)),
            _ => None,
        }
    }

    fn as_supertype(
        &mut self,
        from: FileId,
        actual: Ty,
        target: Ty,
        [is_closed, wants_closed]: [bool; 2],
        depth: u8,
    ) -> Option<u32> {
        let target_name = self.library_name(target);
        let Some(class) = self.class_of(actual) else {
            return (target_name.is_some() && !wants_closed).then_some(cost::PERHAPS);
        };
        let mut line = self.ancestry(class);
        line.insert(0, actual);
        let is_it = |this: &mut Self, it: Ty| match this.class_of(target) {
            Some(target) => this.class_of(it) == Some(target),
            None => target_name.is_some() && this.library_name(it) == target_name,
        };
        if let Some(distance) = line.iter().position(|&it| is_it(self, it)) {
            return self
                .has_fitting_arguments(from, actual, target, depth)
                .map(|cost| cost + distance as u32 * cost::STEP);
        }
        // A prelude does not list every supertype.
        let is_vague =
            |it: &Ty| self.class_of(*it).is_none_or(|it| self.program.is_prelude(it.file));
        let may_be =
            target_name.is_some() && !wants_closed && !is_closed && line.iter().any(is_vague);
        (may_be && (self.class_of(target).is_none() || self.has_opaque_ancestor(class)))
            .then_some(cost::PERHAPS)
    }

    fn has_fitting_arguments(
        &mut self,
        from: FileId,
        actual: Ty,
        target: Ty,
        depth: u8,
    ) -> Option<u32> {
        let Type::Instance(class, wanted) = self.kind(target) else { return Some(0) };
        let given = self.upcast(actual, class)?;
        let mut total = 0;
        for (given, wanted) in
            self.types.items(given).into_iter().zip(self.types.items(wanted)).skip(1).step_by(2)
        {
            let is_scalar =
                self.library_name(given).is_some_and(|it| self.rules(from).is_scalar(it));
            let is_open = !given.is_known()
                || matches!(self.kind(given), Type::Parameter(_))
                || matches!(self.kind(wanted), Type::Parameter(_) | Type::Unknown);
            total += match is_open {
                true => cost::GENERIC * u32::from(given != wanted),
                false if is_scalar && given != wanted => return None,
                false => self.convert(from, given, wanted, depth)?.min(cost::STEP),
            };
        }
        Some(total)
    }

    /// A lambda fits a type that is called with as many arguments.
    fn convert_function(
        &mut self,
        from: FileId,
        function: Symbol,
        target: Ty,
        is_closed: bool,
    ) -> Option<u32> {
        let Some(&wanted) = self.signatures(from, target, false).first() else {
            return (matches!(self.kind(target), Type::External(..)) && !is_closed)
                .then_some(cost::PERHAPS);
        };
        let body = self.body(function.file);
        let takes = body[body.shape(function.decl).parameters].len();
        (self.decl(function).is_symbol() || takes == self.parameters_of(wanted).len()).then_some(0)
    }

    /// A conversion that the target declares: a constructor of one argument, or an operator.
    fn by_declared_conversion(
        &mut self,
        from: FileId,
        actual: Ty,
        target: Ty,
        depth: u8,
    ) -> Option<u32> {
        let key = self.protocol(from, Protocol::Convert).filter(|_| depth > 1)?;
        for side in [target, actual] {
            let Some(class) = self.class_of(side) else { continue };
            let Some(first) = self.outline(class.file).member(class.decl, key, false) else {
                continue;
            };
            let outline = self.outline(class.file);
            for converter in
                outline.twins(first).take(super::names::MOST_TWINS).map(|it| class.sibling(it))
            {
                let Some(parameter) = self.first_parameter(converter) else { continue };
                let (takes, gives) =
                    (self.argument_pattern(parameter), self.written_type_of(converter));
                let is_one = self.required_parameters(converter) <= 1
                    && !outline[converter.decl].flags.contains(Flags::EXPLICIT);
                let gives_it = match gives {
                    Some(gives) => {
                        self.convert(from, gives, target, 1).is_some_and(|it| it < cost::PERHAPS)
                    }
                    None => side == target,
                };
                if is_one
                    && gives_it
                    && self.convert(from, actual, takes, 1).is_some_and(|it| it < cost::PERHAPS)
                {
                    return Some(cost::CONVERTED * 2);
                }
            }
        }
        None
    }

    fn required_parameters(&mut self, function: Symbol) -> usize {
        let (outline, body) = (self.outline(function.file), self.body(function.file));
        body[body.shape(function.decl).parameters]
            .iter()
            .filter(|&&it| !outline[it].flags.contains(Flags::OPTIONAL))
            .count()
    }

    /// The one abstract method of the interface that `ty` is, which a lambda may stand for.
    pub(super) fn functional_method(&mut self, ty: Ty) -> Option<Key> {
        let class = self.class_of(ty).filter(|&it| self.decl(it).kind == DeclKind::Interface)?;
        let ancestors: Symbols =
            self.ancestry(class).into_iter().filter_map(|it| self.class_of(it)).collect();
        [class].into_iter().chain(ancestors).find_map(|it| {
            let outline = self.outline(it.file);
            let is_abstract =
                |it: &&codefathom_model::Member| outline[it.decl].flags.contains(Flags::ABSTRACT);
            outline.members_of(it.decl).iter().find(is_abstract).map(|it| it.key)
        })
    }

    /// The wider of two operands of an arithmetic operator.
    pub(super) fn wider(&mut self, left: Ty, right: At) -> Ty {
        if matches!(self.expr(right), Expr::Unknown) {
            return left;
        }
        let other = self.value(right);
        let (left, other) = (self.types.widened(left), self.types.widened(other));
        let [Some(a), Some(b)] = [left, other].map(|it| self.library_name(it)) else { return left };
        match self.rules(right.file).arithmetic(a, b) {
            name if name == a => left,
            name if name == b => other,
            name => self.prelude_type(right.file, name).unwrap_or(left),
        }
    }
}

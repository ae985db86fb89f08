//! The choice among overloads that are each a function of their own, by the cost of converting
//! each argument. An unknown argument rules nothing out, and leaves a tie undecided.

use codefathom_model::{Builtin, DeclKind, Expr, FileId, Flags, Key, Member, Role, Symbol};
use smallvec::SmallVec;

use super::{
    Wanted,
    calls::{Call, Signature, Value},
    conversions::cost,
    scopes::Symbols,
};
use crate::{
    Binder,
    types::{Env, Ty, Type},
};

/// The outcome of a choice.
pub enum Choice {
    Clear(Signature),
    /// Several fit equally, as far as the arguments are known. This is the first of them.
    Tie(Signature),
    /// Several fit that all implement this method of an interface. The first of them comes first.
    Shared(Signature, Symbol),
    /// None of the project's fits, but a library's type has more. This is the first of them.
    Elsewhere(Signature),
}

impl Choice {
    /// The signature that the call's type is taken from.
    pub fn signature(&self) -> Signature {
        let (Self::Clear(it) | Self::Tie(it) | Self::Shared(it, _) | Self::Elsewhere(it)) = *self;
        it
    }

    /// The function that the call is shown to reach.
    pub fn function(&self) -> Symbol {
        match *self {
            Self::Shared(_, method) => method,
            _ => self.signature().function,
        }
    }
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
        let receiver = first.receiver.filter(|_| first.makes.is_none());
        let (owner, given) = (self.owner_of(function), receiver.and_then(|it| self.class_of(it)));
        if receiver.is_none() || given == owner || !self.is_extension_method(function) {
            for function in self.own_overloads(function, from) {
                // Called as a member of its own class, an extension method is a plain function.
                let receiver = first.receiver.filter(|_| !self.is_extension_method(function));
                out.push(Signature { function, receiver, ..first });
            }
        }
        let semantics = self.semantics(from);
        let inherits =
            first.makes.is_none() && semantics.members_in_scope && !semantics.includes_text;
        if let Some(class) = given.or(owner).filter(|_| inherits) {
            self.inherited_overloads(first, class, out);
        }
        if let Some(receiver) = receiver {
            let mut detached = self.detached_methods(Wanted::special(key, from), receiver);
            if !semantics.members_in_scope {
                // A blanket never overlaps with what a type has itself, and hides the interface's default.
                let is_detached = detached.contains(&function);
                out.retain(|_| !is_detached);
                detached.retain(|&mut it| {
                    is_detached && (it == function || self.providing_interface(it).is_none())
                });
            }
            out.extend(detached.into_iter().map(|function| Signature { function, ..first }));
        }
        out.extend(Some(first).filter(|_| out.is_empty()));
    }

    fn own_overloads(&mut self, function: Symbol, from: FileId) -> Symbols {
        let (semantics, mut own) = (self.semantics(from), self.namesakes(function));
        own.retain(|&mut it| self.decl(it).kind.is_function());
        if own.len() < 2 || self.program.is_prelude(function.file) {
            return own;
        }
        if semantics.includes_text {
            // A definition elsewhere is known here by its prototype, which also has the defaults.
            own.retain(|&mut it| {
                let is_declared =
                    self.parent(it).is_some_and(|it| self.decl(it).kind != DeclKind::Extension);
                it == function
                    || (is_declared && (self.includes(from, it.file) || it.file == function.file))
            });
            own.sort_by_key(|&it| !self.decl(it).flags.contains(Flags::BODILESS));
            let mut defined = Symbols::new();
            own.retain(|&mut it| {
                let definition = self.definition_of(it).unwrap_or(it);
                let is_new = !defined.contains(&definition);
                defined.push(definition);
                is_new
            });
            // A macro leaves no function of its name to be called, nor a choice between its forms.
            let is_macro = self.decl(function).flags.contains(Flags::MACRO);
            own.retain(|&mut it| {
                it == function || !(is_macro || self.decl(it).flags.contains(Flags::MACRO))
            });
        } else if semantics.members_in_scope {
            let is_partial = self
                .owner_of(function)
                .is_some_and(|it| self.decl(it).flags.contains(Flags::PARTIAL));
            own.retain(|&mut it| {
                it.file == from || is_partial || !self.decl(it).flags.contains(Flags::PRIVATE)
            });
        } else {
            // Namesakes in one block are for different platforms.
            own.dedup_by_key(|it| self.parent(*it));
            // An inherent method hides those of traits.
            own.truncate(if self.implements_interface(function) { own.len() } else { 1 });
        }
        if own.is_empty() { Symbols::from_slice(&[function]) } else { own }
    }

    /// Adds the namesakes of `first` that `class` inherits from beyond the type that declares it.
    fn inherited_overloads(
        &mut self,
        first: Signature,
        class: Symbol,
        out: &mut SmallVec<[Signature; 2]>,
    ) {
        let (key, owner) = (self.key_of(first.function), self.owner_of(first.function));
        let mut ancestors: Symbols =
            self.ancestry(class).into_iter().filter_map(|it| self.class_of(it)).collect();
        // A prelude's class leaves its methods to the interfaces that it implements.
        let is_library_class = |this: &mut Self, it: Symbol| {
            this.program.is_prelude(it.file) && this.decl(it).kind == DeclKind::Class
        };
        let has_interface_members = self.semantics(class.file).inherits_from_interfaces
            || self.decl(class).kind == DeclKind::Interface
            || ancestors.iter().chain([&class]).any(|&it| is_library_class(self, it));
        ancestors
            .retain(|&mut it| has_interface_members || self.decl(it).kind != DeclKind::Interface);
        ancestors.extend(self.builtin_class(class.file, Builtin::Object));
        let after = ancestors.iter().position(|&it| Some(it) == owner).map_or(0, |it| it + 1);
        for &base in &ancestors[after..] {
            let parts = self.with_extensions(base);
            let Some(inherited) = parts.into_iter().find_map(|part| self.first_member(part, key))
            else {
                continue;
            };
            let env = first.receiver.and_then(|it| self.upcast(it, base)).unwrap_or(Env::EMPTY);
            for function in self.namesakes(inherited) {
                if self.decl(function).kind.is_function() {
                    out.push(Signature { function, env, ..first });
                }
            }
        }
    }

    pub(super) fn is_extension_method(&mut self, function: Symbol) -> bool {
        self.decl(function).flags.contains(Flags::STATIC) && self.has_receiver(function)
    }

    pub(super) fn has_receiver(&mut self, function: Symbol) -> bool {
        let (outline, body) = (self.outline(function.file), self.body(function.file));
        body[body.shape(function.decl).parameters]
            .first()
            .is_some_and(|&it| outline[it].flags.contains(Flags::RECEIVER))
    }

    pub(super) fn surely_fitting(&mut self, candidates: &[Signature], call: &Call) -> Choice {
        let ranked: SmallVec<[Ranked; 4]> =
            candidates.iter().filter_map(|&it| self.rank(it, call)).collect();
        match ranked
            .iter()
            .filter(|it| it.is_certain && !call.arguments.is_empty())
            .min_by_key(|it| it.cost)
        {
            Some(best) => Choice::Clear(best.signature),
            None if ranked.is_empty() => Choice::Elsewhere(candidates[0]),
            None => Choice::Tie(ranked[0].signature),
        }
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
        let rivals: SmallVec<[Ranked; 4]> =
            ranked.iter().copied().filter(|it| it.cost > least).collect();
        ranked.retain(|it| it.cost == least);
        let mut best = ranked[0];
        if !best.is_certain && rivals.iter().any(|&it| self.may_be_meant(it, best, call)) {
            return Some(Choice::Tie(best.signature));
        }
        for &other in &ranked[1..] {
            let (one, two) = (best.signature.function, other.signature.function);
            if self.has_same_parameters(one, two) || self.overrides(best.signature, other.signature)
            {
                if one != two && self.implements_interface(one) && self.implements_interface(two) {
                    return Some(Choice::Tie(best.signature));
                }
                if self.semantics(call.from).includes_text
                    && self.mismatched_constness(other.signature, call)
                        < self.mismatched_constness(best.signature, call)
                {
                    best = other;
                }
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

    /// Whether the costlier `rival` may be the one, as `best` is not sure to fit.
    fn may_be_meant(&mut self, rival: Ranked, best: Ranked, call: &Call) -> bool {
        if rival.is_certain && rival.cost < cost::DETACHED {
            return true;
        }
        // Gathering or extending is tried last, so it alone can't speak against a function.
        rival.cost >= best.cost + cost::GATHERED
            && (0..call.arguments.len()).any(|position| {
                let [one, other] = [best, rival].map(|it| {
                    let parameter = self.parameter_for(it.signature, call, position)?;
                    self.written_type_of(parameter)
                });
                one != other
                    && !one.is_some_and(|it| self.is_root(call.from, it))
                    && self.known_argument(call.arguments[position].value) == Ty::UNKNOWN
            })
    }

    /// The type of an argument. Nothing is known of a library's constant or field.
    fn known_argument(&mut self, value: Value) -> Ty {
        let actual = match value {
            Value::At(at) => self.aside(|this| this.value(at)),
            Value::Typed(ty) => ty,
        };
        if matches!(self.kind(actual), Type::External(_, None)) { Ty::UNKNOWN } else { actual }
    }

    /// What it costs that only one of an argument and its parameter is marked as an output.
    fn output_mismatch(&mut self, value: Value, parameter: Symbol) -> Option<u32> {
        let Value::At(at) = value else { return Some(0) };
        let is_output = match self.expr(at) {
            Expr::Name { role, .. } | Expr::Member { role, .. } => {
                matches!(role, Role::Write | Role::Declare)
            }
            Expr::Literal(_) | Expr::Cast { .. } => false,
            _ => return Some(0),
        };
        match self.decl(parameter).flags.contains(Flags::POINTER) {
            true => is_output.then_some(0),
            false => Some(u32::from(is_output)),
        }
    }

    /// Whether the arguments leave it possible that `signature` is called.
    pub(super) fn may_fit(&mut self, signature: Signature, call: &Call) -> bool {
        self.rank(signature, call).is_some()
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
            let actual = self.known_argument(argument.value);
            ranked.cost += self.output_mismatch(argument.value, parameter)?;
            let whole = self.written_type_of(parameter).unwrap_or(Ty::UNKNOWN);
            let whole = self.in_signature(whole, signature);
            let is_rest = gathers && position + 1 >= parameters.len();
            let as_whole = (!is_rest
                || (call.arguments.len() == parameters.len() && actual != Ty::UNKNOWN))
                .then(|| self.conversion(call.from, actual, whole))
                .flatten();
            let (cost, target) = match as_whole {
                Some(cost) => {
                    is_gathered &= !is_rest;
                    (cost, whole)
                }
                None if is_rest => {
                    let item = self.parameter_type(signature, parameter);
                    (self.conversion(call.from, actual, item)?, item)
                }
                None => return None,
            };
            ranked.is_certain &=
                (actual != Ty::UNKNOWN || self.is_root(call.from, target)) && cost != cost::PERHAPS;
            ranked.cost += cost;
        }
        if let Some(receiver) =
            signature.receiver.filter(|_| self.is_extension_method(signature.function))
        {
            let first = self.first_parameter(signature.function)?;
            let own = self.parameter_type(signature, first);
            let cost = self.conversion(call.from, receiver, own)?;
            ranked.is_certain &= cost != cost::PERHAPS;
            ranked.cost += cost::DETACHED + cost;
        }
        // Leaving nothing to a default is better, all else being equal.
        ranked.cost = 2 * (ranked.cost + if is_gathered { cost::GATHERED } else { 0 })
            + u32::from(parameters.len() > call.arguments.len());
        Some(ranked)
    }

    pub(super) fn first_parameter(&mut self, function: Symbol) -> Option<Symbol> {
        let body = self.body(function.file);
        body[body.shape(function.decl).parameters].first().map(|&it| function.sibling(it))
    }

    fn is_more_specific(&mut self, one: Signature, other: Signature, call: &Call) -> bool {
        let pairs = self.parameters_of(one).iter().zip(self.parameters_of(other));
        pairs.into_iter().all(|(&a, &b)| {
            let (a, b) = (
                self.parameter_type(one, one.function.sibling(a)),
                self.parameter_type(other, other.function.sibling(b)),
            );
            self.conversion(call.from, a, b)
                .is_some_and(|cost| cost < cost::BOXED && cost != cost::PERHAPS)
        })
    }

    /// The one abstract method of the interface that `ty` is, which a lambda may stand for.
    pub(super) fn functional_method(&mut self, ty: Ty) -> Option<Key> {
        let class = self.class_of(ty).filter(|&it| self.decl(it).kind == DeclKind::Interface)?;
        let ancestors: Symbols =
            self.ancestry(class).into_iter().filter_map(|it| self.class_of(it)).collect();
        [class].into_iter().chain(ancestors).find_map(|it| {
            let outline = self.outline(it.file);
            let is_abstract = |it: &&Member| outline[it.decl].flags.contains(Flags::ABSTRACT);
            outline.members_of(it.decl).iter().find(is_abstract).map(|it| it.key)
        })
    }
}

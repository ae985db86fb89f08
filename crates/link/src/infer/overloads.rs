//! The choice among overloads that are each a function of their own, by the cost of converting
//! each argument. An unknown argument rules nothing out, and leaves a tie undecided.

use codefathom_model::{Builtin, DeclKind, Expr, FileId, Flags, Key, Symbol};
use smallvec::SmallVec;

use super::{
    calls::{Call, Signature, Value},
    conversions::cost,
    scopes::Symbols,
};
use crate::{
    Binder,
    types::{At, Env, Ty, Type},
};

/// The outcome of a choice.
pub enum Choice {
    Clear(Signature),
    /// Several fit equally, as far as the arguments are known. This is the first of them.
    Tie(Signature),
    /// None of the project's fits, but a library's type has more. This is the first of them.
    Elsewhere(Signature),
}

impl Choice {
    /// The signature that the call's type is taken from.
    pub fn signature(&self) -> Signature {
        let (Self::Clear(it) | Self::Tie(it) | Self::Elsewhere(it)) = *self;
        it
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
            let detached = self.detached_methods(super::Wanted::special(key, from), receiver);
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

    /// Whether `method` is in a block that implements an interface for its type.
    fn implements_interface(&mut self, method: Symbol) -> bool {
        self.parent(method).is_some_and(|block| {
            self.decl(block).kind == DeclKind::Extension
                && !self.body(block.file).shape(block.decl).interfaces.is_empty()
        })
    }

    fn is_extension_method(&mut self, function: Symbol) -> bool {
        self.decl(function).flags.contains(Flags::STATIC) && self.has_receiver(function)
    }

    pub(super) fn has_receiver(&mut self, function: Symbol) -> bool {
        let (outline, body) = (self.outline(function.file), self.body(function.file));
        body[body.shape(function.decl).parameters]
            .first()
            .is_some_and(|&it| outline[it].flags.contains(Flags::RECEIVER))
    }

    /// Whether `method` implements a library's generic interface for a library's type, as that
    /// library does too, for other arguments.
    pub(super) fn has_rivals_in_library(&mut self, method: Symbol) -> bool {
        let Some(block) = self.parent(method).filter(|_| self.implements_interface(method)) else {
            return false;
        };
        let body = self.body(block.file);
        let interface = body[body.shape(block.decl).interfaces][0];
        let types = [self.extended(block), self.written(At::within(block, interface))];
        !self.program.is_prelude(method.file)
            && matches!(body[interface].expr, Expr::Apply { .. })
            && types.into_iter().all(|it| self.library_name(it).is_some())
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
        let has_sure_rival =
            ranked.iter().any(|it| it.cost > least && it.cost < cost::DETACHED && it.is_certain);
        ranked.retain(|it| it.cost == least);
        let mut best = ranked[0];
        if has_sure_rival && !best.is_certain {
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
            // Nothing is known of a library's constant or field.
            let actual = if matches!(self.kind(actual), Type::External(_, None)) {
                Ty::UNKNOWN
            } else {
                actual
            };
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
            ranked.cost += cost::DETACHED + self.conversion(call.from, receiver, own)?;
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

    /// Whether `own` takes and gives what `required` does. A type parameter stands for any type.
    pub(crate) fn has_same_signature(&mut self, own: Symbol, required: Symbol) -> bool {
        let [gives, wanted] =
            [own, required].map(|it| self.written_type_of(it).unwrap_or(Ty::NOTHING));
        let is_generic = self.has_open_parameter(required);
        (self.has_same_parameters(own, required)
            || (is_generic && self.parameter_count(own) == self.parameter_count(required)))
            && (self.is_same_erased(gives, wanted) || self.types.is_open(wanted))
    }

    fn is_same_erased(&self, one: Ty, other: Ty) -> bool {
        match (self.kind(one), self.kind(other)) {
            // Function types and structural ones are each written anew, and are not looked into.
            (Type::Parameter(_), Type::Parameter(_))
            | (Type::Function { .. }, Type::Function { .. }) => true,
            (Type::Instance(a, _), Type::Instance(b, _))
                if [a, b]
                    .iter()
                    .all(|it| self.program.outline(it.file)[it.decl].kind == DeclKind::Object) =>
            {
                true
            }
            (Type::Tuple { items: one, .. }, Type::Tuple { items: other, .. }) => {
                let (one, other) = (&self.types[one], &self.types[other]);
                one.len() == other.len()
                    && one.iter().zip(other).all(|(&a, &b)| self.is_same_erased(a, b))
            }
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
        let [a, b] = [left, other].map(|it| self.library_name(it));
        let name = self.rules(right.file).arithmetic(a, b);
        name.and_then(|name| self.in_prelude(right.file, name)).map_or(left, |it| self.instance(it))
    }
}

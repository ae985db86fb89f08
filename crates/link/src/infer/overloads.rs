//! The choice among overloads that are each a function of their own, by the cost of converting
//! each argument. An unknown argument rules nothing out, and leaves a tie undecided.

use codefathom_model::{Builtin, DeclKind, Expr, FileId, Flags, Key, Role, Symbol};
use smallvec::SmallVec;

use super::{
    calls::{Call, Signature, Value},
    conversions::cost,
    scopes::Symbols,
};
use crate::{
    Binder,
    types::{Ty, Type},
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
    /// The signature that is chosen, or else the first.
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
        if self.semantics(call.from).derived_overloads_win {
            self.drop_hidden(&mut ranked, call.from);
        }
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

    /// Drops what the bases of a class declare, if one of its own is sure to fit and is no override.
    fn drop_hidden(&mut self, ranked: &mut SmallVec<[Ranked; 4]>, from: FileId) {
        for own in ranked.clone().into_iter().filter(|it| it.is_certain) {
            let function = own.signature.function;
            let may_be_out_of_reach = function.file != from
                && self.decl(function).flags.intersects(Flags::PRIVATE | Flags::PROTECTED);
            let Some(class) = self.owner_of(function).filter(|_| !may_be_out_of_reach) else {
                continue;
            };
            let bases = self.ancestry(class).into_iter();
            let bases =
                bases.map(|it| self.class_of(it).filter(|it| !self.program.is_prelude(it.file)));
            // It may override a library's method that can't be seen.
            let Some(mut bases) = bases.collect::<Option<Symbols>>() else { continue };
            bases.extend(self.builtin_class(from, Builtin::Object).filter(|&it| it != class));
            let (inherited, rest): (SmallVec<[Ranked; 4]>, _) =
                ranked.iter().copied().partition(|it| {
                    self.owner_of(it.signature.function).is_some_and(|it| bases.contains(&it))
                });
            if !inherited.iter().any(|it| self.overrides(own.signature, it.signature)) {
                *ranked = rest;
            }
        }
    }

    /// Whether the costlier `rival` may be the one, as `best` is not sure to fit.
    fn may_be_meant(&mut self, rival: Ranked, best: Ranked, call: &Call) -> bool {
        if rival.is_certain && rival.cost < cost::DETACHED {
            return true;
        }
        // A default, gathering or extending only counts between functions that both fit.
        (rival.cost == best.cost + 1 || rival.cost >= best.cost + cost::GATHERED)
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
        if matches!(self.kind(actual), Type::External(_, None)) {
            Ty::UNKNOWN
        } else {
            self.as_object(actual)
        }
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
        let explicit = self.explicit_arguments(signature.function, call);
        for (position, argument) in call.arguments.iter().enumerate() {
            let Some(parameter) = self.parameter_for(signature, call, position) else { continue };
            let actual = self.known_argument(argument.value);
            ranked.cost += self.output_mismatch(argument.value, parameter)?;
            let whole = self.written_type_of(parameter).unwrap_or(Ty::UNKNOWN);
            let whole = self.in_signature(whole, signature);
            let whole = self.substitute(whole, &explicit);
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
            ranked.is_certain &= (actual != Ty::UNKNOWN || self.is_root(call.from, target))
                && !cost::is_doubtful(cost);
            ranked.cost += cost;
        }
        if let Some(receiver) =
            signature.receiver.filter(|_| self.is_extension_method(signature.function))
        {
            let first = self.first_parameter(signature.function)?;
            let own = self.parameter_type(signature, first);
            let cost = self.conversion(call.from, receiver, own)?;
            ranked.is_certain &= !cost::is_doubtful(cost);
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
                .is_some_and(|cost| cost < cost::BOXED && !cost::is_doubtful(cost))
        })
    }

    /// The one abstract method of the interface that `ty` is, which a lambda may stand for.
    pub(super) fn functional_method(&mut self, ty: Ty) -> Option<Key> {
        let class = self.class_of(ty).filter(|&it| self.decl(it).kind == DeclKind::Interface)?;
        let ancestors: Symbols =
            self.ancestry(class).into_iter().filter_map(|it| self.class_of(it)).collect();
        let root = self.builtin_class(class.file, Builtin::Object);
        for interface in [class].into_iter().chain(ancestors) {
            let outline = self.outline(interface.file);
            // All objects have some methods, which an interface may repeat.
            let mut left = outline.members_of(interface.decl).iter().filter(|it| {
                outline[it.decl].flags.contains(Flags::ABSTRACT)
                    && root.and_then(|root| self.first_member(root, it.key)).is_none()
            });
            if let Some(first) = left.next() {
                // A prelude does not say which methods have a default.
                let is_alone = left.next().is_none() || self.program.is_prelude(interface.file);
                return is_alone.then_some(first.key);
            }
        }
        None
    }
}

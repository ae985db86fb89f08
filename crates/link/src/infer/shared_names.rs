//! Where methods, fields, classes and companions are all values, which of them a shared name means.

use codefathom_model::{Cause, DeclKind, Flags, Space, Symbol};

use super::{
    Choice, Meaning, Wanted,
    calls::{Call, Signature, Signatures},
    members::{Found, Founds, Source},
};
use crate::Binder;

impl Binder<'_> {
    /// What the name of `class` may stand for, the likelier first: itself, or its companion.
    pub(super) fn class_as_value(
        &mut self,
        class: Symbol,
        found: Found,
        wanted: Wanted<'_>,
        call: &Option<Call>,
    ) -> Founds {
        let stands_for_it = wanted.space == Space::Value && self.decl(class).kind != DeclKind::Enum;
        let companion = self.companion(class).filter(|_| stands_for_it || call.is_some());
        let companion = companion.map(|it| Found::of(Meaning::Decl(it)));
        let order = match (stands_for_it, call) {
            (true, None) => [companion.or(Some(found)), None],
            (true, Some(call)) => {
                [companion.filter(|&it| !self.only_constructs(it, call)), Some(found)]
            }
            (false, _) => [Some(found), companion],
        };
        order.into_iter().flatten().collect()
    }

    /// Whether `call` reaches an abstract method of `companion`. An object leaves none abstract,
    /// so the compiler has filled that one with the construction of the class.
    fn only_constructs(&mut self, companion: Found, call: &Call) -> bool {
        let callee = self.member_type(companion);
        self.choose(callee, call)
            .is_some_and(|it| self.decl(it.function).flags.contains(Flags::ABSTRACT))
    }

    /// What `call` means instead of `factory`, if a class beside `function` has the same name and
    /// may take the arguments. They are overloads of each other.
    pub(super) fn factory_or_class(
        &mut self,
        function: Symbol,
        factory: Found,
        wanted: Wanted<'_>,
        call: &Option<Call>,
    ) -> Option<Found> {
        let written = call.as_ref().filter(|_| wanted.space == Space::Value)?;
        self.decl(function).kind.is_function().then_some(())?;
        let class = self.namesakes(function).into_iter().find(|&it| self.is_called_by_name(it))?;
        let found = Found::of(Meaning::Decl(class));
        let (rival, makers) = self
            .class_as_value(class, found, wanted, call)
            .into_iter()
            .map(|it| (it, self.fitting_signatures(it, written)))
            .find(|(_, makers)| !makers.is_empty())?;
        let mut all = self.fitting_signatures(factory, written);
        if all.is_empty() {
            return Some(rival);
        }
        all.extend(makers.iter().copied());
        match self.best_overload(&all, written)? {
            Choice::Clear(best) => {
                makers.iter().any(|it| it.function == best.function).then_some(rival)
            }
            _ => Some(Found::miss(Cause::UnknownOverload)),
        }
    }

    /// Whether `symbol` is an object, has one, or gets one from the compiler.
    fn is_called_by_name(&mut self, symbol: Symbol) -> bool {
        self.is_singleton(symbol)
            || self.companion(symbol).is_some()
            || (self.decl(symbol).kind == DeclKind::Class && self.first_parameter(symbol).is_some())
    }

    fn fitting_signatures(&mut self, callee: Found, call: &Call) -> Signatures {
        let callee = self.member_type(callee);
        let mut all = self.signatures(call.from, callee, false);
        all.retain(|&mut it| self.takes_count(it, call) && self.may_fit(it, call));
        all
    }

    /// The field that shares its name with the method `found`, unless the overload `fitting`
    /// overrides it.
    pub(super) fn field_in_place_of(
        &mut self,
        fitting: Option<Signature>,
        found: Found,
        wanted: Wanted<'_>,
    ) -> Option<Found> {
        let Source::Member { receiver, .. } = found.source else { return None };
        (wanted.space == Space::Value).then_some(())?;
        let data = self.lookup(receiver, Wanted { space: Space::Data, ..wanted })[0];
        let Meaning::Decl(field) = data.meaning else { return None };
        let is_usable =
            self.decl(field).kind == DeclKind::Field && !self.is_hidden_from(field, wanted);
        let owner = self.owner_of(field).filter(|_| is_usable)?;
        let owner = self.instance(owner);
        let base = fitting.and_then(|it| self.owner_of(it.function));
        base.is_none_or(|it| self.upcast(owner, it).is_some()).then_some(data)
    }
}

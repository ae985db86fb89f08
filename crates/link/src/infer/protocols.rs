//! What syntax gets out of a value: by looping, indexing, awaiting, entering or an operator.

use codefathom_model::{Builtin, DeclKind, Expr, FileId, Flags, Key, Operator, Space};

use super::{
    Meaning, Wanted,
    calls::{Argument, Call, Value},
};
use crate::{
    Binder, Protocol, Semantics,
    memo::Query,
    types::{At, Ty, Type},
};

impl Binder<'_> {
    /// The result of the member through which `ty` takes part in `protocol`, if it has one.
    pub(super) fn through(&mut self, protocol: Protocol, ty: Ty, call: &Call) -> Option<Ty> {
        let wanted = Wanted::special(self.protocol(call.from, protocol)?, call.from);
        let found = self.lookup(ty, wanted);
        if !found.iter().any(|it| matches!(it.meaning, Meaning::Decl(_))) {
            return None;
        }
        let member = self.members_type(&found);
        Some(if wanted.key == Key::INDEX { member } else { self.call_result(member, call) })
    }

    /// Whether the project gives `ty` a member for `protocol`.
    fn takes_part(&mut self, protocol: Protocol, from: FileId, ty: Ty) -> bool {
        self.protocol(from, protocol).is_some_and(|key| {
            let found = self.lookup(ty, Wanted::special(key, from))[0];
            self.in_project(found.meaning).is_some()
        })
    }

    /// The first type argument with which `ty` is an instance of a built-in generic.
    fn argument_as(&mut self, from: FileId, ty: Ty, builtin: Builtin) -> Option<Ty> {
        let class = self.builtin_class(from, builtin)?;
        let ty = match self.kind(ty) {
            Type::Parameter(parameter) => self.bound(parameter),
            _ => self.force(ty),
        };
        let env = self.upcast(ty, class)?;
        Some(self.types.pairs(env).next().map_or(Ty::UNKNOWN, |(_, argument)| argument))
    }

    /// What a loop over a value of type `source` gets.
    pub(super) fn iterated(&mut self, from: FileId, source: Ty) -> Ty {
        self.map_alternatives(source, |this, source| {
            match this.argument_as(from, source, Builtin::Iterable) {
                // Choosing the iterator's signature may ask what the source's items are.
                None | Some(Ty::UNKNOWN) => this.ask_type(Query::Iterated(from, source), |this| {
                    this.through_iterator(from, source)
                }),
                Some(item) => item,
            }
        })
    }

    fn through_iterator(&mut self, from: FileId, source: Ty) -> Ty {
        let call = Call::implied(from, &[]);
        let iterator = self.through(Protocol::Iterate, source, &call);
        let iterator = iterator.or_else(|| self.through(Protocol::IterateAsync, source, &call));
        self.map_alternatives(iterator.unwrap_or(Ty::UNKNOWN), |this, iterator| {
            let item = this.argument_as(from, iterator, Builtin::Iterable);
            item.or_else(|| this.through(Protocol::Next, iterator, &call)).unwrap_or(Ty::UNKNOWN)
        })
    }

    /// The part at `position` of a destructured value.
    pub(super) fn element(&mut self, from: FileId, sequence: Ty, position: usize) -> Ty {
        let sequence = self.force(sequence);
        self.map_alternatives(sequence, |this, sequence| {
            this.fixed_element(from, sequence, position)
                .unwrap_or_else(|| this.iterated(from, sequence))
        })
    }

    /// The part at `position` of a tuple, or of a record that is one.
    fn fixed_element(&mut self, from: FileId, sequence: Ty, position: usize) -> Option<Ty> {
        if let Type::Tuple { items, .. } = self.kind(sequence) {
            return Some(self.types[items].get(position).copied().unwrap_or(Ty::NOTHING));
        }
        let Semantics { classes_are_objects, implicit_receivers, .. } = self.semantics(from);
        let class =
            self.class_of(sequence).filter(|_| classes_are_objects || implicit_receivers)?;
        let body = self.body(class.file);
        let &field = body[body.shape(class.decl).parameters].get(position)?;
        let is_part = self.decl(class.sibling(field)).flags.contains(Flags::GENERATED_PARAMETER);
        let has_own_parts = classes_are_objects
            && [Protocol::Index, Protocol::Iterate]
                .into_iter()
                .any(|it| self.takes_part(it, from, sequence));
        ((classes_are_objects || is_part) && !has_own_parts).then_some(())?;
        let key = self.key_of(class.sibling(field));
        Some(self.type_of_member(sequence, Wanted::special(key, from)))
    }

    /// Whether the class of type `class` is indexed for a value, and not for a generic's instance.
    pub(super) fn has_index(&mut self, from: FileId, class: Ty) -> bool {
        let Type::Class(instance) = self.kind(class) else { return false };
        let marker = self.protocol(from, Protocol::Enumerate);
        marker.is_some_and(|key| {
            matches!(self.lookup(instance, Wanted::special(key, from))[0].meaning, Meaning::Decl(_))
        })
    }

    pub(super) fn indexed(&mut self, from: FileId, object: Ty, index: Ty) -> Ty {
        let object = self.force(object);
        self.map_alternatives(object, |this, object| {
            if let Type::Class(enumeration) = this.kind(object)
                && this.has_index(from, object)
            {
                return enumeration;
            }
            let by_key =
                |this: &mut Self, index| this.keyed(from, object, index).unwrap_or(Ty::UNKNOWN);
            let keyed = this.map_alternatives(index, by_key);
            if keyed.is_known() {
                return keyed;
            }
            // A pointer has the type of what it points to.
            let otherwise = if this.semantics(from).includes_text { object } else { Ty::UNKNOWN };
            this.through(Protocol::Index, object, &Call::implied(from, &[index]))
                .unwrap_or(otherwise)
        })
    }

    /// `object[index]` where the index is a fixed position or a member's name.
    fn keyed(&mut self, from: FileId, object: Ty, index: Ty) -> Option<Ty> {
        let Type::Literal { key, base } = self.kind(index) else { return None };
        if self.class_of(base) == self.builtin_class(from, Builtin::Number) {
            return self.fixed_element(from, object, key.0 as usize);
        }
        let is_record = self
            .class_of(object)
            .is_some_and(|it| !self.body(it.file).shape(it.decl).parameters.is_empty())
            && !self.takes_part(Protocol::Index, from, object);
        let Semantics { is_static, classes_are_objects, .. } = self.semantics(from);
        if is_static {
            return self.associated_type(from, object, key);
        }
        (is_record || !classes_are_objects).then(|| {
            self.type_of_member(object, Wanted { name: "?", ..Wanted::special(key, from) })
        })
    }

    /// The type that `object` has under the name `key`.
    fn associated_type(&mut self, from: FileId, object: Ty, key: Key) -> Option<Ty> {
        (!self.semantics(from).members_in_scope).then_some(())?;
        let found =
            self.lookup(object, Wanted { space: Space::Type, ..Wanted::special(key, from) })[0];
        matches!(found.meaning, Meaning::Decl(it) if self.decl(it).kind == DeclKind::TypeAlias)
            .then(|| {
                let class = self.member_type(found);
                self.instance_of(from, class)
            })
    }

    pub(super) fn awaited(&mut self, from: FileId, future: Ty) -> Ty {
        self.map_alternatives(future, |this, future| {
            match this.argument_as(from, future, Builtin::Future) {
                Some(result) => result,
                None if matches!(this.kind(future), Type::External(..)) => Ty::UNKNOWN,
                None if this.takes_part(Protocol::Await, from, future) => Ty::UNKNOWN,
                None => future,
            }
        })
    }

    pub(super) fn entered(&mut self, from: FileId, context: Ty) -> Ty {
        let call = Call::implied(from, &[]);
        self.map_alternatives(context, |this, context| {
            this.through(Protocol::Enter, context, &call).unwrap_or_else(|| {
                let future = this.through(Protocol::EnterAsync, context, &call);
                future.map_or(Ty::UNKNOWN, |future| this.awaited(from, future))
            })
        })
    }

    pub(super) fn operated(&mut self, operator: Operator, left: Ty, right: At) -> Ty {
        let mut call = Call::implied(right.file, &[]);
        call.arguments.push(Argument { name: None, is_spread: false, value: Value::At(right) });
        self.map_alternatives(left, |this, left| {
            if this.semantics(right.file).is_static {
                let defined = this.through(Protocol::Operator(operator), left, &call);
                return defined.unwrap_or_else(|| this.wider(left, right));
            }
            if this.is_primitive(left) {
                return this.types.widened(left);
            }
            this.through(Protocol::Operator(operator), left, &call).unwrap_or(Ty::UNKNOWN)
        })
    }

    /// The wider of two operands of an arithmetic operator.
    fn wider(&mut self, left: Ty, right: At) -> Ty {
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

//! What a test, by holding or failing, leaves of a type.

use codefathom_model::{Builtin, Cause, DeclKind, Expr, FileId, Flow, FlowId, Space, Test};

use super::{Meaning, Wanted, fits::Fit, flow::narrowed_place};
use crate::{
    Binder,
    memo::Query,
    types::{At, Ty, Type},
};

impl Binder<'_> {
    /// The type of what the test at `point` is about, just after it.
    pub(super) fn narrowed(&mut self, file: FileId, point: FlowId) -> Ty {
        self.ask_type(Query::Narrowed(file, point), |this| {
            let body = this.body(file);
            let Flow::Narrow { subject, test, holds, .. } = body[point] else { return Ty::UNKNOWN };
            let subject = At { file, node: subject };
            let before = this.value(subject.to(narrowed_place(body, subject.node, test)));
            let before = this.force(before);
            let inferred = this.memo.replace_inferred(false);
            let after = this.apply_test(before, subject, test, holds).unwrap_or(before);
            this.memo.replace_inferred(inferred || after != before);
            after
        })
    }

    fn apply_test(&mut self, ty: Ty, subject: At, test: Test, holds: bool) -> Option<Ty> {
        let from = subject.file;
        match test {
            Test::InstanceOf(class) => {
                let class = self.value(subject.to(class));
                let target = self.instance_of(from, class);
                Some(self.narrow_to(from, ty, target, holds))
            }
            Test::SubclassOf(class) => {
                let class = self.value(subject.to(class));
                let (instance, target) =
                    (self.instance_of(from, ty), self.instance_of(from, class));
                let narrowed = self.narrow_to(from, instance, target, true);
                holds.then(|| self.class_type(narrowed))
            }
            Test::Is(builtin) => Some(self.narrow_to_builtin(from, ty, builtin, holds)),
            Test::Has(name) => {
                let names = &self.outline(from).names;
                let wanted =
                    Wanted { key: names.key(name), name: &names[name], space: Space::Value, from };
                self.keeping(ty, |this, member| match this.lookup(member, wanted)[0].meaning {
                    Meaning::Unbound(Cause::NoSuchMember) => !holds,
                    Meaning::Decl(it) => {
                        holds || this.decl(it).flags.contains(codefathom_model::Flags::OPTIONAL)
                    }
                    _ => true,
                })
            }
            Test::Equals(value) => {
                let (Type::Union(_), Expr::Member { name, .. }) =
                    (self.kind(ty), self.expr(subject))
                else {
                    return None;
                };
                let value = Some(self.value(subject.to(value)))
                    .filter(|&it| matches!(self.kind(it), Type::Literal { .. }))?;
                let wanted = Wanted::special(self.outline(from).names.key(name), from);
                self.keeping(ty, |this, member| {
                    let tag = this.type_of_member(member, wanted);
                    if holds {
                        tag != Ty::NOTHING && this.fits(from, value, tag) != Fit::No
                    } else {
                        tag != value
                    }
                })
            }
            Test::Call(call) | Test::Asserted(call) => {
                let target =
                    self.guarded_type(subject.to(call), matches!(test, Test::Asserted(_)))?;
                Some(self.narrow_to(from, ty, target, holds))
            }
        }
    }

    /// The alternatives of `ty` that pass `keeps`, unless none does.
    pub(super) fn keeping(
        &mut self,
        ty: Ty,
        mut keeps: impl FnMut(&mut Self, Ty) -> bool,
    ) -> Option<Ty> {
        let kept =
            self.map_alternatives(
                ty,
                |this, member| if keeps(this, member) { member } else { Ty::NOTHING },
            );
        Some(kept).filter(|&kept| kept != Ty::NOTHING)
    }

    /// The type that the call at `at` vouches for in its first argument, or else in its receiver.
    fn guarded_type(&mut self, at: At, asserts: bool) -> Option<Ty> {
        let (call, callee) = self.call_at(at)?;
        let callee = self.value(callee);
        let signatures = self.signatures(at.file, callee, false);
        signatures.iter().find_map(|&it| self.narrowed_by(it))?;
        let signature = self.choose(callee, &call)?;
        let guard = self.narrowed_by(signature)?;
        if guard.asserts != asserts || guard.parameter != (!call.arguments.is_empty()).then_some(0)
        {
            return None;
        }
        let env = self.infer_arguments(signature, &call, None);
        let target = self.substitute(guard.to, &env);
        Some(self.force(target))
    }

    fn narrow_to(&mut self, from: FileId, ty: Ty, target: Ty, holds: bool) -> Ty {
        if !holds {
            return self.map_alternatives(ty, |this, member| {
                if this.is_subtype(from, member, target) { Ty::NOTHING } else { member }
            });
        }
        if !target.is_known() {
            return if target == Ty::NOTHING { target } else { ty };
        }
        let kept = self.map_alternatives(ty, |this, member| {
            if this.is_subtype(from, member, target) { member } else { Ty::NOTHING }
        });
        let refined = self.map_alternatives(target, |this, target| {
            let is_covered = this
                .types
                .alternatives(kept)
                .into_iter()
                .any(|it| this.is_subtype(from, it, target));
            let may_be = |this: &mut Self, member| {
                this.class_of(member).is_none() || this.is_subtype(from, target, member)
            };
            let is_possible = this.types.alternatives(ty).into_iter().any(|it| may_be(this, it));
            if is_possible && !is_covered { target } else { Ty::NOTHING }
        });
        match self.types.union(&[kept, refined]) {
            // Unrelated classes may still have a common subclass.
            Ty::NOTHING if self.class_of(ty).is_some() => self.types.intersection(&[target, ty]),
            Ty::NOTHING => target,
            narrowed => narrowed,
        }
    }

    /// Whether every value of `ty` is surely one of `target`.
    fn is_subtype(&mut self, from: FileId, ty: Ty, target: Ty) -> bool {
        self.types.alternatives(target).into_iter().any(|target| match self.class_of(target) {
            Some(class) if self.upcast(ty, class).is_some() => {
                !matches!(self.kind(target), Type::Literal { .. }) || ty == target
            }
            Some(class)
                if self.decl(class).kind == DeclKind::Class
                    && !self.program.is_prelude(class.file) =>
            {
                false
            }
            _ => {
                target.is_known()
                    && !matches!(self.kind(target), Type::External(..) | Type::Parameter(_))
                    && self.fits(from, ty, target) == Fit::Yes
            }
        })
    }

    fn narrow_to_builtin(&mut self, from: FileId, ty: Ty, builtin: Builtin, holds: bool) -> Ty {
        let target = self.builtin(from, builtin, &[]);
        let narrowed = self.map_alternatives(ty, |this, member| {
            let is_callable = |this: &mut Self| {
                matches!(this.kind(member), Type::Class(_))
                    || !this.signatures(from, member, false).is_empty()
                    || this.class_of(member) == this.builtin_class(from, Builtin::Function)
            };
            let is_it = match (this.kind(member), builtin) {
                (
                    Type::Unknown | Type::External(..) | Type::Parameter(_),
                    Builtin::Object | Builtin::Function,
                ) => return member,
                (Type::Unknown | Type::External(..) | Type::Parameter(_), _) => {
                    return if holds { target } else { member };
                }
                (_, Builtin::Function) => is_callable(this),
                (_, Builtin::Object) => !this.is_primitive(member) && !is_callable(this),
                _ => this.class_of(member) == this.class_of(target),
            };
            if is_it == holds { member } else { Ty::NOTHING }
        });
        if narrowed == Ty::NOTHING && holds { ty } else { narrowed }
    }
}

//! Types that are computed from others: conditional, indexed and mapped.
//!
//! They are evaluated only when a member or a signature is wanted of them, and come to nothing
//! known where the choice between two branches is not clear.

use codefathom_model::{Builtin, Cause, Expr, Key, Symbol};

use super::{
    Meaning,
    fits::Fit,
    members::{Found, Founds, Search, Source},
    unify::Bindings,
};
use crate::{
    Binder,
    memo::Query,
    types::{At, Env, Ty, Type, Tys},
};

/// How many recursive conditional types may unfold within each other.
const DEEPEST_UNFOLDING: u8 = 6;

impl Binder<'_> {
    /// What `ty` comes to. A mapped type stays as it is, and so does any type that is not computed.
    #[inline]
    pub(super) fn force(&mut self, ty: Ty) -> Ty {
        match self.kind(ty) {
            Type::Computed(..) | Type::Indexed { .. } => self.unfold(ty, 0),
            _ => ty,
        }
    }

    fn unfold(&mut self, ty: Ty, depth: u8) -> Ty {
        let step = match self.kind(ty) {
            Type::Computed(..) | Type::Indexed { .. } if depth == DEEPEST_UNFOLDING => {
                return Ty::UNKNOWN;
            }
            Type::Indexed { object, index } => {
                self.ask_type(Query::Forced(ty), |this| this.indexed_type(object, index))
            }
            Type::Computed(at, env) if matches!(self.expr(at), Expr::Conditional { .. }) => {
                self.ask_type(Query::Forced(ty), |this| this.conditional(at, env))
            }
            _ => return ty,
        };
        self.map_alternatives(step, |this, member| this.unfold(member, depth + 1))
    }

    fn indexed_type(&mut self, object: Ty, index: Ty) -> Ty {
        let (object, index) = (self.force(object), self.force(index));
        let index = match self.kind(index) {
            Type::KeyOf(source) => {
                let keys = self.keys(source, DEEPEST_UNFOLDING);
                if keys.is_empty() { index } else { self.types.union(&keys) }
            }
            _ => index,
        };
        let home = self.types.alternatives(object).into_iter().find_map(|it| match self.kind(it) {
            Type::Computed(at, _) => Some(at.file),
            Type::Parameter(symbol) | Type::Module(symbol) => Some(symbol.file),
            Type::Intersection(list) => {
                self.types[list].iter().find_map(|&it| self.class_of(it)).map(|it| it.file)
            }
            _ => self.class_of(it).map(|class| class.file),
        });
        home.map_or(Ty::UNKNOWN, |file| self.indexed(file, object, index))
    }

    /// The names of the members that `ty` is known to have, as literal types in written order.
    fn keys(&mut self, ty: Ty, depth: u8) -> Tys {
        let ty = self.force(ty);
        let Some(depth) = depth.checked_sub(1) else { return Tys::new() };
        match self.kind(ty) {
            Type::Instance(class, _) if !self.program.is_prelude(class.file) => {
                let base = self.builtin(class.file, Builtin::String, &[]);
                let mut keys = Tys::new();
                for part in self.parts(class) {
                    let mut members = self.outline(part.file).members_of(part.decl).to_vec();
                    members.sort_by_key(|member| member.decl);
                    members.retain(|member| !member.on_class && member.key != Key::INDEX);
                    keys.extend(
                        members
                            .iter()
                            .map(|it| self.types.intern(Type::Literal { key: it.key, base })),
                    );
                }
                keys
            }
            Type::Intersection(list) => {
                self.types.items(list).into_iter().flat_map(|it| self.keys(it, depth)).collect()
            }
            Type::Computed(at, env) => {
                let Expr::Mapped { key, .. } = self.expr(at) else { return Tys::new() };
                let keys = self.bound(Symbol { file: at.file, decl: key });
                let keys = self.substitute_in(keys, env);
                match self.kind(keys) {
                    Type::KeyOf(source) => self.keys(source, depth),
                    _ => self.types.alternatives(keys),
                }
            }
            _ => Tys::new(),
        }
    }

    fn conditional(&mut self, at: At, env: Env) -> Ty {
        let Expr::Conditional { parts, .. } = self.expr(at) else { return Ty::UNKNOWN };
        let &[subject, pattern, yes, no] = &self.body(at.file)[parts] else { return Ty::UNKNOWN };
        let [subject, pattern] = [subject, pattern].map(|node| self.written(at.to(node)));
        let actual = self.substitute_in(subject, env);
        let actual = self.force(actual);
        // A bare type parameter is tested one alternative at a time.
        let distributes = matches!(self.kind(subject), Type::Parameter(_));
        let cases =
            if distributes { self.types.alternatives(actual) } else { Tys::from_slice(&[actual]) };
        let mut results = Tys::new();
        for case in cases {
            let mut known = self.types.items(env);
            if distributes {
                known.insert_from_slice(0, &[subject, case]);
            }
            let mut bindings = Bindings::new(&known, at.file);
            self.unify(pattern, case, &mut bindings);
            let env = bindings.into_env();
            let target = self.substitute(pattern, &env);
            let is_vague = !case.is_known()
                || matches!(self.kind(case), Type::Parameter(_) | Type::External(..));
            let branch = match self.fits(at.file, case, target) {
                _ if is_vague => return Ty::UNKNOWN,
                Fit::Yes => yes,
                Fit::No => no,
                // The other branch of a pattern that extracts something is only its failure.
                Fit::Maybe if env.len() > known.len() => yes,
                Fit::Maybe => return Ty::UNKNOWN,
            };
            let result = self.written(at.to(branch));
            results.push(self.substitute(result, &env));
        }
        self.types.union(&results)
    }

    /// Looks a member up on a mapped type. It means the member that it was mapped from.
    pub(super) fn search_mapped(&mut self, mapped: Ty, search: Search<'_>, out: &mut Founds) {
        let Type::Computed(at, env) = self.kind(mapped) else {
            return out.push(Found::miss(Cause::UnknownReceiver));
        };
        let Expr::Mapped { key, value } = self.expr(at) else {
            return out.push(Found::miss(Cause::UnknownReceiver));
        };
        let key = Symbol { file: at.file, decl: key };
        let (keys, base) = (self.bound(key), self.builtin(at.file, Builtin::String, &[]));
        let keys = self.substitute_in(keys, env);
        let name = self.types.intern(Type::Literal { key: search.wanted.key, base });

        let sources = match self.kind(keys) {
            Type::KeyOf(source) => self.lookup_at_depth(source, search.wanted, search.depth),
            _ if search.wanted.name.is_empty() || self.fits(at.file, name, keys) == Fit::No => {
                return out.push(Found::miss(Cause::NoSuchMember));
            }
            _ => Founds::from_elem(Found::miss(Cause::UnknownReceiver), 1),
        };
        let mut env = self.types.items(env);
        env.insert_from_slice(0, &[self.types.intern(Type::Parameter(key)), name]);
        let value = self.written(at.to(value));
        let value = self.substitute(value, &env);
        let value = self.force(value);
        for found in sources {
            let is_absent =
                value == Ty::NOTHING || found.meaning == Meaning::Unbound(Cause::NoSuchMember);
            out.push(match is_absent {
                true => Found::miss(Cause::NoSuchMember),
                false => Found { source: Source::Typed(value), ..found },
            });
        }
    }
}

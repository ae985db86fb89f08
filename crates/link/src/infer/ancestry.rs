//! Supertypes, in the order that members are looked up in them.

use codefathom_model::{DeclKind, Symbol};
use smallvec::SmallVec;

use crate::{
    Binder,
    memo::Query,
    types::{At, Env, Ty, Type, Tys},
};

/// Longer lines of ancestors end in an unknown one.
const MOST_ANCESTORS: usize = 200;

impl Binder<'_> {
    /// The supertypes of `class`, nearest first, in terms of its own type parameters. For an object
    /// literal, these are the values spread into it.
    pub(crate) fn ancestry(&mut self, class: Symbol) -> Tys {
        let semantics = self.semantics(class.file);
        if semantics.classes_are_open {
            let mut line = self.line_of(class);
            line.retain(|&mut it| self.class_of(it) != Some(class));
            return line;
        }
        let is_merged = semantics.is_static
            || self.decl(class).twin.is_some()
            || self.decl(class).kind == DeclKind::Interface;
        if !is_merged && self.body(class.file).shape(class.decl).bases.is_empty() {
            return Tys::new();
        }
        let line = self.ask_type(Query::Ancestry(class), |this| {
            let mut merged = if semantics.promotes_shallowest {
                this.by_depth(class)
            } else {
                let bases = this.direct_supertypes(class);
                let lines = bases.into_iter().map(|base| this.line_from(base)).collect();
                this.merge(lines)
            };
            merged.retain(|&mut ancestor| this.class_of(ancestor) != Some(class));
            this.packed_line(merged)
        });
        self.unpacked(line)
    }

    pub(super) fn packed_line(&mut self, mut line: Tys) -> Ty {
        if line.len() > MOST_ANCESTORS {
            line.truncate(MOST_ANCESTORS);
            line.push(Ty::UNKNOWN);
        }
        self.packed(&line)
    }

    /// A list of types as one, to be remembered.
    pub(super) fn packed(&mut self, types: &[Ty]) -> Ty {
        let items = self.types.list(types);
        self.types.intern(Type::Tuple { items, base: Ty::UNKNOWN })
    }

    pub(super) fn unpacked(&self, packed: Ty) -> Tys {
        match self.kind(packed) {
            Type::Tuple { items, .. } => self.types.items(items),
            _ => Tys::new(),
        }
    }

    pub(crate) fn direct_supertypes(&mut self, class: Symbol) -> Tys {
        let kind = self.decl(class).kind;
        let takes_values = matches!(kind, DeclKind::Object | DeclKind::Function);
        let is_redefinable = self.semantics(class.file).classes_are_objects;
        let parts = if takes_values || is_redefinable {
            SmallVec::from_slice(&[class])
        } else {
            self.parts(class)
        };
        let (is_static, mut bases) = (self.semantics(class.file).is_static, Tys::new());
        for part in parts {
            let body = self.body(part.file);
            let shape = body.shape(part.decl);
            let inherited = if is_static { &body[shape.interfaces] } else { &[] };
            let env = if is_static && part != class && !inherited.is_empty() {
                self.own_env(part, class)
            } else {
                Env::EMPTY
            };
            for &node in body[shape.bases].iter().chain(inherited) {
                let at = At::within(part, node);
                let base = if takes_values { self.value(at) } else { self.written(at) };
                let base = match (takes_values, self.kind(base)) {
                    // A base that is chosen at run time is most likely the first choice.
                    (false, Type::Union(list)) => {
                        self.memo.infer();
                        self.types[list][0]
                    }
                    _ => base,
                };
                let base = self.substitute_in(base, env);
                bases.extend(Some(base).filter(|&base| base != Ty::NOTHING));
            }
        }
        bases
    }

    /// The last base of `class`, unless that is a mixin.
    pub(super) fn parent_class(&mut self, class: Symbol) -> Ty {
        let body = self.body(class.file);
        let last = body[body.shape(class.decl).bases].last();
        let base = last.map_or(Ty::UNKNOWN, |&node| self.written(At::within(class, node)));
        let is_mixin = self.class_of(base).is_some_and(|it| self.decl(it).kind != DeclKind::Class);
        if is_mixin { Ty::UNKNOWN } else { base }
    }

    /// The type parameters of `part` in terms of those of `class`.
    fn own_env(&mut self, part: Symbol, class: Symbol) -> Env {
        let parameters = self.type_parameters(class);
        let identity = self.zipped(&parameters, &parameters);
        self.env_of_part(part, class, identity)
    }

    /// The types embedded in `class`, then those embedded in them, and so on.
    fn by_depth(&mut self, class: Symbol) -> Tys {
        let mut all = self.direct_supertypes(class);
        let mut next = 0;
        while let Some(&embedded) = all.get(next).filter(|_| all.len() <= MOST_ANCESTORS) {
            next += 1;
            let Type::Instance(inner, env) = self.kind(embedded) else { continue };
            for deeper in self.direct_supertypes(inner) {
                let deeper = self.substitute_in(deeper, env);
                all.extend(Some(deeper).filter(|it| !all.contains(it)));
            }
        }
        all
    }

    /// `base` followed by its own ancestors.
    fn line_from(&mut self, base: Ty) -> Tys {
        let mut line = Tys::from_slice(&[base]);
        if let Type::Instance(class, env) = self.kind(base) {
            line.extend(
                self.ancestry(class).into_iter().map(|ancestor| self.substitute_in(ancestor, env)),
            );
        }
        line
    }

    /// C3 linearisation: each type comes before its supertypes, and bases keep their order. Where
    /// that is impossible, the first base wins.
    fn merge(&mut self, mut lines: Vec<Tys>) -> Tys {
        if lines.len() == 1 {
            return lines.swap_remove(0);
        }
        let length: usize = lines.iter().map(Tys::len).sum();
        self.memo.budget.spend(length * length.min(MOST_ANCESTORS) / 2);
        let is_same = |a: Ty, b: Ty| {
            a == b || self.class_of(a).is_some_and(|it| self.class_of(b) == Some(it))
        };
        let mut merged = Tys::new();
        while merged.len() <= MOST_ANCESTORS {
            lines.retain(|line| !line.is_empty());
            let is_free = |&head: &Ty| {
                !lines.iter().any(|line| line[1..].iter().any(|&it| is_same(it, head)))
            };
            let mut heads = lines.iter().map(|line| line[0]);
            let Some(next) = heads.clone().find(is_free).or_else(|| heads.next()) else { break };
            merged.push(next);
            for line in &mut lines {
                line.retain(|&mut it| !is_same(it, next));
            }
        }
        merged
    }

    /// The class or interface that `ty` is an instance of.
    pub(crate) fn class_of(&self, ty: Ty) -> Option<Symbol> {
        match self.kind(ty) {
            Type::Instance(class, _) | Type::This(class) => Some(class),
            Type::Literal { base, .. } | Type::Tuple { base, .. } => self.class_of(base),
            _ => None,
        }
    }

    /// The arguments with which `ty` is an instance of `target`, if it is one.
    pub(super) fn upcast(&mut self, ty: Ty, target: Symbol) -> Option<Env> {
        let (class, env) = match self.kind(ty) {
            Type::Instance(class, env) => (class, env),
            Type::This(class) => (class, Env::EMPTY),
            Type::Literal { base, .. } | Type::Tuple { base, .. } => {
                return self.upcast(base, target);
            }
            Type::Intersection(list) => {
                return self.types.items(list).into_iter().find_map(|it| self.upcast(it, target));
            }
            _ => return None,
        };
        if class == target {
            return Some(env);
        }
        let ancestor =
            self.ancestry(class).into_iter().find(|&it| self.class_of(it) == Some(target))?;
        let ancestor = self.substitute_in(ancestor, env);
        match self.kind(ancestor) {
            Type::Instance(_, env) => Some(env),
            _ => Some(Env::EMPTY),
        }
    }

    /// Whether `class` has a supertype that can't be seen into.
    pub(crate) fn has_opaque_ancestor(&mut self, class: Symbol) -> bool {
        self.ancestry(class).into_iter().any(|ancestor| self.class_of(ancestor).is_none())
    }

    /// An instance of the metaclass that `class` names or inherits.
    pub(super) fn metaclass(&mut self, class: Symbol) -> Option<Ty> {
        let ancestors: SmallVec<[_; 8]> =
            self.ancestry(class).into_iter().filter_map(|it| self.class_of(it)).collect();
        [class].into_iter().chain(ancestors).find_map(|class| {
            let node = self.body(class.file).shape(class.decl).receiver?;
            (self.decl(class).kind == DeclKind::Class)
                .then(|| self.written(At::within(class, node)))
        })
    }
}

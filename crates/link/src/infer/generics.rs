//! Type parameters, and the substitution of arguments for them.

use codefathom_model::{DeclId, DeclKind, Expr, Flags, Symbol};
use rustc_hash::FxHashSet;

use crate::{
    Binder,
    memo::Query,
    types::{At, Env, Ty, Type, Tys, argument_for},
};

impl Binder<'_> {
    /// The type parameters of a generic: those that it lists, or else those that its bases mention.
    pub(super) fn type_parameters(&mut self, generic: Symbol) -> Tys {
        let body = self.body(generic.file);
        let shape = body.shape(generic.decl);
        let is_implicit =
            !shape.bases.is_empty() && self.semantics(generic.file).classes_are_objects;
        if !shape.type_parameters.is_empty() || !is_implicit {
            let listed = body[shape.type_parameters].iter();
            return listed
                .map(|&decl| self.types.intern(Type::Parameter(generic.sibling(decl))))
                .collect();
        }
        let packed = self.ask_type(Query::Parameters(generic), |this| {
            let mut arguments = Tys::new();
            for &base in &body[shape.bases] {
                if let Expr::Apply { arguments: list, .. } = body[base].expr {
                    arguments.extend(
                        body[list].iter().map(|&node| this.written(At::within(generic, node))),
                    );
                }
            }
            let parameters = this.free_parameters(&arguments);
            this.packed(&parameters)
        });
        self.unpacked(packed)
    }

    /// The type parameters that `types` mention, in order.
    pub(super) fn free_parameters(&self, types: &[Ty]) -> Tys {
        let (mut found, mut seen) = (Tys::new(), FxHashSet::default());
        let mut pending: Tys = types.iter().rev().copied().collect();
        while let Some(ty) = pending.pop() {
            let inner = match self.kind(ty) {
                _ if !self.types.is_open(ty) || !seen.insert(ty) => continue,
                Type::Parameter(_) => {
                    found.push(ty);
                    continue;
                }
                Type::Instance(_, env) => {
                    self.types.pairs(env).map(|(_, argument)| argument).collect()
                }
                Type::Union(list) | Type::Tuple { items: list, .. } => self.types.items(list),
                Type::Class(instance) => Tys::from_slice(&[instance]),
                _ => continue,
            };
            pending.extend(inner.into_iter().rev());
        }
        found
    }

    pub(super) fn zipped(&mut self, parameters: &[Ty], arguments: &[Ty]) -> Env {
        let pairs: Tys =
            parameters.iter().zip(arguments).flat_map(|(&it, &argument)| [it, argument]).collect();
        self.types.list(&pairs)
    }

    /// The environment in which `generic` has `arguments`, and its defaults for the rest.
    pub(super) fn arguments_for(&mut self, generic: Symbol, arguments: &[Ty]) -> Env {
        if self.body(generic.file)[generic.decl].shape.is_none() {
            return Env::EMPTY;
        }
        let mut env = Tys::new();
        for (position, parameter) in self.type_parameters(generic).into_iter().enumerate() {
            let argument =
                arguments.get(position).copied().or_else(|| self.default_of(parameter, &env));
            env.extend([parameter, argument.unwrap_or(Ty::UNKNOWN)]);
        }
        self.types.list(&env)
    }

    /// `env`, and for a class inside a generic one, the parameters that it shares with that.
    pub(super) fn with_outer_parameters(&mut self, class: Symbol, env: Env) -> Env {
        let is_inner = self.semantics(class.file).members_in_scope
            && !self.decl(class).flags.contains(Flags::STATIC);
        let Some(outer) =
            self.parent(class).filter(|&it| is_inner && self.decl(it).kind == DeclKind::Class)
        else {
            return env;
        };
        let mut all = self.types.items(env);
        all.extend(self.type_parameters(outer).into_iter().flat_map(|it| [it, it]));
        self.types.list(&all)
    }

    pub(super) fn default_of(&mut self, parameter: Ty, env: &[Ty]) -> Option<Ty> {
        let Type::Parameter(symbol) = self.kind(parameter) else { return None };
        let default = self.body(symbol.file)[symbol.decl].initial?;
        let default = self.written(At::within(symbol, default));
        Some(self.substitute(default, env))
    }

    /// `env`, which is for the parameters of `from`, for those of `to` in the same positions.
    pub(super) fn renamed(&mut self, env: Env, from: Symbol, to: Symbol) -> Env {
        let (from, to) = (self.type_parameters(from), self.type_parameters(to));
        let arguments: Tys =
            from.iter().map(|&it| argument_for(&self.types[env], it).unwrap_or(it)).collect();
        self.zipped(&to, &arguments)
    }

    #[inline]
    pub(super) fn substitute_in(&mut self, ty: Ty, env: Env) -> Ty {
        if env == Env::EMPTY || !self.types.is_open(ty) {
            return ty;
        }
        self.substitute(ty, &self.types.items(env))
    }

    /// Substitutes `env`, and `receiver` for the `this` of `class`.
    #[inline]
    pub(super) fn substitute_receiver(
        &mut self,
        ty: Ty,
        env: Env,
        class: Symbol,
        receiver: Ty,
    ) -> Ty {
        if !self.types.is_open(ty) {
            return ty;
        }
        let mut env = self.types.items(env);
        env.extend([self.types.intern(Type::This(class)), receiver]);
        self.substitute(ty, &env)
    }

    /// `ty` with each parameter in the flat environment `env` replaced by its argument.
    pub(super) fn substitute(&mut self, ty: Ty, env: &[Ty]) -> Ty {
        if env.is_empty() || !self.types.is_open(ty) {
            return ty;
        }
        let all = |this: &mut Self, list| -> Tys {
            this.types.items(list).into_iter().map(|it| this.substitute(it, env)).collect()
        };
        let kind = match self.kind(ty) {
            Type::Parameter(_) | Type::This(_) => return argument_for(env, ty).unwrap_or(ty),
            Type::Instance(class, own) => {
                let captures = self.decl(class).kind == DeclKind::Object;
                let own = self.compose(own, env, Some(class).filter(|_| captures));
                return self.instance_with(class, own);
            }
            Type::Function { function, env: own, receiver } => Type::Function {
                function,
                env: self.compose(own, env, Some(function)),
                receiver: receiver.map(|it| self.substitute(it, env)),
            },
            Type::Computed(at, own) => {
                let (Expr::Conditional { within, .. } | Expr::Mapped { key: within, .. }) =
                    self.expr(at)
                else {
                    return ty;
                };
                Type::Computed(
                    at,
                    self.compose(own, env, Some(Symbol { file: at.file, decl: within })),
                )
            }
            Type::Class(instance) => {
                let instance = self.substitute(instance, env);
                return self.class_type(instance);
            }
            Type::Union(list) => {
                let members = all(self, list);
                return self.types.union(&members);
            }
            Type::Intersection(list) => {
                let members = all(self, list);
                return self.types.intersection(&members);
            }
            Type::Tuple { items, base } => {
                let items = all(self, items);
                Type::Tuple { items: self.types.list(&items), base: self.substitute(base, env) }
            }
            Type::KeyOf(object) => Type::KeyOf(self.substitute(object, env)),
            Type::Indexed { object, index } => Type::Indexed {
                object: self.substitute(object, env),
                index: self.substitute(index, env),
            },
            _ => return ty,
        };
        self.types.intern(kind)
    }

    /// `own` with `outer` substituted in its arguments. A type that is looked into later also
    /// captures the parts of `outer` that are in scope at its declaration.
    fn compose(&mut self, own: Env, outer: &[Ty], capturing: Option<Symbol>) -> Env {
        let mut env = self.types.items(own);
        for position in (1..env.len()).step_by(2) {
            env[position] = self.substitute(env[position], outer);
        }
        for pair in outer.chunks_exact(2) {
            let is_new = pair[0] != pair[1] && argument_for(&env, pair[0]).is_none();
            if is_new && capturing.is_some_and(|inner| self.is_in_scope(pair[0], inner)) {
                env.extend_from_slice(pair);
            }
        }
        self.types.list(&env)
    }

    fn is_in_scope(&mut self, parameter: Ty, inner: Symbol) -> bool {
        let owner = match self.kind(parameter) {
            Type::Parameter(symbol) => self.parent(symbol).unwrap_or(symbol),
            Type::This(class) => class,
            _ => return false,
        };
        let outline = self.outline(inner.file);
        if owner.decl == DeclId::MODULE {
            // A free-standing type variable is in scope anywhere, but a function's are its own.
            return outline[inner.decl].kind == DeclKind::Signature
                || outline[inner.decl].parent != Some(DeclId::MODULE);
        }
        owner.file == inner.file && outline.ancestors(inner.decl).any(|it| it == owner.decl)
    }
}

//! Written types: annotations, aliases and the bases of classes.

use codefathom_model::{
    Builtin, DeclId, DeclKind, Expr, FileId, Flags, Key, List, Literal, NodeId, Operator, Symbol,
};

use super::{Meaning, members::Source};
use crate::{
    Binder,
    memo::Query,
    types::{At, Env, Ty, Type, Tys},
};

impl Binder<'_> {
    /// The type that the annotation at `at` means.
    pub(crate) fn written(&mut self, at: At) -> Ty {
        match self.expr(at) {
            Expr::Unknown => Ty::UNKNOWN,
            Expr::Literal(literal) => self.literal(at.file, literal),
            expr => self.ask_type(Query::Written(at), |this| this.lower_written(at, expr)),
        }
    }

    fn all_written(&mut self, file: FileId, nodes: List<NodeId>) -> Tys {
        self.body(file)[nodes].iter().map(|&node| self.written(At { file, node })).collect()
    }

    fn lower_written(&mut self, at: At, expr: Expr) -> Ty {
        let file = at.file;
        match expr {
            // A type's own types may depend on its arguments, as `Self::Item` does.
            Expr::Member { .. } if self.semantics(file).is_static && self.is_dependent(at) => {
                let class = self.value(at);
                self.instance_of(file, class)
            }
            Expr::Name { .. } | Expr::Member { .. } | Expr::Module(_) | Expr::Keyword(_) => {
                self.applied(at, &[])
            }
            Expr::Apply { generic, arguments } => {
                let arguments = self.type_arguments(at.to(generic), arguments);
                self.applied(at.to(generic), &arguments)
            }
            Expr::Named { value, .. } => self.written(at.to(value)),
            Expr::Expected => self.expected(at),
            Expr::Index { object, index } if self.semantics(file).classes_are_objects => {
                let arguments = match self.expr(at.to(index)) {
                    Expr::Builtin(Builtin::Tuple, items) => self.all_written(file, items),
                    _ => Tys::from_slice(&[self.written(at.to(index))]),
                };
                self.applied(at.to(object), &arguments)
            }
            Expr::Index { object, index } => {
                let (object, index) = (self.written(at.to(object)), self.written(at.to(index)));
                self.types.intern(Type::Indexed { object, index })
            }
            Expr::Builtin(Builtin::Tuple, items) => {
                let is_spread =
                    |this: &mut Self, node| matches!(this.expr(at.to(node)), Expr::Spread(_));
                let is_fixed = !self.body(file)[items].iter().any(|&node| is_spread(self, node));
                let items = self.all_written(file, items);
                self.tuple(file, &items, is_fixed)
            }
            Expr::Builtin(Builtin::Optional, inner) => {
                // Only a plain value needs a wrapper to be null.
                let inner = self.all_written(file, inner);
                match inner.first() {
                    Some(&inner) if !self.is_plain_value(file, inner) => inner,
                    _ => self.builtin(file, Builtin::Optional, &inner),
                }
            }
            Expr::Builtin(builtin, arguments) => {
                let arguments = self.all_written(file, arguments);
                self.builtin(file, builtin, &arguments)
            }
            Expr::Spread(list) => {
                let list = self.written(at.to(list));
                self.iterated(file, list)
            }
            Expr::Union(members) => {
                let members = self.all_written(file, members);
                self.types.union(&members)
            }
            Expr::Operator { operator: Operator::Or, left, right } | Expr::Either(left, right) => {
                let members = [self.written(at.to(left)), self.written(at.to(right))];
                self.types.union(&members)
            }
            Expr::Intersection(members) => {
                let members = self.all_written(file, members);
                self.types.intersection(&members)
            }
            Expr::Decl(decl) => self.named_type(Symbol { file, decl }, &[]),
            Expr::This { within, .. } => self.receiver(Symbol { file, decl: within }),
            Expr::TypeOf(value) => self.value(at.to(value)),
            Expr::ClassOf(instance) => {
                let instance = self.written(at.to(instance));
                self.class_type(instance)
            }
            Expr::KeyOf(object) => {
                let object = self.written(at.to(object));
                self.types.intern(Type::KeyOf(object))
            }
            Expr::Mapped { .. } | Expr::Conditional { .. } => {
                self.types.intern(Type::Computed(at, Env::EMPTY))
            }
            Expr::Predicate { .. } => self.builtin(file, Builtin::Boolean, &[]),
            // A base class may be any expression.
            _ => {
                let class = self.value(at);
                self.instance_of(file, class)
            }
        }
    }

    /// The arguments of `generic` in order. One that is named after no parameter comes next.
    fn type_arguments(&mut self, generic: At, nodes: List<NodeId>) -> Tys {
        let (outline, body) = (self.outline(generic.file), self.body(generic.file));
        let mut arguments = Tys::new();
        for &node in &body[nodes] {
            let mut position = arguments.len();
            if let Expr::Named { name, .. } = body[node].expr
                && let Meaning::Decl(generic) = self.meaning(generic)
            {
                let (key, other) = (outline.names.key(name), self.body(generic.file));
                let mut parameters = other[other.shape(generic.decl).type_parameters].iter();
                position = parameters
                    .position(|&it| self.key_of(generic.sibling(it)) == key)
                    .unwrap_or(position);
            }
            arguments.resize(arguments.len().max(position + 1), Ty::UNKNOWN);
            arguments[position] = self.written(generic.to(node));
        }
        arguments
    }

    fn is_dependent(&mut self, member: At) -> bool {
        let found = self.members_at(member)[0];
        matches!(found.source, Source::Member { env, .. } if env != Env::EMPTY)
            && found.meaning.decl().is_some_and(|it| self.decl(it).kind == DeclKind::TypeAlias)
    }

    /// The type that the name at `generic` means, with `arguments`.
    fn applied(&mut self, generic: At, arguments: &[Ty]) -> Ty {
        if !matches!(
            self.expr(generic),
            Expr::Name { .. } | Expr::Member { .. } | Expr::Module(_) | Expr::Keyword(_)
        ) {
            return self.written(generic);
        }
        let meaning = self.meaning(generic);
        match self.whole(meaning) {
            Meaning::Decl(symbol) => self.named_type(symbol, arguments),
            Meaning::External(library) => {
                let (names, file) = (&self.outline(generic.file).names, generic.file);
                let name = match self.expr(generic) {
                    Expr::Name { name, .. } | Expr::Member { name, .. }
                        if self.semantics(file).is_static =>
                    {
                        Some(name)
                    }
                    _ => None,
                };
                let like = name
                    .filter(|_| !arguments.is_empty())
                    .and_then(|it| self.rules(file).stand_in(&names[it]));
                if let Some(like) = like.and_then(|it| self.in_prelude(file, it))
                    && self.type_parameters(like).len() >= arguments.len().min(2)
                {
                    self.memo.infer();
                    return self.named_type(like, arguments);
                }
                self.types.intern(Type::External(library, name.map(|it| names.key(it))))
            }
            _ => Ty::UNKNOWN,
        }
    }

    fn named_type(&mut self, symbol: Symbol, arguments: &[Ty]) -> Ty {
        let (decl, definition) = (self.decl(symbol), self.body(symbol.file)[symbol.decl]);
        match decl.kind {
            DeclKind::Class
            | DeclKind::Interface
            | DeclKind::Enum
            | DeclKind::Object
            | DeclKind::Function => {
                let env = self.arguments_for(symbol, arguments);
                let env = self.with_outer_parameters(symbol, env);
                self.instance_with(symbol, env)
            }
            DeclKind::TypeParameter => self.types.intern(Type::Parameter(symbol)),
            DeclKind::Namespace | DeclKind::Module => Ty::UNKNOWN,
            DeclKind::EnumMember | DeclKind::Signature => self.type_of(Meaning::Decl(symbol)),
            DeclKind::TypeAlias => match definition.written {
                Some(node) => self.expand_alias(symbol, node, arguments),
                None => Ty::UNKNOWN,
            },
            // A variable that is assigned a type is an alias of it.
            _ if self.semantics(symbol.file).classes_are_objects
                && decl.kind != DeclKind::Parameter
                && definition.written.is_none()
                && !decl.flags.contains(Flags::ASSIGNED) =>
            {
                definition
                    .initial
                    .map_or(Ty::UNKNOWN, |node| self.expand_alias(symbol, node, arguments))
            }
            _ => {
                let class = self.type_of(Meaning::Decl(symbol));
                self.instance_of(symbol.file, class)
            }
        }
    }

    fn expand_alias(&mut self, alias: Symbol, node: NodeId, arguments: &[Ty]) -> Ty {
        let at = At::within(alias, node);
        let has_parameters = !self.body(alias.file).shape(alias.decl).type_parameters.is_empty();
        if !has_parameters
            && !arguments.is_empty()
            && matches!(self.expr(at), Expr::Name { .. } | Expr::Member { .. } | Expr::Module(_))
        {
            // Another name for a generic takes that generic's arguments.
            let bare = self.written(at);
            return match self.kind(bare) {
                Type::Instance(class, _) if self.decl(class).kind != DeclKind::Object => {
                    self.named_type(class, arguments)
                }
                Type::Nothing | Type::Unknown => bare,
                _ => self.applied(at, arguments),
            };
        }
        let meaning = self.written(at);
        if !self.types.is_open(meaning) {
            return meaning;
        }
        let env = match has_parameters {
            true => self.arguments_for(alias, arguments),
            false => {
                let parameters = self.free_parameters(&[meaning]);
                self.zipped(&parameters, arguments)
            }
        };
        self.substitute_in(meaning, env)
    }

    pub(crate) fn instance(&mut self, class: Symbol) -> Ty {
        self.instance_with(class, Env::EMPTY)
    }

    pub(super) fn instance_with(&mut self, class: Symbol, env: Env) -> Ty {
        match self.decl(class).kind {
            DeclKind::Object => self.types.intern_open(Type::Instance(class, env)),
            _ => self.types.intern(Type::Instance(class, env)),
        }
    }

    /// The type of the class whose instances have the type `instance`.
    pub(super) fn class_type(&mut self, instance: Ty) -> Ty {
        self.map_alternatives(instance, |this, instance| match this.kind(instance) {
            Type::Unknown | Type::External(..) => instance,
            Type::Literal { base, .. } | Type::Tuple { base, .. } => {
                this.types.intern(Type::Class(base))
            }
            _ => this.types.intern(Type::Class(instance)),
        })
    }

    /// The instances of the class, or of the tuple of classes, that has the type `class`.
    pub(super) fn instance_of(&mut self, from: FileId, class: Ty) -> Ty {
        self.map_alternatives(class, |this, class| {
            let class = this.whole_value(class);
            match this.kind(class) {
                Type::Class(instance) => instance,
                Type::Literal { base, .. } if this.semantics(from).is_static => base,
                Type::External(..) => class,
                Type::Function { function, .. } if !this.semantics(from).classes_are_objects => {
                    this.instance(function)
                }
                Type::Tuple { items, .. } => {
                    let instances: Tys = this
                        .types
                        .items(items)
                        .into_iter()
                        .map(|it| this.instance_of(from, it))
                        .collect();
                    this.types.union(&instances)
                }
                _ => match this.signatures(from, class, true).first() {
                    Some(&signature) => this.result_without_arguments(signature),
                    None => Ty::UNKNOWN,
                },
            }
        })
    }

    /// The union of what `map` makes of each alternative of `ty`.
    #[inline]
    pub(super) fn map_alternatives(
        &mut self,
        ty: Ty,
        mut map: impl FnMut(&mut Self, Ty) -> Ty,
    ) -> Ty {
        match self.kind(ty) {
            Type::Nothing => ty,
            Type::Union(list) => {
                let mapped: Tys =
                    self.types.items(list).into_iter().map(|it| map(self, it)).collect();
                self.types.union(&mapped)
            }
            _ => map(self, ty),
        }
    }

    /// The declaration of a built-in type in the language of `file`.
    pub(super) fn builtin_class(&mut self, file: FileId, builtin: Builtin) -> Option<Symbol> {
        let ((module, key), family) = (self.rules(file).builtin(builtin), self.family(file));
        let file = self.program.prelude_file(family, module);
        let decl = self.outline(file).member(DeclId::MODULE, key, false)?;
        Some(Symbol { file, decl })
    }

    /// The prelude's declaration of `name`.
    pub(super) fn in_prelude(&mut self, from: FileId, name: Key) -> Option<Symbol> {
        let files = [self.own_prelude(from), self.program.prelude_file(self.family(from), 0)];
        files
            .into_iter()
            .find_map(|file| self.first_member(Symbol { file, decl: DeclId::MODULE }, name))
    }

    pub(super) fn builtin(&mut self, file: FileId, builtin: Builtin, arguments: &[Ty]) -> Ty {
        let Some(class) = self.builtin_class(file, builtin) else { return Ty::UNKNOWN };
        let env =
            if arguments.is_empty() { Env::EMPTY } else { self.arguments_for(class, arguments) };
        self.types.intern(Type::Instance(class, env))
    }

    /// A tuple of `items`, or if they are not fixed in number, any sequence of them.
    pub(super) fn tuple(&mut self, file: FileId, items: &[Ty], is_fixed: bool) -> Ty {
        let item = self.types.union(items);
        let item = self.types.widened(item);
        let base = self.builtin(file, Builtin::Tuple, &[item]);
        if !is_fixed {
            return base;
        }
        let items = self.types.list(items);
        self.types.intern(Type::Tuple { items, base })
    }

    pub(super) fn literal(&mut self, file: FileId, literal: Literal) -> Ty {
        let (builtin, key) = match literal {
            Literal::Nothing => return Ty::NOTHING,
            Literal::Boolean(value) => (Builtin::Boolean, Some(Key(value.into()))),
            Literal::Integer(value) => (Builtin::Number, Some(Key(value.into()))),
            Literal::Number => (Builtin::Number, None),
            Literal::String(name) => (Builtin::String, Some(self.outline(file).names.key(name))),
            Literal::LongString => (Builtin::String, None),
        };
        let base = self.builtin(file, builtin, &[]);
        key.map_or(base, |key| self.types.intern(Type::Literal { key, base }))
    }

    /// What is known of a type parameter.
    pub(super) fn bound(&mut self, parameter: Symbol) -> Ty {
        let bound = self.body(parameter.file)[parameter.decl].written;
        bound.map_or(Ty::UNKNOWN, |node| self.written(At::within(parameter, node)))
    }
}

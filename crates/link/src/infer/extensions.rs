//! Members that are declared apart from their type: in an `impl` block, beside a Go type, out of
//! line in C++, or in another part of a partial class.

use codefathom_model::{DeclId, DeclKind, Flags, Key, Symbol};

use super::{names::MOST_TWINS, scopes::Symbols, unify::Bindings};
use crate::{
    Binder, Protocol,
    memo::Query,
    shared::Topic,
    types::{At, Env, Ty, Type, Tys},
};

/// More functions of one name in one file than this are not chosen among.
const MOST_OVERLOADS: usize = 256;

/// With more blocks than this, it pays to remember which of them have a member.
const FEW_BLOCKS: usize = 32;

impl Binder<'_> {
    /// The type, or the namespace, that `extension` adds to.
    pub(crate) fn extended(&mut self, extension: Symbol) -> Ty {
        let Some(node) = self.body(extension.file)[extension.decl].written else {
            return Ty::UNKNOWN;
        };
        let at = At::within(extension, node);
        match self.written(at) {
            Ty::UNKNOWN => self.value(at),
            ty => ty,
        }
    }

    /// `class`, its other parts, and the blocks that add to it. Those that implement no interface
    /// come first.
    pub(crate) fn with_extensions(&mut self, class: Symbol) -> Symbols {
        let blocks = Topic::Extension(self.key_of(class));
        let candidates = self.listed(class.file, blocks);
        self.with_extensions_among(class, candidates)
    }

    #[inline]
    fn with_extensions_among(&mut self, class: Symbol, candidates: &[Symbol]) -> Symbols {
        let is_partial = self.decl(class).flags.contains(Flags::PARTIAL);
        if candidates.is_empty() && !is_partial {
            return Symbols::from_slice(&[class]);
        }
        let packed = self.ask_type(Query::Parts(class), |this| {
            let mut parts = Symbols::from_slice(&[class]);
            if is_partial {
                parts.extend(this.partial_parts(class).into_iter().filter(|&it| it != class));
            }
            let mut blocks: Symbols =
                candidates.iter().copied().filter(|&it| this.extends(it, class)).collect();
            blocks.sort_by_key(|&it| !this.body(it.file).shape(it.decl).interfaces.is_empty());
            parts.extend(blocks);
            this.packed_parts(&parts)
        });
        self.unpacked_parts(packed, class)
    }

    /// Those of [`Self::with_extensions`] that have the member `key`, and perhaps others.
    pub(super) fn holders_of(&mut self, class: Symbol, key: Key) -> Symbols {
        let blocks = Topic::Extension(self.key_of(class));
        let candidates = self.listed(class.file, blocks);
        if candidates.len() <= FEW_BLOCKS {
            return self.with_extensions_among(class, candidates);
        }
        let packed = self.ask_type(Query::PartsWith(class, key), |this| {
            let mut parts = this.with_extensions(class);
            parts.retain(|&mut it| this.first_member(it, key).is_some());
            this.packed_parts(&parts)
        });
        self.unpacked_parts(packed, class)
    }

    fn packed_parts(&mut self, parts: &[Symbol]) -> Ty {
        let all: Tys = parts.iter().map(|&it| self.types.intern(Type::Module(it))).collect();
        self.packed(&all)
    }

    fn unpacked_parts(&self, packed: Ty, class: Symbol) -> Symbols {
        let parts = self.unpacked(packed).into_iter().filter_map(|it| match self.kind(it) {
            Type::Module(part) => Some(part),
            _ => None,
        });
        let parts: Symbols = parts.collect();
        if parts.is_empty() { Symbols::from_slice(&[class]) } else { parts }
    }

    fn extends(&mut self, extension: Symbol, class: Symbol) -> bool {
        let extended = self.aside(|this| this.extended(extension));
        // The type may have a twin for another platform, which shares its methods.
        self.class_of(extended)
            .is_some_and(|it| it == class || (it.file != class.file && self.are_twins(it, class)))
    }

    fn are_twins(&mut self, one: Symbol, other: Symbol) -> bool {
        !self.semantics(one.file).includes_text && self.namesakes_in_package(one).contains(&other)
    }

    /// All parts of the partial type `class`, in order.
    pub(crate) fn partial_parts(&mut self, class: Symbol) -> Symbols {
        let arity = self.type_parameters(class).len();
        let mut parts = Symbols::new();
        let (modules, all) = (self.modules(class.file), self.namesakes_in_package(class));
        for &first in all.iter().filter(|it| modules.are_compiled_together(class.file, it.file)) {
            for twin in self
                .outline(first.file)
                .twins(first.decl)
                .take(MOST_TWINS)
                .map(|it| first.sibling(it))
            {
                if self.decl(twin).flags.contains(Flags::PARTIAL)
                    && self.type_parameters(twin).len() == arity
                {
                    parts.push(twin);
                }
            }
        }
        parts
    }

    /// What the type parameters of `part` are, where those of `class` are `env`.
    pub(super) fn env_of_part(&mut self, part: Symbol, class: Symbol, env: Env) -> Env {
        if part == class || (env == Env::EMPTY && self.decl(part).kind == DeclKind::Extension) {
            return env;
        }
        if self.decl(part).kind != DeclKind::Extension {
            return self.renamed(env, class, part);
        }
        if self.semantics(part.file).has_open_types {
            // It uses those of its type.
            return env;
        }
        let (pattern, instance) = (self.extended(part), self.instance_with(class, env));
        let mut bindings = Bindings::new(&[], part.file);
        self.unify(pattern, instance, &mut bindings);
        self.types.list(&bindings.into_env())
    }

    /// Every declaration of the name of `symbol` in its scope, in any file.
    pub(crate) fn namesakes(&mut self, symbol: Symbol) -> Symbols {
        let is_constructor = self.decl(symbol).kind == DeclKind::Constructor;
        let key = self.protocol(symbol.file, Protocol::Construct).filter(|_| is_constructor);
        let (key, owner) = (key.unwrap_or_else(|| self.key_of(symbol)), self.owner_of(symbol));
        let mut firsts = Symbols::from_slice(self.namesakes_in_package(symbol));
        if let Some(block) = self.block_of(symbol)
            && owner.is_none()
            && self.semantics(symbol.file).has_open_types
        {
            firsts = self.added_beside(block, key);
        } else if firsts.is_empty() {
            let holders = owner.map(|it| self.holders_of(it, key)).unwrap_or_default();
            firsts.extend(holders.into_iter().filter_map(|it| self.first_member(it, key)));
        } else {
            // A namespace's function may be defined under its qualified name.
            let holder = self.parent(symbol).unwrap_or(symbol);
            let blocks = Topic::Extension(self.key_of(holder));
            for &block in self.listed(symbol.file, blocks) {
                if self.package_of(holder) == Some(self.extended(block)) {
                    firsts.extend(self.first_member(block, key));
                }
            }
        }
        firsts.extend(Some(symbol).filter(|_| firsts.is_empty()));
        let twins = |first: Symbol| {
            self.outline(first.file)
                .twins(first.decl)
                .take(MOST_OVERLOADS)
                .map(move |it| first.sibling(it))
        };
        firsts.into_iter().flat_map(twins).collect()
    }

    pub(super) fn first_member(&mut self, holder: Symbol, key: Key) -> Option<Symbol> {
        self.outline(holder.file).member(holder.decl, key, false).map(|it| holder.sibling(it))
    }

    /// The type that `member` belongs to, wherever it is declared.
    pub(crate) fn owner_of(&mut self, member: Symbol) -> Option<Symbol> {
        let parent = self.parent(member).filter(|it| it.decl != DeclId::MODULE)?;
        if self.decl(parent).kind != DeclKind::Extension {
            return Some(parent);
        }
        let extended = self.extended(parent);
        self.class_of(extended)
    }
}

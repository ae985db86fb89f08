//! Types that any file may add members to, be they the project's or a library's.

use codefathom_model::{Cause, DeclKind, Expr, FileId, Flags, Key, Space, Symbol};

use super::{
    Meaning, Wanted,
    conversions::cost,
    members::{Found, Source},
    names::MOST_TWINS,
    scopes::Symbols,
    unify::Bindings,
};
use crate::{
    Binder, Topic,
    types::{At, Env, Ty, Type},
};

impl Binder<'_> {
    /// The member among those that `parts` have under one name that suits its use: a value is
    /// wanted for a call, and anything else is only read.
    pub(super) fn fittest_member(
        &mut self,
        parts: &[Symbol],
        wanted: Wanted<'_>,
        on_class: bool,
    ) -> Option<Symbol> {
        let mut namesakes = Symbols::new();
        for &part in parts {
            let outline = self.outline(part.file);
            let first = outline.member(part.decl, wanted.key, false).into_iter();
            let twins = first.flat_map(|it| outline.twins(it)).take(MOST_TWINS);
            namesakes.extend(twins.map(|it| part.sibling(it)));
        }
        namesakes.retain(|&mut it| {
            self.decl(it).kind.is_in(wanted.space) && self.is_visible(it, wanted.from)
        });
        if let [] | [_] = *namesakes {
            return namesakes.first().copied();
        }
        let modules = self.modules(wanted.from);
        namesakes.into_iter().min_by_key(|&it| {
            let decl = self.decl(it);
            let is_called = matches!(decl.kind, DeclKind::Method | DeclKind::Constructor);
            let is_of_class =
                decl.flags.contains(Flags::STATIC) || decl.kind == DeclKind::Constructor;
            // What a type has itself comes before what is added to it.
            let distance = self.block_of(it).map(|_| modules.distance(wanted.from, it.file));
            (is_of_class != on_class, is_called != (wanted.space == Space::Value), distance)
        })
    }

    /// Whether `from` may name `symbol`. A library's parts share what is private.
    pub(super) fn is_visible(&mut self, symbol: Symbol, from: FileId) -> bool {
        let semantics = self.semantics(from);
        symbol.file == from
            || !semantics.has_open_types
            || semantics.has_libraries
            || !self.decl(symbol).flags.contains(Flags::PRIVATE)
    }

    /// The extension that declares `member`.
    pub(super) fn block_of(&mut self, member: Symbol) -> Option<Symbol> {
        self.parent(member).filter(|&it| self.decl(it).kind == DeclKind::Extension)
    }

    /// The receiver inside `block`, which for a type without arguments may be of any subtype.
    pub(super) fn receiver_in_block(&mut self, block: Symbol) -> Ty {
        let extended = self.extended(block);
        match self.kind(extended) {
            Type::Instance(class, Env::EMPTY) if self.semantics(block.file).has_open_types => {
                self.types.intern(Type::This(class))
            }
            _ => extended,
        }
    }

    /// The type whose subtypes the type of the receiver stands for in `member`.
    pub(super) fn self_type_of(&mut self, member: Symbol) -> Option<Symbol> {
        let is_open = self.semantics(member.file).has_open_types;
        is_open.then(|| self.owner_of(member)).flatten().or_else(|| self.parent(member))
    }

    /// Whether the project adds `member` to a type of a library, which may have namesakes of it.
    pub(super) fn is_added_to_library(&mut self, member: Symbol) -> bool {
        self.semantics(member.file).has_open_types
            && self.block_of(member).is_some_and(|block| {
                let extended = self.extended(block);
                self.library_name(extended).is_some()
            })
    }

    /// Whether two types are one. Which import supplies a library's type is only a guess.
    pub(super) fn is_same_type(&mut self, from: FileId, one: Ty, other: Ty) -> bool {
        match (self.kind(one), self.kind(other)) {
            (Type::External(_, Some(one)), Type::External(_, Some(other)))
                if self.semantics(from).has_open_types =>
            {
                one == other
            }
            _ => one == other,
        }
    }

    /// `ty`, which the name at `at` has, with that name if it is a library's type.
    pub(super) fn with_type_name(&mut self, at: At, ty: Ty) -> Ty {
        let (Type::External(library, None), Expr::Name { name, .. } | Expr::Member { name, .. }) =
            (self.kind(ty), self.expr(at))
        else {
            return ty;
        };
        let names = &self.outline(at.file).names;
        if self.semantics(at.file).has_open_types && self.rules(at.file).names_class(&names[name]) {
            return self.types.intern(Type::External(library, Some(names.key(name))));
        }
        ty
    }

    /// The member `wanted` from the extension that fits `receiver` best. A library's supertypes
    /// can't be seen, so an extension of one of its other types is only possible.
    pub(super) fn added_member(&mut self, receiver: Ty, wanted: Wanted<'_>) -> Option<Found> {
        let (receiver, on_class) = match self.kind(receiver) {
            Type::Class(instance) => (instance, true),
            Type::Folder(_) | Type::Module(_) | Type::Unknown | Type::Nothing => return None,
            _ => (receiver, false),
        };
        let modules = self.modules(wanted.from);
        let candidates = self.listed(wanted.from, Topic::Detached(wanted.key)).iter();
        let ranked = candidates.take(MOST_TWINS).filter_map(|&member| {
            let block = self.block_of(member)?;
            let cost = self.aside(|this| this.cost_of_extending(block, receiver, wanted.from))?;
            // A declared conversion applies to an argument, but not to a receiver.
            let is_sure = !(cost::PERHAPS..cost::ROOT).contains(&cost);
            let distance = modules.distance(wanted.from, member.file);
            self.is_visible(member, wanted.from).then_some((!is_sure, cost, distance, block))
        });
        let (is_unsure, _, _, block) = ranked.min()?;
        if is_unsure {
            return Some(Found::miss(Cause::UnknownSupertype));
        }
        let member = self.fittest_member(&[block], wanted, on_class)?;
        let (pattern, mut bindings) = (self.extended(block), Bindings::new(&[], wanted.from));
        self.unify(pattern, receiver, &mut bindings);
        let source =
            Source::Member { env: self.types.list(&bindings.into_env()), receiver, on_class };
        Some(Found { meaning: Meaning::Decl(member), owner: self.class_of(receiver), source })
    }

    fn cost_of_extending(&mut self, block: Symbol, receiver: Ty, from: FileId) -> Option<u32> {
        let extended = self.extended(block);
        let is_foreign = |this: &mut Self, ty| {
            matches!(this.kind(ty), Type::External(..)) || this.library_name(ty).is_some()
        };
        let is_unseen = matches!(self.kind(receiver), Type::External(_, None))
            || (matches!(self.kind(extended), Type::External(..)) && is_foreign(self, receiver));
        let cost = self.conversion(from, receiver, extended);
        let cost = cost.or((is_unseen && is_foreign(self, extended)).then_some(cost::PERHAPS))?;
        Some(if self.is_imported(block, from) { cost } else { cost::PERHAPS })
    }

    /// The first member `key` of each block that adds to the same library's type as `block`.
    pub(super) fn added_beside(&mut self, block: Symbol, key: Key) -> Symbols {
        let (extended, name) = (self.extended(block), self.key_of(block));
        let blocks = self.listed(block.file, Topic::Extension(name)).iter();
        let added = blocks.filter_map(|&it| {
            let (member, other) = (self.first_member(it, key)?, self.extended(it));
            self.is_same_type(block.file, extended, other).then_some(member)
        });
        added.collect()
    }
}

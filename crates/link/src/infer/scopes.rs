//! Names that a file's own scopes leave open: members of the types around them, of packages that
//! span files, and of what those import wholesale.

use std::sync::Arc;

use codefathom_model::{Cause, DeclId, DeclKind, FileId, Flags, Key, Role, Space, Symbol};
use smallvec::SmallVec;

use super::{
    Meaning, Wanted,
    members::{Found, Founds},
    names::MOST_TWINS,
};
use crate::{
    Binder, Module,
    memo::Query,
    shared::{Home, Topic},
    types::{At, Ty, Type},
};

/// How many of a package's files that declare one name are told apart.
const MOST_NAMESAKES: usize = 4096;

pub type Symbols = SmallVec<[Symbol; 4]>;

impl<'a> Binder<'a> {
    /// What the files in the family of `file` contribute to `topic`.
    #[inline]
    pub(crate) fn listed(&mut self, file: FileId, topic: Topic) -> &'a [Symbol] {
        self.program.listed(self.family(file), topic)
    }

    #[inline]
    pub(crate) fn holds(&mut self, file: FileId, topic: Topic) -> bool {
        !self.listed(file, topic).is_empty()
    }

    /// The package whose members `holder` holds.
    pub(super) fn home(&mut self, holder: Symbol) -> Option<&'a Home> {
        self.memo.read(holder.file);
        self.program.home(holder)
    }

    /// What the name at `at`, which no local scope declares, may mean.
    pub(super) fn in_outer_scopes(&mut self, at: At, wanted: Wanted<'_>, role: Role) -> Founds {
        let (outline, semantics) = (self.outline(at.file), self.semantics(at.file));
        let (mut inherited, mut on_class) = (None, false);
        for decl in outline.ancestors(self.body(at.file).owner_of(at.node)) {
            let scope = Symbol { file: at.file, decl };
            on_class |=
                outline[decl].kind.is_function() && outline[decl].flags.contains(Flags::STATIC);
            let found = match outline[decl].kind {
                DeclKind::Class | DeclKind::Interface | DeclKind::Enum | DeclKind::Extension
                    if semantics.has_open_types =>
                {
                    self.in_open_type(scope, wanted, on_class, &mut inherited)
                }
                DeclKind::Module | DeclKind::Namespace => {
                    self.in_namespace(scope, wanted, role).map(Found::of)
                }
                kind if kind.is_function() => self.in_function(scope, wanted).map(Found::of),
                _ if !semantics.members_in_scope => None,
                DeclKind::Class | DeclKind::Interface | DeclKind::Enum => {
                    self.in_class(scope, wanted, &mut inherited)
                }
                DeclKind::Extension => self.around_extended(scope, wanted, role, &mut inherited),
                _ => None,
            };
            if let Some(found) = found {
                if inherited.is_some() && wanted.space == Space::Function {
                    self.memo.infer();
                }
                return Founds::from_elem(found, 1);
            }
        }
        let meaning = self.beyond_scopes(wanted);
        let may_be_added = semantics.has_open_types
            && !matches!(meaning, Meaning::Decl(_))
            && inherited.is_some_and(|it| {
                matches!(it.meaning, Meaning::Decl(_) | Meaning::Unbound(Cause::UnknownSupertype))
            })
            && self.holds(at.file, Topic::Detached(wanted.key));
        let is_better = meaning.is_bound()
            && !may_be_added
            && (wanted.space != Space::Function || matches!(meaning, Meaning::Decl(_)));
        Founds::from_elem(inherited.filter(|_| !is_better).unwrap_or(Found::of(meaning)), 1)
    }

    /// An item that is in scope in the whole of `function`, as its locals are not.
    fn in_function(&mut self, function: Symbol, wanted: Wanted<'_>) -> Option<Meaning> {
        let own = self.outline(function.file).member(function.decl, wanted.key, false);
        let own = own.map(|it| self.settle(function.sibling(it), wanted.space));
        own.filter(|it| *it != Meaning::ABSENT).or_else(|| self.through_globs(function, wanted))
    }

    /// A member of `class`, for a name that is written inside it. The answer is remembered without
    /// the file that asks, so that must be the file of `class`.
    fn in_class(
        &mut self,
        class: Symbol,
        wanted: Wanted<'_>,
        vague: &mut Option<Found>,
    ) -> Option<Found> {
        let this = self.types.intern(Type::This(class));
        // Every mention of a type asks, and only a search of all ancestors can say no.
        if matches!(wanted.space, Space::Type | Space::Generic(_) | Space::Any) {
            let query = Query::InClass(class, wanted.key, wanted.space);
            let meaning = self.ask_meaning(query, |binder| binder.lookup(this, wanted)[0].meaning);
            (meaning != Meaning::Unbound(Cause::NoSuchMember)).then_some(())?;
        }
        self.own_or_inherited(this, wanted, vague)
    }

    /// A member of the type `this`. What a supertype outside the project may supply goes to `vague`.
    fn own_or_inherited(
        &mut self,
        this: Ty,
        wanted: Wanted<'_>,
        vague: &mut Option<Found>,
    ) -> Option<Found> {
        let found = self.lookup(this, wanted)[0];
        match found.meaning {
            Meaning::Decl(_) => return Some(found),
            Meaning::Unbound(Cause::NoSuchMember) => {}
            _ => *vague = vague.or(Some(found)),
        }
        None
    }

    /// A member of the type or extension `scope`, or of the types around the one that it extends.
    fn in_open_type(
        &mut self,
        scope: Symbol,
        wanted: Wanted<'_>,
        on_class: bool,
        vague: &mut Option<Found>,
    ) -> Option<Found> {
        let this = self.receiver(scope);
        let is_block = self.decl(scope).kind == DeclKind::Extension;
        let searched = if on_class { self.class_type(this) } else { this };
        let own = self.own_or_inherited(searched, wanted, vague).filter(|it| {
            !matches!(it.meaning, Meaning::Decl(it) if self.decl(it).kind == DeclKind::Constructor)
        });
        if own.is_some() {
            return own;
        }
        if is_block && let Some(member) = self.fittest_member(&[scope], wanted, on_class) {
            return Some(Found::of(Meaning::Decl(member)));
        }
        // What is added to the type gives way to all that is in scope.
        *vague = self.added_member(searched, wanted).or(*vague);
        let class = self.class_of(this).filter(|_| is_block)?;
        let mut outer = self.outline(class.file).ancestors(class.decl).skip(1);
        outer.find_map(|it| {
            let around = self.receiver(class.sibling(it));
            let around = self.class_type(around);
            self.own_or_inherited(around, wanted, &mut None)
        })
    }

    /// Inside a member that is defined out of line, its type and the scopes around that come first.
    fn around_extended(
        &mut self,
        extension: Symbol,
        wanted: Wanted<'_>,
        role: Role,
        vague: &mut Option<Found>,
    ) -> Option<Found> {
        let extended = self.extended(extension);
        let Some(class) = self.class_of(extended) else {
            let found = self.lookup(extended, wanted)[0];
            return matches!(found.meaning, Meaning::Decl(_)).then_some(found);
        };
        let outline = self.outline(class.file);
        outline.ancestors(class.decl).find_map(|decl| match outline[decl].kind {
            DeclKind::Class => {
                let this = self.types.intern(Type::This(class.sibling(decl)));
                self.own_or_inherited(this, wanted, vague)
            }
            DeclKind::Namespace => {
                let package = &self.home(class.sibling(decl))?.name;
                self.in_package(package, wanted).filter(|_| role != Role::Import).map(Found::of)
            }
            DeclKind::Extension if class.sibling(decl) != extension => {
                self.around_extended(class.sibling(decl), wanted, role, vague)
            }
            _ => None,
        })
    }

    fn in_namespace(&mut self, scope: Symbol, wanted: Wanted<'_>, role: Role) -> Option<Meaning> {
        let home = self.home(scope);
        let declared = self.ask_meaning(Query::InScope(scope, wanted.key, wanted.space), |this| {
            let own = this.outline(scope.file).member(scope.decl, wanted.key, false);
            let own = own.filter(|&it| home.is_none() || !this.is_one_of_many(scope.sibling(it)));
            let own = own
                .map(|it| this.settle(scope.sibling(it), wanted.space))
                .filter(|it| *it != Meaning::ABSENT);
            own.or_else(|| this.in_package(&home?.name, wanted)).unwrap_or(Meaning::ABSENT)
        });
        match declared {
            // An import that is being resolved can't come from another one beside it, unless
            // text is read in order.
            Meaning::ABSENT
                if role == Role::Import
                    && home.is_some()
                    && !self.semantics(scope.file).includes_text =>
            {
                None
            }
            Meaning::ABSENT => self.through_globs(scope, wanted),
            meaning => Some(meaning),
        }
    }

    /// Whether other files may have a say in what a file's own declaration means there.
    fn is_one_of_many(&mut self, symbol: Symbol) -> bool {
        let decl = self.decl(symbol);
        decl.flags.contains(Flags::PARTIAL)
            || (self.semantics(symbol.file).includes_text && decl.kind != DeclKind::Alias)
    }

    /// A member or a subpackage of the package `name`.
    pub(super) fn in_package(&mut self, name: &str, wanted: Wanted<'_>) -> Option<Meaning> {
        let package = Key::of(name);
        let member = self.package_member(package, wanted);
        if member.is_some() || wanted.space == Space::Function {
            return member;
        }
        self.subpackage(name, package, wanted)
    }

    /// The package `wanted` inside the one called `name`, whose key is `package`.
    pub(super) fn subpackage(
        &mut self,
        name: &str,
        package: Key,
        wanted: Wanted<'_>,
    ) -> Option<Meaning> {
        self.holds(wanted.from, Topic::Inner(package, wanted.key)).then(|| {
            let inner = [name, if name.is_empty() { "" } else { "." }, wanted.name].concat();
            Meaning::Folder(self.place(&Module::Folder(Arc::from(inner))))
        })
    }

    fn package_member(&mut self, package: Key, wanted: Wanted<'_>) -> Option<Meaning> {
        let firsts = self.listed(wanted.from, Topic::Member(package, wanted.key));
        if let &[only] = firsts
            && let other = self.settle(only, wanted.space)
            && !matches!(other, Meaning::Decl(_) | Meaning::ABSENT)
        {
            return Some(other);
        }
        let firsts = &firsts[..firsts.len().min(MOST_NAMESAKES)];
        if self.semantics(wanted.from).includes_text {
            return self.among_included(firsts, wanted);
        }
        let candidates = self.candidates(firsts, wanted);
        let (&first, &last) = (candidates.first()?, candidates.last()?);
        if first == last {
            return Some(Meaning::Decl(first));
        }
        // The same name twice in one package is for another platform, or in another project.
        let modules = self.modules(wanted.from);
        let nearest = candidates.iter().min_by_key(|it| modules.distance(wanted.from, it.file))?;
        let is_partial = self.decl(*nearest).flags.contains(Flags::PARTIAL);
        let whole = is_partial.then(|| self.merged_into(*nearest)).flatten();
        Some(Meaning::Decl(whole.unwrap_or(*nearest)))
    }

    /// The declarations that `firsts` and their twins offer for `wanted`.
    fn candidates(&mut self, firsts: &[Symbol], wanted: Wanted<'_>) -> Symbols {
        let offered = |&first| match self.settle(first, wanted.space) {
            Meaning::Decl(symbol) if self.is_visible(symbol, wanted.from) => Some(symbol),
            _ => None,
        };
        firsts.iter().filter_map(offered).collect()
    }

    /// Where files are included as text, a name means what the included files declare.
    fn among_included(&mut self, firsts: &[Symbol], wanted: Wanted<'_>) -> Option<Meaning> {
        let rank = |this: &mut Self, symbol: Symbol| {
            let decl = this.decl(symbol);
            // A function hides a type of its name, and a type's definition says more than its alias.
            let is_hidden = match wanted.space {
                Space::Value => !decl.kind.is_function() && !decl.kind.is_variable(),
                _ => decl.kind == DeclKind::TypeAlias,
            };
            (is_hidden, decl.flags.contains(Flags::MACRO), symbol.file != wanted.from)
        };
        // A common name has thousands of namesakes, whose files need not be read to pass them over.
        let mut near = Symbols::from_slice(firsts);
        near.retain(|it| self.includes(wanted.from, it.file));
        let mut visible = self.candidates(&near, wanted);
        visible.retain(|it| self.includes(wanted.from, it.file));
        if let Some(best) = visible.into_iter().min_by_key(|&it| rank(self, it)) {
            // A prototype of a standard function is there for the platforms that lack it.
            let is_fallback = best.file != wanted.from
                && self.decl(best).flags.contains(Flags::BODILESS)
                && self.decl(best).parent == Some(DeclId::MODULE)
                && self.rules(wanted.from).is_global(wanted.key)
                && self
                    .program
                    .imports(wanted.from)
                    .iter()
                    .any(|it| matches!(it, Module::Standard(_)));
            return (!is_fallback).then_some(Meaning::Decl(best));
        }
        // A header may lean on what its includer has included, and a type may be known by name alone.
        let is_open = |this: &mut Self, it: Symbol| {
            !this.decl(it).flags.intersects(Flags::PRIVATE | Flags::BODILESS)
        };
        let mut open = self.candidates(firsts, wanted);
        open.retain(|&mut it| is_open(self, it));
        let &[only] = &*open else { return None };
        let is_macro = self.decl(only).flags.contains(Flags::MACRO);
        if self.rules(wanted.from).is_global(wanted.key)
            || (is_macro && self.has_library_import(wanted.from))
        {
            return None;
        }
        self.memo.infer();
        Some(Meaning::Decl(only))
    }

    /// Whether `file` is `other`, or includes it at any depth.
    pub(super) fn includes(&mut self, file: FileId, other: FileId) -> bool {
        self.memo.read(file);
        file == other || self.program.included(file).binary_search(&other).is_ok()
    }

    fn has_library_import(&mut self, file: FileId) -> bool {
        self.program
            .imports(file)
            .iter()
            .any(|it| matches!(it, Module::Library(_) | Module::Standard(_)))
    }

    /// A name that nothing around it declares: a package, or something of a library.
    pub(super) fn beyond_scopes(&mut self, wanted: Wanted<'_>) -> Meaning {
        let (from, modules) = (wanted.from, self.modules(wanted.from));
        if self.program.is_prelude(from) {
            return self.free_name(wanted);
        }
        let globs = self.listed(from, Topic::Globs).iter();
        let mut globs =
            globs.filter(|it| modules.are_compiled_together(from, it.file)).take(MOST_TWINS);
        let starts_path = matches!(wanted.space, Space::Type | Space::Any);
        globs
            .find_map(|&holder| self.through_globs(holder, wanted))
            .or_else(|| self.in_package("", wanted))
            .or_else(|| self.named_module(wanted))
            .or_else(|| self.export(modules.path_root(from).filter(|_| starts_path)?, wanted))
            .unwrap_or_else(|| self.free_name(wanted))
    }

    /// The module that goes by `wanted` without an import saying so.
    fn named_module(&mut self, wanted: Wanted<'_>) -> Option<Meaning> {
        let from = wanted.from;
        if let Some(module) = self.modules(from).in_scope(from, wanted.name) {
            return Some(self.module_meaning(from, &module));
        }
        let imported = self.program.imports(from).iter().find(|module| match module {
            Module::Folder(name) => self.holds(from, Topic::Called(Key::of(name), wanted.key)),
            _ => false,
        })?;
        Some(self.module_meaning(from, imported))
    }

    /// The package that the namespace `holder` is a part of.
    pub(super) fn package_of(&mut self, holder: Symbol) -> Option<Ty> {
        let name = &self.home(holder).filter(|_| holder.decl != DeclId::MODULE)?.name;
        let place = self.place(&Module::Folder(Arc::clone(name)));
        Some(self.types.intern(Type::Folder(place)))
    }

    /// The first declaration of the name of `symbol` in each file of its package.
    pub(super) fn namesakes_in_package(&mut self, symbol: Symbol) -> &'a [Symbol] {
        let (key, home) =
            (self.key_of(symbol), self.parent(symbol).and_then(|holder| self.home(holder)));
        home.map_or(&[], |home| self.listed(symbol.file, Topic::Member(home.key, key)))
    }
}

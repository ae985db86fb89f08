//! The search for a member through each form of type, its supertypes and the prelude.

use codefathom_model::{Builtin, Cause, DeclId, DeclKind, FileId, Flags, Key, Symbol};
use smallvec::SmallVec;

use super::{
    Meaning,
    members::{Found, Founds, Search, Source, Wanted},
    names::MOST_TWINS,
};
use crate::{
    Binder, Module, Protocol, Topic,
    types::{At, Env, Place, Ty, Type},
};

/// Types that are made of each other without end are given up after this many steps.
const DEEPEST_LOOKUP: u8 = 12;

impl Binder<'_> {
    /// Adds at least one outcome to `out`.
    pub(super) fn search(&mut self, ty: Ty, search: Search<'_>, out: &mut Founds) {
        // Types may share parts, so that a small one takes long without any read of facts.
        self.memo.budget.spend(1);
        if search.depth > DEEPEST_LOOKUP {
            return out.push(Found::miss(Cause::UnknownReceiver));
        }
        let deeper = Search { depth: search.depth + 1, ..search };
        let through = Search { receiver: search.receiver.or(Some(ty)), ..deeper };
        match self.kind(ty) {
            Type::Unknown | Type::Nothing => out.push(Found::miss(Cause::UnknownReceiver)),
            Type::External(library, Some(name))
                if self.holds(search.wanted.from, Topic::Extension(name)) =>
            {
                let added = self.added_to_library_type(ty, name, through);
                out.push(added.unwrap_or(Found::of(Meaning::External(library))));
            }
            Type::External(library, name) => {
                let shaped = name.is_none().then(|| self.shaped_in_prelude(library, search.wanted));
                out.push(Found::of(shaped.flatten().unwrap_or(Meaning::External(library))));
            }
            Type::Instance(class, env) => self.search_instance(class, env, through, out),
            Type::This(class) => self.search_instance(class, Env::EMPTY, through, out),
            Type::Super { class, .. } if self.semantics(class.file).super_is_last_base => {
                let receiver = Some(self.types.intern(Type::This(class)));
                let parent = self.parent_class(class);
                self.search(parent, Search { receiver, ..deeper }, out);
            }
            Type::Super { class, on_class } => {
                let receiver = Some(self.types.intern(Type::This(class)));
                if !self.search_ancestors(
                    class,
                    Env::EMPTY,
                    Search { receiver, on_class, ..deeper },
                    out,
                ) {
                    self.search_root(class, Search { receiver, ..deeper }, out);
                }
            }
            Type::Class(instance)
                if self.protocol(search.wanted.from, Protocol::Prototype)
                    == Some(search.wanted.key) =>
            {
                out.push(self.builtin_property(search.wanted.from, instance));
            }
            Type::Class(instance) => match self.in_companion(ty, deeper) {
                Some(found) => out.push(found),
                None => {
                    self.search(instance, Search { on_class: true, receiver: None, ..deeper }, out)
                }
            },
            Type::Module(module) => self.search_module(module, deeper, out),
            Type::Folder(place) => {
                let folder = self.module_at(place).clone();
                if let (Module::Folder(name), true) =
                    (&folder, self.has_open_classes(search.wanted.from))
                {
                    return out.push(Found::of(self.in_implied_class(name, search)));
                }
                if let (Module::Folder(name), true) =
                    (&folder, self.semantics(search.wanted.from).is_static)
                {
                    // The global namespace also holds the libraries.
                    let found = self.in_package(name, search.wanted);
                    let found = found
                        .or_else(|| name.is_empty().then(|| self.beyond_scopes(search.wanted)));
                    let found = found.or_else(|| self.in_reopened_library(name, search.wanted));
                    return out.push(Found::of(found.unwrap_or(Meaning::ABSENT)));
                }
                let submodule = self.submodule(search.wanted.from, &folder, search.wanted.name);
                out.push(Found::plain(
                    submodule.unwrap_or(Meaning::Unbound(Cause::MissingModule)),
                    None,
                ));
            }
            Type::Function { function, .. } => self.search_function(function, through, out),
            Type::Parameter(parameter) => {
                let bound = self.bound(parameter);
                self.search(bound, through, out);
            }
            Type::Literal { base, .. } | Type::Tuple { base, .. } => self.search(base, deeper, out),
            Type::KeyOf(_) => {
                let string = self.builtin(search.wanted.from, Builtin::String, &[]);
                self.search(string, deeper, out);
            }
            Type::Union(list) => {
                for member in self.types.items(list) {
                    self.search(member, deeper, out);
                }
            }
            Type::Intersection(list) => self.search_first(&self.types.items(list), through, out),
            Type::Indexed { .. } | Type::Computed(..) => match self.force(ty) {
                forced if forced == ty => self.search_mapped(ty, deeper, out),
                forced => self.search(forced, deeper, out),
            },
        }
    }

    /// Searches each of `types`, and keeps the best outcome: a declaration of the project, then
    /// anything else that was found, then the vaguest miss.
    fn search_first(&mut self, types: &[Ty], search: Search<'_>, out: &mut Founds) {
        let (mut best, mut best_rank) = (Founds::from_elem(Found::miss(Cause::NoSuchMember), 1), 0);
        for &ty in types {
            let mut found = Founds::new();
            self.search(ty, search, &mut found);
            let rank = |found: &Found| match found.meaning {
                Meaning::Decl(symbol) if !self.program.is_prelude(symbol.file) => 4,
                Meaning::Decl(_) => 3,
                _ if found.is_hit() => 2,
                meaning => u8::from(meaning != Meaning::Unbound(Cause::NoSuchMember)),
            };
            match found.iter().map(rank).max().unwrap_or(0) {
                4 => return out.extend(found),
                rank if rank > best_rank => (best, best_rank) = (found, rank),
                _ => {}
            }
        }
        out.extend(best);
    }

    /// A member that the project adds to the library's type `ty`, which is called `name`.
    fn added_to_library_type(&mut self, ty: Ty, name: Key, search: Search<'_>) -> Option<Found> {
        let blocks = self.listed(search.wanted.from, Topic::Extension(name));
        blocks.iter().take(MOST_TWINS).find_map(|&block| {
            let extended = self.extended(block);
            self.is_same_type(block.file, extended, ty).then_some(())?;
            let (body, mut found) = (self.body(block.file), Founds::new());
            found.extend(self.own_member(block, Env::EMPTY, search));
            let shape = body.shape(block.decl);
            for &interface in body[shape.bases].iter().chain(&body[shape.interfaces]) {
                let interface = self.written(At::within(block, interface));
                if self.class_of(interface).is_some() {
                    self.search(interface, search, &mut found);
                }
            }
            found.into_iter().find(|it| self.in_project(it.meaning).is_some())
        })
    }

    /// A static language's prelude is flat: it has each name of its standard library once.
    fn shaped_in_prelude(&mut self, library: Place, wanted: Wanted<'_>) -> Option<Meaning> {
        let is_flat = self.semantics(wanted.from).is_static
            && matches!(self.module_at(library), Module::Standard(_));
        let prelude = self.program.prelude_file(self.family(wanted.from), 0);
        is_flat.then_some(())?;
        let own = Some(self.own_prelude(wanted.from)).filter(|&own| {
            let root = self.program.prelude_name(own).unwrap_or_default();
            own != prelude
                && matches!(self.module_at(library), Module::Standard(it) if it.starts_with(root))
        });
        own.into_iter()
            .chain([prelude])
            .find_map(|it| self.export(it, wanted).filter(|it| it.is_bound()))
    }

    /// A project may add to a package of a library, which keeps its own members.
    fn in_reopened_library(&mut self, package: &str, wanted: Wanted<'_>) -> Option<Meaning> {
        if let Some(library) = self.modules(wanted.from).reopened(package) {
            return Some(Meaning::External(self.place(&library)));
        }
        let root = package.split('.').next()?;
        self.rules(wanted.from).prelude_modules().contains(&root).then_some(())?;
        let library = self.standard_library(wanted.from)?;
        self.shaped_in_prelude(library, wanted).or(Some(Meaning::External(library)))
    }

    /// A member that the companion of the class of type `class` declares or inherits.
    fn in_companion(&mut self, class: Ty, search: Search<'_>) -> Option<Found> {
        let companion = Some(self.as_object(class)).filter(|&it| it != class)?;
        let found = self.lookup_at_depth(companion, search.wanted, search.depth)[0];
        matches!(found.meaning, Meaning::Decl(_)).then_some(found)
    }

    pub(super) fn builtin_property(&mut self, from: FileId, ty: Ty) -> Found {
        let library = self.standard_library(from);
        let meaning = library.map_or(Meaning::Unbound(Cause::NoSuchMember), Meaning::External);
        Found { meaning, owner: None, source: Source::Typed(ty) }
    }

    fn search_module(&mut self, module: Symbol, search: Search<'_>, out: &mut Founds) {
        let wanted = search.wanted;
        if module.decl != DeclId::MODULE {
            let found = self.own_member(module, Env::EMPTY, Search { on_class: true, ..search });
            let found = found.or_else(|| self.through_globs(module, wanted).map(Found::of));
            let library = self.library_of(module.file).map(Meaning::External);
            return out
                .push(found.unwrap_or(Found::plain(library.unwrap_or(Meaning::ABSENT), None)));
        }
        if let Some(meaning) = self.module_member(module.file, wanted, search.role) {
            return out.push(Found::plain(meaning, Some(module)));
        }
        let ty = self.types.intern(Type::Module(module));
        let whole = self.whole_value(ty);
        let is_default = self.protocol(module.file, Protocol::DefaultExport) == Some(wanted.key);
        if whole != ty && !is_default {
            return self.search(whole, search, out);
        }
        out.push(Found::plain(self.missing_export(module.file, wanted), Some(module)));
    }

    fn search_function(&mut self, function: Symbol, search: Search<'_>, out: &mut Founds) {
        let from = search.wanted.from;
        if self.protocol(from, Protocol::Prototype) == Some(search.wanted.key) {
            let instance = self.instance(function);
            return out.push(self.builtin_property(search.wanted.from, instance));
        }
        match self.own_member(function, Env::EMPTY, Search { on_class: true, ..search }) {
            Some(found) => out.push(found),
            None => self.search_builtin(Builtin::Function, function, search, out),
        }
    }

    /// Searches the built-in type that `owner` falls back on. A miss there is `owner`'s own.
    fn search_builtin(
        &mut self,
        builtin: Builtin,
        owner: Symbol,
        search: Search<'_>,
        out: &mut Founds,
    ) {
        let root = self.builtin(search.wanted.from, builtin, &[]);
        let search = Search { on_class: false, ..search };
        let found = match self.kind(root) {
            Type::Instance(root, env) => self.own_member(root, env, search),
            _ => None,
        };
        match found {
            Some(found) => out.push(found),
            None if builtin != Builtin::Object => {
                self.search_builtin(Builtin::Object, owner, search, out)
            }
            // A prelude lists only the members whose types matter.
            None => out.push(match self.library_of(owner.file) {
                Some(library) => Found::plain(Meaning::External(library), None),
                None => Found::miss(Cause::NoSuchMember),
            }),
        }
    }

    fn search_instance(&mut self, class: Symbol, env: Env, search: Search<'_>, out: &mut Founds) {
        if self.semantics(class.file).classes_are_open {
            return out.push(self.search_open(class, env, search));
        }
        if let Some(found) = self.own_member(class, env, search) {
            return out.push(self.unless_spread_over(found, class, env, search));
        }
        let first = out.len();
        if self.search_ancestors(class, env, search, out) {
            for found in &mut out[first..] {
                found.owner = Some(class);
            }
            return;
        }
        if !search.on_class && search.wanted.key != Key::INDEX && !search.wanted.name.is_empty() {
            let signature =
                Search { wanted: Wanted::special(Key::INDEX, search.wanted.from), ..search };
            if let Some(found) = self.own_member(class, env, signature) {
                let item = self.member_type(found);
                return out.push(self.builtin_property(search.wanted.from, item));
            }
        }
        self.search_root(class, search, out);
    }

    /// A property of the object literal `object`, or the one that a later spread surely replaces it by.
    fn unless_spread_over(
        &mut self,
        own: Found,
        object: Symbol,
        env: Env,
        search: Search<'_>,
    ) -> Found {
        if !self.is_flagged(own.meaning, Flags::FALLBACK) {
            return own;
        }
        let mut spread = Founds::new();
        if !self.search_ancestors(object, env, search, &mut spread) {
            return own;
        }
        self.memo.infer();
        let is_sure = !self.is_flagged(spread[0].meaning, Flags::OPTIONAL)
            && self.in_project(spread[0].meaning).is_some();
        if is_sure { spread[0] } else { own }
    }

    /// The last resorts: a class's metaclass, and what all functions or objects have.
    fn search_root(&mut self, class: Symbol, search: Search<'_>, out: &mut Founds) {
        if !search.on_class || self.semantics(class.file).is_static {
            return self.search_builtin(Builtin::Object, class, search, out);
        }
        let receiver = search.receiver.map(|instance| self.types.intern(Type::Class(instance)));
        let search = Search { receiver, on_class: false, ..search };
        match self.metaclass(class) {
            Some(metaclass) => self.search(metaclass, search, out),
            None => self.search_builtin(Builtin::Function, class, search, out),
        }
    }

    /// Searches the supertypes of `class` in order, and says whether that added an outcome.
    fn search_ancestors(
        &mut self,
        class: Symbol,
        env: Env,
        search: Search<'_>,
        out: &mut Founds,
    ) -> bool {
        let mut opaque = None;
        for ancestor in self.ancestry(class) {
            let found = match self.kind(ancestor) {
                Type::Instance(base, _) => {
                    // Most ancestors lack the member, so their arguments are worked out last.
                    if self.own_member(base, Env::EMPTY, search).is_none() {
                        if self.semantics(base.file).members_in_scope {
                            // A prelude lists only the members whose types matter.
                            opaque = opaque.or(self.library_of(base.file).map(Meaning::External));
                        }
                        continue;
                    }
                    let ancestor = self.substitute_in(ancestor, env);
                    let Type::Instance(_, env) = self.kind(ancestor) else { continue };
                    self.own_member(base, env, search).into_iter().collect()
                }
                _ => {
                    let (ancestor, mut found) = (self.substitute_in(ancestor, env), Founds::new());
                    self.search(ancestor, search, &mut found);
                    let is_own = |it: &Found| {
                        matches!(it.meaning, Meaning::Decl(_))
                            || matches!(it.source, Source::Typed(_))
                    };
                    if !found.iter().any(is_own) {
                        let is_vague =
                            |it: &&Found| it.meaning != Meaning::Unbound(Cause::NoSuchMember);
                        opaque = opaque.or(found.iter().find(is_vague).map(|it| it.meaning));
                        continue;
                    }
                    found
                }
            };
            if opaque.is_some() && !self.semantics(class.file).is_static {
                // The supertype that can't be seen into might have had it first.
                self.memo.infer();
            }
            out.extend(found);
            return true;
        }
        let Some(opaque) = opaque else { return false };
        // What every object has is no more likely to come from there than from the root.
        let mut root = Founds::new();
        self.search_builtin(Builtin::Object, class, search, &mut root);
        out.push(match (root[0].meaning, opaque) {
            (Meaning::Decl(_), _) if !search.wanted.name.is_empty() => root[0],
            (_, Meaning::External(_)) => Found::plain(opaque, None),
            _ => Found::miss(Cause::UnknownSupertype),
        });
        true
    }

    /// A member that `owner`, or a declaration merged with it, has in its own table.
    fn own_member(&mut self, owner: Symbol, env: Env, search: Search<'_>) -> Option<Found> {
        let Wanted { key, space, .. } = search.wanted;
        let semantics = self.semantics(owner.file);
        let in_static_table =
            search.on_class && !semantics.classes_are_objects && !semantics.is_static;
        let parts = if self.may_have_parts(owner) && self.decl(owner).kind != DeclKind::Extension {
            if semantics.is_static { self.holders_of(owner, key) } else { self.parts(owner) }
        } else {
            SmallVec::from_slice(&[owner])
        };
        if semantics.has_open_types {
            let member = self.fittest_member(&parts, search.wanted, search.on_class)?;
            let part = self.parent(member)?;
            let env = self.env_of_part(part, owner, env);
            let (receiver, on_class) = (search.receiver.unwrap_or(Ty::UNKNOWN), search.on_class);
            let source = Source::Member { env, receiver, on_class };
            return Some(Found { meaning: Meaning::Decl(member), owner: Some(owner), source });
        }
        for part in parts {
            let outline = self.outline(part.file);
            let member = match outline[part.decl].kind {
                DeclKind::Namespace if search.on_class => outline.member(part.decl, key, false),
                DeclKind::Namespace => None,
                _ => outline.member(part.decl, key, in_static_table),
            };
            let Some(member) = member else { continue };
            let meaning = self.settle(part.sibling(member), space);
            if semantics.is_static && meaning == Meaning::ABSENT {
                continue;
            }
            if outline[part.decl].kind == DeclKind::Namespace {
                return Some(Found::plain(meaning, Some(owner)));
            }
            let env = self.env_of_part(part, owner, env);
            let (receiver, on_class) = (search.receiver.unwrap_or(Ty::UNKNOWN), search.on_class);
            return Some(Found {
                meaning,
                owner: Some(owner),
                source: Source::Member { env, receiver, on_class },
            });
        }
        None
    }
}

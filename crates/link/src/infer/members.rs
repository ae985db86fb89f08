//! Member look-up: which declarations a name means on a type, and what type it has there.

use codefathom_model::{
    Builtin, Cause, DeclId, DeclKind, Expr, FileId, Flags, Key, Role, Space, Symbol,
};
use smallvec::SmallVec;

use super::{Meaning, calls::Call, names::MOST_TWINS};
use crate::{
    Binder, Module, Protocol, Topic,
    types::{At, Env, Place, Ty, Type, Tys},
};

/// Types that are made of each other without end are given up after this many steps.
const DEEPEST_LOOKUP: u8 = 12;

/// A member that is being looked for.
#[derive(Clone, Copy)]
pub struct Wanted<'n> {
    pub key: Key,
    pub name: &'n str,
    pub space: Space,
    /// The file that asks, whose language's rules apply.
    pub from: FileId,
}

impl Wanted<'_> {
    /// A member that a protocol names.
    pub fn special(key: Key, from: FileId) -> Self {
        Self { key, name: "", space: Space::Value, from }
    }
}

/// The outcome of a look-up on one alternative of a type.
#[derive(Clone, Copy)]
pub struct Found {
    pub meaning: Meaning,
    /// The type, class or module that it was looked up on.
    pub owner: Option<Symbol>,
    pub source: Source,
}

/// Where the type of a found member comes from.
#[derive(Clone, Copy)]
pub enum Source {
    /// Its declaration alone.
    Plain,
    /// Its declaration, as a member of `receiver`, or of its class.
    Member { env: Env, receiver: Ty, on_class: bool },
    /// It is already known.
    Typed(Ty),
}

pub type Founds = SmallVec<[Found; 2]>;

impl Found {
    fn plain(meaning: Meaning, owner: Option<Symbol>) -> Self {
        Self { meaning, owner, source: Source::Plain }
    }

    pub fn of(meaning: Meaning) -> Self {
        Self::plain(meaning, None)
    }

    pub fn miss(cause: Cause) -> Self {
        Self::plain(Meaning::Unbound(cause), None)
    }

    fn is_hit(&self) -> bool {
        self.meaning.is_bound() || matches!(self.source, Source::Typed(_))
    }
}

/// A look-up in progress.
#[derive(Clone, Copy)]
pub(super) struct Search<'n> {
    pub wanted: Wanted<'n>,
    role: Role,
    /// What `this` means in the member, if not the type that is being searched.
    receiver: Option<Ty>,
    on_class: bool,
    pub depth: u8,
}

impl Binder<'_> {
    /// What the member at `at`, or the name that no local scope declares, may mean.
    pub(crate) fn members_at(&mut self, at: At) -> Founds {
        if let Expr::Name { name, role, space, .. } = self.expr(at) {
            let names = &self.outline(at.file).names;
            let wanted = Wanted { key: names.key(name), name: &names[name], space, from: at.file };
            return self.in_outer_scopes(at, wanted, role);
        }
        let Expr::Member { object, name, role, space, .. } = self.expr(at) else {
            return Founds::new();
        };
        let names = &self.outline(at.file).names;
        let wanted = Wanted { key: names.key(name), name: &names[name], space, from: at.file };
        let object = at.to(object);
        let receiver = match space {
            Space::Type if !self.semantics(at.file).is_static => self.qualifier(object),
            _ => self.value(object),
        };
        let mut found = Founds::new();
        self.search(
            receiver,
            Search { wanted, role, receiver: None, on_class: false, depth: 0 },
            &mut found,
        );
        if self.semantics(at.file).is_static {
            // A bare name of a library is a type, and nothing extends that.
            let is_type = matches!(
                (self.kind(receiver), self.expr(object)),
                (Type::External(_, None), Expr::Name { .. })
            );
            let better = match found[0].meaning {
                Meaning::Decl(it) if role == Role::Call && self.is_mere_data(it) => {
                    self.detached_method(wanted, receiver)
                }
                Meaning::Decl(_) => None,
                _ if is_type => None,
                _ => self.beyond_type(receiver, wanted, 4),
            };
            found[0] = better.unwrap_or(found[0]);
        }
        if receiver == Ty::UNKNOWN && self.comes_from_missing_module(object) {
            found[0] = Found::miss(Cause::MissingModule);
        }
        found
    }

    /// Whether `member` is a field or property that can't be called.
    fn is_mere_data(&mut self, member: Symbol) -> bool {
        matches!(self.decl(member).kind, DeclKind::Field | DeclKind::Getter) && {
            let ty = self.type_of(Meaning::Decl(member));
            self.class_of(ty).is_some() && self.signatures(member.file, ty, false).is_empty()
        }
    }

    /// A member that `receiver` lacks itself: an extension method, or one of what it points to.
    fn beyond_type(&mut self, receiver: Ty, wanted: Wanted<'_>, depth: u8) -> Option<Found> {
        if !receiver.is_known()
            || matches!(self.kind(receiver), Type::Class(_) | Type::Folder(_) | Type::Module(_))
        {
            return None;
        }
        let call = Call::implied(wanted.from, &[]);
        if let Some(target) = self.through(Protocol::Dereference, receiver, &call) {
            let found = self.lookup(target, wanted)[0];
            return match found.meaning {
                Meaning::Decl(_) => Some(found),
                _ => self
                    .beyond_type(target, wanted, depth.checked_sub(1)?)
                    .filter(|it| matches!(it.meaning, Meaning::Decl(_)))
                    .or_else(|| self.detached_method(wanted, receiver))
                    .or(Some(found)),
            };
        }
        self.detached_method(wanted, receiver).filter(|_| wanted.space != Space::Data)
    }

    fn comes_from_missing_module(&mut self, object: At) -> bool {
        matches!(self.expr(object), Expr::Module(_) | Expr::Name { .. })
            && self.meaning(object) == Meaning::Unbound(Cause::MissingModule)
    }

    /// The namespace, module or enum before the dot in a type's name.
    fn qualifier(&mut self, at: At) -> Ty {
        match self.meaning(at) {
            Meaning::Decl(symbol) if self.decl(symbol).kind != DeclKind::Module => {
                self.types.intern(Type::Module(symbol))
            }
            other => self.type_of(other),
        }
    }

    /// The member `wanted` of each alternative of `ty`. Never empty.
    pub(crate) fn lookup(&mut self, ty: Ty, wanted: Wanted<'_>) -> Founds {
        self.lookup_at_depth(ty, wanted, 0)
    }

    pub(super) fn lookup_at_depth(&mut self, ty: Ty, wanted: Wanted<'_>, depth: u8) -> Founds {
        let mut found = Founds::new();
        self.search(
            ty,
            Search { wanted, role: Role::Read, receiver: None, on_class: false, depth },
            &mut found,
        );
        found
    }

    /// Adds at least one outcome to `out`.
    fn search(&mut self, ty: Ty, search: Search<'_>, out: &mut Founds) {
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
                out.push(self.builtin_property(instance, search));
            }
            Type::Class(instance) => {
                self.search(instance, Search { on_class: true, receiver: None, ..deeper }, out)
            }
            Type::Module(module) => self.search_module(module, deeper, out),
            Type::Folder(place) => {
                let folder = self.module_at(place).clone();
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
        self.listed(search.wanted.from, Topic::Extension(name)).iter().take(MOST_TWINS).find_map(|&block| {
(self.extended(block) == ty).then_some(())?;
let (body, mut found) = (self.body(block.file), Founds::new());
found.extend(self.own_member(block, Env::EMPTY, search));
for &interface in &body[body.shape(block.decl).interfaces] {
let interface = self.written(At::within(block, interface));
if self.class_of(interface).is_some() {
self.search(interface, search, &mut found);
}
}
found.into_iter().find(|it| matches!(it.meaning, Meaning::Decl(it) if !self.program.is_prelude(it.file)))
})
    }

    /// A static language's prelude is flat: it has each name of its standard library once.
    fn shaped_in_prelude(&mut self, library: Place, wanted: Wanted<'_>) -> Option<Meaning> {
        let is_flat = self.semantics(wanted.from).is_static
            && matches!(self.module_at(library), Module::Standard(_));
        let prelude = self.program.prelude_file(self.family(wanted.from), 0);
        is_flat.then(|| self.export(prelude, wanted)).flatten().filter(|it| it.is_bound())
    }

    /// A project may add to a package of the standard library, which keeps its own members.
    fn in_reopened_library(&mut self, package: &str, wanted: Wanted<'_>) -> Option<Meaning> {
        let root = package.split('.').next()?;
        self.rules(wanted.from).prelude_modules().contains(&root).then_some(())?;
        let library = self.standard_library(wanted.from)?;
        self.shaped_in_prelude(library, wanted).or(Some(Meaning::External(library)))
    }

    fn builtin_property(&mut self, ty: Ty, search: Search<'_>) -> Found {
        let library = self.standard_library(search.wanted.from);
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
            return out.push(self.builtin_property(instance, search));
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
                return out.push(self.builtin_property(item, search));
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
        if !matches!(own.meaning, Meaning::Decl(it) if self.decl(it).flags.contains(Flags::FALLBACK))
        {
            return own;
        }
        let mut spread = Founds::new();
        if !self.search_ancestors(object, env, search, &mut spread) {
            return own;
        }
        self.memo.infer();
        let is_sure = matches!(spread[0].meaning, Meaning::Decl(it) if !self.decl(it).flags.contains(Flags::OPTIONAL) && !self.program.is_prelude(it.file));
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

    /// The type of the member `wanted` of `ty`.
    pub(crate) fn type_of_member(&mut self, ty: Ty, wanted: Wanted<'_>) -> Ty {
        let found = self.lookup(ty, wanted);
        self.members_type(&found)
    }

    pub(super) fn members_type(&mut self, found: &[Found]) -> Ty {
        // An alternative that lacks the member has been ruled out by whoever wrote the code.
        let has_it = |found: &&Found| found.meaning != Meaning::Unbound(Cause::NoSuchMember);
        let types: Tys =
            found.iter().filter(has_it).map(|&found| self.member_type(found)).collect();
        let direct = found.iter().filter(|it| !has_it(it)).filter_map(|it| match it.source {
            Source::Typed(ty) => Some(ty),
            _ => None,
        });
        let types: Tys = types.into_iter().chain(direct).collect();
        if types.is_empty() { Ty::UNKNOWN } else { self.types.union(&types) }
    }

    pub(super) fn member_type(&mut self, found: Found) -> Ty {
        let (Source::Member { env, receiver, on_class }, Meaning::Decl(member)) =
            (found.source, found.meaning)
        else {
            return if let Source::Typed(ty) = found.source {
                ty
            } else {
                self.type_of(found.meaning)
            };
        };
        let decl = self.decl(member);
        let (declared, owner) =
            (self.type_of(found.meaning), self.parent(member).unwrap_or(member));
        if let Type::Function { function, env: Env::EMPTY, receiver: None } = self.kind(declared)
            && (function == member || self.parent(function) == Some(owner))
        {
            let takes_class = self.decl(function).flags.contains(Flags::CLASS_METHOD)
                || (self.semantics(member.file).is_static && !self.has_receiver(function));
            let receiver = Some(receiver).filter(|_| !on_class || takes_class);
            return self.types.intern(Type::Function { function, env, receiver });
        }
        let ty = self.substitute_receiver(declared, env, owner, receiver);
        if decl.kind == DeclKind::Field && !decl.flags.contains(Flags::ASSIGNED) {
            return self.read_from_class(ty, member, receiver, on_class);
        }
        ty
    }

    /// The constructor that runs for a new instance of the type `instance`.
    pub(crate) fn constructor(&mut self, from: FileId, instance: Ty) -> Option<Symbol> {
        let wanted = Wanted::special(self.protocol(from, Protocol::Construct)?, from);
        match self.lookup(instance, wanted)[0].meaning {
            Meaning::Decl(symbol) if self.decl(symbol).kind == DeclKind::Constructor => {
                Some(symbol)
            }
            _ => None,
        }
    }
}

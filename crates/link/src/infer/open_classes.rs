//! Where classes are open: the order of ancestors, and the search for a method among them.
//!
//! A class's `bases` are its mixins and then its superclass, in the order of look-up. Those that
//! come before the class itself are named arguments. Its `receiver` is what the class itself, as an
//! object, is extended by. A mixin is a class that goes by another word.

use codefathom_model::{
    Builtin, Cause, DeclKind, Expr, Flags, Key, Member, Relation, RelationKind, Role, Space, Symbol,
};

use super::{
    Meaning, Wanted,
    calls::Call,
    members::{Found, Search, Source},
    names::MOST_TWINS,
    scopes::Symbols,
};
use crate::{
    Binder, Module, Protocol, Topic,
    memo::Query,
    types::{At, Env, Ty, Type, Tys},
};

/// How many files that define one method are chosen among.
const MOST_DEFINITIONS: usize = 256;

impl Binder<'_> {
    /// `class` and its ancestors, in the order that methods are looked up in them.
    pub(super) fn line_of(&mut self, class: Symbol) -> Tys {
        let packed = self.ask_type(Query::Ancestry(class), |this| {
            let (mut before, mut after, mut inherited) = (Tys::new(), Tys::new(), Tys::new());
            for part in this.parts_with_heritage(class) {
                let body = this.body(part.file);
                for &node in &body[body.shape(part.decl).bases] {
                    let base = this.aside(|this| this.written(At::within(part, node)));
                    let is_superclass = this.class_of(base).is_some_and(|it| !this.is_mixin(it));
                    let side = match body[node].expr {
                        Expr::Named { .. } => &mut before,
                        _ if is_superclass => &mut inherited,
                        _ => &mut after,
                    };
                    side.extend(this.line_from_type(base));
                }
            }
            let own = this.instance(class);
            let all = before.into_iter().chain([own]).chain(after).chain(inherited);
            // A mixin that a superclass has already keeps its place there.
            let mut line = Tys::new();
            for ancestor in all.rev().filter(|&it| it != Ty::NOTHING) {
                line.extend(Some(ancestor).filter(|it| !line.contains(it)));
            }
            line.reverse();
            this.packed_line(line)
        });
        self.unpacked(packed)
    }

    fn line_from_type(&mut self, ty: Ty) -> Tys {
        let Type::Instance(class, env) = self.kind(ty) else { return Tys::from_slice(&[ty]) };
        let line = self.line_of(class).into_iter();
        line.map(
            |it| if self.class_of(it) == Some(class) { ty } else { self.substitute_in(it, env) },
        )
        .collect()
    }

    /// The parts of `class` that have a superclass or mixins. Each is listed as an extension.
    fn parts_with_heritage(&mut self, class: Symbol) -> Symbols {
        let Some(home) = self.home(class) else { return Symbols::from_slice(&[class]) };
        let name = self.key_of(class);
        let namesakes = self.listed(class.file, Topic::Extension(name)).iter().copied();
        namesakes.filter(|&it| self.home(it).is_some_and(|it| it.key == home.key)).collect()
    }

    fn is_mixin(&mut self, class: Symbol) -> bool {
        self.decl(class).flags.contains(Flags::OTHER_WORD)
    }

    /// The member that `search` wants of an instance of `class`, or of that class itself.
    pub(super) fn search_open(&mut self, class: Symbol, env: Env, search: Search<'_>) -> Found {
        let mut wanted = search.wanted;
        if wanted.space == Space::Any {
            let found = self.inherited_constant(class, wanted);
            let found = found.or_else(|| self.library_of(class.file).map(Meaning::External));
            let found = found.or_else(|| {
                let full_name = &self.home(class)?.name;
                self.library_around(full_name, wanted.from)
            });
            return Found::plain(found.unwrap_or(Meaning::ABSENT), Some(class));
        }
        if search.role == Role::Write && wanted.space == Space::Value {
            wanted.key = Key::of(&[wanted.name, "="].concat());
        }
        let (own, search) = (self.instance_with(class, env), Search { wanted, ..search });
        let line = self.line_from_type(own);
        let found = self.along(&line, search).unwrap_or_else(|| self.beyond_line(&line, search));
        Found { owner: Some(class), ..found }
    }

    /// What `super` runs in the method `within`.
    pub(crate) fn next_method(&mut self, within: Symbol) -> Found {
        let (outline, decl) = (self.outline(within.file), self.decl(within));
        let class = self.parent(within).filter(|_| decl.kind.is_function());
        let Some(class) = class.filter(|&it| self.decl(it).kind == DeclKind::Class) else {
            return Found::miss(Cause::UnknownReceiver);
        };
        let name = outline.name_of(within.decl);
        let ending = if decl.kind == DeclKind::Setter { "=" } else { "" };
        let wanted =
            Wanted { name, ..Wanted::special(Key::of(&[name, ending].concat()), within.file) };
        let (receiver, on_class) =
            (self.types.intern(Type::This(class)), decl.flags.contains(Flags::STATIC));
        let search =
            Search { wanted, role: Role::Call, receiver: Some(receiver), on_class, depth: 0 };
        let line = self.line_of(class);
        let own = line.iter().position(|&it| self.class_of(it) == Some(class));
        let above = &line[own.map_or(line.len(), |it| it + 1)..];
        let extended = on_class.then(|| self.in_extensions(class, search)).flatten();
        extended.or_else(|| self.along(above, search)).unwrap_or_else(|| {
            match self.is_mixin(class) {
                true => Found::miss(Cause::UnknownSupertype),
                false => self.beyond_line(above, search),
            }
        })
    }

    fn along(&mut self, line: &[Ty], search: Search<'_>) -> Option<Found> {
        let mut has_passed_unknown = false;
        for (position, &ancestor) in line.iter().enumerate() {
            let Type::Instance(class, env) = self.kind(ancestor) else {
                has_passed_unknown = true;
                continue;
            };
            let found = if !search.on_class {
                self.method_in(class, env, search)
            } else if position > 0 && self.is_mixin(class) {
                self.on_class_side(class, search)
            } else {
                self.method_in(class, env, search).or_else(|| self.in_extensions(class, search))
            };
            if found.is_some() {
                if has_passed_unknown {
                    self.memo.infer();
                }
                return found;
            }
        }
        None
    }

    /// A method of one of the mixins that extend `class` itself.
    fn in_extensions(&mut self, class: Symbol, search: Search<'_>) -> Option<Found> {
        self.parts_with_heritage(class).into_iter().find_map(|part| {
            let node = self.body(part.file).shape(part.decl).receiver?;
            let mixins = self.aside(|this| this.written(At::within(part, node)));
            self.types.alternatives(mixins).into_iter().find_map(|it| self.in_extension(it, search))
        })
    }

    fn in_extension(&mut self, mixin: Ty, search: Search<'_>) -> Option<Found> {
        let (line, receiver) =
            (self.line_from_type(mixin), search.receiver.map(|it| self.class_type(it)));
        self.along(&line, Search { receiver, on_class: false, ..search })
    }

    /// A method that `mixin`, by custom, gives to each class that includes it.
    fn on_class_side(&mut self, mixin: Symbol, search: Search<'_>) -> Option<Found> {
        let key = self.protocol(search.wanted.from, Protocol::ClassSide)?;
        let package = self.home(mixin)?.key;
        let side = *self.listed(mixin.file, Topic::Member(package, key)).first()?;
        let side = self.instance(side);
        self.in_extension(side, search).inspect(|_| self.memo.infer())
    }

    /// A method, or a variable, in any part of `class`.
    fn method_in(&mut self, class: Symbol, env: Env, search: Search<'_>) -> Option<Found> {
        let package = match self.home(class) {
            Some(home) => Some(home.key),
            // A project may add to the classes of the prelude.
            None => self.program.is_prelude(class.file).then(|| self.key_of(class)),
        };
        let method = package.and_then(|it| self.method_in_package(it, search));
        let method = method.or_else(|| self.fitting(class, search))?;
        let receiver = search.receiver.unwrap_or(Ty::UNKNOWN);
        // Even a class's own method is bound to a receiver, of which it may make an instance.
        let source = Source::Member { env, receiver, on_class: false };
        Some(Found { meaning: Meaning::Decl(method), owner: Some(class), source })
    }

    pub(super) fn method_in_package(&mut self, package: Key, search: Search<'_>) -> Option<Symbol> {
        let Wanted { key, from, space, .. } = search.wanted;
        let listed = self.listed(from, Topic::Member(package, key)).iter().take(MOST_DEFINITIONS);
        let mut all: Symbols = listed
            .filter_map(|&it| self.parent(it).and_then(|part| self.fitting(part, search)))
            .collect();
        all.dedup();
        if all.len() > 1 && space != Space::Data {
            // The last to be loaded wins, and nothing says which that is.
            self.memo.infer();
        }
        let modules = self.modules(from);
        all.into_iter().min_by_key(|it| modules.distance(from, it.file))
    }

    /// The member in the table of `part` that takes as many arguments as are given.
    fn fitting(&mut self, part: Symbol, search: Search<'_>) -> Option<Symbol> {
        let outline = self.outline(part.file);
        let first = outline.member(part.decl, search.wanted.key, search.on_class)?;
        let mut twins = outline.twins(first).take(MOST_DEFINITIONS).map(|it| part.sibling(it));
        match search.wanted.space {
            Space::Arity(count) => twins.find(|&it| {
                let is_hidden = outline[it.decl].flags.contains(Flags::PRIVATE)
                    && it.file != search.wanted.from;
                !is_hidden && self.takes_arity(it, count.into())
            }),
            Space::Data => twins.next(),
            _ => twins.find(|it| outline[it.decl].kind.is_function()),
        }
    }

    fn takes_arity(&mut self, function: Symbol, count: usize) -> bool {
        let (outline, body) = (self.outline(function.file), self.body(function.file));
        let parameters = &body[body.shape(function.decl).parameters];
        let required =
            parameters.iter().filter(|&&it| !outline[it].flags.contains(Flags::OPTIONAL));
        outline[function.decl].kind.is_function()
            && (required.count()..=parameters.len()).contains(&count)
    }

    /// The last resorts, for a member that no ancestor in `line` declares.
    fn beyond_line(&mut self, line: &[Ty], search: Search<'_>) -> Found {
        let (from, receiver) = (search.wanted.from, search.receiver.unwrap_or(Ty::UNKNOWN));
        let standard = self.standard_library(from).map_or(Meaning::ABSENT, Meaning::External);
        if search.wanted.space == Space::Data {
            return Found::miss(Cause::NoSuchMember);
        }
        if search.on_class && search.role == Role::New {
            let meaning = self.constructor(from, receiver).map_or(standard, Meaning::Decl);
            return Found {
                meaning,
                owner: None,
                source: Source::Typed(self.class_type(receiver)),
            };
        }
        let root = self.builtin_class(from, Builtin::Object);
        let as_object = Search {
            receiver: Some(if search.on_class { self.class_type(receiver) } else { receiver }),
            on_class: false,
            ..search
        };
        if let Some(found) = root.and_then(|it| self.method_in(it, Env::EMPTY, as_object)) {
            return found;
        }
        let is_root = root.is_some() && self.class_of(receiver) == root;
        let library = line.iter().filter(|_| !is_root).find_map(|&it| match self.kind(it) {
            Type::External(library, _) => Some(Meaning::External(library)),
            Type::Instance(class, _) => self.library_of(class.file).map(Meaning::External),
            _ => Some(Meaning::ABSENT),
        });
        let is_global = self.rules(from).is_global(search.wanted.key);
        if let Some(function) =
            self.top_function(is_root || library.is_none(), is_global, as_object)
        {
            return Found::of(Meaning::Decl(function));
        }
        match library {
            _ if is_global => Found::of(standard),
            Some(Meaning::External(place))
                if matches!(self.module_at(place), Module::Standard(_)) =>
            {
                self.forwarded(receiver, search).unwrap_or(Found::of(Meaning::External(place)))
            }
            // Any file may add to a library's class, in ways that can't be followed.
            Some(_) => Found::miss(Cause::UnknownSupertype),
            None if is_root => Found::miss(Cause::UnknownReceiver),
            None => Found::miss(Cause::NoSuchMember),
        }
    }

    /// A function at the top of a file, which every object has. That of another file counts only if
    /// nothing else can be meant.
    fn top_function(
        &mut self,
        is_closed: bool,
        is_global: bool,
        search: Search<'_>,
    ) -> Option<Symbol> {
        let Wanted { from, key, .. } = search.wanted;
        let all = self.listed(from, Topic::Member(Key::of(""), key));
        let function = match (all.iter().find(|it| it.file == from), all) {
            (Some(&own), _) => own,
            (None, &[only]) if is_closed && !is_global => only,
            _ => return None,
        };
        self.decl(function).kind.is_function().then_some(())?;
        if function.file != from || !is_closed {
            self.memo.infer();
        }
        Some(function)
    }

    /// A method of the class to which a prelude's `receiver` hands the calls that it lacks.
    fn forwarded(&mut self, receiver: Ty, search: Search<'_>) -> Option<Found> {
        let from = search.wanted.from;
        let key = self.protocol(from, Protocol::Dereference)?;
        (key != search.wanted.key && !search.on_class).then_some(())?;
        let target = self.through(Protocol::Dereference, receiver, &Call::implied(from, &[]))?;
        let class = self.class_of(target).filter(|it| !self.program.is_prelude(it.file));
        let search = Search { receiver: Some(target), on_class: true, ..search };
        let line = class.map(|it| self.line_of(it)).unwrap_or_default();
        Some(self.along(&line, search).unwrap_or(Found::miss(Cause::UnknownSupertype)))
    }

    /// Relates the methods of `owner` to those of `above` that they replace.
    pub(crate) fn relate_methods(
        &mut self,
        owner: Symbol,
        above: Ty,
        kind: RelationKind,
        relations: &mut Vec<Relation>,
    ) {
        let (outline, line) = (self.outline(owner.file), self.line_from_type(above));
        let is_mixin = self.class_of(above).is_some_and(|it| self.is_mixin(it));
        for &Member { key, decl, on_class } in outline.members_of(owner.decl) {
            let is_method = matches!(
                outline[decl].kind,
                DeclKind::Method | DeclKind::Setter | DeclKind::Function
            );
            // What an interface requires of a class itself, it declares for its own instances.
            let is_replacing = match kind {
                RelationKind::Implements => on_class,
                _ => !(on_class && is_mixin),
            };
            if !is_method || !is_replacing {
                continue;
            }
            let on_class = on_class && kind != RelationKind::Implements;
            for from in outline.twins(decl).take(MOST_TWINS) {
                let space = match outline[from].kind {
                    DeclKind::Function => {
                        Space::Arity(self.parameter_count(owner.sibling(from)) as u8)
                    }
                    _ => Space::Value,
                };
                let wanted = Wanted { space, ..Wanted::special(key, owner.file) };
                let search =
                    Search { wanted, role: Role::Read, receiver: None, on_class, depth: 0 };
                if let Some(Meaning::Decl(to)) = self.along(&line, search).map(|it| it.meaning)
                    && to != owner.sibling(from)
                    && !self.program.is_prelude(to.file)
                    && (kind != RelationKind::Implements
                        || self.decl(to).flags.contains(Flags::ABSTRACT))
                {
                    relations.push(Relation { from, to, kind });
                }
            }
        }
    }
}

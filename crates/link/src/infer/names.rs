//! What a name means: through scopes, imports, re-exports, globs and global declarations.

use codefathom_model::{
    Cause, DeclId, DeclKind, Expr, FileId, Flags, ImportId, Key, Role, Scope, Space, Symbol,
};
use smallvec::SmallVec;

use super::{Wanted, scopes::Symbols};
use crate::{
    Binder, Module, Protocol, Topic,
    memo::Query,
    types::{At, Place, Ty, Type},
};

/// More declarations of one name than this are not told apart.
pub const MOST_TWINS: usize = 64;

/// What a name stands for, with aliases followed.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Meaning {
    Decl(Symbol),
    Folder(Place),
    External(Place),
    Unbound(Cause),
}

impl Meaning {
    /// The scope or module has nothing of that name.
    pub const ABSENT: Self = Self::Unbound(Cause::NotExported);

    pub fn is_bound(self) -> bool {
        !matches!(self, Self::Unbound(_))
    }
}

fn module_symbol(file: FileId) -> Symbol {
    Symbol { file, decl: DeclId::MODULE }
}

impl Binder<'_> {
    /// What the name, member, module or declaration at `at` stands for.
    pub(crate) fn meaning(&mut self, at: At) -> Meaning {
        match self.expr(at) {
            Expr::Name { binding: Some(decl), space, .. } => {
                self.settle(Symbol { file: at.file, decl }, space)
            }
            Expr::Name { .. } if self.semantics(at.file).is_static => {
                self.members_at(at)[0].meaning
            }
            Expr::Name { name, space, .. } => {
                let names = &self.outline(at.file).names;
                self.free_name(Wanted {
                    key: names.key(name),
                    name: &names[name],
                    space,
                    from: at.file,
                })
            }
            Expr::Member { .. } => {
                let found = self.members_at(at);
                let first = found.iter().find(|it| it.meaning.is_bound()).or(found.first());
                first.map_or(Meaning::Unbound(Cause::UnknownReceiver), |it| it.meaning)
            }
            Expr::Module(import) => self.imported(at.file, import),
            Expr::Keyword(name) => {
                let key = self.outline(at.file).names.key(name);
                self.in_prelude(at.file, key).map_or(Meaning::ABSENT, Meaning::Decl)
            }
            Expr::Decl(decl) => Meaning::Decl(Symbol { file: at.file, decl }),
            _ => Meaning::Unbound(Cause::UnknownReceiver),
        }
    }

    /// What the declarations of one name, starting at `first`, stand for in `space`.
    #[inline]
    pub(crate) fn settle(&mut self, first: Symbol, space: Space) -> Meaning {
        let decl = self.decl(first);
        if decl.twin.is_none() && decl.kind != DeclKind::Alias && self.is_in(first, space) {
            return Meaning::Decl(first);
        }
        self.settle_twins(first, space)
    }

    #[inline]
    fn is_in(&mut self, symbol: Symbol, space: Space) -> bool {
        let kind = self.decl(symbol).kind;
        kind.is_in(space)
            && match space {
                Space::Generic(count) => {
                    let body = self.body(symbol.file);
                    body[body.shape(symbol.decl).type_parameters].len() == usize::from(count)
                }
                // Where enumerators leak into the scope around them, none hides a type.
                Space::Type if kind == DeclKind::EnumMember => {
                    !self.semantics(symbol.file).includes_text
                }
                _ => true,
            }
    }

    /// A function, class or import is preferred to a variable, which is mostly its fallback.
    fn settle_twins(&mut self, first: Symbol, space: Space) -> Meaning {
        let (outline, is_static) = (self.outline(first.file), self.semantics(first.file).is_static);
        let (mut best, mut best_rank) = (Meaning::ABSENT, 0);
        for twin in outline.twins(first.decl).take(MOST_TWINS) {
            let (kind, twin) = (outline[twin].kind, first.sibling(twin));
            let meaning = match kind {
                DeclKind::Alias => self.aliased_in(twin, space),
                _ if self.is_in(twin, space) => Meaning::Decl(twin),
                // JavaScript uses a function where a type is wanted.
                DeclKind::Function
                    if space == Space::Type && !is_static && outline[first.decl].twin.is_none() =>
                {
                    Meaning::Decl(twin)
                }
                _ => continue,
            };
            let rank = match meaning {
                Meaning::ABSENT if is_static => continue,
                Meaning::Decl(_) if kind.is_variable() || kind == DeclKind::Namespace => 2,
                // A function hides a type of its name.
                Meaning::Decl(_) if is_static && space == Space::Value && !kind.is_function() => 2,
                Meaning::Decl(_) | Meaning::Folder(_) => return meaning,
                Meaning::External(_) => 3,
                Meaning::Unbound(_) => 1,
            };
            if rank > best_rank {
                (best, best_rank) = (meaning, rank);
            }
        }
        best
    }

    fn aliased_in(&mut self, alias: Symbol, space: Space) -> Meaning {
        let meaning = self.ask_meaning(Query::Alias(alias), |this| {
            match this.body(alias.file)[alias.decl].initial {
                Some(node) => this.meaning(At::within(alias, node)),
                None => Meaning::ABSENT,
            }
        });
        let narrowed = match meaning {
            Meaning::Decl(symbol) if symbol.decl != DeclId::MODULE => {
                self.namesake_in(symbol, space)
            }
            // A module may share its name with a function that it holds.
            Meaning::Decl(_)
                if matches!(space, Space::Value | Space::Function | Space::Macro)
                    && self.semantics(alias.file).is_static =>
            {
                Meaning::ABSENT
            }
            other => other,
        };
        if narrowed != meaning && narrowed == Meaning::ABSENT {
            self.imported_again(alias, space)
        } else {
            narrowed
        }
    }

    /// What else the name that `alias` imports means in its module, in `space`.
    fn imported_again(&mut self, alias: Symbol, space: Space) -> Meaning {
        let (outline, body) = (self.outline(alias.file), self.body(alias.file));
        let Some(Expr::Member { object, name, .. }) =
            body[alias.decl].initial.map(|it| body[it].expr)
        else {
            return Meaning::ABSENT;
        };
        let wanted = Wanted {
            key: outline.names.key(name),
            name: &outline.names[name],
            space,
            from: alias.file,
        };
        self.ask_meaning(Query::InScope(alias, wanted.key, space), |this| {
            let module = this.value(At::within(alias, object));
            Some(this.lookup(module, wanted)[0].meaning)
                .filter(|it| matches!(it, Meaning::Decl(_)))
                .unwrap_or(Meaning::ABSENT)
        })
    }

    /// An import takes both a type and a value of one name; this picks the one in `space`.
    fn namesake_in(&mut self, symbol: Symbol, space: Space) -> Meaning {
        let outline = self.outline(symbol.file);
        let decl = &outline[symbol.decl];
        if decl.kind.is_in(space) {
            return Meaning::Decl(symbol);
        }
        let key = outline.names.key(decl.name);
        let first = decl.parent.and_then(|parent| outline.member(parent, key, false));
        let twins = outline.twins(first.unwrap_or(symbol.decl).min(symbol.decl)).take(MOST_TWINS);
        let other = twins
            .filter(|&twin| outline[twin].kind != DeclKind::Alias)
            .find(|&twin| outline[twin].kind.is_in(space));
        if other.is_none() && self.semantics(symbol.file).is_static {
            return Meaning::ABSENT;
        }
        // JavaScript uses a function or a variable where a type is wanted.
        Meaning::Decl(symbol.sibling(other.unwrap_or(symbol.decl)))
    }

    /// The module that an import of `file` loads.
    pub(crate) fn imported(&mut self, file: FileId, import: ImportId) -> Meaning {
        self.memo.read(file);
        if self.semantics(file).members_in_scope {
            // Which packages there are is known only from what files declare.
            let outline = self.outline(file);
            let specifier = outline[import].specifier;
            if self.holds(file, Topic::Within(outline.names.key(specifier))) {
                return Meaning::Folder(
                    self.place(&Module::Folder(outline.names[specifier].into())),
                );
            }
        }
        let module = &self.program.imports(file)[import.index()];
        self.module_meaning(file, module)
    }

    pub(super) fn module_meaning(&mut self, from: FileId, module: &Module) -> Meaning {
        match module {
            Module::File(file) => {
                // Whether it has facts at all is something read from it.
                self.memo.read(*file);
                match self.program.family_of(*file) {
                    Some(_) => Meaning::Decl(module_symbol(*file)),
                    None => Meaning::Unbound(Cause::MissingModule),
                }
            }
            Module::Folder(_) => Meaning::Folder(self.place(module)),
            Module::Missing => Meaning::Unbound(Cause::MissingModule),
            Module::Library(name) | Module::Standard(name) => {
                match self.rules(from).prelude_for(name) {
                    Some(position) => {
                        let family = self.family(from);
                        Meaning::Decl(module_symbol(self.program.prelude_file(family, position)))
                    }
                    None => Meaning::External(self.place(module)),
                }
            }
        }
    }

    /// What a module stands for if it is one value as a whole; any other meaning as it is.
    #[inline]
    pub(crate) fn whole(&mut self, meaning: Meaning) -> Meaning {
        match meaning {
            Meaning::Decl(module) if module.decl == DeclId::MODULE => {
                self.whole_of(module.file).unwrap_or(meaning)
            }
            _ => meaning,
        }
    }

    fn whole_of(&mut self, file: FileId) -> Option<Meaning> {
        let decl = self.outline(file).member(DeclId::MODULE, Key::WHOLE_MODULE, false)?;
        Some(self.ask_meaning(Query::Whole(file), |this| {
            let meaning = this.settle(Symbol { file, decl }, Space::Any);
            this.whole(meaning)
        }))
    }

    /// The value that a module is as a whole; any other type as it is.
    #[inline]
    pub(crate) fn whole_value(&mut self, ty: Ty) -> Ty {
        match self.kind(ty) {
            Type::Module(module) if module.decl == DeclId::MODULE => {
                match self.whole_of(module.file) {
                    Some(Meaning::Decl(symbol)) if symbol.decl != DeclId::MODULE => {
                        let value = self.namesake_in(symbol, Space::Value);
                        self.type_of(value)
                    }
                    Some(other) => self.type_of(other),
                    None => ty,
                }
            }
            _ => ty,
        }
    }

    /// What a module exports under a name, itself or through the modules that it re-exports.
    pub(crate) fn export(&mut self, file: FileId, wanted: Wanted<'_>) -> Option<Meaning> {
        match self.outline(file).member(DeclId::MODULE, wanted.key, false) {
            Some(decl) => match self.settle(Symbol { file, decl }, wanted.space) {
                Meaning::ABSENT if self.semantics(file).is_static => {
                    self.through_globs(module_symbol(file), wanted)
                }
                meaning => Some(meaning),
            },
            None => self.through_globs(module_symbol(file), wanted),
        }
    }

    /// What the module or namespace `scope` gets under a name from what it imports wholesale.
    pub(super) fn through_globs(&mut self, scope: Symbol, wanted: Wanted<'_>) -> Option<Meaning> {
        let (file, body) = (scope.file, self.body(scope.file));
        let globs = &body[body.shape(scope.decl).bases];
        if globs.is_empty() {
            return None;
        }
        let space = if self.semantics(file).is_static { wanted.space } else { Space::Any };
        let any = Wanted { space, from: file, ..wanted };
        let meaning = self.ask_meaning(Query::Globbed(scope, wanted.key, space), |this| {
            for &node in globs {
                let source = this.value(At { file, node });
                let found = match this.kind(source) {
                    Type::Module(module) if !this.glob_takes(module.file, any) => None,
                    Type::Module(module) if module.decl == DeclId::MODULE => this.export(module.file, any),
                    Type::External(..) => None,
                    _ => {
                        let found = this.lookup(source, any)[0].meaning;
                        if matches!(found, Meaning::Folder(_)) && this.semantics(file).includes_text {
                            return found;
                        }
                        // Elsewhere a package's glob brings in no subpackage, and a type's nothing of a library.
                        Some(found).filter(|it| matches!(it, Meaning::Decl(it) if !this.program.is_prelude(it.file) || this.program.is_prelude(file)))
                    }
                };
                if let Some(meaning) = found.filter(|it| it.is_bound()) {
                    return meaning;
                }
            }
            Meaning::ABSENT
        });
        match meaning {
            Meaning::Decl(symbol) if symbol.decl != DeclId::MODULE => {
                Some(self.namesake_in(symbol, wanted.space))
            }
            other => Some(other).filter(|it| it.is_bound()),
        }
    }

    fn glob_takes(&mut self, file: FileId, wanted: Wanted<'_>) -> bool {
        let outline = self.outline(file);
        match &outline.public_names {
            Some(names) => names.iter().any(|&name| outline.names.key(name) == wanted.key),
            None => self.rules(file).glob_takes(wanted.name),
        }
    }

    /// The first library that `file` globs, which may supply any name that nothing else does.
    fn globbed_library(&mut self, file: FileId) -> Option<Meaning> {
        let body = self.body(file);
        let library = self.ask_meaning(Query::GlobbedLibrary(file), |this| {
            let mut globs = body[body.shape(DeclId::MODULE).bases].iter();
            let library = globs.find_map(|&node| match this.meaning(At { file, node }) {
                Meaning::Decl(module) => this.library_of(module.file).map(Meaning::External),
                other => Some(other).filter(|it| matches!(it, Meaning::External(_))),
            });
            library.unwrap_or(Meaning::ABSENT)
        });
        Some(library).filter(|it| it.is_bound())
    }

    /// A member of the module `file` that is an export or a submodule.
    pub(crate) fn module_member(
        &mut self,
        file: FileId,
        wanted: Wanted<'_>,
        role: Role,
    ) -> Option<Meaning> {
        // A package that imports from itself means its submodule, and not that very import.
        let is_own_import = role == Role::Import && wanted.from == file;
        let submodule = |this: &mut Self| this.submodule(file, &Module::File(file), wanted.name);
        if let Some(submodule) = is_own_import.then(|| submodule(self)).flatten() {
            return Some(submodule);
        }
        let export = self.export(file, wanted);
        export.filter(|it| it.is_bound()).or_else(|| submodule(self)).or(export)
    }

    /// What to say of a member that the module `file` does not have.
    pub(crate) fn missing_export(&mut self, file: FileId, wanted: Wanted<'_>) -> Meaning {
        if matches!(wanted.space, Space::Macro | Space::Any)
            && self.semantics(file).is_static
            && !self.program.is_prelude(file)
            && let Some(exported) = self.global(Wanted { from: file, ..wanted })
        {
            return exported;
        }
        let is_one_value = self.decl(module_symbol(file)).flags.contains(Flags::ASSIGNED)
            || self.whole_of(file).is_some();
        if is_one_value && self.protocol(file, Protocol::DefaultExport) == Some(wanted.key) {
            return Meaning::Decl(module_symbol(file));
        }
        let library = self.library_of(file).map(Meaning::External);
        library.or_else(|| self.globbed_library(file)).unwrap_or(Meaning::ABSENT)
    }

    pub(crate) fn submodule(
        &mut self,
        from: FileId,
        package: &Module,
        name: &str,
    ) -> Option<Meaning> {
        if matches!(package, Module::File(file) if self.program.is_prelude(*file)) {
            return None;
        }
        let module = self.modules(from).submodule(package, name)?;
        Some(self.module_meaning(from, &module))
    }

    /// The submodule that importing `name` from `package` loads, unless that means something else.
    pub(crate) fn imported_submodule(
        &mut self,
        from: FileId,
        package: &Module,
        name: &str,
    ) -> Option<FileId> {
        let Some(Meaning::Decl(submodule)) = self.submodule(from, package, name) else {
            return None;
        };
        let wanted = Wanted { key: Key::of(name), name, space: Space::Any, from };
        let meaning = match *package {
            Module::File(file) if self.program.family_of(file).is_some() => {
                self.module_member(file, wanted, Role::Import)
            }
            _ => None,
        };
        let is_it = meaning.is_none_or(|it| it == Meaning::Decl(submodule));
        (is_it && !self.program.is_prelude(submodule.file)).then_some(submodule.file)
    }

    /// A name that no scope of its file declares.
    pub(super) fn free_name(&mut self, wanted: Wanted<'_>) -> Meaning {
        let (file, family) = (wanted.from, self.family(wanted.from));
        let has_globs = self.semantics(file).globs_enter_scope;
        if let Some(meaning) =
            has_globs.then(|| self.through_globs(module_symbol(file), wanted)).flatten()
        {
            return meaning;
        }
        let prelude = self.program.prelude_file(family, 0);
        // What a prelude imports is for its own use.
        if let Some(meaning @ Meaning::Decl(symbol)) = self.export(prelude, wanted)
            && symbol.file == prelude
        {
            return meaning;
        }
        let may_be_globbed = has_globs || self.semantics(file).is_static;
        let (rules, standard) = (self.rules(file), self.library_of(prelude).map(Meaning::External));
        standard
            .filter(|_| rules.is_global(wanted.key))
            .or_else(|| {
                Some(file)
                    .filter(|&it| !self.program.is_prelude(it))
                    .and_then(|_| self.global(wanted))
            })
            .or_else(|| may_be_globbed.then(|| self.globbed_library(file)).flatten())
            .or_else(|| standard.filter(|_| rules.looks_global(wanted.name)))
            .unwrap_or(Meaning::Unbound(Cause::Undeclared))
    }

    fn global(&mut self, wanted: Wanted<'_>) -> Option<Meaning> {
        let all = self.listed(wanted.from, Topic::Ambient(wanted.key));
        let mut symbols = SmallVec::<[Symbol; 2]>::new();
        for &ambient in all.iter().take(MOST_TWINS) {
            if self.added_to(ambient).is_none()
                && let Meaning::Decl(symbol) = self.settle(ambient, wanted.space)
            {
                symbols.push(symbol);
            }
        }
        if self.semantics(wanted.from).is_static {
            // Another compilation's must be exported, and gives way to this one's.
            let modules = self.modules(wanted.from);
            let is_own = |it: &Symbol| modules.are_compiled_together(wanted.from, it.file);
            let has_own = symbols.iter().any(is_own);
            symbols.retain(|it| {
                is_own(it) || (!has_own && self.decl(*it).flags.contains(Flags::EXPORTED))
            });
            // Namesakes in one file are for different platforms.
            symbols.dedup_by_key(|it| it.file);
        }
        let &first = symbols.first()?;
        let merges =
            |it: &Symbol| matches!(self.decl(*it).kind, DeclKind::Interface | DeclKind::Namespace);
        if symbols.len() > 1 && !symbols.iter().all(merges) {
            return Some(Meaning::Unbound(Cause::Ambiguous));
        }
        // Nothing says that the two files are ever loaded together.
        self.memo.infer();
        Some(Meaning::Decl(first))
    }

    /// A quick check that nearly always saves asking for [`Self::parts`].
    #[inline]
    pub(crate) fn may_have_parts(&mut self, symbol: Symbol) -> bool {
        let decl = self.decl(symbol);
        decl.twin.is_some()
            || self.semantics(symbol.file).is_static
            || (decl.kind != DeclKind::Object && self.has_merging(symbol.file))
    }

    /// All declarations that make up the interface, class or namespace `symbol`, in any file.
    pub(crate) fn parts(&mut self, symbol: Symbol) -> Symbols {
        if self.semantics(symbol.file).is_static {
            return self.with_extensions(symbol);
        }
        let key = self.key_of(symbol);
        let mut firsts = SmallVec::<[Symbol; 2]>::from_slice(&[symbol]);
        let ambient = self.listed(symbol.file, Topic::Ambient(key));
        if !ambient.is_empty() && self.decl(symbol).kind != DeclKind::Object {
            let is_global = self.program.is_prelude(symbol.file);
            let home = if ambient.contains(&symbol) {
                self.augmented(symbol)
            } else {
                Some(symbol).filter(|_| !is_global)
            };
            firsts.extend(home.filter(|&home| home != symbol));
            for &other in ambient.iter().filter(|&&it| it != symbol) {
                let merges =
                    matches!(self.decl(other).kind, DeclKind::Interface | DeclKind::Namespace);
                if merges && self.augmented(other) == home {
                    firsts.push(other);
                }
            }
        }
        let mut parts = SmallVec::new();
        for first in firsts {
            let twins = self.outline(first.file).twins(first.decl).take(MOST_TWINS);
            parts.extend(twins.map(|twin| first.sibling(twin)));
        }
        parts
    }

    /// The declaration in another file that `symbol` only adds to, if there is one.
    pub(crate) fn merged_into(&mut self, symbol: Symbol) -> Option<Symbol> {
        let outline = self.outline(symbol.file);
        let decl = &outline[symbol.decl];
        if self.semantics(symbol.file).is_static {
            if decl.flags.contains(Flags::GENERATED) {
                let field = self.body(symbol.file)[symbol.decl].initial?;
                let Expr::Decl(field) = self.expr(At::within(symbol, field)) else { return None };
                return Some(symbol.sibling(field));
            }
            let first = decl
                .flags
                .contains(Flags::PARTIAL)
                .then(|| self.partial_parts(symbol).first().copied());
            return first
                .flatten()
                .filter(|&it| it != symbol)
                .or_else(|| self.definition_of(symbol));
        }
        if outline.ambient.is_empty()
            || !matches!(decl.kind, DeclKind::Interface | DeclKind::Namespace)
        {
            return None;
        }
        let ambient = outline
            .ambient
            .iter()
            .find(|it| it.holder == symbol.decl || Some(it.holder) == decl.parent)?;
        let module = if let Scope::Module(import) = ambient.scope { Some(import) } else { None };
        let home = match (module, ambient.holder == symbol.decl) {
            (Some(import), true) => self.imported(symbol.file, import),
            (Some(_), false) => Meaning::Decl(self.augmented(symbol)?),
            (None, true) => return None,
            (None, false) => {
                let (key, name) = (outline.names.key(decl.name), &outline.names[decl.name]);
                self.aside(|this| {
                    this.global(Wanted { key, name, space: Space::Type, from: symbol.file })
                })?
            }
        };
        let Meaning::Decl(home) = home else { return None };
        (home.file != symbol.file && !self.program.is_prelude(home.file)).then_some(home)
    }

    /// The import of the module that the block around an ambient declaration adds to.
    fn added_to(&mut self, symbol: Symbol) -> Option<ImportId> {
        let (outline, parent) = (self.outline(symbol.file), self.decl(symbol).parent);
        outline.ambient.iter().find_map(|it| match it.scope {
            Scope::Module(import) if Some(it.holder) == parent => Some(import),
            _ => None,
        })
    }

    /// The declaration that an ambient one adds to; none if that is in the global scope.
    fn augmented(&mut self, symbol: Symbol) -> Option<Symbol> {
        let module = self.added_to(symbol);
        let name = self.outline(symbol.file).name_of(symbol.decl);
        let wanted = Wanted { key: Key::of(name), name, space: Space::Type, from: symbol.file };
        let export = match self.imported(symbol.file, module?) {
            Meaning::Decl(module) => self.export(module.file, wanted),
            _ => None,
        };
        Some(if let Some(Meaning::Decl(home)) = export { home } else { symbol })
    }
}

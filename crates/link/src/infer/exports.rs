//! What a module is and what it offers: its exports, re-exports, globs and submodules.

use codefathom_model::{Cause, DeclId, FileId, Flags, ImportId, Key, Role, Space, Symbol};

use super::{Meaning, Wanted, names::module_symbol};
use crate::{
    Binder, Module, Protocol, Topic,
    memo::Query,
    types::{At, Ty, Type},
};

impl Binder<'_> {
    /// The module that an import of `file` loads.
    pub(crate) fn imported(&mut self, file: FileId, import: ImportId) -> Meaning {
        self.memo.read(file);
        let semantics = self.semantics(file);
        if semantics.members_in_scope || semantics.files_name_packages {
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
                match self.program.family_of(*file) == Some(self.family(from)) {
                    true => Meaning::Decl(module_symbol(*file)),
                    false => Meaning::Unbound(Cause::MissingModule),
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
        if self.semantics(file).has_libraries {
            return self.offered(file, wanted);
        }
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

    /// What one wholesale import brings in under a name.
    fn through_glob(&mut self, glob: At, wanted: Wanted<'_>) -> Option<Meaning> {
        let source = self.value(glob);
        match self.kind(source) {
            Type::Module(module) if !self.glob_takes(module.file, wanted) => None,
            Type::Module(module) if module.decl == DeclId::MODULE => {
                self.export(module.file, wanted).filter(|it| it.is_bound())
            }
            Type::External(..) => None,
            // A type's glob brings in nothing of a library, and few languages' a subpackage.
            _ => Some(self.lookup(source, wanted)[0].meaning).filter(|found| match found {
                Meaning::Folder(_) => self.semantics(glob.file).includes_text,
                Meaning::Decl(it) => {
                    !self.program.is_prelude(it.file) || self.program.is_prelude(glob.file)
                }
                _ => false,
            }),
        }
    }

    /// What the module or namespace `scope` gets under a name from what it imports wholesale.
    pub(super) fn through_globs(&mut self, scope: Symbol, wanted: Wanted<'_>) -> Option<Meaning> {
        let (file, body) = (scope.file, self.body(scope.file));
        let globs = &body[body.shape(scope.decl).bases];
        if globs.is_empty() {
            return None;
        }
        if self.semantics(file).has_libraries {
            return self.in_library(file, wanted);
        }
        let space = if self.semantics(file).is_static { wanted.space } else { Space::Any };
        let any = Wanted { space, from: file, ..wanted };
        let is_taken = self.rules(file).glob_takes(wanted.name);
        let meaning =
            self.ask_meaning(Query::Globbed(scope, wanted.key, space, is_taken), |this| {
                let found =
                    globs.iter().find_map(|&node| this.through_glob(At { file, node }, any));
                found.unwrap_or(Meaning::ABSENT)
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
    pub(super) fn globbed_library(&mut self, file: FileId) -> Option<Meaning> {
        let body = self.body(file);
        let library = self.ask_meaning(Query::GlobbedLibrary(file), |this| {
            if this.semantics(file).has_libraries {
                return this.library_behind(file).unwrap_or(Meaning::ABSENT);
            }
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
            Module::File(file) if self.program.family_of(file) == Some(self.family(from)) => {
                self.module_member(file, wanted, Role::Import)
            }
            _ => None,
        };
        let is_it = meaning.is_none_or(|it| it == Meaning::Decl(submodule));
        (is_it && !self.program.is_prelude(submodule.file)).then_some(submodule.file)
    }
}

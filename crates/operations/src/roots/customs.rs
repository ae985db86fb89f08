//! What a language, or a library that fathom does not read, may do with a declaration unasked.

use codefathom_languages::Dialect;
use codefathom_model::{
    Decl, DeclId, DeclKind, Expr, FileId, FileRole, Flags, ImportTarget, NodeId, Outcome, Span,
};

use super::implied::UNNAMED_ON_JVM;
use super::program_start;
use crate::{
    Code,
    code::{File, Token, is_in_test_module, tokens},
    error::Result,
};

/// What keeps a declaration in use, short of a reference to it.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Standing {
    /// Nothing.
    #[default]
    Ordinary,
    /// Its owner's being in use.
    Implied,
    /// Something outside the project's code.
    Root,
    /// A test runner.
    Test,
}

#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Custom {
    pub standing: Standing,
    /// It is a type with a supertype that the project does not declare.
    pub has_foreign_base: bool,
    /// It is a class whose supertypes may override each other's members.
    pub mixes_bases: bool,
    /// It is a member that could override such a supertype's without saying so.
    pub may_override: bool,
    /// It is a Kotlin `expect` declaration, or lies in one.
    pub is_expected: bool,
    /// It is a Kotlin `actual typealias`.
    pub is_actual_alias: bool,
}

/// The custom of each of a file's declarations.
pub(crate) fn customs(file: &File) -> Result<Vec<Custom>> {
    let body = file.body()?;
    let calls = body.nodes.iter().filter(|it| matches!(it.expr, Expr::Call { .. }));
    let mut calls: Vec<_> = calls.map(|it| it.span.start).collect();
    calls.sort_unstable();
    let reader = Reader { file, dialect: file.dialect(), calls };
    let start = program_start(file)?.map(|it| it.decl);

    let mut customs: Vec<Custom> = Vec::with_capacity(file.outline.decls.len());
    for (id, decl) in file.outline.decls() {
        let is_in_test =
            decl.parent.is_some_and(|it| customs[it.index()].standing == Standing::Test);
        let mut custom = Custom::default();
        if decl.is_symbol() || matches!(decl.kind, DeclKind::Module | DeclKind::Extension) {
            custom = reader.custom(id, decl)?;
        }
        custom.is_expected |= decl.parent.is_some_and(|it| customs[it.index()].is_expected);
        if is_in_test || is_test_code(file, id)? {
            custom.standing = Standing::Test;
        } else if start == Some(id) || custom.is_expected || file.info.role != FileRole::Source {
            custom.standing = Standing::Root;
        }
        customs.push(custom);
    }
    Ok(customs)
}

/// Whether a declaration is only there for tests.
pub(crate) fn is_test_code(file: &File, id: DeclId) -> Result<bool> {
    if file.outline.ancestors(id).any(|it| file.outline[it].kind == DeclKind::Test) {
        return Ok(true);
    }
    if file.info.role == FileRole::Test || file.dialect().name != "rust" {
        return Ok(file.info.role == FileRole::Test);
    }
    let is_test = |it: &String| it.ends_with("test]") || it == "#[cfg(test)]" || it == "#[bench]";
    for around in file.outline.ancestors(id) {
        if file.decorators(around)?.iter().any(is_test) {
            return Ok(true);
        }
    }
    Ok(is_in_test_module(file.outline, id))
}

/// The Rust files that are declared as `#[cfg(test)] mod name;`, and those below them.
pub(crate) fn test_modules(code: &Code) -> Result<Vec<FileId>> {
    let mut starts = Vec::new();
    let mut files = code.sources();
    files.retain(|&it| code.path(it).ends_with(".rs"));
    for &id in &files {
        let file = code.file(id)?;
        for link in &file.links()?.imports {
            let (import, source) = (&file.outline[link.import], file.source()?);
            if let ImportTarget::File(to) = link.target
                && file.outline.names[import.specifier].starts_with("mod:")
                && source.text(Span::new(0, import.span.start)).trim_end().ends_with("#[cfg(test)]")
            {
                let stem = code.path(to).trim_end_matches("/mod.rs").trim_end_matches(".rs");
                starts.extend([format!("{stem}/"), format!("{stem}.rs")]);
            }
        }
    }
    files.retain(|&file| starts.iter().any(|it| code.path(file).starts_with(it)));
    Ok(files)
}

#[derive(PartialEq)]
enum Foreign {
    ThirdParty,
    Other,
}

pub(super) struct Reader<'f, 'a> {
    pub file: &'f File<'a>,
    pub dialect: &'static Dialect,
    /// Where calls start, in order.
    pub calls: Vec<u32>,
}

impl Reader<'_, '_> {
    fn custom(&self, id: DeclId, decl: &Decl) -> Result<Custom> {
        let body = self.file.body()?;
        let is_type = matches!(
            decl.kind,
            DeclKind::Class | DeclKind::Interface | DeclKind::Enum | DeclKind::Table
        );
        let (shape, mut foreign) = (body.shape(id), Vec::new());
        let supertypes = [&body[shape.bases], &body[shape.interfaces]].concat();
        // Swift often names a protocol in one part of a type, and meets it in another.
        let conforms =
            is_type || (decl.kind == DeclKind::Extension && self.dialect.name == "swift");
        for &supertype in supertypes.iter().filter(|_| conforms) {
            foreign.extend(self.foreign(supertype)?);
        }
        // A library's metaclass may list its subclasses, as those of models and commands do.
        let is_listed = self.dialect.name == "python"
            && decl.parent == Some(DeclId::MODULE)
            && foreign.contains(&Foreign::ThirdParty);
        // Ruby's superclasses may too, Rails loads classes by their names, and its initializers patch
        // libraries.
        let is_loaded = self.dialect.name == "ruby"
            && (self.is_in_folder(&["initializers"])
                || is_type
                    && (!supertypes.is_empty() || self.is_in_folder(&["app", "config", "db"])));
        let is_adopted = is_type && self.dialect.is_dynamic && self.has_unknown_decorator(id)?;
        let standing = if is_listed || is_loaded || self.is_root(id, decl)? {
            Standing::Root
        } else if self.is_implied(id, decl)? {
            Standing::Implied
        } else {
            Standing::Ordinary
        };
        // A library that is given a class can call its static members too.
        let is_static_hook = self.dialect.name == "script"
            && decl.flags & (Flags::STATIC | Flags::PRIVATE) == Flags::STATIC;
        let is_kotlin = self.dialect.name == "kotlin";
        Ok(Custom {
            standing,
            is_expected: is_kotlin && self.has_modifier(decl, &["expect"])?,
            is_actual_alias: is_kotlin
                && decl.kind == DeclKind::TypeAlias
                && self.has_modifier(decl, &["actual"])?,
            has_foreign_base: !foreign.is_empty() || is_adopted,
            mixes_bases: is_type && supertypes.len() > 1,
            may_override: (self.dialect.may_override_unmarked)(decl) || is_static_hook,
        })
    }

    fn is_in_folder(&self, names: &[&str]) -> bool {
        self.file.path().split('/').any(|it| names.contains(&it))
    }

    /// What a supertype is, unless it is the project's own or has nothing to override.
    fn foreign(&self, base: NodeId) -> Result<Option<Foreign>> {
        let named = self.file.supertype_name(base)?;
        let Some(reference) = self.file.references_at(named)?.first() else {
            return Ok(Some(Foreign::Other));
        };
        let mut imports = self.file.links()?.imports.iter();
        Ok(match reference.outcome {
            Outcome::Bound { .. } => None,
            Outcome::External(it)
                if imports.any(|link| link.target == ImportTarget::Library(it)) =>
            {
                Some(Foreign::ThirdParty)
            }
            _ => (!self.dialect.is_marker(self.file.spelling(reference))).then_some(Foreign::Other),
        })
    }

    fn is_root(&self, id: DeclId, decl: &Decl) -> Result<bool> {
        if id == DeclId::MODULE {
            return Ok(!self.dialect.is_dynamic || self.is_script()?);
        }
        let name = self.file.outline.name_of(id);
        let is_at_top = decl.parent == Some(DeclId::MODULE);
        // An addition to a library's type is read by that library's users.
        let adds_to_type = || {
            let holders = self.file.outline.ambient.iter().map(|it| it.holder);
            holders
                .filter(|&it| it != DeclId::MODULE)
                .any(|it| self.file.outline.ancestors(id).any(|own| own == it))
        };
        Ok((is_at_top && decl.kind == DeclKind::Function && self.dialect.is_entry(name))
            || (self.dialect.name == "script"
                && (self.file.path().contains(".d.") || adds_to_type()))
            || self.file.path().ends_with(".pyi")
            || (self.is_notebook() && decl.kind.is_variable())
            || self.is_for_toolchain(decl)?
            || self.is_registered(id, decl)?)
    }

    /// Whether it is for the linker, the loader or the program that reads the file, or adds to C++'s
    /// library.
    fn is_for_toolchain(&self, decl: &Decl) -> Result<bool> {
        const DIRECTIVES: [&str; 3] = ["//export ", "//go:linkname ", "//go:wasmexport "];
        const ATTRIBUTES: [&str; 5] = ["constructor", "destructor", "used", "section", "dllexport"];
        let source = self.file.source()?;
        Ok(match self.dialect.name {
            "go" => {
                let above = source.text(Span::new(0, decl.name_start)).lines().rev().skip(1);
                let mut comments = above.take_while(|it| it.starts_with("//"));
                comments.any(|line| DIRECTIVES.iter().any(|it| line.starts_with(it)))
            }
            // Each platform has its own `actual`, and a package's implicits need no import.
            "kotlin" | "scala" => {
                let is_at_top = decl.parent == Some(DeclId::MODULE);
                self.has_modifier(decl, &["actual"])?
                    || (is_at_top && self.has_modifier(decl, UNNAMED_ON_JVM)?)
            }
            "zig" => {
                let is_setting = decl.parent == Some(DeclId::MODULE)
                    && matches!(&self.file.outline.names[decl.name], "panic" | "std_options");
                is_setting
                    || source.text(decl.span).trim_start_matches("pub ").starts_with("export")
            }
            // The program that embeds it calls its globals.
            "lua" => decl.kind == DeclKind::Function && decl.flags == Flags::EXPORTED,
            "hcl" => !decl.kind.is_variable(),
            "c" => {
                // Attributes lie outside a declaration's span, after the end of the one before it.
                let before = source.text(Span::new(0, decl.name_start));
                let start = before.rfind([';', '{', '}']).map_or(0, |it| it as u32 + 1);
                let head = source.text(Span::new(start, decl.signature.end.max(start)));
                let is_marked =
                    ["__attribute__", "__declspec", "[["].iter().any(|it| head.contains(it))
                        && tokens(head, self.file.info.language)
                            .any(|(_, word)| ATTRIBUTES.contains(&word.trim_matches('_')));
                is_marked
                    || head.contains("struct std::")
                    || decl.parent.is_some_and(|it| self.file.outline.name_of(it) == "std")
            }
            _ => false,
        })
    }

    /// Whether the file is there for what it does when it is run.
    fn is_script(&self) -> Result<bool> {
        let (file, symbols) = (self.file, self.file.symbols()?);
        let has_no_exports = matches!(self.dialect.name, "python" | "ruby");
        let is_closed = has_no_exports || file.outline.members_of(DeclId::MODULE).is_empty();
        let acts = || self.calls.iter().any(|&at| symbols.enclosing(at) == DeclId::MODULE);
        Ok(file.source()?.all().starts_with("#!")
            || file.path().contains(".d.")
            || self.is_notebook()
            || (is_closed && acts()))
    }

    /// Its reader runs it, and looks at its variables.
    fn is_notebook(&self) -> bool {
        self.file.info.language.is_some_and(|it| it.name == "jupyter")
    }

    /// Whether a decorator, annotation or attribute may hand it to a framework.
    fn is_registered(&self, id: DeclId, decl: &Decl) -> Result<bool> {
        let is_local = decl.parent.is_some_and(|it| self.file.outline[it].kind.is_function());
        Ok(!is_local && !decl.kind.is_variable() && self.has_unknown_decorator(id)?)
    }

    pub fn has_unknown_decorator(&self, id: DeclId) -> Result<bool> {
        let is_inert = |written: &String| {
            let words = tokens(written, self.file.info.language)
                .take_while(|it| !matches!(it.1, "(" | "="));
            let name = words.filter(|it| it.0 == Token::Word).last().map_or("", |it| it.1);
            // An author who silences the compiler's warning has a reason.
            let is_excused = written.contains("dead_code") || written.contains("unused");
            self.dialect.is_inert(name) && !is_excused
        };
        Ok(!self.file.decorators(id)?.iter().all(is_inert))
    }
}

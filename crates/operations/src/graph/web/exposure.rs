//! What a file's declarations let their users get hold of, by the rules of its language.

use codefathom_languages::paths;
use codefathom_model::{DeclId, DeclKind, Flags, ImportKind, Span};

use crate::{
    code::{File, Regions, tokens},
    error::Result,
};

pub(crate) struct Exposure<'f, 'a> {
    file: &'f File<'a>,
    dialect: &'static str,
    /// Whether what is named in a region gets out.
    regions: Regions<bool>,
}

impl<'f, 'a> Exposure<'f, 'a> {
    pub fn of(file: &'f File<'a>) -> Result<Self> {
        let (body, dialect) = (file.body()?, file.dialect());
        let mut regions = Vec::new();
        for (id, decl) in file.outline.decls().filter(|(_, decl)| decl.is_symbol()) {
            if decl.kind.is_function() {
                regions.extend([(decl.span, false), (decl.signature, true)]);
                // Without a written result, what it returns says what its callers get.
                if dialect.is_dynamic && body[id].written.is_none() {
                    regions.extend(body[body[id].values].iter().map(|&it| (body[it].span, true)));
                }
            } else {
                let is_hidden = decl.kind == DeclKind::Field && decl.flags.contains(Flags::PRIVATE);
                regions.push((decl.span, !is_hidden));
            }
        }
        Ok(Self { file, dialect: dialect.name, regions: Regions::new(regions.into_iter()) })
    }

    /// Whether the users of the symbol around `offset` get hold of what is named there.
    pub fn shows(&self, offset: u32) -> bool {
        self.regions.around(offset).next().unwrap_or(false)
    }

    /// Whether anyone who can name a symbol's owner can name the symbol.
    pub fn is_open(&self, id: DeclId) -> Result<bool> {
        let (outline, decl) = (self.file.outline, &self.file.outline[id]);
        let owner = decl.parent.map_or(DeclKind::Module, |it| outline[it].kind);
        let is_exported = decl.flags.contains(Flags::EXPORTED);
        let is_hidden = decl.flags.contains(Flags::PRIVATE);
        let is_static = decl.flags.contains(Flags::STATIC);
        Ok(match (self.dialect, owner) {
            ("script", DeclKind::Function) if is_static => !is_hidden,
            _ if owner.is_function() => false,
            ("python", DeclKind::Module) => is_exported && self.is_listed(id).unwrap_or(true),
            ("script", DeclKind::Module | DeclKind::Namespace) | ("go", _) => is_exported,
            ("lua" | "bash" | "hcl", _) => is_exported,
            ("swift", _) => is_exported || decl.kind == DeclKind::Extension,
            ("rust", DeclKind::EnumMember) => true,
            ("rust", _) => is_exported && !is_restricted(self.file, decl.signature)?,
            ("java" | "csharp", DeclKind::Interface) => !is_hidden,
            ("java" | "csharp" | "kotlin" | "scala", _) => {
                is_exported || decl.flags.contains(Flags::PROTECTED)
            }
            _ => !is_hidden,
        })
    }

    /// Whether an alias, or else the glob at `offset`, offers what it names to other modules.
    pub fn forwards(&self, alias: Option<DeclId>, offset: u32) -> Result<bool> {
        let file = self.file;
        Ok(match self.dialect {
            "script" | "lua" => true,
            "zig" => alias.is_none_or(|it| file.outline[it].flags.contains(Flags::EXPORTED)),
            "dart" => file.outline.imports.iter().any(|it| {
                it.span.contains(offset)
                    && matches!(it.kind, ImportKind::ReExportAll | ImportKind::Include)
            }),
            "python" => {
                let is_package = paths::file_name(file.path()).starts_with("__init__.");
                let is_private = alias.is_some_and(|it| file.outline.name_of(it).starts_with('_'));
                alias.and_then(|it| self.is_listed(it)).unwrap_or(is_package && !is_private)
            }
            "rust" => {
                let mut imports = file.outline.imports.iter().map(|it| it.span);
                let Some(statement) = imports.find(|it| it.contains(offset)) else {
                    return Ok(false);
                };
                let words =
                    tokens(file.source()?.text(statement), file.info.language).map(|it| it.1);
                let head = words.take_while(|it| !matches!(*it, "use" | "mod" | "extern"));
                head.last() == Some("pub")
            }
            _ => false,
        })
    }

    /// Whether `__all__` has it, if there is one.
    fn is_listed(&self, id: DeclId) -> Option<bool> {
        Some(self.file.outline.public_names.as_ref()?.contains(&self.file.outline[id].name))
    }
}

/// Whether a declaration in Rust starts with `pub(crate)` or its kin.
pub(crate) fn is_restricted(file: &File, head: Span) -> Result<bool> {
    let rest = file.source()?.text(head).strip_prefix("pub");
    Ok(rest.is_some_and(|it| it.trim_start().starts_with('(')))
}

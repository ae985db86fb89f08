//! Which files need which others, and when.

use codefathom_model::{
    DeclId, DeclKind, Expr, FileId, FileRole, ImportId, ImportKind, ImportTarget, NodeId, Outcome,
    Reason, Role, Space,
};

use crate::{
    Code,
    code::{DeclRef, File, Regions, is_in_test_module},
    error::Result,
};

/// When an import takes effect.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Timing {
    /// When the file is loaded or compiled.
    Eager,
    /// When a function or an `import()` runs.
    Lazy,
    /// Never, as only a type checker reads it.
    TypeOnly,
}

/// What a file needs.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Needed<'a> {
    File(FileId),
    Library(&'a str),
}

/// The first place where one file needs another in one way.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Need<'a> {
    pub from: FileId,
    pub to: Needed<'a>,
    pub timing: Timing,
    pub in_test: bool,
    /// Whether it is no import, but a name that the language finds without one.
    pub is_implicit: bool,
    pub offset: u32,
}

impl Need<'_> {
    pub fn file(&self) -> Option<FileId> {
        if let Needed::File(file) = self.to { Some(file) } else { None }
    }
}

/// What `files` need, in order.
pub(crate) fn needs<'a>(code: &Code<'a>, files: &[FileId]) -> Result<Vec<Need<'a>>> {
    let snapshot = code.snapshot();
    let is_only_type = |at: DeclRef| -> Result<bool> {
        Ok(at.decl != DeclId::MODULE && {
            let outline = snapshot.outline(at.file)?;
            outline.twins(at.decl).all(|it| !outline[it].kind.is_in(Space::Value))
        })
    };
    Ok(code.each_file(files, |file| needs_of(file, &is_only_type))?.concat())
}

type IsOnlyType<'s> = dyn Fn(DeclRef) -> Result<bool> + Sync + 's;

fn needs_of<'a>(file: &File<'a>, is_only_type: &IsOnlyType) -> Result<Vec<Need<'a>>> {
    let (outline, dialect) = (file.outline, file.dialect());
    let spans = |is_wanted: &dyn Fn(DeclId) -> bool| {
        Regions::new(outline.decls().filter(|it| is_wanted(it.0)).map(|it| (it.1.span, ())))
    };
    let functions = spans(&|it| dialect.is_dynamic && outline[it].kind.is_function());
    let tests =
        spans(&|it| outline[it].kind == DeclKind::Namespace && is_in_test_module(outline, it));
    let need = |to, timing, is_implicit, offset| {
        let in_test = file.info.role == FileRole::Test || tests.around(offset).next().is_some();
        Need { from: file.id, to, timing, in_test, is_implicit, offset }
    };

    let (erased, mut needs) = (erased_imports(file, is_only_type)?, Vec::new());
    for links in file.links()?.imports.chunk_by(|a, b| a.import == b.import) {
        let (id, import) = (links[0].import, &outline[links[0].import]);
        let declares_module =
            ["mod:", "path:"].iter().any(|it| outline.names[import.specifier].starts_with(it));
        if import.kind == ImportKind::Implied || (dialect.name == "rust" && declares_module) {
            continue;
        }
        let timing = if erased[id.index()] {
            Timing::TypeOnly
        } else if import.kind == ImportKind::Dynamic
            || functions.around(import.span.start).next().is_some()
        {
            Timing::Lazy
        } else {
            Timing::Eager
        };
        // `from package import module` works while the package is still being loaded.
        let only_modules = dialect.name == "python"
            && links.len() > 1
            && links.len() > file.imported_names(id).len();
        for link in &links[usize::from(only_modules)..] {
            let to = match link.target {
                ImportTarget::File(to) => Some(Needed::File(to)),
                target => file.imported_library(target)?.map(Needed::Library),
            };
            needs.extend(to.map(|to| need(to, timing, false, import.span.start)));
        }
    }
    if !dialect.is_dynamic {
        let body = file.body()?;
        for site in &file.links()?.sites {
            if let Outcome::Bound { target, inferred: false, reason } = site.outcome
                && !matches!(reason, Reason::Receiver(_) | Reason::Argument)
                && target.decl != DeclId::MODULE
                && !matches!(
                    body[site.node].expr,
                    Expr::Name { role: Role::Mention, .. }
                        | Expr::Member { role: Role::Mention, .. }
                )
            {
                needs.push(need(
                    Needed::File(target.file),
                    Timing::Eager,
                    true,
                    body[site.node].span.end.saturating_sub(1),
                ));
            }
        }
    }
    needs.retain(|it| it.to != Needed::File(file.id));
    needs.sort_unstable();
    needs.dedup_by_key(|it| (it.to, it.timing, it.in_test, it.is_implicit));
    Ok(needs)
}

/// For each import, whether it is gone at run time. TypeScript drops one whose names are only used
/// as types, whether or not it says `type`.
fn erased_imports(file: &File, is_only_type: &IsOnlyType) -> Result<Vec<bool>> {
    let outline = file.outline;
    let is_declaration =
        [".d.ts", ".d.mts", ".d.cts", ".pyi"].iter().any(|it| file.path().ends_with(it));
    let mut erased: Vec<_> =
        outline.imports.iter().map(|it| it.type_only || is_declaration).collect();
    if file.info.language.is_none_or(|it| it.name != "typescript") {
        return Ok(erased);
    }

    let body = file.body()?;
    let import_of = |node: NodeId| match body[node].expr {
        Expr::Module(import) => Some(import),
        Expr::Member { object, .. } => match body[object].expr {
            Expr::Module(import) => Some(import),
            _ => None,
        },
        _ => None,
    };
    let mut is_in_type = vec![false; body.nodes.len()];
    let mut has_value = vec![false; erased.len()];
    for (id, node) in body.nodes.iter().enumerate().rev().map(|(id, it)| (NodeId::new(id), it)) {
        let (import, role, space): (Option<ImportId>, _, _) = match node.expr {
            Expr::TypeOf(value) => {
                is_in_type[value.index()] = true;
                continue;
            }
            Expr::Member { object, role, space, .. } => {
                is_in_type[object.index()] = is_in_type[id.index()] || is_type(role, space);
                (import_of(object).filter(|_| role == Role::Export), role, space)
            }
            Expr::Name { binding: Some(alias), role, space, .. } => {
                (body[alias].initial.and_then(import_of), role, space)
            }
            _ => continue,
        };
        let Some(import) = import.filter(|_| !is_in_type[id.index()] && !is_type(role, space))
        else {
            continue;
        };
        let exports_type = match file.target_at(id)? {
            Some(target) if role == Role::Export => is_only_type(target)?,
            _ => false,
        };
        has_value[import.index()] |= !exports_type;
    }
    for names in outline.imported_names.chunk_by(|a, b| a.import == b.import) {
        let import = names[0].import;
        let may_go = match outline[import].kind {
            ImportKind::Static => true,
            ImportKind::ReExport => names.iter().all(|it| it.original.is_some()),
            _ => false,
        };
        erased[import.index()] |=
            names.iter().all(|it| it.type_only) || (may_go && !has_value[import.index()]);
    }
    Ok(erased)
}

fn is_type(role: Role, space: Space) -> bool {
    space == Space::Type || matches!(role, Role::Type | Role::Implements | Role::Mention)
}

//! Imports, and `__all__`.

use codefathom_model::{
    DeclId, ImportId, ImportKind, ImportedName, NameId, NodeId, Role, Space, Span,
};
use ruff_python_ast::{self as ast, Expr};

use super::{Extractor, quoted_name, span};
use crate::builder::Named;

fn is_typing(module: &str) -> bool {
    matches!(module, "typing" | "typing_extensions")
}

impl Extractor<'_> {
    fn load(&mut self, specifier: &str, statement: Span, kind: ImportKind) -> ImportId {
        let import = self.out.import(specifier, statement, kind);
        self.out.mark_type_only(import, self.type_checking);
        import
    }

    fn bind_import(&mut self, local: Named, place: Span, value: NodeId, module: &str) {
        let alias = self.out.alias(local, place, value);
        self.declare(alias);
        if is_typing(module) {
            self.typing_names.push(local.id);
        }
    }

    pub(super) fn import(&mut self, statement: &ast::StmtImport) {
        for alias in &statement.names {
            let path = alias.name.as_str();
            let import = self.load(path, span(statement), ImportKind::Static);
            let (local, bound) = match (&alias.asname, path.split_once('.')) {
                (Some(name), _) => (self.identifier(name), import),
                (None, None) => (self.identifier(&alias.name), import),
                (None, Some((package, _))) => (
                    self.out.named(package, span(alias).start),
                    self.load(package, span(statement), ImportKind::Implied),
                ),
            };
            let type_only = self.type_checking;
            let name = ImportedName { import, original: None, local: local.id, type_only };
            self.out.outline.imported_names.push(name);
            let module = self.out.module(bound);
            self.bind_import(local, span(alias), module, path);
        }
    }

    pub(super) fn import_from(&mut self, statement: &ast::StmtImportFrom) {
        let mut specifier = ".".repeat(statement.level as usize);
        specifier += statement.module.as_ref().map_or("", |module| module.as_str());
        let is_glob = statement.names.iter().any(|alias| alias.name.as_str() == "*");
        let kind = if is_glob { ImportKind::Glob } else { ImportKind::Static };
        let import = self.load(&specifier, span(statement), kind);
        let module = self.out.module(import);
        if is_glob {
            // A later glob shadows an earlier one.
            return self.globs.insert(0, module);
        }
        for alias in &statement.names {
            let original = alias.name.as_str();
            let value =
                self.out.member(span(&alias.name), module, original, Role::Import, Space::Any);
            let local = self.identifier(alias.asname.as_ref().unwrap_or(&alias.name));
            self.out.note_imported(local.id, value, false);
            self.bind_import(local, span(alias), value, &specifier);
        }
    }

    /// `import_module("a.b")`, with a fixed and absolute name.
    pub(super) fn dynamic_import(&mut self, call: &ast::ExprCall) -> Option<NodeId> {
        let [Expr::StringLiteral(name)] = &*call.arguments.args else { return None };
        let name = Some(name.value.to_str()).filter(|it| !it.is_empty() && !it.starts_with('.'))?;
        let import = self.load(name, span(call), ImportKind::Dynamic);
        Some(self.out.module(import))
    }

    /// Records `__all__ = value`, or with `extends` an addition to it.
    pub(super) fn note_public_names(
        &mut self,
        target: &ast::ExprName,
        value: &Expr,
        extends: bool,
    ) {
        if target.id.as_str() != "__all__" || self.scope.table != Some(DeclId::MODULE) {
            return;
        }
        let earlier = self.out.outline.public_names.take();
        let mut names = Vec::new();
        // A computed list may name anything, which is the same as having none.
        if self.exported_names(value, &mut names) {
            let earlier = if extends { earlier } else { Some(Vec::new()) };
            self.out.outline.public_names = earlier.map(|earlier| [earlier, names].concat());
        }
    }

    /// Refers to the names that `value` lists, and says whether those are all that it holds.
    fn exported_names(&mut self, value: &Expr, names: &mut Vec<NameId>) -> bool {
        let (mut pending, mut is_fixed) = (vec![value], true);
        while let Some(part) = pending.pop() {
            match (part, quoted_name(part, self.text)) {
                (_, Some((name, at))) => {
                    names.push(self.out.intern(name));
                    self.out.name(at, name, Role::Export, Space::Any);
                }
                (
                    Expr::List(ast::ExprList { elts, .. })
                    | Expr::Tuple(ast::ExprTuple { elts, .. }),
                    _,
                ) => {
                    pending.extend(elts.iter().rev());
                }
                (Expr::BinOp(sum), _) => pending.extend([&*sum.right, &*sum.left]),
                _ => is_fixed = false,
            }
        }
        is_fixed
    }
}

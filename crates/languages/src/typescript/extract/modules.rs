//! ECMAScript imports and exports.

use codefathom_model::{
    DeclId, DeclKind, Expr, Flags, ImportKind, ImportedName, Key, NodeId, Role, Space, Span,
};
use oxc_ast::ast::{
    ExportDefaultDeclarationKind, ExportFromDeclaration, ExportSpecifier, Expression,
    ImportDeclaration, ImportDeclarationSpecifier, ModuleDeclaration, ModuleExportName,
    TSImportEqualsDeclaration, TSModuleReference,
};

use super::{DEFAULT_EXPORT, Export, Extractor, Lead, functions::Definable, span};
use crate::builder::Named;

impl Extractor<'_> {
    pub(super) fn module_declaration(&mut self, declaration: &ModuleDeclaration<'_>) {
        self.is_module |= self.container.decl == DeclId::MODULE;
        let at = span(declaration);
        let lead = self.lead(at.start);
        match declaration {
            ModuleDeclaration::ImportDeclaration(import) => self.import(import),
            ModuleDeclaration::ExportDeclaration(export) => {
                self.declaration(&export.declaration, Lead { export: Export::Named, ..lead });
            }
            ModuleDeclaration::ExportNamedDeclaration(export) => {
                for specifier in &export.specifiers {
                    let (place, name) = (name_span(&specifier.local), specifier.local.name());
                    let value = self.out.name(place, &name, Role::Export, Space::Any);
                    self.export_alias(specifier, value);
                }
            }
            ModuleDeclaration::ExportFromDeclaration(export) => self.export_from(export),
            ModuleDeclaration::ExportAllDeclaration(export) => {
                let named = export.exported.as_ref().map(|name| self.export_name(name));
                let kind =
                    if named.is_some() { ImportKind::ReExport } else { ImportKind::ReExportAll };
                let import = self.out.import(&export.source.value, at, kind);
                self.out.mark_type_only(import, export.export_kind.is_type());
                let module = self.out.module(import);
                let Some(name) = named else { return self.re_exports.push(module) };
                self.out.note_imported(name.id, module, false);
                let alias = self.out.alias(name, at, module);
                self.out.add_member(self.container.decl, alias, false);
            }
            ModuleDeclaration::ExportDefaultDeclaration(export) => {
                let lead = Lead { export: Export::Default, ..lead };
                match &export.declaration {
                    ExportDefaultDeclarationKind::FunctionDeclaration(it) => {
                        self.function_declaration(it, lead)
                    }
                    ExportDefaultDeclarationKind::ClassDeclaration(it) => {
                        self.class_declaration(it, lead)
                    }
                    ExportDefaultDeclarationKind::TSInterfaceDeclaration(it) => {
                        self.interface(it, lead)
                    }
                    value => _ = self.export_value(DEFAULT_EXPORT, value.to_expression(), lead),
                }
            }
            ModuleDeclaration::TSExportAssignment(export) => {
                self.export_value(Key::WHOLE_MODULE, &export.expression, lead);
            }
            ModuleDeclaration::TSNamespaceExportDeclaration(_) => {}
        }
    }

    fn import(&mut self, statement: &ImportDeclaration<'_>) {
        let import = self.out.import(&statement.source.value, span(statement), ImportKind::Static);
        self.out.mark_type_only(import, statement.import_kind.is_type());
        let module = self.out.module(import);
        for specifier in statement.specifiers.iter().flatten() {
            let mut type_only = false;
            let value = match specifier {
                ImportDeclarationSpecifier::ImportSpecifier(named) => {
                    type_only = named.import_kind.is_type();
                    let (place, name) = (name_span(&named.imported), named.imported.name());
                    self.out.member(place, module, &name, Role::Import, Space::Any)
                }
                ImportDeclarationSpecifier::ImportDefaultSpecifier(default) => self.out.member(
                    span(&default.local),
                    module,
                    "default",
                    Role::Import,
                    Space::Any,
                ),
                ImportDeclarationSpecifier::ImportNamespaceSpecifier(_) => module,
            };
            let local = self.binding_name(specifier.local());
            self.out.note_imported(local.id, value, type_only);
            let alias = self.out.alias(local, span(specifier), value);
            self.out.bind(alias);
        }
    }

    /// `import a = require("b")` and `import a = b.c`.
    pub(super) fn import_equals(&mut self, statement: &TSImportEqualsDeclaration<'_>, lead: Lead) {
        let (at, local) = (span(statement), self.binding_name(&statement.id));
        let value = match &statement.module_reference {
            TSModuleReference::ExternalModuleReference(module) => {
                self.is_module = true;
                let import = self.out.import(&module.expression.value, at, ImportKind::Require);
                self.out.mark_type_only(import, statement.import_kind.is_type());
                self.out.module(import)
            }
            TSModuleReference::IdentifierReference(name) => {
                self.out.name(span(&**name), &name.name, Role::Import, Space::Any)
            }
            TSModuleReference::QualifiedName(name) => {
                self.qualified_name(name, Role::Import, Space::Any)
            }
        };
        self.out.note_imported(local.id, value, false);
        let alias = self.out.alias(local, at, value);
        self.declare(alias, lead.export, false);
    }

    fn export_from(&mut self, export: &ExportFromDeclaration<'_>) {
        let import = self.out.import(&export.source.value, span(export), ImportKind::ReExport);
        self.out.mark_type_only(import, export.export_kind.is_type());
        let module = self.out.module(import);
        for specifier in &export.specifiers {
            let (place, name) = (name_span(&specifier.local), specifier.local.name());
            let value = self.out.member(place, module, &name, Role::Export, Space::Any);
            let local = self.export_alias(specifier, value).id;
            let type_only = export.export_kind.is_type() || specifier.export_kind.is_type();
            let original = Some(self.out.intern(&name));
            self.out.outline.imported_names.push(ImportedName {
                import,
                original,
                local,
                type_only,
            });
        }
    }

    fn export_name(&mut self, name: &ModuleExportName<'_>) -> Named {
        self.out.named(&name.name(), name_span(name).start)
    }

    fn export_alias(&mut self, specifier: &ExportSpecifier<'_>, value: NodeId) -> Named {
        let name = self.export_name(&specifier.exported);
        let alias = self.out.alias(name, span(specifier), value);
        self.out.add_member(self.container.decl, alias, false);
        name
    }

    /// Exports `value` as the default or as the whole module.
    pub(super) fn export_value(&mut self, key: Key, value: &Expression<'_>, lead: Lead) -> NodeId {
        let name = self.out.named("default", span(value).start);
        let name = match Definable::of(value).and_then(Definable::own_name) {
            Some(own) => self.binding_name(own),
            None => name,
        };
        let (decl, node) = self.exported(name, value, lead);
        self.export_as(key, decl);
        node
    }

    /// Declares the export `name`: a function or class, another name for one, or a plain value.
    pub(super) fn exported(
        &mut self,
        name: Named,
        value: &Expression<'_>,
        lead: Lead,
    ) -> (DeclId, NodeId) {
        let end = span(value).end;
        if let Some(definable) = Definable::of(value) {
            let decl = self.add(definable.kind(false), name, lead, end, Flags::EXPORTED);
            return (decl, self.define(decl, definable, lead.doc));
        }
        let decl = self.add(DeclKind::Constant, name, lead, end, Flags::EXPORTED);
        self.out.cut_signature(decl, span(value).start);
        let written = self.documented_type(lead.doc);
        let node = self.under(decl, |this| this.expression_as(value, Role::Export));
        self.out.definition(decl).written = written;
        self.out.initialize(decl, node);
        self.note_wrapped_function(decl, value);
        match &mut self.out.body.nodes[node.index()].expr {
            Expr::Name { space, .. } | Expr::Member { space, .. } => *space = Space::Any,
            Expr::Module(_) => {}
            _ => return (decl, node),
        }
        self.out.decl(decl).kind = DeclKind::Alias;
        (decl, node)
    }
}

/// Where an imported or exported name is written, inside the quotes if it has them.
fn name_span(name: &ModuleExportName<'_>) -> Span {
    let at = span(name);
    match name {
        ModuleExportName::StringLiteral(_) => Span::new(at.start + 1, at.end - 1),
        _ => at,
    }
}

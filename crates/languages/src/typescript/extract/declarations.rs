//! Declarations that only TypeScript has, and the dispatch to all the others.

use codefathom_model::{Ambient, DeclId, DeclKind, Flags, ImportKind, Role, Scope};
use oxc_ast::ast::{
    Declaration, TSEnumDeclaration, TSExternalModuleDeclaration, TSInterfaceDeclaration,
    TSModuleBlock, TSNamespaceDeclaration, TSNamespaceDeclarationBody, TSTypeAliasDeclaration,
};

use super::{Container, Export, Extractor, Lead, span};
use crate::builder::{Items, ScopeKind};

impl Extractor<'_> {
    pub(super) fn declaration(&mut self, declaration: &Declaration<'_>, lead: Lead) {
        match declaration {
            Declaration::VariableDeclaration(it) => self.variables(it, lead, None),
            Declaration::FunctionDeclaration(it) => self.function_declaration(it, lead),
            Declaration::ClassDeclaration(it) => self.class_declaration(it, lead),
            Declaration::TSTypeAliasDeclaration(it) => self.type_alias(it, lead),
            Declaration::TSInterfaceDeclaration(it) => self.interface(it, lead),
            Declaration::TSEnumDeclaration(it) => self.enumeration(it, lead),
            Declaration::TSNamespaceDeclaration(it) => self.namespace(it, lead, it.declare),
            Declaration::TSExternalModuleDeclaration(it) => self.augmentation(it, lead),
            Declaration::TSImportEqualsDeclaration(it) => self.import_equals(it, lead),
            Declaration::TSGlobalDeclaration(global) => {
                let name = self.out.named("global", global.global_span.start);
                let holder =
                    self.add(DeclKind::Namespace, name, lead, global.span.end, Flags::empty());
                self.out.outline.ambient.push(Ambient { scope: Scope::Global, holder });
                self.namespace_block(holder, &global.body, true);
            }
        }
    }

    fn type_alias(&mut self, alias: &TSTypeAliasDeclaration<'_>, lead: Lead) {
        let name = self.binding_name(&alias.id);
        let decl = self.add(DeclKind::TypeAlias, name, lead, alias.span.end, Flags::empty());
        self.declare(decl, lead.export, false);
        self.out.cut_signature(
            decl,
            alias.type_parameters.as_ref().map_or(alias.id.span, |it| it.span).end,
        );
        self.generic(decl, alias.type_parameters.as_deref(), |this| {
            this.out.definition(decl).written = Some(this.written(&alias.type_annotation));
        });
    }

    pub(super) fn interface(&mut self, interface: &TSInterfaceDeclaration<'_>, lead: Lead) {
        let name = self.binding_name(&interface.id);
        let decl = self.add(DeclKind::Interface, name, lead, interface.span.end, Flags::empty());
        self.declare(decl, lead.export, false);
        self.out.decl(decl).signature.end = interface.body.span.start;
        self.generic(decl, interface.type_parameters.as_deref(), |this| {
            let mut bases = Items::new();
            for base in &interface.extends {
                let arguments = base.type_arguments.as_deref();
                bases.push(this.type_reference(
                    span(base),
                    &base.type_name,
                    arguments,
                    Role::Extends,
                ));
            }
            if !bases.is_empty() {
                this.out.shape(decl).bases = this.out.list(&bases);
            }
            this.receiving(decl, |this| {
                this.signatures(decl, &interface.body.body, Flags::empty())
            });
        });
    }

    fn enumeration(&mut self, enumeration: &TSEnumDeclaration<'_>, lead: Lead) {
        let name = self.binding_name(&enumeration.id);
        let decl = self.add(DeclKind::Enum, name, lead, enumeration.span.end, Flags::empty());
        self.declare(decl, lead.export, false);
        self.out.decl(decl).signature.end = enumeration.id.span.end;
        self.enter_earlier_parts(decl);
        self.under(decl, |this| {
            for member in &enumeration.body.members {
                let name = this.out.named(&member.id.static_name(), member.span.start);
                let lead = this.lead(member.span.start);
                let id =
                    this.add(DeclKind::EnumMember, name, lead, member.span.end, Flags::empty());
                this.out.bind(id);
                this.out.add_member(decl, id, true);
                this.out.definition(id).initial =
                    member.initializer.as_ref().map(|it| this.expression(it));
            }
        });
        self.out.exit_scope();
    }

    fn namespace(&mut self, namespace: &TSNamespaceDeclaration<'_>, lead: Lead, is_declared: bool) {
        let name = self.binding_name(&namespace.id);
        let decl = self.add(DeclKind::Namespace, name, lead, namespace.span.end, Flags::empty());
        self.declare(decl, lead.export, false);
        let is_ambient = is_declared || self.container.is_ambient;
        match &namespace.body {
            TSNamespaceDeclarationBody::TSModuleBlock(block) => {
                self.namespace_block(decl, block, is_ambient)
            }
            TSNamespaceDeclarationBody::TSNamespaceDeclaration(inner) => {
                self.out.decl(decl).signature.end = namespace.id.span.end;
                let lead = Lead { export: Export::Named, ..lead };
                self.inside_namespace(decl, is_ambient, |this| {
                    this.namespace(inner, lead, is_ambient)
                });
            }
        }
    }

    /// `declare module "name" { … }`.
    fn augmentation(&mut self, module: &TSExternalModuleDeclaration<'_>, lead: Lead) {
        let name = self.out.named(&module.id.value, module.id.span.start + 1);
        let holder = self.add(DeclKind::Namespace, name, lead, module.span.end, Flags::empty());
        let import = self.out.import(&module.id.value, span(&module.id), ImportKind::Implied);
        self.out.outline.ambient.push(Ambient { scope: Scope::Module(import), holder });
        if let Some(block) = &module.body {
            self.namespace_block(holder, block, true);
        }
    }

    fn namespace_block(&mut self, decl: DeclId, block: &TSModuleBlock<'_>, is_ambient: bool) {
        self.out.decl(decl).signature.end = block.span.start;
        self.inside_namespace(decl, is_ambient, |this| this.statements(&block.body));
    }

    /// Opens a scope with the members of the earlier parts of a namespace or enumeration.
    fn enter_earlier_parts(&mut self, decl: DeclId) {
        let first = self.out.visible(self.out.outline[decl].name).unwrap_or(decl);
        let parts: Items<_> =
            self.out.outline.twins(first).take(16).take_while(|&it| it != decl).collect();
        self.out.enter_scope(ScopeKind::Block);
        for part in parts
            .into_iter()
            .filter(|&it| self.out.outline[it].kind == self.out.outline[decl].kind)
            .collect::<Items<_>>()
        {
            for member in self.out.members_so_far(part) {
                if self.out.declared(self.out.outline[member].name, false).is_none() {
                    self.out.bind(member);
                }
            }
        }
    }

    fn inside_namespace(&mut self, decl: DeclId, is_ambient: bool, lower: impl FnOnce(&mut Self)) {
        if !self.out.descend() {
            return;
        }
        let outer = std::mem::replace(&mut self.container, Container::of(decl, is_ambient));
        let outer_re_exports = std::mem::take(&mut self.re_exports);
        self.enter_earlier_parts(decl);
        self.out.enter_scope(ScopeKind::Function);
        self.under(decl, lower);
        self.out.exit_scope();
        self.out.exit_scope();
        (self.container, self.re_exports) = (outer, outer_re_exports);
        self.out.ascend();
    }
}

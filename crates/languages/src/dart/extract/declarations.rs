//! Types, extensions and variables.

use codefathom_model::{DeclId, DeclKind, Expr, Flags, NodeId, Role, Scope, Space};

use super::Extractor;
use crate::{
    builder::Items,
    syntax::{Lower, Node},
};

/// A declaration as written: `whole` has its annotations, and `inner` its modifiers.
#[derive(Clone, Copy)]
pub(super) struct Written<'t> {
    pub whole: Node<'t>,
    pub inner: Node<'t>,
}

impl<'t> From<Node<'t>> for Written<'t> {
    fn from(node: Node<'t>) -> Self {
        Self { whole: node, inner: node }
    }
}

fn types_in(node: Option<Node<'_>>) -> impl Iterator<Item = Node<'_>> {
    node.into_iter().flat_map(Node::children).filter(|it| it.kind() == "type")
}

impl<'t> Extractor {
    pub(super) fn declaration(&mut self, node: Node<'t>) -> Option<NodeId> {
        match node.kind() {
            "import_specification" | "library_export" | "part_directive" | "part_of_directive" => {
                self.directive(node)?;
            }
            "library_name" => {}
            "class_declaration" | "mixin_declaration" | "extension_type_declaration" => {
                self.class(node, DeclKind::Class)?;
            }
            "enum_declaration" => self.class(node, DeclKind::Enum)?,
            "enum_entry" => self.enum_value(node)?,
            "extension_declaration" => self.extension(node)?,
            "type_alias" => self.type_alias(node)?,
            "top_level_variable_declaration" | "external_variable_declaration" => {
                self.variables(node.into());
            }
            "member_declaration" => {
                let inner = node.children().last()?;
                match inner.field("signature") {
                    Some(signature) => self.function(Written { whole: inner, inner: signature })?,
                    None => {
                        let written = Written { whole: node, inner };
                        self.function(written).unwrap_or_else(|| self.variables(written));
                    }
                }
            }
            "annotation" => {
                let name = node.field("name")?;
                let parts = name.children().chain(name.first().is_none().then_some(name));
                let rest = node.children().filter(|it| it.span().start >= name.span().end);
                return self.construction(node, parts.chain(rest), Role::Decorator);
            }
            "local_function_declaration" => self.function(node.into())?,
            _ if node.field("signature").is_some() => self.function(node.into())?,
            _ => return self.otherwise(node),
        }
        None
    }

    /// Adds a declaration, with its annotations. It is in no table yet.
    pub(super) fn add_written(
        &mut self,
        kind: DeclKind,
        name: Node<'t>,
        written: Written<'t>,
    ) -> DeclId {
        let Written { whole, inner } = written;
        let mut flags = if name.text().starts_with('_') { Flags::PRIVATE } else { Flags::EXPORTED };
        flags.set(Flags::STATIC, inner.child("static").is_some());
        flags.set(Flags::ABSTRACT, inner.child("abstract").is_some());
        let decl = self.add(kind, name, whole, flags);
        let annotations = whole.children().filter(|it| it.kind() == "annotation");
        let all = self.values(annotations.clone());
        self.out.set_decorators(decl, &all);
        if let Some(last) = annotations.last() {
            let signature = &mut self.out.decl(decl).signature;
            signature.start = last.span().end.min(signature.end);
        }
        decl
    }

    /// Makes `decl` a member of the owner, and of all that the owner extends if it is an extension.
    pub(super) fn enlist(&mut self, decl: DeclId) {
        let owner = self.out.owner;
        self.out.add_member(owner, decl, false);
        let is_static = self.out.outline[decl].flags.contains(Flags::STATIC);
        if self.out.outline[owner].kind == DeclKind::Extension && !is_static {
            self.share(decl, Scope::Receivers);
        }
    }

    fn class(&mut self, node: Node<'t>, kind: DeclKind) -> Option<()> {
        let header = ["mixin_application_class", "extension_type_name", "primary_constructor"]
            .into_iter()
            .find_map(|it| node.child(it));
        let name = node.child("identifier").or(header.and_then(Node::first))?;
        let decl = self.add_written(kind, name, node.into());
        self.enlist(decl);
        if node.kind() == "mixin_declaration" {
            self.out.decl(decl).flags |= Flags::ABSTRACT;
        }
        let outer = self.out.owner;
        self.within(decl, |this| {
            this.generics(
                header.filter(|it| it.child("type_parameters").is_some()).unwrap_or(node),
            );
            // What a class extends is named from outside it.
            this.out.owner = outer;
            this.supertypes(
                decl,
                header.and_then(|it| it.child("mixin_application")).unwrap_or(node),
            );
            this.out.owner = decl;
            if let Some(representation) = node.field("representation")
                && let Some(name) = representation.field("name")
            {
                let field = this.add_written(DeclKind::Field, name, representation.into());
                this.enlist(field);
                this.out.definition(field).written = this.written(representation.field("type"));
            }
            this.visit(node.inside("body"));
        });
        Some(())
    }

    /// The last mixin's members come first, and the superclass's after all of them.
    fn supertypes(&mut self, class: DeclId, node: Node<'t>) {
        let parent = node.field("superclass").unwrap_or(node);
        let mut bases = self.types_as(
            types_in(Some(parent)).chain(types_in(parent.child("mixins"))),
            Role::Extends,
        );
        bases.reverse();
        if self.out.outline[class].kind == DeclKind::Enum {
            let (generic, own) = (self.keyword(node, "Enum"), self.node(node, Expr::Decl(class)));
            bases.push(self.out.apply(node.span(), generic, &[own]));
        }
        self.set_bases(class, &bases);
        let interfaces = self.types_as(types_in(node.child("interfaces")), Role::Implements);
        self.set_interfaces(class, &interfaces);
    }

    fn enum_value(&mut self, node: Node<'t>) -> Option<()> {
        let decl = self.add_written(DeclKind::EnumMember, node.field("name")?, node.into());
        self.out.decl(decl).flags |= Flags::STATIC;
        self.enlist(decl);
        let (list, this) = (node.child("arguments")?, self.this(node));
        let class = self.node(node, Expr::ClassOf(this));
        let callee = match node.children().filter(|it| it.kind() == "identifier").nth(1) {
            Some(name) => self.member(class, name, Role::Call, Space::Any),
            None => class,
        };
        self.invoke(node, callee, Some(list), false).and(Some(()))
    }

    fn extension(&mut self, node: Node<'t>) -> Option<()> {
        let (target, outer) = (node.field("class")?, self.out.owner);
        let name = node.field("name");
        let decl = self.add_written(DeclKind::Extension, name.or(target.first())?, node.into());
        if name.is_some() {
            self.enlist(decl);
        }
        self.within(decl, |this| {
            this.generics(node);
            this.out.owner = outer;
            this.out.definition(decl).written = this.written(Some(target));
            this.out.owner = decl;
            this.visit(node.inside("body"));
        });
        Some(())
    }

    fn type_alias(&mut self, node: Node<'t>) -> Option<()> {
        let decl =
            self.add_written(DeclKind::TypeAlias, node.child("type_identifier")?, node.into());
        self.enlist(decl);
        self.within(decl, |this| {
            this.generics(node);
            this.out.definition(decl).written = match node.child("formal_parameter_list") {
                Some(_) => this.function_type(node, node.child("type")),
                None => this.written(node.child("type")),
            };
        });
        Some(())
    }

    fn variables(&mut self, mut declaration: Written<'t>) {
        let inner = declaration.inner;
        let kind = match inner.child("const").or(inner.child("final")) {
            _ if self.out.owner != DeclId::MODULE => DeclKind::Field,
            Some(_) => DeclKind::Constant,
            None => DeclKind::Variable,
        };
        let written = self.written(inner.child("type"));
        let lists = inner.children().filter(|it| it.kind().ends_with("_list"));
        let variables: Items<_> = lists.flat_map(Node::children).collect();
        for (position, variable) in variables.into_iter().enumerate() {
            // The annotations are lowered once.
            declaration.whole = if position == 0 { declaration.whole } else { variable };
            let decl =
                self.add_written(kind, variable.field("name").unwrap_or(variable), declaration);
            self.enlist(decl);
            let value = self.visit(variable.field("value"));
            self.define(decl, written, value);
        }
    }
}

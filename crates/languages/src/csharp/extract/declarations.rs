//! Namespaces, usings and types.

use codefathom_model::{DeclId, DeclKind, Flags, ImportKind, Key, NodeId, Role, Scope, Space};

use super::Extractor;
use crate::{
    builder::Items,
    syntax::{Lower, Node},
};

pub(super) fn modifiers(node: Node<'_>) -> Flags {
    let flag = |word: Node<'_>| match word.text() {
        "public" => Flags::EXPORTED,
        "private" => Flags::PRIVATE,
        "protected" => Flags::PROTECTED,
        "static" | "const" => Flags::STATIC,
        "abstract" => Flags::ABSTRACT,
        "async" => Flags::ASYNC,
        "partial" => Flags::PARTIAL,
        _ => Flags::empty(),
    };
    node.children().filter(|it| it.kind() == "modifier").map(flag).collect()
}

impl<'t> Extractor {
    pub(super) fn declaration(&mut self, node: Node<'t>) -> Option<NodeId> {
        match node.kind() {
            "class_declaration" | "record_declaration" => {
                self.class(node, DeclKind::Class, Flags::empty())?
            }
            "struct_declaration" => self.class(node, DeclKind::Class, Flags::OTHER_WORD)?,
            "interface_declaration" => self.class(node, DeclKind::Interface, Flags::empty())?,
            "enum_declaration" => self.class(node, DeclKind::Enum, Flags::empty())?,
            "delegate_declaration" => self.class(node, DeclKind::Class, Flags::empty())?,
            "namespace_declaration" | "file_scoped_namespace_declaration" => {
                self.namespace(node)?
            }
            "using_directive" => self.using(node)?,
            "attribute" => {
                let name = self.attribute_name(node.field("name")?)?;
                let arguments =
                    node.child("attribute_argument_list").map(|it| self.arguments(it, None));
                return self.call(node, name, &arguments.unwrap_or_default(), false);
            }
            _ => return self.class_member(node),
        }
        None
    }

    /// `[Serializable]` means `SerializableAttribute`.
    fn attribute_name(&mut self, name: Node<'t>) -> Option<NodeId> {
        if name.kind() != "identifier" || name.text().ends_with("Attribute") {
            return self.written_as(Some(name), Role::Decorator);
        }
        let whole = format!("{}Attribute", name.text());
        Some(self.out.name(name.span(), &whole, Role::Decorator, Space::Type))
    }

    /// Records the attributes of `decl`, whose signature starts after them.
    pub(super) fn attributes(&mut self, decl: DeclId, node: Node<'t>) {
        let lists = node.children().filter(|it| it.kind() == "attribute_list");
        let all = self
            .values(lists.clone().flat_map(Node::children).filter(|it| it.kind() == "attribute"));
        self.out.set_decorators(decl, &all);
        if let Some(last) = lists.last() {
            self.out.decl(decl).signature.start = last.span().end;
        }
    }

    fn namespace(&mut self, node: Node<'t>) -> Option<()> {
        let (outer, outer_length) = (self.out.owner, self.namespace.len());
        let path = std::iter::successors(node.field("name"), |it| it.field("qualifier"));
        let names: Vec<_> = path.map(|it| it.field("name").unwrap_or(it)).collect();
        for &name in names.iter().rev() {
            self.out.owner = self.add(DeclKind::Namespace, name, node, Flags::EXPORTED);
            self.namespace += if self.namespace.is_empty() { "" } else { "." };
            self.namespace += name.text();
            self.share_as_package(self.out.owner, &self.namespace.clone());
        }
        self.visit(node.children().filter(|it| it.role() != "name"));
        // Without braces it holds the rest of the file.
        if node.field("body").is_some() {
            self.out.owner = outer;
            self.namespace.truncate(outer_length);
        }
        Some(())
    }

    fn using(&mut self, node: Node<'t>) -> Option<()> {
        let (target, owner) = (node.children().last()?, self.out.owner);
        let names_type = node.field("name").is_some() || node.child("static").is_some();
        let named = if names_type { self.written_as(Some(target), Role::Import) } else { None };
        let specifier = target.text().trim_start_matches("global::");
        let import = self.out.import(
            specifier,
            node.span(),
            if node.field("name").is_some() { ImportKind::Static } else { ImportKind::Glob },
        );
        self.out.outline.imports[import.index()].named = named;
        let value = named.unwrap_or_else(|| self.out.module(import));
        let is_global = node.child("global").is_some();
        if let Some(name) = node.field("name") {
            let name = self.named(name);
            let alias = self.out.alias(name, node.span(), value);
            self.out.decl(alias).flags.set(Flags::EXPORTED, is_global);
            self.out.add_member(owner, alias, false);
            return Some(());
        }
        let holder = if is_global {
            self.out.add_anonymous(DeclKind::Namespace, node.span())
        } else {
            owner
        };
        if is_global {
            self.share(holder, Scope::Globs);
        }
        self.add_base(holder, value);
        Some(())
    }

    pub(super) fn generics(&mut self, node: Node<'t>) {
        let listed = node.child("type_parameter_list").into_iter().flat_map(Node::children);
        let decls = self.type_parameters(listed.filter_map(|it| it.field("name")));
        for clause in node.children().filter(|it| it.kind() == "type_parameter_constraints_clause")
        {
            let bounds: Items<_> =
                clause.children().filter_map(|it| self.written(it.field("type"))).collect();
            let is_it = |&&decl: &&DeclId| {
                clause.first().is_some_and(|it| it.text() == self.out.outline.name_of(decl))
            };
            if let Some(&decl) = decls.iter().find(is_it) {
                self.out.definition(decl).written = self.all_of(clause.span(), &bounds);
            }
        }
    }

    fn class(&mut self, node: Node<'t>, kind: DeclKind, flags: Flags) -> Option<()> {
        let decl = self.declare(kind, node.field("name")?, node, flags | modifiers(node));
        self.attributes(decl, node);
        let outer = self.out.owner;
        self.within(decl, |this| {
            this.generics(node);
            if node.kind() == "delegate_declaration" {
                let signature = this.out.add_anonymous(DeclKind::Signature, node.span());
                this.out.add_member_as(decl, Key::CALL, signature, false);
                let base = this.keyword(node, "Delegate");
                this.set_bases(decl, &[base]);
                return this.function(signature, node, node.field("type"));
            }
            // What a class extends is named from outside it.
            this.out.owner = outer;
            let listed = node.child("base_list").into_iter().flat_map(Node::children);
            let mut bases = this
                .types_as(listed.clone().filter(|it| it.kind() != "argument_list"), Role::Extends);
            if kind == DeclKind::Enum {
                bases = Items::from_elem(this.keyword(node, "Enum"), 1);
            }
            this.set_bases(decl, &bases);
            this.out.owner = decl;
            this.primary_constructor(decl, node);
            this.visit(listed.filter_map(|it| {
                it.child("argument_list").or(Some(it).filter(|it| it.kind() == "argument_list"))
            }));
            this.visit(node.inside("body"));
        });
        Some(())
    }

    /// Its parameters are in scope in the whole class, and a record's are its properties.
    fn primary_constructor(&mut self, class: DeclId, node: Node<'t>) {
        let access = if node.kind() == "record_declaration" {
            Flags::EXPORTED | Flags::PROPERTY
        } else {
            Flags::PRIVATE
        };
        let mut fields = Items::new();
        for parameter in node.child("parameter_list").into_iter().flat_map(Node::children) {
            let Some(name) = parameter.field("name") else { continue };
            let optional =
                if parameter.child("=").is_some() { Flags::OPTIONAL } else { Flags::empty() };
            let field = self.declare(
                DeclKind::Field,
                name,
                parameter,
                access | optional | Flags::GENERATED_PARAMETER,
            );
            self.out.definition(field).written = self.written(parameter.field("type"));
            fields.push(field);
        }
        self.set_parameters(class, &fields);
    }
}

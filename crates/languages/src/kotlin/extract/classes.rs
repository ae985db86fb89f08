//! Classes, interfaces, objects and enumerations.

use codefathom_model::{DeclId, DeclKind, Expr, Flags, NodeId, Role, Space, Span};

use super::{Extractor, after, modifiers::Modifiers};
use crate::{
    builder::Items,
    jvm::{COMPANION, ClassFiles, Jvm},
    syntax::{Lower, Node},
};

fn body_of(class: Node<'_>) -> Option<Node<'_>> {
    class.child("class_body").or(class.child("enum_class_body"))
}

fn supertypes(class: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    class.children().filter(|it| it.kind() == "delegation_specifier").filter_map(Node::first)
}

impl<'t> Extractor<'t> {
    pub(super) fn class(&mut self, node: Node<'t>) -> Option<()> {
        let (modifiers, outer) = (self.modifiers(node), self.out.owner);
        let decl = self.declare_class(node, &modifiers)?;
        self.annotate(decl, &modifiers);
        self.out.decl(decl).signature.end =
            body_of(node).map_or(node.span().end, |it| it.span().start);
        let label = node.child("type_identifier").map_or("Companion", Node::text);
        let passing = std::mem::take(&mut self.passing);
        self.within(decl, |this| {
            this.generics(node);
            this.inherit(decl, node, outer);
            let fields = this.header(decl, node, &modifiers);
            this.labelled(label, decl, |this| {
                this.initialising(|this| this.pass_to_supertypes(node));
                body_of(node).into_iter().for_each(|body| this.members(body));
            });
            this.accessors_for_java(&fields);
            if modifiers.has("data") && !fields.is_empty() {
                this.set_parameters(decl, &fields);
                this.copy_method(decl, &fields);
            }
        });
        self.passing = passing;
        match node.kind() {
            "object_declaration" => self.instance_field(decl, "INSTANCE"),
            "companion_object" => self.out.add_member_as(outer, COMPANION, decl, false),
            _ => {}
        }
        Some(())
    }

    fn declare_class(&mut self, node: Node<'t>, modifiers: &Modifiers<'t>) -> Option<DeclId> {
        let kind = if node.child("interface").is_some() || modifiers.has("annotation") {
            DeclKind::Interface
        } else if node.child("enum").is_some() {
            DeclKind::Enum
        } else {
            DeclKind::Class
        };
        let mut flags = modifiers.flags();
        flags.set(Flags::STATIC, self.is_in_type() && !modifiers.has("inner"));
        flags.set(Flags::SINGLETON, node.kind() != "class_declaration");
        if let Some(name) = node.child("type_identifier") {
            return Some(self.item(kind, name, node, flags));
        }
        let name = self.out.named("Companion", node.child("companion")?.span().start);
        let decl = self.out.add(kind, name, node.span(), flags);
        self.out.decl(decl).doc = node.tree.comments_above(node.span().start);
        self.out.add_member(self.out.owner, decl, false);
        Some(decl)
    }

    /// What a class extends is named from `outside` it.
    fn inherit(&mut self, class: DeclId, node: Node<'t>, outside: DeclId) {
        let is_interface = self.out.outline[class].kind == DeclKind::Interface;
        self.out.owner = outside;
        let lower = |base: Node<'t>| {
            let extends = is_interface || base.kind() == "constructor_invocation";
            let written = if base.kind().ends_with("_type") { Some(base) } else { base.first() };
            self.written_as(written, if extends { Role::Extends } else { Role::Implements })
        };
        let mut bases: Items<_> = supertypes(node).filter_map(lower).collect();
        self.out.owner = class;
        if self.out.outline[class].kind == DeclKind::Enum {
            let own = self.node(node, Expr::Decl(class));
            bases.push(self.generic(node, "Enum", &[own]));
        }
        self.set_bases(class, &bases);
    }

    /// Lowers the call of the superclass's constructor, and what interfaces are delegated to.
    fn pass_to_supertypes(&mut self, node: Node<'t>) {
        for base in supertypes(node) {
            if let Some(list) = base.child("value_arguments") {
                let (within, start) = (self.out.owner, list.span().start);
                let parent = Expr::Super { within, after: None, role: Role::Call };
                let callee = self.out.node(Span::new(start, start + 1), parent);
                let arguments = self.arguments(base);
                self.call(base, callee, &arguments, false);
            }
            self.visit(after(base, "by"));
        }
    }

    /// Declares the primary constructor, and returns the properties among its parameters.
    fn header(&mut self, class: DeclId, node: Node<'t>, of_class: &Modifiers<'t>) -> Items<DeclId> {
        let Some(header) = node.child("primary_constructor") else { return Items::new() };
        let modifiers = self.modifiers(header);
        // An annotation is applied, and never constructed.
        let mut taker = class;
        if !of_class.has("annotation") {
            taker = self.primary_constructor("constructor", header.span(), modifiers.flags());
            self.annotate(taker, &modifiers);
        }
        let listed = header.children().filter(|it| it.kind() == "class_parameter");
        let mut all: Items<_> = listed.filter_map(|it| self.class_parameter(it, taker)).collect();
        self.set_parameters(taker, &all);
        all.retain(|&mut it| self.out.outline[it].kind == DeclKind::Field);
        all
    }

    fn class_parameter(&mut self, node: Node<'t>, constructor: DeclId) -> Option<DeclId> {
        let (name, modifiers) = (node.child("simple_identifier")?, self.modifiers(node));
        let mut flags = modifiers.flags();
        flags.set(Flags::OPTIONAL, node.child("=").is_some());
        let decl = if let Some(keyword) = node.child("binding_pattern_kind") {
            flags.set(Flags::REASSIGNED, keyword.text() == "var");
            self.item(
                DeclKind::Field,
                name,
                node,
                flags | Flags::PROPERTY | Flags::GENERATED_PARAMETER,
            )
        } else {
            let decl = self.add(DeclKind::Parameter, name, node, flags - Flags::EXPORTED);
            self.out.decl(decl).parent = Some(constructor);
            decl
        };
        self.annotate(decl, &modifiers);
        let written = self.parameter_type(node, flags);
        let default = self.initialising(|this| this.visit(after(node, "=")));
        self.define(decl, written, default);
        self.passing
            .extend(Some(decl).filter(|&it| self.out.outline[it].kind == DeclKind::Parameter));
        Some(decl)
    }

    /// Runs `lower` where the primary constructor's parameters are in scope.
    pub(super) fn initialising<T>(&mut self, lower: impl FnOnce(&mut Self) -> T) -> T {
        self.scoped(|this| {
            for &parameter in &this.passing {
                this.out.bind(parameter);
            }
            lower(this)
        })
    }

    /// Lowers the file or a class's body. A property's accessors may follow it as its siblings.
    pub(super) fn members(&mut self, body: Node<'t>) {
        let (mut rest, mut properties) = (body.children().peekable(), Items::new());
        while let Some(member) = rest.next() {
            if member.kind() != "property_declaration"
                || member.child("variable_declaration").is_none()
            {
                self.visit([member]);
                continue;
            }
            let is_accessor = |it: &Node<'_>| matches!(it.kind(), "getter" | "setter");
            let following = std::iter::from_fn(|| rest.next_if(is_accessor));
            let accessors: Items<_> =
                member.children().filter(is_accessor).chain(following).collect();
            properties.extend(self.property(member, &accessors));
        }
        self.accessors_for_java(&properties);
    }

    pub(super) fn entry(&mut self, node: Node<'t>) -> Option<()> {
        let (name, class) = (node.child("simple_identifier")?, self.out.owner);
        let decl = self.item(DeclKind::EnumMember, name, node, Flags::EXPORTED);
        self.annotate(decl, &self.modifiers(node));
        if node.child("value_arguments").is_some() {
            // The entry's name is all that stands for the constructor.
            let (own, binding) = (self.out.outline[decl].name, Some(class));
            let (role, space) = (Role::New, Space::Type);
            let callee =
                self.node(name, Expr::Name { name: own, role, space, binding, flow: None });
            let arguments = self.arguments(node);
            self.call(node, callee, &arguments, true);
        }
        let (body, base) = (body_of(node)?, self.node(node, Expr::Decl(class)));
        self.within(decl, |this| {
            let own = this.out.add_anonymous(DeclKind::Class, body.span());
            this.set_bases(own, &[base]);
            this.within(own, |this| this.members(body));
        });
        Some(())
    }

    pub(super) fn object_literal(&mut self, node: Node<'t>) -> Option<NodeId> {
        let (outside, body) = (self.out.owner, body_of(node));
        let class = self.nameless_object(node, body);
        let passing = std::mem::take(&mut self.passing);
        self.within(class, |this| {
            this.inherit(class, node, outside);
            this.pass_to_supertypes(node);
            body.into_iter().for_each(|body| this.members(body));
        });
        self.passing = passing;
        Some(self.node(node, Expr::Decl(class)))
    }
}

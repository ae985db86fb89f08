//! Classes, interfaces, traits and enumerations, with their properties and constants.

use codefathom_model::{DeclId, DeclKind, Expr, Flags, Key, NodeId, Role, Space, Span};

use super::{Extractor, docs::Doc};
use crate::{
    builder::{FieldAssignment, Items},
    syntax::{Lower, Node},
};

/// The type whose body is being lowered.
pub(super) struct Class {
    pub decl: DeclId,
    pub is_trait: bool,
    /// Its own properties that its methods assign, each with the value.
    pub assigned: Vec<(NodeId, NodeId)>,
}

/// A member is public unless it says otherwise.
pub(super) fn modifiers(node: Node<'_>) -> Flags {
    let is = |word: Node<'_>, text: &str| word.text().eq_ignore_ascii_case(text);
    let flag = |word: Node<'_>| match word.kind() {
        "visibility_modifier" if is(word, "private") => Flags::PRIVATE,
        "visibility_modifier" if is(word, "protected") => Flags::PROTECTED,
        "static_modifier" => Flags::STATIC,
        "abstract_modifier" => Flags::ABSTRACT,
        _ => Flags::empty(),
    };
    let flags: Flags = node.children().map(flag).collect();
    let is_hidden = flags.intersects(Flags::PRIVATE | Flags::PROTECTED);
    if is_hidden { flags } else { flags | Flags::EXPORTED }
}

const MOST_DOCUMENTED_SUPERTYPES: usize = 32;

impl<'t> Extractor<'t> {
    /// Adds a class or a function to the namespace, even if it is written inside a function.
    pub(super) fn declare_global(
        &mut self,
        kind: DeclKind,
        name: Node<'t>,
        whole: Node<'t>,
        flags: Flags,
    ) -> DeclId {
        let outer = std::mem::replace(&mut self.out.owner, self.namespace.holder);
        let decl = self.declare(kind, name, whole, flags);
        self.out.owner = outer;
        decl
    }

    pub(super) fn named_class(&mut self, node: Node<'t>) -> Option<()> {
        let (kind, flags) = match node.kind() {
            "interface_declaration" => (DeclKind::Interface, Flags::empty()),
            "trait_declaration" => (DeclKind::Interface, Flags::OTHER_WORD),
            "enum_declaration" => (DeclKind::Enum, Flags::empty()),
            _ => (DeclKind::Class, Flags::empty()),
        };
        let decl = self.declare_global(kind, node.field("name")?, node, flags | modifiers(node));
        self.class_body(decl, node);
        Some(())
    }

    pub(super) fn anonymous_class(&mut self, node: Node<'t>) -> NodeId {
        let decl = self.out.add_anonymous(DeclKind::Class, node.span());
        self.class_body(decl, node);
        self.out.in_place(decl)
    }

    fn class_body(&mut self, decl: DeclId, node: Node<'t>) {
        self.annotate(decl, node);
        let is_trait = node.kind() == "trait_declaration";
        let outer = self.class.replace(Class { decl, is_trait, assigned: Vec::new() });
        let (doc, templates) = (self.doc_of(node), self.templates.len());
        self.within(decl, |this| {
            this.declare_templates(&doc);
            let uses = node.inside("body").filter(|it| it.kind() == "use_declaration");
            let traits = this.supertypes(node, uses.clone(), &doc);
            this.visit(node.inside("body"));
            for rule in uses.filter_map(|it| it.child("use_list")).flat_map(Node::children) {
                this.adapt(rule, &traits);
            }
            this.declare_magic_members(&doc);
        });
        self.templates.truncate(templates);
        if let Some(class) = std::mem::replace(&mut self.class, outer) {
            self.gather_assigned(class);
        }
    }

    /// Sets what the owner inherits from, and gives its traits. They hide its parent's members.
    fn supertypes(
        &mut self,
        node: Node<'t>,
        uses: impl Iterator<Item = Node<'t>>,
        doc: &Doc<'t>,
    ) -> Items<NodeId> {
        let (decl, mut traits) = (self.out.owner, Items::new());
        for statement in uses {
            let doc = self.doc_of(statement);
            traits.extend(self.inherited(Some(statement), &doc, Role::Extends));
        }
        let mut bases = traits.clone();
        bases.extend(self.inherited(node.child("base_clause"), doc, Role::Extends));
        if node.kind() == "enum_declaration" {
            bases.push(self.keyword(node, "BackedEnum"));
        }
        self.set_bases(decl, &bases);
        let promised = self.inherited(node.child("class_interface_clause"), doc, Role::Implements);
        self.set_interfaces(decl, &promised);
        traits
    }

    fn inherited(&mut self, list: Option<Node<'t>>, doc: &Doc<'t>, role: Role) -> Items<NodeId> {
        let names = list.into_iter().flat_map(Node::children).filter(|it| it.kind() != "use_list");
        let lower = |(position, name): (usize, Node<'t>)| {
            let base = self.class_named(name.span(), role);
            // Each reads the whole comment.
            if position >= MOST_DOCUMENTED_SUPERTYPES {
                return base;
            }
            let arguments = self.arguments_of_supertype(doc, name.text());
            self.out.apply(name.span(), base, &arguments)
        };
        names.enumerate().map(lower).collect()
    }

    /// `A::save insteadof B` or `save as store`. Either makes a member that means a trait's method.
    fn adapt(&mut self, rule: Node<'t>, traits: &[NodeId]) -> Option<()> {
        let source = rule.first()?;
        let (holder, name) = match source.first() {
            Some(class) => (self.class_named(class.span(), Role::Type), source.children().last()?),
            None => {
                let all = self.all_of(source.span(), traits);
                (self.cast(source, None, all)?, source)
            }
        };
        let method = self.out.member(name.span(), holder, name.text(), Role::Read, Space::Function);
        let mut others = rule.children().skip(1).filter(|it| it.kind() == "name");
        let local = if rule.kind() == "use_as_clause" {
            others.next()?
        } else {
            self.types(others);
            name
        };
        if !self.has_member(local.text(), true) {
            let local = self.named(local);
            let alias = self.out.alias(local, rule.span(), method);
            self.out.add_member(self.out.owner, alias, false);
        }
        Some(())
    }

    /// Whether the owner has declared a method, or else a property, that is called `name`.
    pub(super) fn has_member(&self, name: &str, is_method: bool) -> bool {
        let (first, outline) =
            (self.out.member_so_far(self.out.owner, Key::of(name), false), &self.out.outline);
        let mut twins = first.into_iter().flat_map(|it| outline.twins(it)).take(4);
        twins.any(|it| outline[it].kind.is_function() == is_method)
    }

    /// A property without a type has those of its values. One that the class does not declare is
    /// new only if there is nothing to inherit it from.
    fn gather_assigned(&mut self, class: Class) {
        let (owner, flags) = (class.decl, Flags::EXPORTED);
        let inherits = class.is_trait || !self.out.body.shape(owner).bases.is_empty();
        for (target, value) in class.assigned {
            let Expr::Member { name, .. } = self.out.expr(target) else { continue };
            let key = self.out.outline.names.key(name);
            if !inherits || self.out.member_so_far(owner, key, false).is_some() {
                self.out.assign_field(FieldAssignment {
                    owner,
                    on_class: false,
                    target,
                    value: Some(value),
                    written: None,
                    span: self.out.body[target].span,
                    doc: Span::default(),
                    flags,
                });
            }
        }
    }

    /// One statement's properties, or its constants.
    pub(super) fn fields(&mut self, node: Node<'t>) {
        let doc = self.doc_of(node);
        let said = self.documented(&doc, "var").pop().map(|it| it.1);
        let written = self.best_type(node.field("type"), said);
        let elements = node.children().filter(|it| it.kind().ends_with("_element"));
        let flags = modifiers(node);
        for (position, element) in elements.enumerate() {
            let Some(first) = element.first() else { continue };
            let (kind, name) = match first.first() {
                Some(name) => (DeclKind::Field, name),
                None => (DeclKind::Constant, first),
            };
            let decl = self.declare(kind, name, node, flags);
            if position == 0 {
                self.annotate(decl, node);
            }
            let value = self.visit(element.children().nth(1));
            self.define(decl, written, value);
            self.hooks(decl, node);
        }
    }

    pub(super) fn enum_case(&mut self, node: Node<'t>) -> Option<()> {
        let decl = self.declare(DeclKind::EnumMember, node.field("name")?, node, Flags::EXPORTED);
        self.annotate(decl, node);
        let value = self.visit(node.field("value"));
        self.define(decl, None, value);
        Some(())
    }
}

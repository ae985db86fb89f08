//! Classes, traits, objects and enumerations, and their fields.

use codefathom_model::{DeclId, DeclKind, Expr, Flags, Key, NodeId, Role, Scope, Span};
use rustc_hash::FxHashSet;

use super::{Extractor, has_modifier};
use crate::{
    builder::Items,
    jvm::{COMPANION, ClassFiles, Jvm},
    syntax::{Lower, Node},
};

/// A supertype, and the arguments for its constructor.
type Parent<'t> = (Node<'t>, Option<Node<'t>>);

fn name_of(node: Node<'_>) -> Option<&str> {
    node.field("name").map(Node::text)
}

impl<'t> Extractor {
    /// Lowers the file, or the body of a package or a type.
    pub(super) fn members(&mut self, body: Node<'t>) {
        self.statements(body.children(), true);
    }

    /// Lowers statements, and gives the value of the last.
    pub(super) fn block(&mut self, all: impl Iterator<Item = Node<'t>> + Clone) -> Option<NodeId> {
        self.statements(all, false)
    }

    /// An object that shares its name with a type is reached through that type.
    fn statements(
        &mut self,
        all: impl Iterator<Item = Node<'t>> + Clone,
        are_members: bool,
    ) -> Option<NodeId> {
        let is_type = |it: &Node<'_>| {
            matches!(it.kind(), "class_definition" | "trait_definition" | "enum_definition")
        };
        let types: FxHashSet<_> = all.clone().filter(is_type).filter_map(name_of).collect();
        let (mut companions, mut value) = (Items::new(), None);
        for node in all {
            value = None;
            match node.kind() {
                "object_definition" if name_of(node).is_some_and(|it| types.contains(it)) => {
                    companions.extend(self.class(node, true));
                }
                "val_definition" | "var_definition" | "val_declaration" | "var_declaration"
                    if are_members =>
                {
                    self.fields(node);
                }
                _ => value = self.whole(node),
            }
        }
        for companion in companions {
            let (outline, owner) = (&self.out.outline, self.out.owner);
            let first = self.out.member_so_far(owner, Key::of(outline.name_of(companion)), false);
            let mut namesakes = first.into_iter().flat_map(|it| outline.twins(it));
            let class = namesakes
                .find(|&it| !outline[it].kind.is_function() && !outline[it].kind.is_variable());
            drop(namesakes);
            if let Some(class) = class {
                self.out.add_member_as(class, COMPANION, companion, false);
            }
        }
        value
    }

    pub(super) fn class(&mut self, node: Node<'t>, is_companion: bool) -> Option<DeclId> {
        let (name, outer) = (node.field("name")?, self.out.owner);
        let (kind, own) = match node.kind() {
            "trait_definition" => (DeclKind::Interface, Flags::OTHER_WORD),
            "enum_definition" => (DeclKind::Enum, Flags::empty()),
            "object_definition" => (DeclKind::Class, Flags::SINGLETON),
            _ if has_modifier(node, "implicit") => (DeclKind::Class, Flags::RECEIVER),
            _ => (DeclKind::Class, Flags::empty()),
        };
        self.out.descend().then_some(())?;
        let decl = self.add(kind, name, node, self.flags(node) | own);
        if !is_companion {
            self.out.add_member(outer, decl, false);
        }
        self.annotate(decl, node);
        self.within(decl, |this| {
            this.generics(node);
            let parents = this.parents(node.inside("extend"));
            this.inherit(decl, &parents, outer, Role::Extends);
            if node.kind() == "full_enum_case" && parents.is_empty() {
                let base = this.node(node, Expr::Decl(outer));
                this.set_bases(decl, &[base]);
            }
            this.header(decl, node);
            this.pass_to_parents(&parents);
            node.field("body").into_iter().for_each(|body| this.members(body));
        });
        self.out.ascend();
        if own == Flags::SINGLETON && !self.is_in_type() {
            self.instance_field(decl, "MODULE$");
            self.also_named(outer, decl, &format!("{}$", name.text()));
        }
        Some(decl)
    }

    /// The supertypes among `parts`. Arguments after the first list are lowered on the way.
    pub(super) fn parents(&mut self, parts: impl Iterator<Item = Node<'t>>) -> Items<Parent<'t>> {
        let (mut pending, mut parents): (Vec<_>, Items<Parent<'t>>) =
            (parts.collect(), Items::new());
        pending.reverse();
        while let Some(part) = pending.pop() {
            match (part.kind(), parents.last_mut()) {
                ("compound_type" | "applied_constructor_type", _) => {
                    pending.extend(part.children().collect::<Items<_>>().into_iter().rev());
                }
                ("arguments", Some((_, first @ None))) => *first = Some(part),
                ("arguments", _) => _ = self.arguments(Some(part)),
                ("template_body" | "with_template_body" | "refinement" | "early_defs", _) => {}
                _ => parents.push((part, None)),
            }
        }
        parents
    }

    /// What a class extends is named from `outside` it. The last trait is the first to be asked.
    fn inherit(
        &mut self,
        class: DeclId,
        parents: &[Parent<'t>],
        outside: DeclId,
        role: Role,
    ) -> Option<NodeId> {
        self.out.owner = outside;
        let mut bases = self.types_as(parents.iter().take(1).map(|it| it.0), role);
        bases.extend(self.types_as(parents.iter().skip(1).map(|it| it.0), Role::Extends));
        self.out.owner = class;
        bases.reverse();
        self.set_bases(class, &bases);
        bases.last().copied()
    }

    fn pass_to_parents(&mut self, parents: &[Parent<'t>]) {
        for (position, &(_, list)) in parents.iter().enumerate() {
            let Some(list) = list else { continue };
            let (within, start) = (self.out.owner, list.span().start);
            let at = Span::new(start, start + 1);
            let callee = match position {
                0 => self.out.node(at, Expr::Super { within, after: None, role: Role::Call }),
                _ => self.out.unknown(at),
            };
            let arguments = self.arguments(Some(list));
            self.call(list, callee, &arguments, false);
        }
    }

    /// Declares the primary constructor, which takes the first list of parameters.
    fn header(&mut self, class: DeclId, node: Node<'t>) -> Option<()> {
        let mut lists =
            node.fields("class_parameters").filter(|it| it.kind() == "class_parameters");
        let (first, is_case) =
            (lists.next()?, node.child("case").is_some() || node.kind() == "full_enum_case");
        let flags =
            if node.child("access_modifier").is_some() { Flags::empty() } else { Flags::EXPORTED };
        let constructor = self.primary_constructor("this", first.span(), flags);
        let own = self.class_parameters(first, constructor, is_case);
        for list in lists {
            self.class_parameters(list, constructor, false);
        }
        if !super::functions::is_implicit(first) {
            self.set_parameters(constructor, &own);
        }
        if is_case || has_modifier(node, "implicit") {
            self.set_parameters(class, &own);
        }
        if is_case {
            self.copy_method(class, &own);
        }
        Some(())
    }

    fn class_parameters(
        &mut self,
        list: Node<'t>,
        constructor: DeclId,
        is_case: bool,
    ) -> Items<DeclId> {
        let lower = |node: Node<'t>| {
            let Some(name) = node.field("name").filter(|_| node.kind() == "class_parameter") else {
                return self.written(Some(node)).and(None);
            };
            let flags = super::functions::parameter_flags(node);
            let decl = if is_case || node.child("val").or(node.child("var")).is_some() {
                let own = self.flags(node) | Flags::PROPERTY | Flags::GENERATED_PARAMETER;
                self.item(DeclKind::Field, name, node, flags | own)
            } else {
                let decl = self.parameter(Some(name), node, None, flags);
                self.out.decl(decl).parent = Some(constructor);
                decl
            };
            self.annotate(decl, node);
            let (written, default) =
                (self.written(node.field("type")), self.visit(node.field("default_value")));
            self.define(decl, written, default);
            Some(decl)
        };
        list.children().filter_map(lower).collect()
    }

    /// Declares the fields of one `val` or `var`.
    fn fields(&mut self, node: Node<'t>) -> Option<()> {
        let mut flags = self.flags(node) | Flags::PROPERTY;
        flags.set(Flags::REASSIGNED, node.child("var").is_some());
        let kind = self.property_kind(flags.contains(Flags::REASSIGNED));
        let pattern = node.field("pattern");
        let names: Items<_> = match pattern.map(|it| (it, it.kind())) {
            None => node.fields("name").collect(),
            Some((name, "identifier" | "operator_identifier")) => Items::from_elem(name, 1),
            Some((list, "identifiers")) => list.children().collect(),
            Some((pattern, _)) => {
                let value = self.typed_value(node);
                for (name, part) in self.destructure(pattern, value) {
                    let decl = self.item(kind, name, node, flags);
                    self.define(decl, None, part);
                }
                return Some(());
            }
        };
        let decls: Items<_> =
            names.into_iter().map(|name| self.item(kind, name, node, flags)).collect();
        self.annotate(*decls.first()?, node);
        let written = self.written(node.field("type"));
        let value = self.within(decls[0], |this| this.whole(node.field("value")?));
        decls.into_iter().for_each(|decl| self.define(decl, written, value));
        Some(())
    }

    pub(super) fn enum_case(&mut self, node: Node<'t>) -> Option<()> {
        self.item(DeclKind::EnumMember, node.field("name")?, node, Flags::EXPORTED);
        for (parent, list) in self.parents(node.inside("extend")) {
            let (class, arguments) =
                (self.written_as(Some(parent), Role::New)?, self.arguments(list));
            self.call(node, class, &arguments, true);
        }
        Some(())
    }

    /// `self: Other =>` names the receiver, and brings the members of `Other` into scope.
    pub(super) fn self_type(&mut self, node: Node<'t>) -> Option<()> {
        let (own, other) = (self.this(node), self.written(node.children().nth(1)));
        if let Some(members) = self.cast(node, None, other) {
            let holder = self.import_holder(node);
            self.globs.push((holder, members));
        }
        let both: Items<_> = [own].into_iter().chain(other).collect();
        let written = self.all_of(node.span(), &both);
        self.self_types.extend(other.and(written).map(|it| (self.out.owner, it)));
        self.local(node.first().filter(|it| it.text() != "this")?, written, None);
        Some(())
    }

    /// `this`, with its self type.
    pub(super) fn receiver(&mut self, at: Node<'t>) -> NodeId {
        let (own, outline) = (self.this(at), &self.out.outline);
        let is_type =
            |&it: &DeclId| matches!(outline[it].kind, DeclKind::Class | DeclKind::Interface);
        let class = outline.ancestors(self.out.owner).find(is_type);
        let written = class.and_then(|it| self.self_types.get(&it)).copied();
        self.cast(at, Some(own), written).unwrap_or(own)
    }

    pub(super) fn creation(&mut self, node: Node<'t>) -> Option<NodeId> {
        let (parents, outside) = (self.parents(node.children()), self.out.owner);
        let refinement = node.child("compound_type").and_then(|it| it.child("refinement"));
        let body = node.child("template_body").or(refinement);
        let construct = |this: &mut Self, class| {
            let arguments = this.arguments(parents.first()?.1);
            this.call(node, class, &arguments, true)
        };
        if let (None, [(class, _)]) = (body, &*parents) {
            let class = self.written_as(Some(*class), Role::New)?;
            return construct(self, class);
        }
        let class = self.nameless_object(node, body);
        let first = self.inherit(class, &parents, outside, Role::New);
        self.out.owner = outside;
        first.and_then(|first| construct(self, first));
        self.within(class, |this| body.map(|body| this.members(body)));
        Some(self.node(node, Expr::Decl(class)))
    }

    /// A given is taken for an object of its type, which has no name unless one is written.
    pub(super) fn given(&mut self, node: Node<'t>) {
        let (body, outside) = (node.field("body"), self.out.owner);
        let decl = match node.field("name") {
            Some(name) => {
                self.item(DeclKind::Class, name, node, self.flags(node) | Flags::SINGLETON)
            }
            None => self.nameless_object(node, body),
        };
        self.within(decl, |this| {
            this.generics(node);
            for list in
                node.children().filter(|it| matches!(it.kind(), "parameters" | "given_conditional"))
            {
                this.parameters(list);
            }
            let is_parent =
                |it: &Node<'_>| matches!(it.role(), "return_type" | "extra" | "arguments");
            let parents = this.parents(node.children().filter(is_parent));
            this.inherit(decl, &parents, outside, Role::Extends);
            this.pass_to_parents(&parents);
            match body {
                Some(body) if body.kind().ends_with("template_body") => this.members(body),
                value => _ = value.and_then(|it| this.whole(it)),
            }
        });
    }

    /// Lets any type have the method `decl`, if it is in an implicit class.
    pub(super) fn share_if_wrapped(&mut self, decl: DeclId) {
        let owner = self.out.outline[self.out.owner];
        if owner.kind == DeclKind::Class && owner.flags.contains(Flags::RECEIVER) {
            self.share(decl, Scope::Receivers);
        }
    }
}

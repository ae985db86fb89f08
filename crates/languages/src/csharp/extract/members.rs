//! Methods, properties, fields and local variables.

use codefathom_model::{DeclId, DeclKind, Flags, NodeId, Role, Scope};

use super::{super::CONVERSION, Extractor, declarations::modifiers};
use crate::{
    builder::Items,
    static_rules::CONSTRUCTOR,
    syntax::{Lower, Node},
};

impl<'t> Extractor {
    pub(super) fn class_member(&mut self, node: Node<'t>) -> Option<NodeId> {
        match node.kind() {
            "variable_declaration" => self.variables(node, node),
            "field_declaration" | "event_field_declaration" => {
                self.variables(node.child("variable_declaration")?, node)
            }
            "method_declaration" | "destructor_declaration" => {
                self.method(node, DeclKind::Method, node.field("name")?)
            }
            "local_function_statement" => {
                self.method(node, DeclKind::Function, node.field("name")?)
            }
            "constructor_declaration" => {
                self.method(node, DeclKind::Constructor, node.field("name")?)
            }
            "operator_declaration" | "conversion_operator_declaration" => {
                self.method(node, DeclKind::Method, node.child("operator")?)
            }
            "property_declaration" | "event_declaration" => {
                self.property(node, node.field("name")?)
            }
            "indexer_declaration" => self.method(node, DeclKind::Method, node.child("this")?),
            "enum_member_declaration" => {
                let decl =
                    self.declare(DeclKind::EnumMember, node.field("name")?, node, Flags::EXPORTED);
                self.attributes(decl, node);
                self.visit(node.field("value"));
            }
            "constructor_initializer" => {
                let callee = match node.child("base") {
                    Some(base) => self.parent(base, Role::Call),
                    None => self.own_constructor(node.child("this")?)?,
                };
                let arguments = self.arguments(node.first()?, None);
                self.call(node, callee, &arguments, false);
            }
            "argument_list" => _ = self.arguments(node, None),
            _ => return self.otherwise(node),
        }
        None
    }

    /// A member is private unless it says otherwise, or is an interface's.
    fn access(&self, node: Node<'t>) -> Flags {
        let flags = modifiers(node) - Flags::PARTIAL;
        let is_stated = flags.intersects(Flags::EXPORTED | Flags::PROTECTED)
            || node.children().any(|it| it.kind() == "modifier" && it.text() == "internal");
        match self.out.outline[self.out.owner].kind {
            DeclKind::Class if !is_stated => flags | Flags::PRIVATE,
            _ => flags,
        }
    }

    /// Adds a member. One that implements an interface's explicitly is reached only through that.
    fn add_member(
        &mut self,
        kind: DeclKind,
        name: Node<'t>,
        node: Node<'t>,
        flags: Flags,
    ) -> DeclId {
        let Some(interface) = node.child("explicit_interface_specifier") else {
            return self.declare(kind, name, node, flags | self.access(node));
        };
        self.written(interface.first());
        self.add(kind, name, node, flags | Flags::EXPLICIT)
    }

    fn variables(&mut self, list: Node<'t>, whole: Node<'t>) {
        let written = self.written(list.field("type"));
        for (position, declarator) in
            list.children().filter(|it| it.kind() == "variable_declarator").enumerate()
        {
            let given = declarator.child("=").and_then(|_| declarator.tokens().last());
            let Some(name) = declarator.field("name") else {
                let value = self.visit(given);
                declarator
                    .first()
                    .into_iter()
                    .for_each(|pattern| self.destructure(pattern, None, value));
                continue;
            };
            let decl = self.declare(DeclKind::Field, name, whole, self.access(whole));
            if position == 0 {
                self.attributes(decl, whole);
            }
            let value = given.and_then(|it| self.value_for(it, written));
            self.define(decl, written, value);
        }
    }

    fn method(&mut self, node: Node<'t>, kind: DeclKind, name: Node<'t>) {
        let owner = self.out.owner;
        let decl = match node.kind() {
            "constructor_declaration"
            | "conversion_operator_declaration"
            | "operator_declaration"
            | "destructor_declaration" => self.add(kind, name, node, self.access(node)),
            "local_function_statement" => {
                // It may be called before it is declared.
                let decl = self.add(kind, name, node, modifiers(node));
                self.out.add_member(owner, decl, false);
                decl
            }
            _ => self.add_member(kind, name, node, Flags::empty()),
        };
        match node.kind() {
            "constructor_declaration" if !self.out.outline[decl].flags.contains(Flags::STATIC) => {
                self.out.add_member_as(owner, CONSTRUCTOR, decl, false);
            }
            "conversion_operator_declaration" => {
                self.out.decl(decl).flags.set(Flags::EXPLICIT, node.child("explicit").is_some());
                let target = node.field("type").map_or("", Node::text);
                self.out.decl(decl).name = self.out.intern(&format!("operator {target}"));
                self.out.add_member_as(owner, CONVERSION, decl, false);
            }
            "destructor_declaration" => {
                self.out.decl(decl).name = self.out.intern(&format!("~{}", name.text()))
            }
            "operator_declaration" => {
                let symbol = node.field("operator").map_or("", Node::text);
                self.out.decl(decl).name = self.out.intern(&format!("operator{symbol}"));
                self.out.add_member(owner, decl, false);
            }
            _ => {}
        }
        self.attributes(decl, node);
        if let Some(arrow) = node.field("value") {
            self.out.decl(decl).signature.end = arrow.span().start;
        }
        self.function(decl, node, node.field("returns").or(node.field("type")));
    }

    pub(super) fn function(&mut self, decl: DeclId, node: Node<'t>, result: Option<Node<'t>>) {
        self.in_function(decl, |this| {
            if node.kind() != "delegate_declaration" {
                this.generics(node);
            }
            this.out.definition(decl).written = this.written(result);
            let parameters = this.parameters(node.field("parameters"));
            this.set_parameters(decl, &parameters);
            if parameters
                .first()
                .is_some_and(|&it| this.out.outline[it].flags.contains(Flags::RECEIVER))
            {
                this.share(decl, Scope::Receivers);
            }
            this.visit(node.child("constructor_initializer"));
            let value = node.field("body").or(node.field("value")).and_then(|it| this.result(it));
            this.returns(value);
            for accessor in node.inside("accessors") {
                this.scoped(|this| this.accessor_body(accessor, decl));
            }
        });
    }

    pub(super) fn parameters(&mut self, list: Option<Node<'t>>) -> Items<DeclId> {
        let mut parameters = Items::new();
        for node in list.into_iter().flat_map(Node::children).filter(|it| it.kind() == "parameter")
        {
            let has = |word| node.tokens().any(|it| it.role().is_empty() && it.text() == word);
            let mut flags = if has("this") { Flags::RECEIVER } else { Flags::empty() };
            flags.set(Flags::OPTIONAL, has("="));
            flags.set(Flags::REST, has("params"));
            flags.set(Flags::POINTER, has("out"));
            let written = self.written(node.field("type"));
            self.visit(node.tokens().last().filter(|_| has("=")));
            parameters.push(self.parameter(node.field("name"), node, written, flags));
        }
        // The grammar leaves a `params` array directly in the list.
        if let Some((written, name)) = list.and_then(|it| it.field("type").zip(it.field("name"))) {
            let items = self.written(Some(written));
            let decl = self.parameter(Some(name), written, items, Flags::REST);
            self.out.decl(decl).span.end = name.span().end;
            parameters.push(decl);
        }
        parameters
    }

    /// A property with code is a getter and a setter. Without, it is a field.
    fn property(&mut self, node: Node<'t>, name: Node<'t>) {
        let arrow = node.field("value").filter(|it| it.kind() == "arrow_expression_clause");
        let with_code: Items<_> =
            node.inside("accessors").filter(|it| it.field("body").is_some()).chain(arrow).collect();
        if with_code.is_empty() {
            let decl = self.add_member(DeclKind::Field, name, node, Flags::PROPERTY);
            self.attributes(decl, node);
            let written = self.written(node.field("type"));
            let value = node.field("value").and_then(|it| self.value_for(it, written));
            return self.define(decl, written, value);
        }
        let written = self.written(node.field("type"));
        for (position, accessor) in with_code.into_iter().enumerate() {
            let gets = accessor.field("name").is_none_or(|it| it.text() == "get");
            let decl = self.add_member(
                if gets { DeclKind::Getter } else { DeclKind::Setter },
                name,
                node,
                Flags::PROPERTY,
            );
            self.out.decl(decl).signature.end = name.span().end;
            match position {
                0 => self.attributes(decl, node),
                _ => self.out.decl(decl).span = accessor.span(),
            }
            self.out.definition(decl).written = written;
            self.in_function(decl, |this| this.accessor_body(accessor, decl));
        }
    }

    fn accessor_body(&mut self, accessor: Node<'t>, property: DeclId) {
        if accessor.field("name").is_some_and(|it| it.text() != "get") {
            let name = self.out.named("value", accessor.span().start);
            let value = self.out.add(DeclKind::Parameter, name, accessor.span(), Flags::empty());
            self.out.definition(value).written = self.out.body[property].written;
            self.out.bind(value);
            if self.out.outline[property].kind == DeclKind::Setter {
                self.set_parameters(property, &[value]);
            }
        }
        let body = accessor.field("body").unwrap_or(accessor);
        if body.kind() != "accessor_declaration" {
            let value = self.result(body);
            self.returns(value);
        }
    }
}

//! Properties and local variables.

use codefathom_link::accessor_name;
use codefathom_model::{DeclId, DeclKind, Expr, Flags, Literal, NodeId, Role};

use super::{Extractor, after};
use crate::{
    java::generate,
    jvm::Jvm,
    syntax::{Lower, Node},
};

impl<'t> Extractor<'t> {
    /// Declares a property of a class or of the file.
    pub(super) fn property(&mut self, node: Node<'t>, accessors: &[Node<'t>]) -> Option<DeclId> {
        let (variable, modifiers) = (node.child("variable_declaration")?, self.modifiers(node));
        let (name, mut flags) = (variable.child("simple_identifier")?, modifiers.flags());
        let is_variable = node.child("binding_pattern_kind")?.text() == "var";
        flags.set(Flags::REASSIGNED, is_variable);
        flags.set(Flags::RECEIVER, node.field("receiver").is_some());
        flags.set(Flags::PROPERTY, !modifiers.has("const"));
        if self.out.outline[self.out.owner].kind == DeclKind::Interface && accessors.is_empty() {
            flags |= Flags::ABSTRACT;
        }
        let kind = self.property_kind(is_variable);
        let decl = self.item(kind, name, node, flags);
        self.annotate(decl, &modifiers);
        let own = self.out.decl(decl);
        own.signature.end =
            accessors.first().map_or(own.span.end, |it| it.span().start.min(own.span.end));
        own.span.end = accessors.last().map_or(own.span.end, |it| it.span().end.max(own.span.end));
        self.out.cut_signature(decl, variable.span().end);
        self.within(decl, |this| {
            this.generics(node);
            let receiver = this.receiver(node);
            this.set_parameters(decl, receiver.as_slice());
            let written = this.written(after(variable, ":"));
            let mut value = this.initialising(|this| this.initial_value(node));
            this.labelled(name.text(), decl, |this| {
                for &accessor in accessors {
                    let given = this.accessor(accessor, decl);
                    value = value.or(given);
                }
            });
            this.define(decl, written, value);
        });
        Some(decl)
    }

    fn initial_value(&mut self, node: Node<'t>) -> Option<NodeId> {
        let Some(delegate) = node.child("property_delegate") else {
            return self.visit(after(node, "="));
        };
        let delegate = self.visit(after(delegate, "by"))?;
        Some(self.implied_call(delegate, "getValue", 2))
    }

    /// Lowers a getter or setter as a nameless part of its property. Gives a getter's lone value.
    fn accessor(&mut self, node: Node<'t>, property: DeclId) -> Option<NodeId> {
        let body = node.child("function_body")?;
        let decl = self.out.add_anonymous(DeclKind::Method, node.span());
        self.annotate(decl, &self.modifiers(node));
        self.out.decl(decl).signature.end = body.span().start;
        let mut value = None;
        self.in_function(decl, |this| {
            let own = this.node(node, Expr::Decl(property));
            let written = Some(this.node(node, Expr::TypeOf(own)));
            if body.text().contains("field") {
                this.implicit_local("field", node, written, None);
            }
            if let Some(parameter) = node.child("parameter_with_optional_type") {
                let written = this.written(after(parameter, ":")).or(written);
                let name = parameter.child("simple_identifier");
                let parameter = this.parameter(name, parameter, written, Flags::empty());
                this.set_parameters(decl, &[parameter]);
            }
            value = this.function_body(decl, body);
        });
        value.filter(|_| node.kind() == "getter")
    }

    /// Adds the methods through which Java reads and writes `properties`.
    pub(super) fn accessors_for_java(&mut self, properties: &[DeclId]) {
        for &property in properties {
            let (decl, owner) = (self.out.outline[property], self.out.owner);
            if decl.flags.contains(Flags::PRIVATE) || !decl.flags.contains(Flags::PROPERTY) {
                continue;
            }
            let name = self.out.outline.name_of(property);
            let [getter, setter] = [Role::Read, Role::Write].map(|it| accessor_name(name, it));
            let own = self.out.node(decl.span, Expr::Decl(property));
            let result = self.out.node(decl.span, Expr::TypeOf(own));
            if let Some(getter) = generate(&mut self.out, owner, &getter, property, Some(result)) {
                let receiver = self.out.body.shape(property).parameters;
                if !receiver.is_empty() {
                    self.out.shape(getter).parameters = receiver;
                }
            }
            if decl.flags.contains(Flags::REASSIGNED) {
                let nothing = Some(self.out.literal(decl.span, Literal::Nothing));
                if let Some(setter) = generate(&mut self.out, owner, &setter, property, nothing) {
                    self.set_parameters(setter, &[property]);
                }
            }
        }
    }

    /// Declares the variables of a statement.
    pub(super) fn variable(&mut self, node: Node<'t>) -> Option<()> {
        let value = self.initial_value(node);
        let pattern = node.children().find(|it| it.kind().ends_with("variable_declaration"))?;
        self.bind_pattern(pattern, value)
    }

    /// Declares one variable that holds `value`, or one for each of its components.
    pub(super) fn bind_pattern(&mut self, pattern: Node<'t>, value: Option<NodeId>) -> Option<()> {
        if pattern.kind() == "variable_declaration" {
            let written = self.written(after(pattern, ":"));
            self.local(pattern.child("simple_identifier")?, written, value);
            return Some(());
        }
        let parts = pattern.children().filter(|it| it.kind() == "variable_declaration");
        for (position, part) in (0..).zip(parts) {
            let component = value.map(|of| {
                let declared = self.implied_call(of, &format!("component{}", position + 1), 0);
                let generated = self.node(part, Expr::Element { of, position });
                self.node(part, Expr::Fallback(declared, generated))
            });
            self.bind_pattern(part, component);
        }
        Some(())
    }
}

//! Functions, initializers, subscripts and properties.

use std::mem;

use codefathom_model::{Builtin, DeclId, DeclKind, Flags, Literal, NodeId};

use super::{
    Extractor, after,
    patterns::{Binding, bindings},
};
use crate::{
    builder::Items,
    syntax::{Lower, Node},
};

impl<'t> Extractor {
    pub(super) fn code_member(&mut self, node: Node<'t>) -> Option<NodeId> {
        let method = if self.is_in_type() { DeclKind::Method } else { DeclKind::Function };
        match node.kind() {
            "function_declaration" | "protocol_function_declaration" => {
                self.function(node, method, node.field("name")?);
            }
            "macro_declaration" => self.function(node, method, node.child("simple_identifier")?),
            "init_declaration" => self.function(node, DeclKind::Constructor, node.child("init")?),
            "deinit_declaration" => self.function(node, method, node.child("deinit")?),
            "subscript_declaration" => self.function(node, method, node.child("subscript")?),
            "property_declaration" | "protocol_property_declaration" => {
                bindings(node).into_iter().for_each(|it| self.property(node, &it));
            }
            _ => return self.otherwise(node),
        }
        None
    }

    fn is_in_type(&self) -> bool {
        use DeclKind::*;
        matches!(self.out.outline[self.out.owner].kind, Class | Enum | Interface | Extension)
    }

    /// The flag of a protocol's requirements.
    fn requirement(&self) -> Flags {
        let is_required = self.out.outline[self.out.owner].kind == DeclKind::Interface;
        if is_required { Flags::ABSTRACT } else { Flags::empty() }
    }

    fn function(&mut self, node: Node<'t>, kind: DeclKind, name: Node<'t>) {
        let decl = self.add_member(kind, name, node, self.requirement());
        let accessors = node.child("computed_property");
        if let Some(accessors) = accessors {
            self.out.decl(decl).signature.end = accessors.span().start;
        }
        self.code(decl, |this| {
            this.generics(node);
            let parameters = this.parameters(node);
            this.set_parameters(decl, &parameters);
            let written = match after(node, "->") {
                Some(result) => this.written(Some(result)),
                None if kind == DeclKind::Constructor => Some(this.this(name)),
                None => this.literal(name, Literal::Nothing),
            };
            this.out.definition(decl).written = written;
            node.field("body").into_iter().for_each(|it| this.body(it));
            accessors.into_iter().for_each(|it| this.accessors(it, written));
        });
    }

    /// Runs `lower` inside `function`, whose items take no access from the type around it.
    fn code(&mut self, function: DeclId, lower: impl FnOnce(&mut Self)) {
        let outer = mem::take(&mut self.access);
        self.in_function(function, lower);
        self.access = outer;
    }

    fn parameters(&mut self, function: Node<'t>) -> Items<DeclId> {
        let mut all = Items::new();
        for part in function.children() {
            if part.kind() == "parameter" {
                all.push(self.labelled_parameter(part, function.kind() == "subscript_declaration"));
            } else if let ("default_value", Some(&last)) = (part.role(), all.last()) {
                let value = self.value(part);
                self.out.initialize(last, value);
                let decl = self.out.decl(last);
                (decl.flags, decl.span.end) = (decl.flags | Flags::OPTIONAL, part.span().end);
            }
        }
        all
    }

    /// A parameter goes by its label. If it has another name inside, that is a local.
    fn labelled_parameter(&mut self, node: Node<'t>, is_of_subscript: bool) -> DeclId {
        let (mut written, mut flags) = (self.written(after(node, ":")), Flags::empty());
        if node.child("...").is_some() {
            written = written.and_then(|item| self.builtin(node, Builtin::List, &[item]));
            flags |= Flags::REST;
        }
        let is_named = |it: &Node<'t>| it.text() != "_";
        let inner = node.field("name").filter(is_named);
        match node.field("external_name") {
            Some(label) if is_named(&label) => {
                let decl = self.add(DeclKind::Parameter, label, node, flags | Flags::NAMED_ONLY);
                self.out.definition(decl).written = written;
                inner.into_iter().for_each(|it| self.local(it, written, None));
                decl
            }
            label => {
                flags
                    .set(Flags::NAMED_ONLY, label.is_none() && inner.is_some() && !is_of_subscript);
                self.parameter(inner, node, written, flags)
            }
        }
    }

    fn property(&mut self, node: Node<'t>, binding: &Binding<'t>) {
        let &Binding { pattern, annotation, value, code } = binding;
        let Some(name) = pattern.field("bound_identifier") else {
            let value = self.visit(value);
            return self.destructure(pattern, value, true);
        };
        if let Some(code) = code.filter(|it| it.kind() == "computed_property") {
            return self.computed_property(node, name, annotation, code);
        }
        let is_variable = node.child("value_binding_pattern").is_none_or(|it| it.text() == "var");
        let (kind, mut flags) = match (self.is_in_type(), is_variable) {
            (true, _) => (DeclKind::Field, Flags::PROPERTY | self.requirement()),
            (false, true) => (DeclKind::Variable, Flags::empty()),
            (false, false) => (DeclKind::Constant, Flags::empty()),
        };
        // The memberwise initializer may leave it out, as it may one that a wrapper fills.
        let has_default = value.is_some()
            || annotation.is_some_and(|it| it.text().ends_with(['?', '!']))
            || node.text().starts_with('@');
        flags.set(Flags::OPTIONAL, kind == DeclKind::Field && is_variable && has_default);
        let decl = self.add_member(kind, name, node, flags);
        let header = annotation.unwrap_or(name).span().end;
        if self.out.outline[decl].signature.end < node.span().end || code.is_some() {
            self.out.decl(decl).signature.end = header;
        }
        let (written, value) = (self.written(annotation), self.visit(value));
        self.define(decl, written, value);
        self.observers(code, written, value);
    }

    fn computed_property(
        &mut self,
        node: Node<'t>,
        name: Node<'t>,
        annotation: Option<Node<'t>>,
        code: Node<'t>,
    ) {
        let getter = self.add_member(DeclKind::Getter, name, node, Flags::PROPERTY);
        self.out.decl(getter).signature.end = code.span().start;
        let written = self.written(annotation);
        self.out.definition(getter).written = written;
        self.code(getter, |this| {
            this.body(code);
            let others = code
                .children()
                .filter(|it| matches!(it.kind(), "computed_getter" | "computed_modify"));
            others.for_each(|it| this.body(it));
        });
        if let Some(accessor) = code.child("computed_setter") {
            let setter = self.add_member(DeclKind::Setter, name, node, Flags::PROPERTY);
            let signature = self.out.outline[getter].signature;
            let decl = self.out.decl(setter);
            (decl.span, decl.signature) = (accessor.span(), signature);
            self.out.definition(setter).written = written;
            self.code(setter, |this| this.accessor(accessor, written));
        }
    }

    /// The code of a variable that has the type `written`, or else that of `value`.
    pub(super) fn observers(
        &mut self,
        code: Option<Node<'t>>,
        written: Option<NodeId>,
        value: Option<NodeId>,
    ) {
        let Some(code) = code else { return };
        let written = written.or_else(|| value.map(|it| self.type_of(it)));
        self.anonymous_function(code, |this, _| this.accessors(code, written));
    }

    fn accessors(&mut self, code: Node<'t>, written: Option<NodeId>) {
        self.body(code);
        for accessor in code.children().filter(|it| it.kind() != "statements") {
            self.scoped(|this| this.accessor(accessor, written));
        }
    }

    fn accessor(&mut self, node: Node<'t>, written: Option<NodeId>) {
        let given = match node.kind() {
            "computed_setter" | "willset_clause" => "newValue",
            "didset_clause" => "oldValue",
            _ => return self.body(node),
        };
        let value = self.cast(node, None, written);
        match node.child("simple_identifier") {
            Some(name) => self.local(name, None, value),
            None => self.implicit_local(given, node, None, value),
        }
        self.visit(node.child("statements"));
    }
}

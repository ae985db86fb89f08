//! Functions, methods, closures and their parameters.

use codefathom_model::{Builtin, DeclId, DeclKind, Flags, NodeId, Role, Space, Span};

use super::{Extractor, classes::modifiers, docs::Said, variables::Frame};
use crate::{
    builder::Items,
    syntax::{Lower, Node},
};

/// The identifier in `$name` or `&$name`.
pub(super) fn identifier(variable: Node<'_>) -> Option<Node<'_>> {
    let variable = if variable.kind() == "by_ref" { variable.first()? } else { variable };
    variable.first().filter(|_| variable.kind() == "variable_name")
}

impl<'t> Extractor<'t> {
    pub(super) fn named_function(&mut self, node: Node<'t>) -> Option<()> {
        let name = node.field("name")?;
        let decl = self.declare_global(DeclKind::Function, name, node, Flags::EXPORTED);
        self.function(decl, node, Frame::default());
        Some(())
    }

    pub(super) fn method(&mut self, node: Node<'t>) -> Option<()> {
        let (name, mut flags) = (node.field("name")?, modifiers(node));
        flags.set(Flags::ABSTRACT, node.field("body").is_none());
        let is_constructor = name.text() == "__construct";
        let kind = if is_constructor { DeclKind::Constructor } else { DeclKind::Method };
        let decl = self.declare(kind, name, node, flags);
        self.function(decl, node, Frame::default());
        Some(())
    }

    pub(super) fn closure(&mut self, node: Node<'t>) -> NodeId {
        let frame = self.captured_by(node);
        let decl = self.nameless_function(node, frame);
        self.out.in_place(decl)
    }

    /// The `get` and `set` hooks of `property`, if it has any.
    pub(super) fn hooks(&mut self, property: DeclId, node: Node<'t>) {
        let Some(hooks) = node.head().find(|it| it.kind() == "property_hook_list") else { return };
        self.within(property, |this| {
            hooks.children().for_each(|hook| _ = this.nameless_function(hook, Frame::default()));
        });
    }

    fn nameless_function(&mut self, node: Node<'t>, frame: Frame<'t>) -> DeclId {
        let decl = self.out.add_anonymous(DeclKind::Function, node.span());
        if let Some(body) = node.field("body") {
            self.out.decl(decl).signature.end = body.span().start;
        }
        self.function(decl, node, frame);
        decl
    }

    fn function(&mut self, decl: DeclId, node: Node<'t>, frame: Frame<'t>) {
        self.annotate(decl, node);
        let (doc, templates) = (self.doc_of(node), self.templates.len());
        let asserted = std::mem::take(&mut self.asserted);
        self.frames.push(frame);
        self.in_function(decl, |this| {
            this.declare_templates(&doc);
            let said = this.documented(&doc, "param");
            let parameters: Items<_> =
                node.inside("parameters").filter_map(|it| this.own_parameter(it, &said)).collect();
            this.set_parameters(decl, &parameters);
            let result = this.documented(&doc, "return").pop().map(|it| it.1);
            this.out.definition(decl).written = this.best_type(node.field("return_type"), result);
            this.documented(&doc, "throws");
            let value = this.visit(node.field("body"));
            this.returns(value);
        });
        self.frames.pop();
        self.asserted = asserted;
        self.templates.truncate(templates);
    }

    fn own_parameter(&mut self, node: Node<'t>, said: &[(Option<Span>, Said)]) -> Option<DeclId> {
        let name = identifier(node.field("name")?)?;
        let is_own =
            |it: &&(Option<Span>, Said)| it.0.is_some_and(|it| self.text(it) == name.text());
        let mut said = said.iter().rfind(is_own).copied();
        let is_promoted = node.kind() == "property_promotion_parameter";
        if is_promoted {
            let doc = self.doc_of(node);
            said = self.documented(&doc, "var").pop().or(said);
        }
        let mut written = self.best_type(node.field("type"), said.map(|it| it.1));
        let (default, mut flags) = (self.visit(node.field("default_value")), Flags::empty());
        flags.set(Flags::OPTIONAL, default.is_some());
        if node.kind() == "variadic_parameter" {
            let item = written.unwrap_or_else(|| self.out.unknown(node.span()));
            (written, flags) = (self.builtin(node, Builtin::List, &[item]), Flags::REST);
        }
        let decl = self.parameter(Some(name), node, written, flags);
        self.define(decl, written, default);
        self.annotate(decl, node);
        self.bind_variable(name.text(), decl);
        if let Some(mention) = said.and_then(|it| it.0) {
            self.bound_name(mention, decl, Role::Mention, Space::Value);
        }
        if let Some(class) = self.class.as_ref().map(|it| it.decl).filter(|_| is_promoted) {
            let field =
                self.within(class, |it| it.declare(DeclKind::Field, name, node, modifiers(node)));
            self.define(field, written, None);
            self.hooks(field, node);
        }
        Some(decl)
    }
}

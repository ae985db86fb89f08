//! Constructions that C++ writes without a call: in a declaration, with braces, or of a base.

use codefathom_model::{DeclKind, Expr, NodeId, Role, Space, Span};

use super::Extractor;
use crate::{
    builder::Items,
    syntax::{Lower, Node},
};

/// The brackets in `name(…)` or `name{…}`, where that declares a variable.
pub(super) fn constructor_arguments(declarator: Node<'_>) -> Option<Node<'_>> {
    let list = declarator.field("value").or(declarator.field("parameters"))?;
    let is_list = matches!(list.kind(), "argument_list" | "initializer_list" | "parameter_list");
    (is_list && declarator.field("declarator")?.kind() == "identifier").then_some(list)
}

impl<'t> Extractor<'t> {
    /// Constructs `class` from the arguments in `list`.
    pub(super) fn construction(&mut self, class: NodeId, list: Node<'t>) -> Option<NodeId> {
        if list.children().any(|it| matches!(it.kind(), "initializer_pair" | "initializer_list")) {
            self.initializer(Some(list), Some(class));
            return self.cast(list, None, Some(class));
        }
        let arguments: Items<_> = list
            .children()
            .map(|it| self.argument(it).unwrap_or_else(|| self.out.unknown(it.span())))
            .collect();
        let whole = Span::new(self.out.body[class].span.start, list.span().end);
        Some(self.out.call(whole, class, &arguments, true))
    }

    /// In a function, `T name(a)` is a variable, and what look like types are its arguments.
    pub(super) fn argument(&mut self, node: Node<'t>) -> Option<NodeId> {
        let Some(name) = node.field("type").filter(|_| node.kind().ends_with("declaration")) else {
            return self.visit([node]);
        };
        match node.field("declarator") {
            Some(_) => self.path(None, name, Role::Call, Space::Value).and(None),
            None => self.path(None, name, Role::Read, Space::Value),
        }
    }

    /// One entry after a constructor's colon, which sets a field or runs another constructor.
    pub(super) fn field_initializer(&mut self, node: Node<'t>) -> Option<NodeId> {
        let (name, list) = (node.first()?, node.children().last()?);
        if self.names_class(name) {
            let class = self.path(None, name, Role::New, Space::Type)?;
            return self.construction(class, list);
        }
        self.path(None, name, Role::Write, Space::Value);
        self.visit(node.children().skip(1))
    }

    /// Whether `name` is the constructor's own class or a base. Away from the class only its
    /// spelling tells: it is capitalised, and the constructor's parameters are not.
    fn names_class(&self, name: Node<'t>) -> bool {
        let (outline, body, constructor) = (&self.out.outline, &self.out.body, self.out.owner);
        let Some(class) = outline[constructor].parent else { return false };
        if name.kind() != "field_identifier" || name.text() == outline.name_of(class) {
            return true;
        }
        if outline[class].kind == DeclKind::Class {
            let generic = |&base: &NodeId| match body[base].expr {
                Expr::Apply { generic, .. } => body[generic].expr,
                plain => plain,
            };
            return body[body.shape(class).bases].iter().map(generic).any(|base| match base {
                Expr::Name { name: own, .. } | Expr::Member { name: own, .. } => {
                    &outline.names[own] == name.text()
                }
                _ => false,
            });
        }
        let is_capitalised = |text: &str| text.starts_with(char::is_uppercase);
        let before = name.tree.text[..name.span().start as usize].trim_end();
        before.ends_with(':')
            && is_capitalised(name.text())
            && !body[body.shape(constructor).parameters]
                .iter()
                .any(|&it| is_capitalised(outline.name_of(it)))
    }
}

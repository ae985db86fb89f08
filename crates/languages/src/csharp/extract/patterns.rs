//! The statements, patterns and query clauses that declare locals.

use codefathom_model::{Builtin, Expr, NodeId, Role, Space};

use super::Extractor;
use crate::syntax::{Lower, Node};

impl<'t> Extractor {
    pub(super) fn binding(&mut self, node: Node<'t>) -> Option<NodeId> {
        match node.kind() {
            "is_pattern_expression" | "is_expression" => {
                self.subject = self.visit(node.field("expression").or(node.field("left")));
                self.visit(node.field("pattern"));
                self.written(node.field("right"));
                return self.builtin(node, Builtin::Boolean, &[]);
            }
            "declaration_pattern"
            | "declaration_expression"
            | "catch_declaration"
            | "type_pattern"
            | "var_pattern"
            | "recursive_pattern" => {
                let written = self.written(node.field("type"));
                let matched = self.cast(node, self.subject, written);
                for part in node
                    .children()
                    .filter(|it| it.kind().ends_with("_clause"))
                    .flat_map(Node::children)
                {
                    self.subpattern(part, matched);
                }
                self.local(node.field("name")?, written, matched);
            }
            "switch_statement" | "switch_expression" => return self.selection(node),
            "foreach_statement" => self.scoped(|this| this.each(node))?,
            "query_expression" => {
                let item = self.scoped(|this| this.visit(node.children()))?;
                return self.builtin(node, Builtin::Iterable, &[item]);
            }
            "select_clause" => return self.visit(node.children()),
            "from_clause" | "join_clause" | "let_clause" => {
                let written = self.written(node.field("type"));
                let mut values = node.children().filter(|it| it.role().is_empty());
                let source = self.value(values.next()?);
                let item = if node.kind() == "let_clause" {
                    source
                } else {
                    self.node(node, Expr::Iterated(source))
                };
                self.local(node.field("name")?, written, Some(item));
                self.visit(values);
            }
            _ => return self.declaration(node),
        }
        None
    }

    /// `Name: pattern`, which matches a member of `object`.
    fn subpattern(&mut self, node: Node<'t>, object: Option<NodeId>) -> Option<()> {
        let name =
            node.first().filter(|it| it.kind() == "identifier" && node.children().count() > 1);
        self.subject = name.zip(object).map(|(name, object)| {
            self.out.member(name.span(), object, name.text(), Role::Read, Space::Any)
        });
        self.visit([node.children().last()?]).map(drop)
    }

    /// A switch, whose value as an expression is that of any of its arms.
    fn selection(&mut self, node: Node<'t>) -> Option<NodeId> {
        let subject = self.visit(
            node.first()
                .filter(|it| it.kind() != "switch_body" && it.kind() != "switch_expression_arm")
                .or(node.child("this")),
        );
        let arms = node
            .field("body")
            .unwrap_or(node)
            .children()
            .filter(|it| matches!(it.kind(), "switch_section" | "switch_expression_arm"));
        self.scoped(|this| {
            arms.fold(None, |result, arm| {
                this.subject = subject;
                let value =
                    this.visit(arm.children()).filter(|_| node.kind() == "switch_expression");
                this.guards(arm);
                this.either(arm, result, value)
            })
        })
    }

    fn each(&mut self, node: Node<'t>) -> Option<()> {
        let (written, source) =
            (self.written(node.field("type")), self.value(node.field("right")?));
        let item = self.node(node, Expr::Iterated(source));
        self.destructure(node.field("left")?, written, Some(item));
        self.visit(node.field("body"));
        self.guards(node);
        Some(())
    }

    /// Declares a name, or the names of `(a, b)`.
    pub(super) fn destructure(
        &mut self,
        target: Node<'t>,
        written: Option<NodeId>,
        value: Option<NodeId>,
    ) {
        if target.kind() == "identifier" {
            return self.local(target, written, value);
        }
        for (position, part) in (0..).zip(target.children()) {
            let element = value.map(|of| self.node(part, Expr::Element { of, position }));
            self.destructure(part, None, element);
        }
    }
}

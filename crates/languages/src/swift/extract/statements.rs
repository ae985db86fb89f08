//! Statements, and the regions that they guard. An `if` or a `switch` may also be a value.

use codefathom_model::{Expr, GuardKind, NodeId, Span};

use super::{Extractor, follows};
use crate::syntax::{Lower, Node};

/// The parts of the conditions of an `if`, a `guard` or a `while`, which the grammar leaves flat.
fn conditions(node: Node<'_>) -> Vec<Node<'_>> {
    let is_part = |it: &Node<'_>| matches!(it.role(), "condition" | "bound_identifier" | "name");
    node.tokens().filter(|it| is_part(it) || it.kind() == "where_clause").collect()
}

fn span_of(parts: &[Node<'_>]) -> Span {
    let ends = parts.first().zip(parts.last());
    ends.map(|(first, last)| Span::new(first.span().start, last.span().end)).unwrap_or_default()
}

impl<'t> Extractor {
    pub(super) fn statement(&mut self, node: Node<'t>) -> Option<NodeId> {
        match node.kind() {
            "statements" => self.scoped(|this| this.block(node)),
            "if_statement" => self.branch(node),
            "switch_statement" => self.switch(node),
            "guard_statement" => {
                let (parts, otherwise) = (conditions(node), node.child("else")?.span().end);
                // What it binds is for the code that follows, and not for its own block.
                self.visit(node.child("statements"));
                self.test(&parts);
                self.out.count_branch();
                self.out.else_guard(span_of(&parts), Span::new(otherwise, node.span().end), true);
                None
            }
            "while_statement" | "repeat_while_statement" => self.scoped(|this| {
                let parts = conditions(node);
                this.test(&parts);
                this.guarded(GuardKind::Loop, span_of(&parts), node.child("statements")).and(None)
            }),
            "for_statement" => self.scoped(|this| this.for_loop(node)),
            "do_statement" => {
                match node.child("catch_block") {
                    Some(_) => {
                        self.guarded(GuardKind::Try, Span::default(), node.child("statements"))
                    }
                    None => self.visit(node.child("statements")),
                };
                self.visit(node.children().filter(|it| it.kind() == "catch_block")).and(None)
            }
            "catch_block" => self.scoped(|this| this.handler(node)),
            "control_transfer_statement" => match node.tokens().next()?.kind() {
                "break" | "continue" => None,
                "return" => {
                    let value = self.visit(node.children());
                    self.returns(value)
                }
                _ => self.visit(node.children()).and(None),
            },
            _ => self.declaration(node),
        }
    }

    /// Gives the value of a lone expression.
    fn block(&mut self, node: Node<'t>) -> Option<NodeId> {
        let mut value = None;
        for statement in node.children() {
            value = match statement.kind() {
                "property_declaration" => self.locals(statement),
                _ => self.visit([statement]),
            };
        }
        value.filter(|_| node.children().nth(1).is_none())
    }

    fn guarded(
        &mut self,
        kind: GuardKind,
        condition: Span,
        body: Option<Node<'t>>,
    ) -> Option<NodeId> {
        let value = self.visit(body);
        self.out.guard(kind, condition, body.map(Node::span).unwrap_or_default());
        value
    }

    fn branch(&mut self, node: Node<'t>) -> Option<NodeId> {
        let parts = conditions(node);
        let divide = node.child("else").map_or(u32::MAX, |it| it.span().end);
        let (chosen, other) = (
            node.child("statements").filter(|it| it.span().start < divide),
            node.children().find(|it| it.span().start >= divide),
        );
        let first = self.scoped(|this| {
            this.test(&parts);
            this.guarded(GuardKind::If, span_of(&parts), chosen)
        });
        let (other, second) = (other?, self.visit(other));
        self.out.else_guard(span_of(&parts), other.span(), other.kind() != "if_statement");
        self.either(node, first, second)
    }

    /// Lowers conditions, and binds what they unwrap in the current scope.
    fn test(&mut self, mut parts: &[Node<'t>]) {
        while let Some(&first) = parts.first() {
            let length = match first.kind() {
                "case" => {
                    parts.iter().position(|it| it.kind() == "=").map_or(parts.len(), |it| it + 2)
                }
                _ => 1 + parts[1..].iter().take_while(|&&it| !follows(it, ',')).count(),
            };
            let (clause, rest) = parts.split_at(length.min(parts.len()));
            match clause.iter().position(|it| it.kind() == "=") {
                Some(equals) => {
                    let value = self.visit(clause[equals + 1..].iter().copied().take(1));
                    self.pattern(&clause[..equals], value, false);
                }
                // `if let name` goes on meaning what it unwraps.
                None => _ = self.visit(clause.iter().copied()),
            }
            if !rest.is_empty() {
                self.out.count_branch();
            }
            parts = rest;
        }
    }

    fn switch(&mut self, node: Node<'t>) -> Option<NodeId> {
        let (subject, mut value) = (self.visit(node.field("expr")), None);
        for entry in node.children().filter(|it| it.kind() == "switch_entry") {
            let patterns = entry.children().filter(|it| it.kind() == "switch_pattern");
            let own = self.scoped(|this| {
                patterns.clone().for_each(|it| this.destructure(it, subject, false));
                let own = this.visit(entry.children().filter(|it| it.kind() != "switch_pattern"));
                own.filter(|_| entry.child("statements").is_some())
            });
            let colon = entry.tokens().filter(|it| it.kind() == ":").last().unwrap_or(entry).span();
            let start = patterns.clone().next().unwrap_or(entry).span().start;
            let decisions = patterns.count() + usize::from(entry.child("where_keyword").is_some());
            let label = Span::new(start, colon.start.max(start));
            self.out.case_guard(label, Span::new(colon.end, entry.span().end), decisions);
            value = self.either(node, value, own);
        }
        value
    }

    fn for_loop(&mut self, node: Node<'t>) -> Option<NodeId> {
        let (collection, pattern) = (node.field("collection")?, node.field("item")?);
        let source = self.value(collection);
        let item = self.node(collection, Expr::Iterated(source));
        let written = self.written(node.child("type_annotation"));
        let item = self.cast(pattern, Some(item), written);
        self.destructure(pattern, item, !pattern.text().starts_with("case "));
        if let Some(filter) = node.child("where_clause") {
            self.visit([filter]);
            self.out.count_branch();
        }
        let header = Span::new(node.span().start, collection.span().end);
        self.guarded(GuardKind::Loop, header, node.child("statements")).and(None)
    }

    fn handler(&mut self, node: Node<'t>) -> Option<NodeId> {
        let (keyword, pattern) = (node.first()?, node.field("error"));
        let error = self.instance(keyword, "Error");
        match pattern {
            Some(pattern) => self.destructure(pattern, error, false),
            None => self.implicit_local("error", keyword, None, error),
        }
        self.visit(node.child("where_clause"));
        let handled = pattern.unwrap_or(keyword).span();
        self.guarded(GuardKind::Catch, handled, node.child("statements")).and(None)
    }
}

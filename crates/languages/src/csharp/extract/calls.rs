//! Calls, constructions, and the operators and indexers that a type may declare.

use codefathom_model::{Builtin, Expectation, Expr, Flags, NodeId, Role, Space, Span};

use super::Extractor;
use crate::{
    builder::Items,
    syntax::{Lower, Node, Operations},
};

impl<'t> Extractor {
    pub(super) fn invocation(&mut self, node: Node<'t>) -> Option<NodeId> {
        let (function, list) = (node.field("function")?, node.field("arguments")?);
        if function.text() == "nameof" {
            self.visit_as(list.first()?.first()?, Role::Mention);
            return self.builtin(node, Builtin::String, &[]);
        }
        let callee = self.value_as(function, Role::Call);
        let arguments = self.arguments(list, Some(callee));
        self.call(node, callee, &arguments, false)
    }

    pub(super) fn arguments(&mut self, list: Node<'t>, callee: Option<NodeId>) -> Items<NodeId> {
        let mut arguments = Items::new();
        for argument in list.children() {
            let given = self.operand(argument).unwrap_or(argument);
            let writes = argument.child("out").is_some();
            let value = match (given.kind(), callee) {
                ("declaration_expression", Some(callee)) => self.out_variable(given, callee),
                _ => self.visit_as(given, if writes { Role::Write } else { Role::Read }),
            };
            let value = value.unwrap_or_else(|| self.out.unknown(argument.span()));
            arguments
                .push(argument.field("name").map_or(value, |it| self.named_argument(it, value)));
        }
        arguments
    }

    /// `out T name`. With `var` it is most often what indexing the receiver would give.
    fn out_variable(&mut self, node: Node<'t>, callee: NodeId) -> Option<NodeId> {
        let written = self.written(node.field("type"));
        let value = match self.out.expr(callee) {
            Expr::Member { object, name, .. } if &self.out.outline.names[name] == "TryGetValue" => {
                let index = self.out.unknown(node.span());
                Some(self.node(node, Expr::Index { object, index }))
            }
            _ => None,
        };
        let name = node.field("name")?;
        self.local(name, written, value);
        Some(self.name(name, Role::Declare, Space::Any))
    }

    /// `new T(…) { … }`, where the type may be left to the one that is `expected`.
    pub(super) fn creation(&mut self, node: Node<'t>, expected: Option<NodeId>) -> Option<NodeId> {
        let class = self
            .written_as(node.field("type"), Role::New)
            .or_else(|| self.constructed(node.child("new")?, expected?));
        let arguments =
            node.child("argument_list").map(|it| self.arguments(it, None)).unwrap_or_default();
        let made = match class {
            Some(class) => self.call(node, class, &arguments, true),
            None => self.cast(node, None, expected),
        };
        for entry in node.child("initializer_expression").into_iter().flat_map(Node::children) {
            match entry.field("left").filter(|it| it.kind() == "identifier") {
                Some(name) => {
                    let object = made.unwrap_or_else(|| self.out.unknown(node.span()));
                    let target =
                        self.out.member(name.span(), object, name.text(), Role::Write, Space::Any);
                    if let Some(value) = self.visit(entry.field("right")) {
                        self.out.expect(value, Expectation::Assigned(target));
                    }
                }
                None => _ = self.visit([entry]),
            }
        }
        made
    }

    /// Lowers `node` where a value of the type `expected` is wanted, which `new()` then makes.
    pub(super) fn value_for(&mut self, node: Node<'t>, expected: Option<NodeId>) -> Option<NodeId> {
        match node.kind() {
            "implicit_object_creation_expression" => self.creation(node, expected),
            "arrow_expression_clause" => self.value_for(self.operand(node)?, expected),
            _ => self.visit([node]),
        }
    }

    /// Lowers what the current function gives.
    pub(super) fn result(&mut self, node: Node<'t>) -> Option<NodeId> {
        let function = self.out.function();
        let is_direct = !self.out.outline[function].flags.contains(Flags::ASYNC);
        self.value_for(node, self.out.body[function].written.filter(|_| is_direct))
    }

    /// A reference at `at` to the class that the type `written` names.
    fn constructed(&mut self, at: Node<'t>, written: NodeId) -> Option<NodeId> {
        let class = match self.out.expr(written) {
            Expr::Name { name, space, .. } => {
                let name = self.out.outline.names[name].to_owned();
                return Some(self.out.name(at.span(), &name, Role::New, space));
            }
            Expr::Member { object, name, space, flow, .. } => {
                Expr::Member { object, name, role: Role::New, space, flow }
            }
            Expr::Apply { generic, arguments } => {
                Expr::Apply { generic: self.constructed(at, generic)?, arguments }
            }
            Expr::Builtin(Builtin::Optional, inner) => {
                return self.constructed(at, *self.out.body[inner].first()?);
            }
            _ => return None,
        };
        Some(self.node(at, class))
    }

    pub(super) fn assign(&mut self, node: Node<'t>) -> Option<NodeId> {
        let (left, right) = (node.field("left")?, node.field("right")?);
        let target = self.value_as(left, Role::Write);
        let written = match self.out.expr(target) {
            Expr::Name { binding: Some(local), .. } => self.out.body[local].written,
            _ => None,
        };
        let value =
            self.value_for(right, written).unwrap_or_else(|| self.out.unknown(right.span()));
        self.out.expect(value, Expectation::Assigned(target));
        if let Some(mark) = node.field("operator").filter(|it| it.text() != "=") {
            if mark.text() == "??=" {
                self.out.count_branch();
            }
            self.operator(node, mark.span(), mark.text().trim_end_matches('='), &[target, value]);
        }
        Some(target)
    }

    pub(super) fn operation(&mut self, node: Node<'t>) -> Option<NodeId> {
        let (left, mark, right) =
            (node.field("left")?, node.field("operator")?, node.field("right")?);
        let operands = [self.value(left), self.value(right)];
        self.operator(node, mark.span(), mark.text(), &operands);
        self.combine(node, mark.text(), operands)
    }

    /// Calls the operator `symbol` that the type of the first operand may declare.
    fn operator(&mut self, whole: Node<'t>, at: Span, symbol: &str, operands: &[NodeId]) {
        let is_plain = matches!(
            self.out.expr(operands[0]),
            Expr::Literal(_) | Expr::Builtin(..) | Expr::Unknown
        );
        if !is_plain && !matches!(symbol, "&&" | "||" | "??") {
            let callee = self.out.member(
                at,
                operands[0],
                &format!("operator{symbol}"),
                Role::Call,
                Space::Function,
            );
            self.call(whole, callee, operands, false);
        }
    }

    pub(super) fn element_access(&mut self, node: Node<'t>) -> Option<NodeId> {
        let object = node.field("expression").map(|it| self.value(it)).or(self.subject)?;
        let list = node.field("subscript").unwrap_or(node);
        let bracket = Span::new(list.span().start, list.span().start + 1);
        let indexer = self.out.member(bracket, object, "this", Role::Call, Space::Function);
        let arguments = self.arguments(list, None);
        self.call(node, indexer, &arguments, false)
    }
}

//! Branches, loops and handlers, all of which have values.

use codefathom_model::{Builtin, Expr, GuardKind, NodeId, Span, Test};

use super::{Extractor, parts};
use crate::{
    builder::{Branches, Items, Path},
    syntax::{Lower, Node},
};

fn span_of(node: Option<Node<'_>>) -> Span {
    node.map(Node::span).unwrap_or_default()
}

impl<'t> Extractor<'t> {
    /// The value of a condition, and where control goes after it.
    pub(super) fn condition(&mut self, node: Node<'t>) -> (Option<NodeId>, Branches) {
        if !self.out.descend() {
            return (None, self.out.either_way());
        }
        let operator = node.field("operator").map_or("", Node::text);
        let outcome =
            match (operator, node.field("left").or(node.field("operand")), node.field("right")) {
                ("!" | "not", Some(operand), None) => {
                    let branches = self.condition(operand).1.negated();
                    (self.builtin(node, Builtin::Boolean, &[]), branches)
                }
                ("&&" | "and", Some(left), Some(right)) => {
                    self.short_circuit(node, left, right, true)
                }
                ("||" | "or", Some(left), Some(right)) => {
                    self.short_circuit(node, left, right, false)
                }
                ("&&" | "and" | "||" | "or", ..) => {
                    (self.visit(parts(node)), self.out.either_way())
                }
                _ => {
                    let value = self.visit([node]);
                    (
                        value,
                        value.and_then(|it| self.class_test(it)).unwrap_or(self.out.either_way()),
                    )
                }
            };
        self.out.ascend();
        outcome
    }

    fn short_circuit(
        &mut self,
        node: Node<'t>,
        left: Node<'t>,
        right: Node<'t>,
        is_and: bool,
    ) -> (Option<NodeId>, Branches) {
        let as_and = |it: Branches| if is_and { it } else { it.negated() };
        let (one, first) = self.condition(left);
        self.out.go_to(as_and(first).yes);
        let (other, second) = self.condition(right);
        self.out.short_circuit_guard(is_and, left.span(), right.span());
        let no = self.out.join(as_and(first).no, as_and(second).no);
        let value = if is_and { other } else { self.either(node, one, other) };
        (value, as_and(Branches { yes: as_and(second).yes, no }))
    }

    /// The branches after `call`, if it asks whether something is of a class.
    fn class_test(&mut self, call: NodeId) -> Option<Branches> {
        let Expr::Call { callee, arguments, .. } = self.out.expr(call) else { return None };
        let Expr::Member { object, name, .. } = self.out.expr(callee) else { return None };
        let &[class] = &self.out.body[arguments] else { return None };
        matches!(&self.out.outline.names[name], "is_a?" | "kind_of?" | "instance_of?")
            .then(|| self.out.test(object, Test::InstanceOf(class)))
    }

    pub(super) fn conditional(&mut self, node: Node<'t>, is_negated: bool) -> Option<NodeId> {
        let (condition, second) = (node.field("condition"), node.field("alternative"));
        let first = node.field("consequence").or(node.field("body"));
        let branches = condition.map_or(self.out.either_way(), |it| self.condition(it).1);
        let Branches { yes, no } = if is_negated { branches.negated() } else { branches };
        self.out.go_to(yes);
        let one = self.visit(first);
        let after_first = self.out.go_to(no);
        let other = self.visit(second);
        self.out.merge(after_first);

        let (holds, fails) = if is_negated { (second, first) } else { (first, second) };
        self.out.guard(GuardKind::If, span_of(condition), span_of(holds));
        if let Some(fails) = fails {
            let nests = !matches!(fails.kind(), "elsif") && node.kind() != "conditional";
            self.out.else_guard(span_of(condition), fails.span(), nests);
        }
        self.either(node, other, one)
    }

    pub(super) fn repetition(&mut self, node: Node<'t>) -> Option<NodeId> {
        let (condition, source, body) =
            (node.field("condition"), node.field("value"), node.field("body"));
        let item = self.visit(source).map(|it| self.node(node, Expr::Iterated(it)));
        self.out.enter_loop();
        node.field("pattern").into_iter().for_each(|it| self.assign(it, item, it.span()));
        self.visit(condition);
        let ended = self.out.path();
        self.visit(body);
        self.out.exit_loop(ended);
        self.out.guard(GuardKind::Loop, span_of(condition.or(source)), span_of(body));
        None
    }

    pub(super) fn case(&mut self, node: Node<'t>) -> Option<NodeId> {
        let subject = self.visit(node.field("value"));
        let (mut value, mut after): (_, Path) = (None, None);
        for arm in parts(node).filter(|it| it.role() != "value") {
            let body = if arm.kind() == "else" { Some(arm) } else { arm.field("body") };
            let Branches { yes, no } = self.arm(arm, subject);
            self.out.go_to(yes);
            let result = self.visit(body);
            value = self.either(node, value, result);
            let end = self.out.go_to(no);
            after = self.out.join(after, end);
            let mut tests = arm.fields("pattern").chain(arm.field("guard")).map(Node::span);
            let first = tests.next().unwrap_or_default();
            let label = Span::new(first.start, tests.last().unwrap_or(first).end);
            self.out.case_guard(label, span_of(body), usize::from(arm.kind() != "else"));
        }
        self.out.merge(after);
        value
    }

    /// Where control goes after the tests of one arm of a `case` on `subject`.
    fn arm(&mut self, arm: Node<'t>, subject: Option<NodeId>) -> Branches {
        if arm.kind() == "else" {
            return Branches { yes: self.out.path(), no: None };
        }
        let mut yes = None;
        for pattern in arm.fields("pattern") {
            let test =
                if arm.kind() == "when" { pattern.first().unwrap_or(pattern) } else { pattern };
            // A constant in capitals is a value to compare with.
            let is_class = matches!(test.kind(), "constant" | "scope_resolution")
                && test.field("name").unwrap_or(test).text().contains(char::is_lowercase);
            let branches = match subject {
                Some(subject) if is_class => {
                    let class = self.value(test);
                    self.out.test(subject, Test::InstanceOf(class))
                }
                _ if arm.kind() == "when" => self.condition(test).1,
                _ => {
                    self.pattern(test, subject);
                    self.out.either_way()
                }
            };
            yes = self.out.join(yes, branches.yes);
            self.out.go_to(branches.no);
        }
        self.visit(arm.field("guard"));
        Branches { yes, no: self.out.path() }
    }

    /// `value => pattern` and `value in pattern`.
    pub(super) fn pattern_test(&mut self, node: Node<'t>) -> Option<NodeId> {
        let subject = self.visit(node.field("value"));
        self.pattern(node.field("pattern")?, subject);
        self.builtin(node, Builtin::Boolean, &[])
    }

    /// Statements, which `rescue`, `else` and `ensure` may follow.
    pub(super) fn protected(&mut self, node: Node<'t>) -> Option<NodeId> {
        let is_clause = |it: &Node<'_>| matches!(it.kind(), "rescue" | "else" | "ensure");
        let start = self.out.path();
        let mut value = self.visit(parts(node).filter(|it| !is_clause(it)));
        let Some(first) = parts(node).find(is_clause) else { return value };
        self.out.guard(
            GuardKind::Try,
            Span::default(),
            Span::new(node.span().start, first.span().start),
        );
        let failed = self.out.join(start, self.out.path());
        if let Some(clause) = parts(node).find(|it| it.kind() == "else") {
            value = self.visit([clause]);
        }
        for clause in parts(node).filter(|it| it.kind() == "rescue") {
            let after = self.out.go_to(failed);
            let handled = self.handler(clause);
            value = self.either(node, value, handled);
            self.out.merge(after);
        }
        if let Some(clause) = parts(node).find(|it| it.kind() == "ensure") {
            let goes_on = self.out.path().is_some();
            self.out.merge(failed.filter(|_| !goes_on));
            self.visit(parts(clause));
            self.out.guard(GuardKind::Finally, Span::default(), clause.span());
        }
        value
    }

    fn handler(&mut self, clause: Node<'t>) -> Option<NodeId> {
        let classes = self.values(clause.inside("exceptions"));
        if let Some(variable) = clause.field("variable") {
            let error = match classes.is_empty() {
                true => self.implied_constant("::StandardError", variable.span()),
                false => self.out.builtin(variable.span(), Builtin::Tuple, &classes),
            };
            let error = self.node(variable, Expr::InstanceOf(error));
            self.assign(variable, Some(error), variable.span());
        }
        let value = self.visit(clause.field("body"));
        self.out.guard(
            GuardKind::Catch,
            span_of(clause.field("exceptions")),
            span_of(clause.field("body")),
        );
        value
    }

    pub(super) fn rescue_modifier(&mut self, node: Node<'t>) -> Option<NodeId> {
        let (body, handler, start) = (node.field("body"), node.field("handler"), self.out.path());
        let value = self.visit(body);
        let after = self.out.go_to(start);
        let fallback = self.visit(handler);
        self.out.merge(after);
        self.out.guard(GuardKind::Try, Span::default(), span_of(body));
        self.out.guard(GuardKind::Catch, Span::default(), span_of(handler));
        self.either(node, value, fallback)
    }

    pub(super) fn jump(&mut self, node: Node<'t>) -> Option<NodeId> {
        let values: Items<_> =
            node.first().into_iter().flat_map(parts).map(|it| self.visit([it])).collect();
        let value = match values[..] {
            [] => None,
            [only] => only,
            _ => {
                let items: Items<_> = values
                    .iter()
                    .map(|it| it.unwrap_or_else(|| self.out.unknown(node.span())))
                    .collect();
                self.builtin(node, Builtin::Tuple, &items)
            }
        };
        let function = match node.kind() {
            "return" => self.context.method,
            "next" => Some(self.out.function()),
            _ => None,
        };
        if let Some((function, value)) = function.zip(value) {
            self.out.add_result_of(function, value);
        }
        match node.kind() {
            "break" | "next" => self.out.jump(node.kind() == "break"),
            _ => _ = self.out.go_to(None),
        }
        None
    }
}

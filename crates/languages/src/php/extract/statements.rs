//! Statements and conditions: the control flow that they make, and the regions that they guard.

use codefathom_model::{Builtin, Expr, GuardKind, NodeId, Role, Span, Test};

use super::Extractor;
use crate::{
    builder::{Branches, Path},
    syntax::{Lower, Node},
};

fn span_of(node: Option<Node<'_>>) -> Span {
    node.map(Node::span).unwrap_or_default()
}

/// The operator of a unary or binary expression. The tree leaves `.` out as punctuation.
pub(super) fn operator(node: Node<'_>) -> &'static str {
    node.field("operator").map_or(".", Node::kind)
}

impl<'t> Extractor<'t> {
    pub(super) fn statements(&mut self, block: impl Iterator<Item = Node<'t>>) {
        for statement in block {
            self.assert_types(statement);
            self.visit([statement]);
        }
    }

    pub(super) fn statement(&mut self, node: Node<'t>) -> Option<()> {
        match node.kind() {
            "compound_statement" => self.statements(node.children()),
            "if_statement" => self.branch(node),
            "while_statement" | "do_statement" | "for_statement" => self.repeat(node),
            "foreach_statement" => self.each(node)?,
            "switch_statement" => self.switch(node),
            "try_statement" => self.attempt(node),
            "return_statement" => {
                let value = self.visit(node.first());
                self.out.leave_with(value.filter(|_| self.out.in_function()));
            }
            "exit_statement" => {
                self.visit(node.children());
                self.out.go_to(None);
            }
            "break_statement" | "continue_statement" => {
                self.out.jump(node.kind() == "break_statement")
            }
            "unset_statement" => node.children().for_each(|it| _ = self.visit_as(it, Role::Write)),
            "goto_statement" | "named_label_statement" => {}
            _ => _ = self.visit(node.children()),
        }
        Some(())
    }

    /// Lowers a condition, and says where control goes when it holds and when it fails.
    pub(super) fn condition(&mut self, node: Option<Node<'t>>) -> Branches {
        let Some(node) = node.filter(|_| self.out.descend()) else { return self.out.either_way() };
        let branches = match (node.kind(), operator(node)) {
            ("parenthesized_expression", _) => self.condition(node.first()),
            ("unary_op_expression", "!") => self.condition(node.field("argument")).negated(),
            ("binary_expression", "&&" | "and") => self.short_circuit(node, true),
            ("binary_expression", "||" | "or") => self.short_circuit(node, false),
            ("binary_expression", "instanceof") => {
                let subject = self.visit(node.field("left"));
                let class = node.field("right").map(|it| self.class_value(it, Role::Type));
                match subject.zip(class) {
                    Some((subject, class)) => self.out.test(subject, Test::InstanceOf(class)),
                    None => self.out.either_way(),
                }
            }
            _ => {
                let value = self.value(node);
                self.type_test(value).unwrap_or_else(|| self.out.either_way())
            }
        };
        self.out.ascend();
        branches
    }

    fn short_circuit(&mut self, node: Node<'t>, is_and: bool) -> Branches {
        let (left, right) = (node.field("left"), node.field("right"));
        let as_and = |it: Branches| if is_and { it } else { it.negated() };
        let first = as_and(self.condition(left));
        self.out.go_to(first.yes);
        let second = as_and(self.condition(right));
        self.out.short_circuit_guard(is_and, span_of(left), span_of(right));
        as_and(Branches { yes: second.yes, no: self.out.join(first.no, second.no) })
    }

    /// The branches of a call such as `is_string($value)`.
    fn type_test(&mut self, call: NodeId) -> Option<Branches> {
        let Expr::Call { callee, arguments, .. } = self.out.expr(call) else { return None };
        let Expr::Name { name, binding: None, .. } = self.out.expr(callee) else { return None };
        let builtin = match &self.out.outline.names[name] {
            "is_string" => Builtin::String,
            "is_array" => Builtin::List,
            _ => return None,
        };
        let subject = *self.out.body[arguments].first()?;
        // Only the failure is of use: it leaves the objects of a union.
        let (yes, test) = (self.out.path(), Test::Is(builtin));
        Some(Branches { yes, no: self.out.narrowed(yes, subject, test, false) })
    }

    fn branch(&mut self, node: Node<'t>) {
        let (mut done, mut condition) = (None, Span::default());
        for arm in [node].into_iter().chain(node.fields("alternative")) {
            let body = arm.field("body");
            if arm.kind() == "else_clause" {
                self.visit(body);
                let nests = body.is_none_or(|it| it.kind() != "if_statement");
                self.out.else_guard(condition, span_of(body), nests);
                break;
            }
            let Branches { yes, no } = self.condition(arm.field("condition"));
            condition = span_of(arm.field("condition").and_then(Node::first));
            self.out.go_to(yes);
            self.visit(body);
            self.out.guard(GuardKind::If, condition, span_of(body));
            let end = self.out.go_to(no);
            done = self.out.join(done, end);
        }
        self.out.merge(done);
    }

    fn repeat(&mut self, node: Node<'t>) {
        let (test, tests_last) = (node.field("condition"), node.kind() == "do_statement");
        self.visit(node.field("initialize"));
        self.out.enter_loop();
        if tests_last {
            self.visit(node.fields("body"));
        }
        let Branches { yes, no } = self.condition(test);
        self.out.go_to(yes);
        if !tests_last {
            self.visit(node.fields("body").chain(node.field("update")));
        }
        self.end_loop(node, span_of(test), no.filter(|_| test.is_some()));
    }

    fn each(&mut self, node: Node<'t>) -> Option<()> {
        let (source, target) = (node.first()?, node.children().nth(1)?);
        let header = Span::new(source.span().start, target.span().end);
        let source = self.value(source);
        let item = self.node(target, Expr::Iterated(source));
        self.out.enter_loop();
        let exhausted = self.out.path();
        match target.first().zip(target.children().nth(1)).filter(|_| target.kind() == "pair") {
            Some((key, value)) => {
                self.assign(value, item);
                let unknown = self.out.unknown(key.span());
                self.assign(key, unknown);
            }
            None => self.assign(target, item),
        }
        self.visit(node.field("body"));
        self.end_loop(node, header, exhausted);
        Some(())
    }

    fn end_loop(&mut self, node: Node<'t>, header: Span, exhausted: Path) {
        let (first, last) = (span_of(node.field("body")), span_of(node.fields("body").last()));
        self.out.guard(GuardKind::Loop, header, Span::new(first.start, last.end));
        self.out.exit_loop(exhausted);
    }

    /// The labels are lowered as conditions, for the sake of `switch (true)`.
    fn switch(&mut self, node: Node<'t>) {
        self.visit(node.field("condition"));
        self.out.enter_switch();
        let (before, mut has_default) = (self.out.go_to(None), false);
        for arm in node.inside("body").filter(|it| it.kind().ends_with("_statement")) {
            let (label, falls_in) = (arm.field("value"), self.out.go_to(before));
            let taken = self.condition(label).yes;
            self.out.go_to(taken);
            self.out.merge(falls_in);
            self.statements(arm.children().filter(|it| it.role() != "value"));
            let start = label.map_or(arm.span().start, |it| it.span().end);
            let region = Span::new(start, arm.span().end);
            self.out.case_guard(span_of(label), region, usize::from(label.is_some()));
            has_default |= label.is_none();
        }
        self.out.exit_switch();
        self.out.merge(before.filter(|_| !has_default));
    }

    pub(super) fn selection(&mut self, node: Node<'t>) -> Option<NodeId> {
        self.visit(node.field("condition"));
        let (before, mut done, mut values) = (self.out.path(), None, Vec::new());
        for arm in node.inside("body") {
            let (labels, result) =
                (arm.field("conditional_expressions"), arm.field("return_expression"));
            let (mut taken, mut count) = (before.filter(|_| labels.is_none()), 0);
            for label in arm.inside("conditional_expressions") {
                self.out.go_to(before);
                let yes = self.condition(Some(label)).yes;
                (taken, count) = (self.out.join(taken, yes), count + 1);
            }
            self.out.go_to(taken);
            values.extend(self.visit(result));
            self.out.case_guard(span_of(labels), span_of(result), count);
            done = self.out.join(done, self.out.path());
        }
        self.out.go_to(done);
        values.into_iter().reduce(|all, one| self.node(node, Expr::Either(all, one)))
    }

    /// `test ? yes : no`, or `value ?: fallback`.
    pub(super) fn ternary(&mut self, node: Node<'t>) -> Option<NodeId> {
        let [test, body, other] = ["condition", "body", "alternative"].map(|it| node.field(it));
        let (first, otherwise) = if body.is_some() {
            let Branches { yes, no } = self.condition(test);
            self.out.go_to(yes);
            (self.visit(body), no)
        } else {
            (self.visit(test), self.out.path())
        };
        self.out.guard(GuardKind::If, span_of(test), span_of(body));
        let done = self.out.go_to(otherwise);
        let second = self.visit(other);
        self.out.else_guard(span_of(test), span_of(other), false);
        self.out.merge(done);
        let both = [first, second].map(|it| it.unwrap_or_else(|| self.out.unknown(node.span())));
        Some(self.node(node, Expr::Either(both[0], both[1])))
    }

    fn attempt(&mut self, node: Node<'t>) {
        // Any statement of the body may be the last that ran.
        let mut interrupted = self.out.path();
        for statement in node.inside("body") {
            interrupted = self.out.join(interrupted, self.out.path());
            self.statements(std::iter::once(statement));
        }
        self.out.guard(GuardKind::Try, Span::default(), span_of(node.field("body")));
        for handler in node.children().filter(|it| it.kind() == "catch_clause") {
            let (done, handled) = (self.out.go_to(interrupted), handler.field("type"));
            let written = self.written(handled);
            if let Some((name, error)) =
                handler.field("name").zip(self.cast(handler, None, written))
            {
                self.assign(name, error);
            }
            self.visit(handler.field("body"));
            self.out.guard(GuardKind::Catch, span_of(handled), span_of(handler.field("body")));
            self.out.merge(done);
        }
        if let Some(last) = node.child("finally_clause") {
            let goes_on = self.out.path().is_some();
            self.out.go_to(self.out.path().or(interrupted));
            self.visit(last.field("body"));
            self.out.guard(GuardKind::Finally, Span::default(), last.span());
            self.out.go_to(self.out.path().filter(|_| goes_on));
        }
    }
}

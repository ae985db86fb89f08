//! Members, calls, and the operators that stand for calls.

use codefathom_model::{Builtin, DeclKind, Expectation, Expr, NodeId, Role, Space, Span};

use super::{Extractor, after};
use crate::{
    builder::Items,
    jvm::Jvm,
    syntax::{Lower, Node},
};

/// The method that a binary operator calls.
fn method_of(operator: &str) -> &'static str {
    match operator.trim_end_matches('=') {
        "+" => "plus",
        "-" => "minus",
        "*" => "times",
        "/" => "div",
        "%" => "rem",
        ".." => "rangeTo",
        "..<" => "rangeUntil",
        _ => "compareTo",
    }
}

impl<'t> Extractor<'t> {
    pub(super) fn navigation(&mut self, node: Node<'t>, role: Role) -> Option<NodeId> {
        let object = self.value(node.first()?);
        self.suffix(object, node.child("navigation_suffix")?, role)
    }

    fn suffix(&mut self, object: NodeId, suffix: Node<'t>, role: Role) -> Option<NodeId> {
        if suffix.child("class").is_some() {
            return self.class_literal(suffix, object);
        }
        let Some(name) = suffix.child("simple_identifier") else { return self.otherwise(suffix) };
        let (role, space) = match role {
            _ if suffix.child("::").is_some() => (Role::Read, Space::Function),
            Role::Call => (role, Space::Any),
            _ => (role, Space::Data),
        };
        Some(self.select(object, name, role, space))
    }

    fn class_literal(&mut self, at: Node<'t>, class: NodeId) -> Option<NodeId> {
        let instance = self.node(at, Expr::InstanceOf(class));
        let instance = self.node(at, Expr::TypeOf(instance));
        let to = self.generic(at, "KClass", &[instance]);
        Some(self.node(at, Expr::Cast { value: class, to }))
    }

    /// `::name`, `owner::name` or `Owner::class`.
    pub(super) fn reference(&mut self, node: Node<'t>) -> Option<NodeId> {
        let owner = node.child("type_identifier").map(|it| match it.text() {
            "this" => self.this(it),
            _ => self.name(it, Role::Read, Space::Data),
        });
        match (owner, node.child("simple_identifier")) {
            (Some(owner), Some(name)) => {
                Some(self.select(owner, name, Role::Read, Space::Function))
            }
            (None, Some(name)) => Some(self.name(name, Role::Read, Space::Function)),
            (owner, None) => self.class_literal(node, owner?),
        }
    }

    pub(super) fn invocation(&mut self, node: Node<'t>) -> Option<NodeId> {
        let (mut callee, suffix) = (node.first()?, node.child("call_suffix")?);
        let mut listed = suffix;
        // The grammar may take a trailing lambda for a second call.
        if callee.kind() == "call_expression" && suffix.child("value_arguments").is_none() {
            (callee, listed) = (callee.first()?, callee.child("call_suffix")?);
        }
        let name = callee.child("navigation_suffix").and_then(Node::first).unwrap_or(callee);
        let called = self.callee(callee, name, listed);
        let types = self.types(listed.child("type_arguments").into_iter().flat_map(Node::children));
        let called = self.out.apply(name.span(), called, &types);
        let mut arguments = self.arguments(listed);
        let earlier = Some(listed).filter(|it| it.span() != suffix.span());
        for trailing in
            earlier.into_iter().chain([suffix]).filter_map(|it| it.child("annotated_lambda"))
        {
            let label = trailing.child("label").unwrap_or(name).text().trim_end_matches('@');
            let value = self.lambda(trailing.child("lambda_literal")?, label)?;
            let (start, name) = (trailing.span().start, self.out.nameless);
            arguments.push(self.out.node(Span::new(start, start), Expr::Named { name, value }));
        }
        self.call(node, called, &arguments, false)
    }

    fn callee(&mut self, callee: Node<'t>, name: Node<'t>, suffix: Node<'t>) -> NodeId {
        match callee.kind() {
            "simple_identifier" if self.is_local_callee(name, suffix) => {
                self.name(name, Role::Call, Space::Any)
            }
            "simple_identifier" => {
                let id = self.out.intern(name.text());
                let (role, space) = (Role::Call, Space::Any);
                let node = self
                    .node(name, Expr::Name { name: id, role, space, binding: None, flow: None });
                self.out.note_owner(node);
                node
            }
            "navigation_expression" if self.is_local_extension(name) => {
                self.visit(callee.first());
                self.name(name, Role::Call, Space::Any)
            }
            "navigation_expression" => self.value_as(callee, Role::Call),
            _ => self.value(callee),
        }
    }

    /// Whether calling `name` calls a local. One that is surely no function hides none.
    fn is_local_callee(&mut self, name: Node<'t>, suffix: Node<'t>) -> bool {
        let id = self.out.intern(name.text());
        let Some(local) = self.out.visible(id) else { return false };
        let mut arguments = suffix.child("value_arguments").into_iter().flat_map(Node::children);
        let is_passed = arguments.any(|it| it.text() == name.text());
        let is_namesake = |callee| match self.out.expr(callee) {
            Expr::Name { name, .. } | Expr::Member { name, .. } => name == id,
            _ => false,
        };
        let definition = self.out.body[local];
        let is_plain = match definition.written.or(definition.initial).map(|it| self.out.expr(it)) {
            Some(Expr::Literal(_) | Expr::Template(_) | Expr::Builtin(..)) => true,
            Some(Expr::Call { callee, .. }) => is_namesake(callee),
            Some(Expr::Name { name, role: Role::Type, .. }) => {
                matches!(
                    &self.out.outline.names[name],
                    "String" | "Int" | "Long" | "Boolean" | "Double"
                )
            }
            _ => false,
        };
        !is_passed && !is_plain
    }

    /// Whether `name` is a local that holds a function with a receiver.
    fn is_local_extension(&mut self, name: Node<'t>) -> bool {
        let id = self.out.intern(name.text());
        let written = self.out.visible(id).and_then(|it| self.out.body[it].written);
        let Some(Expr::Decl(it)) = written.map(|it| self.out.expr(it)) else { return false };
        self.out.outline[it].kind == DeclKind::Signature
            && self.out.body.shape(it).receiver.is_some()
    }

    /// The arguments in the parentheses of `node`.
    pub(super) fn arguments(&mut self, node: Node<'t>) -> Items<NodeId> {
        let lower = |argument: Node<'t>| {
            let value = self.value(argument.children().last()?);
            let Some(key) = argument.child("=").and(argument.child("simple_identifier")) else {
                return Some(value);
            };
            Some(self.named_argument(key, value))
        };
        node.child("value_arguments")
            .into_iter()
            .flat_map(Node::children)
            .filter_map(lower)
            .collect()
    }

    pub(super) fn indexing(&mut self, node: Node<'t>) -> Option<NodeId> {
        let object = self.value(node.first()?);
        self.index(object, node.child("indexing_suffix")?, None)
    }

    /// Reads `object` at the indices of `suffix`, or writes the `assigned` value there.
    fn index(
        &mut self,
        object: NodeId,
        suffix: Node<'t>,
        assigned: Option<Node<'t>>,
    ) -> Option<NodeId> {
        let callee =
            self.marked(object, suffix.span(), if assigned.is_some() { "set" } else { "get" });
        let arguments = self.values(suffix.children().chain(assigned));
        self.call(suffix, callee, &arguments, false)
    }

    /// The target of an assignment is a flat list: a value, and its suffixes.
    pub(super) fn assign(&mut self, node: Node<'t>) -> Option<NodeId> {
        let (operator, value) = (node.tokens().nth(1)?, node.children().last()?);
        let (mut parts, mut target) = (node.first()?.children().peekable(), None);
        while let Some(part) = parts.next() {
            let role = if parts.peek().is_none() { Role::Write } else { Role::Read };
            let next = match (target, part.kind()) {
                (Some(object), "indexing_suffix") if role == Role::Write => {
                    self.index(object, part, Some(value));
                    return None;
                }
                (Some(object), "indexing_suffix") => self.index(object, part, None),
                (Some(object), _) => self.suffix(object, part, role),
                (None, _) => self.visit_as(part, role),
            };
            target = Some(next.unwrap_or_else(|| self.out.unknown(part.span())));
        }
        let target = target?;
        if operator.text() == "=" {
            let value = self.visit([value])?;
            self.out.expect(value, Expectation::Assigned(target));
        } else {
            let callee = self.marked(
                target,
                operator.span(),
                &format!("{}Assign", method_of(operator.text())),
            );
            let value = self.value(value);
            self.call(node, callee, &[value], false);
        }
        None
    }

    pub(super) fn infix(&mut self, node: Node<'t>) -> Option<NodeId> {
        let mut parts = node.children();
        let (left, name, right) = (parts.next()?, parts.next()?, parts.next()?);
        let object = self.value(left);
        let callee = self.select(object, name, Role::Call, Space::Any);
        let argument = self.value(right);
        self.call(node, callee, &[argument], false)
    }

    pub(super) fn operation(&mut self, node: Node<'t>) -> Option<NodeId> {
        let (left, operator) = (self.value(node.first()?), node.tokens().nth(1)?);
        let callee = self.marked(left, operator.span(), method_of(operator.text()));
        let right = self.value(node.children().last()?);
        let call = self.call(node, callee, &[right], false)?;
        match node.kind() {
            "comparison_expression" => self.builtin(node, Builtin::Boolean, &[]),
            "range_expression" => Some(call),
            _ => Some(self.arithmetic(node, call, [left, right])),
        }
    }

    pub(super) fn unary(&mut self, node: Node<'t>) -> Option<NodeId> {
        let is_step = node.child("++").or(node.child("--")).is_some();
        self.visit(node.child("annotation"));
        let operand = node.children().last()?;
        if let (Some(label), "lambda_literal") = (node.child("label"), operand.kind()) {
            return self.lambda(operand, label.text().trim_end_matches('@'));
        }
        self.visit_as(operand, if is_step { Role::Write } else { Role::Read })
    }

    /// `value is Type`, or `item in container`.
    pub(super) fn check(&mut self, node: Node<'t>) -> Option<NodeId> {
        let left = self.value(node.first()?);
        match node.child("in") {
            Some(keyword) => {
                let container = self.value(node.children().last()?);
                let callee = self.marked(container, keyword.span(), "contains");
                self.call(node, callee, &[left], false);
            }
            None => {
                let tested = self.written(after(node, "is"));
                self.tested.extend(tested.map(|it| (node.span().end, it)));
            }
        }
        self.builtin(node, Builtin::Boolean, &[])
    }
}

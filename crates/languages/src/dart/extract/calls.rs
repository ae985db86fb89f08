//! Members, calls, constructions, cascades and operators.

use codefathom_model::{Builtin, Expectation, Expr, NodeId, Role, Space, Span};

use super::{Extractor, operands};
use crate::{
    builder::Items,
    syntax::{Lower, Node, Operations},
};

impl<'t> Extractor {
    pub(super) fn access(&mut self, node: Node<'t>, role: Role) -> Option<NodeId> {
        let kind = node.kind();
        match kind {
            "cascade" => self.cascade(node),
            "call_expression" | "cascade_call_expression" => {
                let callee = match node.field("function") {
                    Some(function) => self.value_as(function, Role::Call),
                    None => {
                        self.member(self.cascaded?, node.field("property")?, Role::Call, Space::Any)
                    }
                };
                self.invoke(node, callee, node.field("arguments"), false)
            }
            "instantiation_expression" => {
                let generic = self.value_as(node.field("function")?, role);
                let arguments = self.types(node.inside("type_arguments"));
                Some(self.out.apply(node.span(), generic, &arguments))
            }
            "new_expression" | "const_object_expression" => {
                let parts = node.inside("type").chain(node.field("constructor"));
                self.construction(node, parts, Role::New)
            }
            "constructor_invocation" => self.construction(node, node.children(), Role::New),
            "constructor_tearoff" => self.constructor_path(node.children(), Role::New).and(None),
            "static_member_shorthand" => self.shorthand(node, role),
            "cascade_selector" => {
                let (object, selector) = (self.cascaded?, operands(node).next()?);
                match node.text().starts_with('[') {
                    true => self.index(node, object, selector, role),
                    false => Some(self.member(object, selector, role, Space::Any)),
                }
            }
            _ if node.field("object").is_some() => {
                let object = self.value(node.field("object")?);
                match node.field("index") {
                    Some(index) => self.index(node, object, index, role),
                    None => Some(self.member(object, node.field("property")?, role, Space::Any)),
                }
            }
            "assignable_expression" | "cascade_null_assertion_expression" => {
                self.visit_as(operands(node).next()?, role)
            }
            "assignment_expression" => {
                if node.field("operator").is_some_and(|it| it.text() == "??=") {
                    self.out.count_branch();
                }
                self.assign(node.field("left")?, node.field("right"))
            }
            "unary_expression" | "postfix_expression" => {
                let writes = node.child("increment_operator").is_some();
                self.visit_as(operands(node).next()?, if writes { Role::Write } else { Role::Read })
            }
            "type_test_expression" => self.type_test(node),
            "logical_and_expression" | "logical_or_expression" => self.short_circuit(node),
            "additive_expression"
            | "multiplicative_expression"
            | "relational_expression"
            | "equality_expression"
            | "if_null_expression"
            | "shift_expression"
            | "bitwise_and_expression"
            | "bitwise_or_expression"
            | "bitwise_xor_expression" => self.operation(node),
            _ => self.statement(node),
        }
    }

    /// Calls `callee`. A shorthand such as `.parse(a)` has the type that its place expects.
    pub(super) fn invoke(
        &mut self,
        at: Node<'t>,
        callee: NodeId,
        list: Option<Node<'t>>,
        new: bool,
    ) -> Option<NodeId> {
        let (mut arguments, mut named) = (Items::new(), Items::new());
        for argument in list.into_iter().flat_map(operands).filter(|it| it.text() != "(") {
            let Some(label) = argument.child("label").and_then(Node::first) else {
                arguments.push(self.value(argument));
                continue;
            };
            let value = self.visit(operands(argument).nth(1));
            let value = value.unwrap_or_else(|| self.out.unknown(argument.span()));
            named.push(self.named_argument(label, value));
        }
        // Named arguments may stand anywhere, and take no position.
        arguments.extend(named);
        let call = self.call(at, callee, &arguments, new);
        self.expectation_behind(callee).or(call)
    }

    fn expectation_behind(&self, callee: NodeId) -> Option<NodeId> {
        let Expr::Member { object, .. } = self.out.expr(callee) else { return None };
        let Expr::ClassOf(instance) = self.out.expr(object) else { return None };
        (self.out.expr(instance) == Expr::Expected).then_some(instance)
    }

    /// `.name`, a static member of the type that is expected.
    fn shorthand(&mut self, node: Node<'t>, role: Role) -> Option<NodeId> {
        let expected = self.node(node, Expr::Expected);
        let class = self.node(node, Expr::ClassOf(expected));
        let list = node.child("arguments");
        let role = if list.is_some() { Role::Call } else { role };
        let member =
            node.child("identifier").map_or(class, |it| self.member(class, it, role, Space::Any));
        match list {
            Some(_) => self.invoke(node, member, list, false),
            None => Some(if role == Role::Call { member } else { expected }),
        }
    }

    /// A call of the constructor that `parts` name, with the arguments in `node`.
    pub(super) fn construction(
        &mut self,
        node: Node<'t>,
        parts: impl Iterator<Item = Node<'t>> + Clone,
        role: Role,
    ) -> Option<NodeId> {
        let callee = self.constructor_path(parts, role)?;
        let list = node
            .children()
            .find(|it| it.kind().ends_with("arguments") && it.kind() != "type_arguments");
        self.invoke(node, callee, list, false)
    }

    /// `prefix.Type<T>.name`. Only the binder can tell `prefix.Type` from `Type.name`.
    pub(super) fn constructor_path(
        &mut self,
        parts: impl Iterator<Item = Node<'t>> + Clone,
        role: Role,
    ) -> Option<NodeId> {
        let is_name = |it: &Node<'t>| it.kind().ends_with("identifier") && it.text() != "new";
        let (last, mut path) = (parts.clone().filter(is_name).last()?.span(), None);
        for part in parts.filter(|it| is_name(it) || it.kind() == "type_arguments") {
            let role = if part.span() == last { role } else { Role::Read };
            path = Some(match path {
                Some(outer) if is_name(&part) => self.member(outer, part, role, Space::Any),
                Some(generic) => {
                    let arguments = self.types(part.children());
                    self.out.apply(part.span(), generic, &arguments)
                }
                None => self.name(part, role, Space::Any),
            });
        }
        path
    }

    fn cascade(&mut self, node: Node<'t>) -> Option<NodeId> {
        let target = self.value(operands(node).next()?);
        let outer = self.cascaded.replace(target);
        for section in node.children().filter(|it| it.kind() == "cascade_section") {
            match (section.first(), operands(section).nth(1)) {
                (Some(left), right @ Some(_)) => self.assign(left, right),
                (only, _) => self.visit(only),
            };
        }
        self.cascaded = outer;
        Some(target)
    }

    fn assign(&mut self, left: Node<'t>, right: Option<Node<'t>>) -> Option<NodeId> {
        let (value, target) = (self.visit(right), self.value_as(left, Role::Write));
        self.expect_like(value?, target);
        value
    }

    /// Notes that `value` is to be of the type of `other`.
    pub(super) fn expect_like(&mut self, value: NodeId, other: NodeId) {
        if matches!(self.out.expr(value), Expr::Expected | Expr::Decl(_) | Expr::Either(..)) {
            let written = self.type_of(other);
            self.out.expect(value, Expectation::Written(written));
        }
    }

    fn index(
        &mut self,
        node: Node<'t>,
        object: NodeId,
        index: Node<'t>,
        role: Role,
    ) -> Option<NodeId> {
        let before = Span::new(index.span().start.saturating_sub(1), index.span().start);
        let name = if role == Role::Write { "operator[]=" } else { "operator[]" };
        let operator = self.out.member(before, object, name, Role::Call, Space::Any);
        let index = self.value(index);
        self.call(node, operator, &[index], false)
    }

    fn operation(&mut self, node: Node<'t>) -> Option<NodeId> {
        let mut parts = operands(node);
        let (mut before, mark) = (self.value(parts.next()?), node.tokens().nth(1)?);
        for part in parts {
            let operands = [before, self.value(part)];
            match mark.text() {
                "==" | "!=" | "??" => self.expect_like(operands[1], before),
                _ if matches!(self.out.expr(before), Expr::Literal(_) | Expr::Builtin(..)) => {}
                symbol => {
                    let name = format!("operator{symbol}");
                    let operator =
                        self.out.member(mark.span(), before, &name, Role::Call, Space::Any);
                    self.call(node, operator, &operands[1..], false);
                }
            }
            before = self.combine(node, mark.text(), operands)?;
        }
        Some(before)
    }

    fn type_test(&mut self, node: Node<'t>) -> Option<NodeId> {
        let (subject, test) = (self.visit(operands(node).next()), node.child("type_test")?);
        let written = self.written(test.child("type"));
        if let Some((subject, written)) = subject.zip(written) {
            self.note_test(node, subject, written);
        }
        self.builtin(node, Builtin::Boolean, &[])
    }
}

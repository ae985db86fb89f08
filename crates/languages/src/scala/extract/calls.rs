//! Members and calls, in all the ways that they can be written.

use codefathom_model::{Builtin, DeclKind, Expectation, Expr, NodeId, Role, Space};

use super::Extractor;
use crate::{
    builder::Items,
    jvm::Jvm,
    syntax::{Lower, Node, Operations},
};

impl<'t> Extractor {
    pub(super) fn selection(&mut self, node: Node<'t>, role: Role) -> Option<NodeId> {
        let (object, name) = (node.first()?, node.children().last()?);
        if matches!(name.text(), "this" | "super") {
            let class = self.out.outline.ancestors(self.out.owner).find(|&it| {
                self.out.outline.name_of(it) == object.text()
                    && !self.out.outline[it].kind.is_function()
            });
            let (within, after) = (class?, None);
            let is_own = name.text() == "this";
            let receiver = if is_own {
                Expr::This { within, flow: None }
            } else {
                Expr::Super { within, after, role: Role::Read }
            };
            return Some(self.node(node, receiver));
        }
        let object = self.value(object);
        Some(self.select(object, name, role, Space::Value))
    }

    /// `method _`.
    pub(super) fn method_value(&mut self, method: Node<'t>) -> Option<NodeId> {
        match method.kind() {
            "identifier" => Some(self.name(method, Role::Read, Space::Function)),
            "field_expression" => {
                let object = self.value(method.first()?);
                Some(self.select(object, method.field("field")?, Role::Read, Space::Function))
            }
            _ => self.visit([method]),
        }
    }

    /// A call, or a generic with its type arguments, which calls it with none.
    pub(super) fn invocation(&mut self, node: Node<'t>) -> Option<NodeId> {
        let (mut function, list) = (node.field("function")?, node.field("arguments"));
        if list.is_some_and(|it| it.child("using").is_some()) {
            let value = self.visit([function]);
            self.arguments(list);
            return value;
        }
        let mut generic = node;
        if list.is_some() && function.kind() == "generic_function" {
            (generic, function) = (function, function.field("function")?);
        }
        if function.text() == "super"
            || function.field("field").is_some_and(|it| it.text() == "asInstanceOf")
        {
            let value = self.visit(function.field("value"));
            let to = self.written(generic.inside("type_arguments").next());
            let cast = self.cast(generic, value, to)?;
            let arguments = self.arguments(list);
            return if list.is_some() {
                self.call(node, cast, &arguments, false)
            } else {
                Some(cast)
            };
        }
        let callee = self.callee(function)?;
        let types = self.types(generic.inside("type_arguments"));
        let callee = self.out.apply(generic.span(), callee, &types);
        let arguments = self.arguments(list);
        self.call(node, callee, &arguments, false)
    }

    fn callee(&mut self, function: Node<'t>) -> Option<NodeId> {
        let is_in_constructor = self.out.outline[self.out.owner].kind == DeclKind::Constructor;
        match function.kind() {
            "identifier" if function.text() == "this" && is_in_constructor => {
                self.own_constructor(function)
            }
            _ => Some(self.value_as(function, Role::Call)),
        }
    }

    /// The arguments in `list`, which may be a lone block.
    pub(super) fn arguments(&mut self, list: Option<Node<'t>>) -> Items<NodeId> {
        let Some(list) = list else { return Items::new() };
        match list.kind() {
            "arguments" | "tuple_expression" | "unit" => {
                list.children().map(|it| self.argument(it)).collect()
            }
            _ => Items::from_elem(self.value(list), 1),
        }
    }

    pub(super) fn argument(&mut self, node: Node<'t>) -> NodeId {
        let key = node
            .field("left")
            .filter(|it| node.kind() == "assignment_expression" && it.kind() == "identifier");
        let written = key.and(node.field("right")).unwrap_or(node);
        let value = self.whole(written).unwrap_or_else(|| self.out.unknown(written.span()));
        key.map_or(value, |key| self.named_argument(key, value))
    }

    /// An operator is a method of its left side, or if it ends with a colon, of its right.
    pub(super) fn infix(&mut self, node: Node<'t>) -> Option<NodeId> {
        let (left, operator, right) =
            (node.field("left")?, node.field("operator")?, node.field("right")?);
        if matches!(operator.text(), "&&" | "||" | "==" | "!=" | "eq" | "ne") {
            self.binary(node, left, operator.text(), right);
            return self.builtin(node, Builtin::Boolean, &[]);
        }
        let (object, callee, arguments);
        if operator.text().ends_with(':') {
            arguments = Items::from_elem(self.value(left), 1);
            object = self.value(right);
            callee =
                self.selected(object, operator.span(), operator.text(), Role::Call, Space::Value);
        } else {
            object = self.value(left);
            callee = self.select(object, operator, Role::Call, Space::Value);
            // After a word, parentheses hold the arguments. After a mark they are mostly a tuple.
            arguments = match operator.kind() {
                "identifier" => self.arguments(Some(right)),
                _ => Items::from_elem(self.value(right), 1),
            };
        }
        let call = self.call(node, callee, &arguments, false)?;
        match (operator.text(), &*arguments) {
            ("+" | "-" | "*" | "/" | "%", &[right]) => {
                Some(self.arithmetic(node, call, [object, right]))
            }
            _ => Some(call),
        }
    }

    /// Assigning to a call calls `update`.
    pub(super) fn assign(&mut self, node: Node<'t>) -> Option<NodeId> {
        let (left, right) = (node.field("left")?, node.field("right")?);
        if left.kind() == "call_expression" {
            let object = self.value(left.field("function")?);
            let callee = self.marked(object, node.child("=")?.span(), "update");
            let mut arguments = self.arguments(left.field("arguments"));
            arguments.push(self.argument(right));
            self.call(node, callee, &arguments, false);
        } else {
            let (target, value) = (self.value_as(left, Role::Write), self.whole(right)?);
            self.out.expect(value, Expectation::Assigned(target));
        }
        None
    }
}

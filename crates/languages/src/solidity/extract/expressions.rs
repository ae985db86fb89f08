//! Expressions.
//!
//! The grammar gives `.` and `[` no precedence, and so reads `a + b.c` as `(a + b).c`. Chains are
//! therefore taken apart here, and their suffixes put on the operand that they follow.

use codefathom_model::{Builtin, Expr, GuardKind, Literal, NodeId, Role, Space, Span};

use super::Extractor;
use crate::{
    builder::Items,
    syntax::{Lower, Node, Operations},
};

fn bare(node: Node<'_>) -> Node<'_> {
    node.first().filter(|_| node.kind() == "expression").unwrap_or(node)
}

fn is_suffix(node: Node<'_>) -> bool {
    matches!(
        node.kind(),
        "member_expression"
            | "array_access"
            | "slice_access"
            | "call_expression"
            | "struct_expression"
    )
}

/// The operand that an operation ends with.
fn last_operand(node: Node<'_>) -> Option<Node<'_>> {
    let is_operation = matches!(
        node.kind(),
        "binary_expression" | "unary_expression" | "update_expression" | "ternary_expression"
    );
    node.children().last().filter(|it| is_operation && it.span().end == node.span().end)
}

fn changes_operand(node: Node<'_>) -> bool {
    node.kind() == "update_expression" || node.child("delete").is_some()
}

/// The type of one of the language's own values, or of what one of its functions gives.
fn built_in_type(code: &str) -> Option<&'static str> {
    Some(match code {
        "msg.sender" | "tx.origin" | "ecrecover(" => "_address",
        "msg.value" | "block.timestamp" | "block.number" | "block.chainid" => "_uint256",
        "string.concat(" => "_string",
        "keccak256(" | "sha256(" | "blockhash(" => "_bytes32",
        "msg.data" | "abi.encode(" | "abi.encodeCall(" | "abi.encodePacked(" | "bytes.concat(" => {
            "_bytes"
        }
        _ => return None,
    })
}

impl<'t> Extractor {
    pub(super) fn expression(&mut self, node: Node<'t>, role: Role) -> Option<NodeId> {
        match node.kind() {
            "expression" | "parenthesized_expression" => self.visit_as(node.first()?, role),
            _ if is_suffix(node) => self.chain(node, role),
            "identifier" => match node.text() {
                "_" => None,
                "this" => Some(self.this(node)),
                "super" => Some(self.parent(node, role)),
                _ => Some(self.name(node, role, Space::Any)),
            },
            "user_defined_type" | "type_alias" => self.path(node, role, Space::Any),
            "type_name" => self.written(Some(node)).and(None),
            // As in `string.concat`. What a library attaches to the type is not there.
            "primitive_type" => self.instance(node, "_type"),
            "new_expression" => self.written_as(node.field("name"), Role::New),
            "type_cast_expression" | "payable_conversion_expression" => {
                let to = self.written(node.child("primitive_type"));
                let to = to.unwrap_or_else(|| self.keyword(node, "_address"));
                let value = self.arguments(node).first().copied();
                self.cast(node, value, Some(to))
            }
            "binary_expression" => self.binary_expression(node),
            "unary_expression" | "update_expression" => {
                let role = if changes_operand(node) { Role::Write } else { Role::Read };
                let value = self.visit_as(node.first()?, role);
                let is_negative =
                    node.child("-").is_some() && bare(node.first()?).kind() == "number_literal";
                let signed = is_negative.then(|| self.keyword(node, "_int8"));
                self.cast(node, value, signed)
            }
            "ternary_expression" => {
                let values = self.values(node.children());
                self.operator_guards(node, node.span().end);
                Some(self.node(node, Expr::Either(*values.get(1)?, *values.get(2)?)))
            }
            "assignment_expression" | "augmented_assignment_expression" => {
                self.assignment(node.field("left")?, node.field("right"))
            }
            "tuple_expression" => {
                node.children().for_each(|it| _ = self.visit_as(it, role));
                None
            }
            "inline_array_expression" => {
                let items = self.values(node.children());
                self.builtin(node, Builtin::List, &items)
            }
            "number_literal" => self.number(node, None),
            "boolean_literal" => self.literal(node, Literal::Boolean(node.text() == "true")),
            "string_literal" | "unicode_string_literal" | "hex_string_literal" => {
                let quoted = node.text().trim_start_matches(char::is_alphabetic);
                Some(self.out.string(node.span(), quoted.trim_matches(['"', '\''])))
            }
            _ => self.otherwise(node),
        }
    }

    /// The guards of `&&`, `||` or `?:`, whose last operand goes on until `end`.
    fn operator_guards(&mut self, node: Node<'t>, end: u32) {
        let operands: Items<_> = node.children().map(Node::span).collect();
        match (&*operands, node.field("operator").map(Node::text)) {
            (&[test, yes, no], _) => {
                self.out.guard(GuardKind::If, test, yes);
                self.out.else_guard(test, Span::new(no.start, end), false);
            }
            (&[left, right], Some(operator @ ("&&" | "||"))) => {
                self.out.short_circuit_guard(operator == "&&", left, Span::new(right.start, end));
            }
            _ => {}
        }
    }

    fn chain(&mut self, whole: Node<'t>, mut role: Role) -> Option<NodeId> {
        let (mut start, mut suffixes, mut operations) = (whole, Vec::new(), Vec::new());
        loop {
            if is_suffix(start) {
                suffixes.push(start);
                start = bare(start.first()?);
            } else if let Some(operand) = last_operand(start) {
                operations.push(start);
                start = bare(operand);
            } else {
                break;
            }
        }
        for &operation in &operations {
            let count = operation.children().count();
            self.visit(operation.children().take(count - 1));
            self.operator_guards(operation, whole.span().end);
            role = if changes_operand(operation) { Role::Write } else { Role::Read };
        }
        // What is done with a value depends on the suffix after it.
        let mut roles = vec![role];
        for suffix in &suffixes {
            role = match suffix.kind() {
                "call_expression" => Role::Call,
                "struct_expression" => role,
                "array_access" if role == Role::Write => role,
                _ => Role::Read,
            };
            roles.push(role);
        }
        let (mut value, mut is_new) =
            (self.value_as(start, role), start.kind() == "new_expression");
        for (&suffix, role) in suffixes.iter().zip(roles).rev() {
            let span = Span::new(start.span().start, suffix.span().end);
            value = self.suffixed(value, suffix, span, role, is_new);
            is_new &= suffix.kind() == "struct_expression";
        }
        Some(value).filter(|_| operations.is_empty())
    }

    fn suffixed(
        &mut self,
        object: NodeId,
        suffix: Node<'t>,
        span: Span,
        role: Role,
        is_new: bool,
    ) -> NodeId {
        let (mut head, text) = (span, suffix.tree.text);
        let value = match (suffix.kind(), suffix.field("property")) {
            (_, Some(name)) => self.member(object, name, role, Space::Any),
            ("call_expression", _) => {
                head.end = span.end.min(self.out.body[object].span.end + 1);
                let arguments = self.arguments(suffix);
                self.out.call(span, object, &arguments, is_new)
            }
            ("array_access", _) => {
                let index =
                    self.visit(suffix.field("index")).unwrap_or_else(|| self.out.unknown(span));
                self.out.node(span, Expr::Index { object, index })
            }
            // Neither a slice nor a call's options change the type.
            _ => {
                self.visit(suffix.children().skip(1).map(|it| it.field("value").unwrap_or(it)));
                return object;
            }
        };
        let Some(name) = built_in_type(head.text(text)) else { return value };
        let to = self.keyword(suffix, name);
        self.out.node(span, Expr::Cast { value, to })
    }

    pub(super) fn arguments(&mut self, call: Node<'t>) -> Items<NodeId> {
        let written = call.children().filter(|it| it.kind() == "call_argument");
        let lower = |argument: Node<'t>| match argument.field("name").zip(argument.field("value")) {
            Some((name, value)) => {
                let value = self.value(value);
                self.named_argument(name, value)
            }
            None => self.value(argument),
        };
        written.flat_map(Node::children).map(lower).collect()
    }

    /// `emit Event(…)` or `revert Error(…)`.
    pub(super) fn signal(&mut self, node: Node<'t>) -> Option<()> {
        let list = node.child("revert_arguments").or(node.field("name").and(Some(node)));
        let role = if list.is_some() { Role::Call } else { Role::Read };
        let callee = node.child("expression").and_then(|it| self.visit_as(it, role));
        let arguments = self.arguments(list?);
        let span = Span::new(self.out.body[callee?].span.start, node.span().end);
        self.out.call(span, callee?, &arguments, false);
        Some(())
    }
}

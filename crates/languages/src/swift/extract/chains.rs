//! Members, calls and operators.
//!
//! The grammar reads `a + b.c()` as a call of `a + b.c`. So a chain is followed through any operator
//! to its last operand, and the operators on the way are applied afterwards.

use codefathom_model::{Builtin, Expr, GuardKind, NodeId, Operator, Role, Space, Span};

use super::{Extractor, bare, space_of};
use crate::{
    builder::Items,
    syntax::{Lower, Node},
};

/// What the grammar has put around the rest of a chain, though it belongs inside.
#[derive(Default)]
struct Waiting<'t> {
    /// The operators that lack their last operand, each with the value of the one before.
    operators: Items<(Node<'t>, Option<NodeId>)>,
    /// The closures that follow the parentheses of the next call.
    closures: Option<Node<'t>>,
    /// The generic type that `A<B>.c` starts with, which is read as two comparisons.
    generic: Option<NodeId>,
}

pub(super) fn is_link(kind: &str) -> bool {
    is_binary(kind)
        || matches!(
            kind,
            "navigation_expression"
                | "call_expression"
                | "constructor_expression"
                | "postfix_expression"
                | "prefix_expression"
                | "ternary_expression"
                | "try_expression"
                | "await_expression"
                | "consume_expression"
                | "unsafe_expression"
        )
}

fn is_binary(kind: &str) -> bool {
    matches!(
        kind,
        "additive_expression"
            | "multiplicative_expression"
            | "comparison_expression"
            | "equality_expression"
            | "conjunction_expression"
            | "disjunction_expression"
            | "nil_coalescing_expression"
            | "range_expression"
            | "infix_expression"
            | "bitwise_operation"
    )
}

fn symbol(operation: Node<'_>) -> &str {
    operation.field("op").map_or("", Node::text)
}

/// The operands before the last. In broken code any of them may be missing.
fn all_but_last(operation: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    operation.children().zip(operation.children().skip(1)).map(|it| it.0)
}

/// Whether `name` starts a chain with a dot, and does not end a range.
pub(super) fn is_implicit_member(name: Node<'_>) -> bool {
    let before = Span::new(0, name.span().start).text(name.tree.text);
    before.ends_with('.') && !before.ends_with("...")
}

/// Whether the last operand of `node` is a call that has no closures after it.
fn ends_with_parentheses(node: Node<'_>) -> bool {
    let mut inwards =
        std::iter::successors(Some(node), |it| it.children().last().filter(|_| is_link(it.kind())));
    node.text().ends_with(')')
        && inwards.any(|it| matches!(it.kind(), "call_suffix" | "constructor_suffix"))
}

/// `B` and `.c`, if `node` is `A<B>.c`.
fn type_argument(node: Node<'_>) -> Option<(Node<'_>, Node<'_>)> {
    let inner = node.field("rhs").filter(|it| symbol(node) == "<" && symbol(*it) == ">")?;
    let (argument, rest) = (inner.field("lhs")?, inner.field("rhs")?);
    let is_joined = rest.span().start == argument.span().end + 1 && rest.text().starts_with('.');
    (is_joined && node.field("lhs").is_some()).then_some((argument, rest))
}

/// Whether `node` is a key path that leaves its root to its place, as `\.name` does.
fn is_rootless_key_path(node: Node<'_>) -> bool {
    node.text().starts_with("\\.") && node.kind() == "navigation_expression"
}

impl<'t> Extractor {
    pub(super) fn chain(&mut self, node: Node<'t>, role: Role) -> Option<NodeId> {
        match is_rootless_key_path(node) {
            true => self.key_path(node),
            false => self.whole_chain(node, role),
        }
    }

    pub(super) fn whole_chain(&mut self, node: Node<'t>, role: Role) -> Option<NodeId> {
        let mut waiting = Waiting::default();
        let mut value = self.link(node, role, &mut waiting).map(|it| self.placed(it));
        self.compare(&waiting, value);
        while let Some((operation, left)) = waiting.operators.pop() {
            value = self.operate(operation, left, value, node.span().end);
        }
        value
    }

    /// `value`, unless it starts with an implicit member and so has the type that its place expects.
    fn placed(&self, value: NodeId) -> NodeId {
        let mut root = value;
        loop {
            root = match self.out.expr(root) {
                Expr::Member { object: it, .. } | Expr::Call { callee: it, .. } => it,
                Expr::ClassOf(it) if self.out.expr(it) == Expr::Expected => return it,
                _ => return value,
            };
        }
    }

    /// Lets the `operand` that follows `==` be of the type of the one before it.
    fn compare(&mut self, waiting: &Waiting<'t>, operand: Option<NodeId>) {
        if let (Some(&(operation, Some(left))), Some(right)) = (waiting.operators.last(), operand)
            && matches!(symbol(operation), "==" | "!=" | "<" | ">" | "<=" | ">=" | "")
            && operation.kind() != "ternary_expression"
        {
            self.expect_like(right, left);
        }
    }

    fn link(&mut self, node: Node<'t>, role: Role, waiting: &mut Waiting<'t>) -> Option<NodeId> {
        self.out.descend().then_some(())?;
        let value = self.lower_link(node, role, waiting);
        self.out.ascend();
        value
    }

    fn lower_link(
        &mut self,
        node: Node<'t>,
        role: Role,
        waiting: &mut Waiting<'t>,
    ) -> Option<NodeId> {
        let last = node.children().last();
        match node.kind() {
            "navigation_expression" => self.navigation(node, role, waiting),
            "call_expression" => self.invocation(node, role, waiting),
            "constructor_expression" => {
                let class = self.written_as(node.first(), Role::New);
                let arguments = self.arguments(last.into_iter().chain(waiting.closures.take()));
                match node.first()?.kind() {
                    "user_type" => self.call(node, class?, &arguments, true),
                    _ => self.cast(node, None, class),
                }
            }
            "key_path_expression" => match node.first() {
                Some(root) => {
                    self.written(Some(root)).and_then(|it| self.cast(node, None, Some(it)))
                }
                None => self.shorthand(node, 0),
            },
            "postfix_expression" => self.link(node.first()?, role, waiting),
            "simple_identifier" if is_implicit_member(node) => {
                let class = waiting.generic.take().unwrap_or_else(|| self.expected_class(node));
                Some(self.member(class, node, role, space_of(node, role)))
            }
            "comparison_expression" if type_argument(node).is_some() => {
                let (argument, rest) = type_argument(node)?;
                let generic = self.value_as(node.first()?, Role::Type);
                let argument = self.value_as(argument, Role::Type);
                waiting.generic = Some(self.out.apply(node.span(), generic, &[argument]));
                self.link(rest, role, waiting)
            }
            "ternary_expression" => {
                let chosen = self.visit(all_but_last(node));
                waiting.operators.push((node, chosen));
                self.link(last?, role, waiting)
            }
            kind if is_binary(kind) => {
                let left = self.visit(all_but_last(node).filter(|it| it.role() != "op"));
                self.compare(waiting, left);
                waiting.operators.push((node, left));
                self.link(last?, role, waiting)
            }
            kind if is_link(kind) => self.link(last?, role, waiting),
            _ => self.lower(node, role),
        }
    }

    /// The type that the place of the implicit member `name` expects.
    fn expected_class(&mut self, name: Node<'t>) -> NodeId {
        let dotted = Span::new(name.span().start - 1, name.span().end);
        let expected = self.out.node(dotted, Expr::Expected);
        self.out.node(dotted, Expr::ClassOf(expected))
    }

    fn navigation(
        &mut self,
        node: Node<'t>,
        role: Role,
        waiting: &mut Waiting<'t>,
    ) -> Option<NodeId> {
        let (target, name) = (node.first()?, node.field("suffix")?.first()?);
        let object = self.link(target, Role::Read, waiting);
        let object = object.unwrap_or_else(|| self.out.unknown(target.span()));
        Some(match name.text().parse() {
            Ok(position) => self.node(node, Expr::Element { of: object, position }),
            Err(_) if name.text() == "self" => object,
            Err(_) => self.member(object, name, role, space_of(name, role)),
        })
    }

    fn invocation(
        &mut self,
        node: Node<'t>,
        role: Role,
        waiting: &mut Waiting<'t>,
    ) -> Option<NodeId> {
        let suffix = node.child("call_suffix")?;
        let listed = suffix.child("value_arguments").and_then(Node::first);
        // `-(a)` is read as a call of the operator.
        let Some(function) = all_but_last(node).next() else {
            return self.arguments([suffix]).first().copied();
        };
        let closures = waiting.closures.take();
        if suffix.text().starts_with('{') && ends_with_parentheses(function) {
            waiting.closures = Some(suffix);
            return self.link(function, role, waiting);
        }
        if function.kind() == "simple_identifier" && function.text() == "defer" {
            let body = suffix.first()?;
            self.out.guard(GuardKind::Finally, Span::default(), body.span());
            return self.visit(body.child("statements")).and(None);
        }
        // `f(a:b:)` only names a function.
        if listed.is_some_and(|it| it.field("reference_specifier").is_some()) {
            return self.link(function, role, waiting);
        }
        let is_subscript = suffix.text().starts_with('[');
        let callee =
            self.link(function, if is_subscript { Role::Read } else { Role::Call }, waiting);
        let mut callee = callee.unwrap_or_else(|| self.out.unknown(function.span()));
        if is_subscript {
            let bracket = Span::new(suffix.span().start, suffix.span().start + 1);
            callee = self.out.member(bracket, callee, "subscript", Role::Call, Space::Value);
        }
        let arguments = self.arguments([suffix].into_iter().chain(closures));
        // `[Item]()` makes an empty collection.
        if let Expr::Builtin(collection, classes) = self.out.expr(callee) {
            let classes = Items::from_slice(&self.out.body[classes]);
            let items: Items<_> =
                classes.iter().map(|&it| self.node(node, Expr::InstanceOf(it))).collect();
            return self.builtin(node, collection, &items);
        }
        let start = self.out.body[callee].span.start.max(node.span().start);
        Some(self.out.call(Span::new(start, node.span().end), callee, &arguments, false))
    }

    /// The arguments in brackets, and the closures after them.
    pub(super) fn arguments(
        &mut self,
        suffixes: impl IntoIterator<Item = Node<'t>>,
    ) -> Items<NodeId> {
        let (mut arguments, mut label) = (Items::new(), None);
        for part in suffixes.into_iter().flat_map(Node::children) {
            match part.kind() {
                "value_arguments" => arguments.extend(part.children().map(|it| self.argument(it))),
                "simple_identifier" => label = Some(part),
                _ => {
                    let value = self.value(part);
                    let unlabelled = (Span::new(part.span().start, part.span().start), "");
                    arguments.push(self.labelled(label.take().map_or(unlabelled, bare), value));
                }
            }
        }
        arguments
    }

    fn argument(&mut self, argument: Node<'t>) -> NodeId {
        let value = self.visit(argument.field("value"));
        let value = value.unwrap_or_else(|| self.out.unknown(argument.span()));
        argument.field("name").map_or(value, |label| self.labelled(bare(label), value))
    }

    pub(super) fn labelled(&mut self, (span, label): (Span, &str), value: NodeId) -> NodeId {
        let name = self.out.intern(label);
        self.out.node(span, Expr::Named { name, value })
    }

    /// Applies `operation`, whose last operand ends at `end`.
    fn operate(
        &mut self,
        operation: Node<'t>,
        left: Option<NodeId>,
        right: Option<NodeId>,
        end: u32,
    ) -> Option<NodeId> {
        let first = operation.first()?.span();
        let last = Span::new(operation.children().last()?.span().start, end);
        match (operation.kind(), symbol(operation)) {
            ("ternary_expression", _) => {
                self.out.guard(GuardKind::If, first, operation.field("if_true")?.span());
                self.out.else_guard(first, last, false);
                self.either(operation, left, right)
            }
            ("nil_coalescing_expression", _) => {
                self.out.count_branch();
                self.either(operation, left, right)
            }
            (_, symbol @ ("&&" | "||")) => {
                self.out.short_circuit_guard(symbol == "&&", first, last);
                self.builtin(operation, Builtin::Boolean, &[])
            }
            (_, "==" | "!=" | "===" | "!==" | "<" | ">" | "<=" | ">=") => {
                self.builtin(operation, Builtin::Boolean, &[])
            }
            ("range_expression", _) => self.instance(operation, "Range"),
            ("additive_expression" | "multiplicative_expression", _) => {
                // A literal takes the type of the other operand.
                let is_typed = |it: &NodeId| !matches!(self.out.expr(*it), Expr::Literal(_));
                let left = left.filter(is_typed).or(right)?;
                let right = self.out.unknown(last);
                Some(
                    self.node(operation, Expr::Operator { operator: Operator::Other, left, right }),
                )
            }
            _ => None,
        }
    }
}

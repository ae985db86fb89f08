//! Expressions, statements and functions.

use codefathom_model::{
    Builtin, DeclId, DeclKind, Expr, Flags, GuardKind, Literal, NodeId, Role, Space, Span,
};
use ra_ap_parser::SyntaxKind::*;

use super::{Extractor, after, child, inside, kind, parts};
use crate::{
    builder::Items,
    syntax::{Lower, Node, Operations},
};

impl<'t> Extractor {
    pub(super) fn expression(&mut self, node: Node<'t>, role: Role) -> Option<NodeId> {
        let mut operands = parts(node);
        match kind(node) {
            PATH_EXPR => self.path(operands.next()?, role, Space::Value),
            METHOD_CALL_EXPR => {
                let object = self.object(operands.next()?);
                let name = child(node, NAME_REF)?;
                let callee = self.member(object, name, Role::Call, Space::Function);
                let callee = self.with_arguments(callee, node, true);
                let arguments = self.values(inside(node, ARG_LIST));
                let call = self.call(node, callee, &arguments, false)?;
                if name.text() == "push" {
                    self.out.add_item(call);
                }
                Some(call)
            }
            CALL_EXPR => {
                let function = operands.next()?;
                let callee = self.value_as(function, Role::Call);
                let arguments = self.values(inside(node, ARG_LIST));
                let call = self.call(node, callee, &arguments, false);
                // An empty list takes its type from what is pushed onto it.
                let is_empty_list = matches!(function.text(), "Vec::new" | "Vec::with_capacity");
                if is_empty_list { self.builtin(node, Builtin::List, &[]) } else { call }
            }
            FIELD_EXPR => {
                let (object, name) = (self.value(operands.next()?), operands.next()?);
                Some(self.field(object, name, role))
            }
            LITERAL => match kind(node.tokens().last()?) {
                STRING => self.string(node),
                TRUE_KW | FALSE_KW => self.literal(node, Literal::Boolean(node.text() == "true")),
                CHAR => self.number(node, Some("char")),
                INT_NUMBER | FLOAT_NUMBER => self.number(node, None),
                _ => None,
            },
            REF_EXPR | PAREN_EXPR | PREFIX_EXPR | MACRO_EXPR => {
                self.visit_as(operands.next()?, role)
            }
            TRY_EXPR => {
                let fallible = self.value(operands.next()?);
                self.unwrapped(node, fallible)
            }
            AWAIT_EXPR => {
                let future = self.value(operands.next()?);
                Some(self.node(node, Expr::Await(future)))
            }
            BIN_EXPR => {
                let (left, right) = (operands.next()?, operands.next());
                let operator = node.tokens().find(|it| it.span().start >= left.span().end)?.text();
                match right {
                    Some(right)
                        if !operator.ends_with('=')
                            || matches!(operator, "==" | "!=" | "<=" | ">=") =>
                    {
                        self.binary(node, left, operator, right)
                    }
                    _ => self.assignment(left, right).and(None),
                }
            }
            INDEX_EXPR => {
                let (object, index) = (self.value(operands.next()?), self.value(operands.next()?));
                Some(self.node(node, Expr::Index { object, index }))
            }
            CAST_EXPR => {
                let (value, to) = (self.visit(operands.next()), self.written(operands.next()));
                self.cast(node, value, to)
            }
            RANGE_EXPR | TUPLE_EXPR | ARRAY_EXPR => {
                let items: Items<_> = operands.map(|it| self.object(it)).collect();
                match kind(node) {
                    RANGE_EXPR if child(node, DOT2EQ).is_some() => {
                        self.instance(node, "RangeInclusive")
                    }
                    RANGE_EXPR => self.instance(node, "Range"),
                    TUPLE_EXPR => self.builtin(node, Builtin::Tuple, &items),
                    _ => self.builtin(node, Builtin::Slice, &items[..items.len().min(1)]),
                }
            }
            RECORD_EXPR => self.record(node),
            CLOSURE_EXPR => {
                let decl = self.out.add_anonymous(DeclKind::Function, node.span());
                self.function(decl, node);
                Some(self.out.in_place(decl))
            }
            MACRO_CALL => self.macro_call(node),
            RETURN_EXPR => {
                let value = self.visit(operands);
                self.returns(value);
                self.literal(node, Literal::Nothing)
            }
            ATTR | VISIBILITY | LABEL | LIFETIME => None,
            _ => self.statement(node),
        }
    }

    /// A value that is not there to be called, so that a unit struct's name means its instance.
    fn object(&mut self, node: Node<'t>) -> NodeId {
        let value = self.value(node);
        let is_capitalised = |name: &str| name.starts_with(char::is_uppercase);
        if kind(node) != PATH_EXPR || !node.text().rsplit("::").next().is_some_and(is_capitalised) {
            return value;
        }
        let instance = self.node(node, Expr::InstanceOf(value));
        self.node(node, Expr::Either(instance, value))
    }

    /// What `?` gives.
    pub(super) fn unwrapped(&mut self, at: Node<'t>, fallible: NodeId) -> Option<NodeId> {
        let unwrap = self.implied(fallible, "unwrap", Space::Function);
        self.call(at, unwrap, &[], false)
    }

    fn statement(&mut self, node: Node<'t>) -> Option<NodeId> {
        let mut operands = parts(node);
        match kind(node) {
            STMT_LIST => self.scoped(|this| this.visit(operands)),
            BLOCK_EXPR => {
                let value = self.visit(operands);
                if child(node, ASYNC_KW).is_some() {
                    self.builtin(node, Builtin::Future, value.as_slice())
                } else {
                    value
                }
            }
            EXPR_STMT => self.visit(operands).and(None),
            LET_STMT | LET_EXPR => {
                let (written, value) =
                    (self.written(after(node, COLON)), after(node, EQ).map(|it| self.object(it)));
                let (written, value) = match after(node, COLON).filter(|it| it.text() == "Vec<_>") {
                    Some(at) => (None, self.list_or(at, value, written)),
                    None => (written, value),
                };
                if let Some(otherwise) = child(node, LET_ELSE) {
                    self.visit([otherwise]);
                    self.out.count_branch();
                    let binding = Span::new(node.span().start, otherwise.span().start);
                    self.out.else_guard(binding, otherwise.span(), true);
                }
                self.pattern(operands.next()?, written, value);
                None
            }
            IF_EXPR => {
                let (condition, yes, no) = (operands.next()?, operands.next()?, operands.next());
                let first = self.scoped(|this| this.visit([condition, yes]));
                self.out.guard(GuardKind::If, condition.span(), yes.span());
                let second = self.visit(no);
                if let Some(no) = no {
                    self.out.else_guard(condition.span(), no.span(), kind(no) != IF_EXPR);
                }
                self.either(node, first, second)
            }
            MATCH_EXPR => {
                let subject = self.visit(operands.next());
                let arms = inside(node, MATCH_ARM_LIST);
                let last = arms.clone().last().map(Node::span);
                arms.fold(None, |result, arm| {
                    let value =
                        self.scoped(|this| this.arm(arm, subject, Some(arm.span()) == last));
                    self.either(arm, result, value)
                })
            }
            FOR_EXPR | WHILE_EXPR | LOOP_EXPR => {
                let body = operands.clone().last()?;
                self.scoped(|this| {
                    if kind(node) == FOR_EXPR {
                        let (pattern, source) = (operands.next()?, this.value(operands.next()?));
                        let item = this.node(pattern, Expr::Iterated(source));
                        this.pattern(pattern, None, Some(item));
                    }
                    this.visit(operands)
                });
                self.out.guard(
                    GuardKind::Loop,
                    Span::new(node.span().start, body.span().start),
                    body.span(),
                );
                None
            }
            _ => self.item(node),
        }
    }

    /// `value`, which knows the items of the list, or if it is unknown just the type `written`.
    fn list_or(
        &mut self,
        at: Node<'t>,
        value: Option<NodeId>,
        written: Option<NodeId>,
    ) -> Option<NodeId> {
        if value.is_some_and(|it| matches!(self.out.expr(it), Expr::Builtin(..))) {
            return value;
        }
        let bare = self.cast(at, None, written);
        self.either(at, value, bare)
    }

    /// A match is exhaustive, so its last arm is the default.
    fn arm(&mut self, arm: Node<'t>, subject: Option<NodeId>, is_last: bool) -> Option<NodeId> {
        let pattern = parts(arm).next()?;
        self.pattern(pattern, None, subject);
        let value = self.visit(parts(arm).skip(1));
        let decisions = usize::from(!is_last) + usize::from(child(arm, MATCH_GUARD).is_some());
        let region = Span::new(pattern.span().end, arm.span().end);
        self.out.case_guard(pattern.span(), region, decisions);
        value
    }

    /// A numbered field is a position in a tuple, or the field of a tuple struct.
    fn field(&mut self, object: NodeId, name: Node<'t>, role: Role) -> NodeId {
        let Ok(position) = name.text().parse() else {
            return self.member(object, name, role, Space::Data);
        };
        let role = if role == Role::Write { role } else { Role::Mention };
        let (field, element) = (
            self.member(object, name, role, Space::Data),
            self.node(name, Expr::Element { of: object, position }),
        );
        self.node(name, Expr::Fallback(field, element))
    }

    fn record(&mut self, node: Node<'t>) -> Option<NodeId> {
        let class = self.path(child(node, PATH)?, Role::New, Space::Type)?;
        let mut values = Items::new();
        for field in inside(node, RECORD_EXPR_FIELD_LIST) {
            if kind(field) != RECORD_EXPR_FIELD {
                self.visit([field]);
                continue;
            }
            let Some((name, given)) = parts(field).next().zip(parts(field).last()) else {
                continue;
            };
            let value = self.value(given);
            values.push(self.named_argument(name, value));
        }
        self.call(node, class, &values, true)
    }

    /// Fills in a function, a closure or a function pointer's type.
    pub(super) fn function(&mut self, decl: DeclId, node: Node<'t>) {
        let body = match kind(node) {
            CLOSURE_EXPR => node.children().last(),
            _ => child(node, BLOCK_EXPR),
        };
        self.out.decl(decl).flags.set(Flags::ASYNC, child(node, ASYNC_KW).is_some());
        self.out.decl(decl).signature.end = body.map_or(node.span().end, |it| it.span().start);
        self.in_function(decl, |this| {
            this.generics(node);
            let parameters: Items<_> =
                inside(node, PARAM_LIST).map(|it| this.function_parameter(it)).collect();
            this.set_parameters(decl, &parameters);
            this.out.definition(decl).written = this.written(inside(node, RET_TYPE).next());
            let value = this.visit(body);
            let has_result = kind(node) == CLOSURE_EXPR || this.out.body[decl].written.is_some();
            this.returns(value.filter(|_| has_result));
        });
    }

    fn function_parameter(&mut self, node: Node<'t>) -> DeclId {
        let written = self.written(after(node, COLON));
        if kind(node) == SELF_PARAM {
            return self.parameter(child(node, NAME), node, written, Flags::RECEIVER);
        }
        let pattern = parts(node).next();
        match pattern.filter(|&it| kind(it) == IDENT_PAT) {
            Some(simple) => self.parameter(child(simple, NAME), node, written, Flags::empty()),
            None => {
                let decl = self.parameter(None, node, written, Flags::empty());
                let whole = self.node(node, Expr::Decl(decl));
                pattern.into_iter().for_each(|it| self.pattern(it, None, Some(whole)));
                decl
            }
        }
    }
}

//! Annotations. The special forms of `typing` are lowered here, to the neutral written types.

use codefathom_model::{Builtin, DeclKind, Expr as Node, Flags, Literal, NodeId, Role, Span};
use ruff_python_ast::{self as ast, Expr};
use ruff_python_parser::parse_string_annotation;

use super::{Extractor, last_name, span};
use crate::builder::Items;

impl Extractor<'_> {
    pub(super) fn annotation(&mut self, expr: &Expr) -> NodeId {
        let at = span(expr);
        if !self.out.descend() {
            return self.out.unknown(at);
        }
        let node = match expr {
            Expr::StringLiteral(string) => self.forward_reference(string),
            Expr::Subscript(subscript) => self.generic(subscript),
            Expr::BinOp(union) if union.op == ast::Operator::BitOr => {
                let members = [self.annotation(&union.left), self.annotation(&union.right)];
                let members = self.out.list(&members);
                self.out.node(at, Node::Union(members))
            }
            Expr::Name(_) | Expr::Attribute(_) => {
                let name = self.expression_as(expr, Role::Type);
                match (last_name(expr), self.class) {
                    (Some("Self"), Some(within)) => {
                        self.out.node(at, Node::This { within, flow: None })
                    }
                    (Some("NoReturn" | "Never"), _) => self.out.literal(at, Literal::Nothing),
                    _ => name,
                }
            }
            Expr::List(list) => {
                let items: Items<_> = list.elts.iter().map(|item| self.annotation(item)).collect();
                self.out.builtin(at, Builtin::Tuple, &items)
            }
            other => self.expression(other),
        };
        self.out.ascend();
        node
    }

    fn forward_reference(&mut self, string: &ast::ExprStringLiteral) -> NodeId {
        let parsed =
            string.as_single_part_string().map(|it| parse_string_annotation(self.text, it));
        match parsed {
            Some(Ok(parsed)) => self.annotation(parsed.expr()),
            _ => self.out.unknown(span(string)),
        }
    }

    pub(super) fn type_arguments(&mut self, slice: &Expr) -> Items<NodeId> {
        arguments_of(slice).iter().map(|argument| self.annotation(argument)).collect()
    }

    pub(super) fn union(&mut self, at: Span, members: &[Expr]) -> NodeId {
        let members: Items<_> = members.iter().map(|member| self.annotation(member)).collect();
        let members = self.out.list(&members);
        self.out.node(at, Node::Union(members))
    }

    /// Whether `expr` names something from `typing`, so that its subscript is a type anywhere.
    pub(super) fn is_from_typing(&mut self, expr: &Expr) -> bool {
        let first = match expr {
            _ if self.typing_names.is_empty() => return false,
            Expr::Attribute(attribute) => &*attribute.value,
            other => other,
        };
        first.as_name_expr().is_some_and(|it| self.typing_names.contains(&self.out.intern(&it.id)))
    }

    fn generic(&mut self, subscript: &ast::ExprSubscript) -> NodeId {
        let at = span(subscript);
        let generic = self.expression_as(&subscript.value, Role::Type);
        let arguments = arguments_of(&subscript.slice);
        match (last_name(&subscript.value).unwrap_or_default(), arguments) {
            ("Union" | "Optional", _) => self.union(at, arguments),
            ("ClassVar" | "Final" | "Required" | "NotRequired" | "ReadOnly" | "InitVar", [_]) => {
                self.union(at, arguments)
            }
            ("Annotated", [annotated, metadata @ ..]) => {
                for item in metadata {
                    self.expression(item);
                }
                self.union(at, std::slice::from_ref(annotated))
            }
            ("Literal", _) => {
                let values: Items<_> = arguments.iter().map(|it| self.expression(it)).collect();
                let values = self.out.list(&values);
                self.out.node(at, Node::Union(values))
            }
            ("Type" | "type", [instance]) => {
                let instance = self.annotation(instance);
                self.out.node(at, Node::ClassOf(instance))
            }
            ("TypeGuard" | "TypeIs", [narrowed]) => {
                let narrowed = self.annotation(narrowed);
                self.out.node(at, Node::Predicate { parameter: 0, narrowed, asserts: false })
            }
            ("Tuple" | "tuple", [item, Expr::EllipsisLiteral(_)]) => {
                let item = self.annotation(item);
                self.out.apply(at, generic, &[item])
            }
            ("Tuple" | "tuple", _) => {
                let items = self.type_arguments(&subscript.slice);
                self.out.builtin(at, Builtin::Tuple, &items)
            }
            ("Callable", [parameters, result]) => self.callable(at, parameters, result),
            _ => {
                let arguments = self.type_arguments(&subscript.slice);
                self.out.apply(at, generic, &arguments)
            }
        }
    }

    fn callable(&mut self, at: Span, parameters: &Expr, result: &Expr) -> NodeId {
        let signature = self.out.add_anonymous(DeclKind::Signature, at);
        let outer = std::mem::replace(&mut self.out.owner, signature);
        let (types, flags) = match parameters {
            Expr::List(list) => (&*list.elts, Flags::empty()),
            any => (std::slice::from_ref(any), Flags::REST),
        };
        let mut decls = Items::new();
        for written in types {
            let parameter = self.out.add_anonymous(DeclKind::Parameter, span(written));
            self.out.decl(parameter).flags |= flags;
            let written = self.annotation(written);
            self.out.definition(parameter).written = Some(written).filter(|_| flags.is_empty());
            decls.push(parameter);
        }
        self.out.shape(signature).parameters = self.out.decl_list(&decls);
        self.out.definition(signature).written = Some(self.annotation(result));
        self.out.owner = outer;
        self.out.node(at, Node::Decl(signature))
    }
}

fn arguments_of(slice: &Expr) -> &[Expr] {
    match slice {
        Expr::Tuple(tuple) => &tuple.elts,
        single => std::slice::from_ref(single),
    }
}

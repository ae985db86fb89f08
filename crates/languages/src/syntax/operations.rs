//! The lambdas and operators that C's heirs share.

use codefathom_model::{
    Builtin, DeclId, Expectation, Expr, Flags, Literal, NodeId, Operator, Role,
};

use super::{Lower, Node};

/// More steps for any extractor.
pub trait Operations<'t>: Lower<'t> {
    /// Lowers the body of the lambda `decl` whose parameters are declared.
    fn lambda_body(&mut self, decl: DeclId, body: Node<'t>) {
        let result = self.visit([body]);
        self.returns(result);
        // Whether a lone call gives a value is not known here.
        self.out().decl(decl).flags.set(Flags::WRAPS_FUNCTION, body.kind().contains("invocation"));
    }

    /// The node of the lambda `decl`. A block that ends without giving a value has no result.
    fn lambda_value(&mut self, decl: DeclId, body: Node<'t>) -> Option<NodeId> {
        let out = self.out();
        let ends = body.kind() == "block"
            && body.children().last().is_none_or(|it| it.kind() != "throw_statement");
        if ends && !out.has_results(decl) && !out.outline[decl].flags.contains(Flags::ASYNC) {
            self.out().definition(decl).written = self.literal(body, Literal::Nothing);
        }
        Some(self.out().in_place(decl))
    }

    /// `condition ? consequence : alternative`.
    fn choice(&mut self, node: Node<'t>) -> Option<NodeId> {
        let [_, yes, no] =
            ["condition", "consequence", "alternative"].map(|it| self.visit(node.field(it)));
        self.guards(node);
        self.either(node, yes, no)
    }

    fn assignment(&mut self, left: Node<'t>, right: Option<Node<'t>>) -> Option<NodeId> {
        let target = self.value_as(left, Role::Write);
        if let Some(value) = self.visit(right) {
            self.out().expect(value, Expectation::Assigned(target));
        }
        Some(target)
    }

    /// `left operator right`, by the operators that C's heirs share.
    fn binary(
        &mut self,
        at: Node<'t>,
        left: Node<'t>,
        operator: &str,
        right: Node<'t>,
    ) -> Option<NodeId> {
        let operands = [self.value(left), self.value(right)];
        self.combine(at, operator, operands)
    }

    /// What `operator` makes of the two operands of `at`, which are lowered already.
    fn combine(
        &mut self,
        at: Node<'t>,
        operator: &str,
        [one, other]: [NodeId; 2],
    ) -> Option<NodeId> {
        let operator = match operator {
            "&&" | "||" | "and" | "or" => {
                let (left, right) = (at.first()?, at.children().last()?);
                let is_and = matches!(operator, "&&" | "and");
                self.out().short_circuit_guard(is_and, left.span(), right.span());
                return self.builtin(at, Builtin::Boolean, &[]);
            }
            "==" | "!=" | "<" | ">" | "<=" | ">=" => {
                return self.builtin(at, Builtin::Boolean, &[]);
            }
            "??" => {
                self.out().count_branch();
                return Some(self.node(at, Expr::Either(one, other)));
            }
            "<<" | ">>" | ">>>" => return Some(one),
            "+" => Operator::Add,
            "-" => Operator::Subtract,
            "*" => Operator::Multiply,
            "/" => Operator::Divide,
            _ => Operator::Other,
        };
        Some(self.node(at, Expr::Operator { operator, left: one, right: other }))
    }

    fn binary_expression(&mut self, node: Node<'t>) -> Option<NodeId> {
        match (node.field("left"), node.field("operator"), node.field("right")) {
            (Some(left), Some(operator), Some(right)) => {
                self.binary(node, left, operator.text(), right)
            }
            _ => self.otherwise(node),
        }
    }
}

impl<'t, T: Lower<'t>> Operations<'t> for T {}

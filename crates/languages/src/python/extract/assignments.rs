//! Assignments, which in Python are also how variables, fields and type variables are declared.

use codefathom_model::{
    DeclId, DeclKind, Expr as Node, Flags, NodeId, Operator, Role, Space, Span,
};
use ruff_python_ast::{self as ast, Expr};

use super::{Extractor, declarations::member_visibility, last_name, quoted_name, span};
use crate::builder::FieldAssignment;

/// The statement or clause that an assignment is part of.
#[derive(Clone, Copy, Default)]
pub(super) struct Assignment {
    pub span: Span,
    pub doc: Span,
    pub written: Option<NodeId>,
    /// Whether a new name stays in the innermost block, as a comprehension's does.
    pub in_block: bool,
}

impl Assignment {
    pub fn at(span: Span) -> Self {
        Self { span, ..Self::default() }
    }
}

impl Extractor<'_> {
    pub(super) fn assign_statement(&mut self, statement: &ast::StmtAssign, doc: Span) {
        let assignment = Assignment { doc, ..Assignment::at(span(statement)) };
        if let [Expr::Name(name)] = &*statement.targets {
            self.note_public_names(name, &statement.value, false);
            if name.id.as_str() == "__slots__" {
                self.slots(&statement.value);
            }
            if self.special_declaration(name, &statement.value, assignment) {
                return;
            }
        }
        let value = self.expression(&statement.value);
        for target in &statement.targets {
            self.assign(target, Some(value), assignment);
        }
    }

    pub(super) fn annotated_assignment(&mut self, statement: &ast::StmtAnnAssign, doc: Span) {
        let mut assignment = Assignment { doc, ..Assignment::at(span(statement)) };
        let form = last_name(&statement.annotation);
        let written = self.annotation(&statement.annotation);
        if let (Expr::Name(name), Some(value)) = (&*statement.target, &statement.value) {
            self.note_public_names(name, value, false);
            if form == Some("TypeAlias") {
                let decl = self.add_assigned(DeclKind::TypeAlias, name, assignment);
                self.out.definition(decl).written = Some(self.annotation(value));
                return self.declare(decl);
            }
        }
        // Without arguments these leave the type to the value.
        assignment.written = Some(written).filter(|_| !matches!(form, Some("Final" | "ClassVar")));
        let value = statement.value.as_deref().map(|value| self.expression(value));
        self.assign(&statement.target, value, assignment);
    }

    pub(super) fn augmented_assignment(&mut self, statement: &ast::StmtAugAssign) {
        if let Expr::Name(name) = &*statement.target {
            self.note_public_names(name, &statement.value, true);
        }
        // The target keeps its type, so the flow needs no assignment.
        self.expression_as(&statement.target, Role::Write);
        self.expression(&statement.value);
    }

    /// Each string in `__slots__` names a field.
    fn slots(&mut self, value: &Expr) {
        let (Expr::List(ast::ExprList { elts, .. }) | Expr::Tuple(ast::ExprTuple { elts, .. })) =
            value
        else {
            return;
        };
        let Some(within) = self.class.filter(|_| self.scope.is_class()) else { return };
        let this = self.out.node(span(value), Node::This { within, flow: None });
        for (name, at) in elts.iter().filter_map(|item| quoted_name(item, self.text)) {
            self.out.member(at, this, name, Role::Mention, Space::Any);
        }
    }

    /// Declares a named lambda or a type variable, if `value` makes one.
    fn special_declaration(&mut self, name: &ast::ExprName, value: &Expr, at: Assignment) -> bool {
        let decl = match value {
            Expr::Lambda(lambda) if self.scope.table.is_some() => {
                let kind =
                    if self.scope.is_class() { DeclKind::Method } else { DeclKind::Function };
                let decl = self.add_assigned(kind, name, at);
                self.lambda(decl, lambda);
                decl
            }
            Expr::Call(call)
                if matches!(
                    last_name(&call.func),
                    Some("TypeVar" | "ParamSpec" | "TypeVarTuple")
                ) =>
            {
                let decl = self.add_assigned(DeclKind::TypeParameter, name, at);
                self.type_variable(decl, call);
                decl
            }
            _ => return false,
        };
        self.declare(decl);
        true
    }

    fn type_variable(&mut self, decl: DeclId, call: &ast::ExprCall) {
        let callee = self.expression_as(&call.func, Role::Call);
        self.out.call(span(call), callee, &[], false);
        let constraints = call.arguments.args.get(1..).unwrap_or_default();
        if !constraints.is_empty() {
            self.out.definition(decl).written = Some(self.union(span(call), constraints));
        }
        for keyword in &call.arguments.keywords {
            let value = Some(self.annotation(&keyword.value));
            match keyword.arg.as_ref().map(|name| name.as_str()) {
                Some("bound") => self.out.definition(decl).written = value,
                Some("default") => self.out.definition(decl).initial = value,
                _ => {}
            }
        }
    }

    fn add_assigned(&mut self, kind: DeclKind, name: &ast::ExprName, at: Assignment) -> DeclId {
        self.add_variable(kind, name.id.as_str(), span(name), at)
    }

    fn add_variable(&mut self, kind: DeclKind, name: &str, place: Span, at: Assignment) -> DeclId {
        let is_local = self.scope.table.is_none() || at.in_block;
        let flags = if is_local { Flags::LOCAL } else { self.visibility(name) };
        let named = self.out.named(name, place.start);
        let decl = self.out.add(kind, named, at.span, flags);
        self.out.decl(decl).doc = at.doc;
        let header_end = at.written.map_or(0, |written| self.out.body[written].span.end);
        self.out.cut_signature(decl, header_end.max(place.end));
        decl
    }

    /// Assigns `value` to any kind of target. A bare annotation has no value.
    pub(super) fn assign(&mut self, target: &Expr, value: Option<NodeId>, at: Assignment) {
        match target {
            Expr::Name(name) => self.assign_name(name.id.as_str(), span(name), value, at),
            Expr::Attribute(attribute) => self.assign_attribute(attribute, value, at),
            Expr::Tuple(ast::ExprTuple { elts, .. }) | Expr::List(ast::ExprList { elts, .. }) => {
                let Some(of) = value else { return };
                let mut after_star = false;
                for (position, element) in (0..).zip(elts) {
                    after_star |= element.is_starred_expr();
                    let part = match after_star {
                        true => Node::Iterated(of),
                        false => Node::Element { of, position },
                    };
                    let part = self.out.node(span(element), part);
                    self.assign(element, Some(part), at);
                }
            }
            Expr::Starred(starred) => {
                let list = codefathom_model::Builtin::List;
                let rest = self.out.builtin(span(starred), list, value.as_slice());
                self.assign(&starred.value, Some(rest), at);
            }
            other => _ = self.expression(other),
        }
    }

    pub(super) fn assign_name(
        &mut self,
        name: &str,
        place: Span,
        value: Option<NodeId>,
        at: Assignment,
    ) {
        let id = self.out.intern(name);
        let earlier = self.out.declared(id, !at.in_block);
        let variable = earlier.filter(|&decl| self.out.outline[decl].kind.is_variable());
        let outer = self.scope.outer_names.iter().find(|it| it.0 == id).map(|it| it.1);
        if outer == Some(true) && self.out.global(id).is_none() {
            return self.declare_global(name, place, value, at);
        }
        if variable.is_some() || outer.is_some() {
            if let Some(variable) = variable {
                let written = &mut self.out.definition(variable).written;
                *written = written.or(at.written);
            }
            let target = self.out.name(place, name, Role::Write, Space::Any);
            return value.into_iter().for_each(|value| self.out.assign(target, value));
        }
        let kind = match self.scope.table {
            _ if at.in_block => DeclKind::Variable,
            Some(DeclId::MODULE) if !name.bytes().any(|it| it.is_ascii_lowercase()) => {
                DeclKind::Constant
            }
            Some(DeclId::MODULE) | None => DeclKind::Variable,
            Some(_) => DeclKind::Field,
        };
        let decl = self.add_variable(kind, name, place, at);
        self.out.definition(decl).written = at.written;
        if let Some(value) = value {
            self.out.initialize(decl, value);
        }
        if kind == DeclKind::Field && at.written.is_some() {
            self.scope.fields.push(decl);
        }
        if at.in_block {
            self.out.bind(decl);
            self.out.reach_declaration(decl);
        } else {
            self.declare(decl);
        }
    }

    /// A variable of the module that is first assigned inside a function.
    fn declare_global(&mut self, name: &str, place: Span, value: Option<NodeId>, at: Assignment) {
        let decl = self.add_variable(DeclKind::Variable, name, place, at);
        let flags = member_visibility(name) | Flags::REASSIGNED;
        (self.out.decl(decl).parent, self.out.decl(decl).flags) = (Some(DeclId::MODULE), flags);
        self.out.definition(decl).initial = value;
        self.out.bind_global(decl);
        self.out.add_member(DeclId::MODULE, decl, false);
    }

    fn assign_attribute(
        &mut self,
        attribute: &ast::ExprAttribute,
        value: Option<NodeId>,
        at: Assignment,
    ) {
        let object = self.expression(&attribute.value);
        let name = attribute.attr.as_str();
        let target = self.out.member(span(attribute), object, name, Role::Write, Space::Any);
        if let Some(value) = value {
            self.out.assign(target, value);
        }
        if let (Some(receiver), Node::Name { name: object, .. }) =
            (self.receiver, self.out.expr(object))
            && self.out.visible(object) == Some(receiver.parameter)
        {
            self.out.assign_field(FieldAssignment {
                owner: receiver.class,
                on_class: false,
                target,
                value,
                written: at.written,
                span: at.span,
                doc: at.doc,
                flags: member_visibility(name),
            });
        }
    }
}

pub(super) fn operator(operator: ast::Operator) -> Operator {
    match operator {
        ast::Operator::Add => Operator::Add,
        ast::Operator::Sub => Operator::Subtract,
        ast::Operator::Mult => Operator::Multiply,
        ast::Operator::Div => Operator::Divide,
        ast::Operator::Mod => Operator::Remainder,
        ast::Operator::BitAnd => Operator::And,
        ast::Operator::BitOr => Operator::Or,
        _ => Operator::Other,
    }
}

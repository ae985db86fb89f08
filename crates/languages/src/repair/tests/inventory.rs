//! The functions, classes, calls and statements that parsing finds in a text.

use std::{collections::BTreeSet, ops::Range};

use oxc_allocator::Allocator;
use oxc_ast::AstKind;
use oxc_ast_visit::Visit;
use oxc_span::GetSpan;
use ruff_python_ast::{
    AnyNodeRef, Expr,
    visitor::source_order::{SourceOrderVisitor, TraversalSignal},
};
use ruff_text_size::Ranged;

use crate::{python, typescript};

/// A function, class or call.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Item {
    /// Where its name is.
    pub offset: usize,
    /// `name()` for a call, else `name`.
    pub label: String,
    /// The names of the functions and classes around it.
    pub scope: Vec<String>,
}

#[derive(Default)]
pub struct Inventory {
    pub items: BTreeSet<Item>,
    /// Statements and class members.
    pub statements: Vec<Range<usize>>,
    pub error_count: usize,
    /// For each node being visited, the name of the scope that it opens.
    stack: Vec<Option<String>>,
}

impl Inventory {
    pub fn of(path: &str, text: &str) -> Self {
        let mut inventory = Self::default();
        if path.ends_with(".py") {
            let (module, errors) = python::parse::parse(path, text);
            inventory.error_count = errors.len();
            inventory.visit_body(&module.body);
        } else {
            let allocator = Allocator::default();
            let (program, errors) = typescript::parse::parse(&allocator, path, text);
            inventory.error_count = errors.len();
            inventory.visit_program(&program);
        }
        inventory
    }

    /// The items in order, each after its scopes: `Cart.total.sum()`.
    pub fn summary(&self) -> String {
        let qualified =
            |item: &Item| [&item.scope[..], std::slice::from_ref(&item.label)].concat().join(".");
        self.items.iter().map(qualified).collect::<Vec<_>>().join(" ")
    }

    fn enter(&mut self, declared: Option<(u32, &str)>, called: Option<(u32, &str)>) {
        let labelled = declared.map(|(offset, name)| (offset, name.to_owned()));
        if let Some((offset, label)) =
            labelled.or(called.map(|(at, name)| (at, format!("{name}()"))))
        {
            let scope = self.stack.iter().flatten().cloned().collect();
            self.items.insert(Item { offset: offset as usize, label, scope });
        }
        self.stack.push(declared.map(|(_, name)| name.into()));
    }
}

impl<'a> Visit<'a> for Inventory {
    fn enter_node(&mut self, node: AstKind<'a>) {
        let declared = match node {
            AstKind::Function(it) => it.id.as_ref().map(|id| (id.span.start, id.name.as_str())),
            AstKind::Class(it) => it.id.as_ref().map(|id| (id.span.start, id.name.as_str())),
            AstKind::MethodDefinition(it) => match &it.key {
                oxc_ast::ast::PropertyKey::StaticIdentifier(id) => {
                    Some((id.span.start, id.name.as_str()))
                }
                _ => None,
            },
            _ => None,
        };
        let called = node.as_call_expression().and_then(|call| {
            let name = call.callee_name()?;
            Some((call.callee.span().end.saturating_sub(name.len() as u32), name))
        });
        self.enter(declared, called);
    }

    fn leave_node(&mut self, _: AstKind<'a>) {
        self.stack.pop();
    }

    fn visit_statement(&mut self, it: &oxc_ast::ast::Statement<'a>) {
        // A block is part of the statement that it belongs to.
        if !matches!(it, oxc_ast::ast::Statement::BlockStatement(_)) {
            self.statements.push(it.span().start as usize..it.span().end as usize);
        }
        oxc_ast_visit::walk::walk_statement(self, it);
    }

    fn visit_class_element(&mut self, it: &oxc_ast::ast::ClassElement<'a>) {
        self.statements.push(it.span().start as usize..it.span().end as usize);
        oxc_ast_visit::walk::walk_class_element(self, it);
    }
}

impl<'a> SourceOrderVisitor<'a> for Inventory {
    fn enter_node(&mut self, node: AnyNodeRef<'a>) -> TraversalSignal {
        if node.is_statement() {
            self.statements.push(node.range().into());
        }
        let named = |name: &'a ruff_python_ast::Identifier| (name.start().to_u32(), name.as_str());
        let (declared, called) = match node {
            AnyNodeRef::StmtFunctionDef(it) => (Some(named(&it.name)), None),
            AnyNodeRef::StmtClassDef(it) => (Some(named(&it.name)), None),
            AnyNodeRef::ExprCall(call) => match &*call.func {
                Expr::Name(it) => (None, Some((it.start().to_u32(), it.id.as_str()))),
                Expr::Attribute(it) => (None, Some(named(&it.attr))),
                _ => (None, None),
            },
            _ => (None, None),
        };
        self.enter(declared, called);
        TraversalSignal::Traverse
    }

    fn leave_node(&mut self, _: AnyNodeRef<'a>) {
        self.stack.pop();
    }
}

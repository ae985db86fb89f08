//! Assignments, which are how Lua declares everything: locals, globals and members.

use codefathom_model::{Builtin, DeclId, DeclKind, Expr, Flags, NodeId, Role, Space};

use super::{Extractor, is_empty_table, last_name};
use crate::{
    builder::Items,
    syntax::{Lower, Node},
};

/// What is assigned. A function or a table takes the name that it is given, so it is lowered last.
#[derive(Clone, Copy)]
pub(super) enum Value<'t> {
    Function(Node<'t>),
    Table(Node<'t>),
    Other(NodeId),
    Absent,
}

impl Value<'_> {
    pub fn kind(self) -> Option<DeclKind> {
        match self {
            Self::Function(_) => Some(DeclKind::Function),
            Self::Table(_) => Some(DeclKind::Table),
            _ => None,
        }
    }
}

impl<'t> Extractor<'t> {
    pub(super) fn assigned(&mut self, node: Node<'t>) -> Value<'t> {
        match node.kind() {
            "function_definition" => Value::Function(node),
            "table_constructor" => Value::Table(node),
            _ => Value::Other(self.value(node)),
        }
    }

    /// The targets of an assignment, each with its value.
    fn pairs(&mut self, node: Node<'t>) -> Option<Items<(Node<'t>, Value<'t>)>> {
        let given = node.child("expression_list").into_iter().flat_map(Node::children);
        let mut values: Items<_> = given.map(|it| self.assigned(it)).collect();
        // `pcall(require, …)` gives the module after its verdict.
        if let [Value::Other(only)] = *values
            && let Expr::Builtin(Builtin::Optional, results) = self.out.expr(only)
        {
            values = Items::from_slice(&[Value::Other(self.out.unknown(node.span()))]);
            values.extend(self.out.body[results].iter().copied().map(Value::Other));
        }
        let rest = match values.is_empty() {
            true => Value::Absent,
            false => Value::Other(self.out.unknown(node.span())),
        };
        let targets = node.child("variable_list")?.fields("name");
        Some(targets.zip(values.into_iter().chain(std::iter::repeat(rest))).collect())
    }

    pub(super) fn locals(&mut self, node: Node<'t>) -> Option<()> {
        let pairs = self.pairs(node.child("assignment_statement").unwrap_or(node))?;
        // No value sees the new names.
        let decls: Items<_> = (pairs.iter())
            .map(|&(name, value)| {
                let decl = self.add_local(name, node, value);
                self.fill(decl, value, None);
                decl
            })
            .collect();
        decls.into_iter().for_each(|decl| _ = self.out.bind(decl));
        Some(())
    }

    fn add_local(&mut self, name: Node<'t>, whole: Node<'t>, value: Value<'t>) -> DeclId {
        let is_at_top = !self.out.in_function();
        if let Value::Other(value) = value
            && self.is_imported(value, is_at_top)
        {
            let named = self.named(name);
            self.out.note_imported(named.id, value, false);
            return self.alias(name, whole, value, Role::Import);
        }
        let kind = value.kind().unwrap_or(DeclKind::Variable);
        let is_listed = kind == DeclKind::Function || (is_at_top && name.text() != "_");
        self.add(kind, name, whole, if is_listed { Flags::empty() } else { Flags::LOCAL })
    }

    /// Whether `value` is a module or a member of one. Below the top of a file, a member is more
    /// often data that is being worked on.
    fn is_imported(&self, value: NodeId, is_at_top: bool) -> bool {
        let is_module = |node| match self.out.expr(node) {
            Expr::Name { binding: Some(decl), .. } => {
                is_at_top && self.out.outline[decl].kind == DeclKind::Alias
            }
            Expr::Name { name, .. } => is_at_top && !self.globals.contains_key(&name),
            other => matches!(other, Expr::Module(_)),
        };
        match self.out.expr(value) {
            Expr::Member { object, .. } => is_module(object),
            _ => is_module(value),
        }
    }

    /// Adds another name for `value`.
    pub(super) fn alias(
        &mut self,
        name: Node<'t>,
        whole: Node<'t>,
        value: NodeId,
        role: Role,
    ) -> DeclId {
        let named = self.named(name);
        let alias = self.out.alias(named, whole.span(), value);
        self.out.spell_alias(alias, name.span(), role);
        alias
    }

    /// Gives `decl` its value. If it is a member, `owner` is its table.
    pub(super) fn fill(&mut self, decl: DeclId, value: Value<'t>, owner: Option<NodeId>) {
        match value {
            Value::Function(node) => self.function(decl, node, owner),
            Value::Table(node) => self.fields(decl, node),
            Value::Other(value) => self.out.definition(decl).initial = Some(value),
            Value::Absent => {}
        }
    }

    pub(super) fn assignments(&mut self, node: Node<'t>) -> Option<()> {
        for (target, value) in self.pairs(node)? {
            self.assign(target, node, value);
        }
        Some(())
    }

    pub(super) fn function_declaration(&mut self, node: Node<'t>) -> Option<()> {
        let (name, value) = (node.field("name")?, Value::Function(node));
        if node.child("local").is_some() {
            let decl = self.add_local(name, node, value);
            self.out.bind(decl);
            self.fill(decl, value, None);
        } else {
            self.assign(name, node, value);
        }
        Some(())
    }

    fn assign(&mut self, target: Node<'t>, whole: Node<'t>, value: Value<'t>) {
        match (last_name(target), target.field("table")) {
            (Some(name), None) => self.assign_name(name, whole, value),
            (Some(name), Some(table)) if table.text() == "_G" => {
                self.assign_global(name, whole, value)
            }
            (Some(name), Some(table)) => self.assign_member(table, name, whole, value),
            (None, _) => {
                self.assign_computed(target);
                self.lowered(value);
            }
        }
    }

    fn assign_name(&mut self, name: Node<'t>, whole: Node<'t>, value: Value<'t>) {
        let id = self.out.intern(name.text());
        if self.out.visible(id).is_none() {
            return self.assign_global(name, whole, value);
        }
        let target = self.name(name, Role::Write, Space::Any);
        let Some(variable) = self.declared_as(target) else { return };
        if self.out.outline[variable].kind == DeclKind::Alias {
            let decl = self.out.decl(variable);
            (decl.kind, decl.flags) = (DeclKind::Variable, Flags::LOCAL);
        }
        let is_parameter = self.out.outline[variable].kind == DeclKind::Parameter;
        match value {
            Value::Function(_) if !is_parameter => {
                self.redefine(variable, target, name, whole, value)
            }
            _ => self.reassign(target, value),
        }
    }

    /// A function for a name that is declared already, mostly so that code above can call it.
    fn redefine(
        &mut self,
        first: DeclId,
        target: NodeId,
        name: Node<'t>,
        whole: Node<'t>,
        value: Value<'t>,
    ) {
        let decl = self.add(DeclKind::Function, name, whole, Flags::empty());
        let earlier = self.out.outline[first];
        if let Expr::Name { role, .. } = &mut self.out.body.nodes[target.index()].expr {
            *role = Role::Declare;
        }
        self.out.decl(decl).parent = earlier.parent;
        self.out.decl(decl).flags = earlier.flags & Flags::EXPORTED;
        if let Some(last) = self.out.outline.twins(first).take(64).last() {
            self.out.decl(last).twin.get_or_insert(decl);
        }
        self.fill(decl, value, None);
    }

    fn reassign(&mut self, target: NodeId, value: Value<'t>) {
        if let Some(value) = self.lowered(value) {
            self.out.assign(target, value);
        }
    }

    fn assign_global(&mut self, name: Node<'t>, whole: Node<'t>, value: Value<'t>) {
        let id = self.out.intern(name.text());
        if let Some(&first) = self.globals.get(&id) {
            let (role, space, binding) = (Role::Write, Space::Any, Some(first));
            let target = self.node(name, Expr::Name { name: id, role, space, binding, flow: None });
            return match value {
                Value::Function(_) => self.redefine(first, target, name, whole, value),
                _ => self.reassign(target, value),
            };
        }
        let kind = value.kind().unwrap_or(DeclKind::Variable);
        let flags = if name.text() == "_" { Flags::LOCAL } else { Flags::EXPORTED };
        let decl = self.add(kind, name, whole, flags);
        self.out.decl(decl).parent = Some(DeclId::MODULE);
        self.globals.insert(id, decl);
        // `name = name or {}` says nothing of where the table comes from.
        let is_own = |it| matches!(it, Expr::Name { name, .. } if name == id);
        match value {
            Value::Other(it) if is_own(self.out.expr(it)) => {
                self.out.decl(decl).kind = DeclKind::Table
            }
            _ => self.fill(decl, value, None),
        }
    }

    /// A value that takes no name.
    pub(super) fn lowered(&mut self, value: Value<'t>) -> Option<NodeId> {
        match value {
            Value::Table(node) if is_empty_table(node) => None,
            Value::Table(node) => self.visit([node]),
            // A visit to a declaration whose name is broken would lead back here.
            Value::Function(node) => Some(self.nameless_function(node)),
            Value::Other(value) => Some(value),
            Value::Absent => None,
        }
    }
}

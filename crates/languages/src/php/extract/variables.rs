//! Variables, and assignments to anything. A variable is declared where it is first written.

use codefathom_model::{DeclId, DeclKind, Expr, Flags, NodeId, Role, Space, Span};
use rustc_hash::FxHashMap;

use super::{Extractor, functions::identifier};
use crate::syntax::{Lower, Node};

const SUPERGLOBALS: [&str; 9] =
    ["GLOBALS", "_COOKIE", "_ENV", "_FILES", "_GET", "_POST", "_REQUEST", "_SERVER", "_SESSION"];

/// The variables of a function, or of the file.
#[derive(Default)]
pub(super) struct Frame<'t> {
    variables: FxHashMap<&'t str, DeclId>,
    /// Whether it also has those around it, as an arrow function does.
    is_open: bool,
}

impl<'t> Extractor<'t> {
    pub(super) fn bind_variable(&mut self, name: &'t str, decl: DeclId) {
        if let Some(frame) = self.frames.last_mut() {
            frame.variables.insert(name, decl);
        }
    }

    fn known_variable(&self, name: &str) -> Option<DeclId> {
        let frame =
            self.frames.iter().rfind(|it| !it.is_open || it.variables.contains_key(name))?;
        frame.variables.get(name).copied()
    }

    fn declare_variable(&mut self, name: Span) -> DeclId {
        let named = self.out.named(self.text(name), name.start);
        let span = Span::new(name.start.saturating_sub(1), name.end);
        let decl = self.out.add(DeclKind::Variable, named, span, Flags::LOCAL);
        self.bind_variable(self.text(name), decl);
        decl
    }

    /// A use of the variable whose identifier is at `name`.
    pub(super) fn variable(&mut self, name: Span, role: Role) -> NodeId {
        let (text, whole) = (self.text(name), Span::new(name.start.saturating_sub(1), name.end));
        if text == "this" {
            let (within, flow) = (self.out.owner, self.out.path());
            return self.out.node(whole, Expr::This { within, flow });
        }
        if SUPERGLOBALS.contains(&text) {
            return self.out.unknown(whole);
        }
        let (decl, role) = match self.known_variable(text) {
            Some(decl) => (decl, role),
            None => (self.declare_variable(name), Role::Declare),
        };
        let node = self.bound_name(name, decl, role, Space::Value);
        self.out.body.nodes[node.index()].span = whole;
        node
    }

    /// The variables that a closure starts with.
    pub(super) fn captured_by(&mut self, closure: Node<'t>) -> Frame<'t> {
        let mut frame = Frame { is_open: closure.kind() == "arrow_function", ..Frame::default() };
        let listed = closure.child("anonymous_function_use_clause").into_iter();
        for name in listed.flat_map(Node::children).filter_map(identifier) {
            self.variable(name.span(), Role::Read);
            frame.variables.extend(self.known_variable(name.text()).map(|it| (name.text(), it)));
        }
        frame
    }

    /// `global $a, $b;`. Any file may assign them, so they have no type but what `@var` says.
    pub(super) fn globals(&mut self, node: Node<'t>) {
        for variable in node.children() {
            let value = self.out.unknown(variable.span());
            self.assign(variable, value);
        }
    }

    /// Gives each variable that a `@var` above `statement` names its type from here on.
    pub(super) fn assert_types(&mut self, statement: Node<'t>) {
        self.asserted.clear();
        let doc = self.doc_above(statement.span().start);
        for (name, said) in self.documented(&doc, "var") {
            self.asserted.push((name.map(|it| self.text(it)), said.written));
            let assigned = statement.first().and_then(|it| it.field("left")).and_then(identifier);
            let is_due = |name: &Span| assigned.is_none_or(|it| it.text() != self.text(*name));
            if let Some(name) = name.filter(is_due) {
                let value =
                    self.out.node(name, Expr::Cast { value: said.written, to: said.written });
                self.assign_variable(name, value, Role::Mention);
            }
        }
    }

    /// Assigns `value` to a variable, a property, an item or a list of those.
    pub(super) fn assign(&mut self, target: Node<'t>, mut value: NodeId) {
        if let Some(name) = identifier(target) {
            let is_about_it = |it: &(Option<&str>, NodeId)| it.0.is_none_or(|it| it == name.text());
            if let Some(position) = self.asserted.iter().rposition(is_about_it) {
                let (_, to) = self.asserted.remove(position);
                value = self.out.node(self.out.body[value].span, Expr::Cast { value, to });
            }
            return self.assign_variable(name.span(), value, Role::Write);
        }
        match target.kind() {
            "list_literal" if self.out.descend() => {
                self.destructure(target, value);
                self.out.ascend();
            }
            "subscript_expression" => {
                let place = self.value_as(target, Role::Write);
                if let Expr::Index { object, .. } = self.out.expr(place) {
                    self.out.add_item_to(object, value);
                }
            }
            _ => {
                let place = self.value_as(target, Role::Write);
                self.out.assign(place, value);
                if let (Expr::Member { object, .. }, Some(class)) =
                    (self.out.expr(place), &mut self.class)
                    && matches!(self.out.expr(object), Expr::This { .. })
                {
                    class.assigned.push((place, value));
                }
            }
        }
    }

    fn assign_variable(&mut self, name: Span, value: NodeId, role: Role) {
        let text = self.text(name);
        if self.known_variable(text).is_some() || text == "this" || SUPERGLOBALS.contains(&text) {
            let target = self.variable(name, role);
            return self.out.assign(target, value);
        }
        let decl = self.declare_variable(name);
        self.out.initialize(decl, value);
        self.out.reach_declaration(decl);
    }

    /// `[$a, , $c]` or `['key' => $a]`.
    fn destructure(&mut self, list: Node<'t>, of: NodeId) {
        let (mut position, mut end, mut key) = (0, list.span().start, None);
        let mut tokens = list.tokens().filter(|it| it.kind() != "list").peekable();
        while let Some(item) = tokens.next() {
            position += self.text(Span::new(end, item.span().start)).matches(',').count() as u32;
            end = item.span().end;
            if tokens.next_if(|it| it.kind() == "=>").is_some() {
                key = Some(self.value(item));
                continue;
            }
            let element = Expr::Element { of, position };
            let part = key.take().map_or(element, |index| Expr::Index { object: of, index });
            let part = self.node(item, part);
            self.assign(item, part);
        }
    }
}

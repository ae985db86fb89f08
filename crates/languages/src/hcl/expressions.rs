//! Expressions, and the addresses in them.

use codefathom_model::{GuardKind, NodeId, Role, Space, Span};

use super::blocks::Extractor;
use crate::{
    builder::Items,
    syntax::{Lower, Node},
};

/// What Terraform itself puts in scope.
const OWN_NAMES: [&str; 5] = ["count", "each", "path", "self", "terraform"];

impl<'t> Extractor {
    pub(super) fn expression(&mut self, node: Node<'t>) -> Option<NodeId> {
        match node.kind() {
            "string_lit" => self.string(node),
            "numeric_lit" => self.number(node, None),
            "function_call" => {
                let callee = self.name(node.first()?, Role::Call, Space::Function);
                let given = node.child("function_arguments").into_iter().flat_map(Node::children);
                let arguments = self.values(given);
                self.call(node, callee, &arguments, false)
            }
            "for_tuple_expr" | "for_object_expr" | "template_for" => {
                self.scoped(|this| this.repetition(node))
            }
            "conditional" => {
                self.visit(node.children());
                let spans: Items<_> = node.children().map(Node::span).collect();
                let &[condition, yes, no] = &*spans else { return None };
                self.out.guard(GuardKind::If, condition, yes);
                self.out.else_guard(condition, no, false);
                None
            }
            // A bare word before `=` is the key itself.
            "object_elem" if node.first()?.text().chars().all(is_in_name) => {
                self.visit(node.children().last())
            }
            _ => self.terms(node),
        }
    }

    /// The grammar leaves the steps of an address side by side with its start.
    fn terms(&mut self, node: Node<'t>) -> Option<NodeId> {
        let (mut rest, mut value) = (node.children(), None);
        while let Some(term) = rest.next() {
            value = match term.kind() {
                "variable_expr" => self.traversal(term, rest.clone()),
                _ => self.visit([term]),
            };
        }
        value.filter(|_| node.children().nth(1).is_none())
    }

    fn traversal(
        &mut self,
        root: Node<'t>,
        rest: impl Iterator<Item = Node<'t>>,
    ) -> Option<NodeId> {
        let name = self.out.intern(root.text());
        if self.out.visible(name).is_some() {
            return Some(self.name(root, Role::Read, Space::Any));
        }
        let steps = rest.take_while(|it| matches!(it.kind(), "get_attr" | "index" | "splat"));
        let mut names = steps.filter_map(|step| match step.kind() {
            "splat" => step.first()?.child("get_attr")?.first(),
            _ => step.child("identifier"),
        });
        let prefix = match root.text() {
            own if OWN_NAMES.contains(&own) => return None,
            mode @ ("data" | "ephemeral") => format!("{mode}.{}", names.next()?.text()),
            other => other.to_owned(),
        };
        let address = self.member_of("", &prefix, root.span(), names.next()?, Role::Read);
        match names.next().filter(|_| prefix == "module") {
            Some(output) => Some(self.member(address, output, Role::Read, Space::Any)),
            None => Some(address),
        }
    }

    /// A `for`, whose variables are not in scope in what it goes through.
    fn repetition(&mut self, node: Node<'t>) -> Option<NodeId> {
        let is_head = |it: &Node| matches!(it.kind(), "for_intro" | "template_for_start");
        let head = node.children().find(is_head)?;
        self.visit(head.child("expression"));
        for name in head.children().filter(|it| it.kind() == "identifier") {
            self.local(name, None, None);
        }
        self.visit(node.children().filter(|it| !is_head(it)));
        self.out.guard(GuardKind::Loop, head.span(), Span::new(head.span().end, node.span().end));
        None
    }
}

fn is_in_name(letter: char) -> bool {
    letter.is_alphanumeric() || matches!(letter, '_' | '-')
}

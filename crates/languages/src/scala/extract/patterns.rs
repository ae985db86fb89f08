//! Patterns, and the types of the variables in them.

use codefathom_model::{Expr, NodeId, Role, Space};

use super::Extractor;
use crate::{
    builder::Items,
    jvm::Jvm,
    syntax::{Lower, Node},
};

/// The standard extractors whose parts are the items of what they match.
const SEQUENCES: [&str; 6] = ["Some", "List", "Seq", "Vector", "Array", "Success"];

/// Patterns or their variables, each with the value that it matches.
type Parts<'t> = Vec<(Node<'t>, Option<NodeId>)>;

/// A capitalised name, or one in backticks, is a value to compare with.
fn is_variable(name: Node<'_>) -> bool {
    let before = name.tree.text.get(..name.span().start as usize).unwrap_or_default();
    !name.text().starts_with(char::is_uppercase) && !before.ends_with('`')
}

impl<'t> Extractor {
    /// Declares the locals of one `val` or `var`.
    pub(super) fn variables(&mut self, node: Node<'t>) -> Option<()> {
        let pattern = node.field("pattern")?;
        if matches!(pattern.kind(), "identifier" | "identifiers") {
            let (written, value) =
                (self.written(node.field("type")), self.whole(node.field("value")?));
            let names = pattern.children().chain(Some(pattern).filter(|it| it.first().is_none()));
            names.for_each(|name| self.local(name, written, value));
        } else {
            let value = self.typed_value(node);
            self.bind_pattern(pattern, value);
        }
        Some(())
    }

    /// The value of a `val` or `var`, with the type that is written for it.
    pub(super) fn typed_value(&mut self, node: Node<'t>) -> Option<NodeId> {
        let (written, value) = (self.written(node.field("type")), self.whole(node.field("value")?));
        self.cast(node, value, written)
    }

    pub(super) fn bind_pattern(&mut self, pattern: Node<'t>, subject: Option<NodeId>) {
        for (name, value) in self.destructure(pattern, subject) {
            self.local(name, None, value);
        }
    }

    /// Lowers what `pattern` refers to, and returns its variables.
    pub(super) fn destructure(&mut self, pattern: Node<'t>, subject: Option<NodeId>) -> Parts<'t> {
        let (mut pending, mut variables) = (vec![(pattern, subject)], Parts::new());
        while let Some((pattern, subject)) = pending.pop() {
            let first = pending.len();
            match pattern.kind() {
                "identifier" if is_variable(pattern) => variables.push((pattern, subject)),
                "wildcard" => {}
                "capture_pattern" => {
                    let inner = pattern.field("pattern");
                    let own = inner.and_then(|it| self.matched_class(it)).or(subject);
                    variables.extend(pattern.field("name").map(|name| (name, own)));
                    pending.extend(inner.map(|it| (it, subject)));
                }
                _ => self.add_parts(pattern, subject, &mut pending),
            }
            pending[first..].reverse();
        }
        variables
    }

    fn add_parts(&mut self, pattern: Node<'t>, subject: Option<NodeId>, parts: &mut Parts<'t>) {
        match pattern.kind() {
            "typed_pattern" => {
                let written = self.written(pattern.field("type"));
                let value = self.cast(pattern, None, written);
                parts.extend(pattern.field("pattern").map(|it| (it, value)));
            }
            "tuple_pattern" if pattern.children().nth(1).is_some() => {
                parts.extend(self.elements(pattern.children(), subject));
            }
            "tuple_pattern" | "alternative_pattern" => {
                parts.extend(pattern.children().map(|it| (it, subject)))
            }
            "repeat_pattern" | "named_pattern" | "named_tuple_pattern" => {
                parts.extend(
                    pattern
                        .children()
                        .skip(usize::from(pattern.kind() == "named_pattern"))
                        .map(|it| (it, None)),
                );
            }
            "case_class_pattern" | "infix_pattern" => {
                parts.extend(self.extracted(pattern, subject).into_iter().flatten())
            }
            _ => _ = self.visit([pattern]),
        }
    }

    fn extracted(&mut self, pattern: Node<'t>, subject: Option<NodeId>) -> Option<Parts<'t>> {
        let extractor = pattern.field("type").or(pattern.field("operator"))?;
        // An extractor is never a method, though one may share its name.
        match (self.visit(extractor.first()), extractor.children().last()) {
            (Some(owner), Some(name)) => self.select(owner, name, Role::Read, Space::Data),
            _ => self.name(extractor, Role::Read, Space::Data),
        };
        let parts =
            pattern.children().filter(|it| matches!(it.role(), "pattern" | "left" | "right"));
        if SEQUENCES.contains(&extractor.text()) || matches!(extractor.text(), "::" | "+:") {
            let item = subject.map(|it| self.node(pattern, Expr::Iterated(it)));
            return Some(
                parts.map(|it| (it, if it.role() == "right" { subject } else { item })).collect(),
            );
        }
        let instance = self.matched_class(pattern);
        Some(self.elements(parts, instance))
    }

    /// An instance of the class that the extractor of `pattern` is named after.
    fn matched_class(&mut self, pattern: Node<'t>) -> Option<NodeId> {
        matches!(pattern.kind(), "case_class_pattern" | "infix_pattern").then_some(())?;
        let extractor = pattern.field("type").or(pattern.field("operator"))?;
        (!SEQUENCES.contains(&extractor.text()) && extractor.text() != "::").then_some(())?;
        let mut names: Items<_> = std::iter::successors(Some(extractor), |it| it.first())
            .map(|it| it.children().last().unwrap_or(it))
            .collect();
        let space = |left: usize| if left == 0 { Space::Type } else { Space::Value };
        let first = names.pop()?;
        let mut class = self.name(first, Role::Declare, space(names.len()));
        while let Some(name) = names.pop() {
            let role = if names.is_empty() { Role::Declare } else { Role::Mention };
            class = self.out.member(name.span(), class, name.text(), role, space(names.len()));
        }
        self.cast(pattern, None, Some(class))
    }

    fn elements(
        &mut self,
        parts: impl Iterator<Item = Node<'t>>,
        whole: Option<NodeId>,
    ) -> Parts<'t> {
        let element = |(position, part)| {
            (part, whole.map(|of| self.node(part, Expr::Element { of, position })))
        };
        (0..).zip(parts).map(element).collect()
    }
}

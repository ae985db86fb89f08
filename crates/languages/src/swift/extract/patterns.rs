//! Patterns, and the locals that they bind.

use codefathom_model::{Expr, NodeId, Role, Space};

use super::{Extractor, bare, follows};
use crate::syntax::{Lower, Node};

/// The hidden member of an enumeration that holds the value at `position` of the case `name`.
pub(super) fn payload_name(name: Node<'_>, position: usize) -> String {
    format!("{}.{position}", bare(name).1)
}

/// One variable or tuple of a `let` or a `var`.
pub(super) struct Binding<'t> {
    pub pattern: Node<'t>,
    pub annotation: Option<Node<'t>>,
    pub value: Option<Node<'t>>,
    /// Its accessors or its observers.
    pub code: Option<Node<'t>>,
}

pub(super) fn bindings(declaration: Node<'_>) -> Vec<Binding<'_>> {
    let mut all: Vec<Binding<'_>> = Vec::new();
    for part in declaration.children() {
        match (part.kind(), all.last_mut()) {
            ("pattern", _) => {
                all.push(Binding { pattern: part, annotation: None, value: None, code: None })
            }
            ("type_annotation", Some(last)) => last.annotation = Some(part),
            ("computed_property" | "willset_didset_block", Some(last)) => last.code = Some(part),
            (_, Some(last)) if part.role() == "value" => last.value = Some(part),
            _ => {}
        }
    }
    all
}

impl<'t> Extractor {
    pub(super) fn locals(&mut self, declaration: Node<'t>) -> Option<NodeId> {
        for Binding { pattern, annotation, value, code } in bindings(declaration) {
            let (written, value) = (self.written(annotation), self.visit(value));
            match pattern.field("bound_identifier") {
                Some(name) => self.local(name, written, value),
                None => {
                    let value = self.cast(pattern, value, written);
                    self.destructure(pattern, value, true);
                }
            }
            self.observers(code, written, value);
        }
        None
    }

    /// Matches `subject` against the pattern `node`, in which a bare name is new if it `binds`.
    pub(super) fn destructure(&mut self, node: Node<'t>, subject: Option<NodeId>, binds: bool) {
        if !self.out.descend() {
            return;
        }
        let parts: Vec<_> = node.tokens().collect();
        self.pattern(&parts, subject, binds);
        self.out.ascend();
    }

    pub(super) fn pattern(&mut self, parts: &[Node<'t>], mut subject: Option<NodeId>, binds: bool) {
        let binds = binds || parts.iter().any(|it| it.kind() == "value_binding_pattern");
        let end = parts.iter().position(|it| matches!(it.kind(), "as" | "is" | "type_annotation"));
        let (parts, ascription) = parts.split_at(end.unwrap_or(parts.len()));
        if let Some(&node) = ascription.get(1).or(ascription.first()) {
            let written = self.written(Some(node));
            subject = self.cast(node, subject, written);
        }
        let find = |kind| parts.iter().copied().filter(move |it| it.kind() == kind);
        if let Some(case) = find("simple_identifier").find(|&it| follows(it, '.')) {
            return self.enum_case(find("user_type").next(), case, find("pattern"), subject, binds);
        }
        let is_whole = find("pattern").nth(1).is_none();
        for (position, part) in (0..).zip(find("pattern")) {
            let element = |of| self.node(part, Expr::Element { of, position });
            let own = if is_whole { subject } else { subject.map(element) };
            self.destructure(part, own, binds);
        }
        if find("pattern").next().is_some() {
            return;
        }
        for &part in parts {
            match part.kind() {
                "simple_identifier" if part.text() == "self" => {}
                "simple_identifier" if binds || part.role() == "bound_identifier" => {
                    self.local(part, None, subject);
                }
                _ => {
                    if let Some((value, subject)) = self.visit([part]).zip(subject) {
                        self.expect_like(value, subject);
                    }
                }
            }
        }
    }

    /// `Type.case(let a, let b)`, where the type may be left to the subject.
    fn enum_case(
        &mut self,
        written: Option<Node<'t>>,
        case: Node<'t>,
        payloads: impl Iterator<Item = Node<'t>>,
        subject: Option<NodeId>,
        binds: bool,
    ) {
        let instance = self.written(written).or_else(|| subject.map(|it| self.type_of(it)));
        let instance = instance.unwrap_or_else(|| self.out.unknown(case.span()));
        let class = self.node(case, Expr::ClassOf(instance));
        // An optional is the value that it wraps.
        let is_optional = written.is_none() && case.text() == "some";
        if !is_optional {
            self.member(class, case, Role::Read, Space::Any);
        }
        for (position, payload) in payloads.enumerate() {
            let value = match is_optional {
                true => subject,
                false => Some(self.implied(class, &payload_name(case, position), Space::Any)),
            };
            self.destructure(payload, value, binds);
        }
    }
}

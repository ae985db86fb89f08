//! Variables of all kinds, and the assignments and patterns that declare them.

use codefathom_model::{DeclId, DeclKind, Expr, Flags, Key, Literal, NodeId, Role, Space, Span};

use super::{Extractor, Receiver, Word, calls::Message, parts};
use crate::{
    builder::FieldAssignment,
    syntax::{Lower, Node},
};

/// The interpreter's globals are signs, digits and capitals, and the standard streams.
fn is_own_global(name: &str) -> bool {
    name.contains(char::is_lowercase) && !name.starts_with("$std")
}

impl<'t> Extractor<'t> {
    pub(super) fn is_local(&mut self, name: &str) -> bool {
        let name = self.out.intern(name);
        self.out.visible(name).is_some_and(|it| it >= self.context.first_local)
    }

    /// A local, if one has been assigned by now, and else a call on `self`.
    pub(super) fn identifier(&mut self, name: Word<'t>) -> Option<NodeId> {
        if self.is_local(name.text) {
            return Some(self.out.name(name.span, name.text, Role::Read, Space::Value));
        }
        match (name.text, self.context.described) {
            ("private" | "protected" | "public" | "module_function", _)
                if self.context.is_class_body =>
            {
                self.change_visibility(name.text, &[]);
                None
            }
            ("described_class", Some(class)) => {
                Some(self.implied_constant(class.text(), name.span))
            }
            ("__FILE__" | "__LINE__" | "__ENCODING__", _) => Some(self.out.unknown(name.span)),
            _ => {
                let callee = self.callee(None, name);
                let call = self.out.call(name.span, callee, &[], false);
                if name.text == "raise" { self.out.go_to(None).and(None) } else { Some(call) }
            }
        }
    }

    /// The class that has the instance or class variable `name`, and whether it has that itself.
    fn holder_of(&self, name: &str) -> Option<(DeclId, bool)> {
        match self.context.receiver {
            _ if name.starts_with("@@") => {
                Some((self.context.nesting, true)).filter(|it| it.0 != DeclId::MODULE)
            }
            Receiver::Instance(class) | Receiver::ClassOrInstance(class) => Some((class, false)),
            Receiver::Class(class) => Some((class, true)),
            _ => None,
        }
    }

    pub(super) fn field(&mut self, name: Word<'t>, role: Role) -> NodeId {
        let receiver = match self.holder_of(name.text) {
            Some((class, true)) => Receiver::Class(class),
            Some((class, false)) => Receiver::Instance(class),
            None => self.context.receiver,
        };
        self.own_member(receiver, name, role, Space::Data)
    }

    pub(super) fn global(&mut self, node: Node<'t>, role: Role) -> NodeId {
        match is_own_global(node.text()) {
            true => self.out.outer_name(node.span(), node.text(), role, DeclId::MODULE),
            false => self.out.unknown(node.span()),
        }
    }

    pub(super) fn assignment(&mut self, node: Node<'t>) -> Option<NodeId> {
        let (left, right) = (node.field("left")?, node.field("right"));
        if matches!(left.kind(), "constant" | "scope_resolution") {
            return self.assign_constant(left, right, node);
        }
        let value = self.visit(right);
        self.assign(left, value, node.span());
        value
    }

    fn assign_constant(
        &mut self,
        target: Node<'t>,
        right: Option<Node<'t>>,
        whole: Node<'t>,
    ) -> Option<NodeId> {
        if let Some(made) = right.and_then(Message::of).filter(Message::makes_class)
            && let Some(class) = self.declare_class(target, whole, made.receiver_text() == "Module")
        {
            self.out.decl(class).signature.end =
                made.block.map_or(whole.span().end, |it| it.span().start);
            self.made_class(class, &made);
            return None;
        }
        let declared = self.declare_constant(DeclKind::Constant, target, whole, Flags::empty());
        let value = self.visit(right);
        let (constant, _) = declared?;
        self.out.cut_signature(constant, target.span().end);
        self.define(constant, None, value);
        value
    }

    /// `a ||= b`, `a += b` and their like.
    pub(super) fn operator_assignment(&mut self, node: Node<'t>) -> Option<NodeId> {
        let (left, operator, right) =
            (node.field("left")?, node.field("operator")?, node.field("right")?);
        if matches!(left.kind(), "constant" | "scope_resolution") {
            return self.assign_constant(left, Some(right), node);
        }
        let is_choice = matches!(operator.text(), "||=" | "&&=");
        let is_new = left.kind() == "identifier" && !self.is_local(left.text());
        let mut target = None;
        let old = match left.kind() {
            "call" | "element_reference" => self.visit([left]),
            _ if is_new => None,
            _ => *target.insert(self.target(left)),
        };
        let new = self.visit([right]);
        if is_choice {
            self.out.short_circuit_guard(operator.text() == "&&=", left.span(), right.span());
        }
        let value = if is_choice { self.either(node, old, new) } else { old };
        match (target.flatten(), old.map(|it| self.out.expr(it))) {
            // The variable's type is made of what it is given, so that must not lead back to it.
            (Some(target), _) if is_choice => self.store(left, target, new, node.span()),
            (Some(_), _) => {}
            (_, Some(Expr::Call { callee, .. })) if left.kind() == "call" => {
                if let (Expr::Member { object, .. }, Some(name)) =
                    (self.out.expr(callee), left.field("method"))
                {
                    self.setter(object, name);
                }
            }
            _ if is_new => self.assign(left, value, node.span()),
            _ => {}
        }
        value
    }

    /// Assigns `value` to what is written as `target`, in the statement at `whole`.
    pub(super) fn assign(&mut self, target: Node<'t>, value: Option<NodeId>, whole: Span) {
        match target.kind() {
            "identifier" if !self.is_local(target.text()) => {
                self.declare_local(Word::of(target), value)
            }
            "left_assignment_list" | "destructured_left_assignment" if self.out.descend() => {
                let (of, mut is_counted) = (value.unwrap_or_else(|| self.out.unknown(whole)), true);
                for (position, part) in (0..).zip(parts(target)) {
                    is_counted &= part.kind() != "rest_assignment";
                    let value =
                        if is_counted { Expr::Element { of, position } } else { Expr::Unknown };
                    let value = self.node(part, value);
                    self.assign(part, Some(value), part.span());
                }
                self.out.ascend();
            }
            "rest_assignment" | "exception_variable" => {
                target.first().into_iter().for_each(|it| self.assign(it, value, whole));
            }
            "constant" | "scope_resolution" => _ = self.assign_constant(target, None, target),
            "element_reference" => _ = self.element(target, "[]="),
            "call" => {
                if let (Some(object), Some(name)) =
                    (target.field("receiver"), target.field("method"))
                {
                    let object = self.value(object);
                    self.setter(object, name);
                }
            }
            "global_variable" if self.declare_global(target, value, whole) => {}
            _ => {
                self.target(target).into_iter().for_each(|it| self.store(target, it, value, whole))
            }
        }
    }

    /// The variable that is written as `node`, about to be assigned.
    fn target(&mut self, node: Node<'t>) -> Option<NodeId> {
        match node.kind() {
            "identifier" => Some(self.name(node, Role::Write, Space::Value)),
            _ => self.visit_as(node, Role::Write),
        }
    }

    fn store(&mut self, written: Node<'t>, target: NodeId, value: Option<NodeId>, span: Span) {
        let stored = value.unwrap_or_else(|| self.out.literal(span, Literal::Nothing));
        self.out.assign(target, stored);
        if let Some((owner, on_class)) =
            self.holder_of(written.text()).filter(|_| written.text().starts_with('@'))
        {
            let flags = if on_class { Flags::PRIVATE | Flags::STATIC } else { Flags::PRIVATE };
            let (written, doc) = (None, Span::default());
            self.out.assign_field(FieldAssignment {
                owner,
                on_class,
                target,
                value,
                written,
                span,
                doc,
                flags,
            });
        }
    }

    fn setter(&mut self, object: NodeId, name: Node<'t>) {
        // A file is linked again when a name that it spells is declared.
        self.out.intern(&format!("{}=", name.text()));
        self.member(object, name, Role::Write, Space::Value);
    }

    fn declare_local(&mut self, name: Word<'t>, value: Option<NodeId>) {
        let local = self.add_to(self.out.owner, DeclKind::Variable, name, name.span, Flags::LOCAL);
        self.define(local, None, value);
        self.out.bind(local);
        self.out.reach_declaration(local);
    }

    /// The first assignment of a global in a file declares it.
    fn declare_global(&mut self, name: Node<'t>, value: Option<NodeId>, whole: Span) -> bool {
        let key = Key::of(name.text());
        if !is_own_global(name.text())
            || self.out.member_so_far(DeclId::MODULE, key, false).is_some()
        {
            return false;
        }
        let global =
            self.add_to(DeclId::MODULE, DeclKind::Variable, Word::of(name), whole, Flags::EXPORTED);
        self.out.cut_signature(global, name.span().end);
        self.define(global, None, value);
        self.out.add_member(DeclId::MODULE, global, false);
        true
    }

    /// Declares the names that `pattern` binds when it matches `subject`.
    pub(super) fn pattern(&mut self, pattern: Node<'t>, subject: Option<NodeId>) {
        if !self.out.descend() {
            return;
        }
        let unknown = Some(self.out.unknown(pattern.span()));
        match (pattern.kind(), pattern.field("value")) {
            ("identifier", _) => self.assign(pattern, subject.or(unknown), pattern.span()),
            ("as_pattern", Some(test)) => {
                let class = matches!(test.kind(), "constant" | "scope_resolution")
                    .then(|| self.value(test));
                let instance = class.map(|it| self.node(test, Expr::InstanceOf(it)));
                if class.is_none() {
                    self.pattern(test, subject);
                }
                pattern
                    .field("name")
                    .into_iter()
                    .for_each(|it| self.pattern(it, instance.or(subject)));
            }
            ("keyword_pattern", None) => {
                pattern
                    .field("key")
                    .and_then(Word::quoted)
                    .into_iter()
                    .for_each(|it| self.declare_local(it, unknown));
            }
            ("variable_reference_pattern" | "expression_reference_pattern", _) => {
                _ = self.visit(parts(pattern))
            }
            (kind, _) if kind.ends_with("_pattern") || kind.ends_with("_parameter") => {
                parts(pattern).for_each(|it| self.pattern(it, None));
            }
            _ => _ = self.visit([pattern]),
        }
        self.out.ascend();
    }
}

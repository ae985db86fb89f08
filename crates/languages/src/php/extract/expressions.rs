//! Expressions.

use codefathom_model::{Builtin, DeclKind, Expr, Flags, Literal, NodeId, Role, Space, Span};

use super::{Extractor, functions::identifier, statements::operator};
use crate::{
    builder::Items,
    syntax::{Lower, Node},
};

fn is_name(node: Node<'_>) -> bool {
    matches!(node.kind(), "name" | "qualified_name" | "relative_name")
}

/// Where the text of a string is, if it is all one piece.
pub(super) fn content(string: Node<'_>) -> Option<Node<'_>> {
    let is_plain = string.kind().ends_with("string") && string.children().count() == 1;
    string.first().filter(|it| is_plain && it.kind() == "string_content")
}

impl<'t> Extractor<'t> {
    pub(super) fn expression(&mut self, node: Node<'t>, role: Role) -> Option<NodeId> {
        let span = node.span();
        match node.kind() {
            "variable_name" => Some(self.variable(node.first()?.span(), role)),
            // `"${name}"`.
            "dynamic_variable_name" if node.first().is_some_and(is_name) => {
                Some(self.variable(node.first()?.span(), role))
            }
            "name" if node.text().starts_with("__") && node.text().ends_with("__") => {
                Some(self.plain(span, Builtin::String))
            }
            _ if is_name(node) => Some(self.global_name(span, role, Space::Data)),
            "member_access_expression" | "nullsafe_member_access_expression" => {
                let object = self.value(node.field("object")?);
                self.member_of(object, node.field("name")?, role, Space::Data)
            }
            "scoped_property_access_expression" => {
                let (class, name) = (self.scope(node.field("scope")?), node.field("name")?);
                self.member_of(class, identifier(name).unwrap_or(name), role, Space::Data)
            }
            "class_constant_access_expression" => {
                let (class, name) = (node.first()?, node.children().last()?);
                if name.text() == "class" {
                    return self.class_itself(class);
                }
                let class = self.scope(class);
                self.member_of(class, name, role, Space::Data)
            }
            "function_call_expression"
            | "member_call_expression"
            | "scoped_call_expression"
            | "nullsafe_member_call_expression" => self.invocation(node),
            "object_creation_expression" => self.creation(node),
            "subscript_expression" => {
                let role = if role == Role::Write { role } else { Role::Read };
                let object = self.value_as(node.first()?, role);
                let index = match node.children().nth(1) {
                    // In `"$row[id]"` it is a key, and no constant.
                    Some(key)
                        if key.kind() == "name" && key.text().contains(char::is_lowercase) =>
                    {
                        None
                    }
                    index => self.visit(index),
                };
                let index = index.unwrap_or_else(|| self.out.unknown(span));
                Some(self.node(node, Expr::Index { object, index }))
            }
            "assignment_expression" | "reference_assignment_expression" => {
                let value = self.value(node.field("right")?);
                self.assign(node.field("left")?, value);
                Some(value)
            }
            "augmented_assignment_expression" => self.augmented(node),
            "update_expression" => self.visit_as(node.field("argument")?, Role::Write),
            "static_variable_declaration" => {
                // From the second call on it has whatever the last one left.
                self.visit(node.field("value"));
                let value = self.out.unknown(span);
                self.assign(node.field("name")?, value);
                None
            }
            "global_declaration" => {
                self.globals(node);
                None
            }
            "binary_expression" | "unary_op_expression" => self.operation(node),
            "conditional_expression" => self.ternary(node),
            "match_expression" => self.selection(node),
            "anonymous_function" | "arrow_function" => Some(self.closure(node)),
            "array_creation_expression" => self.array(node),
            "string" | "encapsed_string" | "heredoc" | "nowdoc" | "shell_command_expression" => {
                self.quoted(node)
            }
            "integer" | "float" => self.number(node, None),
            "boolean" => {
                self.literal(node, Literal::Boolean(node.text().eq_ignore_ascii_case("true")))
            }
            "null" => self.literal(node, Literal::Nothing),
            "parenthesized_expression" | "error_suppression_expression" | "by_ref" => {
                self.visit(node.first())
            }
            "clone_expression" => match node.field("arguments") {
                Some(list) => self.arguments(Some(list)).first().copied(),
                None => self.visit(node.first()),
            },
            "variadic_unpacking" => {
                let list = self.value(node.first()?);
                Some(self.node(node, Expr::Spread(list)))
            }
            "cast_expression" => {
                let value = self.visit(node.field("value"));
                let to = self.type_of_cast(node.field("type")?);
                self.cast(node, value, Some(to))
            }
            "throw_expression" => {
                self.visit(node.children());
                self.out.go_to(None);
                self.literal(node, Literal::Nothing)
            }
            "yield_expression" => self.yielded(node),
            kind if kind.starts_with("include") || kind.starts_with("require") => {
                self.include(node)
            }
            "declare_directive" | "named_type" | "namespace_name" => None,
            _ => self.visit(node.children()).and(None),
        }
    }

    fn type_of_cast(&mut self, word: Node<'t>) -> NodeId {
        match word.text().trim() {
            "array" => self.plain(word.span(), Builtin::List),
            "string" => self.plain(word.span(), Builtin::String),
            _ => self.out.unknown(word.span()),
        }
    }

    /// `object->name`, where the name may be computed.
    fn member_of(
        &mut self,
        object: NodeId,
        name: Node<'t>,
        role: Role,
        space: Space,
    ) -> Option<NodeId> {
        // In braces a bare name is a constant.
        if name.kind() == "name" && !self.text(Span::new(0, name.span().start)).ends_with('{') {
            return Some(self.member(object, name, role, space));
        }
        self.visit([name]).and(None)
    }

    /// What stands before `::`.
    fn scope(&mut self, node: Node<'t>) -> NodeId {
        match node.text() {
            "self" | "static" => self.late_class(node.span()),
            "parent" => self.parent(node, Role::Read),
            _ => self.class_value(node, Role::Read),
        }
    }

    /// A class by its name, or a value that holds one.
    pub(super) fn class_value(&mut self, node: Node<'t>, role: Role) -> NodeId {
        if is_name(node) { self.class_named(node.span(), role) } else { self.value(node) }
    }

    /// `Class::class`, which is taken for the class and not for a string.
    fn class_itself(&mut self, class: Node<'t>) -> Option<NodeId> {
        let value = self.scope(class);
        Some(match self.out.expr(value) {
            Expr::This { .. } => self.node(class, Expr::ClassOf(value)),
            _ => value,
        })
    }

    fn invocation(&mut self, node: Node<'t>) -> Option<NodeId> {
        let list = node.field("arguments");
        let is_reference = list.is_some_and(|it| it.child("variadic_placeholder").is_some());
        let role = if is_reference { Role::Read } else { Role::Call };
        let callee = match node.field("function") {
            Some(name) if is_name(name) => match name.text() {
                "isset" | "empty" | "eval" | "unset" => None,
                "exit" | "die" => {
                    self.arguments(list);
                    self.out.go_to(None);
                    return self.literal(node, Literal::Nothing);
                }
                "assert" | "\\assert" => return self.assertion(node, name),
                _ => Some(self.global_name(name.span(), role, Space::Function)),
            },
            Some(value) => self.visit_as(value, role),
            None => {
                let object = match node.field("scope") {
                    Some(class) => self.scope(class),
                    None => self.value(node.field("object")?),
                };
                self.member_of(object, node.field("name")?, role, Space::Function)
            }
        };
        if is_reference {
            return callee;
        }
        let arguments = self.arguments(list);
        self.defined_constant(node, &arguments);
        self.call(node, callee?, &arguments, false)
    }

    fn assertion(&mut self, call: Node<'t>, name: Node<'t>) -> Option<NodeId> {
        let callee = self.global_name(name.span(), Role::Call, Space::Function);
        let mut values = call.inside("arguments").filter_map(|it| it.children().last());
        let holds = self.condition(values.next()).yes;
        self.visit(values);
        self.out.go_to(holds);
        let tested = self.plain(call.span(), Builtin::Boolean);
        self.call(call, callee, &[tested], false)
    }

    /// `define('NAME', value)` declares a global constant.
    fn defined_constant(&mut self, call: Node<'t>, arguments: &[NodeId]) -> Option<()> {
        call.field("function")
            .filter(|it| it.text() == "define" && self.namespace.name.is_empty())?;
        let name = content(call.inside("arguments").next()?.first()?)?;
        let decl = self.declare_global(DeclKind::Constant, name, call, Flags::EXPORTED);
        self.define(decl, None, arguments.get(1).copied());
        Some(())
    }

    pub(super) fn arguments(&mut self, list: Option<Node<'t>>) -> Items<NodeId> {
        let lower = |argument: Node<'t>| {
            let value = self.value(argument.children().last()?);
            Some(argument.field("name").map_or(value, |it| self.named_argument(it, value)))
        };
        list.into_iter().flat_map(Node::children).filter_map(lower).collect()
    }

    fn creation(&mut self, node: Node<'t>) -> Option<NodeId> {
        let class = node.first()?;
        let (callee, list) = match class.kind() {
            "anonymous_class" => (self.anonymous_class(class), class.child("arguments")),
            _ => (self.class_value(class, Role::New), node.child("arguments")),
        };
        let arguments = self.arguments(list);
        let made = self.call(node, callee, &arguments, true);
        let late = (class.text() == "static").then(|| self.late_class(class.span()));
        self.cast(node, made, late)
    }

    fn operation(&mut self, node: Node<'t>) -> Option<NodeId> {
        match operator(node) {
            "&&" | "||" | "and" | "or" | "!" | "instanceof" => {
                let branches = self.condition(Some(node));
                self.out.go_to(branches.yes);
                self.out.merge(branches.no);
                Some(self.plain(node.span(), Builtin::Boolean))
            }
            "??" => {
                let (left, right) = (node.field("left")?, node.field("right")?);
                self.fallback(node, left, right)
            }
            operator => {
                let operands = self.values(node.children());
                if operator == "." { self.template(node, &operands) } else { None }
            }
        }
    }

    /// `left ?? right`.
    fn fallback(&mut self, at: Node<'t>, left: Node<'t>, right: Node<'t>) -> Option<NodeId> {
        let (first, skipped) = (self.value(left), self.out.path());
        let second = self.value(right);
        self.out.merge(skipped);
        self.out.short_circuit_guard(false, left.span(), right.span());
        Some(self.node(at, Expr::Either(first, second)))
    }

    fn augmented(&mut self, node: Node<'t>) -> Option<NodeId> {
        let (left, right) = (node.field("left")?, node.field("right")?);
        if operator(node) != "??=" {
            self.visit([right]);
            return self.visit_as(left, Role::Write);
        }
        let skipped = self.out.path();
        let value = self.value(right);
        self.assign(left, value);
        self.out.merge(skipped);
        self.out.short_circuit_guard(false, left.span(), right.span());
        Some(value)
    }

    fn yielded(&mut self, node: Node<'t>) -> Option<NodeId> {
        let function = self.out.function();
        self.out.decl(function).flags |= Flags::GENERATOR;
        let item = match node.first()? {
            pair if pair.kind() == "array_element_initializer" => self.visit(pair.children()),
            source => {
                let source = self.value(source);
                Some(self.node(node, Expr::Iterated(source)))
            }
        };
        self.returns(item)
    }

    /// An array with any key is a dictionary, in which an item without one has an unknown key.
    fn array(&mut self, node: Node<'t>) -> Option<NodeId> {
        let has_keys = node.children().any(|it| it.child("=>").is_some());
        let mut items = Items::new();
        for element in node.children() {
            if has_keys && element.child("=>").is_none() {
                items.push(self.out.unknown(element.span()));
            }
            items.extend(self.values(element.children()));
        }
        if let (&[holder, _], false) = (&*items, has_keys) {
            self.callable(node, holder);
        }
        self.builtin(node, if has_keys { Builtin::Dictionary } else { Builtin::List }, &items)
    }

    /// `[$this, 'save']` and `[Shop::class, 'save']` name a method.
    fn callable(&mut self, array: Node<'t>, holder: NodeId) -> Option<NodeId> {
        let name = content(array.children().last()?.first()?)?;
        let first = array.first()?.text();
        let role = match first {
            "$this" => Role::Read,
            _ if first.starts_with('$') || first.ends_with("::class") => Role::Mention,
            _ => return None,
        };
        Some(self.out.member(name.span(), holder, name.text(), role, Space::Function))
    }

    fn quoted(&mut self, node: Node<'t>) -> Option<NodeId> {
        let is_text = |it: &Node<'_>| {
            matches!(it.kind(), "string_content" | "escape_sequence" | "nowdoc_string")
        };
        let is_block = matches!(node.kind(), "heredoc" | "nowdoc");
        let parts = if is_block { node.field("value") } else { Some(node) };
        let parts = parts.into_iter().flat_map(Node::children);
        if !is_block && parts.clone().all(|it| is_text(&it)) {
            let quoted = node.text().trim_start_matches(['b', 'B']);
            let text = quoted.get(1..quoted.len().saturating_sub(1)).unwrap_or_default();
            return Some(match quoted.starts_with('\'') && text.contains('\\') {
                true => {
                    self.out.string(node.span(), &text.replace("\\\\", "\\").replace("\\'", "'"))
                }
                false => self.out.string(node.span(), text),
            });
        }
        let lower = |part: Node<'t>| match is_text(&part) {
            true => self.out.string(part.span(), part.text()),
            false => self.value(part),
        };
        let parts: Items<_> = parts.map(lower).collect();
        self.template(node, &parts)
    }
}

//! Zig source to facts.
//!
//! A type is a value, and has the members of its instances. So a written type is lowered as the
//! expression that it is; a pointer, an optional and an error union are what they hold.

mod containers;
mod statements;

use codefathom_model::{
    Builtin, DeclId, DeclKind, Expr, Facts, Flags, ImportKind, Literal, NodeId, Role, SkipCause,
    Space,
};

use self::containers::is_container;
use crate::{
    builder::{Builder, Items},
    syntax::{Grammar, Lower, Node, Operations},
};

static GRAMMAR: Grammar = Grammar::new(|| tree_sitter_zig::LANGUAGE.into());

pub fn extract(_path: &str, text: &str) -> Result<Facts, SkipCause> {
    let mut tree = GRAMMAR.parse(text)?;
    // The grammar wants a member in every container.
    tree.errors.retain(|error| {
        let (before, after) = text.split_at_checked(error.offset as usize).unwrap_or_default();
        !(after.trim_start().starts_with('}')
            && error.message == "something is missing"
            && !before.trim_end().ends_with(')'))
    });
    let out = Builder::for_static_types(text);
    Extractor { out, container: DeclId::MODULE, result: None, wanted: None }.finish(&tree)
}

struct Extractor {
    out: Builder,
    /// What `@This()` means.
    container: DeclId,
    /// The written result of the function that is being lowered.
    result: Option<NodeId>,
    /// The type that the next expression is to have, where `.name` is looked up.
    wanted: Option<NodeId>,
}

/// A value, and how many slices or arrays are to be wrapped around it. The grammar reads `[]a.B`
/// as a member of `[]a`, so that has to wait for the end of the chain.
type Chain = (NodeId, u8);

impl<'t> Lower<'t> for Extractor {
    fn out(&mut self) -> &mut Builder {
        &mut self.out
    }

    fn into_builder(self) -> Builder {
        self.out
    }

    fn lower(&mut self, node: Node<'t>, role: Role) -> Option<NodeId> {
        let wanted = self.wanted.take();
        match node.kind() {
            "source_file" => {
                self.container(DeclId::MODULE, node);
                None
            }
            "identifier" if node.text() == "_" => None,
            "identifier" => Some(self.name(node, role, Space::Any)),
            "string" => self.string(node),
            "integer" | "float" => self.number(node, None),
            "boolean" => self.literal(node, Literal::Boolean(node.text() == "true")),
            "builtin_function" => self.builtin_call(node),
            "struct_initializer" => {
                let made = self.value_as(node.first()?, Role::New);
                self.initializers(node, made)
            }
            "anonymous_struct_initializer" => {
                let made = self.instance_of(wanted, node);
                self.initializers(node, made)
            }
            "index_expression" => {
                let (object, index) = (self.value(node.field("object")?), node.field("index")?);
                self.visit(node.children().skip(1));
                let is_slice = index.text().contains("..");
                Some(if is_slice { object } else { self.node(node, Expr::Iterated(object)) })
            }
            "try_expression"
            | "comptime_expression"
            | "parenthesized_expression"
            | "dereference_expression"
            | "null_coercion_expression"
            | "unary_expression" => {
                self.wanted = wanted;
                self.visit_as(node.children().last()?, role)
            }
            "binary_expression" => self.operation(node),
            "assignment_expression" => self.assignment(node.field("left")?, node.field("right")?),
            "return_expression" => {
                let value = self.expecting(self.result, node.first()?);
                let value = value.unwrap_or_else(|| self.out.unknown(node.span()));
                self.returns(Some(value).filter(|_| self.result.is_none()))
            }
            "variable_declaration" => self.declaration(node),
            "if_statement" | "if_expression" | "if_type_expression" | "while_statement"
            | "while_expression" | "for_statement" | "for_expression" | "catch_expression" => {
                self.branching(node)
            }
            "switch_expression" => self.switch(node),
            "errdefer_statement" => {
                self.capturing(node.children(), &[]);
                None
            }
            "function_signature" => {
                let parameters = node.child("parameters").into_iter().flat_map(Node::children);
                self.types(parameters.chain([node]).filter_map(|it| it.field("type")));
                None
            }
            "asm_input_item" | "asm_output_item" => self.visit(node.children().skip(1)),
            "block_label" | "break_label" | "error_type" => None,
            _ if is_container(node) => {
                let decl = self.out.add_anonymous(DeclKind::Object, node.span());
                let is_passing = self.out.in_function() && self.result.is_some();
                self.out.decl(decl).flags.set(Flags::LOCAL, is_passing);
                self.container(decl, node);
                Some(self.node(node, Expr::Decl(decl)))
            }
            kind if is_link(kind) => {
                let (value, slices) = self.chain(node, role, wanted)?;
                (0..slices).try_fold(value, |item, _| self.builtin(node, Builtin::List, &[item]))
            }
            _ => self.otherwise(node),
        }
    }

    fn lower_type(&mut self, node: Node<'t>, role: Role) -> Option<NodeId> {
        let value = self.value_as(node, role);
        Some(self.type_of(value))
    }
}

impl<'t> Extractor {
    fn expecting(&mut self, wanted: Option<NodeId>, node: Node<'t>) -> Option<NodeId> {
        self.wanted = wanted;
        self.visit([node])
    }

    fn instance_of(&mut self, wanted: Option<NodeId>, at: Node<'t>) -> NodeId {
        self.cast(at, None, wanted).unwrap_or_else(|| self.out.unknown(at.span()))
    }

    fn chain(&mut self, node: Node<'t>, role: Role, wanted: Option<NodeId>) -> Option<Chain> {
        if !is_link(node.kind()) {
            return Some((self.value_as(node, role), 0));
        }
        self.out.descend().then_some(())?;
        let chain = self.link(node, role, wanted);
        self.out.ascend();
        chain
    }

    fn link(&mut self, node: Node<'t>, role: Role, wanted: Option<NodeId>) -> Option<Chain> {
        match node.kind() {
            "field_expression" => {
                let (object, slices) = match node.field("object") {
                    Some(object) => self.chain(object, Role::Read, None)?,
                    None => (self.instance_of(wanted, node), 0),
                };
                Some((self.member(object, node.field("member")?, role, Space::Any), slices))
            }
            "call_expression" => {
                let (callee, slices) = self.chain(node.field("function")?, Role::Call, wanted)?;
                let arguments = self.values(node.children().skip(1));
                Some((self.call(node, callee, &arguments, false)?, slices))
            }
            kind => {
                let parts: Items<_> = node.children().collect();
                let (&held, others) = parts.split_last()?;
                self.visit(others.iter().copied());
                let (value, slices) = self.chain(held, role, None)?;
                let is_many =
                    matches!(kind, "slice_type" | "array_type") || node.text().starts_with('[');
                Some((
                    value,
                    slices.saturating_add(u8::from(is_many && kind != "error_union_type")),
                ))
            }
        }
    }

    fn operation(&mut self, node: Node<'t>) -> Option<NodeId> {
        let (left, right) = (node.field("left")?, node.field("right")?);
        let (value, operator) = (self.value(left), node.field("operator")?.text());
        let wanted = matches!(operator, "==" | "!=" | "orelse").then(|| self.type_of(value));
        let other = self.expecting(wanted, right).unwrap_or_else(|| self.out.unknown(right.span()));
        match operator {
            "orelse" => {
                self.out.short_circuit_guard(false, left.span(), right.span());
                Some(value)
            }
            "and" | "or" => self.combine(node, operator, [value, other]),
            _ => None,
        }
    }

    fn builtin_call(&mut self, node: Node<'t>) -> Option<NodeId> {
        let given: Items<_> = node.child("arguments")?.children().collect();
        match (node.first()?.text(), &*given) {
            ("@This", _) => Some(self.node(node, Expr::Decl(self.container))),
            ("@import", &[path]) if path.kind() == "string" => {
                let path = path.text().trim_matches('"');
                let import = self.out.import(path, node.span(), ImportKind::Static);
                Some(self.out.module(import))
            }
            ("@as", &[to, value]) => {
                let to = self.written(Some(to));
                let value = self.expecting(to, value);
                self.cast(node, value, to)
            }
            ("@TypeOf" | "@constCast", &[value]) => self.visit([value]),
            _ => self.visit(given).and(None),
        }
    }

    /// The items between the braces of `node`, which makes the value `made`.
    fn initializers(&mut self, node: Node<'t>, made: NodeId) -> Option<NodeId> {
        let is_known = self.out.expr(made) != Expr::Unknown;
        for item in node.child("initializer_list")?.children() {
            let target = item.field("left").filter(|it| it.field("object").is_none());
            let name = match item.kind() {
                "field_initializer" => item.first(),
                _ => target.and_then(|it| it.field("member")),
            };
            let place = is_known.then(|| match name {
                Some(name) => {
                    self.out.member(name.span(), made, name.text(), Role::Write, Space::Data)
                }
                None => self.node(item, Expr::Iterated(made)),
            });
            let wanted = place.map(|it| self.type_of(it));
            self.expecting(wanted, if name.is_some() { item.tokens().last()? } else { item });
        }
        Some(made)
    }
}

/// Whether a node of this kind is a step of a chain, or a prefix that the grammar takes for its start.
fn is_link(kind: &str) -> bool {
    matches!(
        kind,
        "field_expression"
            | "call_expression"
            | "pointer_type"
            | "nullable_type"
            | "error_union_type"
            | "slice_type"
            | "array_type"
    )
}

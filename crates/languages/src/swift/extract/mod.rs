//! Swift source to facts.
//!
//! An optional has the type of what it wraps, and `await` changes no type.

mod chains;
mod closures;
mod declarations;
mod members;
mod patterns;
mod statements;
mod types;

use codefathom_model::{
    Builtin, DeclId, Expectation, Expr, Facts, Flags, Literal, NodeId, Role, SkipCause, Space, Span,
};

use super::{GRAMMAR, mend::mended};
use crate::{
    builder::{Builder, Items, Named},
    syntax::{Lower, Node},
};

pub fn extract(_path: &str, text: &str) -> Result<Facts, SkipCause> {
    let as_written = GRAMMAR.parse(text)?;
    let mended = if as_written.errors.is_empty() { None } else { mended(text) };
    let again = mended.as_deref().and_then(|text| GRAMMAR.parse(text).ok());
    let tree = again.filter(|it| it.errors.len() <= as_written.errors.len()).unwrap_or(as_written);
    let out = Builder::for_static_types(text);
    let mut extractor = Extractor { out, access: Flags::empty(), shorthands: Items::new() };
    extractor.share_as_package(DeclId::MODULE, "");
    extractor.finish(&tree)
}

struct Extractor {
    out: Builder,
    /// The access of a member that states none.
    access: Flags,
    /// The parameters `$0`, `$1`… that the innermost closure has used so far.
    shorthands: Items<DeclId>,
}

/// A name without its backticks, or the `$` that reaches its property wrapper.
fn bare(name: Node<'_>) -> (Span, &str) {
    let text = name.text().trim_start_matches(['`', '$']);
    let start = name.span().end - text.len() as u32;
    let text = text.trim_end_matches('`');
    (Span::new(start, start + text.len() as u32), text)
}

/// The first child of `node` after the token `mark`. The grammar's fields for types are unreliable.
fn after<'t>(node: Node<'t>, mark: &str) -> Option<Node<'t>> {
    let end = node.child(mark)?.span().end;
    node.children().find(|it| it.span().start >= end && !it.kind().ends_with("modifiers"))
}

/// Whether the punctuation before `node`, which the tree leaves out, is `mark`.
fn follows(node: Node<'_>, mark: char) -> bool {
    let (text, comments) = (node.tree.text, &node.tree.comments);
    let mut end = node.span().start;
    loop {
        let before = Span::new(0, end).text(text).trim_ascii_end();
        let last = comments[..comments.partition_point(|it| it.start < end)].last();
        match last.filter(|it| it.end as usize >= before.len()) {
            Some(comment) => end = comment.start,
            None => return before.ends_with(mark),
        }
    }
}

impl<'t> Lower<'t> for Extractor {
    fn out(&mut self) -> &mut Builder {
        &mut self.out
    }

    fn into_builder(self) -> Builder {
        self.out
    }

    fn lower(&mut self, node: Node<'t>, role: Role) -> Option<NodeId> {
        match node.kind() {
            "simple_identifier" if chains::is_implicit_member(node) => self.chain(node, role),
            "simple_identifier" => self.identifier(node, role),
            "self_expression" => Some(self.receiver(node)),
            "super_expression" => Some(self.parent(node, Role::Declare)),
            "integer_literal" | "hex_literal" | "oct_literal" | "bin_literal" => {
                self.number(node, None)
            }
            "real_literal" => self.number(node, Some("Double")),
            "boolean_literal" => self.literal(node, Literal::Boolean(node.text() == "true")),
            "line_string_literal" | "multi_line_string_literal" | "raw_string_literal" => {
                if node.field("interpolation").is_none() {
                    return self.string(node);
                }
                self.visit(node.fields("interpolation"));
                self.builtin(node, Builtin::String, &[])
            }
            "interpolated_expression" => self.visit(node.field("value")),
            "array_literal" => {
                let items = self.values(node.children());
                self.builtin(node, Builtin::List, &items)
            }
            "dictionary_literal" => {
                let items = self.values(node.children());
                self.builtin(node, Builtin::Dictionary, &items)
            }
            "tuple_expression" => {
                let items = self.values(node.children().filter(|it| it.role() != "name"));
                if let [only] = *items {
                    Some(only)
                } else {
                    self.builtin(node, Builtin::Tuple, &items)
                }
            }
            "as_expression" | "check_expression" => {
                let (value, to) = (self.visit(node.first()), self.written(node.children().last()));
                match node.kind() {
                    "as_expression" => self.cast(node, value, to),
                    _ => self.builtin(node, Builtin::Boolean, &[]),
                }
            }
            "assignment" => {
                let target = node.field("target")?.first();
                let target = target.and_then(|it| self.visit_as(it, Role::Write));
                let value = self.visit(node.field("result"));
                self.expect_like(value?, target?);
                None
            }
            "lambda_literal" => self.closure(node),
            "selector_expression" | "key_path_string_expression" => {
                self.visit(node.first()).and(None)
            }
            "macro_invocation" => {
                self.arguments(node.child("call_suffix"));
                None
            }
            "user_type" | "array_type" | "dictionary_type" | "existential_type" => {
                let instance = self.written(Some(node))?;
                Some(self.node(node, Expr::ClassOf(instance)))
            }
            "directive"
            | "diagnostic"
            | "availability_condition"
            | "modifiers"
            | "attribute"
            | "operator_declaration"
            | "precedence_group_declaration" => None,
            kind if chains::is_link(kind) => self.chain(node, role),
            _ => self.statement(node),
        }
    }

    fn lower_type(&mut self, node: Node<'t>, role: Role) -> Option<NodeId> {
        self.annotation(node, role)
    }

    fn named(&mut self, name: Node<'t>) -> Named {
        let (span, text) = bare(name);
        self.out.named(text, span.start)
    }

    fn name(&mut self, name: Node<'t>, role: Role, space: Space) -> NodeId {
        let (span, text) = bare(name);
        self.out.name(span, text, role, space)
    }

    fn member(&mut self, object: NodeId, name: Node<'t>, role: Role, space: Space) -> NodeId {
        let (span, text) = bare(name);
        let start = self.out.body[object].span.start.min(span.start);
        self.out.member(Span::new(start, span.end), object, text, role, space)
    }
}

/// Where a name in an expression is looked for. A call prefers a method to a property.
fn space_of(name: Node<'_>, role: Role) -> Space {
    let is_type = bare(name).1.trim_start_matches('_').starts_with(char::is_uppercase);
    if role == Role::Call && !is_type { Space::Value } else { Space::Any }
}

impl<'t> Extractor {
    fn identifier(&mut self, name: Node<'t>, role: Role) -> Option<NodeId> {
        if let Some(position) = name.text().strip_prefix('$').and_then(|it| it.parse().ok()) {
            return self.shorthand(name, position);
        }
        match name.text() {
            "_" => None,
            "self" => Some(self.receiver(name)),
            "Self" => {
                let this = self.this(name);
                Some(self.node(name, Expr::ClassOf(this)))
            }
            _ => Some(self.name(name, role, space_of(name, role))),
        }
    }

    /// `self`, which in a static member is the type.
    fn receiver(&mut self, at: Node<'t>) -> NodeId {
        let (this, outline) = (self.this(at), &self.out.outline);
        let around = outline.ancestors(self.out.owner).map(|it| &outline[it]);
        let is_static = around
            .take_while(|it| it.kind.is_function())
            .any(|it| it.flags.contains(Flags::STATIC));
        if is_static { self.node(at, Expr::ClassOf(this)) } else { this }
    }

    /// Notes that `value` is to be of the type of `other`.
    fn expect_like(&mut self, value: NodeId, other: NodeId) {
        let may_depend = matches!(
            self.out.expr(value),
            Expr::Expected | Expr::Decl(_) | Expr::Either(..) | Expr::Builtin(Builtin::List, _)
        );
        if may_depend {
            let written = self.type_of(other);
            self.out.expect(value, Expectation::Written(written));
        }
    }
}

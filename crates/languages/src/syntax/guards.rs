//! The regions of a statement that run only sometimes.

use codefathom_model::{GuardKind, Span};

use super::Node;
use crate::builder::Builder;

/// Records the regions that `node` guards. tree-sitter's grammars agree on their names.
pub(super) fn record(out: &mut Builder, node: Node<'_>) {
    let span = |field| node.field(field).map(Node::span).unwrap_or_default();
    let before_body = Span::new(node.span().start, span("body").start);
    let (kind, condition, region) = match node.kind() {
        "if_statement" | "ternary_expression" | "conditional_expression" => {
            if let Some(other) = node.field("alternative") {
                out.guard(GuardKind::Else, span("condition"), other.span());
            }
            (GuardKind::If, span("condition"), span("consequence"))
        }
        "while_statement" | "do_statement" => (GuardKind::Loop, span("condition"), span("body")),
        "for_statement" | "enhanced_for_statement" | "foreach_statement" | "for_range_loop" => {
            (GuardKind::Loop, before_body, span("body"))
        }
        "try_statement" | "try_with_resources_statement" => {
            (GuardKind::Try, Span::default(), span("body"))
        }
        "catch_clause" => (GuardKind::Catch, before_body, span("body")),
        "finally_clause" => (GuardKind::Finally, Span::default(), node.span()),
        "expression_case"
        | "type_case"
        | "communication_case"
        | "switch_block_statement_group"
        | "switch_rule"
        | "switch_section"
        | "switch_expression_arm"
        | "case_statement" => {
            let label = node.first().map(Node::span).unwrap_or_default();
            (GuardKind::Case, label, Span::new(label.end, node.span().end))
        }
        _ => return,
    };
    out.guard(kind, condition, region);
}

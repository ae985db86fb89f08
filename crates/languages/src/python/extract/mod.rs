//! Python source to facts.

mod annotations;
mod assignments;
mod declarations;
mod expressions;
mod imports;
mod statements;

use codefathom_model::{DeclId, Facts, NameId, NodeId, SkipCause, Span};
use ruff_python_ast::{Expr, Stmt};
use ruff_text_size::Ranged;

use super::parse::parse;
use crate::{
    builder::{Builder, Items},
    screen::{Syntax, screen},
};

pub fn extract(path: &str, text: &str) -> Result<Facts, SkipCause> {
    screen(text, Syntax::Python)?;
    let (module, errors) = parse(path, text);
    let mut extractor = Extractor {
        out: Builder::new(text),
        text,
        scope: Scope::default(),
        receiver: None,
        class: None,
        typing_names: Vec::new(),
        globs: Items::new(),
        type_checking: false,
    };
    extractor.out.outline.errors = errors;
    let summary = docstring(&module.body).or_else(|| crate::summary::of_line_comments(text, "#"));
    extractor.out.decl(DeclId::MODULE).doc = summary.unwrap_or_default();
    extractor.statements(&module.body);
    extractor.out.shape(DeclId::MODULE).bases = extractor.out.list(&extractor.globs);
    let facts = extractor.out.finish();
    if facts.is_err() {
        // Dropping the tree recurses as deep as walking it would have.
        std::mem::forget(module);
    }
    facts
}

struct Extractor<'a> {
    out: Builder,
    text: &'a str,
    scope: Scope,
    /// The `self` or `cls` of the method around the current point.
    receiver: Option<Receiver>,
    /// The innermost class.
    class: Option<DeclId>,
    /// The local names of `typing` and of what is imported from it.
    typing_names: Vec<NameId>,
    /// The modules imported with `*`.
    globs: Items<NodeId>,
    /// Whether the current point is under `if TYPE_CHECKING`.
    type_checking: bool,
}

/// The body of a module, class or function.
struct Scope {
    /// The module or class whose members are declared here; none in a function.
    table: Option<DeclId>,
    /// The names declared `global`, which are marked, or `nonlocal`.
    outer_names: Vec<(NameId, bool)>,
    /// The annotated fields of a class, in order.
    fields: Items<DeclId>,
    /// How many blocks deep the current point is. The body itself is one.
    blocks: u32,
}

impl Default for Scope {
    fn default() -> Self {
        Self::of(Some(DeclId::MODULE))
    }
}

impl Scope {
    fn of(table: Option<DeclId>) -> Self {
        Self { table, outer_names: Vec::new(), fields: Items::new(), blocks: 0 }
    }

    fn is_class(&self) -> bool {
        self.table.is_some_and(|table| table != DeclId::MODULE)
    }
}

#[derive(Clone, Copy)]
struct Receiver {
    parameter: DeclId,
    method: DeclId,
    class: DeclId,
}

#[inline]
fn span(node: &impl Ranged) -> Span {
    let range = node.range();
    Span::new(range.start().into(), range.end().into())
}

fn block_span(block: &[Stmt]) -> Span {
    match (block.first(), block.last()) {
        (Some(first), Some(last)) => Span::new(span(first).start, span(last).end),
        _ => Span::default(),
    }
}

/// The string that opens `block`.
fn docstring(block: &[Stmt]) -> Option<Span> {
    match block.first()? {
        Stmt::Expr(statement) if statement.value.is_string_literal_expr() => Some(span(statement)),
        _ => None,
    }
}

/// The last identifier of `a` or `a.b`.
fn last_name(expr: &Expr) -> Option<&str> {
    match expr {
        Expr::Name(name) => Some(name.id.as_str()),
        Expr::Attribute(attribute) => Some(attribute.attr.as_str()),
        _ => None,
    }
}

/// The text of a plain string, and where that is written.
fn quoted_name<'e>(expr: &'e Expr, source: &str) -> Option<(&'e str, Span)> {
    let (name, quoted) = (expr.as_string_literal_expr()?.value.to_str(), span(expr));
    let inner = Span::new(quoted.start + 1, quoted.end.saturating_sub(1));
    (inner.text(source) == name).then_some((name, inner))
}

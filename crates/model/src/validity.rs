//! What the facts of any text must be like, for tests and fuzzing to check.

use crate::{DeclId, Facts, Span};

impl Facts {
    /// Says what is wrong if a span is no part of `text`, or declarations are out of order.
    pub fn validate(&self, text: &str) -> Result<(), String> {
        let Self { outline, body } = self;
        let in_text = |what: &str, span: Span| {
            let slice = text.get(span.start as usize..span.end as usize);
            slice.map(drop).ok_or_else(|| format!("{what} has the span {span:?}"))
        };
        let at = |offset| Span::new(offset, offset);
        for (id, decl) in outline.decls() {
            let name = outline.name_of(id);
            let spans = [decl.span, decl.signature, decl.doc, at(decl.name_start)];
            spans.into_iter().try_for_each(|span| in_text(name, span))?;
            if !decl.parent.map_or(id == DeclId::MODULE, |parent| parent < id) {
                return Err(format!("`{name}` comes before its parent"));
            }
            if decl.twin.is_some_and(|it| it <= id) {
                return Err(format!("`{name}` follows its twin"));
            }
        }
        outline.imports.iter().try_for_each(|it| in_text("an import", it.span))?;
        outline.errors.iter().try_for_each(|it| in_text(&it.message, at(it.offset)))?;
        body.nodes.iter().try_for_each(|it| in_text("an expression", it.span))?;
        let mut guards = body.guards.iter().flat_map(|it| [it.condition, it.region]);
        guards.try_for_each(|span| in_text("a guard", span))
    }
}

//! What a rename has to know of components, whose templates have their own ways to spell a name.

use codefathom_model::{DeclId, DeclKind, Expr, Flags, Node, Outcome, Span};

use crate::{code::File, error::Result};

impl File<'_> {
    /// Whether `decl` is a prop that other templates set by its own name.
    pub(super) fn is_named_by_attributes(&self, decl: DeclId) -> Result<bool> {
        let decl = &self.outline[decl];
        let Some(parent) = decl.parent.filter(|_| self.has_components()) else { return Ok(false) };
        let is_declared = decl.flags.contains(Flags::PROPERTY)
            && (self.is_component(parent) || decl.flags.contains(Flags::EXPORTED));
        Ok(is_declared || self.is_type_of_props(parent)?)
    }

    /// Vue is told which type that is, and the others go by its name.
    fn is_type_of_props(&self, decl: DeclId) -> Result<bool> {
        let text = self.source()?.all();
        let mut names = self.outline.ancestors(decl).map(|it| self.outline.name_of(it)).take(2);
        let name = names.find(|it| !it.is_empty()).unwrap_or_default();
        let is_type = matches!(self.outline[decl].kind, DeclKind::Interface | DeclKind::Object);
        Ok(is_type
            && (name == "Props"
                || text.contains(&format!("defineProps<{name}>"))
                || text[..self.outline[decl].span.start as usize].ends_with("defineProps<")))
    }

    /// An objection to each use that spells the name of `decl` otherwise, as `v-focus` does.
    pub(super) fn respelled_uses(&self, decl: DeclId) -> Result<Vec<String>> {
        let references = if self.has_components() { self.references()? } else { &[] };
        let is_use = |outcome: Outcome| outcome.target() == Some(self.at(decl));
        let respelled =
            references.iter().filter(|it| is_use(it.outcome) && self.spelling(it).contains('-'));
        respelled
            .map(|it| {
                Ok(format!("{} spells it `{}`", self.place(it.span.start)?, self.spelling(it)))
            })
            .collect()
    }

    /// If `name` is an attribute's name as well as its value: what to replace, and its long form
    /// with the value `new`.
    pub(super) fn spelled_out(&self, name: Span, new: &str) -> Result<Option<(Span, String)>> {
        if !self.has_components() {
            return Ok(None);
        }
        let text = self.source()?.all();
        let before = &text[..name.start as usize];
        let prefixes = ["{", ":", "v-bind:", "bind:", "class:", "let:", "style:"];
        let is_short = |it: &&Node| {
            it.expr == Expr::Unknown
                && it.span.contains(name.start)
                && prefixes.contains(&&before[it.span.start as usize..])
        };
        let attribute = self.body()?.nodes.iter().find(is_short).map(|it| it.span);
        let is_vue = self.info.language.is_some_and(|it| it.name == "vue");
        Ok(attribute.and_then(|at| match at.text(text) {
            written if is_vue => Some((at, format!("{written}=\"{new}\""))),
            written if !written.starts_with('{') => Some((at, format!("{written}={{{new}}}"))),
            _ => (at.end == name.end + 1).then(|| (at, format!("{}={{{new}}}", name.text(text)))),
        }))
    }
}

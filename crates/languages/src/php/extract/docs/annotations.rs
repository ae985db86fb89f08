//! Doctrine's annotations, which stood in docblocks before the language had attributes.

use codefathom_model::{Builtin, Expr, Literal, NodeId, Role, Space, Span};

use super::{Cursor, Doc, Extractor};
use crate::builder::Items;

const DEEPEST: u8 = 16;

impl<'t> Extractor<'t> {
    /// The tags that name an imported class, as the attributes that they stand for.
    pub(in crate::php::extract) fn annotations(&mut self, doc: &Doc<'t>) -> Items<NodeId> {
        let (mut all, mut end) = (Items::new(), 0);
        for tag in &doc.tags {
            let first = tag.name.split('\\').next().unwrap_or_default();
            if tag.start >= end && first.starts_with(char::is_uppercase) && self.is_imported(first)
            {
                let mut rest = tag.rest;
                all.push(self.annotation(Span::new(tag.start + 1, rest.at), &mut rest, 0));
                end = rest.at;
            }
        }
        all
    }

    fn annotation(&mut self, name: Span, cursor: &mut Cursor<'t>, depth: u8) -> NodeId {
        let class = self.class_named(name, Role::Decorator);
        let has_arguments = cursor.takes("(");
        let argument = |this: &mut Self, cursor: &mut Cursor<'t>| {
            let mut after = *cursor;
            let Some(key) = after.word().filter(|_| after.spaced().takes("=")) else {
                return this.annotation_value(cursor, depth);
            };
            *cursor = after;
            let (name, value) =
                (this.out.intern(this.text(key)), this.annotation_value(cursor, depth)?);
            Some(this.out.node(key, Expr::Named { name, value }))
        };
        let arguments = has_arguments.then(|| self.separated(cursor, ")", argument)).flatten();
        let whole = Span::new(name.start.saturating_sub(1), cursor.at);
        self.out.call(whole, class, &arguments.unwrap_or_default(), true)
    }

    fn annotation_value(&mut self, cursor: &mut Cursor<'t>, depth: u8) -> Option<NodeId> {
        let (start, depth) = (cursor.wrapped().at, Some(depth + 1).filter(|&it| it < DEEPEST)?);
        if cursor.quoted() {
            let span = Span::new(start, cursor.at);
            return Some(self.out.string(span, self.text(span).trim_matches(['"', '\''])));
        }
        if cursor.takes("{") {
            return self.annotation_array(start, cursor, depth);
        }
        if cursor.takes("@") {
            return Some(self.annotation(cursor.word()?, cursor, depth));
        }
        let word = cursor.word()?;
        if cursor.takes("::") {
            let (class, name) = (self.class_named(word, Role::Read), cursor.word()?);
            return Some(match self.text(name) {
                "class" => class,
                text => self.out.member(
                    Span::new(start, name.end),
                    class,
                    text,
                    Role::Read,
                    Space::Data,
                ),
            });
        }
        while cursor.takes(".") && cursor.word().is_some() {}
        Some(match self.text(word).parse() {
            Ok(truth) => self.out.literal(word, Literal::Boolean(truth)),
            Err(_) => self.out.unknown(word),
        })
    }

    /// What follows the `{` of `{"a", "b"}` or `{"key": "value"}`.
    fn annotation_array(
        &mut self,
        start: u32,
        cursor: &mut Cursor<'t>,
        depth: u8,
    ) -> Option<NodeId> {
        let items = self.separated(cursor, "}", |this, cursor| {
            let first = this.annotation_value(cursor, depth)?;
            let is_key = cursor.spaced().takes(":") || cursor.takes("=");
            Some(if is_key {
                (Some(first), this.annotation_value(cursor, depth)?)
            } else {
                (None, first)
            })
        })?;
        let has_keys = !items.is_empty() && items.iter().all(|it| it.0.is_some());
        let flat = items
            .iter()
            .flat_map(|&(key, value)| key.filter(|_| has_keys).into_iter().chain([value]));
        let kind = if has_keys { Builtin::Dictionary } else { Builtin::List };
        Some(self.out.builtin(Span::new(start, cursor.at), kind, &Items::from_iter(flat)))
    }
}

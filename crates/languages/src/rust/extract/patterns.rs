//! Patterns. A variant's fields are members of its enum, under names such as `Some.0`, so that
//! matching one is a look-up like any other.

use codefathom_model::{Expr, NodeId, Role, Space};
use ra_ap_parser::SyntaxKind::*;

use super::{Extractor, child, inside, kind, parts};
use crate::syntax::{Lower, Node};

impl<'t> Extractor {
    /// Declares the names in `pattern`, which matches `value` of the type `written`.
    pub(super) fn pattern(
        &mut self,
        pattern: Node<'t>,
        written: Option<NodeId>,
        value: Option<NodeId>,
    ) {
        if self.out.descend() {
            self.match_pattern(pattern, written, value);
            self.out.ascend();
        }
    }

    fn match_pattern(
        &mut self,
        pattern: Node<'t>,
        written: Option<NodeId>,
        value: Option<NodeId>,
    ) -> Option<()> {
        if kind(pattern) == IDENT_PAT {
            let name = child(pattern, NAME)?;
            if name.text().starts_with(char::is_uppercase) {
                // By convention, a constant or a variant.
                self.name(name, Role::Read, Space::Value);
                return None;
            }
            parts(pattern).skip(1).for_each(|inner| self.pattern(inner, written, value));
            self.local(name, written, value);
            return Some(());
        }
        let value = self.cast(pattern, value, written);
        match kind(pattern) {
            TUPLE_PAT => {
                let mut position = Some(0);
                for part in parts(pattern) {
                    position = position.filter(|_| kind(part) != REST_PAT);
                    let element = value
                        .zip(position)
                        .map(|(of, position)| self.node(part, Expr::Element { of, position }));
                    self.pattern(part, None, element);
                    position = position.map(|it| it + 1);
                }
            }
            SLICE_PAT => {
                let item = value.map(|it| self.node(pattern, Expr::Iterated(it)));
                for part in parts(pattern) {
                    self.pattern(
                        part,
                        None,
                        if part.text().ends_with("..") { value } else { item },
                    );
                }
            }
            TUPLE_STRUCT_PAT | RECORD_PAT => self.constructed(pattern, value)?,
            PATH_PAT => _ = self.path(pattern.first()?, Role::Read, Space::Value),
            OR_PAT | REF_PAT | PAREN_PAT | BOX_PAT => {
                parts(pattern).for_each(|inner| self.pattern(inner, None, value))
            }
            _ => {}
        }
        Some(())
    }

    fn constructed(&mut self, pattern: Node<'t>, value: Option<NodeId>) -> Option<()> {
        let path = child(pattern, PATH)?;
        let variant = child(path.children().last()?, NAME_REF)?.text();
        let named = self.path(
            path,
            Role::Read,
            if kind(pattern) == RECORD_PAT { Space::Type } else { Space::Value },
        );
        // Where the matched value's type is unknown, the pattern tells it, unless it holds anything.
        let telling = named.filter(|_| !matches!(variant, "Some" | "Ok" | "Err"));
        let stated = telling.map(|it| self.node(path, Expr::InstanceOf(it)));
        let part = |this: &mut Self, field: &str| {
            let key = format!("{variant}.{field}");
            let [one, other] =
                [value, stated].map(|it| it.map(|it| this.implied(it, &key, Space::Data)));
            this.either(path, one, other)
        };
        for (position, inner) in
            parts(pattern).skip(1).enumerate().filter(|_| kind(pattern) == TUPLE_STRUCT_PAT)
        {
            let field = part(self, &position.to_string());
            self.pattern(inner, None, field);
        }
        for field in
            inside(pattern, RECORD_PAT_FIELD_LIST).filter(|&it| kind(it) == RECORD_PAT_FIELD)
        {
            let inner = parts(field).last()?;
            let name = child(field, NAME_REF).or(child(inner, NAME))?;
            let matched = part(self, name.text());
            stated.into_iter().for_each(|it| {
                _ = self.out.member(name.span(), it, name.text(), Role::Mention, Space::Data)
            });
            self.pattern(inner, None, matched);
        }
        Some(())
    }
}

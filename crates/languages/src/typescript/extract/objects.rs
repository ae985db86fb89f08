//! Object literals, and the keys that name members.

use codefathom_model::{DeclId, DeclKind, Flags, NodeId};
use oxc_ast::ast::{
    Expression, ObjectExpression, ObjectProperty, ObjectPropertyKind, PropertyKey, PropertyKind,
};

use super::{Extractor, functions::Definable, span};
use crate::builder::{Items, Named};

impl Extractor<'_> {
    /// The name that `key` gives a member, if it is fixed.
    pub(super) fn key(&mut self, key: &PropertyKey<'_>, computed: bool) -> Option<Named> {
        let at = span(key);
        match key {
            PropertyKey::StaticIdentifier(name) => Some(self.out.named(&name.name, at.start)),
            PropertyKey::StringLiteral(name) => Some(self.out.named(&name.value, at.start + 1)),
            PropertyKey::PrivateIdentifier(_) | PropertyKey::NumericLiteral(_) => {
                Some(self.out.named(at.text(self.text), at.start))
            }
            _ => {
                let key = key.as_expression().filter(|_| computed)?;
                self.expression(key);
                // A symbol, such as `[Symbol.iterator]`, names its member as it is written.
                let is_path = matches!(
                    key,
                    Expression::Identifier(_) | Expression::StaticMemberExpression(_)
                );
                let bracketed = format!("[{}]", at.text(self.text));
                is_path.then(|| self.out.named(&bracketed, at.start.saturating_sub(1)))
            }
        }
    }

    /// Whether the data in an object or structural type written here is worth listing: it is, in
    /// the direct value of a listed variable, alias or field.
    pub(super) fn lists_fields(&self, object_start: u32) -> bool {
        let owner = &self.out.outline[self.out.owner];
        let is_holder = matches!(
            owner.kind,
            DeclKind::Constant | DeclKind::Variable | DeclKind::TypeAlias | DeclKind::Field
        );
        let between =
            || codefathom_model::Span::new(owner.name_start, object_start).text(self.text);
        is_holder && owner.is_symbol() && {
            let is_in_list =
                |it: char| it == '[' || (it == '{' && owner.kind != DeclKind::TypeAlias);
            !between().contains(is_in_list)
        }
    }

    pub(super) fn object(&mut self, object: &ObjectExpression<'_>) -> NodeId {
        let is_listed = self.lists_fields(object.span.start);
        let decl = self.out.add_anonymous(DeclKind::Object, span(object));
        let mut spreads = Items::new();
        self.under(decl, |this| {
            let last_spread = object.properties.iter().rposition(ObjectPropertyKind::is_spread);
            for (position, entry) in object.properties.iter().enumerate() {
                match entry {
                    ObjectPropertyKind::ObjectProperty(it) => {
                        let property = this.property(decl, it, is_listed);
                        this.out
                            .decl(property)
                            .flags
                            .set(Flags::FALLBACK, Some(position) < last_spread);
                    }
                    // A later spread overrides an earlier one.
                    ObjectPropertyKind::SpreadProperty(it) => {
                        spreads.insert(0, this.expression(&it.argument))
                    }
                }
            }
        });
        if !spreads.is_empty() {
            self.out.shape(decl).bases = self.out.list(&spreads);
        }
        self.out.in_place(decl)
    }

    pub(super) fn property(
        &mut self,
        object: DeclId,
        property: &ObjectProperty<'_>,
        is_listed: bool,
    ) -> DeclId {
        let definable = Definable::of(&property.value);
        let kind = match property.kind {
            PropertyKind::Get => DeclKind::Getter,
            PropertyKind::Set => DeclKind::Setter,
            PropertyKind::Init => definable.map_or(DeclKind::Field, |value| value.kind(true)),
        };
        let flags = if is_listed || definable.is_some() { Flags::empty() } else { Flags::LOCAL };
        let name = self.key(&property.key, property.computed);
        let (decl, doc) = self.add_keyed(object, kind, name, span(property), flags);
        if let Some(definable) = definable {
            self.define(decl, definable, doc);
            return decl;
        }
        self.out.cut_signature(decl, span(&property.key).end);
        self.under(decl, |this| {
            this.out.definition(decl).written = this.documented_type(doc);
            let value = this.expression(&property.value);
            this.out.initialize(decl, value);
        });
        self.note_wrapped_function(decl, &property.value);
        decl
    }
}

//! JSX. A component's tag is a call that passes its attributes as one object.

use codefathom_model::{DeclKind, Flags, Literal, NodeId, Role, Space};
use oxc_ast::ast::{
    JSXAttributeItem, JSXAttributeValue, JSXChild, JSXElement, JSXElementName,
    JSXExpressionContainer, JSXMemberExpression, JSXMemberExpressionObject, JSXOpeningElement,
};

use super::{Extractor, span};
use crate::builder::Items;

impl Extractor<'_> {
    pub(super) fn element(&mut self, element: &JSXElement<'_>) -> NodeId {
        let tag = &element.opening_element;
        if !self.out.descend() {
            return self.out.unknown(span(element));
        }
        let component = match &tag.name {
            JSXElementName::IdentifierReference(it) => {
                Some(self.out.name(span(&**it), &it.name, Role::Jsx, Space::Value))
            }
            JSXElementName::MemberExpression(it) => Some(self.tag_member(it, Role::Jsx)),
            _ => None,
        };
        match component {
            Some(component) => {
                let arguments = self.type_arguments(tag.type_arguments.as_deref());
                let component = self.out.apply(span(&tag.name), component, &arguments);
                let props = self.props(tag);
                self.out.call(span(&**tag), component, &[props], false);
            }
            None => tag.attributes.iter().for_each(|attribute| _ = self.attribute_value(attribute)),
        }
        self.children(&element.children);
        self.out.ascend();
        self.out.unknown(span(element))
    }

    fn tag_member(&mut self, member: &JSXMemberExpression<'_>, role: Role) -> NodeId {
        let object = match &member.object {
            JSXMemberExpressionObject::IdentifierReference(it) => {
                self.out.name(span(&**it), &it.name, Role::Read, Space::Value)
            }
            JSXMemberExpressionObject::MemberExpression(it) => self.tag_member(it, Role::Read),
            JSXMemberExpressionObject::ThisExpression(it) => self.this(span(&**it)),
        };
        self.out.member(span(member), object, &member.property.name, role, Space::Value)
    }

    fn props(&mut self, tag: &JSXOpeningElement<'_>) -> NodeId {
        let object = self.out.add_anonymous(DeclKind::Object, span(tag));
        let mut spreads = Items::new();
        self.under(object, |this| {
            for attribute in &tag.attributes {
                let JSXAttributeItem::Attribute(named) = attribute else {
                    spreads.insert(0, this.attribute_value(attribute));
                    continue;
                };
                let name = this.out.named(span(&named.name).text(this.text), named.span.start);
                let field = this.out.add(DeclKind::Field, name, span(attribute), Flags::LOCAL);
                this.out.add_member(object, field, false);
                let value = this.attribute_value(attribute);
                this.out.initialize(field, value);
            }
        });
        if !spreads.is_empty() {
            self.out.shape(object).bases = self.out.list(&spreads);
        }
        self.out.in_place(object)
    }

    fn attribute_value(&mut self, attribute: &JSXAttributeItem<'_>) -> NodeId {
        let value = match attribute {
            JSXAttributeItem::SpreadAttribute(spread) => return self.expression(&spread.argument),
            JSXAttributeItem::Attribute(named) => &named.value,
        };
        let node = match value {
            Some(JSXAttributeValue::StringLiteral(it)) => {
                Some(self.out.string(span(&**it), &it.value))
            }
            Some(JSXAttributeValue::ExpressionContainer(it)) => self.contained(it),
            Some(JSXAttributeValue::Element(it)) => Some(self.element(it)),
            Some(JSXAttributeValue::Fragment(it)) => {
                self.children(&it.children);
                None
            }
            None => Some(self.out.literal(span(attribute), Literal::Boolean(true))),
        };
        node.unwrap_or_else(|| self.out.unknown(span(attribute)))
    }

    fn contained(&mut self, container: &JSXExpressionContainer<'_>) -> Option<NodeId> {
        container.expression.as_expression().map(|value| self.expression(value))
    }

    pub(super) fn children(&mut self, children: &[JSXChild<'_>]) {
        for child in children {
            match child {
                JSXChild::Element(it) => _ = self.element(it),
                JSXChild::Fragment(it) => self.children(&it.children),
                JSXChild::ExpressionContainer(it) => _ = self.contained(it),
                JSXChild::Spread(it) => _ = self.expression(&it.expression),
                JSXChild::Text(_) => {}
            }
        }
    }
}

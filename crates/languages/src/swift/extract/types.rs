//! Written types and generics.

use codefathom_model::{Builtin, DeclId, Expr, Literal, NodeId, Role, Space, Span};

use super::{Extractor, after};
use crate::{
    builder::Items,
    syntax::{Lower, Node},
};

/// The requirements of the `where` clause of `declaration`.
pub(super) fn requirements(declaration: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    let clause = declaration.child("type_constraints");
    clause.into_iter().flat_map(Node::children).filter_map(Node::first)
}

impl<'t> Extractor {
    pub(super) fn annotation(&mut self, node: Node<'t>, role: Role) -> Option<NodeId> {
        match node.kind() {
            "user_type" => self.path(node, role),
            "type_identifier" => self.type_name(node, role),
            "optional_type"
            | "opaque_type"
            | "existential_type"
            | "type_annotation"
            | "tuple_type_item"
            | "inheritance_specifier"
            | "type_pack_expansion"
            | "type_parameter_pack" => {
                self.written_as(node.children().filter(|it| it.kind() != "?").last(), role)
            }
            "array_type" | "dictionary_type" => {
                let items = self.types(node.children());
                let is_array = node.kind() == "array_type";
                self.builtin(
                    node,
                    if is_array { Builtin::List } else { Builtin::Dictionary },
                    &items,
                )
            }
            "tuple_type" => match *self.types(node.children()) {
                [] => self.literal(node, Literal::Nothing),
                [only] => Some(only),
                ref items => self.builtin(node, Builtin::Tuple, items),
            },
            "protocol_composition_type" => {
                let parts = self.types_as(node.children(), role);
                self.all_of(node.span(), &parts)
            }
            "metatype" => {
                let instance = self.written(node.first())?;
                Some(self.node(node, Expr::ClassOf(instance)))
            }
            "function_type" => {
                Some(self.signature_type(node, node.inside("params"), after(node, "->")))
            }
            _ => None,
        }
    }

    fn type_name(&mut self, name: Node<'t>, role: Role) -> Option<NodeId> {
        match name.text() {
            "_" => None,
            "Self" => Some(self.this(name)),
            "Void" | "Never" => self.literal(name, Literal::Nothing),
            _ => Some(self.name(name, role, Space::Type)),
        }
    }

    /// `A.B<C>.D`, whose last name has `role`.
    fn path(&mut self, node: Node<'t>, role: Role) -> Option<NodeId> {
        let last = node.children().filter(|it| it.kind() == "type_identifier").last()?.span();
        let mut written = None;
        for part in node.children() {
            let role = if part.span() == last { role } else { Role::Type };
            let span = Span::new(node.span().start, part.span().end);
            written = match (written, part.kind(), part.text()) {
                (None, ..) => Some(self.type_name(part, role)?),
                (Some(generic), "type_arguments", _) => {
                    let arguments = self.types(part.children());
                    Some(self.out.apply(span, generic, &arguments))
                }
                (Some(instance), _, "Type" | "Protocol") => {
                    Some(self.out.node(span, Expr::ClassOf(instance)))
                }
                (Some(outer), ..) => Some(self.member(outer, part, role, Space::Type)),
            };
        }
        written
    }

    /// Declares the type parameters of `node`, bounded also by its `where` clause.
    pub(super) fn generics(&mut self, node: Node<'t>) -> Items<DeclId> {
        let listed = node.child("type_parameters").into_iter().flat_map(Node::children);
        let listed = listed.filter_map(|it| {
            let pack = it.child("type_parameter_pack").and_then(Node::first);
            Some((it.child("type_identifier").or(pack)?, after(it, ":")))
        });
        let decls = self.type_parameters(listed.clone().map(|it| it.0));
        let required: Items<_> = requirements(node)
            .filter_map(|it| Some((it.first()?.text(), self.written(it.children().last())?)))
            .collect();
        for (&decl, (name, bound)) in decls.iter().zip(listed) {
            let further = required.iter().filter(|it| it.0 == name.text()).map(|it| it.1);
            let bounds: Items<_> = self.written(bound).into_iter().chain(further).collect();
            self.out.definition(decl).written = self.all_of(name.span(), &bounds);
        }
        decls
    }
}

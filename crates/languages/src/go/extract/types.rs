//! Type declarations and written types. A pointer has the type of what it points to.

use codefathom_model::{Builtin, DeclId, DeclKind, Expr, Flags, Key, NodeId, Role, Space};

use super::{Extractor, declarations::visibility};
use crate::{
    builder::Items,
    syntax::{Lower, Node},
};

impl<'t> Extractor {
    pub(super) fn type_spec(&mut self, spec: Node<'t>, whole: Node<'t>) -> Option<()> {
        let (name, written) = (spec.field("name")?, spec.field("type")?);
        let (kind, flags) = match (spec.kind(), written.kind()) {
            ("type_alias", _) => (DeclKind::TypeAlias, Flags::empty()),
            (_, "struct_type") => (DeclKind::Class, Flags::OTHER_WORD),
            (_, "interface_type") => (DeclKind::Interface, Flags::STRUCTURAL),
            _ => (DeclKind::Class, Flags::empty()),
        };
        let decl = self.declare(kind, name, whole, flags | visibility(name));
        if !flags.is_empty() {
            self.out.decl(decl).signature.end = written.tokens().next()?.span().end;
        }
        self.within(decl, |this| {
            this.generics(spec);
            if !flags.is_empty() {
                return this.members(decl, written, Flags::empty());
            }
            let underlying = this.written(Some(written));
            match (kind, underlying.map(|it| this.out.expr(it))) {
                (DeclKind::TypeAlias, _) => this.out.definition(decl).written = underlying,
                (_, Some(Expr::Decl(signature))) => {
                    this.out.add_member_as(decl, Key::CALL, signature, false)
                }
                _ => this.set_bases(decl, underlying.as_slice()),
            }
        });
        Some(())
    }

    /// The fields of a struct or the methods of an interface, and what either embeds.
    fn members(&mut self, owner: DeclId, written: Node<'t>, flags: Flags) {
        let mut embedded = Items::new();
        for member in written.child("field_declaration_list").unwrap_or(written).children() {
            match (member.kind(), member.field("name")) {
                ("method_elem", Some(name)) => {
                    let decl = self.declare(
                        DeclKind::Method,
                        name,
                        member,
                        visibility(name) | Flags::ABSTRACT,
                    );
                    self.function(decl, member);
                }
                ("field_declaration", Some(_)) => {
                    let written = self.written(member.field("type"));
                    for name in member.fields("name") {
                        let decl =
                            self.declare(DeclKind::Field, name, member, visibility(name) | flags);
                        self.define(decl, written, None);
                    }
                }
                ("field_declaration", None) => embedded.extend(self.embedded_field(member, flags)),
                _ => embedded.extend(self.written_as(Some(member), Role::Extends)),
            }
        }
        self.set_bases(owner, &embedded);
    }

    /// An embedded type is also a field, named after it.
    fn embedded_field(&mut self, field: Node<'t>, flags: Flags) -> Option<NodeId> {
        let written = self.written_as(field.field("type"), Role::Extends);
        let mut name = field.field("type")?;
        while let Some(inner) = name.field("name").or(name.field("type")) {
            name = inner;
        }
        let decl = self.declare(DeclKind::Field, name, field, visibility(name) | flags);
        self.define(decl, written, None);
        written
    }

    pub(super) fn any_type(&mut self, node: Node<'t>, role: Role) -> Option<NodeId> {
        let mut generic = |builtin, fields: &[&'static str]| {
            let arguments = self.types(fields.iter().filter_map(|it| node.field(it)));
            self.builtin(node, builtin, &arguments)
        };
        match node.kind() {
            "slice_type" | "implicit_length_array_type" => generic(Builtin::List, &["element"]),
            "map_type" => generic(Builtin::Dictionary, &["key", "value"]),
            "channel_type" => generic(Builtin::Generator, &["value"]),
            "array_type" => {
                let array = generic(Builtin::List, &["element"]);
                self.visit(node.field("length"));
                array
            }
            "type_identifier" if node.text() == "any" => None,
            "type_identifier" | "identifier" => Some(self.name(
                node,
                role,
                if role == Role::Call { Space::Any } else { Space::Type },
            )),
            "qualified_type" => {
                let package = self.name(node.field("package")?, Role::Read, Space::Any);
                Some(self.member(package, node.field("name")?, role, Space::Any))
            }
            "generic_type" => {
                let generic = self.written_as(node.field("type"), role)?;
                let arguments = self.types(node.inside("type_arguments"));
                Some(self.out.apply(node.span(), generic, &arguments))
            }
            "pointer_type" | "parenthesized_type" | "negated_type" | "type_elem"
            | "type_constraint" => {
                let all = self.types_as(node.children(), role);
                all.first().copied().filter(|_| all.len() == 1)
            }
            "function_type" => {
                let decl = self.out.add_anonymous(DeclKind::Signature, node.span());
                self.function(decl, node);
                Some(self.node(node, Expr::Decl(decl)))
            }
            "interface_type" if node.first().is_none() => None,
            "struct_type" | "interface_type" => {
                let decl = self.out.add_anonymous(DeclKind::Object, node.span());
                self.out.decl(decl).flags |= Flags::WRITTEN;
                self.within(decl, |this| this.members(decl, node, Flags::LOCAL));
                Some(self.node(node, Expr::Decl(decl)))
            }
            kind if kind.ends_with("_type") => None,
            _ => self.visit_as(node, role),
        }
    }
}

//! Qualified names, written types, classes and enumerations.

use codefathom_model::{DeclId, DeclKind, Expr, Flags, ImportKind, Literal, NodeId, Role, Space};

use super::Extractor;
use crate::{
    c::STANDARD_NAMESPACE,
    syntax::{Lower, Node},
};

/// The prelude's name for an arithmetic type. Types that overloads seldom tell apart share one.
fn arithmetic(written: &str) -> &'static str {
    let has = |part| written.contains(part);
    match written {
        "bool" => "_bool",
        "char" => "_char",
        _ if has("double") || has("float") => "_double",
        _ if has("long") || has("64") || has("size_t") || has("ptr") => "_long",
        _ if has("unsigned") || has("uint32") => "_unsigned",
        _ => "_int",
    }
}

impl<'t> Extractor<'t> {
    /// A name that may be qualified and have template arguments, alone or as a member of `object`.
    pub(super) fn path(
        &mut self,
        mut object: Option<NodeId>,
        mut node: Node<'t>,
        role: Role,
        space: Space,
    ) -> Option<NodeId> {
        while node.kind() == "qualified_identifier" {
            object = Some(match node.field("scope") {
                Some(scope) => self.path(object, scope, Role::Type, Space::Type)?,
                None => self.global_namespace(node),
            });
            node = node.fields("name").last()?;
        }
        match node.kind() {
            "template_function" | "template_method" | "template_type" => {
                let generic = self.path(object, node.field("name")?, role, space)?;
                let arguments = self.types(node.inside("arguments"));
                Some(self.out.apply(node.span(), generic, &arguments))
            }
            "nested_namespace_specifier" => node
                .children()
                .try_fold(object, |outer, it| self.path(outer, it, role, space).map(Some))?,
            "dependent_name" => self.path(object, node.first()?, role, space),
            "decltype" => self.written(Some(node)),
            _ if node.text() == "std" && object.is_none() => {
                let import = self.out.import(STANDARD_NAMESPACE, node.span(), ImportKind::Implied);
                Some(self.out.module(import))
            }
            _ => Some(match object {
                Some(object) => self.member(object, node, role, space),
                None => self.name(node, role, space),
            }),
        }
    }

    pub(super) fn any_type(&mut self, node: Node<'t>, role: Role) -> Option<NodeId> {
        match node.kind() {
            "type_identifier" | "qualified_identifier" | "template_type" => {
                self.path(None, node, role, Space::Type)
            }
            "primitive_type" if node.text() == "void" => self.literal(node, Literal::Nothing),
            "primitive_type" | "sized_type_specifier" => {
                Some(self.keyword(node, arithmetic(node.text())))
            }
            "type_descriptor" => {
                let base = self.written_as(node.field("type"), role);
                self.declarator(node.field("declarator"), base).written
            }
            "struct_specifier" | "union_specifier" | "class_specifier" | "enum_specifier" => {
                self.class(node, None)
            }
            "dependent_type" | "trailing_return_type" => self.written_as(node.first(), role),
            "decltype" => {
                let value = self.visit(node.first())?;
                Some(self.node(node, Expr::TypeOf(value)))
            }
            "placeholder_type_specifier" | "macro_type_specifier" => None,
            _ => self.visit([node]).and(None),
        }
    }

    /// A class, struct, union or enumeration, or a mention of one. One without a name takes that
    /// of its `typedef`.
    pub(super) fn class(
        &mut self,
        node: Node<'t>,
        typedef: Option<(Node<'t>, Node<'t>)>,
    ) -> Option<NodeId> {
        let Some(body) = node.field("body") else {
            return self.path(None, node.field("name")?, Role::Type, Space::Tag);
        };
        let kind = if node.kind() == "enum_specifier" { DeclKind::Enum } else { DeclKind::Class };
        let is_struct = matches!(node.kind(), "struct_specifier" | "union_specifier");
        let flags = self.visibility() | if is_struct { Flags::OTHER_WORD } else { Flags::empty() };
        let outer = self.out.owner;
        // In C a struct inside another is no member of it.
        if !self.is_cpp && !self.out.in_function() {
            self.out.owner = self.holder;
        }
        let around = self.out.owner;
        let (name, whole) = node.field("name").map(|it| (it, node)).or(typedef).unzip();
        let decl = match name.and_then(|name| self.qualified_declaration(name)) {
            Some(name) => self.declare(kind, name, whole.unwrap_or(node), flags),
            None => self.out.add_anonymous(kind, node.span()),
        };
        self.out.owner = outer;
        self.out.decl(decl).signature.end = body.span().start;
        let is_private = node.kind() == "class_specifier";
        let access = std::mem::replace(
            &mut self.access,
            if is_private { Flags::PRIVATE } else { Flags::empty() },
        );
        self.within(decl, |this| {
            this.generics(decl);
            this.out.owner = around;
            let listed = node.child("base_class_clause").into_iter().flat_map(Node::children);
            let bases =
                this.types_as(listed.filter(|it| it.kind() != "access_specifier"), Role::Extends);
            this.set_bases(decl, &bases);
            this.out.owner = decl;
            match kind {
                DeclKind::Enum => this.enumerators(
                    body,
                    Some(around).filter(|_| node.child("class").or(node.child("struct")).is_none()),
                ),
                _ => _ = this.visit(body.children()),
            }
        });
        self.access = access;
        Some(self.node(node, Expr::Decl(decl)))
    }

    /// Unless the enumeration is scoped, its constants are also members of what is `around` it.
    fn enumerators(&mut self, body: Node<'t>, around: Option<DeclId>) {
        for enumerator in body.children() {
            let Some(name) = enumerator.field("name").filter(|_| enumerator.kind() == "enumerator")
            else {
                continue;
            };
            let decl = self.declare(DeclKind::EnumMember, name, enumerator, Flags::EXPORTED);
            around.into_iter().for_each(|around| self.out.add_member(around, decl, false));
            self.visit(enumerator.field("value"));
        }
    }

    /// Declares the parameters of the pending `template <…>`, for `decl`.
    pub(super) fn generics(&mut self, decl: DeclId) {
        let Some(template) = self.template.take() else { return };
        let (types, values): (Vec<_>, Vec<_>) =
            template.inside("parameters").partition(|it| it.kind().contains("type_parameter"));
        let names = types.iter().filter_map(|it| it.field("name").or(it.child("type_identifier")));
        self.type_parameters(names);
        for name in values.into_iter().filter_map(|it| it.field("declarator")) {
            self.local(name, None, None);
        }
        let whole = self.out.decl(decl);
        (whole.span.start, whole.signature.start) = (template.span().start, template.span().start);
        whole.doc = template.tree.comments_above(template.span().start);
    }
}

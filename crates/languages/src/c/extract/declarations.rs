//! Variables, aliases and namespaces.

use codefathom_model::{DeclKind, Flags, NodeId, Role, Scope, Space};

use super::{Extractor, constructions::constructor_arguments, declarators::name_of};
use crate::{
    builder::Items,
    syntax::{Lower, Node},
};

pub(super) fn has_word(node: Node<'_>, word: &str) -> bool {
    node.tokens().take_while(|it| it.role() != "declarator").any(|it| it.text() == word)
}

impl<'t> Extractor<'t> {
    pub(super) fn declaration(&mut self, node: Node<'t>) -> Option<NodeId> {
        match node.kind() {
            "declaration"
            | "field_declaration"
            | "function_definition"
            | "parameter_declaration" => {
                let outer = self.out.owner;
                self.scoped_if(!self.out.in_function(), |this| this.declarators(node));
                self.out.owner = outer;
            }
            "type_definition" | "alias_declaration" => self.alias(node)?,
            "template_declaration" => {
                self.template = Some(node);
                self.visit(node.children().filter(|it| it.role() != "parameters"));
                self.template = None;
            }
            "namespace_definition" => self.namespace(node)?,
            "using_declaration" | "namespace_alias_definition" => self.using(node)?,
            "access_specifier" => {
                self.access = match node.text() {
                    "private" => Flags::PRIVATE,
                    "protected" => Flags::PROTECTED,
                    _ => Flags::empty(),
                }
            }
            "field_initializer" => _ = self.field_initializer(node),
            "friend_declaration" => {
                // A friend that is defined here is the namespace's.
                let class = std::mem::replace(&mut self.out.owner, self.holder);
                self.visit(node.child("function_definition"));
                self.out.owner = class;
            }
            "attribute_specifier" | "attribute_declaration" | "goto_statement" => {}
            _ => return self.otherwise(node),
        }
        None
    }

    fn scoped_if(&mut self, is_scoped: bool, lower: impl FnOnce(&mut Self)) {
        if is_scoped { self.scoped(lower) } else { lower(self) }
    }

    fn declarators(&mut self, node: Node<'t>) {
        let first = node.field("declarator").map(name_of);
        if let Some((Some(name), Some(declarator))) =
            first.filter(|_| node.kind() == "function_definition")
        {
            self.function(node, name, declarator, node.field("declarator"));
            return;
        }
        if let (Some((name, None)), Some(body)) = (first, node.field("body")) {
            // `TEST(name) { … }`, which declares something other than `name`.
            let decl = self.add(DeclKind::Function, name.unwrap_or(node), node, Flags::PRIVATE);
            return self.in_function(decl, |this| _ = this.visit([body]));
        }
        let is_prototype = |this: &Self, function: Option<Node<'t>>| {
            function.is_some() && !(this.is_cpp && this.out.in_function())
        };
        let mut base = None;
        if !first.is_some_and(|it| is_prototype(self, it.1)) {
            let constructs = self.is_cpp
                && node.fields("declarator").nth(1).is_none()
                && node.field("declarator").and_then(constructor_arguments).is_some();
            base = self
                .written_as(node.field("type"), if constructs { Role::New } else { Role::Type });
        }
        for declarator in node.fields("declarator") {
            match name_of(declarator) {
                (Some(name), Some(function)) if is_prototype(self, Some(function)) => {
                    _ = self.function(node, name, function, Some(declarator))
                }
                _ => _ = self.variable(node, declarator, base),
            }
        }
        // The members of a nameless union or struct are those of the one around it.
        if let (None, Some(inner), "field_declaration") = (first, base, node.kind())
            && node
                .field("type")
                .is_some_and(|it| it.field("name").is_none() && it.kind() != "enum_specifier")
        {
            self.add_base(self.out.owner, inner);
        }
        self.visit(node.field("body"));
    }

    pub(super) fn linkage(&self, node: Node<'t>) -> Flags {
        let in_class = self.out.outline[self.out.owner].kind == DeclKind::Class;
        match (has_word(node, "static"), in_class) {
            (true, true) => self.access | Flags::STATIC,
            (true, false) => Flags::PRIVATE,
            _ => self.visibility(),
        }
    }

    pub(super) fn visibility(&self) -> Flags {
        if self.access.is_empty() { Flags::EXPORTED } else { self.access }
    }

    fn variable(
        &mut self,
        node: Node<'t>,
        declarator: Node<'t>,
        base: Option<NodeId>,
    ) -> Option<()> {
        let declared = self.declarator(Some(declarator), base);
        let name = self.qualified_declaration(declared.name?)?;
        let list = constructor_arguments(declarator)
            .filter(|_| self.is_cpp && node.fields("declarator").nth(1).is_none());
        let value = match base.zip(list) {
            Some((class, list)) => self.construction(class, list),
            None => {
                for argument in declared.function.into_iter().flat_map(|it| it.inside("parameters"))
                {
                    self.argument(argument);
                }
                let shared =
                    || node.head().find(|it| matches!(it.role(), "default_value" | "value"));
                let given = declared.value.or_else(shared);
                self.initializer(given, declared.written)
            }
        };
        if name.kind() == "structured_binding_declarator" {
            self.locals(name, None, value);
            return None;
        }
        let in_class = self.out.outline[self.out.owner].kind == DeclKind::Class;
        let mut flags = self.linkage(node);
        flags.set(Flags::READ_ONLY, has_word(node, "const"));
        let is_smart = node
            .field("type")
            .is_some_and(|it| it.text().contains("ptr") || it.text().contains("shared"));
        flags.set(Flags::POINTER, is_smart || declarator.text().starts_with(['*', '&']));
        flags.set(Flags::BODILESS, has_word(node, "extern") && declared.value.is_none());
        let decl = self.declare(
            if in_class { DeclKind::Field } else { DeclKind::Variable },
            name,
            node,
            flags,
        );
        self.define(decl, declared.written, value);
        Some(())
    }

    /// The last part of a declaration's name. If it is qualified, the owner becomes a block that
    /// adds to what qualifies it.
    pub(super) fn qualified_declaration(&mut self, name: Node<'t>) -> Option<Node<'t>> {
        let (mut last, mut scopes) = (name, Items::new());
        while last.kind() == "qualified_identifier" {
            scopes.extend(last.field("scope"));
            last = last.fields("name").last()?;
        }
        if let Some(&innermost) = scopes.last() {
            let block = self.add(
                DeclKind::Extension,
                innermost.field("name").unwrap_or(innermost),
                name,
                Flags::empty(),
            );
            let outer = std::mem::replace(&mut self.out.owner, block);
            if innermost.kind() == "template_type" {
                self.generics(block);
            }
            self.out.owner = outer;
            let written = scopes.into_iter().try_fold(None, |object, scope| {
                self.path(object, scope, Role::Type, Space::Type).map(Some)
            });
            self.out.definition(block).written = written.flatten();
            self.share(block, Scope::Type);
            self.out.owner = block;
        }
        Some(last.field("name").filter(|_| last.kind().starts_with("template")).unwrap_or(last))
    }

    fn alias(&mut self, node: Node<'t>) -> Option<()> {
        if let Some(name) = node.field("name") {
            let decl = self.declare(DeclKind::TypeAlias, name, node, self.visibility());
            return self.within(decl, |this| {
                this.generics(decl);
                this.out.definition(decl).written = this.written(node.field("type"));
                Some(())
            });
        }
        let written = node.field("type")?;
        let is_nameless = written.field("body").is_some() && written.field("name").is_none();
        let own_name = node.field("declarator").filter(|it| is_nameless && it.first().is_none());
        let base = if own_name.is_some() {
            self.class(written, own_name.map(|it| (it, node)))
        } else {
            self.written(Some(written))
        };
        for declarator in node.fields("declarator").skip(usize::from(own_name.is_some())) {
            let declared = self.declarator(Some(declarator), base);
            let Some(name) = declared.name else { continue };
            let decl = self.declare(DeclKind::TypeAlias, name, node, self.visibility());
            if let Some(body) = written.field("body") {
                self.out.decl(decl).signature.end = body.span().start;
            }
            self.out.definition(decl).written = declared
                .function
                .map(|it| self.function_type(it, declared.written))
                .or(declared.written);
        }
        Some(())
    }

    fn namespace(&mut self, node: Node<'t>) -> Option<()> {
        let outer = (self.out.owner, self.holder, self.access, self.namespace.len());
        let written = node.field("name").filter(|_| node.child("inline").is_none());
        if node.field("name").is_none() {
            self.access = Flags::PRIVATE;
        }
        let mut pending = Vec::from_iter(written);
        while let Some(name) = pending.pop() {
            if name.kind() == "nested_namespace_specifier" {
                pending.extend(name.children().collect::<Vec<_>>().into_iter().rev());
                continue;
            }
            self.holder = self.add(DeclKind::Namespace, name, node, Flags::EXPORTED);
            self.out.owner = self.holder;
            self.namespace += if self.namespace.is_empty() { "" } else { "." };
            self.namespace += name.text();
            self.share_as_package(self.holder, &self.namespace.clone());
        }
        self.visit(node.inside("body"));
        (self.out.owner, self.holder, self.access) = (outer.0, outer.1, outer.2);
        self.namespace.truncate(outer.3);
        Some(())
    }

    fn using(&mut self, node: Node<'t>) -> Option<()> {
        let (target, owner) = (node.children().last()?, self.out.owner);
        let named = self.path(None, target, Role::Import, Space::Any)?;
        if node.kind() == "using_declaration" && node.child("namespace").is_some() {
            self.add_base(owner, named);
        } else if self.out.outline[owner].kind != DeclKind::Class {
            let last = std::iter::successors(Some(target), |it| it.fields("name").last()).last()?;
            let name = self.named(node.field("name").unwrap_or(last));
            let alias = self.out.alias(name, node.span(), named);
            self.out.add_member(owner, alias, false);
        }
        Some(())
    }
}

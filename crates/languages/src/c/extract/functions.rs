//! Functions, methods and the test cases that macros declare.

use codefathom_model::{DeclKind, Flags, Key, Role, Space};

use super::{Extractor, declarations::has_word};
use crate::{
    static_rules::CONSTRUCTOR,
    syntax::{Lower, Node},
};

impl<'t> Extractor<'t> {
    pub(super) fn function(
        &mut self,
        node: Node<'t>,
        name: Node<'t>,
        function: Node<'t>,
        declarator: Option<Node<'t>>,
    ) -> Option<()> {
        let is_plain =
            self.out.outline[self.out.owner].kind != DeclKind::Class && name.kind() == "identifier";
        if is_plain && self.is_cpp && node.field("type").is_none() {
            return self.test_case(node, function);
        }
        let flags = self.linkage(node);
        let name = self.qualified_declaration(name)?;
        let owner = self.out.owner;
        let is_member =
            matches!(self.out.outline[owner].kind, DeclKind::Class | DeclKind::Extension);
        let kind = match is_member {
            true if name.text() == self.out.outline.name_of(owner) => DeclKind::Constructor,
            true => DeclKind::Method,
            false => DeclKind::Function,
        };
        let decl = self.add(kind, name, node, flags);
        if name.kind().starts_with("operator") {
            let spelled: String = name.text().split('(').next()?.split_whitespace().collect();
            self.out.decl(decl).name =
                self.out.intern(if spelled == "operator" { "operator()" } else { &spelled });
        }
        let own = self.out.decl(decl);
        own.flags.set(Flags::BODILESS, node.kind() != "function_definition");
        own.flags.set(Flags::READ_ONLY, has_word(node, "const"));
        own.flags.set(Flags::KEEPS_RECEIVER, function.children().any(|it| it.text() == "const"));
        own.flags.set(Flags::EXPLICIT, has_word(node, "explicit"));
        own.flags.set(
            Flags::ABSTRACT,
            node.field("default_value").or(node.child("pure_virtual_clause")).is_some(),
        );
        own.signature.end = declarator?.span().end;
        // A prototype inside a function still declares what the whole program shares.
        let holder = if self.out.outline[owner].kind.is_function() { self.holder } else { owner };
        match (kind, self.out.outline.name_of(decl)) {
            _ if node.child("delete_method_clause").is_some() => {}
            (DeclKind::Constructor, _) => self.out.add_member_as(holder, CONSTRUCTOR, decl, false),
            (_, "operator()") => self.out.add_member_as(holder, Key::CALL, decl, false),
            _ => self.out.add_member(holder, decl, false),
        }
        self.out.decl(decl).parent = Some(holder);
        self.in_function(decl, |this| {
            this.generics(decl);
            let base = this.written(node.field("type").or(name.field("type")));
            let result = this.declarator(declarator, base).written;
            this.header(decl, Some(function), result);
            this.visit(
                node.child("field_initializer_list")
                    .into_iter()
                    .chain(node.field("body"))
                    .chain(node.child("try_statement")),
            );
        });
        Some(())
    }

    /// `TEST_F(Fixture, Name) { … }` and its kin: a method of a subclass of the fixture, if any.
    fn test_case(&mut self, node: Node<'t>, function: Node<'t>) -> Option<()> {
        let (body, mut arguments) =
            (node.field("body")?, function.inside("parameters").filter_map(|it| it.field("type")));
        let (first, second) = (arguments.next(), arguments.next());
        let class = self.out.add_anonymous(DeclKind::Object, node.span());
        self.out.decl(class).kind = DeclKind::Class;
        if let Some(fixture) = first.filter(|_| second.is_some()) {
            let base = self.name(fixture, Role::Mention, Space::Type);
            self.set_bases(class, &[base]);
            (self.out.decl(class).name, self.out.decl(class).flags) =
                (self.out.intern(fixture.text()), Flags::LOCAL);
        }
        self.within(class, |this| {
            let decl = this.add(
                DeclKind::Method,
                second.or(first).or(function.field("declarator"))?,
                node,
                Flags::empty(),
            );
            this.in_function(decl, |this| _ = this.visit([body]));
            Some(())
        })
    }
}

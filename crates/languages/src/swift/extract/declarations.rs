//! Imports, types and extensions.

use std::mem;

use codefathom_model::{
    DeclId, DeclKind, Expr, Flags, ImportKind, NodeId, Role, Scope, Space, Span,
};

use super::{Extractor, after, bare, patterns::payload_name, types::requirements};
use crate::{
    builder::Items,
    static_rules::CONSTRUCTOR,
    syntax::{Lower, Node},
};

const ACCESS: Flags = Flags::EXPORTED.union(Flags::PRIVATE);

/// The types that an enumeration's raw values usually have, which are no supertypes of it.
const RAW_TYPES: [&str; 7] = ["String", "Int", "UInt", "Character", "Double", "Float", "CGFloat"];

fn modifiers(node: Node<'_>) -> impl Iterator<Item = Node<'_>> + Clone {
    let wrapped = node.head().filter(|it| it.kind() == "modifiers").flat_map(Node::children);
    node.head().filter(|it| it.kind() == "attribute").chain(wrapped)
}

impl<'t> Extractor {
    pub(super) fn declaration(&mut self, node: Node<'t>) -> Option<NodeId> {
        match node.kind() {
            "import_declaration" => self.import(node)?,
            "protocol_declaration" => self.nominal(node, DeclKind::Interface, Flags::empty())?,
            "class_declaration" => match node.field("declaration_kind")?.kind() {
                "extension" => self.extension(node)?,
                "enum" => self.nominal(node, DeclKind::Enum, Flags::empty())?,
                "struct" => self.nominal(node, DeclKind::Class, Flags::OTHER_WORD)?,
                _ => self.nominal(node, DeclKind::Class, Flags::empty())?,
            },
            "typealias_declaration" | "associatedtype_declaration" => {
                let name = node.child("type_identifier")?;
                let decl = self.add_member(DeclKind::TypeAlias, name, node, Flags::empty());
                self.within(decl, |this| {
                    this.generics(node);
                    let [bound, meaning] = [":", "="].map(|it| this.written(after(node, it)));
                    this.out.definition(decl).written = bound.or(meaning);
                });
            }
            "enum_entry" => self.cases(node),
            _ => return self.code_member(node),
        }
        None
    }

    fn import(&mut self, node: Node<'t>) -> Option<()> {
        let module = node.child("identifier")?.first()?;
        let import = self.out.import(module.text(), node.span(), ImportKind::Glob);
        let module = self.out.module(import);
        self.add_base(DeclId::MODULE, module);
        Some(())
    }

    pub(super) fn flags(&self, node: Node<'t>) -> Flags {
        let (mut flags, mut access) = (Flags::empty(), self.access);
        let bare = node.head().filter(|it| matches!(it.kind(), "async" | "class"));
        for word in modifiers(node).chain(bare) {
            match word.text() {
                "public" | "open" => access = Flags::EXPORTED,
                "private" | "fileprivate" => access = Flags::PRIVATE,
                "internal" | "package" => access = Flags::empty(),
                "static" | "class" if word.role().is_empty() => flags |= Flags::STATIC,
                "async" => flags |= Flags::ASYNC,
                _ => {}
            }
        }
        flags | access
    }

    /// Adds a member of the owner, or an item that is in scope in the whole of a function.
    pub(super) fn add_member(
        &mut self,
        kind: DeclKind,
        name: Node<'t>,
        node: Node<'t>,
        flags: Flags,
    ) -> DeclId {
        let owner = self.out.owner;
        let decl = self.add(kind, name, node, flags | self.flags(node));
        self.out.add_member(owner, decl, false);
        if kind == DeclKind::Constructor {
            self.out.add_member_as(owner, CONSTRUCTOR, decl, false);
        } else if self.out.outline[owner].kind == DeclKind::Extension
            && (kind.is_function() || kind.is_variable())
        {
            self.share(decl, Scope::Receivers);
        }
        if kind != DeclKind::Setter {
            self.attributes(decl, node);
        }
        decl
    }

    /// Records the attributes of `decl`, whose signature starts after those that lead.
    fn attributes(&mut self, decl: DeclId, node: Node<'t>) {
        let is_attribute = |it: &Node<'t>| it.kind() == "attribute";
        let all: Items<_> =
            modifiers(node).filter(is_attribute).filter_map(|it| self.attribute(it)).collect();
        self.out.set_decorators(decl, &all);
        if let Some(last) = modifiers(node).take_while(is_attribute).last() {
            let signature = &mut self.out.decl(decl).signature;
            signature.start = last.span().end.min(signature.end);
        }
    }

    fn attribute(&mut self, node: Node<'t>) -> Option<NodeId> {
        let name = node.first()?;
        let callee = self.written_as(Some(name), Role::Decorator)?;
        // The compiler's own attributes take words, and not expressions.
        let takes_values = name.text().starts_with(char::is_uppercase);
        let (mut arguments, mut label) = (Items::new(), None);
        let mut parts = node.tokens().skip(2).filter(|_| takes_values).peekable();
        while let Some(part) = parts.next() {
            if parts.next_if(|it| it.kind() == ":").is_some() {
                label = Some(part);
            } else if let Some(value) = self.visit([part]) {
                arguments.push(label.take().map_or(value, |it| self.labelled(bare(it), value)));
            }
        }
        self.call(node, callee, &arguments, false)
    }

    fn nominal(&mut self, node: Node<'t>, kind: DeclKind, flags: Flags) -> Option<()> {
        let (outer, body) = (self.out.owner, node.field("body")?);
        let decl = self.add_member(kind, node.field("name")?, node, flags);
        self.within(decl, |this| {
            // A protocol's `<Element>` only repeats its associated type.
            if body.child("associatedtype_declaration").is_none() {
                // Its extensions see them too.
                this.generics(node).into_iter().for_each(|it| this.out.add_member(decl, it, false));
            }
            // What a type extends is named from outside it.
            this.out.owner = outer;
            let bases = this.supertypes(node, kind);
            this.out.owner = decl;
            this.set_bases(decl, &bases);
            let own = this.out.outline[decl].flags;
            let access =
                if kind == DeclKind::Interface { own & Flags::EXPORTED } else { Flags::empty() };
            let first = this.out.outline.decls.len();
            this.members(body, access);
            if flags.contains(Flags::OTHER_WORD) && body.child("init_declaration").is_none() {
                this.memberwise_initializer(decl, first);
            }
        });
        Some(())
    }

    fn members(&mut self, body: Node<'t>, access: Flags) {
        let outer = mem::replace(&mut self.access, access);
        self.visit(body.children());
        self.access = outer;
    }

    fn supertypes(&mut self, node: Node<'t>, kind: DeclKind) -> Items<NodeId> {
        let role = if kind == DeclKind::Extension { Role::Implements } else { Role::Extends };
        let mut all = Items::new();
        for base in node.children().filter(|it| it.kind() == "inheritance_specifier") {
            let plain = base.text().trim_end_matches(|it: char| it.is_ascii_digit());
            if kind == DeclKind::Enum && RAW_TYPES.contains(&plain) {
                let (raw, generic) =
                    (self.types([base].into_iter()), self.keyword(base, "RawRepresentable"));
                all.push(self.out.apply(base.span(), generic, &raw));
            } else if let Some(written) = self.written_as(Some(base), role) {
                let is_sequence = matches!(plain, "Sequence" | "Collection");
                let element = is_sequence.then(|| self.declared_element(node)).flatten();
                all.push(self.out.apply(base.span(), written, element.as_slice()));
            }
        }
        all
    }

    /// What `typealias Element` in the body of `node` means, without a second reference to it.
    fn declared_element(&mut self, node: Node<'t>) -> Option<NodeId> {
        let mut aliases = node.inside("body").filter(|it| it.kind() == "typealias_declaration");
        let alias = aliases
            .find(|it| it.child("type_identifier").is_some_and(|it| it.text() == "Element"))?;
        Some(self.name(after(alias, "=")?, Role::Declare, Space::Type))
    }

    /// A struct without initializers gets one that takes its stored properties, declared from `first` on.
    fn memberwise_initializer(&mut self, class: DeclId, first: usize) {
        let is_stored = |&it: &DeclId| {
            let (decl, has_value) = (&self.out.outline[it], self.out.body[it].initial.is_some());
            decl.parent == Some(class)
                && decl.kind == DeclKind::Field
                && !decl.flags.contains(Flags::STATIC)
                && (!has_value || decl.flags.contains(Flags::OPTIONAL))
        };
        let fields: Items<_> =
            (first..self.out.outline.decls.len()).map(DeclId::new).filter(is_stored).collect();
        for &field in &fields {
            self.out.decl(field).flags |= Flags::GENERATED_PARAMETER | Flags::NAMED_ONLY;
        }
        self.set_parameters(class, &fields);
    }

    fn extension(&mut self, node: Node<'t>) -> Option<()> {
        let (target, body) = (node.field("name")?, node.field("body")?);
        let last = target.children().filter(|it| it.kind() == "type_identifier").last();
        let decl = self.add(DeclKind::Extension, last.unwrap_or(target), node, Flags::empty());
        match target.kind() {
            "array_type" => self.out.decl(decl).name = self.out.intern("Array"),
            "dictionary_type" => self.out.decl(decl).name = self.out.intern("Dictionary"),
            _ => {}
        }
        self.attributes(decl, node);
        let mut extended = self.written(Some(target))?;
        for requirement in requirements(node) {
            let Some(bound) = self.written(requirement.children().last()) else { continue };
            // The standard collections have no other type parameter.
            if requirement.first().is_some_and(|it| it.text() == "Element")
                && matches!(self.out.expr(extended), Expr::Name { .. })
            {
                extended = self.out.apply(target.span(), extended, &[bound]);
            }
        }
        self.out.definition(decl).written = Some(extended);
        let interfaces = self.supertypes(node, DeclKind::Extension);
        self.out.shape(decl).interfaces = self.out.list(&interfaces);
        self.share(decl, Scope::Type);
        let access = self.flags(node) & ACCESS;
        self.within(decl, |this| this.members(body, access));
        Some(())
    }

    /// `case a, b(Int)`.
    fn cases(&mut self, node: Node<'t>) {
        let (owner, mut last) = (self.out.owner, None::<(Node<'t>, DeclId)>);
        let flags = Flags::STATIC | (self.out.outline[owner].flags & Flags::EXPORTED);
        for part in node.children() {
            match (part.role(), last) {
                ("name", _) => {
                    let decl = self.add_member(DeclKind::EnumMember, part, node, flags);
                    last = Some((part, decl));
                }
                ("data_contents", Some((name, _))) => self.payloads(name, part),
                ("raw_value", Some((_, decl))) => {
                    self.out.definition(decl).initial = self.visit([part])
                }
                _ => {}
            }
        }
    }

    fn payloads(&mut self, case: Node<'t>, list: Node<'t>) {
        let is_type = |it: &Node<'t>| it.kind().ends_with("type");
        for (position, item) in list.children().filter(is_type).enumerate() {
            let start = item.span().start;
            let name = self.out.named(&payload_name(case, position), start);
            let flags = Flags::LOCAL | Flags::ANONYMOUS | Flags::STATIC;
            let decl = self.out.add(DeclKind::Field, name, Span::new(start, start), flags);
            self.out.definition(decl).written = self.written(Some(item));
            self.out.add_member(self.out.owner, decl, false);
        }
    }
}

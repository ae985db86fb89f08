//! Imports, types, members and variables.

use codefathom_model::{Builtin, DeclId, DeclKind, Expr, Flags, ImportKind, NodeId, Role, Space};

use super::Extractor;
use crate::{
    builder::Items,
    static_rules::CONSTRUCTOR,
    syntax::{Lower, Node},
};

pub(super) fn annotations(node: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    node.head().find(|it| it.kind() == "modifiers").into_iter().flat_map(Node::children)
}

fn modifiers(node: Node<'_>) -> Flags {
    let flag = |word: Node<'_>| match word.kind() {
        "public" => Flags::EXPORTED,
        "private" => Flags::PRIVATE,
        "protected" => Flags::PROTECTED,
        "static" => Flags::STATIC,
        "abstract" => Flags::ABSTRACT,
        _ => Flags::empty(),
    };
    node.child("modifiers").into_iter().flat_map(Node::tokens).map(flag).collect()
}

impl<'t> Extractor<'t> {
    pub(super) fn declaration(&mut self, node: Node<'t>) -> Option<NodeId> {
        match node.kind() {
            "local_variable_declaration" | "field_declaration" | "constant_declaration" => {
                self.variables(node)
            }
            "method_declaration" | "annotation_type_element_declaration" => {
                self.method(node, DeclKind::Method)?
            }
            "constructor_declaration" | "compact_constructor_declaration" => {
                self.method(node, DeclKind::Constructor)?
            }
            "class_declaration" | "record_declaration" => self.class(node, DeclKind::Class)?,
            "interface_declaration" | "annotation_type_declaration" => {
                self.class(node, DeclKind::Interface)?
            }
            "enum_declaration" => self.class(node, DeclKind::Enum)?,
            "enum_constant" => {
                let decl =
                    self.declare(DeclKind::EnumMember, node.field("name")?, node, Flags::EXPORTED);
                self.annotate(decl, node);
                if node.field("arguments").is_some() {
                    // The constant's name is all that stands for the constructor.
                    let (name, binding) = (self.out.outline[decl].name, Some(self.out.owner));
                    let class = Expr::Name {
                        name,
                        role: Role::New,
                        space: Space::Type,
                        binding,
                        flow: None,
                    };
                    let class = self.node(node.field("name")?, class);
                    let arguments = self.values(node.inside("arguments"));
                    self.call(node, class, &arguments, true);
                }
                let base = self.node(node, Expr::Decl(self.out.owner));
                self.within(decl, |this| {
                    node.field("body").map(|body| this.anonymous_class(body, base))
                });
            }
            "static_initializer" | "block"
                if !self.out.outline[self.out.owner].kind.is_function() =>
            {
                let decl = self.out.add_anonymous(DeclKind::Method, node.span());
                self.in_function(decl, |this| _ = this.visit(node.children()));
            }
            "catch_formal_parameter" | "resource" if node.field("name").is_some() => {
                let written = self.written(node.field("type").or(node.child("catch_type")));
                let value = self.visit(node.field("value"));
                self.local(node.field("name")?, written, value);
            }
            "package_declaration" => self.package = node.children().last()?.text(),
            "import_declaration" => self.import(node)?,
            "annotation" | "marker_annotation" => return self.annotation(node),
            "element_value_pair" => return self.visit(node.field("value")),
            _ => return self.otherwise(node),
        }
        None
    }

    /// The package is what comes before the first capitalised name.
    fn import(&mut self, node: Node<'t>) -> Option<()> {
        let path = node.first()?;
        let mut names: Vec<_> = std::iter::successors(Some(path), |it| it.field("scope"))
            .map(|it| it.field("name").unwrap_or(it))
            .collect();
        names.reverse();
        let is_glob = node.child("asterisk").is_some();
        let lower =
            names.iter().take_while(|it| !it.text().starts_with(char::is_uppercase)).count();
        let (package, inner) = names.split_at(lower.min(names.len() - usize::from(!is_glob)));
        let package = package.iter().map(|it| it.text()).collect::<Vec<_>>().join(".");
        let import = self.out.import(
            &package,
            node.span(),
            if is_glob { ImportKind::Glob } else { ImportKind::Static },
        );
        let mut named = self.out.module(import);
        for name in inner {
            named = self.out.member(name.span(), named, name.text(), Role::Import, Space::Any);
        }
        self.out.outline.imports[import.index()].named = Some(named);
        if is_glob {
            self.globs.push(named);
            return None;
        }
        let local = self.named(*names.last()?);
        self.out.note_imported(local.id, named, false);
        let alias = self.out.alias(local, node.span(), named);
        self.out.add_member(DeclId::MODULE, alias, false);
        Some(())
    }

    fn annotation(&mut self, node: Node<'t>) -> Option<NodeId> {
        let name = self.written_as(node.field("name"), Role::Decorator)?;
        let lower = |argument: Node<'t>| match argument.field("key").zip(argument.field("value")) {
            Some((key, value)) => {
                let named =
                    Expr::Named { name: self.out.intern(key.text()), value: self.value(value) };
                self.node(key, named)
            }
            None => self.value(argument),
        };
        let arguments: Items<_> = node.inside("arguments").map(lower).collect();
        self.call(node, name, &arguments, false)
    }

    /// Records the annotations of `decl`, whose signature starts after the leading ones.
    fn annotate(&mut self, decl: DeclId, node: Node<'t>) {
        let all = self.values(annotations(node));
        self.out.set_decorators(decl, &all);
        let leading = node.child("modifiers").into_iter().flat_map(Node::tokens);
        if let Some(last) = leading.take_while(|it| it.kind().ends_with("annotation")).last() {
            self.out.decl(decl).signature.start = last.span().end;
        }
    }

    fn generics(&mut self, node: Node<'t>) {
        let listed = node.inside("type_parameters");
        let decls =
            self.type_parameters(listed.clone().filter_map(|it| it.child("type_identifier")));
        for (decl, parameter) in decls.into_iter().zip(listed) {
            let bounds =
                self.types(parameter.child("type_bound").into_iter().flat_map(Node::children));
            self.out.definition(decl).written = self.all_of(parameter.span(), &bounds);
        }
    }

    fn class(&mut self, node: Node<'t>, kind: DeclKind) -> Option<()> {
        let decl = self.declare(kind, node.field("name")?, node, modifiers(node));
        self.annotate(decl, node);
        let outer = self.out.owner;
        self.within(decl, |this| {
            this.generics(node);
            // What a class extends is named from outside it.
            this.out.owner = outer;
            let listed = |list: Option<Node<'t>>| {
                list.and_then(Node::first).into_iter().flat_map(Node::children)
            };
            let mut bases = this.types_as(
                node.inside("superclass").chain(listed(node.child("extends_interfaces"))),
                Role::Extends,
            );
            let interfaces = this.types_as(listed(node.field("interfaces")), Role::Implements);
            this.types(listed(node.field("permits")));
            this.out.owner = decl;
            if kind == DeclKind::Enum {
                let (base, own) = (this.keyword(node, "Enum"), this.node(node, Expr::Decl(decl)));
                bases.push(this.out.apply(node.span(), base, &[own]));
            }
            this.set_bases(decl, &bases);
            this.set_interfaces(decl, &interfaces);
            let components = this.components(decl, node);
            this.visit(node.inside("body"));
            this.generated_members(decl, node, &components);
        });
        Some(())
    }

    fn components(&mut self, record: DeclId, node: Node<'t>) -> Items<DeclId> {
        let mut fields = Items::new();
        for component in node.inside("parameters") {
            let Some(name) = component.field("name") else { continue };
            let field = self.declare(DeclKind::Field, name, component, Flags::GENERATED_PARAMETER);
            self.out.definition(field).written = self.written(component.field("type"));
            fields.push(field);
        }
        self.set_parameters(record, &fields);
        fields
    }

    fn method(&mut self, node: Node<'t>, kind: DeclKind) -> Option<()> {
        let (owner, mut flags) = (self.out.owner, modifiers(node));
        if self.out.outline[owner].kind == DeclKind::Interface
            && !flags.intersects(Flags::STATIC | Flags::PRIVATE)
        {
            flags |= Flags::EXPORTED;
            flags.set(Flags::ABSTRACT, node.field("body").is_none());
        }
        let decl = self.add(kind, node.field("name")?, node, flags);
        match kind {
            DeclKind::Constructor => self.out.add_member_as(owner, CONSTRUCTOR, decl, false),
            _ => self.out.add_member(owner, decl, false),
        }
        self.annotate(decl, node);
        self.in_function(decl, |this| {
            this.generics(node);
            this.out.definition(decl).written = this.written(node.field("type"));
            match node.field("parameters") {
                Some(list) => {
                    let parameters = this.parameters(list);
                    this.set_parameters(decl, &parameters);
                }
                // A compact constructor takes the record's components.
                None => this.out.shape(decl).parameters = this.out.body.shape(owner).parameters,
            }
            this.types(node.child("throws").into_iter().flat_map(Node::children));
            this.visit(node.field("body"));
        });
        Some(())
    }

    pub(super) fn parameters(&mut self, list: Node<'t>) -> Items<DeclId> {
        let mut parameters = Items::new();
        for node in list.children().filter(|it| it.kind() != "receiver_parameter") {
            let declarator = node.child("variable_declarator");
            let written = self.written(
                node.field("type").or(node.children().find(|it| it.kind() != "modifiers")),
            );
            let (written, flags) = match declarator {
                Some(_) => (self.builtin(node, Builtin::List, written.as_slice()), Flags::REST),
                None => (self.dimensions(written, node.field("dimensions")), Flags::empty()),
            };
            let decl =
                self.parameter(declarator.unwrap_or(node).field("name"), node, written, flags);
            self.annotate(decl, node);
            parameters.push(decl);
        }
        parameters
    }

    fn variables(&mut self, node: Node<'t>) {
        let (written, flags) = (self.written(node.field("type")), modifiers(node));
        for (position, declarator) in node.fields("declarator").enumerate() {
            let Some(name) = declarator.field("name") else { continue };
            let decl = self.declare(DeclKind::Field, name, node, flags);
            if position == 0 {
                self.annotate(decl, node);
            }
            let written = self.dimensions(written, declarator.field("dimensions"));
            let value = self.visit(declarator.field("value"));
            self.define(decl, written, value);
        }
    }
}

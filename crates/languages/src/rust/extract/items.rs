//! Items. Each is a member of what it stands in, even of a function, since order does not matter.

use codefathom_model::{
    DeclId, DeclKind, Expr, Flags, ImportKind, Key, NodeId, Role, Scope, Space, Span,
};
use ra_ap_parser::SyntaxKind::{self, *};

use super::{Extractor, after, child, inside, kind, parts};
use crate::{
    builder::Items,
    rust::SLICE,
    syntax::{Lower, Node},
};

pub(super) fn visibility(node: Node<'_>) -> Flags {
    child(node, VISIBILITY).map_or(Flags::PRIVATE, |_| Flags::EXPORTED)
}

fn attributes(node: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    node.children().filter(|&it| kind(it) == ATTR)
}

/// The name that a written type's path ends with.
fn last_name(written: Node<'_>) -> Option<Node<'_>> {
    child(child(child(written, PATH)?, PATH_SEGMENT)?, NAME_REF)
}

impl<'t> Extractor {
    pub(super) fn item(&mut self, node: Node<'t>) -> Option<NodeId> {
        let in_type = matches!(
            self.out.outline[self.out.owner].kind,
            DeclKind::Extension | DeclKind::Interface
        );
        match kind(node) {
            FN => {
                let decl = self.add_item(
                    if in_type { DeclKind::Method } else { DeclKind::Function },
                    node,
                    BLOCK_EXPR,
                )?;
                self.function(decl, node);
                let is_provided = self.out.outline[self.out.owner].kind == DeclKind::Interface
                    && child(node, BLOCK_EXPR).is_some();
                if is_provided {
                    // A blanket may give it to any type.
                    self.share(decl, Scope::Receivers);
                }
            }
            STRUCT | UNION => {
                let decl = self.add_item(DeclKind::Class, node, RECORD_FIELD_LIST)?;
                self.out.decl(decl).flags |= Flags::OTHER_WORD;
                self.within(decl, |this| {
                    this.generics(node);
                    this.fields(decl, decl, node);
                });
            }
            ENUM => self.enumeration(node)?,
            TRAIT => {
                let decl = self.add_item(DeclKind::Interface, node, ASSOC_ITEM_LIST)?;
                self.out.decl(decl).flags |= Flags::OTHER_WORD;
                self.within(decl, |this| {
                    this.generics(node);
                    let bases = this.bounds(node, Role::Extends);
                    this.set_bases(decl, &bases);
                    this.visit(inside(node, ASSOC_ITEM_LIST));
                });
            }
            IMPL => self.implementation(node)?,
            TYPE_ALIAS => self.type_alias(node)?,
            CONST | STATIC => {
                let decl = self.add_item(DeclKind::Constant, node, EQ);
                let (written, value) =
                    (self.written(after(node, COLON)), self.visit(after(node, EQ)));
                self.define(decl?, written, value);
            }
            MACRO_RULES | MACRO_DEF => {
                // It is in scope in all the text after it, which may be in other files.
                let outer = self.out.owner;
                let holder = self.out.add_anonymous(DeclKind::Object, node.span());
                self.share(holder, Scope::Global);
                let decl =
                    self.within(holder, |this| this.add_item(DeclKind::Macro, node, TOKEN_TREE))?;
                if attributes(node).any(|it| it.text().starts_with("#[macro_export")) {
                    self.out.decl(decl).flags = Flags::EXPORTED;
                }
                self.out.add_member(outer, decl, false);
            }
            MODULE => self.module(node)?,
            USE => self.use_tree(child(node, USE_TREE)?, None, "", node)?,
            EXTERN_CRATE => {
                let name = child(node, NAME_REF)?;
                let specifier = if name.text() == "self" { "crate" } else { name.text() };
                self.load(specifier, inside(node, RENAME).next().unwrap_or(name), node);
            }
            SOURCE_FILE => {
                self.export_parent();
                self.visit(node.children());
            }
            _ => _ = self.visit(parts(node)),
        }
        None
    }

    /// Adds the item `node`, whose signature ends at its first `body`.
    fn add_item(&mut self, what: DeclKind, node: Node<'t>, body: SyntaxKind) -> Option<DeclId> {
        let owner = self.out.owner;
        let in_trait = self.out.outline[owner].kind == DeclKind::Interface
            || !self.out.body.shape(owner).interfaces.is_empty();
        let is_public = in_trait || what == DeclKind::EnumMember;
        let decl = self.add(
            what,
            child(node, NAME)?,
            node,
            if is_public { Flags::EXPORTED } else { visibility(node) },
        );
        self.out.add_member(owner, decl, false);
        self.describe(decl, node, body)?;
        Some(decl)
    }

    /// Gives `decl` its attributes, signature and doc comment.
    fn describe(&mut self, decl: DeclId, node: Node<'t>, body: SyntaxKind) -> Option<()> {
        let written: Items<_> = attributes(node)
            .filter(|it| !it.text().starts_with("#[doc"))
            .map(|it| self.out.unknown(it.span()))
            .collect();
        self.out.set_decorators(decl, &written);
        let start = node.tokens().find(|&it| kind(it) != ATTR)?.span().start;
        self.out.decl(decl).signature =
            Span::new(start, child(node, body).map_or(node.span().end, |it| it.span().start));
        // Attributes may stand on either side of the doc comment.
        let doc = &mut self.out.decl(decl).doc;
        *doc = Some(*doc)
            .filter(|it| !it.is_empty())
            .unwrap_or_else(|| node.tree.comments_above(start));
        Some(())
    }

    /// The fields of a struct or variant `holder`, which patterns find on the type `whole`.
    fn fields(&mut self, holder: DeclId, whole: DeclId, node: Node<'t>) {
        let mut fields = Items::new();
        for (position, field) in
            inside(node, RECORD_FIELD_LIST).chain(inside(node, TUPLE_FIELD_LIST)).enumerate()
        {
            let decl = self.add_item(DeclKind::Field, field, SEMICOLON).unwrap_or_else(|| {
                let name = self.out.named(&position.to_string(), field.span().start);
                let decl = self.out.add(DeclKind::Field, name, field.span(), Flags::LOCAL);
                self.out.add_member(holder, decl, false);
                decl
            });
            self.out.decl(decl).flags |= Flags::OPTIONAL;
            self.out.definition(decl).written = self.written(parts(field).last());
            for variant in [self.out.outline.name_of(holder), "Self"]
                .map(|it| Key::of(&format!("{it}.{}", self.out.outline.name_of(decl))))
            {
                if holder == whole || self.out.member_so_far(whole, variant, false).is_none() {
                    self.out.add_member_as(whole, variant, decl, false);
                }
            }
            fields.push(decl);
        }
        self.set_parameters(holder, &fields);
    }

    fn enumeration(&mut self, node: Node<'t>) -> Option<()> {
        let decl = self.add_item(DeclKind::Enum, node, VARIANT_LIST)?;
        self.within(decl, |this| {
            this.generics(node);
            for variant in inside(node, VARIANT_LIST) {
                if let Some(member) =
                    this.add_item(DeclKind::EnumMember, variant, RECORD_FIELD_LIST)
                {
                    this.within(member, |this| this.fields(member, decl, variant));
                }
                this.visit(after(variant, EQ));
            }
        });
        Some(())
    }

    fn implementation(&mut self, node: Node<'t>) -> Option<()> {
        let is_type = |it: &Node<'t>| {
            !matches!(kind(*it), GENERIC_PARAM_LIST | WHERE_CLAUSE | ASSOC_ITEM_LIST | VISIBILITY)
        };
        let target = parts(node).filter(is_type).last()?;
        let interface = parts(node).find(is_type).filter(|_| child(node, FOR_KW).is_some());
        let mut innermost = target;
        while matches!(kind(innermost), REF_TYPE | DYN_TRAIT_TYPE | TYPE_BOUND_LIST | TYPE_BOUND) {
            innermost = parts(innermost).next()?;
        }
        let name = last_name(innermost);
        let block = self.add(DeclKind::Extension, name.unwrap_or(target), node, Flags::empty());
        if matches!(kind(innermost), SLICE_TYPE | ARRAY_TYPE) {
            self.out.decl(block).name = self.out.intern(SLICE);
        }
        self.describe(block, node, ASSOC_ITEM_LIST);
        self.within(block, |this| {
            this.generics(node);
            let is_blanket = this.out.declared(this.out.outline[block].name, false).is_some();
            this.out.definition(block).written = this.written(Some(target));
            if let Some(implemented) = interface.and_then(|it| this.implemented(it, node)) {
                this.out.shape(block).interfaces = this.out.list(&[implemented]);
            }
            let first = this.out.outline.decls.len();
            this.visit(inside(node, ASSOC_ITEM_LIST));
            if !is_blanket {
                return this.share(block, Scope::Type);
            }
            if let Some(name) = interface.and_then(last_name) {
                // The trait's own methods find the block by this marker.
                let marker = this.out.add_anonymous(DeclKind::Object, name.span());
                this.out.decl(marker).name = this.out.intern(name.text());
                this.share(marker, Scope::Type);
            }
            for method in (first..this.out.outline.decls.len()).map(DeclId::new) {
                if this.out.outline[method].parent == Some(block)
                    && this.out.outline[method].kind == DeclKind::Method
                {
                    this.share(method, Scope::Receivers);
                }
            }
        });
        Some(())
    }

    /// The trait that the block `node` implements, with its associated types as arguments.
    fn implemented(&mut self, written: Node<'t>, node: Node<'t>) -> Option<NodeId> {
        let interface = self.written_as(Some(written), Role::Implements)?;
        let (generic, mut arguments) = match self.out.expr(interface) {
            Expr::Apply { generic, arguments } => {
                (generic, Items::from_slice(&self.out.body[arguments]))
            }
            _ => (interface, Items::new()),
        };
        let aliases = inside(node, ASSOC_ITEM_LIST).filter(|&it| kind(it) == TYPE_ALIAS);
        for name in aliases.filter_map(|it| child(it, NAME)) {
            // The alias is declared among the block's items, where its names count as references.
            let block = self.node(name, Expr::Decl(self.out.owner));
            let value = self.implied(block, name.text(), Space::Type);
            arguments.push(self.named_argument(name, value));
        }
        Some(self.out.apply(written.span(), generic, &arguments))
    }

    /// A trait's associated type is one more of its type parameters, and is given by name.
    fn type_alias(&mut self, node: Node<'t>) -> Option<()> {
        let (owner, decl) = (self.out.owner, self.add_item(DeclKind::TypeAlias, node, SEMICOLON)?);
        let meaning = self.within(decl, |this| {
            this.generics(node);
            let bounds = this.bounds(node, Role::Type);
            this.written(after(node, EQ))
                .map(|it| this.deferred(it))
                .or_else(|| this.all_of(node.span(), &bounds))
        });
        self.out.definition(decl).written = meaning;
        if self.out.outline[owner].kind == DeclKind::Interface {
            let name = child(node, NAME)?;
            let parameter = self.add(DeclKind::TypeParameter, name, name, Flags::LOCAL);
            let definition = self.out.definition(parameter);
            (definition.written, definition.initial) = (meaning, meaning);
            let mut all =
                Items::from_slice(&self.out.body[self.out.body.shape(owner).type_parameters]);
            all.push(parameter);
            self.out.shape(owner).type_parameters = self.out.decl_list(&all);
            self.out.definition(decl).written = Some(self.node(name, Expr::Decl(parameter)));
        }
        Some(())
    }

    fn module(&mut self, node: Node<'t>) -> Option<()> {
        let name = child(node, NAME)?;
        if child(node, ITEM_LIST).is_some() {
            let decl = self.add_item(DeclKind::Namespace, node, ITEM_LIST)?;
            self.modules.push(decl);
            self.within(decl, |this| this.visit(inside(node, ITEM_LIST)));
            return self.modules.pop().map(drop);
        }
        let explicit =
            attributes(node).find_map(|it| it.text().strip_prefix("#[path")?.split('"').nth(1));
        let folders: String =
            self.modules[1..].iter().flat_map(|&it| [self.out.outline.name_of(it), "/"]).collect();
        let specifier = match explicit {
            Some(path) => format!("path:{folders}{path}"),
            None => format!("mod:{folders}{}", name.text().trim_start_matches("r#")),
        };
        self.load(&specifier, name, node);
        Some(())
    }

    /// Makes `name` stand for the module or crate `specifier`.
    fn load(&mut self, specifier: &str, name: Node<'t>, node: Node<'t>) {
        let start = node.tokens().find(|&it| kind(it) != ATTR).unwrap_or(node).span().start;
        let import =
            self.out.import(specifier, Span::new(start, node.span().end), ImportKind::Static);
        let (module, name) = (self.out.module(import), self.named(name));
        let alias = self.out.alias(name, node.span(), module);
        self.out.add_member(self.out.owner, alias, false);
    }
}

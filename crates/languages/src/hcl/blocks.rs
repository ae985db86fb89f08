//! HCL source to facts: the blocks, and what they declare.

use codefathom_model::{
    DeclId, DeclKind, Expr, Facts, Flags, GuardKind, ImportId, ImportKind, NodeId, Role, SkipCause,
    Space, Span,
};
use rustc_hash::FxHashMap;

use super::{
    mending::mend,
    modules::{OUTPUT, specifier},
};
use crate::{
    builder::{Builder, Items},
    paths,
    syntax::{Grammar, Lower, Node},
};

static GRAMMAR: Grammar = Grammar::without_fields(|| tree_sitter_hcl::LANGUAGE.into());

/// Attributes whose bare words are no addresses.
const UNEVALUATED: [&str; 5] =
    ["configuration_aliases", "from", "ignore_changes", "provider", "providers"];

pub fn extract(path: &str, text: &str) -> Result<Facts, SkipCause> {
    let mended;
    let mut tree = GRAMMAR.parse(text)?;
    if !tree.errors.is_empty() {
        mended = mend(text, |block| GRAMMAR.parse(block).is_ok_and(|it| it.errors.is_empty()));
        let errors = tree.errors;
        tree = GRAMMAR.parse(&mended)?;
        tree.errors = errors;
    }
    let mut extractor = Extractor {
        out: Builder::for_static_types(text),
        sets_variables: paths::has_ending(path, ".tfvars"),
        holders: FxHashMap::default(),
        packages: FxHashMap::default(),
    };
    // Every file is a part of what a `module` block loads, whether or not it has outputs.
    extractor.share_as_package(DeclId::MODULE, OUTPUT);
    extractor.finish(&tree)
}

pub(super) struct Extractor {
    pub out: Builder,
    sets_variables: bool,
    /// By prefix, what holds the file's declarations.
    holders: FxHashMap<String, DeclId>,
    /// By specifier, the packages that the file's addresses lead into.
    packages: FxHashMap<String, ImportId>,
}

impl<'t> Lower<'t> for Extractor {
    fn out(&mut self) -> &mut Builder {
        &mut self.out
    }

    fn into_builder(self) -> Builder {
        self.out
    }

    fn lower(&mut self, node: Node<'t>, _role: Role) -> Option<NodeId> {
        match node.kind() {
            "config_file" => {
                for item in node.children().flat_map(Node::children) {
                    match item.kind() {
                        "block" => _ = self.top_block(item),
                        "attribute" if self.sets_variables => self.set_variable("", item),
                        _ => _ = self.visit([item]),
                    }
                }
                None
            }
            "block" if node.first()?.text() == "dynamic" => self.scoped(|this| this.dynamic(node)),
            "block" => self.visit(node.child("body")).and(None),
            "attribute" => {
                let value = node.child("expression")?;
                let is_bare = UNEVALUATED.contains(&node.first()?.text())
                    && !["var.", "local.", "${"].iter().any(|it| value.text().contains(it));
                self.visit(Some(value).filter(|_| !is_bare))
            }
            _ => self.expression(node),
        }
    }

    fn lower_type(&mut self, _node: Node<'t>, _role: Role) -> Option<NodeId> {
        None
    }
}

impl<'t> Extractor {
    fn top_block(&mut self, block: Node<'t>) -> Option<()> {
        let labels: Items<_> = labels(block).collect();
        let (kind, prefix) = match (block.first()?.text(), &*labels) {
            ("locals", []) => {
                for local in items(block).filter(|it| it.kind() == "attribute") {
                    let decl = self.address(DeclKind::Constant, "local", local.first()?, local);
                    self.within(decl, |this| this.visit(local.child("expression")));
                }
                return None;
            }
            (_, []) => return self.visit([block]).map(drop),
            ("variable", _) => (DeclKind::Variable, "var".to_owned()),
            ("output", _) => (DeclKind::Output, OUTPUT.to_owned()),
            ("module", _) => (DeclKind::ModuleCall, "module".to_owned()),
            ("provider", _) => (DeclKind::Provider, "provider".to_owned()),
            ("resource", [kind, _]) => (DeclKind::Resource, kind.text().to_owned()),
            (word, [kind, _, ..]) => (DeclKind::Resource, format!("{word}.{}", kind.text())),
            (word, _) => (DeclKind::Resource, word.to_owned()),
        };
        let decl = self.address(kind, &prefix, *labels.last()?, block);
        self.out.decl(decl).signature.end = block.child("block_start")?.span().start;
        if let Some(description) = attribute(block, "description").and_then(plain_string) {
            let inside = description.span();
            self.out.decl(decl).doc = Span::new(inside.start - 1, inside.end + 1);
        }
        self.within(decl, |this| match kind {
            DeclKind::ModuleCall => this.module_call(decl, block),
            _ => {
                let is_type = |it: &Node| kind == DeclKind::Variable && key(*it) == "type";
                this.visit(items(block).filter(|it| !is_type(it)));
            }
        });
        Some(())
    }

    /// Declares `prefix.name`.
    fn address(&mut self, kind: DeclKind, prefix: &str, name: Node<'t>, whole: Node<'t>) -> DeclId {
        let holder = self.holders.get(prefix).copied().unwrap_or_else(|| {
            let start = whole.span().start;
            let named = self.out.named(prefix, start);
            let at = Span::new(start, start);
            let holder = self.out.add(DeclKind::Namespace, named, at, Flags::LOCAL);
            self.share_as_package(holder, prefix);
            self.holders.insert(prefix.to_owned(), holder);
            holder
        });
        let is_public = matches!(kind, DeclKind::Variable | DeclKind::Output);
        let flags = if is_public { Flags::EXPORTED } else { Flags::empty() };
        self.within(holder, |this| this.declare(kind, name, whole, flags))
    }

    fn module_call(&mut self, decl: DeclId, block: Node<'t>) {
        let source = attribute(block, "source").and_then(plain_string);
        let Some(source) = source.filter(|it| it.text().len() <= paths::LONGEST) else {
            self.visit(items(block));
            return;
        };
        let import = self.out.import(source.text(), source.span(), ImportKind::Static);
        self.out.definition(decl).initial = Some(self.out.module(import));
        for item in items(block) {
            match key(item) {
                "source" => {}
                "" | "count" | "depends_on" | "for_each" | "providers" | "version" => {
                    self.visit([item]);
                }
                _ => self.set_variable(source.text(), item),
            }
        }
    }

    /// An attribute that gives a value to a variable of the module at `source`.
    fn set_variable(&mut self, source: &str, attribute: Node<'t>) {
        if let Some(name) = attribute.first() {
            self.member_of(source, "var", name.span(), name, Role::Write);
        }
        self.visit(attribute.child("expression"));
    }

    /// The address `prefix.name` in the module at `source`, which is written from `start` on.
    pub(super) fn member_of(
        &mut self,
        source: &str,
        prefix: &str,
        start: Span,
        name: Node<'t>,
        role: Role,
    ) -> NodeId {
        let import = *self
            .packages
            .entry(specifier(source, prefix))
            .or_insert_with_key(|it| self.out.import(it, start, ImportKind::Implied));
        let package = self.out.node(start, Expr::Module(import));
        self.member(package, name, role, Space::Any)
    }

    /// A block that is repeated, with a variable that is named after it.
    fn dynamic(&mut self, block: Node<'t>) -> Option<NodeId> {
        let source = attribute(block, "for_each");
        self.visit(source);
        self.local(attribute(block, "iterator").or(labels(block).next())?, None, None);
        let content = items(block).filter(|it| !matches!(key(*it), "for_each" | "iterator"));
        self.visit(content.clone());
        self.out.guard(GuardKind::Loop, source?.span(), content.last()?.span());
        None
    }
}

fn labels(block: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    block.children().skip(1).filter_map(|label| match label.kind() {
        "identifier" => Some(label),
        _ => label.child("template_literal"),
    })
}

fn items(block: Node<'_>) -> impl Iterator<Item = Node<'_>> + Clone {
    block.child("body").into_iter().flat_map(Node::children)
}

/// The name of an attribute; empty for a block.
fn key(item: Node<'_>) -> &str {
    item.first().filter(|_| item.kind() == "attribute").map_or("", Node::text)
}

fn attribute<'t>(block: Node<'t>, name: &str) -> Option<Node<'t>> {
    items(block).find(|&it| key(it) == name)?.child("expression")
}

/// What is between the quotes of a string without interpolation.
fn plain_string(value: Node<'_>) -> Option<Node<'_>> {
    value.child("literal_value")?.child("string_lit")?.child("template_literal")
}

//! Paths, and the `use` trees that import them.

use codefathom_model::{
    DeclId, DeclKind, Expr, Flags, ImportKind, ImportedName, Key, NodeId, Role, Space, Span,
};
use ra_ap_parser::SyntaxKind::*;

use super::{Extractor, child, inside, items::visibility, kind};
use crate::{
    builder::Items,
    syntax::{Lower, Node},
};

impl<'t> Extractor {
    /// A path, whose last name has `role` and lies in `space`.
    pub(super) fn path(&mut self, path: Node<'t>, role: Role, space: Space) -> Option<NodeId> {
        self.path_from(None, path, role, space)
    }

    fn path_from(
        &mut self,
        prefix: Option<NodeId>,
        path: Node<'t>,
        role: Role,
        space: Space,
    ) -> Option<NodeId> {
        let mut segments: Items<_> = std::iter::successors(Some(path), |&it| child(it, PATH))
            .filter_map(|it| child(it, PATH_SEGMENT))
            .collect();
        let mut current = prefix;
        let qualifier_role =
            if matches!(role, Role::Import | Role::Export) { Role::Import } else { Role::Type };
        let mut module = self.modules.len();
        while let Some(segment) = segments.pop() {
            let (role, space) =
                if segments.is_empty() { (role, space) } else { (qualifier_role, Space::Type) };
            let Some(name) = child(segment, NAME_REF) else {
                current = Some(self.anchor(segment)?);
                continue;
            };
            let is_value = segments.is_empty() && space == Space::Value;
            current = Some(match (name.text(), current) {
                ("self", Some(current)) => current,
                ("self", None) if !is_value => {
                    self.node(name, Expr::Decl(self.modules[module - 1]))
                }
                ("super", _) if module > 1 => {
                    module -= 1;
                    self.node(name, Expr::Decl(self.modules[module - 1]))
                }
                ("super", None) => self.root(1, "super"),
                ("super", Some(current)) => self.implied(current, "super", Space::Any),
                ("crate", _) => self.root(0, "crate"),
                ("Self", _) => {
                    let this = self.this(name);
                    let is_type = segments.is_empty()
                        && space == Space::Type
                        && matches!(role, Role::Type | Role::Implements);
                    if is_type { this } else { self.node(name, Expr::ClassOf(this)) }
                }
                // A type's field is never reached by a path, though it may share a method's name.
                (text, Some(object))
                    if is_value && text.starts_with(|it: char| !it.is_uppercase()) =>
                {
                    self.member(object, name, role, Space::Function)
                }
                (_, Some(object)) => (space == Space::Type)
                    .then(|| self.own_alias(object, name, role))
                    .flatten()
                    .unwrap_or_else(|| self.member(object, name, role, space)),
                (_, None) => self.name(name, role, space),
            });
            current = current.map(|named| self.with_arguments(named, segment, is_value));
        }
        current
    }

    /// `Self::name`, where the `impl` block around it says what that is. The type's other blocks may
    /// say otherwise.
    fn own_alias(&mut self, object: NodeId, name: Node<'t>, role: Role) -> Option<NodeId> {
        let Expr::ClassOf(this) = self.out.expr(object) else { return None };
        let Expr::This { within, .. } = self.out.expr(this) else { return None };
        let outline = &self.out.outline;
        let block =
            outline.ancestors(within).find(|&it| outline[it].kind == DeclKind::Extension)?;
        let alias = self.out.member_so_far(block, Key::of(name.text()), false)?;
        let (text, binding) = (self.out.intern(name.text()), Some(alias));
        Some(
            self.node(
                name,
                Expr::Name { name: text, role, space: Space::Type, binding, flow: None },
            ),
        )
    }

    /// `<T>` or `<T as Trait>`.
    fn anchor(&mut self, segment: Node<'t>) -> Option<NodeId> {
        let instance = *self.types(inside(segment, TYPE_ANCHOR)).first()?;
        Some(self.node(segment, Expr::ClassOf(instance)))
    }

    fn root(&mut self, index: usize, specifier: &str) -> NodeId {
        *self.roots[index].get_or_insert_with(|| {
            let import = self.out.import(specifier, Span::default(), ImportKind::Implied);
            self.out.module(import)
        })
    }

    /// Lets `super::super` go on from this file.
    pub(super) fn export_parent(&mut self) {
        let (parent, name) = (self.root(1, "super"), self.out.named("super", 0));
        let alias = self.out.alias(name, Span::default(), parent);
        self.out.add_member(DeclId::MODULE, alias, false);
    }

    /// One branch of the `use` item `whole`, below the path `prefix`, which is written as `written`.
    pub(super) fn use_tree(
        &mut self,
        tree: Node<'t>,
        prefix: Option<NodeId>,
        written: &str,
        whole: Node<'t>,
    ) -> Option<()> {
        let (path, is_glob) = (child(tree, PATH), child(tree, STAR).is_some());
        let is_leaf = !is_glob && child(tree, USE_TREE_LIST).is_none();
        let named = match path {
            Some(path) => self.path_from(
                prefix,
                path,
                Role::Import,
                if is_leaf { Space::Any } else { Space::Type },
            ),
            None => prefix,
        };
        let own = path.map(Node::text).filter(|it| *it != "self" || written.is_empty());
        let written = [Some(written).filter(|it| !it.is_empty()), own]
            .into_iter()
            .flatten()
            .collect::<Vec<_>>()
            .join("::");
        if !is_leaf && !is_glob {
            inside(tree, USE_TREE_LIST)
                .for_each(|branch| _ = self.use_tree(branch, named, &written, whole));
            return Some(());
        }
        let flags = visibility(whole) & Flags::EXPORTED;
        let form = match (is_glob, flags.is_empty()) {
            (true, true) => ImportKind::Glob,
            (true, false) => ImportKind::ReExportAll,
            (false, true) => ImportKind::Static,
            (false, false) => ImportKind::ReExport,
        };
        let (import, owner) = (self.out.import(&written, whole.span(), form), self.out.owner);
        self.out.outline.imports[import.index()].named = named;
        if is_glob {
            self.add_base(owner, named?);
            return Some(());
        }
        let original = written.rsplit("::").next()?.trim();
        let local = child(tree, RENAME).map_or(Some(original), |it| {
            it.tokens().last().filter(|&it| kind(it) == NAME).map(Node::text)
        })?;
        let (name, original) =
            (self.out.named(local, tree.span().start), Some(self.out.intern(original)));
        self.out.outline.imported_names.push(ImportedName {
            import,
            original,
            local: name.id,
            type_only: false,
        });
        let alias = self.out.alias(name, tree.span(), named?);
        self.out.add_member(owner, alias, false);
        Some(())
    }
}

//! The steps that the extractors which read a [`Tree`] share.

use codefathom_model::{
    Ambient, Builtin, DeclId, DeclKind, Expectation, Expr, Facts, Flags, ImportKind, Literal,
    NodeId, Role, Scope, SkipCause, Space, Span,
};

use super::{Node, Tree, guards};
use crate::builder::{Builder, Items, Named, ScopeKind};

/// Lowers a [`Tree`]. An extractor says what its own kinds of node mean, and leaves the rest to
/// [`Lower::otherwise`], so that nothing inside an unknown or broken construct is lost.
pub trait Lower<'t>: Sized {
    fn out(&mut self) -> &mut Builder;

    fn into_builder(self) -> Builder;

    /// Lowers any node. Gives its value if it has one; a name that it ends with has `role`.
    fn lower(&mut self, node: Node<'t>, role: Role) -> Option<NodeId>;

    /// Lowers a written type.
    fn lower_type(&mut self, node: Node<'t>, role: Role) -> Option<NodeId>;

    /// Lowers the whole file.
    fn finish(mut self, tree: &'t Tree<'t>) -> Result<Facts, SkipCause> {
        self.out().decl(DeclId::MODULE).doc = tree.summary();
        self.out().outline.errors.clone_from(&tree.errors);
        self.visit(tree.root());
        self.into_builder().finish()
    }

    #[inline]
    fn visit_as(&mut self, node: Node<'t>, role: Role) -> Option<NodeId> {
        self.out().descend().then_some(())?;
        let value = self.lower(node, role);
        self.out().ascend();
        value
    }

    #[inline]
    fn visit(&mut self, nodes: impl IntoIterator<Item = Node<'t>>) -> Option<NodeId> {
        nodes.into_iter().fold(None, |_, node| self.visit_as(node, Role::Read))
    }

    fn value_as(&mut self, node: Node<'t>, role: Role) -> NodeId {
        self.visit_as(node, role).unwrap_or_else(|| self.out().unknown(node.span()))
    }

    fn value(&mut self, node: Node<'t>) -> NodeId {
        self.value_as(node, Role::Read)
    }

    fn values(&mut self, nodes: impl Iterator<Item = Node<'t>>) -> Items<NodeId> {
        nodes.map(|node| self.value(node)).collect()
    }

    /// The type at `node`; none if there is no node, or it leaves the type to inference.
    fn written_as(&mut self, node: Option<Node<'t>>, role: Role) -> Option<NodeId> {
        let node = node?;
        self.out().descend().then_some(())?;
        let written = self.lower_type(node, role);
        self.out().ascend();
        written
    }

    fn written(&mut self, node: Option<Node<'t>>) -> Option<NodeId> {
        self.written_as(node, Role::Type)
    }

    fn types_as(&mut self, nodes: impl Iterator<Item = Node<'t>>, role: Role) -> Items<NodeId> {
        nodes
            .map(|it| {
                self.written_as(Some(it), role).unwrap_or_else(|| self.out().unknown(it.span()))
            })
            .collect()
    }

    fn types(&mut self, nodes: impl Iterator<Item = Node<'t>>) -> Items<NodeId> {
        self.types_as(nodes, Role::Type)
    }

    /// Lowers what is inside `node`, in a scope of its own if it is a block or a header.
    fn otherwise(&mut self, node: Node<'t>) -> Option<NodeId> {
        match node.kind() {
            "block"
            | "compound_statement"
            | "for_statement"
            | "catch_clause"
            | "using_statement"
            | "try_with_resources_statement" => self.scoped(|this| this.visit(node.children())),
            _ => self.visit(node.children()),
        };
        self.guards(node);
        None
    }

    fn guards(&mut self, node: Node<'t>) {
        guards::record(self.out(), node);
    }

    fn scoped<T>(&mut self, lower: impl FnOnce(&mut Self) -> T) -> T {
        self.out().enter_scope(ScopeKind::Block);
        let result = lower(self);
        self.out().exit_scope();
        result
    }

    /// Runs `lower` in a scope of its own, with `owner` as the parent of new declarations.
    fn within<T>(&mut self, owner: DeclId, lower: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.out().owner, owner);
        let result = self.scoped(lower);
        self.out().owner = outer;
        result
    }

    fn in_function(&mut self, function: DeclId, lower: impl FnOnce(&mut Self)) {
        self.out().enter_function(function);
        lower(self);
        self.out().exit_function();
    }

    fn named(&mut self, name: Node<'t>) -> Named {
        self.out().named(name.text(), name.span().start)
    }

    /// Adds the declaration `whole`, with the comments above it. Its signature ends at its body.
    fn add(&mut self, kind: DeclKind, name: Node<'t>, whole: Node<'t>, flags: Flags) -> DeclId {
        let (name_end, named) = (name.span().end, self.named(name));
        let decl = self.out().add(kind, named, whole.span(), flags);
        if flags.contains(Flags::LOCAL) || kind == DeclKind::Parameter {
            return decl;
        }
        if whole.has_past_head(name) {
            self.out().cut_signature(decl, name_end);
        } else {
            self.out().decl(decl).doc = whole.tree.comments_above(whole.span().start);
            match whole.field("body").or(whole.field("accessors")) {
                Some(body) => self.out().decl(decl).signature.end = body.span().start,
                None if !kind.is_function() => self.out().cut_signature(decl, name_end),
                None => {}
            }
        }
        decl
    }

    /// Like [`Self::add`], and makes it a member of the owner, or a local inside a function.
    fn declare(&mut self, kind: DeclKind, name: Node<'t>, whole: Node<'t>, flags: Flags) -> DeclId {
        let (owner, out) = (self.out().owner, self.out());
        let is_local = out.outline[owner].kind.is_function();
        let hidden = if is_local && kind.is_variable() { Flags::LOCAL } else { Flags::empty() };
        let kind = if is_local && kind == DeclKind::Field { DeclKind::Variable } else { kind };
        let decl = self.add(kind, name, whole, flags | hidden);
        match is_local {
            true => _ = self.out().bind(decl),
            false => self.out().add_member(owner, decl, false),
        }
        decl
    }

    fn define(&mut self, decl: DeclId, written: Option<NodeId>, value: Option<NodeId>) {
        self.out().definition(decl).written = written;
        if let Some(value) = value {
            self.out().initialize(decl, value);
        }
    }

    fn local(&mut self, name: Node<'t>, written: Option<NodeId>, value: Option<NodeId>) {
        if name.text() != "_" {
            let decl = self.add(DeclKind::Variable, name, name, Flags::LOCAL);
            self.define(decl, written, value);
            self.out().bind(decl);
        }
    }

    /// A local that the language declares unasked, as `error` in a `catch`.
    fn implicit_local(
        &mut self,
        name: &str,
        at: Node<'t>,
        written: Option<NodeId>,
        value: Option<NodeId>,
    ) {
        let name = self.out().named(name, at.span().start);
        let decl = self.out().add(DeclKind::Variable, name, at.span(), Flags::LOCAL);
        self.define(decl, written, value);
        self.out().bind(decl);
    }

    /// Adds a parameter, and binds it if it has a name.
    fn parameter(
        &mut self,
        name: Option<Node<'t>>,
        whole: Node<'t>,
        written: Option<NodeId>,
        flags: Flags,
    ) -> DeclId {
        let decl = match name {
            Some(name) => self.add(DeclKind::Parameter, name, whole, Flags::empty()),
            None => self.out().add_anonymous(DeclKind::Parameter, whole.span()),
        };
        self.out().decl(decl).flags |= flags;
        self.out().definition(decl).written = written;
        name.map_or(decl, |_| {
            self.out().bind(decl);
            decl
        })
    }

    fn set_parameters(&mut self, function: DeclId, parameters: &[DeclId]) {
        if !parameters.is_empty() {
            self.out().shape(function).parameters = self.out().decl_list(parameters);
        }
    }

    /// Declares the owner's type parameters, to be given their bounds afterwards.
    fn type_parameters(&mut self, names: impl Iterator<Item = Node<'t>>) -> Items<DeclId> {
        let decls: Items<_> =
            names.map(|name| self.add(DeclKind::TypeParameter, name, name, Flags::LOCAL)).collect();
        let out = self.out();
        for &decl in &decls {
            out.bind(decl);
        }
        if !decls.is_empty() {
            out.shape(out.owner).type_parameters = out.decl_list(&decls);
        }
        decls
    }

    /// The type of a function whose parameters are only types.
    fn signature_type(
        &mut self,
        at: Node<'t>,
        parameters: impl Iterator<Item = Node<'t>>,
        result: Option<Node<'t>>,
    ) -> NodeId {
        let decl = self.out().add_anonymous(DeclKind::Signature, at.span());
        self.within(decl, |this| {
            let lower = |it| {
                let written = this.written(Some(it));
                this.parameter(None, it, written, Flags::empty())
            };
            let parameters: Items<_> = parameters.map(lower).collect();
            this.set_parameters(decl, &parameters);
            this.out().definition(decl).written = this.written(result);
        });
        self.node(at, Expr::Decl(decl))
    }

    /// The type of `value`, as a written one.
    fn type_of(&mut self, value: NodeId) -> NodeId {
        let at = self.out().body[value].span;
        self.out().node(at, Expr::TypeOf(value))
    }

    /// The type that is all of `types`.
    fn all_of(&mut self, at: Span, types: &[NodeId]) -> Option<NodeId> {
        if let [] | [_] = types {
            return types.first().copied();
        }
        let list = self.out().list(types);
        Some(self.out().node(at, Expr::Intersection(list)))
    }

    fn set_bases(&mut self, class: DeclId, bases: &[NodeId]) {
        if !bases.is_empty() {
            self.out().shape(class).bases = self.out().list(bases);
        }
    }

    fn add_base(&mut self, holder: DeclId, base: NodeId) {
        let body = &self.out().body;
        let mut bases = Items::from_slice(&body[body.shape(holder).bases]);
        bases.push(base);
        self.set_bases(holder, &bases);
    }

    fn set_interfaces(&mut self, class: DeclId, interfaces: &[NodeId]) {
        if !interfaces.is_empty() {
            self.out().shape(class).interfaces = self.out().list(interfaces);
        }
    }

    /// Lets other files see the members of `holder`.
    fn share(&mut self, holder: DeclId, scope: Scope) {
        self.out().outline.ambient.push(Ambient { scope, holder });
    }

    fn share_as_package(&mut self, holder: DeclId, package: &str) {
        let package = self.out().intern_package(package);
        self.share(holder, Scope::Package(package));
    }

    #[inline]
    fn name(&mut self, name: Node<'t>, role: Role, space: Space) -> NodeId {
        self.out().name(name.span(), name.text(), role, space)
    }

    #[inline]
    fn member(&mut self, object: NodeId, name: Node<'t>, role: Role, space: Space) -> NodeId {
        let start = self.out().body[object].span.start.min(name.span().start);
        self.out().member(Span::new(start, name.span().end), object, name.text(), role, space)
    }

    /// A look-up that syntax implies, and that is no reference.
    fn implied(&mut self, object: NodeId, name: &str, space: Space) -> NodeId {
        let at = self.out().body[object].span;
        self.out().member(at, object, name, Role::Declare, space)
    }

    fn node(&mut self, at: Node<'t>, expr: Expr) -> NodeId {
        self.out().node(at.span(), expr)
    }

    /// One value or the other, of those that there are.
    fn either(
        &mut self,
        at: Node<'t>,
        one: Option<NodeId>,
        other: Option<NodeId>,
    ) -> Option<NodeId> {
        one.zip(other).map(|(one, other)| self.node(at, Expr::Either(one, other))).or(one).or(other)
    }

    fn this(&mut self, at: Node<'t>) -> NodeId {
        let within = self.out().owner;
        self.node(at, Expr::This { within, flow: None })
    }

    fn parent(&mut self, at: Node<'t>, role: Role) -> NodeId {
        let within = self.out().owner;
        self.node(at, Expr::Super { within, after: None, role })
    }

    /// The `this` with which one constructor calls another.
    fn own_constructor(&mut self, at: Node<'t>) -> Option<NodeId> {
        let out = self.out();
        let (binding, name) = (Some(out.outline[out.owner].parent?), out.intern(at.text()));
        Some(self.node(
            at,
            Expr::Name { name, role: Role::Call, space: Space::Any, binding, flow: None },
        ))
    }

    fn global_namespace(&mut self, at: Node<'t>) -> NodeId {
        let import = self.out().import("", at.span(), ImportKind::Implied);
        self.out().module(import)
    }

    /// The prelude's type `name`, which no declaration of the project can hide.
    fn keyword(&mut self, at: Node<'t>, name: &str) -> NodeId {
        let name = self.out().intern(name);
        self.node(at, Expr::Keyword(name))
    }

    /// `value`, or some value, of the type `to`.
    fn cast(&mut self, at: Node<'t>, value: Option<NodeId>, to: Option<NodeId>) -> Option<NodeId> {
        let Some(to) = to else { return value };
        let value = value.unwrap_or(to);
        self.out().expect(value, Expectation::Written(to));
        Some(self.node(at, Expr::Cast { value, to }))
    }

    fn instance(&mut self, at: Node<'t>, keyword: &str) -> Option<NodeId> {
        let to = self.keyword(at, keyword);
        self.cast(at, None, Some(to))
    }

    fn builtin(&mut self, at: Node<'t>, builtin: Builtin, items: &[NodeId]) -> Option<NodeId> {
        Some(self.out().builtin(at.span(), builtin, items))
    }

    fn literal(&mut self, at: Node<'t>, literal: Literal) -> Option<NodeId> {
        Some(self.out().literal(at.span(), literal))
    }

    /// A number, which is of the type `keyword` if that is not the usual integer.
    fn number(&mut self, at: Node<'t>, keyword: Option<&str>) -> Option<NodeId> {
        let value = self.literal(at, at.text().parse().map_or(Literal::Number, Literal::Integer));
        let to = keyword.map(|name| self.keyword(at, name));
        self.cast(at, value, to)
    }

    fn string(&mut self, at: Node<'t>) -> Option<NodeId> {
        let quoted = at.text().trim_start_matches(|it: char| !"\"`".contains(it));
        Some(self.out().string(at.span(), quoted.trim_matches(['"', '`', '#'])))
    }

    /// A string with `parts` in it.
    fn template(&mut self, at: Node<'t>, parts: &[NodeId]) -> Option<NodeId> {
        let parts = self.out().list(parts);
        Some(self.node(at, Expr::Template(parts)))
    }

    /// The argument that gives `value` to `name`.
    fn named_argument(&mut self, name: Node<'t>, value: NodeId) -> NodeId {
        let named = Expr::Named { name: self.out().intern(name.text()), value };
        self.node(name, named)
    }

    fn call(
        &mut self,
        at: Node<'t>,
        callee: NodeId,
        arguments: &[NodeId],
        new: bool,
    ) -> Option<NodeId> {
        Some(self.out().call(at.span(), callee, arguments, new))
    }

    fn returns(&mut self, value: Option<NodeId>) -> Option<NodeId> {
        self.out().add_result(value?);
        None
    }
}

//! The steps that the extractors of Kotlin and Scala share.

use codefathom_model::{
    DeclId, DeclKind, Expr, Flags, ImportKind, Literal, NodeId, Operator, Role, Space, Span,
};

use crate::{
    builder::{Items, Named},
    static_rules::CONSTRUCTOR,
    syntax::{Lower, Node},
};

/// A choice among more values than this has the type of one of the first.
const MOST_CHOICES: usize = 4;

/// More steps for an extractor of a language where receivers go unnamed.
pub trait Jvm<'t>: Lower<'t> {
    /// A member of `object`. Which extensions it may mean depends on where it is written.
    fn selected(
        &mut self,
        object: NodeId,
        at: Span,
        name: &str,
        role: Role,
        space: Space,
    ) -> NodeId {
        let node = self.out().member(at, object, name, role, space);
        self.out().note_owner(node);
        node
    }

    fn select(&mut self, object: NodeId, name: Node<'t>, role: Role, space: Space) -> NodeId {
        let node = self.member(object, name, role, space);
        self.out().note_owner(node);
        node
    }

    /// The method `name` of `object`, which the mark at `at` calls.
    fn marked(&mut self, object: NodeId, at: Span, name: &str) -> NodeId {
        self.selected(object, Span::new(at.start, at.start + 1), name, Role::Call, Space::Function)
    }

    /// The result of a call that syntax implies, and that is no reference.
    fn implied_call(&mut self, object: NodeId, name: &str, arguments: usize) -> NodeId {
        let at = self.out().body[object].span;
        let callee = self.selected(object, at, name, Role::Declare, Space::Function);
        let arguments: Items<_> = (0..arguments).map(|_| self.out().unknown(at)).collect();
        self.out().call(at, callee, &arguments, false)
    }

    /// The result of `call`, or if the operands are numbers or strings, of the built-in operator.
    fn arithmetic(&mut self, at: Node<'t>, call: NodeId, [left, right]: [NodeId; 2]) -> NodeId {
        let is_text = |node| {
            matches!(
                self.out().expr(node),
                Expr::Literal(Literal::String(_) | Literal::LongString)
                    | Expr::Template(_)
                    | Expr::Operator { .. }
            )
        };
        if at.tokens().nth(1).is_some_and(|it| it.text() == "+")
            && [left, right].into_iter().any(is_text)
        {
            return self.node(at, Expr::Operator { operator: Operator::Add, left, right });
        }
        let plain = self.node(at, Expr::Operator { operator: Operator::Other, left, right });
        self.node(at, Expr::Fallback(call, plain))
    }

    /// The value that is one of `values`.
    fn one_of(&mut self, at: Node<'t>, values: impl IntoIterator<Item = NodeId>) -> Option<NodeId> {
        let first = values.into_iter().take(MOST_CHOICES);
        first.reduce(|one, other| self.node(at, Expr::Either(one, other)))
    }

    fn whole_number(&mut self, at: Node<'t>) -> Option<NodeId> {
        self.number(at, at.text().ends_with(['l', 'L']).then_some("_long"))
    }

    fn fraction(&mut self, at: Node<'t>) -> Option<NodeId> {
        self.number(at, Some(if at.text().ends_with(['f', 'F']) { "_float" } else { "_double" }))
    }

    /// The prelude's generic type `name`, with `arguments`.
    fn generic(&mut self, at: Node<'t>, name: &str, arguments: &[NodeId]) -> NodeId {
        let generic = self.keyword(at, name);
        self.out().apply(at.span(), generic, arguments)
    }

    /// The type of a function from `parameters` to `result`.
    fn function_type(
        &mut self,
        at: Node<'t>,
        receiver: Option<NodeId>,
        parameters: &[NodeId],
        result: Option<NodeId>,
    ) -> NodeId {
        let signature = self.out().add_anonymous(DeclKind::Signature, at.span());
        let parameters: Items<_> = self.within(signature, |this| {
            parameters
                .iter()
                .map(|&it| this.parameter(None, at, Some(it), Flags::empty()))
                .collect()
        });
        self.set_parameters(signature, &parameters);
        self.out().definition(signature).written = result;
        if receiver.is_some() {
            self.out().shape(signature).receiver = receiver;
        }
        self.node(at, Expr::Decl(signature))
    }

    /// Declares a type, a function or a field. Inside a function too, it is in its owner's table,
    /// so that it has overloads and is seen from before its place.
    fn item(&mut self, kind: DeclKind, name: Node<'t>, whole: Node<'t>, flags: Flags) -> DeclId {
        let (decl, owner) = (self.add(kind, name, whole, flags), self.out().owner);
        self.out().add_member(owner, decl, false);
        decl
    }

    /// Whether the owner is a type, so that what it declares has a receiver.
    fn is_in_type(&mut self) -> bool {
        let out = self.out();
        matches!(
            out.outline[out.owner].kind,
            DeclKind::Class | DeclKind::Interface | DeclKind::Enum
        )
    }

    /// Whether the owner is a type, a package or the file, and not something that runs.
    fn is_in_template(&mut self) -> bool {
        let owner = self.out().owner;
        let kind = self.out().outline[owner].kind;
        matches!(kind, DeclKind::Module | DeclKind::Namespace) || self.is_in_type()
    }

    /// Declares the constructor that is part of the owner's header, and has no name there.
    fn primary_constructor(&mut self, name: &str, at: Span, flags: Flags) -> DeclId {
        let out = self.out();
        let name = Named { id: out.intern(name), start: at.start };
        let decl = out.add(DeclKind::Constructor, name, at, flags);
        out.add_member_as(out.owner, CONSTRUCTOR, decl, false);
        decl
    }

    fn nameless_object(&mut self, node: Node<'t>, body: Option<Node<'t>>) -> DeclId {
        let class = self.out().add_anonymous(DeclKind::Class, node.span());
        let decl = self.out().decl(class);
        decl.flags |= Flags::SINGLETON;
        decl.signature.end = body.map_or(node.span().end, |it| it.span().start);
        class
    }

    /// What a `var`, or else a `val`, of the owner is.
    fn property_kind(&mut self, is_variable: bool) -> DeclKind {
        match (self.is_in_type(), is_variable) {
            (true, _) => DeclKind::Field,
            (false, true) => DeclKind::Variable,
            (false, false) => DeclKind::Constant,
        }
    }

    /// Starts a lambda. Its signature ends at `header_end`.
    fn open_lambda(&mut self, at: Node<'t>, header_end: u32) -> DeclId {
        let decl = self.out().add_anonymous(DeclKind::Function, at.span());
        self.out().decl(decl).signature.end = header_end;
        decl
    }

    /// Says that `function` gives no value.
    fn gives_nothing(&mut self, function: DeclId, at: Node<'t>) {
        self.out().definition(function).written = self.literal(at, Literal::Nothing);
    }

    /// A package that every file imports wholesale.
    fn implied_glob(&mut self, package: &str) -> NodeId {
        let import = self.out().import(package, Span::default(), ImportKind::Implied);
        self.out().module(import)
    }

    /// Declares `local` in `holder`, as an import's name for `value`.
    fn imported_as(&mut self, holder: DeclId, local: Node<'t>, at: Node<'t>, value: NodeId) {
        let local = self.named(local);
        self.out().note_imported(local.id, value, false);
        let alias = self.out().alias(local, at.span(), value);
        self.out().add_member(holder, alias, false);
    }
}

impl<'t, T: Lower<'t>> Jvm<'t> for T {}

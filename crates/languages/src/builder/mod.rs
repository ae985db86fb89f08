//! Assembles a file's facts while an extractor walks its syntax tree.
//!
//! The extractors say what the syntax means. Everything that is the same in every language is
//! here: interning, lexical scopes, tables of members and the flow graph.

mod flow;
mod guards;
mod members;
mod scopes;

use codefathom_model::{
    Body, Builtin, Decl, DeclId, DeclKind, Definition, Expectation, Expr, Facts, Flags, Import,
    ImportId, ImportKind, ImportedName, List, Literal, NameId, Node, NodeId, Outline, Role, Shape,
    ShapeId, SkipCause, Space, Span,
};
pub use flow::{Branches, Path};
use hashbrown::HashTable;
pub use members::FieldAssignment;
pub use scopes::ScopeKind;
use smallvec::SmallVec;

/// A short list on its way into a pool.
pub type Items<T> = SmallVec<[T; 8]>;

/// Each part of `a.b.c` is a package with a name of its own.
const LONGEST_PACKAGE_NAME: usize = 4096;
/// A variable's signature shows its value only if the whole is about a line long.
const LONGEST_VARIABLE_SIGNATURE: u32 = 100;
/// Long flat chains nest in the syntax tree. This many levels still fit the workers' stacks.
const DEEPEST_TREE: u32 = 120_000;

/// The most bytes that the qualified names of a file's declarations may come to. Each repeats those
/// of all around it.
const MOST_QUALIFIED_BYTES: usize = 64 << 20;

/// The facts of one file, in the making.
pub struct Builder {
    pub outline: Outline,
    pub body: Body,
    /// The parent of new declarations.
    pub owner: DeclId,
    /// The name of everything anonymous.
    pub nameless: NameId,
    interned: HashTable<NameId>,
    scopes: scopes::Scopes,
    flow: flow::State,
    members: members::Members,
    /// What is assigned to each variable or returned by each function.
    values: Vec<(DeclId, NodeId)>,
    depth: u32,
    too_deep: bool,
    /// Whether all types are declared, so that no flow matters, and scopes reach beyond the file.
    is_static: bool,
}

impl Builder {
    /// A builder for `text`, inside the module's scope.
    pub fn new(text: &str) -> Self {
        // Typical densities of source code, so that the arrays seldom move.
        let (nodes, decls, names) = (text.len() / 14, text.len() / 70, text.len() / 60);
        let mut outline = Outline { decls: Vec::with_capacity(decls), ..Outline::default() };
        let mut interned = HashTable::with_capacity(names.min(4096));
        let nameless = outline.names.intern(&mut interned, "");
        let body = Body {
            nodes: Vec::with_capacity(nodes),
            definitions: Vec::with_capacity(decls),
            node_lists: Vec::with_capacity(nodes / 4),
            flows: Vec::with_capacity(decls),
            ..Body::default()
        };
        let mut builder = Self {
            outline,
            body,
            owner: DeclId::MODULE,
            nameless,
            interned,
            scopes: scopes::Scopes::default(),
            flow: flow::State::default(),
            members: members::Members::default(),
            values: Vec::new(),
            depth: 0,
            too_deep: false,
            is_static: false,
        };
        let module = builder.add_anonymous(DeclKind::Module, Span::new(0, text.len() as u32));
        builder.decl(module).parent = None;
        builder.decl(module).flags = Flags::empty();
        builder.enter_function(module);
        builder
    }

    /// A builder for a statically typed language.
    pub fn for_static_types(text: &str) -> Self {
        let mut builder = Self { is_static: true, ..Self::new(text) };
        builder.go_to(None);
        builder
    }

    /// The finished facts.
    pub fn finish(mut self) -> Result<Facts, SkipCause> {
        if self.too_deep || self.qualified_bytes() > MOST_QUALIFIED_BYTES {
            return Err(SkipCause::TooDeep);
        }
        self.exit_function();
        self.finish_members();
        self.finish_flow();
        self.finish_lists();
        self.values.sort_unstable();
        for run in self.values.chunk_by(|a, b| a.0 == b.0) {
            let start = self.body.node_lists.len();
            self.body.node_lists.extend(run.iter().map(|&(_, value)| value));
            self.body.definitions[run[0].0.index()].values = List::new(start..start + run.len());
        }
        // In `f(x = {})` the call says more of the object than `x` does.
        let rank =
            |&(node, it): &(NodeId, Expectation)| (node, matches!(it, Expectation::Assigned(_)));
        self.body.expectations.sort_by_key(rank);
        self.body.expectations.dedup_by_key(|&mut (node, _)| node);
        self.outline.imported_names.sort_by_key(|name| name.import);
        Ok(Facts { outline: self.outline, body: self.body })
    }

    fn qualified_bytes(&self) -> usize {
        let mut lengths = Vec::with_capacity(self.outline.decls.len());
        for decl in &self.outline.decls {
            let outer = decl.parent.and_then(|it| lengths.get(it.index())).unwrap_or(&0);
            lengths.push(outer + self.outline.names[decl.name].len() + 1);
        }
        lengths.iter().sum()
    }

    /// Interns the full name of a package, unless it is so long that the file is refused.
    pub fn intern_package(&mut self, name: &str) -> NameId {
        self.too_deep |= name.len() > LONGEST_PACKAGE_NAME;
        if self.too_deep { self.nameless } else { self.intern(name) }
    }

    /// Goes one level down the syntax tree, unless that is too deep. Pair with [`Self::ascend`].
    #[inline]
    pub fn descend(&mut self) -> bool {
        // Only a debug build, with its larger frames, can run out of stack first.
        let is_out_of_stack = || stacker::remaining_stack().is_some_and(|left| left < 8 << 20);
        self.too_deep |=
            self.depth >= DEEPEST_TREE || (self.depth % 256 == 255 && is_out_of_stack());
        self.depth += u32::from(!self.too_deep);
        !self.too_deep
    }

    #[inline]
    pub fn ascend(&mut self) {
        self.depth -= 1;
    }

    #[inline]
    pub fn intern(&mut self, text: &str) -> NameId {
        self.outline.names.intern(&mut self.interned, text)
    }

    /// Adds a declaration under the current owner. It is in no scope or table yet.
    pub fn add(&mut self, kind: DeclKind, name: Named, span: Span, flags: Flags) -> DeclId {
        let id = DeclId::new(self.outline.decls.len());
        self.outline.decls.push(Decl {
            name: name.id,
            kind,
            flags,
            parent: Some(self.owner),
            span,
            name_start: name.start,
            signature: span,
            doc: Span::default(),
            twin: None,
            members: List::EMPTY,
        });
        self.body.definitions.push(Definition::default());
        id
    }

    pub fn add_anonymous(&mut self, kind: DeclKind, span: Span) -> DeclId {
        self.add(kind, Named { id: self.nameless, start: span.start }, span, Flags::ANONYMOUS)
    }

    #[inline]
    pub fn named(&mut self, text: &str, start: u32) -> Named {
        Named { id: self.intern(text), start }
    }

    #[inline]
    pub fn decl(&mut self, id: DeclId) -> &mut Decl {
        &mut self.outline.decls[id.index()]
    }

    #[inline]
    pub fn definition(&mut self, id: DeclId) -> &mut Definition {
        &mut self.body.definitions[id.index()]
    }

    pub fn shape(&mut self, id: DeclId) -> &mut Shape {
        let Body { definitions, shapes, .. } = &mut self.body;
        let shape = *definitions[id.index()].shape.get_or_insert_with(|| {
            shapes.push(Shape::default());
            ShapeId::new(shapes.len() - 1)
        });
        &mut shapes[shape.index()]
    }

    /// Ends a variable's signature at `header_end` if its value is too long to show.
    pub fn cut_signature(&mut self, variable: DeclId, header_end: u32) {
        let signature = &mut self.decl(variable).signature;
        if signature.end.saturating_sub(signature.start) > LONGEST_VARIABLE_SIGNATURE {
            signature.end = header_end;
        }
    }

    pub fn set_decorators(&mut self, decl: DeclId, decorators: &[NodeId]) {
        if !decorators.is_empty() {
            self.shape(decl).decorators = self.list(decorators);
        }
    }

    /// Sets a declaration's initial value, which is then expected to be of its type.
    pub fn initialize(&mut self, decl: DeclId, value: NodeId) {
        self.definition(decl).initial = Some(value);
        self.expect(value, Expectation::Initial(decl));
    }

    /// The node that stands for a function, class or object written in place.
    pub fn in_place(&mut self, decl: DeclId) -> NodeId {
        let node = self.node(self.outline[decl].span, Expr::Decl(decl));
        self.definition(decl).initial = Some(node);
        node
    }

    #[inline]
    pub fn node(&mut self, span: Span, expr: Expr) -> NodeId {
        self.body.nodes.push(Node { span, expr });
        NodeId::new(self.body.nodes.len() - 1)
    }

    #[inline]
    pub fn expr(&self, node: NodeId) -> Expr {
        self.body[node].expr
    }

    pub fn unknown(&mut self, span: Span) -> NodeId {
        self.node(span, Expr::Unknown)
    }

    pub fn literal(&mut self, span: Span, literal: Literal) -> NodeId {
        self.node(span, Expr::Literal(literal))
    }

    pub fn string(&mut self, span: Span, text: &str) -> NodeId {
        let short = text.len() <= Literal::LONGEST_STRING;
        let literal = if short { Literal::String(self.intern(text)) } else { Literal::LongString };
        self.literal(span, literal)
    }

    /// A value or written type of a built-in kind.
    pub fn builtin(&mut self, span: Span, builtin: Builtin, items: &[NodeId]) -> NodeId {
        let list = self.list(items);
        let node = self.node(span, Expr::Builtin(builtin, list));
        for &item in items {
            self.expect(item, Expectation::Item(node));
        }
        node
    }

    pub fn call(&mut self, span: Span, callee: NodeId, arguments: &[NodeId], new: bool) -> NodeId {
        let list = self.list(arguments);
        let call = self.node(span, Expr::Call { callee, arguments: list, new });
        for (position, &argument) in (0..).zip(arguments) {
            self.expect(argument, Expectation::Argument { call, position });
        }
        call
    }

    /// `generic` with type arguments, if there are any.
    pub fn apply(&mut self, span: Span, generic: NodeId, arguments: &[NodeId]) -> NodeId {
        if arguments.is_empty() {
            return generic;
        }
        let arguments = self.list(arguments);
        self.node(span, Expr::Apply { generic, arguments })
    }

    /// Notes what is expected of `node`, if it is a value whose type may depend on that.
    #[inline]
    pub fn expect(&mut self, mut node: NodeId, expectation: Expectation) {
        loop {
            match self.expr(node) {
                Expr::Decl(_) | Expr::Expected => break,
                // Which overload a method reference means depends on its place.
                Expr::Member { space: Space::Function, .. } => break,
                Expr::Builtin(Builtin::List, items) if !items.is_empty() => break,
                // A generic call passes on what is expected of it to its lambdas.
                Expr::Call { arguments, .. } if self.has_lambda(arguments) => break,
                Expr::Named { value, .. } => node = value,
                Expr::Either(left, right) | Expr::Fallback(left, right) => {
                    self.expect(right, expectation);
                    node = left;
                }
                _ => return,
            }
        }
        self.body.expectations.push((node, expectation));
    }

    fn has_lambda(&self, arguments: List<NodeId>) -> bool {
        let is_lambda = |&node| match self.expr(node) {
            Expr::Decl(decl) => self.outline[decl].kind.is_function(),
            _ => false,
        };
        self.body[arguments].iter().any(is_lambda)
    }

    pub fn list(&mut self, items: &[NodeId]) -> List<NodeId> {
        let start = self.body.node_lists.len();
        self.body.node_lists.extend_from_slice(items);
        List::new(start..start + items.len())
    }

    pub fn decl_list(&mut self, items: &[DeclId]) -> List<DeclId> {
        let start = self.body.decl_lists.len();
        self.body.decl_lists.extend_from_slice(items);
        List::new(start..start + items.len())
    }

    pub fn import(&mut self, specifier: &str, span: Span, kind: ImportKind) -> ImportId {
        let (specifier, type_only) = (self.intern(specifier), kind == ImportKind::InType);
        self.outline.imports.push(Import { specifier, span, kind, type_only, named: None });
        ImportId::new(self.outline.imports.len() - 1)
    }

    pub fn mark_type_only(&mut self, import: ImportId, type_only: bool) {
        self.outline.imports[import.index()].type_only = type_only;
    }

    /// The node of the module that `import` loads.
    pub fn module(&mut self, import: ImportId) -> NodeId {
        self.node(self.outline[import].span, Expr::Module(import))
    }

    /// Adds a name that only stands for `value`. It is in no scope or table yet.
    pub fn alias(&mut self, name: Named, span: Span, value: NodeId) -> DeclId {
        let alias = self.add(DeclKind::Alias, name, span, Flags::empty());
        self.definition(alias).initial = Some(value);
        alias
    }

    /// Makes the name of `alias`, at `span`, a reference if it repeats that of its value, so that
    /// the two are renamed together.
    pub fn spell_alias(&mut self, alias: DeclId, span: Span, role: Role) {
        let (own, value) = (self.outline[alias].name, self.body[alias].initial);
        if let Some(Expr::Name { name, .. } | Expr::Member { name, .. }) =
            value.map(|it| self.expr(it))
            && name == own
        {
            let (space, binding) = (Space::Any, Some(alias));
            self.node(span, Expr::Name { name, role, space, binding, flow: None });
        }
    }

    /// Lists `local` among the names that an import binds, if `value` is a module or its member.
    pub fn note_imported(&mut self, local: NameId, value: NodeId, type_only: bool) {
        let (module, original) = match self.expr(value) {
            Expr::Member { object, name, .. } => (object, Some(name)),
            _ => (value, None),
        };
        if let Expr::Module(import) = self.expr(module) {
            let type_only = type_only || self.outline[import].type_only;
            self.outline.imported_names.push(ImportedName { import, original, local, type_only });
        }
    }
}

/// A declaration's name and where it is written.
#[derive(Clone, Copy)]
pub struct Named {
    pub id: NameId,
    pub start: u32,
}

/// The entry for `name` in a table that grows with the file's names.
#[inline]
fn entry<T: Default + Clone>(table: &mut Vec<T>, name: NameId) -> &mut T {
    if table.len() <= name.index() {
        table.resize(2 * name.index() + 64, T::default());
    }
    &mut table[name.index()]
}

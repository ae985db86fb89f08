//! Lua source to facts.

mod assignments;
mod tables;

use codefathom_model::{
    Builtin, DeclId, DeclKind, Expr, Facts, Flags, GuardKind, ImportKind, Key, Literal, NameId,
    NodeId, Role, Scope, SkipCause, Space, Span,
};
use rustc_hash::FxHashMap;

use crate::{
    builder::{Builder, Items},
    syntax::{Grammar, Lower, Node},
};

static GRAMMAR: Grammar = Grammar::new(|| tree_sitter_lua::LANGUAGE.into());

pub fn extract(_path: &str, text: &str) -> Result<Facts, SkipCause> {
    let tree = GRAMMAR.parse(text)?;
    let out = Builder::for_static_types(text);
    Extractor { out, globals: FxHashMap::default(), blocks: FxHashMap::default() }.finish(&tree)
}

struct Extractor<'t> {
    out: Builder,
    /// The first declaration of each global that this file assigns.
    globals: FxHashMap<NameId, DeclId>,
    /// The blocks of functions for tables that are made elsewhere, by how those are written.
    blocks: FxHashMap<(&'t str, Option<DeclId>), DeclId>,
}

impl<'t> Lower<'t> for Extractor<'t> {
    fn out(&mut self) -> &mut Builder {
        &mut self.out
    }

    /// A global may be used above its assignment. It is no member of the module, which stands for
    /// what the file returns.
    fn into_builder(mut self) -> Builder {
        if self.globals.is_empty() {
            return self.out;
        }
        for node in &mut self.out.body.nodes {
            if let Expr::Name { name, binding: binding @ None, .. } = &mut node.expr {
                *binding = self.globals.get(name).copied();
            }
        }
        let holder = self.out.add_anonymous(DeclKind::Object, Span::default());
        let mut globals = Vec::from_iter(self.globals.values().copied());
        globals.sort_unstable();
        for global in globals {
            self.out.add_member(holder, global, false);
        }
        self.share(holder, Scope::Global);
        self.out
    }

    fn lower(&mut self, node: Node<'t>, role: Role) -> Option<NodeId> {
        match node.kind() {
            "identifier" => Some(self.name(node, role, Space::Any)),
            "dot_index_expression" | "method_index_expression" => {
                let object = self.value(node.field("table")?);
                Some(self.member(object, last_name(node)?, role, Space::Any))
            }
            "function_call" => self.invocation(node),
            "parenthesized_expression" => self.visit_as(node.first()?, role),
            "string" => Some(self.out.string(node.span(), content(node))),
            "number" => self.number(node, None),
            "nil" => self.literal(node, Literal::Nothing),
            "true" | "false" => self.literal(node, Literal::Boolean(node.kind() == "true")),
            "binary_expression" => self.binary(node),
            "table_constructor" => Some(self.nameless_table(node, Flags::LOCAL)),
            "function_definition" => Some(self.nameless_function(node)),
            _ => self.statement(node).and(None),
        }
    }

    fn lower_type(&mut self, _node: Node<'t>, _role: Role) -> Option<NodeId> {
        None
    }
}

impl<'t> Extractor<'t> {
    fn statement(&mut self, node: Node<'t>) -> Option<()> {
        let span = |field| node.field(field).map(Node::span).unwrap_or_default();
        match node.kind() {
            "variable_declaration" => self.locals(node)?,
            "assignment_statement" => self.assignments(node)?,
            "function_declaration" => self.function_declaration(node)?,
            "return_statement" => self.result(node)?,
            "if_statement" => self.choice(node),
            "for_statement" => self.scoped(|this| this.for_loop(node))?,
            "repeat_statement" => {
                // The condition sees the body's locals.
                self.scoped(|this| this.visit(node.inside("body").chain(node.field("condition"))));
                self.out.guard(GuardKind::Loop, span("condition"), span("body"));
            }
            "goto_statement" | "label_statement" => {}
            _ => _ = self.otherwise(node),
        }
        Some(())
    }

    fn choice(&mut self, node: Node<'t>) {
        let mut failed = Span::default();
        for arm in [node].into_iter().chain(node.fields("alternative")) {
            let (condition, block) = (arm.field("condition"), arm.child("block"));
            self.visit(condition.into_iter().chain(block));
            let region = block.map(Node::span).unwrap_or_default();
            match condition {
                Some(condition) => {
                    failed = condition.span();
                    self.out.guard(GuardKind::If, failed, region);
                }
                None => self.out.else_guard(failed, region, true),
            }
        }
    }

    fn for_loop(&mut self, node: Node<'t>) -> Option<()> {
        let clause = node.field("clause")?;
        let variables = clause.child("variable_list").unwrap_or(clause);
        self.visit(
            clause.children().filter(|it| it.role() != "name" && it.kind() != "variable_list"),
        );
        for name in variables.fields("name") {
            let unknown = self.out.unknown(name.span());
            self.local(name, None, Some(unknown));
        }
        self.visit(node.field("body"));
        self.guards(node);
        Some(())
    }

    fn binary(&mut self, node: Node<'t>) -> Option<NodeId> {
        let (left, right) = (node.field("left")?, node.field("right")?);
        let (value, operator) = (self.value(left), node.field("operator")?.text());
        self.visit([right]);
        if matches!(operator, "and" | "or") {
            self.out.short_circuit_guard(operator == "and", left.span(), right.span());
        }
        // An empty table only stands in for what may be missing.
        (operator == "or" && is_empty_table(right)).then_some(value)
    }

    fn invocation(&mut self, node: Node<'t>) -> Option<NodeId> {
        let name = node.field("name")?;
        let given: Items<_> = node.inside("arguments").collect();
        if let ("require", &[specifier]) = (name.text(), &*given)
            && specifier.kind() == "string"
        {
            return Some(self.require(node, specifier, ImportKind::Require));
        }
        let callee = self.value_as(name, Role::Call);
        let arguments = self.values(given.iter().copied());
        let call = self.call(node, callee, &arguments, false);
        match (name.text(), &*given, &*arguments) {
            ("setmetatable", _, &[table, metatable]) => Some(self.set_metatable(table, metatable)),
            ("assert", _, &[value, ..]) => Some(value),
            ("pcall", &[function, specifier], _)
                if function.text() == "require" && specifier.kind() == "string" =>
            {
                let module = self.require(node, specifier, ImportKind::Dynamic);
                let results = self.out.list(&[module]);
                Some(self.node(node, Expr::Builtin(Builtin::Optional, results)))
            }
            _ => call,
        }
    }

    fn require(&mut self, call: Node<'t>, specifier: Node<'t>, kind: ImportKind) -> NodeId {
        let import = self.out.import(content(specifier), call.span(), kind);
        self.out.module(import)
    }

    fn nameless_function(&mut self, node: Node<'t>) -> NodeId {
        let decl = self.out.add_anonymous(DeclKind::Function, node.span());
        self.function(decl, node, None);
        self.out.in_place(decl)
    }

    /// Fills in a function. If it is a member, `owner` is its table, which its `self` is taken for.
    fn function(&mut self, decl: DeclId, node: Node<'t>, owner: Option<NodeId>) {
        let parameters = node.field("parameters");
        self.out.decl(decl).signature.end = parameters.unwrap_or(node).span().end;
        let receiver = owner.map(|it| self.type_of(it));
        self.in_function(decl, |this| {
            let mut all = Items::new();
            if node.field("name").is_some_and(|it| it.kind() == "method_index_expression") {
                let start = this.out.outline[decl].name_start;
                let own = this.out.add_anonymous(DeclKind::Parameter, Span::new(start, start));
                this.out.definition(own).written = receiver;
                let name = this.out.intern("self");
                this.out.bind_as(name, own);
            }
            for (position, it) in node.inside("parameters").enumerate() {
                // A caller may leave out any argument.
                all.push(match it.text() {
                    "..." => this.parameter(None, it, None, Flags::REST),
                    "self" if position == 0 => {
                        this.parameter(Some(it), it, receiver, Flags::RECEIVER)
                    }
                    _ => this.parameter(Some(it), it, None, Flags::OPTIONAL),
                });
            }
            this.set_parameters(decl, &all);
            this.visit(node.field("body"));
        });
    }

    fn result(&mut self, node: Node<'t>) -> Option<()> {
        let mut given = node.first()?.children();
        let first = given.next()?;
        let value = match first.kind() {
            "table_constructor" if !self.out.in_function() => {
                self.nameless_table(first, Flags::EXPORTED)
            }
            _ => self.value(first),
        };
        self.visit(given);
        if self.out.in_function() {
            self.out.add_result(value);
        } else {
            self.export(value, node.span());
        }
        Some(())
    }

    /// Makes `value` what `require` gives. The file's last `return` is the usual one.
    fn export(&mut self, value: NodeId, at: Span) {
        if let Some(table) = self.declared_as(value) {
            self.out.decl(table).flags |= Flags::EXPORTED;
        }
        let is_named = matches!(
            self.out.expr(value),
            Expr::Name { .. } | Expr::Member { .. } | Expr::Module(_) | Expr::Decl(_)
        );
        let known = self.out.member_so_far(DeclId::MODULE, Key::WHOLE_MODULE, false);
        let whole = known.unwrap_or_else(|| self.out.add_anonymous(DeclKind::Alias, at));
        self.out.decl(whole).kind = if is_named { DeclKind::Alias } else { DeclKind::Variable };
        self.out.definition(whole).initial = Some(value);
        self.out.add_member_as(DeclId::MODULE, Key::WHOLE_MODULE, whole, false);
    }
}

fn content(string: Node<'_>) -> &str {
    string.field("content").map_or("", Node::text)
}

/// The name that a variable or a member ends with.
fn last_name(node: Node<'_>) -> Option<Node<'_>> {
    match node.kind() {
        "identifier" => Some(node),
        "dot_index_expression" => node.field("field"),
        _ => node.field("method"),
    }
}

fn is_empty_table(node: Node<'_>) -> bool {
    node.kind() == "table_constructor" && node.first().is_none()
}

//! Go source to facts.

mod declarations;
mod types;

use codefathom_model::{
    Builtin, DeclId, DeclKind, Expr, Facts, Literal, NameId, NodeId, Role, SkipCause, Space,
};

use crate::{
    builder::{Builder, Items},
    syntax::{Grammar, Lower, Node, Operations},
};

static GRAMMAR: Grammar = Grammar::abridging(|| tree_sitter_go::LANGUAGE.into());

pub fn extract(_path: &str, text: &str) -> Result<Facts, SkipCause> {
    let tree = GRAMMAR.parse(text)?;
    Extractor { out: Builder::for_static_types(text), globs: Items::new(), blocks: Vec::new() }
        .finish(&tree)
}

struct Extractor {
    out: Builder,
    /// The packages imported with a dot.
    globs: Items<NodeId>,
    /// By the name of their type, the blocks that hold this file's methods.
    blocks: Vec<(NameId, DeclId)>,
}

impl<'t> Lower<'t> for Extractor {
    fn out(&mut self) -> &mut Builder {
        &mut self.out
    }

    fn into_builder(mut self) -> Builder {
        let globs = std::mem::take(&mut self.globs);
        self.set_bases(DeclId::MODULE, &globs);
        self.out
    }

    fn lower(&mut self, node: Node<'t>, role: Role) -> Option<NodeId> {
        match node.kind() {
            "identifier" if node.text() == "_" => None,
            "identifier" => Some(self.name(node, role, Space::Any)),
            "selector_expression" => {
                let object = self.value(node.field("operand")?);
                Some(self.member(object, node.field("field")?, role, Space::Any))
            }
            "call_expression" => self.invocation(node),
            "interpreted_string_literal" | "raw_string_literal" => self.string(node),
            "int_literal" | "float_literal" | "rune_literal" => self.number(node, None),
            "nil" => self.literal(node, Literal::Nothing),
            "true" | "false" => self.literal(node, Literal::Boolean(node.kind() == "true")),
            "binary_expression" => self.binary_expression(node),
            "unary_expression" => {
                let operand = self.value(node.field("operand")?);
                let receives = node.field("operator")?.text() == "<-";
                Some(if receives { self.implied(operand, "_key", Space::Any) } else { operand })
            }
            "parenthesized_expression" | "literal_element" | "variadic_argument" => {
                self.visit_as(node.first()?, role)
            }
            "index_expression" => {
                let (object, index) =
                    (self.value(node.field("operand")?), self.value(node.field("index")?));
                Some(self.node(node, Expr::Index { object, index }))
            }
            "slice_expression" => self.values(node.children()).first().copied(),
            "type_conversion_expression" if node.field("type")?.kind() == "generic_type" => {
                // Without types, `f[T](x)` looks like a conversion.
                let callee = self.written_as(node.field("type"), Role::Call)?;
                let argument = self.value(node.field("operand")?);
                self.call(node, callee, &[argument], false)
            }
            "type_assertion_expression" | "type_conversion_expression" => {
                let (value, to) =
                    (self.visit(node.field("operand")), self.written(node.field("type")));
                self.cast(node, value, to)
            }
            "composite_literal" => {
                let written = self.written_as(node.field("type"), Role::New);
                self.composite(node.field("body")?, written)
            }
            "func_literal" => {
                let decl = self.out.add_anonymous(DeclKind::Function, node.span());
                self.function(decl, node);
                Some(self.out.in_place(decl))
            }
            "short_var_declaration" | "assignment_statement" | "receive_statement" => {
                self.assignments(node)
            }
            "inc_statement" | "dec_statement" => self.visit_as(node.first()?, Role::Write),
            "range_clause" => self.range(node),
            "type_switch_statement" => self.scoped(|this| this.type_switch(node)),
            "if_statement"
            | "expression_switch_statement"
            | "expression_case"
            | "default_case"
            | "communication_case" => self.scoped(|this| this.otherwise(node)),
            kind if kind.ends_with("_type") || kind == "type_identifier" => {
                self.written(Some(node))
            }
            _ => self.declaration(node),
        }
    }

    fn lower_type(&mut self, node: Node<'t>, role: Role) -> Option<NodeId> {
        self.any_type(node, role)
    }
}

impl<'t> Extractor {
    fn invocation(&mut self, node: Node<'t>) -> Option<NodeId> {
        let function = node.field("function")?;
        let mut given = node.inside("arguments");
        if matches!(function.text(), "make" | "new") {
            let callee = self.value_as(function, Role::Call);
            let (made, sizes) = (self.written(given.next()), self.values(given));
            let call = self.call(node, callee, &sizes, false);
            return self.cast(node, call, made);
        }
        let mut type_arguments = self.types(node.inside("type_arguments"));
        let generic = function.field("operand").filter(|_| {
            function.kind() == "index_expression" && is_type_name(function.field("index"))
        });
        if generic.is_some() {
            type_arguments = self.types(function.field("index").into_iter());
        }
        let callee = self.value_as(generic.unwrap_or(function), Role::Call);
        let callee = self.out.apply(function.span(), callee, &type_arguments);
        let arguments = self.values(given);
        self.call(node, callee, &arguments, false)
    }

    /// The elements of a literal of the type `written`, which inner literals may leave out.
    fn composite(&mut self, body: Node<'t>, written: Option<NodeId>) -> Option<NodeId> {
        let whole = self.cast(body, None, written);
        let item = match written.map(|it| self.out.expr(it)) {
            Some(Expr::Builtin(Builtin::List | Builtin::Dictionary, types)) => {
                self.out.body[types].last().copied()
            }
            _ => None,
        };
        for element in body.children() {
            if let Some(key) = element.field("key").and_then(Node::first) {
                match whole.filter(|_| item.is_none() && key.kind() == "identifier") {
                    // The type may also be a map under a name of its own, and the key a constant.
                    Some(whole) => {
                        _ = self.out.member(key.span(), whole, key.text(), Role::Write, Space::Data)
                    }
                    None => _ = self.visit([key]),
                }
            }
            match element.field("value").unwrap_or(element).first() {
                Some(inner) if inner.kind() == "literal_value" && self.out.descend() => {
                    self.composite(inner, item);
                    self.out.ascend();
                }
                value => _ = self.visit(value),
            }
        }
        whole
    }

    /// The values that `right` gives to `count` names.
    fn spread(&mut self, right: Option<Node<'t>>, count: usize) -> Items<NodeId> {
        let Some(right) = right else { return Items::new() };
        let is_list = right.kind() == "expression_list";
        let values =
            if is_list { self.values(right.children()) } else { self.values([right].into_iter()) };
        match *values {
            [of] if count > 1 && matches!(self.out.expr(of), Expr::Call { .. }) => (0..count
                as u32)
                .map(|position| self.node(right, Expr::Element { of, position }))
                .collect(),
            _ => values,
        }
    }

    fn assignments(&mut self, node: Node<'t>) -> Option<NodeId> {
        let values = self.spread(node.field("right"), node.inside("left").count());
        self.assign_all(node, &values)
    }

    /// Gives `values` to the names on the left of `node`; with `:=`, new ones are declared.
    fn assign_all(&mut self, node: Node<'t>, values: &[NodeId]) -> Option<NodeId> {
        let declares = node.child(":=").is_some();
        for (position, target) in node.inside("left").enumerate() {
            let name = declares.then(|| self.out.intern(target.text()));
            match name.filter(|&name| self.out.declared(name, false).is_none()) {
                Some(_) => self.local(target, None, values.get(position).copied()),
                None => _ = self.visit_as(target, Role::Write),
            }
        }
        None
    }

    fn range(&mut self, node: Node<'t>) -> Option<NodeId> {
        let source = self.value(node.field("right")?);
        let values =
            [self.implied(source, "_key", Space::Any), self.node(node, Expr::Iterated(source))];
        self.assign_all(node, &values)
    }

    /// In a case of one type, the switch's variable has that type.
    fn type_switch(&mut self, node: Node<'t>) -> Option<NodeId> {
        self.visit(node.field("initializer"));
        let subject = self.visit(node.field("value"));
        for case in node.children().filter(|it| it.kind().ends_with("_case")) {
            let types = self.types(case.fields("type").filter(|it| it.text() != "nil"));
            self.scoped(|this| {
                if let Some(alias) = node.inside("alias").next() {
                    this.local(alias, types.first().copied().filter(|_| types.len() == 1), subject);
                }
                this.visit(case.children().filter(|it| it.role() != "type"));
            });
            self.guards(case);
        }
        None
    }
}

/// Whether an index is more likely a type argument.
fn is_type_name(index: Option<Node<'_>>) -> bool {
    let is_predeclared = |name: &str| {
        ["string", "int", "uint", "float", "bool", "byte", "any"]
            .iter()
            .any(|it| name.trim_end_matches(char::is_numeric) == *it)
    };
    index.is_some_and(|it| {
        it.kind() == "identifier"
            && (it.text().starts_with(char::is_uppercase) || is_predeclared(it.text()))
    })
}

//! Java source to facts.

mod declarations;
pub(super) mod generated;
mod text_blocks;

use codefathom_model::{
    Builtin, DeclId, DeclKind, Expr, Facts, Flags, ImportKind, Literal, NodeId, Role, SkipCause,
    Space, Span,
};

use crate::{
    builder::{Builder, Items},
    syntax::{Grammar, Lower, Node, Operations},
};

static GRAMMAR: Grammar = Grammar::abridging(|| tree_sitter_java::LANGUAGE.into());

pub fn extract(_path: &str, text: &str) -> Result<Facts, SkipCause> {
    let tree = GRAMMAR.parse(text)?;
    let mended =
        (!tree.errors.is_empty()).then(|| text_blocks::without_comment_marks(text)).flatten();
    let tree = mended.as_deref().map_or(Ok(tree), |it| GRAMMAR.parse(it))?;
    let out = Builder::for_static_types(text);
    Extractor { out, package: "", globs: Items::new(), subject: None }.finish(&tree)
}

struct Extractor<'t> {
    out: Builder,
    package: &'t str,
    /// The packages and classes that are imported with `*`.
    globs: Items<NodeId>,
    /// What the innermost `switch` is about.
    subject: Option<NodeId>,
}

impl<'t> Lower<'t> for Extractor<'t> {
    fn out(&mut self) -> &mut Builder {
        &mut self.out
    }

    fn into_builder(mut self) -> Builder {
        let language = self.out.import("java.lang", Span::default(), ImportKind::Implied);
        let mut globs = std::mem::take(&mut self.globs);
        globs.push(self.out.module(language));
        self.set_bases(DeclId::MODULE, &globs);
        self.share_as_package(DeclId::MODULE, self.package);
        self.out
    }

    fn lower(&mut self, node: Node<'t>, role: Role) -> Option<NodeId> {
        let suffix = || node.text().chars().last().map(|it| it.to_ascii_lowercase());
        match node.kind() {
            "identifier" => Some(self.name(node, role, Space::Data)),
            "field_access" => self.field_access(node, role),
            "method_invocation" => self.invocation(node),
            "this" => Some(self.this(node)),
            "super" => Some(self.parent(node, role)),
            "string_literal" => self.string(node),
            "null_literal" => self.literal(node, Literal::Nothing),
            "true" | "false" => self.literal(node, Literal::Boolean(node.kind() == "true")),
            "character_literal" => self.number(node, Some("_char")),
            kind if kind.ends_with("integer_literal") => {
                self.number(node, (suffix() == Some('l')).then_some("_long"))
            }
            kind if kind.ends_with("point_literal") => {
                self.number(node, Some(if suffix() == Some('f') { "_float" } else { "_double" }))
            }
            "binary_expression" => self.binary_expression(node),
            "ternary_expression" => self.choice(node),
            "assignment_expression" => self.assignment(node.field("left")?, node.field("right")),
            "update_expression" => self.visit_as(node.first()?, Role::Write),
            "parenthesized_expression" | "unary_expression" => self.visit(node.children()),
            "cast_expression" => {
                let (to, value) =
                    (self.types(node.fields("type")), self.visit(node.field("value")));
                self.cast(node, value, to.first().copied())
            }
            "array_access" => {
                let (object, index) =
                    (self.value(node.field("array")?), self.value(node.field("index")?));
                Some(self.node(node, Expr::Index { object, index }))
            }
            "array_creation_expression" => {
                let item = self.written(node.field("type"));
                self.visit(node.children().filter(|it| it.role() != "type"));
                let array = node
                    .fields("dimensions")
                    .fold(item, |item, it| self.dimensions(item, Some(it)));
                self.cast(node, None, array)
            }
            "object_creation_expression" => self.creation(node),
            "class_literal" => {
                let (class, instance) = (self.keyword(node, "Class"), self.types(node.children()));
                let class = self.out.apply(node.span(), class, &instance);
                self.cast(node, None, Some(class))
            }
            "instanceof_expression" => {
                self.visit(node.field("left").into_iter().chain(node.field("pattern")));
                let written = self.written(node.field("right"));
                node.field("name").into_iter().for_each(|name| self.local(name, written, None));
                self.builtin(node, Builtin::Boolean, &[])
            }
            "type_pattern" | "record_pattern_component" => {
                let written = self.written(node.first());
                self.local(node.children().last()?, written, None);
                None
            }
            "lambda_expression" => self.lambda(node),
            "method_reference" => {
                let object = self.value(node.first()?);
                if let Some(new) = node.child("new") {
                    return Some(self.member(object, new, Role::New, Space::Function));
                }
                let name = node.children().skip(1).last().filter(|it| it.kind() == "identifier")?;
                Some(self.member(object, name, Role::Read, Space::Function))
            }
            "explicit_constructor_invocation" => self.delegation(node),
            "return_statement" => {
                let value = self.value(node.first()?);
                self.returns(Some(value))
            }
            "enhanced_for_statement" => self.scoped(|this| this.each(node)),
            "switch_expression" => {
                let subject = self.visit(node.field("condition"));
                let outer = std::mem::replace(&mut self.subject, subject);
                let value = self.scoped(|this| {
                    node.inside("body").fold(None, |first, arm| first.or(this.arm(arm)))
                });
                self.subject = outer;
                value
            }
            "switch_label" => self.labels(node),
            "labeled_statement" => self.visit(node.children().skip(1)),
            "break_statement" | "continue_statement" | "module_declaration" => None,
            kind if kind.ends_with("_type") || kind.ends_with("type_identifier") => {
                self.written(Some(node))
            }
            _ => self.declaration(node),
        }
    }

    fn lower_type(&mut self, node: Node<'t>, role: Role) -> Option<NodeId> {
        match node.kind() {
            "type_identifier" if node.text() == "var" => None,
            "type_identifier" | "identifier" => Some(self.name(node, role, Space::Type)),
            "scoped_type_identifier" | "scoped_identifier" => {
                let outer = self.written(node.first())?;
                Some(self.member(outer, node.children().last()?, role, Space::Type))
            }
            "generic_type" => {
                let generic = self.written_as(node.first(), role)?;
                let arguments = self.types(node.child("type_arguments")?.children());
                Some(self.out.apply(node.span(), generic, &arguments))
            }
            "array_type" => {
                let item = self.written(node.field("element"));
                self.dimensions(item, node.field("dimensions"))
            }
            "integral_type" | "floating_point_type" | "boolean_type" => {
                Some(self.keyword(node, &format!("_{}", node.text())))
            }
            "void_type" => self.literal(node, Literal::Nothing),
            "wildcard" | "annotated_type" => {
                self.written_as(node.children().last().filter(|it| it.kind() != "super"), role)
            }
            "catch_type" => self.types(node.children()).first().copied(),
            _ => None,
        }
    }
}

impl<'t> Extractor<'t> {
    /// An array of `item` for each pair of brackets in `dimensions`.
    fn dimensions(&mut self, item: Option<NodeId>, dimensions: Option<Node<'t>>) -> Option<NodeId> {
        let Some(at) = dimensions else { return item };
        let count = if at.kind() == "dimensions" { at.text().matches('[').count() } else { 1 };
        (0..count).try_fold(item?, |item, _| self.builtin(at, Builtin::List, &[item]))
    }

    fn field_access(&mut self, node: Node<'t>, role: Role) -> Option<NodeId> {
        let (object, field) = (node.field("object")?, node.field("field")?);
        if field.kind() == "this" {
            let outer = self.written(Some(object));
            return self.cast(node, None, outer);
        }
        let object = self.value(object);
        Some(self.member(object, field, role, Space::Data))
    }

    fn invocation(&mut self, node: Node<'t>) -> Option<NodeId> {
        let name = node.field("name")?;
        let callee = match node.field("object") {
            Some(object) => {
                let mut object = self.value(object);
                if node.children().any(|it| it.kind() == "super" && it.role().is_empty()) {
                    object = self.node(node, Expr::InstanceOf(object));
                }
                self.member(object, name, Role::Call, Space::Function)
            }
            None => self.name(name, Role::Call, Space::Function),
        };
        let type_arguments = self.types(node.inside("type_arguments"));
        let callee = self.out.apply(name.span(), callee, &type_arguments);
        let arguments = self.values(node.inside("arguments"));
        self.call(node, callee, &arguments, false)
    }

    fn creation(&mut self, node: Node<'t>) -> Option<NodeId> {
        self.visit(node.children().take_while(|it| it.role().is_empty()));
        let class = self.written_as(node.field("type"), Role::New)?;
        let arguments = self.values(node.inside("arguments"));
        let call = self.call(node, class, &arguments, true);
        if let Some(body) = node.child("class_body") {
            self.anonymous_class(body, class);
        }
        call
    }

    fn anonymous_class(&mut self, body: Node<'t>, base: NodeId) {
        let class = self.out.add_anonymous(DeclKind::Class, body.span());
        self.set_bases(class, &[base]);
        self.within(class, |this| this.visit(body.children()));
    }

    /// `this(…)` or `super(…)`.
    fn delegation(&mut self, node: Node<'t>) -> Option<NodeId> {
        let which = node.field("constructor")?;
        let callee = match which.kind() {
            "super" => self.parent(which, Role::Call),
            _ => self.own_constructor(which)?,
        };
        let arguments = self.values(node.inside("arguments"));
        self.call(node, callee, &arguments, false)
    }

    fn lambda(&mut self, node: Node<'t>) -> Option<NodeId> {
        let (list, body) = (node.field("parameters")?, node.field("body")?);
        let decl = self.out.add_anonymous(DeclKind::Function, node.span());
        self.out.decl(decl).signature.end = body.span().start;
        self.in_function(decl, |this| {
            let parameters: Items<_> = match list.kind() {
                "identifier" => {
                    Items::from_elem(this.parameter(Some(list), list, None, Flags::empty()), 1)
                }
                "inferred_parameters" => list
                    .children()
                    .map(|it| this.parameter(Some(it), it, None, Flags::empty()))
                    .collect(),
                _ => this.parameters(list),
            };
            this.set_parameters(decl, &parameters);
            this.lambda_body(decl, body);
        });
        self.lambda_value(decl, body)
    }

    fn each(&mut self, node: Node<'t>) -> Option<NodeId> {
        let (written, source) =
            (self.written(node.field("type")), self.value(node.field("value")?));
        let item = self.node(node, Expr::Iterated(source));
        self.local(node.field("name")?, written, Some(item));
        self.visit(node.field("body"));
        self.guards(node);
        None
    }

    /// Lowers one arm of a `switch`, and gives its value if that is a lone expression.
    fn arm(&mut self, arm: Node<'t>) -> Option<NodeId> {
        let statement = arm.child("expression_statement").filter(|_| arm.kind() == "switch_rule");
        let Some(statement) = statement else { return self.visit([arm]) };
        let value = self.visit(arm.first().into_iter().chain(statement.first()));
        self.guards(arm);
        value.filter(|&it| !matches!(self.out.expr(it), Expr::Literal(Literal::Nothing)))
    }

    /// A bare name in a label is a constant of the subject's enumeration, or else one in scope.
    fn labels(&mut self, node: Node<'t>) -> Option<NodeId> {
        for label in node.children() {
            match self.subject.filter(|_| label.kind() == "identifier") {
                Some(subject) => {
                    self.out.member(
                        label.span(),
                        subject,
                        label.text(),
                        Role::Mention,
                        Space::Data,
                    );
                    self.name(label, Role::Mention, Space::Data);
                }
                None => _ = self.visit([label]),
            }
        }
        None
    }
}

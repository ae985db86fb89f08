//! C# source to facts.

mod calls;
mod declarations;
mod members;
mod patterns;

use codefathom_model::{
    Builtin, DeclId, DeclKind, Expr, Facts, Flags, Literal, NodeId, Role, SkipCause, Space,
};

use crate::{
    builder::{Builder, Items},
    preprocess::prepare_csharp,
    syntax::{Grammar, Lower, Node, Operations},
};

static GRAMMAR: Grammar = Grammar::abridging(|| tree_sitter_c_sharp::LANGUAGE.into());

pub fn extract(_path: &str, text: &str) -> Result<Facts, SkipCause> {
    let prepared = prepare_csharp(text);
    let tree = GRAMMAR.parse(&prepared)?;
    let out = Builder::for_static_types(text);
    let mut extractor = Extractor { out, namespace: String::new(), subject: None };
    extractor.share_as_package(DeclId::MODULE, "");
    extractor.finish(&tree)
}

struct Extractor {
    out: Builder,
    /// The full name of the namespace around the current point.
    namespace: String,
    /// The value that a `?.` continues from, or that the innermost `switch` is about.
    subject: Option<NodeId>,
}

/// The name in the prelude of a type that has a keyword.
fn predefined(keyword: &str) -> &'static str {
    match keyword {
        "bool" => "Boolean",
        "char" => "Char",
        "string" => "String",
        "sbyte" => "SByte",
        "byte" => "Byte",
        "short" => "Int16",
        "ushort" => "UInt16",
        "int" => "Int32",
        "uint" => "UInt32",
        "long" | "nint" => "Int64",
        "ulong" | "nuint" => "UInt64",
        "float" => "Single",
        "double" => "Double",
        "decimal" => "Decimal",
        _ => "Object",
    }
}

/// The type of a number, by its suffix, unless it is `int`.
fn number_type(number: Node<'_>) -> Option<&'static str> {
    let text = number.text().to_ascii_lowercase();
    let suffixes: &[_] = match number.kind() {
        "real_literal" => &[("f", "Single"), ("m", "Decimal"), ("", "Double")],
        _ => &[("ul", "UInt64"), ("l", "Int64"), ("u", "UInt32")],
    };
    suffixes.iter().find(|it| text.ends_with(it.0)).map(|it| it.1)
}

impl<'t> Lower<'t> for Extractor {
    fn out(&mut self) -> &mut Builder {
        &mut self.out
    }

    fn into_builder(self) -> Builder {
        self.out
    }

    fn lower(&mut self, node: Node<'t>, role: Role) -> Option<NodeId> {
        match node.kind() {
            "identifier" if node.text() == "_" => None,
            "identifier" | "generic_name" => self.simple_name(None, node, role, Space::Any),
            "member_access_expression" => {
                let object = self.value(node.field("expression")?);
                self.simple_name(Some(object), node.field("name")?, role, Space::Any)
            }
            "conditional_access_expression" => {
                self.subject = self.visit(node.field("condition"));
                self.visit_as(node.children().last()?, role)
            }
            "member_binding_expression" => {
                self.simple_name(Some(self.subject?), node.field("name")?, role, Space::Any)
            }
            "element_access_expression" | "element_binding_expression" => self.element_access(node),
            "invocation_expression" => self.invocation(node),
            "this" => Some(self.this(node)),
            "base" => Some(self.parent(node, role)),
            "string_literal" | "verbatim_string_literal" | "raw_string_literal" => {
                self.string(node)
            }
            "interpolated_string_expression" => {
                self.otherwise(node);
                self.builtin(node, Builtin::String, &[])
            }
            "null_literal" => self.literal(node, Literal::Nothing),
            "boolean_literal" => self.literal(node, Literal::Boolean(node.text() == "true")),
            "character_literal" => self.number(node, Some("Char")),
            "integer_literal" | "real_literal" => self.number(node, number_type(node)),
            "binary_expression" => self.operation(node),
            "conditional_expression" => self.choice(node),
            "assignment_expression" => self.assign(node),
            "prefix_unary_expression" | "postfix_unary_expression" => {
                let writes = node.child("++").or(node.child("--")).is_some();
                self.visit_as(self.operand(node)?, if writes { Role::Write } else { role })
            }
            "parenthesized_expression"
            | "checked_expression"
            | "ref_expression"
            | "arrow_expression_clause"
            | "unary_expression" => self.visit(self.operand(node)),
            "await_expression" => {
                let future = self.value(self.operand(node)?);
                Some(self.node(node, Expr::Await(future)))
            }
            "cast_expression"
            | "as_expression"
            | "default_expression"
            | "array_creation_expression" => {
                let to = self.written(node.field("type").or(node.field("right")));
                let value = self.visit(
                    node.field("value")
                        .or(node.field("left"))
                        .or(node.child("initializer_expression")),
                );
                self.cast(node, value, to)
            }
            "implicit_array_creation_expression" => {
                let items = self.values(node.first()?.children());
                self.builtin(node, Builtin::List, &items[..items.len().min(1)])
            }
            "typeof_expression" => {
                self.written(node.field("type"));
                self.instance(node, "Type")
            }
            "tuple_expression" => {
                let items = self.arguments(node, None);
                self.builtin(node, Builtin::Tuple, &items)
            }
            "object_creation_expression" | "implicit_object_creation_expression" => {
                self.creation(node, None)
            }
            "anonymous_object_creation_expression" => {
                self.visit(node.children().filter(|it| it.kind() != "identifier")).and(None)
            }
            "lambda_expression" | "anonymous_method_expression" => self.lambda(node),
            "return_statement" => {
                let given = self.operand(node)?;
                let value = self.result(given).unwrap_or_else(|| self.out.unknown(given.span()));
                self.returns(Some(value))
            }
            "predefined_type"
            | "qualified_name"
            | "alias_qualified_name"
            | "nullable_type"
            | "array_type" => self.written(Some(node)),
            "goto_statement" => None,
            "labeled_statement" => self.visit(node.children().skip(1)),
            kind if kind.starts_with("preproc") => None,
            _ => self.binding(node),
        }
    }

    fn lower_type(&mut self, node: Node<'t>, role: Role) -> Option<NodeId> {
        match node.kind() {
            "identifier" if node.text() == "var" => None,
            "identifier" | "generic_name" => self.simple_name(None, node, role, Space::Generic(0)),
            "qualified_name" => {
                let outer = self.written(node.field("qualifier"))?;
                self.simple_name(Some(outer), node.field("name")?, role, Space::Generic(0))
            }
            "alias_qualified_name" => {
                let alias = node.field("alias")?;
                let outer = if alias.text() == "global" {
                    self.global_namespace(alias)
                } else {
                    self.name(alias, Role::Type, Space::Type)
                };
                self.simple_name(Some(outer), node.field("name")?, role, Space::Generic(0))
            }
            "predefined_type" if node.text() == "void" => self.literal(node, Literal::Nothing),
            "predefined_type" => Some(self.keyword(node, predefined(node.text()))),
            "nullable_type" | "array_type" => {
                let inner = self.written(node.field("type"))?;
                self.visit(node.inside("rank"));
                self.builtin(
                    node,
                    if node.kind() == "array_type" { Builtin::List } else { Builtin::Optional },
                    &[inner],
                )
            }
            "tuple_type" => {
                let items = self.types(node.children());
                self.builtin(node, Builtin::Tuple, &items)
            }
            "tuple_element"
            | "ref_type"
            | "pointer_type"
            | "scoped_type"
            | "primary_constructor_base_type" => self.written_as(node.field("type"), role),
            _ => None,
        }
    }
}

impl<'t> Extractor {
    /// The expression in `node`. `this` and `base` are mere keywords in the grammar.
    fn operand(&self, node: Node<'t>) -> Option<Node<'t>> {
        node.children().last().or(node.child("this")).or(node.child("base"))
    }

    /// A name with any type arguments, alone or as a member of `object`.
    fn simple_name(
        &mut self,
        object: Option<NodeId>,
        node: Node<'t>,
        role: Role,
        space: Space,
    ) -> Option<NodeId> {
        let listed = node.child("type_argument_list");
        let name = if listed.is_some() { node.first()? } else { node };
        let space = match listed {
            _ if role == Role::Call => Space::Value,
            Some(list) => Space::Generic(list.children().count().clamp(1, 255) as u8),
            None => space,
        };
        let named = match object {
            Some(object) => self.member(object, name, role, space),
            None => self.name(name, role, space),
        };
        let arguments = self.types(listed.into_iter().flat_map(Node::children));
        Some(self.out.apply(node.span(), named, &arguments))
    }

    fn lambda(&mut self, node: Node<'t>) -> Option<NodeId> {
        let body = node.field("body").or(node.child("block"))?;
        let decl = self.out.add_anonymous(DeclKind::Function, node.span());
        self.out.decl(decl).signature.end = body.span().start;
        self.out.decl(decl).flags |= declarations::modifiers(node) & Flags::ASYNC;
        self.in_function(decl, |this| {
            let parameters = match node.field("parameters") {
                Some(only) if only.kind() == "implicit_parameter" => {
                    Items::from_elem(this.parameter(Some(only), only, None, Flags::empty()), 1)
                }
                list => this.parameters(list),
            };
            this.set_parameters(decl, &parameters);
            this.lambda_body(decl, body);
        });
        self.lambda_value(decl, body)
    }
}

//! C and C++ source to facts. A pointer, reference or array has the type of what it holds.

mod constructions;
mod declarations;
mod declarators;
mod functions;
mod macros;
mod types;

use codefathom_model::{
    Builtin, DeclId, DeclKind, Expr, Facts, Flags, Literal, NodeId, Role, SkipCause, Space,
};

use self::declarations::has_word;
use crate::{
    builder::{Builder, Items},
    preprocess::{Statement, looks_like_cpp, prepare_c},
    syntax::{Grammar, Lower, Node, Operations, Tree},
};

static C: Grammar = Grammar::abridging(|| tree_sitter_c::LANGUAGE.into());
static CPP: Grammar = Grammar::abridging(|| tree_sitter_cpp::LANGUAGE.into());

pub fn extract(path: &str, text: &str) -> Result<Facts, SkipCause> {
    let is_cpp = match path.rsplit('.').next() {
        Some("c") => false,
        Some("h" | "H" | "C") => looks_like_cpp(text),
        _ => true,
    };
    let (prepared, directives) = prepare_c(text, is_cpp);
    let mut tree = if is_cpp { &CPP } else { &C }.parse(&prepared)?;
    tree.first_directive = directives.first().map(Statement::start);
    let mut extractor = Extractor {
        out: Builder::for_static_types(text),
        text,
        tree: &tree,
        directives: &directives,
        is_cpp,
        namespace: String::new(),
        holder: DeclId::MODULE,
        access: Flags::empty(),
        template: None,
    };
    extractor.share_as_package(DeclId::MODULE, "");
    extractor.finish(&tree)
}

struct Extractor<'t> {
    out: Builder,
    /// The file as it is written. The tree's text has no directives.
    text: &'t str,
    tree: &'t Tree<'t>,
    /// Those that are still to be lowered.
    directives: &'t [Statement],
    is_cpp: bool,
    /// The full name of the namespace around the current point, with `.` between its parts.
    namespace: String,
    /// That namespace's declaration, or the file.
    holder: DeclId,
    /// What the last access specifier or an unnamed namespace says of the declarations here.
    access: Flags,
    /// The `template <…>` declaration that the next class or function belongs to.
    template: Option<Node<'t>>,
}

impl<'t> Lower<'t> for Extractor<'t> {
    fn out(&mut self) -> &mut Builder {
        &mut self.out
    }

    fn into_builder(mut self) -> Builder {
        self.directives_before(u32::MAX);
        self.out
    }

    fn lower(&mut self, node: Node<'t>, role: Role) -> Option<NodeId> {
        self.directives_before(node.span().start);
        match node.kind() {
            "identifier" | "qualified_identifier" | "template_function" => {
                self.path(None, node, role, Space::Value)
            }
            "field_expression" => {
                let object = self.value(node.field("argument")?);
                self.path(Some(object), node.field("field")?, role, Space::Value)
            }
            "call_expression" => self.invocation(node),
            "this" => Some(self.this(node)),
            "string_literal" | "raw_string_literal" => self.string(node),
            "concatenated_string" => self.builtin(node, Builtin::String, &[]),
            "number_literal" => {
                self.number(node, Some("_double").filter(|_| node.text().contains('.')))
            }
            "char_literal" => self.number(node, Some("_char")),
            "null" | "nullptr" => self.literal(node, Literal::Nothing),
            "true" | "false" => self.literal(node, Literal::Boolean(node.kind() == "true")),
            "binary_expression" => self.binary_expression(node),
            "conditional_expression" => self.choice(node),
            "assignment_expression" => self.assignment(node.field("left")?, node.field("right")),
            "update_expression" => self.visit_as(node.field("argument")?, Role::Write),
            "parenthesized_expression" => self.visit_as(node.first()?, role),
            "unary_expression" | "comma_expression" => self.visit(node.children()),
            "pointer_expression" => self.pointer(node, role),
            "subscript_expression" => {
                let object = self.value(node.field("argument")?);
                let index = self.value(node.field("index").or(node.inside("indices").next())?);
                Some(self.node(node, Expr::Index { object, index }))
            }
            "compound_literal_expression"
                if self.is_cpp && node.field("type")?.kind() != "type_descriptor" =>
            {
                let class = self.written_as(node.field("type"), Role::New)?;
                self.construction(class, node.field("value")?)
            }
            "cast_expression" | "compound_literal_expression" => {
                let to = self.written(node.field("type"));
                let value = self.initializer(node.field("value"), to);
                self.cast(node, value, to)
            }
            "sizeof_expression" => {
                self.otherwise(node);
                self.instance(node, "_long")
            }
            "new_expression" => {
                self.visit(node.field("placement").into_iter().chain(node.field("declarator")));
                let class = self.written_as(node.field("type"), Role::New)?;
                let arguments = self.values(node.inside("arguments"));
                if node.field("declarator").is_some() {
                    self.cast(node, None, Some(class))
                } else {
                    self.call(node, class, &arguments, true)
                }
            }
            "lambda_expression" => self.lambda(node),
            "return_statement" => {
                let value = self.visit(node.children());
                self.returns(value)
            }
            "for_range_loop" => self.scoped(|this| this.each(node)),
            "if_statement" | "while_statement" | "switch_statement" => {
                self.scoped(|this| this.otherwise(node))
            }
            "initializer_list" => self.initializer(Some(node), None),
            "type_descriptor" | "type_identifier" | "struct_specifier" | "union_specifier"
            | "class_specifier" | "enum_specifier" => self.written(Some(node)),
            _ => self.declaration(node),
        }
    }

    fn lower_type(&mut self, node: Node<'t>, role: Role) -> Option<NodeId> {
        self.any_type(node, role)
    }
}

impl<'t> Extractor<'t> {
    fn invocation(&mut self, node: Node<'t>) -> Option<NodeId> {
        let function = node.field("function")?;
        if function.field("name").is_some_and(|it| {
            function.kind() == "template_function"
                && it.text().ends_with("_cast")
                && it.text() != "bit_cast"
        }) {
            let (to, value) = (
                self.written(function.inside("arguments").next()),
                self.visit(node.inside("arguments")),
            );
            if function.inside("arguments").any(|it| has_word(it, "const")) {
                // Only a declaration can be read-only.
                let view = self.out.add_anonymous(DeclKind::Variable, node.span());
                self.out.decl(view).flags |= Flags::READ_ONLY;
                self.define(view, to, None);
                return Some(self.node(node, Expr::Decl(view)));
            }
            return self.cast(node, value, to);
        }
        let callee = match function.kind() {
            "primitive_type" => self.written(Some(function))?,
            _ => self.value_as(function, Role::Call),
        };
        let arguments = self.values(node.inside("arguments"));
        self.call(node, callee, &arguments, false)
    }

    /// `*a` is `a` again, unless that is an iterator or a smart pointer.
    fn pointer(&mut self, node: Node<'t>, role: Role) -> Option<NodeId> {
        let operand = self.visit_as(
            node.field("argument")?,
            if role == Role::Call { role } else { Role::Read },
        )?;
        if !self.is_cpp || node.child("*").is_none() || role == Role::Call {
            return Some(operand);
        }
        let operator = self.implied(operand, "operator*", Space::Value);
        let pointee = self.call(node, operator, &[], false)?;
        Some(self.node(node, Expr::Fallback(pointee, operand)))
    }

    /// A value for something of the type `written`, whose fields a braced list may name.
    fn initializer(&mut self, given: Option<Node<'t>>, written: Option<NodeId>) -> Option<NodeId> {
        let list = given?;
        if list.kind() != "initializer_list" {
            return self.visit([list]);
        }
        let whole = self.cast(list, None, written);
        for entry in list.children() {
            let mut inner = entry.field("value").is_none().then_some(written).flatten();
            for designator in entry.fields("designator") {
                match (designator.first(), whole) {
                    (Some(name), Some(whole)) if designator.kind() == "field_designator" => {
                        _ = self.out.member(
                            name.span(),
                            whole,
                            name.text(),
                            Role::Write,
                            Space::Value,
                        );
                    }
                    (index, _) if designator.kind() == "subscript_designator" => {
                        self.visit(index);
                        inner = written;
                    }
                    _ => {}
                }
            }
            self.initializer(
                Some(
                    entry
                        .field("value")
                        .filter(|_| entry.kind() == "initializer_pair")
                        .unwrap_or(entry),
                ),
                inner,
            );
        }
        None
    }

    fn lambda(&mut self, node: Node<'t>) -> Option<NodeId> {
        for capture in node.inside("captures") {
            let value = self.visit(capture.field("right").or(Some(capture)));
            capture.field("left").into_iter().for_each(|name| self.local(name, None, value));
        }
        let decl = self.out.add_anonymous(DeclKind::Function, node.span());
        self.out.decl(decl).signature.end = node.field("body")?.span().start;
        self.in_function(decl, |this| {
            this.header(decl, node.field("declarator"), None);
            this.visit(node.field("body"));
        });
        Some(self.out.in_place(decl))
    }

    fn each(&mut self, node: Node<'t>) -> Option<NodeId> {
        self.visit(node.field("initializer"));
        let (base, source) = (self.written(node.field("type")), self.value(node.field("right")?));
        let item = self.node(node, Expr::Iterated(source));
        // Ranging over an array gives what the array is taken for.
        let item = self.node(node, Expr::Fallback(item, source));
        let declared = self.declarator(node.field("declarator"), base);
        self.locals(declared.name?, declared.written, Some(item));
        self.visit(node.field("body"));
        self.guards(node);
        None
    }

    /// Declares a name, or those of `auto [a, b]`, which most often takes a pair apart.
    fn locals(&mut self, name: Node<'t>, written: Option<NodeId>, value: Option<NodeId>) {
        if name.kind() != "structured_binding_declarator" {
            return self.local(name, written, value);
        }
        let fields: Items<_> = ["first", "second"]
            .into_iter()
            .map(|field| value.map(|it| self.implied(it, field, Space::Value)))
            .collect();
        for (position, part) in name.children().enumerate() {
            self.local(part, None, fields.get(position).copied().flatten());
        }
    }
}

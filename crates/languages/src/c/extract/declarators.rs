//! Declarators, which wrap a name in what it is: pointers, arrays and functions, inside out.

use codefathom_model::{Builtin, DeclId, DeclKind, Expr, Flags, NodeId};

use super::{Extractor, declarations::has_word};
use crate::{
    builder::Items,
    syntax::{Lower, Node},
};

/// What a declarator declares.
#[derive(Default)]
pub(super) struct Declared<'t> {
    pub name: Option<Node<'t>>,
    /// Its type, or if it is a function, its result.
    pub written: Option<NodeId>,
    /// The part that has its parameters, if it is a function.
    pub function: Option<Node<'t>>,
    pub value: Option<Node<'t>>,
}

/// The declarator inside `node`, or none if `node` is a name.
fn inner(node: Node<'_>) -> Option<Node<'_>> {
    let is_declarator = |it: &Node<'_>| {
        it.kind().ends_with("declarator")
            || it.kind().ends_with("identifier")
            || it.kind().ends_with("_name")
    };
    let wraps = matches!(
        node.kind(),
        "parenthesized_declarator"
            | "reference_declarator"
            | "attributed_declarator"
            | "abstract_parenthesized_declarator"
            | "variadic_declarator"
    );
    node.field("declarator").or_else(|| node.children().find(is_declarator).filter(|_| wraps))
}

/// The name in a declarator, and the function declarator that applies directly to it.
pub(super) fn name_of(declarator: Node<'_>) -> (Option<Node<'_>>, Option<Node<'_>>) {
    let mut function = None;
    for node in std::iter::successors(Some(declarator), |&it| inner(it)) {
        match node.kind() {
            "function_declarator" => function = Some(node),
            "pointer_declarator" | "array_declarator" => function = None,
            "operator_cast" => return (Some(node), node.field("declarator")),
            kind if !kind.ends_with("declarator") || kind == "structured_binding_declarator" => {
                return (Some(node), function);
            }
            _ => {}
        }
    }
    (None, None)
}

impl<'t> Extractor<'t> {
    /// Applies `declarator` to the type `base`.
    pub(super) fn declarator(
        &mut self,
        declarator: Option<Node<'t>>,
        base: Option<NodeId>,
    ) -> Declared<'t> {
        let (name, function) = declarator.map(name_of).unwrap_or_default();
        let mut declared = Declared { name, function, written: base, value: None };
        for node in std::iter::successors(declarator, |&it| inner(it)) {
            if function.is_some_and(|it| it.span() == node.span()) || node.kind() == "operator_cast"
            {
                break;
            }
            match node.kind().trim_start_matches("abstract_") {
                "init_declarator" => declared.value = node.field("value"),
                "pointer_declarator" | "array_declarator" => {
                    self.visit(node.field("size"));
                    if let Some(Expr::Keyword(name)) = declared.written.map(|it| self.out.expr(it))
                        && &self.out.outline.names[name] == "_char"
                    {
                        declared.written = self.builtin(node, Builtin::String, &[]);
                    }
                }
                "function_declarator" => {
                    declared.written = Some(self.function_type(node, declared.written))
                }
                _ => {}
            }
        }
        declared
    }

    pub(super) fn function_type(&mut self, declarator: Node<'t>, result: Option<NodeId>) -> NodeId {
        let signature = self.out.add_anonymous(DeclKind::Signature, declarator.span());
        self.within(signature, |this| this.header(signature, Some(declarator), result));
        self.node(declarator, Expr::Decl(signature))
    }

    /// Gives `function` its parameters and its result.
    pub(super) fn header(
        &mut self,
        function: DeclId,
        declarator: Option<Node<'t>>,
        result: Option<NodeId>,
    ) {
        let mut parameters = Items::new();
        let listed =
            declarator.and_then(|it| it.field("parameters")).into_iter().flat_map(Node::tokens);
        for node in listed.filter(|it| it.text() != "void") {
            let base = self.written(node.field("type"));
            let declared = self.declarator(node.field("declarator"), base);
            let (written, flags) = match (node.kind(), declared.function) {
                ("..." | "variadic_parameter" | "variadic_parameter_declaration", _) => {
                    (None, Flags::REST)
                }
                (_, Some(declarator)) => {
                    (Some(self.function_type(declarator, declared.written)), Flags::empty())
                }
                ("optional_parameter_declaration", _) => (declared.written, Flags::OPTIONAL),
                _ => (declared.written, Flags::empty()),
            };
            self.visit(node.field("default_value"));
            // Any pointer converts to `void *`.
            let written = written.filter(|&it| !matches!(self.out.expr(it), Expr::Literal(_)));
            let constness = if has_word(node, "const") { Flags::READ_ONLY } else { Flags::empty() };
            parameters.push(self.parameter(declared.name, node, written, flags | constness));
        }
        self.set_parameters(function, &parameters);
        let trailing = self.written(declarator.and_then(|it| it.child("trailing_return_type")));
        self.out.definition(function).written = trailing.or(result);
    }
}

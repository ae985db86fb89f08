//! Written types, bounds and generics.

use codefathom_model::{Builtin, DeclKind, Expr, Literal, NodeId, Role, Space};
use ra_ap_parser::SyntaxKind::*;

use super::{Extractor, after, child, inside, kind, parts};
use crate::{
    builder::Items,
    syntax::{Lower, Node},
};

/// Bounds that give a type no methods, and that nearly every type meets.
const MARKERS: [&str; 5] = ["?Sized", "Sized", "Send", "Sync", "Unpin"];

impl<'t> Extractor {
    pub(super) fn any_type(&mut self, node: Node<'t>, role: Role) -> Option<NodeId> {
        match kind(node) {
            PATH_TYPE => {
                let path = node.first()?;
                let last = child(path, PATH_SEGMENT)?;
                match child(last, PARENTHESIZED_ARG_LIST) {
                    Some(list) => Some(self.signature(last, list.children())),
                    None => self.path(path, role, Space::Type),
                }
            }
            REF_TYPE | PTR_TYPE | PAREN_TYPE | FOR_TYPE | TYPE_ARG | TYPE_BOUND => {
                self.written_as(parts(node).last(), role)
            }
            PARAM => self.written(parts(node).last()),
            SLICE_TYPE | ARRAY_TYPE => {
                let item = self.types(parts(node).take(1));
                self.visit(parts(node).skip(1));
                self.builtin(node, Builtin::Slice, &item)
            }
            TUPLE_TYPE if node.first().is_some() => {
                let items = self.types(node.children());
                self.builtin(node, Builtin::Tuple, &items)
            }
            TUPLE_TYPE | NEVER_TYPE => self.literal(node, Literal::Nothing),
            IMPL_TRAIT_TYPE | DYN_TRAIT_TYPE => {
                let bounds = self.bounds(node, Role::Type);
                self.all_of(node.span(), &bounds)
            }
            FN_PTR_TYPE => Some(self.signature(node, inside(node, PARAM_LIST))),
            _ => None,
        }
    }

    /// `Fn(A) -> R` or `fn(A) -> R`.
    fn signature(&mut self, node: Node<'t>, parameters: impl Iterator<Item = Node<'t>>) -> NodeId {
        self.signature_type(node, parameters, inside(node, RET_TYPE).next())
    }

    /// The traits that bound `node`. One that makes it a function says all that matters.
    pub(super) fn bounds(&mut self, node: Node<'t>, role: Role) -> Items<NodeId> {
        let bounds: Items<_> = inside(node, TYPE_BOUND_LIST)
            .filter_map(|it| {
                self.written_as(Some(it), role)
                    .filter(|_| role != Role::Type || !MARKERS.contains(&it.text()))
            })
            .collect();
        let function = bounds.iter().find(|&&it| matches!(self.out.expr(it), Expr::Decl(_)));
        function.map_or_else(|| bounds.clone(), |&it| Items::from_elem(it, 1))
    }

    /// `named` with the type arguments that `node` gives it. If `is_call`, a `_` among them leaves
    /// them all to inference.
    pub(super) fn with_arguments(
        &mut self,
        named: NodeId,
        node: Node<'t>,
        is_call: bool,
    ) -> NodeId {
        let Some(list) = child(node, GENERIC_ARG_LIST) else { return named };
        let mut arguments = Items::new();
        for argument in list.children() {
            let written = match kind(argument) {
                TYPE_ARG => self.written(Some(argument)),
                ASSOC_TYPE_ARG => self
                    .written(after(argument, EQ))
                    .zip(child(argument, NAME_REF))
                    .map(|(value, name)| self.named_argument(name, value)),
                _ => continue,
            };
            arguments.push(written.unwrap_or_else(|| self.out.unknown(argument.span())));
        }
        if is_call && list.text().ends_with("<Vec<_>>") {
            named
        } else {
            self.out.apply(node.span(), named, &arguments)
        }
    }

    /// `written`, which if it is `<T as Trait>::Name` is looked up once `T` is known.
    pub(super) fn deferred(&mut self, written: NodeId) -> NodeId {
        let Expr::Member { object, name, .. } = self.out.expr(written) else { return written };
        let Expr::ClassOf(object) = self.out.expr(object) else { return written };
        let at = self.out.body[written].span;
        let index = self.out.literal(at, Literal::String(name));
        self.out.node(at, Expr::Index { object, index })
    }

    /// Declares the type parameters of the owner, with their bounds from either place.
    pub(super) fn generics(&mut self, node: Node<'t>) {
        let listed = inside(node, GENERIC_PARAM_LIST).filter(|&it| kind(it) == TYPE_PARAM);
        let decls = self.type_parameters(listed.clone().filter_map(|it| child(it, NAME)));
        for constant in inside(node, GENERIC_PARAM_LIST)
            .filter(|&it| kind(it) == CONST_PARAM)
            .filter_map(|it| child(it, NAME))
        {
            self.local(constant, None, None);
        }
        let mut clauses: Items<_> = inside(node, WHERE_CLAUSE).collect();
        for (decl, parameter) in decls.into_iter().zip(listed) {
            let mut bounds = self.bounds(parameter, Role::Type);
            let is_own = |&clause: &Node<'t>| {
                let bounded = parts(clause).next();
                let referent =
                    bounded.filter(|&it| kind(it) == REF_TYPE).and_then(|it| parts(it).last());
                referent.or(bounded).map(Node::text) == child(parameter, NAME).map(Node::text)
            };
            let (own, rest): (Items<_>, Items<_>) = clauses.into_iter().partition(is_own);
            clauses = rest;
            bounds.extend(
                own.into_iter().flat_map(|it| self.bounds(it, Role::Type)).collect::<Items<_>>(),
            );
            // A parameter that is a function is simply that function's type.
            if let Some(&function) =
                bounds.iter().find(|&&it| matches!(self.out.expr(it), Expr::Decl(_)))
            {
                self.out.decl(decl).kind = DeclKind::TypeAlias;
                bounds = Items::from_elem(function, 1);
            }
            self.out.definition(decl).written = self.all_of(parameter.span(), &bounds);
            self.out.definition(decl).initial = self.written(after(parameter, EQ));
        }
        for clause in clauses {
            self.written(parts(clause).next());
            self.bounds(clause, Role::Type);
        }
    }
}

//! Rust source to facts. A reference or a pointer has the type of what it refers to.

mod expressions;
mod items;
mod macros;
mod paths;
mod patterns;
mod types;

use codefathom_model::{DeclId, Facts, NodeId, Role, SkipCause, Span};
use ra_ap_parser::{SyntaxKind, TopEntryPoint};

use super::parse::{kind, parse};
use crate::{
    builder::Builder,
    syntax::{Lower, Node},
};

pub fn extract(_path: &str, text: &str) -> Result<Facts, SkipCause> {
    let tree = parse(text, Span::new(0, text.len() as u32), TopEntryPoint::SourceFile)?;
    let out = Builder::for_static_types(text);
    Extractor { out, modules: vec![DeclId::MODULE], roots: [None; 2], macro_depth: 0 }.finish(&tree)
}

struct Extractor {
    out: Builder,
    /// The file, and the modules written in it around the current point.
    modules: Vec<DeclId>,
    /// The nodes of `crate` and of the file's `super`, once they are needed.
    roots: [Option<NodeId>; 2],
    /// How many macros' arguments the current point is in.
    macro_depth: u8,
}

impl<'t> Lower<'t> for Extractor {
    fn out(&mut self) -> &mut Builder {
        &mut self.out
    }

    fn into_builder(self) -> Builder {
        self.out
    }

    fn lower(&mut self, node: Node<'t>, role: Role) -> Option<NodeId> {
        self.expression(node, role)
    }

    fn lower_type(&mut self, node: Node<'t>, role: Role) -> Option<NodeId> {
        self.any_type(node, role)
    }
}

/// The first child or token of `node` that is of the kind `wanted`.
fn child(node: Node<'_>, wanted: SyntaxKind) -> Option<Node<'_>> {
    node.tokens().find(|&it| kind(it) == wanted)
}

/// The children of that child.
fn inside(node: Node<'_>, list: SyntaxKind) -> impl Iterator<Item = Node<'_>> + Clone {
    child(node, list)
        .into_iter()
        .flat_map(Node::children)
        .filter(|&it| kind(it) != SyntaxKind::ATTR)
}

/// The children of `node`, without its attributes and label.
fn parts(node: Node<'_>) -> impl Iterator<Item = Node<'_>> + Clone {
    node.children().filter(|&it| {
        !matches!(kind(it), SyntaxKind::ATTR | SyntaxKind::LABEL | SyntaxKind::LIFETIME)
    })
}

/// The child that comes right after the token `mark`.
fn after(node: Node<'_>, mark: SyntaxKind) -> Option<Node<'_>> {
    node.tokens().skip_while(|&it| kind(it) != mark).nth(1)
}

//! Includes and macros.

use codefathom_model::{DeclKind, Flags, ImportKind, NodeId, Role, Space, Span};

use super::Extractor;
use crate::syntax::{Lower, Node};

/// Words that a bracket follows without making a call.
const KEYWORDS: [&str; 14] = [
    "if",
    "for",
    "while",
    "switch",
    "return",
    "sizeof",
    "defined",
    "typeof",
    "decltype",
    "void",
    "int",
    "__attribute__",
    "__declspec",
    "__typeof__",
];

fn is_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_'
}

impl<'t> Extractor<'t> {
    pub(super) fn directive(&mut self, node: Node<'t>) -> Option<NodeId> {
        match node.kind() {
            "preproc_include" => {
                let path = node.field("path").filter(|it| it.text().starts_with(['"', '<']))?;
                self.out.import(
                    path.text(),
                    Span::new(node.span().start, path.span().end),
                    ImportKind::Include,
                );
            }
            "preproc_def" | "preproc_function_def" => self.define_macro(node)?,
            _ => {
                _ = self
                    .visit(node.children().filter(|it| !matches!(it.role(), "name" | "condition")))
            }
        }
        None
    }

    /// A macro belongs to the file, wherever it is defined.
    fn define_macro(&mut self, node: Node<'t>) -> Option<()> {
        let (name, parameters) = (node.field("name")?, node.field("parameters"));
        let outer = std::mem::replace(&mut self.out.owner, codefathom_model::DeclId::MODULE);
        let kind = if parameters.is_some() { DeclKind::Function } else { DeclKind::Constant };
        let is_guard =
            self.out.outline.decls[1..].iter().all(|it| it.span.start > node.span().start)
                && ["_H", "_HH", "_HPP", "_INCLUDED"]
                    .iter()
                    .any(|it| name.text().trim_end_matches('_').ends_with(it));
        let decl = self.declare(
            kind,
            name,
            node,
            Flags::MACRO | if is_guard { Flags::LOCAL } else { Flags::EXPORTED },
        );
        let whole = self.out.decl(decl);
        whole.span.end = node.span().start + node.text().trim_end().len() as u32;
        whole.signature.end =
            parameters.map_or(whole.signature.end.min(whole.span.end), |it| it.span().end);
        self.within(decl, |this| {
            if let Some(list) = parameters {
                // Its arguments need not be expressions, so their number says nothing.
                let any = this.parameter(None, list, None, Flags::REST);
                this.set_parameters(decl, &[any]);
            }
            node.field("value").into_iter().for_each(|body| this.calls_in(body, parameters));
        });
        self.out.owner = outer;
        Some(())
    }

    /// Refers to each name in a macro's body that is called, unless it is a parameter or a member.
    fn calls_in(&mut self, body: Node<'t>, parameters: Option<Node<'t>>) {
        let (text, mut in_string) = (body.text(), false);
        for (at, byte) in text.bytes().enumerate() {
            in_string ^= byte == b'"' && !text[..at].ends_with('\\');
            if byte != b'(' || in_string {
                continue;
            }
            let start =
                text.as_bytes()[..at].iter().rposition(|&it| !is_word(it)).map_or(0, |it| it + 1);
            let (name, before) = (&text[start..at], text[..start].trim_end());
            let is_parameter =
                parameters.is_some_and(|list| list.children().any(|it| it.text() == name));
            let is_own = before.ends_with(['.', '#', ':']) || before.ends_with("->");
            if !(name.is_empty()
                || is_parameter
                || is_own
                || KEYWORDS.contains(&name)
                || name.starts_with(|it: char| it.is_ascii_digit()))
            {
                let offset = body.span().start;
                self.out.name(
                    Span::new(offset + start as u32, offset + at as u32),
                    name,
                    Role::Call,
                    Space::Value,
                );
            }
        }
    }
}

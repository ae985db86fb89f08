//! Includes and macros.

use std::ops::Range;

use codefathom_model::{DeclId, DeclKind, Flags, ImportKind, NodeId, Role, Space, Span};

use super::Extractor;
use crate::syntax::{Lower, Node};

/// Words that a bracket follows without making a call.
const KEYWORDS: [&str; 25] = [
    "else",
    "do",
    "case",
    "char",
    "long",
    "unsigned",
    "volatile",
    "asm",
    "__asm__",
    "__volatile__",
    "catch",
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

/// Where the identifiers of `text` are, outside its strings and characters.
fn words(text: &str) -> impl Iterator<Item = Range<usize>> {
    let (bytes, mut at) = (text.as_bytes(), 0);
    std::iter::from_fn(move || {
        loop {
            let (start, &first) = (at, bytes.get(at)?);
            at += 1;
            if is_word(first) {
                at += bytes[at..].iter().take_while(|&&it| is_word(it)).count();
                if !first.is_ascii_digit() {
                    return Some(start..at);
                }
            } else if matches!(first, b'"' | b'\'') {
                while let Some(&byte) = bytes.get(at).filter(|&&it| it != first) {
                    at += if byte == b'\\' { 2 } else { 1 };
                }
                at += 1;
            }
        }
    })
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
        let outer = std::mem::replace(&mut self.out.owner, DeclId::MODULE);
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
            node.field("value").into_iter().for_each(|body| this.names_in(body, parameters));
        });
        self.out.owner = outer;
        Some(())
    }

    /// Refers to the functions and macros in a macro's body. Other names may be locals of its users.
    fn names_in(&mut self, body: Node<'t>, parameters: Option<Node<'t>>) {
        let (text, offset) = (body.text(), body.span().start);
        for word in words(text) {
            let (name, before, after) =
                (&text[word.clone()], text[..word.start].trim_end(), &text[word.end..]);
            let is_own = before.ends_with(['.', '#', ':'])
                || before.ends_with("->")
                || after.trim_start().starts_with("##");
            // After a type, `(*` starts a declarator.
            let role = if after.trim_start().starts_with('(') && !after.starts_with(" (*") {
                Role::Call
            } else if name.bytes().all(|it| !it.is_ascii_lowercase()) {
                Role::Mention
            } else {
                continue;
            };
            let is_parameter =
                parameters.is_some_and(|list| list.children().any(|it| it.text() == name));
            if !(is_parameter || is_own || KEYWORDS.contains(&name)) {
                let at = Span::new(offset + word.start as u32, offset + word.end as u32);
                self.out.name(at, name, role, Space::Value);
            }
        }
    }
}

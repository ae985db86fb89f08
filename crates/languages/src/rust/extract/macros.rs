//! The arguments of macros. Nothing is expanded: they are read as the code that they look like.

use codefathom_model::{Builtin, Expr, Literal, NodeId, Role, Space, Span};
use ra_ap_parser::{SyntaxKind::*, TopEntryPoint};

use super::{Extractor, child, kind, parse};
use crate::{
    builder::Items,
    syntax::{Lower, Node, Tree},
};

/// Each level of brackets or macros within a macro is parsed anew.
const DEEPEST_MACRO: u8 = 8;

/// Macros whose arguments are only text, or code for some other place.
const QUOTING: [&str; 5] = ["quote", "quote_spanned", "parse_quote", "stringify", "cfg"];

/// The text between the brackets of a token tree.
fn inner(tokens: Node<'_>) -> Span {
    let Span { start, end } = tokens.span();
    Span::new(start + 1, end.saturating_sub(1).max(start + 1))
}

fn parse_cleanly(text: &str, at: Span, entry: TopEntryPoint) -> Option<Tree<'_>> {
    parse(text, at, entry).ok().filter(|tree| tree.errors.is_empty())
}

impl<'t> Extractor {
    pub(super) fn macro_call(&mut self, node: Node<'t>) -> Option<NodeId> {
        let (path, tokens) = (child(node, PATH)?, child(node, TOKEN_TREE)?);
        let callee = self.path(path, Role::Call, Space::Macro)?;
        let name = path.text().rsplit("::").next()?;
        let value = match name {
            _ if QUOTING.contains(&name) => None,
            _ if name.ends_with("matches") => {
                self.deeper(|this| this.scoped(|this| this.pattern_test(tokens)))
            }
            _ => self.deeper(|this| this.token_tree(tokens)),
        };
        self.call(node, callee, &[], false);
        match name {
            "format" => self.instance(node, "String"),
            "panic" | "unreachable" | "todo" | "unimplemented" => {
                self.literal(node, Literal::Nothing)
            }
            "vec" => {
                let items = match value.map(|it| self.out.expr(it)) {
                    Some(Expr::Builtin(_, items)) => Items::from_slice(&self.out.body[items]),
                    _ => Items::new(),
                };
                self.builtin(node, Builtin::List, &items)
            }
            "dbg" => value,
            "try" | "r#try" => self.unwrapped(node, value?),
            _ => None,
        }
    }

    fn deeper(&mut self, lower: impl FnOnce(&mut Self) -> Option<NodeId>) -> Option<NodeId> {
        (self.macro_depth < DEEPEST_MACRO).then_some(())?;
        self.macro_depth += 1;
        let value = lower(self);
        self.macro_depth -= 1;
        value
    }

    /// Reads `tokens` as items or as an expression. Failing that, they are in a language of the
    /// macro's own, and only the pieces that look like calls are read.
    fn token_tree(&mut self, tokens: Node<'t>) -> Option<NodeId> {
        let text = tokens.tree.text;
        let items = (!self.out.in_function())
            .then(|| parse_cleanly(text, inner(tokens), TopEntryPoint::MacroItems));
        if let Some(tree) =
            items.flatten().or_else(|| parse_cleanly(text, tokens.span(), TopEntryPoint::Expr))
        {
            return self.visit(tree.root());
        }
        let all: Vec<_> =
            tokens.tokens().filter(|&it| !matches!(kind(it), L_BRACK | R_BRACK)).collect();
        let is_separator = |&it: &Node<'t>| {
            let is_lone = |mark| {
                !text[..it.span().start as usize].ends_with(mark)
                    && !text[it.span().end as usize..].starts_with(mark)
            };
            matches!(kind(it), COMMA | SEMICOLON | EQ | R_ANGLE)
                || (kind(it) == COLON && is_lone(':'))
        };
        for piece in all.split(is_separator) {
            let (Some(first), Some(last)) = (piece.first(), piece.last()) else { continue };
            let has_call = piece[1..].iter().any(|it| it.text().starts_with('('));
            let at = Span::new(first.span().start, last.span().end);
            match has_call.then(|| parse_cleanly(text, at, TopEntryPoint::Expr)).flatten() {
                Some(tree) => _ = self.visit(tree.root()),
                None => {
                    for &nested in piece.iter().filter(|&&it| kind(it) == TOKEN_TREE) {
                        // What follows `#` is an attribute.
                        if !text[..nested.span().start as usize].ends_with('#') {
                            self.deeper(|this| this.token_tree(nested));
                        }
                    }
                }
            }
        }
        None
    }

    /// `value, pattern if condition`.
    fn pattern_test(&mut self, tokens: Node<'t>) -> Option<NodeId> {
        let (text, whole) = (tokens.tree.text, inner(tokens));
        let mut rest = tokens.tokens();
        let comma = rest.find(|&it| kind(it) == COMMA)?.span();
        let mut marks = rest.filter(|&it| matches!(kind(it), IF_KW | COMMA));
        let (mark, last) = (marks.next(), marks.next());
        let start_of = |mark: Option<Node<'t>>| mark.map_or(whole.end, |it| it.span().start);

        let subject =
            parse_cleanly(text, Span::new(whole.start, comma.start), TopEntryPoint::Expr)?;
        let value = self.visit(subject.root());
        let pattern =
            parse_cleanly(text, Span::new(comma.end, start_of(mark)), TopEntryPoint::Pattern)?;
        self.pattern(pattern.root()?, None, value);
        let keyword = mark.filter(|&it| kind(it) == IF_KW)?.span();
        let condition =
            parse_cleanly(text, Span::new(keyword.end, start_of(last)), TopEntryPoint::Expr)?;
        self.visit(condition.root())
    }
}

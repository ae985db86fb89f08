//! Includes and macros.

use codefathom_model::{DeclId, DeclKind, Flags, ImportKind, Role, Space, Span};

use super::Extractor;
use crate::{
    builder::Items,
    preprocess::{Kind, Macro, Statement, Token, tokens_in},
    syntax::Lower,
};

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

impl Extractor<'_> {
    /// Lowers the directives that start before `offset`, so that all is declared in the file's order.
    #[inline]
    pub(super) fn directives_before(&mut self, offset: u32) {
        while let [next, rest @ ..] = self.directives
            && next.start() < offset
        {
            self.directives = rest;
            match *next {
                Statement::Include { start, path } => {
                    let whole = Span::new(start, path.end);
                    self.out.import(path.text(self.text), whole, ImportKind::Include);
                }
                Statement::Define(definition) => self.define_macro(definition),
            }
        }
    }

    /// A macro belongs to the file, wherever it is defined.
    fn define_macro(&mut self, Macro { start, name, parameters, body }: Macro) {
        let tokens: Items<_> = tokens_in(self.text.as_bytes(), body).collect();
        let whole = Span::new(start, tokens.last().map_or(body.start, |it| it.end));
        let is_guard = self.out.outline.decls.len() == 1 && names_a_guard(name.text(self.text));
        let flags = Flags::MACRO | if is_guard { Flags::LOCAL } else { Flags::EXPORTED };
        let kind = if parameters.is_empty() { DeclKind::Constant } else { DeclKind::Function };

        let outer = std::mem::replace(&mut self.out.owner, DeclId::MODULE);
        let named = self.out.named(name.text(self.text), name.start);
        let decl = self.out.add(kind, named, whole, flags);
        self.out.add_member(DeclId::MODULE, decl, false);
        if !is_guard {
            self.out.decl(decl).doc = self.tree.comments_above(start);
        }
        self.within(decl, |this| {
            if parameters.is_empty() {
                this.out.cut_signature(decl, name.end);
            } else {
                this.out.decl(decl).signature.end = parameters.end;
                // Its arguments need not be expressions, so their number says nothing.
                let any = this.out.add_anonymous(DeclKind::Parameter, parameters);
                this.out.decl(any).flags |= Flags::REST;
                this.set_parameters(decl, &[any]);
            }
            this.names_in(&tokens, parameters);
        });
        self.out.owner = outer;
    }

    /// Refers to the functions and macros in a macro's body. Other names may be locals of its users.
    fn names_in(&mut self, body: &[Token], parameters: Span) {
        let text = self.text;
        let parameters: Items<_> =
            tokens_in(text.as_bytes(), parameters).map(|it| it.span().text(text)).collect();
        let kind = |at: usize| body.get(at).map_or(Kind::End, |it| it.kind);
        for (at, word) in body.iter().enumerate().filter(|(_, it)| it.kind.is_word()) {
            let (name, after) = (word.span().text(text), &text[word.end as usize..]);
            let role = match kind(at + 1) {
                // After a type, `(*` starts a declarator.
                Kind::Punct(b'(') if !after.starts_with(" (*") => Role::Call,
                _ if name.bytes().all(|it| !it.is_ascii_lowercase()) => Role::Mention,
                _ => continue,
            };
            let is_member =
                matches!(kind(at.wrapping_sub(1)), Kind::Punct(b'.') | Kind::Arrow | Kind::Scope);
            let is_pasted = kind(at.wrapping_sub(1)) == Kind::Punct(b'#')
                || [kind(at + 1), kind(at + 2)] == [Kind::Punct(b'#'); 2];
            if !(is_member || is_pasted || parameters.contains(&name) || KEYWORDS.contains(&name)) {
                self.out.name(word.span(), name, role, Space::Value);
            }
        }
    }
}

fn names_a_guard(name: &str) -> bool {
    ["_H", "_HH", "_HPP", "_INCLUDED"].iter().any(|it| name.trim_end_matches('_').ends_with(it))
}

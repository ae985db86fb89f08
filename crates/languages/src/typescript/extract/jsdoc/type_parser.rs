//! Parses the type in a JSDoc tag: TypeScript's syntax plus Closure's, across commented lines.
//!
//! oxc reads neither Closure's forms nor the `*` that starts each line, and setting it up costs
//! more than parsing one of these short types does.

use codefathom_model::{
    Builtin, DeclId, DeclKind, Expr, Flags, ImportKind, Key, Literal, NodeId, Role, Space, Span,
};

use super::super::Extractor;
use crate::{builder::Items, tokens::is_word};

/// Comments escape the check on nesting that code gets.
const DEEPEST_TYPE: u32 = 100;

/// A type, and what its marks `T=` and `...T` say of the thing that has it.
pub struct Parsed {
    pub node: NodeId,
    pub flags: Flags,
}

impl Extractor<'_> {
    /// Parses the type at `at`. `parameters` are those that a predicate may name.
    pub(super) fn parse_type(&mut self, at: Span, role: Role, parameters: &[DeclId]) -> Parsed {
        let text = self.text.get(..at.end as usize).unwrap_or_default();
        let mut parser = Parser { text, at: at.start as usize, role, depth: 0, extractor: self };
        match parameters {
            [] => parser.marked(),
            _ => Parsed { node: parser.result(parameters), flags: Flags::empty() },
        }
    }
}

struct Parser<'p, 'a> {
    extractor: &'p mut Extractor<'a>,
    /// The file's text, up to the end of the type.
    text: &'a str,
    at: usize,
    /// The role of the first name.
    role: Role,
    depth: u32,
}

impl<'a> Parser<'_, 'a> {
    #[inline]
    fn peek(&mut self) -> Option<u8> {
        let (bytes, mut starts_line) = (self.text.as_bytes(), false);
        loop {
            match *bytes.get(self.at)? {
                b'\n' => starts_line = true,
                b'*' if starts_line => starts_line = false,
                b' ' | b'\t' | b'\r' => {}
                byte => return Some(byte),
            }
            self.at += 1;
        }
    }

    #[inline]
    fn eat(&mut self, token: &str) -> bool {
        let found =
            self.peek().is_some() && self.text.as_bytes()[self.at..].starts_with(token.as_bytes());
        self.at += if found { token.len() } else { 0 };
        found
    }

    fn word(&mut self) -> (&'a str, Span) {
        self.peek();
        let start = self.at;
        while self.text.as_bytes().get(self.at).is_some_and(|&byte| is_word(byte)) {
            self.at += 1;
        }
        let span = self.since(start);
        (span.text(self.text), span)
    }

    fn eat_word(&mut self, expected: &str) -> bool {
        let start = self.at;
        let found = self.word().0 == expected;
        self.at = if found { self.at } else { start };
        found
    }

    /// The text of a quoted string, and where it is inside the quotes.
    fn string(&mut self) -> Option<(&'a str, Span)> {
        let quote = self.peek().filter(|byte| matches!(byte, b'"' | b'\'' | b'`'))?;
        let start = self.at + 1;
        let length = self.text.get(start..)?.bytes().position(|byte| byte == quote)?;
        self.at = start + length + 1;
        let span = Span::new(start as u32, (start + length) as u32);
        Some((span.text(self.text), span))
    }

    fn since(&self, start: usize) -> Span {
        Span::new(start as u32, self.at as u32)
    }

    fn node(&mut self, start: usize, expr: Expr) -> NodeId {
        let span = self.since(start);
        self.extractor.out.node(span, expr)
    }

    fn builtin(&mut self, start: usize, builtin: Builtin, items: &[NodeId]) -> NodeId {
        let items = self.extractor.out.list(items);
        self.node(start, Expr::Builtin(builtin, items))
    }

    /// Reads items up to and including `close`, or up to whatever is neither item nor separator.
    fn separated(&mut self, close: &str, mut item: impl FnMut(&mut Self)) {
        while !self.eat(close) {
            let before = self.at;
            item(self);
            if !(self.eat(",") | self.eat(";")) && self.at == before {
                break;
            }
        }
    }

    fn marked(&mut self) -> Parsed {
        let start = self.at;
        let mut flags = if self.eat("...") { Flags::REST } else { Flags::empty() };
        let mut node = self.any();
        if flags == Flags::REST {
            node = self.builtin(start, Builtin::List, &[node]);
        }
        flags.set(Flags::OPTIONAL, self.eat("="));
        Parsed { node, flags }
    }

    fn result(&mut self, parameters: &[DeclId]) -> NodeId {
        let start = self.at;
        let asserts = self.eat_word("asserts");
        let (name, _) = self.word();
        if self.eat_word("is") {
            let narrowed = self.any();
            return self.extractor.predicate(name, parameters, narrowed, asserts);
        }
        self.at = start;
        self.marked().node
    }

    fn any(&mut self) -> NodeId {
        let start = self.at;
        if self.depth == DEEPEST_TYPE {
            self.at = self.text.len();
            return self.node(start, Expr::Unknown);
        }
        self.depth += 1;
        let mut node = self
            .joined("|", Expr::Union, |this| this.joined("&", Expr::Intersection, Self::postfixed));
        if self.peek() == Some(b'e') && self.eat_word("extends") {
            // The names in a conditional type are references, though it is not evaluated.
            self.any();
            while self.eat("?") || self.eat(":") {
                self.any();
            }
            node = self.node(start, Expr::Unknown);
        }
        self.depth -= 1;
        node
    }

    fn joined(
        &mut self,
        operator: &str,
        join: fn(codefathom_model::List<NodeId>) -> Expr,
        part: impl Fn(&mut Self) -> NodeId,
    ) -> NodeId {
        let start = self.at;
        self.eat(operator);
        let first = part(self);
        if !self.eat(operator) {
            return first;
        }
        let mut parts = Items::from_slice(&[first, part(self)]);
        while self.eat(operator) {
            parts.push(part(self));
        }
        let parts = self.extractor.out.list(&parts);
        self.node(start, join(parts))
    }

    fn postfixed(&mut self) -> NodeId {
        let start = self.at;
        while self.eat("?") || self.eat("!") {}
        let mut node = self.primary();
        while self.eat("[") {
            node = if self.eat("]") {
                self.builtin(start, Builtin::List, &[node])
            } else if let Some((name, at)) = self.string() {
                self.eat("]");
                self.extractor.member_type(at, node, name)
            } else {
                let index = self.any();
                self.eat("]");
                self.node(start, Expr::Index { object: node, index })
            };
        }
        node
    }

    fn primary(&mut self) -> NodeId {
        let first = self.peek();
        let start = self.at;
        match first {
            Some(b'(') => self.parenthesized(start),
            Some(b'{') => self.object(start),
            Some(b'[') => {
                self.at += 1;
                let mut items = Items::new();
                self.separated("]", |this| {
                    this.label();
                    items.push(this.marked().node);
                    this.eat("?");
                });
                self.builtin(start, Builtin::Tuple, &items)
            }
            Some(b'"' | b'\'' | b'`') => match self.string() {
                Some((text, at)) if first != Some(b'`') => self.extractor.out.string(at, text),
                _ => self.builtin(start, Builtin::String, &[]),
            },
            Some(b'-' | b'0'..=b'9') => {
                self.eat("-");
                let integer = self.word().0.parse().ok().filter(|_| first != Some(b'-'));
                self.node(start, Expr::Literal(integer.map_or(Literal::Number, Literal::Integer)))
            }
            Some(byte) if is_word(byte) => self.worded(start),
            _ => {
                self.eat("*");
                self.node(start, Expr::Unknown)
            }
        }
    }

    fn worded(&mut self, start: usize) -> NodeId {
        let (word, at) = self.word();
        let builtin = match word {
            "string" | "String" => Builtin::String,
            "number" | "Number" | "bigint" => Builtin::Number,
            "boolean" | "Boolean" => Builtin::Boolean,
            "object" | "symbol" => Builtin::Object,
            "null" | "undefined" | "void" | "never" => {
                return self.node(start, Expr::Literal(Literal::Nothing));
            }
            "true" | "false" => {
                return self.node(start, Expr::Literal(Literal::Boolean(word == "true")));
            }
            "any" | "unknown" => return self.node(start, Expr::Unknown),
            "this" => return self.extractor.this(at),
            "Object" if self.eat(".<") || self.eat("<") => {
                let generic = self.extractor.out.name(at, "Record", Role::Declare, Space::Type);
                return self.arguments(start, generic);
            }
            "Object" => return self.node(start, Expr::Unknown),
            "function" if self.eat("(") => return self.function(start),
            "function" => Builtin::Function,
            "new" if self.eat("(") => {
                let signature = self.function(start);
                return self.constructor(start, signature);
            }
            "readonly" | "infer"
                if self.peek().is_some_and(|it| is_word(it) || it == b'(' || it == b'[') =>
            {
                return self.any();
            }
            "keyof" => {
                let operand = self.any();
                return self.node(start, Expr::KeyOf(operand));
            }
            "typeof" => {
                let (word, at) = self.word();
                let value = self.path(word, at, Space::Value);
                return self.node(start, Expr::TypeOf(value));
            }
            _ => {
                let generic = self.path(word, at, Space::Type);
                return if self.eat("<") || self.eat(".<") {
                    self.arguments(start, generic)
                } else {
                    generic
                };
            }
        };
        self.builtin(start, builtin, &[])
    }

    /// `a.b.c` or `import("m").b.c`, whose first word has been read.
    fn path(&mut self, word: &str, at: Span, space: Space) -> NodeId {
        let role = std::mem::replace(&mut self.role, Role::Type);
        let mut node = if word == "import" && self.eat("(") {
            let specifier = self.string().map_or("", |(text, _)| text);
            self.eat(")");
            let whole = self.since(at.start as usize);
            let import = self.extractor.out.import(specifier, whole, ImportKind::InType);
            self.extractor.out.module(import)
        } else {
            self.extractor.out.name(at, word, role, space)
        };
        while let [b'.', next, ..] = self.text.as_bytes()[self.at..]
            && is_word(next)
        {
            self.at += 1;
            let (name, at) = self.word();
            node = self.extractor.out.member(at, node, name, Role::Type, space);
        }
        node
    }

    fn arguments(&mut self, start: usize, generic: NodeId) -> NodeId {
        let mut arguments = Items::new();
        self.separated(">", |this| arguments.push(this.marked().node));
        let span = self.since(start);
        self.extractor.out.apply(span, generic, &arguments)
    }

    /// Reads `name:`, `name?:` or `...name:` if it is there.
    fn label(&mut self) -> Option<(&'a str, Span, Flags)> {
        let start = self.at;
        let mut flags = if self.eat("...") { Flags::REST } else { Flags::empty() };
        let (name, at) = self.word();
        flags.set(Flags::OPTIONAL, self.eat("?"));
        if !name.is_empty() && self.eat(":") {
            return Some((name, at, flags));
        }
        self.at = start;
        None
    }

    fn parenthesized(&mut self, start: usize) -> NodeId {
        self.at += 1;
        let inside = self.at;
        let is_function = self.eat(")") || self.label().is_some();
        self.at = inside;
        if is_function {
            return self.function(start);
        }
        let inner = self.marked().node;
        self.eat(")");
        inner
    }

    /// `a: A, b: B) => R` or `A, B): R`, after the opening bracket.
    fn function(&mut self, start: usize) -> NodeId {
        let signature = self.extractor.out.add_anonymous(DeclKind::Signature, self.since(start));
        let outer = std::mem::replace(&mut self.extractor.out.owner, signature);
        let (mut parameters, mut constructed) = (Items::new(), None);
        self.separated(")", |this| {
            let (name, at, flags) =
                this.label().unwrap_or(("", this.since(this.at), Flags::empty()));
            let parsed = this.marked();
            let out = &mut this.extractor.out;
            match name {
                "this" => out.shape(signature).receiver = Some(parsed.node),
                "new" => constructed = Some(parsed.node),
                _ => {
                    let name = out.named(name, at.start);
                    let parameter = out.add(DeclKind::Parameter, name, at, flags | parsed.flags);
                    out.definition(parameter).written = Some(parsed.node);
                    parameters.push(parameter);
                }
            }
        });
        let result = (self.eat("=>") || self.eat(":")).then(|| self.function_result(&parameters));
        let out = &mut self.extractor.out;
        out.owner = outer;
        out.definition(signature).written = constructed.or(result);
        out.shape(signature).parameters = out.decl_list(&parameters);
        let node = self.node(start, Expr::Decl(signature));
        if constructed.is_some() { self.constructor(start, node) } else { node }
    }

    /// A `=` after a function's result makes the whole function optional, so it is left unread.
    fn function_result(&mut self, parameters: &[DeclId]) -> NodeId {
        let node = self.result(parameters);
        self.at -= usize::from(self.text.as_bytes()[..self.at].ends_with(b"="));
        node
    }

    fn constructor(&mut self, start: usize, signature: NodeId) -> NodeId {
        let object = self.extractor.add_structural(self.since(start));
        if let Expr::Decl(signature) = self.extractor.out.expr(signature) {
            self.extractor.out.add_member_as(object, Key::NEW, signature, false);
        }
        self.node(start, Expr::Decl(object))
    }

    fn object(&mut self, start: usize) -> NodeId {
        let is_listed =
            self.extractor.out.outline[self.extractor.out.owner].kind == DeclKind::TypeAlias;
        let object = self.extractor.add_structural(self.since(start));
        let outer = std::mem::replace(&mut self.extractor.out.owner, object);
        self.at += 1;
        self.separated("}", |this| this.object_member(object, is_listed));
        self.extractor.out.owner = outer;
        self.node(start, Expr::Decl(object))
    }

    fn object_member(&mut self, object: DeclId, is_listed: bool) {
        self.eat("readonly ");
        let start = self.at;
        if self.eat("[") {
            if self.label().is_none() {
                self.word();
                self.eat_word("in");
            }
            self.any();
            if self.eat("]") && (self.eat("?:") || self.eat(":")) {
                let written = Some(self.any());
                let signature =
                    self.extractor.out.add_anonymous(DeclKind::Signature, self.since(start));
                self.extractor.out.definition(signature).written = written;
                self.extractor.out.add_member_as(object, Key::INDEX, signature, false);
            }
            return;
        }
        let (name, at) = self.string().unwrap_or_else(|| self.word());
        let mut flags = if is_listed { Flags::empty() } else { Flags::LOCAL };
        flags.set(Flags::OPTIONAL, self.eat("?"));
        let written = if self.eat("(") {
            Some(self.function(start))
        } else {
            self.eat(":").then(|| self.marked().node)
        };
        let whole = Span::new(at.start, self.at as u32);
        let out = &mut self.extractor.out;
        match (name, written.map(|it| out.expr(it))) {
            ("", Some(Expr::Decl(signature))) => {
                out.add_member_as(object, Key::CALL, signature, false)
            }
            ("new", Some(Expr::Decl(signature))) => {
                out.add_member_as(object, Key::NEW, signature, false)
            }
            ("", _) => {}
            _ => {
                let name = out.named(name, at.start);
                let field = out.add(DeclKind::Field, name, whole, flags);
                out.definition(field).written = written;
                out.add_member(object, field, false);
            }
        }
    }
}

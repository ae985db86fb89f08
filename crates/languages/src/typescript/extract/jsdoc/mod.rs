//! Types written in JSDoc comments, as TypeScript reads them in JavaScript files.

mod comments;
mod type_parser;

use codefathom_model::{DeclId, DeclKind, Expr, Flags, ImportKind, NodeId, Role, Space, Span};
pub use comments::{Doc, Docs};
use comments::{Tag, TagKind};

use super::{Export, Extractor};
use crate::{
    builder::{Items, ScopeKind},
    tokens::is_word,
};

/// The first so many `@typedef`s in a comment each get all of its `@template`s.
const MOST_GENERIC_TYPEDEFS: usize = 32;

impl Extractor<'_> {
    #[inline]
    fn tag(&self, doc: Doc, kind: TagKind) -> Option<Tag> {
        self.docs.tags(doc).iter().find(|tag| tag.kind == kind && !tag.written.is_empty()).copied()
    }

    fn tags(&self, doc: Doc, kind: TagKind) -> Items<Tag> {
        self.docs.tags(doc).iter().filter(|tag| tag.kind == kind).copied().collect()
    }

    #[inline]
    pub(super) fn documented_type(&mut self, doc: Doc) -> Option<NodeId> {
        let written = self.tag(doc, TagKind::Type)?.written;
        (written.text(self.text) != "const").then(|| self.parse_type(written, Role::Type, &[]).node)
    }

    pub(super) fn documented_this(&mut self, doc: Doc) -> Option<NodeId> {
        Some(self.parse_type(self.tag(doc, TagKind::This)?.written, Role::Type, &[]).node)
    }

    pub(super) fn documented_result(&mut self, doc: Doc, parameters: &[DeclId]) -> Option<NodeId> {
        Some(self.parse_type(self.tag(doc, TagKind::Returns)?.written, Role::Type, parameters).node)
    }

    pub(super) fn documented_base(&mut self, doc: Doc) -> Option<NodeId> {
        Some(self.parse_type(self.tag(doc, TagKind::Extends)?.written, Role::Type, &[]).node)
    }

    pub(super) fn documented_interfaces(&mut self, doc: Doc) -> Items<NodeId> {
        let tags = self.tags(doc, TagKind::Implements);
        tags.iter().map(|tag| self.parse_type(tag.written, Role::Implements, &[]).node).collect()
    }

    /// The type of `parameter`, found by its name, or by position if it is a pattern.
    pub(super) fn documented_parameter(
        &mut self,
        doc: Doc,
        parameter: DeclId,
        position: usize,
    ) -> Option<NodeId> {
        let (text, name) = (self.text, self.out.outline.name_of(parameter));
        let tags = self.docs.tags(doc).iter().enumerate();
        let mut tags = tags.filter(|(_, tag)| tag.kind == TagKind::Parameter);
        let (index, &tag) = match name {
            "" => tags.filter(|(_, tag)| !tag.name.text(text).contains('.')).nth(position)?,
            name => tags.find(|(_, tag)| tag.name.text(text) == name)?,
        };
        // `@param {object} options` may be followed by `@param {T} options.name`.
        let is_part = |part: &&Tag| {
            part.name
                .text(text)
                .strip_prefix(tag.name.text(text))
                .is_some_and(|it| it.starts_with('.'))
        };
        let parts: Items<_> =
            self.docs.tags(doc)[index + 1..].iter().take_while(is_part).copied().collect();
        if !parts.is_empty() {
            return Some(self.documented_object(tag.written, &parts, Flags::LOCAL));
        }
        self.typed_by(parameter, tag)
    }

    /// The type that `tag` gives `decl`, which it may also mark as optional or variadic.
    fn typed_by(&mut self, decl: DeclId, tag: Tag) -> Option<NodeId> {
        if tag.written.is_empty() {
            return None;
        }
        let parsed = self.parse_type(tag.written, Role::Type, &[]);
        let flags = &mut self.out.decl(decl).flags;
        *flags |= parsed.flags;
        if tag.optional {
            *flags |= Flags::OPTIONAL;
        }
        Some(parsed.node)
    }

    #[inline]
    pub(super) fn documented_type_parameters(&mut self, generic: DeclId, doc: Doc) {
        if self.docs.tags(doc).iter().any(|tag| tag.kind == TagKind::Template) {
            self.templates(generic, doc);
        }
    }

    fn templates(&mut self, generic: DeclId, doc: Doc) {
        let mut parameters = Items::new();
        for tag in self.tags(doc, TagKind::Template) {
            let mut bound = Some(tag.written).filter(|it| !it.is_empty());
            // `@template {Bound} A, B` declares both, and bounds the first.
            let mut name = tag.name;
            while !name.is_empty() {
                let named = self.out.named(name.text(self.text), name.start);
                let decl = self.out.add(DeclKind::TypeParameter, named, name, Flags::LOCAL);
                self.out.bind(decl);
                self.out.definition(decl).written =
                    bound.take().map(|it| self.parse_type(it, Role::Type, &[]).node);
                parameters.push(decl);
                name = self.word_after(name, b',');
            }
        }
        self.out.shape(generic).type_parameters = self.out.decl_list(&parameters);
    }

    /// The word that follows `word` and `separator`, or an empty span.
    fn word_after(&self, word: Span, separator: u8) -> Span {
        let rest = self.text.as_bytes().get(word.end as usize..).unwrap_or_default();
        let Some(after) = rest.strip_prefix(&[separator]) else { return Span::default() };
        let trimmed = after.trim_ascii_start();
        let start = word.end + (rest.len() - trimmed.len()) as u32;
        Span::new(start, start + trimmed.iter().take_while(|&&byte| is_word(byte)).count() as u32)
    }

    /// Adds a reference for each `{@link A}`, `{@link A.b}` and `{@link A#b}`.
    pub(super) fn doc_links(&mut self) {
        for start in self.docs.take_links() {
            let mut word = self.word_after(Span::new(start, start), b' ');
            if word.is_empty() {
                continue;
            }
            let mut node = self.out.name(word, word.text(self.text), Role::Mention, Space::Any);
            loop {
                let (on_class, on_instance) =
                    (self.word_after(word, b'.'), self.word_after(word, b'#'));
                let next = if on_class.is_empty() { on_instance } else { on_class };
                if next.start != word.end + 1 {
                    break;
                }
                let object = if on_class.is_empty() {
                    self.as_written(word, None, Some(node))
                } else {
                    node
                };
                node = self.out.member(
                    next,
                    object,
                    next.text(self.text),
                    Role::Mention,
                    Space::Value,
                );
                word = next;
            }
        }
    }

    /// Declares the file's `@typedef`, `@callback` and `@import` types.
    pub(super) fn documented_types(&mut self) {
        for doc in self.docs.take_declaring() {
            let tags: Items<_> = self.docs.tags(doc).iter().copied().collect();
            let declaring = tags.iter().enumerate().filter(|(_, tag)| tag.declares());
            for (count, (index, &tag)) in declaring.enumerate() {
                let rest = &tags[index + 1..];
                let (rest, later) =
                    rest.split_at(rest.iter().position(Tag::declares).unwrap_or(rest.len()));
                let end = later.first().map_or(self.docs.span(doc).end, |next| next.start);
                match tag.kind {
                    TagKind::Import => _ = self.documented_import(Span::new(tag.start, end)),
                    _ if tag.name.is_empty() => {}
                    _ => self.typedef(doc, tag, rest, count < MOST_GENERIC_TYPEDEFS),
                }
            }
        }
    }

    fn typedef(&mut self, doc: Doc, tag: Tag, rest: &[Tag], is_generic: bool) {
        let name = self.out.named(tag.name.text(self.text), tag.name.start);
        // One that only imports a type under its own name is no symbol worth listing.
        let only_imports = tag.written.text(self.text).starts_with("import(");
        let flags = if only_imports { Flags::LOCAL } else { Flags::empty() };
        let comment = self.docs.span(doc);
        let decl = self.out.add(DeclKind::TypeAlias, name, comment, flags);
        self.out.decl(decl).signature = Span::new(tag.start, tag.name.end);
        self.out.decl(decl).doc = if only_imports { Span::default() } else { comment };
        self.declare(decl, Export::Named, false);

        self.out.enter_scope(ScopeKind::Block);
        let written = self.under(decl, |this| {
            if is_generic {
                this.documented_type_parameters(decl, doc);
            }
            let properties: Items<_> =
                rest.iter().filter(|it| it.kind == TagKind::Property).copied().collect();
            match tag.kind {
                TagKind::Callback => this.callback(tag.name, rest),
                _ if properties.is_empty() => this.parse_type(tag.written, Role::Type, &[]).node,
                _ => this.documented_object(tag.name, &properties, Flags::empty()),
            }
        });
        self.out.exit_scope();
        self.out.definition(decl).written = Some(written);
        if only_imports {
            self.out.note_imported(name.id, written, true);
            self.refer_to_whole(name, written);
        }
    }

    fn add_tagged(&mut self, kind: DeclKind, tag: Tag, flags: Flags) -> DeclId {
        let name = tag.name.text(self.text).rsplit('.').next().unwrap_or_default();
        let named = self.out.named(name, tag.name.end - name.len() as u32);
        let decl = self.out.add(kind, named, Span::new(tag.start, tag.name.end), flags);
        self.out.definition(decl).written = self.typed_by(decl, tag);
        decl
    }

    fn documented_object(&mut self, at: Span, properties: &[Tag], flags: Flags) -> NodeId {
        let object = self.add_structural(at);
        let depth = |tag: &Tag, text| tag.name.text(text).matches('.').count();
        let own_depth = properties.first().map_or(0, |first| depth(first, self.text));
        self.under(object, |this| {
            for &property in properties.iter().filter(|it| depth(it, this.text) == own_depth) {
                let field = this.add_tagged(DeclKind::Field, property, flags);
                this.out.add_member(object, field, false);
            }
        });
        self.out.node(at, Expr::Decl(object))
    }

    fn callback(&mut self, at: Span, tags: &[Tag]) -> NodeId {
        let signature = self.out.add_anonymous(DeclKind::Signature, at);
        self.under(signature, |this| {
            let mut parameters = Items::new();
            for &tag in tags {
                match tag.kind {
                    TagKind::Parameter if !tag.name.text(this.text).contains('.') => {
                        parameters.push(this.add_tagged(DeclKind::Parameter, tag, Flags::empty()));
                    }
                    TagKind::Returns => {
                        let result = this.parse_type(tag.written, Role::Type, &parameters).node;
                        this.out.definition(signature).written = Some(result);
                    }
                    _ => {}
                }
            }
            this.out.shape(signature).parameters = this.out.decl_list(&parameters);
        });
        self.out.node(at, Expr::Decl(signature))
    }

    /// `@import A, { B, C as D } from "m"` or `@import * as M from "m"`, at the start of `rest`.
    fn documented_import(&mut self, rest: Span) -> Option<()> {
        let text = rest.text(self.text);
        let open = text.find(['"', '\''])?;
        let (specifier, _) = text[open + 1..].split_once(['"', '\''])?;
        let at = Span::new(rest.start, rest.start + (open + specifier.len() + 2) as u32);
        let import = self.out.import(specifier, at, ImportKind::InType);
        let module = self.out.module(import);
        let clause = text.get("@import".len()..text[..open].rfind("from")?)?;
        let braces = clause.find('{').unwrap_or(clause.len());
        let place = |word: &str| {
            let start = (word.as_ptr() as usize - self.text.as_ptr() as usize) as u32;
            Span::new(start, start + word.len() as u32)
        };
        let entries = clause[..braces].split(',').map(|it| (it, false));
        let entries = entries.chain(clause[braces..].split(',').map(|it| (it, true)));
        let words = |entry: &'_ str| -> Items<Span> {
            let words = entry.split(|it: char| !it.is_alphanumeric() && it != '_' && it != '$');
            words.filter(|it| !it.is_empty()).map(place).collect()
        };
        let entries: Vec<_> = entries.map(|(entry, is_named)| (words(entry), is_named)).collect();
        for (words, is_named) in entries {
            let (Some(&original), Some(&local)) = (words.first(), words.last()) else { continue };
            let value = match (is_named, original.text(self.text)) {
                (true, name) => self.out.member(original, module, name, Role::Import, Space::Any),
                (false, "as") => module,
                (false, _) => {
                    self.out.member(original, module, "default", Role::Import, Space::Any)
                }
            };
            let name = self.out.named(local.text(self.text), local.start);
            self.out.note_imported(name.id, value, true);
            let alias = self.out.alias(name, local, value);
            self.out.bind(alias);
        }
        Some(())
    }
}

#[test]
fn an_import_needs_its_closing_quote() {
    let imports = |text| super::extract("a.js", text).unwrap().outline.imports.len();
    assert_eq!(imports("/** @import a from 'b' */"), 1);
    assert_eq!(imports("/** @import a from 'b */"), 0);
}

//! Parsing with tree-sitter.

use std::{cell::RefCell, sync::OnceLock};

use codefathom_model::{SkipCause, Span};
use tree_sitter::{Language, Parser};

use super::{Tree, Vocabulary, abridged::Abridged, allowance::parse_within_allowance};

thread_local! {
    static PARSER: RefCell<Parser> = RefCell::new(Parser::new());
}

/// A tree-sitter grammar, loaded on first use.
pub struct Grammar {
    /// It only gives an address, which in WebAssembly no static may hold.
    load: fn() -> Language,
    has_fields: bool,
    abridges: bool,
    loaded: OnceLock<(Vocabulary, Vec<Class>)>,
}

/// How a kind of node is copied.
#[derive(Clone, Copy, PartialEq)]
enum Class {
    Named,
    Token,
    Comment,
}

impl Grammar {
    pub const fn new(load: fn() -> Language) -> Self {
        Self { load, has_fields: true, abridges: false, loaded: OnceLock::new() }
    }

    /// For a language whose text can be [abridged](Abridged::new) before it is parsed.
    pub const fn abridging(load: fn() -> Language) -> Self {
        Self { load, has_fields: true, abridges: true, loaded: OnceLock::new() }
    }

    /// For a grammar that nests a hidden rule at each step of a chain, all of which tree-sitter
    /// climbs to find a node's field.
    pub const fn without_fields(load: fn() -> Language) -> Self {
        Self { load, has_fields: false, abridges: false, loaded: OnceLock::new() }
    }

    fn loaded(&self) -> &(Vocabulary, Vec<Class>) {
        self.loaded.get_or_init(|| {
            let language = (self.load)();
            let kind = |id| language.node_kind_for_id(id).unwrap_or_default();
            let class = |id| match language.node_kind_is_named(id) {
                true if kind(id).ends_with("comment") => Class::Comment,
                true => Class::Named,
                false => Class::Token,
            };
            let (kinds, fields) =
                (0..language.node_kind_count() as u16, 0..=language.field_count() as u16);
            let classes = kinds.clone().map(class).collect();
            let vocabulary = Vocabulary {
                kinds: kinds.map(|id| kind(id).into()).collect(),
                fields: fields
                    .map(|id| language.field_name_for_id(id).unwrap_or_default().into())
                    .collect(),
            };
            (vocabulary, classes)
        })
    }

    /// The tree of `text`. An error costs as little as tree-sitter's recovery can make it.
    pub fn parse<'t>(&'static self, text: &'t str) -> Result<Tree<'t>, SkipCause> {
        if self.abridges {
            let abridged = Abridged::new(text);
            let tree = self.parse_as(text, &abridged).ok();
            // Tree-sitter prices a recovery by the bytes that it skips, so that needs them all.
            let is_sound =
                |it: &Tree| it.errors.is_empty() && abridged.is_borne_out_by(&it.comments);
            if let Some(tree) = tree.filter(is_sound) {
                return Ok(tree);
            }
        }
        self.parse_as(text, &Abridged::whole(text))
    }

    fn parse_as<'t>(&'static self, text: &'t str, read: &Abridged) -> Result<Tree<'t>, SkipCause> {
        let (vocabulary, classes) = self.loaded();
        let parsed = PARSER.with_borrow_mut(|parser| {
            // This also drops what is left of a parse that was broken off.
            let language = (self.load)();
            parser.set_language(&language).map_err(|error| SkipCause::Failed(error.to_string()))?;
            parse_within_allowance(parser, &read.bytes).ok_or(SkipCause::TooComplex)
        })?;
        let mut tree = Tree::new(text, Some(vocabulary), read.bytes.len());
        let (mut cursor, mut restore) = (parsed.walk(), read.restorer());
        let (has_errors, mut ends) = (parsed.root_node().has_error(), Vec::new());
        loop {
            let node = cursor.node();
            let (start, end) = (node.start_byte() as u32, node.end_byte() as u32);
            let (length, start) = (end - start, restore(start));
            if has_errors && (node.is_error() || node.is_missing()) {
                tree.error(
                    start,
                    if node.is_error() { "unexpected syntax" } else { "something is missing" },
                );
            }
            match classes.get(usize::from(node.kind_id())).copied().unwrap_or(Class::Named) {
                Class::Comment => tree.comments.push(Span::new(start, restore(end))),
                Class::Token if tree.is_punctuation(Span::new(start, start + length))? => {}
                // The parser made it up.
                _ if length == 0 && !ends.is_empty() => {}
                class => {
                    let field = self.has_fields.then(|| cursor.field_id()).flatten();
                    let field = field.map_or(0, |id| id.get() as u8);
                    tree.enter(node.kind_id(), field, class == Class::Named, start);
                    if cursor.goto_first_child() {
                        ends.push(end);
                        continue;
                    }
                    tree.exit(restore(end));
                }
            }
            while !cursor.goto_next_sibling() {
                let Some(end) = ends.pop().filter(|_| cursor.goto_parent()) else {
                    return Ok(tree);
                };
                tree.exit(restore(end));
            }
        }
    }
}

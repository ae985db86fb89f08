//! The terms by which files are found: what they declare and mention, and what their links rest on.

use std::hash::Hash;

use codefathom_link::{Program, Reads};
use codefathom_model::{Body, Expr, FileId, ImportTarget, Key, Links, Outcome, Outline, Symbol};
use rustc_hash::FxHashSet;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::{
    manifest::Manifest,
    numbering::{Slot, lasting},
    postings::Posting,
};

/// A term, by numbers that outlast edits.
#[derive(Debug, Clone, Copy)]
pub(crate) enum StoredTerm {
    Declares(Key),
    Mentions(Key),
    Unbound(Key),
    Targets(Symbol),
    Imports(Slot),
    Library(Key),
    /// The file contributes to the topic with this key.
    Contributes(u64),
    /// Its links rest on the facts of that file.
    Reads(Slot),
    /// They rest on the values of that declaration, by its lasting numbers.
    ReadsValues(Symbol),
    /// They rest on which files that package has.
    Lists(Key),
}

impl StoredTerm {
    pub fn hash(self) -> u64 {
        let packed = |it: Symbol| (it.file.index() as u64) << 32 | it.decl.index() as u64;
        let (kind, value) = match self {
            Self::Declares(name) => (0, name.0),
            Self::Mentions(name) => (1, name.0),
            Self::Imports(slot) => (2, slot.0.into()),
            Self::Contributes(topic) => (3, topic),
            Self::Reads(slot) => (4, slot.0.into()),
            Self::ReadsValues(symbol) => (5, packed(symbol)),
            Self::Targets(symbol) => (7, packed(symbol)),
            Self::Unbound(name) => (8, name.0),
            Self::Library(name) => (9, name.0),
            Self::Lists(package) => (6, package.0),
        };
        xxh3_64_with_seed(&value.to_le_bytes(), kind)
    }
}

/// The postings of one file, in the making.
pub(crate) struct Terms<'a> {
    outline: &'a Outline,
    manifest: &'a Manifest,
    file: FileId,
    pub postings: Vec<Posting>,
}

impl<'a> Terms<'a> {
    /// Those that follow from the facts of `file`.
    pub fn of_facts(
        program: &Program,
        outline: &'a Outline,
        manifest: &'a Manifest,
        file: FileId,
    ) -> Self {
        let family = manifest.facts(file).map_or(0, |it| it.family.into());
        let mut terms = Self { outline, manifest, file, postings: Vec::new() };
        let symbols = outline.decls.iter().filter(|decl| decl.is_symbol());
        terms.add(symbols.map(|decl| StoredTerm::Declares(outline.names.key(decl.name))));
        terms.add(outline.names.keys().iter().copied().map(StoredTerm::Mentions));
        let topics = program.contributions(file, outline);
        terms.add(topics.iter().map(|it| StoredTerm::Contributes(it.0.key(family))));
        terms
    }

    /// Adds those that follow from linking it.
    pub fn add_links(&mut self, body: &Body, links: &Links, reads: &Reads) {
        let manifest = self.manifest;
        let slot = |file: FileId| manifest.records[file].slot;
        let (own, outline, names) = (self.file, self.outline, &self.outline.names);
        let bound = links.sites.iter().filter_map(|site| site.outcome.target());
        let targets =
            bound.chain(links.relations.iter().map(|it| it.to)).filter(|it| it.file != own);
        self.add(distinct(targets).map(|it| StoredTerm::Targets(lasting(manifest, it))));
        let unbound =
            links.sites.iter().filter_map(|site| match (site.outcome, body[site.node].expr) {
                (Outcome::Unbound(_), Expr::Name { name, .. } | Expr::Member { name, .. }) => {
                    Some(name)
                }
                _ => None,
            });
        self.add(distinct(unbound).map(|name| StoredTerm::Unbound(names.key(name))));
        self.add(links.imports.iter().filter_map(|link| match link.target {
            ImportTarget::File(file) => Some(StoredTerm::Imports(slot(file))),
            _ => None,
        }));
        let foreign = links
            .imports
            .iter()
            .filter(|it| matches!(it.target, ImportTarget::Library(_) | ImportTarget::Standard(_)));
        let modules = foreign.flat_map(|it| starts(&names[outline[it.import].specifier]));
        self.add(distinct(modules.map(Key::of)).map(StoredTerm::Library));
        self.add(reads.files.iter().map(|&file| StoredTerm::Reads(slot(file))));
        self.add(
            distinct(reads.values.iter().copied())
                .map(|it| StoredTerm::ReadsValues(lasting(manifest, it))),
        );
        self.add(reads.packages.iter().copied().map(StoredTerm::Lists));
    }

    fn add(&mut self, terms: impl Iterator<Item = StoredTerm>) {
        let slot = self.manifest.records[self.file].slot;
        self.postings.extend(terms.map(|term| Posting::new(term.hash(), slot)));
    }
}

/// A module's name up to each of its first parts.
fn starts(module: &str) -> impl Iterator<Item = &str> {
    let module = module.trim_start_matches("node:");
    // The host in a Go module's path is one part.
    let is_break = move |it: char| it == '/' || (matches!(it, '.' | ':') && !module.contains('/'));
    let ends = module.match_indices(is_break).map(|it| it.0).chain([module.len()]);
    ends.map(|end| &module[..end]).filter(|it| !it.ends_with(':')).take(3)
}

fn distinct<T: Copy + Eq + Hash>(all: impl Iterator<Item = T>) -> impl Iterator<Item = T> {
    let mut seen = FxHashSet::default();
    all.filter(move |&it| seen.insert(it))
}

//! The terms by which files are found: for each file, an array of 32-bit hashes.
//!
//! The array is not sorted. Checking its checksum reads all of it anyway, so a search would gain
//! nothing from an order that every build would pay for.

use codefathom_link::Sources;
use codefathom_model::{Body, Expr, FileId, ImportTarget, Key, Links, Outcome, Symbol};

use crate::Term;

fn hash(term: Term) -> [u8; 4] {
    let (kind, value) = match term {
        Term::Declares(key) => (0, key.0 as u32),
        Term::Mentions(key) => (1, key.0 as u32),
        Term::Imports(file) => (2, file.index() as u32),
    };
    (value << 2 | kind).to_le_bytes()
}

/// Whether the encoded `terms` may hold `term`.
pub(crate) fn contains(terms: &[u8], term: Term) -> bool {
    terms.as_chunks().0.contains(&hash(term))
}

/// Replaces the content of `buffer` with the terms of `file`.
pub(crate) fn encode(
    sources: &dyn Sources,
    body: &Body,
    file: FileId,
    links: &Links,
    buffer: &mut Vec<u8>,
) {
    let outline = sources.outline(file);
    let symbols = outline.decls.iter().filter(|decl| decl.is_symbol());
    let declared = symbols.map(|decl| Term::Declares(outline.names.key(decl.name)));
    let unspelled = renamed_targets(sources, body, file, links);
    let mentioned = outline.names.keys().iter().chain(&unspelled).copied().map(Term::Mentions);
    let imported = links.imports.iter().filter_map(|link| match link.target {
        ImportTarget::File(file) => Some(Term::Imports(file)),
        _ => None,
    });
    buffer.clear();
    declared.chain(mentioned).chain(imported).for_each(|term| buffer.extend(hash(term)));
}

/// The names of the file's targets, but for those that their sites spell.
fn renamed_targets(sources: &dyn Sources, body: &Body, file: FileId, links: &Links) -> Vec<Key> {
    let names = &sources.outline(file).names;
    let key_of = |symbol: Symbol| {
        let outline = sources.family(symbol.file).map(|_| sources.outline(symbol.file))?;
        Some(outline.names.key(outline[symbol.decl].name))
    };
    let of_sites = links.sites.iter().filter_map(|site| {
        let Outcome::Bound { target, .. } = site.outcome else { return None };
        key_of(target).filter(|&key| match body[site.node].expr {
            Expr::Name { name, .. } | Expr::Member { name, .. } => names.key(name) != key,
            _ => true,
        })
    });
    let of_relations = links.relations.iter().filter_map(|relation| key_of(relation.to));
    let mut keys: Vec<Key> = of_sites.chain(of_relations).collect();
    keys.sort_unstable();
    keys.dedup();
    keys
}

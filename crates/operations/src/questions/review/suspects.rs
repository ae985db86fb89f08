//! The references that may be broken: each as it is now, with what it was before.

use std::hash::{Hash, Hasher};

use codefathom_model::{Body, Cause, Expr, FileId, NodeId, Outcome, Reference};
use rustc_hash::{FxHashMap, FxHashSet, FxHasher};

use crate::{code::File, error::Result};

/// One use of a name that was bound, with all that it meant then and all that it means now.
pub(super) struct Suspect {
    pub then: Vec<Reference>,
    pub now: Vec<Reference>,
}

/// Whether nothing is there for a reference, which is more than that fathom cannot tell. In Java
/// and C#, any name that is not found is taken for a library's.
pub(super) fn is_lost(file: &File, site: &Reference) -> bool {
    use Cause::*;
    match site.outcome {
        Outcome::Unbound(cause) => matches!(cause, Undeclared | NotExported | NoSuchMember),
        Outcome::External(_) => {
            matches!(file.dialect().name, "java" | "csharp")
                && file.body().is_ok_and(|it| matches!(it[site.node].expr, Expr::Name { .. }))
        }
        Outcome::Bound { .. } => false,
    }
}

/// The references of `new` that were bound in `old`, and now either lead nowhere or are calls that
/// led into one of the `changed` files of the old side.
pub(super) fn suspects(
    old: &File,
    new: &File,
    changed: &FxHashSet<FileId>,
) -> Result<Vec<Suspect>> {
    let (then, now) = (old.read_references()?, new.read_references()?);
    let is_edited = changed.contains(&old.id);
    let marks = |file: &File, site: &Reference| match is_edited {
        true => marks(file, site),
        false => Ok([site.node.index() as u64; 3]),
    };
    let is_bound = |site: &[Reference]| matches!(site[0].outcome, Outcome::Bound { .. });
    let mut by_mark = FxHashMap::<u64, &[Reference]>::default();
    for site in then.chunk_by(|a, b| a.node == b.node) {
        for mark in marks(old, &site[0])? {
            // Of several that look alike, one that was not bound gives the benefit of the doubt.
            let known = by_mark.entry(mark).or_insert(site);
            if is_lost(old, &site[0]) {
                *known = site;
            }
        }
    }

    let is_in_changed =
        |it: &Reference| it.outcome.target().is_some_and(|it| changed.contains(&it.file));
    let mut suspects = Vec::new();
    for site in now.chunk_by(|a, b| a.node == b.node) {
        let is_lost = is_lost(new, &site[0]);
        if (is_lost || site[0].call.is_some())
            && let Some(then) = marks(new, &site[0])?.iter().find_map(|it| by_mark.get(it))
            && is_bound(then)
            && (is_lost || then.iter().any(is_in_changed))
        {
            suspects.push(Suspect { then: then.to_vec(), now: site.to_vec() });
        }
    }
    Ok(suspects)
}

/// What a reference is known by after its file was edited, from the most telling: how it is
/// written, with the symbol that it is in and its number of arguments.
fn marks(file: &File, site: &Reference) -> Result<[u64; 3]> {
    let (body, mut hasher) = (file.body()?, FxHasher::default());
    site.role.hash(&mut hasher);
    hash_chain(file, body, site.node, &mut hasher);
    let written = hasher.finish();
    let arguments = site.call.map(|call| match body[call].expr {
        Expr::Call { arguments, .. } => body[arguments].len(),
        _ => 0,
    });
    arguments.hash(&mut hasher);
    let called = hasher.finish();
    file.symbols()?.id(file.symbols()?.enclosing(site.span.start)).plain.hash(&mut hasher);
    Ok([hasher.finish(), called, written])
}

/// Hashes the last few names of `a.b().c`.
fn hash_chain(file: &File, body: &Body, mut node: NodeId, hasher: &mut FxHasher) {
    const STEPS: usize = 4;
    for _ in 0..STEPS {
        std::mem::discriminant(&body[node].expr).hash(hasher);
        node = match body[node].expr {
            Expr::Member { object, name, .. } => {
                file.outline.names[name].hash(hasher);
                object
            }
            Expr::Call { callee, .. } => callee,
            Expr::Name { name, .. } | Expr::Named { name, .. } => {
                return file.outline.names[name].hash(hasher);
            }
            Expr::Module(import) => {
                return file.outline.names[file.outline[import].specifier].hash(hasher);
            }
            _ => return,
        };
    }
}

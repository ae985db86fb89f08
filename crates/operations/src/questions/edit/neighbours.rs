//! Whether an edit of one declaration leaves the others in its file as they were. Text that parses
//! may still swallow the next function, or close the class that it should be in.

use codefathom_model::{Decl, DeclId, Flags, Span};
use rustc_hash::FxHashMap;

use super::patch::Patch;
use crate::{code::File, error::Result};

/// What becomes of the neighbours of `subjects` between the `old` file and the `new`. A subject
/// that is not replaced is a neighbour too.
pub(super) fn changed(
    old: &File,
    new: &File,
    patch: &Patch,
    subjects: &[DeclId],
) -> Result<Vec<String>> {
    let successors: FxHashMap<_, _> =
        listed(new).map(|(id, it)| ((it.name_start, it.kind, new.key(id)), id)).collect();
    let is_written = |decl: &Decl| patch.written(old.id).any(|it| it.contains(decl.name_start));
    let (before, after, mut found) = (old.source()?, new.source()?, Vec::new());
    for (id, decl) in listed(old) {
        let is_subject = subjects.contains(&id);
        let mut subjects = subjects.iter().filter(|_| !is_subject).map(|&it| &old.outline[it]);
        let name = &old.symbols()?.id(id).plain;
        if patch.replaces(old.id, decl.name_start) {
            // One statement may declare several names.
            let shares = |it: &Decl| it.parent == decl.parent && decl.span.contains(it.name_start);
            let is_kept = || listed(new).any(|it| is_written(it.1) && new.key(it.0) == old.key(id));
            if subjects.any(shares) && !is_kept() {
                found
                    .push(format!("`{name}` is declared in the same statement, and would be lost"));
            }
            continue;
        }
        let start = patch.forward(old.id, decl.name_start).start;
        let Some(&successor) = successors.get(&(start, decl.kind, old.key(id))) else {
            found.push(format!("`{name}` would no longer be declared"));
            continue;
        };
        let now = &new.outline[successor];
        let is_same = |a: Span, b: Span| before.text(a) == after.text(b);
        if !owners(old, id).eq(owners(new, successor)) {
            found.push(format!("`{name}` would become `{}`", new.symbols()?.id(successor).plain));
        } else if subjects.any(|it| decl.span.contains(it.name_start)) {
            if listed(new).any(|(_, it)| is_written(it) && !now.span.contains(it.name_start)) {
                found.push(format!("the text would not stay inside `{name}`"));
            }
        } else if !is_same(decl.span, now.span) {
            found.push(format!("the code of `{name}` would change"));
        } else if !decl.doc.is_empty() && !is_same(decl.doc, now.doc) {
            found.push(format!("the doc comment of `{name}` would change"));
        }
    }
    Ok(found)
}

/// The symbols that have a declaration of their own. Which assignment declares a field is chance.
pub(super) fn listed<'a>(file: &File<'a>) -> impl Iterator<Item = (DeclId, &'a Decl)> + use<'a> {
    let is_implied = |decl: &Decl| decl.flags.intersects(Flags::ASSIGNED | Flags::GENERATED);
    file.outline.decls().filter(move |(_, it)| it.is_symbol() && !is_implied(it))
}

fn owners<'a>(file: &File<'a>, decl: DeclId) -> impl Iterator<Item = &'a str> {
    let outline = file.outline;
    outline.ancestors(decl).skip(1).map(|it| outline.name_of(it))
}

//! Whether an edit of one declaration leaves the others in its file as they were. Text that parses
//! may still swallow the next function, or close the class that it should be in.

use codefathom_model::{Decl, DeclId, DeclKind, Flags, Span};
use rustc_hash::FxHashMap;

use super::patch::Patch;
use crate::{
    code::{File, placed_tokens},
    error::Result,
};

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
    let (before, after, mut found) = (old.source()?, new.source()?, loose_code(old, new, patch)?);
    for (id, decl) in listed(old) {
        let is_subject = subjects.contains(&id);
        let mut subjects = subjects.iter().filter(|_| !is_subject).map(|&it| &old.outline[it]);
        let name = &old.symbols()?.id(id).plain;
        if patch.replaces(old.id, decl.name_start) {
            // One statement may declare several names.
            let shares = |it: &Decl| it.parent == decl.parent && decl.span.contains(it.name_start);
            // In C it may also define the type that they have.
            let is_its_type = |it: &Decl| {
                is_preprocessed(old)
                    && decl.kind != DeclKind::Field
                    && decl.name_start < it.name_start
            };
            let is_kept = || listed(new).any(|it| is_written(it.1) && new.key(it.0) == old.key(id));
            if subjects.any(|it| shares(it) || is_its_type(it)) && !is_kept() {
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

/// What becomes of the code around the splices that belongs to no declaration.
fn loose_code(old: &File, new: &File, patch: &Patch) -> Result<Vec<String>> {
    let (before, after, mut found) = (old.source()?.all(), new.source()?.all(), Vec::new());
    for (splice, written) in patch.of(old.id).iter().zip(patch.written(old.id)) {
        let rest = before[splice.span.end as usize..].split('\n').next().unwrap_or_default();
        let is_code = |span: &Span| !matches!(span.text(rest), ";" | ",");
        if let Some(next) = placed_tokens(rest, old.info.language).map(|it| it.1).find(is_code) {
            let wanted = written.end - written.start + next.start;
            let starts = placed_tokens(&after[written.start as usize..], new.info.language);
            if starts.map(|it| it.1.start).find(|&start| start >= wanted) != Some(wanted) {
                found.push(format!("`{}` would become part of a comment or string", rest.trim()));
            }
        }
        if is_preprocessed(old)
            && open_conditions(splice.span.text(before)) != open_conditions(&splice.text)
        {
            found.push("an `#if` would no longer match its `#endif`".to_owned());
        }
    }
    Ok(found)
}

fn is_preprocessed(file: &File) -> bool {
    file.info.language.is_some_and(|it| matches!(it.name, "c" | "cpp" | "csharp"))
}

fn open_conditions(text: &str) -> isize {
    let directives =
        text.lines().filter_map(|line| line.trim_start().strip_prefix('#')).map(str::trim_start);
    directives
        .map(|it| isize::from(it.starts_with("if")) - isize::from(it.starts_with("endif")))
        .sum()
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

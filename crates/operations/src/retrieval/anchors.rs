//! The symbols that a query points at outright: by a stack trace, a path or a qualified name.

use codefathom_model::{DeclId, FileId};

use super::frames::{Frame, frames};
use crate::{
    Code,
    code::DeclRef,
    error::Result,
    naming::{self, routes},
};

/// No more frames are looked up than this, and no more names.
const MOST: usize = 40;
/// A name or a path with more meanings than this points at none.
const MOST_MEANINGS: usize = 4;
/// Each frame counts for this much of the one inside it.
const OUTWARD: f32 = 0.6;
/// A name in a sentence may be the subject or only a bystander.
const MENTION: f32 = 0.125;

/// Each symbol with how surely `query` is about it, up to 1.
pub(super) fn anchors(code: &Code, query: &str) -> Result<Vec<(DeclRef, f32)>> {
    let (mut anchors, mut certainty) = (Vec::<(DeclRef, f32)>::new(), 1.0);
    let mut add = |found: Vec<DeclRef>, certainty: f32| {
        let share = certainty / found.len() as f32;
        let mut is_new = false;
        for at in found.iter().filter(|_| found.len() <= MOST_MEANINGS) {
            if anchors.iter().all(|(known, _)| known != at) {
                anchors.push((*at, share));
                is_new = true;
            }
        }
        is_new
    };
    for frame in frames(query).iter().take(MOST) {
        if add(symbols_at(code, frame)?, certainty) {
            certainty *= OUTWARD;
        }
    }
    let served = routes::named(code, query.trim())?;
    add(served.iter().filter_map(|it| it.handler.symbol).collect(), 1.0);
    let is_alone = !query.trim().contains(char::is_whitespace);
    // A name such as `$` has no word to be found by.
    if is_alone && !query.contains(char::is_alphanumeric) {
        add(naming::meanings_if_any(code, query)?, 1.0);
    }
    for name in qualified_names(query).take(MOST) {
        add(naming::meanings_if_any(code, name)?, if is_alone { 1.0 } else { MENTION });
    }
    Ok(anchors)
}

/// Whether `query` is one qualified name, and nothing else.
pub(super) fn is_qualified_name(query: &str) -> bool {
    let name = query.trim().trim_end_matches("()");
    qualified_names(name).next() == Some(name) && !name.contains(['/', '\\', '-'])
}

fn qualified_names(query: &str) -> impl Iterator<Item = &str> {
    let is_inside = |it: char| it.is_alphanumeric() || "_$./\\:#-".contains(it);
    let tokens = query.split(move |it| !is_inside(it));
    let names = tokens.map(|token| token.trim_end_matches(['.', ':', '#', '/', '-']));
    names.filter(|name| naming::split(name).nth(1).is_some() && !name.contains("://"))
}

/// The function that a frame names, since lines drift, or else the symbol at its line.
fn symbols_at(code: &Code, frame: &Frame) -> Result<Vec<DeclRef>> {
    let (mut named, mut around) = (Vec::new(), Vec::new());
    for file in files_ending_like(code, frame.path) {
        let file = code.file(file)?;
        let source = file.source()?;
        let distance = |id: DeclId| {
            let span = file.outline[id].span;
            let (first, last) = (source.line(span.start), source.last_line(span));
            (first.saturating_sub(frame.line) + frame.line.saturating_sub(last), last - first)
        };
        let functions =
            file.outline.decls().filter(|it| it.1.is_symbol() && it.1.kind.is_function());
        let functions =
            functions.filter(|&(id, _)| frame.function == Some(file.outline.name_of(id)));
        named.extend(
            functions.map(|(id, _)| id).min_by_key(|&id| distance(id)).map(|id| file.at(id)),
        );
        if let Some(line) = source.line_span(frame.line) {
            around.push(
                file.at(file.symbols()?.enclosing(line.end.saturating_sub(1).max(line.start))),
            );
        }
    }
    Ok(if named.is_empty() { around } else { named })
}

/// The files of code that share the longest end with `path`, which may start anywhere.
fn files_ending_like(code: &Code, path: &str) -> Vec<FileId> {
    let parts: Vec<_> = path.rsplit(['/', '\\']).filter(|it| !matches!(*it, "" | ".")).collect();
    let shared = code.infos().filter(|(_, info)| info.is_code()).filter_map(|(file, info)| {
        let count = info.path.rsplit('/').zip(&parts).take_while(|(a, b)| a == *b).count();
        // A library's `utils.py` is not the project's.
        let is_enough = count > 1 || count == parts.len() || count == info.path.split('/').count();
        (count > 0 && is_enough).then_some((count, file))
    });
    let shared: Vec<_> = shared.collect();
    let longest = shared.iter().map(|&(count, _)| count).max();
    shared.into_iter().filter(|it| Some(it.0) == longest).map(|it| it.1).take(MOST).collect()
}

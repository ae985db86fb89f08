//! Places written as `FILE:LINE[:COLUMN]`, and what is named there.

use std::collections::BTreeSet;

use codefathom_model::{Decl, DeclId, Outcome, Span};

use crate::{
    Code, ErrorCode,
    code::{DeclRef, File},
    error::Result,
    graph::is_follow_up,
};

pub(crate) fn split_position(written: &str) -> Option<(&str, u32, Option<u32>)> {
    // Compilers and grep end a place with a colon.
    let (rest, last) = split_number(written.strip_suffix(':').unwrap_or(written))?;
    Some(split_number(rest).map_or((rest, last, None), |(path, line)| (path, line, Some(last))))
}

/// The path, the first line and the last line in `FILE:FIRST-LAST`.
pub(crate) fn split_range(written: &str) -> Option<(&str, u32, u32)> {
    let (rest, last) = written.trim().rsplit_once('-')?;
    let (path, first) = split_number(rest)?;
    Some((path, first, last.parse().ok()?))
}

fn split_number(text: &str) -> Option<(&str, u32)> {
    let (rest, number) = text.rsplit_once(':')?;
    Some((rest, number.parse().ok()?))
}

/// The span of a line that the user has named.
pub(crate) fn known_line(file: &File, line: u32) -> Result<Span> {
    let missing =
        || ErrorCode::UnknownSymbol.because(format!("{} has no line {line}", file.path()));
    file.source()?.line_span(line).ok_or_else(missing)
}

pub(super) fn at_position(
    code: &Code,
    file: &File,
    line: u32,
    column: Option<u32>,
) -> Result<Vec<DeclRef>> {
    let (source, path) = (file.source()?, file.path());
    let fail = |message: String| Err(ErrorCode::UnknownSymbol.because(message));
    let whole_line = known_line(file, line)?;
    let Some(column) = column else {
        // A symbol that is named on the line is nearer than the one around it.
        let mut decls = file.outline.decls();
        let named = decls.find(|(_, it)| it.is_symbol() && whole_line.contains(it.name_start));
        let start = whole_line.end - source.text(whole_line).trim_start().len() as u32;
        let decl = named.map_or(file.symbols()?.enclosing(start), |(id, _)| id);
        return Ok(vec![code.first(file.at(decl))?]);
    };
    let Some(offset) = source.offset(line, column) else {
        return fail(format!("{path}:{line} has no column {column}"));
    };

    let found = named_at(code, file, offset)?;
    match file.references()?.iter().find(|it| it.span.contains(offset)) {
        _ if !found.is_empty() => Ok(found),
        Some(reference) => {
            let (name, why) = (file.spelling(reference), code.explain(file, reference)?);
            fail(format!("`{name}` at {path}:{line}:{column} is no symbol of the project: {why}"))
        }
        None => fail(format!("no name is written at {path}:{line}:{column}")),
    }
}

/// What the name that holds the byte at `offset` declares or is bound to.
pub(crate) fn named_at(code: &Code, file: &File, offset: u32) -> Result<Vec<DeclRef>> {
    let names_it = |&(id, decl): &(DeclId, &Decl)| {
        let length = file.outline.name_of(id).len().max(1) as u32;
        id != DeclId::MODULE
            && Span::new(decl.name_start, decl.name_start + length).contains(offset)
    };
    let declared = file.outline.decls().filter(names_it).max_by_key(|(_, decl)| decl.is_symbol());
    let used = file.references()?.iter().filter(|it| it.span.contains(offset));
    let mut found = BTreeSet::new();
    for reference in used.filter(|it| !is_follow_up(it)) {
        if let Outcome::Bound { target, .. } = reference.outcome {
            found.insert(code.first(target)?);
        }
    }
    match declared {
        Some((id, decl)) if decl.is_symbol() || found.is_empty() => {
            Ok(vec![code.first(file.at(id))?])
        }
        _ => Ok(found.into_iter().collect()),
    }
}

//! The errors for a name without exactly one meaning, and what they suggest instead.

use codefathom_languages::Language;
use codefathom_model::Key;

use super::{matching::without_suffixes, routes, split, split_range};
use crate::{
    Code, Error, ErrorCode, code::DeclRef, error::Result, graph::Graph, likeness::Pattern,
    text::count,
};

pub(super) fn unknown(code: &Code, written: &str) -> Result<Error> {
    // An edit to some lines must not become one to all of the symbol around them.
    if let Some((path, first, _)) = split_range(written) {
        let message = format!("only `show` takes a range of lines; write `{path}:{first}`");
        return Ok(ErrorCode::UnknownSymbol.because(message));
    }
    let path = written.split('#').next().unwrap_or(written);
    let is_file = Language::of(path).is_some();
    let is_code = Language::of(path).is_some_and(Language::is_code);
    if (!is_file || path.contains(" /"))
        && let Some(error) = routes::unknown(code, written)?
    {
        return Ok(error);
    }
    if is_file {
        match code.files_named(path)[..] {
            // `response.json` is more likely a member.
            [] if !is_code && !written.contains(['/', '#']) => {}
            [] => return Ok(code.unknown_path(path)),
            [file] => code.require_facts(file)?,
            _ => {}
        }
    }
    let stem = without_suffixes(written);
    let name = split(stem).last().unwrap_or(written);
    let mut message = format!("no symbol is named `{written}`");

    let mut spelled = Graph::new(code).unbound(Key::of(name))?;
    spelled.retain(|hit| hit.reference.role.invokes());
    if !spelled.is_empty() {
        let calls = count(spelled.len(), "call");
        message += &format!("\n`{name}` is bound to nothing in the project at {calls}:");
        for hit in spelled.iter().take(5) {
            let file = code.file(hit.file)?;
            let line = file.source()?.line(hit.reference.span.start);
            let (call, why) =
                (file.site_code(&hit.reference)?, code.explain(file, &hit.reference)?);
            message += &format!("\n  {}:{line}  {call}  ({why})", file.path());
        }
    }

    let mut closest = Pattern::new(name).search(code)?;
    closest.truncate(200);
    let qualifier = split(stem).collect::<Vec<_>>().join(".");
    let mut ranked = Vec::new();
    for (_, at) in closest {
        let file = code.file(at.file)?;
        let compared =
            if name == stem { file.name(at.decl)? } else { &file.symbols()?.id(at.decl).plain };
        ranked.push((strsim::osa_distance(compared, &qualifier), at));
    }
    ranked.sort_by_key(|&(distance, _)| distance);
    let closest: Vec<_> = ranked.into_iter().take(5).map(|(_, at)| at).collect();
    with_candidates(code, ErrorCode::UnknownSymbol.because(message), &closest)
}

pub(super) fn with_candidates(
    code: &Code,
    mut error: Error,
    candidates: &[DeclRef],
) -> Result<Error> {
    if candidates.len() > Error::MOST_CANDIDATES {
        error.message += " (`find` lists them all)";
    }
    for &at in candidates.iter().take(Error::MOST_CANDIDATES) {
        error.candidates.push(code.describe(at, false)?);
    }
    Ok(error)
}

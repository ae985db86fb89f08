//! From what a person types to the symbols that it means.

mod matching;
mod misses;
mod positions;
pub(crate) mod routes;

use std::{borrow::Cow, collections::BTreeSet};

use codefathom_index::FileInfo;
use codefathom_model::{Decl, DeclId, FileId, FileRole, RelationKind};
use rustc_hash::FxHashSet;

pub(crate) use self::{
    matching::split,
    positions::{known_line, named_at, split_position, split_range},
};
use self::{
    matching::{SEPARATORS, by_name, declaring_files, fit_suffixes, without_suffixes},
    misses::{unknown, with_candidates},
    positions::at_position,
};
use crate::{
    Code, ErrorCode, Side,
    code::{DeclRef, has_id, is_within},
    error::Result,
    graph::Lineage,
};

/// Every symbol that `written` means. There is at least one.
pub(crate) fn all(code: &Code, written: &str) -> Result<Vec<DeclRef>> {
    let found = meanings(code, written)?;
    if found.is_empty() { Err(unknown(code, &without_pointer(written))?) } else { Ok(found) }
}

/// What a name means where a folder will do too.
pub(crate) struct Target {
    /// For a folder, its files of code, of which there may be none.
    pub meanings: Vec<DeclRef>,
    pub is_folder: bool,
}

/// What is asked about. A shell makes two words of a route that is not quoted.
pub(crate) fn with_url(target: &str, url: Option<&str>) -> String {
    url.map_or(target.to_owned(), |url| format!("{target} {url}"))
}

/// Every symbol that `written` means, or else the code in the folder that it names.
pub(crate) fn all_or_folder(code: &Code, written: &str) -> Result<Target> {
    let found = meanings(code, written)?;
    if !found.is_empty() {
        return Ok(Target { meanings: found, is_folder: false });
    }
    let Some(folder) = code.path_named(written) else {
        return Err(unknown(code, &without_pointer(written))?);
    };
    let inside = code.sources().into_iter().filter(|&it| is_within(code.path(it), &folder));
    Ok(Target { meanings: inside.map(module).collect(), is_folder: true })
}

/// The only symbol that `written` means.
pub(crate) fn one(code: &Code, written: &str) -> Result<DeclRef> {
    match all(code, written)?[..] {
        [only] => Ok(only),
        ref several => {
            let message = format!("`{written}` has {} meanings; name one by its id", several.len());
            Err(with_candidates(code, ErrorCode::AmbiguousSymbol.because(message), several)?)
        }
    }
}

/// The symbols that `written` means, those of the product itself first.
pub(crate) fn meanings(code: &Code, written: &str) -> Result<Vec<DeclRef>> {
    let written = written.trim().trim_start_matches("crate::");
    if written.trim_end_matches("()").is_empty() {
        return Err(ErrorCode::InvalidRequest.because("the name is empty"));
    }
    symbols(code, declarations(code, &without_pointer(written))?)
}

/// What `written` means, or nothing where a command would refuse it.
pub(crate) fn meanings_if_any(code: &Code, written: &str) -> Result<Vec<DeclRef>> {
    match meanings(code, written) {
        Err(error) if error.is_about_request() => Ok(Vec::new()),
        other => other,
    }
}

/// Go's tools and stack traces write a method as `shop.(*Order).Cancel`.
fn without_pointer(written: &str) -> Cow<'_, str> {
    if let Some((package, rest)) = written.split_once("(*")
        && (package.is_empty() || package.ends_with('.'))
        && let Some((owner, member)) = rest.split_once(").")
    {
        return Cow::Owned(format!("{package}{owner}.{member}"));
    }
    Cow::Borrowed(written)
}

/// The symbols of programs whose qualified names end with `written`.
pub(crate) fn in_code(code: &Code, written: &str) -> Result<Vec<DeclRef>> {
    let files = declaring_files(code, written, FileInfo::is_code)?;
    symbols(code, by_name(&files, written, Decl::is_symbol)?)
}

fn symbols(code: &Code, declarations: Vec<DeclRef>) -> Result<Vec<DeclRef>> {
    let found = declarations.into_iter().map(|at| whole(code, at));
    let mut found = found.collect::<Result<Vec<_>>>()?;
    found.sort_by_key(|&at| (code.info(at.file).role != FileRole::Source, at));
    found.dedup();
    Ok(found)
}

/// The symbol in another file that `part` adds to, or else `part` itself.
fn whole(code: &Code, part: DeclRef) -> Result<DeclRef> {
    let part = code.first(part)?;
    if part.decl == DeclId::MODULE || code.file(part.file)?.outline.ambient.is_empty() {
        return Ok(part);
    }
    let mut relations = code.file(part.file)?.relations_of(part.decl)?.iter();
    let merged = relations.find(|it| it.kind == RelationKind::Merges);
    merged.map_or(Ok(part), |it| code.first(it.to))
}

fn declarations(code: &Code, written: &str) -> Result<Vec<DeclRef>> {
    if let Some((path, line, column)) = split_position(written) {
        let file = code.one_file(path)?;
        code.require_facts(file)?;
        return at_position(code, code.file(file)?, line, column);
    }
    let mut found = by_id(code, written)?;
    if found.is_empty() {
        found =
            by_name(&declaring_files(code, written, FileInfo::is_code)?, written, Decl::is_symbol)?;
    }
    if found.is_empty() {
        found = code.files_named(written).into_iter().map(module).collect();
    }
    if found.is_empty() {
        found = routes::named(code, written)?.iter().filter_map(|it| it.handler.symbol).collect();
    }
    if found.is_empty() {
        found = inherited(code, written)?;
    }
    // Any word is some key or heading, so these never compete with code.
    if found.is_empty() {
        let files = declaring_files(code, written, FileInfo::is_outline)?;
        found = by_name(&files, written, Decl::is_symbol)?;
    }
    Ok(found)
}

pub(crate) fn module(file: FileId) -> DeclRef {
    DeclRef { file, decl: DeclId::MODULE }
}

/// The members that `Type.member` means where the type only inherits it.
fn inherited(code: &Code, written: &str) -> Result<Vec<DeclRef>> {
    let stem = without_suffixes(written);
    let Some((owner, name)) = stem.rsplit_once(SEPARATORS) else { return Ok(Vec::new()) };
    let (owner, suffixes) = (owner.trim_end_matches(SEPARATORS), &written[stem.len()..]);
    let mut owners = by_id(code, owner)?;
    owners.extend(by_name(
        &declaring_files(code, owner, FileInfo::is_code)?,
        owner,
        Decl::is_symbol,
    )?);

    let mut lineage = Lineage::new(code);
    let mut found = BTreeSet::new();
    for owner in owners {
        let owner = code.first(owner)?;
        let above = lineage.all(owner, Side::Above)?.into_iter().map(|kin| kin.symbol);
        let (mut members, mut hidden) = (Vec::new(), FxHashSet::default());
        // A block for an alias of the type has the alias's name.
        for holder in [owner].into_iter().chain(above) {
            for member in code.members(holder)? {
                let file = code.file(member.file)?;
                if file.name(member.decl)? == name
                    && fit_suffixes(file, member.decl, suffixes)?.is_some()
                {
                    let own = &file.symbols()?.id(member.decl).suffixes;
                    let overload = own.iter().find(|it| it.starts_with('('));
                    members.push(((holder, overload), member));
                    // What lies above a hidden type is hidden already.
                    if !hidden.contains(&(holder, overload)) {
                        let above = lineage.all(holder, Side::Above)?;
                        hidden.extend(above.iter().map(|kin| (kin.symbol, overload)));
                    }
                }
            }
        }
        found.extend(members.iter().filter(|(of, _)| !hidden.contains(of)).map(|&(_, it)| it));
    }
    Ok(found.into_iter().collect())
}

fn by_id(code: &Code, written: &str) -> Result<Vec<DeclRef>> {
    // Both a path and a private member's name may hold the mark.
    for (at, _) in written.match_indices('#').filter(|&(at, _)| at > 0) {
        let name = &written[at + 1..];
        let named = code.files_named(&written[..at]).into_iter();
        let with_facts = named.filter(|&file| code.info(file).has_facts());
        let files = with_facts.map(|file| code.file(file)).collect::<Result<Vec<_>>>()?;
        let found = by_name(&files, name, has_id)?;
        // An id is whole: `a.py#f` is not also `a.py#A.f`.
        let mut whole = Vec::new();
        for &at in &found {
            if code.file(at.file)?.symbols()?.id(at.decl).whole == name {
                whole.push(at);
            }
        }
        let found = if whole.is_empty() { found } else { whole };
        if !found.is_empty() {
            return Ok(found);
        }
    }
    Ok(Vec::new())
}

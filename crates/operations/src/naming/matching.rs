//! How a written name, with its qualifiers and suffixes, fits a declaration.

use codefathom_index::{FileInfo, Term};
use codefathom_model::{Decl, DeclId, DeclKind, Key};

use crate::{
    Code,
    code::{DeclRef, File, compact},
    error::Result,
};

pub(super) const SEPARATORS: [char; 4] = ['.', ':', '#', '/'];

/// What the suffixes of an id start with.
const SUFFIXES: [char; 3] = ['(', '<', '@'];

/// The files that may declare the last name in `written`, which may itself hold separators.
pub(super) fn declaring_files<'c, 'a>(
    code: &'c Code<'a>,
    written: &str,
    is_wanted: fn(&FileInfo) -> bool,
) -> Result<Vec<&'c File<'a>>> {
    let starts = written.match_indices(SEPARATORS).flat_map(|(at, _)| [at, at + 1]);
    let mut files = Vec::new();
    for start in starts.chain([0]) {
        let rest = &written[start..];
        // The name of an operator holds up to two characters that look like a suffix.
        let ends = rest.match_indices(SUFFIXES).map(|(end, _)| end).take(3);
        for end in ends.chain([rest.len()]) {
            files.extend(code.snapshot().files_with(Term::Declares(Key::of(&rest[..end])))?);
        }
    }
    files.sort_unstable();
    files.dedup();
    files.retain(|&it| code.info(it).has_facts() && is_wanted(code.info(it)));
    files.into_iter().map(|it| code.file(it)).collect()
}

/// The symbols whose names end with `written`. The closest kind of match hides the others.
pub(super) fn by_name(
    files: &[&File],
    written: &str,
    eligible: fn(&Decl) -> bool,
) -> Result<Vec<DeclRef>> {
    let mut found = Vec::new();
    for file in files {
        for (id, decl) in file.outline.decls().filter(|(_, decl)| eligible(decl)) {
            let own = file.name(id)?.trim_start_matches('#');
            // Setting up a search costs more than ruling most names out.
            if !own.is_empty()
                && !written.as_bytes().windows(own.len()).any(|it| it == own.as_bytes())
            {
                continue;
            }
            for (start, _) in written.match_indices(own) {
                let (stem, suffixes) = written.split_at(start + own.len());
                if let Some(looseness) = fit_suffixes(file, id, suffixes)? {
                    // A type's name alone is not also that of its constructors.
                    let rank = |fit| {
                        (looseness, fit, decl.kind == DeclKind::Constructor && suffixes.is_empty())
                    };
                    found.extend(fit(file, id, stem)?.map(|fit| (rank(fit), file.at(id))));
                }
            }
        }
    }
    let best = found.iter().map(|&(fit, _)| fit).min();
    Ok(found.into_iter().filter(|&(fit, _)| Some(fit) == best).map(|(_, at)| at).collect())
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum SuffixFit {
    /// Each written suffix is the declaration's own.
    Own,
    /// An empty `()` only says that something is called.
    Called,
}

/// How the suffixes that are `written` after a name fit a declaration. Any may be left out.
pub(super) fn fit_suffixes(file: &File, decl: DeclId, written: &str) -> Result<Option<SuffixFit>> {
    if !written.is_empty() && !written.starts_with(SUFFIXES) {
        return Ok(None);
    }
    let (own, written) = (&file.symbols()?.id(decl).suffixes, compact(written));
    let rest = own.iter().fold(&*written, |rest, suffix| {
        // A trait is known without its arguments.
        let short = suffix.split_once('<').map(|(name, _)| name).filter(|it| it.starts_with('@'));
        rest.strip_prefix(suffix).or_else(|| rest.strip_prefix(short?)).unwrap_or(rest)
    });
    Ok(match rest {
        "" => Some(SuffixFit::Own),
        "()" if file.outline[decl].kind.is_function() && !file.has_overloads() => {
            Some(SuffixFit::Own)
        }
        "()" => Some(SuffixFit::Called),
        _ => None,
    })
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    AsWritten,
    WithOtherSeparators,
    WithModulePath,
}

/// How a qualified name without its last suffixes fits a declaration.
fn fit(file: &File, decl: DeclId, written: &str) -> Result<Option<Fit>> {
    let id = file.symbols()?.id(decl);
    let with_owners_suffixes = &id.whole[..id.whole.len() - id.suffixes.concat().len()];
    let fits = [&id.plain, with_owners_suffixes].map(|own| fit_name(file, own, written));
    Ok(fits.into_iter().flatten().min())
}

fn fit_name(file: &File, qualified: &str, written: &str) -> Option<Fit> {
    let parts: &[&str] = &split(written).collect::<Vec<_>>();
    if qualified.strip_suffix(written).is_some_and(|rest| rest.is_empty() || rest.ends_with('.')) {
        return Some(Fit::AsWritten);
    }
    let own: Vec<&str> = split(qualified).collect();
    if !parts.is_empty() && own.ends_with(parts) {
        return Some(Fit::WithOtherSeparators);
    }
    let modules = parts.strip_suffix(&own[..])?;
    let (stem, _) = file.path().rsplit_once('.')?;
    let path: Vec<&str> = split(stem).collect();
    // A folder's name stands for its files, as a package passes on what its modules declare.
    let in_module =
        path.ends_with(modules) || path[..path.len().saturating_sub(1)].ends_with(modules);
    in_module.then_some(Fit::WithModulePath)
}

pub(crate) fn split(name: &str) -> impl DoubleEndedIterator<Item = &str> {
    name.split(SEPARATORS).filter(|part| !part.is_empty())
}

/// `written` up to its first suffix. A path before it may hold the same characters.
pub(super) fn without_suffixes(written: &str) -> &str {
    let start = written.find('#').unwrap_or(0);
    let suffix = written[start..].find(SUFFIXES).map(|at| start + at).filter(|&at| at > 0);
    &written[..suffix.unwrap_or(written.len())]
}

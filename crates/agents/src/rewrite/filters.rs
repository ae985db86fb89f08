//! The flags that have `fathom grep` search exactly the files that the tool would.
//!
//! The search's own globs mostly mean the same to fathom, so each is tried and kept if it helps.
//! The files that are still too many, such as those that git does not track, are excluded by name.

use std::collections::{BTreeSet, HashSet};

use codefathom_operations::globs;

use super::{
    Doubt, Sure, reach,
    scope::{Scope, way_to},
    search::{Glob, Search},
};

/// With more names than this, the rewritten command would cost its reader more than it gives.
const MOST_NAMES: usize = 16;

pub(super) fn flags(search: &Search, scope: &Scope, wanted: &[&str]) -> Sure<Vec<String>> {
    let mut surplus = scope.files.clone();
    surplus.retain(|file| wanted.binary_search(file).is_err());
    let (include, exclude) = candidates(search);
    let mut flags = Vec::new();

    // Drops from the surplus what `globs` would, unless that takes a wanted file too.
    let mut helps = |patterns: &[String], keeps: bool| {
        let Ok(set) = globs(patterns) else { return false };
        let before = surplus.len();
        if before > 0 && wanted.iter().all(|file| set.is_match(file) == keeps) {
            surplus.retain(|file| set.is_match(file) == keeps);
        }
        surplus.len() < before
    };
    if helps(&include, true) {
        flags.extend(include.into_iter().flat_map(|glob| ["--include".to_owned(), glob]));
    }
    for glob in exclude.into_iter().filter(|glob| helps(std::slice::from_ref(glob), false)) {
        flags.extend(["--exclude".to_owned(), glob]);
    }

    let needed: HashSet<_> = wanted.iter().flat_map(|file| way_to(file)).collect();
    let outermost = |file| way_to(file).find(|path| !needed.contains(path));
    let names: BTreeSet<_> = surplus.into_iter().filter_map(outermost).collect();
    Doubt::unless(names.len() <= MOST_NAMES, "it leaves out too many of the indexed files")?;
    for name in names {
        Doubt::unless(!name.contains('\\'), "a file's name has a backslash")?;
        flags.extend(["--exclude".to_owned(), format!("/{}", globset::escape(name))]);
    }
    Ok(flags)
}

/// The globs to try for `--include` and for `--exclude`.
fn candidates(search: &Search) -> (Vec<String>, Vec<String>) {
    let (mut include, mut exclude) = (Vec::new(), Vec::new());
    for glob in &search.globs {
        match glob {
            Glob::Include(glob) | Glob::Pathspec(glob) => include.push(glob.clone()),
            Glob::Exclude(glob) | Glob::ExcludeFolder(glob) => exclude.push(glob.clone()),
            Glob::Override(glob) => match glob.strip_prefix('!') {
                Some(glob) => exclude.push(glob.to_owned()),
                None => include.push(glob.clone()),
            },
            Glob::Type(name) => {
                include.extend(reach::extensions(name).iter().map(|it| format!("*.{it}")));
            }
        }
    }
    exclude.push(".*".to_owned());
    // These would be taken for flags.
    include.retain(|glob| !glob.starts_with('-'));
    exclude.retain(|glob| !glob.starts_with('-'));
    (include, exclude)
}

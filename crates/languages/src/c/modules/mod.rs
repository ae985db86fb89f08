//! Finds the file that a C or C++ `#include` means. A specifier keeps its quotes or brackets.
//!
//! The search path is known only where there is a compilation database. Elsewhere, each file whose
//! path ends in the name implies an include folder, and the likeliest of those wins.

mod database;
#[cfg(test)]
mod tests;

use std::{
    cmp::Reverse,
    sync::{Arc, LazyLock, OnceLock},
};

use codefathom_link::{ConfigProblem, Module, Modules, Reach, Tree};
use codefathom_model::FileId;
use rustc_hash::FxHashSet;

use self::database::Database;
use super::STANDARD_NAMESPACE;
use crate::{ModuleSettings, paths, suffixes::Suffixes};

/// The headers of C, C++, POSIX and the common systems, and folders that hold only such headers.
static SYSTEM_HEADERS: LazyLock<FxHashSet<&str>> =
    LazyLock::new(|| include_str!("system_headers.txt").split_whitespace().collect());

/// Folders of system headers whose names projects use too.
const SHARED_FOLDERS: [&str; 5] = ["asm", "asm-generic", "experimental", "linux", "net"];

/// The look-up of included files in `tree`.
pub fn modules(tree: &Arc<Tree>, _settings: &ModuleSettings) -> Box<dyn Modules> {
    Box::new(Includes {
        tree: tree.clone(),
        database: OnceLock::new(),
        suffixes: Suffixes::new(tree),
    })
}

struct Includes {
    tree: Arc<Tree>,
    database: OnceLock<Result<Database, ConfigProblem>>,
    suffixes: Suffixes,
}

impl Modules for Includes {
    fn reach(&self, _path: &str) -> Reach {
        Reach::Imports
    }

    fn resolve(&self, from: FileId, specifier: &str) -> Module {
        if specifier == STANDARD_NAMESPACE {
            return Module::Standard("std".into());
        }
        let is_quoted = specifier.starts_with('"');
        let Some(name) = specifier.strip_prefix(['"', '<']) else { return Module::Missing };
        let name = &name.trim_end_matches(['"', '>']).replace('\\', "/");
        let folder = paths::parent(self.tree.path(from));
        let file_in = |folder: &str| self.tree.file(&paths::join(folder, name)?);
        if is_quoted && let Some(file) = file_in(folder) {
            return Module::File(file);
        }

        let database = self.database().as_ref().ok();
        let folders = database.into_iter().flat_map(|it| it.search_path(from, folder, is_quoted));
        // A header that includes its own name wraps one later in the search path.
        if let Some(file) = folders.filter_map(file_in).find(|&file| file != from) {
            return Module::File(file);
        }

        let first = name.split('/').next().unwrap_or_default();
        if matches!(first, "" | "." | "..") {
            return Module::Missing;
        }
        let is_system = SYSTEM_HEADERS.contains(name.as_str())
            || SYSTEM_HEADERS.contains(name.split_inclusive('/').next().unwrap_or_default());
        let may_guess = is_quoted || !database.is_some_and(|database| database.lists(from));
        let guess = may_guess.then(|| self.by_suffix(from, name, is_quoted, is_system));
        guess.flatten().unwrap_or_else(|| {
            if is_system || !is_quoted && SHARED_FOLDERS.contains(&first) {
                Module::Standard(name.as_str().into())
            } else {
                Module::Library(first.into())
            }
        })
    }

    fn distance(&self, from: FileId, to: FileId) -> usize {
        if from == to {
            return 0;
        }
        let [from, to] = [from, to].map(|file| paths::parent(self.tree.path(file)));
        let (up, down) = route(from, to);
        // Any file below a shared folder is nearer than any outside it.
        1 + up * 256 + down.min(255)
    }

    fn problems(&self) -> Vec<ConfigProblem> {
        self.database().as_ref().err().cloned().into_iter().collect()
    }
}

impl Includes {
    fn database(&self) -> &Result<Database, ConfigProblem> {
        self.database.get_or_init(|| Database::read(&self.tree))
    }

    /// The likeliest file whose path ends in `name`, or [`Module::Missing`] on a tie.
    fn by_suffix(
        &self,
        from: FileId,
        name: &str,
        is_quoted: bool,
        is_system: bool,
    ) -> Option<Module> {
        let folder = paths::parent(self.tree.path(from));
        let others = self.suffixes.all(name).filter(|&(file, _)| file != from);
        let ranked = others.filter_map(|(file, root)| {
            let (up, down) = route(folder, root);
            let is_include = paths::file_name(root) == "include";
            let is_own_include = is_include && down <= 1;
            if is_system && !is_quoted && !is_own_include {
                return None;
            }
            // Brackets are for public headers, and quotes for those nearby.
            let is_public = is_own_include && !is_quoted;
            let is_out_of_place = !is_quoted && root == folder;
            Some(((Reverse(is_public), is_out_of_place, up, down, Reverse(is_include)), file))
        });
        let ranked: Vec<_> = ranked.collect();
        let &(best, file) = ranked.iter().min()?;
        let is_tie = ranked.iter().any(|&(rank, other)| rank == best && other != file);
        Some(if is_tie { Module::Missing } else { Module::File(file) })
    }
}

/// How many folders the way between two folders leads up, and then down.
fn route(from: &str, to: &str) -> (usize, usize) {
    let [from, to] = [from, to].map(|folder| folder.split_terminator('/'));
    let shared = from.clone().zip(to.clone()).take_while(|(a, b)| a == b).count();
    (from.count() - shared, to.count() - shared)
}

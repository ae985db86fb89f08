//! Modules where a package is whatever files say that they are in it, as in Java and C#.
//!
//! The binder knows which packages the project declares. This only names the ones that it does not.

use std::sync::Arc;

use codefathom_link::{Module, Modules, Reach, Tree};
use codefathom_model::FileId;

use crate::paths;

pub struct DottedPackages {
    pub tree: Arc<Tree>,
    /// The first parts of the standard library's packages.
    pub standard: &'static [&'static str],
    /// How many parts of a package's name tell its library.
    pub library_parts: usize,
}

impl DottedPackages {
    /// More than the distance between any two files.
    pub const FARTHEST: usize = 1024;
}

impl Modules for DottedPackages {
    fn reach(&self, _path: &str) -> Reach {
        Reach::Nothing
    }

    fn resolve(&self, _from: FileId, specifier: &str) -> Module {
        if self.standard.contains(&specifier.split('.').next().unwrap_or(specifier)) {
            return Module::Standard(specifier.into());
        }
        let end = specifier
            .match_indices('.')
            .nth(self.library_parts - 1)
            .map_or(specifier.len(), |it| it.0);
        Module::Library(specifier[..end].into())
    }

    fn in_scope(&self, from: FileId, name: &str) -> Option<Module> {
        self.standard.contains(&name).then(|| self.resolve(from, name))
    }

    /// Java reaches what is at the top of `util.kt` through the class `UtilKt`.
    fn facade(&self, path: &str) -> Option<String> {
        let mut letters = paths::file_name(path).strip_suffix(".kt")?.chars();
        let first = letters.next()?.to_uppercase();
        let rest = letters.map(|it| if it.is_alphanumeric() { it } else { '_' });
        Some(first.chain(rest).chain("Kt".chars()).collect())
    }

    /// Of two modules or projects that declare one name, a file means the one that it is in.
    fn distance(&self, from: FileId, to: FileId) -> usize {
        let shared = paths::shared_parts(self.tree.path(from), self.tree.path(to));
        Self::FARTHEST.saturating_sub(shared + 1)
    }
}

//! Finds a file by the end of its path, where a search path that is set at run time says the rest.

use std::sync::{Arc, OnceLock};

use codefathom_link::Tree;
use codefathom_model::FileId;
use rustc_hash::FxHashMap;

use crate::{only, paths};

/// A project's files by their names, listed on first use.
pub struct Suffixes {
    pub tree: Arc<Tree>,
    by_name: OnceLock<FxHashMap<Box<str>, Vec<FileId>>>,
}

impl Suffixes {
    pub fn new(tree: &Arc<Tree>) -> Self {
        Self { tree: tree.clone(), by_name: OnceLock::new() }
    }

    /// The one file whose path ends with the whole parts in `suffix`.
    pub fn only(&self, suffix: &str) -> Option<FileId> {
        only(self.all(suffix)).map(|(file, _)| file)
    }

    /// Each file whose path ends with the whole parts in `suffix`, and the folder before those.
    pub fn all(&self, suffix: &str) -> impl Iterator<Item = (FileId, &str)> {
        let by_name = self.by_name.get_or_init(|| {
            let mut by_name = FxHashMap::<_, Vec<_>>::default();
            for (file, path) in self.tree.files() {
                by_name.entry(paths::file_name(path).into()).or_default().push(file);
            }
            by_name
        });
        let namesakes = by_name.get(paths::file_name(suffix)).into_iter().flatten();
        namesakes.filter_map(move |&file| {
            let before = self.tree.path(file).strip_suffix(suffix)?;
            Some((file, if before.is_empty() { before } else { before.strip_suffix('/')? }))
        })
    }
}

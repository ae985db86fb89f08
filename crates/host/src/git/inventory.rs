//! The files below the root that a commit or git's index holds, with the hashes of their contents.

use std::collections::{BTreeMap, BTreeSet};

use codefathom_index::Error;
use gix::{
    ObjectId,
    bstr::BStr,
    index::entry::{Flags, Mode, Stage},
};

use super::{Repository, unreadable};
use crate::names;

/// Paths start at the root.
#[derive(Default)]
pub(super) struct Inventory {
    /// The regular files.
    pub blobs: BTreeMap<String, ObjectId>,
    /// Links, submodules, and what a sparse checkout leaves out. The work tree cannot be compared
    /// with these, so what it has at or below them counts as unchanged.
    pub opaque: BTreeSet<String>,
}

impl Inventory {
    pub fn of_commit(repository: &Repository, commit: ObjectId) -> Result<Self, Error> {
        let mut inventory = Self::default();
        let mut open = Vec::from_iter(repository.root_in(commit)?.map(|it| (String::new(), it)));
        while let Some((folder, tree)) = open.pop() {
            let tree = repository.git.find_tree(tree).map_err(unreadable)?;
            for entry in tree.iter() {
                let entry = entry.map_err(unreadable)?;
                let name = names::spell_bytes(entry.filename());
                // No checkout has such a name.
                if matches!(&*name, "" | "." | "..") || name.contains('/') {
                    continue;
                }
                let path = [&folder, &*name].concat();
                match entry.mode() {
                    mode if mode.is_tree() => open.push((path + "/", entry.object_id())),
                    mode if mode.is_blob() => _ = inventory.blobs.insert(path, entry.object_id()),
                    _ => _ = inventory.opaque.insert(path),
                }
            }
        }
        Ok(inventory)
    }

    /// What the next commit would hold. Of a file in conflict, that is taken to be our side.
    pub fn of_index(repository: &Repository, index: &gix::index::State) -> Self {
        let mut inventory = Self::default();
        for entry in index.entries() {
            let Some(path) = repository.below_root(entry.path(index)) else { continue };
            if !matches!(entry.mode, Mode::FILE | Mode::FILE_EXECUTABLE)
                || entry.flags.contains(Flags::SKIP_WORKTREE)
            {
                inventory.opaque.insert(path.trim_end_matches('/').to_owned());
            } else if matches!(entry.stage(), Stage::Unconflicted | Stage::Ours)
                && !entry.flags.contains(Flags::INTENT_TO_ADD)
            {
                inventory.blobs.insert(path, entry.id);
            }
        }
        inventory
    }

    /// Whether `path` is at or below something opaque.
    pub fn hides(&self, path: &str) -> bool {
        let folders = path.match_indices('/').map(|(end, _)| &path[..end]);
        !self.opaque.is_empty() && folders.chain([path]).any(|it| self.opaque.contains(it))
    }
}

impl Repository {
    /// A path from the repository's top as one from the root, if it lies there.
    pub(super) fn below_root(&self, path: &BStr) -> Option<String> {
        names::spell_path(path).strip_prefix(&self.prefix).map(str::to_owned)
    }
}

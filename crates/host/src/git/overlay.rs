//! Where a revision differs from the work tree, which is all that it takes to index it.

use std::{collections::BTreeMap, path::Path, sync::Arc};

use codefathom_index::{Error, Overlay, Snapshot, Substitute, decode, decode_config};
use codefathom_model::{FileId, SkipCause};
use codefathom_walk::entry_in_memory;
use gix::{
    ObjectId,
    index::entry::{Flags, Stage, Stat, stat},
    objs::Kind,
};
use rayon::prelude::*;
use xxhash_rust::xxh3::xxh3_64;

use super::{Repository, inventory::Inventory, unreadable};
use crate::{names, settings::Settings, walk};

/// The work tree, ready to be compared with revisions.
pub(super) struct Comparer<'a> {
    repository: &'a Repository,
    root: &'a Path,
    settings: &'a Settings,
    current: &'a dyn Snapshot,
    /// What git's index holds.
    pub staged: Inventory,
    /// For each file of `current`, the hash that git would give it, if that can be had.
    hashes: Vec<Option<ObjectId>>,
}

impl<'a> Comparer<'a> {
    pub fn new(
        repository: &'a Repository,
        root: &'a Path,
        settings: &'a Settings,
        current: &'a dyn Snapshot,
        index: Option<&gix::index::File>,
    ) -> Self {
        let staged = index.map(|it| Inventory::of_index(repository, it)).unwrap_or_default();
        let stats = index.map(|it| settled_stats(repository, it)).unwrap_or_default();
        let kind = repository.git.object_hash();
        let files = current.files().par_iter().enumerate();
        let hashes = files.map_init(Vec::new, |bytes, (position, file)| {
            let now = || {
                let on_disk = names::on_disk(root, &file.path);
                Stat::from_fs(&gix::index::fs::Metadata::from_path_no_follow(&on_disk).ok()?).ok()
            };
            match stats.get(&*file.path) {
                Some((then, hash)) if now().is_some_and(|it| it.matches(then, STATS)) => {
                    Some(*hash)
                }
                _ => {
                    current.read_now(FileId::new(position), bytes).ok()?;
                    gix::objs::compute_hash(kind, Kind::Blob, bytes).ok()
                }
            }
        });
        Self { repository, root, settings, current, staged, hashes: hashes.collect() }
    }

    /// What makes the work tree into `revision`.
    pub fn overlay(&self, revision: &Inventory) -> Result<Overlay, Error> {
        let is_hidden = |path: &str| revision.hides(path) || self.staged.hides(path);
        let (mut overlay, files) = (Overlay::new(), self.current.files());
        for (position, file) in files.iter().enumerate() {
            let then = revision.blobs.get(&*file.path).copied();
            if then.is_some() && then == self.hashes[position] || is_hidden(&file.path) {
                continue;
            }
            let then = then.map(|blob| self.substitute(&file.path, blob)).transpose()?;
            if !then.as_ref().is_some_and(|it| self.reads_the_same(FileId::new(position), it)) {
                overlay.insert(file.path.to_string(), then);
            }
        }

        let all: Vec<_> = revision.blobs.keys().map(String::as_str).collect();
        let is_missing = |path: &&str| {
            // Git's rules do not hold for what it tracked, and the others are asked again below.
            let skip = || walk::covering(self.current.skipped(), path);
            files.binary_search_by(|it| (*it.path).cmp(path)).is_err()
                && !is_hidden(path)
                && skip().is_none_or(|it| matches!(it.cause, SkipCause::Rule { .. }))
        };
        let missing: Vec<_> = all.iter().copied().filter(is_missing).collect();
        let read = |path: &str| {
            decode_config(path, &self.substitute(path, *revision.blobs.get(path)?).ok()?.bytes?)
        };
        let admitted = walk::admitted(self.root, self.settings, &all, &missing, &read);
        for path in admitted.map_err(|error| Error::System(error.to_string()))? {
            overlay.insert(path.to_owned(), Some(self.substitute(path, revision.blobs[path])?));
        }
        Ok(overlay)
    }

    fn substitute(&self, path: &str, blob: ObjectId) -> Result<Substitute, Error> {
        let git = &self.repository.git;
        let lacking = |error| unreadable(format_args!("the content of {path}: {error}"));
        let (size, limit) =
            (git.find_header(blob).map_err(lacking)?.size(), self.settings.max_file_size);
        let bytes = (size <= limit).then(|| git.find_blob(blob)).transpose().map_err(lacking)?;
        let bytes = bytes.map(|it| Arc::<[u8]>::from(&*it.data));
        let entry = entry_in_memory(path, || bytes.as_deref(), size, limit);
        Ok(Substitute { entry, bytes, digest: xxh3_64(blob.as_bytes()) })
    }

    /// Whether a file has the text of `other`, as it does if a checkout only converted its line
    /// ends or its encoding.
    fn reads_the_same(&self, file: FileId, other: &Substitute) -> bool {
        let mut own = Vec::new();
        match (self.current.read_now(file, &mut own), &other.bytes) {
            (Ok(()), Some(other)) => decode(&own).is_some_and(|own| Some(own) == decode(other)),
            (Ok(()), None) => false,
            // Git knows its hash, and that is another.
            (Err(_), _) if self.hashes[file.index()].is_some() => false,
            // What cannot be read can only be told by its size.
            (Err(_), _) => {
                let on_disk = names::on_disk(self.root, &self.current.files()[file.index()].path);
                on_disk.metadata().is_ok_and(|it| it.len() == other.entry.size)
            }
        }
    }
}

const STATS: stat::Options =
    stat::Options { trust_ctime: true, check_stat: true, use_nsec: true, use_stdev: false };

/// The sizes, times and hashes that git has noted, of the files that were not changed so shortly
/// before that another change would not show.
fn settled_stats(
    repository: &Repository,
    index: &gix::index::File,
) -> BTreeMap<String, (Stat, ObjectId)> {
    let settled = index.entries().iter().filter(|entry| {
        entry.stage() == Stage::Unconflicted
            && !entry.flags.contains(Flags::INTENT_TO_ADD)
            && !entry.stat.is_racy(index.timestamp(), stat::Options { use_nsec: false, ..STATS })
    });
    settled
        .filter_map(|it| Some((repository.below_root(it.path(index))?, (it.stat, it.id))))
        .collect()
}

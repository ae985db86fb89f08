//! Noticing changes to what no watched folder reports on: git's data, ignore files above the root,
//! configs in skipped folders and the targets of links.
//!
//! These are few and need not exist, so asking for their metadata is simpler than watching every
//! folder on the way to them, and costs microseconds.

use std::{
    collections::BTreeMap,
    fs::{self, Metadata},
    path::{Path, PathBuf},
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    time::SystemTime,
};

use codefathom_index::{Listing, Stamp};
use xxhash_rust::xxh3::xxh3_64;

use crate::{
    checkout::Checkout,
    disk::{self, OnRead},
    names::{self, on_disk},
    stamps,
};

/// The most that is hashed of a file. Git's index can be far larger than a config.
const LIMIT: u64 = 1 << 30;

/// Paths, with what they led to just before they were read.
#[derive(Default)]
pub(super) struct Witnesses(Mutex<BTreeMap<PathBuf, Witness>>);

struct Witness {
    /// None if there was nothing.
    stamp: Option<Stamp>,
    /// Kept while the file is so new that it could change again under the same stamp.
    content: Option<Content>,
}

struct Content {
    /// The folder that reading must not leave.
    base: PathBuf,
    path: String,
    hash: Option<u64>,
}

impl Witnesses {
    /// Forgets all, and adds `root` itself and what the folders above it have to say about it.
    pub fn start_over(&self, root: &Path) {
        self.all().clear();
        self.add(root, "");
        for folder in root.ancestors() {
            self.add(folder, ".git");
            self.add(folder, ".gitignore");
            self.add(folder, ".gitmodules");
            if self.add_checkout(folder) {
                break;
            }
        }
    }

    /// Adds git's data for the working tree whose top is `folder`. Returns whether there is one.
    pub fn add_checkout(&self, folder: &Path) -> bool {
        let Some(Checkout { git_dir, common_dir }) = Checkout::at(folder) else { return false };
        self.add(&git_dir, "index");
        self.add(&common_dir, "config");
        self.add(&common_dir, "info/exclude");
        true
    }

    /// Adds `path` below `base`, unless it has been.
    pub fn add(&self, base: &Path, path: &str) {
        self.all().entry(on_disk(base, path)).or_insert_with_key(|location| {
            let (now, metadata) = (SystemTime::now(), fs::metadata(location).ok());
            let is_new = metadata.as_ref().is_some_and(|metadata| !is_settled(metadata, now));
            let content =
                || Content { base: base.into(), path: path.into(), hash: hash(base, path) };
            Witness { stamp: metadata.as_ref().map(stamp), content: is_new.then(content) }
        });
    }

    /// Adds a file that is no part of the project, and that may be a link to anywhere.
    pub fn add_outside(&self, file: &Path) {
        for file in [Ok(file.to_owned()), fs::canonicalize(file)].iter().flatten() {
            if let (Some(folder), Some(name)) = (file.parent(), file.file_name()) {
                self.add(folder, &names::spell(name));
            }
        }
    }

    /// A listener that adds each file that is read, but for the code in `listing`.
    pub fn for_configs(self: &Arc<Self>, root: &Path, listing: &Listing) -> OnRead {
        let code = listing.files.iter().filter(|entry| entry.info.language.is_some());
        let code: Vec<_> = code.map(|entry| Arc::clone(&entry.info.path)).collect();
        let (witnesses, root) = (Arc::clone(self), root.to_owned());
        Arc::new(move |path| {
            if code.binary_search_by(|listed| (**listed).cmp(path)).is_err() {
                witnesses.add(&root, path);
            }
        })
    }

    pub fn are_unchanged(&self) -> bool {
        let now = SystemTime::now();
        self.all().iter_mut().all(|(location, witness)| {
            let metadata = fs::metadata(location).ok();
            let is_unchanged = metadata.as_ref().map(stamp) == witness.stamp
                && witness.content.as_ref().is_none_or(|it| hash(&it.base, &it.path) == it.hash);
            if metadata.is_some_and(|metadata| is_settled(&metadata, now)) {
                witness.content = None;
            }
            is_unchanged
        })
    }

    fn all(&self) -> MutexGuard<'_, BTreeMap<PathBuf, Witness>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Of a folder, it only matters which one it is.
fn stamp(metadata: &Metadata) -> Stamp {
    if metadata.is_file() { stamps::stamp(metadata) } else { Stamp(stamps::inode(metadata)) }
}

fn is_settled(metadata: &Metadata, now: SystemTime) -> bool {
    !metadata.is_file() || stamps::settled_stamp(metadata, now).is_some()
}

fn hash(base: &Path, path: &str) -> Option<u64> {
    disk::read_inside(base, path, LIMIT).ok().map(|bytes| xxh3_64(&bytes))
}

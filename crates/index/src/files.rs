//! What the pipeline is told of a project's files, and how it reads them.

use std::{io, sync::Arc};

use codefathom_languages::Language;
use codefathom_model::{FileRole, Skipped};
use serde::{Deserialize, Serialize};

use crate::{FileInfo, Store, decode, role};

/// The contents of a project's files, by their paths from the root.
pub trait Files: Send + Sync {
    /// Replaces `bytes` with the content of a listed file, which is likely `size` bytes long.
    fn read(&self, path: &str, size: u64, bytes: &mut Vec<u8>) -> io::Result<()>;

    /// The same, where its size is not known. Fails if it is over the limit.
    fn read_now(&self, path: &str, bytes: &mut Vec<u8>) -> io::Result<()> {
        self.read(path, 0, bytes)
    }

    /// The content of any file inside the root. `path` comes from the project, so is not trusted.
    fn read_any(&self, path: &str) -> Option<Vec<u8>>;

    /// The content of a listed file, for an answer. Unlike a config's, no link depends on it.
    fn read_listed(&self, path: &str) -> Option<Vec<u8>> {
        self.read_any(path)
    }

    /// The stamp that a listed file has now, if it can be trusted.
    fn stamp(&self, _path: &str) -> Option<Stamp> {
        None
    }

    /// Told the file that this thread is about to parse or link. Where a panic cannot be caught, as
    /// in WebAssembly, this is how its cause is known.
    fn attend(&self, _path: &str) {}
}

/// The result of a walk.
#[derive(Debug, Default, Clone)]
pub struct Listing {
    /// The files to index, sorted by path.
    pub files: Vec<Entry>,
    /// What was left out, sorted by path.
    pub skipped: Vec<Skipped>,
}

/// A file as it is known before it is read.
#[derive(Debug, Clone)]
pub struct Entry {
    /// What its path and size tell.
    pub info: FileInfo,
    /// Its length in bytes, if it has a language.
    pub size: u64,
    /// None if only its content can tell whether it has changed.
    pub stamp: Option<Stamp>,
}

impl Entry {
    /// The entry for `path`, with no size or stamp yet.
    pub fn new(path: &str) -> Self {
        let (language, role) = (Language::of(path), role::of_path(path));
        let info = FileInfo { path: Arc::from(path), language, role, declined: None };
        Self { info, size: 0, stamp: None }
    }

    /// Gives a script without an extension the language that its `#!` line names. `head` reads the
    /// file's first bytes, and is called only for a name that tells nothing.
    pub fn or_script<B: AsRef<[u8]>>(mut self, head: impl FnOnce() -> Option<B>) -> Self {
        if self.info.language.is_none() && role::may_be_script(&self.info.path) {
            self.info.language =
                head().and_then(|head| Language::of_script(&decode(head.as_ref())?));
        }
        self
    }

    /// Adds its size, which may show that it is data in bulk.
    pub fn sized(mut self, size: u64) -> Self {
        self.info.language = self.info.language.filter(|it| size <= it.longest);
        Self { size, ..self }
    }

    /// Its stamp as `store` keeps it.
    pub(crate) fn stamp_for(&self, store: &dyn Store) -> Option<Stamp> {
        self.stamp.map(|Stamp(it)| Stamp(it ^ store.salt()))
    }

    /// Its role, once reading it has shown whether it is marked as generated.
    pub(crate) fn role(&self, generated: bool) -> FileRole {
        match self.info.role {
            kept @ (FileRole::Vendored | FileRole::Test) => kept,
            _ if generated => FileRole::Generated,
            role => role,
        }
    }
}

/// A digest of a file's metadata. While it stays the same, so does the content.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Stamp(pub u64);

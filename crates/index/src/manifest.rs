//! The index's table of contents: each file's state, and the rows that hold its facts and links.

use std::collections::BTreeMap;

use codefathom_model::SkipCause;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use crate::{
    Entry, Error, Part, Stamp, Store,
    store::{Blob, deserialize, serialize},
};

#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Manifest {
    /// Sorted by path.
    pub records: Vec<Record>,
    pub resolution: Resolution,
}

/// What module look-up depended on besides the paths, and what it complained of.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Resolution {
    pub module_roots: Vec<String>,
    /// Each config that was asked for, with the hash of its content if it was there.
    pub configs: BTreeMap<String, Option<u64>>,
    /// Paths with messages, sorted.
    pub problems: Vec<(String, String)>,
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Record {
    pub path: String,
    /// None for a file without a language.
    pub source: Option<Source>,
}

/// A file with a language, as it was last read.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Source {
    pub stamp: Option<Stamp>,
    /// None if it could not be read.
    pub hash: Option<u64>,
    pub generated: bool,
    pub facts: Result<StoredFacts, SkipCause>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct StoredFacts {
    pub outline: Blob,
    pub body: Blob,
    pub ambient: bool,
    pub links: StoredLinks,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) enum StoredLinks {
    /// Only in the middle of a run.
    Pending,
    Done {
        links: Blob,
        terms: Blob,
    },
    /// The binder panicked. The facts stay, since other files' links may lead into them.
    Failed(String),
}

impl Manifest {
    pub fn load(store: &dyn Store) -> Result<Option<Self>, Error> {
        let Some(bytes) = store.manifest()? else { return Ok(None) };
        match bytes.split_last_chunk() {
            Some((content, &checksum)) if xxh3_64(content) == u64::from_le_bytes(checksum) => {
                deserialize(content).map(Some)
            }
            _ => Err(Error::Damaged("the manifest fails its checksum".into())),
        }
    }

    pub fn commit(&self, store: &dyn Store) -> Result<(), Error> {
        let mut bytes = Vec::new();
        let checksum = xxh3_64(serialize(self, &mut bytes)?);
        bytes.extend(checksum.to_le_bytes());
        store.commit(&bytes)
    }
}

/// Pairs each of `entries` with its old record, and returns the records that are left over.
pub(crate) fn align(records: Vec<Record>, entries: &[Entry]) -> (Vec<Option<Record>>, Vec<Record>) {
    let mut records = records.into_iter().peekable();
    let mut removed = Vec::new();
    let mut paired = Vec::with_capacity(entries.len());
    for entry in entries {
        let path = &*entry.info.path;
        removed.extend(std::iter::from_fn(|| records.next_if(|record| *record.path < *path)));
        // A script that gains or loses its `#!` line counts as another file.
        let is_code = entry.info.language.is_some();
        paired.push(records.next_if(|old| old.path == path && old.source.is_some() == is_code));
    }
    removed.extend(records);
    (paired, removed)
}

impl Record {
    pub fn facts(&self) -> Option<&StoredFacts> {
        self.source.as_ref()?.facts.as_ref().ok()
    }

    pub fn facts_mut(&mut self) -> Option<&mut StoredFacts> {
        self.source.as_mut()?.facts.as_mut().ok()
    }
}

impl Source {
    /// Whether the file is known to be the same without reading it.
    pub fn is_current(&self, entry: &Entry) -> bool {
        match &entry.info.declined {
            Some(cause) => self.facts.as_ref().err() == Some(cause),
            None => entry.stamp.is_some() && entry.stamp == self.stamp,
        }
    }

    pub fn declined(&self) -> Option<SkipCause> {
        match &self.facts {
            Err(cause) => Some(cause.clone()),
            Ok(StoredFacts { links: StoredLinks::Failed(message), .. }) => {
                Some(SkipCause::Failed(message.clone()))
            }
            Ok(_) => None,
        }
    }
}

impl StoredFacts {
    pub fn remove(&self, store: &dyn Store) -> Result<(), Error> {
        store.remove(Part::Outline, self.outline.row)?;
        store.remove(Part::Body, self.body.row)?;
        self.links.remove(store)
    }
}

impl StoredLinks {
    pub fn remove(&self, store: &dyn Store) -> Result<(), Error> {
        let Self::Done { links, terms } = self else { return Ok(()) };
        store.remove(Part::Links, links.row)?;
        store.remove(Part::Terms, terms.row)
    }
}

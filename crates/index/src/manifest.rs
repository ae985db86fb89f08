//! The index's table of contents: each file's state, and the rows that hold its facts and links.

use std::{collections::BTreeMap, sync::Arc};

use codefathom_model::{FileId, SkipCause};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use crate::{
    Entry, Error, Part, Stamp, Store,
    numbering::{Renumbering, Slot},
    records::Records,
    store::{Blob, deserialize, serialize},
};

/// A copy shares its records until they are changed.
#[derive(Debug, Default, Clone)]
pub(crate) struct Manifest {
    pub records: Records,
    /// The records as the store has them.
    stored: Records,
    pub head: Head,
    /// The rows of the merged postings, one for each bucket.
    buckets: Arc<[Blob]>,
    /// Tells this state of the store from any other.
    pub checksum: u64,
}

/// All of the manifest but its records and buckets.
#[derive(Debug, Default, Clone, Serialize, Deserialize)]
pub(crate) struct Head {
    pub resolution: Resolution,
    /// How many slots have been given out.
    pub slots: u32,
    /// The row that lists the buckets. They are many, and most edits leave them as they are.
    buckets: Option<Blob>,
    /// The rows of the records.
    pages: Vec<Blob>,
}

/// What module look-up depended on besides the paths, and what it complained of.
#[derive(Debug, Default, Clone, Serialize, Deserialize)]
pub(crate) struct Resolution {
    pub module_roots: Vec<String>,
    /// Each config that was asked for, with the hash of its content if it was there.
    pub configs: BTreeMap<String, Option<u64>>,
    /// Paths with messages, sorted.
    pub problems: Vec<(String, String)>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Record {
    pub path: String,
    pub slot: Slot,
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
    /// The position of its language's family.
    pub family: u8,
    pub ambient: bool,
    pub linked: Linked,
}

/// What linking a file left. It outlasts an edit of the file, until that is linked again.
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Linked {
    pub links: StoredLinks,
    pub terms: StoredTerms,
    /// A digest of where its imports led.
    pub resolution: u64,
    /// How other files' stored links number its declarations.
    pub renumbering: Renumbering,
}

#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) enum StoredLinks {
    /// Only in the middle of a run.
    #[default]
    Pending,
    Done(Blob),
    /// The binder panicked or gave up. The facts stay, since other files' links may lead into them.
    Failed(SkipCause),
}

/// Where a file's terms are.
#[derive(Debug, Default, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) enum StoredTerms {
    #[default]
    Nowhere,
    /// In the merged postings.
    Merged,
    /// In a row of its own. What the merged postings say of the file is out of date.
    Own(Blob),
}

impl Manifest {
    /// The stored manifest, which is a copy of `known` if that is still current.
    pub fn load(store: &dyn Store, known: Option<&Self>) -> Result<Option<Self>, Error> {
        let Some(bytes) = store.manifest()? else { return Ok(None) };
        let checked =
            bytes.split_last_chunk().map(|(head, &checksum)| (head, u64::from_le_bytes(checksum)));
        let Some((head, checksum)) = checked.filter(|&(head, checksum)| xxh3_64(head) == checksum)
        else {
            return Err(Error::Damaged("the manifest fails its checksum".into()));
        };
        if let Some(known) = known.filter(|it| it.checksum == checksum) {
            return Ok(Some(known.clone()));
        }
        let head: Head = deserialize(head)?;
        let pages =
            head.pages.par_iter().map(|page| deserialize(&page.read(store, Part::Records)?));
        let records = Records::from_pages(pages.collect::<Result<_, _>>()?)
            .ok_or_else(|| Error::Damaged("a page of records has the wrong length".into()))?;
        let buckets = head.buckets.map(|row| deserialize::<Vec<_>>(&row.read(store, Part::Terms)?));
        let buckets = buckets.transpose()?.unwrap_or_default().into();
        Ok(Some(Self { stored: records.clone(), records, head, buckets, checksum }))
    }

    pub fn buckets(&self) -> &[Blob] {
        &self.buckets
    }

    pub fn set_buckets(&mut self, buckets: Vec<Blob>, store: &dyn Store) -> Result<(), Error> {
        let list = Blob::write(store, Part::Terms, serialize(&buckets, &mut Vec::new())?)?;
        self.buckets = buckets.into();
        self.head.buckets.replace(list).map_or(Ok(()), |old| store.remove(Part::Terms, old.row))
    }

    pub fn commit(&mut self, store: &dyn Store) -> Result<(), Error> {
        let old = std::mem::take(&mut self.head.pages);
        let write = |bytes: &mut Vec<u8>, (position, page)| match self.stored.pages().get(position)
        {
            Some(stored) if Arc::ptr_eq(stored, page) || stored == page => Ok(old[position]),
            _ => Blob::write(store, Part::Records, serialize(page, bytes)?),
        };
        let pages = self.records.pages().par_iter().enumerate().map_init(Vec::new, write);
        self.head.pages = pages.collect::<Result<_, Error>>()?;
        for (position, page) in old.iter().enumerate() {
            if self.head.pages.get(position) != Some(page) {
                store.remove(Part::Records, page.row)?;
            }
        }
        let mut bytes = Vec::new();
        (self.checksum, self.stored) =
            (xxh3_64(serialize(&self.head, &mut bytes)?), self.records.clone());
        bytes.extend(self.checksum.to_le_bytes());
        store.commit(&bytes)
    }

    pub fn facts(&self, file: FileId) -> Option<&StoredFacts> {
        self.records[file].facts()
    }

    /// What linking left of a file that has facts.
    pub fn linked_mut(&mut self, file: FileId) -> Option<&mut Linked> {
        Some(&mut self.records.get_mut(file).source.as_mut()?.facts.as_mut().ok()?.linked)
    }
}

impl Record {
    pub fn facts(&self) -> Option<&StoredFacts> {
        self.source.as_ref()?.facts.as_ref().ok()
    }

    /// A script whose `#!` line comes, goes or names another language counts as another file.
    pub fn is_for(&self, entry: &Entry) -> bool {
        let family = entry.info.language.map(|it| it.family());
        self.path == *entry.info.path
            && self.source.is_some() == family.is_some()
            && self.facts().is_none_or(|it| Some(it.family.into()) == family)
    }
}

impl Source {
    /// Whether the file is known to be the same without reading it.
    pub fn is_current(&self, entry: &Entry, store: &dyn Store) -> bool {
        match &entry.info.declined {
            Some(cause) => self.facts.as_ref().err() == Some(cause),
            None => entry.stamp.is_some() && entry.stamp_for(store) == self.stamp,
        }
    }

    pub fn declined(&self) -> Option<&SkipCause> {
        match self.facts.as_ref().map(|facts| &facts.linked.links) {
            Err(cause) | Ok(StoredLinks::Failed(cause)) => Some(cause),
            Ok(_) => None,
        }
    }
}

impl StoredFacts {
    /// Removes the rows of the outline and the body.
    pub fn remove(&self, store: &dyn Store) -> Result<(), Error> {
        store.remove(Part::Outline, self.outline.row)?;
        store.remove(Part::Body, self.body.row)
    }
}

impl Linked {
    pub fn remove(&self, store: &dyn Store) -> Result<(), Error> {
        if let StoredLinks::Done(links) = self.links {
            store.remove(Part::Links, links.row)?;
        }
        match self.terms {
            StoredTerms::Own(terms) => store.remove(Part::Terms, terms.row),
            StoredTerms::Nowhere | StoredTerms::Merged => Ok(()),
        }
    }
}

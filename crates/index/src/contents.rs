//! A manifest and the rows that it refers to, decoded on first use.

use std::{
    any::Any,
    borrow::Cow,
    sync::{Arc, OnceLock},
};

use codefathom_link::LookUps;
use codefathom_model::{Body, Facts, FileId, Links, Outline};
use serde::de::DeserializeOwned;

use crate::{
    Error, Part, Store,
    cells::Cells,
    configs::Resolver,
    manifest::{Manifest, Record, StoredFacts, StoredLinks},
    numbering::{Numbering, Renumbering},
    postings::Postings,
    store::Blob,
    terms::StoredTerm,
};

/// The facts and links of all files, in memory as far as they have been needed.
pub(crate) struct Contents {
    pub store: Arc<dyn Store>,
    pub manifest: Manifest,
    pub numbering: Arc<Numbering>,
    pub postings: Postings,
    decoded: Cells<Arc<Decoded>>,
    links: Cells<Arc<Links>>,
    pub derived: Cells<Arc<dyn Any + Send + Sync>>,
    /// Module look-up for these paths and configs, once it has been needed.
    pub resolver: Option<Arc<Resolver>>,
    /// What that has said of each file.
    look_ups: Cells<Arc<LookUps>>,
}

/// What has been decoded of one version of a file. Snapshots share it.
#[derive(Default)]
struct Decoded {
    outline: OnceLock<Outline>,
    body: OnceLock<Body>,
    text: OnceLock<Arc<str>>,
}

impl Contents {
    pub fn new(store: Box<dyn Store>, manifest: Manifest) -> Self {
        let (numbering, postings) = (Arc::new(Numbering::new(&manifest)), Postings::new(&manifest));
        let count = manifest.records.len();
        let (decoded, links) = (Cells::new(count), Cells::new(count));
        Self {
            store: store.into(),
            manifest,
            numbering,
            postings,
            decoded,
            links,
            derived: Cells::new(count),
            resolver: None,
            look_ups: Cells::new(count),
        }
    }

    /// The contents of an update that starts from this state, with what is decoded here.
    pub fn successor(
        &self,
        store: Box<dyn Store>,
        manifest: Manifest,
        has_same_paths: bool,
    ) -> Self {
        if has_same_paths {
            let (numbering, postings, resolver) =
                (Arc::clone(&self.numbering), self.postings.clone(), self.resolver.clone());
            return Self {
                store: store.into(),
                manifest,
                numbering,
                postings,
                decoded: self.decoded.clone(),
                links: self.links.clone(),
                derived: self.derived.clone(),
                resolver,
                look_ups: self.look_ups.clone(),
            };
        }
        let mut next = Self::new(store, manifest);
        for (position, record) in self.manifest.records.iter().enumerate() {
            if let Some(file) = next.numbering.file(record.slot) {
                next.decoded.replace(file, self.decoded[FileId::new(position)].get().cloned());
            }
        }
        next
    }

    /// Forgets all that was decoded of `file`, and keeps its new facts if they are at hand.
    pub fn replace_facts(&mut self, file: FileId, facts: Option<Facts>) {
        let decoded = facts.map(|it| Decoded {
            outline: it.outline.into(),
            body: it.body.into(),
            text: OnceLock::new(),
        });
        self.decoded.replace(file, decoded.map(Arc::new));
        self.look_ups.replace(file, None);
        self.replace_links(file, None);
    }

    #[inline]
    pub fn look_ups(&self, file: FileId) -> &LookUps {
        self.look_ups[file].get_or_init(Arc::default)
    }

    /// Makes way for the answers of another resolver.
    pub fn forget_look_ups(&mut self) {
        self.look_ups = Cells::new(self.manifest.records.len());
    }

    pub fn replace_links(&mut self, file: FileId, links: Option<Links>) {
        self.links.replace(file, links.map(Arc::new));
        self.derived.replace(file, None);
    }

    /// Sets the lasting numbers of an edited file's declarations, whose positions have changed.
    pub fn renumber(&mut self, file: FileId, renumbering: Renumbering) -> Result<(), Error> {
        if self.record(file).facts().is_some_and(|it| it.linked.renumbering == renumbering) {
            return Ok(());
        }
        for reader in self.files_with(StoredTerm::Reads(self.record(file).slot))? {
            self.links.replace(reader, None);
        }
        if let Some(linked) = self.manifest.linked_mut(file) {
            linked.renumbering = renumbering;
        }
        Ok(())
    }

    #[inline]
    fn decoded(&self, file: FileId) -> &Decoded {
        self.decoded[file].get_or_init(Arc::default)
    }

    pub fn text(
        &self,
        file: FileId,
        read: impl FnOnce() -> Result<Arc<str>, Error>,
    ) -> Result<Arc<str>, Error> {
        // Without a hash, nothing would tell a later snapshot that the text has changed.
        if self.record(file).source.as_ref().is_none_or(|source| source.hash.is_none()) {
            return read();
        }
        self.get_or_load(&self.decoded(file).text, read).cloned()
    }

    pub fn record(&self, file: FileId) -> &Record {
        &self.manifest.records[file]
    }

    /// The files that have facts.
    pub fn parsed(&self) -> impl Iterator<Item = (FileId, &StoredFacts)> {
        let records = self.manifest.records.iter().enumerate();
        records.filter_map(|(index, record)| Some((FileId::new(index), record.facts()?)))
    }

    #[inline]
    pub fn outline(&self, file: FileId) -> Result<&Outline, Error> {
        self.get_or_load(&self.decoded(file).outline, || self.load_outline(file))
    }

    /// The same, but not kept if it has to be decoded.
    pub fn passing_outline(&self, file: FileId) -> Result<Cow<'_, Outline>, Error> {
        match self.outline_in_memory(file) {
            Some(outline) => Ok(Cow::Borrowed(outline)),
            None => self.load_outline(file).map(Cow::Owned),
        }
    }

    pub fn outline_in_memory(&self, file: FileId) -> Option<&Outline> {
        self.decoded[file].get()?.outline.get()
    }

    pub fn load_outline(&self, file: FileId) -> Result<Outline, Error> {
        self.load(self.stored(file)?.outline, Part::Outline)
    }

    #[inline]
    pub fn body(&self, file: FileId) -> Result<&Body, Error> {
        self.get_or_load(&self.decoded(file).body, || self.load_body(file))
    }

    pub fn body_in_memory(&self, file: FileId) -> Option<&Body> {
        self.decoded[file].get()?.body.get()
    }

    pub fn load_body(&self, file: FileId) -> Result<Body, Error> {
        self.load(self.stored(file)?.body, Part::Body)
    }

    pub fn links(&self, file: FileId) -> Result<&Links, Error> {
        let load = || {
            let StoredLinks::Done(row) = self.stored(file)?.linked.links else {
                return Ok(Arc::default());
            };
            let mut links: Links = self.load(row, Part::Links)?;
            let restored = links.retarget(|stored| self.numbering.restore(&self.manifest, stored));
            restored
                .map(|()| Arc::new(links))
                .ok_or_else(|| Error::Damaged("a link leads nowhere".into()))
        };
        Ok(self.get_or_load(&self.links[file], load)?)
    }

    /// The files that had `term` when they were last linked, in order, and perhaps a few more.
    pub fn files_with(&self, term: StoredTerm) -> Result<Vec<FileId>, Error> {
        self.checked(self.postings.files_with(
            term.hash(),
            &self.manifest,
            &self.numbering,
            &*self.store,
        ))
    }

    /// The facts or links in a row, which may be those of an earlier version of a file.
    pub fn load<T: DeserializeOwned>(&self, row: Blob, part: Part) -> Result<T, Error> {
        self.checked(row.unpack(&*self.store, part))
    }

    fn stored(&self, file: FileId) -> Result<&StoredFacts, Error> {
        let record = self.record(file);
        record.facts().ok_or_else(|| Error::NoFacts(record.path.clone()))
    }

    #[inline]
    fn get_or_load<'a, T>(
        &self,
        cell: &'a OnceLock<T>,
        load: impl FnOnce() -> Result<T, Error>,
    ) -> Result<&'a T, Error> {
        match cell.get() {
            Some(value) => Ok(value),
            None => self.checked(load()).map(|value| cell.get_or_init(|| value)),
        }
    }

    /// Condemns the store if `loaded` shows damage, so that the next refresh rebuilds it.
    pub fn checked<T>(&self, loaded: Result<T, Error>) -> Result<T, Error> {
        if let Err(Error::Damaged(_)) = loaded {
            self.store.condemn();
        }
        loaded
    }
}

//! A manifest and the rows that it refers to, decoded on first use.

use std::sync::{Arc, OnceLock};

use codefathom_model::{Body, Facts, FileId, Links, Outline};

use crate::{
    Error, Part, Store,
    manifest::{Manifest, Record, StoredFacts, StoredLinks},
    numbering::Numbering,
    postings::Postings,
    terms::StoredTerm,
};

/// The facts and links of all files, in memory as far as they have been needed.
pub(crate) struct Contents {
    pub store: Box<dyn Store>,
    pub manifest: Manifest,
    pub numbering: Numbering,
    pub postings: Postings,
    pub decoded: Vec<Decoded>,
}

#[derive(Default)]
pub(crate) struct Decoded {
    outline: OnceLock<Arc<Outline>>,
    body: OnceLock<Arc<Body>>,
    links: OnceLock<Box<Links>>,
    pub text: OnceLock<Arc<str>>,
}

impl Contents {
    pub fn new(store: Box<dyn Store>, manifest: Manifest) -> Self {
        let decoded = manifest.records.iter().map(|_| Decoded::default()).collect();
        let (numbering, postings) = (Numbering::new(&manifest), Postings::new(&manifest));
        Self { store, manifest, numbering, postings, decoded }
    }

    /// Takes over the facts and texts that `previous`, which is of the same state, has decoded.
    pub fn inherit(&mut self, previous: &Self) {
        for (record, known) in previous.manifest.records.iter().zip(&previous.decoded) {
            if let (Some(file), Some(_)) = (self.numbering.file(record.slot), known.outline.get()) {
                let (outline, body, text) =
                    (known.outline.clone(), known.body.clone(), known.text.clone());
                self.decoded[file.index()] =
                    Decoded { outline, body, text, links: OnceLock::new() };
            }
        }
    }

    /// Forgets all that was decoded of `file`, and keeps its new facts if they are at hand.
    pub fn replace_facts(&mut self, file: FileId, facts: Option<Facts>) {
        self.decoded[file.index()] = facts.map_or_else(Decoded::default, |facts| Decoded {
            outline: Arc::new(facts.outline).into(),
            body: Arc::new(facts.body).into(),
            ..Decoded::default()
        });
    }

    pub fn replace_links(&mut self, file: FileId, links: Option<Links>) {
        self.decoded[file.index()].links = links.map(|it| Box::new(it).into()).unwrap_or_default();
    }

    pub fn record(&self, file: FileId) -> &Record {
        &self.manifest.records[file.index()]
    }

    /// The files that have facts.
    pub fn parsed(&self) -> impl Iterator<Item = (FileId, &StoredFacts)> {
        let records = self.manifest.records.iter().enumerate();
        records.filter_map(|(index, record)| Some((FileId::new(index), record.facts()?)))
    }

    #[inline]
    pub fn outline(&self, file: FileId) -> Result<&Outline, Error> {
        let load = || self.stored(file)?.outline.load(&*self.store, Part::Outline).map(Arc::new);
        Ok(self.get_or_load(&self.decoded[file.index()].outline, load)?)
    }

    #[inline]
    pub fn body(&self, file: FileId) -> Result<&Body, Error> {
        Ok(self
            .get_or_load(&self.decoded[file.index()].body, || self.load_body(file).map(Arc::new))?)
    }

    pub fn body_in_memory(&self, file: FileId) -> Option<&Body> {
        self.decoded[file.index()].body.get().map(|body| &**body)
    }

    pub fn load_body(&self, file: FileId) -> Result<Body, Error> {
        self.stored(file)?.body.load(&*self.store, Part::Body)
    }

    pub fn links(&self, file: FileId) -> Result<&Links, Error> {
        let load = || {
            let StoredLinks::Done(row) = self.stored(file)?.linked.links else {
                return Ok(Box::default());
            };
            let mut links: Box<Links> = row.load(&*self.store, Part::Links)?;
            let restored = links.retarget(|stored| self.numbering.restore(&self.manifest, stored));
            restored.map(|()| links).ok_or_else(|| Error::Damaged("a link leads nowhere".into()))
        };
        Ok(self.get_or_load(&self.decoded[file.index()].links, load)?)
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

    fn stored(&self, file: FileId) -> Result<&StoredFacts, Error> {
        let record = self.record(file);
        record.facts().ok_or_else(|| Error::NoFacts(record.path.clone()))
    }

    #[inline]
    pub fn get_or_load<'a, T>(
        &self,
        cell: &'a OnceLock<T>,
        load: impl FnOnce() -> Result<T, Error>,
    ) -> Result<&'a T, Error> {
        match cell.get() {
            Some(value) => Ok(value),
            None => self.checked(load()).map(|value| cell.get_or_init(|| value)),
        }
    }

    fn checked<T>(&self, loaded: Result<T, Error>) -> Result<T, Error> {
        if let Err(Error::Damaged(_)) = loaded {
            self.store.condemn();
        }
        loaded
    }
}

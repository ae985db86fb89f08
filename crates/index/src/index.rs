//! The snapshot that the pipeline returns: a manifest, and its rows decoded on first use.

use std::sync::{Arc, OnceLock};

use codefathom_model::{Body, Facts, FileId, Links, Outline, Skipped};
use xxhash_rust::xxh3::xxh3_64;

use crate::{
    ConfigProblem, Error, FileInfo, Files, Listing, Part, Snapshot, Store, Term, decode,
    manifest::{Manifest, Record, StoredFacts, StoredLinks},
    terms,
};

/// The facts and links of all files, in memory as far as they have been needed.
pub(crate) struct Contents {
    pub store: Box<dyn Store>,
    pub manifest: Manifest,
    decoded: Vec<Decoded>,
}

/// Boxed, since most questions leave most of these empty.
#[derive(Default)]
struct Decoded {
    outline: OnceLock<Box<Outline>>,
    body: OnceLock<Box<Body>>,
    links: OnceLock<Box<Links>>,
    terms: OnceLock<Vec<u8>>,
    text: OnceLock<Arc<str>>,
}

impl Contents {
    pub fn new(store: Box<dyn Store>, manifest: Manifest) -> Self {
        let decoded = manifest.records.iter().map(|_| Decoded::default()).collect();
        Self { store, manifest, decoded }
    }

    pub fn keep_facts(&mut self, file: FileId, facts: Facts) {
        let decoded = &mut self.decoded[file.index()];
        decoded.outline = Box::new(facts.outline).into();
        decoded.body = Box::new(facts.body).into();
    }

    pub fn keep_links(&mut self, file: FileId, links: Option<Links>) {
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
        let load = || self.stored(file)?.outline.load(&*self.store, Part::Outline);
        Ok(self.get_or_load(&self.decoded[file.index()].outline, load)?)
    }

    #[inline]
    pub fn body(&self, file: FileId) -> Result<&Body, Error> {
        Ok(self.get_or_load(&self.decoded[file.index()].body, || self.load_body(file))?)
    }

    pub fn body_in_memory(&self, file: FileId) -> Option<&Body> {
        self.decoded[file.index()].body.get().map(|body| &**body)
    }

    pub fn load_body(&self, file: FileId) -> Result<Box<Body>, Error> {
        self.stored(file)?.body.load(&*self.store, Part::Body)
    }

    pub fn links(&self, file: FileId) -> Result<&Links, Error> {
        let load = || match self.stored(file)?.links {
            StoredLinks::Done { links, .. } => links.load(&*self.store, Part::Links),
            StoredLinks::Pending | StoredLinks::Failed(_) => Ok(Box::default()),
        };
        Ok(self.get_or_load(&self.decoded[file.index()].links, load)?)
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
        if let Some(value) = cell.get() {
            return Ok(value);
        }
        let loaded = load();
        if let Err(Error::Damaged(_)) = loaded {
            self.store.condemn();
        }
        loaded.map(|value| cell.get_or_init(|| value))
    }
}

/// An indexed project, as of one run of the pipeline.
pub struct Index {
    contents: Contents,
    reader: Arc<dyn Files>,
    files: Vec<FileInfo>,
    skipped: Vec<Skipped>,
    problems: Vec<ConfigProblem>,
}

impl Index {
    pub(crate) fn new(contents: Contents, reader: Arc<dyn Files>, listing: Listing) -> Self {
        let Manifest { records, resolution } = &contents.manifest;
        let files = listing.files.into_iter().zip(records).map(|(entry, record)| {
            let Some(source) = &record.source else { return entry.info };
            entry.into_info(source.generated, source.declined())
        });
        let problems = resolution.problems.iter().cloned();
        let problems = problems.map(|(path, message)| ConfigProblem { path, message }).collect();
        Self { files: files.collect(), skipped: listing.skipped, problems, reader, contents }
    }

    fn read_text(&self, file: FileId) -> Result<Arc<str>, Error> {
        let Record { path, source } = self.contents.record(file);
        let changed = || Error::Changed(path.clone());
        let bytes = self.reader.read_any(path).ok_or_else(changed)?;
        let indexed = source.as_ref().and_then(|source| source.hash);
        if indexed.is_some_and(|hash| hash != xxh3_64(&bytes)) {
            return Err(changed());
        }
        decode(&bytes).map(Arc::from).ok_or_else(|| Error::NoFacts(path.clone()))
    }
}

impl Snapshot for Index {
    fn files(&self) -> &[FileInfo] {
        &self.files
    }

    fn skipped(&self) -> &[Skipped] {
        &self.skipped
    }

    fn config_problems(&self) -> &[ConfigProblem] {
        &self.problems
    }

    fn outline(&self, file: FileId) -> Result<&Outline, Error> {
        self.contents.outline(file)
    }

    fn body(&self, file: FileId) -> Result<&Body, Error> {
        self.contents.body(file)
    }

    fn links(&self, file: FileId) -> Result<&Links, Error> {
        self.contents.links(file)
    }

    fn text(&self, file: FileId) -> Result<Arc<str>, Error> {
        let cell = &self.contents.decoded[file.index()].text;
        self.contents.get_or_load(cell, || self.read_text(file)).cloned()
    }

    fn files_with(&self, term: Term) -> Result<Vec<FileId>, Error> {
        let contents = &self.contents;
        let mut found = Vec::new();
        for (file, facts) in contents.parsed() {
            let StoredLinks::Done { terms: blob, .. } = facts.links else { continue };
            let load = || blob.read(&*contents.store, Part::Terms);
            let cell = &contents.decoded[file.index()].terms;
            if terms::contains(contents.get_or_load(cell, load)?, term) {
                found.push(file);
            }
        }
        Ok(found)
    }
}

//! What an index would be if some of its files held other bytes. It is an ordinary update, of a
//! store and of files that lie over the real ones, so it costs what the edit would and saves nothing.

use std::{
    collections::BTreeMap,
    io,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};

use codefathom_languages::ModuleSettings;
use codefathom_model::FileId;

use crate::{
    Entry, Error, FileInfo, Files, Index, Listing, Part, Pipeline, Row, Snapshot, Store, workers,
};

pub(crate) fn draft(index: &Index, edited: &[(FileId, &[u8])]) -> Result<Index, Error> {
    let manifest = &index.contents.manifest;
    let entries = index.files().iter().zip(&manifest.records).map(|(info, record)| {
        let source = record.source.as_ref();
        let declined = source.and_then(|it| it.facts.as_ref().err().cloned());
        let stamp = source.and_then(|it| it.stamp);
        Entry { info: FileInfo { declined, ..info.clone() }, size: 0, stamp }
    });
    let (mut entries, mut bytes_by_path) = (Vec::from_iter(entries), BTreeMap::new());
    for &(file, bytes) in edited {
        let entry = &mut entries[file.index()];
        entry.stamp = None;
        bytes_by_path.insert(Arc::clone(&entry.info.path), bytes.to_vec());
    }
    let pipeline = Pipeline {
        files: Arc::new(DraftFiles { below: Arc::clone(&index.reader), edited: bytes_by_path }),
        settings: &ModuleSettings { module_roots: manifest.head.resolution.module_roots.clone() },
        progress: &|_| {},
        previous: Some(index),
        leak: false,
    };
    let store = DraftStore { below: Arc::clone(&index.contents.store), added: Mutex::default() };
    let listing = Listing { files: entries, skipped: index.skipped().to_vec() };
    let workers = workers(Some(rayon::current_num_threads()))?;
    Ok(workers.install(|| pipeline.run(listing, Box::new(store)))?.0)
}

struct DraftFiles {
    below: Arc<dyn Files>,
    edited: BTreeMap<Arc<str>, Vec<u8>>,
}

impl Files for DraftFiles {
    fn read(&self, path: &str, _size: u64, bytes: &mut Vec<u8>) -> io::Result<()> {
        let Some(edited) = self.edited.get(path) else { return self.below.read_now(path, bytes) };
        bytes.clone_from(edited);
        Ok(())
    }

    fn read_any(&self, path: &str) -> Option<Vec<u8>> {
        self.edited.get(path).cloned().or_else(|| self.below.read_any(path))
    }

    fn read_listed(&self, path: &str) -> Option<Vec<u8>> {
        self.edited.get(path).cloned().or_else(|| self.below.read_listed(path))
    }
}

/// Numbers its own rows down from the last, to keep clear of those below.
struct DraftStore {
    below: Arc<dyn Store>,
    added: Mutex<Vec<Vec<u8>>>,
}

impl DraftStore {
    fn added(&self) -> MutexGuard<'_, Vec<Vec<u8>>> {
        self.added.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Store for DraftStore {
    fn manifest(&self) -> Result<Option<Vec<u8>>, Error> {
        self.below.manifest()
    }

    fn get(&self, part: Part, row: Row) -> Result<Vec<u8>, Error> {
        let own = self.added().get((Row::MAX - row) as usize).cloned();
        own.map_or_else(|| self.below.get(part, row), Ok)
    }

    fn add(&self, _: Part, bytes: &[u8]) -> Result<Row, Error> {
        let mut added = self.added();
        added.push(bytes.to_vec());
        Ok(Row::MAX - (added.len() - 1) as Row)
    }

    fn remove(&self, _: Part, _: Row) -> Result<(), Error> {
        Ok(())
    }

    fn commit(&self, _manifest: &[u8]) -> Result<(), Error> {
        Ok(())
    }

    fn condemn(&self) {
        self.below.condemn();
    }
}

//! What an index would be if files came, went or held other bytes. It is an ordinary update, of a
//! store and of files that lie over the real ones, so it costs what the edit would and saves nothing.

use std::{
    collections::BTreeMap,
    io,
    sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError},
};

use codefathom_languages::ModuleSettings;
use codefathom_model::FileId;

use crate::{
    Entry, Error, FileInfo, Files, Index, Listing, Overlay, Part, Pipeline, Report, Row, Snapshot,
    Store, configs::Resolver, workers::on_workers,
};

pub(crate) fn draft(index: &Index, edited: &[(FileId, &[u8])]) -> Result<Index, Error> {
    let contents = edited.iter().map(|&(file, bytes)| {
        (Arc::clone(&index.files()[file.index()].path), Some(Arc::from(bytes)))
    });
    let unstamp = |entries: &mut Vec<Entry>| {
        edited.iter().for_each(|(file, _)| entries[file.index()].stamp = None);
    };
    Ok(update(index, unstamp, contents.collect())?.0)
}

pub(crate) fn overlaid(index: &Index, overlay: &Overlay) -> Result<(Index, Report), Error> {
    let lay_over = |entries: &mut Vec<Entry>| {
        entries.retain(|entry| !overlay.contains_key(&*entry.info.path));
        entries.extend(overlay.values().flatten().map(|file| file.entry.clone()));
        entries.sort_by(|a, b| a.info.path.cmp(&b.info.path));
    };
    let contents = overlay.iter().map(|(path, file)| {
        (Arc::from(path.as_str()), file.as_ref().and_then(|it| it.bytes.clone()))
    });
    update(index, lay_over, contents.collect())
}

/// The listing that leaves `index` as it is.
fn entries(index: &Index) -> Vec<Entry> {
    let entries =
        index.files().iter().zip(index.contents.manifest.records.iter()).map(|(info, record)| {
            let source = record.source.as_ref();
            let declined = source.and_then(|it| it.facts.as_ref().err().cloned());
            let stamp = source.and_then(|it| it.stamp);
            Entry { info: FileInfo { declined, ..info.clone() }, size: 0, stamp }
        });
    entries.collect()
}

fn update(
    index: &Index,
    relist: impl FnOnce(&mut Vec<Entry>),
    edited: Contents,
) -> Result<(Index, Report), Error> {
    let mut listing = Listing { files: entries(index), skipped: index.skipped().to_vec() };
    relist(&mut listing.files);
    let files = Arc::new(DraftFiles { below: Arc::clone(&index.reader), edited });
    let first = run(index, &listing, &files, Some(index))?;
    // Module look-up that is taken over reads from below, also a config that only now is needed.
    // It cannot be lent these files, as it remembers what it reads and the real index shares it.
    let is_misled = |resolver: &Arc<Resolver>| {
        files.edited.iter().any(|(path, bytes)| resolver.has_misread(path, bytes.as_deref()))
    };
    if first.0.contents.resolver.as_ref().is_some_and(is_misled) {
        return run(index, &listing, &files, None);
    }
    Ok(first)
}

fn run(
    index: &Index,
    listing: &Listing,
    files: &Arc<DraftFiles>,
    previous: Option<&Index>,
) -> Result<(Index, Report), Error> {
    let module_roots = index.contents.manifest.head.resolution.module_roots.clone();
    let (files, settings) = (Arc::clone(files), &ModuleSettings { module_roots });
    let pipeline = Pipeline { files, settings, progress: &|_| {}, previous, leak: false };
    let below = Arc::clone(&index.contents.store);
    let store = DraftStore {
        first: below.last_free_row(),
        below,
        added: Mutex::default(),
        manifest: OnceLock::new(),
    };
    on_workers(Some(rayon::current_num_threads()), || pipeline.run(listing, Box::new(store)))
}

/// By path, what is read in place of the real file. A none cannot be read.
type Contents = BTreeMap<Arc<str>, Option<Arc<[u8]>>>;

struct DraftFiles {
    below: Arc<dyn Files>,
    edited: Contents,
}

impl DraftFiles {
    fn own(&self, path: &str) -> Option<Option<Vec<u8>>> {
        self.edited.get(path).map(|bytes| bytes.as_deref().map(<[u8]>::to_vec))
    }
}

impl Files for DraftFiles {
    fn read(&self, path: &str, _size: u64, bytes: &mut Vec<u8>) -> io::Result<()> {
        let Some(own) = self.own(path) else { return self.below.read_now(path, bytes) };
        *bytes = own.ok_or(io::ErrorKind::NotFound)?;
        Ok(())
    }

    fn read_any(&self, path: &str) -> Option<Vec<u8>> {
        self.own(path).unwrap_or_else(|| self.below.read_any(path))
    }

    fn read_listed(&self, path: &str) -> Option<Vec<u8>> {
        self.own(path).unwrap_or_else(|| self.below.read_listed(path))
    }
}

/// Numbers its own rows down from the last, to keep clear of those below.
struct DraftStore {
    below: Arc<dyn Store>,
    first: Row,
    added: Mutex<Vec<Vec<u8>>>,
    /// What its update has committed, from which a draft of this draft starts.
    manifest: OnceLock<Vec<u8>>,
}

impl DraftStore {
    fn added(&self) -> MutexGuard<'_, Vec<Vec<u8>>> {
        self.added.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Store for DraftStore {
    fn manifest(&self) -> Result<Option<Vec<u8>>, Error> {
        self.manifest.get().map_or_else(|| self.below.manifest(), |own| Ok(Some(own.clone())))
    }

    fn get(&self, part: Part, row: Row) -> Result<Vec<u8>, Error> {
        let own = self.first.checked_sub(row).and_then(|at| self.added().get(at as usize).cloned());
        own.map_or_else(|| self.below.get(part, row), Ok)
    }

    fn add(&self, _: Part, bytes: &[u8]) -> Result<Row, Error> {
        let mut added = self.added();
        added.push(bytes.to_vec());
        Ok(self.first - (added.len() - 1) as Row)
    }

    fn last_free_row(&self) -> Row {
        self.first - self.added().len() as Row
    }

    fn remove(&self, _: Part, _: Row) -> Result<(), Error> {
        Ok(())
    }

    fn commit(&self, manifest: &[u8]) -> Result<(), Error> {
        self.manifest.get_or_init(|| manifest.to_vec());
        Ok(())
    }

    fn condemn(&self) {
        self.below.condemn();
    }
}

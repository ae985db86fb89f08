//! Files and a store that live in memory.

use std::{
    collections::BTreeMap,
    io,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};

use codefathom_languages::ModuleSettings;
use rustc_hash::FxHashMap;

use crate::{
    Entry, Error, Files, Index, Listing, Part, Pipeline, Report, Row, Store, workers::on_workers,
};

/// Indexes a project that is given as paths with their texts.
///
/// ```
/// use codefathom_index::{Snapshot, index_in_memory};
///
/// let index = index_in_memory([("b.py", "import a"), ("a.py", "")])?;
/// assert_eq!(&*index.files()[0].path, "a.py");
/// # Ok::<(), codefathom_index::Error>(())
/// ```
pub fn index_in_memory(
    files: impl IntoIterator<Item = (impl Into<String>, impl Into<Vec<u8>>)>,
) -> Result<Index, Error> {
    let files = MemoryFiles::from_iter(files);
    Ok(files.index(&ModuleSettings::default(), &MemoryStore::default())?.0)
}

/// A project's files by path. All of them are listed: no rule of the walk applies.
#[derive(Debug, Default, Clone)]
pub struct MemoryFiles(pub BTreeMap<String, Vec<u8>>);

impl MemoryFiles {
    /// Brings `store` up to date with these files.
    pub fn index(
        &self,
        settings: &ModuleSettings,
        store: &MemoryStore,
    ) -> Result<(Index, Report), Error> {
        let files = Arc::new(self.clone());
        let pipeline = Pipeline { files, settings, progress: &|_| {}, previous: None, leak: false };
        on_workers(None, || pipeline.run(&self.listing(), Box::new(store.begin())))
    }

    /// The listing of all files. It has no stamps, so their content is compared.
    pub fn listing(&self) -> Listing {
        let files = self.0.iter();
        let files = files.map(|(path, bytes)| {
            Entry::new(path).or_script(|| Some(bytes)).sized(bytes.len() as u64)
        });
        Listing { files: files.collect(), skipped: Vec::new() }
    }
}

impl<P: Into<String>, B: Into<Vec<u8>>> FromIterator<(P, B)> for MemoryFiles {
    fn from_iter<I: IntoIterator<Item = (P, B)>>(files: I) -> Self {
        Self(files.into_iter().map(|(path, bytes)| (path.into(), bytes.into())).collect())
    }
}

impl Files for MemoryFiles {
    fn read(&self, path: &str, _size: u64, bytes: &mut Vec<u8>) -> io::Result<()> {
        bytes.clone_from(self.0.get(path).ok_or(io::ErrorKind::NotFound)?);
        Ok(())
    }

    fn read_any(&self, path: &str) -> Option<Vec<u8>> {
        self.0.get(path).cloned()
    }
}

/// An index that is never saved.
#[derive(Debug, Default)]
pub struct MemoryStore(Arc<Mutex<State>>);

#[derive(Debug, Default, Clone)]
struct State {
    manifest: Option<Vec<u8>>,
    rows: FxHashMap<(Part, Row), Arc<[u8]>>,
    last_row: Row,
    commits: usize,
}

/// A private copy of the state, which replaces the shared one when it is committed.
struct Transaction {
    own: Mutex<State>,
    shared: Arc<Mutex<State>>,
}

fn lock(state: &Mutex<State>) -> MutexGuard<'_, State> {
    state.lock().unwrap_or_else(PoisonError::into_inner)
}

impl MemoryStore {
    /// A transaction on what was last committed.
    pub fn begin(&self) -> impl Store + use<> {
        Transaction { own: Mutex::new(lock(&self.0).clone()), shared: Arc::clone(&self.0) }
    }

    /// How many times it has been written to.
    pub fn commits(&self) -> usize {
        lock(&self.0).commits
    }

    /// How many rows it holds.
    pub fn row_count(&self) -> usize {
        lock(&self.0).rows.len()
    }
}

impl Store for Transaction {
    fn manifest(&self) -> Result<Option<Vec<u8>>, Error> {
        Ok(lock(&self.own).manifest.clone())
    }

    fn get(&self, part: Part, row: Row) -> Result<Vec<u8>, Error> {
        let bytes = lock(&self.own).rows.get(&(part, row)).map(|bytes| bytes.to_vec());
        bytes.ok_or_else(|| Error::Damaged(format!("a row of {part:?} is missing")))
    }

    fn add(&self, part: Part, bytes: &[u8]) -> Result<Row, Error> {
        let state = &mut *lock(&self.own);
        state.last_row += 1;
        state.rows.insert((part, state.last_row), bytes.into());
        Ok(state.last_row)
    }

    fn remove(&self, part: Part, row: Row) -> Result<(), Error> {
        lock(&self.own).rows.remove(&(part, row));
        Ok(())
    }

    fn commit(&self, manifest: &[u8]) -> Result<(), Error> {
        let mut own = lock(&self.own);
        own.manifest = Some(manifest.to_vec());
        own.commits += 1;
        lock(&self.shared).clone_from(&own);
        Ok(())
    }

    fn condemn(&self) {
        *lock(&self.shared) = State::default();
    }
}

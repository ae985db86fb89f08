//! One update of the index: finding a store to start from, and trying again when the store is
//! damaged or the files do not hold still.

use std::{
    path::Path,
    sync::{Arc, atomic::Ordering::Relaxed},
};

use codefathom_index::{Error as IndexError, Index, Listing, Pipeline, Report};

use crate::{
    Error, Project, archive,
    cache::Lease,
    checkout,
    disk::{Disk, OnRead},
    settings::Settings,
    sqlite::{self, SqliteStore},
};

/// How often the files are listed and read before their changing is an error.
const PASSES: usize = 5;

/// What an update starts from. The index that it ends with is the same.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Start<'a> {
    /// The stored index; for a new worktree, a copy of a sibling's.
    Stored,
    /// The same, but every file is hashed, whatever its size and times say.
    Verified,
    /// A saved index, in place of the stored one.
    File(&'a Path),
    /// Nothing.
    Nothing,
}

/// The project as it is now.
#[derive(Clone)]
pub(crate) struct Survey {
    pub settings: Arc<Settings>,
    pub listing: Arc<Listing>,
    pub on_read: Option<OnRead>,
}

pub(crate) struct Update<'a> {
    pub project: &'a Project,
    pub lease: &'a Lease,
    /// The last snapshot of this project, if it is still at hand.
    pub previous: Option<&'a Index>,
}

pub(crate) struct Updated {
    pub index: Index,
    /// Of the last pass, but cold if any was.
    pub report: Report,
    /// Shares the snapshot's transaction.
    pub store: SqliteStore,
    /// Whether a file could not be read, for a cause that may pass.
    pub has_faltered: bool,
}

impl Update<'_> {
    /// Calls `survey` once for each pass.
    pub fn run(
        &self,
        mut start: Start,
        mut survey: impl FnMut() -> Result<Survey, Error> + Send,
    ) -> Result<Updated, Error> {
        let mut notes = Vec::from_iter(self.lease.note.clone());
        let (mut passes, mut cold) = (0, false);
        loop {
            passes += 1;
            let (store, survey) =
                self.project.workers.join(|| self.open(start, &mut notes), &mut survey);
            let survey = survey?;
            match store.and_then(|store| self.index(survey, store)) {
                Ok((mut updated, None)) => {
                    updated.report.cold |= cold;
                    updated.report.notes.splice(..0, notes);
                    return Ok(updated);
                }
                Ok((_, Some(path))) if passes >= PASSES => {
                    return Err(IndexError::Changed(path).into());
                }
                Ok((updated, Some(_))) => {
                    cold |= updated.report.cold;
                    start = Start::Stored;
                }
                Err(Error::Index(IndexError::Damaged(cause))) if start != Start::Nothing => {
                    notes.push(match start {
                        Start::File(path) => {
                            format!("did not start from {}: {cause}", path.display())
                        }
                        _ => format!("{}; it was rebuilt", IndexError::Damaged(cause)),
                    });
                    start = Start::Nothing;
                }
                Err(error) => {
                    // Half an index is of no use, and may be what fills the disk.
                    if sqlite::last_written(&self.lease.folder).is_none() {
                        _ = sqlite::remove(&self.lease.folder);
                    }
                    return Err(error);
                }
            }
        }
    }

    fn open(&self, start: Start, notes: &mut Vec<String>) -> Result<SqliteStore, Error> {
        match start {
            Start::Nothing => self.create(),
            Start::File(path) => {
                let store = self.create()?;
                archive::read(path, &store)?;
                Ok(store.publish()?)
            }
            Start::Stored | Start::Verified => match SqliteStore::open(&self.lease.folder)? {
                Some(store) if start == Start::Verified => Ok(store.forget_stamps()?),
                Some(store) => Ok(store),
                None => self.create_from_sibling(notes),
            },
        }
    }

    fn create(&self) -> Result<SqliteStore, Error> {
        self.lease.reset()?;
        Ok(SqliteStore::create(&self.lease.folder)?)
    }

    /// A copy of another worktree's store, or else an empty one.
    fn create_from_sibling(&self, notes: &mut Vec<String>) -> Result<SqliteStore, Error> {
        let newest = self.project.cache.newest_of(checkout::siblings(self.project.root()));
        // Once it is open, its transaction holds it still, and its own project need not wait.
        let sibling = newest
            .and_then(|(root, folder, _lock)| Some((root, SqliteStore::open(&folder).ok()??)));
        if let Some((root, sibling)) = sibling {
            let store = self.create()?;
            if sibling.each_row(|row| store.put(row)).is_ok() {
                notes.push(format!("started from a copy of the index of {}", root.display()));
                return Ok(store.publish()?);
            }
        }
        self.create()
    }

    /// Runs the pipeline. Also returns a file that was not as listed when it was read, if any.
    fn index(
        &self,
        survey: Survey,
        store: SqliteStore,
    ) -> Result<(Updated, Option<String>), Error> {
        let Survey { settings, listing, on_read } = survey;
        let Project { options, workers, .. } = self.project;
        let disk = Arc::new(Disk { on_read, ..self.project.disk(&settings) });
        let pipeline = Pipeline {
            files: disk.clone(),
            settings: &settings.modules,
            progress: options.progress.as_deref().unwrap_or(&|_| {}),
            previous: self.previous,
            leak: options.short_lived,
        };
        let (index, report) =
            workers.install(|| pipeline.run(&listing, Box::new(store.clone())))?;
        let has_faltered = disk.has_faltered.load(Relaxed);
        Ok((Updated { index, report, store, has_faltered }, disk.disturbed.get().cloned()))
    }
}

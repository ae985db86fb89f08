//! An index that follows the disk.

use std::{
    fmt,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};

use codefathom_host as host;

use crate::{
    Error, Index,
    index::{Shared, is_passing, with_retries},
    project::from_host,
};

/// A project whose index is kept in memory and whose folders are watched, so that a question about
/// an unchanged project costs no walk. It does nothing between calls, and threads can share it.
///
/// ```
/// use codefathom::{Find, Options, Project};
///
/// # let (folder, cache) = (tempfile::tempdir()?, tempfile::tempdir()?);
/// # let (root, cache) = (folder.path(), cache.path());
/// let live = Project::open_with(root, Options::new().cache_dir(cache))?.live();
/// let count = || live.ask(|index| Ok(index.find(&Find::new("send"))?.total));
///
/// assert_eq!(count()?, 0);
/// std::fs::write(root.join("mail.py"), "def send(to): ...\n")?;
/// assert_eq!(count()?, 1);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Live {
    host: Mutex<host::Live>,
    shared: Arc<Shared>,
}

impl Live {
    pub(crate) fn new(project: host::Project, shared: Arc<Shared>) -> Self {
        Self { host: Mutex::new(host::Live::new(project)), shared }
    }

    /// Runs `question` on an index that has every change made before this call. Runs it again, a
    /// few times at most, if it fails because a file was edited meanwhile or the index is damaged.
    /// One that has written is never run again: it fails with the code `already_written` instead.
    pub fn ask<T>(&self, question: impl FnMut(&Index) -> Result<T, Error>) -> Result<T, Error> {
        self.ask_with(&host::Buffers::new(), question)
    }

    /// The same, as if `buffers` were saved.
    pub(crate) fn ask_with<T>(
        &self,
        buffers: &host::Buffers,
        mut question: impl FnMut(&Index) -> Result<T, Error>,
    ) -> Result<T, Error> {
        with_retries(|| {
            let (snapshot, report) = self.host().refresh_with(buffers).map_err(from_host)?;
            let index = Index::new(snapshot, report, Arc::clone(&self.shared));
            let answer = index.attempt(&mut question);
            if answer.as_ref().is_err_and(is_passing) {
                self.host().recheck();
            }
            answer
        })
    }

    /// Whether the folders are watched. Where they cannot be, each question checks the files as
    /// [`Project::index`](crate::Project::index) does.
    pub fn is_watching(&self) -> bool {
        self.host().is_watching()
    }

    fn host(&self) -> MutexGuard<'_, host::Live> {
        self.host.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl fmt::Debug for Live {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Live").finish_non_exhaustive()
    }
}

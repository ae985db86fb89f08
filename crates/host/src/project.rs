//! A project on disk, and what can be done with its index.

use std::{
    fs,
    path::{Path, PathBuf},
    sync::Arc,
};

use codefathom_index::{
    Drift, Error as IndexError, FileInfo, Index, Listing, Progress, Report, drift, inspect, workers,
};
use codefathom_model::Skipped;
use rayon::ThreadPool;

use crate::{
    Error, GitRevisions, archive,
    cache::{self, Cache, Lease, OnWait},
    disk::Disk,
    root,
    settings::{self, Settings},
    sqlite::SqliteStore,
    update::{Start, Survey, Update, Updated},
    walk::{self, Observer},
};

/// The caller's choices, as opposed to the project's own settings.
#[derive(Default, Clone)]
pub struct Options {
    /// How many threads to use, instead of one for each core.
    pub threads: Option<usize>,
    /// Whether to disregard `.gitignore` files and `.git/info/exclude`.
    pub no_gitignore: bool,
    /// Where to keep indexes, instead of `$FATHOM_CACHE_DIR` or the platform's cache folder.
    pub cache_dir: Option<PathBuf>,
    /// The user's settings, instead of `$FATHOM_SETTINGS` or the platform's usual file.
    pub settings_file: Option<PathBuf>,
    /// The embedding model. This or an endpoint replaces both in the user's settings.
    pub embedding_model: Option<String>,
    /// The server that embeds.
    pub embedding_endpoint: Option<String>,
    /// Called on the worker threads after each file that is read or linked.
    pub progress: Option<Arc<dyn Fn(Progress) + Send + Sync>>,
    /// Called when another process has kept this one waiting for a while.
    pub on_wait: Option<Arc<dyn Fn() + Send + Sync>>,
    /// The most folders that a live index watches, if that is less than the system allows.
    pub max_watches: Option<usize>,
    /// Whether the process ends after one command, so that working memory need not be freed.
    pub short_lived: bool,
}

impl Options {
    fn on_wait(&self) -> OnWait<'_> {
        self.on_wait.as_deref().unwrap_or(&|| {})
    }
}

/// The state of a project's index.
#[derive(Debug, Clone)]
pub struct Status {
    /// The folder that holds it, or would.
    pub folder: PathBuf,
    /// Its size in bytes.
    pub size: u64,
    /// How many files the project has now.
    pub files: usize,
    /// How many files and folders the walk leaves out now.
    pub skipped: usize,
    /// What it holds and how that differs from the project; none if there is no usable index.
    pub drift: Option<Drift>,
}

/// What [`Project::clean`] removed.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Cleaned {
    /// The folders; none if there was no index.
    pub folders: Vec<PathBuf>,
    /// The bytes that they held.
    pub size: u64,
}

impl Cleaned {
    fn new(removed: Vec<(PathBuf, u64)>) -> Self {
        let (folders, sizes): (_, Vec<u64>) = removed.into_iter().unzip();
        Self { folders, size: sizes.iter().sum() }
    }
}

/// What becomes of a path.
#[derive(Debug, Clone)]
pub enum Why {
    /// It is a listed file, which may still be declined for its content.
    Listed(FileInfo),
    /// It is a folder that the walk enters.
    Folder {
        /// Its path from the root.
        path: String,
        /// How many files are listed below it.
        files: usize,
    },
    /// It is left out.
    Skipped {
        /// Its path from the root.
        path: String,
        /// The skip that covers it: its own, or that of a folder above it.
        by: Skipped,
    },
}

/// A folder of code. Its settings and files are read anew by each call.
pub struct Project {
    root: PathBuf,
    cwd: PathBuf,
    pub(crate) options: Options,
    pub(crate) cache: Cache,
    pub(crate) workers: ThreadPool,
}

impl Project {
    /// The project at `root`, or else the one around `cwd`. Writes nothing.
    pub fn find(root: Option<&Path>, cwd: &Path, options: Options) -> Result<Self, Error> {
        let root = root::find(root, cwd)?;
        let cwd = fs::canonicalize(cwd).unwrap_or_else(|_| root.clone());
        let cache = Cache::new(&root, &cwd, options.cache_dir.as_deref());
        Ok(Self { workers: workers(options.threads)?, root, cwd, options, cache })
    }

    /// The root, with links resolved.
    pub fn root(&self) -> &Path {
        &self.root
    }

    /// Its commits and what is staged. Nothing is read until they are compared.
    pub fn revisions(&self) -> GitRevisions {
        GitRevisions { root: self.root.clone(), options: self.options.clone() }
    }

    /// Brings the index up to date, from nothing if `force` is set or it is damaged. Waits for any
    /// other refresh of this project. The snapshot stays the same through later refreshes.
    pub fn refresh(&self, force: bool) -> Result<(Index, Report), Error> {
        self.refresh_from(if force { Start::Nothing } else { Start::Stored })
    }

    /// The same, with a choice of what to start from.
    pub fn refresh_from(&self, start: Start) -> Result<(Index, Report), Error> {
        self.update(start).map(|updated| (updated.index, updated.report))
    }

    /// Refreshes the index and writes it to `file`, which [`Start::File`] can then name anywhere.
    pub fn save(&self, start: Start, file: &Path) -> Result<(Index, Report), Error> {
        let save = |start| {
            let Updated { index, report, store, .. } = self.update(start)?;
            archive::write(&store, file).map(|()| (index, report))
        };
        match save(start) {
            Err(Error::Index(IndexError::Damaged(_))) => save(Start::Nothing),
            saved => saved,
        }
    }

    /// Compares the index with the project, and changes neither.
    pub fn status(&self) -> Result<Status, Error> {
        let settings = settings::load(self)?;
        let (folder, _lock) = self.cache.peek(self.options.on_wait());
        let (listing, size) = (self.list(&settings)?, cache::size_of(&folder));
        let compare = || {
            let Some(store) = SqliteStore::open(&folder)? else { return Ok(None) };
            drift(&store, &self.disk(&settings), &listing, &settings.modules)
        };
        let drift = match self.workers.install(compare) {
            Err(IndexError::Damaged(_)) => None,
            other => other?,
        };
        Ok(Status {
            folder,
            size,
            files: listing.files.len(),
            skipped: listing.skipped.len(),
            drift,
        })
    }

    /// Removes the project's indexes, whichever build of fathom wrote them.
    pub fn clean(&self) -> Result<Cleaned, Error> {
        self.cache.clean(self.options.on_wait()).map(Cleaned::new)
    }

    /// Removes all indexes in the cache, without needing a project at `cwd`.
    pub fn clean_all(cwd: &Path, options: &Options) -> Result<Cleaned, Error> {
        let root = root::find(None, cwd).unwrap_or_else(|_| cwd.to_owned());
        let cache = Cache::new(&root, cwd, options.cache_dir.as_deref());
        cache.clean_all(options.on_wait()).map(Cleaned::new)
    }

    /// Lists the project without reading its source, so without what only content can tell: that a
    /// file is minified, binary under a source file's name, or marked as generated.
    pub fn walk(&self) -> Result<Listing, Error> {
        self.list(&settings::load(self)?)
    }

    /// What becomes of `path`, which is absolute or starts at the current folder or the root.
    pub fn why(&self, path: &str) -> Result<Why, Error> {
        let path = root::locate(&self.root, &self.cwd, path)?;
        let settings = settings::load(self)?;
        let Listing { mut files, skipped } = self.list(&settings)?;
        if let Some(position) = walk::position(&files, &path) {
            let (disk, entry) = (self.disk(&settings), files.swap_remove(position));
            return Ok(Why::Listed(self.workers.install(|| inspect(&disk, entry))));
        }
        if let Some(by) = walk::covering(&skipped, &path) {
            return Ok(Why::Skipped { by: by.clone(), path });
        }
        if !crate::names::on_disk(&self.root, &path).is_dir() {
            return Err(Error::NoSuchPath(path));
        }
        let below = files.iter().filter(|entry| Path::new(&*entry.info.path).starts_with(&path));
        Ok(Why::Folder { files: below.count(), path })
    }

    fn update(&self, start: Start) -> Result<Updated, Error> {
        let settings = Arc::new(settings::load(self)?);
        let survey = || {
            let listing = Arc::new(self.list(&settings)?);
            Ok(Survey { settings: Arc::clone(&settings), listing, on_read: None })
        };
        Update { project: self, lease: &self.lease()?, previous: None }.run(start, survey)
    }

    pub(crate) fn lease(&self) -> Result<Lease, Error> {
        self.cache.lease(self.options.on_wait())
    }

    fn list(&self, settings: &Settings) -> Result<Listing, Error> {
        self.list_for(&(), settings)
    }

    pub(crate) fn list_for(
        &self,
        observer: &dyn Observer,
        settings: &Settings,
    ) -> Result<Listing, Error> {
        let cache = self.cache.base.as_ref().and_then(|base| fs::canonicalize(base).ok());
        let cache = cache.and_then(|base| root::relative(&self.root, &base));
        let use_git_rules = !self.options.no_gitignore;
        self.workers.install(|| walk::walk(&self.root, settings, use_git_rules, cache, observer))
    }

    pub(crate) fn disk(&self, settings: &Settings) -> Disk {
        Disk {
            root: self.root.clone(),
            max_file_size: settings.max_file_size,
            secrets: settings.secrets.clone(),
            ..Disk::default()
        }
    }
}

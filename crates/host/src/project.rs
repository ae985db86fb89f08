//! A project on disk, and what can be done with its index.

use std::{
    fs,
    path::{Path, PathBuf},
    sync::Arc,
};

use codefathom_index::{
    Drift, Error as IndexError, FileInfo, Index, Listing, Pipeline, Progress, Report, drift,
    inspect, workers,
};
use codefathom_model::Skipped;
use rayon::ThreadPool;

use crate::{
    Error,
    cache::{self, Cache},
    disk::Disk,
    root,
    settings::Settings,
    sqlite::SqliteStore,
    walk,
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
    /// Called on the worker threads after each file that is read or linked.
    pub progress: Option<Arc<dyn Fn(Progress) + Send + Sync>>,
    /// Whether the process ends after one command, so that working memory need not be freed.
    pub short_lived: bool,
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
    options: Options,
    cache: Cache,
    workers: ThreadPool,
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

    /// Brings the index up to date, from nothing if `force` is set or it is damaged. Waits for any
    /// other refresh of this project. The snapshot stays the same through later refreshes.
    pub fn refresh(&self, force: bool) -> Result<(Index, Report), Error> {
        let settings = Settings::load(&self.root)?;
        let mut lease = self.cache.lease()?;
        let mut notes = Vec::from_iter(lease.note.take());
        let update = || match SqliteStore::open(&lease.folder)? {
            Some(store) => self.index(self.list(&settings)?, store, &settings).map(Some),
            None => Ok(None),
        };
        let updated = match if force { Ok(None) } else { update() } {
            Err(Error::Index(damage @ IndexError::Damaged(_))) => {
                notes.push(format!("{damage}; it was rebuilt"));
                None
            }
            other => other?,
        };
        let (index, report) = match updated {
            Some(updated) => updated,
            None => {
                let create =
                    || lease.reset().and_then(|()| Ok(SqliteStore::create(&lease.folder)?));
                let (store, listing) = self.workers.join(create, || self.list(&settings));
                self.index(listing?, store?, &settings)?
            }
        };
        Ok((index, Report { notes, ..report }))
    }

    /// Compares the index with the project, and changes neither.
    pub fn status(&self) -> Result<Status, Error> {
        let settings = Settings::load(&self.root)?;
        let (folder, _lock) = self.cache.peek();
        let (listing, size) = (self.list(&settings)?, cache::size_of(&folder));
        let compare = || match SqliteStore::open(&folder)? {
            Some(store) => drift(&store, &self.disk(&settings), &listing, &settings.modules),
            None => Ok(None),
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
        let (folders, sizes): (_, Vec<u64>) = self.cache.clean()?.into_iter().unzip();
        Ok(Cleaned { folders, size: sizes.iter().sum() })
    }

    /// Lists the project without reading its source, so without what only content can tell: that a
    /// file is minified, binary under a source file's name, or marked as generated.
    pub fn walk(&self) -> Result<Listing, Error> {
        self.list(&Settings::load(&self.root)?)
    }

    /// What becomes of `path`, which is absolute or starts at the current folder or the root.
    pub fn why(&self, path: &str) -> Result<Why, Error> {
        let path = root::locate(&self.root, &self.cwd, path)?;
        let settings = Settings::load(&self.root)?;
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

    fn list(&self, settings: &Settings) -> Result<Listing, Error> {
        let cache = self.cache.base.as_ref().and_then(|base| fs::canonicalize(base).ok());
        let cache = cache.and_then(|base| root::relative(&self.root, &base));
        let use_git_rules = !self.options.no_gitignore;
        self.workers.install(|| walk::walk(&self.root, settings, use_git_rules, cache))
    }

    fn index(
        &self,
        listing: Listing,
        store: SqliteStore,
        settings: &Settings,
    ) -> Result<(Index, Report), Error> {
        let pipeline = Pipeline {
            files: Arc::new(self.disk(settings)),
            settings: &settings.modules,
            progress: self.options.progress.as_deref().unwrap_or(&|_| {}),
            previous: None,
            leak: self.options.short_lived,
        };
        Ok(self.workers.install(|| pipeline.run(listing, Box::new(store)))?)
    }

    fn disk(&self, settings: &Settings) -> Disk {
        Disk { root: self.root.clone(), max_file_size: settings.max_file_size }
    }
}

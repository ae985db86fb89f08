//! The library's way in: a folder of code, and what can be done before there is an index.

use std::{
    env, fmt,
    path::{Path, PathBuf},
    sync::Arc,
};

use codefathom_host::{self as host, Start};
use codefathom_operations::{Location, entry, failure, listed_entry};

use crate::{
    Cleaned, Error, FileEntry, Index, Live, Status, index::Shared, semantic::Semantic,
    servers::Servers,
};

/// How to open a [`Project`]. What the project itself decides is in its `fathom.toml`.
#[derive(Default, Clone)]
pub struct Options(pub(crate) host::Options);

impl Options {
    /// The options that the command has without flags.
    pub fn new() -> Self {
        Self::default()
    }

    /// Works on this many threads, instead of one for each core.
    #[must_use]
    pub fn threads(mut self, threads: usize) -> Self {
        self.0.threads = Some(threads);
        self
    }

    /// Whether `.gitignore` files and `.git/info/exclude` hold. They do unless this says otherwise.
    #[must_use]
    pub fn gitignore(mut self, holds: bool) -> Self {
        self.0.no_gitignore = !holds;
        self
    }

    /// Keeps indexes in this folder, instead of `$FATHOM_CACHE_DIR` or the platform's cache folder.
    #[must_use]
    pub fn cache_dir(mut self, folder: impl Into<PathBuf>) -> Self {
        self.0.cache_dir = Some(folder.into());
        self
    }

    /// Reads the user's settings from this file, instead of `$FATHOM_SETTINGS` or the usual one.
    #[must_use]
    pub fn settings_file(mut self, file: impl Into<PathBuf>) -> Self {
        self.0.settings_file = Some(file.into());
        self
    }

    /// The model for semantic search: `owner/name` on the hub, a folder that starts with `/`, `./` or
    /// `~/`, or what the endpoint calls it. The endpoint in the user's settings then does not hold.
    #[must_use]
    pub fn embedding_model(mut self, model: impl Into<String>) -> Self {
        self.0.embedding_model = Some(model.into());
        self
    }

    /// Has a semantic search send code to this OpenAI-compatible server, with the key in
    /// `$FATHOM_EMBEDDING_KEY`. It needs [`Options::embedding_model`] too.
    #[must_use]
    pub fn embedding_endpoint(mut self, url: impl Into<String>) -> Self {
        self.0.embedding_endpoint = Some(url.into());
        self
    }
}

/// A folder of code. Each call reads its settings and files anew, and only an edit writes into it.
pub struct Project {
    host: host::Project,
    shared: Arc<Shared>,
}

impl Project {
    /// The project whose root is `root`. Paths in requests start there.
    pub fn open(root: impl AsRef<Path>) -> Result<Self, Error> {
        Self::open_with(root, Options::new())
    }

    /// The same as [`Project::open`], with options.
    pub fn open_with(root: impl AsRef<Path>, options: Options) -> Result<Self, Error> {
        let root = absolute(root.as_ref())?;
        Self::find(Some(&root), &root, options)
    }

    /// The project around `folder`: the nearest folder upward that holds `fathom.toml` or `.git`,
    /// or else `folder` itself. Paths in requests start at the root or at `folder`.
    pub fn around(folder: impl AsRef<Path>, options: Options) -> Result<Self, Error> {
        Self::find(None, &absolute(folder.as_ref())?, options)
    }

    pub(crate) fn find(
        root: Option<&Path>,
        current: &Path,
        options: Options,
    ) -> Result<Self, Error> {
        let host = host::Project::find(root, current, options.0.clone()).map_err(from_host)?;
        let servers = Servers::new(&host, options.0.clone());
        let semantic = Semantic::new(&host, options.0)?;
        let text = |path: &Path| path.to_string_lossy().into_owned();
        // The root may have been named through a link, and so may the paths in requests.
        let as_named = root.map(|root| text(&current.join(root)));
        let location = Location {
            roots: [text(host.root())].into_iter().chain(as_named).collect(),
            current: current.canonicalize().ok().as_deref().map(text),
        };
        let (root, revisions) = (host.root().to_owned(), host.revisions());
        Ok(Self { host, shared: Arc::new(Shared { root, location, semantic, servers, revisions }) })
    }

    /// The root, with links resolved.
    pub fn root(&self) -> &Path {
        self.host.root()
    }

    /// Every file that would be indexed and every path that is skipped, sorted by path. It reads no
    /// source, so it lacks what only content can tell, such as that a file is minified.
    pub fn walk(&self) -> Result<Vec<FileEntry>, Error> {
        let listing = self.host.walk().map_err(from_host)?;
        let files = listing.files.iter().map(|file| listed_entry(&file.info));
        let skipped = listing.skipped.iter().map(|skip| entry(&skip.path, Some(&skip.cause)));
        let mut entries: Vec<_> = files.chain(skipped).collect();
        entries.sort_by(|a, b| a.file.cmp(&b.file));
        Ok(entries)
    }

    /// What becomes of one path, and which rule decides it. It needs no index.
    pub fn why(&self, path: &str) -> Result<FileEntry, Error> {
        Ok(match self.host.why(path).map_err(from_host)? {
            host::Why::Listed(info) => listed_entry(&info),
            host::Why::Folder { path, .. } if path.is_empty() => entry("./", None),
            host::Why::Folder { path, .. } => entry(&format!("{path}/"), None),
            host::Why::Skipped { path, by } => entry(&path, Some(&by.cause)),
        })
    }

    /// Brings the index up to date, reading only the files that have changed.
    pub fn index(&self) -> Result<Index, Error> {
        self.refresh(Start::Stored, None)
    }

    /// The same, but hashes every file instead of trusting sizes and times.
    pub fn verify(&self) -> Result<Index, Error> {
        self.refresh(Start::Verified, None)
    }

    /// Brings the index up to date and writes it to `file`, for [`Project::index_from`].
    pub fn save(&self, file: impl AsRef<Path>) -> Result<Index, Error> {
        self.refresh(Start::Stored, Some(file.as_ref()))
    }

    /// Replaces the index with a saved one, and brings that up to date. A file that cannot be used
    /// is not an error: the index is built from nothing, and a note tells why.
    pub fn index_from(&self, file: impl AsRef<Path>) -> Result<Index, Error> {
        self.refresh(Start::File(file.as_ref()), None)
    }

    /// Builds the index again from nothing.
    pub fn rebuild(&self) -> Result<Index, Error> {
        self.refresh(Start::Nothing, None)
    }

    /// Keeps the index in memory and watches the files, for a program that asks many questions.
    pub fn live(self) -> Live {
        Live::new(self.host, self.shared)
    }

    /// Compares the index with the files, and changes neither.
    pub fn status(&self) -> Result<Status, Error> {
        let status = self.host.status().map_err(from_host)?;
        Ok(Status::new(self.root(), status, self.shared.semantic.status()?))
    }

    /// Downloads the model for semantic search, checks it against its hashes, and returns its
    /// folder. No other call downloads anything.
    pub fn fetch_model(&self) -> Result<PathBuf, Error> {
        self.shared.semantic.fetch_model()
    }

    /// Removes the index and the vectors.
    pub fn clean(&self) -> Result<Cleaned, Error> {
        Ok(Cleaned::new(&self.host.clean().map_err(from_host)?))
    }

    pub(crate) fn refresh(&self, start: Start, save: Option<&Path>) -> Result<Index, Error> {
        let refreshed = match save {
            Some(file) => self.host.save(start, file),
            None => self.host.refresh_from(start),
        };
        let (snapshot, report) = refreshed.map_err(from_host)?;
        Ok(Index::new(snapshot.into(), report, Arc::clone(&self.shared)))
    }
}

impl fmt::Debug for Options {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Options")
            .field("threads", &self.0.threads)
            .field("gitignore", &!self.0.no_gitignore)
            .field("cache_dir", &self.0.cache_dir)
            .field("settings_file", &self.0.settings_file)
            .field("embedding_model", &self.0.embedding_model)
            .finish_non_exhaustive()
    }
}

impl fmt::Debug for Project {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Project").field("root", &self.root()).finish_non_exhaustive()
    }
}

/// `path`, from the process's current folder if it is relative.
pub(crate) fn absolute(path: &Path) -> Result<PathBuf, Error> {
    if path.is_absolute() {
        return Ok(path.to_owned());
    }
    let unreadable = |error| failure("io", format_args!("cannot find the current folder: {error}"));
    Ok(env::current_dir().map_err(unreadable)?.join(path).components().collect())
}

pub(crate) fn from_host(error: host::Error) -> Error {
    failure(error.code(), error)
}

//! Where indexes are kept: a private folder for each root, and in it one for each build of fathom.

use std::{
    cmp::Reverse,
    env,
    fs::{self, DirBuilder, File, TryLockError},
    io,
    path::{Path, PathBuf},
    sync::mpsc::{self, RecvTimeoutError},
    thread,
    time::{Duration, SystemTime},
};

use xxhash_rust::xxh3::xxh3_64;

use crate::{BUILD, Error, sqlite, stamps::stamp};

/// The file in a project's folder that writers lock. Its time tells when the project was last used.
const LOCK: &str = "lock";

/// The folder in a project's folder that holds its vectors.
pub(crate) const VECTORS: &str = "vectors";

/// How many other builds' indexes survive a rebuild. An editor and a shell may run different ones.
const OTHER_BUILDS: usize = 2;

const DAY: Duration = Duration::from_hours(24);

/// How long the index of a project that is not used is kept.
const AGE_LIMIT: Duration = DAY.saturating_mul(30);

/// A wait for the lock that is shorter than this goes without saying.
const QUIET_WAIT: Duration = Duration::from_millis(500);

/// Called once if a wait for the lock drags on.
pub(crate) type OnWait<'a> = &'a (dyn Fn() + Sync);

/// The places where one project's indexes may be.
#[derive(Debug, Clone)]
pub(crate) struct Cache {
    /// The folder of all projects' indexes, unless the platform has none.
    pub base: Option<PathBuf>,
    /// The name of this project's folder there.
    project: String,
}

/// The sole right to change a project's indexes, until it is dropped.
pub(crate) struct Lease {
    /// The folder of this build's index, which may not exist.
    pub folder: PathBuf,
    /// Why it is not in the usual place, the first time that it is not.
    pub note: Option<String>,
    _lock: File,
}

impl Cache {
    pub fn new(root: &Path, cwd: &Path, chosen: Option<&Path>) -> Self {
        let from_env = || env::var_os("FATHOM_CACHE_DIR").filter(|value| !value.is_empty());
        let base = chosen.map(Path::to_owned).or_else(|| from_env().map(PathBuf::from));
        let base = base.or_else(|| Some(dirs::cache_dir()?.join("fathom")));
        Self { base: base.map(|base| cwd.join(base)), project: folder_name(root) }
    }

    /// Waits for other writers. Falls back on the temporary folder if the cache cannot be written.
    pub fn lease(&self, on_wait: OnWait) -> Result<Lease, Error> {
        let refusal = match self.usual() {
            Some(project) => match lock(&project, on_wait) {
                Ok(_lock) => return Ok(Lease { folder: project.join(BUILD), note: None, _lock }),
                Err(error) => format!("cannot write to {}: {error}", project.display()),
            },
            None => "there is no cache folder".to_owned(),
        };
        let failed = |error| {
            let source = io::Error::other(format!("{error} ({refusal}); set FATHOM_CACHE_DIR"));
            Error::Io { action: "keep an index in", path: env::temp_dir(), source }
        };
        let project = temporary_base(true).map_err(failed)?.join(&self.project);
        let _lock = lock(&project, on_wait).map_err(failed)?;
        let folder = project.join(BUILD);
        let note = (!folder.exists())
            .then(|| format!("{refusal}; keeping the index in {} instead", project.display()));
        Ok(Lease { folder, note, _lock })
    }

    /// The folder where this build's index is, or else would be, and a lock that keeps writers out.
    pub fn peek(&self, on_wait: OnWait) -> (PathBuf, Option<File>) {
        // A lease would pass over a folder that cannot be written.
        let found = self.folders_of(&self.project).find_map(|project| {
            let lock = File::options().read(true).append(true).open(project.join(LOCK)).ok()?;
            Some((project.join(BUILD), lock))
        });
        let Some((folder, lock)) = found else {
            return (self.usual().unwrap_or_else(env::temp_dir).join(BUILD), None);
        };
        let held = acquire(lock.try_lock_shared(), || lock.lock_shared(), on_wait);
        (folder, held.ok().map(|()| lock))
    }

    /// Of the projects at `roots`, the one with the newest index that nobody is writing to: its
    /// root, the folder of that index, and a lock that keeps writers out.
    pub fn newest_of(&self, roots: Vec<PathBuf>) -> Option<(PathBuf, PathBuf, File)> {
        let candidates = roots.into_iter().filter_map(|root| {
            let project = self.folders_of(&folder_name(&root)).next()?;
            let lock = File::open(project.join(LOCK)).ok()?;
            // Two new projects that waited for each other would wait for ever.
            lock.try_lock_shared().ok()?;
            let folder = project.join(BUILD);
            Some((sqlite::last_written(&folder)?, (root, folder, lock)))
        });
        candidates.max_by_key(|&(written, _)| written).map(|(_, newest)| newest)
    }

    /// Removes the project's indexes of all builds. Returns each folder with the bytes that it held.
    pub fn clean(&self, on_wait: OnWait) -> Result<Vec<(PathBuf, u64)>, Error> {
        // A read-only cache must not keep the index that stands in for it from being removed.
        let outcomes = self.folders_of(&self.project).map(|project| clean(project, on_wait));
        Vec::from_iter(outcomes).into_iter().collect()
    }

    /// The same for all projects.
    pub fn clean_all(&self, on_wait: OnWait) -> Result<Vec<(PathBuf, u64)>, Error> {
        // The temporary folder is shared by all caches, so only this project's part of it is ours.
        let mut cleaned = self.clean(on_wait)?;
        for project in self.base.iter().flat_map(|base| projects(base)) {
            cleaned.push(clean(project, on_wait)?);
        }
        Ok(cleaned)
    }

    fn usual(&self) -> Option<PathBuf> {
        Some(self.base.as_ref()?.join(&self.project))
    }

    /// The folders of this name that exist: the usual one, and then the temporary one.
    fn folders_of(&self, name: &str) -> impl Iterator<Item = PathBuf> {
        let temporary = std::iter::once_with(|| temporary_base(false).ok());
        let bases = self.base.clone().into_iter().chain(temporary.flatten());
        bases.map(move |base| base.join(name)).filter(|project| project.exists())
    }
}

impl Lease {
    /// Leaves this build an empty folder. The cache grows by new indexes, so this is also when those
    /// of old builds and of projects that are no longer used are cleared away.
    pub fn reset(&self) -> Result<(), Error> {
        sqlite::remove(&self.folder).map_err(Error::io("remove", &self.folder))?;
        let project = self.folder.parent();
        let mut others: Vec<_> = project.into_iter().flat_map(builds).collect();
        others.sort_by_cached_key(|folder| Reverse(sqlite::last_written(folder)));
        // What cannot be removed costs only space.
        others.iter().skip(OTHER_BUILDS).for_each(|folder| _ = sqlite::remove(folder));
        for other in project.and_then(Path::parent).into_iter().flat_map(projects) {
            let lock = File::open(other.join(LOCK)).ok();
            let is_abandoned = |lock: &File| is_older(lock, AGE_LIMIT) && lock.try_lock().is_ok();
            if let Some(_lock) = lock.filter(is_abandoned) {
                _ = remove(&other);
            }
        }
        create_private(&self.folder).map_err(Error::io("create", &self.folder))
    }
}

fn folder_name(root: &Path) -> String {
    let name = root.file_name().unwrap_or_default().to_string_lossy();
    let name: String = name.chars().filter(char::is_ascii_alphanumeric).take(32).collect();
    format!("{name}-{:016x}", xxh3_64(root.as_os_str().as_encoded_bytes()))
}

/// The projects' folders in `base`. The user may have chosen one that holds other things too.
fn projects(base: &Path) -> impl Iterator<Item = PathBuf> {
    let is_hash = |text: &str| text.len() == 16 && text.bytes().all(|it| it.is_ascii_hexdigit());
    children(base).filter_map(move |(path, metadata)| {
        let (_, hash) = path.file_name()?.to_str()?.rsplit_once('-')?;
        (metadata.is_dir() && is_hash(hash) && path.join(LOCK).is_file()).then_some(path)
    })
}

fn builds(project: &Path) -> impl Iterator<Item = PathBuf> {
    subfolders(project).filter(|folder| !folder.ends_with(VECTORS))
}

fn subfolders(project: &Path) -> impl Iterator<Item = PathBuf> {
    children(project).filter(|(_, metadata)| metadata.is_dir()).map(|(folder, _)| folder)
}

fn clean(project: PathBuf, on_wait: OnWait) -> Result<(PathBuf, u64), Error> {
    let _lock = lock(&project, on_wait).map_err(Error::io("lock", &project))?;
    let size = size_of(&project);
    remove(&project).map_err(Error::io("remove", &project))?;
    Ok((project, size))
}

/// Removes a project's folder, whose lock is held.
fn remove(project: &Path) -> io::Result<()> {
    subfolders(project).try_for_each(|folder| sqlite::remove(&folder))?;
    // Once the lock is gone another process may make a new one, and then the folder is its own.
    fs::remove_file(project.join(LOCK))?;
    _ = fs::remove_dir(project);
    Ok(())
}

/// The bytes in all files below `folder`.
pub(crate) fn size_of(folder: &Path) -> u64 {
    children(folder)
        .map(|(path, meta)| if meta.is_dir() { size_of(&path) } else { meta.len() })
        .sum()
}

fn children(folder: &Path) -> impl Iterator<Item = (PathBuf, fs::Metadata)> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.filter_map(|entry| Some((entry.path(), entry.metadata().ok()?)))
}

fn is_older(file: &File, age: Duration) -> bool {
    let modified = file.metadata().and_then(|metadata| metadata.modified());
    modified.is_ok_and(|time| time.elapsed().is_ok_and(|elapsed| elapsed > age))
}

/// Creates a project's folder and takes its lock.
fn lock(project: &Path, on_wait: OnWait) -> io::Result<File> {
    let path = project.join(LOCK);
    loop {
        // At any point here, a `clean` may remove the folder or the file.
        let open = || File::options().write(true).create(true).truncate(false).open(&path);
        let file = match create_private(project).map(|()| open())? {
            Err(error) if error.kind() == io::ErrorKind::NotFound && !path.is_symlink() => continue,
            opened => opened?,
        };
        acquire(file.try_lock(), || file.lock(), on_wait)?;
        let held = stamp(&file.metadata()?);
        if fs::metadata(&path).is_ok_and(|named| stamp(&named) == held) {
            if is_older(&file, DAY) {
                _ = file.set_modified(SystemTime::now());
            }
            return Ok(file);
        }
    }
}

/// Calls `wait` if a first `attempt` at a lock found it taken.
fn acquire(
    attempt: Result<(), TryLockError>,
    wait: impl FnOnce() -> io::Result<()>,
    on_wait: OnWait,
) -> io::Result<()> {
    match attempt {
        Ok(()) => Ok(()),
        Err(TryLockError::Error(error)) => Err(error),
        Err(TryLockError::WouldBlock) => thread::scope(|scope| {
            let (_waiting, ended) = mpsc::channel::<()>();
            scope.spawn(move || {
                if ended.recv_timeout(QUIET_WAIT) == Err(RecvTimeoutError::Timeout) {
                    on_wait();
                }
            });
            wait()
        }),
    }
}

pub(crate) fn create_private(folder: &Path) -> io::Result<()> {
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(folder)
}

/// The user's own folder in the temporary one. Anyone can make a folder of that name first, so its
/// owner is checked.
#[cfg(unix)]
fn temporary_base(create: bool) -> io::Result<PathBuf> {
    use std::os::unix::fs::MetadataExt;
    // The standard library tells the user's id only as the owner of a new file.
    let user = tempfile::tempfile()?.metadata()?.uid();
    let base = env::temp_dir().join(format!("fathom-{user}"));
    if create {
        create_private(&base)?;
    }
    let metadata = fs::symlink_metadata(&base)?;
    if !metadata.is_dir() || metadata.uid() != user || metadata.mode() & 0o077 != 0 {
        return Err(io::Error::other(format!("{} is not a private folder", base.display())));
    }
    Ok(base)
}

#[cfg(not(unix))]
fn temporary_base(_create: bool) -> io::Result<PathBuf> {
    Ok(env::temp_dir().join("fathom"))
}

//! Where indexes are kept: a private folder for each root, and in it one for each build of fathom.

use std::{
    cmp::Reverse,
    env,
    fs::{self, DirBuilder, File},
    io,
    path::{Path, PathBuf},
};

use xxhash_rust::xxh3::xxh3_64;

use crate::{Error, disk};

const LOCK: &str = "lock";

/// How many other builds' indexes survive a rebuild. An editor and a shell may run different ones.
const OTHER_BUILDS: usize = 2;

/// The places where one project's indexes may be.
#[derive(Debug)]
pub(crate) struct Cache {
    /// The folder of all projects' indexes, unless the platform has none.
    pub base: Option<PathBuf>,
    /// The name of this project's folder there.
    project: String,
    /// The name of this build's folder in that.
    build: String,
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
        let name = root.file_name().unwrap_or_default().to_string_lossy();
        let name: String = name.chars().filter(char::is_ascii_alphanumeric).take(32).collect();
        let project = format!("{name}-{:016x}", xxh3_64(root.as_os_str().as_encoded_bytes()));
        Self { base: base.map(|base| cwd.join(base)), project, build: build_name() }
    }

    /// Waits for other writers. Falls back on the temporary folder if the cache cannot be written.
    pub fn lease(&self) -> Result<Lease, Error> {
        let refusal = match self.usual() {
            Some(project) => match lock(&project) {
                Ok(_lock) => {
                    return Ok(Lease { folder: project.join(&self.build), note: None, _lock });
                }
                Err(error) => format!("cannot write to {}: {error}", project.display()),
            },
            None => "there is no cache folder".to_owned(),
        };
        let failed = |error| {
            let source = io::Error::other(format!("{error} ({refusal}); set FATHOM_CACHE_DIR"));
            Error::Io { action: "keep an index in", path: env::temp_dir(), source }
        };
        let project = temporary_base(true).map_err(failed)?.join(&self.project);
        let _lock = lock(&project).map_err(failed)?;
        let folder = project.join(&self.build);
        let note = (!folder.exists())
            .then(|| format!("{refusal}; keeping the index in {} instead", project.display()));
        Ok(Lease { folder, note, _lock })
    }

    /// The folder where this build's index is, or else would be, and a lock that keeps writers out.
    pub fn peek(&self) -> (PathBuf, Option<File>) {
        let found = self.existing().find(|project| project.join(&self.build).exists());
        let project = found.or_else(|| self.usual()).unwrap_or_else(env::temp_dir);
        let lock = File::open(project.join(LOCK)).ok().filter(|file| file.lock_shared().is_ok());
        (project.join(&self.build), lock)
    }

    /// Removes the project's indexes of all builds. Returns each folder with the bytes that it held.
    pub fn clean(&self) -> Result<Vec<(PathBuf, u64)>, Error> {
        let remove = |project: PathBuf| {
            let _lock = lock(&project).map_err(Error::io("lock", &project))?;
            let size = size_of(&project);
            fs::remove_dir_all(&project).map_err(Error::io("remove", &project))?;
            Ok((project, size))
        };
        self.existing().map(remove).collect()
    }

    fn usual(&self) -> Option<PathBuf> {
        Some(self.base.as_ref()?.join(&self.project))
    }

    fn existing(&self) -> impl Iterator<Item = PathBuf> {
        let temporary =
            std::iter::once_with(|| Some(temporary_base(false).ok()?.join(&self.project)));
        self.usual().into_iter().chain(temporary.flatten()).filter(|project| project.exists())
    }
}

impl Lease {
    /// Leaves this build an empty folder, and clears away the indexes of old builds.
    pub fn reset(&self) -> Result<(), Error> {
        match fs::remove_dir_all(&self.folder) {
            Err(error) if error.kind() != io::ErrorKind::NotFound => {
                return Err(Error::io("remove", &self.folder)(error));
            }
            _ => {}
        }
        let siblings = self.folder.parent().into_iter().flat_map(children);
        let mut others: Vec<_> = siblings.filter(|(_, metadata)| metadata.is_dir()).collect();
        others.sort_by_key(|(_, metadata)| Reverse(metadata.modified().ok()));
        for (folder, _) in others.iter().skip(OTHER_BUILDS) {
            // One that cannot be removed costs only space.
            _ = fs::remove_dir_all(folder);
        }
        create_private(&self.folder).map_err(Error::io("create", &self.folder))
    }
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

/// Any rebuild of the program may change what it extracts, whatever its version says.
fn build_name() -> String {
    let program = env::current_exe().and_then(fs::metadata);
    let identity = program.map_or(0, |metadata| {
        let modified = metadata.modified().ok();
        let since = modified.and_then(|time| time.duration_since(std::time::UNIX_EPOCH).ok());
        xxh3_64(format!("{} {since:?}", metadata.len()).as_bytes())
    });
    format!("{}-{identity:016x}", env!("CARGO_PKG_VERSION"))
}

/// Creates a project's folder and takes its lock.
fn lock(project: &Path) -> io::Result<File> {
    let path = project.join(LOCK);
    loop {
        create_private(project)?;
        let file = File::options().append(true).create(true).open(&path)?;
        file.lock()?;
        // While this waited, a `clean` may have removed the file that it has now locked.
        let held = disk::stamp(&file.metadata()?);
        if fs::metadata(&path).is_ok_and(|named| disk::stamp(&named) == held) {
            return Ok(file);
        }
    }
}

fn create_private(folder: &Path) -> io::Result<()> {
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

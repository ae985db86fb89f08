//! Reading a project's files without leaving its root.

use std::{
    fs::{self, File},
    io::{self, Read},
    path::{Path, PathBuf},
    sync::{
        Arc, OnceLock,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
    time::SystemTime,
};

use codefathom_index::{Files, Stamp, decode, decode_config};
use codefathom_walk::{CONFIG_LIMIT, Secrets, decode_rules};

use crate::{names::on_disk, root, stamps::settled_stamp};

/// Told the path of a file that is about to be read, listed or not.
pub(crate) type OnRead = Arc<dyn Fn(&str) + Send + Sync>;

/// The files below a root.
#[derive(Default)]
pub(crate) struct Disk {
    /// With links resolved.
    pub root: PathBuf,
    pub max_file_size: u64,
    pub secrets: Secrets,
    pub on_read: Option<OnRead>,
    /// The first file that turned out to be gone or other than it was listed.
    pub disturbed: OnceLock<String>,
    /// Whether a file could not be read, for a cause that [may pass](may_pass).
    pub has_faltered: AtomicBool,
}

impl Disk {
    fn read_sized(&self, path: &str, size: u64, bytes: &mut Vec<u8>) -> io::Result<()> {
        use io::ErrorKind::{NotADirectory, NotFound};
        let disturbed = || _ = self.disturbed.set(path.to_owned());
        let mut file = open_at_once(&on_disk(&self.root, path)).inspect_err(|error| {
            if matches!(error.kind(), NotFound | NotADirectory) {
                disturbed();
            }
        })?;
        // Asking for one byte more than expected finds the end without a second system call.
        bytes.resize(size as usize + 1, 0);
        let length = file.read(bytes);
        bytes.truncate(*length.as_ref().unwrap_or(&0));
        if length.is_err() || bytes.len() as u64 != size {
            if !file.metadata().is_ok_and(|now| now.is_file() && now.len() == size) {
                disturbed();
            }
            length?;
            file.take(self.max_file_size).read_to_end(bytes)?;
        }
        Ok(())
    }

    fn note(&self, error: &io::Error) {
        self.has_faltered.fetch_or(may_pass(error), Relaxed);
    }
}

impl Files for Disk {
    fn read(&self, path: &str, size: u64, bytes: &mut Vec<u8>) -> io::Result<()> {
        self.read_sized(path, size, bytes).inspect_err(|error| self.note(error))
    }

    fn read_now(&self, path: &str, bytes: &mut Vec<u8>) -> io::Result<()> {
        // Resolving a path costs more than reading most files, and only a link needs it.
        let Some((file, size)) = open_plain(&on_disk(&self.root, path)) else {
            return read_public(&self.root, path, self.max_file_size, &self.secrets)
                .map(|all| *bytes = all);
        };
        if size > self.max_file_size {
            return Err(io::ErrorKind::FileTooLarge.into());
        }
        bytes.clear();
        bytes.reserve(size as usize);
        file.take(size).read_to_end(bytes).map(drop)
    }

    fn read_any(&self, path: &str) -> Option<Vec<u8>> {
        self.on_read.iter().for_each(|on_read| on_read(path));
        let limit = self.max_file_size.max(CONFIG_LIMIT);
        read_public(&self.root, path, limit, &self.secrets).inspect_err(|it| self.note(it)).ok()
    }

    fn read_listed(&self, path: &str) -> Option<Vec<u8>> {
        read_public(&self.root, path, self.max_file_size, &self.secrets).ok()
    }

    fn stamp(&self, path: &str) -> Option<Stamp> {
        let metadata = fs::metadata(on_disk(&self.root, path)).ok()?;
        // A new limit changes what is read of a file.
        let is_read = metadata.len() <= self.max_file_size;
        settled_stamp(&metadata, SystemTime::now()).map(|it| Stamp(it.0 ^ u64::from(is_read)))
    }
}

/// Whether a failure may end with no change to any file, as when descriptors have run out.
pub(crate) fn may_pass(error: &io::Error) -> bool {
    use io::ErrorKind::{InvalidFilename, NotADirectory, NotFound, PermissionDenied};
    // Stable Rust has no kind for a loop of links.
    let is_loop = cfg_select! {
        unix => rustix::io::Errno::from_io_error(error) == Some(rustix::io::Errno::LOOP),
        _ => false,
    };
    error.raw_os_error().is_some()
        && !is_loop
        && !matches!(error.kind(), NotFound | NotADirectory | PermissionDenied | InvalidFilename)
}

/// Does not wait for a writer if a pipe has taken the file's place since it was listed.
fn open_at_once(path: &Path) -> io::Result<File> {
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::custom_flags(
        &mut options,
        rustix::fs::OFlags::NONBLOCK.bits().cast_signed(),
    );
    options.read(true).open(path)
}

/// The regular file at `path` with its size, if that is known not to be a link.
#[cfg_attr(not(unix), expect(unused_variables))]
fn open_plain(path: &Path) -> Option<(File, u64)> {
    cfg_select! {
        unix => {
            use rustix::fs::{Mode, OFlags, open};
            let flags = OFlags::RDONLY | OFlags::NOFOLLOW | OFlags::NONBLOCK | OFlags::CLOEXEC;
            let file = File::from(open(path, flags, Mode::empty()).ok()?);
            let metadata = file.metadata().ok().filter(fs::Metadata::is_file)?;
            Some((file, metadata.len()))
        }
        _ => None,
    }
}

/// The content of the file at `path`, unless a link or a `..` leads out of `root`.
pub(crate) fn read_inside(root: &Path, path: &str, limit: u64) -> io::Result<Vec<u8>> {
    read_regular(&resolve(root, path)?, limit)
}

/// The same, unless `path` or the file that it leads to is one of `secrets`.
fn read_public(root: &Path, path: &str, limit: u64, secrets: &Secrets) -> io::Result<Vec<u8>> {
    let real = resolve(root, path)?;
    let names = [root::relative(root, &real), root::relative(root, &root.join(path))];
    if names.iter().flatten().any(|name| secrets.covering(name).is_some()) {
        return Err(io::Error::other("it leads to a file that may hold secrets"));
    }
    read_regular(&real, limit)
}

fn resolve(root: &Path, path: &str) -> io::Result<PathBuf> {
    let path = on_disk(root, path);
    // Most configs that are asked for do not exist, and this finds that out in one call.
    fs::symlink_metadata(&path)?;
    let real = fs::canonicalize(path)?;
    if !real.starts_with(root) {
        return Err(io::Error::other("it leads outside the root"));
    }
    Ok(real)
}

/// The text of a small file that is not a link.
pub(crate) fn read_text(path: &Path) -> io::Result<String> {
    Ok(decode(&read_regular(path, CONFIG_LIMIT)?).ok_or_else(not_text)?.into_owned())
}

/// The text of an ignore file that is not a link.
pub(crate) fn read_rules(path: &Path) -> io::Result<String> {
    decode_rules(&read_regular(path, CONFIG_LIMIT)?).ok_or_else(not_text)
}

/// The text of the config at `path`, which must lie inside `root`.
pub(crate) fn read_config(root: &Path, path: &str, secrets: &Secrets) -> io::Result<String> {
    decode_config(path, &read_public(root, path, CONFIG_LIMIT, secrets)?).ok_or_else(not_text)
}

fn not_text() -> io::Error {
    io::Error::other("it is not text")
}

/// Enough of the regular file at `path` to hold a `#!` line.
pub(crate) fn read_head(root: &Path, path: &str) -> Option<Vec<u8>> {
    let mut head = vec![0; 256];
    let length =
        open_at_once(&on_disk(root, path)).and_then(|mut file| file.read(&mut head)).ok()?;
    head.truncate(length);
    Some(head)
}

/// Looks before it opens, since opening a pipe would wait for ever.
pub(crate) fn read_regular(path: &Path, limit: u64) -> io::Result<Vec<u8>> {
    let metadata = fs::symlink_metadata(path)?;
    if !metadata.is_file() {
        return Err(io::Error::other("it is not a regular file"));
    }
    if metadata.len() > limit {
        return Err(io::ErrorKind::FileTooLarge.into());
    }
    fs::read(path)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_is_read_whole_whatever_size_was_expected() {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("a.py"), "12345").unwrap();
        let disk = Disk { root: folder.path().to_owned(), max_file_size: 100, ..Disk::default() };
        let mut bytes = b"left from the last file".to_vec();
        for size in [0, 4, 5, 9] {
            disk.read("a.py", size, &mut bytes).unwrap();
            assert_eq!(bytes, b"12345");
        }
    }

    #[test]
    fn configs_are_read_only_inside_the_root() {
        let folder = tempfile::tempdir().unwrap();
        let outer = folder.path().canonicalize().unwrap();
        let disk = Disk { root: outer.join("root"), max_file_size: 100, ..Disk::default() };
        fs::create_dir(&disk.root).unwrap();
        fs::write(outer.join("base.json"), "outside").unwrap();
        fs::write(disk.root.join("base.json"), "inside").unwrap();
        assert_eq!(disk.read_any("base.json").unwrap(), b"inside");
        assert_eq!(disk.read_any("../base.json"), None);
        assert_eq!(disk.read_any(outer.join("base.json").to_str().unwrap()), None);
        #[cfg(unix)]
        {
            std::os::unix::fs::symlink(&outer, disk.root.join("up")).unwrap();
            assert_eq!(disk.read_any("up/base.json"), None);
        }
    }
}

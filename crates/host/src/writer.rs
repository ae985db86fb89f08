//! Changing a project's files: all of a set or none, through no link, and never outside the root.
//!
//! New content is first written beside its file, where whatever can go wrong with a write does no
//! harm. Only then does each take its file's place, by a rename. If one of those fails, the earlier
//! ones are taken back.

use std::{
    fs::{self, File, Metadata},
    io::{self, Write},
    path::{Component, Path, PathBuf},
    sync::atomic::{AtomicBool, Ordering::Relaxed},
};

use codefathom_index::{Change, Error, WorkTree};
use tempfile::TempPath;

use crate::{
    disk::read_regular,
    names::{on_disk, spell},
};

/// The most that is read of a file. No edit or note comes near it.
const LARGEST: u64 = 1 << 30;

/// The files below a root.
#[derive(Debug)]
pub struct Writer {
    root: PathBuf,
    has_written: AtomicBool,
}

/// A change that only awaits its rename.
struct Staged<'a> {
    change: &'a Change,
    place: PathBuf,
    /// The file that is there now.
    old: Option<Metadata>,
    new: Option<TempPath>,
}

impl WorkTree for Writer {
    fn read(&self, path: &str) -> Result<Option<Vec<u8>>, Error> {
        let bytes = self.place(path).and_then(|place| or_absent(read_regular(&place, LARGEST)));
        bytes.map_err(cannot("read", path))
    }

    fn list(&self, folder: &str) -> Result<Vec<String>, Error> {
        let list = || {
            let mut names = Vec::new();
            let place = self.place(folder.trim_end_matches('/'))?;
            for entry in or_absent(fs::read_dir(place))?.into_iter().flatten() {
                let entry = entry?;
                let (kind, name) = (entry.file_type()?, spell(&entry.file_name()).into_owned());
                if kind.is_dir() {
                    names.push(name + "/");
                } else if kind.is_file() {
                    names.push(name);
                }
            }
            names.sort();
            Ok(names)
        };
        list().map_err(cannot("list", folder))
    }

    fn commit(&self, changes: &[Change]) -> Result<(), Error> {
        // Two fathoms must not both find a file as they expect it. Not every system locks a folder.
        let _lock = lockable(&self.root).inspect(|file| _ = file.lock());
        let mut new_folders = Vec::new();
        let staged = changes.iter().enumerate().map(|(position, change)| {
            let origin = changes.get(position + 1).filter(|it| it.after.is_none());
            self.stage(change, origin, &mut new_folders)
        });
        let outcome = staged.collect::<Result<Vec<_>, _>>().and_then(|mut staged| {
            // As late as can be, since other programs heed no lock.
            changes.iter().try_for_each(|change| self.expect(change))?;
            swap_in(&mut staged)
        });
        match outcome {
            Ok(()) => _ = self.has_written.fetch_or(!changes.is_empty(), Relaxed),
            Err(_) => new_folders.iter().rev().for_each(|folder| _ = fs::remove_dir(folder)),
        }
        outcome
    }
}

impl Writer {
    /// For the files below `root`, in which links are resolved.
    pub fn new(root: &Path) -> Self {
        Self { root: root.to_owned(), has_written: AtomicBool::new(false) }
    }

    /// Whether it has changed anything.
    pub fn has_written(&self) -> bool {
        self.has_written.load(Relaxed)
    }

    /// Where `path` is on disk, if the way there is plain.
    fn place(&self, path: &str) -> io::Result<PathBuf> {
        let is_name = |part: &str| {
            let mut components = Path::new(part).components();
            matches!((components.next(), components.next()), (Some(Component::Normal(_)), None))
        };
        if !path.is_empty() && !path.split('/').all(is_name) {
            return Err(io::Error::other("it is not a plain path below the root"));
        }
        let place = on_disk(&self.root, path);
        if place.ancestors().take_while(|it| *it != self.root).any(Path::is_symlink) {
            return Err(io::Error::other("it is a link, or lies behind one"));
        }
        Ok(place)
    }

    fn expect(&self, change: &Change) -> Result<(), Error> {
        let is_as_expected = self.read(&change.path)? == change.before;
        is_as_expected.then_some(()).ok_or_else(|| Error::Conflict(change.path.clone()))
    }

    fn stage<'a>(
        &self,
        change: &'a Change,
        origin: Option<&Change>,
        new_folders: &mut Vec<PathBuf>,
    ) -> Result<Staged<'a>, Error> {
        let mut stage = || {
            let place = self.place(&change.path)?;
            let old = or_absent(fs::symlink_metadata(&place))?;
            if old.as_ref().is_some_and(|it| is_read_only(&place, it)) {
                return Err(io::Error::other("it is read-only"));
            }
            let mut new = None;
            if let Some(bytes) = &change.after {
                let missing = place.ancestors().skip(1).take_while(|it| !it.exists());
                for folder in Vec::from_iter(missing).into_iter().rev() {
                    fs::create_dir(folder)?;
                    new_folders.push(folder.to_owned());
                }
                let moved = origin.and_then(|it| self.place(&it.path).ok()?.metadata().ok());
                new = Some(write_beside(&place, bytes, old.as_ref().or(moved.as_ref()))?);
            }
            Ok(Staged { change, place, old, new })
        };
        stage().map_err(cannot("write", &change.path))
    }
}

fn swap_in(staged: &mut [Staged]) -> Result<(), Error> {
    for position in 0..staged.len() {
        let Err(error) = staged[position].apply() else { continue };
        let mut left = Vec::new();
        for done in staged[..position].iter().rev() {
            // A new file may now be the only copy of one that was moved there.
            let is_needed = done.change.before.is_none() && !left.is_empty();
            if is_needed || done.take_back().is_err() {
                left.push(done.change.path.as_str());
            }
        }
        let failure = cannot("write", &staged[position].change.path)(error);
        return Err(match left.join(", ") {
            none if none.is_empty() => failure,
            left => Error::System(format!("{failure}; and cannot restore {left}")),
        });
    }
    Ok(())
}

impl Staged<'_> {
    fn apply(&mut self) -> io::Result<()> {
        match (self.new.take(), &self.old) {
            (Some(new), Some(_)) => Ok(new.persist(&self.place)?),
            (Some(new), None) => Ok(new.persist_noclobber(&self.place)?),
            (None, Some(_)) => fs::remove_file(&self.place),
            (None, None) => Ok(()),
        }
    }

    fn take_back(&self) -> io::Result<()> {
        let Some(bytes) = &self.change.before else {
            return or_absent(fs::remove_file(&self.place)).map(drop);
        };
        Ok(write_beside(&self.place, bytes, self.old.as_ref())?.persist(&self.place)?)
    }
}

/// A rename would replace even a file that only its owner may write to.
#[cfg_attr(not(unix), expect(unused_variables))]
fn is_read_only(place: &Path, metadata: &Metadata) -> bool {
    #[cfg(unix)]
    if rustix::fs::access(place, rustix::fs::Access::WRITE_OK).is_err() {
        return true;
    }
    metadata.permissions().readonly()
}

#[cfg(unix)]
fn lockable(root: &Path) -> io::Result<File> {
    File::open(root)
}

/// Windows locks only files, so one in the user's temporary folder stands for the root.
#[cfg(not(unix))]
fn lockable(root: &Path) -> io::Result<File> {
    let hash = xxhash_rust::xxh3::xxh3_64(root.as_os_str().as_encoded_bytes());
    let path = std::env::temp_dir().join(format!("fathom-{hash:016x}.lock"));
    File::options().write(true).create(true).truncate(false).open(path)
}

/// A temporary file with `bytes` in the folder of `place`, and with the permissions of `old`.
fn write_beside(place: &Path, bytes: &[u8], old: Option<&Metadata>) -> io::Result<TempPath> {
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    if old.is_none() {
        // The umask decides, as for any new file.
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
    }
    let mut new = builder.prefix(".fathom-").tempfile_in(place.parent().unwrap_or(place))?;
    new.write_all(bytes)?;
    if let Some(old) = old {
        #[cfg(unix)]
        {
            use std::os::unix::fs::{MetadataExt, fchown};
            // Only root may give a file away, but any member may give it to a group.
            _ = fchown(&new, Some(old.uid()), Some(old.gid()))
                .or_else(|_| fchown(&new, None, Some(old.gid())));
        }
        new.as_file().set_permissions(old.permissions())?;
    }
    new.as_file().sync_data()?;
    Ok(new.into_temp_path())
}

fn or_absent<T>(outcome: io::Result<T>) -> io::Result<Option<T>> {
    match outcome {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        outcome => outcome.map(Some),
    }
}

fn cannot(action: &str, path: &str) -> impl FnOnce(io::Error) -> Error {
    move |error| Error::System(format!("cannot {action} {path}: {error}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rename_that_fails_takes_back_the_earlier_ones() {
        let folder = tempfile::tempdir().unwrap();
        let (root, writer) = (folder.path(), Writer::new(folder.path()));
        let change = |path: &str, before: Option<&str>, after: Option<&str>| {
            before.inspect(|it| fs::write(root.join(path), it).unwrap());
            Change { path: path.into(), before: before.map(Vec::from), after: after.map(Vec::from) }
        };
        let changes = [
            change("replaced", Some("old"), Some("new")),
            change("removed", Some("old"), None),
            change("created", None, Some("new")),
            change("taken", None, Some("new")),
        ];
        let mut staged =
            changes.each_ref().map(|it| writer.stage(it, None, &mut Vec::new()).unwrap());
        fs::write(root.join("taken"), "theirs").unwrap();

        assert!(swap_in(&mut staged).unwrap_err().to_string().starts_with("cannot write taken"));
        assert_eq!(writer.list("").unwrap(), ["removed", "replaced", "taken"]);
        for (path, text) in [("removed", "old"), ("replaced", "old"), ("taken", "theirs")] {
            assert_eq!(fs::read_to_string(root.join(path)).unwrap(), text);
        }
    }

    #[test]
    fn a_move_that_cannot_be_taken_back_keeps_its_copy() {
        let folder = tempfile::tempdir().unwrap();
        let (root, writer) = (folder.path(), Writer::new(folder.path()));
        let text = || Some(Vec::from("text"));
        let changes = [("new", None, text()), ("gone/old", text(), None), ("taken", None, text())]
            .map(|(path, before, after)| Change { path: path.into(), before, after });
        let mut staged =
            changes.each_ref().map(|it| writer.stage(it, None, &mut Vec::new()).unwrap());
        fs::write(root.join("taken"), "theirs").unwrap();

        let error = swap_in(&mut staged).unwrap_err().to_string();
        assert!(error.ends_with("cannot restore gone/old, new"), "{error}");
        assert_eq!(writer.read("new").unwrap(), text());
    }
}

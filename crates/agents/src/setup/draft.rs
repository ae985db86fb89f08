//! A file that is changed in memory, and written only when all others could be changed too.

use std::{
    fs,
    io::{self, ErrorKind, Write},
    path::{Path, PathBuf},
};

use codefathom_operations::{Error, failure};

const BYTE_ORDER_MARK: &str = "\u{feff}";

pub(super) struct Draft {
    /// As the user is told it.
    pub name: String,
    /// What it is to say, without a byte order mark. An empty file is removed.
    pub text: String,
    /// With links resolved, so that a link to it stays one.
    place: PathBuf,
    is_linked: bool,
    /// That of its project, unless it is the user's own.
    root: Option<PathBuf>,
    original: Option<String>,
}

impl Draft {
    /// One of the user's own files, which may be a link to anywhere.
    pub fn of_user(path: &Path) -> Result<Self, Error> {
        let name = path.display().to_string();
        let place = resolve(path).map_err(|error| cannot("read", &name, &error))?;
        Self::open(name, path, place)
    }

    /// A file below `root`. A project's links are not trusted to lead elsewhere.
    pub fn of_project(root: &Path, path: &Path) -> Result<Self, Error> {
        let name = path.strip_prefix(root).unwrap_or(path).to_string_lossy().replace('\\', "/");
        let place = resolve(path).map_err(|error| cannot("read", &name, &error))?;
        if !place.starts_with(root) || place.starts_with(root.join(".git")) {
            let message = format!("{name} leads out of the project, to {}", place.display());
            return Err(failure("outside_root", message));
        }
        Ok(Self { root: Some(root.to_owned()), ..Self::open(name, path, place)? })
    }

    fn open(name: String, path: &Path, place: PathBuf) -> Result<Self, Error> {
        let original = read(&place).map_err(|error| cannot("read", &name, &error))?;
        let mut draft = Self {
            name,
            text: String::new(),
            place,
            is_linked: path.is_symlink(),
            root: None,
            original,
        };
        draft.text = draft.parts().1.to_owned();
        Ok(draft)
    }

    pub fn is_same_file(&self, other: &Self) -> bool {
        self.place == other.place
    }

    /// The original's byte order mark and text.
    fn parts(&self) -> (&str, &str) {
        let original = self.original.as_deref().unwrap_or_default();
        original.strip_prefix(BYTE_ORDER_MARK).map_or(("", original), |it| (BYTE_ORDER_MARK, it))
    }

    fn is_changed(&self) -> bool {
        self.text != self.parts().1
    }

    /// Fails if the file has to be written and must not be. Clients write these files too.
    pub fn check(&self) -> Result<(), Error> {
        if !self.is_changed() {
            return Ok(());
        }
        if read(&self.place).ok().as_ref() != Some(&self.original) {
            let message = format!("{} has just been changed; try again", self.name);
            return Err(failure("file_changed", message));
        }
        if fs::metadata(&self.place).is_ok_and(|it| it.permissions().readonly()) {
            return Err(failure("io", format!("cannot write {}: it is read-only", self.name)));
        }
        Ok(())
    }

    pub fn save(&self) -> Result<(), Error> {
        let saved = match &*self.text {
            _ if !self.is_changed() => Ok(()),
            "" if !self.is_linked => self.remove(),
            // What a link leads to must stay, and stay readable.
            "" if self.name.contains(".json") => self.replace("{}\n"),
            text => self.replace(text),
        };
        saved.map_err(|error| cannot("write", &self.name, &error))
    }

    /// An empty folder would make a project seem to use the client.
    fn remove(&self) -> io::Result<()> {
        fs::remove_file(&self.place)?;
        if let Some((folder, root)) = self.place.parent().zip(self.root.as_deref())
            && folder != root
        {
            _ = fs::remove_dir(folder);
        }
        Ok(())
    }

    /// A reader sees the old file or the new, and never a part.
    fn replace(&self, text: &str) -> io::Result<()> {
        let folder = self.place.parent().ok_or(ErrorKind::IsADirectory)?;
        fs::create_dir_all(folder)?;
        let builder = tempfile::Builder::new();
        let mut file = match fs::metadata(&self.place) {
            Ok(old) => {
                let file = builder.tempfile_in(folder)?;
                // Only root can give a file away, and only root needs to.
                #[cfg(unix)]
                {
                    use std::os::unix::fs::{MetadataExt, fchown};
                    _ = fchown(&file, Some(old.uid()), Some(old.gid()));
                }
                file.as_file().set_permissions(old.permissions())?;
                file
            }
            // A client may go on to keep tokens here, so only its owner can read it.
            Err(_) if self.root.is_none() => builder.tempfile_in(folder)?,
            Err(_) => builder.make_in(folder, |it| fs::File::create_new(it))?,
        };
        file.write_all([self.parts().0, text].concat().as_bytes())?;
        file.as_file().sync_all()?;
        file.persist(&self.place).map(drop).map_err(|failed| failed.error)
    }
}

/// `path` with the links resolved in as much of it as exists.
fn resolve(path: &Path) -> io::Result<PathBuf> {
    match (fs::canonicalize(path), path.parent().zip(path.file_name())) {
        (Err(_), _) if path.is_symlink() => Err(io::Error::other("a link leads nowhere")),
        (Err(error), Some((folder, name))) if error.kind() == ErrorKind::NotFound => {
            Ok(resolve(folder)?.join(name))
        }
        (resolved, _) => resolved,
    }
}

fn read(path: &Path) -> io::Result<Option<String>> {
    match fs::metadata(path) {
        Ok(metadata) if metadata.is_file() => fs::read_to_string(path).map(Some),
        Ok(_) => Err(io::Error::other("it is not a regular file")),
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        Err(error) => Err(error),
    }
}

fn cannot(verb: &str, name: &str, error: &io::Error) -> Error {
    failure("io", format!("cannot {verb} {name}: {error}"))
}

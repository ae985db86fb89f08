//! One folder's listing. All that the walk asks about a folder is answered from it, so that no
//! system call is spent on looking for files that are not there.

use std::{
    fs::{self, DirEntry, FileType},
    io,
    path::{Path, PathBuf},
};

pub(super) struct Folder {
    /// Its path from the root: empty, or with a final `/`.
    pub path: String,
    /// Its absolute path.
    pub location: PathBuf,
    /// In no particular order.
    pub children: Vec<Child>,
}

pub(super) struct Child {
    pub name: String,
    /// Whether `name` had to be altered to be UTF-8.
    pub is_misnamed: bool,
    /// Of a link itself, not of its target.
    pub kind: FileType,
    pub entry: DirEntry,
}

impl Folder {
    pub fn read(root: &Path, path: &str) -> io::Result<Self> {
        let location = root.join(path);
        let mut children = Vec::new();
        for entry in fs::read_dir(&location)? {
            let entry = entry?;
            let (name, is_misnamed) = match entry.file_name().into_string() {
                Ok(name) => (name, false),
                Err(name) => (name.to_string_lossy().into_owned(), true),
            };
            children.push(Child { name, is_misnamed, kind: entry.file_type()?, entry });
        }
        Ok(Self { path: path.to_owned(), location, children })
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.children.iter().map(|child| child.name.as_str())
    }

    pub fn has(&self, name: &str) -> bool {
        self.names().any(|other| other == name)
    }
}

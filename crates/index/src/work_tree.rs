//! The project's files as they are now, for the operations that change them.

use crate::Error;

/// Reads and writes below the root. Paths start there and have `/`. A path that has `..` or passes
/// through a link is an error, wherever it would lead.
pub trait WorkTree: Sync {
    /// The bytes of a regular file; none if nothing is there.
    fn read(&self, path: &str) -> Result<Option<Vec<u8>>, Error>;

    /// The names of the regular files in a folder, sorted, and of its folders with a `/` after
    /// them. A folder that is not there has none.
    fn list(&self, folder: &str) -> Result<Vec<String>, Error>;

    /// Makes all of `changes` or none. A replaced file keeps its permissions, and a new one gets
    /// the folders that it needs. One that is created right before another is removed is that
    /// file moved, and takes its permissions.
    fn commit(&self, changes: &[Change]) -> Result<(), Error>;
}

/// What becomes of one file.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Change {
    /// The file's path from the root.
    pub path: String,
    /// What it must hold now; none if it must not exist. Anything else is [`Error::Conflict`].
    pub before: Option<Vec<u8>>,
    /// What it is to hold; none to remove it.
    pub after: Option<Vec<u8>>,
}

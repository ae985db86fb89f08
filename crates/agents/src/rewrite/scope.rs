//! The indexed files at and below a search's paths.

use std::{
    fs,
    path::{Component, Path, PathBuf},
};

use codefathom_host::{Listing, Project};
use codefathom_index::decode;

use super::{Doubt, Sure};

pub(super) struct Scope<'l> {
    pub root: &'l Path,
    /// The current folder, with links resolved.
    pub current: PathBuf,
    /// Each path of the search, from the root. The root is the empty path.
    pub starts: Vec<String>,
    /// In order, from the root.
    pub files: Vec<&'l str>,
}

impl<'l> Scope<'l> {
    pub fn new(
        project: &'l Project,
        listing: &'l Listing,
        current: &Path,
        paths: &[String],
    ) -> Sure<Self> {
        let (root, current) = (project.root(), fs::canonicalize(current)?);
        let listed = listing.files.iter().filter(|it| it.info.declined.is_none());
        let files = listed.map(|it| &*it.info.path).collect();
        let mut scope = Self { root, current, starts: Vec::new(), files };
        for path in paths.iter().map(String::as_str).chain(paths.is_empty().then_some(".")) {
            let start = scope.locate(path);
            scope.starts.push(start.ok_or_else(|| Doubt::new(format!("`{path}` is not indexed")))?);
        }
        scope.files.retain(|file| scope.starts.iter().any(|start| below(file, start).is_some()));
        Ok(scope)
    }

    /// The path from the root of an indexed file, or of a folder that has some.
    fn locate(&self, written: &str) -> Option<String> {
        // The first is standard input, and fathom would read the others differently.
        if written == "-" || written.is_empty() || written.contains(['\\', '?']) {
            return None;
        }
        let mut spelled = PathBuf::new();
        for component in self.current.join(written).components() {
            match component {
                Component::ParentDir => _ = spelled.pop(),
                other => spelled.push(other),
            }
        }
        let place =
            fs::canonicalize(self.current.join(written)).ok().filter(|it| *it == spelled)?;
        let start = self.relative(&place)?;
        self.files.iter().find(|file| below(file, &start).is_some())?;
        (place.is_dir() || decode(&fs::read(place).ok()?).is_some()).then_some(start)
    }

    /// `path` from the root, if it lies there.
    pub fn relative(&self, path: &Path) -> Option<String> {
        let names = path.strip_prefix(self.root).ok()?.iter().map(|name| name.to_str());
        Some(names.collect::<Option<Vec<_>>>()?.join("/"))
    }
}

/// The rest of `path`, if it is `start` or lies in it.
pub(super) fn below<'p>(path: &'p str, start: &str) -> Option<&'p str> {
    match path.strip_prefix(start)? {
        rest if start.is_empty() || rest.is_empty() => Some(rest),
        rest => rest.strip_prefix('/'),
    }
}

/// The folders that lead to `file`, outermost first, and then the file.
pub(super) fn way_to(file: &str) -> impl Iterator<Item = &str> {
    file.match_indices('/').map(|(end, _)| &file[..end]).chain([file])
}

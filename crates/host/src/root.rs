//! Finding a project's root, and the paths below it.

use std::{
    fs, io,
    path::{Component, Path, PathBuf},
};

use crate::{Error, names, settings};

/// The root, with links resolved: `named`, else the nearest project at or above `cwd`, else `cwd`.
pub fn find(named: Option<&Path>, cwd: &Path) -> Result<PathBuf, Error> {
    let start = named.map_or_else(|| cwd.to_owned(), |named| cwd.join(named));
    let bad = |source| Error::BadRoot { path: named.unwrap_or(cwd).to_owned(), source };
    let start = fs::canonicalize(start).map_err(bad)?;
    if !start.is_dir() {
        return Err(bad(io::ErrorKind::NotADirectory.into()));
    }
    if named.is_some() {
        return Ok(start);
    }
    let is_marked =
        |folder: &&Path| [settings::FILE, ".git"].iter().any(|n| folder.join(n).exists());
    let root = start.ancestors().find(is_marked).unwrap_or(&start);
    let home = dirs::home_dir().and_then(|home| fs::canonicalize(home).ok());
    if root.parent().is_none() || home.as_deref() == Some(root) {
        return Err(Error::RootRefused(root.to_owned()));
    }
    Ok(root.to_owned())
}

/// `path` from `root` with `/`, if it is below it. `.` and `..` are resolved by spelling alone.
pub(crate) fn relative(root: &Path, path: &Path) -> Option<String> {
    let mut normal = PathBuf::new();
    for component in path.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir => normal.pop().then_some(())?,
            other => normal.push(other),
        }
    }
    let names = normal.strip_prefix(root).ok()?.components().map(|component| match component {
        Component::Normal(name) => Some(names::spell(name)),
        _ => None,
    });
    Some(names.collect::<Option<Vec<_>>>()?.join("/"))
}

/// The path from `root` of something that exists, which the user named from `cwd` or from the root.
pub(crate) fn locate(root: &Path, cwd: &Path, written: &str) -> Result<String, Error> {
    let path = written.replace('\\', "/");
    let inside = |path: PathBuf| {
        relative(root, &path).or_else(|| {
            // The root itself may be reached through a link.
            let is_root = |above: &&Path| fs::canonicalize(above).is_ok_and(|real| real == root);
            relative(path.ancestors().find(is_root)?, &path)
        })
    };
    let candidates: Vec<_> =
        [cwd, root].iter().filter_map(|base| inside(base.join(&path))).collect();
    if candidates.is_empty() {
        return Err(Error::OutsideRoot(written.to_owned()));
    }
    let exists = |path: &String| fs::symlink_metadata(names::on_disk(root, path)).is_ok();
    candidates.into_iter().find(exists).ok_or_else(|| Error::NoSuchPath(written.to_owned()))
}

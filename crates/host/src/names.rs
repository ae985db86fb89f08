//! Names on disk that are not UTF-8. They are read as Windows-1252, which has a character for every
//! byte, so the way back needs no table.

use std::{
    borrow::Cow,
    ffi::OsStr,
    path::{Path, PathBuf},
};

use encoding_rs::WINDOWS_1252;

/// The name by which a file or folder is known.
pub(crate) fn spell(name: &OsStr) -> Cow<'_, str> {
    spell_bytes(name.as_encoded_bytes())
}

/// The same for a name as git keeps it.
pub(crate) fn spell_bytes(name: &[u8]) -> Cow<'_, str> {
    let legacy = |_| WINDOWS_1252.decode_without_bom_handling(name).0;
    str::from_utf8(name).map_or_else(legacy, Cow::Borrowed)
}

/// The same for a path, each of whose names may be in either encoding.
pub(crate) fn spell_path(path: &[u8]) -> String {
    let by_name = |_| Vec::from_iter(path.split(|&byte| byte == b'/').map(spell_bytes)).join("/");
    str::from_utf8(path).map_or_else(by_name, String::from)
}

/// Where `path` from `root` is on disk. What is not there yet is named in UTF-8.
pub(crate) fn on_disk(root: &Path, path: &str) -> PathBuf {
    let exists = |path: &PathBuf| path.symlink_metadata().is_ok();
    let plain = root.join(path);
    if path.is_ascii() || exists(&plain) {
        return plain;
    }
    path.split_terminator('/').fold(root.to_owned(), |folder, name| {
        let plain = folder.join(name);
        legacy_child(&folder, name).filter(|it| !exists(&plain) && exists(it)).unwrap_or(plain)
    })
}

#[cfg(unix)]
fn legacy_child(folder: &Path, name: &str) -> Option<PathBuf> {
    let (bytes, _, is_lossy) = WINDOWS_1252.encode(name);
    let child = <OsStr as std::os::unix::ffi::OsStrExt>::from_bytes(&bytes);
    (!is_lossy && spell(child) == name).then(|| folder.join(child))
}

#[cfg(not(unix))]
fn legacy_child(_: &Path, _: &str) -> Option<PathBuf> {
    None
}

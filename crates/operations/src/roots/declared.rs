//! The entry points that manifests declare.

use codefathom_model::FileId;

use crate::{
    Code, EntryKind, EntryPoint,
    code::{clip, config_now},
    manifests::{self, Declared, Manifest},
    text::count,
};

/// The manifests among `files`, each with its path. Those that cannot be read get a note.
pub(crate) fn read_manifests<'a>(
    code: &Code<'a>,
    files: impl Iterator<Item = FileId>,
    notes: &mut Vec<String>,
) -> Vec<(&'a str, Manifest)> {
    let (mut found, mut unread) = (Vec::new(), Vec::new());
    for file in files {
        let path = code.path(file);
        let Some(read) = manifests::reader(path) else { continue };
        match config_now(code.snapshot(), file).and_then(|text| read(path, &text)) {
            Some(manifest) => found.push((path, manifest)),
            None => unread.push(path),
        }
    }
    if let Some(first) = unread.first() {
        notes.push(format!(
            "{} could not be read, such as {first}.",
            count(unread.len(), "manifest")
        ));
    }
    found
}

/// The library, commands and scripts of the manifest at `path`.
pub(crate) fn declared_entries(code: &Code, path: &str, manifest: &Manifest) -> Vec<EntryPoint> {
    let is_library = |entry: &Declared| entry.kind == EntryKind::Library;
    // What a manifest names as its library is often a build's output.
    let roots: &[&str] = match &path[folder(path).len()..] {
        "Cargo.toml" => &["src/lib.rs"],
        "package.json" if manifest.entries.iter().any(is_library) => {
            &["src/index.ts", "src/index.js"]
        }
        _ => &[],
    };
    let root = roots.iter().find_map(|root| code.file_at(&format!("{}{root}", folder(path))));
    let library = root.zip(manifest.name.as_ref());
    let library =
        library.map(|(root, name)| EntryPoint::new(EntryKind::Library, name, code.path(root), 1));
    let has_root = library.is_some();
    let others =
        manifest.entries.iter().filter(|it| !(has_root && is_library(it))).map(|it| EntryPoint {
            runs: Some(clip(it.runs.clone(), 80)),
            ..EntryPoint::new(it.kind, &it.name, path, it.line)
        });
    library.into_iter().chain(others).collect()
}

/// A file's folder with its final `/`, or nothing for the root.
pub(crate) fn folder(path: &str) -> &str {
    path.trim_end_matches(|it| it != '/')
}

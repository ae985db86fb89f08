//! How a stored index differs from the files, found without changing it.

use codefathom_languages::ModuleSettings;

use crate::{
    Error, Files, Listing, Store,
    extract::Reader,
    manifest::{Manifest, Record},
};

/// A stored index compared with the project as it is now. Paths are sorted.
#[derive(Debug, Default, Clone, PartialEq, Eq)]
pub struct Drift {
    /// How many files the index lists.
    pub indexed: usize,
    /// How many of those have facts.
    pub parsed: usize,
    /// The files that it lacks.
    pub added: Vec<String>,
    /// The source files and configs whose content differs.
    pub changed: Vec<String>,
    /// The files that it lists and that are gone, or now left out.
    pub removed: Vec<String>,
    /// Whether it was linked with other settings.
    pub settings_changed: bool,
}

impl Drift {
    /// Whether a refresh would parse and link nothing.
    pub fn is_current(&self) -> bool {
        let paths = [&self.added, &self.changed, &self.removed];
        paths.iter().all(|paths| paths.is_empty()) && !self.settings_changed
    }
}

/// Compares the index in `store`, if it holds one, with `listing`.
pub fn drift(
    store: &dyn Store,
    files: &dyn Files,
    listing: &Listing,
    settings: &ModuleSettings,
) -> Result<Option<Drift>, Error> {
    let Some(Manifest { records, head, .. }) = Manifest::load(store, None)? else {
        return Ok(None);
    };
    let resolution = head.resolution;
    let mut drift = Drift {
        indexed: records.len(),
        parsed: records.iter().filter_map(|record| record.facts()).count(),
        settings_changed: resolution.module_roots != settings.module_roots,
        ..Drift::default()
    };
    let (paired, removed) = records.align(&listing.files);
    drift.removed = removed.into_iter().map(|record| record.path.clone()).collect();
    let mut reader = Reader::default();
    for (entry, old) in listing.files.iter().zip(paired) {
        match old {
            None => drift.added.push(entry.info.path.to_string()),
            Some(Record { path, source: Some(source), .. })
                if !source.is_current(entry, store)
                    && reader.load(files, entry).ok() != source.hash =>
            {
                drift.changed.push(path.clone());
            }
            Some(_) => {}
        }
    }
    let configs = resolution.changed_configs(files).into_iter().map(String::from);
    let is_listed = |path: &String| drift.added.contains(path) || drift.removed.contains(path);
    drift.changed.extend(configs.filter(|path| !is_listed(path)));
    drift.changed.sort_unstable();
    drift.changed.dedup();
    Ok(Some(drift))
}

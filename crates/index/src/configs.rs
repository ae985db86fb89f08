//! Module look-up for one run, with a record of the configs that it reads.

use std::{
    collections::BTreeMap,
    sync::{Arc, Mutex, PoisonError},
};

use codefathom_languages::{ModuleSettings, families};
use codefathom_link::{Family, Tree};
use rayon::prelude::*;
use xxhash_rust::xxh3::xxh3_64;

use crate::{Entry, Files, decode_config, manifest::Resolution};

/// The families of languages, set up for a project.
pub(crate) struct Resolver {
    pub families: Vec<Family>,
    problems: Vec<(String, String)>,
    reads: Arc<Mutex<BTreeMap<String, Option<u64>>>>,
}

impl Resolver {
    pub fn new(files: &Arc<dyn Files>, entries: &[Entry], settings: &ModuleSettings) -> Self {
        let reads = Arc::new(Mutex::new(BTreeMap::new()));
        let (files, log) = (Arc::clone(files), Arc::clone(&reads));
        let read_config = move |path: &str| {
            let bytes = files.read_any(path);
            let hash = bytes.as_deref().map(xxh3_64);
            log.lock().unwrap_or_else(PoisonError::into_inner).entry(path.into()).or_insert(hash);
            decode_config(path, &bytes?)
        };
        let paths = entries.iter().map(|entry| Arc::clone(&entry.info.path)).collect();
        let tree = Arc::new(Tree::new(paths, Arc::new(read_config)));
        let families = families(&tree, settings);
        // Asking now makes the families read their configs, which would otherwise hold up linking.
        let problems = families.iter().flat_map(|family| family.modules.problems());
        let mut problems: Vec<_> = problems.map(|found| (found.path, found.message)).collect();
        problems.sort_unstable();
        Self { families, problems, reads }
    }

    /// Whether a config has changed that it read for a draft, and that `recorded` therefore lacks.
    pub fn is_outdated(&self, recorded: &Resolution, files: &dyn Files) -> bool {
        let reads = self.reads.lock().unwrap_or_else(PoisonError::into_inner);
        let mut unrecorded = reads.iter().filter(|it| !recorded.configs.contains_key(it.0));
        unrecorded.any(|(path, &hash)| files.read_any(path).as_deref().map(xxh3_64) != hash)
    }

    /// Whether it has read `path`, and found something other than `bytes`.
    pub fn has_misread(&self, path: &str, bytes: Option<&[u8]>) -> bool {
        let reads = self.reads.lock().unwrap_or_else(PoisonError::into_inner);
        reads.get(path).is_some_and(|&hash| hash != bytes.map(xxh3_64))
    }

    /// Notes the problems, and adds this run's reads to those behind the links that were kept.
    pub fn record(&self, resolution: &mut Resolution) {
        resolution.problems.clone_from(&self.problems);
        for (path, &hash) in self.reads.lock().unwrap_or_else(PoisonError::into_inner).iter() {
            // If a config has changed since it was checked, its old hash makes the next run see that.
            resolution.configs.entry(path.clone()).or_insert(hash);
        }
    }
}

impl Resolution {
    /// The configs that have changed, appeared or gone since they were read, sorted.
    pub fn changed_configs(&self, files: &dyn Files) -> Vec<&str> {
        let configs = self.configs.par_iter();
        configs
            .filter(|&(path, &hash)| files.read_any(path).as_deref().map(xxh3_64) != hash)
            .map(|(path, _)| path.as_str())
            .collect()
    }
}

//! Finds the configs that extend or reference each other in too many circles.
//!
//! The resolver remembers no config that lies on a cycle, so it follows every path through them,
//! which for a dozen configs never ends. That shows in how often it reads one file again.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::{Mutex, MutexGuard, PoisonError},
};

/// How often one config may be read while another is loaded.
const MOST_READS: usize = 32;

/// Watches the resolver's reads.
#[derive(Default)]
pub struct Tangles(Mutex<State>);

#[derive(Default)]
struct State {
    /// How often each config was read, while a load is being watched.
    reads: Option<BTreeMap<String, usize>>,
    tangled: BTreeSet<String>,
}

impl Tangles {
    /// Runs `load`. A config that it reads too often can never be read again.
    pub fn watch(&self, load: impl FnOnce()) {
        self.state().reads = Some(BTreeMap::new());
        load();
        self.state().reads = None;
    }

    /// Counts a read of the config at `path`, and says whether it may go ahead.
    pub fn admits(&self, path: &str) -> bool {
        let State { reads, tangled } = &mut *self.state();
        if let Some(count) = reads.as_mut().map(|it| it.entry(path.to_owned()).or_default()) {
            *count += 1;
            tangled.extend((*count > MOST_READS).then(|| path.to_owned()));
        }
        !tangled.contains(path)
    }

    /// The configs that are not to be used, sorted.
    pub fn tangled(&self) -> Vec<String> {
        self.state().tangled.iter().cloned().collect()
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

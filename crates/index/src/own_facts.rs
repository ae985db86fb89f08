//! The facts that binders read in a project too large to keep them all in memory.
//!
//! Each binder has facts decoded for itself, and they are dropped with it. Those that one binder
//! after another asks for, such as a C project's main headers, go to the index instead.

use std::{
    cell::{Cell, OnceCell},
    sync::atomic::{AtomicU8, AtomicUsize, Ordering::Relaxed},
};

use codefathom_link::{OpenFacts, Sources};
use codefathom_model::{Body, FileId, Outline};

use crate::{Error, sources::LazySources};

/// About how many bytes may be decoded for one binder.
const MOST_OWN: usize = 128 << 20;
/// About how many may go to the index.
const MOST_SHARED: usize = 192 << 20;
/// What this many binders have decoded is in demand.
const MANY_BINDERS: u8 = 4;

/// What all the binders of a run have had decoded.
pub(crate) struct Demand {
    /// By file, for how many binders. Both are empty if the index keeps all that is decoded.
    outlines: Vec<AtomicU8>,
    bodies: Vec<AtomicU8>,
    shared_size: AtomicUsize,
}

impl Demand {
    pub fn new(sources: &LazySources) -> Self {
        let count = if sources.keeps_decoded { 0 } else { sources.file_count() };
        let counters = || (0..count).map(|_| AtomicU8::new(0)).collect();
        Self { outlines: counters(), bodies: counters(), shared_size: AtomicUsize::new(0) }
    }
}

/// The facts that are in the index, and those that one binder has had decoded for itself.
pub(crate) struct OwnFacts<'a> {
    sources: &'a LazySources<'a>,
    demand: &'a Demand,
    outlines: Vec<OnceCell<Box<Outline>>>,
    bodies: Vec<OnceCell<Box<Body>>>,
    size: Cell<usize>,
}

impl<'a> OwnFacts<'a> {
    pub fn new(sources: &'a LazySources<'a>, demand: &'a Demand) -> Self {
        let count = demand.outlines.len();
        let (outlines, bodies) = (vec![OnceCell::new(); count], vec![OnceCell::new(); count]);
        Self { sources, demand, outlines, bodies, size: Cell::new(0) }
    }

    pub fn is_full(&self) -> bool {
        self.size.get() > MOST_OWN
    }

    /// Decodes facts into `own`, or has the index `keep` them. `weigh` gives the size of the longest
    /// arrays, which are about two thirds of the whole.
    #[cold]
    fn take_in<'s, T>(
        &self,
        (own, binders): (&'s OnceCell<Box<T>>, &AtomicU8),
        load: impl FnOnce() -> Result<T, Error>,
        keep: impl FnOnce() -> Result<&'s T, Error>,
        weigh: fn(&T) -> usize,
    ) -> &'s T {
        let shared_size = &self.demand.shared_size;
        if binders.fetch_add(1, Relaxed) >= MANY_BINDERS && shared_size.load(Relaxed) < MOST_SHARED
        {
            let facts = self.sources.or_abandon(keep());
            shared_size.fetch_add(weigh(facts) * 3 / 2, Relaxed);
            return facts;
        }
        let facts = self.sources.or_abandon(load());
        self.size.update(|size| size + weigh(&facts) * 3 / 2);
        own.get_or_init(|| Box::new(facts))
    }
}

impl OpenFacts for OwnFacts<'_> {
    fn outline(&self, file: FileId) -> &Outline {
        let (contents, at) = (self.sources.contents, file.index());
        let keep = || contents.outline(file);
        let Some(own) = self.outlines.get(at) else { return self.sources.or_abandon(keep()) };
        let at_hand = own.get().map(Box::as_ref).or_else(|| contents.outline_in_memory(file));
        at_hand.unwrap_or_else(|| {
            let weigh = |outline: &Outline| size_of_val(&*outline.decls);
            self.take_in(
                (own, &self.demand.outlines[at]),
                || contents.load_outline(file),
                keep,
                weigh,
            )
        })
    }

    fn body(&self, file: FileId) -> &Body {
        let (contents, at) = (self.sources.contents, file.index());
        let keep = || contents.body(file);
        let Some(own) = self.bodies.get(at) else { return self.sources.or_abandon(keep()) };
        let at_hand = own.get().map(Box::as_ref).or_else(|| contents.body_in_memory(file));
        at_hand.unwrap_or_else(|| {
            let weigh = |body: &Body| size_of_val(&*body.nodes) + size_of_val(&*body.definitions);
            self.take_in((own, &self.demand.bodies[at]), || contents.load_body(file), keep, weigh)
        })
    }
}

#[cfg(test)]
mod tests {
    use codefathom_languages::ModuleSettings;

    use super::*;
    use crate::{MemoryFiles, MemoryStore, sources::NewContributors};

    #[test]
    fn only_what_many_binders_ask_for_stays_in_the_index() {
        let (files, store) = (MemoryFiles::from_iter([("a.py", "x = 1")]), MemoryStore::default());
        let open = || files.index(&ModuleSettings::default(), &store).unwrap().0;
        let (built, reopened, file) = (open(), open(), FileId::new(0));
        let (listing, none) = (files.listing(), NewContributors::default());
        let sources = LazySources::new(&reopened.contents, &listing.files, &none, false);
        let demand = Demand::new(&sources);
        for earlier in 0..=MANY_BINDERS {
            let facts = OwnFacts::new(&sources, &demand);
            for _ in 0..2 {
                assert_eq!(facts.outline(file), built.contents.outline(file).unwrap());
            }
            let is_kept = reopened.contents.outline_in_memory(file).is_some();
            assert_eq!(is_kept, earlier == MANY_BINDERS);
        }
    }
}

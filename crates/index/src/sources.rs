//! The binder's view of the index. It expects facts to be there, so a failure to load them is noted
//! here and unwinds out of it.

use std::{
    borrow::Cow,
    cell::{Cell, OnceCell},
    panic,
    sync::OnceLock,
};

use codefathom_link::{OpenFacts, Sources};
use codefathom_model::{Body, FileId, Outline};
use rustc_hash::FxHashMap;

use crate::{Entry, Error, contents::Contents, terms::StoredTerm};

/// By topic, the files that contribute to it and that the postings do not yet know to.
pub(crate) type NewContributors = FxHashMap<u64, Vec<FileId>>;

pub(crate) struct LazySources<'a> {
    pub contents: &'a Contents,
    entries: &'a [Entry],
    new_contributors: &'a NewContributors,
    /// Whether what is decoded stays in the index.
    keeps_decoded: bool,
    failure: OnceLock<Error>,
}

impl<'a> LazySources<'a> {
    pub fn new(
        contents: &'a Contents,
        entries: &'a [Entry],
        new_contributors: &'a NewContributors,
        keeps_decoded: bool,
    ) -> Self {
        Self { contents, entries, new_contributors, keeps_decoded, failure: OnceLock::new() }
    }

    pub fn has_failed(&self) -> bool {
        self.failure.get().is_some()
    }

    /// The first failure to load something, if there was one.
    pub fn finish(self) -> Result<(), Error> {
        self.failure.into_inner().map_or(Ok(()), Err)
    }

    #[cold]
    fn abandon(&self, error: Error) -> ! {
        let message = error.to_string();
        // Asking for facts that a file never had is the binder's fault, and fails one file only.
        if !matches!(error, Error::NoFacts(_)) {
            self.failure.get_or_init(|| error);
        }
        panic::resume_unwind(Box::new(message))
    }
}

impl Sources for LazySources<'_> {
    fn file_count(&self) -> usize {
        self.entries.len()
    }

    fn path(&self, file: FileId) -> &str {
        &self.entries[file.index()].info.path
    }

    fn family(&self, file: FileId) -> Option<usize> {
        Some(self.contents.record(file).facts()?.family.into())
    }

    fn is_ambient(&self, file: FileId) -> bool {
        self.contents.record(file).facts().is_some_and(|facts| facts.ambient)
    }

    fn contributors(&self, topic: u64) -> Vec<FileId> {
        let known = self.contents.files_with(StoredTerm::Contributes(topic));
        let mut files = known.unwrap_or_else(|error| self.abandon(error));
        files.extend(self.new_contributors.get(&topic).into_iter().flatten());
        files.sort_unstable();
        files.dedup();
        files
    }

    fn outline(&self, file: FileId) -> Cow<'_, Outline> {
        let outline = match self.keeps_decoded {
            true => self.contents.outline(file).map(Cow::Borrowed),
            false => self.contents.passing_outline(file),
        };
        outline.unwrap_or_else(|error| self.abandon(error))
    }
}

/// The facts that are in memory anyway, and those that one binder has had decoded for itself.
pub(crate) struct OwnFacts<'a> {
    sources: &'a LazySources<'a>,
    /// Both are empty if the index keeps all that is decoded.
    outlines: Vec<OnceCell<Box<Outline>>>,
    bodies: Vec<OnceCell<Box<Body>>>,
    size: Cell<usize>,
}

impl<'a> OwnFacts<'a> {
    /// About how many bytes may be decoded before they are all dropped.
    const LARGEST: usize = 160 << 20;

    pub fn new(sources: &'a LazySources<'a>) -> Self {
        let count = if sources.keeps_decoded { 0 } else { sources.file_count() };
        let (outlines, bodies) = (vec![OnceCell::new(); count], vec![OnceCell::new(); count]);
        Self { sources, outlines, bodies, size: Cell::new(0) }
    }

    pub fn is_full(&self) -> bool {
        self.size.get() > Self::LARGEST
    }

    /// `weigh` gives the size of the longest arrays, which are about two thirds of the whole.
    fn take_in<T>(&self, loaded: Result<T, Error>, weigh: fn(&T) -> usize) -> Box<T> {
        let facts = loaded.unwrap_or_else(|error| self.sources.abandon(error));
        self.size.update(|size| size + weigh(&facts) * 3 / 2);
        Box::new(facts)
    }
}

impl OpenFacts for OwnFacts<'_> {
    fn outline(&self, file: FileId) -> &Outline {
        let contents = self.sources.contents;
        let Some(own) = self.outlines.get(file.index()) else {
            return contents.outline(file).unwrap_or_else(|error| self.sources.abandon(error));
        };
        let load = || self.take_in(contents.load_outline(file), |it| size_of_val(&*it.decls));
        contents.outline_in_memory(file).unwrap_or_else(|| own.get_or_init(load))
    }

    fn body(&self, file: FileId) -> &Body {
        let contents = self.sources.contents;
        let Some(own) = self.bodies.get(file.index()) else {
            return contents.body(file).unwrap_or_else(|error| self.sources.abandon(error));
        };
        let weigh = |body: &Body| size_of_val(&*body.nodes) + size_of_val(&*body.definitions);
        let load = || self.take_in(contents.load_body(file), weigh);
        contents.body_in_memory(file).unwrap_or_else(|| own.get_or_init(load))
    }
}

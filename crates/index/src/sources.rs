//! The binder's view of the index. It expects facts to be there, so a failure to load them is noted
//! here and unwinds out of it.

use std::{
    cell::{Cell, OnceCell},
    panic,
    sync::OnceLock,
};

use codefathom_link::{Bodies, Sources};
use codefathom_model::{Body, FileId, Outline};
use rustc_hash::FxHashMap;

use crate::{Entry, Error, contents::Contents, terms::StoredTerm};

/// By topic, the files that contribute to it and that the postings do not yet know to.
pub(crate) type NewContributors = FxHashMap<u64, Vec<FileId>>;

pub(crate) struct LazySources<'a> {
    pub contents: &'a Contents,
    entries: &'a [Entry],
    /// None if the postings are not to be relied on.
    new_contributors: Option<&'a NewContributors>,
    failure: OnceLock<Error>,
}

impl<'a> LazySources<'a> {
    pub fn new(
        contents: &'a Contents,
        entries: &'a [Entry],
        new_contributors: Option<&'a NewContributors>,
    ) -> Self {
        Self { contents, entries, new_contributors, failure: OnceLock::new() }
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

    fn knows_contributors(&self) -> bool {
        self.new_contributors.is_some()
    }

    fn contributors(&self, topic: u64) -> Vec<FileId> {
        let known = self.contents.files_with(StoredTerm::Contributes(topic));
        let mut files = known.unwrap_or_else(|error| self.abandon(error));
        files.extend(self.new_contributors.and_then(|it| it.get(&topic)).into_iter().flatten());
        files.sort_unstable();
        files.dedup();
        files
    }

    fn outline(&self, file: FileId) -> &Outline {
        self.contents.outline(file).unwrap_or_else(|error| self.abandon(error))
    }
}

/// The bodies that are in memory anyway, and those that one binder has had decoded for itself.
pub(crate) struct OwnBodies<'a> {
    sources: &'a LazySources<'a>,
    decoded: Vec<OnceCell<Box<Body>>>,
    size: Cell<usize>,
}

impl<'a> OwnBodies<'a> {
    /// How many nodes and definitions may be decoded before they are all dropped.
    const LARGEST: usize = 4_000_000;

    /// With `shares`, the index keeps all that is decoded, and this holds nothing.
    pub fn new(sources: &'a LazySources<'a>, shares: bool) -> Self {
        Self {
            sources,
            decoded: vec![OnceCell::new(); if shares { 0 } else { sources.file_count() }],
            size: Cell::new(0),
        }
    }

    pub fn is_full(&self) -> bool {
        self.size.get() > Self::LARGEST
    }
}

impl Bodies for OwnBodies<'_> {
    fn body(&self, file: FileId) -> &Body {
        let contents = self.sources.contents;
        let Some(own) = self.decoded.get(file.index()) else {
            return contents.body(file).unwrap_or_else(|error| self.sources.abandon(error));
        };
        contents.body_in_memory(file).unwrap_or_else(|| {
            own.get_or_init(|| {
                let body =
                    contents.load_body(file).unwrap_or_else(|error| self.sources.abandon(error));
                self.size.set(self.size.get() + body.nodes.len() + body.definitions.len());
                Box::new(body)
            })
        })
    }
}

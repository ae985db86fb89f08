//! The binder's view of the index. It expects facts to be there, so a failure to load them is noted
//! here and unwinds out of it.

use std::{borrow::Cow, panic, sync::OnceLock};

use codefathom_link::{LookUps, Sources};
use codefathom_model::{FileId, Outline};
use rustc_hash::FxHashMap;

use crate::{Entry, Error, contents::Contents, terms::StoredTerm};

/// By topic, the files that contribute to it and that the postings do not yet know to.
pub(crate) type NewContributors = FxHashMap<u64, Vec<FileId>>;

pub(crate) struct LazySources<'a> {
    pub contents: &'a Contents,
    entries: &'a [Entry],
    new_contributors: &'a NewContributors,
    /// Whether all that is decoded stays in the index.
    pub keeps_decoded: bool,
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

    #[inline]
    pub fn or_abandon<T>(&self, loaded: Result<T, Error>) -> T {
        loaded.unwrap_or_else(|error| self.abandon(error))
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
        let mut files = self.or_abandon(known);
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
        self.or_abandon(outline)
    }

    fn look_ups(&self, file: FileId) -> &LookUps {
        self.contents.look_ups(file)
    }
}

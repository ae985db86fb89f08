//! A snapshot's list of files. Most edits change nothing in it, so the next snapshot shares it.

use std::{ptr, sync::Arc};

use codefathom_model::FileId;

use crate::{Entry, FileInfo, records::Records};

#[derive(Clone)]
pub(crate) struct FileList {
    pub infos: Arc<[FileInfo]>,
    pub with_facts: usize,
    pub declined: usize,
    /// What it was made from.
    records: Records,
}

impl FileList {
    /// `entries`, with what reading them has shown. `previous` must [match](Self::matches) them.
    pub fn new(entries: &[Entry], records: &Records, previous: Option<&Self>) -> Self {
        let verdict = |file: FileId| {
            let entry = &entries[file.index()];
            match &records[file].source {
                Some(source) => (entry.role(source.generated), source.declined()),
                None => (entry.info.role, entry.info.declined.as_ref()),
            }
        };
        let holds = |info: &FileInfo, file| (info.role, info.declined.as_ref()) == verdict(file);
        if let Some(previous) = previous
            && records.unshared(&previous.records).all(|it| holds(&previous.infos[it.index()], it))
        {
            return Self { records: records.clone(), ..previous.clone() };
        }
        let infos = entries.iter().enumerate().map(|(position, entry)| {
            let (role, declined) = verdict(FileId::new(position));
            FileInfo { role, declined: declined.cloned(), ..entry.info.clone() }
        });
        let infos: Arc<[FileInfo]> = infos.collect();
        let with_facts = infos.iter().filter(|it| it.has_facts()).count();
        let declined = infos.iter().filter(|it| it.declined.is_some()).count();
        Self { infos, with_facts, declined, records: records.clone() }
    }

    /// Whether `entries` are surely the same files, in the same languages. Paths are compared by
    /// where they are stored, so those of another walk never match.
    pub fn matches(&self, entries: &[Entry]) -> bool {
        let is_same = |(own, Entry { info, .. }): (&FileInfo, &Entry)| {
            Arc::ptr_eq(&own.path, &info.path)
                && own.language.map(ptr::from_ref) == info.language.map(ptr::from_ref)
                // Of a file without a language, no record would show a change.
                && (own.language.is_some() || own.declined == info.declined)
        };
        self.infos.len() == entries.len() && self.infos.iter().zip(entries).all(is_same)
    }
}

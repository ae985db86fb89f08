//! Reading one file and, if it has changed, parsing it and storing its facts.

use codefathom_model::{Facts, SkipCause};
use xxhash_rust::xxh3::xxh3_64;

use crate::{
    Entry, Error, FileInfo, Files, Part, Store, contain, decode,
    manifest::{Linked, Source, StoredFacts},
    role,
    store::Blob,
};

/// What reading a file has shown.
pub(crate) enum Reading {
    /// Its content is what was indexed.
    Same,
    /// It is new or different, and has these facts if it could be parsed and they are kept.
    Fresh(Source, Option<Box<Facts>>),
}

/// One worker's buffers.
#[derive(Default)]
pub(crate) struct Reader {
    /// Whether facts are handed on, and not only stored.
    pub keeps_facts: bool,
    content: Vec<u8>,
    encoded: Vec<u8>,
}

impl Reader {
    /// Reads the file, and tells its hash.
    pub fn load(&mut self, files: &dyn Files, entry: &Entry) -> Result<u64, SkipCause> {
        if let Some(cause) = &entry.info.declined {
            return Err(cause.clone());
        }
        match files.read(&entry.info.path, entry.size, &mut self.content) {
            Ok(()) => Ok(xxh3_64(&self.content)),
            Err(error) => Err(SkipCause::Failed(error.to_string())),
        }
    }

    pub fn read(
        &mut self,
        files: &dyn Files,
        store: &dyn Store,
        entry: &Entry,
        old: Option<&Source>,
        on_change: &dyn Fn(usize),
    ) -> Result<Reading, Error> {
        let hash = match self.load(files, entry) {
            Ok(hash) if old.is_some_and(|old| old.hash == Some(hash)) => return Ok(Reading::Same),
            Ok(hash) => hash,
            Err(cause) => {
                // Without a stamp it is tried again next time, as the failure may pass.
                let new = Source { stamp: None, hash: None, generated: false, facts: Err(cause) };
                return Ok(if old == Some(&new) {
                    Reading::Same
                } else {
                    Reading::Fresh(new, None)
                });
            }
        };
        entry.info.language.iter().for_each(|language| on_change(language.family()));
        files.attend(&entry.info.path);
        let (generated, parsed) = self.parse(entry);
        let (stored, facts) = match parsed {
            Ok(facts) => {
                (Ok(self.store(store, entry, &facts)?), self.keeps_facts.then(|| Box::new(facts)))
            }
            Err(cause) => (Err(cause), None),
        };
        let (stamp, hash) = (entry.stamp_for(store), Some(hash));
        Ok(Reading::Fresh(Source { stamp, hash, generated, facts: stored }, facts))
    }

    /// Whether the loaded file is marked as generated, and its facts.
    fn parse(&self, entry: &Entry) -> (bool, Result<Facts, SkipCause>) {
        let (Some(language), Some(text)) = (entry.info.language, decode(&self.content)) else {
            return (false, Err(SkipCause::Binary));
        };
        let facts = contain(|| language.extract(&entry.info.path, &text))
            .unwrap_or_else(|message| Err(SkipCause::Failed(message)));
        (role::has_generated_marker(&text), facts)
    }

    fn store(
        &mut self,
        store: &dyn Store,
        entry: &Entry,
        facts: &Facts,
    ) -> Result<StoredFacts, Error> {
        let buffer = &mut self.encoded;
        Ok(StoredFacts {
            outline: Blob::pack(store, Part::Outline, &facts.outline, buffer)?,
            body: Blob::pack(store, Part::Body, &facts.body, buffer)?,
            family: entry.info.language.map_or(0, |it| it.family() as u8),
            ambient: !facts.outline.ambient.is_empty(),
            linked: Linked::default(),
        })
    }
}

/// What an index would say of one file, without building one. Call it on one of the
/// [`workers`](crate::workers).
pub fn inspect(files: &dyn Files, entry: Entry) -> FileInfo {
    if entry.info.language.is_none() {
        return entry.info;
    }
    let mut reader = Reader::default();
    let (generated, facts) = match reader.load(files, &entry) {
        Ok(_) => reader.parse(&entry),
        Err(cause) => (false, Err(cause)),
    };
    FileInfo { role: entry.role(generated), declined: facts.err(), ..entry.info }
}

//! Linking files on all workers, and storing their links.

use std::{
    cell::{Cell, OnceCell},
    panic,
    sync::OnceLock,
};

use codefathom_link::{Binder, Bodies, Family, Program, Sources};
use codefathom_model::{Body, FileId, Links, Outline};
use rayon::prelude::*;

use crate::{
    Entry, Error, Part, contain,
    index::Contents,
    manifest::StoredLinks,
    pipeline::Meter,
    store::{Blob, serialize},
    terms,
    workers::Queue,
};

/// Neighbouring files tend to need the same types, so a binder takes up to this many in a row.
const LONGEST_RUN: usize = 32;

/// A binder is replaced once the bodies decoded for it are this large.
const MOST_OWN_NODES: usize = 4_000_000;

/// The files whose links may differ now that `changed`, which is sorted, have other facts.
pub(crate) fn affected(contents: &Contents, changed: &[FileId]) -> Result<Vec<FileId>, Error> {
    let is_changed = |file: &FileId| changed.binary_search(file).is_ok();
    let parsed: Vec<_> = contents.parsed().collect();
    let affected = parsed.into_par_iter().map(|(file, facts)| {
        // What a failed attempt read is not known.
        let done = matches!(facts.links, StoredLinks::Done { .. });
        Ok((!done || contents.links(file)?.reads.iter().any(is_changed)).then_some(file))
    });
    affected.filter_map(Result::transpose).collect()
}

/// One run of the binders.
pub(crate) struct Linker<'a> {
    pub entries: &'a [Entry],
    pub families: &'a [Family],
    pub meter: Meter<'a>,
    pub keeps_links: bool,
    pub leak: bool,
}

impl Linker<'_> {
    /// Replaces the links of `files`.
    pub fn link(&self, contents: &mut Contents, files: &[FileId]) -> Result<(), Error> {
        for facts in files.iter().filter_map(|&file| contents.record(file).facts()) {
            facts.links.remove(&*contents.store)?;
        }
        let sources = LazySources { contents, entries: self.entries, failure: OnceLock::new() };
        let linked = {
            let program = Program::new(&sources, self.families);
            Queue::share(files, |queue| self.work(&program, &sources, queue))?
        };
        if let Some(error) = sources.failure.into_inner() {
            return Err(error);
        }
        for (file, stored, links) in linked {
            contents.keep_links(file, links);
            if let Some(facts) = contents.manifest.records[file.index()].facts_mut() {
                facts.links = stored;
            }
        }
        Ok(())
    }

    fn work(
        &self,
        program: &Program,
        sources: &LazySources,
        queue: &Queue<FileId>,
    ) -> Result<Vec<Linked>, Error> {
        let store = &*sources.contents.store;
        let mut files =
            queue.take(LONGEST_RUN).take_while(|_| sources.failure.get().is_none()).peekable();
        let (mut buffer, mut linked) = (Vec::new(), Vec::new());
        while files.peek().is_some() {
            let bodies = OwnBodies::new(sources);
            let mut binder = Binder::new(program, &bodies);
            for &file in files.by_ref() {
                let attempt = contain(|| {
                    let links = binder.link(file);
                    terms::encode(sources, bodies.body(file), file, &links, &mut buffer);
                    links
                });
                self.meter.advance();
                let links = match attempt {
                    Ok(links) => links,
                    Err(message) => {
                        // The binder may have stopped halfway through changing what it knows.
                        linked.push((file, StoredLinks::Failed(message), None));
                        break;
                    }
                };
                let terms = Blob::write(store, Part::Terms, &buffer)?;
                let blob = Blob::write(store, Part::Links, serialize(&links, &mut buffer)?)?;
                linked.push((
                    file,
                    StoredLinks::Done { links: blob, terms },
                    self.keeps_links.then_some(links),
                ));
                if binder.is_full() || bodies.nodes.get() > MOST_OWN_NODES {
                    break;
                }
            }
            if self.leak && files.peek().is_none() {
                std::mem::forget(binder);
            }
        }
        Ok(linked)
    }
}

type Linked = (FileId, StoredLinks, Option<Links>);

/// The bodies that are in memory anyway, and those that one binder has had decoded for itself.
struct OwnBodies<'a> {
    sources: &'a LazySources<'a>,
    decoded: Vec<OnceCell<Box<Body>>>,
    nodes: Cell<usize>,
}

impl<'a> OwnBodies<'a> {
    fn new(sources: &'a LazySources<'a>) -> Self {
        Self { sources, decoded: vec![OnceCell::new(); sources.file_count()], nodes: Cell::new(0) }
    }
}

impl Bodies for OwnBodies<'_> {
    fn body(&self, file: FileId) -> &Body {
        let contents = self.sources.contents;
        contents.body_in_memory(file).unwrap_or_else(|| {
            self.decoded[file.index()].get_or_init(|| {
                let body =
                    contents.load_body(file).unwrap_or_else(|error| self.sources.abandon(error));
                self.nodes.set(self.nodes.get() + body.nodes.len() + body.definitions.len());
                body
            })
        })
    }
}

/// The binder's view of the index. It expects facts to be there, so a failure to load them is noted
/// here and unwinds out of it.
struct LazySources<'a> {
    contents: &'a Contents,
    entries: &'a [Entry],
    failure: OnceLock<Error>,
}

impl LazySources<'_> {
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

    fn family(&self, file: FileId) -> Option<usize> {
        self.contents.record(file).facts()?;
        Some(self.entries[file.index()].info.language?.family)
    }

    fn is_ambient(&self, file: FileId) -> bool {
        self.contents.record(file).facts().is_some_and(|facts| facts.ambient)
    }

    fn outline(&self, file: FileId) -> &Outline {
        self.contents.outline(file).unwrap_or_else(|error| self.abandon(error))
    }
}

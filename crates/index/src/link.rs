//! Linking files on all workers, and storing their links and terms.

use codefathom_link::{Binder, Family, OpenFacts, Program};
use codefathom_model::{FileId, Links, SkipCause};

use crate::{
    Entry, Error, Files, Part, contain,
    contents::Contents,
    manifest::{StoredLinks, StoredTerms},
    numbering::lasting,
    own_facts::{Demand, OwnFacts},
    postings::Posting,
    progress::Meter,
    sources::{LazySources, NewContributors},
    store::Blob,
    terms::Terms,
    workers::Queue,
};

/// Neighbouring files tend to need the same types, so a binder takes up to this many in a row.
const LONGEST_RUN: usize = 32;

/// One run of the binders.
pub(crate) struct Linker<'a> {
    pub files: &'a dyn Files,
    pub entries: &'a [Entry],
    pub families: &'a [Family],
    pub new_contributors: &'a NewContributors,
    /// Whether the postings are wrong, or so many files are linked that all contributions are best
    /// gathered anew.
    pub gathers: bool,
    pub meter: Meter<'a>,
    /// Whether the links that are stored, and all facts that are decoded, stay in memory.
    pub keeps_decoded: bool,
    pub leak: bool,
}

/// What came of linking one file.
struct Done {
    file: FileId,
    stored: StoredLinks,
    links: Option<Links>,
    resolution: u64,
    postings: Vec<Posting>,
}

impl Linker<'_> {
    /// Replaces the links and terms of `files`.
    pub fn link(&self, contents: &mut Contents, files: &[FileId]) -> Result<(), Error> {
        let sources =
            LazySources::new(contents, self.entries, self.new_contributors, self.keeps_decoded);
        let mut program = Program::new(&sources, self.families);
        if self.gathers {
            program.gather();
        }
        let demand = Demand::new(&sources);
        let all = Queue::share(files, |queue| self.work(&program, &sources, &demand, queue))?;
        drop(program);
        sources.finish()?;

        let mut added = Vec::with_capacity(all.len());
        for Done { file, stored, links, resolution, postings } in all {
            contents.replace_links(file, links);
            if let Some(linked) = contents.manifest.linked_mut(file) {
                linked.remove(&*contents.store)?;
                (linked.links, linked.terms, linked.resolution) =
                    (stored, StoredTerms::Nowhere, resolution);
            }
            added.push((file, postings));
        }
        let Contents { postings, manifest, numbering, store, .. } = contents;
        let outcome = postings.add(added, manifest, numbering, &**store);
        contents.checked(outcome)
    }

    fn work(
        &self,
        program: &Program,
        sources: &LazySources,
        demand: &Demand,
        queue: &Queue<FileId>,
    ) -> Result<Vec<Done>, Error> {
        let mut files = queue.take(LONGEST_RUN).take_while(|_| !sources.has_failed()).peekable();
        let (mut buffer, mut all) = (Vec::new(), Vec::new());
        while files.peek().is_some() {
            let facts = OwnFacts::new(sources, demand);
            let mut binder = Binder::new(program, &facts);
            for &file in files.by_ref() {
                self.files.attend(&self.entries[file.index()].info.path);
                let mut done = attempt(file, program, sources, &mut binder, &facts);
                if let Some(links) = done.links.take() {
                    (done.stored, done.links) = self.store(links, sources.contents, &mut buffer)?;
                }
                // After a panic the binder may have stopped halfway through changing what it knows.
                let is_spent = matches!(done.stored, StoredLinks::Failed(_))
                    || binder.is_full()
                    || facts.is_full();
                all.push(done);
                self.meter.advance();
                if is_spent {
                    break;
                }
            }
            if self.leak && files.peek().is_none() {
                std::mem::forget(binder);
                std::mem::forget(facts);
            }
        }
        Ok(all)
    }

    fn store(
        &self,
        mut links: Links,
        contents: &Contents,
        buffer: &mut Vec<u8>,
    ) -> Result<(StoredLinks, Option<Links>), Error> {
        let kept = self.keeps_decoded.then(|| links.clone());
        links.retarget(|symbol| Some(lasting(&contents.manifest, symbol)));
        let row = Blob::pack(&*contents.store, Part::Links, &links, buffer)?;
        Ok((StoredLinks::Done(row), kept))
    }
}

/// Links `file`. A panic is its own failure, and leaves it the terms that follow from its facts.
fn attempt(
    file: FileId,
    program: &Program,
    sources: &LazySources,
    binder: &mut Binder,
    facts: &OwnFacts,
) -> Done {
    let (manifest, mut terms) = (&sources.contents.manifest, None);
    let outcome = contain(|| {
        let outline = facts.outline(file);
        let terms = terms.insert(Terms::of_facts(program, outline, manifest, file));
        let resolution = program.resolution(file, outline, |it| manifest.records[it].slot.0);
        let (links, reads) = binder.link(file)?;
        terms.add_links(facts.body(file), &links, &reads);
        Ok((links, resolution))
    });
    let mut postings = terms.map(|it| it.postings).unwrap_or_default();
    postings.shrink_to_fit();
    match outcome.unwrap_or_else(|message| Err(SkipCause::Failed(message))) {
        Ok((links, resolution)) => {
            Done { file, stored: StoredLinks::Pending, links: Some(links), resolution, postings }
        }
        Err(cause) => {
            Done { file, stored: StoredLinks::Failed(cause), links: None, resolution: 0, postings }
        }
    }
}

//! Bringing a store up to date: which files are read, parsed and linked.

use std::{
    cmp::Reverse,
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering::Relaxed},
    },
};

use codefathom_languages::ModuleSettings;
use codefathom_model::FileId;

use crate::{
    Entry, Error, Files, Index, Listing, Snapshot, Store,
    configs::Resolver,
    extract::{Reader, Reading},
    index::Contents,
    link::{self, Linker},
    manifest::{Manifest, Record, Resolution, align},
    workers::Queue,
};

/// With more bytes of source than this, what is stored is not also kept in memory.
const MOST_KEPT_SOURCE: u64 = 32 << 20;

/// What a run did. Files without a language count too, but are never seen to change.
#[derive(Debug, Default, Clone, PartialEq, Eq)]
pub struct Report {
    /// Whether it started from nothing.
    pub cold: bool,
    /// How many files are new.
    pub added: usize,
    /// How many have other content.
    pub changed: usize,
    /// How many are gone.
    pub removed: usize,
    /// How many are as they were.
    pub unchanged: usize,
    /// How many files and folders the walk left out, plus the files that were declined.
    pub skipped: usize,
    /// The files whose facts were extracted, in order.
    pub parsed: Vec<FileId>,
    /// The files that were linked, in order.
    pub relinked: Vec<FileId>,
    /// What the user should be told.
    pub notes: Vec<String>,
}

/// How far a run has come.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Progress {
    /// What it is doing.
    pub phase: Phase,
    /// How many files the phase has finished.
    pub done: usize,
    /// How many it has in all.
    pub total: usize,
}

/// A stage of a run.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Phase {
    /// Reading and parsing.
    Parse,
    /// Linking.
    Link,
}

/// Counts the files of one phase.
pub(crate) struct Meter<'a> {
    listener: &'a (dyn Fn(Progress) + Sync),
    phase: Phase,
    done: AtomicUsize,
    total: usize,
}

impl Meter<'_> {
    pub fn advance(&self) {
        let done = self.done.fetch_add(1, Relaxed) + 1;
        (self.listener)(Progress { phase: self.phase, done, total: self.total });
    }
}

/// The inputs of a run, apart from the listing and the store.
pub struct Pipeline<'a> {
    /// The content of the files.
    pub files: Arc<dyn Files>,
    /// How modules are found.
    pub settings: &'a ModuleSettings,
    /// Called on the workers after each file.
    pub progress: &'a (dyn Fn(Progress) + Sync),
    /// Whether to skip freeing working memory, because the process is about to end.
    pub leak: bool,
}

/// What a run has found so far.
#[derive(Default)]
struct Changes {
    report: Report,
    /// Whether something changed that any file's links may depend on without having read it.
    relink_all: bool,
    /// Whether the manifest differs from the stored one, if only in a stamp.
    dirty: bool,
}

impl Pipeline<'_> {
    /// Makes `store` an index of `listing`. Call it on one of the [`workers`](crate::workers).
    pub fn run(&self, listing: Listing, store: Box<dyn Store>) -> Result<(Index, Report), Error> {
        let entries = &listing.files[..];
        let mut changes = Changes::default();
        let (mut contents, is_new) = self.carry_over(entries, store, &mut changes)?;

        // Setting up module look-up is work for one thread, so it runs beside the parsing.
        let set_up = || Resolver::new(&self.files, entries, self.settings);
        let will_link = changes.relink_all;
        let (resolver, readings) =
            rayon::join(|| will_link.then(set_up), || self.read(entries, &contents));
        for (file, reading) in readings? {
            changes.apply(
                &mut contents,
                file,
                &entries[file.index()],
                is_new[file.index()],
                reading,
            )?;
        }

        let Changes { mut report, relink_all, dirty } = changes;
        report.parsed.sort_unstable();
        if relink_all {
            let module_roots = self.settings.module_roots.clone();
            contents.manifest.resolution = Resolution { module_roots, ..Resolution::default() };
            report.relinked = contents.parsed().map(|(file, _)| file).collect();
        } else if !report.parsed.is_empty() {
            report.relinked = link::affected(&contents, &report.parsed)?;
        }
        if relink_all || !report.relinked.is_empty() {
            let resolver = resolver.unwrap_or_else(set_up);
            let meter = self.meter(Phase::Link, report.relinked.len());
            let keeps_links =
                report.relinked.iter().map(|it| entries[it.index()].size).sum::<u64>()
                    <= MOST_KEPT_SOURCE;
            let linker = Linker {
                entries,
                families: &resolver.families,
                meter,
                keeps_links,
                leak: self.leak,
            };
            linker.link(&mut contents, &report.relinked)?;
            resolver.record(&mut contents.manifest.resolution);
            if self.leak {
                std::mem::forget(resolver);
            }
        }
        if dirty || relink_all {
            contents.manifest.commit(&*contents.store)?;
        }

        report.unchanged = entries.len() - report.added - report.changed;
        let index = Index::new(contents, Arc::clone(&self.files), listing);
        let declined = index.files().iter().filter(|file| file.declined.is_some());
        report.skipped = index.skipped().len() + declined.count();
        Ok((index, report))
    }

    /// The stored index with one record for each of `entries`, and which of those are new.
    fn carry_over(
        &self,
        entries: &[Entry],
        store: Box<dyn Store>,
        changes: &mut Changes,
    ) -> Result<(Contents, Vec<bool>), Error> {
        let report = &mut changes.report;
        let stored = Manifest::load(&*store)?;
        report.cold = stored.is_none();
        let Manifest { records, resolution } = stored.unwrap_or_default();
        let (paired, removed) = align(records, entries);
        for facts in removed.iter().filter_map(Record::facts) {
            facts.remove(&*store)?;
        }
        let is_new: Vec<bool> = paired.iter().map(Option::is_none).collect();
        report.added = is_new.iter().filter(|&&new| new).count();
        report.removed = removed.len();
        changes.relink_all = report.cold
            || report.added + report.removed > 0
            || resolution.module_roots != self.settings.module_roots
            || !resolution.changed_configs(&*self.files).is_empty();

        let records = paired.into_iter().zip(entries).map(|(old, entry)| {
            old.unwrap_or_else(|| Record { path: String::from(&*entry.info.path), source: None })
        });
        Ok((Contents::new(store, Manifest { records: records.collect(), resolution }), is_new))
    }

    /// Reads the files that may have changed, and parses those that have.
    fn read(
        &self,
        entries: &[Entry],
        contents: &Contents,
    ) -> Result<Vec<(FileId, Reading)>, Error> {
        let mut suspects: Vec<_> = (entries.iter().zip(&contents.manifest.records).enumerate())
            .filter(|(_, (entry, _))| entry.info.language.is_some())
            .map(|(index, (entry, record))| (FileId::new(index), entry, record.source.as_ref()))
            .filter(|(_, entry, old)| !old.is_some_and(|old| old.is_current(entry)))
            .collect();
        // A big file taken last would leave the other workers idle.
        suspects.sort_unstable_by_key(|&(file, entry, _)| (Reverse(entry.size), file));
        let keeps_facts = suspects.iter().map(|it| it.1.size).sum::<u64>() <= MOST_KEPT_SOURCE;
        let meter = self.meter(Phase::Parse, suspects.len());
        Queue::share(&suspects, |queue| {
            let mut reader = Reader::default();
            reader.keeps_facts = keeps_facts;
            let readings = queue.take(1).map(|&(file, entry, old)| {
                let reading = reader.read(&*self.files, &*contents.store, entry, old)?;
                meter.advance();
                Ok((file, reading))
            });
            readings.collect()
        })
    }

    fn meter(&self, phase: Phase, total: usize) -> Meter<'_> {
        Meter { listener: self.progress, phase, done: AtomicUsize::new(0), total }
    }
}

impl Changes {
    /// Enters what reading `file` has shown.
    fn apply(
        &mut self,
        contents: &mut Contents,
        file: FileId,
        entry: &Entry,
        is_new: bool,
        reading: Reading,
    ) -> Result<(), Error> {
        let record = &mut contents.manifest.records[file.index()];
        let Reading::Fresh(source, facts) = reading else {
            // A new stamp that can be trusted saves reading the file next time.
            let read = record.source.as_mut().filter(|source| source.hash.is_some());
            if let Some(source) = read.filter(|_| entry.stamp.is_some()) {
                source.stamp = entry.stamp;
                self.dirty = true;
            }
            return Ok(());
        };
        let before = record.facts().map(|facts| facts.ambient);
        let after = source.facts.as_ref().ok().map(|facts| facts.ambient);
        self.relink_all |= before != after || after == Some(true);
        self.dirty = true;
        self.report.changed += usize::from(!is_new);
        if let Some(old) = record.facts() {
            old.remove(&*contents.store)?;
        }
        self.report.parsed.extend(after.map(|_| file));
        record.source = Some(source);
        if let Some(facts) = facts {
            contents.keep_facts(file, *facts);
        }
        Ok(())
    }
}

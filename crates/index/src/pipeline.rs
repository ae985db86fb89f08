//! Bringing a store up to date: which files are read, parsed and linked.

use std::{
    cmp::Reverse,
    sync::{
        Arc, OnceLock,
        atomic::{AtomicU64, Ordering::Relaxed},
    },
};

use codefathom_languages::ModuleSettings;
use codefathom_model::FileId;

use crate::{
    Entry, Error, Files, Index, Listing, Store,
    affected::{self, Changes, Edit, Plan},
    configs::Resolver,
    contents::Contents,
    extract::{Reader, Reading},
    file_list::FileList,
    link::Linker,
    manifest::{Manifest, Record},
    numbering::Slot,
    progress::{Meter, Phase, Progress},
    workers::Queue,
};

/// Up to this many files are never a large share of a project.
const FEW_FILES: usize = 64;

/// With more bytes of source than this, only what is [in demand](crate::own_facts) stays in memory.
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

/// The inputs of a run, apart from the listing and the store.
pub struct Pipeline<'a> {
    /// The content of the files.
    pub files: Arc<dyn Files>,
    /// How modules are found.
    pub settings: &'a ModuleSettings,
    /// Called on the workers after each file.
    pub progress: &'a (dyn Fn(Progress) + Sync),
    /// An earlier snapshot. If the store is as that left it, what it decoded is used again.
    pub previous: Option<&'a Index>,
    /// Whether to skip freeing working memory, because the process is about to end.
    pub leak: bool,
}

/// A run in progress.
struct Run<'a> {
    entries: &'a [Entry],
    contents: Contents,
    changes: Changes,
    report: Report,
    /// Whether the manifest differs from the stored one, if only in a stamp.
    dirty: bool,
}

impl Pipeline<'_> {
    /// Makes `store` an index of `listing`. Call it on one of the [`workers`](crate::workers).
    pub fn run(&self, listing: &Listing, store: Box<dyn Store>) -> Result<(Index, Report), Error> {
        let entries = &listing.files[..];
        let alike = self.previous.map(|it| &it.files).filter(|it| it.matches(entries));
        let mut run = self.carry_over(entries, store, alike.is_some())?;
        let is_reset = run.report.cold
            || run.contents.manifest.head.resolution.module_roots != self.settings.module_roots;
        let has_new_tree =
            is_reset || !run.changes.paths.is_empty() || !run.changes.configs.is_empty();

        // Setting up module look-up and a prelude is work for one thread, so it runs beside parsing.
        let recorded = &run.contents.manifest.head.resolution;
        let holds = |it: &Arc<Resolver>| !has_new_tree && !it.is_outdated(recorded, &*self.files);
        let kept = run.contents.resolver.take().filter(holds);
        if kept.is_none() {
            run.contents.forget_look_ups();
        }
        let cell = kept.map(OnceLock::from).unwrap_or_default();
        let resolver =
            || cell.get_or_init(|| Arc::new(Resolver::new(&self.files, entries, self.settings)));
        let families_seen = AtomicU64::new(0);
        let (_, readings) = rayon::scope(|scope| {
            let on_change = |family: usize| {
                if families_seen.fetch_or(1 << family, Relaxed) & 1 << family == 0 {
                    scope.spawn(move |_| _ = resolver().families[family].rules.prelude(0));
                }
            };
            rayon::join(
                || has_new_tree.then(resolver),
                || self.read(entries, &run.contents, &on_change),
            )
        });
        for (file, reading) in readings? {
            run.enter(file, reading);
        }
        if has_new_tree || !run.changes.edits.is_empty() {
            self.relink(&mut run, resolver(), is_reset)?;
        }
        run.contents.resolver = cell.into_inner();

        let Run { mut contents, mut report, dirty, .. } = run;
        if dirty || has_new_tree {
            contents.manifest.commit(&*contents.store)?;
        }
        report.parsed.sort_unstable();
        report.unchanged = entries.len() - report.added - report.changed;
        let files = FileList::new(entries, &contents.manifest.records, alike);
        let index = Index::new(contents, Arc::clone(&self.files), files, listing.skipped.clone());
        report.skipped = index.left_out();
        Ok((index, report))
    }

    /// The stored index with one record for each of `entries`. `is_alike` says that the previous
    /// snapshot lists just those.
    fn carry_over<'e>(
        &self,
        entries: &'e [Entry],
        store: Box<dyn Store>,
        is_alike: bool,
    ) -> Result<Run<'e>, Error> {
        let previous = self.previous.map(|it| &it.contents);
        let stored = Manifest::load(&*store, previous.map(|it| &it.manifest))?;
        let mut report = Report { cold: stored.is_none(), ..Report::default() };
        let (mut manifest, mut changes) = (stored.unwrap_or_default(), Changes::default());
        let previous =
            previous.filter(|it| !report.cold && it.manifest.checksum == manifest.checksum);
        if previous.is_none() || !is_alike {
            relist(&mut manifest, entries, &mut changes, &mut report)?;
        }
        let configs = manifest.head.resolution.changed_configs(&*self.files);
        changes.configs = configs.into_iter().map(String::from).collect();

        let contents = match previous {
            Some(previous) => previous.successor(store, manifest, changes.paths.is_empty()),
            None => Contents::new(store, manifest),
        };
        Ok(Run { entries, contents, changes, report, dirty: false })
    }

    /// Links what the changes can affect, or everything, and removes the rows that they outdate.
    fn relink(&self, run: &mut Run, resolver: &Resolver, is_reset: bool) -> Result<(), Error> {
        let Run { entries, contents, changes, report, .. } = run;
        let families = &resolver.families[..];
        let all = || entries.iter().filter(|entry| entry.info.has_facts()).count();
        let is_most = |count: usize| count > FEW_FILES && count > all() / 4;
        let plan = match is_reset || is_most(changes.edits.len()) {
            true => Plan::for_all(contents),
            false => affected::plan(changes, contents, entries, families)?,
        };
        for (file, renumbering) in plan.renumberings {
            contents.renumber(file, renumbering)?;
        }
        report.relinked = Vec::from_iter(plan.files);
        let size: u64 = report.relinked.iter().map(|it| entries[it.index()].size).sum();
        let linker = Linker {
            files: &*self.files,
            entries,
            families,
            new_contributors: &plan.new_contributors,
            gathers: is_reset
                || plan.regroups
                || is_most(report.relinked.len().max(changes.edits.len())),
            meter: Meter::new(self.progress, Phase::Link, report.relinked.len()),
            keeps_decoded: size <= MOST_KEPT_SOURCE,
            leak: self.leak,
        };
        linker.link(contents, &report.relinked)?;

        for edit in &changes.edits {
            let Some(old) = &edit.old else { continue };
            old.remove(&*contents.store)?;
            if contents
                .numbering
                .file(edit.slot)
                .and_then(|it| contents.record(it).facts())
                .is_none()
            {
                old.linked.remove(&*contents.store)?;
            }
        }
        let resolution = &mut contents.manifest.head.resolution;
        resolution.module_roots.clone_from(&self.settings.module_roots);
        resolution.configs.retain(|path, _| !is_reset && !changes.configs.contains(path));
        resolver.record(resolution);
        Ok(())
    }

    /// Reads the files that may have changed, and parses those that have, after telling `on_change`
    /// their family.
    fn read(
        &self,
        entries: &[Entry],
        contents: &Contents,
        on_change: &(dyn Fn(usize) + Sync),
    ) -> Result<Vec<(FileId, Reading)>, Error> {
        let (records, store) = (contents.manifest.records.iter(), &*contents.store);
        let mut suspects: Vec<_> = (entries.iter().zip(records).enumerate())
            .filter(|(_, (entry, _))| entry.info.language.is_some())
            .map(|(index, (entry, record))| (FileId::new(index), entry, record.source.as_ref()))
            .filter(|(_, entry, old)| !old.is_some_and(|old| old.is_current(entry, store)))
            .collect();
        // A big file taken last would leave the other workers idle.
        suspects.sort_unstable_by_key(|&(file, entry, _)| (Reverse(entry.size), file));
        let keeps_facts = suspects.iter().map(|it| it.1.size).sum::<u64>() <= MOST_KEPT_SOURCE;
        let meter = Meter::new(self.progress, Phase::Parse, suspects.len());
        Queue::share(&suspects, |queue| {
            let mut reader = Reader::default();
            reader.keeps_facts = keeps_facts;
            let readings = queue.take(1).map(|&(file, entry, old)| {
                let reading = reader.read(&*self.files, store, entry, old, on_change)?;
                meter.advance();
                Ok((file, reading))
            });
            readings.collect()
        })
    }
}

/// Gives `manifest` one record for each of `entries`, and notes the files that came or went.
fn relist(
    manifest: &mut Manifest,
    entries: &[Entry],
    changes: &mut Changes,
    report: &mut Report,
) -> Result<(), Error> {
    let (paired, removed) = manifest.records.align(entries);
    (report.added, report.removed) =
        (paired.iter().filter(|it| it.is_none()).count(), removed.len());
    if report.added + report.removed == 0 {
        return Ok(());
    }
    for record in removed {
        changes.edits.extend(record.facts().map(|old| Edit::of(record, old.clone())));
        changes.paths.push(record.path.clone());
    }
    let slots = &mut manifest.head.slots;
    let record_for = |(old, entry): (Option<&Record>, &Entry)| {
        old.cloned().unwrap_or_else(|| {
            let path = String::from(&*entry.info.path);
            changes.paths.extend((!report.cold).then(|| path.clone()));
            *slots += 1;
            Record { path, slot: Slot(*slots - 1), source: None }
        })
    };
    manifest.records = paired.into_iter().zip(entries).map(record_for).collect();
    changes.paths.sort_unstable();
    if manifest.head.slots > 1 << Slot::BITS {
        return Err(Error::Damaged("it has held too many paths".into()));
    }
    Ok(())
}

impl Run<'_> {
    /// Enters what reading `file` has shown.
    fn enter(&mut self, file: FileId, reading: Reading) {
        let stamp = self.entries[file.index()].stamp_for(&*self.contents.store);
        let record = self.contents.manifest.records.get_mut(file);
        let Reading::Fresh(mut source, facts) = reading else {
            // A new stamp that can be trusted saves reading the file next time.
            if let Some(source) =
                record.source.as_mut().filter(|it| it.hash.is_some() && stamp.is_some())
            {
                source.stamp = stamp;
                self.dirty = true;
            }
            return;
        };
        let before = record.source.take();
        self.report.changed += usize::from(before.is_some());
        let old = before.and_then(|it| it.facts.ok());
        if let Ok(new) = &mut source.facts {
            new.linked = old.as_ref().map(|it| it.linked.clone()).unwrap_or_default();
            self.report.parsed.push(file);
        }
        let first = source
            .facts
            .as_ref()
            .ok()
            .filter(|_| !self.report.cold)
            .map(|new| Edit::first(record, new));
        self.changes.edits.extend(old.map(|old| Edit::of(record, old)).or(first));
        (record.source, self.dirty) = (Some(source), true);
        self.contents.replace_facts(file, facts.map(|it| *it));
    }
}

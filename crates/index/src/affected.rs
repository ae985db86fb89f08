//! Which files must be linked again after a change. Too many is only slow; too few is a bug.
//!
//! | what changed | who is linked again |
//! | --- | --- |
//! | A file's content. | That file. |
//! | What a function returns, or what is assigned to a variable. | Those that read those values. |
//! | Anything else that other files can reach, or where its imports lead. | All its readers. |
//! | What it contributes to a topic. | Those that spell the topic's name, and their readers. |
//! | A path or a config. | Those whose imports now lead elsewhere, and their readers. |

use std::{collections::BTreeSet, path::Path};

use codefathom_languages::Language;
use codefathom_link::{
    Audience, Family, Program, Reach, Sources, Topic, Version, compare, contributions,
};
use codefathom_model::{Body, FileId, Key, Outline, Symbol};
use rayon::prelude::*;

use crate::{
    Entry, Error, Part, contain,
    contents::Contents,
    manifest::{Record, StoredFacts, StoredLinks},
    numbering::{Renumbering, Slot, lasting},
    sources::{LazySources, NewContributors},
    terms::StoredTerm,
};

/// What differs between the index and the project.
#[derive(Default)]
pub(crate) struct Changes {
    pub edits: Vec<Edit>,
    /// The paths that came or went, sorted.
    pub paths: Vec<String>,
    /// The configs whose content differs.
    pub configs: Vec<String>,
}

/// A file whose facts came, went or changed.
pub(crate) struct Edit {
    path: String,
    pub slot: Slot,
    family: usize,
    /// Its earlier facts, whose rows are still there.
    pub old: Option<StoredFacts>,
}

impl Edit {
    pub fn of(record: &Record, old: StoredFacts) -> Self {
        Self {
            path: record.path.clone(),
            slot: record.slot,
            family: old.family.into(),
            old: Some(old),
        }
    }

    pub fn first(record: &Record, new: &StoredFacts) -> Self {
        Self { path: record.path.clone(), slot: record.slot, family: new.family.into(), old: None }
    }
}

/// What is to be done about some changes.
#[derive(Default)]
pub(crate) struct Plan {
    pub files: BTreeSet<FileId>,
    pub renumberings: Vec<(FileId, Renumbering)>,
    pub new_contributors: NewContributors,
    /// Whether unchanged files may be in other packages now, so that their postings mislead.
    pub regroups: bool,
}

impl Plan {
    pub fn for_all(contents: &Contents) -> Self {
        let files: BTreeSet<_> = contents.parsed().map(|it| it.0).collect();
        let renumbered = contents.parsed().filter(|it| !it.1.linked.renumbering.is_identity());
        let renumberings = renumbered.map(|it| (it.0, Renumbering::default())).collect();
        Self { files, renumberings, ..Self::default() }
    }
}

pub(crate) fn plan(
    changes: &Changes,
    contents: &Contents,
    entries: &[Entry],
    families: &[Family],
) -> Result<Plan, Error> {
    let unchanged = NewContributors::default();
    let sources = LazySources::new(contents, entries, &unchanged, true);
    let program = Program::new(&sources, families);
    let mut planner = Planner {
        contents,
        entries,
        families,
        sources: &sources,
        program: &program,
        plan: Plan::default(),
        audiences: BTreeSet::new(),
        outdated: BTreeSet::new(),
        whole_families: BTreeSet::new(),
    };
    let outcome = contain(|| planner.consider(changes));
    let plan = planner.plan;
    drop(program);
    sources.finish()?;
    // Whatever went wrong, a cold build does not come this way.
    outcome.map_err(Error::Damaged)?.map(|()| plan)
}

struct Planner<'a> {
    contents: &'a Contents,
    entries: &'a [Entry],
    families: &'a [Family],
    sources: &'a LazySources<'a>,
    program: &'a Program<'a>,
    plan: Plan,
    /// Those that may have looked up something that has changed, each with its family.
    audiences: BTreeSet<(usize, Audience)>,
    /// The files whose readers are all to be linked.
    outdated: BTreeSet<Slot>,
    whole_families: BTreeSet<usize>,
}

impl Planner<'_> {
    fn consider(&mut self, changes: &Changes) -> Result<(), Error> {
        // What a failed attempt read is not known.
        let unlinked =
            self.contents.parsed().filter(|it| !matches!(it.1.linked.links, StoredLinks::Done(_)));
        self.plan.files.extend(unlinked.map(|it| it.0));
        let edited =
            changes.edits.iter().filter_map(|it| self.contents.numbering.file(it.slot)).collect();
        for edit in &changes.edits {
            self.edit(edit, &edited)?;
        }
        for family in 0..self.families.len() {
            self.paths(changes, family)?;
        }
        for (family, audience) in std::mem::take(&mut self.audiences) {
            self.tell(audience, family)?;
        }
        for slot in std::mem::take(&mut self.outdated) {
            self.plan.files.extend(self.contents.files_with(StoredTerm::Reads(slot))?);
        }
        for family in std::mem::take(&mut self.whole_families) {
            self.plan.files.extend(self.files_of(family));
        }
        self.plan.files.retain(|&file| self.contents.record(file).facts().is_some());
        Ok(())
    }

    fn edit(&mut self, edit: &Edit, edited: &BTreeSet<FileId>) -> Result<(), Error> {
        let contents = self.contents;
        let file =
            contents.numbering.file(edit.slot).filter(|&it| contents.record(it).facts().is_some());
        let old: Option<Outline> =
            edit.old.as_ref().map(|it| contents.load(it.outline, Part::Outline)).transpose()?;
        self.plan.files.extend(file);
        self.contributions(edit, old.as_ref(), file, edited);

        let (Some(file), Some(outline), Some(stored)) = (file, &old, &edit.old) else {
            self.plan.files.extend(contents.files_with(StoredTerm::Imports(edit.slot))?);
            return self.imports_changed(edit.slot, edit.family);
        };
        if self.has_other_imports(file) {
            self.plan.renumberings.push((file, Renumbering::default()));
            return self.imports_changed(edit.slot, edit.family);
        }
        let body: Body = contents.load(stored.body, Part::Body)?;
        let new = Version { outline: contents.outline(file)?, body: contents.body(file)? };
        let path = &self.entries[file.index()].info.path;
        let semantics = self.families[edit.family].rules_for(path).semantics();
        let Some(likeness) = compare(Version { outline, body: &body }, new, semantics) else {
            self.plan.renumberings.push((file, Renumbering::default()));
            self.outdated.insert(edit.slot);
            return Ok(());
        };
        for &decl in &likeness.changed_values {
            let values = lasting(&contents.manifest, Symbol { file, decl });
            self.plan.files.extend(contents.files_with(StoredTerm::ReadsValues(values))?);
        }
        let (before, after) = (outline.decls.len(), new.outline.decls.len());
        self.plan
            .renumberings
            .push((file, stored.linked.renumbering.after_edit(&likeness.decls, before, after)));
        Ok(())
    }

    /// Notes the audience of each topic that the file contributes more or less to than before.
    fn contributions(
        &mut self,
        edit: &Edit,
        old: Option<&Outline>,
        file: Option<FileId>,
        edited: &BTreeSet<FileId>,
    ) {
        let modules = &*self.families[edit.family].modules;
        let before = old.map(|outline| contributions(outline, Some(&edit.path), modules));
        let after = file.map(|it| self.program.contributions(it, &self.sources.outline(it)));
        let mut counts: Vec<(Topic, i32)> = Vec::new();
        counts.extend(before.iter().flatten().map(|it| (it.0, -1)));
        counts.extend(after.iter().flatten().map(|it| (it.0, 1)));
        counts.sort_unstable();
        for run in counts.chunk_by(|a, b| a.0 == b.0) {
            let (topic, key) = (run[0].0, run[0].0.key(edit.family));
            if run.iter().map(|it| it.1).sum::<i32>() == 0 {
                continue;
            }
            self.plan.new_contributors.entry(key).or_default().extend(file);
            let stays_true = topic.is_yes_or_no() && {
                let mut others = self.sources.contributors(key).into_iter();
                others.any(|it| !edited.contains(&it) && self.program.contributes(it, topic))
            };
            self.audiences.extend((!stays_true).then(|| (edit.family, topic.audience())));
        }
    }

    fn has_other_imports(&self, file: FileId) -> bool {
        let outline = self.sources.outline(file);
        let now = self.program.resolution(file, &outline, |it| self.contents.record(it).slot.0);
        self.contents.record(file).facts().is_none_or(|facts| facts.linked.resolution != now)
    }

    /// Where text is included, a file's imports are also those of all that include it.
    fn imports_changed(&mut self, slot: Slot, family: usize) -> Result<(), Error> {
        let includes = self.families[family].rules.semantics().includes_text;
        let (mut seen, mut pending) = (BTreeSet::from([slot]), vec![slot]);
        while let Some(slot) = pending.pop() {
            self.outdate(slot);
            if includes {
                let includers = self.contents.files_with(StoredTerm::Imports(slot))?.into_iter();
                pending.extend(
                    includers.map(|it| self.contents.record(it).slot).filter(|&it| seen.insert(it)),
                );
            }
        }
        Ok(())
    }

    /// Has the file in `slot` and all its readers linked.
    fn outdate(&mut self, slot: Slot) {
        self.plan.files.extend(self.contents.numbering.file(slot));
        self.outdated.insert(slot);
    }

    fn paths(&mut self, changes: &Changes, family: usize) -> Result<(), Error> {
        let modules = &self.families[family].modules;
        let reach =
            changes.paths.iter().chain(&changes.configs).map(|path| modules.reach(path)).max();
        if reach == Some(Reach::Everything) {
            self.plan.regroups = true;
            self.whole_families.insert(family);
        } else if reach >= Some(Reach::Imports) {
            let files = self.files_of(family);
            for file in
                files.into_par_iter().filter(|&it| self.has_other_imports(it)).collect::<Vec<_>>()
            {
                self.imports_changed(self.contents.record(file).slot, family)?;
            }
            for path in changes.paths.iter().filter(|it| modules.reach(it) == Reach::Submodules) {
                let names = new_names(path, self.entries, &changes.paths);
                self.audiences
                    .extend(names.map(|name| (family, Audience::Spelling(Key::of(name)))));
            }
        }
        Ok(())
    }

    fn tell(&mut self, audience: Audience, family: usize) -> Result<(), Error> {
        let rules = self.families[family].rules;
        let is_in_prelude = |name| {
            (0..rules.prelude_modules().len())
                .any(|it| rules.prelude(it).outline.names.keys().contains(&name))
        };
        match audience {
            Audience::Listing(package) => {
                self.plan.files.extend(self.contents.files_with(StoredTerm::Lists(package))?)
            }
            Audience::Spelling(name) => {
                let mut files = self.contents.files_with(StoredTerm::Mentions(name))?;
                files.retain(|&it| self.sources.family(it) == Some(family));
                files.into_iter().for_each(|it| self.outdate(self.contents.record(it).slot));
                // Any file may have read the prelude.
                if self
                    .entries
                    .iter()
                    .any(|it| it.info.language.is_some_and(|it| it.family() == family))
                    && is_in_prelude(name)
                {
                    self.whole_families.insert(family);
                }
            }
            Audience::Everyone => _ = self.whole_families.insert(family),
        }
        Ok(())
    }

    fn files_of(&self, family: usize) -> Vec<FileId> {
        (0..self.entries.len())
            .map(FileId::new)
            .filter(|&it| self.sources.family(it) == Some(family))
            .collect()
    }
}

/// The names in `path` that may not be there without it: its stem, and each folder that holds no
/// other file of its kind. `changed` is sorted, and lists the paths that do not count.
fn new_names<'p>(
    path: &'p str,
    entries: &'p [Entry],
    changed: &'p [String],
) -> impl Iterator<Item = &'p str> {
    let is_code = Language::of(path).is_some_and(Language::is_code);
    let kind = Path::new(path).extension().filter(|_| is_code);
    let is_lasting = move |other: &str| {
        kind.is_none_or(|it| Path::new(other).extension() == Some(it))
            && changed.binary_search_by(|it| (**it).cmp(other)).is_err()
    };
    let is_new = move |folder: &&str| {
        let below = entries[entries.partition_point(|it| *it.info.path < **folder)..].iter();
        !below.map(|it| &*it.info.path).take_while(|it| it.starts_with(folder)).any(is_lasting)
    };
    let folders = path.rmatch_indices('/').map(|(end, _)| &path[..=end]).take_while(is_new);
    let names = folders.chain([path]).filter_map(|it| it.trim_end_matches('/').rsplit('/').next());
    names.filter_map(|name| name.split('.').next())
}

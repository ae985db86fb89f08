//! The look-up of topics: which declarations the files of a family contribute to each.

use std::{
    borrow::Cow,
    collections::BTreeSet,
    panic::{AssertUnwindSafe, catch_unwind},
};

use codefathom_model::{DeclId, FileId, Outline, Symbol};
use elsa::sync::FrozenMap;
use rayon::prelude::*;

use crate::{
    Program,
    shared::{self, Home, Topic},
    topic_table::TopicTable,
};

/// What has been worked out of the contributions so far.
#[derive(Default)]
pub(crate) struct Directory {
    /// Every topic, if they have been gathered.
    table: Option<TopicTable>,
    /// Otherwise, the topics that were asked for.
    asked: FrozenMap<u64, Vec<Symbol>>,
}

impl Program<'_> {
    /// Reads what all files contribute, on all workers. After that, [`Sources::contributors`] is
    /// not asked.
    ///
    /// [`Sources::contributors`]: crate::Sources::contributors
    pub fn gather(&mut self) {
        let own = (0..self.own_files()).map(FileId::new);
        let families = BTreeSet::from_iter(own.clone().filter_map(|it| self.sources.family(it)));
        let preludes = families.into_iter().filter_map(|it| self.contributing_prelude(it));
        let files = Vec::from_iter(own.filter(|&it| self.sources.is_ambient(it)).chain(preludes));
        let of_file = |file| {
            let (outline, family) = (self.outline(file), self.family_of(file).unwrap_or_default());
            // This saves decoding the outline again.
            self.homes_in(file, || Cow::Borrowed(&outline));
            let all = self.contributions(file, &outline).into_iter();
            all.map(move |(topic, decl)| (topic.key(family), Symbol { file, decl }))
        };
        // What panics here does so again when that file is linked, and fails it alone.
        let contained =
            |&file| catch_unwind(AssertUnwindSafe(|| of_file(file))).into_iter().flatten();
        let all = files.par_iter().flat_map_iter(contained).collect();
        self.directory.table = Some(TopicTable::new(all));
    }

    /// What `file`, which has this outline, contributes.
    pub fn contributions(&self, file: FileId, outline: &Outline) -> Vec<(Topic, DeclId)> {
        let Some(family) = self.family_of(file) else { return Vec::new() };
        let path = (!self.is_prelude(file)).then(|| self.sources.path(file));
        shared::contributions(outline, path, &*self.family(family).modules)
    }

    /// Whether `file` contributes to `topic`.
    pub fn contributes(&self, file: FileId, topic: Topic) -> bool {
        match topic {
            Topic::Package(package) => self.homes(file).iter().any(|home| home.key == package),
            _ => !self.contributed(file, topic).is_empty(),
        }
    }

    /// The declarations under `topic`, by path. A yes or a package has one for each of its files,
    /// though a yes may stop at the first and a package may list too many.
    #[inline]
    pub(crate) fn listed(&self, family: usize, topic: Topic) -> &[Symbol] {
        let key = topic.key(family);
        if let Some(table) = &self.directory.table {
            return table.get(key);
        }
        let asked = &self.directory.asked;
        asked.get(&key).unwrap_or_else(|| asked.insert(key, self.find(family, topic)))
    }

    /// The package whose members `holder` holds.
    pub(crate) fn home(&self, holder: Symbol) -> Option<&Home> {
        let homes = self.homes(holder.file);
        homes.binary_search_by_key(&holder.decl, |home| home.holder).ok().map(|it| &homes[it])
    }

    pub(crate) fn homes(&self, file: FileId) -> &[Home] {
        self.homes_in(file, || self.outline(file))
    }

    #[inline]
    fn homes_in<'o>(&self, file: FileId, outline: impl FnOnce() -> Cow<'o, Outline>) -> &[Home] {
        if self.is_prelude(file) {
            return &[];
        }
        self.look_ups(file).homes.get_or_init(|| {
            let Some(family) = self.family_of(file) else { return Box::default() };
            let modules = &*self.family(family).modules;
            shared::homes(&outline(), self.sources.path(file), modules).into()
        })
    }

    /// A static language's prelude declares methods apart from their types, too.
    fn contributing_prelude(&self, family: usize) -> Option<FileId> {
        self.family(family).rules.semantics().is_static.then(|| self.prelude_file(family, 0))
    }

    fn find(&self, family: usize, topic: Topic) -> Vec<Symbol> {
        let mut files = self.sources.contributors(topic.key(family));
        files.retain(|&it| self.sources.family(it) == Some(family));
        if let Topic::Package(_) = topic {
            return files.into_iter().map(|file| Symbol { file, decl: DeclId::MODULE }).collect();
        }
        let files = files.into_iter().chain(self.contributing_prelude(family));
        let all = files.flat_map(|file| {
            self.contributed(file, topic).iter().map(move |&(_, decl)| Symbol { file, decl })
        });
        all.take(if topic.is_yes_or_no() { 1 } else { usize::MAX }).collect()
    }

    fn contributed(&self, file: FileId, topic: Topic) -> &[(Topic, DeclId)] {
        let all = self.look_ups(file).contributions.get_or_init(|| {
            let mut all = self.contributions(file, &self.outline(file));
            all.sort_by_key(|&(topic, _)| topic);
            all
        });
        let rest = &all[all.partition_point(|it| it.0 < topic)..];
        &rest[..rest.partition_point(|it| it.0 == topic)]
    }
}

//! The look-up of topics: which declarations the files of a family contribute to each.

use std::sync::OnceLock;

use codefathom_model::{DeclId, FileId, Symbol};
use elsa::sync::FrozenMap;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::{
    Program,
    shared::{self, Home, Topic},
};

type Table = FxHashMap<u64, SmallVec<[Symbol; 1]>>;

/// What has been worked out of the contributions so far.
pub(crate) struct Directory {
    /// By family, every topic, once they are gathered.
    tables: Vec<OnceLock<Table>>,
    /// Until then, the topics that were asked for.
    asked: FrozenMap<u64, Vec<Symbol>>,
    /// By file, its contributions, sorted by topic.
    of_file: FrozenMap<FileId, Vec<(Topic, DeclId)>>,
    homes: Vec<OnceLock<Box<[Home]>>>,
}

impl Directory {
    pub fn new(families: usize, files: usize) -> Self {
        Self {
            tables: (0..families).map(|_| OnceLock::new()).collect(),
            asked: FrozenMap::new(),
            of_file: FrozenMap::new(),
            homes: (0..files).map(|_| OnceLock::new()).collect(),
        }
    }
}

impl Program<'_> {
    /// What a file that has facts contributes.
    pub fn contributions(&self, file: FileId) -> Vec<(Topic, DeclId)> {
        let Some(family) = self.family_of(file) else { return Vec::new() };
        let path = (!self.is_prelude(file)).then(|| self.sources.path(file));
        shared::contributions(self.outline(file), path, &*self.family(family).modules)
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
        if !self.sources.knows_contributors() {
            let table = self.directory.tables[family].get_or_init(|| self.gather(family));
            return table.get(&key).map_or(&[], SmallVec::as_slice);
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
        let Some(cell) = self.directory.homes.get(file.index()) else { return &[] };
        cell.get_or_init(|| {
            let Some(family) = self.family_of(file) else { return Box::default() };
            let modules = &*self.family(family).modules;
            shared::homes(self.outline(file), self.sources.path(file), modules).into()
        })
    }

    /// A static language's prelude declares methods apart from their types, too.
    fn contributing_prelude(&self, family: usize) -> Option<FileId> {
        self.family(family).rules.semantics().is_static.then(|| self.prelude_file(family, 0))
    }

    fn gather(&self, family: usize) -> Table {
        let own = (0..self.own_files()).map(FileId::new);
        let own = own
            .filter(|&it| self.sources.family(it) == Some(family) && self.sources.is_ambient(it));
        let mut table = Table::default();
        for file in own.chain(self.contributing_prelude(family)) {
            for (topic, decl) in self.contributions(file) {
                let listed = table.entry(topic.key(family)).or_default();
                if listed.is_empty() || !topic.is_yes_or_no() {
                    listed.push(Symbol { file, decl });
                }
            }
        }
        table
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
        let known = &self.directory.of_file;
        let all = known.get(&file).unwrap_or_else(|| {
            let mut all = self.contributions(file);
            all.sort_by_key(|&(topic, _)| topic);
            known.insert(file, all)
        });
        let rest = &all[all.partition_point(|it| it.0 < topic)..];
        &rest[..rest.partition_point(|it| it.0 == topic)]
    }
}

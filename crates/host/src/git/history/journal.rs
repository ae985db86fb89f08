//! Every commit behind a head with what it changed, as that is kept between runs.
//!
//! Comparing trees is what takes time, and a commit's changes are the same for ever. So the journal
//! of a new head takes all that it can from the last one.

use std::{
    collections::BTreeSet,
    sync::{Mutex, PoisonError},
};

use codefathom_index::{Error, Shelf, Volume};
use gix::{ObjectId, oid};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::changes::{Change, between};
use crate::git::unreadable;

/// Neighbouring commits share most of their trees, so a thread takes this many in a row.
const RUN: usize = 256;

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Journal {
    /// Parents come first, and the head last.
    pub entries: Vec<Entry>,
    /// What the changes' numbers stand for: paths from the top of the repository.
    pub paths: Vec<String>,
    /// The commits whose parents a shallow clone lacks, sorted.
    cuts: Vec<Id>,
    /// The contents that a partial clone lacked. Once git has fetched one, it may show a move.
    lacking: BTreeSet<Id>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Entry {
    id: Id,
    parents: Vec<Id>,
    pub time: i64,
    /// None for a merge, or where the parent is missing.
    pub changes: Vec<Change<u32>>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Deserialize)]
#[serde(try_from = "&[u8]")]
struct Id(ObjectId);

impl Journal {
    /// The journal of `head`, from `shelf` if it is there and else put there.
    pub fn up_to(
        git: &gix::Repository,
        head: ObjectId,
        shelf: Option<&dyn Shelf>,
    ) -> Result<Self, Error> {
        let shallow = git.shallow_commits().map_err(unreadable)?;
        let mut cuts: Vec<_> = shallow.iter().flat_map(|it| it.iter().copied().map(Id)).collect();
        cuts.sort_unstable();

        let volumes = shelf.map(Shelf::volumes).unwrap_or_default();
        let holds =
            |it: &Self| it.cuts == cuts && !it.lacking.iter().any(|id| git.has_object(id.0));
        let kept = volumes.iter().filter_map(|it| Self::open(&**it)).find(holds);
        let mut journal = kept.unwrap_or(Self { cuts, ..Self::default() });
        if journal.entries.last().is_none_or(|last| last.id.0 != head) {
            let unread = journal.walk(git, Id(head))?;
            journal.read_changes(git, &unread)?;
            volumes.iter().for_each(|volume| volume.discard());
            shelf.and_then(|shelf| shelf.put(&journal.to_bytes()?));
        }
        Ok(journal)
    }

    /// Whether the clone lacks the parents of `entry`.
    pub fn is_cut(&self, entry: &Entry) -> bool {
        self.cuts.binary_search(&entry.id).is_ok()
    }

    /// For each entry, whether it is `start` or leads to it. `start` may be on another branch.
    pub fn reached_from(
        &self,
        git: &gix::Repository,
        start: Option<ObjectId>,
    ) -> Result<Vec<bool>, Error> {
        let Some(start) = start else { return Ok(vec![false; self.entries.len()]) };
        let known: FxHashMap<Id, &Entry> = self.entries.iter().map(|it| (it.id, it)).collect();
        let (mut reached, mut waiting) = (FxHashSet::default(), vec![Id(start)]);
        while let Some(id) = waiting.pop() {
            if reached.insert(id) {
                match known.get(&id) {
                    Some(entry) => waiting.extend(&entry.parents),
                    None => waiting.extend(self.read_entry(git, id)?.parents),
                }
            }
        }
        Ok(self.entries.iter().map(|it| reached.contains(&it.id)).collect())
    }

    /// Makes the entries those behind `head`. Gives the positions of the ones that lack changes.
    fn walk(&mut self, git: &gix::Repository, head: Id) -> Result<Vec<usize>, Error> {
        enum Step {
            Enter(Id),
            Leave { entry: Entry, is_new: bool },
        }
        let mut known: FxHashMap<Id, Entry> =
            self.entries.drain(..).map(|it| (it.id, it)).collect();
        let (mut seen, mut steps) = (FxHashSet::default(), vec![Step::Enter(head)]);
        let mut unread = Vec::new();
        while let Some(step) = steps.pop() {
            match step {
                Step::Enter(id) if seen.insert(id) => {
                    let is_new = !known.contains_key(&id);
                    let entry = known.remove(&id).map_or_else(|| self.read_entry(git, id), Ok)?;
                    let parents = entry.parents.clone();
                    steps.push(Step::Leave { entry, is_new });
                    steps.extend(parents.into_iter().rev().map(Step::Enter));
                }
                Step::Enter(_) => {}
                Step::Leave { entry, is_new } => {
                    if is_new && entry.parents.len() < 2 && !self.is_cut(&entry) {
                        unread.push(self.entries.len());
                    }
                    self.entries.push(entry);
                }
            }
        }
        Ok(unread)
    }

    fn read_entry(&self, git: &gix::Repository, id: Id) -> Result<Entry, Error> {
        let commit = git.find_commit(id.0).map_err(unreadable)?;
        // Old imports have commits with malformed dates, which git reads as 0 too.
        let time = commit.time().map_or(0, |time| time.seconds);
        let mut entry = Entry { id, parents: Vec::new(), time, changes: Vec::new() };
        if !self.is_cut(&entry) {
            entry.parents.extend(commit.parent_ids().map(|parent| Id(parent.detach())));
        }
        Ok(entry)
    }

    fn read_changes(&mut self, git: &gix::Repository, unread: &[usize]) -> Result<(), Error> {
        let shared = git.clone().into_sync();
        let lacking = Mutex::new(&mut self.lacking);
        let lacks = |id| _ = lacking.lock().unwrap_or_else(PoisonError::into_inner).insert(Id(id));
        let read_run = |run: &[usize]| -> Result<Vec<_>, Error> {
            let mut git = shared.to_thread_local();
            git.object_cache_size(8 << 20);
            // Packs hold older trees as differences from newer ones, so this is the cheap way.
            let entries = run.iter().rev().map(|&position| (position, &self.entries[position]));
            let read = |(position, entry): (usize, &Entry)| {
                let parent = entry.parents.first().map(|it| it.0);
                Ok((position, between(&git, parent, entry.id.0, &lacks)?))
            };
            entries.map(read).collect()
        };
        let runs: Vec<_> = unread.par_chunks(RUN).map(read_run).collect();

        let mut numbers: FxHashMap<String, u32> = self.paths.iter().cloned().zip(0..).collect();
        let mut number = |path| {
            *numbers.entry(path).or_insert_with_key(|path| {
                self.paths.push(path.clone());
                self.paths.len() as u32 - 1
            })
        };
        for run in runs {
            for (position, changes) in run? {
                let numbered = changes.into_iter().map(|change| change.map(&mut number));
                self.entries[position].changes = numbered.collect();
            }
        }
        Ok(())
    }

    /// Its length and its checksum, and then itself.
    fn to_bytes(&self) -> Option<Vec<u8>> {
        let body = postcard::to_stdvec(self).ok()?;
        Some(
            [&(body.len() as u64).to_le_bytes(), &xxh3_64(&body).to_le_bytes(), &body[..]].concat(),
        )
    }

    fn open(volume: &dyn Volume) -> Option<Self> {
        let word = |offset| Some(u64::from_le_bytes(volume.read(offset, 8)?.try_into().ok()?));
        let body = volume.read(16, usize::try_from(word(0)?).ok()?)?;
        (xxh3_64(&body) == word(8)?).then(|| postcard::from_bytes(&body).ok())?
    }
}

impl Serialize for Id {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_bytes(self.0.as_bytes())
    }
}

impl TryFrom<&[u8]> for Id {
    type Error = &'static str;

    fn try_from(bytes: &[u8]) -> Result<Self, Self::Error> {
        oid::try_from_bytes(bytes).map(|id| Self(id.to_owned())).map_err(|_| "not an object id")
    }
}

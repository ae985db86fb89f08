//! From terms to the files that have them.
//!
//! A posting is one number: the top of a term's hash, then a slot. Sorted, all postings are cut into
//! buckets by their first bits, so a look-up reads one row. A file that is linked again gets a row
//! of its own instead, until there are enough of those to be worth merging.

use std::{
    collections::BTreeSet,
    sync::{Arc, OnceLock},
};

use codefathom_model::FileId;
use rayon::prelude::*;

use crate::{
    Error, Part, Store,
    manifest::{Manifest, StoredTerms},
    numbering::{Numbering, Slot},
    store::{Blob, deserialize, serialize},
};

/// Each look-up reads all the rows that files have to themselves, so there are at most this many.
const MOST_OWN_ROWS: usize = 128;

/// About how many postings a bucket holds.
const BUCKET: usize = 1024;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Posting(u64);

impl Posting {
    pub fn new(term: u64, slot: Slot) -> Self {
        Self(term >> Slot::BITS << Slot::BITS | u64::from(slot.0))
    }

    fn term(self) -> u64 {
        self.0 >> Slot::BITS
    }

    fn slot(self) -> Slot {
        Slot((self.0 & ((1 << Slot::BITS) - 1)) as u32)
    }

    fn bucket(self, buckets: usize) -> usize {
        ((u128::from(self.term()) * buckets as u128) >> (64 - Slot::BITS)) as usize
    }
}

/// The stored postings, decoded as far as they have been needed.
#[derive(Clone)]
pub(crate) struct Postings {
    buckets: Arc<[OnceLock<Vec<Posting>>]>,
    own: OnceLock<Vec<Posting>>,
    /// The files that have rows of their own, and perhaps some that no longer do.
    owners: OnceLock<BTreeSet<FileId>>,
}

impl Postings {
    pub fn new(manifest: &Manifest) -> Self {
        Self {
            buckets: manifest.buckets().iter().map(|_| OnceLock::new()).collect(),
            own: OnceLock::new(),
            owners: OnceLock::new(),
        }
    }

    /// The files that have `term`, in order, and perhaps one that does not.
    pub fn files_with(
        &self,
        term: u64,
        manifest: &Manifest,
        numbering: &Numbering,
        store: &dyn Store,
    ) -> Result<Vec<FileId>, Error> {
        let first = Posting::new(term, Slot(0));
        let bucket = first.bucket(self.buckets.len());
        let merged = match self.buckets.get(bucket) {
            Some(cell) => decoded(cell, || read(manifest.buckets()[bucket], store))?,
            None => &[],
        };
        let own = decoded(&self.own, || {
            let mut all = read_all(&self.own_rows(manifest), store)?;
            all.sort_unstable();
            Ok(all)
        })?;
        let files_in = |postings: &[Posting], is_merged| {
            let rest = postings[postings.partition_point(|&it| it < first)..].iter();
            let files = rest
                .take_while(|it| it.term() == first.term())
                .filter_map(|it| numbering.file(it.slot()));
            Vec::from_iter(
                files
                    .filter(|&file| is_merged == (terms_of(manifest, file) == StoredTerms::Merged)),
            )
        };
        let mut files = [files_in(merged, true), files_in(own, false)].concat();
        files.sort_unstable();
        Ok(files)
    }

    /// Stores the postings of files that were just linked, and whose earlier terms are nowhere now.
    pub fn add(
        &mut self,
        mut linked: Vec<(FileId, Vec<Posting>)>,
        manifest: &mut Manifest,
        numbering: &Numbering,
        store: &dyn Store,
    ) -> Result<(), Error> {
        let own = self.own_rows(manifest);
        if own.len() + linked.len() <= MOST_OWN_ROWS && !manifest.buckets().is_empty() {
            for (file, postings) in &mut linked {
                postings.sort_unstable();
                postings.dedup();
                let row = write(postings, store)?;
                if let Some(linked) = manifest.linked_mut(*file) {
                    linked.terms = StoredTerms::Own(row);
                }
            }
            self.own = OnceLock::new();
            if let Some(owners) = self.owners.get_mut() {
                owners.extend(linked.iter().map(|it| it.0));
            }
            return Ok(());
        }

        let mut all = read_all(manifest.buckets(), store)?;
        all.retain(|it| {
            numbering
                .file(it.slot())
                .is_some_and(|file| terms_of(manifest, file) == StoredTerms::Merged)
        });
        all.extend(read_all(&own, store)?);
        all.reserve_exact(linked.iter().map(|it| it.1.len()).sum());
        all.extend(linked.into_iter().flat_map(|it| it.1));
        all.par_sort_unstable();
        all.dedup();
        manifest
            .buckets()
            .iter()
            .chain(&own)
            .try_for_each(|it| store.remove(Part::Terms, it.row))?;

        let count = all.len() / BUCKET + 1;
        let start = |bucket| all.partition_point(|it| it.bucket(count) < bucket);
        let rows = (0..count)
            .into_par_iter()
            .map(|bucket| write(&all[start(bucket)..start(bucket + 1)], store));
        manifest.set_buckets(rows.collect::<Result<_, _>>()?, store)?;
        for file in (0..manifest.records.len()).map(FileId::new) {
            if terms_of(manifest, file) != StoredTerms::Merged
                && let Some(linked) = manifest.linked_mut(file)
            {
                linked.terms = StoredTerms::Merged;
            }
        }
        *self = Self::new(manifest);
        Ok(())
    }

    fn own_rows(&self, manifest: &Manifest) -> Vec<Blob> {
        let row = |&file: &FileId| match terms_of(manifest, file) {
            StoredTerms::Own(row) => Some(row),
            StoredTerms::Nowhere | StoredTerms::Merged => None,
        };
        let all = (0..manifest.records.len()).map(FileId::new);
        let owners = self.owners.get_or_init(|| all.filter(|it| row(it).is_some()).collect());
        owners.iter().filter_map(row).collect()
    }
}

fn terms_of(manifest: &Manifest, file: FileId) -> StoredTerms {
    manifest.facts(file).map_or(StoredTerms::Nowhere, |facts| facts.linked.terms)
}

fn decoded(
    cell: &OnceLock<Vec<Posting>>,
    load: impl FnOnce() -> Result<Vec<Posting>, Error>,
) -> Result<&[Posting], Error> {
    match cell.get() {
        Some(postings) => Ok(postings),
        None => load().map(|postings| &**cell.get_or_init(|| postings)),
    }
}

/// Sorted postings are stored as their differences, which are small among the files of one term.
fn write(postings: &[Posting], store: &dyn Store) -> Result<Blob, Error> {
    let gaps = postings.iter().scan(0, |last, it| Some(it.0 - std::mem::replace(last, it.0)));
    Blob::write(store, Part::Terms, serialize(&Vec::from_iter(gaps), &mut Vec::new())?)
}

fn read(row: Blob, store: &dyn Store) -> Result<Vec<Posting>, Error> {
    let gaps: Vec<u64> = deserialize(&row.read(store, Part::Terms)?)?;
    let mut last = 0_u64;
    let posting = |gap| {
        last = last.wrapping_add(gap);
        Posting(last)
    };
    Ok(gaps.into_iter().map(posting).collect())
}

fn read_all(rows: &[Blob], store: &dyn Store) -> Result<Vec<Posting>, Error> {
    rows.iter().try_fold(Vec::new(), |mut all, &row| {
        all.extend(read(row, store)?);
        Ok(all)
    })
}

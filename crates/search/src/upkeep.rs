//! Keeping the shelf's segments in step with a snapshot.
//!
//! A file is looked up by its path and version, so what a segment holds of an older version is just
//! never asked for. Files that no segment has make a new one. Segments are never merged: one that is
//! mostly dead, or one of many small ones, is dropped, and its files count as new.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use codefathom_index::{Error, Snapshot, Volume};
use codefathom_model::FileId;
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::{
    builder::Builder,
    segment::{Document, Segment},
};

/// A segment is closed once it has this many bytes of text, which bounds memory.
const LARGEST: usize = 48 << 20;
/// With less text than this a segment is small. Each edit makes one.
const SMALL: u64 = 256 << 10;
const MOST_SMALL: usize = 12;
/// Fewer files than this are not shared among threads, as each would make a segment.
const FEW_FILES: usize = 64;

/// A segment, with the file that each of its documents now stands for.
pub(crate) struct Current {
    pub segment: Segment,
    pub documents: Vec<(Option<FileId>, Document)>,
}

/// Segments that together hold each file of `snapshot` once.
pub(crate) fn current(snapshot: &dyn Snapshot) -> Result<Vec<Current>, Error> {
    let key = |(position, info): (usize, &codefathom_index::FileInfo)| {
        Some(xxh3_64_with_seed(info.path.as_bytes(), snapshot.version(FileId::new(position))?))
    };
    let volumes = snapshot.shelf().map(|shelf| shelf.volumes()).unwrap_or_default();
    let (keys, opened): (Vec<_>, Vec<_>) = rayon::join(
        || snapshot.files().par_iter().enumerate().map(key).collect(),
        || volumes.into_par_iter().map(Segment::open).collect(),
    );
    let opened = opened.into_iter().filter_map(|it| it.map_err(|it| it.discard()).ok());
    let mut all = claim(opened.collect(), &keys);
    retire(&mut all);

    let mut is_held = vec![false; keys.len()];
    for file in all.iter().flat_map(|it| &it.documents).filter_map(|&(file, _)| file) {
        is_held[file.index()] = true;
    }
    let missing = (0..keys.len()).filter(|&position| !is_held[position]).map(FileId::new);
    all.extend(build(snapshot, &keys, &Vec::from_iter(missing))?);
    Ok(all)
}

/// Gives each file to the largest segment that has it.
fn claim(mut opened: Vec<(Segment, Vec<Document>)>, keys: &[Option<u64>]) -> Vec<Current> {
    let files = keys.iter().enumerate().filter_map(|(at, &key)| Some((key?, FileId::new(at))));
    let mut unclaimed: FxHashMap<u64, FileId> = files.collect();
    opened.sort_by_key(|(_, documents)| std::cmp::Reverse(documents.len()));
    let mut claim =
        |document: Document| (document.key.and_then(|it| unclaimed.remove(&it)), document);
    let current = |(segment, documents): (_, Vec<_>)| Current {
        segment,
        documents: documents.into_iter().map(&mut claim).collect(),
    };
    opened.into_iter().map(current).collect()
}

fn retire(all: &mut Vec<Current>) {
    // An empty file weighs something too.
    let weight = |current: &Current, is_live: bool| {
        let documents = current.documents.iter().filter(|(file, _)| file.is_some() == is_live);
        documents.map(|(_, document)| u64::from(document.size) + 1).sum::<u64>()
    };
    let is_small = |current: &Current| weight(current, true) < SMALL;
    let has_many_small = all.iter().filter(|it| is_small(it)).count() > MOST_SMALL;
    let is_spent = |it: &mut Current| {
        weight(it, true) <= weight(it, false) || (has_many_small && is_small(it))
    };
    all.extract_if(.., is_spent).for_each(|spent| spent.segment.volume.discard());
}

fn build(
    snapshot: &dyn Snapshot,
    keys: &[Option<u64>],
    files: &[FileId],
) -> Result<Vec<Current>, Error> {
    let next = AtomicUsize::new(0);
    let take = || files.get(next.fetch_add(1, Relaxed)).copied();
    let one_segment = || -> Result<Option<Current>, Error> {
        let (mut builder, mut taken) = (Builder::default(), Vec::new());
        while builder.size < LARGEST
            && let Some(file) = take()
        {
            let (info, content) = (&snapshot.files()[file.index()], snapshot.content(file)?);
            builder.add(keys[file.index()], info, &content.text, content.outline.as_deref());
            taken.push(file);
        }
        if taken.is_empty() {
            return Ok(None);
        }
        let bytes = builder.finish();
        let is_lasting = taken.iter().any(|file| keys[file.index()].is_some());
        let shelved = snapshot.shelf().filter(|_| is_lasting).and_then(|shelf| shelf.put(&bytes));
        let (segment, documents) = Segment::open(shelved.unwrap_or_else(|| Box::new(bytes)))
            .map_err(|volume| damaged(&*volume))?;
        Ok(Some(Current {
            segment,
            documents: taken.into_iter().map(Some).zip(documents).collect(),
        }))
    };
    let workers = if files.len() < FEW_FILES { 1 } else { rayon::current_num_threads() };
    let work = |_| std::iter::from_fn(|| one_segment().transpose());
    (0..workers).into_par_iter().flat_map_iter(work).collect()
}

/// Drops a volume that cannot be read, so that the next attempt makes it again.
pub(crate) fn damaged(volume: &dyn Volume) -> Error {
    volume.discard();
    Error::Damaged("a part of the text index fails its checksum".into())
}

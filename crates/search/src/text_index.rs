//! All segments read as one index. Nothing here tells how the files are spread over them, or what
//! else they hold, so scores after edits are those of a cold index.

use std::{collections::BTreeMap, ops::Range};

use codefathom_index::{Error, FileInfo, Snapshot};
use codefathom_model::{FileId, Symbol};

use crate::{
    Fragment, Subject,
    segment::{Extent, Posting, Segment},
    upkeep::{self, Current, damaged},
};

/// A fragment's position among those of the project, which are in the order of their files.
pub(crate) type Position = usize;

/// The fragments of a project, and the terms that find them.
pub struct TextIndex<'a> {
    pub(crate) snapshot: &'a dyn Snapshot,
    pub(crate) fragments: Vec<(FileId, Fragment)>,
    /// Where each file's fragments start, and then their number.
    starts: Vec<Position>,
    /// Each with the position of each of its fragments that is still current.
    segments: Vec<(Segment, Vec<Option<u32>>)>,
}

/// A term, and where its postings are in the segments that have it.
pub(crate) struct Entry {
    pub term: String,
    pub extents: Vec<(usize, Extent)>,
}

impl<'a> TextIndex<'a> {
    /// The index of `snapshot`. It reads only the files that the snapshot's shelf lacks.
    pub fn of(snapshot: &'a dyn Snapshot) -> Result<Self, Error> {
        let all = upkeep::current(snapshot)?;
        let mut held: Vec<&[Fragment]> = vec![&[]; snapshot.files().len()];
        for (file, document) in all.iter().flat_map(|it| &it.documents) {
            if let Some(file) = file {
                held[file.index()] = &document.fragments;
            }
        }
        let (mut fragments, mut starts) = (Vec::new(), vec![0]);
        for (file, own) in held.into_iter().enumerate() {
            fragments.extend(own.iter().map(|&fragment| (FileId::new(file), fragment)));
            starts.push(fragments.len());
        }
        let with_positions = |Current { segment, documents }| {
            let positions = documents.iter().flat_map(|(file, document)| {
                let start = file.map(|file| starts[file.index()]);
                (0..document.fragments.len()).map(move |within| Some((start? + within) as u32))
            });
            (segment, positions.collect())
        };
        let segments = all.into_iter().map(with_positions).collect();
        Ok(Self { snapshot, fragments, starts, segments })
    }

    pub(crate) fn info(&self, file: FileId) -> &'a FileInfo {
        &self.snapshot.files()[file.index()]
    }

    pub(crate) fn positions(&self, file: FileId) -> Range<Position> {
        self.starts[file.index()]..self.starts[file.index() + 1]
    }

    /// The fragment of a declaration, if it has one.
    pub(crate) fn position_of(&self, symbol: Symbol) -> Option<Position> {
        // Symbols come first in their file, in order.
        let own = self.positions(symbol.file);
        let found = self.fragments[own.clone()].binary_search_by(|(_, it)| match it.subject {
            Subject::Symbol(decl, _) => decl.cmp(&symbol.decl),
            _ => std::cmp::Ordering::Greater,
        });
        found.ok().map(|within| own.start + within)
    }

    /// The terms that start with `prefix` and are wanted, in order. Some may have no postings left.
    pub(crate) fn entries(
        &self,
        prefix: &str,
        is_wanted: impl Fn(&str) -> bool,
    ) -> Result<Vec<Entry>, Error> {
        let mut found = BTreeMap::<String, Vec<_>>::new();
        for (number, (segment, _)) in self.segments.iter().enumerate() {
            let visit = |term: &str, extent| {
                if is_wanted(term) {
                    found.entry(term.to_owned()).or_default().push((number, extent));
                }
            };
            segment.terms(prefix, visit).ok_or_else(|| damaged(&*segment.volume))?;
        }
        Ok(found.into_iter().map(|(term, extents)| Entry { term, extents }).collect())
    }

    /// The fragments that have a passage, in order, each with its key.
    pub(crate) fn passages(&self) -> Result<Vec<(Position, u64)>, Error> {
        let mut all = Vec::new();
        for (segment, positions) in &self.segments {
            let keys = segment.passages().ok_or_else(|| damaged(&*segment.volume))?;
            all.extend(
                positions.iter().zip(keys).filter_map(|(&at, key)| Some((at? as Position, key?))),
            );
        }
        all.sort_unstable();
        Ok(all)
    }

    /// The postings of a term, by position.
    pub(crate) fn postings(&self, entry: &Entry) -> Result<Vec<Posting>, Error> {
        let mut all = Vec::new();
        for &(number, extent) in &entry.extents {
            let (segment, positions) = &self.segments[number];
            let visit = |posting: Posting| {
                if let Some(&Some(fragment)) = positions.get(posting.fragment as usize) {
                    all.push(Posting { fragment, ..posting });
                }
            };
            segment.postings(extent, visit).ok_or_else(|| damaged(&*segment.volume))?;
        }
        // Each segment's are in order already, which this sort makes use of.
        all.sort_by_key(|posting| posting.fragment);
        Ok(all)
    }
}

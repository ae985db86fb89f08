//! The manifest's records in pages, which copies share and the store keeps one to a row. An edit
//! copies and rewrites one page, however many files there are.

use std::{ops::Index, sync::Arc};

use codefathom_model::FileId;

use crate::{Entry, manifest::Record};

const PAGE: usize = 256;

type Page = Arc<Vec<Record>>;

/// Sorted by path. Each page but the last is full.
#[derive(Debug, Default, Clone)]
pub(crate) struct Records {
    pages: Vec<Page>,
}

impl Records {
    /// None if they are not as [`Self::pages`] gives them.
    pub fn from_pages(pages: Vec<Page>) -> Option<Self> {
        let mut lengths = pages.iter().map(|page| page.len());
        let is_sound = lengths.next_back() <= Some(PAGE) && lengths.all(|it| it == PAGE);
        is_sound.then_some(Self { pages })
    }

    pub fn pages(&self) -> &[Page] {
        &self.pages
    }

    pub fn len(&self) -> usize {
        self.pages.last().map_or(0, |last| (self.pages.len() - 1) * PAGE + last.len())
    }

    pub fn iter(&self) -> impl Iterator<Item = &Record> {
        self.pages.iter().flat_map(|page| page.iter())
    }

    /// The files whose records may differ from those of `older`, which has as many.
    pub fn unshared(&self, older: &Self) -> impl Iterator<Item = FileId> {
        let pages = self.pages.iter().zip(&older.pages).enumerate();
        let own = pages.filter(|(_, (page, old))| !Arc::ptr_eq(page, old));
        own.flat_map(|(at, (page, _))| at * PAGE..at * PAGE + page.len()).map(FileId::new)
    }

    /// Gives this copy the page of `file` for its own.
    pub fn get_mut(&mut self, file: FileId) -> &mut Record {
        &mut Arc::make_mut(&mut self.pages[file.index() / PAGE])[file.index() % PAGE]
    }

    /// The record of each of `entries`, if it has one, and the records that are left over.
    pub fn align(&self, entries: &[Entry]) -> (Vec<Option<&Record>>, Vec<&Record>) {
        let (mut records, mut removed) = (self.iter().peekable(), Vec::new());
        let pair = |entry: &Entry| {
            let is_it = |old: &&Record| old.is_for(entry);
            let is_before = |old: &&Record| *old.path < *entry.info.path;
            records.next_if(is_it).or_else(|| {
                removed.extend(std::iter::from_fn(|| records.next_if(is_before)));
                records.next_if(is_it)
            })
        };
        let paired = entries.iter().map(pair).collect();
        removed.extend(records);
        (paired, removed)
    }
}

impl Index<FileId> for Records {
    type Output = Record;

    #[inline]
    fn index(&self, file: FileId) -> &Record {
        &self.pages[file.index() / PAGE][file.index() % PAGE]
    }
}

impl FromIterator<Record> for Records {
    fn from_iter<I: IntoIterator<Item = Record>>(records: I) -> Self {
        let mut records = records.into_iter().peekable();
        let pages = std::iter::from_fn(|| {
            records.peek()?;
            Some(Arc::new(records.by_ref().take(PAGE).collect()))
        });
        Self { pages: pages.collect() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::numbering::Slot;

    #[test]
    fn a_change_copies_one_page_and_leaves_the_older_copy_alone() {
        let record = |it| Record { path: String::new(), slot: Slot(it), source: None };
        let (older, file) = (Records::from_iter((0..600).map(record)), FileId::new(300));
        let mut newer = older.clone();
        newer.get_mut(file).slot = Slot(600);
        assert_eq!((newer.len(), older[file].slot, newer[file].slot), (600, Slot(300), Slot(600)));
        assert!(newer.unshared(&older).eq((256..512).map(FileId::new)));
        assert!(Records::from_pages(newer.pages.clone()).is_some());
        assert!(Records::from_pages(newer.pages.into_iter().rev().collect()).is_none());
    }
}

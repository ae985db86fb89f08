//! A cell for each file, filled on first use. A copy shares the cells until one is replaced, so a
//! snapshot after an edit costs little however many files there are.

use std::{
    ops::Index,
    sync::{Arc, OnceLock},
};

use codefathom_model::FileId;

/// How many cells are shared or copied together.
const CHUNK: usize = 64;

pub(crate) struct Cells<T>(Vec<Arc<[OnceLock<T>; CHUNK]>>);

impl<T: Clone> Cells<T> {
    pub fn new(files: usize) -> Self {
        Self(
            (0..files.div_ceil(CHUNK))
                .map(|_| Arc::new([const { OnceLock::new() }; CHUNK]))
                .collect(),
        )
    }

    /// Gives this copy a cell of its own, even an empty one: another copy may yet fill the old.
    pub fn replace(&mut self, file: FileId, value: Option<T>) {
        let chunk = Arc::make_mut(&mut self.0[file.index() / CHUNK]);
        chunk[file.index() % CHUNK] = value.map(OnceLock::from).unwrap_or_default();
    }
}

impl<T> Clone for Cells<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<T> Index<FileId> for Cells<T> {
    type Output = OnceLock<T>;

    #[inline]
    fn index(&self, file: FileId) -> &OnceLock<T> {
        &self.0[file.index() / CHUNK][file.index() % CHUNK]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_replaced_cell_is_not_filled_through_the_older_copy() {
        let (older, [near, far]) = (Cells::new(200), [1, 199].map(FileId::new));
        let mut newer = older.clone();
        newer.replace(near, None);
        [near, far].into_iter().for_each(|file| older[file].set("old").unwrap());
        assert_eq!([newer[near].get(), newer[far].get()], [None, Some(&"old")]);
    }
}

//! Tables with a value for each file that cost little for the files that are never touched: after an
//! edit, a binder meets a few hundred of perhaps a hundred thousand.

use std::sync::OnceLock;

use codefathom_model::FileId;

/// For one thread.
pub(crate) struct ByFile<T>(Vec<Option<Box<T>>>);

impl<T: Default> ByFile<T> {
    pub fn new(files: usize) -> Self {
        Self((0..files).map(|_| None).collect())
    }

    #[inline(always)]
    pub fn get(&self, file: FileId) -> Option<&T> {
        self.0[file.index()].as_deref()
    }

    #[inline(always)]
    pub fn entry(&mut self, file: FileId) -> &mut T {
        self.0[file.index()].get_or_insert_default()
    }
}

/// For all threads, so its values are cells.
pub(crate) struct SharedByFile<T>(Vec<OnceLock<Box<T>>>);

impl<T: Default> SharedByFile<T> {
    pub fn new(files: usize) -> Self {
        Self((0..files).map(|_| OnceLock::new()).collect())
    }

    #[inline]
    pub fn entry(&self, file: FileId) -> &T {
        self.0[file.index()].get_or_init(Box::default)
    }
}

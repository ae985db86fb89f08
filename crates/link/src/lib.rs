//! The binder: from the facts of many files to the links of one.
//!
//! Internal to `codefathom`: nothing here is a stable API.

mod tree;

use codefathom_model::{Body, FileId, Links, Outline};
pub use tree::{ConfigProblem, Module, Modules, ReadConfig, Tree};

/// The stack that a thread needs to extract or link any file within the limits.
pub const STACK_SIZE: usize = 256 << 20;

/// The facts of a project's files, which may be decoded on first use.
pub trait Sources: Sync {
    /// How many files there are.
    fn file_count(&self) -> usize;
    /// The position of a file's [`Family`]; none for a file without facts.
    fn family(&self, file: FileId) -> Option<usize>;
    /// Whether a file's outline has ambient declarations.
    fn is_ambient(&self, file: FileId) -> bool;
    /// The outline of a file that has a family.
    fn outline(&self, file: FileId) -> &Outline;
    /// The body of a file that has a family.
    fn body(&self, file: FileId) -> &Body;
}

/// Languages that import each other, set up for one project.
pub struct Family {
    /// How they find modules.
    pub modules: Box<dyn Modules>,
}

/// A project as all binders share it.
pub struct Program<'a>(#[expect(dead_code)] &'a dyn Sources);

impl<'a> Program<'a> {
    /// The program of `sources`, whose files refer to `families` by position.
    pub fn new(sources: &'a dyn Sources, _families: &'a [Family]) -> Self {
        Self(sources)
    }
}

/// Links files one after another. Keep one for each thread: what it learns speeds up the next file.
pub struct Binder<'a>(#[expect(dead_code)] &'a Program<'a>);

impl<'a> Binder<'a> {
    /// A binder that knows nothing yet.
    pub fn new(program: &'a Program<'a>) -> Self {
        Self(program)
    }

    /// The links of a file that has a family. They do not depend on what was linked before.
    pub fn link(&mut self, _file: FileId) -> Links {
        Links::default()
    }
}

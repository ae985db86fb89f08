//! The operations, served to other programs.
//!
//! A server is a thin translation: it finds the project that a request is about, and asks it the
//! [`Question`] that the request stands for. A [`Host`] supplies the projects.
//!
//! Internal to `codefathom`: nothing here is a stable API.

#[cfg(feature = "canvas")]
pub mod canvas;
#[cfg(feature = "lsp")]
pub mod lsp;
pub mod mcp;
mod projects;
mod runtime;

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use codefathom_operations::{Error, Format, Question, Reply};

/// Finds and opens projects.
pub trait Host: Send + Sync {
    /// The root of the project around `folder`, as a command that is run there would find it.
    fn root_around(&self, folder: &Path) -> Result<PathBuf, Error>;

    /// The roots that are to the clone's other worktrees what `root` is to its own.
    fn worktrees(&self, root: &Path) -> Vec<PathBuf>;

    /// The project at `root`, which need not be indexed yet.
    fn open(&self, root: &Path, on_progress: OnProgress) -> Result<Box<dyn Project>, Error>;
}

/// A project whose index follows the disk.
pub trait Project: Send + Sync {
    /// Answers from a current index, in at most `budget` tokens unless the question sets its own.
    /// Also returns what bringing the index up to date had to say.
    fn ask(
        &self,
        question: &Question,
        format: Format,
        budget: usize,
    ) -> Result<(Reply, Vec<String>), Error>;

    /// What `fathom status` prints.
    fn status(&self) -> Result<String, Error>;
}

/// Told what indexing is doing, how many steps it has taken, and how many there are.
pub type OnProgress = Arc<dyn Fn(&'static str, usize, usize) + Send + Sync>;

//! The pipeline from files to a snapshot. It does no I/O of its own.
//!
//! [`Pipeline::run`] compares a [`Listing`] with the manifest in a [`Store`], parses what differs,
//! links what that can affect, and returns an [`Index`]. A cold build is the same run on an empty
//! store. [`index_in_memory`] does it all for a few texts.
//!
//! Internal to `codefathom`: nothing here is a stable API.

mod affected;
mod cells;
mod configs;
mod contents;
mod draft;
mod drift;
mod extract;
mod file_list;
mod files;
mod history;
mod index;
mod language_servers;
mod link;
mod manifest;
mod memory;
mod numbering;
mod own_facts;
mod pipeline;
mod postings;
mod progress;
mod records;
mod revisions;
mod role;
mod shelf;
mod snapshot;
mod sources;
mod splice;
mod store;
mod terms;
mod text;
mod toml_keys;
mod work_tree;
mod workers;

pub use codefathom_link::ConfigProblem;
pub use drift::{Drift, drift};
pub use extract::inspect;
pub use files::{Entry, Files, Listing, Stamp};
pub use history::{Commit, History, Log};
pub use index::Index;
pub use language_servers::{
    Inquiry, LanguageServers, Mention, Mentions, ServerSettings, Silence, SilenceCause, Spot,
    Testimony,
};
pub use memory::{MemoryFiles, MemoryStore, index_in_memory};
pub use pipeline::{Pipeline, Report};
pub use progress::{Phase, Progress};
pub use revisions::{Base, Difference, Head, Overlay, Revision, Revisions, Sides, Substitute};
pub use shelf::{Shelf, Volume};
pub use snapshot::{Content, Derived, FileInfo, Snapshot, Term};
pub use splice::splice;
pub use store::{Part, Row, Store};
pub use text::{decode, decode_config};
pub use toml_keys::{Setting, read_keys};
pub use work_tree::{Change, WorkTree};
pub use workers::{contain, workers};

/// Why an index could not be built or read.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The stored index does not hold what was written to it. The next refresh rebuilds it.
    #[error("the index is damaged: {0}")]
    Damaged(String),
    /// A file is no longer what was indexed.
    #[error("{0} changed while it was being read")]
    Changed(String),
    /// A file that was to be written does not hold what was expected.
    #[error("{0} has changed since it was read, so nothing was written")]
    Conflict(String),
    /// Something was asked of a file that is listed but not parsed.
    #[error("{0} is not indexed as code")]
    NoFacts(String),
    /// A question about commits was asked outside a git repository.
    #[error("the project is not in a git repository")]
    NoRepository,
    /// A request names a commit that the repository does not have, or cannot use.
    #[error("{0}")]
    Revision(String),
    /// A settings file cannot be used.
    #[error("{file}:{line}: {message}")]
    Settings {
        /// Its path.
        file: String,
        /// The line of the fault.
        line: u32,
        /// What is wrong there.
        message: String,
    },
    /// The system refused something, such as disk space or a thread.
    #[error("{0}")]
    System(String),
}

impl Error {
    /// A name for the kind of error, which never changes.
    pub fn code(&self) -> &'static str {
        match self {
            Self::Damaged(_) => "index_damaged",
            Self::Changed(_) => "file_changed",
            Self::Conflict(_) => "write_conflict",
            Self::NoFacts(_) => "not_code",
            Self::NoRepository => "no_repository",
            Self::Revision(_) => "invalid_request",
            Self::Settings { .. } => "bad_settings",
            Self::System(_) => "io",
        }
    }
}

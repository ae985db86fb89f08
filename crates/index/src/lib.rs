//! The pipeline from files to a snapshot. It does no I/O of its own.
//!
//! Internal to `codefathom`: nothing here is a stable API.

mod snapshot;

pub use codefathom_link::ConfigProblem;
pub use snapshot::{FileInfo, Snapshot, Term};

/// Why an index could not be built or read.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The stored index does not hold what was written to it.
    #[error("the index is damaged: {0}")]
    Damaged(String),
    /// A file is no longer what was indexed.
    #[error("{0} changed while it was being read")]
    Changed(String),
}

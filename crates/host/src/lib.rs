//! Everything that touches the disk: finding a project, walking it, and keeping its index.
//!
//! Start at [`Project`].
//!
//! Internal to `codefathom`: nothing here is a stable API.

mod cache;
mod disk;
mod error;
mod names;
mod project;
mod root;
mod settings;
mod sqlite;
mod walk;

pub use codefathom_index::{Drift, Entry, Index, Listing, Phase, Progress, Report};
pub use error::Error;
pub use project::{Cleaned, Options, Project, Status, Why};

//! Everything that touches the disk: finding a project, walking it, and keeping its index.
//!
//! Start at [`Project`].
//!
//! Internal to `codefathom`: nothing here is a stable API.

mod archive;
mod cache;
mod checkout;
mod disk;
mod embedding_places;
mod error;
mod git;
mod live;
mod names;
mod project;
mod root;
mod server_settings;
mod settings;
mod shelf;
mod sqlite;
mod stamps;
mod unsaved;
mod update;
mod user_settings;
mod walk;
mod writer;

pub use checkout::siblings;
pub use codefathom_index::{Drift, Entry, Index, Listing, Phase, Progress, Report};
pub use embedding_places::EmbeddingPlaces;
pub use error::Error;
pub use git::{GitHistory, GitRevisions};
pub use live::Live;
pub use project::{Cleaned, Options, Project, Status, Why};
pub use root::find as find_root;
pub use unsaved::Buffers;
pub use update::Start;
pub use user_settings::{Embeddings, Source, UserSettings};
pub use walk::GitTree;
pub use writer::Writer;

/// Names this build's engine. Two builds from the same source have the same name.
const BUILD: &str = concat!(env!("CARGO_PKG_VERSION"), "-", env!("FATHOM_ENGINE_HASH"));

//! Why there are no vectors.

use std::{
    io,
    path::{Path, PathBuf},
};

/// Why a model could not be fetched or used.
#[derive(Debug, thiserror::Error)]
#[expect(missing_docs, reason = "each variant's message explains its fields")]
pub enum Error {
    #[error("{folder} is not a Model2Vec model: {why}")]
    Model { folder: PathBuf, why: String },
    #[error("{url} {what}")]
    Server { url: String, what: String },
    #[error("the model gave {0}")]
    Vector(String),
    #[error("cannot {action} {path}: {source}")]
    Io { action: &'static str, path: PathBuf, source: io::Error },
}

impl Error {
    pub(crate) fn io(action: &'static str, path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |source| Self::Io { action, path: path.to_owned(), source }
    }
}

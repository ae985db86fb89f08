//! Where vectors and fetched models are kept.
//!
//! Vectors lie beside a project's indexes and not in one: they depend on no build of fathom, and may
//! have been paid for. Models serve all projects.

use std::path::PathBuf;

use crate::{
    Error, Project,
    cache::{self, Cache, VECTORS},
};

const MODELS: &str = "models";

/// The folders in the cache that a semantic search of one project uses.
#[derive(Debug, Clone)]
pub struct EmbeddingPlaces(Cache);

impl Project {
    /// Where its vectors and the models are kept. Creates nothing.
    pub fn embedding_places(&self) -> EmbeddingPlaces {
        EmbeddingPlaces(self.cache.clone())
    }
}

impl EmbeddingPlaces {
    /// The private folder for the project's vectors, which exists after this.
    pub fn create_vectors(&self) -> Result<PathBuf, Error> {
        let lease = self.0.lease(&|| {})?;
        let folder = lease.folder.with_file_name(VECTORS);
        cache::create_private(&folder).map_err(Error::io("create", &folder))?;
        Ok(folder)
    }

    /// The bytes that the project's vectors take.
    pub fn size_of_vectors(&self) -> u64 {
        let (index, _lock) = self.0.peek(&|| {});
        cache::size_of(&index.with_file_name(VECTORS))
    }

    /// The folder for the model with this `owner/name`, unless the platform has no cache.
    pub fn model(&self, name: &str) -> Option<PathBuf> {
        Some(self.0.base.as_ref()?.join(MODELS).join(name))
    }

    /// The same, and it exists after this.
    pub fn create_model(&self, name: &str) -> Result<PathBuf, Error> {
        let folder = self.model(name).ok_or_else(|| {
            Error::Choice("there is no cache folder for a model; set FATHOM_CACHE_DIR".into())
        })?;
        cache::create_private(&folder).map_err(Error::io("create", &folder))?;
        Ok(folder)
    }
}

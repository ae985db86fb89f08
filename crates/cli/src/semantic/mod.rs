//! What stands behind `search --semantic`: the user's choice of a model, and the places for its
//! vectors. Nothing is read or loaded until a question asks for it.

#[cfg_attr(not(feature = "embeddings"), path = "left_out.rs")]
mod engine;

use std::path::PathBuf;

use codefathom_host::{self as host, Source, UserSettings};
use codefathom_operations::failure;

use crate::{EmbeddingStatus, Error, project::from_host};

/// The embedder of a project, which all its indexes share.
pub(crate) struct Semantic {
    options: host::Options,
    places: host::EmbeddingPlaces,
    #[cfg(feature = "embeddings")]
    kept: engine::KeptModel,
}

impl Semantic {
    /// Fails if the options name a model or an endpoint wrongly.
    pub fn new(project: &host::Project, options: host::Options) -> Result<Self, Error> {
        Source::chosen(&options).map_err(from_host)?;
        Ok(Self {
            options,
            places: project.embedding_places(),
            #[cfg(feature = "embeddings")]
            kept: engine::KeptModel::default(),
        })
    }

    /// Which source a search would use, as far as that can be told without loading or asking it.
    pub fn status(&self) -> Result<EmbeddingStatus, Error> {
        let source = self.settings()?.source;
        let folder = self.folder(&source);
        let problem = engine::obstacle(&source, folder.as_deref());
        let (model, endpoint) = match source {
            Source::Named(name) => (name, None),
            Source::Folder(folder) => (folder.display().to_string(), None),
            // The rest may hold a key.
            Source::Endpoint { url, model } => (model, url.split('?').next().map(String::from)),
        };
        let size = self.places.size_of_vectors();
        Ok(EmbeddingStatus { model, endpoint, ready: problem.is_none(), problem, size })
    }

    /// Fetches the model that the settings name, and returns its folder.
    pub fn fetch_model(&self) -> Result<PathBuf, Error> {
        let settings = self.settings()?;
        let Source::Named(name) = &settings.source else {
            let message = "there is no model to fetch, as a folder or an endpoint is set";
            return Err(failure("invalid_request", message));
        };
        let failed = |cause| failure("fetch_failed", format_args!("cannot fetch {name}: {cause}"));
        let folder = self.places.create_model(name).map_err(from_host)?;
        self.fetch(name, &folder, settings.timeout).map_err(failed)?;
        Ok(folder)
    }

    fn settings(&self) -> Result<host::Embeddings, Error> {
        Ok(UserSettings::load(&self.options).map_err(from_host)?.embeddings)
    }

    fn folder(&self, source: &Source) -> Option<PathBuf> {
        match source {
            Source::Named(name) => self.places.model(name),
            Source::Folder(folder) => Some(folder.clone()),
            Source::Endpoint { .. } => None,
        }
    }
}

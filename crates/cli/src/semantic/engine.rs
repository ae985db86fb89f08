//! The half of [`Semantic`] that needs the feature `embeddings`.

use std::{
    env, fs,
    path::Path,
    sync::{Arc, Mutex, PoisonError},
    time::Duration,
};

use codefathom_embed::{Comparison, Encoder, Endpoint, Hub, Model, Patience, Texts};
use codefathom_host::{Embeddings, Phase, Progress, Source};
use codefathom_search::{Embedder, Passages};

use super::Semantic;

/// The last model that was used, so that a live index loads it once.
#[derive(Default)]
pub(super) struct KeptModel(Mutex<Option<Arc<Model>>>);

impl KeptModel {
    fn load(&self, folder: &Path) -> Result<Arc<Model>, String> {
        let mut kept = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let model = match kept.take().filter(|model| model.is_current(folder)) {
            Some(model) => model,
            None => Arc::new(Model::load(folder).map_err(|error| error.to_string())?),
        };
        Ok(Arc::clone(kept.insert(model)))
    }
}

impl Embedder for Semantic {
    fn likeness(&self, query: &str, passages: &dyn Passages) -> Result<Vec<f32>, String> {
        let encoder = self.encoder(self.settings().map_err(|error| error.message)?)?;
        let comparison = Comparison {
            encoder: &*encoder,
            folder: &self.places.create_vectors().map_err(|error| error.to_string())?,
            progress: &|done, total| {
                if let Some(listener) = &self.options.progress {
                    listener(Progress { phase: Phase::Embed, done, total });
                }
            },
            on_wait: self.on_wait(),
        };
        let (keys, all_keys) = (passages.keys(), passages.all_keys());
        let texts = Texts { keys, all_keys, text: &|position| passages.text(position) };
        comparison.run(query, texts).map_err(|error| error.to_string())
    }
}

impl Semantic {
    pub(super) fn fetch(&self, name: &str, folder: &Path, timeout: Duration) -> Result<(), String> {
        let url = env::var("HF_ENDPOINT").ok().filter(|url| !url.is_empty());
        let hub = Hub::new(url.as_deref().unwrap_or(Hub::USUAL), Patience::new(timeout));
        hub.fetch(name, folder, self.on_wait()).map_err(|error| error.to_string())?;
        // Other kinds of model have files of the same names.
        self.kept.load(folder).map(drop).inspect_err(|_| _ = fs::remove_dir_all(folder))
    }

    fn encoder(&self, settings: Embeddings) -> Result<Arc<dyn Encoder>, String> {
        let Embeddings { source, batch_size, timeout } = settings;
        if let Source::Endpoint { url, model } = &source {
            let (key, patience) = (env::var("FATHOM_EMBEDDING_KEY").ok(), Patience::new(timeout));
            return Ok(Arc::new(Endpoint::new(url, model, key.as_deref(), batch_size, patience)));
        }
        let folder = self.folder(&source);
        match obstacle(&source, folder.as_deref()) {
            Some(obstacle) => Err(obstacle),
            None => Ok(self.kept.load(&folder.unwrap_or_default())?),
        }
    }

    fn on_wait(&self) -> &dyn Fn() {
        self.options.on_wait.as_deref().unwrap_or(&|| {})
    }
}

/// Why `source`, whose model would be in `folder`, cannot be used.
pub(super) fn obstacle(source: &Source, folder: Option<&Path>) -> Option<String> {
    match source {
        Source::Endpoint { .. } => None,
        _ if folder.is_some_and(Model::is_in) => None,
        Source::Named(name) => {
            Some(format!("{name} is not fetched; `fathom index --fetch-model` does that"))
        }
        Source::Folder(folder) => Some(format!(
            "{} lacks config.json, tokenizer.json or model.safetensors",
            folder.display()
        )),
    }
}

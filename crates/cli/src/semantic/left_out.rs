//! Stands in for the engine in a build without the feature `embeddings`.

use std::{path::Path, time::Duration};

use codefathom_host::Source;
use codefathom_search::{Embedder, Passages};

use super::Semantic;

const LEFT_OUT: &str = "fathom was built without the feature `embeddings`";

pub(super) fn obstacle(_: &Source, _: Option<&Path>) -> Option<String> {
    Some(LEFT_OUT.into())
}

impl Embedder for Semantic {
    fn likeness(&self, _: &str, _: &dyn Passages) -> Result<Vec<f32>, String> {
        Err(LEFT_OUT.into())
    }
}

impl Semantic {
    pub(super) fn fetch(&self, _: &str, _: &Path, _: Duration) -> Result<(), String> {
        Err(LEFT_OUT.into())
    }
}

//! A Model2Vec model in a folder: a vector for each token, of which a text's is the mean.

use std::{
    collections::HashMap,
    fs,
    panic::{self, AssertUnwindSafe},
    path::{Path, PathBuf},
    time::SystemTime,
};

use model2vec_rs::model::StaticModel;
use safetensors::SafeTensors;
use serde::{Deserialize, de::IgnoredAny};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::{Encoder, Error};

/// The files that make a model.
pub(crate) const FILES: [&str; 3] = ["config.json", "tokenizer.json", "model.safetensors"];

/// A model in memory.
pub struct Model {
    model: StaticModel,
    folder: PathBuf,
    stamps: Stamps,
    identity: u64,
}

/// The size and time of each file.
type Stamps = [Option<(u64, SystemTime)>; 3];

impl Model {
    /// Whether `folder` has the files of a model.
    pub fn is_in(folder: &Path) -> bool {
        FILES.iter().all(|name| folder.join(name).is_file())
    }

    /// Reads the model in `folder`.
    pub fn load(folder: &Path) -> Result<Self, Error> {
        let stamps = stamps(folder);
        let unusable = |why| Error::Model { folder: folder.into(), why };
        let [config, tokenizer, tensors] = FILES.map(|name| match folder.join(name) {
            path if path.is_file() => fs::read(&path).map_err(Error::io("read", &path)),
            _ => Err(unusable(format!("it has no {name}"))),
        });
        let (config, tokenizer, tensors) = (config?, tokenizer?, tensors?);
        let model = StaticModel::from_bytes(&tokenizer, &tensors, &config, None)
            .map_err(|error| unusable(format!("{error:#}")))?;
        if let Some((tokens, rows)) = token_count(&tokenizer).zip(row_count(&tensors))
            && tokens > rows
        {
            return Err(unusable(format!("it has {tokens} tokens, and vectors for {rows}")));
        }
        let contents = [config, tokenizer, tensors];
        let identity = contents.iter().fold(0, |hash, bytes| xxh3_64_with_seed(bytes, hash));
        Ok(Self { model, folder: folder.into(), stamps, identity })
    }

    /// Whether loading `folder` now would give this model again.
    pub fn is_current(&self, folder: &Path) -> bool {
        self.folder == folder && self.stamps == stamps(folder)
    }
}

impl Encoder for Model {
    fn identity(&self) -> u64 {
        self.identity
    }

    fn batch_size(&self) -> usize {
        256
    }

    fn encode(&self, texts: &[String]) -> Result<Vec<Vec<f32>>, Error> {
        let encode = || texts.iter().map(|text| self.model.encode_single(text)).collect();
        // The library trusts the ids in a model, and loading checks only how many there are.
        panic::catch_unwind(AssertUnwindSafe(encode)).map_err(|_| Error::Model {
            folder: self.folder.clone(),
            why: "its tokenizer does not fit its vectors".into(),
        })
    }
}

fn stamps(folder: &Path) -> Stamps {
    FILES.map(|name| {
        let metadata = fs::metadata(folder.join(name)).ok()?;
        Some((metadata.len(), metadata.modified().ok()?))
    })
}

/// The size of the vocabulary, which is a map or a list by the kind of tokenizer.
fn token_count(tokenizer: &[u8]) -> Option<usize> {
    #[derive(Deserialize)]
    struct Tokenizer<V> {
        model: Vocabulary<V>,
    }
    #[derive(Deserialize)]
    struct Vocabulary<V> {
        vocab: V,
    }
    let as_map = serde_json::from_slice::<Tokenizer<HashMap<String, IgnoredAny>>>(tokenizer);
    let as_list = |_| serde_json::from_slice::<Tokenizer<Vec<IgnoredAny>>>(tokenizer);
    let count = as_map.map(|it| it.model.vocab.len());
    count.or_else(|error| as_list(error).map(|it| it.model.vocab.len())).ok()
}

/// How many tokens have a vector: their own, or one that they share through a mapping.
fn row_count(tensors: &[u8]) -> Option<usize> {
    let tensors = SafeTensors::deserialize(tensors).ok()?;
    let rows = tensors.tensor("mapping").or_else(|_| tensors.tensor("embeddings")).ok()?;
    rows.shape().first().copied()
}

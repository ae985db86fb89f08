//! Compares a query with many texts, and encodes only those that the store lacks.

use std::path::Path;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::{
    Encoder, Error,
    store::Store,
    vector::{cosine, quantize},
};

/// A server can change the model behind a name. So this text is encoded with each query, and the
/// stored vectors hold only while it gets the vector that it got before.
const PROBE: &str = "fn main() { read a file, sort its lines and print them }";
const PROBE_KEY: u64 = u64::MAX;

/// Servers round differently from one request to the next, but by far less than this.
const SAME_MODEL: f32 = 0.98;

/// How many vectors of texts that are gone may be kept, however small the project is.
const LEAST_SPARE: usize = 1000;

/// What a comparison works with.
pub struct Comparison<'a> {
    /// What makes the vectors.
    pub encoder: &'a dyn Encoder,
    /// The folder that keeps them, and nothing else.
    pub folder: &'a Path,
    /// Told how many of the new texts are encoded, and how many there are.
    pub progress: &'a dyn Fn(usize, usize),
    /// Called before a wait for another comparison.
    pub on_wait: &'a dyn Fn(),
}

/// What a query is compared with.
#[derive(Clone, Copy)]
pub struct Texts<'a> {
    /// A hash of each text.
    pub keys: &'a [u64],
    /// Those, and the hashes of the project's other texts. No vector of these is dropped.
    pub all_keys: &'a [u64],
    /// Gives the text at a position in `keys`. It is asked in order, and only if there is no vector.
    pub text: &'a dyn Fn(usize) -> Option<String>,
}

impl Comparison<'_> {
    /// The cosine of each text to `query`, or 0 for one that is blank or cannot be had.
    pub fn run(&self, query: &str, texts: Texts) -> Result<Vec<f32>, Error> {
        let Texts { keys, all_keys, text } = texts;
        if query.trim().is_empty() || keys.is_empty() {
            return Ok(vec![0.0; keys.len()]);
        }
        let [probe, query] = self.encode(&[PROBE.into(), query.into()], None)?.try_into().map_err(
            |vectors: Vec<_>| Error::Vector(format!("{} vectors for 2 texts", vectors.len())),
        )?;
        let store = Store::open(self.folder, self.encoder.identity(), query.len(), self.on_wait)?;
        let mut cosines = stored_cosines(&store, &query, probe)?;

        let mut seen = FxHashSet::default();
        let is_new = |&at: &usize| !cosines.contains_key(&keys[at]) && seen.insert(keys[at]);
        let new: Vec<_> = (0..keys.len()).filter(is_new).collect();
        let mut done = 0;
        // Each batch is stored as it comes, so a failure loses nothing that was paid for.
        for batch in new.chunks(self.encoder.batch_size().max(1)) {
            let (batch_keys, texts): (Vec<_>, Vec<_>) = batch
                .iter()
                .filter_map(|&at| Some((keys[at], text(at).filter(|it| !it.trim().is_empty())?)))
                .unzip();
            let vectors = self.encode(&texts, Some(query.len()))?;
            let records: Vec<_> = batch_keys.into_iter().zip(vectors).collect();
            store.append(&records)?;
            cosines.extend(records.iter().map(|(key, vector)| (*key, cosine(&query, vector))));
            done += batch.len();
            (self.progress)(done, new.len());
        }
        trim(&store, all_keys)?;
        Ok(keys.iter().map(|key| cosines.get(key).copied().unwrap_or(0.0)).collect())
    }

    /// Vectors that all have the given number of dimensions, or else that of the first.
    fn encode(&self, texts: &[String], dimensions: Option<usize>) -> Result<Vec<Vec<u8>>, Error> {
        if texts.is_empty() {
            return Ok(Vec::new());
        }
        let vectors = self.encoder.encode(texts)?;
        let expected = dimensions.or(vectors.first().map(Vec::len)).unwrap_or_default();
        let checked = vectors.iter().map(|vector| match vector.len() {
            found if found == expected => quantize(vector),
            found => {
                Err(Error::Vector(format!("vectors of both {expected} and {found} dimensions")))
            }
        });
        checked.collect()
    }
}

/// The cosine to `query` for each stored key. Empties a store that another model has filled.
fn stored_cosines(
    store: &Store,
    query: &[u8],
    probe: Vec<u8>,
) -> Result<FxHashMap<u64, f32>, Error> {
    let mut cosines = FxHashMap::default();
    cosines.reserve(store.len()?);
    let mut is_same_model = None;
    store.scan(|key, vector| match key {
        PROBE_KEY => is_same_model = Some(vector == probe || cosine(vector, &probe) >= SAME_MODEL),
        _ => _ = cosines.insert(key, cosine(query, vector)),
    })?;
    if is_same_model == Some(false) {
        store.retain(|_| false)?;
        cosines.clear();
    }
    if is_same_model != Some(true) {
        store.append(&[(PROBE_KEY, probe)])?;
    }
    Ok(cosines)
}

/// Bounds the store. Texts come back with an undo or another branch, so some spare vectors stay: as
/// many as there are keys, and then the older half goes.
fn trim(store: &Store, keys: &[u64]) -> Result<(), Error> {
    let allowance = keys.len().max(LEAST_SPARE);
    if store.len()? <= keys.len() + allowance {
        return Ok(());
    }
    let live: FxHashSet<_> = keys.iter().copied().chain([PROBE_KEY]).collect();
    let mut spare = 0;
    store.scan(|key, _| spare += usize::from(!live.contains(&key)))?;
    store.retain(|key| {
        live.contains(&key) || {
            spare = spare.saturating_sub(1);
            spare < allowance / 2
        }
    })
}

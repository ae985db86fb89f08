//! Which texts are encoded, and what becomes of their vectors.

use std::{fs, ops::Range, path::PathBuf, sync::Mutex, thread};

use codefathom_embed::{Comparison, Encoder, Error, Texts};
use tempfile::TempDir;

/// Gives each text a vector at random, the same each time.
#[derive(Default)]
struct Dice {
    name: u64,
    seed: u64,
    /// A text on which it fails.
    poison: Option<&'static str>,
}

impl Encoder for Dice {
    fn identity(&self) -> u64 {
        self.name
    }

    fn batch_size(&self) -> usize {
        10
    }

    fn encode(&self, texts: &[String]) -> Result<Vec<Vec<f32>>, Error> {
        let vector = |text: &String| {
            let seed = xxhash_rust::xxh3::xxh3_64_with_seed(text.as_bytes(), self.seed);
            let mut random = fastrand::Rng::with_seed(seed);
            let dimensions = if self.poison == Some(text) { 3 } else { 240 };
            (0..dimensions).map(|_| random.f32() - 0.5).collect()
        };
        Ok(texts.iter().map(vector).collect())
    }
}

struct Cache(TempDir);

impl Cache {
    fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    /// Compares the text "7" with texts that are numbers. Also tells which texts were asked for.
    fn try_compare(&self, dice: &Dice, keys: &[u64]) -> Result<(Vec<f32>, Vec<u64>), Error> {
        let asked = Mutex::new(Vec::new());
        let text = |at: usize| {
            asked.lock().unwrap().push(keys[at]);
            Some(keys[at].to_string())
        };
        let cosines =
            self.comparison(dice).run("7", Texts { keys, all_keys: keys, text: &text })?;
        Ok((cosines, asked.into_inner().unwrap()))
    }

    fn comparison<'a>(&'a self, encoder: &'a Dice) -> Comparison<'a> {
        Comparison { encoder, folder: self.0.path(), progress: &|_, _| {}, on_wait: &|| {} }
    }

    /// The texts that were asked for, by a comparison that agrees with one from nothing.
    #[track_caller]
    fn asked(&self, dice: &Dice, keys: Range<u64>) -> Vec<u64> {
        let keys = Vec::from_iter(keys);
        let (cosines, asked) = self.try_compare(dice, &keys).unwrap();
        assert_eq!(cosines, Self::new().try_compare(dice, &keys).unwrap().0);
        asked
    }

    fn files(&self) -> Vec<PathBuf> {
        fs::read_dir(self.0.path()).unwrap().map(|entry| entry.unwrap().path()).collect()
    }
}

#[test]
fn only_new_texts_are_encoded_and_each_once() {
    let (cache, dice) = (Cache::new(), Dice::default());
    let (cosines, asked) = cache.try_compare(&dice, &[5, 7, 5]).unwrap();
    assert!(cosines[1] == 1.0 && cosines[0] == cosines[2] && cosines[0].abs() < 0.3, "{cosines:?}");
    assert_eq!(asked, [5, 7]);
    assert_eq!(cache.asked(&dice, 5..9), [6, 8]);
    assert_eq!(cache.asked(&dice, 5..9), [0; 0]);
}

#[test]
fn a_missing_or_blank_text_scores_nothing_and_is_not_stored() {
    let (cache, dice) = (Cache::new(), Dice::default());
    let text = |at: usize| [None, Some(" \n"), Some("7")][at].map(String::from);
    let texts = Texts { keys: &[5, 6, 7], all_keys: &[5, 6, 7], text: &text };
    assert_eq!(cache.comparison(&dice).run("7", texts).unwrap(), [0.0, 0.0, 1.0]);
    assert_eq!(cache.asked(&dice, 5..8), [5, 6]);
}

#[test]
fn a_failure_halfway_loses_only_its_batch() {
    let cache = Cache::new();
    let failing = Dice { poison: Some("23"), ..Dice::default() };
    let error = cache.try_compare(&failing, &Vec::from_iter(0..30)).unwrap_err();
    assert_eq!(error.to_string(), "the model gave vectors of both 240 and 3 dimensions");
    assert_eq!(cache.asked(&Dice::default(), 0..30), Vec::from_iter(20..30));
}

#[test]
fn a_few_models_keep_their_own_vectors() {
    let cache = Cache::new();
    let count = |name| cache.asked(&Dice { name, seed: name, poison: None }, 0..5).len();
    assert_eq!([1, 2, 3, 1, 2, 4].map(count), [5, 5, 5, 0, 0, 5]);
    assert_eq!(cache.files().len(), 3);
}

#[test]
fn another_model_under_the_same_name_starts_afresh() {
    let cache = Cache::new();
    let count = |seed| cache.asked(&Dice { seed, ..Dice::default() }, 0..5).len();
    assert_eq!([1, 1, 2, 2].map(count), [5, 0, 5, 0]);
}

#[test]
fn damage_costs_only_the_vectors_that_it_touches() {
    let (cache, dice) = (Cache::new(), Dice::default());
    let mut random = fastrand::Rng::with_seed(3);
    cache.asked(&dice, 0..20);
    let file = &cache.files()[0];
    for round in 0..40 {
        let mut bytes = fs::read(file).unwrap();
        let at = random.usize(..bytes.len());
        match round % 3 {
            0 => bytes[at] ^= 1 << random.u8(..8),
            1 => bytes.truncate(bytes.len() - 1 - at % 200),
            _ => bytes.extend(vec![0; at % 600]),
        }
        fs::write(file, bytes).unwrap();
        assert!(cache.asked(&dice, 0..20).len() <= 1);
        assert!(cache.asked(&dice, 0..20).is_empty());
    }
}

#[test]
fn the_file_is_bounded_and_keeps_the_latest_texts() {
    let (cache, dice) = (Cache::new(), Dice::default());
    for start in (0..4000).step_by(100) {
        let keys = Vec::from_iter((start..start + 100).chain(9000..9100));
        let asked = cache.try_compare(&dice, &keys).unwrap().1;
        assert_eq!(asked.len(), if start == 0 { 200 } else { 100 });
        assert!(fs::metadata(&cache.files()[0]).unwrap().len() <= (200 + 1000) * 256);
    }
    assert!(cache.asked(&dice, 3500..4000).is_empty());
}

#[test]
fn a_search_of_a_part_keeps_the_vectors_of_the_rest() {
    let (cache, dice) = (Cache::new(), Dice::default());
    let all_keys = &Vec::from_iter(0..1200);
    cache.try_compare(&dice, all_keys).unwrap();
    let part = Texts { keys: &[7], all_keys, text: &|_| None };
    assert_eq!(cache.comparison(&dice).run("7", part).unwrap(), [1.0]);
    assert!(cache.asked(&dice, 0..1200).is_empty());
}

#[test]
fn comparisons_at_the_same_time_share_the_work() {
    let (cache, dice) = (Cache::new(), Dice::default());
    let asked = thread::scope(|scope| {
        let threads = [(); 4].map(|()| scope.spawn(|| cache.asked(&dice, 0..300).len()));
        threads.map(|thread| thread.join().unwrap())
    });
    assert_eq!(asked.iter().sum::<usize>(), 300);
}

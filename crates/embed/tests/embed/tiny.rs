//! A Model2Vec model of a few words, in which each group of synonyms has a dimension.

use std::{fs, path::Path};

use serde_json::{Map, json};

const MEANINGS: [[&str; 3]; 3] =
    [["send", "mail", "dispatch"], ["erase", "remove", "purge"], ["price", "cost", "fee"]];

/// How often `text` has each meaning.
pub fn vector(text: &str) -> Vec<f32> {
    let words = || text.split(|c: char| !c.is_alphanumeric());
    MEANINGS.map(|group| words().filter(|word| group.contains(word)).count() as f32).into()
}

/// The model's files, with their names.
pub fn files() -> [(&'static str, Vec<u8>); 3] {
    let words: Vec<_> = ["[UNK]"].into_iter().chain(MEANINGS.into_iter().flatten()).collect();
    let vocab: Map<_, _> = (0..).zip(&words).map(|(id, &word)| (word.into(), json!(id))).collect();
    let tokenizer = json!({
        "version": "1.0",
        "added_tokens": [],
        "pre_tokenizer": { "type": "BertPreTokenizer" },
        "model": { "type": "WordLevel", "vocab": vocab, "unk_token": "[UNK]" },
    });
    let rows: Vec<_> = words.into_iter().map(vector).collect();
    [
        ("config.json", br#"{"normalize": false}"#.into()),
        ("tokenizer.json", tokenizer.to_string().into()),
        ("model.safetensors", tensors(&rows)),
    ]
}

pub fn tensors(rows: &[Vec<f32>]) -> Vec<u8> {
    let data: Vec<_> = rows.iter().flatten().flat_map(|value| value.to_le_bytes()).collect();
    let shape = [rows.len(), rows[0].len()];
    let tensor = json!({ "dtype": "F32", "shape": shape, "data_offsets": [0, data.len()] });
    let header = json!({ "embeddings": tensor }).to_string();
    [&(header.len() as u64).to_le_bytes(), header.as_bytes(), &data].concat()
}

pub fn write(folder: &Path) {
    fs::create_dir_all(folder).unwrap();
    files().iter().for_each(|(name, bytes)| fs::write(folder.join(name), bytes).unwrap());
}

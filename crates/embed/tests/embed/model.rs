//! Models in folders.

use std::fs;

use codefathom_embed::{Encoder, Model};

use crate::{strings, tiny};

#[test]
fn a_text_is_the_mean_of_its_known_tokens() {
    let folder = tempfile::tempdir().unwrap();
    tiny::write(folder.path());
    let model = Model::load(folder.path()).unwrap();
    let vectors = model.encode(&strings(["send_mail(fee, or_dispatch)", "nothing known"])).unwrap();
    assert_eq!(vectors, [[0.75, 0.0, 0.25], [0.0; 3]]);
}

#[test]
fn a_model_is_known_by_its_content() {
    let (here, there) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    let [first, second] = [&here, &there].map(|folder| {
        tiny::write(folder.path());
        Model::load(folder.path()).unwrap()
    });
    assert_eq!(first.identity(), second.identity());
    assert!(first.is_current(here.path()) && !first.is_current(there.path()));

    fs::write(here.path().join("model.safetensors"), tiny::tensors(&vec![vec![1.0]; 10])).unwrap();
    assert!(!first.is_current(here.path()));
    assert_ne!(Model::load(here.path()).unwrap().identity(), first.identity());
}

#[test]
fn a_broken_model_is_refused_with_the_cause() {
    for (file, content, cause) in [
        ("tokenizer.json", None, "it has no tokenizer.json"),
        ("tokenizer.json", Some(b"{".into()), "tokenizer"),
        ("config.json", Some(b"?".into()), "config.json"),
        ("model.safetensors", Some(b"version https://git-lfs".into()), "safetensors"),
        ("model.safetensors", Some(tiny::tensors(&[vec![1.0]])), "10 tokens, and vectors for 1"),
    ] {
        let folder = tempfile::tempdir().unwrap();
        tiny::write(folder.path());
        let path = folder.path().join(file);
        content.map_or_else(|| fs::remove_file(&path), |bytes| fs::write(&path, bytes)).unwrap();
        let message = Model::load(folder.path()).err().unwrap().to_string();
        assert!(message.contains("not a Model2Vec model") && message.contains(cause), "{message}");
    }
}

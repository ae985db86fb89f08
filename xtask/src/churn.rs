//! Changes a copy of a corpus at random, and compares each update's export with a cold build's.

#[path = "../../crates/index/tests/updates/editor.rs"]
mod editor;

use std::{fs, path::Path};

use editor::{Editor, Texts};
use serde_json::Value;

use crate::tools::{Result, Tools, output};

/// Runs `steps` steps, shared among the corpora. Prints how many files they had linked again.
pub fn report(corpora: &[String], steps: usize, seed: u64) -> Result<()> {
    let tools = Tools::new()?;
    println!(
        "| corpus | code files | steps | files relinked, median | mean |\n| --- |{}",
        " ---: |".repeat(4)
    );
    corpora.iter().try_for_each(|name| churn(&tools, name, steps.div_ceil(corpora.len()), seed))
}

fn churn(tools: &Tools, name: &str, steps: usize, seed: u64) -> Result<()> {
    let (root, cold_cache) = (tools.scratch(name), tools.scratch("cold"));
    let mut editor = Editor::new(texts(tools, &tools.corpus(name)?)?, seed);
    let (mut written, mut relinked, mut code_files) = (Texts::new(), Vec::new(), 0);
    let mut change = String::from("the start");
    for step in 0..=steps {
        write(&root, &written, &editor.current)?;
        written.clone_from(&editor.current);
        let threads = (1 + editor.below(4)).to_string();
        let report: Value = serde_json::from_str(&output(tools.fathom(&root).args([
            "index",
            "--json",
            "--threads",
            &threads,
        ]))?)?;
        if step > 0 && report["cold"] == true {
            return Err(
                format!("{name}: step {step} ({change}) rebuilt the index: {report}").into()
            );
        }
        code_files = report["code_files"].as_u64().unwrap_or_default();
        relinked.extend(report["relinked"].as_u64().filter(|_| step > 0));

        let updated = output(tools.fathom(&root).arg("export"))?;
        let cold = output(tools.fathom(&root).env("FATHOM_CACHE_DIR", &cold_cache).arg("export"))?;
        fs::remove_dir_all(&cold_cache)?;
        if updated != cold {
            let first = updated.lines().zip(cold.lines()).find(|(one, other)| one != other);
            return Err(format!(
                "{name}: step {step} ({change}) differs from a cold build: {first:#?}"
            )
            .into());
        }
        change = editor.step();
    }
    relinked.sort_unstable();
    let median = relinked.get(relinked.len() / 2).ok_or("no step was taken")?;
    let mean = relinked.iter().sum::<u64>() as f64 / relinked.len() as f64;
    println!("| {name} | {code_files} | {steps} | {median} | {mean:.1} |");
    Ok(())
}

/// The corpus's code, and the files that may be its configs.
fn texts(tools: &Tools, root: &Path) -> Result<Texts> {
    let listing: Value = serde_json::from_str(&output(
        tools.fathom(root).args(["files", "--json", "--limit", "0"]),
    )?)?;
    let files = listing["results"].as_array().ok_or("`files` gave no list")?.iter();
    let wanted = files.filter(|it| it["language"].is_string() || it["role"] == "config");
    let paths = wanted.filter_map(|it| it["file"].as_str());
    Ok(paths
        .filter_map(|path| Some((path.to_owned(), fs::read_to_string(root.join(path)).ok()?)))
        .collect())
}

fn write(root: &Path, before: &Texts, after: &Texts) -> Result<()> {
    for path in before.keys().filter(|&path| !after.contains_key(path)) {
        fs::remove_file(root.join(path))?;
    }
    for (path, text) in after.iter().filter(|&(path, text)| before.get(path) != Some(text)) {
        let path = root.join(path);
        fs::create_dir_all(path.parent().unwrap_or(root))?;
        fs::write(path, text)?;
    }
    Ok(())
}

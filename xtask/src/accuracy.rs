//! The table of precision and recall against the compilers.

use std::{env, path::PathBuf};

use serde_json::{Map, Value};

use crate::tools::{Result, Tools, output};

/// Prints a row of percentages for each corpus, or if none is named, for all that have truth.
pub fn report(mut corpora: Vec<String>) -> Result<()> {
    let folder = env::var_os("FATHOM_TRUTH_DIR").map(PathBuf::from);
    let folder = folder.ok_or("set FATHOM_TRUTH_DIR; bench/README.md says how to make truth")?;
    let truth = |name: &String| folder.join(format!("{name}.jsonl.gz"));
    if corpora.is_empty() {
        let without_truth: Vec<_>;
        (corpora, without_truth) = accuracy_corpora()?.partition(|name| truth(name).is_file());
        if corpora.is_empty() {
            return Err(format!("{} has the truth of no corpus", folder.display()).into());
        }
        if !without_truth.is_empty() {
            eprintln!("xtask: not scored, for lack of truth: {}", without_truth.join(", "));
        }
    }
    if let Some(absent) = corpora.iter().map(truth).find(|path| !path.is_file()) {
        return Err(format!("there is no truth file {}", absent.display()).into());
    }
    let tools = Tools::new()?;
    println!(
        "| corpus | calls | call precision | call recall | `exact` precision | symbol recall \
         | import precision | import recall |\n| --- |{}",
        " ---: |".repeat(7)
    );
    for name in &corpora {
        let (root, answers) = (tools.corpus(name)?, tools.scratch("answers.jsonl"));
        output(tools.fathom(&root).args(["export", "--format", "jsonl", "--out"]).arg(&answers))?;
        let score = |options: &[&str]| -> Result<Value> {
            let mut script = tools.script("score.py");
            script.arg(truth(name)).arg(&answers).arg("--root").arg(&root).arg("--json");
            Ok(serde_json::from_str(&output(script.args(options))?)?)
        };
        let (all, exact) = (score(&[])?, score(&["--tier", "exact"])?);
        let figures = [
            &all["precision"],
            &all["recall"],
            &exact["precision"],
            &all["symbol_recall"],
            &all["import_precision"],
            &all["import_recall"],
        ];
        let cells = figures.map(|it| it.as_f64().map_or("-".into(), |share| format!("{share:.1}")));
        println!("| {name} | {} | {} |", all["calls"], cells.join(" | "));
    }
    Ok(())
}

fn accuracy_corpora() -> Result<impl Iterator<Item = String>> {
    let all: Map<String, Value> = serde_json::from_str(include_str!("../../bench/corpora.json"))?;
    Ok(all.into_iter().filter(|(_, corpus)| corpus["use"] == "accuracy").map(|(name, _)| name))
}

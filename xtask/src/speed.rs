//! The table of time and memory for a cold index, beside ctags and a bare parse.
//!
//! The programs take turns, so that a busy machine slows all alike. A first turn that is not
//! counted brings the corpus into the page cache.

use std::{
    fs,
    process::{Command, Stdio},
    time::{Duration, Instant},
};

use wait4::Wait4;

use crate::tools::{Result, Tools, build_release};

/// The languages that fathom indexes, by the names that ctags has for them.
const LANGUAGES: &str = "--languages=C,C#,C++,Go,Java,JavaScript,Python,Rust,TypeScript";

/// The languages that fathom parses with tree-sitter.
const TREE_SITTER: [&str; 5] = ["c", "cpp", "csharp", "go", "java"];
const BARE_PARSE: [&str; 6] =
    ["--package", "xtask", "--bin", "bare-parse", "--features", "bare-parse"];

/// What one run took.
struct Cost {
    time: Duration,
    peak_bytes: u64,
}

/// Prints for each corpus the median times of `runs` runs, and the greatest use of memory.
pub fn report(corpora: &[String], runs: u16) -> Result<()> {
    let tools = Tools::new()?;
    println!(
        "| corpus | fathom | ctags | ratio | bare parse | ratio | fathom's peak memory \
         | ctags' peak memory |"
    );
    println!("| --- |{}", " ---: |".repeat(7));
    for name in corpora {
        let (root, tags) = (tools.corpus(name)?, tools.scratch("tags"));
        let has_grammar = TREE_SITTER.contains(&&*tools.language(name)?);
        let parser = has_grammar.then(|| build_release(&BARE_PARSE)).transpose()?;
        let (mut fathom, mut ctags, mut bare) = (Vec::new(), Vec::new(), Vec::new());
        for _ in 0..=runs {
            fathom.push(measure(tools.fathom(&root).arg("index"))?);
            fs::remove_dir_all(tools.cache())?;
            let mut command = Command::new("ctags");
            ctags.push(measure(
                command.current_dir(&root).args(["-R", LANGUAGES, "-f"]).arg(&tags),
            )?);
            fs::remove_file(&tags)?;
            if let Some(parser) = &parser {
                bare.push(measure(Command::new(parser).arg(&root))?);
            }
        }
        let (fathom, ctags) = (summary(&mut fathom[1..]), summary(&mut ctags[1..]));
        let beside = |other: &Cost| {
            let ratio = fathom.time.div_duration_f64(other.time);
            format!("{} ms | {ratio:.2}", other.time.as_millis())
        };
        println!(
            "| {name} | {} ms | {} | {} | {} MB | {} MB |",
            fathom.time.as_millis(),
            beside(&ctags),
            bare.get_mut(1..).map_or("- | -".into(), |bare| beside(&summary(bare))),
            fathom.peak_bytes.div_ceil(1_000_000),
            ctags.peak_bytes.div_ceil(1_000_000),
        );
    }
    Ok(())
}

fn measure(command: &mut Command) -> Result<Cost> {
    let start = Instant::now();
    let child = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn();
    let usage = child.map_err(|error| format!("cannot run {command:?}: {error}"))?.wait4()?;
    if !usage.status.success() {
        return Err(format!("{command:?} failed with {}", usage.status).into());
    }
    Ok(Cost { time: start.elapsed(), peak_bytes: usage.rusage.maxrss })
}

fn summary(costs: &mut [Cost]) -> Cost {
    costs.sort_by_key(|cost| cost.time);
    let peak_bytes = costs.iter().map(|cost| cost.peak_bytes).max().unwrap_or_default();
    Cost { time: costs[costs.len() / 2].time, peak_bytes }
}

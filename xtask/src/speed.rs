//! The table of time and memory for a cold index, beside ctags.
//!
//! The two programs take turns, so that a busy machine slows both alike. A first turn that is not
//! counted brings the corpus into the page cache.

use std::{
    fs,
    process::{Command, Stdio},
    time::{Duration, Instant},
};

use wait4::Wait4;

use crate::tools::{Result, Tools};

/// The languages that fathom indexes, by the names that ctags has for them.
const LANGUAGES: &str = "--languages=JavaScript,Python,TypeScript";

/// What one run took.
struct Cost {
    time: Duration,
    peak_bytes: u64,
}

/// Prints for each corpus the median times of `runs` runs, and the greatest use of memory.
pub fn report(corpora: &[String], runs: u16) -> Result<()> {
    let tools = Tools::new()?;
    println!("| corpus | fathom | ctags | ratio | fathom's peak memory | ctags' peak memory |");
    println!("| --- |{}", " ---: |".repeat(5));
    for name in corpora {
        let (root, tags) = (tools.corpus(name)?, tools.scratch("tags"));
        let (mut fathom, mut ctags) = (Vec::new(), Vec::new());
        for _ in 0..=runs {
            fathom.push(measure(tools.fathom(&root).arg("index"))?);
            fs::remove_dir_all(tools.cache())?;
            let mut command = Command::new("ctags");
            ctags.push(measure(
                command.current_dir(&root).args(["-R", LANGUAGES, "-f"]).arg(&tags),
            )?);
            fs::remove_file(&tags)?;
        }
        let (fathom, ctags) = (summary(&mut fathom[1..]), summary(&mut ctags[1..]));
        println!(
            "| {name} | {} ms | {} ms | {:.2} | {} MB | {} MB |",
            fathom.time.as_millis(),
            ctags.time.as_millis(),
            fathom.time.div_duration_f64(ctags.time),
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

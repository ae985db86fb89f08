//! Seeds libFuzzer from the tests' projects, and runs it on the checks in `fuzz/`.

use std::{
    fs::{self, File},
    path::{Path, PathBuf},
    process::Command,
    time::Instant,
};

use crate::tools::{Result, WORKSPACE, cargo, children, execute, file_name, rustc};

const FIXTURES: &str = "crates/index/tests/fixtures";
/// Each has a check of its name, and a seed on each line of a file of its name.
const BY_LINE: [&str; 4] = ["pointcuts", "questions", "rewrite", "stored"];
/// A fault that is easy to meet would be found again and again.
const MOST_STARTS: usize = 20;

/// Runs each of `targets`, by default all, and fails if any finds something.
pub fn run(mut targets: Vec<String>, seconds: u32) -> Result<()> {
    let root = Path::new(WORKSPACE);
    let mut all =
        Vec::from_iter(children(&root.join(FIXTURES))?.iter().map(|it| file_name(it).to_owned()));
    all.extend(["frameworks", "manifests"].into_iter().chain(BY_LINE).map(String::from));
    if let Some(unknown) = targets.iter().find(|it| !all.contains(it)) {
        return Err(format!("{unknown} is not a target; these are: {}", all.join(", ")).into());
    }
    if targets.is_empty() {
        targets = all;
    }
    let (program, mut is_clean) = (build()?, true);
    for target in &targets {
        let folder = root.join("target/fuzz").join(target);
        let findings = fuzz(&program, target, &folder, seconds)?;
        println!("{target}: {findings} findings; the log is in {}", folder.display());
        is_clean &= findings == 0;
    }
    if is_clean { Ok(()) } else { Err("the fuzzer has findings".into()) }
}

fn build() -> Result<PathBuf> {
    let mut build = cargo();
    // The sanitizers need nightly Rust, and find nothing in safe code.
    build.args(["fuzz", "build", "--sanitizer=none", "--features=libfuzzer", "--codegen-units=16"]);
    build.args(["--target-dir=target/fuzz/build", "--no-trace-compares", "--strip-dead-code"]);
    // The release profile would take longer to build than a target runs.
    build.env("CARGO_PROFILE_RELEASE_LTO", "off").env("CARGO_PROFILE_RELEASE_OPT_LEVEL", "1");
    // That would hold for libFuzzer too, whose own work is half of a run.
    build.env("CXXFLAGS", "-O3");
    execute(build.env("CARGO_PROFILE_RELEASE_INCREMENTAL", "true"))?;
    let host = rustc("host-tuple")?;
    Ok([WORKSPACE, "target/fuzz/build", &host, "release/check"].iter().collect())
}

/// Gives the number of findings in `folder`, old ones too.
fn fuzz(program: &Path, target: &str, folder: &Path, seconds: u32) -> Result<usize> {
    let (corpus, findings) = (folder.join("corpus"), folder.join("findings"));
    [&corpus, &findings].into_iter().try_for_each(fs::create_dir_all)?;
    for (number, seed) in seeds(target)?.iter().enumerate() {
        fs::write(corpus.join(format!("seed-{number}")), seed)?;
    }
    let (log, started) = (File::create(folder.join("log"))?, Instant::now());
    // libFuzzer stops at a finding. Its `-fork` would go on, but spends most of its time starting.
    for _ in 0..MOST_STARTS {
        let left = u64::from(seconds).saturating_sub(started.elapsed().as_secs()).max(1);
        let mut fuzzer = Command::new(program);
        fuzzer.env("FUZZ_CHECK", if BY_LINE.contains(&target) { target } else { "project" });
        // With so many edges on each run, that schedule's bookkeeping would take half of the time.
        fuzzer.args(["-entropic=0", "-print_funcs=0"]).stderr(log.try_clone()?);
        fuzzer.args(["-max_len=4096", "-timeout=10", &format!("-max_total_time={left}")]);
        // No input of that size has a good reason to take a second, or to fill the stack.
        fuzzer.args(["-report_slow_units=1", "-rss_limit_mb=256"]);
        fuzzer.arg(format!("-artifact_prefix={}/", findings.display())).arg(&corpus);
        if fuzzer.status()?.success() {
            break;
        }
        if children(&findings)?.is_empty() {
            return Err(format!("libFuzzer failed; its log is in {}", folder.display()).into());
        }
    }
    Ok(children(&findings)?.len())
}

fn seeds(target: &str) -> Result<Vec<String>> {
    let root = Path::new(WORKSPACE);
    let own = root.join(format!("fuzz/seeds/{target}.txt"));
    if BY_LINE.contains(&target) {
        return Ok(fs::read_to_string(own)?.lines().map(String::from).collect());
    }
    let paths = match target {
        "manifests" => vec![own],
        "frameworks" => children(&root.join("crates/frameworks/tests/cases"))?,
        language => children(&root.join(FIXTURES).join(language))?,
    };
    let mut seeds = Vec::new();
    for path in paths {
        let text = fs::read_to_string(path)?.replace("\n=== ", "\n--- ");
        let lines = text.lines().filter_map(|it| it.split("//>").next()?.split("#>").next());
        let project = Vec::from_iter(lines.map(str::trim_end)).join("\n");
        // A file alone runs several times as fast.
        seeds.extend(project.split("\n--- ").skip(1).map(|it| format!("--- {it}\n")));
        seeds.push(project);
    }
    Ok(seeds)
}

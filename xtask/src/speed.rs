//! The table of time, memory and disk for a cold index, beside ctags, a bare parse and codegraph.
//!
//! The programs take turns, so that a busy machine slows all alike. An index that is not timed
//! comes first: it brings the corpus into the page cache, and says which files to parse.

use std::{
    fs,
    path::Path,
    process::{Command, Stdio},
    time::{Duration, Instant},
};

use wait4::Wait4;

use crate::{
    baseline::{bare_parse, sources},
    codegraph::Codegraph,
    tools::{Result, Tools, children},
};

/// The languages that fathom indexes, by the names that ctags has for them.
const LANGUAGES: &str = "--languages=C,C#,C++,CSS,Elixir,Go,HTML,Java,JavaScript,JSON,Kotlin,Lua,\
    Markdown,PHP,Python,ReStructuredText,Ruby,Rust,Sh,SQL,Terraform,TypeScript,Yaml";

/// No round starts after this long on one corpus. Long runs vary little, so a few will do.
const PATIENCE: Duration = Duration::from_secs(120);

/// What one run took.
pub struct Cost {
    pub time: Duration,
    pub peak_bytes: u64,
}

#[derive(clap::Args)]
pub struct Request {
    #[arg(default_values = ["django", "webpack", "effect", "go-std", "jdk", "redis", "clap"])]
    corpora: Vec<String>,
    /// How often each program is timed, unless two minutes pass first.
    #[arg(long, default_value_t = 11, value_parser = clap::value_parser!(u16).range(1..))]
    runs: u16,
    /// Also times fathom on one thread.
    #[arg(long)]
    one_core: bool,
    /// Also times codegraph, once for each corpus, as it may take many minutes. Needs npm.
    #[arg(long)]
    codegraph: bool,
}

/// Prints for each corpus the median times, each with fathom's ratio to it, and the greatest use of
/// memory.
pub fn report(request: &Request) -> Result<()> {
    let tools = Tools::new()?;
    let codegraph = request.codegraph.then(|| Codegraph::install(&tools)).transpose()?;
    println!(
        "| corpus | runs | fathom | ctags | bare parse | one core | codegraph | peak memory \
         | codegraph's | index | source |\n| --- |{}",
        " ---: |".repeat(10)
    );
    request.corpora.iter().try_for_each(|name| print_row(&tools, name, request, codegraph.as_ref()))
}

fn print_row(
    tools: &Tools,
    name: &str,
    request: &Request,
    codegraph: Option<&Codegraph>,
) -> Result<()> {
    let (root, tags) = (tools.corpus(name)?, tools.scratch("tags"));
    let sources = sources(tools, &root)?;
    let mut parser = bare_parse(tools, &root, &sources)?;
    let cold_index = |flags: &[&str]| {
        fs::remove_dir_all(tools.cache())?;
        measure(tools.fathom(&root).arg("index").args(flags))
    };
    let [mut fathom, mut ctags, mut bare, mut one_core] = [const { Vec::new() }; 4];
    let start = Instant::now();
    for _ in (0..request.runs).take_while(|_| start.elapsed() < PATIENCE) {
        fathom.push(cold_index(&[])?);
        let mut command = Command::new("ctags");
        ctags.push(measure(command.current_dir(&root).args(["-R", LANGUAGES, "-f"]).arg(&tags))?);
        fs::remove_file(&tags)?;
        bare.extend(parser.as_mut().map(measure).transpose()?);
        one_core.extend(request.one_core.then(|| cold_index(&["--threads=1"])).transpose()?);
    }
    let rival = codegraph.map(|it| it.index(tools, &root)).transpose()?;

    let (runs, own, index) = (fathom.len(), summary(&mut fathom), bytes_in(&tools.cache())?);
    let time = |other: Option<&Cost>| match other {
        Some(it) => {
            format!("{} ms ({:.3})", it.time.as_millis(), own.time.div_duration_f64(it.time))
        }
        None => "-".to_owned(),
    };
    let megabytes = |bytes: u64| format!("{:.1} MB", bytes as f64 / 1e6);
    let beside =
        |own: u64, other: u64| format!("{} ({:.2})", megabytes(other), own as f64 / other as f64);
    let source = sources.iter().map(|it| bytes_in(&root.join(&it.1))).sum::<Result<u64>>()?;
    let others = [ctags, bare, one_core].map(|mut it| (!it.is_empty()).then(|| summary(&mut it)));
    let times = others.iter().chain([&rival]).map(|it| time(it.as_ref()));
    println!(
        "| {name} | {runs} | {} ms | {} | {} | {} | {} | {} |",
        own.time.as_millis(),
        Vec::from_iter(times).join(" | "),
        megabytes(own.peak_bytes),
        rival.as_ref().map_or("-".to_owned(), |it| beside(own.peak_bytes, it.peak_bytes)),
        megabytes(index),
        beside(index, source),
    );
    Ok(())
}

/// The bytes in a file, or in all that a folder holds.
fn bytes_in(path: &Path) -> Result<u64> {
    match path.is_dir() {
        true => children(path)?.iter().map(|it| bytes_in(it)).sum(),
        false => Ok(path.metadata()?.len()),
    }
}

/// Runs `command`, which must succeed.
pub fn measure(command: &mut Command) -> Result<Cost> {
    let start = Instant::now();
    let child = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn();
    let usage = child.map_err(|error| format!("cannot run {command:?}: {error}"))?.wait4()?;
    if !usage.status.success() {
        return Err(format!("{command:?} failed with {}", usage.status).into());
    }
    Ok(Cost { time: start.elapsed(), peak_bytes: usage.rusage.maxrss })
}

/// The median time and the greatest use of memory.
pub fn summary(costs: &mut [Cost]) -> Cost {
    costs.sort_by_key(|cost| cost.time);
    let peak_bytes = costs.iter().map(|cost| cost.peak_bytes).max().unwrap_or_default();
    Cost { time: costs[costs.len() / 2].time, peak_bytes }
}

//! What it costs to keep an index current: a question beside `git status`, the same after an edit
//! and on a live index, and ten copies of a corpus beside one.

use std::{
    fs,
    io::{BufRead, BufReader, Write},
    path::Path,
    process::{Command, Stdio},
    thread,
    time::{Duration, Instant},
};

use serde_json::Value;

use crate::{
    speed::{measure, summary},
    tools::{Result, Tools, output},
};

/// A corpus, a question about it, and an edit in a file that much of it depends on.
struct Case {
    corpus: &'static str,
    symbol: &'static str,
    file: &'static str,
    /// A line in a function's body, after which a statement is added.
    line: &'static str,
    /// Declares a new local, with a number in place of each `#`.
    statement: &'static str,
}

const CASES: [Case; 3] = [
    Case {
        corpus: "django",
        symbol: "django/utils/text.py#capfirst",
        file: "django/db/models/base.py",
        line: "        self._prepare_related_fields_for_save(operation_name=\"save\")\n",
        statement: "        added_# = #\n",
    },
    Case {
        corpus: "jdk",
        symbol: "java.base/java/net/URI.java#URI.create(String)",
        file: "java.base/java/util/ArrayList.java",
        line: "    public void trimToSize() {\n",
        statement: "        int added# = #;\n",
    },
    Case {
        corpus: "linux",
        symbol: "mm/util.c#kmemdup_nul",
        file: "mm/util.c",
        line: "char *kstrdup(const char *s, gfp_t gfp)\n{\n",
        statement: "\tint added# = #;\n",
    },
];

/// Git and fathom both read a file for as long as it is too new for its times to be trusted.
pub const SETTLING: Duration = Duration::from_millis(2100);

/// Prints each median of `runs` runs beside its target. `scaled` is the corpus to copy ten times.
pub fn report(corpora: &[String], runs: u16, scaled: &str) -> Result<()> {
    let tools = Tools::new()?;
    println!("| corpus | measure | result | target | ratio to target |");
    println!("| --- | --- | ---: | ---: | ---: |");
    for name in corpora {
        let case = CASES.iter().find(|it| it.corpus == name);
        let case = case.ok_or_else(|| format!("no question or edit is written for {name}"))?;
        let root = tools.scratch(case.corpus);
        copy(&tools.corpus(case.corpus)?, &root)?;
        for arguments in ["init --quiet", "add --all", "commit --quiet --message start"] {
            output(&mut git(&root, arguments))?;
        }
        thread::sleep(SETTLING);
        case.whole_processes(&tools, &root, runs)?;
        case.live(&tools, &root, runs)?;
        fs::remove_dir_all(root)?;
    }
    ten_copies(&tools, scaled)
}

impl Case {
    fn whole_processes(&self, tools: &Tools, root: &Path, runs: u16) -> Result<()> {
        let ask = || measure(tools.fathom(root).args(["callers", self.symbol]));
        let (mut status, mut unchanged, mut edited) = (Vec::new(), Vec::new(), Vec::new());
        // The first round fills the index and the caches.
        for round in 0..=runs {
            status.push(measure(&mut git(root, "status"))?.time);
            unchanged.push(ask()?.time);
            self.edit(root, round)?;
            edited.push(ask()?.time);
        }
        let [status, unchanged, edited] = [status, unchanged, edited].map(warm_median);
        println!("| {} | `git status` | {status:.1} ms | | |", self.corpus);
        row(self.corpus, "`callers`", unchanged, 1.5 * status + 10.0, " ms");
        row(self.corpus, "added by a body edit", edited - unchanged, 30.0, " ms");
        Ok(())
    }

    /// Times the round trip to another process, through pipes and JSON.
    fn live(&self, tools: &Tools, root: &Path, runs: u16) -> Result<()> {
        let mut server = tools.live(root)?.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        let mut questions = server.stdin.take().ok_or("no pipe")?;
        let mut answers = BufReader::new(server.stdout.take().ok_or("no pipe")?).lines();
        let mut sites = 0;
        let mut ask = || -> Result<Duration> {
            let start = Instant::now();
            questions.write_all(format!("{}\n", self.symbol).as_bytes())?;
            let (answer, time) = (answers.next().ok_or("no answer")??, start.elapsed());
            sites = serde_json::from_str::<Value>(&answer)?["total"].as_u64().ok_or(answer)?;
            Ok(time)
        };
        let (mut unchanged, mut edited) = (Vec::new(), Vec::new());
        for round in 0..=runs {
            unchanged.push(ask()?);
            self.edit(root, runs + 1 + round)?;
            edited.push(ask()?);
        }
        drop(questions);
        server.wait()?;
        let what = format!("`callers`, live ({sites} sites)");
        row(self.corpus, &what, warm_median(unchanged), 2.0, " ms");
        row(self.corpus, "the same after a body edit", warm_median(edited), 20.0, " ms");
        Ok(())
    }

    fn edit(&self, root: &Path, number: u16) -> Result<()> {
        let path = root.join(self.file);
        let text = fs::read_to_string(&path)?;
        let (before, after) = text.split_once(self.line).ok_or("the line to edit is missing")?;
        let statement = self.statement.replace('#', &number.to_string());
        Ok(fs::write(path, [before, self.line, &statement, after].concat())?)
    }
}

fn ten_copies(tools: &Tools, name: &str) -> Result<()> {
    let (corpus, one, ten) = (tools.corpus(name)?, tools.scratch("one"), tools.scratch("ten"));
    copy(&corpus, &one.join("0"))?;
    (0..10).try_for_each(|number| copy(&corpus, &ten.join(number.to_string())))?;
    // Writing the copies back to the disk would slow the first runs.
    output(&mut Command::new("sync"))?;
    thread::sleep(SETTLING);
    let mut costs = [Vec::new(), Vec::new()];
    for _ in 0..5 {
        for (root, costs) in [&one, &ten].into_iter().zip(&mut costs) {
            fs::remove_dir_all(tools.cache())?;
            costs.push(measure(tools.fathom(root).arg("index"))?);
        }
    }
    let [one, ten] = costs.map(|mut costs| summary(&mut costs));
    row(name, "time to index ten copies", ten.time.div_duration_f64(one.time), 12.0, "×");
    row(name, "their peak memory", ten.peak_bytes as f64 / one.peak_bytes as f64, 12.0, "×");
    Ok(())
}

fn row(corpus: &str, what: &str, result: f64, target: f64, unit: &str) {
    let ratio = result / target;
    println!("| {corpus} | {what} | {result:.1}{unit} | {target:.1}{unit} | {ratio:.2} |");
}

/// The median of all but the first time, in milliseconds.
fn warm_median(mut times: Vec<Duration>) -> f64 {
    let warm = &mut times[1..];
    warm.sort_unstable();
    warm[warm.len() / 2].as_secs_f64() * 1000.0
}

/// Git with its default settings, but for housekeeping in the background.
pub fn git(root: &Path, arguments: &str) -> Command {
    let config = ["user.name=A", "user.email=a@example.com", "gc.auto=0", "maintenance.auto=false"];
    let mut git = Command::new("git");
    git.current_dir(root).env("GIT_CONFIG_GLOBAL", "").env("GIT_CONFIG_NOSYSTEM", "1");
    git.args(config.iter().flat_map(|pair| ["-c", pair])).args(arguments.split(' '));
    git
}

/// Copies folders and regular files.
pub fn copy(from: &Path, to: &Path) -> Result<()> {
    fs::create_dir_all(to)?;
    for entry in fs::read_dir(from)? {
        let entry = entry?;
        let (kind, target) = (entry.file_type()?, to.join(entry.file_name()));
        if kind.is_dir() {
            copy(&entry.path(), &target)?;
        } else if kind.is_file() {
            fs::copy(entry.path(), target)?;
        }
    }
    Ok(())
}

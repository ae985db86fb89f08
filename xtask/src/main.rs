//! Measures fathom on the pinned corpora, as `bench/README.md` explains, and packages it.

mod accuracy;
mod advice;
mod baseline;
mod book;
mod churn;
mod codegraph;
mod dist;
mod drawings;
mod fresh;
mod fuzz;
mod judge;
mod mcp;
mod speed;
mod surface;
mod tools;
mod tune;

use std::process::ExitCode;

use clap::Parser;

use crate::tools::{Result, Tools};

/// Measures and packages the release build of fathom, or the binary that FATHOM_BIN names.
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Scores calls, symbols and imports against the truth files in FATHOM_TRUTH_DIR.
    Accuracy {
        /// By default, each one in bench/corpora.json that has a truth file.
        corpora: Vec<String>,
    },
    /// Compares the matching of pointcuts with AspectJ's. Needs a JDK and libaspectj-java.
    Advice {
        /// Writes AspectJ's answers beside the table, instead of checking those that are there.
        #[arg(long)]
        record: bool,
    },
    /// Times a cold index beside `ctags -R` and a bare tree-sitter parse.
    Bench(speed::Request),
    /// Builds the manual as a site, in target/book. Needs mdBook.
    Book,
    /// Changes corpora at random, and compares each update with a cold build.
    Churn {
        #[arg(default_values = [
            "flask", "mobx", "webpack", "gin", "jsoup", "ignore", "newtonsoft", "leveldb",
        ])]
        corpora: Vec<String>,
        /// How many steps to take, over all corpora.
        #[arg(long, default_value_t = 2000)]
        steps: usize,
        /// Picks the changes.
        #[arg(long, default_value_t = 1)]
        seed: u64,
    },
    /// Builds the packages for this machine, and installs and tries each. See docs/install.md.
    Dist(dist::Request),
    /// Has Mermaid and Graphviz lay out what `graph` draws. Needs Node 22 and `dot`.
    Drawings,
    /// Times a question beside `git status`, after an edit and on a live index.
    Fresh {
        /// Any of django, jdk and linux.
        #[arg(default_values = ["django", "jdk"])]
        corpora: Vec<String>,
        /// How often each is timed.
        #[arg(long, default_value_t = 21, value_parser = clap::value_parser!(u16).range(1..1000))]
        runs: u16,
        /// The corpus of which ten copies are compared with one.
        #[arg(long, default_value = "django")]
        scaled: String,
    },
    /// Fuzzes what fathom parses. Needs cargo-fuzz.
    Fuzz {
        /// By default all. CONTRIBUTING.md lists them.
        targets: Vec<String>,
        /// How long each runs.
        #[arg(long, default_value_t = 600, value_parser = clap::value_parser!(u32).range(1..))]
        seconds: u32,
    },
    /// Times the commands that judge code, and compares `cycles` with dependency-cruiser. Needs Node 22.
    Judge {
        /// The corpus to time them on.
        #[arg(default_value = "django")]
        corpus: String,
    },
    /// Calls every MCP tool with the official clients, and runs the conformance suite. Needs Node 22.
    Mcp,
    /// Compares `refs` with the language servers in FATHOM_ORACLE_DIR.
    Refs {
        #[arg(default_values = ["tiptap", "webpack", "flask"])]
        corpora: Vec<String>,
        /// Lists the differences.
        #[arg(long)]
        show: bool,
    },
    /// Compares `routes` with the tables of running Express, FastAPI, Flask and Django applications.
    Routes {
        /// By default, each one in bench/applications.toml.
        applications: Vec<String>,
        /// Lists the differences.
        #[arg(long)]
        show: bool,
    },
    /// Compares the SCIP export with scip-typescript's index.
    Scip {
        /// A corpus in TypeScript.
        #[arg(default_value = "rxjs")]
        corpus: String,
    },
    /// Checks that no flag, JSON key, MCP tool or item of the library has gone.
    Surface {
        /// Adds the new ones to the lists in surface/.
        #[arg(long)]
        update: bool,
    },
    /// Builds a faster binary with profile-guided optimisation, and prints its path.
    Tune {
        /// What to train on. `bench` times none of the usual ones.
        #[arg(default_values = [
            "flask", "rich", "rxjs", "mobx", "tiptap", "gin", "bbolt", "jsoup", "ignore",
            "newtonsoft", "leveldb",
        ])]
        corpora: Vec<String>,
    },
}

fn main() -> ExitCode {
    match run(Task::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("xtask: {error}");
            ExitCode::FAILURE
        }
    }
}

fn run(task: Task) -> Result<()> {
    match task {
        Task::Accuracy { corpora } => accuracy::report(corpora),
        Task::Advice { record } => advice::check(record),
        Task::Bench(request) => speed::report(&request),
        Task::Book => book::build(),
        Task::Churn { corpora, steps, seed } => churn::report(&corpora, steps, seed),
        Task::Dist(request) => dist::run(request),
        Task::Drawings => drawings::check(),
        Task::Fresh { corpora, runs, scaled } => fresh::report(&corpora, runs, &scaled),
        Task::Fuzz { targets, seconds } => fuzz::run(targets, seconds),
        Task::Judge { corpus } => judge::report(&corpus),
        Task::Mcp => mcp::check(),
        Task::Routes { applications, show } => {
            let tools = Tools::new()?;
            let mut script = tools.script("routes_check.py");
            let status = script.args(applications).args(show.then_some("--show")).status()?;
            if status.success() { Ok(()) } else { Err("a check failed".into()) }
        }
        Task::Scip { corpus } => {
            let tools = Tools::new()?;
            let packages = ["@sourcegraph/scip-typescript@0.4.0"];
            tools.run_with_packages("scip_check.mjs", &packages, tools.corpus(&corpus)?)
        }
        Task::Surface { update } => surface::check(update),
        Task::Tune { corpora } => tune::run(&corpora),
        Task::Refs { corpora, show } => {
            let tools = Tools::new()?;
            corpora.iter().try_for_each(|name| {
                let mut script = tools.script("refs_agreement.py");
                script.arg(tools.corpus(name)?).args(show.then_some("--show"));
                print!("{}", tools::output(&mut script)?);
                Ok(())
            })
        }
    }
}

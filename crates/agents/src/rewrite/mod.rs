//! `rewrite`: from a command line of `grep`, `rg` or `git grep` to one of `fathom grep`.
//!
//! A hook puts the result in place of what an agent asked for, unseen. So it must find the same
//! lines among the indexed files, and every step here either is sure of that or gives up with a
//! [`Doubt`]. The steps that need no disk come first, as most commands are no search at all.

mod filters;
mod patterns;
mod posix;
mod reach;
mod scope;
mod search;
mod settings;
mod shell;

use std::{fmt::Display, fs::File, io::Read, path::Path};

use codefathom_host::{Options, Project};
use codefathom_operations::{Answer, Text};
use rayon::prelude::*;
use serde::Serialize;

use self::{patterns::Patterns, scope::Scope, search::Search};

/// Unless a project's settings say otherwise, fathom searches no larger file.
const LARGEST_FILE: u64 = 16 << 20;

/// Turn a recursive grep, rg or git grep command into the same fathom grep, for a hook
#[derive(Debug, clap::Args)]
pub struct Rewrite {
    /// A whole command line. On any doubt nothing is printed, and the exit status is 1
    #[arg(allow_hyphen_values = true)]
    command: String,
}

/// The command to run instead, or why there is none.
#[derive(Debug, Serialize)]
pub struct Rewritten {
    command: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<String>,
}

/// Why a command is left as it is.
#[derive(Debug)]
struct Doubt(String);

type Sure<T> = Result<T, Doubt>;

impl Rewrite {
    /// Arguments that show its use.
    pub const EXAMPLES: &[&str] =
        &[r#"'grep -rn "open\|close" src'"#, "'rg -t py timeout'", "'git grep -P x' --json"];

    /// Rewrites the command for a shell in the folder `current`.
    pub fn run(&self, root: Option<&Path>, current: &Path, options: Options) -> Rewritten {
        match self.rewrite(root, current, options) {
            Ok(command) => Rewritten { command: Some(command), reason: None },
            Err(Doubt(reason)) => Rewritten { command: None, reason: Some(reason) },
        }
    }

    fn rewrite(&self, root: Option<&Path>, current: &Path, options: Options) -> Sure<String> {
        let search = Search::parse(&shell::split(&self.command)?)?;
        settings::check_environment(&search)?;
        let patterns = Patterns::of(&search)?;

        let mut words = vec!["fathom".to_owned(), "grep".to_owned()];
        words.extend(options.no_gitignore.then(|| "--no-gitignore".to_owned()));
        let project = Project::find(root, current, options)?;
        words.extend(root.map(|_| format!("--root={}", project.root().display())));
        let listing = project.walk()?;
        let scope = Scope::new(&project, &listing, current, &search.paths)?;
        let files = reach::files(&search, &scope)?;
        Doubt::unless(!files.is_empty(), "it searches no indexed file")?;

        words.extend(search.flags());
        words.extend(filters::flags(&search, &scope, &files)?);
        words.extend(["--limit", "0"].map(str::to_owned));
        words.extend(patterns.written.iter().flat_map(|it| ["-e".to_owned(), it.clone()]));
        if !scope.starts.iter().any(String::is_empty) {
            words.extend(scope.starts.iter().any(|it| it.starts_with('-')).then(|| "--".into()));
            words.extend(scope.starts);
        }
        check_contents(project.root(), &files, &patterns)?;

        let command = Vec::from_iter(words.iter().map(|word| shell::quote(word))).join(" ");
        let mut shown = Text::default();
        shown.plain(&command);
        Doubt::unless(shown.finish() == command, "it has a control character")?;
        Ok(command)
    }
}

fn check_contents(root: &Path, files: &[&str], patterns: &Patterns) -> Sure<()> {
    let agrees = |(patterns, bytes): &mut (Patterns, Vec<u8>), file: &&str| {
        bytes.clear();
        let read = File::open(root.join(file)).and_then(|file| match file.metadata()?.len() {
            size if size > LARGEST_FILE => Ok(0),
            size => {
                bytes.reserve(size as usize);
                file.take(size).read_to_end(bytes)
            }
        });
        read.is_ok() && patterns.agree_on(bytes)
    };
    let verdicts = files.par_iter().map_init(|| (patterns.clone(), Vec::new()), agrees);
    match verdicts.position_first(|agrees| !agrees) {
        Some(at) => Err(Doubt::new(format!("{} would be read differently", files[at]))),
        None => Ok(()),
    }
}

impl Doubt {
    fn new(reason: impl Display) -> Self {
        Self(reason.to_string())
    }

    fn unless(is_sure: bool, reason: &str) -> Sure<()> {
        if is_sure { Ok(()) } else { Err(Self::new(reason)) }
    }
}

impl<E: std::error::Error> From<E> for Doubt {
    fn from(error: E) -> Self {
        Self::new(error)
    }
}

impl Answer for Rewritten {
    fn render(&self, text: &mut Text) {
        if let Some(command) = &self.command {
            text.plain(command).end();
        }
    }

    fn passes(&self) -> bool {
        self.command.is_some()
    }
}

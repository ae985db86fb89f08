//! The commands, their flags and their help.

use std::{env, ffi::OsString, fmt::Write, num::NonZeroUsize, path::PathBuf};

use clap::{ArgMatches, Args, Command, builder::Styles};
use codefathom_agents::{Init, Rewrite, Setup};
use codefathom_host::Start;
use codefathom_operations::{Entry, Group, OPERATIONS};

use super::{brief, completions::Completions, input};
use crate::Export;

const GROUPS: [(Group, &str); 7] = [
    (Group::Index, "Keep the index"),
    (Group::Find, "Find code"),
    (Group::Follow, "Follow it"),
    (Group::Wiring, "See its wiring"),
    (Group::Change, "Change it"),
    (Group::Judge, "Judge it"),
    (Group::Connect, "Connect it"),
];

/// The first words of the commands that have two, with what help says of each.
const FAMILIES: [(&str, &str); 3] = [
    ("wiring", "List injections, advice, reflection or annotations"),
    ("edit", "Replace, insert, delete or rename a symbol, safely"),
    ("notes", "Keep notes on the project, pinned to its symbols"),
];

/// Find where things are in a codebase, and who calls what. Every command keeps the index current.
#[derive(Args)]
#[command(next_help_heading = "Global options")]
pub struct Globals {
    /// The project's root, instead of the nearest folder with fathom.toml or .git
    #[arg(long, global = true, value_name = "DIR")]
    pub root: Option<PathBuf>,
    /// Print one JSON object
    #[arg(long, global = true)]
    pub json: bool,
    /// Disregard .gitignore files and .git/info/exclude
    #[arg(long, global = true)]
    pub no_gitignore: bool,
    /// Work on this many threads, instead of one for each core
    #[arg(long, global = true, value_name = "N")]
    pub threads: Option<NonZeroUsize>,
}

// A doc comment here would replace the description of each command that has these flags.
#[derive(Args, Default)]
pub struct EmbeddingFlags {
    /// The model for semantic search: OWNER/NAME, ./FOLDER, or its name at the endpoint
    #[arg(long, value_name = "MODEL")]
    pub embedding_model: Option<String>,
    /// Send code to this OpenAI-compatible server to embed it; the key is $FATHOM_EMBEDDING_KEY
    #[arg(long, value_name = "URL", requires = "embedding_model")]
    pub embedding_endpoint: Option<String>,
}

impl EmbeddingFlags {
    /// The commands that have these flags.
    pub const COMMANDS: [&str; 4] = ["mcp", "index", "status", "search"];
}

/// Bring the index up to date now, ahead of any question
#[derive(Args)]
pub struct IndexCommand {
    /// Start from nothing
    #[arg(long, group = "start")]
    pub force: bool,
    /// Hash every file, instead of trusting sizes and times
    #[arg(long, group = "start")]
    pub verify: bool,
    /// Start from an index that --save wrote, on any machine
    #[arg(long, group = "start", value_name = "FILE")]
    pub from: Option<PathBuf>,
    /// Also write the index to this file
    #[arg(long, value_name = "FILE")]
    pub save: Option<PathBuf>,
    /// First download the model for semantic search
    #[arg(long)]
    pub fetch_model: bool,
}

impl IndexCommand {
    pub fn start(&self) -> Start<'_> {
        match &self.from {
            Some(file) => Start::File(file),
            None if self.force => Start::Nothing,
            None if self.verify => Start::Verified,
            None => Start::Stored,
        }
    }
}

/// Compare the index with the files, and change neither
#[derive(Args)]
pub struct StatusCommand {
    /// Exit with status 1 unless the index is up to date
    #[arg(long)]
    pub check: bool,
}

/// Remove the project's index and vectors
#[derive(Args)]
pub struct CleanCommand {
    /// Remove the indexes of all projects
    #[arg(long)]
    pub all: bool,
}

/// Write the whole graph as JSON, SCIP, tags, SQLite or Parquet
#[derive(Args)]
pub struct ExportCommand {
    #[command(flatten)]
    pub request: Export,
    /// Write to this file, or for Parquet this folder, instead of standard output
    #[arg(long, value_name = "PATH")]
    pub out: Option<PathBuf>,
}

/// The whole command line.
pub fn build() -> Command {
    let (commands, header) = (commands(), *Styles::default().get_header());
    let root = Globals::augment_args(Command::new("fathom"))
        .version(env!("CARGO_PKG_VERSION"))
        .help_template(format!(
            "{{about-with-newline}}\n{{usage-heading}} {{usage}}\n\n{}\
             {header}Options:{header:#}\n{{options}}{{after-help}}",
            grouped(&commands)
        ))
        .override_usage("fathom [--root DIR] COMMAND [ARGS] [--json]")
        .after_help(examples("", &["callers Order.save", "outline src/app.ts", "help callers"]))
        .max_term_width(100)
        .subcommand_required(true)
        .arg_required_else_help(true);
    root.subcommands(commands.into_iter().map(|(_, command)| command))
}

/// The command that the process's arguments seem to name, before they are parsed.
pub fn called(commands: &Command) -> Option<&Command> {
    env::args_os().skip(1).find_map(|word| commands.find_subcommand(word))
}

/// The process's arguments. A pasted query may start with a dash, but unlike a flag it has a space.
pub fn arguments(commands: &Command) -> impl Iterator<Item = OsString> + use<> {
    let takes_query = matches!(called(commands).map(Command::get_name), Some("search" | "explore"));
    env::args_os().map(move |argument| {
        let is_prose = |text: &&str| {
            text.starts_with('-')
                && text.split('=').next().is_some_and(|it| it.contains(char::is_whitespace))
        };
        let prose = argument.to_str().filter(|_| takes_query).filter(is_prose);
        prose.map(|text| format!(" {text}").into()).unwrap_or(argument)
    })
}

/// The name of the command that was called, of one word or two, and its flags.
pub fn chosen(mut matches: &ArgMatches) -> (String, &ArgMatches) {
    let mut words = Vec::new();
    while let Some((word, flags)) = matches.subcommand() {
        words.push(word);
        matches = flags;
    }
    (words.join(" "), matches)
}

fn commands() -> Vec<(Group, Command)> {
    let command = |group, name: &'static str, flags: fn(Command) -> Command, uses: &[&str]| {
        let mut command = flags(Command::new(name.rsplit(' ').next().unwrap_or(name)));
        if Entry::named(name).is_some_and(|it| it.has_text) {
            command = input::with_file_flag(command);
        }
        if name == brief::COMMAND {
            command = brief::with_save_flag(command);
        }
        if EmbeddingFlags::COMMANDS.contains(&name) {
            command = EmbeddingFlags::augment_args(command.next_help_heading("Embeddings"));
        }
        (group, command.after_help(examples(name, uses)))
    };
    let indexes = ["", "--verify", "--from ../index.fathom --save ../index.fathom"];
    let exports =
        ["--format jsonl", "--format scip --out index.scip", "--format parquet --out tables"];
    let mut commands = vec![
        command(Group::Index, "index", IndexCommand::augment_args, &indexes),
        command(Group::Index, "status", StatusCommand::augment_args, &["", "--check"]),
    ];
    let operation = |it: &Entry| command(it.group, it.name, it.flags, it.examples);
    for members in OPERATIONS.chunk_by(|a, b| first_word(a) == first_word(b)) {
        let Some((word, about)) = FAMILIES.into_iter().find(|it| it.0 == first_word(&members[0]))
        else {
            commands.extend(members.iter().map(operation));
            continue;
        };
        let uses = members.iter().rev().take(3).rev();
        let uses: Vec<_> = uses.map(|it| format!("{} {}", it.name, it.examples[0])).collect();
        let family = Command::new(word)
            .about(about)
            .subcommands(members.iter().map(|it| operation(it).1))
            .subcommand_required(true)
            .arg_required_else_help(true)
            .after_help(examples("", &uses.iter().map(String::as_str).collect::<Vec<_>>()));
        commands.push((members[0].group, family));
    }
    commands.push(command(Group::Index, "init", Init::augment_args, Init::EXAMPLES));
    commands.push(command(Group::Index, "clean", CleanCommand::augment_args, &["", "--all"]));
    #[cfg(feature = "mcp")]
    commands.push({
        let uses = ["", "--tools default,graph,edit", "--root . --http 7345"];
        command(Group::Connect, "mcp", super::mcp::McpCommand::augment_args, &uses)
    });
    commands.push(command(Group::Connect, "setup", Setup::augment_args, Setup::EXAMPLES));
    commands.push(command(Group::Connect, "rewrite", Rewrite::augment_args, Rewrite::EXAMPLES));
    #[cfg(feature = "canvas")]
    commands.push({
        let uses = ["", "src/orders/service.ts", "Order.cancel --out orders.html"];
        command(Group::Connect, "canvas", super::canvas::CanvasCommand::augment_args, &uses)
    });
    #[cfg(feature = "lsp")]
    commands.push(command(
        Group::Connect,
        "lsp",
        super::lsp::LspCommand::augment_args,
        &["", "--root ."],
    ));
    commands.push(command(Group::Connect, "export", ExportCommand::augment_args, &exports));
    let uses = ["bash", "fish", "--man man/man1"];
    commands.push(command(Group::Connect, "completions", Completions::augment_args, &uses));
    commands
}

fn first_word(entry: &Entry) -> &'static str {
    entry.name.split(' ').next().unwrap_or(entry.name)
}

/// The commands under their groups, as clap has only one heading for them all.
fn grouped(commands: &[(Group, Command)]) -> String {
    let styles = Styles::default();
    let (header, literal) = (styles.get_header(), styles.get_literal());
    let mut help = String::new();
    for (group, title) in GROUPS {
        _ = writeln!(help, "{header}{title}:{header:#}");
        for (_, command) in commands.iter().filter(|(its_group, _)| *its_group == group) {
            let (name, about) =
                (command.get_name(), command.get_about().cloned().unwrap_or_default());
            _ = writeln!(help, "  {literal}{name:12}{literal:#}{about}");
        }
        help.push('\n');
    }
    help
}

fn examples(name: &str, uses: &[&str]) -> String {
    let header = *Styles::default().get_header();
    let line = |arguments| format!("\n  fathom {}", format!("{name} {arguments}").trim());
    format!("{header}Examples:{header:#}{}", uses.iter().map(line).collect::<String>())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_example_is_a_right_call() {
        build().debug_assert();
        let commands = commands().into_iter().map(|(_, command)| command);
        let with_members = |it: Command| Vec::from_iter(it.get_subcommands().chain([&it]).cloned());
        for command in commands.flat_map(with_members) {
            let help = command.get_after_help().unwrap().to_string();
            let examples: Vec<_> = help.lines().skip(1).collect();
            assert!((2..=3).contains(&examples.len()), "{help}");
            for example in examples {
                assert!(
                    build().try_get_matches_from(shlex::split(example).unwrap()).is_ok(),
                    "{example}"
                );
            }
        }
    }
}

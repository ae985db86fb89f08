//! The command line: from arguments to output and an exit status. Not part of the library's API.

mod command;
mod progress;

use std::{
    env,
    fs::File,
    io::{self, IsTerminal, Write},
    mem::ManuallyDrop,
    path::Path,
    process::ExitCode,
    sync::Arc,
};

use clap::{ArgMatches, FromArgMatches};
use codefathom_operations::{Answer, Entry, Format, Question, Text, failure};

use self::{
    command::{ExportCommand, Globals, IndexCommand},
    progress::ProgressLine,
};
use crate::{Error, ExportFormat, Index, Options, Project, project::absolute};

/// The status for a wrong call, an unknown name or a failure.
const FAILED: u8 = 2;

/// Runs the command that the process's arguments name.
pub fn main() -> ExitCode {
    // Read apart from the rest, since it also decides how a wrong call is reported.
    let json =
        env::args_os().take_while(|argument| argument != "--").any(|argument| argument == "--json");
    let outcome = match command::build().try_get_matches() {
        Ok(matches) => run(&matches),
        Err(wrong) if json && wrong.use_stderr() => Err(wrong_call(wrong)),
        Err(help_or_wrong) => {
            _ = help_or_wrong.print();
            return if help_or_wrong.use_stderr() { FAILED.into() } else { ExitCode::SUCCESS };
        }
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        // The reader has all that it wants.
        Err(error) if error.code == "closed_pipe" => ExitCode::SUCCESS,
        Err(error) => {
            let as_json = || print(&format!("{}\n", serde_json::json!({ "error": error })));
            if !json || as_json().is_err() {
                _ = io::stderr().write_all(error.to_output(text_for(&io::stderr())).as_bytes());
            }
            FAILED.into()
        }
    }
}

fn run(matches: &ArgMatches) -> Result<(), Error> {
    let globals = Globals::from_arg_matches(matches).map_err(wrong_call)?;
    let (name, flags) = matches.subcommand().unwrap_or(("", matches));
    let session = Session::open(&globals)?;
    let format = session.format;
    match (name, Entry::named(name)) {
        (_, Some(operation)) => session.ask(&(operation.from_flags)(flags)?),
        ("index", _) => {
            let IndexCommand { force } =
                IndexCommand::from_arg_matches(flags).map_err(wrong_call)?;
            print(&session.refresh(force)?.refresh().to_output(format))
        }
        ("status", _) => print(&session.project.status()?.to_output(format)),
        ("clean", _) => print(&session.project.clean()?.to_output(format)),
        ("export", _) => session.export(flags),
        _ => Err(failure("invalid_request", format_args!("there is no command `{name}`"))),
    }
}

/// One run of the command. Nothing in it is freed: the system does that faster.
struct Session {
    project: ManuallyDrop<Project>,
    progress: Option<Arc<ProgressLine>>,
    format: Format,
}

impl Session {
    fn open(globals: &Globals) -> Result<Self, Error> {
        let progress = io::stderr().is_terminal().then(|| Arc::new(ProgressLine::new()));
        let mut options = Options::new().gitignore(!globals.no_gitignore);
        options.0.threads = globals.threads.map(usize::from);
        options.0.short_lived = true;
        if let Some(line) = progress.clone() {
            options.0.progress = Some(Arc::new(move |progress| line.show(progress)));
        }
        let project = Project::find(globals.root.as_deref(), &absolute(Path::new("."))?, options)?;
        let format = if globals.json { Format::Json } else { text_for(&io::stdout()) };
        Ok(Self { project: ManuallyDrop::new(project), progress, format })
    }

    fn refresh(&self, force: bool) -> Result<ManuallyDrop<Index>, Error> {
        let index = self.project.refresh(force);
        if let Some(line) = &self.progress {
            line.clear();
        }
        let index = ManuallyDrop::new(index?);
        let mut notes = Text::new(false);
        for note in &index.refresh().notes {
            notes.plain("note: ").plain(note).end();
        }
        _ = io::stderr().write_all(notes.finish().as_bytes());
        Ok(index)
    }

    fn ask(&self, question: &Question) -> Result<(), Error> {
        let attempt = |force| {
            let index = self.refresh(force)?;
            let answer = question(&ManuallyDrop::new(index.code(self.format)));
            if answer.is_err() {
                // Let go of the store, which another attempt may have to replace.
                drop(ManuallyDrop::into_inner(index));
            }
            answer
        };
        print(&match attempt(false) {
            Err(error) if error.code == "file_changed" => attempt(false)?,
            Err(error) if error.code == "index_damaged" => attempt(true)?,
            answer => answer?,
        })
    }

    fn export(&self, flags: &ArgMatches) -> Result<(), Error> {
        let ExportCommand { mut request, out } =
            ExportCommand::from_arg_matches(flags).map_err(wrong_call)?;
        let is_chosen =
            flags.value_source("format") == Some(clap::parser::ValueSource::CommandLine);
        if self.format == Format::Json && !is_chosen {
            request.format = ExportFormat::Json;
        }
        let index = self.refresh(false)?;
        let Some(path) = out else { return index.export(&request, io::stdout().lock()) };
        let unwritable =
            |error| failure("io", format_args!("cannot write {}: {error}", path.display()));
        index.export(&request, File::create(&path).map_err(unwritable)?)?;
        if self.format == Format::Json {
            print(&format!("{}\n", serde_json::json!({ "out": path.to_string_lossy() })))?;
        }
        Ok(())
    }
}

fn print(output: &str) -> Result<(), Error> {
    let mut stdout = io::stdout().lock();
    Ok(stdout.write_all(output.as_bytes()).and_then(|()| stdout.flush())?)
}

fn text_for(stream: &impl IsTerminal) -> Format {
    let is_refused = env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty())
        || env::var_os("TERM").is_some_and(|terminal| terminal == "dumb");
    Format::Text { colour: stream.is_terminal() && !is_refused }
}

/// The first paragraph of clap's report, which is the cause without the usage.
fn wrong_call(error: clap::Error) -> Error {
    let report = error.to_string();
    let cause = report.split("\n\n").next().unwrap_or_default().trim_start_matches("error: ");
    failure("invalid_request", cause.split_whitespace().collect::<Vec<_>>().join(" "))
}

//! The command line: from arguments to output and an exit status. Not part of the library's API.

mod brief;
#[cfg(feature = "canvas")]
mod canvas;
mod command;
mod completions;
mod input;
#[cfg(feature = "lsp")]
mod lsp;
#[cfg(feature = "mcp")]
mod mcp;
mod misuse;
mod progress;

use std::{
    env,
    io::{self, IsTerminal, Write},
    mem::ManuallyDrop,
    path::{Path, PathBuf},
    process::ExitCode,
    sync::Arc,
};

use clap::{ArgMatches, FromArgMatches};
use codefathom_agents::{Init, Rewrite, Setup};
use codefathom_host::{self as host, Start};
use codefathom_languages::Language;
use codefathom_operations::{Answer, Entry, Format, Operation, Question, Text, failure};

pub use self::command::build as commands;
use self::{
    command::{CleanCommand, EmbeddingFlags, ExportCommand, Globals, IndexCommand, StatusCommand},
    progress::ProgressLine,
};
use crate::{
    Cleaned, Error, ExportFormat, Index, Map, Options, Project,
    index::with_retries,
    project::{absolute, from_host},
};

/// The status for a check that does not pass, or a `grep` or `rewrite` that has nothing.
const CHECK_FAILED: u8 = 1;

/// The status for a wrong call, an unknown name or a failure.
const FAILED: u8 = 2;

/// Runs the command that the process's arguments name.
pub fn main() -> ExitCode {
    // Read apart from the rest, since it also decides how a wrong call is reported.
    let json =
        env::args_os().take_while(|argument| argument != "--").any(|argument| argument == "--json");
    let mut commands = command::build();
    let matches = commands.try_get_matches_from_mut(command::arguments(&commands));
    let outcome = match matches.map_err(|it| misuse::reworded(it, command::called(&commands))) {
        Ok(matches) => run(&matches),
        Err(wrong) if json && wrong.use_stderr() => Err(wrong_call(wrong)),
        Err(help_or_wrong) => {
            _ = help_or_wrong.print();
            return if help_or_wrong.use_stderr() { FAILED.into() } else { ExitCode::SUCCESS };
        }
    };
    match outcome {
        Ok(status) => status,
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

fn run(matches: &ArgMatches) -> Result<ExitCode, Error> {
    let (name, flags) = command::chosen(matches);
    let name = name.as_str();
    let embedding = EmbeddingFlags::COMMANDS.contains(&name).then(|| parse(flags)).transpose()?;
    let session = Session::new(parse(matches)?, embedding.unwrap_or_default())?;
    match (name, Entry::named(name)) {
        (brief::COMMAND, _) if let Some(note) = brief::note_name(flags) => {
            session.save_map(&parse(flags)?, note)?;
        }
        (_, Some(operation)) if operation.has_text => {
            return session.ask(&(operation.from_flags_and_text)(flags, input::text(flags)?)?);
        }
        (_, Some(operation)) => return session.ask(&(operation.from_flags)(flags)?),
        ("index", _) => session.index(&parse(flags)?)?,
        ("status", _) => return session.status(&parse(flags)?),
        ("clean", _) => session.clean(&parse(flags)?)?,
        #[cfg(feature = "mcp")]
        ("mcp", _) => {
            let Session { root, current, options, .. } = session;
            parse::<mcp::McpCommand>(flags)?.run(root.as_deref(), &current, options)?;
        }
        #[cfg(feature = "canvas")]
        ("canvas", _) => parse::<canvas::CanvasCommand>(flags)?.run(session)?,
        ("export", _) => session.export(flags)?,
        #[cfg(feature = "lsp")]
        ("lsp", _) => return lsp::run(session.root, session.current, session.options),
        ("completions", _) => parse::<completions::Completions>(flags)?.run(session.format)?,
        ("init", _) => return session.tell(&parse::<Init>(flags)?.run(session.project()?.root())?),
        ("setup", _) => return session.set_up(&parse(flags)?),
        ("rewrite", _) => return session.rewrite(&parse(flags)?),
        _ => return Err(failure("invalid_request", format_args!("there is no command `{name}`"))),
    }
    Ok(ExitCode::SUCCESS)
}

fn parse<T: FromArgMatches>(flags: &ArgMatches) -> Result<T, Error> {
    T::from_arg_matches(flags).map_err(wrong_call)
}

/// One run of the command. Little is freed: the system does that faster.
struct Session {
    root: Option<PathBuf>,
    current: PathBuf,
    options: Options,
    progress: Option<Arc<ProgressLine>>,
    format: Format,
}

impl Session {
    fn new(globals: Globals, embedding: EmbeddingFlags) -> Result<Self, Error> {
        let progress = io::stderr().is_terminal().then(|| Arc::new(ProgressLine::new()));
        let mut options = Options::new().gitignore(!globals.no_gitignore);
        options.0.threads = globals.threads.map(usize::from);
        options.0.embedding_model = embedding.embedding_model;
        options.0.embedding_endpoint = embedding.embedding_endpoint;
        if let Some(threads) = options.0.threads {
            // Questions that work in parallel do so on the global pool.
            _ = rayon::ThreadPoolBuilder::new().num_threads(threads).build_global();
        }
        options.0.short_lived = true;
        options.0.on_wait =
            Some(Arc::new(|| note("waiting for another fathom that is using the index")));
        if let Some(line) = progress.clone() {
            options.0.progress = Some(Arc::new(move |progress| line.show(progress)));
        }
        let format = if globals.json { Format::Json } else { text_for(&io::stdout()) };
        let current = absolute(Path::new("."))?;
        Ok(Self { root: globals.root, current, options, progress, format })
    }

    fn project(&self) -> Result<ManuallyDrop<Project>, Error> {
        Project::find(self.root.as_deref(), &self.current, self.options.clone())
            .map(ManuallyDrop::new)
    }

    fn refresh(&self, start: Start, save: Option<&Path>) -> Result<ManuallyDrop<Index>, Error> {
        let index = self.project()?.refresh(start, save);
        self.clear_progress();
        let index = ManuallyDrop::new(index?);
        index.refresh().notes.iter().for_each(|text| note(text));
        Ok(index)
    }

    fn clear_progress(&self) {
        if let Some(line) = &self.progress {
            line.clear();
        }
    }

    /// Runs `question` on a current index, and again if the files or the index fail it.
    fn on_index<T>(
        &self,
        mut question: impl FnMut(&Index) -> Result<T, Error>,
    ) -> Result<T, Error> {
        with_retries(|| {
            let index = self.refresh(Start::Stored, None)?;
            let answer = index.attempt(&mut question);
            index.shared.servers.shut_down();
            self.clear_progress();
            if answer.is_err() {
                // Let go of the store, which another attempt may have to replace.
                drop(ManuallyDrop::into_inner(index));
            }
            answer
        })
    }

    fn ask(&self, question: &Question) -> Result<ExitCode, Error> {
        let reply = self.on_index(|index| question(&ManuallyDrop::new(index.code(self.format))))?;
        conclude(&reply.output, reply.passes)
    }

    fn save_map(&self, request: &Map, name: &str) -> Result<(), Error> {
        let (overview, saved) = self.on_index(|index| {
            let overview = request.run(&index.code(self.format))?;
            let saved = index.write_note(&brief::as_note(name, &overview))?;
            Ok((overview, saved))
        })?;
        note(&format!("saved as {}", saved.note.file));
        print(&overview.to_output(self.format))
    }

    fn index(&self, command: &IndexCommand) -> Result<(), Error> {
        if command.fetch_model {
            note(&format!("the model is in {}", self.project()?.fetch_model()?.display()));
        }
        let index = self.refresh(command.start(), command.save.as_deref())?;
        print(&index.refresh().to_output(self.format))
    }

    fn status(&self, command: &StatusCommand) -> Result<ExitCode, Error> {
        let status = self.project()?.status()?;
        conclude(&status.to_output(self.format), status.current || !command.check)
    }

    fn clean(&self, command: &CleanCommand) -> Result<(), Error> {
        let cleaned = if command.all {
            let cleaned = host::Project::clean_all(&self.current, &self.options.0);
            Cleaned::new(&cleaned.map_err(from_host)?)
        } else {
            self.project()?.clean()?
        };
        print(&cleaned.to_output(self.format))
    }

    fn set_up(&self, command: &Setup) -> Result<ExitCode, Error> {
        #[cfg(feature = "mcp")]
        codefathom_serve::mcp::check_tools(&command.tools)?;
        self.tell(&command.run(|| Ok(self.project()?.root().to_owned()))?)
    }

    fn rewrite(&self, command: &Rewrite) -> Result<ExitCode, Error> {
        self.tell(&command.run(self.root.as_deref(), &self.current, self.options.0.clone()))
    }

    fn tell(&self, answer: &impl Answer) -> Result<ExitCode, Error> {
        conclude(&answer.to_output(self.format), answer.passes())
    }

    fn export(&self, flags: &ArgMatches) -> Result<(), Error> {
        let ExportCommand { mut request, out } = parse(flags)?;
        let is_chosen =
            flags.value_source("format") == Some(clap::parser::ValueSource::CommandLine);
        if self.format == Format::Json && !is_chosen {
            request.format = ExportFormat::Json;
        }
        let Some(path) = out.filter(|it| it != Path::new("-")) else {
            // What has been printed cannot be taken back, so only the loading is tried again.
            return self.on_index(|index| {
                index.load_all().map(|()| index.export(&request, io::stdout().lock()))
            })?;
        };
        spare_source(&path)?;
        self.on_index(|index| index.export_to(&request, &path))?;
        if self.format == Format::Json {
            print(&format!("{}\n", serde_json::json!({ "out": path.to_string_lossy() })))?;
        }
        Ok(())
    }
}

/// Fails if `--out` would replace source code. An earlier export or page is never that.
fn spare_source(out: &Path) -> Result<(), Error> {
    let language = out.file_name().and_then(|it| Language::of(it.to_str()?));
    match language.filter(|it| it.is_code() && out.is_file()) {
        Some(Language { title, .. }) => Err(failure(
            "invalid_request",
            format_args!("{} is a file of {title}, so --out does not replace it", out.display()),
        )),
        None => Ok(()),
    }
}

fn note(note: &str) {
    let mut text = Text::new(false);
    text.plain("note: ").plain(note).end();
    _ = io::stderr().write_all(text.finish().as_bytes());
}

fn conclude(output: &str, passes: bool) -> Result<ExitCode, Error> {
    let printed = print(output);
    // A closed pipe must not turn a failed check into a success.
    if passes { printed.map(|()| ExitCode::SUCCESS) } else { Ok(CHECK_FAILED.into()) }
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

//! A server's process, which does not outlive this one.

use std::{
    env,
    io::{self, Read},
    path::Path,
    process::{Child, ChildStdin, ChildStdout, Command, ExitStatus, Stdio},
    sync::mpsc::{self, Receiver},
    thread,
    time::Duration,
};

use codefathom_index::{ServerSettings, Silence, SilenceCause};

/// How many bytes are kept of the end of what a server logs.
const LOG_TAIL: usize = 2000;

/// A running server. Dropping it kills the server and all that it has started.
pub(crate) struct Process {
    server: Child,
    warden: Option<Child>,
    /// Gets the end of its standard error, once that is closed.
    log: Receiver<String>,
}

impl Process {
    pub fn start(
        settings: &ServerSettings,
        root: &Path,
    ) -> Result<(Self, ChildStdin, ChildStdout), Silence> {
        let shown = settings.program.display();
        let missing = |why: &dyn std::fmt::Display| {
            SilenceCause::Missing.because(format_args!("cannot be started: {shown}: {why}"))
        };
        // A relative folder in `PATH` would let the project supply the program.
        let path = env::var_os("PATH").unwrap_or_default();
        let path = env::join_paths(env::split_paths(&path).filter(|it| it.is_absolute()));
        // So would an empty `PATH`, which stands for the current folder.
        let path = Some(path.map_err(|error| missing(&error))?).filter(|it| !it.is_empty());
        let folder = settings.folder.as_deref().unwrap_or(root);
        let program = which::which_in(&settings.program, path.as_ref(), folder)
            .map_err(|_| missing(&"there is no such program"))?;

        let mut command = Command::new(program);
        command.args(&settings.arguments).current_dir(folder).env_remove("PATH");
        command.envs(path.map(|it| ("PATH", it)));
        Self::spawn(&mut command).map_err(|error| missing(&error))
    }

    fn spawn(command: &mut Command) -> io::Result<(Self, ChildStdin, ChildStdout)> {
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut warden = watch_over(command)?;
        let server = command.spawn().inspect_err(|_| dismiss(&mut warden))?;
        let (sender, log) = mpsc::channel();
        let mut process = Self { server, warden, log };
        let Child { stdin, stdout, stderr, .. } = &mut process.server;
        let (Some(stdin), Some(stdout), Some(stderr)) =
            (stdin.take(), stdout.take(), stderr.take())
        else {
            return Err(io::ErrorKind::BrokenPipe.into());
        };
        thread::Builder::new().spawn(move || sender.send(tail(stderr)))?;
        Ok((process, stdin, stdout))
    }

    pub fn has_ended(&mut self) -> bool {
        !matches!(self.server.try_wait(), Ok(None))
    }

    /// Why a server that has stopped talking did so, as far as its status and its log tell.
    pub fn post_mortem(&mut self) -> Silence {
        const PATIENCE: Duration = Duration::from_secs(1);
        // Its pipes close a moment before it ends, and a kill must not take the blame.
        let early = self.log.recv_timeout(PATIENCE);
        let status = self.kill().map_or_else(|error| error.to_string(), |it| it.to_string());
        let log = early.or_else(|_| self.log.recv_timeout(PATIENCE)).unwrap_or_default();
        let lines: Vec<_> = log.lines().map(str::trim).filter(|it| !it.is_empty()).collect();
        let last_words = match lines[lines.len().saturating_sub(3)..].join(" | ") {
            none if none.is_empty() => none,
            words => format!(": {}", crate::incoming::clipped(&words)),
        };
        SilenceCause::Crashed.because(format_args!("ended ({status}){last_words}"))
    }

    fn kill(&mut self) -> io::Result<ExitStatus> {
        dismiss(&mut self.warden);
        _ = self.server.kill();
        self.server.wait()
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        _ = self.kill();
    }
}

/// Has `command` join the process group of a *warden*: a shell that kills its group once its input
/// is closed. The system closes that however this process ends, even by `SIGKILL`, and a program
/// that uses the library keeps its signals to itself.
#[cfg(unix)]
fn watch_over(command: &mut Command) -> io::Result<Option<Child>> {
    use std::os::unix::process::CommandExt;

    let mut warden = Command::new("/bin/sh");
    // Servers and their launchers may signal their whole group.
    warden.args(["-c", "trap '' HUP INT TERM; read line; kill -s KILL 0"]).env_clear();
    warden.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
    let warden = warden.process_group(0).spawn()?;
    command.process_group(warden.id().cast_signed());
    Ok(Some(warden))
}

#[cfg(not(unix))]
fn watch_over(_: &mut Command) -> io::Result<Option<Child>> {
    Ok(None)
}

fn dismiss(warden: &mut Option<Child>) {
    if let Some(mut warden) = warden.take() {
        // Waiting closes its input first.
        _ = warden.wait();
    }
}

/// Reads all of `log`, since a server blocks if nobody does, and returns its end.
fn tail(mut log: impl Read) -> String {
    let (mut kept, mut chunk) = (Vec::new(), [0; 8192]);
    while let Ok(length @ 1..) = log.read(&mut chunk) {
        kept.extend(&chunk[..length]);
        kept.drain(..kept.len().saturating_sub(LOG_TAIL));
    }
    String::from_utf8_lossy(&kept).into_owned()
}

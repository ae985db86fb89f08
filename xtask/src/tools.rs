//! Finds and runs the programs that a measurement needs.

use std::{
    env, fs,
    path::{Path, PathBuf},
    process::{Command, Stdio},
};

use serde_json::Value;
use tempfile::TempDir;

pub type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

pub const WORKSPACE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/..");

/// The binary under test, and a folder that keeps its indexes apart from the user's.
pub struct Tools {
    pub binary: PathBuf,
    scratch: TempDir,
}

impl Tools {
    pub fn new() -> Result<Self> {
        Self::of(match env::var_os("FATHOM_BIN") {
            Some(path) => path.into(),
            None => build_release("codefathom", "--bin=fathom")?,
        })
    }

    pub fn of(binary: PathBuf) -> Result<Self> {
        Ok(Self { binary, scratch: TempDir::new()? })
    }

    /// A path in the scratch folder.
    pub fn scratch(&self, name: &str) -> PathBuf {
        self.scratch.path().join(name)
    }

    /// The folder of fathom's indexes.
    pub fn cache(&self) -> PathBuf {
        self.scratch("cache")
    }

    pub fn fathom(&self, root: &Path) -> Command {
        let mut command = Command::new(&self.binary);
        command.env("FATHOM_CACHE_DIR", self.cache()).arg("--root").arg(root);
        command
    }

    /// The example that serves a live index. With `FATHOM_BIN`, it must have been built with that.
    pub fn live(&self, root: &Path) -> Result<Command> {
        let mut command = Command::new(match env::var_os("FATHOM_BIN") {
            Some(_) => self.binary.with_file_name("examples").join("live"),
            None => build_release("codefathom", "--example=live")?,
        });
        command.env("FATHOM_CACHE_DIR", self.cache()).arg(root);
        Ok(command)
    }

    /// One of the scripts in `bench/`.
    pub fn script(&self, name: &str) -> Command {
        let mut command = Command::new("python3");
        command.arg(Path::new(WORKSPACE).join("bench").join(name));
        command.env("FATHOM_BIN", &self.binary).env("FATHOM_CACHE_DIR", self.cache());
        command
    }

    /// Installs npm packages in a scratch folder, and gives that.
    pub fn install(&self, packages: &[&str]) -> Result<PathBuf> {
        let (folder, mut npm) = (self.scratch("node"), Command::new("npm"));
        fs::create_dir_all(&folder)?;
        output(npm.args(["install", "--silent", "--prefix"]).arg(&folder).args(packages))?;
        Ok(folder)
    }

    /// Runs one of the scripts in `bench/` beside these npm packages. Its arguments are the binary
    /// and `project`, a path from this workspace.
    pub fn run_with_packages(
        &self,
        script: &str,
        packages: &[&str],
        project: impl AsRef<Path>,
    ) -> Result<()> {
        let folder = self.install(packages)?;
        fs::copy(format!("{WORKSPACE}/bench/{script}"), folder.join(script))?;
        let mut node = Command::new("node");
        node.current_dir(folder).env("FATHOM_CACHE_DIR", self.cache());
        node.arg(script)
            .arg(fs::canonicalize(&self.binary)?)
            .arg(Path::new(WORKSPACE).join(project));
        if node.status()?.success() { Ok(()) } else { Err("a check failed".into()) }
    }

    /// The folder of a corpus, which is downloaded on first use.
    pub fn corpus(&self, name: &str) -> Result<PathBuf> {
        Ok(output(self.script("corpus.py").arg(name))?.trim_end().into())
    }
}

/// Runs `command` and returns what it printed. Its errors go to the terminal.
pub fn output(command: &mut Command) -> Result<String> {
    let done = command.stderr(Stdio::inherit()).output();
    let done = done.map_err(|error| format!("cannot run {command:?}: {error}"))?;
    if !done.status.success() {
        return Err(format!("{command:?} failed with {}", done.status).into());
    }
    Ok(String::from_utf8(done.stdout)?)
}

/// Builds the program that the flag `target` names, with optimisation, and returns its path.
pub fn build_release(package: &str, target: &str) -> Result<PathBuf> {
    build(package, &["--release", target])
}

/// Builds the one program that `flags` name, and returns its path.
pub fn build(package: &str, flags: &[&str]) -> Result<PathBuf> {
    let mut cargo = cargo();
    cargo.args(["build", "--package", package]).args(flags);
    let messages = output(cargo.arg("--message-format=json-render-diagnostics"))?;
    let executable = messages.lines().find_map(|line| {
        serde_json::from_str::<Value>(line).ok()?["executable"].as_str().map(PathBuf::from)
    });
    Ok(executable.ok_or("cargo built no executable")?)
}

/// The cargo that runs this program, in the workspace.
pub fn cargo() -> Command {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.current_dir(WORKSPACE);
    // `cargo run` has set these for xtask, and a build script that watches them would run again.
    let is_own = |name: &str| name.starts_with("CARGO_PKG_") || name.starts_with("CARGO_MANIFEST_");
    for (name, _) in env::vars_os().filter(|it| it.0.to_str().is_some_and(is_own)) {
        cargo.env_remove(name);
    }
    cargo
}

/// What `rustc --print` says of `fact`.
pub fn rustc(fact: &str) -> Result<String> {
    Ok(output(Command::new("rustc").args(["--print", fact]))?.trim().to_owned())
}

pub fn copy(from: &Path, to: &Path) -> Result<()> {
    fs::copy(from, to).map_err(|error| format!("cannot copy {}: {error}", from.display()))?;
    Ok(())
}

/// The paths in `folder`, in order.
pub fn children(folder: &Path) -> Result<Vec<PathBuf>> {
    let entries = fs::read_dir(folder).map_err(|error| format!("{}: {error}", folder.display()))?;
    let mut paths = entries.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    paths.sort();
    Ok(paths)
}

pub fn file_name(path: &Path) -> &str {
    path.file_name().and_then(|name| name.to_str()).unwrap_or_default()
}

pub fn execute(command: &mut Command) -> Result<()> {
    output(command.stdin(Stdio::null())).map(drop)
}

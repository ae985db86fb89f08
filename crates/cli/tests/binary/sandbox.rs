//! A temporary project with a cache of its own.

use std::{fs, path::PathBuf, process::Command};

use serde_json::Value;
use tempfile::TempDir;

pub struct Sandbox(TempDir);

#[derive(Debug)]
pub struct Run {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Sandbox {
    pub fn new() -> Self {
        let sandbox = Self(TempDir::new().unwrap());
        sandbox.write("fathom.toml", "");
        sandbox.write("../settings.toml", "");
        sandbox.write(".gitignore", "# notes\nscratch/\n");
        sandbox.write("scratch/old.py", "def old(): ...\n");
        sandbox.write("pkg/__init__.py", "");
        sandbox.write("pkg/mail.py", "def send(to): ...\n");
        sandbox.write("pkg/app.py", "from .mail import send\n\ndef main():\n    send('ada')\n");
        sandbox
    }

    pub fn path(&self, path: &str) -> PathBuf {
        self.0.path().join("project").join(path)
    }

    pub fn write(&self, path: &str, text: &str) {
        fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        fs::write(self.path(path), text).unwrap();
    }

    pub fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_fathom"));
        command.args(line.split_whitespace()).current_dir(self.path(""));
        command.env("FATHOM_CACHE_DIR", self.0.path().join("cache"));
        command.env("FATHOM_SETTINGS", self.path("../settings.toml"));
        command.env_remove("FATHOM_EMBEDDING_KEY");
        command
    }

    pub fn run(&self, line: &str) -> Run {
        run(&mut self.command(line))
    }

    pub fn json(&self, line: &str) -> Value {
        serde_json::from_str(&self.run(&format!("{line} --json")).stdout).unwrap()
    }

    /// Adds `count` modules, each of which calls into the one before.
    pub fn write_chain(&self, count: usize, version: usize) {
        for number in 1..=count {
            let mut text = format!("from . import mail, m{}\n", number - 1);
            for function in 0..8 {
                let call = format!("m{}.f{}(mail.send(x))", number - 1, (function + version) % 8);
                text += &format!("def f{function}(x):\n    return {call}\n");
            }
            self.write(&format!("pkg/m{number}.py"), &text);
        }
    }

    /// What `line` prints with an index that is built from nothing, in another cache.
    pub fn cold(&self, line: &str) -> String {
        let cache = TempDir::new().unwrap();
        run(self.command(line).env("FATHOM_CACHE_DIR", cache.path())).answer()
    }

    /// The folder of the project's index.
    pub fn index_folder(&self) -> PathBuf {
        self.json("status")["index"].as_str().unwrap().into()
    }
}

impl Run {
    /// What a run that must have succeeded has printed.
    #[track_caller]
    pub fn answer(self) -> String {
        assert_eq!(self.status, 0, "{}", self.stderr);
        self.stdout
    }
}

pub fn run(command: &mut Command) -> Run {
    let output = command.output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Run {
        status: output.status.code().unwrap(),
        stdout: text(output.stdout),
        stderr: text(output.stderr),
    }
}

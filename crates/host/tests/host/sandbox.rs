//! A temporary project with a cache of its own.

#![expect(clippy::unwrap_used, reason = "a failure to set up a test should fail it")]

use std::{
    fs,
    path::{Path, PathBuf},
    process::Command,
};

use codefathom_host::{Options, Project, Why};
use codefathom_model::SkipCause;
use tempfile::TempDir;

pub struct Sandbox {
    /// Holds the root and the cache.
    pub outer: PathBuf,
    pub root: PathBuf,
    pub options: Options,
    _folder: TempDir,
}

impl Sandbox {
    /// A project of empty files, whose paths are separated by white space.
    pub fn new(paths: &str) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let outer = folder.path().canonicalize().unwrap();
        let cache_dir = Some(outer.join("cache"));
        let options = Options { cache_dir, threads: Some(2), ..Options::default() };
        let sandbox = Self { root: outer.join("project"), outer, options, _folder: folder };
        fs::create_dir(&sandbox.root).unwrap();
        paths.split_whitespace().for_each(|path| sandbox.write(path, ""));
        sandbox
    }

    pub fn write(&self, path: &str, content: impl AsRef<[u8]>) {
        let path = self.root.join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    /// Waits until the files' times can be trusted. Before that, every refresh reads every file.
    pub fn settle(&self) {
        std::thread::sleep(std::time::Duration::from_millis(2100));
    }

    /// Runs git in `folder`, without the user's own config.
    pub fn git(&self, folder: &str, arguments: &str) {
        let config = ["user.name=A", "user.email=a@example.com", "protocol.file.allow=always"];
        let output = Command::new("git")
            .current_dir(self.root.join(folder))
            .env_clear()
            .envs(std::env::vars_os().filter(|(name, _)| name.eq_ignore_ascii_case("PATH")))
            .env("GIT_CONFIG_NOSYSTEM", "1")
            .args(config.iter().flat_map(|pair| ["-c", pair]))
            .args(arguments.split(' '))
            .output()
            .unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    }

    /// Makes `folder` a repository with all that it holds committed.
    pub fn commit(&self, folder: &str) {
        for arguments in ["init", "add .", "commit -m start"] {
            self.git(folder, arguments);
        }
    }

    pub fn project(&self) -> Project {
        Project::find(Some(Path::new(".")), &self.root, self.options.clone()).unwrap()
    }

    /// The listed files that have a language, separated by spaces.
    pub fn sources(&self) -> String {
        let files = self.project().walk().unwrap().files;
        let sources =
            files.iter().filter(|entry| entry.info.language.is_some_and(|it| it.is_code()));
        sources.map(|entry| &*entry.info.path).collect::<Vec<_>>().join(" ")
    }

    /// Why `path` is skipped or declined.
    pub fn cause(&self, path: &str) -> Option<SkipCause> {
        match self.project().why(path).unwrap() {
            Why::Listed(file) => file.declined,
            Why::Folder { .. } => None,
            Why::Skipped { by, .. } => Some(by.cause),
        }
    }
}

pub fn rule(pattern: &str, file: &str, line: u32) -> Option<SkipCause> {
    Some(SkipCause::Rule { pattern: pattern.into(), file: file.into(), line })
}

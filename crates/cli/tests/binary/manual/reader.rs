//! Someone who types a page's commands into a shell, from top to bottom.
//!
//! They start in a repository of the example shop. `projects/PAGE.txt` may add to it: a file follows
//! each line `--- PATH`, and what comes before the first is a script, run once all is committed.

use std::{
    env, fs,
    path::{Path, PathBuf},
    process::Command,
};

use tempfile::TempDir;

use super::in_repository;
use crate::{
    sandbox::{Run, run},
    server::{Server, hub},
    tiny,
};

/// The programs that the pages hand an answer to, reduced to a check of what they get.
const STAND_INS: &str = r#"pytest() { test -f "$1"; }; dot() { grep -q digraph; }"#;
/// In a comment, this marks a command that reports a finding.
const FINDING: &str = "exits with 1";

pub struct Reader {
    home: TempDir,
    model_hub: Server,
    pub commands_run: usize,
}

impl Reader {
    pub fn of(page: &str) -> Self {
        let model_hub = Server::new(|request| hub(request, &tiny::files()));
        let reader = Self { home: TempDir::new().unwrap(), model_hub, commands_run: 0 };
        fs::create_dir(reader.shop()).unwrap();
        fs::write(reader.home.path().join("settings.toml"), "").unwrap();
        reader.run(r#"cp -R "$EXAMPLE/." ."#).answer();

        let name = Path::new(page).with_extension("txt");
        let projects = in_repository("crates/cli/tests/binary/manual/projects");
        let project = fs::read_to_string(projects.join(name.file_name().unwrap()));
        let project = format!("\n{}", project.unwrap_or_default().trim_end());
        let mut parts = project.split("\n--- ");
        let script = parts.next().unwrap();
        for (path, text) in parts.map(|it| it.split_once('\n').unwrap_or((it, ""))) {
            let path = reader.shop().join(path);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, format!("{text}\n")).unwrap();
        }
        reader
            .run(&format!("set -e; git init -qb main; git add .; git commit -qm.{script}"))
            .answer();
        reader
    }

    fn shop(&self) -> PathBuf {
        self.home.path().join("shop")
    }

    pub fn run(&self, line: &str) -> Run {
        let own = Path::new(env!("CARGO_BIN_EXE_fathom")).parent().unwrap().to_owned();
        let usual = env::var_os("PATH").unwrap();
        let path = env::join_paths([own].into_iter().chain(env::split_paths(&usual))).unwrap();
        let mut shell = Command::new("sh");
        shell.args(["-c", &format!("{STAND_INS}\n{line}")]).current_dir(self.shop()).env_clear();
        shell.env("PATH", path).env("HOME", self.home.path()).env("GIT_CONFIG_NOSYSTEM", "1");
        shell.env("FATHOM_SETTINGS", self.home.path().join("settings.toml"));
        shell.env("GITHUB_STEP_SUMMARY", self.home.path().join("summary.md"));
        shell.env("HF_ENDPOINT", &self.model_hub.url);
        shell.env("EXAMPLE", in_repository("crates/cli/examples/shop"));
        // With these, a commit's hash is always the same.
        let signature = [("NAME", "test"), ("EMAIL", "test@example.com"), ("DATE", "@0 +0000")];
        for role in ["AUTHOR", "COMMITTER"] {
            shell.envs(signature.map(|(key, value)| (format!("GIT_{role}_{key}"), value)));
        }
        run(&mut shell)
    }

    /// `page`, with what the commands of its `console` blocks print. Of an `sh` block, the lines
    /// that call fathom are run, and must succeed.
    pub fn follow(&mut self, page: &str) -> String {
        let (mut followed, mut language) = (String::new(), "");
        for line in page.split_inclusive('\n') {
            match (line.strip_prefix("```"), language) {
                (Some(next), _) => language = next.trim(),
                (None, "console") => {
                    if let Some(command) = line.strip_prefix("$ ") {
                        followed.extend([line, &self.output(command)]);
                    }
                    continue;
                }
                (None, "sh") if line.starts_with("#!") => language = "a script",
                (None, "sh") if calls_fathom(line) => self.must_work(line),
                _ => {}
            }
            followed += line;
        }
        followed
    }

    fn output(&mut self, line: &str) -> String {
        self.commands_run += 1;
        let done = self.run(line);
        assert!(done.status < 2 && !done.stderr.contains("error"), "{line}: {done:?}");
        done.stdout
    }

    fn must_work(&mut self, line: &str) {
        self.commands_run += 1;
        let serves = line.starts_with("fathom canvas") && !line.contains("--out");
        // So it opens no browser, and stops as its input ends.
        let done = self.run(&line.replacen("canvas", "canvas --embed", serves.into()));
        let lacks_page = done.stderr.contains("built without the canvas's page");
        assert!(done.status == i32::from(line.contains(FINDING)) || lacks_page, "{line}: {done:?}");
    }
}

fn calls_fathom(line: &str) -> bool {
    line.split(['|', '(']).any(|it| it.trim_start().starts_with("fathom "))
}

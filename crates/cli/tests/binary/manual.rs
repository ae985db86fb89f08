//! The manual against the binary. `UPDATE_DOCS=1` rewrites what the tests can work out.

use std::{env, fmt::Write, fs, path::PathBuf, process::Command};

use clap::error::ErrorKind;
use tempfile::TempDir;

use crate::sandbox::run;

fn in_repository(path: &str) -> PathBuf {
    [env!("CARGO_MANIFEST_DIR"), "../..", path].iter().collect()
}

#[track_caller]
fn keep_current(page: &str, update: impl FnOnce(&str) -> String) {
    let old = fs::read_to_string(in_repository(page)).unwrap();
    let new = update(&old);
    if env::var_os("UPDATE_DOCS").is_some() {
        fs::write(in_repository(page), new).unwrap();
    } else {
        let first = old.lines().zip(new.lines()).find(|(old, new)| old != new);
        assert!(old == new, "{page} is out of date at {first:#?}; UPDATE_DOCS=1 rewrites it");
    }
}

/// A repository with the example as its one commit, whose hash is always the same.
struct Shop(TempDir);

impl Shop {
    fn new() -> Self {
        let shop = Self(TempDir::new().unwrap());
        fs::create_dir(shop.0.path().join("shop")).unwrap();
        shop.output(r#"cp -R "$EXAMPLE/." . && git init -qb main && git add . && git commit -qm."#);
        shop
    }

    fn output(&self, line: &str) -> String {
        let own = PathBuf::from(env!("CARGO_BIN_EXE_fathom")).parent().unwrap().to_owned();
        let usual = env::var_os("PATH").unwrap();
        let mut shell = Command::new("sh");
        shell.args(["-c", line]).current_dir(self.0.path().join("shop")).env_clear();
        shell.env(
            "PATH",
            env::join_paths([own].into_iter().chain(env::split_paths(&usual))).unwrap(),
        );
        shell.env("HOME", self.0.path()).env("GIT_CONFIG_NOSYSTEM", "1");
        shell.env("EXAMPLE", in_repository("crates/cli/examples/shop"));
        for role in ["AUTHOR", "COMMITTER"] {
            for (key, value) in
                [("NAME", "test"), ("EMAIL", "test@example.com"), ("DATE", "@0 +0000")]
            {
                shell.env(format!("GIT_{role}_{key}"), value);
            }
        }
        let done = run(&mut shell);
        assert!(done.status < 2, "{line}: {done:?}");
        done.stdout
    }

    /// `page`, with what the commands of its `console` blocks print.
    fn replay(&self, page: &str) -> String {
        let (mut replayed, mut is_console) = (String::new(), false);
        for line in page.split_inclusive('\n') {
            if let Some(language) = line.strip_prefix("```") {
                is_console = language.trim() == "console";
                replayed += line;
            } else if !is_console {
                replayed += line;
            } else if let Some(command) = line.strip_prefix("$ ") {
                replayed.extend([line, &self.output(command)]);
            }
        }
        replayed
    }
}

#[test]
fn the_readme_and_the_guide_show_real_output() {
    for page in ["README.md", "docs/guide.md"] {
        keep_current(page, |text| Shop::new().replay(text));
    }
}

/// The other pages show other projects, so their commands are only parsed.
#[test]
fn every_command_in_the_manual_is_one() {
    let pages = fs::read_dir(in_repository("docs")).unwrap().map(|it| it.unwrap().path());
    let pages = pages.filter(|it| it.extension().is_some_and(|it| it == "md"));
    let (mut commands, mut seen, mut faults) = (codefathom::cli::commands(), 0, Vec::new());
    for page in pages.chain(["README.md", "CONTRIBUTING.md"].map(in_repository)) {
        let text = fs::read_to_string(&page).unwrap();
        let blocks = text.split("\n```").filter_map(|it| it.split_once('\n'));
        let lines = blocks.flat_map(|(language, block)| {
            block.lines().filter_map(move |line| match language {
                "sh" => Some(line),
                "console" => line.strip_prefix("$ "),
                _ => None,
            })
        });
        for line in lines.flat_map(|it| it.split("; ")).filter(|it| it.starts_with("fathom ")) {
            let words = shlex::split(line).unwrap_or_else(|| panic!("{line} is not quoted right"));
            let own = words.iter().take_while(|it| !it.starts_with(['|', '<', '>', '&']));
            let error = commands.try_get_matches_from_mut(own).err();
            let error = error.filter(|it| it.kind() != ErrorKind::DisplayHelp);
            faults.extend(error.map(|it| format!("{}: {line}\n{it}", page.display())));
            seen += 1;
        }
    }
    assert!(seen > 50, "only {seen} commands were found");
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

fn add_reference(command: &clap::Command, name: &str, page: &mut String) {
    let about = command.get_about().map(ToString::to_string).unwrap_or_default();
    writeln!(page, "\n## {name}\n\n{about}.").unwrap();
    let shown = command.get_arguments().filter(|it| !it.is_hide_set());
    for (number, argument) in shown.enumerate() {
        let value = argument.get_value_names().and_then(|it| it.first()).map(ToString::to_string);
        let value = value.filter(|_| argument.get_action().takes_values());
        let (short, long) = (argument.get_short(), argument.get_long());
        let is_optional = argument.get_num_args().is_some_and(|it| it.min_values() == 0);
        let value = value.map(|it| match (argument.is_require_equals_set(), is_optional) {
            (true, _) => format!("[={it}]"),
            (false, true) if long.is_some() => format!("[{it}]"),
            _ => it,
        });
        let words = [short.map(|it| format!("-{it},")), long.map(|it| format!("--{it}")), value];
        let words = Vec::from_iter(words.into_iter().flatten()).join(" ");
        let words = words.replace(" [=", "[=").replace('|', "\\|");
        let mut help = argument.get_help().map(ToString::to_string).unwrap_or_default();
        let choices = argument.get_possible_values();
        if argument.get_action().takes_values() && !choices.is_empty() {
            let choices = Vec::from_iter(choices.iter().map(|it| format!("`{}`", it.get_name())));
            help = format!("{help}: {}", choices.join(", "));
        }
        let head = if number == 0 { "\n| argument | meaning |\n| --- | --- |\n" } else { "" };
        writeln!(page, "{head}| `{words}` | {} |", help.replace('|', "\\|")).unwrap();
    }
    for member in command.get_subcommands() {
        add_reference(member, &format!("{name} {}", member.get_name()), page);
    }
}

#[test]
fn the_reference_has_every_flag() {
    const MARKER: &str = "<!-- The rest is generated: UPDATE_DOCS=1 cargo test manual -->\n";
    keep_current("docs/flags.md", |old| {
        let mut page = format!("{}{MARKER}", old.split_once(MARKER).unwrap().0);
        add_reference(&codefathom::cli::commands(), "fathom", &mut page);
        page
    });
}

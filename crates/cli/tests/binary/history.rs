//! History, read from repositories that git has made.

use std::{fs, process::Command};

use crate::sandbox::{Sandbox, run};

const LONG: &str = "def a(): ...\ndef b(): ...\ndef c(): ...\ndef d(): ...\n";

pub fn git(sandbox: &Sandbox, line: &str) -> String {
    let mut git = Command::new("git");
    git.args(["-c", "user.name=Ada", "-c", "user.email=ada@example.com"]);
    git.env("GIT_CONFIG_GLOBAL", sandbox.path("../none")).env("GIT_CONFIG_NOSYSTEM", "1");
    run(git.args(line.split(' ')).current_dir(sandbox.path(""))).answer()
}

/// Adds a line to each file, and commits all.
fn commit(sandbox: &Sandbox, paths: &[&str]) {
    for path in paths {
        let text = fs::read_to_string(sandbox.path(path)).unwrap_or_default();
        sandbox.write(path, &format!("{text}# {path} {}\n", text.len()));
    }
    git(sandbox, "add --all");
    git(sandbox, "commit --message change");
}

/// One in which `app.py` has four commits and `mail.py` three, with the second tagged.
fn repository() -> Sandbox {
    let sandbox = Sandbox::new();
    fs::remove_file(sandbox.path("pkg/__init__.py")).unwrap();
    git(&sandbox, "init --initial-branch main");
    commit(&sandbox, &[]);
    commit(&sandbox, &["pkg/app.py", "pkg/mail.py"]);
    git(&sandbox, "tag --annotate v1 --message one");
    commit(&sandbox, &["pkg/app.py", "pkg/mail.py"]);
    commit(&sandbox, &["pkg/app.py"]);
    sandbox
}

fn churn(sandbox: &Sandbox, flags: &str) -> Vec<String> {
    let answer = sandbox.json(&format!("hotspots --by churn {flags}"));
    let row =
        |it: &serde_json::Value| format!("{} {}", it["file"].as_str().unwrap(), it["commits"]);
    answer["results"].as_array().unwrap().iter().map(row).collect()
}

#[test]
fn since_is_a_ref_or_a_date_and_nothing_else() {
    let sandbox = repository();
    assert_eq!(churn(&sandbox, "--since v1"), ["pkg/app.py 2", "pkg/mail.py 1"]);
    assert_eq!(churn(&sandbox, "--since HEAD~1"), ["pkg/app.py 1"]);
    assert_eq!(churn(&sandbox, "--since 2001-01-01"), ["pkg/app.py 4", "pkg/mail.py 3"]);
    git(&sandbox, "switch --create side v1");
    commit(&sandbox, &["pkg/mail.py"]);
    git(&sandbox, "switch main");
    assert_eq!(churn(&sandbox, "--since side"), churn(&sandbox, "--since v1"));
    for other in ["yesterday", "2024-13-01", "v1..main", "--output=x", "pkg/app.py", "HEAD:pkg", ""]
    {
        for command in ["hotspots", "coupling"] {
            let answer = sandbox.json(&format!("{command} --since={other}"));
            assert_eq!(answer["error"]["code"], "invalid_request", "{other}");
        }
    }
}

#[test]
fn a_file_keeps_its_commits_through_moves_and_a_merge_adds_none() {
    let sandbox = repository();
    sandbox.write("pkg/old.py", LONG);
    commit(&sandbox, &[]);
    git(&sandbox, "switch --create side");
    commit(&sandbox, &["pkg/old.py"]);
    git(&sandbox, "switch main");
    git(&sandbox, "mv pkg/old.py pkg/moved.py");
    commit(&sandbox, &[]);
    git(&sandbox, "merge side --message merge");
    assert!(churn(&sandbox, "").contains(&"pkg/moved.py 2".to_owned()));

    git(&sandbox, "mv pkg/moved.py pkg/edited.py");
    commit(&sandbox, &["pkg/edited.py"]);
    commit(&sandbox, &["pkg/moved.py"]);
    let expected = ["pkg/app.py 4", "pkg/edited.py 3", "pkg/mail.py 3", "pkg/moved.py 1"];
    assert_eq!(churn(&sandbox, ""), expected);
    assert_eq!(sandbox.run("hotspots").answer(), sandbox.cold("hotspots"));
}

#[test]
fn a_subfolder_and_a_linked_worktree_have_their_history() {
    let sandbox = repository();
    assert_eq!(churn(&sandbox, "--root pkg"), ["app.py 4", "mail.py 3"]);
    assert_eq!(sandbox.json("coupling --root pkg")["results"][0]["other"], "mail.py");
    git(&sandbox, "worktree add ../linked v1");
    assert_eq!(churn(&sandbox, "--root ../linked"), ["pkg/app.py 2", "pkg/mail.py 2"]);
}

#[test]
fn missing_history_is_named() {
    let fresh = Sandbox::new();
    assert!(fresh.run("coupling").answer().contains("not a git repository"));
    git(&fresh, "init");
    assert!(fresh.run("coupling").answer().contains("no file here has been committed"));

    let sandbox = repository();
    git(&sandbox, "clone --no-local --depth 2 . ../shallow");
    let is_shallow = || sandbox.run("hotspots --root ../shallow").answer().contains("shallow");
    assert_eq!(churn(&sandbox, "--root ../shallow"), ["pkg/app.py 1"]);
    assert!(is_shallow());
    git(&sandbox, "-C ../shallow fetch --unshallow");
    assert_eq!(churn(&sandbox, "--root ../shallow"), ["pkg/app.py 4", "pkg/mail.py 3"]);
    assert!(!is_shallow());
}

#[test]
fn a_move_is_seen_once_a_partial_clone_has_its_contents() {
    let sandbox = repository();
    sandbox.write("old.py", LONG);
    commit(&sandbox, &[]);
    git(&sandbox, "mv old.py new.py");
    commit(&sandbox, &["new.py"]);
    git(&sandbox, "config uploadpack.allowFilter true");
    git(&sandbox, "clone --no-local --filter=blob:none . ../partial");
    assert!(churn(&sandbox, "--root ../partial").contains(&"new.py 1".into()));
    git(&sandbox, "-C ../partial log --patch");
    assert!(churn(&sandbox, "--root ../partial").contains(&"new.py 2".into()));
}

#[test]
#[cfg(target_os = "linux")]
fn a_name_that_is_not_utf8_has_its_history() {
    use std::{ffi::OsStr, os::unix::ffi::OsStrExt};
    let sandbox = repository();
    sandbox.write("été/a.txt", "");
    fs::write(sandbox.path("été").join(OsStr::from_bytes(b"caf\xE9.py")), LONG).unwrap();
    commit(&sandbox, &[]);
    assert!(churn(&sandbox, "").contains(&"été/café.py 1".into()));
    assert!(sandbox.run("review --staged").answer().starts_with("No changes"));
}

#[test]
fn a_commit_is_read_once_and_damage_to_what_is_kept_is_mended() {
    let sandbox = repository();
    let first = churn(&sandbox, "");
    for volume in fs::read_dir(sandbox.index_folder().join("shelf.history")).unwrap() {
        let path = volume.unwrap().path();
        let mut bytes = fs::read(&path).unwrap();
        *bytes.last_mut().unwrap() ^= 1;
        fs::write(path, bytes).unwrap();
    }
    assert_eq!(churn(&sandbox, ""), first);

    let tree = git(&sandbox, "rev-parse v1^{tree}");
    commit(&sandbox, &["pkg/app.py"]);
    let (folder, name) = tree.trim().split_at(2);
    fs::remove_file(sandbox.path(&format!(".git/objects/{folder}/{name}"))).unwrap();
    sandbox.run("search mail").answer();
    assert_eq!(churn(&sandbox, ""), ["pkg/app.py 5", "pkg/mail.py 3"]);
    sandbox.run("clean").answer();
    assert!(sandbox.run("hotspots").stderr.contains("cannot read the git repository"));
}

#[cfg(unix)]
#[test]
fn no_config_changes_an_answer_or_runs_a_program() {
    use std::os::unix::fs::PermissionsExt;

    let sandbox = repository();
    git(&sandbox, "mv pkg/mail.py pkg/post.py");
    commit(&sandbox, &["pkg/post.py"]);
    let lines = ["hotspots", "coupling", "hotspots --since HEAD~3"];
    let before = lines.map(|line| sandbox.cold(line));

    let (program, mark) = (sandbox.path("../bin/git"), sandbox.path("../ran"));
    sandbox.write("../bin/git", &format!("#!/bin/sh\n: > '{}'\n", mark.display()));
    fs::set_permissions(&program, fs::Permissions::from_mode(0o755)).unwrap();
    git(&sandbox, "replace --graft HEAD~1");
    sandbox.write(".git/info/grafts", &git(&sandbox, "rev-parse HEAD"));
    sandbox.write(".git/info/attributes", "* diff=own filter=own\n");
    sandbox.write(".git/cut", &git(&sandbox, "rev-parse HEAD"));
    let config = format!(
        "[core]\nfsmonitor = {0}\npager = {0}\nuseReplaceRefs = true\n\
         [diff]\nexternal = {0}\nrenames = false\nrenameLimit = 1\n\
         [diff \"own\"]\ncommand = {0}\ntextconv = {0}\n\
         [filter \"own\"]\nclean = {0}\nsmudge = {0}\n\
         [log]\nfollow = false\nshowRoot = false\nshowSignature = true\n[gpg]\nprogram = {0}\n\
         [gitoxide \"core\"]\nshallowFile = cut\n",
        program.display()
    );
    let own = fs::read_to_string(sandbox.path(".git/config")).unwrap();
    sandbox.write(".git/config", &(own + &config));
    sandbox.write("../home/.gitconfig", &config);

    for (line, before) in lines.iter().zip(before) {
        let mut command = sandbox.command(line);
        command.env("HOME", sandbox.path("../home")).env("PATH", sandbox.path("../bin"));
        command.env("GIT_EXTERNAL_DIFF", &program).env("GIT_DIR", sandbox.path("../home"));
        assert_eq!(run(&mut command).answer(), before, "{line}");
    }
    assert!(!mark.exists());
}

//! Edits on disk: where their text comes from, and what stays as it was.

use std::{fs, fs::File};

use codefathom::{EditInsertAfter, EditRename, Options, Project, Show};

use crate::sandbox::{Sandbox, run};

fn read(sandbox: &Sandbox, path: &str) -> String {
    fs::read_to_string(sandbox.path(path)).unwrap()
}

fn open(sandbox: &Sandbox) -> Project {
    Project::open_with(sandbox.path(""), Options::new().cache_dir(sandbox.path("../cache")))
        .unwrap()
}

#[test]
fn the_text_comes_from_a_flag_a_file_or_standard_input() {
    let sandbox = Sandbox::new();
    sandbox.write("../new.txt", "b = 2\r\n");
    sandbox.write("../piped.txt", "c = 3\n");
    sandbox.run("edit insert-after send --text a=1").answer();
    sandbox.run("edit insert-after a --file ../new.txt").answer();
    let piped = File::open(sandbox.path("../piped.txt")).unwrap();
    let answer = run(sandbox.command("edit insert-after b").stdin(piped)).answer();
    assert_eq!(answer, "Made 1 edit in 1 file\n  pkg/mail.py:3\n");
    assert_eq!(read(&sandbox, "pkg/mail.py"), "def send(to): ...\na=1\nb = 2\nc = 3\n");
    assert_eq!(sandbox.json("edit replace a --file gone.txt")["error"]["code"], "io");
}

#[test]
fn a_file_stays_as_it_was_saved() {
    let sandbox = Sandbox::new();
    let path = sandbox.path("pkg/odd.py");
    fs::write(&path, b"\xEF\xBB\xBFdef f():\r\n    a\n    b\r\n# caf\xE9\ndef g(): ...\nx = 1")
        .unwrap();
    sandbox.write("../new.txt", "def f():\n    new\n    a\n    b\n");
    sandbox.run("edit replace f --file ../new.txt").answer();
    sandbox.run("edit delete x").answer();
    sandbox.run("edit rename g h").answer();
    let saved = b"\xEF\xBB\xBFdef f():\r\n    new\n    a\n    b\r\n# caf\xE9\ndef h(): ...";
    assert_eq!(fs::read(&path).unwrap(), saved);
}

#[test]
fn a_dry_run_writes_nothing_and_leaves_the_index_true() {
    let sandbox = Sandbox::new();
    let before = sandbox.run("export").answer();
    let answer = sandbox.json("edit rename send post --dry-run");
    assert_eq!(answer["written"], false);
    assert!(answer["diff"].as_str().unwrap().ends_with(
        "--- a/pkg/mail.py\n+++ b/pkg/mail.py\n@@ -1 +1 @@\n-def send(to): ...\n+def post(to): ...\n"
    ));
    assert_eq!(sandbox.run("export").answer(), before);
}

#[test]
fn a_rename_lands_whole_or_not_at_all() {
    let sandbox = Sandbox::new();
    let (app, mail) = (read(&sandbox, "pkg/app.py"), sandbox.path("pkg/mail.py"));
    let mut permissions = fs::metadata(&mail).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(&mail, permissions).unwrap();
    let refusal = sandbox.run("edit rename send post");
    assert_eq!(refusal.status, 2);
    assert_eq!(refusal.stderr, "error: cannot write pkg/mail.py: it is read-only\n");
    assert_eq!(read(&sandbox, "pkg/app.py"), app);
    assert_eq!(fs::read_dir(sandbox.path("pkg")).unwrap().count(), 3);
}

#[cfg(unix)]
#[test]
fn permissions_are_kept_even_by_a_file_that_moves() {
    use std::os::unix::fs::PermissionsExt;
    let sandbox = Sandbox::new();
    sandbox.write("A.java", "public class A {}\n");
    for path in ["A.java", "pkg/mail.py"] {
        fs::set_permissions(sandbox.path(path), fs::Permissions::from_mode(0o750)).unwrap();
    }
    sandbox.run("edit rename send post").answer();
    sandbox.run("edit rename A.java#A B").answer();
    for path in ["B.java", "pkg/mail.py"] {
        assert_eq!(fs::metadata(sandbox.path(path)).unwrap().permissions().mode() & 0o777, 0o750);
    }
}

#[test]
fn a_file_that_changed_since_it_was_read_is_refused() {
    let sandbox = Sandbox::new();
    let index = open(&sandbox).index().unwrap();
    index.show(&Show::new("send")).unwrap();
    sandbox.write("pkg/mail.py", "def send(to): pass\n");
    assert_eq!(
        index.edit_rename(&EditRename::new("send", "post")).unwrap_err().code,
        "file_changed"
    );
    assert_eq!(read(&sandbox, "pkg/mail.py"), "def send(to): pass\n");
}

#[test]
fn a_question_that_has_written_is_not_asked_again() {
    let sandbox = Sandbox::new();
    let insertion = EditInsertAfter::new("send", "x = 1");
    let twice = open(&sandbox).live().ask(|index| {
        index.edit_insert_after(&insertion)?;
        index.edit_insert_after(&insertion)
    });
    assert_eq!(twice.unwrap_err().code, "already_written");
    assert_eq!(read(&sandbox, "pkg/mail.py"), "def send(to): ...\nx = 1\n");
}

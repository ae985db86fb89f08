//! `notes`, and the questions that show them.

use std::fs;

use serde_json::{Value, json};

use crate::sandbox::{Run, Sandbox, run};

const FILE: &str = ".fathom/notes/mail.md";
const CLASS: &str = "class Box:\n    def send(self):\n        return 1\n";

impl Sandbox {
    fn write_note(&self, name: &str, text: &str, flags: &str) -> Run {
        run(self.command("notes write").args([name, text]).args(flags.split_whitespace()))
    }

    fn states(&self) -> Vec<Value> {
        let note = self.json("notes read mail");
        note["pins"].as_array().unwrap().iter().map(|pin| pin["state"].clone()).collect()
    }
}

#[test]
fn a_note_is_written_read_listed_and_deleted() {
    let sandbox = Sandbox::new();
    assert!(sandbox.run("notes list").answer().starts_with("There are no notes"));
    let written = sandbox.write_note("mail", "# Mail\n\nNever retried.", "--pin send").answer();
    assert_eq!(written, format!("created  {FILE}\n  pinned to pkg/mail.py#send\n"));
    // The hash lies in people's repositories, so it is the same in every version.
    assert_eq!(
        fs::read_to_string(sandbox.path(FILE)).unwrap(),
        "# Mail\n\nNever retried.\n\n<!-- pin: pkg/mail.py#send hash=2c6e632149466b7d -->\n"
    );
    sandbox.write("draft.md", "Rates é\n");
    sandbox.run("notes write billing/tax.md --file draft.md").answer();

    let listed = "billing/tax  Rates é\nmail  Mail\n  pinned to pkg/mail.py#send\n";
    assert_eq!(sandbox.run("notes list").answer(), listed);
    let read = "mail\n  pinned to pkg/mail.py#send\n\n# Mail\n\nNever retried.\n";
    assert_eq!(sandbox.run(&format!("notes read {FILE}")).answer(), read);
    let page = sandbox.json("notes read mail --limit 1 --cursor 2");
    assert_eq!((&page["text"], &page["total"]), (&json!("Never retried."), &json!(3)));

    assert_eq!(sandbox.json("notes delete mail")["action"], "deleted");
    let missing = sandbox.run("notes read mail");
    assert!(
        missing.status == 2 && missing.stderr.contains("closest are billing/tax"),
        "{missing:?}"
    );
}

#[test]
fn a_pin_is_flagged_once_its_code_has_changed_or_gone() {
    let sandbox = Sandbox::new();
    sandbox.write("pkg/box.py", CLASS);
    sandbox.write_note("mail", "Slow.", "--pin Box.send").answer();
    let moved = "import os\r\n\r\nif os:\r\n    class Box:\r\n        x = 1\r\n        def send(self):  \r\n\r\n            return 1\r\n";
    let inherited = format!("{}class Box(Base): ...\n", CLASS.replace("Box", "Base"));
    for (source, state) in [
        (moved, "current"),
        (&CLASS.replace('1', "2"), "changed"),
        (&CLASS.replace("    def", "    @cached\n    def"), "changed"),
        (&CLASS.replace("send", "post"), "gone"),
        (&inherited, "gone"),
        (CLASS, "current"),
    ] {
        sandbox.write("pkg/box.py", source);
        assert_eq!(sandbox.states(), [state], "{source}");
        assert_eq!(sandbox.json("notes list --stale")["total"], usize::from(state != "current"));
    }
    fs::remove_file(sandbox.path("pkg/box.py")).unwrap();
    assert!(
        sandbox
            .run("notes list")
            .answer()
            .contains("[stale]  Slow.\n  pinned to pkg/box.py#Box.send  [gone]")
    );
}

#[test]
fn only_pinning_again_confirms_a_note() {
    let sandbox = Sandbox::new();
    sandbox.write("ci.yml", "a: 1\n");
    sandbox
        .write_note("mail", "Old.", "--pin send --pin main --pin ci.yml --pin pkg/mail.py:1")
        .answer();
    sandbox.write("pkg/mail.py", "def send(to, cc): ...\n");
    sandbox.write("pkg/app.py", "");
    sandbox.write("ci.yml", "a: 2\n");
    assert!(sandbox.write_note("mail", "New.", "").answer().contains("If the note still holds"));
    assert_eq!(sandbox.states(), ["changed", "gone", "changed"]);

    sandbox.write_note("mail", "", "--pin send --unpin main --unpin ci.yml").answer();
    assert_eq!(sandbox.states(), ["current"]);
    for (text, flags) in
        [("", ""), ("X", "--pin nothing"), ("X", "--unpin main"), ("X", "--pin pkg/mail.py:1:10")]
    {
        assert_eq!(sandbox.write_note("mail", text, flags).status, 2, "{flags}");
    }
    assert_eq!(sandbox.json("notes read mail")["text"], "New.");
}

#[test]
fn show_and_explore_give_the_notes_of_their_symbols() {
    let sandbox = Sandbox::new();
    sandbox.write("pkg/box.py", CLASS);
    sandbox
        .write_note("mail", &format!("Never retried.\n{}", "Why. ".repeat(200)), "--pin mail.send")
        .answer();
    assert!(!sandbox.run("show Box.send --json").answer().contains("pinned_notes"));
    for question in ["show mail.send", "explore mail.send"] {
        let answer = sandbox.run(question).answer();
        assert!(answer.contains("\nNote mail\n  > Never retried.\n  > Why."), "{answer}");
        assert!(answer.contains(&format!("…\n  The rest is in {FILE}\n")), "{answer}");
        assert!(!sandbox.run(&format!("{question} --concise")).answer().contains("Why."));
    }

    sandbox.write("pkg/mail.py", "def send(to, cc): ...\n");
    let flagged = "Note mail  [stale]\n  pinned to pkg/mail.py#send  [changed since]\n  > Never";
    assert!(sandbox.run("show mail.send").answer().contains(flagged));
    assert!(sandbox.run("show mail.send --budget 80").answer().len() <= 320);
    for budget in [20, 40, 60, 90, 150, 250] {
        let answer = sandbox.run(&format!("explore mail.send --budget {budget}")).answer();
        assert!(answer.len() <= budget * 4, "{answer}");
        assert!(budget < 60 || answer.contains(flagged), "{answer}");
    }
}

#[test]
fn a_note_may_be_made_and_edited_by_hand() {
    let sandbox = Sandbox::new();
    sandbox.write(
        FILE,
        "\u{feff}<!--pin: send-->\r\n---\r\ntags: a\r\n---\r\nMine.\r\n<!-- pin: a.py:x: -->\r\n",
    );
    sandbox.write(".fathom/notes/blob.md", &"\0\u{1}".repeat(40));
    sandbox.write(".fathom/notes/picture.png", "");
    assert_eq!(sandbox.states(), ["unchecked", "gone"]);
    assert_eq!(sandbox.json("show send")["pinned_notes"][0]["title"], "Mine.");
    let listed = sandbox.json("notes list");
    assert_eq!(listed["total"], 1);
    assert_eq!(listed["notes"], json!(["Left out: .fathom/notes/blob.md is not text."]));

    sandbox.write_note("mail", "", "--pin pkg/mail.py#send").answer();
    assert_eq!(sandbox.states(), ["current", "gone"]);
    let file = fs::read_to_string(sandbox.path(FILE)).unwrap();
    assert!(file.starts_with("---\r\ntags: a\r\n---\r\nMine.\r\n\r\n<!-- pin: pkg/"), "{file}");
}

#[test]
fn no_name_leaves_the_folder() {
    let sandbox = Sandbox::new();
    sandbox.write("README.md", "Ours.");
    let absolute = sandbox.path("README").display().to_string();
    for name in
        ["../../README", r"..\..\README", "a/../../../README", &absolute, "C:a", "", "a//b", ".md"]
    {
        for arguments in [&["write", name, "x"][..], &["read", name], &["delete", name]] {
            let run = run(sandbox.command("notes").args(arguments));
            assert!(run.stderr.contains("cannot name a note"), "{name}: {run:?}");
        }
    }
    assert!(!sandbox.path(".fathom").exists());
}

#[test]
#[cfg(unix)]
fn no_link_is_followed() {
    for (link, target) in [(FILE, "../outside/notes/mail.md"), (".fathom", "../outside")] {
        let (sandbox, text) = (Sandbox::new(), "Private.\n<!-- pin: send -->\n");
        sandbox.write("../outside/notes/mail.md", text);
        fs::create_dir_all(sandbox.path(link).parent().unwrap()).unwrap();
        std::os::unix::fs::symlink(sandbox.path(target), sandbox.path(link)).unwrap();
        for line in ["notes read mail", "notes write mail x", "notes delete mail"] {
            assert!(sandbox.run(line).stderr.contains("link"), "{line}");
        }
        assert!(!sandbox.run("notes list").stdout.contains("Private"));
        assert!(!sandbox.run("show send").answer().contains("Private"));
        assert_eq!(fs::read_to_string(sandbox.path("../outside/notes/mail.md")).unwrap(), text);
    }
}

#[test]
fn a_note_that_the_settings_call_a_secret_is_not_shown() {
    let sandbox = Sandbox::new();
    sandbox.write_note("mail", "Private.", "--pin send").answer();
    sandbox.write("fathom.toml", "secrets = ['mail.md']");
    assert!(sandbox.run("notes read mail").stderr.contains("secrets"));
    assert!(!sandbox.run("show send").answer().contains("Private"));
}

#[test]
fn a_map_is_saved_only_from_the_command_line() {
    let sandbox = Sandbox::new();
    let map = sandbox.run("map").answer();
    assert!(!sandbox.path(".fathom").exists());
    assert_eq!(sandbox.run("map --save").answer(), map);
    let note = sandbox.run("notes read map").answer();
    assert!(map.lines().all(|line| note.contains(line)) && note.contains("# Project brief"));

    assert_eq!(sandbox.json("map --save=pkg/brief pkg")["files"], 3);
    assert!(sandbox.run("notes read pkg/brief").answer().contains("    3 files"));
    let schema =
        (codefathom_operations::Entry::named("map").unwrap().schema)(&mut Default::default());
    assert!(schema.pointer("/properties/save").is_none());
}

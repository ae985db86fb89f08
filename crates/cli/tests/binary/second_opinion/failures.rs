//! Whatever is wrong with a server, our answer stands and the reason is given.

use std::{fs, os::unix::fs::PermissionsExt};

use super::{Mocked, name_server, verdicts};
use crate::sandbox::{Sandbox, run};

#[track_caller]
fn assert_silent(sandbox: &Sandbox, cause: &str, reason: &str) {
    let mut answer = sandbox.json("callers send --lsp");
    let opinions = answer.as_object_mut().unwrap().shift_remove("second_opinions").unwrap();
    assert_eq!(answer, sandbox.json("callers send"));
    assert_eq!(opinions[0]["cause"], cause, "{opinions}");
    assert!(opinions[0]["reason"].as_str().unwrap().contains(reason), "{opinions}");
}

#[test]
fn a_server_that_fails_leaves_our_answer() {
    for (quirk, cause, reason) in [
        ("crash", "crashed", "ended (exit status: 1): out of cheese"),
        ("refuse", "failed", "refused to start: no licence"),
        ("banner", "failed", "Welcome!"),
        ("flood", "failed", "a message of 99999999999999 bytes"),
        ("nonsense", "failed", "no location"),
        ("unable", "unsupported", "does not find references"),
        ("complain", "no_answer", "has no answer for pkg/mail.py#send: no package"),
    ] {
        let mocked = Mocked::new(quirk);
        assert_silent(&mocked, cause, reason);
        assert_eq!(mocked.json("doctor --lsp")["second_opinion"]["servers"][0]["cause"], cause);
        mocked.assert_all_ended();
    }
}

#[test]
fn a_server_that_takes_too_long_leaves_our_answer() {
    for (quirk, cause, reason) in [
        ("deaf", "timeout", "did not answer `initialize` in 5 s"),
        ("slow", "timeout", "did not answer `textDocument/references` in 5 s"),
        ("indexing", "indexing", "was still indexing after 5 s (Reading)"),
    ] {
        let mocked = Mocked::new("");
        mocked.set(quirk, "timeout = 5");
        assert_silent(&mocked, cause, reason);
        mocked.assert_all_ended();
    }
}

#[test]
fn a_server_that_is_not_ready_at_first_is_asked_again() {
    for quirk in ["busy", "partial", "indexing"] {
        let mocked = Mocked::new(quirk);
        mocked.write("../release", "");
        assert_eq!(verdicts(&mocked.json("callers send --lsp")), ["pkg/app.py:4:5 both"]);
    }
}

#[test]
fn a_server_that_cannot_load_the_project_is_asked_and_its_warning_shown() {
    let mocked = Mocked::new("troubled");
    let expected = "1 both, 0 only theirs, 0 only ours\n  It warns: Error loading: no library\n";
    let text = mocked.run("callers send --lsp").answer();
    assert!(text.ends_with(expected), "{text}");
    let score = &mocked.json("doctor --lsp")["second_opinion"]["servers"][0];
    assert_eq!(score["warning"], "Error loading: no library");
}

#[test]
fn a_missing_server_or_setting_is_named() {
    let sandbox = Sandbox::new();
    let says = |line: &str, words: &str| {
        let text = sandbox.run(line).answer();
        assert!(text.contains(words), "{text}");
    };
    says("refs send --lsp", "your own settings name no language server for python");
    says("doctor --lsp", "Your own settings name no language server.");

    name_server(&sandbox, "gone", &["./gone"], "");
    assert_silent(&sandbox, "missing", "gone: there is no such program");
    says("refs send --lsp", "No second opinion: gone cannot be started");
    says("refs pkg/mail.py --lsp", "a server can only be asked about a name");
    says("doctor --lsp --in pkg/mail.py", "Not started, for want of calls to ask about: gone");

    name_server(&sandbox, "gone", &["gone"], "timeuot = 3");
    assert_eq!(sandbox.json("refs send --lsp")["error"]["code"], "bad_settings");
}

#[test]
fn a_project_can_neither_name_a_server_nor_supply_one() {
    let sandbox = Sandbox::new();
    name_server(&sandbox, "own", &["own-server"], "start_in_project = true");
    sandbox.write("own-server", "#!/bin/sh\n: > ran\n");
    fs::set_permissions(sandbox.path("own-server"), PermissionsExt::from_mode(0o755)).unwrap();
    let text = run(sandbox.command("refs send --lsp").env("PATH", ".:")).answer();
    assert!(text.contains("there is no such program"), "{text}");

    sandbox.write("fathom.toml", "\n[language_servers.own]\ncommand = ['./own-server']");
    let refused = sandbox.run("refs send --lsp");
    let expected = "fathom.toml:2: `language_servers` can be set only in the user's own settings";
    assert!(refused.status == 2 && refused.stderr.contains(expected), "{refused:?}");
    assert!(!sandbox.path("ran").exists());
}

/// Launchers such as `python -m` and `npx` take their code from the folder that they start in.
#[test]
fn a_server_starts_in_the_project_only_if_the_user_says_so() {
    let mocked = Mocked::new("");
    for (keys, starts) in [("", 0), ("start_in_project = true", 1)] {
        mocked.set("", keys);
        assert_eq!(verdicts(&mocked.json("callers send --lsp")), ["pkg/app.py:4:5 both"]);
        assert_eq!(mocked.heard("in project"), starts);
    }
}

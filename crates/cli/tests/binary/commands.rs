//! What each command prints, and its exit status.

use std::{fs, process::Stdio};

use crate::sandbox::{Sandbox, run};

#[test]
fn a_question_needs_no_set_up_and_is_never_stale() {
    let sandbox = Sandbox::new();
    let first = sandbox.run("callers send");
    assert_eq!(first.stdout, "Callers of pkg/mail.py#send\n  pkg/app.py:4  main  send('ada')\n");
    assert_eq!((first.status, &*first.stderr), (0, ""));

    sandbox.write("pkg/app.py", "from .mail import send\nsend('bob')\n");
    assert!(sandbox.run("callers send").stdout.ends_with("  pkg/app.py:2  send('bob')\n"));
}

#[test]
fn grep_exits_1_without_a_line_and_says_what_it_did_not_search() {
    let sandbox = Sandbox::new();
    sandbox.write("fathom.toml", "max_file_size = 100");
    sandbox.write(".env", "KEY=swordfish");
    sandbox.write("big.txt", &"swordfish\n".repeat(11));
    let run = sandbox.run("grep swordfish");
    assert_eq!(run.status, 1);
    assert!(run.stdout.ends_with("files.\nNot searched: big.txt (file too large).\n"), "{run:?}");
    assert_eq!(sandbox.run("grep swordfish --json").status, 1);
    let named = sandbox.run("grep swordfish .env");
    assert!(named.status == 2 && named.stderr.contains("may hold secrets"), "{named:?}");

    sandbox.write("big.txt", "swordfish");
    assert_eq!(sandbox.run("grep swordfish").answer(), "big.txt:1  swordfish\n");
}

#[test]
fn every_command_answers_in_text_and_in_json() {
    let sandbox = Sandbox::new();
    for (line, expected) in [
        ("index", "5"),
        ("status", "project"),
        ("files", "pkg/app.py"),
        ("doctor", "python"),
        ("find sen", "send"),
        ("grep ada", "send('ada')"),
        ("similar send", "No other function"),
        ("outline mail.py", "def send(to)"),
        ("show main", "send('ada')"),
        ("map", "def send(to)"),
        ("refs send", "from .mail import send"),
        ("callers send", "main"),
        ("callees main", "pkg/mail.py#send"),
        ("path main send", "send('ada')"),
        ("hierarchy send", "Nothing"),
        ("deps pkg/mail.py", "pkg/app.py"),
        ("export", "pkg/app.py#main"),
    ] {
        let run = sandbox.run(line);
        assert!(run.status == 0 && run.stdout.contains(expected), "{line}: {run:?}");
        assert!(!run.stdout.contains('\x1b'), "{line} has colour in a pipe");
        assert!(sandbox.json(line).to_string().contains(expected), "{line}");
        assert!(
            sandbox
                .run("--help")
                .stdout
                .contains(&format!("\n  {} ", line.split(' ').next().unwrap()))
        );
    }
}

#[test]
fn index_status_and_clean_report_their_work() {
    let sandbox = Sandbox::new();
    assert_eq!(sandbox.json("status")["indexed"], false);
    assert_eq!(sandbox.json("index --threads 1")["parsed"], 4);
    assert_eq!(sandbox.json("index")["parsed"], 0);
    assert_eq!(sandbox.json("status")["current"], true);

    sandbox.write("pkg/mail.py", "def send(to, copy): ...\n");
    assert_eq!(sandbox.json("status")["changed"][0], "pkg/mail.py");
    assert_eq!(sandbox.json("index")["parsed"], 1);
    assert_eq!(sandbox.json("index --force")["parsed"], 4);

    assert_eq!(sandbox.json("clean")["removed"], 1);
    assert_eq!(sandbox.json("status")["indexed"], false);
    assert_eq!(sandbox.run("clean").stdout, "There is no index to remove.\n");
}

#[test]
fn a_skipped_file_names_its_rule() {
    let sandbox = Sandbox::new();
    assert_eq!(
        sandbox.run("files --skipped").stdout,
        "scratch/  skipped: the rule `scratch/` at .gitignore:2\n"
    );
    assert_eq!(sandbox.json("files --why scratch/old.py")["results"][0]["rule"]["line"], 2);
    assert!(sandbox.run("outline scratch/old.py").stderr.contains(".gitignore:2"));
    assert_eq!(sandbox.json("find old --no-gitignore")["results"][0]["file"], "scratch/old.py");
}

#[test]
fn an_answer_names_the_code_that_it_could_not_search() {
    let sandbox = Sandbox::new();
    sandbox.write("fathom.toml", "max_file_size = 100\n");
    sandbox.write("pkg/big.py", &"send('x')\n".repeat(20));
    sandbox.write("other_language.js", &"send('x')\n".repeat(20));
    let ending = "\nNot searched\n  pkg/big.py  200 bytes, over the max_file_size of 100\n";
    for line in ["callers send", "refs send"] {
        assert!(sandbox.run(line).stdout.ends_with(ending), "{line}");
        assert_eq!(sandbox.json(line)["skipped"][0]["cause"], "too_large");
    }
}

#[test]
fn paths_start_at_the_root_or_here_or_are_absolute() {
    let sandbox = Sandbox::new();
    sandbox.write("other/mail.py", "");
    let absolute = sandbox.path("pkg/mail.py");
    for path in
        ["mail.py", "./mail.py", "../pkg/mail.py", "pkg/mail.py", absolute.to_str().unwrap()]
    {
        let run = run(sandbox.command("outline").arg(path).current_dir(sandbox.path("pkg")));
        assert!(run.stdout.starts_with("pkg/mail.py\n"), "{path}: {run:?}");
    }
    let outside = run(sandbox.command("--root project find send").current_dir(sandbox.path("..")));
    assert!(outside.stdout.starts_with("pkg/mail.py:1"), "{outside:?}");
}

#[test]
fn an_empty_answer_succeeds_and_an_error_is_status_2() {
    let sandbox = Sandbox::new();
    let empty = sandbox.run("callers main");
    assert_eq!((empty.status, &*empty.stdout), (0, "No call is bound to pkg/app.py#main.\n"));
    for (line, code) in [
        ("callers sned", "unknown_symbol"),
        ("outline nothing.py", "unknown_path"),
        ("callers", "invalid_request"),
        ("callers send --depth 0", "invalid_request"),
        ("frobnicate", "invalid_request"),
        ("--root missing index", "bad_root"),
        ("export --out missing/graph.json", "io"),
    ] {
        let run = sandbox.run(line);
        assert!(
            run.status == 2 && run.stdout.is_empty() && run.stderr.starts_with("error: "),
            "{line}: {run:?}"
        );
        assert_eq!(sandbox.run(&format!("{line} --json")).status, 2);
        let error = &sandbox.json(line)["error"];
        assert!(error["code"] == code && error["candidates"].is_array(), "{line}: {error}");
    }
    sandbox.write("fathom.toml", "\nexclued = []\n");
    assert!(sandbox.run("index").stderr.contains("fathom.toml:2"));
}

#[test]
fn export_is_the_same_wherever_it_goes_and_however_it_is_made() {
    let (sandbox, elsewhere) = (Sandbox::new(), Sandbox::new());
    let printed = sandbox.run("export --format jsonl --threads 1").stdout;
    assert!(printed.lines().count() > 5);
    assert_eq!(elsewhere.run("export --threads 3 --out ../graph.jsonl").stdout, "");
    assert_eq!(fs::read_to_string(elsewhere.path("../graph.jsonl")).unwrap(), printed);
}

#[test]
fn a_closed_pipe_is_not_an_error() {
    let sandbox = Sandbox::new();
    for line in ["export", "callers send"] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let run = run(sandbox.command(line).stdout(Stdio::from(writer)));
        assert_eq!((run.status, &*run.stderr), (0, ""), "{line}");
    }
}

#[test]
fn check_fails_until_a_baseline_accepts_and_again_on_what_is_new() {
    let sandbox = Sandbox::new();
    sandbox.write("fathom.toml", "[check.cycles]");
    sandbox.write("a.js", "import './b';");
    sandbox.write("b.js", "import './a';");
    assert_eq!(sandbox.run("check").status, 1);
    assert!(sandbox.run("check --save-baseline").answer().contains("Saved 1 violation"));
    let saved = serde_json::json!({"version": 1, "rules": {"cycles": {"a.js -> b.js": 1, "b.js -> a.js": 1}}});
    assert_eq!(
        std::fs::read_to_string(sandbox.path(".fathom/baseline.json")).unwrap(),
        format!("{saved:#}\n")
    );

    sandbox.write("a.js", "// Moved down.\nimport './b';");
    assert_eq!(
        sandbox.run("check").answer(),
        "Passed: 1 rule, 0 findings, and 1 in the baseline.\n"
    );
    assert_eq!(sandbox.run("check --no-baseline").status, 1);
    sandbox.write("b.js", "import './a';\nimport './c';");
    sandbox.write("c.js", "import './a';");
    assert_eq!(sandbox.run("check").status, 1);

    // A rule cannot make it write over another file.
    sandbox.write("fathom.toml", "check = { baseline = 'c.js', cycles = {} }");
    assert_eq!(sandbox.run("check --save-baseline").status, 2);
    assert_eq!(std::fs::read_to_string(sandbox.path("c.js")).unwrap(), "import './a';");
}

#[test]
fn wiring_follows_edits_as_a_cold_index_would() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "shop/main.py",
        "from flask import Flask\nfrom shop.cart import cart\nFlask('').register_blueprint(cart)",
    );
    sandbox.write("shop/cart.py", "import flask\nfrom shop.urls import TOP\ncart = flask.Blueprint('', '', url_prefix=TOP)\n@cart.get('/all')\ndef all(): ...");
    for (path, text, expected) in [
        ("shop/urls.py", "TOP = '/a'", Some("/a/all")),
        ("shop/urls.py", "TOP = '/b'", Some("/b/all")),
        // The import no longer leads to the framework.
        ("flask.py", "class Flask: ...\nclass Blueprint: ...", None),
    ] {
        sandbox.write(path, text);
        let routes = sandbox.json("routes");
        assert_eq!(routes["total"], usize::from(expected.is_some()));
        assert_eq!(routes["results"][0]["path"].as_str(), expected);
        assert_eq!(sandbox.run("export").answer(), sandbox.cold("export"));
    }
}

#[test]
fn a_wrong_call_gets_only_a_tip_that_helps() {
    let said = |line| Sandbox::new().run(line).stderr;
    assert_eq!(said("callers send --depth 0"), "error: '--depth <N>' must be at least 1\n");
    assert!(said("dead pkg").contains("use '--in pkg'"));
    assert!(said("callers send --dept 2").contains("a similar argument exists: '--depth'"));
    assert!(!said("review --concise").contains("as a value"));
    assert!(said("grep --zzz").contains("use '-- --zzz'"));
}

#[test]
fn a_level_is_called_symbol_or_function_alike() {
    let sandbox = Sandbox::new();
    for command in ["cycles", "graph send", "hotspots --by size"] {
        let answer = |level| sandbox.run(&format!("{command} --level {level}")).answer();
        assert_eq!(answer("symbol"), answer("function"));
    }
}

//! The live index: it never lags the disk, and walks only when it must.

#![cfg(target_os = "linux")]
#![expect(clippy::unwrap_used, reason = "a test's helpers fail as the test does")]

use std::{
    env, fs,
    io::Write,
    iter,
    os::unix::fs::symlink,
    process::Command,
    sync::{Arc, Mutex, Once},
};

use codefathom_host::{Index, Live, Options, Project};
use codefathom_index::Snapshot;
use codefathom_model::{FileId, FileRole};

use crate::sandbox::Sandbox;

/// All that a snapshot knows.
fn dump(index: &Index) -> String {
    let mut dump = format!("{:?}\n", index.skipped());
    for (position, info) in index.files().iter().enumerate() {
        let file = FileId::new(position);
        let facts = || (index.text(file).unwrap(), index.links(file).unwrap().imports.clone());
        dump += &format!("{} {:?} {:?}\n", info.path, info.declined, info.has_facts().then(facts));
    }
    dump
}

/// Refreshes `live`, checks it against a cold build, and returns what it knows.
#[track_caller]
fn check(sandbox: &Sandbox, live: &mut Live) -> String {
    let known = dump(&live.refresh().unwrap().0);
    let cache_dir = Some(sandbox.outer.join("cold"));
    let options = Options { cache_dir, ..sandbox.options.clone() };
    let cold = Project::find(Some(&sandbox.root), &sandbox.root, options).unwrap();
    assert_eq!(known, dump(&cold.refresh(true).unwrap().0));
    known
}

/// Checks that each of `changes` makes a difference, and that a live index sees it.
#[track_caller]
fn follow(sandbox: &Sandbox, changes: &[&dyn Fn()]) {
    let mut live = Live::new(sandbox.project());
    let mut before = check(sandbox, &mut live);
    for (step, change) in changes.iter().enumerate() {
        change();
        let after = check(sandbox, &mut live);
        assert_ne!(before, after, "step {step}");
        before = after;
    }
    assert!(live.is_watching());
}

#[test]
fn an_unchanged_tree_and_a_plain_edit_cost_no_walk() {
    let sandbox = Sandbox::new("a.py pkg/b.py README.md debug.log node_modules/x/index.js");
    sandbox.write(".gitignore", "*.log");
    sandbox.commit("");
    let mut live = Live::new(sandbox.project());
    let (first, _) = live.refresh().unwrap();
    sandbox.write("debug.log", "more");
    sandbox.write("node_modules/x/other.js", "");
    assert!(Arc::ptr_eq(&first, &live.refresh().unwrap().0));

    sandbox.write("pkg/b.py", "import a");
    sandbox.write("README.md", "news");
    assert!(check(&sandbox, &mut live).contains("import a"));
    sandbox.write("a.py.tmp", "saved = 1");
    fs::rename(sandbox.root.join("a.py.tmp"), sandbox.root.join("a.py")).unwrap();
    assert!(check(&sandbox, &mut live).contains("saved = 1"));
    assert!(Arc::ptr_eq(&live.refresh().unwrap().0, &live.refresh().unwrap().0));
    assert_eq!(live.walks(), 1);
}

#[test]
fn an_edit_that_changes_what_a_file_is_shows_in_the_list_of_files() {
    let sandbox = Sandbox::new("a.py b.py");
    let mut live = Live::new(sandbox.project());
    let mut verdict_on = |text: &str| {
        sandbox.write("b.py", text);
        let (index, _) = live.refresh().unwrap();
        let file = index.files().iter().find(|it| &*it.path == "b.py").unwrap();
        (file.role == FileRole::Generated, file.declined.is_some())
    };
    assert_eq!(verdict_on("x = 1"), (false, false));
    assert_eq!(verdict_on("# @generated\n"), (true, false));
    assert_eq!(verdict_on(&"(\n".repeat(2_000)), (false, true));
    assert_eq!(verdict_on("x = 2"), (false, false));
    assert_eq!(live.walks(), 1);
}

#[test]
fn a_config_that_links_to_itself_costs_no_walk() {
    let sandbox = Sandbox::new("a.ts");
    sandbox.write("tsconfig.json", r#"{ "extends": "./base.json" }"#);
    std::os::unix::fs::symlink("base.json", sandbox.root.join("base.json")).unwrap();
    sandbox.write("a.ts", "import 'b'");
    sandbox.settle();
    let mut live = Live::new(sandbox.project());
    live.refresh().unwrap();
    live.refresh().unwrap();
    assert_eq!(live.walks(), 1);
}

#[test]
fn an_edit_among_old_files_is_seen() {
    let sandbox = Sandbox::new("b.py");
    sandbox.write("a.py", "x = 1");
    sandbox.settle();
    let mut live = Live::new(sandbox.project());
    check(&sandbox, &mut live);
    sandbox.write("a.py", "y = 1");
    assert!(check(&sandbox, &mut live).contains("y = 1"));
    assert_eq!(live.walks(), 1);
}

#[test]
fn a_config_that_only_a_buffer_needed_is_followed() {
    let sandbox = Sandbox::new("");
    let main = |module| format!("package main\nimport \"{module}/u\"\n");
    sandbox.write("go.mod", "module a");
    sandbox.write("u/u.go", "package u");
    sandbox.write("main.go", "package main");
    let mut live = Live::new(sandbox.project());
    live.refresh_with(&[("main.go".into(), main("a").into())].into()).unwrap();
    sandbox.write("go.mod", "module b");
    sandbox.write("main.go", main("b"));
    check(&sandbox, &mut live);
}

#[test]
fn a_failure_that_passes_is_not_kept() {
    // This uses up the descriptors of its process, so it takes one of its own.
    if env::var_os("HAS_FEW_DESCRIPTORS").is_none() {
        let mut alone = Command::new("sh");
        alone.args(["-c", r#"ulimit -n 128 && "$0" a_failure_that_passes_is_not_kept"#]);
        let output = alone.arg(env::current_exe().unwrap()).env("HAS_FEW_DESCRIPTORS", "").output();
        let report = String::from_utf8(output.unwrap().stdout).unwrap();
        return assert!(report.contains("ok. 1 passed"), "{report}");
    }
    let mut sandbox = Sandbox::new("a.py b.py");
    let (held, has_failed) = (Mutex::new(Vec::new()), Once::new());
    sandbox.options.threads = Some(1);
    sandbox.options.progress = Some(Arc::new(move |_| {
        let mut held = held.lock().unwrap();
        held.clear();
        has_failed.call_once(|| held.extend(iter::from_fn(|| fs::File::open("/dev/null").ok())));
    }));
    let mut live = Live::new(sandbox.project());
    assert!(dump(&live.refresh().unwrap().0).contains("Too many open files"));
    check(&sandbox, &mut live);
}

#[test]
fn files_and_folders_are_followed() {
    let sandbox = Sandbox::new("a.py pkg/b.py");
    let path = |path| sandbox.root.join(path);
    follow(
        &sandbox,
        &[
            &|| sandbox.write("new/deep/c.py", ""),
            &|| sandbox.write("new/deep/c.py", "import a"),
            &|| fs::rename(path("new"), path("moved")).unwrap(),
            &|| sandbox.write("moved/deep/c.py", "import b"),
            &|| fs::remove_file(path("a.py")).unwrap(),
            &|| sandbox.write("pkg/CACHEDIR.TAG", ""),
            &|| fs::remove_file(path("pkg/CACHEDIR.TAG")).unwrap(),
            &|| sandbox.write("tool", "plain"),
            &|| sandbox.write("tool", "#!/usr/bin/env python\nimport a"),
            &|| sandbox.write("tool", "plain"),
            &|| sandbox.write("logo.png", ""),
            &|| fs::remove_file(path("logo.png")).unwrap(),
            &|| {
                fs::rename(&sandbox.root, sandbox.outer.join("old")).unwrap();
                sandbox.write("z.py", "");
            },
            &|| sandbox.write("z.py", "z = 1"),
        ],
    );
}

#[test]
fn rules_and_git_data_are_followed_from_a_subfolder() {
    let mut sandbox = Sandbox::new("app/a.py app/b.py app/c.py app/d.py app/.gitignore");
    sandbox.git("", "init");
    sandbox.root.push("app");
    follow(
        &sandbox,
        &[
            &|| sandbox.write(".gitignore", "a.py"),
            &|| sandbox.write("../.gitignore", "b.py"),
            &|| sandbox.write("../.git/info/exclude", "c.py"),
            &|| sandbox.git("", "add --force b.py"),
            &|| sandbox.write("fathom.toml", "exclude = ['b.py']"),
            &|| sandbox.write("fathom.toml", "exclude = ['d.py']"),
        ],
    );
}

#[test]
fn configs_in_skipped_folders_and_the_targets_of_links_are_followed() {
    let sandbox = Sandbox::new("one/x.ts two/x.ts node_modules/m/m.py ../outside.py");
    let base =
        |to: &str| format!(r#"{{"compilerOptions": {{"paths": {{"@x": ["../{to}/x.ts"]}}}}}}"#);
    sandbox.write("a.ts", "import '@x'");
    sandbox.write("tsconfig.json", r#"{"extends": "./.cache/base.json"}"#);
    sandbox.write(".cache/base.json", base("one"));
    symlink("node_modules/m/m.py", sandbox.root.join("soft.py")).unwrap();
    symlink("node_modules/m/n.py", sandbox.root.join("dangling.py")).unwrap();
    fs::hard_link(sandbox.outer.join("outside.py"), sandbox.root.join("hard.py")).unwrap();
    sandbox.write("../rules", "");
    fs::hard_link(sandbox.outer.join("rules"), sandbox.root.join(".fathomignore")).unwrap();
    follow(
        &sandbox,
        &[
            &|| sandbox.write(".cache/base.json", base("two")),
            &|| sandbox.write("node_modules/m/m.py", "m = 1"),
            &|| sandbox.write("node_modules/m/n.py", "n = 1"),
            &|| sandbox.write("../outside.py", "o = 1"),
            &|| sandbox.write(".cache/base.json", base("one")),
            &|| sandbox.write("../rules", "two"),
        ],
    );
}

#[test]
fn it_recovers_from_an_error() {
    let sandbox = Sandbox::new("a.py");
    let mut live = Live::new(sandbox.project());
    check(&sandbox, &mut live);
    sandbox.write("fathom.toml", "nonsense");
    for _ in 0..2 {
        assert_eq!(live.refresh().err().unwrap().code(), "bad_settings");
    }
    sandbox.write("fathom.toml", "");
    check(&sandbox, &mut live);
}

#[test]
fn it_checks_the_files_when_watches_run_out() {
    let mut sandbox = Sandbox::new("a/a.py");
    sandbox.options.max_watches = Some(2);
    let mut live = Live::new(sandbox.project());
    check(&sandbox, &mut live);
    assert!(live.is_watching());
    sandbox.write("b/b.py", "");
    assert!(live.refresh().unwrap().1.notes[0].contains("no watches are left"));
    for path in ["a/a.py", "b/b.py"] {
        sandbox.write(path, "x = 1");
        check(&sandbox, &mut live);
    }
    assert!(!live.is_watching() && live.refresh().unwrap().1.notes.is_empty());
}

#[test]
fn it_checks_the_files_when_events_overflow() {
    let sandbox = Sandbox::new("a.py one.txt two.txt");
    let mut live = Live::new(sandbox.project());
    check(&sandbox, &mut live);
    let room = fs::read_to_string("/proc/sys/fs/inotify/max_queued_events").unwrap();
    // The kernel would merge a run of events for one file.
    let files = ["one.txt", "two.txt"].map(|name| fs::File::create(sandbox.root.join(name)));
    for file in files.iter().cycle().take(room.trim().parse().unwrap()) {
        file.as_ref().unwrap().write_all(b".").unwrap();
    }
    sandbox.write("a.py", "lost = 1");
    assert!(check(&sandbox, &mut live).contains("lost = 1"));
    sandbox.write("a.py", "seen = 1");
    check(&sandbox, &mut live);
    assert_eq!(live.walks(), 2);
}

#[test]
fn it_notices_what_others_do_to_the_store() {
    let sandbox = Sandbox::new("a.py b.py");
    let (mut live, other) = (Live::new(sandbox.project()), sandbox.project());
    check(&sandbox, &mut live);
    sandbox.write("a.py", "import b");
    other.refresh(false).unwrap();
    assert_eq!(live.refresh().unwrap().1.parsed, []);
    check(&sandbox, &mut live);

    other.clean().unwrap();
    assert!(live.refresh().unwrap().1.cold);
    assert!(other.status().unwrap().drift.unwrap().is_current());

    other.refresh(true).unwrap();
    sandbox.write("b.py", "import a");
    check(&sandbox, &mut live);
    assert_eq!((other.refresh(false).unwrap().1.parsed, live.walks()), (vec![], 1));
}

#[test]
fn the_log_does_not_grow_without_end() {
    let sandbox = Sandbox::new("a.py");
    let mut live = Live::new(sandbox.project());
    for edit in 0..120 {
        sandbox.write("a.py", format!("x{edit} = 1"));
        live.refresh().unwrap();
    }
    assert!(sandbox.project().status().unwrap().size < 10_000_000);
}

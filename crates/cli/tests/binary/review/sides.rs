//! Which two states are compared, and which files they have.

use super::*;

const MAIL: &str = "def send(to): ...\n";
const APP: &str = "from mail import send\nsend(1)\n";
const PROJECT: Files = &[("mail.py", MAIL), ("app.py", APP)];

#[test]
fn each_flag_picks_its_sides() {
    let sandbox = repository(PROJECT);
    let add = |name: &str| sandbox.write(&format!("{name}.py"), &format!("def {name}(): ...\n"));
    git(&sandbox, "branch topic");
    add("upstream");
    commit(&sandbox);
    git(&sandbox, "switch topic");
    add("committed");
    commit(&sandbox);
    add("staged");
    git(&sandbox, "add --all");
    add("untracked");

    assert_eq!(
        files(&sandbox, ""),
        ["added committed.py", "added staged.py", "added untracked.py"]
    );
    assert_eq!(files(&sandbox, "--base HEAD"), ["added staged.py", "added untracked.py"]);
    assert_eq!(files(&sandbox, "--staged"), ["added staged.py"]);
    assert_eq!(files(&sandbox, "--staged --base main"), ["added committed.py", "added staged.py"]);
    assert_eq!(files(&sandbox, "main..topic"), ["added committed.py", "removed upstream.py"]);
    assert_eq!(files(&sandbox, "main..."), ["added committed.py"]);
    assert_eq!(files(&sandbox, "main~..main"), ["added upstream.py"]);
    assert_eq!(files(&sandbox, "--in staged.py"), ["added staged.py"]);
}

#[test]
fn a_side_is_linked_as_it_is_and_not_as_the_work_tree_is() {
    let sandbox = repository(PROJECT);
    sandbox.write("mail.py", "");
    git(&sandbox, "add --all");
    sandbox.write("app.py", "");
    let lines = |flags| listed(&sandbox.json(&format!("review {flags}")), "broken", "file line");
    assert_eq!(lines(""), NONE);
    assert_eq!(lines("--staged"), ["app.py 1", "app.py 2"]);
    git(&sandbox, "commit --message half");
    assert_eq!(lines("HEAD~..HEAD"), ["app.py 1", "app.py 2"]);
    assert_eq!(sandbox.run("export").answer(), sandbox.cold("export"));
}

#[test]
fn a_side_has_its_own_configs() {
    let config = r#"{"compilerOptions": {"paths": {"~/*": ["./src/*"]}}}"#;
    let app = "import { a } from '~/a';\n";
    let sandbox = repository(&[
        ("tsconfig.json", config),
        ("src/a.ts", "export const a = 1;\n"),
        ("b.ts", app),
    ]);
    replace(&sandbox, "tsconfig.json", "./src", "./lib");
    assert_eq!(broken(&sandbox), ["b.ts 1 out_of_reach ~/a"]);
}

#[test]
fn it_works_before_the_first_commit() {
    let sandbox = Sandbox::new();
    git(&sandbox, "init");
    let review = sandbox.json("review");
    assert_eq!(listed(&review, "symbols", "change name"), ["added main", "added send"]);
    assert_eq!(review["base"]["commit"], Value::Null);
    assert_eq!(files(&sandbox, "--staged"), NONE);
    git(&sandbox, "add pkg/mail.py");
    assert_eq!(files(&sandbox, "--staged"), ["added pkg/mail.py"]);
}

#[test]
fn it_works_in_a_shallow_clone() {
    let sandbox = repository(PROJECT);
    sandbox.write("other.py", "");
    commit(&sandbox);
    git(&sandbox, "switch --create topic");
    sandbox.write("mail.py", "def send(to, cc): ...\n");
    commit(&sandbox);
    git(&sandbox, "switch main");
    sandbox.write("later.py", "");
    commit(&sandbox);
    git(&sandbox, "clone --no-local --depth 1 --no-single-branch . ../clone");
    let review = |flags| sandbox.json(&format!("--root ../clone review {flags}"));

    sandbox.write("../clone/mail.py", "");
    assert_eq!(listed(&review(""), "broken", "cause"), ["removed"; 2]);
    git(&sandbox, "-C ../clone switch --force topic");
    assert_eq!(listed(&review(""), "broken", "cause"), ["signature"]);
    assert!(review("")["notes"][0].as_str().unwrap().contains("shallow"));
    assert!(
        review("--base origin/main~")["error"]["message"].as_str().unwrap().contains("shallow")
    );
}

#[test]
fn the_root_may_be_a_subfolder() {
    let sandbox = repository(&[("api/mail.py", MAIL), ("api/app.py", APP), ("web/a.py", MAIL)]);
    write(&sandbox, &[("api/mail.py", ""), ("web/a.py", "")]);
    git(&sandbox, "add --all");
    for flags in ["", "--staged"] {
        let review = sandbox.json(&format!("--root api review {flags}"));
        assert_eq!(listed(&review, "files", "file"), ["mail.py"]);
        assert_eq!(listed(&review, "broken", "file line"), ["app.py 1", "app.py 2"]);
    }
}

#[test]
fn a_side_has_even_the_configs_that_the_work_tree_does_not_need() {
    let module = r#"b.addModule("foo", .{ .root_source_file = b.path("foo.zig") })"#;
    let sandbox = repository(&[
        ("build.zig", &format!("pub fn build(b: *B) void {{ _ = {module}; }}")),
        ("foo.zig", "pub fn f() void {}"),
        ("main.zig", "const foo = @import(\"foo\");\npub fn main() void { foo.f(); }"),
    ]);
    for files in [&[("foo.zig", "")][..], &[("build.zig", ""), ("main.zig", "")]] {
        write(&sandbox, files);
        commit(&sandbox);
    }
    let review = sandbox.json("review HEAD~2..HEAD~1");
    assert_eq!(listed(&review, "broken", "file line"), ["main.zig 2"]);
}

#[test]
fn a_clean_tree_is_answered_without_reading_the_base() {
    let sandbox = repository(PROJECT);
    for blob in git(&sandbox, "rev-parse HEAD:mail.py HEAD:app.py").lines() {
        fs::remove_file(sandbox.path(&format!(".git/objects/{}/{}", &blob[..2], &blob[2..])))
            .unwrap();
    }
    assert!(sandbox.run("review --fail-on low").answer().starts_with("No changes"));
    sandbox.write("mail.py", "");
    let run = sandbox.run("review");
    assert!(run.status == 2 && run.stderr.contains("the content of mail.py"), "{run:?}");
}

#[test]
fn converted_line_ends_are_no_change() {
    let sandbox = repository(&[("mail.py", MAIL), ("notes.txt", "a\nb\n")]);
    write(&sandbox, &[("mail.py", &MAIL.replace('\n', "\r\n")), ("notes.txt", "a\r\nb\r\n")]);
    assert_eq!(files(&sandbox, ""), NONE);
}

#[test]
fn a_file_too_large_to_read_is_told_by_its_hash() {
    let large = |letter: &str| letter.repeat(200);
    let sandbox = repository(&[("fathom.toml", "max_file_size = 100"), ("a.py", &large("a"))]);
    sandbox.write("a.py", &large("b"));
    // Git does not trust what it notes of a file that is as new as its index.
    let file = fs::File::options().write(true).open(sandbox.path("a.py")).unwrap();
    file.set_modified(std::time::UNIX_EPOCH + std::time::Duration::from_secs(1 << 30)).unwrap();
    git(&sandbox, "add --all");
    assert_eq!(files(&sandbox, "--staged"), ["edited a.py"]);
}

#[test]
fn a_revision_leaves_out_what_the_work_tree_would() {
    let gone = [
        ".env",
        "node_modules/a/a.js",
        "gen/a.py",
        "deep/skip/a.py",
        "dist/a.js",
        "dist/a.js.map",
        "scratch/kept.py",
        "large.py",
    ];
    let sandbox = repository(&[
        ("fathom.toml", "exclude = ['gen']\nmax_file_size = 100"),
        ("deep/.fathomignore", "skip/"),
    ]);
    gone.iter().for_each(|path| {
        sandbox.write(path, &MAIL.repeat(if *path == "large.py" { 9 } else { 1 }))
    });
    git(&sandbox, &format!("add --force {}", gone.join(" ")));
    git(&sandbox, "commit --message more");
    git(&sandbox, &format!("rm {}", gone.join(" ")));
    assert_eq!(files(&sandbox, ""), ["removed large.py", "removed scratch/kept.py"]);
    assert_eq!(listed(&sandbox.json("review"), "symbols", "id"), ["scratch/kept.py#send"]);
}

#[test]
fn submodules_and_sparse_checkouts_are_no_change() {
    let sandbox = repository(&[("a/mail.py", MAIL), ("b/app.py", APP)]);
    git(&sandbox, "clone . ../library");
    git(&sandbox, "-c protocol.file.allow=always submodule add ../library a/library");
    commit(&sandbox);
    git(&sandbox, "sparse-checkout set a");
    assert!(sandbox.path("a/library/a/mail.py").exists() && !sandbox.path("b").exists());
    assert_eq!(files(&sandbox, ""), NONE);
}

#[test]
fn git_config_and_replaced_commits_change_nothing() {
    let sandbox = repository(PROJECT);
    sandbox.write("mail.py", "");
    commit(&sandbox);
    let review = || sandbox.run("review HEAD~..HEAD").answer();
    let plain = review();
    git(&sandbox, "replace --graft HEAD");
    for setting in
        ["core.worktree ..", "gitoxide.core.refsNamespace none", "core.useReplaceRefs true"]
    {
        git(&sandbox, &format!("config {setting}"));
    }
    assert_eq!(review(), plain);
}

#[test]
fn a_wrong_request_names_its_cause() {
    assert_eq!(Sandbox::new().json("review")["error"]["code"], "no_repository");
    let sandbox = repository(PROJECT);
    for (flags, cause) in [
        ("--base nowhere", "`nowhere` is not a commit"),
        ("main..nowhere", "`nowhere` is not a commit"),
        ("main", "`main` is not a range"),
        ("mail.py", "write `--in mail.py`"),
        ("main.. --staged", "neither --staged nor --base"),
    ] {
        let run = sandbox.run(&format!("review {flags}"));
        assert!(run.status == 2 && run.stderr.contains(cause), "{run:?}");
    }
}

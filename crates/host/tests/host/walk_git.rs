//! The rules of the walk that depend on a repository, made by real git.

use codefathom_model::SkipCause;

use crate::sandbox::{Sandbox, rule};

#[test]
fn a_tracked_file_is_indexed_even_if_ignored() {
    for init in ["init", "init --object-format=sha256"] {
        let sandbox = Sandbox::new("a.js b.js gen/x/kept.py gen/x/new.py gen.py node_modules/c.js");
        sandbox.write(".gitignore", "*.js\ngen/");
        sandbox.git("", init);
        sandbox.git("", "add -f a.js gen/x/kept.py gen.py node_modules");
        assert_eq!(sandbox.sources(), "a.js gen.py gen/x/kept.py");
        assert_eq!(sandbox.cause("gen/x/new.py"), rule("gen/", ".gitignore", 2));
        sandbox.git("", "update-index --index-version 4 --split-index");
        assert_eq!(sandbox.sources(), "a.js gen.py gen/x/kept.py");
    }
}

#[test]
fn info_exclude_holds_in_the_clone_and_its_worktrees() {
    let mut sandbox = Sandbox::new("a.py notes.py");
    sandbox.commit("");
    sandbox.write(".git/info/exclude", "# mine\nnotes*.py");
    sandbox.git("", "worktree add ../second");
    for root in ["project", "second"] {
        sandbox.root = sandbox.outer.join(root);
        sandbox.write("notes2.py", "");
        assert_eq!(sandbox.sources(), "a.py notes.py");
        assert_eq!(sandbox.cause("notes2.py"), rule("notes*.py", ".git/info/exclude", 2));
    }
}

#[test]
fn a_subfolder_keeps_the_rules_and_the_index_above_it() {
    let mut sandbox =
        Sandbox::new("apps/web/a.js apps/web/b.js apps/web/c.ts apps/web/d.ts tmp/e.js");
    sandbox.write(".gitignore", "*.js\n/tmp");
    sandbox.write("apps/.gitignore", "/web/c.ts");
    sandbox.git("", "init");
    sandbox.git("", "add -f apps/web/a.js");
    sandbox.root.push("apps/web");
    assert_eq!(sandbox.sources(), "a.js d.ts");
    assert_eq!(sandbox.cause("b.js"), rule("*.js", "../../.gitignore", 1));
    assert_eq!(sandbox.cause("c.ts"), rule("/web/c.ts", "../.gitignore", 1));

    sandbox.root = sandbox.outer.join("project/tmp");
    assert_eq!(sandbox.sources(), "e.js", "a root that is itself ignored stands alone");
}

#[test]
fn submodules_are_indexed_but_worktrees_and_stray_clones_are_not() {
    let mut sandbox = Sandbox::new("a.py ../library/b.js ../library/kept.py");
    sandbox.commit("../library");
    sandbox.write(".gitignore", "*.js");
    sandbox.commit("");
    sandbox.git("", "submodule add ../library libs/one");
    sandbox.git("", "worktree add trees/fix");
    sandbox.git("", "clone ../library stray");
    sandbox.write("libs/one/.gitignore", "*.py");
    sandbox.write("libs/one/new.py", "");
    sandbox.write("libs/one/new.js", "");
    assert_eq!(sandbox.sources(), "a.py libs/one/b.js libs/one/kept.py libs/one/new.js");
    assert_eq!(sandbox.cause("trees/fix/a.py"), Some(SkipCause::NestedRepository));
    assert_eq!(sandbox.cause("stray"), Some(SkipCause::NestedRepository));

    sandbox.write("fathom.toml", "include = ['stray']");
    assert_eq!(sandbox.cause("stray/b.js"), None);
    for root in ["project/libs", "project/libs/one"] {
        sandbox.root = sandbox.outer.join(root);
        assert_eq!(sandbox.sources().replace("one/", ""), "b.js kept.py new.js");
    }
}

#[test]
fn gits_rules_ignore_case_where_git_does() {
    let mut sandbox = Sandbox::new("app/Gen/a.py app/b.py app/scratch.py");
    sandbox.write(".gitignore", "gen/\nScratch.*");
    sandbox.write("app/.fathomignore", "B.py");
    sandbox.git("", "init");
    sandbox.git("", "config core.ignoreCase false");
    assert_eq!(sandbox.sources(), "app/Gen/a.py app/b.py app/scratch.py");
    sandbox.git("", "config core.ignoreCase true");
    assert_eq!(sandbox.sources(), "app/b.py");
    assert_eq!(sandbox.cause("app/scratch.py"), rule("Scratch.*", ".gitignore", 2));
    sandbox.root.push("app");
    assert_eq!(sandbox.sources(), "b.py");
}

#[test]
fn a_comment_may_follow_the_path_of_a_submodule() {
    let sandbox = Sandbox::new("c#/a.py lib/b.py");
    for folder in ["", "c#", "lib"] {
        sandbox.git(folder, "init");
    }
    let modules = "[submodule \"a\"]\npath = \"c#\" ; ours\n[submodule \"b\"]\npath = lib # pinned";
    sandbox.write(".gitmodules", modules);
    assert_eq!(sandbox.sources(), "c#/a.py lib/b.py");
}

#[test]
fn a_folder_of_repositories_is_indexed_whole() {
    let sandbox = Sandbox::new("api/a.py team/web/b.ts api/stray/c.py");
    for folder in ["api", "team/web", "api/stray"] {
        sandbox.git(folder, "init");
    }
    assert_eq!(sandbox.sources(), "api/a.py team/web/b.ts");
    sandbox.write("package.json", "{}");
    assert_eq!(sandbox.sources(), "", "a project of its own has strays");
}

#[test]
fn a_damaged_git_index_is_reported_if_it_is_needed() {
    let sandbox = Sandbox::new("a.py b.py");
    sandbox.commit("");
    sandbox.write(".git/index", "DIRC and nothing sensible after it");
    assert!(matches!(sandbox.cause(".git/index"), Some(SkipCause::BuiltIn(_))));
    sandbox.write(".gitignore", "b.py");
    assert_eq!(sandbox.sources(), "a.py");
    assert!(matches!(sandbox.cause(".git/index"), Some(SkipCause::Failed(_))));
}

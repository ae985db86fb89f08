//! `cycles`.

use crate::Project;

fn groups(project: &Project, flags: &str) -> Vec<String> {
    project
        .rows(format!("cycles {flags}").trim(), "members")
        .iter()
        .map(|it| it.replace('"', ""))
        .collect()
}

#[test]
fn a_group_comes_with_its_shortest_loop_and_its_cut() {
    let project = Project::new(&[
        ("a.js", "import './b';"),
        ("b.js", "import './c';\nimport './d';"),
        ("c.js", "import './a';"),
        ("d.js", "import './c';"),
        ("e.js", "import './a';"),
    ]);
    assert_eq!(
        project.text("cycles"),
        "\
4 files: a.js, b.js, c.js, d.js
  loop  a.js:1  -> b.js
  loop  b.js:1  -> c.js
  loop  c.js:1  -> a.js  [cut here]
"
    );
}

#[test]
fn only_imports_that_run_on_loading_count() {
    for (back, flags) in [
        ("import { A } from './a'; new A();", ""),
        ("import { A } from './a'; class C extends A {}", ""),
        ("import * as a from './a'; a.A;", ""),
        ("export { A } from './a';", ""),
        ("export * from './a';", ""),
        ("import type { A } from './a';", "--type-only"),
        ("import { A } from './a'; let a: A; let c: typeof A;", "--type-only"),
        (
            "import { A } from './a'; class C implements A {} interface D extends A {}",
            "--type-only",
        ),
        ("import * as a from './a'; let it: a.A;", "--type-only"),
        ("export { Shape } from './a';", "--type-only"),
        ("import { Shape } from './a'; export { Shape };", "--type-only"),
        ("import('./a');", "--lazy"),
        ("function f() { return require('./a'); }", "--lazy"),
    ] {
        let a = "import './b';\nexport class A {}\nexport interface Shape {}";
        let project = Project::new(&[("a.ts", a), ("b.ts", back)]);
        for tried in ["", "--type-only", "--lazy"] {
            let is_found = !groups(&project, tried).is_empty();
            assert_eq!(is_found, flags.is_empty() || flags == tried, "{back} {tried}");
        }
    }
}

#[test]
fn python_and_rust_modules_do_not_cycle_with_their_parents() {
    let project = Project::new(&[
        ("p/__init__.py", "from p import a\nVERSION = 1"),
        ("p/a.py", "from p import b"),
        ("p/b.py", "from typing import TYPE_CHECKING\nif TYPE_CHECKING:\n  import p.a"),
        ("Cargo.toml", "[package]\nname = 'c'"),
        ("src/lib.rs", "mod child;\npub struct Root;"),
        ("src/child.rs", "use crate::Root;"),
    ]);
    assert_eq!(groups(&project, ""), [""; 0]);
    assert_eq!(groups(&project, "--type-only"), ["[p/a.py,p/b.py]"]);
}

#[test]
fn folders_and_packages_cycle_where_no_file_does() {
    let project = Project::new(&[
        ("x/pom.xml", "<project/>"),
        ("x/one/A.java", "package one; public class A { two.B b; }"),
        ("x/one/D.java", "package one; public class D {}"),
        ("y/pom.xml", "<project/>"),
        ("y/two/B.java", "package two; import one.D; public class B { D d; }"),
    ]);
    assert_eq!(groups(&project, ""), [""; 0]);
    assert_eq!(groups(&project, "--level folder"), ["[x/one,y/two]"]);
    assert_eq!(groups(&project, "--level module"), ["[x/one,y/two]"]);
    assert_eq!(groups(&project, "--level folder --depth 1"), ["[x,y]"]);
    assert_eq!(groups(&project, "--level package"), ["[x,y]"]);
    assert_eq!(groups(&project, "--level package --in x"), [""; 0]);
}

#[test]
fn functions_cycle_by_their_calls() {
    let project =
        Project::new(&[("a.py", "def even(): odd()\ndef odd(): even()\ndef again(): again()")]);
    assert_eq!(groups(&project, "--level function"), ["[a.py#even,a.py#odd]"]);
    assert_eq!(project.error("cycles --depth 2").code, "invalid_request");
}

#[test]
fn a_cycle_that_leaves_the_filters_is_not_denied() {
    let project = Project::new(&[("a.ts", "import './b';"), ("b.ts", "import './a';")]);
    let text = project.text("cycles --in a.ts");
    assert!(text.starts_with("No file is in a cycle that stays within the filters."), "{text}");
}

#[test]
fn uses_without_an_import_are_said_not_to_count() {
    let java = Project::new(&[("A.java", "class A { B b; }"), ("B.java", "class B { A a; }")]);
    assert!(java.text("cycles").contains("Uses that need no import"));
    let script = Project::new(&[("a.ts", "import './b';"), ("b.ts", "")]);
    assert!(!script.text("cycles").contains("Uses that need no import"));
}

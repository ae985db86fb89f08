//! No tree makes a command crash, hang or lose the files beside the bad one.
//!
//! Nothing here is timed. The inputs are of a size at which work that grows faster than they do
//! would keep a debug build busy for minutes.

#![expect(clippy::unwrap_used, reason = "a test's helpers fail as the test does")]

use std::{fs, path::PathBuf, process::Command};

use serde_json::Value;
use tempfile::TempDir;

struct Tree(TempDir);

impl Tree {
    /// `files`, beside a sound one.
    fn new<P: AsRef<str>, T: AsRef<str>>(files: impl IntoIterator<Item = (P, T)>) -> Self {
        let tree = Self(TempDir::new().unwrap());
        tree.write("sound.py", "def sound(): ...\nsound()\n");
        files.into_iter().for_each(|(path, text)| tree.write(path.as_ref(), text.as_ref()));
        tree
    }

    fn path(&self, path: &str) -> PathBuf {
        self.0.path().join("project").join(path)
    }

    fn write(&self, path: &str, text: &str) {
        fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        fs::write(self.path(path), text).unwrap();
    }

    #[track_caller]
    fn run(&self, line: &str) -> String {
        let mut command = Command::new(env!("CARGO_BIN_EXE_fathom"));
        command.args(line.split(' ')).current_dir(self.path(""));
        let output = command.env("FATHOM_CACHE_DIR", self.0.path().join("cache")).output().unwrap();
        assert!(output.status.success(), "{line}: {}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    }

    fn json(&self, line: &str) -> Value {
        serde_json::from_str(&self.run(&format!("{line} --json"))).unwrap()
    }

    /// Each skipped path with its cause. The sound file must be whole.
    #[track_caller]
    fn refusals(&self) -> Vec<String> {
        assert_eq!(self.json("callers sound")["total"], 1);
        let skipped = self.json("files --skipped");
        let word = |it: &Value, key: &str| it[key].as_str().unwrap().to_owned();
        let results = skipped["results"].as_array().unwrap().iter();
        results.map(|it| format!("{} {}", word(it, "file"), word(it, "cause"))).collect()
    }
}

/// `form` again and again, with `@` for the count so far and `@+` for the next.
fn numbered(form: &str, count: usize) -> String {
    let one = |n: usize| form.replace("@+", &(n + 1).to_string()).replace('@', &n.to_string());
    (0..count).map(one).collect()
}

/// For each language, a file with a function `f` in which `_` stands for an expression.
const FORMS: [(&str, &str); 9] = [
    ("a.c", "int f() { return _; }"),
    ("a.cpp", "int f() { return _; }"),
    ("a.cs", "class A { int f() { return _; } }"),
    ("a.go", "package a\nfunc f() int { return _ }"),
    ("a.java", "class A { int f() { return _; } }"),
    ("a.js", "function f() { return _; }"),
    ("a.py", "def f(): return _"),
    ("a.rs", "fn f() -> u8 { _ }"),
    ("a.ts", "function f() { return _; }"),
];

fn in_every_language(expression: &str) -> Tree {
    Tree::new(FORMS.map(|(path, form)| (path, form.replace('_', expression))))
}

#[test]
fn deep_brackets_are_refused() {
    let tree = in_every_language(&["(".repeat(5000), ")".repeat(5000)].join("1"));
    assert_eq!(tree.refusals(), FORMS.map(|(path, _)| format!("{path} too_deep")));
}

#[test]
fn long_chains_are_indexed() {
    let tree = in_every_language(&format!("f(){}", " + f()".repeat(2000)));
    assert_eq!(tree.refusals(), [""; 0]);
    assert_eq!(tree.json("callers f")["total"], 2001 * FORMS.len());
}

#[test]
fn nesting_without_brackets_is_refused() {
    let returns = |count| format!("fn f() {{ {} }}", "return ".repeat(count));
    let tree = Tree::new([("a.rs", returns(31_000)), ("just_within.rs", returns(29_000))]);
    assert_eq!(tree.refusals(), ["a.rs too_deep"]);
}

#[test]
fn endless_qualified_names_are_refused() {
    let name = format!("a{}", ".abcdefgh".repeat(4000));
    let tree = Tree::new([
        ("a.cpp", format!("namespace {} {{}}", name.replace('.', "::"))),
        ("a.cs", format!("namespace {name};")),
        ("a.ts", format!("namespace {name} {{}}")),
    ]);
    assert_eq!(tree.refusals(), ["a.cpp too_deep", "a.cs too_deep", "a.ts too_deep"]);
}

#[test]
fn text_that_the_lexer_reads_over_and_over_is_refused() {
    let tree = Tree::new([("a.go", "/* \" ".repeat(50_000))]);
    assert_eq!(tree.refusals(), ["a.go too_complex"]);
}

#[test]
fn a_file_that_is_too_much_work_to_link_is_refused() {
    let forks = "interface A@+ extends A@, B@ {}\ninterface B@+ extends A@, B@ {}\n";
    let tree = Tree::new([("a.ts", numbered(forks, 1000) + "declare const a: A1000;\na.f();")]);
    assert_eq!(tree.refusals(), ["a.ts too_complex"]);
}

#[test]
fn a_class_with_thousands_of_methods_out_of_line_is_linked() {
    let members = numbered("void f@();", 2000);
    let bodies = numbered(&format!("void A::f@() {{ {} }}\n", "f0();".repeat(8)), 2000);
    let tree = Tree::new([("a.cpp", format!("struct A {{ {members} }};\n{bodies}"))]);
    assert_eq!(tree.json("callers f0")["total"], 16_000);
}

#[test]
fn cycles_of_imports_aliases_bases_and_bounds_are_indexed() {
    let tree = Tree::new([
        ("a.c", "typedef B A; typedef A B; typedef P *P; void g(A a, P p) { a.f(); p->f(); }"),
        (
            "a.cpp",
            "#include \"a.cpp\"\nnamespace m { using namespace n; } namespace n { using namespace m; }
            using namespace m; template<class T> struct S : S<S<T>> { S<S<T>> operator->(); };
            struct E : E {}; void g(S<int> s, E e) { s->f(); e.f(); f(); }",
        ),
        (
            "a.cs",
            "using P = Q; using Q = P; using static A; class A : B.X {} class B : A.Y {}
            class G<T> : G<G<T>> where T : T { void g(A a, P p, T t) { a.f(); p.f(); t.f(); f(); } }",
        ),
        (
            "a.go",
            "package a\ntype A B\ntype B A\ntype G[T any] struct{ *G[G[T]] }
            func g[T U, U T](a A, g G[int], t T) { a.f(); g.f(); t.f() }",
        ),
        (
            "a.java",
            "package p; import static p.A.*; class A extends B.X {} class B extends A.Y {}
            class G<T extends T> extends G<G<T>> { void g(A a, T t) { a.f(); t.f(); f(); } }",
        ),
        ("a.js", "module.exports = require('./a'); class A extends A {} new A().f(); exports.f();"),
        ("a.py", "from a import *\ntype G[T] = G[G[T]]\nclass A(A): ...\ng: G[A]\ng.f(f(), A().f())"),
        (
            "a.rs",
            "use self::p as q; use self::q as p; mod m { pub use super::*; } use m::*;
            struct E<T>(T); impl<T> std::ops::Deref for E<T> { type Target = E<E<T>>; }
            trait I: I {} fn g<T: I>(e: E<u8>, t: T) { e.f(); t.f(); p::f(); f(); }",
        ),
        (
            "a.ts",
            "export * from './a'; import { f } from './a'; type A = B; type B = A;
            type W<T> = T extends 1 ? W<[T]> : W<[T, T]>; interface S<T> extends S<S<T>> {}
            function g<T extends T>(a: A, w: W<1>, s: S<1>, t: T) { f(a.f, w.f, s.f, t.f); }",
        ),
    ]);
    assert_eq!(tree.refusals(), [""; 0]);
    let export = tree.run("export");
    let uses: Vec<_> = export.lines().filter(|line| line.contains(r#""name":"f","encl"#)).collect();
    assert!(uses.len() >= 28 && uses.iter().all(|line| !line.contains(r#""target""#)), "{uses:#?}");
    assert!(tree.run("hierarchy a.java#A").contains("B.X"));
}

#[test]
fn configs_in_cycles_or_outside_the_root_are_reported() {
    let references = numbered(r#"{"path": "../p@"},"#, 14);
    let tangled = (0..14)
        .map(|n| (format!("p{n}/tsconfig.json"), format!(r#"{{"references": [{references}]}}"#)));
    let tree = Tree::new(tangled);
    tree.write("p0/a.ts", "import 'x';");
    tree.write("tsconfig.json", r#"{"extends": ["./base.json", "../outside.json"]}"#);
    tree.write("base.json", r#"{"extends": "./tsconfig.json"}"#);
    assert_eq!(tree.refusals(), [""; 0]);
    let report = tree.run("doctor --json");
    for problem in ["too many cycles", "extends itself", "outside the root"] {
        assert!(report.contains(problem), "{report}");
    }
}

#[cfg(unix)]
#[test]
fn links_and_special_files_are_never_followed() {
    let tree = Tree::new([("sub/a.ts", "import '../pipe';")]);
    fs::write(tree.path("../outside.py"), "def secret(): ...").unwrap();
    for (link, target) in [("loop", "loop"), ("out.py", "../outside.py"), ("sub/up", "..")] {
        std::os::unix::fs::symlink(target, tree.path(link)).unwrap();
    }
    let mut mkfifo = Command::new("mkfifo");
    mkfifo.args(["pipe.ts", "script", "tsconfig.json"]).current_dir(tree.path(""));
    assert!(mkfifo.status().unwrap().success());
    let links = ["loop link_outside", "out.py link_outside"];
    let rest = ["pipe.ts special", "script special", "sub/up link", "tsconfig.json special"];
    assert_eq!(tree.refusals(), [&links[..], &rest].concat());
}

#[test]
fn questions_about_crowded_files_are_answered() {
    const COUNT: usize = 10_000;
    let tree = Tree::new([
        ("a.ts", numbered("class B@ extends A { f() { if (this.f@) this.f(); } } ", COUNT)),
        ("b.ts", "class A { f() {} }".into()),
        ("c.py", numbered("def same(): same()\n", COUNT)),
    ]);
    assert_eq!(tree.json("callers same")["total"], COUNT);
    assert_eq!(tree.json("hierarchy A")["total"], COUNT);
    assert_eq!(tree.json("find f")["total"], COUNT + 1);
    assert_eq!(tree.json("callers f")["total"], COUNT);
    assert_eq!(tree.json("outline a.ts")["total"], 2 * COUNT);
    assert_eq!(tree.run("export").matches(r#""name":"f","encl"#).count(), COUNT);
}

#[test]
fn an_answer_that_relates_everything_to_everything_says_where_it_stops() {
    let calls = "a.f();".repeat(3000);
    let text = numbered("class B@ extends A { f() {} }\n", 3000);
    let tree = Tree::new([("a.ts", format!("class A {{ f() {{}} }}\n{text}let a: A;{calls}"))]);
    assert!(tree.run("callers f").contains("The answer is too large"));
    assert_eq!(tree.json("callers B7.f")["total"], 3000);
}

//! A library and its user, exported apart and joined, or indexed as checkouts side by side.

use serde_json::Value;

use super::project;

type Files = &'static [(&'static str, &'static str)];

/// The library, its user, and the library's symbols that the user calls.
const PAIRS: [(Files, Files, &[&str]); 6] = [
    (
        &[
            ("pyproject.toml", "[project]\nname = 'kit'"),
            ("src/kit/__init__.py", "from .tools.saw import Saw as Saw\nfrom .glue import *"),
            ("src/kit/glue.py", "def stick(): ..."),
            ("src/kit/tools/__init__.py", ""),
            ("src/kit/tools/saw.py", "class Tool:\n    def oil(self): ...\nclass Saw(Tool): ..."),
        ],
        &[("app.py", "import kit\nfrom kit import Saw\nkit.stick()\nsaw = Saw()\nsaw.oil()")],
        &["src/kit/glue.py#stick", "src/kit/tools/saw.py#Saw", "src/kit/tools/saw.py#Tool.oil"],
    ),
    (
        &[
            (
                "package.json",
                r#"{"name":"@co/kit","exports":{".":"./dist/index.js","./glue":"./dist/paste.js"}}"#,
            ),
            ("src/index.ts", "export * from './saw';"),
            ("src/saw.ts", "export function cut() {}"),
            ("src/paste.ts", "export default function stick() {}\nexport function cut() {}"),
        ],
        &[
            ("package.json", r#"{"dependencies":{"@co/kit":"1"}}"#),
            (
                "app.ts",
                "import { cut } from '@co/kit';\nimport glue from '@co/kit/glue';\ncut(); glue();",
            ),
        ],
        &["src/saw.ts#cut", "src/paste.ts#stick"],
    ),
    (
        &[
            ("go.mod", "module example.com/kit"),
            ("saw/saw.go", "package saw\ntype Saw struct{}\nfunc (s *Saw) Oil() {}\nfunc Cut() {}"),
        ],
        &[
            ("go.mod", "module example.com/app\nrequire example.com/kit v1.0.0"),
            (
                "app.go",
                "package app\nimport \"example.com/kit/saw\"\nfunc f(s *saw.Saw) { saw.Cut(); s.Oil() }",
            ),
        ],
        &["saw/saw.go#Cut", "saw/saw.go#Saw.Oil"],
    ),
    (
        &[
            ("Cargo.toml", "[package]\nname = 'my-kit'\nedition = '2024'"),
            ("src/lib.rs", "mod saw;\npub use saw::Saw;\npub mod glue { pub fn stick() {} }"),
            ("src/saw.rs", "pub struct Saw;\nimpl Saw { pub fn oil(&self) {} }"),
        ],
        &[
            (
                "Cargo.toml",
                "[package]\nname = 'app'\nedition = '2024'\n[dependencies]\nmy-kit = '1'",
            ),
            (
                "src/main.rs",
                "use my_kit::Saw;\nfn f(saw: &Saw) { my_kit::glue::stick(); saw.oil(); }",
            ),
        ],
        &["src/lib.rs#glue.stick", "src/saw.rs#Saw.oil"],
    ),
    (
        &[("src/co/kit/Saw.java", "package co.kit;\npublic class Saw { public void oil() {} }")],
        &[("App.java", "import co.kit.Saw;\nclass App { void f(Saw saw) { saw.oil(); } }")],
        &["src/co/kit/Saw.java#Saw.oil()"],
    ),
    (
        &[("src/Saw.php", "<?php namespace Co\\Kit;\nclass Saw { function oil() {} }")],
        &[("app.php", "<?php use Co\\Kit\\Saw;\nfunction f(Saw $saw) { $saw->oil(); }")],
        &["src/Saw.php#Saw.oil"],
    ),
];

fn calls(export: &Value) -> impl Iterator<Item = &Value> {
    let all = export["references"].as_array().unwrap().iter();
    all.filter(|it| it["kind"] == "call" || it["kind"] == "new")
}

#[test]
fn a_qualified_name_joins_with_the_library_s_public_name() {
    for (library, user, expected) in PAIRS {
        let (library, user) = (project(library).json("export"), project(user).json("export"));
        let names = library["public_names"].as_array().unwrap();
        let joined = calls(&user).flat_map(|call| {
            names.iter().filter(|it| it["qualified_name"] == call["qualified_name"])
        });
        let found = Vec::from_iter(joined.map(|it| it["target"]["id"].as_str().unwrap()));
        assert_eq!(found, expected, "{names:?}\n{}", user["references"]);
    }
}

#[test]
fn checkouts_side_by_side_are_bound_to_each_other() {
    for (library, user, expected) in PAIRS {
        let sandbox = project(&[("kit/.git/HEAD", ""), ("app/.git/HEAD", "")]);
        for (folder, files) in [("kit", library), ("app", user)] {
            files.iter().for_each(|(path, text)| sandbox.write(&format!("{folder}/{path}"), text));
        }
        let export = sandbox.json("export");
        let ids = calls(&export).filter_map(|it| it["target"]["id"].as_str()?.strip_prefix("kit/"));
        assert_eq!(Vec::from_iter(ids), expected);
    }
}

#[test]
fn a_written_type_names_a_member_whatever_is_assigned() {
    let source = "package app\nimport (\"net/http\"; \"net/http/httptest\")\n\
        type Context struct { Request *http.Request }\n\
        func f(c *Context) { c.Request = httptest.NewRequest(); c.Request.Cookies() }";
    let export =
        project(&[("go.mod", "module example.com/app"), ("app.go", source)]).json("export");
    let names = Vec::from_iter(calls(&export).map(|it| &it["qualified_name"]));
    assert_eq!(names, ["net/http/httptest.NewRequest", "net/http.Request.Cookies"]);
}

#[test]
fn a_glob_that_is_no_import_is_not_looked_for_in_itself() {
    let export = project(&[("a.scala", "package object p extends Plank { def g = 1 }")]);
    assert_eq!(qualified_names(&export.json("export")["references"]), ["Plank"]);
}

#[test]
fn a_crate_offers_what_its_globs_pass_on_and_nothing_restricted() {
    let library = project(&[
        ("Cargo.toml", "[package]\nname = 'kit'\nedition = '2024'"),
        ("src/lib.rs", "mod saw;\npub use crate::{saw::*};"),
        ("src/saw.rs", "pub struct Saw { pub(crate) teeth: u8 }\npub(super) fn file() {}"),
    ]);
    let export = library.json("export");
    let names = export["public_names"].as_array().unwrap().iter();
    assert_eq!(Vec::from_iter(names.map(|it| &it["qualified_name"])), ["kit.Saw"]);
}

fn qualified_names(records: &Value) -> Vec<&str> {
    records.as_array().unwrap().iter().filter_map(|it| it["qualified_name"].as_str()).collect()
}

#[test]
fn only_what_is_installed_is_offered() {
    const F: &str = "def f(): ...";
    let export = project(&[
        ("a/pyproject.toml", "[project]\nname = 'a'"),
        ("a/src/space/one/__init__.py", F),
        ("a/scripts/yaml.py", F),
        ("b/pyproject.toml", "[project]\nname = 'Space-Two'"),
        ("b/space/two/__init__.py", F),
        ("b/noxfile.py", F),
        ("c/lib/web/__init__.py", ""),
        ("c/lib/web/plain/app.py", F),
        ("d/go.mod", "module example.com/d"),
        ("d/internal/x/x.go", "package x\nfunc F() {}"),
    ])
    .json("export");
    let names = qualified_names(&export["public_names"]);
    assert_eq!(names, ["space.one.f", "space.two.f", "web.plain.app.f"]);
}

#[test]
fn a_member_is_not_named_after_a_type_that_its_receiver_may_not_have() {
    let export = project(&[
        ("a.py", "import kit\ndef f(a: kit.A | None, *b: kit.A, **c: kit.A):\n    a.m(); b.count(); c.get()"),
        ("a.ts", "function f(a: string[] | Record<string, string>) { a.map(); }"),
        ("Cargo.toml", "[package]\nname = 'a'\nedition = '2024'\n[dependencies]\nkit = '1'"),
        ("src/lib.rs", "fn f(a: Box<kit::A>, b: std::sync::Arc<kit::A>) { a.m(); b.m(); }"),
    ])
    .json("export");
    let named = Value::from_iter(calls(&export).cloned());
    assert_eq!(qualified_names(&named), ["kit.A.m"]);
}

//! Code that is long or loops deeply is ordinary code, and is bound to its end.

use codefathom_index::{Snapshot, index_in_memory};
use codefathom_model::{FileId, ImportLink, ImportTarget, Outcome, SkipCause};

fn unbound_sites(files: &[(&str, String)]) -> usize {
    let index = index_in_memory(files.iter().cloned()).expect("the project is indexed");
    index.files().iter().for_each(|it| assert_eq!(it.declined, None, "{}", it.path));
    let links = (0..files.len()).map(|it| index.links(FileId::new(it)).expect("it has links"));
    let sites: Vec<_> = links.flat_map(|links| &links.sites).collect();
    assert!(!sites.is_empty());
    sites.iter().filter(|site| matches!(site.outcome, Outcome::Unbound(_))).count()
}

/// `count` copies of `form`, each with its number in place of `§`.
fn each(count: u32, form: &str) -> String {
    (0..count).map(|number| form.replace('§', &number.to_string())).collect()
}

/// The paths of the files that the first of `files` imports.
fn imported(files: &[(&str, String)]) -> Vec<String> {
    let index = index_in_memory(files.iter().cloned()).expect("the project is indexed");
    let links = index.links(FileId::new(0)).expect("it has links");
    let path = |link: &ImportLink| match link.target {
        ImportTarget::File(file) => Some(index.files()[file.index()].path.to_string()),
        _ => None,
    };
    links.imports.iter().filter_map(path).collect()
}

#[test]
fn a_chain_of_many_calls_is_bound_also_from_another_file() {
    let chain = format!(
        "class A {{ f() {{ return this; }} }}\nexport const a = new A(){};",
        "\n.f()".repeat(20_000)
    );
    let user = "import { a } from './b';\na.f();".to_owned();
    assert_eq!(unbound_sites(&[("a.ts", user), ("b.ts", chain)]), 0);
}

/// This would never end if each loop's types were worked out again for each loop around it.
#[test]
fn nested_loops_that_feed_each_other_are_bound() {
    let mut text = "class A:\n def m(self): return self\nx = A()\n".to_owned();
    for depth in 0..60 {
        let indent = " ".repeat(depth);
        text += &format!("{indent}while x:\n{indent} x = x.m() or x\n");
    }
    assert_eq!(unbound_sites(&[("a.py", text)]), 0);
}

#[test]
fn long_chains_are_bound_where_receivers_go_unnamed() {
    let (calls, sums) = (".f()".repeat(3_000), " + 1".repeat(3_000));
    let tests = "if (a.f() == a) 1 else ".repeat(1_000);
    let kotlin = format!(
        "class A {{\nfun f(): A = this\n}}\nfun g(a: A) {{\na{calls}\n1{sums}\n{tests}2\n}}\n"
    );
    let scala = format!("object B {{ def g(a: A) = {{ a{calls}; 1{sums}; {tests}2 }} }}");
    assert_eq!(unbound_sites(&[("a.kt", kotlin), ("b.scala", scala)]), 0);
}

/// Written out, each of these types would have 8^12 parts.
#[test]
fn types_that_share_their_parts_are_bound() {
    let mut script = "interface T0 { f(): void }\n".to_owned();
    let mut python = "from typing import Tuple, TypeVar\nT0 = TypeVar('T0')\n".to_owned();
    for level in 1..=12 {
        let parts = vec![format!("T{}", level - 1); 8];
        script += &format!("type T{level} = {};\n", parts.join(" & "));
        python += &format!("T{level} = Tuple[{}]\n", parts.join(", "));
    }
    script += "declare const x: T12;\nx.f();";
    python += "def f(x: T12): x.count(1)";
    assert_eq!(unbound_sites(&[("a.ts", script), ("b.py", python)]), 0);
}

/// Each of these would take minutes if a piece cost a search through those after it.
#[test]
fn many_pieces_on_a_line_or_in_a_block_are_read() {
    let cell = |code| format!(r#"{{"cells": [{{"cell_type": "code", "source": "{code}"}}]}}"#);
    let nested = String::from_iter((0..3_000).map(|depth| " ".repeat(depth) + ".. a::\n"));
    let files = [
        ("chain.tf", format!("a = a{}\n", ".a".repeat(100_000))),
        ("fences.md", "+++\t\na\n\n".repeat(30_000)),
        ("includes.md", "{{#".repeat(100_000)),
        ("magics.ipynb", cell(r"%a\n".repeat(200_000))),
        ("nested.rst", nested + &"\n".repeat(2_000_000)),
        ("slashes.svelte", "{a++/'['}".repeat(50_000)),
    ];
    let index = index_in_memory(files).expect("the project is indexed");
    index.files().iter().for_each(|it| assert_eq!(it.declined, None, "{}", it.path));
}

#[test]
fn markup_that_only_the_parser_sees_is_not_followed_to_any_depth() {
    let text = "{<_>\n".repeat(100) + &"</_>}\n".repeat(100);
    let index = index_in_memory([("a.astro", text)]).expect("the project is indexed");
    assert_eq!(index.files()[0].declined, Some(SkipCause::TooDeep));
}

/// Each of these would take minutes or gigabytes if a name cost a pass over the others.
#[test]
fn many_names_in_a_declaration_or_a_comment_are_read() {
    let (names, tags) = (each(20_000, "a§, "), each(4_000, " * @implements I<A>\n"));
    let files = [
        ("a.c", format!("int {names}z;")),
        ("a.go", format!("package a\n{}var {names}z int", "// doc\n".repeat(500))),
        ("a.h", format!("/* doc */\n{}", each(60_000, "#define A§ 1\n"))),
        ("a.java", format!("class A {{ int {names}z; }}")),
        ("a.js", format!("/**\n{} from 'x' */", " * @import a,\n".repeat(10_000))),
        (
            "a.php",
            format!("<?php\n/**\n{tags} */\nclass A implements {}I {{}}", "I, ".repeat(4_000)),
        ),
        (
            "a.sql",
            format!("select {};\ndelimiter $$\n{}", "from ".repeat(30_000), "a$$".repeat(50_000)),
        ),
        ("a.swift", format!("enum A {{ case {names}z }}")),
        ("a.ts", each(30_000, "enum A { a§ }\n")),
    ];
    let index = index_in_memory(files).expect("the project is indexed");
    index.files().iter().for_each(|it| assert_eq!(it.declined, None, "{}", it.path));
}

/// Each use of the constant would otherwise add all of its aliases again.
#[test]
fn a_table_of_aliases_that_is_used_many_times_is_followed() {
    let (table, uses) = (each(20_000, "'k§': './x', "), "{ alias: all },".repeat(20_000));
    let config = format!("const all = {{ {table}'@': './src' }};\nexport default [{uses}];");
    let files =
        [("a.js", "import '@/b';".into()), ("src/b.js", String::new()), ("vite.config.js", config)];
    assert_eq!(imported(&files), ["src/b.js"]);
}

/// Each of these would take minutes if every folder of the path were tried.
#[test]
fn a_path_that_no_file_can_have_does_not_keep_others_from_resolving() {
    let (long, file) = ("a/".repeat(400_000), |path, text: &str| (path, text.to_owned()));
    let go = format!("package a\nimport \"m/{long}a\"\nimport \"m/b\"\nvar _ = b.B");
    let b = file("b/b.go", "package b\nvar B int");
    assert_eq!(imported(&[("a.go", go), b, file("go.mod", "module m")]), ["b/b.go"]);

    let entry = |file| format!(r#"{{"directory": "/r", "file": "{file}", "command": "cc -Ic"}}"#);
    let database = format!("[{}, {}]", entry(format!("{long}a.c")), entry("a.c".into()));
    let sources = [file("a.c", "#include <h.h>"), file("b/h.h", ""), file("c/h.h", "")];
    assert_eq!(
        imported(&[&sources[..], &[("compile_commands.json", database)]].concat()),
        ["c/h.h"]
    );

    let call = |source, inputs| format!("module \"m\" {{\nsource = \"./{source}\"\n{inputs}}}\n");
    let calls = call(&*long, each(10_000, "a§ = 1\n")) + &call("b", String::new());
    assert_eq!(imported(&[("a.tf", calls), file("b/main.tf", "variable \"v\" {}")]), ["b/main.tf"]);
}

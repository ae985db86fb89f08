//! `export`.

use codefathom_operations::{Export, ExportFormat, Format, export};
use serde_json::{Value, json};

use crate::{Project, SHOP, WEB, rows};

fn exported(files: &[(&str, &str)], format: ExportFormat) -> String {
    let mut out = Vec::new();
    export(&Export::new(format), &Project::new(files).code(Format::Json), &mut out).unwrap();
    String::from_utf8(out).unwrap()
}

fn graph(files: &[(&str, &str)]) -> Value {
    serde_json::from_str(&exported(files, ExportFormat::Json)).unwrap()
}

#[test]
fn both_formats_hold_the_same_records() {
    for files in [SHOP, WEB, &[]] {
        let lines = exported(files, ExportFormat::Jsonl);
        let lines: Vec<Value> =
            lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
        let graph = graph(files);
        let arrays = graph.as_object().unwrap().values().flat_map(|it| it.as_array().unwrap());
        assert_eq!(arrays.cloned().collect::<Vec<_>>(), lines);
    }
}

#[test]
fn a_call_has_its_target_guards_and_literals() {
    let graph = graph(&[(
        "a.py",
        "def f(a, b): ...\ndef g(items):\n    for item in items:\n        if item > 1:\n            f('x', b=2)",
    )]);
    let expected = json!({
        "type": "reference", "kind": "call", "role": "call",
        "file": "a.py", "line": 5, "column": 13, "name": "f", "enclosing": "a.py#g",
        "tier": "exact", "target": { "file": "a.py", "line": 1, "id": "a.py#f" }, "reason": "scope",
        "guards": [{ "kind": "if", "condition": "item > 1" }, { "kind": "loop", "condition": "item in items" }],
        "literals": [{ "position": 0, "text": "'x'" }, { "position": 1, "name": "b", "text": "2" }],
    });
    assert_eq!(graph["references"], json!([expected]));
    assert_eq!(rows(&graph["symbols"], "name branches"), ["f 0", "g 2"]);
}

#[test]
fn every_invocation_is_a_call_or_a_construction() {
    let graph = graph(&[("a.tsx", "function f() {}\n@f class A {}\nnew A();\n<A />;\nlet a: A;")]);
    let references = rows(&graph["references"], "kind role");
    assert_eq!(references, ["call decorator", "new new", "call jsx", "type type"]);
}

#[test]
fn imports_relations_and_places_each_have_a_record() {
    let graph = graph(WEB);
    assert_eq!(rows(&graph["imports"], "line target")[..2], ["1 src/index.ts", "2 -"]);
    assert!(
        rows(&graph["relations"], "id kind target/id")
            .contains(&"src/shape.ts#Square implements src/shape.ts#Shape".into())
    );
    assert_eq!(rows(&graph["symbols"], "name").iter().filter(|name| *name == "twice").count(), 3);
}

use oxc_allocator::Allocator;

use super::parse;
use crate::repair::tests::inventory::Inventory;

#[track_caller]
fn check(path: &str, text: &str, error_count: usize, summary: &str) {
    let inventory = Inventory::of(path, text);
    assert_eq!(
        (inventory.error_count, &*inventory.summary()),
        (error_count, summary),
        "in\n{text}"
    );
    for item in &inventory.items {
        assert!(text[item.offset..].starts_with(item.label.trim_end_matches("()")), "{item:?}");
    }
}

#[test]
fn the_extension_picks_the_dialect() {
    check("a.js", "if (done()) return <p>it's {name()}</p>;", 0, "done() name()");
    check("a.TS", "const n = <number>size();", 0, "size()");
    check("a.tsx", "const p = <p>{size<number>()}</p>;", 0, "size()");
    check("a.d.ts", "export const n: number; export function f(): void;", 0, "f");
    check("a.js", "with (a) { var await = 010; f(); }", 0, "f()");
    check("a.mjs", "await f();", 0, "f()");
}

#[test]
fn a_half_typed_statement_costs_only_itself() {
    let halves = [
        "thing.",
        "const x =",
        "x = [1,",
        "s = 'abc",
        "s = `abc",
        "s = `${a",
        "if (a",
        "/* a",
        "#",
        "é = ¬",
    ];
    for half in halves {
        let text =
            format!("function f() {{\n  one();\n  {half}\n  const y = two();\n}}\nthree(`x`);\n");
        check("a.ts", &text, 1, "f f.one() f.two() three()");
        check("a.js", &format!("one();\n{half}\nvar y = two();\n"), 1, "one() two()");
        check("a.ts", &format!("one();\n{half}"), 1, "one()");
    }
}

#[test]
fn statements_that_share_a_line_are_told_apart() {
    check("a.ts", "function f() { one(); x = = 1; two(); }", 1, "f f.one() f.two()");
    check("a.ts", "function f() { x = (; }\nfunction g() { two(); }", 1, "f g g.two()");
}

#[test]
fn missing_and_stray_braces_leave_members_in_their_class() {
    let class = |end: &str| {
        format!("class A {{\n  f() {{\n    one();\n{end}  g() {{\n    two();\n  }}\n}}\nthree();\n")
    };
    for end in ["", "  }\n  }\n", "    }\n  }\n"] {
        check("a.ts", &class(end), 1, "A A.f A.f.one() A.g A.g.two() three()");
    }
    check(
        "a.ts",
        "class A {\n  f() {\n    on(() => {\n      one();",
        1,
        "A A.f A.f.on() A.f.one()",
    );
}

#[test]
fn a_broken_header_keeps_its_body() {
    check("a.ts", "function f(a, b: T {\n  one();\n}\ntwo();\n", 1, "f f.one() two()");
    check("a.ts", "class A extends B. {\n  f() {\n    one();\n  }\n}\n", 1, "A A.f A.f.one()");
    check("a.ts", "if (a. ) {\n  one();\n} else {\n  two();\n}\n", 1, "one() two()");
}

#[test]
fn each_of_several_errors_is_reported_in_its_place() {
    let text = "function f() {\n  one(a,\n  let b = two();\n}\nlet c = ;\nfunction g() {\n  x.;\n  three();\n}\n";
    check("a.ts", text, 3, "f f.one() f.two() g g.three()");
    let (_, errors) = parse(&Allocator::default(), "a.ts", text);
    let lines = errors.iter().map(|error| text[..error.offset as usize].matches('\n').count() + 1);
    assert_eq!(lines.collect::<Vec<_>>(), [3, 5, 7]);
}

#[test]
fn both_sides_of_a_merge_conflict_are_kept() {
    check("a.ts", "<<<<<<< ours\none();\n=======\ntwo();\n>>>>>>> theirs\n", 3, "one() two()");
}

#[test]
fn sound_statements_outlast_more_errors_than_are_mended() {
    let inventory = Inventory::of("a.ts", &"let a = = 1;\nkeep();\n".repeat(300));
    assert_eq!(inventory.items.len(), 300);
}

#[test]
fn flow_reads_as_typescript() {
    let text = "// @flow\nimport typeof T from 't';\ntype P = {| +a: ?string |};
function f<U: P>(p: ?U): Array<*> {\n  return (one(p): any);\n}\n";
    check("a.js", text, 0, "f f.one()");
}

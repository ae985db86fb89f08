//! Which files each kind of change has linked again.

use crate::Project;

fn shop() -> Project {
    Project::indexed(&[
        ("cart.ts", "import { price } from './price'; price().round();"),
        ("other.ts", "export const other = 1;"),
        (
            "price.ts",
            "export class A { round() {} } export class B { round() {} } export function log(): void { } export function price() { return new A(); }",
        ),
        (
            "till.ts",
            "import { log, tax } from './price'; import { open } from './drawer'; log(); tax(); open();",
        ),
    ])
}

#[test]
fn nothing_is_parsed_or_linked_without_a_change() {
    assert_eq!(shop().update(), ["", ""]);
}

#[test]
fn an_edit_that_others_cannot_see_relinks_one_file() {
    let mut project = shop();
    assert_eq!(
        project.replace("price.ts", "export class A", "\n// Moved.\nexport class A"),
        "price.ts"
    );
    // New locals shift the declarations after them, to which other files' links lead.
    assert_eq!(
        project.replace("price.ts", "void { }", "void { const a = 1, b = () => a; }"),
        "price.ts"
    );
    assert_eq!(
        project.replace("price.ts", "const a = 1, b = () => a;", "const c = 1;"),
        "price.ts"
    );
}

#[test]
fn another_inferred_result_relinks_those_that_used_it() {
    assert_eq!(shop().replace("price.ts", "new A()", "new B()"), "cart.ts price.ts");
}

#[test]
fn a_new_export_relinks_the_readers() {
    assert_eq!(
        shop().replace("price.ts", "export class A", "export function tax() {} export class A"),
        "cart.ts price.ts till.ts"
    );
}

#[test]
fn a_path_that_comes_or_goes_relinks_those_that_import_it() {
    let mut project = shop();
    assert_eq!(project.write("a.png", ""), "");
    assert_eq!(project.write("drawer.ts", "export function open() {}"), "drawer.ts till.ts");
    assert_eq!(project.remove("drawer.ts"), "till.ts");
}

#[test]
fn a_config_relinks_those_whose_imports_it_moves() {
    let mut project = shop();
    project.write("other.ts", "import { price } from '@/price'; price();");
    assert_eq!(project.write("tsconfig.json", "{}"), "tsconfig.json");
    assert_eq!(
        project.write("tsconfig.json", r#"{"compilerOptions": {"paths": {"@/*": ["./*"]}}}"#),
        "other.ts tsconfig.json"
    );
    project.settings.module_roots.push("lib".into());
    assert_eq!(project.update(), ["", "cart.ts other.ts price.ts till.ts tsconfig.json"]);
}

#[test]
fn a_manifest_that_swaps_import_and_require_relinks_a_user_of_both() {
    let manifest = |import: &str, require: &str| {
        format!(r#"{{"name": "kit", "exports": {{"import": "{import}", "require": "{require}"}}}}"#)
    };
    let mut project = Project::indexed(&[
        ("a.js", "export function go() {}"),
        ("b.js", "export function go() {}"),
        ("main.js", "import { go } from 'kit'; go(); require('kit').go();"),
        ("package.json", &manifest("./a.js", "./b.js")),
    ]);
    let relinked = project.write("package.json", &manifest("./b.js", "./a.js"));
    assert_eq!(relinked, "main.js package.json");
}

#[test]
fn a_global_relinks_those_that_name_it() {
    let mut project = shop();
    project.write("other.ts", "export {}; audit();");
    assert_eq!(project.write("env.d.ts", "declare function audit(): void;"), "env.d.ts other.ts");
}

#[test]
fn a_file_that_loses_or_regains_its_facts_relinks_its_importers() {
    let mut project = shop();
    assert_eq!(project.write("price.ts", "\0"), "cart.ts till.ts");
    assert_eq!(project.write("price.ts", "export function price() {}"), "cart.ts price.ts till.ts");
}

#[test]
fn a_new_submodule_relinks_those_that_name_it() {
    let mut project = Project::indexed(&[
        ("a.py", "import shop\nshop.till.run()"),
        ("b.py", "import shop"),
        ("shop/__init__.py", ""),
    ]);
    assert_eq!(project.write("shop/till.py", "def run(): ..."), "a.py shop/till.py");
}

#[test]
fn a_package_gains_members_and_overloads_without_relinking_bystanders() {
    let mut project = Project::indexed(&[
        (
            "Cart.java",
            "package shop; class Cart { void add(Object it) { int n = 0; } void clear() {} }",
        ),
        ("Other.java", "package shop; class Other {}"),
        (
            "Till.java",
            "package shop; class Till { void run(Cart c) { c.add(1); c.clear(); Tax.due(); } }",
        ),
    ]);
    assert_eq!(project.replace("Cart.java", "int n = 0;", "int n = 0, m = n;"), "Cart.java");
    assert_eq!(
        project.replace("Cart.java", "void clear", "void add(int n) {} void clear"),
        "Cart.java Till.java"
    );
    assert_eq!(
        project.write("Tax.java", "package shop; class Tax { static void due() {} }"),
        "Tax.java Till.java"
    );
}

#[test]
fn a_new_include_relinks_all_that_include_its_file() {
    let mut project = Project::indexed(&[
        ("a.c", "#include \"b.h\"\nvoid f() { g(); }"),
        ("b.h", "#include \"c.h\"\n"),
        ("c.h", "\n"),
        ("d.h", "static void g() {}"),
        ("e.c", "void h() {}"),
    ]);
    assert_eq!(project.write("c.h", "#include \"d.h\"\n"), "a.c b.h c.h");
}

#[test]
fn many_small_updates_merge_their_terms() {
    let paths = Vec::from_iter((0..280).map(|it| format!("m{it}.py")));
    let mut project =
        Project::indexed(&Vec::from_iter(paths.iter().map(|it| (&**it, "def old(): ..."))));
    let rows = project.store.row_count();
    for batch in paths.chunks(50).take(3) {
        project.files.0.extend(batch.iter().map(|it| (it.clone(), b"def new(): ...".to_vec())));
        assert_eq!(
            project.update()[1],
            Vec::from_iter(std::collections::BTreeSet::from_iter(batch.iter().cloned())).join(" ")
        );
    }
    assert_eq!(project.store.row_count(), rows);
}

#[test]
fn a_new_file_is_told_from_a_missing_one_whatever_its_number() {
    for others in 0..6 {
        let mut project = Project::indexed(&[("till.ts", "import './drawer';")]);
        (0..others).for_each(|number| _ = project.write(&format!("{number}.css"), ""));
        assert_eq!(project.write("drawer.ts", "export {};"), "drawer.ts till.ts");
    }
}

#[test]
fn an_import_that_becomes_an_export_is_a_change_though_the_file_has_both() {
    let mut project = Project::indexed(&[
        ("a.dart", "class X {} class Y {} class Z {}"),
        ("m.dart", "import 'a.dart' show X; export 'a.dart' show Z; import 'a.dart';"),
        ("u.dart", "import 'm.dart'; Y? y;"),
    ]);
    assert_eq!(project.replace("m.dart", "import 'a.dart';", "export 'a.dart';"), "m.dart u.dart");
}

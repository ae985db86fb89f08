use super::modules;
use crate::test_project::TestProject;

#[test]
fn includes_go_by_relative_path_and_then_by_suffix() {
    let files = "app/main.c app/own.h app/util/near.h lib/near.h lib/own.h include/shop/api.h \
        x/twin.h y/twin.h lib/myapi.h";
    let expected = [
        ("\"own.h\"", "app/own.h"),
        ("\"../lib/own.h\"", "lib/own.h"),
        ("\"../gone.h\"", "missing"),
        ("\"near.h\"", "app/util/near.h"),
        ("<shop/api.h>", "include/shop/api.h"),
        ("\"op/api.h\"", "library op"),
        ("\"twin.h\"", "missing"),
        ("<zip/zip.h>", "library zip"),
        ("HEADER", "missing"),
    ];
    TestProject::new(modules, files, &[]).check("app/main.c", &expected);
}

#[test]
fn only_an_own_include_folder_replaces_system_headers() {
    let files = "src/a.c src/time.h compat/sys/stat.h libc/include/stdio.h libc/io/b.c";
    let project = TestProject::new(modules, files, &[]);
    let expected = [
        ("<time.h>", "standard time.h"),
        ("\"time.h\"", "src/time.h"),
        ("<sys/stat.h>", "standard sys/stat.h"),
        ("<stdio.h>", "standard stdio.h"),
        ("<vector>", "standard vector"),
    ];
    project.check("src/a.c", &expected);
    project.check("libc/io/b.c", &[("<stdio.h>", "libc/include/stdio.h")]);
}

#[test]
fn a_compilation_database_decides() {
    let database = r#"[
        {"directory": "/old/shop/build", "file": "../src/a.c",
         "command": "cc -isystem /old/shop/x -I\"../y\" -iquote ../q -I/usr/include -c ../src/a.c"},
        {"directory": "/old/shop", "file": "/old/shop/src/b.c", "arguments": ["cc", "-I", "x"]}]"#;
    let files = "src/a.c src/a.h src/b.c x/twin.h x/time.h y/twin.h q/only.h z/only.h";
    let project = TestProject::new(modules, files, &[("!build/compile_commands.json", database)]);
    let expected = [
        ("<twin.h>", "y/twin.h"),
        ("<time.h>", "x/time.h"),
        ("\"only.h\"", "q/only.h"),
        ("<only.h>", "library only.h"),
    ];
    project.check("src/a.c", &expected);
    project.check("src/a.h", &expected[..3]);
    project.check("src/b.c", &[("<twin.h>", "x/twin.h")]);
}

#[test]
fn a_broken_database_matters_only_with_c_files() {
    let configs = [("compile_commands.json", "[{")];
    assert_eq!(TestProject::new(modules, "a.c", &configs).problem_paths(), [configs[0].0]);
    assert!(TestProject::new(modules, "a.py", &configs).problem_paths().is_empty());
}

#[test]
fn shared_folders_bring_files_nearer() {
    let files = "a/b/x.c a/b/y.c a/b/c/d/x.c a/x.c x.c z/x.c";
    let project = TestProject::new(modules, files, &[]);
    let id = |path| project.tree.file(path).unwrap();
    let distances = files.split(' ').map(|to| project.modules.distance(id("a/b/x.c"), id(to)));
    assert!(distances.is_sorted_by(|a, b| a < b));
}

use codefathom_link::Module;

use super::modules;
use crate::test_project::TestProject;

#[track_caller]
fn check(project: &TestProject, from: &str, expected: &[(&str, &str)]) {
    for (specifier, meaning) in expected {
        let found = match project.resolve(from, specifier) {
            Module::Folder(folder) => format!("{folder}/"),
            other => project.describe(&other),
        };
        assert_eq!(found, *meaning, "`{specifier}` in {from}");
    }
}

#[test]
fn module_paths_lead_to_folders() {
    let manifest = "module \"x.test/shop\" // ours\nrequire (\n\ty.test/log v1.0.0\n\t\
        x.test/shop/sdk v1.0.0\n\tz.test/kept v1.0.0\n)\nreplace y.test/db v1.0.0 => ./forks/db\n";
    let project = TestProject::new(
        modules,
        "a.go cart/a.go tools/gen/a.go forks/db/sql/a.go stray/a.go vendor/z.test/kept/a.go",
        &[
            ("go.mod", manifest),
            ("tools/go.mod", "module x.test/tools"),
            ("stray/go.mod", "module log"),
        ],
    );
    let expected = [
        ("x.test/shop", "/"),
        ("x.test/shop/cart", "cart/"),
        ("./cart", "cart/"),
        ("x.test/shop/gone", "missing"),
        ("x.test/shop/sdk/api", "library x.test/shop/sdk"),
        ("x.test/tools/gen", "tools/gen/"),
        ("y.test/db/sql", "forks/db/sql/"),
        ("y.test/log/level", "library y.test/log"),
        ("z.test/kept", "vendor/z.test/kept/"),
        ("other.test/cart", "library other.test/cart"),
        ("log", "standard log"),
    ];
    check(&project, "a.go", &expected);
}

#[test]
fn a_workspace_chooses_among_namesakes() {
    let configs = [
        ("app/go.mod", "module app"),
        ("new/go.mod", "module x.test/lib"),
        ("old/go.mod", "module x.test/lib"),
        ("go.work", "use (\n./app\n./old\n)"),
    ];
    let files = "app/a.go app/ui/a.go new/a.go old/a.go";
    let project = TestProject::new(modules, files, &configs);
    check(&project, "app/a.go", &[("x.test/lib", "old/"), ("app/ui", "app/ui/")]);
    check(&project, "new/a.go", &[("x.test/lib", "new/")]);
    let project = TestProject::new(modules, files, &configs[..3]);
    check(&project, "app/a.go", &[("x.test/lib", "library x.test/lib")]);
}

#[test]
fn the_standard_library_can_be_the_project() {
    let configs = [("src/go.mod", "module std"), ("src/cmd/go.mod", "module cmd")];
    let project = TestProject::new(modules, "a.go src/fmt/a.go src/cmd/vet/a.go", &configs);
    let expected = [("fmt", "src/fmt/"), ("cmd/vet", "src/cmd/vet/"), ("C", "standard C")];
    check(&project, "src/cmd/vet/a.go", &expected);
    check(&project, "a.go", &[("fmt", "standard fmt")]);
}

#[test]
fn without_a_manifest_a_lone_suffix_counts() {
    let project = TestProject::new(modules, "a.go errors/a.go net/errors/a.go", &[]);
    let expected = [
        ("x.test/app/errors", "errors/"),
        ("x.test/app/net/errors", "library x.test/app/net/errors"),
        ("github.com/someone/errors", "library github.com/someone/errors"),
        ("errors", "standard errors"),
    ];
    check(&project, "a.go", &expected);
}

#[test]
fn packages_and_distances_follow_file_names() {
    let files = "p/z.go p/y_linux_amd64.go p/windows.go p/x_windows.go p/w_test.go";
    let project = TestProject::new(modules, &format!("{files} p/v_windows.go"), &[]);
    let id = |path| project.tree.file(path).unwrap();
    let distance = |from, to| project.modules.distance(id(from), id(to));
    assert!(files.split(' ').map(|to| distance("p/z.go", to)).is_sorted_by(|a, b| a < b));
    assert!(distance("p/v_windows.go", "p/x_windows.go") < distance("p/v_windows.go", "p/z.go"));
    assert_eq!(&*project.modules.package("p/z.go", "shop"), "p");
    assert_eq!(&*project.modules.package("p/w_test.go", "shop_test"), "p#test");
}

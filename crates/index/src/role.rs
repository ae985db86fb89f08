//! What a file is for, judged by its path and its first lines.

use codefathom_model::FileRole;

/// The role that a path suggests. Where several fit, the first below wins.
pub(crate) fn of_path(path: &str) -> FileRole {
    let (folders, name) = path.rsplit_once('/').unwrap_or(("", path));
    let (stem, extension) = name.rsplit_once('.').unwrap_or((name, ""));
    if extension.bytes().any(|byte| byte.is_ascii_uppercase()) {
        let rest = &path[..path.len() - extension.len()];
        return of_path(&[rest, &extension.to_ascii_lowercase()].concat());
    }
    let (mut test, mut example, mut generated, mut doc) = (false, false, false, false);
    // Below a source root of the JVM, folders are packages, and `com/example` is no example.
    let is_jvm = matches!(extension, "java" | "kt" | "scala");
    let folders =
        folders.split('/').take_while(|&it| !(is_jvm && matches!(it, "java" | "kotlin" | "scala")));
    for (depth, folder) in folders.enumerate() {
        match folder {
            "vendor" | "vendored" | "_vendor" | "third_party" | "third-party" | "thirdparty"
            | "node_modules" | "site-packages" => return FileRole::Vendored,
            "deps" if depth == 0 && path.matches('/').count() > 1 => return FileRole::Vendored,
            "Pods" if extension == "swift" => return FileRole::Vendored,
            "example" if is_jvm && depth > 0 => {}
            "example" | "examples" | "_examples" | "demo" | "demos" | "samples" => example = true,
            "generated" | "__generated__" => generated = true,
            "doc" | "docs" => doc |= depth == 0,
            _ => test |= holds_tests(folder, depth, extension),
        }
    }
    if test || is_test(stem, extension) {
        FileRole::Test
    } else if generated || is_generated(stem) {
        FileRole::Generated
    } else if example || stem.ends_with(".stories") {
        FileRole::Example
    } else if is_config(name, stem, extension) {
        FileRole::Config
    } else if doc || is_doc(stem, extension) {
        FileRole::Doc
    } else {
        FileRole::Source
    }
}

/// Whether only its content can tell what the file at `path` is.
pub(crate) fn may_be_script(path: &str) -> bool {
    let name = path.rsplit('/').next().unwrap_or(path);
    !name.contains('.') && !is_config(name, name, "") && !is_doc(name, "")
}

/// Whether the files with `extension` in `folder`, which lies in `depth` others, are tests.
fn holds_tests(folder: &str, depth: usize, extension: &str) -> bool {
    match (folder, extension) {
        ("tests" | "__tests__" | "__mocks__" | "__fixtures__" | "__snapshots__", _) => true,
        ("testdata" | "e2e" | "testFixtures" | "androidTest" | "integrationTest", _) => true,
        // Inside a Python package this is as often a public module of testing tools.
        ("test", "py" | "pyi") => depth == 0,
        ("test", _) | ("spec", "rb") | ("Tests", "php") => true,
        ("spec", _) => depth == 0,
        ("integration_test" | "test_driver", "dart") => true,
        // Kotlin has a set of sources for each platform's tests, such as `commonTest`.
        (_, "kt") => folder.ends_with("Test"),
        (_, "swift") => folder.ends_with("Tests"),
        (_, "cs") => folder.split('.').any(|part| part == "Test" || part.ends_with("Tests")),
        _ => false,
    }
}

fn is_test(stem: &str, extension: &str) -> bool {
    if extension == "rs" && matches!(stem, "test" | "tests") {
        return true;
    }
    if extension == "sol" {
        return stem.ends_with(".t");
    }
    if matches!(extension, "lua" | "rb") && (stem.starts_with("test_") || stem.ends_with("_spec")) {
        return true;
    }
    if extension == "py" {
        return stem.starts_with("test_")
            || stem.ends_with("_test")
            || matches!(stem, "tests" | "conftest");
    }
    [".test", ".spec", ".test-d", ".e2e-spec", ".cy", ".tftest", "_test", "_unittest"]
        .iter()
        .any(|end| stem.ends_with(end))
}

fn is_generated(stem: &str) -> bool {
    [
        ".generated",
        ".gen",
        ".min",
        "_pb",
        "_pb2",
        "_pb2_grpc",
        ".pb",
        ".pb.gw",
        ".Designer",
        ".designer",
        ".g",
        ".g.i",
        ".freezed",
    ]
    .iter()
    .any(|end| stem.ends_with(end))
}

fn is_config(name: &str, stem: &str, extension: &str) -> bool {
    name.starts_with('.')
        || stem.ends_with(".config")
        || (stem.starts_with("requirements") && extension == "txt")
        || matches!(name, "setup.py" | "noxfile.py" | "Dockerfile" | "Makefile" | "CMakeLists.txt")
        || matches!(name, "go.mod" | "go.work" | "meson.build" | "Kconfig" | "Kbuild" | "build.zig")
        || (extension == "swift" && (stem == "Package" || stem.starts_with("Package@")))
        || matches!(name, "Gemfile" | "Rakefile" | "mix.exs")
        || matches!(extension, "gemspec" | "rake")
        || name.ends_with(".gradle.kts")
        || matches!(extension, "csproj" | "sln" | "props" | "targets" | "gradle" | "sbt" | "cmake")
        || matches!(
            extension,
            "json" | "jsonc" | "json5" | "toml" | "yaml" | "yml" | "ini" | "cfg" | "conf" | "xml"
        )
}

fn is_doc(stem: &str, extension: &str) -> bool {
    matches!(extension, "md" | "mdx" | "markdown" | "rst" | "adoc" | "txt")
        || matches!(stem, "README" | "LICENSE" | "COPYING" | "NOTICE" | "AUTHORS" | "CHANGELOG")
}

/// Whether a comment that opens `text` says that a program wrote it.
pub(crate) fn has_generated_marker(text: &str) -> bool {
    const OPENINGS: [&str; 6] = [
        "<auto-generated",
        "generated by",
        "code generated",
        "auto-generated",
        "autogenerated",
        "this file is generated",
    ];
    const PHRASES: [&str; 6] = [
        "@generated",
        "file was generated",
        "file is auto-generated",
        "file was auto-generated",
        "file is automatically generated",
        "file was automatically generated",
    ];
    let head = &text[..text.floor_char_boundary(2048)];
    let lines = head.lines().take(30).map(str::trim_start).filter(|line| !line.is_empty());
    let comments = lines.take_while(|line| line.starts_with(['/', '*', '#', '"']));
    comments.filter(|line| line.contains("enerated") || line.contains("ENERATED")).any(|line| {
        let line = line.trim_start_matches(['/', '*', '#', '"', '!', ' ']).to_ascii_lowercase();
        OPENINGS.iter().any(|opening| line.starts_with(opening))
            || PHRASES.iter().any(|phrase| line.contains(phrase))
            || line.contains("do not edit")
    })
}

#[cfg(test)]
mod tests {
    use codefathom_model::FileRole::*;

    use super::*;

    #[test]
    fn roles_by_path() {
        for (path, role) in [
            ("src/latest.ts", Source),
            ("src/docs/render.ts", Source),
            ("src/spec/parse.ts", Source),
            ("shop/test/client.py", Source),
            ("site.css", Source),
            ("shop/test/test_client.py", Test),
            ("test/util.py", Test),
            ("packages/a/test/util.ts", Test),
            ("src/cart.spec.tsx", Test),
            ("tests/data.json", Test),
            ("examples/hello.py", Example),
            ("api/user_pb2.py", Generated),
            ("vendor/lib/tests/a.js", Vendored),
            ("deps/zlib/inflate.c", Vendored),
            ("deps/resolve.go", Source),
            ("README.md", Doc),
            ("docs/conf.py", Doc),
            ("vite.config.ts", Config),
            ("requirements-dev.txt", Config),
            (".gitignore", Config),
            ("src/main/java/com/example/test/App.java", Source),
            ("src/test/java/com/acme/AppTest.java", Test),
            ("src/main/kotlin/com/example/App.kt", Source),
            ("core/src/commonTest/kotlin/Cart.kt", Test),
            ("build.sbt", Config),
            ("Acme.UnitTests/Cart.cs", Test),
            ("cart_test.go", Test),
            ("gems/cart/spec/support/carts.rb", Test),
            ("lib/cart_spec.rb", Test),
            ("cart.gemspec", Config),
            ("src/Shop/Tests/CartTest.php", Test),
            ("src/Cart.t.sol", Test),
            ("ShopUITests/Cart.swift", Test),
            ("Package.swift", Config),
            ("integration_test/cart.dart", Test),
            ("lib/cart.freezed.dart", Generated),
            ("test_cart.PY", Test),
            ("src/cart/tests.rs", Test),
            ("api/user.pb.go", Generated),
            ("Ui/Form.Designer.cs", Generated),
            ("cart_spec.lua", Test),
            ("network.tftest.hcl", Test),
            ("build.zig", Config),
            ("go.mod", Config),
            ("App/App.csproj", Config),
        ] {
            assert_eq!(of_path(path), role, "{path}");
        }
    }

    #[test]
    fn markers_count_only_in_opening_comments() {
        assert!(has_generated_marker("// Code generated by a tool. DO NOT EDIT.\n"));
        assert!(has_generated_marker("/* eslint-disable */\n\n/**\n * @generated\n */"));
        assert!(has_generated_marker("# Generated by a tool on Monday\nimport a"));
        assert!(has_generated_marker("//-----\n// <auto-generated>\n"));
        assert!(has_generated_marker(
            &("// A licence.\n".repeat(15) + "\n// Code generated by a.")
        ));
        assert!(!has_generated_marker("// Checks the ids generated by the server.\n"));
        assert!(!has_generated_marker("const header = `\n// @generated\n`;"));
    }
}

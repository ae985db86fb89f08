//! The tests that runners find.

use codefathom_model::{DeclKind, Flags};

use super::{
    python::PYTHON,
    rules::{extends, fits, label},
};
use crate::{
    EntryKind::Test,
    Found, Framework, SCRIPTS, Topic,
    view::{Call, File, Item, Value},
};

pub(super) const fn runner(
    name: &'static str,
    languages: &'static [&'static str],
    cues: &'static [&'static str],
    read: fn(File, &mut Found),
) -> Framework {
    Framework { topic: Topic::Tests, ..Framework::by_file(name, languages, cues, read) }
}

pub(crate) static PYTEST: Framework = runner("pytest", PYTHON, &[], read_python);

pub(crate) static JEST: Framework = runner("jest", SCRIPTS, &["it", "test"], read_script);

pub(crate) static JUNIT: Framework = runner(
    "junit",
    &["java", "kotlin", "scala"],
    &["Test", "ParameterizedTest", "RepeatedTest", "TestFactory", "TestTemplate", "TestCase"],
    |file, found| {
        const MARKS: &[&str] = &[
            "kotlin.test.Test",
            "org.junit.Test",
            "org.junit.jupiter.api.Test",
            "org.junit.jupiter.api.RepeatedTest",
            "org.junit.jupiter.api.TestFactory",
            "org.junit.jupiter.api.TestTemplate",
            "org.junit.jupiter.params.ParameterizedTest",
            "org.testng.annotations.Test",
        ];
        let is_inherited = |it: Item| {
            it.name().starts_with("test")
                && it.parent().is_some_and(|it| it.extends(&["junit.framework.TestCase"]))
        };
        add_functions(file, found, |it| it.decorator(MARKS).is_some() || is_inherited(it));
    },
);

pub(crate) static GO: Framework = runner("go test", &["go"], &["testing"], |file, found| {
    let is_test = |item: Item| {
        let rest = ["Test", "Benchmark", "Fuzz", "Example"]
            .iter()
            .find_map(|it| item.name().strip_prefix(it));
        item.kind() == DeclKind::Function
            && item.name() != "TestMain"
            && rest.is_some_and(|it| !it.starts_with(char::is_lowercase))
    };
    add_functions(file, found, |it| file.path().ends_with("_test.go") && is_test(it));
});

pub(crate) static CARGO: Framework = runner("cargo test", &["rust"], &[], |file, found| {
    let is_mark = |name: &String| {
        matches!(
            name.rsplit('.').next(),
            Some("test" | "rstest" | "test_case" | "wasm_bindgen_test")
        )
    };
    add_functions(file, found, |it| it.attributes().any(|it| it.names.iter().any(is_mark)));
});

const DOTNET_MARKS: &[&str] = &[
    "FactAttribute",
    "TheoryAttribute",
    "TestAttribute",
    "TestCaseAttribute",
    "TestCaseSourceAttribute",
    "TestMethodAttribute",
];

/// Their namespaces are often imported for a whole project.
pub(crate) static DOTNET: Framework =
    runner("dotnet test", &["csharp"], DOTNET_MARKS, |file, found| {
        let is_mark = |call: Call| match call.callee().target() {
            Some(own) if own.is_type() => own.extends(DOTNET_MARKS),
            _ => {
                DOTNET_MARKS.contains(&call.name())
                    && call.callee().target().is_none_or(|it| it.kind() == DeclKind::Alias)
            }
        };
        add_functions(file, found, |it| it.decorators().any(is_mark));
    });

pub(crate) static PHPUNIT: Framework = runner("phpunit", &["php"], &[], |file, found| {
    let is_case = |class: Item| extends(class, &["*TestCase"]);
    let is_marked = |method: Item| {
        method.name().starts_with("test")
            || method.decorator(&["PHPUnit.Framework.Attributes.Test"]).is_some()
            || (file.has_any(&["TestCase"]) || file.is_test())
                && method
                    .decl()
                    .doc
                    .text(file.text())
                    .split([' ', '*', '\t', '\r', '\n'])
                    .any(|it| it == "@test")
    };
    // A trait's tests are run by the cases that use it.
    let is_run = |owner: Item| is_case(owner) || owner.descendants().into_iter().any(is_case);
    add_functions(file, found, |it| {
        it.kind() == DeclKind::Method
            && it.has(Flags::EXPORTED)
            && is_marked(it)
            && it.parent().is_some_and(is_run)
    });
});

pub(crate) static PEST: Framework = runner("pest", &["php"], &["it", "test"], read_script);

fn add_functions(file: File, found: &mut Found, is_test: impl Fn(Item) -> bool) {
    for test in file.items().filter(|&it| it.is_function() && is_test(it)) {
        found.enter(Test, test.name(), test, test.place());
    }
}

/// By the usual settings of pytest, which also runs all that unittest does.
fn read_python(file: File, found: &mut Found) {
    let name = file.name();
    let is_collected = name.starts_with("test_") || name.ends_with("_test.py");
    let is_case = |class: Item| {
        extends(class, &["unittest.*TestCase", "django.*TestCase", "rest_framework.*TestCase"])
    };
    let tests = file
        .items()
        .filter(|it| it.is_function() && it.name().starts_with("test") && !it.has(Flags::LOCAL));
    let tests: Vec<_> = tests.filter(|it| it.decorator(&["pytest.fixture"]).is_none()).collect();
    for siblings in tests.chunk_by(|a, b| a.parent() == b.parent()) {
        let is_run = siblings[0].parent().is_some_and(|owner| {
            (is_collected && (owner.is_module() || owner.name().starts_with("Test")))
                || (owner.is_type()
                    && (is_case(owner) || owner.descendants().into_iter().any(is_case)))
        });
        siblings
            .iter()
            .filter(|_| is_run)
            .for_each(|&it| found.enter(Test, it.name(), it, it.place()));
    }
}

/// A test's name is its title after those of the suites around it.
fn read_script(file: File, found: &mut Found) {
    let suites: Vec<_> = file.calls().filter(|&it| is_block(it, &["describe", "suite"])).collect();
    for call in file.calls().filter(|&it| is_block(it, &["it", "test"])) {
        let Some(body) = call.arguments().into_iter().skip(1).find_map(Value::function) else {
            continue;
        };
        let around =
            suites.iter().rev().filter(|it| it.value().span().contains(call.value().span().start));
        let titles = around.chain([&call]).filter_map(|it| it.argument(0)).map(label);
        found.enter(Test, Vec::from_iter(titles).join(" > "), body, call.place());
    }
}

/// Whether it calls one of `words`, perhaps with modifiers as in `it.only` and `test.each(…)`.
fn is_block(call: Call, words: &[&str]) -> bool {
    const RUNNERS: &[&str] =
        &["vitest.", "@jest/globals.", "bun:test.", "@playwright/test.", "mocha.", "test."];
    const MODIFIERS: &[&str] = &[
        "concurrent",
        "each",
        "failing",
        "fails",
        "for",
        "only",
        "runIf",
        "sequential",
        "skip",
        "skipIf",
    ];
    let mut start = call.callee().as_call().map_or(call.callee(), Call::callee);
    while let Some(before) =
        start.receiver().filter(|_| start.name().is_some_and(|it| MODIFIERS.contains(&it)))
    {
        start = before;
    }
    let Some(word) = start.name().filter(|it| words.contains(it)) else { return false };
    // The globals are only there in a test's file.
    (call.file().is_test() && fits(start, &[word]))
        || RUNNERS.iter().any(|it| start.is(&[&format!("{it}{word}")]))
}

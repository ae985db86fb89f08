//! The tests of Ruby and Elixir, which are mostly blocks with a title.

use codefathom_model::{DeclKind, Expr, Flags};

use super::{rules::label, runners::runner};
use crate::{
    EntryKind::Test,
    Found, Framework,
    view::{Call, File, Item},
};

const GROUPS: &[&str] =
    &["context", "describe", "feature", "shared_context", "shared_examples", "shared_examples_for"];

/// Minitest's specs are written like these.
pub(crate) static RSPEC: Framework = runner("rspec", &["ruby"], GROUPS, |file, found| {
    add_blocks(file, found, &["example", "it", "its", "scenario", "specify"]);
});

pub(crate) static MINITEST: Framework = runner("minitest", &["ruby"], &[], |file, found| {
    let is_test = |it: &Item| {
        it.kind() == DeclKind::Method
            && it.name().starts_with("test_")
            && !it.has(Flags::STATIC | Flags::PRIVATE | Flags::PROPERTY)
            && it.parent().is_some_and(is_run)
    };
    for test in file.items().filter(|it| file.is_test() && is_test(it)) {
        found.enter(Test, test.name(), test, test.place());
    }
    add_blocks(file, found, &["should", "test"]);
});

pub(crate) static EXUNIT: Framework = runner("exunit", &["elixir"], &["test"], |file, found| {
    add_blocks(file, found, &["property", "test"]);
});

/// Whether a class is a runner's case, or a module is mixed into one.
fn is_run(owner: Item) -> bool {
    let is_case = |class: Item| {
        class
            .all_bases()
            .any(|it| ["Test", "TestCase", "Spec"].iter().any(|end| it.code().ends_with(end)))
    };
    is_case(owner) || owner.descendants().into_iter().any(is_case)
}

/// A test's name is its title after those of the groups around it.
fn add_blocks(file: File, found: &mut Found, words: &[&str]) {
    let is_block =
        |call: &Call, words: &[&str]| words.contains(&call.name()) && call.block().is_some();
    let calls = || file.calls().filter(|_| file.is_test());
    let groups: Vec<_> = calls().filter(|it| is_block(it, GROUPS)).collect();
    for call in calls().filter(|it| is_block(it, words) && it.is_bare()) {
        let start = call.value().span().start;
        let around = groups.iter().rev().filter(|it| it.value().span().contains(start));
        let titles = around.chain([&call]).filter_map(|it| it.argument(0));
        let titles = titles.filter(|it| !matches!(it.expr(), Expr::Decl(_))).map(label);
        let Some(body) = call.block() else { continue };
        found.enter(Test, Vec::from_iter(titles).join(" > "), body, call.place());
    }
}

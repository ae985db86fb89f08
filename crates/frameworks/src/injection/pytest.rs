//! pytest's fixtures, which a test gets by the name of a parameter.

use codefathom_model::DeclKind;

use super::Supply;
use crate::{
    Found, Framework, Lead, Reading, Topic,
    view::{Call, File, Item, Value},
};

pub(crate) static PYTEST: Framework = Framework {
    name: "pytest",
    topic: Topic::Injections,
    languages: &["python"],
    // A test need not import anything, so its file is known by its name.
    cues: &[],
    reading: Reading::ByFile { read, leads_to },
};

const FIXTURE: &[&str] = &["pytest.fixture", "pytest_asyncio.fixture"];
const PATCH: &[&str] = &["mock.patch", "unittest.mock.patch"];
const PATCH_OBJECT: &[&str] = &["mock.patch.object", "unittest.mock.patch.object"];

#[derive(Clone)]
struct Fixture<'p> {
    function: Item<'p>,
    name: String,
    is_automatic: bool,
}

impl<'p> Fixture<'p> {
    fn of(function: Item<'p>) -> Option<Self> {
        let decorator = function.decorator(FIXTURE)?;
        let name = decorator.named("name").map_or(function.name().to_owned(), Value::text);
        Some(Self {
            function,
            name,
            is_automatic: decorator.named("autouse").and_then(Value::boolean) == Some(true),
        })
    }
}

/// What the module-level fixture gives that `value` names as a test's or a fixture's parameter.
pub(crate) fn given(value: Value<'_>) -> Vec<Value<'_>> {
    let file = value.file();
    let slot = value.target().filter(|it| it.kind() == DeclKind::Parameter && file.is_test());
    let Some((slot, function)) = slot.and_then(|it| Some((it, it.parent()?))) else {
        return Vec::new();
    };
    if !function.name().starts_with("test") && Fixture::of(function).is_none() {
        return Vec::new();
    }
    let mut fixtures = modules_for(file).into_iter().flat_map(fixtures_in);
    let nearest = fixtures.find(|it| it.name == slot.name() && it.function != function);
    nearest.map_or(Vec::new(), |it| it.function.later_values().collect())
}

fn leads_to(item: Item) -> Lead {
    match Fixture::of(item) {
        Some(fixture) if fixture.is_automatic => Lead::All,
        Some(fixture) => Lead::Spelling(vec![fixture.name]),
        None => Lead::None,
    }
}

fn read(file: File, found: &mut Found) {
    let name = file.name();
    let has_tests = name.starts_with("test_") || name.ends_with("_test.py") || name == "tests.py";
    if !has_tests && !file.has_any(&["fixture"]) {
        return;
    }
    let shared: Vec<_> = modules_for(file).into_iter().flat_map(fixtures_in).collect();
    if shared.is_empty() && !file.has_any(&["pytest"]) {
        return;
    }
    let classes = file.items().filter(|it| it.kind() == DeclKind::Class);
    for scope in [file.module()].into_iter().chain(classes) {
        let around: Vec<_> = scope.ancestors().flat_map(Item::lineage).collect();
        let own = around.iter().filter(|it| it.is_type()).flat_map(|it| fixtures_in(*it));
        let fixtures: Vec<_> = own.chain(shared.iter().cloned()).collect();
        for function in scope.children().filter(|it| it.is_function()) {
            let is_fixture = function.decorator(FIXTURE).is_some();
            if is_fixture || (has_tests && function.name().starts_with("test")) {
                let marks = [function].into_iter().chain(around.iter().copied()).flat_map(marks_on);
                supply(function, is_fixture, &Vec::from_iter(marks), &fixtures, found);
            }
        }
    }
}

/// `fixtures` has the nearest first.
fn supply(
    function: Item,
    is_fixture: bool,
    marks: &[Call],
    fixtures: &[Fixture],
    found: &mut Found,
) {
    let marked = |name| marks.iter().filter(move |it| !is_fixture && it.is(&[name]));
    let is_direct = |it: &&Call| it.named("indirect").is_none_or(|it| it.boolean() == Some(false));
    let given = marked("pytest.mark.parametrize")
        .filter(is_direct)
        .filter_map(|it| it.passed(0, "argnames"));
    let given = Vec::from_iter(given.flat_map(Value::texts)).join(",");
    let is_given = |name: &str| given.split(',').any(|it| it.trim() == name);
    // A patch that makes a mock passes it first.
    let passes_mock = |it: &&Call| {
        it.is(PATCH) && it.passed(1, "new").is_none()
            || it.is(PATCH_OBJECT) && it.passed(2, "new").is_none()
    };
    let parameters =
        function.parameters().into_iter().skip(marks.iter().filter(passes_mock).count());

    let named = parameters
        .filter(|it| it.initial().is_none())
        .map(|it| (it, it.name().to_owned(), "the nearest fixture of that name"));
    let used = marked("pytest.mark.usefixtures")
        .flat_map(|it| it.arguments())
        .map(|it| (function, it.text(), "`usefixtures` names it"));
    let automatic = fixtures
        .iter()
        .filter(|it| it.is_automatic && !is_fixture)
        .map(|it| (function, it.name.clone(), "it has `autouse`"));
    let mut seen = Vec::new();
    for (slot, name, reason) in named.chain(used).chain(automatic) {
        // A fixture may ask for the one that it overrides.
        let nearest = fixtures.iter().find(|it| it.name == name && it.function != function);
        if let Some(fixture) = nearest.filter(|_| !is_given(&name) && !seen.contains(&name)) {
            found
                .injections
                .push(Supply::all(vec![fixture.function], reason).into_slot(slot, function, &name));
            seen.push(name);
        }
    }
}

fn marks_on(item: Item<'_>) -> Vec<Call<'_>> {
    let assigned =
        item.own_member("pytestmark").and_then(Item::initial).into_iter().flat_map(Value::items);
    item.decorators().chain(assigned.filter_map(Value::as_call)).collect()
}

/// The file, each `conftest.py` above it, and the plugins that those name.
fn modules_for(file: File<'_>) -> Vec<Item<'_>> {
    let folders: Vec<_> =
        file.path().rmatch_indices('/').map(|it| &file.path()[..=it.0]).chain([""]).collect();
    let at = |folder: &str, path: &str| {
        file.project.file_at(&format!("{folder}{path}.py")).map(File::module)
    };
    let mut modules = vec![file.module()];
    modules.extend(folders.iter().filter_map(|it| at(it, "conftest")));
    let plugins = modules.iter().filter_map(|it| it.own_member("pytest_plugins")?.initial());
    for plugin in Vec::from_iter(plugins.flat_map(Value::texts)) {
        modules.extend(
            folders.iter().chain(&["src/"]).find_map(|it| at(it, &plugin.replace('.', "/"))),
        );
    }
    modules
}

/// With those that a module imports. Of two with one name the later counts, and comes first.
fn fixtures_in(scope: Item<'_>) -> Vec<Fixture<'_>> {
    let starred = scope.bases().filter_map(Value::target).filter(|it| it.is_module());
    let members =
        starred.chain([scope]).flat_map(Item::children).filter_map(|member| match member.kind() {
            DeclKind::Alias => member.initial()?.target().filter(|it| it.name() == member.name()),
            _ => Some(member),
        });
    let mut fixtures: Vec<_> = members.filter_map(Fixture::of).collect();
    fixtures.reverse();
    fixtures
}

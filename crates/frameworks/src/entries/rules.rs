//! The three ways in which code is handed to a framework, and the reading of tables of them.

use codefathom_model::{DeclKind, Flags};

use crate::{
    EntryKind, Found,
    view::{Call, File, Item, Value},
};

/// Library names, in which one `*` may stand for any text.
pub(super) type Names = &'static [&'static str];

/// What a framework calls an entry point. Without an answer, it goes by its own name.
type Naming = fn(Call) -> Option<String>;

pub(super) enum Rule {
    /// A function or class that has one of these decorators or annotations.
    Marked(EntryKind, Names, Naming),
    /// The function that is picked from a call of one of these.
    Passed(EntryKind, Names, for<'p> fn(Call<'p>) -> Option<Value<'p>>, Naming),
    /// These methods of a class that has one of these supertypes.
    Inherited(EntryKind, Names, &'static [&'static str]),
}

/// Applies `rules` to `files`, and to those that use an application which one of them holds.
pub(super) fn apply_around(rules: &[Rule], files: &[File], found: &mut Found) {
    let leads_to_rule = |name: &str| {
        let mut patterns = rules.iter().flat_map(|rule| match rule {
            Rule::Marked(_, names, _) | Rule::Passed(_, names, ..) => *names,
            Rule::Inherited(..) => &[],
        });
        patterns.any(|it| {
            it.starts_with(name) || it.split_once('*').is_some_and(|it| name.starts_with(it.0))
        })
    };
    File::with_users(files, leads_to_rule).into_iter().for_each(|it| apply(rules, it, found));
}

pub(super) fn apply(rules: &[Rule], file: File, found: &mut Found) {
    for rule in rules {
        match *rule {
            Rule::Marked(kind, names, naming) => {
                for item in file.items().filter(|it| it.is_function() || it.is_type()) {
                    for mark in item.decorators().filter(|&it| is_call_of(it, names)) {
                        let name = naming(mark).unwrap_or_else(|| item.name().to_owned());
                        found.enter(kind, name, item, mark.place());
                    }
                }
            }
            Rule::Passed(kind, names, pick, naming) => {
                for call in file.calls().filter(|&it| is_call_of(it, names)) {
                    let Some(item) = pick(call).and_then(Value::function) else { continue };
                    found.enter(
                        kind,
                        naming(call).unwrap_or_else(|| item.name().to_owned()),
                        item,
                        call.place(),
                    );
                }
            }
            Rule::Inherited(kind, names, methods) => {
                for class in
                    file.items().filter(|&it| it.kind() == DeclKind::Class && extends(it, names))
                {
                    let own = class
                        .children()
                        .filter(|it| methods.contains(&it.name()) && !it.has(Flags::ABSTRACT));
                    own.for_each(|it| found.enter(kind, class.name(), it, it.place()));
                }
            }
        }
    }
}

pub(super) fn is_call_of(call: Call, patterns: &[&str]) -> bool {
    // A member cannot be renamed, so most calls are told apart without following anything.
    let may_be = call.receiver().is_none()
        || patterns.iter().any(|it| it.ends_with(call.name()) || it.ends_with('*'));
    may_be && fits(call.callee(), patterns)
}

pub(super) fn extends(class: Item, patterns: &[&str]) -> bool {
    class.all_bases().any(|base| fits(base, patterns))
}

pub(super) fn fits(value: Value, patterns: &[&str]) -> bool {
    let fits = |name: &str, pattern: &str| match pattern.split_once('*') {
        Some((start, end)) => name.strip_prefix(start).is_some_and(|it| it.ends_with(end)),
        None => name == pattern,
    };
    value.library_names().iter().any(|name| patterns.iter().any(|it| fits(name, it)))
}

/// Its strings, or else its code.
pub(super) fn label(value: Value) -> String {
    let one = |it: Value| {
        let text = it.text();
        let is_computed = text.starts_with("${") && !it.code().starts_with(['"', '\'']);
        if is_computed { Vec::from_iter(it.code().split_whitespace()).join(" ") } else { text }
    };
    Vec::from_iter(value.items().into_iter().map(one)).join(", ")
}

pub(super) fn unnamed(_: Call) -> Option<String> {
    None
}

pub(super) fn first_argument(call: Call) -> Option<String> {
    call.argument(0).map(label)
}

/// The name of the decorator or method itself.
pub(super) fn callee(call: Call) -> Option<String> {
    Some(call.name().to_owned())
}

/// The first of these named arguments that is given.
pub(super) fn any_of(call: Call, names: &[&str]) -> Option<String> {
    names.iter().find_map(|it| call.named(it)).map(label)
}

/// Each of these named arguments that is given, with its name.
pub(super) fn each_of(call: Call, names: &[&str]) -> Option<String> {
    let given: Vec<_> =
        names.iter().filter_map(|it| Some(format!("{it}={}", label(call.named(it)?)))).collect();
    (!given.is_empty()).then(|| given.join(" "))
}

//! What PHP's frameworks share: fluent chains, and the ways to name a controller.

use std::collections::BTreeSet;

use codefathom_model::{DeclKind, Expr};

use crate::{
    Actor,
    view::{Call, File, Item, Value},
};

/// The chains of calls that start on a value with one of these library names, each from its start.
pub(super) fn chains<'p>(file: File<'p>, starts: &[&str]) -> Vec<Vec<Call<'p>>> {
    let before = |call: &Call<'p>| call.receiver()?.as_call();
    let continued: BTreeSet<_> =
        file.calls().filter_map(|it| Some(before(&it)?.value().identity())).collect();
    let ends = file.calls().filter(|it| !continued.contains(&it.value().identity()));
    let chain = |end| {
        let mut calls = Vec::from_iter(std::iter::successors(Some(end), before));
        calls.reverse();
        calls.first()?.receiver()?.is(starts).then_some(calls)
    };
    ends.filter_map(chain).collect()
}

/// A class that is to serve requests, and that may lie outside the project.
#[derive(Clone)]
pub(super) struct Controller<'p> {
    pub name: String,
    pub class: Option<Item<'p>>,
}

impl<'p> Controller<'p> {
    /// The one that `value` holds, or that it spells out below `namespace`.
    pub fn of(value: Value<'p>, namespace: &str) -> Self {
        match (value.item().filter(|it| it.is_type()), value.fixed_text()) {
            (None, Some(name)) => Self::called(value.file(), namespace, &name),
            (class, _) => Self { name: value.name().unwrap_or(value.code()).to_owned(), class },
        }
    }

    /// Where no `namespace` is known, a class counts if no other's full name ends so.
    pub fn called(beside: File<'p>, namespace: &str, written: &str) -> Self {
        let (full, name) =
            (qualified(namespace, written), written.rsplit('\\').next().unwrap_or_default());
        let full_name =
            |it: &Item| format!("\\{}", qualified(&it.file().package().replace('.', "\\"), name));
        let mut classes = beside.project.items_called(name);
        classes.retain(|it| it.kind() == DeclKind::Class && it.file().language() == "php");
        let exact = classes.iter().copied().find(|it| full_name(it)[1..] == full);
        classes
            .retain(|it| namespace.is_empty() && full_name(it).ends_with(&format!("\\{written}")));
        let only = if let [only] = classes[..] { Some(only) } else { None };
        Self { name: name.to_owned(), class: exact.or(only) }
    }

    pub fn action(&self, method: &str) -> Actor {
        let own = self.class.map(Item::lineage).into_iter().flatten().flat_map(Item::children);
        own.into_iter().find(|it| it.is_function() && it.name() == method).map_or_else(
            || Actor { name: format!("{}::{method}", self.name), symbol: None },
            Item::actor,
        )
    }
}

/// `name` below `namespace`, unless it starts at the top.
pub(super) fn qualified(namespace: &str, name: &str) -> String {
    let namespace = if name.starts_with('\\') { "" } else { namespace };
    format!("{namespace}\\{name}").trim_matches('\\').to_owned()
}

/// What runs for `[Shop::class, 'show']`, `Shop::class`, `'Shop@show'` or a closure.
pub(super) fn handler(action: Value, namespace: &str) -> Actor {
    if let [class, method] = action.items()[..] {
        return Controller::of(class, namespace).action(&method.text());
    }
    match action.fixed_text() {
        Some(text) => spelled_handler(action.file(), namespace, &text),
        None if action.item().is_some_and(Item::is_type) => {
            Controller::of(action, "").action("__invoke")
        }
        None if matches!(action.expr(), Expr::Template(_)) => {
            Actor { name: action.text(), symbol: None }
        }
        None => action.actor(),
    }
}

pub(super) fn spelled_handler(beside: File, namespace: &str, text: &str) -> Actor {
    let (class, method) =
        text.split_once('@').or(text.split_once("::")).unwrap_or((text, "__invoke"));
    Controller::called(beside, namespace, class).action(method)
}

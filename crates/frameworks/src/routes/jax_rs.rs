//! JAX-RS, under its `javax` and its `jakarta` names.

use codefathom_model::{DeclKind, Flags};

use super::{annotated::endpoints_of, join_loosely};
use crate::{
    Found, Framework, Reading, Route, Topic,
    view::{Call, File, Item, Value},
};

pub(crate) static JAX_RS: Framework = Framework {
    name: "jax-rs",
    topic: Topic::Routes,
    languages: &["java", "kotlin"],
    cues: &[PACKAGES[0], PACKAGES[1], "ApplicationPath"],
    reading: Reading::Joined(read),
};

const PACKAGES: &[&str] = &["jakarta.ws.rs", "javax.ws.rs"];
const METHODS: &[&str] = &["DELETE", "GET", "HEAD", "OPTIONS", "PATCH", "POST", "PUT"];
/// Locators that give each other's classes multiply the routes at every step.
const MOST_RESOURCES: usize = 1000;

fn read(files: &[File], found: &mut Found) {
    let types = || files.iter().flat_map(|it| it.items()).filter(|it| it.is_type());
    let applications: Vec<_> =
        types().filter_map(|it| Some((it, path_of(it, "ApplicationPath")?))).collect();
    let mut roots: Vec<_> =
        types().filter(|&it| path_of(it, "Path").is_some()).flat_map(implementations).collect();
    roots.sort_by_key(|it| it.symbol());
    roots.dedup();
    for root in roots {
        let path =
            root.lineage().into_iter().find_map(|it| path_of(it, "Path")).unwrap_or_default();
        add_resource(root, join_loosely(application_path(&applications, root), &path), found);
    }
}

/// That of the application whose file is nearest, if there is one such.
fn application_path<'a>(applications: &'a [(Item, String)], resource: Item) -> &'a str {
    let nearness = |it: Item| it.file().nearness(resource.file());
    let best = applications.iter().map(|it| nearness(it.0)).max();
    let mut nearest = applications.iter().filter(|it| Some(nearness(it.0)) == best).map(|it| &it.1);
    match nearest.next() {
        Some(first) if nearest.all(|it| it == first) => first,
        Some(_) => "${ApplicationPath}",
        None => "",
    }
}

fn add_resource(root: Item, path: String, found: &mut Found) {
    let mut open = vec![(vec![root], path, Vec::new())];
    for _ in 0..MOST_RESOURCES {
        let Some((way, prefix, locators)) = open.pop() else { break };
        let is_mapped =
            |it: &Item| it.decorators().any(|it| is(it, "Path") || method_of(it).is_some());
        let endpoints =
            way.last().map(|&class| endpoints_of(class, |it| Some(it).filter(is_mapped)));
        for (handler, declared) in endpoints.into_iter().flatten() {
            let path = join_loosely(&prefix, &path_of(declared, "Path").unwrap_or_default());
            if let Some((annotation, method)) =
                declared.decorators().find_map(|it| Some((it, method_of(it)?)))
            {
                let route = Route::declared(annotation, &method, path, handler);
                found.routes.push(Route { middleware: locators.clone(), ..route });
                continue;
            }
            for inner in located(handler).into_iter().filter(|it| !way.contains(it)) {
                let locators = [&locators[..], &[handler.actor()]].concat();
                open.push(([&way[..], &[inner]].concat(), path.clone(), locators));
            }
        }
    }
}

/// The classes that a sub-resource locator gives.
fn located(locator: Item<'_>) -> Vec<Item<'_>> {
    let written = locator.written_type();
    let class =
        written.filter(|it| it.name() == Some("Class")).and_then(|it| it.type_arguments().pop());
    match class.or(written).and_then(Value::target).filter(|it| it.is_type()) {
        Some(declared) => implementations(declared),
        None => locator.later_values().filter_map(Value::class).collect(),
    }
}

/// A class itself, or the classes that make an interface or an abstract class whole.
fn implementations(declared: Item<'_>) -> Vec<Item<'_>> {
    let is_whole = |it: &Item| it.kind() == DeclKind::Class && !it.has(Flags::ABSTRACT);
    if is_whole(&declared) {
        vec![declared]
    } else {
        declared.descendants().into_iter().filter(is_whole).collect()
    }
}

fn is(annotation: Call, name: &str) -> bool {
    annotation.name() == name && PACKAGES.iter().any(|it| annotation.is(&[&format!("{it}.{name}")]))
}

fn path_of(item: Item, annotation: &str) -> Option<String> {
    let path = item.decorators().find(|&it| is(it, annotation))?.passed(0, "value")?.text();
    Some(path.trim_end_matches("/*").trim_end_matches('/').to_owned())
}

fn method_of(annotation: Call) -> Option<String> {
    match annotation.callee().target() {
        Some(own) => path_of(own, "HttpMethod"),
        None => METHODS.iter().find(|it| is(annotation, it)).map(|&it| it.to_owned()),
    }
}

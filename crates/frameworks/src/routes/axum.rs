//! axum. Each method takes its router by value, so each call is a router that holds the one before.

use std::collections::BTreeMap;

use codefathom_model::{DeclKind, Flags};

use super::{
    join_loosely,
    routers::{Mount, Routers},
};
use crate::{
    Actor, Found, Framework, Reading, Route, Topic,
    view::{Call, File, Identity, Value},
};

pub(crate) static AXUM: Framework = Framework {
    name: "axum",
    topic: Topic::Routes,
    languages: &["rust"],
    cues: &["axum"],
    reading: Reading::Joined(read),
};

const ROUTERS: &[&str] = &[
    "axum.Router.new()",
    "axum.Router.default()",
    "axum.Router()",
    "axum.routing.Router.new()",
    "axum.routing.Router()",
];
const METHODS: &[&str] =
    &["any", "connect", "delete", "get", "head", "options", "patch", "post", "put", "trace"];
const LINKS: &[&str] = &[
    "clone",
    "fallback",
    "fallback_service",
    "into_make_service",
    "into_make_service_with_connect_info",
    "layer",
    "merge",
    "method_not_allowed_fallback",
    "nest",
    "nest_service",
    "route",
    "route_layer",
    "route_service",
    "with_state",
    "without_v07_checks",
];
const LONGEST_CHAIN: usize = 2000;

#[derive(Default)]
struct Reader {
    routers: Routers,
    /// Which links are known to be routers, or not to be.
    known: BTreeMap<Identity, bool>,
}

fn read(files: &[File], found: &mut Found) {
    let mut reader = Reader::default();
    let files = File::with_users(files, |it| ROUTERS.contains(&it));
    files.into_iter().flat_map(File::calls).for_each(|call| reader.register(call));
    reader.routers.finish(join_loosely, found);
    // Of two ways to one route, the first is kept.
    found.routes.sort_by_key(|it| !it.is_mounted);
}

impl Reader {
    fn register(&mut self, call: Call) {
        let (name, arguments, own) = (call.name(), call.arguments(), call.value().identity());
        if let (&[_, app], true) = (&arguments[..], name == "serve" && call.is(&["axum.serve"])) {
            self.mount(call, app, String::new(), Vec::new());
            self.routers.at(own).is_application = true;
        }
        let Some(before) = link(call.value()).filter(|_| self.is_router(call.value())) else {
            return;
        };
        let is_layer = matches!(name, "layer" | "route_layer");
        let layers = arguments.iter().filter(|_| is_layer).map(|it| it.actor());
        self.mount(call, before, String::new(), layers.collect());
        self.routers.at(own).is_application =
            name.starts_with("into_make_service") || call.value().owner().name() == "main";
        let routes = match (name, &arguments[..]) {
            ("route", &[path, methods]) => method_routes(call, &path.text(), methods),
            ("merge" | "nest", [path @ .., inner]) => {
                self.mount(
                    call,
                    *inner,
                    path.iter().copied().map(Value::text).collect(),
                    Vec::new(),
                );
                return;
            }
            ("route_service", &[path, service]) => {
                vec![Route::new(call, "ANY", path.text(), service.actor())]
            }
            ("nest_service", &[path, service])
                if !self.mount(call, service, path.text(), Vec::new()) =>
            {
                vec![Route::new(
                    call,
                    "ANY",
                    join_loosely(&path.text(), "{*rest}"),
                    service.actor(),
                )]
            }
            _ => return,
        };
        self.routers.at(own).routes.extend(routes);
    }

    /// Puts `inner` below `call`, and says whether it is a router.
    fn mount(&mut self, call: Call, inner: Value, prefix: String, middleware: Vec<Actor>) -> bool {
        let mut inner = current(inner);
        inner.retain(|&it| self.is_router(it));
        let mount =
            |it: &Value| Mount::new(call, it.identity(), prefix.clone()).behind(middleware.clone());
        self.routers.at(call.value().identity()).mounts.extend(inner.iter().map(mount));
        !inner.is_empty()
    }

    fn is_router(&mut self, origin: Value) -> bool {
        let (mut open, mut is_router) = (vec![origin], false);
        for _ in 0..LONGEST_CHAIN {
            let Some(value) = open.pop().filter(|_| !is_router) else { break };
            match (self.known.get(&value.identity()), link(value)) {
                (Some(&known), _) => is_router = known,
                (None, Some(before)) => open.extend(current(before)),
                (None, None) => is_router = value.is(ROUTERS),
            }
        }
        self.known.insert(origin.identity(), is_router);
        is_router
    }
}

/// The receiver, if `value` calls a method that a router has.
fn link(value: Value<'_>) -> Option<Value<'_>> {
    value
        .as_call()
        .filter(|it| LINKS.contains(&it.name()) && it.callee().target().is_none())?
        .receiver()
}

/// The origins of what `value` holds at this point.
fn current(value: Value<'_>) -> Vec<Value<'_>> {
    match value.target() {
        // Each caller gets back its own router, and not those of the others.
        Some(it) if it.kind() == DeclKind::Parameter && it.values().len() > 1 => vec![value],
        Some(it) if it.has(Flags::LOCAL) && it.kind() != DeclKind::Parameter => {
            let given =
                it.values().into_iter().chain(it.uses().into_iter().filter_map(Value::assigned));
            let earlier = given.filter(|it| it.span().end <= value.span().start);
            earlier.max_by_key(|it| it.span().end).map_or_else(|| value.origins(), Value::origins)
        }
        _ => value.origins(),
    }
}

/// The routes of a chain such as `get(list).post(add).layer(limit)`.
fn method_routes(call: Call, path: &str, chain: Value) -> Vec<Route> {
    let (mut routes, mut middleware) = (Vec::new(), Vec::new());
    let is_start = |link: &Call| {
        link.callee()
            .library_names()
            .iter()
            .any(|it| it.strip_prefix("axum.routing.").is_some_and(|it| !it.contains('(')))
    };
    let links = std::iter::successors(chain.resolved().as_call(), |link| {
        link.receiver().filter(|_| !is_start(link))?.resolved().as_call()
    });
    for link in links.take(LONGEST_CHAIN) {
        let method = link.name().trim_end_matches("_service");
        let (methods, handler) = match (method, &link.arguments()[..]) {
            ("layer" | "route_layer", [layer]) => {
                middleware.push(layer.actor());
                continue;
            }
            ("on", &[filter, handler]) => {
                let words = filter.code().split(|it: char| !it.is_ascii_uppercase());
                (
                    words.filter(|it| METHODS.contains(&it.to_lowercase().as_str())).collect(),
                    handler,
                )
            }
            (_, &[handler]) if METHODS.contains(&method) => (vec![method], handler),
            _ => continue,
        };
        let route = |it| Route::new(call, it, path.to_owned(), handler_of(handler));
        routes.extend(
            methods.into_iter().map(|it| Route { middleware: middleware.clone(), ..route(it) }),
        );
    }
    routes.reverse();
    if routes.is_empty() {
        routes.push(Route::new(call, "ANY", path.to_owned(), chain.actor()));
    }
    routes
}

/// `handler.layer(…)` and `handler.with_state(…)` stand for the handler.
fn handler_of(value: Value) -> Actor {
    std::iter::successors(Some(value), |&it| link(it)).last().unwrap_or(value).actor()
}

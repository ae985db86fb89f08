//! FastAPI, and Starlette beneath it.

use std::collections::BTreeSet;

use super::{
    join,
    python::{VERBS, View, decorated, given, identity, inherit, method, methods, option},
    routers::{Layer, Mount, Routers},
};
use crate::{
    Actor, Found, Framework, Reading, Route, Topic,
    view::{Call, File, Identity, Value},
};

pub(crate) static FASTAPI: Framework = Framework {
    name: "fastapi",
    topic: Topic::Routes,
    languages: &["python"],
    cues: &["FastAPI", "APIRouter", "Starlette"],
    reading: Reading::Joined(read),
};

const APPLICATIONS: &[&str] =
    &["fastapi.FastAPI()", "fastapi.applications.FastAPI()", "starlette.applications.Starlette()"];
const ROUTERS: &[&str] =
    &["fastapi.APIRouter()", "fastapi.routing.APIRouter()", "starlette.routing.Router()"];
const DECORATORS: &[&str] = &["api_route", "middleware", "route", "websocket", "websocket_route"];
/// The methods that take a path and then a view.
const ADDERS: &[&str] =
    &["add_api_route", "add_api_websocket_route", "add_route", "add_websocket_route"];
/// The classes that do so, in a list of routes.
const LISTED: &[&str] = &[
    "fastapi.routing.APIRoute",
    "fastapi.routing.APIWebSocketRoute",
    "starlette.routing.Route",
    "starlette.routing.WebSocketRoute",
];

#[derive(Default)]
struct Reader {
    routers: Routers,
    /// The routers whose own arguments have been read.
    known: BTreeSet<Identity>,
}

fn read(files: &[File], found: &mut Found) {
    let mut reader = Reader::default();
    File::spread(files, |file| reader.read(file) || files.contains(&file));
    reader.routers.finish(join, found);
}

impl Reader {
    /// Whether the file does something to a router.
    fn read(&mut self, file: File) -> bool {
        let mut is_involved = false;
        for (call, view) in decorated(file, |it| VERBS.contains(&it) || DECORATORS.contains(&it)) {
            for router in self.routers_of(call.receiver()) {
                is_involved = true;
                if call.name() == "middleware" {
                    self.add_outermost(router, view.actor.clone());
                } else {
                    self.add_routes(router, call, &view);
                }
            }
        }
        for call in file.calls() {
            let act: fn(&mut Self, Value, Call) = match call.name() {
                "include_router" => Self::include,
                "mount" => Self::mount,
                "add_middleware" => Self::add_middleware,
                name if ADDERS.contains(&name) => Self::add_view,
                _ if call.named("routes").is_some() => {
                    self.routers_of(Some(call.value()));
                    continue;
                }
                _ => continue,
            };
            for router in self.routers_of(call.receiver()) {
                is_involved = true;
                act(self, router, call);
            }
        }
        is_involved
    }

    /// Where the applications and routers that `value` may be are made.
    fn routers_of<'p>(&mut self, value: Option<Value<'p>>) -> Vec<Value<'p>> {
        let application = value.filter(|it| it.name() == Some("router")).and_then(Value::receiver);
        let value = application.filter(|it| it.is(APPLICATIONS)).or(value);
        let mut origins = value.map_or(Vec::new(), Value::origins);
        origins.retain(|it| it.is(APPLICATIONS) || it.is(ROUTERS));
        for &origin in &origins {
            if self.known.insert(identity(origin)) {
                let router = self.routers.at(identity(origin));
                router.is_application = origin.is(APPLICATIONS);
                router.prefix = option(origin, "prefix").map_or(String::new(), Value::text);
                inherit(origin, &mut self.routers);
                self.read_lists(origin);
            }
        }
        origins
    }

    /// Reads the routes and middleware that a router is made with.
    fn read_lists(&mut self, router: Value) {
        for layer in calls_in(router.field("middleware")).filter_map(|it| it.argument(0)) {
            self.routers.at(identity(router)).layers.push(Layer::for_all(layer.actor()));
        }
        for call in calls_in(router.field("routes")) {
            if call.is(LISTED) {
                self.add_view(router, call);
            } else if call.is(&["starlette.routing.Mount"]) {
                self.mount(router, call);
            }
        }
    }

    fn add_middleware(&mut self, router: Value, call: Call) {
        if let Some(class) = call.named("dispatch").or(call.passed(0, "middleware_class")) {
            self.add_outermost(router, class.actor());
        }
    }

    fn add_outermost(&mut self, router: Value, actor: Actor) {
        self.routers.at(identity(router)).layers.insert(0, Layer::for_all(actor));
    }

    fn add_view(&mut self, router: Value, call: Call) {
        if let Some(view) = call.passed(1, "endpoint").or(call.named("route")) {
            self.add_routes(router, call, &View::of(view));
        }
    }

    fn add_routes(&mut self, router: Value, call: Call, view: &View) {
        let Some(path) = call.passed(0, "path").map(Value::text) else { return };
        let class = view.actor.symbol.map(|it| call.file().project.item(it));
        let by_view = |it| (it, view.actor.clone());
        let handlers: Vec<(String, Actor)> = match (call.name(), class.filter(|it| it.is_type())) {
            (verb, _) if VERBS.contains(&verb) => vec![by_view(verb.to_owned())],
            (name, _) if name.to_ascii_lowercase().contains("websocket") => {
                vec![by_view("WS".to_owned())]
            }
            (_, Some(class)) if class.extends(&["starlette.endpoints.HTTPEndpoint"]) => {
                let own = |&verb: &&str| Some((verb.to_owned(), method(class, verb)?.actor()));
                VERBS.iter().filter_map(own).collect()
            }
            (_, class) => {
                let default = if class.is_some() { "ANY" } else { "GET" };
                let listed = given(call.passed(2, "methods")).map(methods);
                listed.unwrap_or(vec![default.to_owned()]).into_iter().map(by_view).collect()
            }
        };
        // Starlette's own routes know nothing of dependencies.
        let is_plain = call.name().ends_with("route") && !call.name().contains("api");
        let needed = if is_plain { Vec::new() } else { dependencies(router, call) };
        let middleware = [needed, view.middleware()].concat();
        for (method, handler) in handlers {
            let route = Route::new(call, &method, path.clone(), handler);
            let route = Route { middleware: middleware.clone(), ..route };
            self.routers.at(identity(router)).routes.push(route);
        }
    }

    fn include(&mut self, router: Value, call: Call) {
        let prefix = given(call.named("prefix")).map_or(String::new(), Value::text);
        for inner in self.routers_of(call.passed(0, "router")) {
            let mount = Mount::new(call, identity(inner), prefix.clone());
            self.routers.at(identity(router)).mounts.push(mount.behind(dependencies(router, call)));
        }
    }

    fn mount(&mut self, router: Value, call: Call) {
        let Some(prefix) = call.passed(0, "path").map(Value::text) else { return };
        let application = call.passed(1, "app");
        let mut inner = self.routers_of(application);
        match application {
            None => {
                if self.known.insert(call.value().identity()) {
                    self.read_lists(call.value());
                }
                inner.push(call.value());
            }
            Some(other) if inner.is_empty() => {
                let route = Route::new(call, "ANY", join(&prefix, "{path:path}"), other.actor());
                self.routers.at(identity(router)).routes.push(route);
            }
            Some(_) => {}
        }
        let mounts = inner.into_iter().map(|it| Mount::new(call, identity(it), prefix.clone()));
        self.routers.at(identity(router)).mounts.extend(mounts);
    }
}

fn calls_in(list: Option<Value<'_>>) -> impl Iterator<Item = Call<'_>> {
    list.into_iter().flat_map(Value::items).filter_map(|it| it.resolved().as_call())
}

/// Those of a router, and then those of one of its calls. They are no layers, as a mounted
/// application does not get them.
fn dependencies(router: Value, call: Call) -> Vec<Actor> {
    let all = calls_in(option(router, "dependencies")).chain(calls_in(call.named("dependencies")));
    all.filter_map(|it| it.passed(0, "dependency")).map(Value::actor).collect()
}

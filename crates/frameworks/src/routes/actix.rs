//! Actix Web.

use super::{
    family::{Family, given_to},
    join,
    routers::{Layer, Mount, Routers},
};
use crate::{
    Actor, Found, Framework, Reading, Route, Topic,
    view::{Call, File, Identity, Item, Value},
};

pub(crate) static ACTIX: Framework = Framework {
    name: "actix",
    topic: Topic::Routes,
    languages: &["rust"],
    cues: &["actix_web"],
    reading: Reading::Joined(read),
};

const METHODS: &[&str] =
    &["connect", "delete", "get", "head", "options", "patch", "post", "put", "trace"];
/// What is made with a path as its argument.
const PREFIXED: &[&str] = &["web.scope()", "web.resource()", "Scope.new()", "Resource.new()"];

const SCOPES: Family = Family {
    modules: &["actix_web."],
    applications: &["App.new()", "App()"],
    routers: &[
        "web.scope()",
        "web.resource()",
        "Scope.new()",
        "Resource.new()",
        "Scope()",
        "web.ServiceConfig()",
    ],
    deriving: &[],
    chained: &[
        "app_data",
        "configure",
        "data",
        "data_factory",
        "default_service",
        "delete",
        "external_resource",
        "get",
        "guard",
        "head",
        "name",
        "patch",
        "post",
        "put",
        "route",
        "service",
        "to",
        "wrap",
        "wrap_fn",
    ],
    lending: &["configure"],
};

fn read(files: &[File], found: &mut Found) {
    let mut routers = Routers::default();
    for file in SCOPES.files(files) {
        for function in file.items().filter(|it| it.is_function()) {
            let routes = declared_routes(function);
            if !routes.is_empty() {
                routers.at(Identity::Held(function.symbol())).routes = routes;
            }
        }
        for call in file.calls() {
            let Some(receiver) = call.receiver().filter(|_| SCOPES.chained.contains(&call.name()))
            else {
                continue;
            };
            for scope in resolve(receiver, &mut routers) {
                register(call, scope, &mut routers);
            }
        }
    }
    routers.finish(join, found);
}

fn resolve(value: Value, routers: &mut Routers) -> Vec<Identity> {
    for origin in SCOPES.origins(value).into_iter().filter(|&it| SCOPES.is(it, PREFIXED)) {
        let path = origin.as_call().and_then(|it| it.argument(0));
        routers.at(origin.identity()).prefix =
            path.into_iter().flat_map(Value::texts).next().unwrap_or_default();
    }
    SCOPES.resolve(value, routers)
}

fn register(call: Call, scope: Identity, routers: &mut Routers) {
    let mount = |it| Mount::new(call, it, String::new());
    let route =
        |method: &str, path, handler: Value| Route::new(call, method, path, handler.actor());
    match (call.name(), &call.arguments()[..]) {
        ("wrap" | "wrap_fn", [layer]) => {
            // The last to be added is the first to run.
            routers.at(scope).layers.insert(0, Layer::for_all(layer.actor()));
        }
        ("configure", &[function]) => {
            routers.at(scope).mounts.extend(given_to(function).map(mount))
        }
        ("service", &[services]) => {
            for service in services.items() {
                let mut inner = resolve(service, routers);
                let handlers = service.origins().into_iter().filter_map(Value::item);
                inner.extend(handlers.map(|it| Identity::Held(it.symbol())));
                routers.at(scope).mounts.extend(inner.into_iter().map(mount));
            }
        }
        ("route", [path @ .., chain]) => {
            let path = path.iter().copied().map(Value::text).collect();
            routers
                .at(scope)
                .routes
                .extend(endpoint(*chain).map(|(method, it)| route(method, path, it)));
        }
        ("to", &[handler]) => routers.at(scope).routes.push(route("ANY", String::new(), handler)),
        (method, &[handler]) if METHODS.contains(&method) => {
            routers.at(scope).routes.push(route(method, String::new(), handler));
        }
        _ => {}
    }
}

/// The method and handler of a chain such as `web::get().guard(…).to(handler)`.
fn endpoint(chain: Value<'_>) -> Option<(&str, Value<'_>)> {
    let links = || std::iter::successors(chain.resolved().as_call(), |it| it.receiver()?.as_call());
    let handler = links().find(|it| matches!(it.name(), "to" | "service"))?.argument(0)?;
    let method = links().find_map(|link| {
        let named = match link.name() {
            "method" => link.argument(0)?.resolved().code().rsplit("::").next()?,
            "guard" => link.argument(0)?.as_call()?.name(),
            name => name,
        };
        METHODS.contains(&named.to_lowercase().as_str()).then_some(named)
    });
    Some((method.unwrap_or("ANY"), handler))
}

/// Those of attributes such as `#[get("/a")]` and `#[route("/a", method = "GET")]`.
fn declared_routes(function: Item) -> Vec<Route> {
    let mut routes = Vec::new();
    let is_own = |name: &str| name.strip_prefix("actix_web.").map(str::to_owned);
    let is_listed =
        function.attributes().any(|it| it.names.iter().any(|it| it == "actix_web.routes"));
    for attribute in function.attributes() {
        let last = || attribute.names.last().cloned().filter(|_| is_listed);
        let name = attribute.names.iter().find_map(|it| is_own(it)).or_else(last);
        let methods = match name.as_deref() {
            Some("route") => attribute.strings("method").collect(),
            Some(method) if METHODS.contains(&method) => vec![method],
            _ => continue,
        };
        let Some(path) = attribute.strings("").next() else { continue };
        let wrap =
            |it: &str| Actor { name: it.split('(').next().unwrap_or(it).to_owned(), symbol: None };
        routes.extend(methods.into_iter().map(|method| Route {
            middleware: attribute.strings("wrap").map(wrap).collect(),
            ..Route::declared(attribute.call, method, path.to_owned(), function)
        }));
    }
    routes
}

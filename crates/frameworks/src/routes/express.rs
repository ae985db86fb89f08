//! Express, with express-ws.

use codefathom_model::{Builtin, Expr};

use super::{
    chains::follow,
    join_loosely,
    routers::{Covers, Layer, Mount, Routers},
};
use crate::{
    Actor, Found, Framework, Place, Reading, Route, SCRIPTS, Topic,
    view::{Call, File, Identity, Value},
};

pub(crate) static EXPRESS: Framework = Framework {
    name: "express",
    topic: Topic::Routes,
    languages: SCRIPTS,
    cues: &["express"],
    reading: Reading::Joined(read),
};

const APPLICATIONS: &[&str] = &["express()", "express.Express()", "express.Application()"];
const ROUTERS: &[&str] = &["express.Router()", "express.IRouter()", "express-promise-router()"];
const METHODS: &[&str] = &["all", "delete", "get", "head", "options", "patch", "post", "put", "ws"];
/// The other methods that give back their receiver.
const CHAINED: &[&str] = &["disable", "enable", "engine", "param", "set", "use"];

/// A router, and the paths that `route(…)` has chosen on it.
struct Target {
    router: Identity,
    is_application: bool,
    paths: Option<Vec<String>>,
}

fn read(files: &[File], found: &mut Found) {
    let mut routers = Routers::default();
    File::spread(files, |file| {
        let mut is_involved = files.contains(&file);
        for call in file.calls() {
            is_involved |= register(call, &mut routers);
        }
        is_involved
    });
    routers.finish(join_loosely, found);
}

/// Whether the call is about a router.
fn register(call: Call, routers: &mut Routers) -> bool {
    let name = call.name();
    let Some(receiver) = call.receiver().filter(|_| name == "use" || METHODS.contains(&name))
    else {
        return hand_over(call, routers);
    };
    let targets = targets(receiver, routers);
    for target in &targets {
        routers.at(target.router).is_application = target.is_application;
        if name == "use" {
            add_layers(call, target.router, routers)
        } else {
            add_routes(call, target, routers)
        }
    }
    !targets.is_empty()
}

/// Notes the routers that `call` passes to the project's own code, and says whether there are any.
fn hand_over(call: Call, routers: &mut Routers) -> bool {
    let is_own = call.callee().target().is_some();
    let named = call.arguments().into_iter().filter(|it| is_own && it.name().is_some());
    let passed = Vec::from_iter(named.flat_map(|it| targets(it, routers)));
    for target in &passed {
        routers.at(target.router).handed_over.push(call.place());
    }
    !passed.is_empty()
}

fn targets(value: Value, routers: &mut Routers) -> Vec<Target> {
    let link = |call: Call, paths: &Option<Vec<String>>| match call.name() {
        "route" => Some(call.argument(0).map(paths_in)),
        name => (METHODS.contains(&name) || CHAINED.contains(&name)).then(|| paths.clone()),
    };
    let found = follow(value, routers, |it| it.is(APPLICATIONS) || it.is(ROUTERS), link);
    let target = |(origin, paths): (Value, _)| Target {
        router: origin.identity(),
        is_application: origin.is(APPLICATIONS),
        paths,
    };
    found.into_iter().map(target).collect()
}

fn add_routes(call: Call, target: &Target, routers: &mut Routers) {
    let mut arguments = call.arguments().into_iter();
    let Some(paths) = target.paths.clone().or_else(|| arguments.next().map(paths_in)) else {
        return;
    };
    let mut middleware: Vec<_> = arguments.flat_map(Value::items).map(Value::actor).collect();
    middleware.retain(|it| !handles_errors(call, it));
    // With a name alone, `get` reads a setting.
    let Some(handler) = middleware.pop() else { return };
    let method = if call.name() == "all" { "ANY" } else { call.name() };
    for path in paths {
        let route = Route::new(call, method, path, handler.clone());
        routers.at(target.router).routes.push(Route { middleware: middleware.clone(), ..route });
    }
}

fn add_layers(call: Call, router: Identity, routers: &mut Routers) {
    let mut arguments = call.arguments();
    let prefixes = match arguments[..] {
        [first, _, ..] if first.may_be_path() => paths_in(arguments.remove(0)),
        _ => vec![String::new()],
    };
    for argument in arguments.into_iter().flat_map(Value::items) {
        let inner = targets(argument, routers);
        let actor = argument.actor();
        for prefix in prefixes.iter().cloned() {
            for mounted in &inner {
                // It comes after the layers of its own call.
                let place = Place { anchor: call.place().anchor + 1, ..call.place() };
                let mount = Mount::at(place, mounted.router, prefix.clone());
                routers.at(router).mounts.push(mount);
            }
            if inner.is_empty() && !handles_errors(call, &actor) {
                routers.at(router).layers.push(Layer {
                    actor: actor.clone(),
                    prefix,
                    covers: Covers::Later(call.place()),
                });
            }
        }
    }
}

/// A regular expression is shown without its delimiters and anchors.
fn paths_in(value: Value) -> Vec<String> {
    let spelled = |path: Value| match path.resolved() {
        written if matches!(written.expr(), Expr::Builtin(Builtin::Pattern, _)) => {
            let source = written.code().rsplit_once('/').map_or("", |it| it.0);
            source.trim_start_matches(['/', '^']).trim_end_matches('$').replace("\\/", "/")
        }
        _ => path.text(),
    };
    value.items().into_iter().map(spelled).collect()
}

/// One with four parameters only runs after an error.
fn handles_errors(call: Call, actor: &Actor) -> bool {
    actor.symbol.is_some_and(|it| call.file().project.item(it).parameters().len() == 4)
}

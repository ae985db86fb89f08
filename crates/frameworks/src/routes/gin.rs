//! Gin.

use super::{
    family::Family,
    go::method_named,
    join,
    routers::{Covers, Layer, Mount, Routers},
};
use crate::{
    Found, Framework, Reading, Route, Topic,
    view::{Call, File, Identity, Value},
};

pub(crate) static GIN: Framework = Framework {
    name: "gin",
    topic: Topic::Routes,
    languages: &["go"],
    cues: &["github.com/gin-gonic/gin"],
    reading: Reading::Joined(read),
};

/// The methods that add to a router and give it back.
const ADDING: &[&str] =
    &["Any", "DELETE", "GET", "HEAD", "Handle", "Match", "OPTIONS", "PATCH", "POST", "PUT", "Use"];

const GROUPS: Family = Family {
    modules: &["github.com/gin-gonic/gin."],
    applications: &["New()", "Default()", "Engine()"],
    routers: &["RouterGroup()", "IRouter()", "IRoutes()"],
    deriving: &["Group"],
    chained: ADDING,
    lending: &[],
};

fn read(files: &[File], found: &mut Found) {
    let mut routers = Routers::default();
    for call in GROUPS.files(files).into_iter().flat_map(File::calls) {
        let is_known = call.name() == "Group" || ADDING.contains(&call.name());
        let Some(receiver) = call.receiver().filter(|_| is_known) else { continue };
        for group in GROUPS.resolve(receiver, &mut routers) {
            register(call, group, &mut routers);
        }
    }
    routers.finish(join, found);
}

fn register(call: Call, group: Identity, routers: &mut Routers) -> Option<()> {
    let (mut arguments, group) = (call.arguments().into_iter(), routers.at(group));
    let methods = match call.name() {
        "Use" => {
            let covers = Covers::Later(call.place());
            let layer = |it: Value| Layer { actor: it.actor(), prefix: String::new(), covers };
            group.layers.extend(arguments.map(layer));
            return Some(());
        }
        "Handle" | "Match" => arguments.next()?.texts().iter().map(|it| method_named(it)).collect(),
        name => vec![name.to_owned()],
    };
    let path = arguments.next()?.text();
    let mut middleware: Vec<_> = arguments.map(Value::actor).collect();
    if call.name() == "Group" {
        group.mounts.push(Mount::new(call, call.value().identity(), path).behind(middleware));
        return Some(());
    }
    let handler = middleware.pop()?;
    for method in methods {
        let route = Route::new(call, &method, path.clone(), handler.clone());
        group.routes.push(Route { middleware: middleware.clone(), ..route });
    }
    Some(())
}

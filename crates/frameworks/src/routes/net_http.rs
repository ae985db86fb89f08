//! Go's `net/http`.

use super::{
    family::Family,
    go::{Wrapped, handler_of, split_pattern},
    join,
    routers::{Mount, Routers},
};
use crate::{
    Found, Framework, Reading, Route, Topic,
    view::{Call, File, Identity},
};

pub(crate) static NET_HTTP: Framework = Framework {
    name: "net/http",
    topic: Topic::Routes,
    languages: &["go"],
    cues: &["HandleFunc", "Handle"],
    reading: Reading::Joined(read),
};

const MUXES: Family = Family {
    modules: &["net/http."],
    applications: &["NewServeMux()", "ServeMux()"],
    routers: &[],
    deriving: &[],
    chained: &[],
    lending: &[],
};

fn read(files: &[File], found: &mut Found) {
    let (mut routers, Some(first)) = (Routers::default(), files.first()) else { return };
    let default_mux = Identity::Held(first.module().symbol());
    routers.at(default_mux).is_application = true;
    let calls = files.iter().flat_map(|it| it.calls());
    for call in calls.filter(|it| matches!(it.name(), "Handle" | "HandleFunc")) {
        let own = ["Handle", "HandleFunc", "DefaultServeMux.Handle", "DefaultServeMux.HandleFunc"];
        let muxes = match call.receiver() {
            _ if MUXES.is(call.callee(), &own) => vec![default_mux],
            Some(receiver) => MUXES.resolve(receiver, &mut routers),
            None => Vec::new(),
        };
        muxes.into_iter().for_each(|mux| register(call, mux, &mut routers));
    }
    routers.finish(join, found);
}

fn register(call: Call, mux: Identity, routers: &mut Routers) {
    let [pattern, handler] = call.arguments()[..] else { return };
    let Wrapped { middleware, stripped, core } = Wrapped::of(handler, &MUXES);
    let inner = MUXES.resolve(core, routers);
    let mount = |&it| Mount::new(call, it, stripped.clone()).behind(middleware.clone());
    routers.at(mux).mounts.extend(inner.iter().map(mount));
    if inner.is_empty() {
        let (method, path) = split_pattern(&pattern.text());
        let route = Route::new(call, &method, path, handler_of(core));
        routers.at(mux).routes.push(Route { middleware, ..route });
    }
}

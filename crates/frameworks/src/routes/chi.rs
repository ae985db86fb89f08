//! chi.

use super::{
    family::{Family, given_to},
    go::{Wrapped, handler_of, method_named, split_pattern},
    join, join_loosely,
    routers::{Layer, Mount, Routers},
};
use crate::{
    Found, Framework, Reading, Route, Topic,
    view::{Call, File, Identity, Value},
};

pub(crate) static CHI: Framework = Framework {
    name: "chi",
    topic: Topic::Routes,
    languages: &["go"],
    cues: &["github.com/go-chi/chi/v5", "github.com/go-chi/chi"],
    reading: Reading::Joined(read),
};

const METHODS: &[&str] =
    &["Connect", "Delete", "Get", "Head", "Options", "Patch", "Post", "Put", "Trace"];
const OTHERS: &[&str] =
    &["Group", "Handle", "HandleFunc", "Method", "MethodFunc", "Mount", "Route", "Use", "With"];

const MUXES: Family = Family {
    modules: &["github.com/go-chi/chi/v5.", "github.com/go-chi/chi."],
    applications: &["NewRouter()", "NewMux()", "Mux()"],
    routers: &["Router()"],
    deriving: &["Group", "Route", "With"],
    chained: &[],
    lending: &[],
};

fn read(files: &[File], found: &mut Found) {
    let mut routers = Routers::default();
    for call in MUXES.files(files).into_iter().flat_map(File::calls) {
        let is_known = METHODS.contains(&call.name()) || OTHERS.contains(&call.name());
        let Some(receiver) = call.receiver().filter(|_| is_known) else { continue };
        for mux in MUXES.resolve(receiver, &mut routers) {
            register(call, mux, &mut routers);
        }
    }
    routers.finish(join_loosely, found);
}

fn register(call: Call, mux: Identity, routers: &mut Routers) {
    let arguments = call.arguments();
    let actors = || arguments.iter().map(|it| it.actor());
    let ((method, path), handler) = match (call.name(), &arguments[..]) {
        ("Use", _) => return routers.at(mux).layers.extend(actors().map(Layer::for_all)),
        ("With", _) => {
            let mount = Mount::new(call, call.value().identity(), String::new());
            return routers.at(mux).mounts.push(mount.behind(actors().collect()));
        }
        ("Group" | "Route", [prefix @ .., function]) => {
            let prefix: String = prefix.iter().copied().map(Value::text).collect();
            let inner = given_to(*function).into_iter().chain([call.value().identity()]);
            let mounts = inner.map(|it| Mount::new(call, it, prefix.clone()));
            return routers.at(mux).mounts.extend(mounts);
        }
        ("Mount", &[prefix, handler]) => {
            let Wrapped { middleware, core, .. } = Wrapped::of(handler, &MUXES);
            let inner = MUXES.resolve(core, routers);
            if !inner.is_empty() {
                let mount = |it| Mount::new(call, it, prefix.text()).behind(middleware.clone());
                return routers.at(mux).mounts.extend(inner.into_iter().map(mount));
            }
            (("ANY".to_owned(), join(&prefix.text(), "*")), handler)
        }
        ("Method" | "MethodFunc", &[method, path, handler]) => {
            ((method_named(&method.text()), path.text()), handler)
        }
        ("Handle" | "HandleFunc", &[pattern, handler]) => (split_pattern(&pattern.text()), handler),
        (method, &[path, handler]) => ((method.to_owned(), path.text()), handler),
        _ => return,
    };
    let Wrapped { middleware, core, .. } = Wrapped::of(handler, &MUXES);
    let route = Route::new(call, &method, path, handler_of(core));
    routers.at(mux).routes.push(Route { middleware, ..route });
}

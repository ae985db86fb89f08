//! Symfony: attributes and annotations, and the routes and imports of its configs in YAML and PHP.
//! Each file is a router, which an import mounts.

mod yaml;

use std::collections::BTreeMap;

use codefathom_model::{DeclKind, Flags};

use super::{
    annotated::endpoints_of,
    join,
    php::{chains, handler, spelled_handler},
    routers::{Mount, Routers},
};
use crate::{
    Found, Framework, Place, Reading, Route, Topic,
    view::{Call, File, Identity, Item, Project, Value},
};

pub(crate) static SYMFONY: Framework = Framework {
    name: "symfony",
    topic: Topic::Routes,
    languages: &["php", "yaml"],
    cues: &[],
    reading: Reading::ByPath(read),
};

const MARKS: &[&str] = &[
    "Symfony.Component.Routing.Attribute.Route",
    "Symfony.Component.Routing.Annotation.Route",
    "Sensio.Bundle.FrameworkExtraBundle.Configuration.Route",
];
const CONFIGURATOR: &str = "Symfony.Component.Routing.Loader.Configurator.RoutingConfigurator()";

#[derive(Default)]
struct Collection<'p> {
    routes: BTreeMap<&'p str, (File<'p>, Vec<Route>)>,
    imports: Vec<Import<'p>>,
}

struct Import<'p> {
    file: File<'p>,
    /// A file, a folder or a pattern, from the folder of the config.
    resource: String,
    prefix: String,
    place: Place,
}

fn read(project: &Project, found: &mut Found) {
    let mut all = Collection::default();
    let files = project.files_with_any(&["Route", "RoutingConfigurator"], &["php"]);
    let marked = files.iter().flat_map(|it| it.items()).filter(|&it| marks(it).next().is_some());
    let mut classes: Vec<_> = marked.filter_map(Item::enclosing_type).collect();
    classes.dedup();
    classes = classes.into_iter().flat_map(Item::descendants).collect();
    classes.sort_by_key(|it| it.symbol());
    classes.dedup();
    for class in
        classes.into_iter().filter(|it| it.kind() == DeclKind::Class && !it.has(Flags::ABSTRACT))
    {
        all.add(class.file(), controller_routes(class));
    }
    files.iter().flat_map(|&it| chains(it, &[CONFIGURATOR])).for_each(|it| _ = all.configure(&it));
    project.files().filter(|&it| is_routing_config(it)).for_each(|it| all.read_config(it));
    all.finish(found);
}

fn marks(item: Item<'_>) -> impl Iterator<Item = Call<'_>> {
    item.decorators().filter(|it| it.is(MARKS))
}

/// A path, or one for each locale.
fn paths(value: Option<Value>) -> Vec<String> {
    let by_locale = value.map(|it| it.resolved().type_arguments()).unwrap_or_default();
    match &by_locale[..] {
        [] => vec![value.map(Value::text).unwrap_or_default()],
        pairs => pairs.iter().skip(1).step_by(2).map(|it| it.text()).collect(),
    }
}

fn or_any(methods: Vec<String>) -> Vec<String> {
    if methods.is_empty() { vec!["ANY".to_owned()] } else { methods }
}

/// A class's mark is the prefix of its methods' routes, or without any the route of `__invoke`.
fn controller_routes(class: Item) -> Vec<Route> {
    let marked = |method| marks(method).map(move |mark| (method, mark));
    let methods = endpoints_of(class, Some).into_iter();
    let (mut shared, mut endpoints) =
        (marks(class).next(), Vec::from_iter(methods.flat_map(|it| marked(it.0))));
    if let Some(invoked) = class.member("__invoke").filter(|_| endpoints.is_empty()) {
        (shared, endpoints) = (None, marks(class).map(|it| (invoked, it)).collect());
    }
    let (prefixes, mut routes) = (paths(shared.and_then(|it| it.passed(0, "path"))), Vec::new());
    for (handler, mark) in endpoints {
        let allowed = shared.into_iter().chain([mark]).filter_map(|it| it.named("methods"));
        let (methods, own) =
            (or_any(allowed.flat_map(Value::texts).collect()), paths(mark.passed(0, "path")));
        // Where both are given by locale, they are taken to be in one order.
        let pairs = prefixes.iter().cycle().zip(own.iter().cycle());
        for (prefix, own) in pairs.take(prefixes.len().max(own.len())) {
            routes.extend(
                methods
                    .iter()
                    .map(|it| Route::declared(mark, it, format!("{prefix}{own}"), handler)),
            );
        }
    }
    routes
}

fn is_routing_config(file: File) -> bool {
    file.language() == "yaml" && ["routes", "routing"].iter().any(|it| file.path().contains(it))
}

impl<'p> Collection<'p> {
    fn add(&mut self, file: File<'p>, routes: Vec<Route>) {
        self.routes.entry(file.path()).or_insert((file, Vec::new())).1.extend(routes);
    }

    /// `$routes->add(…)->controller(…)` or `$routes->import(…)->prefix(…)`.
    fn configure(&mut self, chain: &[Call<'p>]) -> Option<()> {
        let (&first, file) = (chain.first()?, chain.first()?.file());
        let setting = |name| chain.iter().find(|it| it.name() == name)?.argument(0);
        let mut routes = Vec::new();
        match first.name() {
            "import" => {
                let resource = first.argument(0)?;
                let resource =
                    resource.field("path").unwrap_or(resource).text().replace("${__DIR__}", ".");
                let prefix = setting("prefix").map(Value::text).unwrap_or_default();
                self.imports.push(Import { file, resource, prefix, place: first.place() });
            }
            "add" => {
                let action =
                    setting("controller").or_else(|| setting("defaults")?.field("_controller"));
                let (actor, methods) = (handler(action?, ""), setting("methods").map(Value::texts));
                for method in or_any(methods.unwrap_or_default()) {
                    let own = paths(first.passed(1, "path")).into_iter();
                    routes.extend(own.map(|it| Route::new(first, &method, it, actor.clone())));
                }
            }
            _ => return None,
        }
        self.add(file, routes);
        Some(())
    }

    fn read_config(&mut self, file: File<'p>) {
        let mut routes = Vec::new();
        for entry in yaml::entries(file.text()) {
            let place = Place { file: file.id(), span: entry.span, anchor: entry.span.start };
            if let Some(resource) = entry.first(&["resource", "resource.path"]) {
                let prefix = entry.first(&["prefix"]).unwrap_or_default().to_owned();
                self.imports.push(Import { file, resource: resource.to_owned(), prefix, place });
            }
            let Some(action) = entry.first(&["controller", "defaults._controller"]) else {
                continue;
            };
            let handler = spelled_handler(file, "", action);
            let methods = entry.all("methods").flat_map(|it| it.split('|')).map(str::to_owned);
            for method in or_any(methods.collect()) {
                routes.extend(entry.all("path").map(|path| {
                    Route::at(place, file.module(), &method, path.to_owned(), handler.clone())
                }));
            }
        }
        self.add(file, routes);
    }

    fn finish(self, found: &mut Found) {
        let (mut routers, identity) =
            (Routers::default(), |it: File| Identity::Held(it.module().symbol()));
        for Import { file, resource, prefix, place } in self.imports {
            let fixed = resource.split(['*', '{']).next().unwrap_or_default();
            let Some(start) = file.beside(fixed) else { continue };
            let is_inside = |path: &str| {
                path.strip_prefix(&start).is_some_and(|it| it.is_empty() || it.starts_with('/'))
            };
            for (inner, _) in
                self.routes.iter().filter(|it| is_inside(it.0) && it.1.0 != file).map(|it| it.1)
            {
                let mount = Mount::at(place, identity(*inner), prefix.clone());
                routers.at(identity(file)).mounts.push(mount);
            }
        }
        for (file, routes) in self.routes.into_values() {
            let router = routers.at(identity(file));
            (router.routes, router.is_application) = (routes, true);
        }
        routers.finish(join, found);
    }
}

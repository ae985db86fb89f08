//! Laravel. Its router keeps a stack of groups, so a route has the settings of whichever closures
//! and files are being run when it is registered.

use std::collections::{BTreeMap, BTreeSet};

use codefathom_model::{DeclId, ImportKind, ImportTarget, Symbol};

use super::{
    join_loosely,
    php::{Controller, chains, handler, qualified},
};
use crate::{
    Actor, Found, Framework, Reading, Route, Topic,
    view::{Call, File, Item, Value},
};

pub(crate) static LARAVEL: Framework = Framework {
    name: "laravel",
    topic: Topic::Routes,
    languages: &["php"],
    cues: &[
        "Route",
        "Router",
        "Registrar",
        "withRouting",
        "loadRoutesFrom",
        ALIASES[0],
        ALIASES[1],
    ],
    reading: Reading::Joined(read),
};

const ROUTERS: &[&str] = &[
    "Illuminate.Support.Facades.Route",
    "Route",
    "Illuminate.Routing.Router()",
    "Illuminate.Contracts.Routing.Registrar()",
];
const METHODS: &[&str] = &["any", "delete", "get", "options", "patch", "post", "put"];
/// The kernel's tables of middleware by name.
const ALIASES: [&str; 2] = ["middlewareAliases", "routeMiddleware"];
/// A resource's actions, each with its method, whether it is about one item, and its path's end.
const ACTIONS: [(&str, &str, bool, &str); 8] = [
    ("index", "GET", false, ""),
    ("create", "GET", false, "create"),
    ("store", "POST", false, ""),
    ("show", "GET", true, ""),
    ("edit", "GET", true, "edit"),
    ("update", "PUT", true, ""),
    ("update", "PATCH", true, ""),
    ("destroy", "DELETE", true, ""),
];
/// Files that each load the next one twice double the routes at every step.
const MOST_STEPS: usize = 200_000;

/// What a group gives to the routes in it, or a route to itself.
#[derive(Clone, Default)]
struct Settings<'p> {
    prefix: String,
    namespace: String,
    controller: Option<Value<'p>>,
    middleware: Vec<Actor>,
    excluded: Vec<Actor>,
}

impl<'p> Settings<'p> {
    fn set(&mut self, name: &str, value: Value<'p>) {
        match name {
            "prefix" => self.prefix = value.text(),
            "namespace" => self.namespace = value.fixed_text().unwrap_or_default(),
            "controller" => self.controller = Some(value),
            "middleware" => self.middleware.extend(value.items().into_iter().map(middleware)),
            "withoutMiddleware" => self.excluded.extend(value.items().into_iter().map(middleware)),
            _ => {}
        }
    }

    /// Those of the calls in `chain`, and of an array of `options`.
    fn of(chain: &[Call<'p>], options: Option<Value<'p>>) -> Self {
        let mut settings = Self::default();
        for call in chain {
            call.arguments().into_iter().for_each(|it| settings.set(call.name(), it));
        }
        for name in ["prefix", "namespace", "controller", "middleware"] {
            options.and_then(|it| it.field(name)).into_iter().for_each(|it| settings.set(name, it));
        }
        settings
    }

    fn around(&self, inner: &Self) -> Self {
        Self {
            prefix: path(&self.prefix, &inner.prefix),
            namespace: qualified(&self.namespace, &inner.namespace),
            controller: inner.controller.or(self.controller),
            middleware: [&self.middleware[..], &inner.middleware].concat(),
            excluded: [&self.excluded[..], &inner.excluded].concat(),
        }
    }
}

fn path(prefix: &str, rest: &str) -> String {
    join_loosely(prefix, rest.trim_matches('/'))
}

fn middleware(value: Value) -> Actor {
    match (value.item().filter(|it| it.is_type()), value.fixed_text()) {
        (Some(class), _) => {
            Actor { name: class.name().to_owned(), ..Controller::of(value, "").action("handle") }
        }
        (None, Some(name)) => Actor { name, symbol: None },
        (None, None) => value.actor(),
    }
}

/// The routes and groups of each closure, method and file that has some.
#[derive(Default)]
struct Scopes<'p> {
    chains: BTreeMap<Symbol, Vec<Vec<Call<'p>>>>,
    groups: BTreeMap<Symbol, Vec<(Settings<'p>, Symbol)>>,
    /// The scopes that are run as a group.
    entered: BTreeSet<Symbol>,
    /// Those that the framework is told to load.
    loaded: BTreeSet<Symbol>,
    /// The arrays that give names to middleware.
    aliases: Vec<Value<'p>>,
}

fn read(files: &[File], found: &mut Found) {
    let mut scopes = Scopes::default();
    let (mut groups, mut routes) = (Vec::new(), Vec::new());
    for &file in files {
        for chain in chains(file, ROUTERS) {
            match chain.iter().copied().find(|it| it.name() == "group") {
                Some(group) => groups.extend(grouped(&chain, group)),
                None => routes.push(chain),
            }
        }
        for group in file.calls().flat_map(loaded_by) {
            scopes.loaded.insert(group.2.symbol());
            groups.push(group);
        }
        scopes.aliases.extend(aliases_in(file));
    }
    scopes.entered.extend(groups.iter().map(|it| it.2.symbol()));
    let mut including = files.to_vec();
    including.extend(groups.iter().map(|it| it.2.file()));
    for (call, settings, inner) in groups {
        scopes
            .groups
            .entry(scopes.around(call.value().owner()))
            .or_default()
            .push((settings, inner.symbol()));
    }
    scopes.add_includes(including);
    for chain in routes {
        scopes.chains.entry(scopes.around(chain[0].value().owner())).or_default().push(chain);
    }
    scopes.finish(found);
}

/// A call, the settings that it makes, and the closure or file that it runs under them.
type Group<'p> = (Call<'p>, Settings<'p>, Item<'p>);

fn grouped<'p>(chain: &[Call<'p>], group: Call<'p>) -> Vec<Group<'p>> {
    let arguments = group.arguments();
    let settings = Settings::of(chain, arguments.first().copied().filter(|_| arguments.len() > 1));
    arguments.last().map_or(Vec::new(), |&body| run_by(group, &settings, body))
}

/// The route files that an application or a package's provider loads.
fn loaded_by(call: Call<'_>) -> Vec<Group<'_>> {
    let is_laravels =
        || call.callee().library_names().iter().any(|it| it.starts_with("Illuminate."));
    if !matches!(call.name(), "withRouting" | "loadRoutesFrom") || !is_laravels() {
        return Vec::new();
    }
    let group = |name: &str, prefix| {
        let middleware = vec![Actor { name: name.to_owned(), symbol: None }];
        Settings { prefix, middleware, ..Settings::default() }
    };
    let api_prefix = call.named("apiPrefix").map_or("api".to_owned(), Value::text);
    let parts = [
        (call.argument(0), Settings::default()),
        (call.named("web"), group("web", String::new())),
        (call.named("api"), group("api", api_prefix)),
    ];
    parts
        .iter()
        .flat_map(|(body, settings)| Some(run_by(call, settings, (*body)?)))
        .flatten()
        .collect()
}

fn run_by<'p>(call: Call<'p>, settings: &Settings<'p>, body: Value<'p>) -> Vec<Group<'p>> {
    let scope = |it: Value<'p>| {
        it.item().filter(|it| it.is_function()).or_else(|| Some(file_at(it.resolved())?.module()))
    };
    body.items().into_iter().filter_map(scope).map(|it| (call, settings.clone(), it)).collect()
}

/// The file at `__DIR__.'/a.php'` or `base_path('a.php')`.
fn file_at(path: Value<'_>) -> Option<File<'_>> {
    let (own, project) = (path.file(), path.file().project);
    let Some(call) = path.as_call().filter(|it| it.name() == "base_path") else {
        return project.file_at(&own.beside(path.text().strip_prefix("${__DIR__}")?)?);
    };
    let relative = call.argument(0)?.fixed_text()?;
    let mut roots = (0..).map_while(|levels| own.beside(&("../".repeat(levels) + &relative)));
    roots.find_map(|it| project.file_at(&it))
}

fn aliases_in(file: File<'_>) -> impl Iterator<Item = Value<'_>> {
    let names = ["Illuminate.Foundation.Configuration.Middleware().alias"];
    let calls = file.calls().filter(move |it| it.name() == "alias" && it.is(&names));
    let fields = file.items().filter(|it| ALIASES.contains(&it.name()));
    calls.filter_map(|it| it.argument(0)).chain(fields.filter_map(Item::initial))
}

impl<'p> Scopes<'p> {
    /// A closure that is no group is taken to run where it is written.
    fn around(&self, owner: Item) -> Symbol {
        let is_scope = |it: &Item| self.entered.contains(&it.symbol()) || it.decl().is_symbol();
        owner.ancestors().find(is_scope).unwrap_or(owner.file().module()).symbol()
    }

    fn add_includes(&mut self, mut open: Vec<File<'p>>) {
        let mut seen = BTreeSet::new();
        while let Some(file) = open.pop() {
            for link in if seen.insert(file.id()) { &file.links().imports[..] } else { &[] } {
                let import = &file.outline()[link.import];
                if let (ImportTarget::File(to), ImportKind::Include) = (link.target, import.kind) {
                    let (outer, inner) =
                        (self.around(file.item_around(import.span.start)), file.project.file(to));
                    self.groups
                        .entry(outer)
                        .or_default()
                        .push((Settings::default(), inner.module().symbol()));
                    open.push(inner);
                }
            }
        }
    }

    fn finish(self, found: &mut Found) {
        let inner: BTreeSet<_> = self.groups.values().flatten().map(|it| it.1).collect();
        let all: BTreeSet<_> = self.groups.keys().chain(self.chains.keys()).copied().collect();
        // A function at the top is a provider's, but nothing was found to load a file there.
        let is_run = |top: Symbol| top.decl != DeclId::MODULE;
        let mut open: Vec<_> =
            all.difference(&inner).map(|&it| (vec![it], Settings::default(), is_run(it))).collect();
        let mut steps = 0;
        while let Some((way, settings, is_mounted)) = open.pop().filter(|_| steps < MOST_STEPS) {
            let scope = way[way.len() - 1];
            for chain in self.chains.get(&scope).into_iter().flatten() {
                let routes = self.routes_of(chain, &settings).unwrap_or_default();
                steps += routes.len();
                found.routes.extend(routes.into_iter().map(|it| Route { is_mounted, ..it }));
            }
            for (own, inner) in
                self.groups.get(&scope).into_iter().flatten().filter(|it| !way.contains(&it.1))
            {
                let is_mounted = is_mounted || self.loaded.contains(inner);
                open.push(([&way[..], &[*inner]].concat(), settings.around(own), is_mounted));
                steps += way.len();
            }
        }
    }

    fn routes_of(&self, chain: &[Call<'p>], outer: &Settings<'p>) -> Option<Vec<Route>> {
        let (settings, mut routes) = chain.iter().find_map(|&call| {
            let options = call.arguments().pop().filter(|_| call.name() != "view");
            let settings = outer.around(&Settings::of(chain, options));
            let routes = registered(call, chain, &settings)?;
            Some((settings, routes))
        })?;
        let kept = settings.middleware.iter().filter(|it| !settings.excluded.contains(it));
        let middleware: Vec<_> = kept.map(|it| self.resolved(it)).collect();
        routes.iter_mut().for_each(|it| it.middleware.clone_from(&middleware));
        Some(routes)
    }

    /// Middleware that goes by a name, as in `throttle:60`.
    fn resolved(&self, actor: &Actor) -> Actor {
        let name = actor.name.split(':').next().unwrap_or_default();
        let class = self.aliases.iter().find_map(|it| it.field(name));
        Actor {
            symbol: actor.symbol.or_else(|| middleware(class?).symbol),
            name: actor.name.clone(),
        }
    }
}

/// The routes that `call` registers, if it is the link of its chain that does.
fn registered(call: Call, chain: &[Call], settings: &Settings) -> Option<Vec<Route>> {
    let built_in = || Actor { name: format!("Route::{}", call.name()), symbol: None };
    let (methods, own, handler) = match (call.name(), &call.arguments()[..]) {
        ("match", &[methods, own, action]) => {
            (methods.texts(), own.text(), serving(action, settings))
        }
        (method, &[own, action]) if METHODS.contains(&method) => {
            (vec![method.to_owned()], own.text(), serving(action, settings))
        }
        ("fallback", &[action]) => {
            (vec!["GET".to_owned()], "{fallbackPlaceholder}".to_owned(), serving(action, settings))
        }
        ("view", &[own, _, ..]) => (vec!["GET".to_owned()], own.text(), built_in()),
        ("redirect" | "permanentRedirect", &[own, _, ..]) => {
            (vec!["ANY".to_owned()], own.text(), built_in())
        }
        ("resource" | "apiResource", &[name, class, ..]) => {
            return Some(resource(call, chain, [name, class], settings));
        }
        ("resources" | "apiResources", &[table, ..]) => {
            let pairs = table.resolved().type_arguments();
            let each =
                pairs.as_chunks().0.iter().flat_map(|&it| resource(call, chain, it, settings));
            return Some(each.collect());
        }
        _ => return None,
    };
    let path = path(&settings.prefix, &own);
    Some(methods.iter().map(|it| Route::new(call, it, path.clone(), handler.clone())).collect())
}

fn serving(action: Value, settings: &Settings) -> Actor {
    let action = action.field("uses").unwrap_or(action);
    let method = action.fixed_text().filter(|it| !it.contains(['@', '\\']));
    match settings.controller.zip(method) {
        Some((class, method)) => Controller::of(class, &settings.namespace).action(&method),
        None => handler(action, &settings.namespace),
    }
}

fn resource(
    call: Call,
    chain: &[Call],
    [name, class]: [Value; 2],
    settings: &Settings,
) -> Vec<Route> {
    let option = |wanted: &str| {
        let chained = chain.iter().find(|it| it.name() == wanted).map(|it| it.arguments());
        chained.or_else(|| Some(vec![call.arguments().pop()?.field(wanted)?]))
    };
    let [only, except] = ["only", "except"]
        .map(|it| Some(Vec::from_iter(option(it)?.into_iter().flat_map(Value::texts))));
    let is_kept = |action: &str| {
        let is_in = |list: &Vec<String>| list.iter().any(|it| it == action);
        let is_form = call.name().starts_with("api") && matches!(action, "create" | "edit");
        only.as_ref().map_or(!is_form, is_in) && !except.as_ref().is_some_and(is_in)
    };
    let with_parameter = |plural: &str| {
        let chosen = option("parameters").and_then(|it| it.first()?.field(plural)).map(Value::text);
        format!("{plural}/{{{}}}", chosen.unwrap_or_else(|| singular(plural)).replace('-', "_"))
    };

    // In `admin/shops.items`, an item belongs to a shop.
    let name = name.text();
    let (folder, nested) =
        name.trim_matches('/').rsplit_once('/').unwrap_or(("", name.trim_matches('/')));
    let (top, mut owners) = (path(&settings.prefix, folder), Vec::from_iter(nested.split('.')));
    let own = owners.pop().unwrap_or_default();
    let below = owners.into_iter().fold(top.clone(), |outer, it| path(&outer, &with_parameter(it)));
    let all = path(&below, own);
    let one = path(if option("shallow").is_some() { &top } else { &below }, &with_parameter(own));

    let controller = Controller::of(class, &settings.namespace);
    let route = |(action, method, is_one, end): (&str, &str, bool, &str)| {
        Route::new(
            call,
            method,
            path(if is_one { &one } else { &all }, end),
            controller.action(action),
        )
    };
    ACTIONS.into_iter().filter(|it| is_kept(it.0)).map(route).collect()
}

/// By the regular rules of English.
fn singular(plural: &str) -> String {
    const ENDINGS: [(&str, &str); 9] = [
        ("ies", "y"),
        ("sses", "ss"),
        ("tuses", "tus"),
        ("xes", "x"),
        ("ches", "ch"),
        ("shes", "sh"),
        ("ss", "ss"),
        ("us", "us"),
        ("s", ""),
    ];
    let changed =
        ENDINGS.iter().find_map(|(end, new)| Some([plural.strip_suffix(end)?, new].concat()));
    changed.unwrap_or_else(|| plural.to_owned())
}

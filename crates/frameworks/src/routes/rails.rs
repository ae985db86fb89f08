//! Rails, whose routes are nested blocks that name controllers by convention.

use std::collections::hash_map::Entry;

use codefathom_languages::{
    inflection::{camelized, plural, singular, underscored},
    paths,
};
use codefathom_model::{Builtin, Expr, Symbol};
use rustc_hash::FxHashMap;

use super::join_loosely;
use crate::{
    Actor, Found, Framework, Reading, Route, Topic,
    view::{Call, File, Item, Value},
};

pub(crate) static RAILS: Framework = Framework {
    name: "rails",
    topic: Topic::Routes,
    languages: &["ruby"],
    cues: &["draw"],
    reading: Reading::Joined(read),
};

/// Concerns and drawn files may lead to each other, and double the routes at every step.
const MOST_CALLS: usize = 100_000;
const DEEPEST_SCOPE: usize = 32;

/// The actions of a resource: each with its method, whether it is about one, and its own path.
const ACTIONS: [(&str, &str, bool, &str); 8] = [
    ("index", "GET", false, ""),
    ("create", "POST", false, ""),
    ("new", "GET", false, "new"),
    ("edit", "GET", true, "edit"),
    ("show", "GET", true, ""),
    ("update", "PATCH", true, ""),
    ("update", "PUT", true, ""),
    ("destroy", "DELETE", true, ""),
];

/// What the blocks around a call have said.
#[derive(Clone, Default)]
struct Scope {
    path: String,
    /// The path without the resources in it, below which a shallow resource has its members.
    shallow_path: String,
    is_shallow: bool,
    /// The folder of its controllers.
    module: String,
    controller: Option<String>,
    /// The paths of the innermost resource.
    collection: String,
    member: String,
    depth: usize,
}

struct Reader<'p> {
    /// The file that starts drawing.
    start: File<'p>,
    /// The folder of an engine's controllers, if it keeps them apart.
    engine: Option<String>,
    /// The calls that are directly in each block or file.
    calls: FxHashMap<Symbol, Vec<Call<'p>>>,
    concerns: FxHashMap<String, Item<'p>>,
    controllers: FxHashMap<String, Option<(Item<'p>, Vec<Call<'p>>)>>,
    calls_read: usize,
    routes: Vec<Route>,
}

fn read(files: &[File], found: &mut Found) {
    for &file in files.iter().filter(|it| !it.is_test()) {
        for draw in file.calls().filter(|it| it.name() == "draw") {
            let routes =
                draw.receiver().and_then(Value::as_call).filter(|it| it.name() == "routes");
            let (Some(owner), Some(block)) = (routes.and_then(Call::receiver), draw.block()) else {
                continue;
            };
            let engine = owner.code().trim_start_matches(':').strip_suffix("::Engine");
            let mut reader = Reader::new(file, engine.map(folder_of));
            reader.block(block, &Scope::default());
            found.routes.append(&mut reader.routes);
        }
    }
}

impl<'p> Reader<'p> {
    fn new(start: File<'p>, engine: Option<String>) -> Self {
        let (calls, concerns, controllers) = Default::default();
        let mut reader =
            Self { start, engine, calls, concerns, controllers, calls_read: 0, routes: Vec::new() };
        reader.open(start);
        reader
    }

    fn open(&mut self, file: File<'p>) {
        if let Entry::Vacant(unread) = self.calls.entry(file.module().symbol()) {
            unread.insert(Vec::new());
            for call in file.calls() {
                let around = file.item_around(call.value().span().start);
                self.calls.entry(around.symbol()).or_default().push(call);
            }
        }
    }

    fn block(&mut self, block: Item<'p>, scope: &Scope) {
        let scope = Scope { depth: scope.depth + 1, ..scope.clone() };
        for call in self.calls.get(&block.symbol()).cloned().unwrap_or_default() {
            self.calls_read += 1;
            if scope.depth > DEEPEST_SCOPE || self.calls_read > MOST_CALLS {
                return;
            }
            self.call(call, &scope);
        }
    }

    fn call(&mut self, call: Call<'p>, scope: &Scope) {
        let (mut inner, words) = (scope.clone(), words(call));
        let first = words.first().cloned();
        match if call.is_bare() { call.name() } else { "" } {
            "get" | "post" | "put" | "patch" | "delete" | "options" | "match" | "root" => {
                return self.action(call, scope);
            }
            "resource" | "resources" => {
                return words.iter().for_each(|it| self.resource(call, it, scope));
            }
            "mount" => return self.mount(call, scope),
            "concern" => return self.concerns.extend(first.zip(call.block())),
            "concerns" => return self.concerns(call.arguments(), scope),
            "draw" => return self.draw(&first.unwrap_or_default(), scope),
            "namespace" => inner.enter(call, first.clone(), first),
            "scope" => inner.enter(call, Some(words.join("/")), None),
            "controller" => inner.controller = first,
            "shallow" => inner.is_shallow = true,
            place @ ("collection" | "member" | "new") => inner.path = scope.path_on(place),
            _ => {}
        }
        call.block().into_iter().for_each(|it| self.block(it, &inner));
    }

    fn draw(&mut self, name: &str, scope: &Scope) {
        let path = paths::child(self.start.folder(), &format!("routes/{name}.rb"));
        if let Some(file) = self.start.project.file_at(&path) {
            self.open(file);
            self.block(file.module(), scope);
        }
    }

    fn concerns(&mut self, names: impl IntoIterator<Item = Value<'p>>, scope: &Scope) {
        for name in names.into_iter().flat_map(Value::texts) {
            self.concerns.get(&name).copied().into_iter().for_each(|it| self.block(it, scope));
        }
    }

    fn resource(&mut self, call: Call<'p>, name: &str, outer: &Scope) {
        let (is_many, mut scope) = (call.name() == "resources", outer.clone());
        scope.enter_options(call, None);
        let by_name = || if is_many { name.to_owned() } else { plural(name) };
        let controller = option(call, "controller").unwrap_or_else(by_name);
        let own = option(call, "path").unwrap_or_else(|| name.to_owned());
        scope.collection = join_loosely(&outer.path, &own);
        (scope.member, scope.path) = if is_many {
            let base = join_loosely(
                if scope.is_shallow { &outer.shallow_path } else { &outer.path },
                &own,
            );
            let key = option(call, "param").unwrap_or_else(|| "id".to_owned());
            let nested = singular(&option(call, "as").unwrap_or_else(|| name.to_owned()));
            (
                join_loosely(&base, &format!(":{key}")),
                join_loosely(&base, &format!(":{nested}_{key}")),
            )
        } else {
            (scope.collection.clone(), scope.collection.clone())
        };
        for (action, method, is_about_one, end) in ACTIONS {
            if applies(call, action) && (is_many || action != "index") {
                let path =
                    join_loosely(if is_about_one { &scope.member } else { &scope.collection }, end);
                self.add(call, method, path, &scope.full_name(&controller), action);
            }
        }
        scope.controller = Some(controller);
        self.concerns(call.named("concerns"), &scope);
        call.block().into_iter().for_each(|it| self.block(it, &scope));
    }

    /// `get` and its like, in any of the ways in which they can be told what answers.
    fn action(&mut self, call: Call<'p>, scope: &Scope) {
        let (is_root, pair) = (call.name() == "root", first_pair(call));
        let (path, to) = match pair {
            _ if is_root => (String::new(), call.named("to").or(call.argument(0))),
            Some((path, to)) => (path.text(), Some(to)),
            None => (words(call).into_iter().next().unwrap_or_default(), call.named("to")),
        };
        let prefix = option(call, "on").map_or_else(|| scope.path.clone(), |it| scope.path_on(&it));
        let whole = join_loosely(&prefix, &option(call, "path").unwrap_or_else(|| path.clone()));
        let target = target(call, &path, to, scope);
        let mut methods = match call.name() {
            "match" => call.named("via").map(Value::texts).unwrap_or_default(),
            "root" => vec!["get".to_owned()],
            method => vec![method.to_owned()],
        };
        if methods.is_empty() || methods.iter().any(|it| it == "all") {
            methods = vec!["ANY".to_owned()];
        }
        for method in methods {
            match &target {
                Some((controller, action)) => {
                    self.add(call, &method, whole.clone(), controller, action)
                }
                None => {
                    let handler =
                        to.map_or(Actor { name: "?".to_owned(), symbol: None }, Value::actor);
                    self.push(Route::new(call, &method, whole.clone(), handler));
                }
            }
        }
    }

    fn mount(&mut self, call: Call<'p>, scope: &Scope) {
        if let Some((application, at)) = first_pair(call).or(call.argument(0).zip(call.named("at")))
        {
            let path = join_loosely(&join_loosely(&scope.path, &at.text()), "*");
            let symbol = application.target().map(Item::symbol);
            self.push(Route::new(
                call,
                "ANY",
                path,
                Actor { name: application.code().to_owned(), symbol },
            ));
        }
    }

    fn add(&mut self, call: Call<'p>, method: &str, path: String, controller: &str, action: &str) {
        if !self.controllers.contains_key(controller) {
            let in_engine =
                self.engine.as_ref().and_then(|it| self.class(&paths::child(it, controller)));
            let class = in_engine.or_else(|| self.class(controller));
            self.controllers.insert(controller.to_owned(), class.map(|it| (it, callbacks(it))));
        }
        let known = self.controllers[controller].as_ref();
        let symbol = known.and_then(|it| it.0.member(action)).map(Item::symbol);
        let middleware = known.map(|(class, callbacks)| before(action, *class, callbacks));
        let route = Route::new(
            call,
            method,
            path,
            Actor { name: format!("{controller}#{action}"), symbol },
        );
        self.push(Route { middleware: middleware.unwrap_or_default(), ..route });
    }

    fn push(&mut self, route: Route) {
        self.routes.push(Route { is_mounted: self.engine.is_none(), ..route });
    }

    /// The class of the controller `admin/users`, in the application that is nearest.
    fn class(&self, controller: &str) -> Option<Item<'p>> {
        let wanted = format!("{controller}_controller");
        let mut classes = self.start.project.items_called(&camelized(paths::file_name(&wanted)));
        classes.retain(|it| {
            let mut names: Vec<_> =
                it.ancestors().map(Item::name).filter(|it| !it.is_empty()).collect();
            names.reverse();
            it.is_type() && it.file().language() == "ruby" && folder_of(&names.join("::")) == wanted
        });
        classes.into_iter().min_by_key(|it| {
            (it.file().is_test(), std::cmp::Reverse(it.file().nearness(self.start)))
        })
    }
}

impl Scope {
    /// Enters a `scope` or a `namespace`, whose options replace what its name says.
    fn enter(&mut self, call: Call, path: Option<String>, module: Option<String>) {
        let path = option(call, "path").or(path).unwrap_or_default();
        self.path = join_loosely(&self.path, &path);
        let shallow = option(call, "shallow_path").unwrap_or(path);
        self.shallow_path = join_loosely(&self.shallow_path, &shallow);
        self.controller = option(call, "controller").or(self.controller.take());
        self.enter_options(call, module);
    }

    fn enter_options(&mut self, call: Call, module: Option<String>) {
        if let Some(module) = option(call, "module").or(module) {
            self.module = paths::child(&self.module, &module);
        }
        self.is_shallow = call.named("shallow").and_then(Value::boolean).unwrap_or(self.is_shallow);
    }

    /// The path of a resource's `collection`, of a `member`, or of a `new` one.
    fn path_on(&self, place: &str) -> String {
        match place {
            "member" => self.member.clone(),
            "new" => join_loosely(&self.collection, place),
            _ => self.collection.clone(),
        }
    }

    fn full_name(&self, controller: &str) -> String {
        controller
            .strip_prefix('/')
            .map_or_else(|| paths::child(&self.module, controller), str::to_owned)
    }
}

/// The controller and the action of the route that `call` makes for `path`.
fn target(call: Call, path: &str, to: Option<Value>, scope: &Scope) -> Option<(String, String)> {
    let (mut controller, mut action) = (option(call, "controller"), option(call, "action"));
    if let Some(to) = to {
        let text = matches!(to.expr(), Expr::Literal(_) | Expr::Template(_)).then(|| to.text())?;
        match text.split_once('#') {
            Some((before, after)) => {
                (controller, action) = (Some(before.into()), Some(after.into()))
            }
            None if action.is_none() => action = Some(text),
            None => controller = Some(text),
        }
    }
    let plain = path.trim_start_matches('/').trim_end_matches("(.:format)").replace('-', "_");
    if action.is_none() && plain.chars().all(|it| it.is_alphanumeric() || "_/".contains(it)) {
        let (folder, name) = paths::split(&plain);
        controller = controller.or((!folder.is_empty()).then(|| folder.to_owned()));
        action = Some(name.to_owned());
    }
    let controller = controller.filter(|it| !it.is_empty()).or(scope.controller.clone())?;
    Some((scope.full_name(&controller), action?))
}

/// The calls in `class` and its ancestors that put something before actions, or take it away.
fn callbacks(class: Item<'_>) -> Vec<Call<'_>> {
    let of_class = |class: Item<'_>, call: Call<'_>| {
        let name = call.name().trim_start_matches("skip_").trim_start_matches("prepend_");
        let mut around = call.file().item_around(call.value().span().start).ancestors();
        matches!(name, "before_action" | "around_action")
            && around.find(|it| !it.name().is_empty()).map(Item::symbol) == Some(class.symbol())
    };
    // The class's superclass comes last among those above it, and has had its say first.
    let lineage = class.lineage().into_iter().rev();
    lineage.flat_map(|it| it.file().calls().filter(move |&call| of_class(it, call))).collect()
}

/// What runs before `action`.
fn before(action: &str, class: Item, callbacks: &[Call]) -> Vec<Actor> {
    let mut all: Vec<Actor> = Vec::new();
    for &call in callbacks.iter().filter(|&&it| applies(it, action)) {
        let method = |name: String| Actor { symbol: class.member(&name).map(Item::symbol), name };
        let mut actors: Vec<_> = words(call).into_iter().map(method).collect();
        all.retain(|it| actors.iter().all(|new| new.name != it.name));
        actors.extend(call.block().map(|it| Actor { name: call.name().to_owned(), ..it.actor() }));
        match call.name().split('_').next() {
            Some("skip") => {}
            Some("prepend") => _ = all.splice(..0, actors),
            _ => all.extend(actors),
        }
    }
    all
}

/// Whether the `only` and `except` of `call` let `action` through.
fn applies(call: Call, action: &str) -> bool {
    let lists = |name| call.named(name).map(|it| it.texts().iter().any(|it| it == action));
    lists("only").unwrap_or(true) && !lists("except").unwrap_or(false)
}

/// The arguments that have no name, and are neither a block nor a table.
fn words(call: Call) -> Vec<String> {
    let is_word =
        |it: &Value| !matches!(it.expr(), Expr::Decl(_) | Expr::Builtin(Builtin::Dictionary, _));
    call.arguments().into_iter().filter(is_word).map(Value::text).collect()
}

/// The text of an option, which for `nil` is empty.
fn option(call: Call, name: &str) -> Option<String> {
    call.named(name).map(|it| if it.code() == "nil" { String::new() } else { it.text() })
}

/// The two sides of a first argument `a => b`.
fn first_pair(call: Call<'_>) -> Option<(Value<'_>, Value<'_>)> {
    let table =
        call.argument(0).filter(|it| matches!(it.expr(), Expr::Builtin(Builtin::Dictionary, _)))?;
    let items = table.type_arguments();
    items.first().copied().zip(items.get(1).copied())
}

/// `admin/users` for `Admin::Users`.
fn folder_of(constant: &str) -> String {
    Vec::from_iter(constant.split("::").map(underscored)).join("/")
}

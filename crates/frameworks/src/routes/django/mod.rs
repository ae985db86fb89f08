//! Django's URL configurations, with Channels and REST framework.
//!
//! Each variable that holds patterns is a router, and so is each `include`.

mod views;
mod viewsets;

use std::collections::BTreeSet;

use codefathom_model::{Builtin, DeclKind, Expr, Operator};

use super::{
    python::contents,
    routers::{Layer, Mount, Routers},
};
use crate::{
    Actor, Found, Framework, Reading, Topic,
    view::{Call, File, Identity, Item, Value},
};

pub(crate) static DJANGO: Framework = Framework {
    name: "django",
    topic: Topic::Routes,
    languages: &["python"],
    cues: &["urlpatterns", "ROOT_URLCONF", "URLRouter"],
    reading: Reading::Joined(read),
};

const PATHS: &[&str] = &["django.urls.path", "django.urls.conf.path"];
const EXPRESSIONS: &[&str] = &[
    "django.conf.urls.re_path",
    "django.conf.urls.url",
    "django.urls.conf.re_path",
    "django.urls.re_path",
];
const URL_ROUTER: &str = "channels.routing.URLRouter";
const INCLUDES: &[&str] =
    &["django.conf.urls.include", "django.urls.conf.include", "django.urls.include"];
/// These give the patterns of their first argument.
const TRANSPARENT: &[&str] =
    &["list", "rest_framework.urlpatterns.format_suffix_patterns", "tuple"];

struct Reader<'f, 'p> {
    files: &'f [File<'p>],
    routers: Routers,
    /// What is still to be read, each with the router that it adds to.
    open: Vec<(Identity, Value<'p>)>,
    seen: BTreeSet<(Identity, Identity)>,
    known: BTreeSet<Identity>,
}

fn read(files: &[File], found: &mut Found) {
    let (seen, known) = Default::default();
    let mut reader = Reader { files, routers: Routers::default(), open: Vec::new(), seen, known };
    for &file in files {
        file.module().own_member("urlpatterns").map(|it| reader.variable(it));
        let calls = file.calls().filter(|it| it.name() == "URLRouter" && it.is(&[URL_ROUTER]));
        for call in calls {
            reader.routers.at(call.value().identity()).is_application = true;
            reader.open.extend(call.argument(0).map(|it| (call.value().identity(), it)));
        }
    }
    let (tests, others): (Vec<File>, _) = files.iter().partition(|it| it.is_test());
    others.into_iter().chain(tests).for_each(|it| reader.read_settings(it));
    while let Some((router, value)) = reader.open.pop() {
        if reader.seen.insert((router, value.identity())) {
            reader.read_patterns(router, value);
        }
    }
    reader.routers.finish(concatenate, found);
}

/// Django adds no slash of its own, but for the first.
fn concatenate(prefix: &str, path: &str) -> String {
    format!("/{}{path}", prefix.strip_prefix('/').unwrap_or(prefix))
}

impl<'p> Reader<'_, 'p> {
    fn read_settings(&mut self, file: File<'p>) {
        let setting = |name| file.module().own_member(name).map_or(Vec::new(), contents);
        for name in setting("ROOT_URLCONF") {
            let Some(patterns) = self.patterns_named(name) else { continue };
            let root = self.variable(patterns);
            let root = self.routers.at(root);
            root.is_application = true;
            // Of several files of settings, the first with middleware counts.
            if root.layers.is_empty() {
                let listed = setting("MIDDLEWARE").into_iter().flat_map(Value::items);
                root.layers.extend(listed.filter_map(middleware_named).map(Layer::for_all));
            }
        }
    }

    /// The router for a variable, whose contents are read once.
    fn variable(&mut self, list: Item<'p>) -> Identity {
        let id = Identity::Held(list.symbol());
        if self.known.insert(id) {
            self.open.extend(contents(list).into_iter().map(|it| (id, it)));
        }
        id
    }

    /// The `urlpatterns` of the module that a string names; of several, the nearest.
    fn patterns_named(&self, name: Value<'p>) -> Option<Item<'p>> {
        let (dotted, from) = (name.fixed_text()?, name.file().path());
        let shared =
            |it: &&File| it.path().bytes().zip(from.bytes()).take_while(|(a, b)| a == b).count();
        let file = self.files.iter().filter(|it| is_module(**it, &dotted)).max_by_key(shared)?;
        file.module().own_member("urlpatterns")
    }

    fn read_patterns(&mut self, router: Identity, value: Value<'p>) {
        let parts = match value.expr() {
            Expr::Builtin(Builtin::List | Builtin::Tuple, _) => {
                let mut items = value.type_arguments();
                // Patterns may come with the names of their application and namespace.
                if items.get(1).is_some_and(|it| it.fixed_text().is_some()) {
                    items.truncate(1);
                }
                items
            }
            Expr::Spread(inner) => vec![value.part(inner)],
            Expr::Either(left, right) | Expr::Operator { operator: Operator::Add, left, right }
                if value.fixed_text().is_none() =>
            {
                vec![value.part(left), value.part(right)]
            }
            _ => match value.as_call() {
                Some(call) => self.read_call(router, call),
                None => return self.read_name(router, value),
            },
        };
        self.open.extend(parts.into_iter().map(|it| (router, it)));
    }

    fn read_name(&mut self, router: Identity, value: Value<'p>) {
        let holds = |it: &Item| {
            it.kind().is_variable() || matches!(it.kind(), DeclKind::Alias | DeclKind::Getter)
        };
        let list = match value.item().filter(|it| it.is_module()) {
            Some(module) => module.own_member("urlpatterns"),
            None => self.patterns_named(value).or(value.target().filter(holds)),
        };
        let mut inner = Vec::from_iter(list.map(|it| self.variable(it)));
        let owner = value.receiver().filter(|_| value.name() == Some("urls"));
        for origin in owner.map_or(Vec::new(), Value::origins) {
            inner.push(origin.identity());
            if self.known.insert(origin.identity()) {
                viewsets::read_router(origin, &mut self.routers);
            }
        }
        let mounts = inner.into_iter().map(|it| Mount::at(value.place(), it, String::new()));
        self.routers.at(router).mounts.extend(mounts);
    }

    /// Gives what else the call stands for.
    fn read_call(&mut self, router: Identity, call: Call<'p>) -> Vec<Value<'p>> {
        let own = call.value().identity();
        if call.is(PATHS) || call.is(EXPRESSIONS) {
            self.read_pattern(router, call);
        } else if call.is(INCLUDES) || call.is(TRANSPARENT) {
            return Vec::from_iter(call.passed(0, "arg"));
        } else if call.is(&["django.conf.urls.i18n.i18n_patterns"]) {
            if call.named("prefix_default_language").and_then(Value::boolean) == Some(false) {
                return call.arguments();
            }
            self.routers.at(router).mounts.push(Mount::new(call, own, "${language}/".to_owned()));
            self.open.extend(call.arguments().into_iter().map(|it| (own, it)));
        } else if let Some(function) = call.callee().item().filter(|it| it.is_function()) {
            return function.later_values().collect();
        }
        Vec::new()
    }

    fn read_pattern(&mut self, router: Identity, call: Call<'p>) {
        let (Some(path), Some(view)) = (call.passed(0, "route"), call.passed(1, "view")) else {
            return;
        };
        let is_translation = |it: &Call| {
            it.callee().library_names().iter().any(|it| it.starts_with("django.utils.translation."))
        };
        let translated = path.as_call().filter(is_translation).and_then(|it| it.argument(0));
        let mut path = translated.unwrap_or(path).text();
        if call.is(EXPRESSIONS) {
            path =
                path.trim_start_matches('^').trim_end_matches('$').trim_end_matches("\\Z").into();
        }
        let made = view.resolved();
        let is_list = matches!(made.expr(), Expr::Builtin(Builtin::List | Builtin::Tuple, _));
        let inner = if made.as_call().is_some_and(|it| it.is(&[URL_ROUTER])) {
            made.identity()
        } else if is_list
            || view.name() == Some("urls")
            || made.as_call().is_some_and(|it| it.is(INCLUDES))
        {
            self.open.push((call.value().identity(), view));
            call.value().identity()
        } else {
            return self.routers.at(router).routes.extend(views::routes(call, &path, view));
        };
        self.routers.at(router).mounts.push(Mount::new(call, inner, path));
    }
}

/// Whether an import of `dotted` may load `file`.
fn is_module(file: File, dotted: &str) -> bool {
    let path = file.path().trim_end_matches(".py").trim_end_matches("/__init__");
    let has = |root, name| file.project.file_at(&format!("{root}{name}")).is_some();
    path.strip_suffix(&dotted.replace('.', "/")).is_some_and(|root| {
        root.is_empty()
            || root.ends_with('/') && (!has(root, "__init__.py") || has(root, "manage.py"))
    })
}

fn middleware_named(name: Value) -> Option<Actor> {
    let dotted = name.fixed_text()?;
    let (module, class) = dotted.rsplit_once('.')?;
    let mut declared = name.file().project.items_called(class).into_iter();
    let symbol = declared.find(|it| is_module(it.file(), module)).map(Item::symbol);
    Some(Actor { name: class.to_owned(), symbol })
}

//! Fastify, with fastify-plugin and @fastify/autoload.
//!
//! Each plugin's first parameter is a router, which is mounted where the plugin is registered.

use std::collections::BTreeSet;

use codefathom_model::{Builtin, Expr};

use super::{
    chains::follow,
    join_loosely,
    routers::{Layer, Mount, Routers},
};
use crate::{
    Actor, Found, Framework, Reading, Route, SCRIPTS, Topic,
    view::{Call, File, Identity, Item, Value},
};

pub(crate) static FASTIFY: Framework = Framework {
    name: "fastify",
    topic: Topic::Routes,
    languages: SCRIPTS,
    cues: &["fastify", "@fastify/autoload"],
    reading: Reading::Joined(read),
};

const APPLICATIONS: &[&str] = &["fastify()", "fastify.fastify()"];
const INSTANCE: &str = "fastify.FastifyInstance()";
const AUTOLOAD: &[&str] = &["@fastify/autoload", "@fastify/autoload.fastifyAutoload"];
/// These make a plugin share the prefix and the hooks of what registers it.
const SHARING: &[&str] = &["fastify-plugin", "fastify-plugin.fastifyPlugin"];
const METHODS: &[&str] = &["all", "delete", "get", "head", "options", "patch", "post", "put"];
const OTHERS: &[&str] = &["addHook", "register", "route"];
/// The other methods that give back their receiver.
const CHAINED: &[&str] = &["addSchema", "decorate", "setErrorHandler", "withTypeProvider"];
/// The hooks that run before a handler, in order.
const HOOKS: &[&str] = &["onRequest", "preParsing", "preValidation", "preHandler"];

#[derive(Default)]
struct Reader {
    routers: Routers,
    /// The first parameters of the plugins that are known so far.
    plugins: BTreeSet<Identity>,
    /// Each plugin that shares its hooks, after what registers it.
    sharing: Vec<(Identity, Identity)>,
}

struct Plugin<'p> {
    function: Item<'p>,
    shares: bool,
}

fn read(files: &[File], found: &mut Found) {
    let mut reader = Reader::default();
    // A plugin's calls may be met before its registration, so all is read again until none is new.
    loop {
        let known = reader.plugins.len();
        reader = Reader { plugins: reader.plugins, ..Reader::default() };
        let project = files.first().map(|it| it.project);
        let loaded = reader.plugins.iter().filter_map(|it| match it {
            Identity::Held(parameter) => Some(project?.file(parameter.file)),
            Identity::Made(..) => None,
        });
        let mut start: Vec<_> = files.iter().copied().chain(loaded).collect();
        start.sort_by_key(|it| it.id());
        start.dedup();
        File::spread(&start, |file| reader.read(file) || start.contains(&file));
        if reader.plugins.len() == known {
            break;
        }
    }
    for (outer, plugin) in reader.sharing {
        let hooks = std::mem::take(&mut reader.routers.at(plugin).layers);
        reader.routers.at(outer).layers.extend(hooks);
    }
    reader.routers.finish(join_loosely, found);
}

fn registers(call: Call) -> bool {
    METHODS.contains(&call.name()) || OTHERS.contains(&call.name())
}

impl Reader {
    /// Whether the file does something to an instance.
    fn read(&mut self, file: File) -> bool {
        let mut is_involved = false;
        for call in file.calls().filter(|it| registers(*it)) {
            let Some(receiver) = call.receiver() else { continue };
            // fastify-cli makes the instance, and only what is done with it shows that it is one.
            let loads =
                call.name() == "register" && call.argument(0).is_some_and(|it| it.is(AUTOLOAD));
            let mut instances = self.instances(receiver);
            if loads && instances.is_empty() {
                self.plugins.insert(receiver.resolved().identity());
                instances = self.instances(receiver);
            }
            for instance in instances {
                is_involved = true;
                self.routers.at(instance).is_application |= loads;
                match (call.name(), &call.arguments()[..]) {
                    ("register", _) if loads => _ = self.autoload(instance, call),
                    ("register", &[plugin, ..]) => {
                        let Some(plugin) = Plugin::of(plugin) else { continue };
                        let prefix = call.argument(1).and_then(|it| it.field("prefix"));
                        self.register(
                            instance,
                            call,
                            plugin,
                            prefix.map_or(String::new(), Value::text),
                        );
                    }
                    ("addHook", &[name, hook]) if HOOKS.contains(&name.text().as_str()) => {
                        self.routers.at(instance).layers.push(Layer::for_all(hook.actor()));
                    }
                    ("addHook", _) => {}
                    _ => self.routers.at(instance).routes.extend(routes(call).unwrap_or_default()),
                }
            }
        }
        is_involved
    }

    fn instances(&mut self, value: Value) -> Vec<Identity> {
        let is_instance = |it: Value| {
            self.plugins.contains(&it.identity()) || it.is(APPLICATIONS) || it.is(&[INSTANCE])
        };
        let link =
            |call: Call, (): &()| (registers(call) || CHAINED.contains(&call.name())).then_some(());
        let origins = follow(value, &mut self.routers, is_instance, link);
        for (origin, ()) in &origins {
            self.routers.at(origin.identity()).is_application |= origin.is(APPLICATIONS);
        }
        origins.into_iter().map(|it| it.0.identity()).collect()
    }

    fn register(&mut self, outer: Identity, call: Call, plugin: Plugin, prefix: String) {
        let Some(parameter) = plugin.function.parameters().first().copied() else { return };
        let inner = Identity::Held(parameter.symbol());
        self.plugins.insert(inner);
        self.sharing.extend(plugin.shares.then_some((outer, inner)));
        let prefix = if plugin.shares { String::new() } else { prefix };
        self.routers.at(outer).mounts.push(Mount::new(call, inner, prefix));
    }

    /// Registers each file of a folder, with the folders below that as its prefix.
    fn autoload(&mut self, outer: Identity, call: Call) -> Option<()> {
        let (options, project) = (call.argument(1)?, call.file().project);
        let folder = folder_named(options.field("dir")?)?;
        let is_set = |name| options.field(name).and_then(Value::boolean);
        let base = options.field("options").and_then(|it| it.field("prefix")).map(Value::text);
        let below: Vec<_> = project
            .files()
            .filter(|it| SCRIPTS.contains(&it.language()) && !it.is_test())
            .filter_map(|it| {
                let path = it.path().strip_prefix(&folder)?;
                Some((it, path.rsplit_once('/').unwrap_or(("", path))))
            })
            .collect();
        for &(file, (inner, name)) in &below {
            // An index stands for its whole folder.
            let has_index = below.iter().any(|it| it.1.0 == inner && it.1.1.starts_with("index."));
            let is_loaded = !name.starts_with('.') && (!has_index || name.starts_with("index."));
            let Some(plugin) = Plugin::exported_by(file.module()).filter(|_| is_loaded) else {
                continue;
            };
            let prefix = match file.module().own_member("autoPrefix").and_then(Item::initial) {
                Some(own) => own.text(),
                None if is_set("dirNameRoutePrefix") == Some(false) => String::new(),
                None if is_set("routeParams") == Some(true) => {
                    format!("/{inner}").replace("/_", "/:")
                }
                None => inner.to_owned(),
            };
            self.register(
                outer,
                call,
                plugin,
                join_loosely(base.as_deref().unwrap_or(""), &prefix),
            );
        }
        Some(())
    }
}

impl<'p> Plugin<'p> {
    /// The one that `value` is, or that it imports.
    fn of(value: Value<'p>) -> Option<Self> {
        let is_promise = matches!(value.expr(), Expr::Builtin(Builtin::Future, _));
        let value = if is_promise { value.type_arguments().pop()? } else { value };
        match value.item().filter(|it| it.is_module()) {
            Some(module) => Self::exported_by(module),
            None => Self::written(value),
        }
    }

    fn exported_by(module: Item<'p>) -> Option<Self> {
        match module.exported("default")? {
            function if function.is_function() => Some(Self { function, shares: false }),
            other => Self::written(other.initial()?),
        }
    }

    fn written(value: Value<'p>) -> Option<Self> {
        let shared = value.resolved().as_call().filter(|it| it.is(SHARING));
        let function = shared.map_or(Some(value), |it| it.argument(0))?.item()?;
        Some(Self { function, shares: shared.is_some() })
    }
}

/// The folder that `join(here, "a", "b")` names, with a slash after it.
fn folder_named(value: Value) -> Option<String> {
    let call = value.resolved().as_call().filter(|it| it.is(&["path.join", "path.resolve"]))?;
    let arguments = call.arguments();
    let (here, rest) = arguments.split_first()?;
    if !here.code().contains("dirname") {
        return None;
    }
    let rest = rest.iter().map(|it| it.fixed_text()).collect::<Option<Vec<_>>>()?.join("/");
    let folder = call.file().beside(&rest)?;
    Some(if folder.is_empty() { folder } else { folder + "/" })
}

fn routes(call: Call) -> Option<Vec<Route>> {
    let (methods, path, options, handler) = match (call.name(), &call.arguments()[..]) {
        ("route", &[options]) => {
            let path = options.field("url").or_else(|| options.field("path"))?;
            (options.field("method")?.texts(), path, Some(options), options.field("handler")?)
        }
        (method, &[path, options, handler]) => {
            (vec![method.to_owned()], path, Some(options), handler)
        }
        (method, &[path, last]) => {
            let handler = last.field("handler");
            (vec![method.to_owned()], path, handler.map(|_| last), handler.unwrap_or(last))
        }
        _ => return None,
    };
    let option = |name: &str| options?.field(name);
    let hooks = HOOKS.iter().filter_map(|it| option(it)).flat_map(Value::items);
    let middleware: Vec<Actor> = hooks.map(Value::actor).collect();
    let route = |method: String| {
        let method = match &method {
            _ if option("websocket").and_then(Value::boolean) == Some(true) => "WS",
            all if all == "all" || all.contains("${") => "ANY",
            one => one,
        };
        Route {
            middleware: middleware.clone(),
            ..Route::new(call, method, path.text(), handler.actor())
        }
    };
    Some(methods.into_iter().map(route).collect())
}

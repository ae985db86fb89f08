//! Spring MVC and WebFlux controllers, with Spring's WebSocket handlers and STOMP destinations.

use codefathom_model::{DeclKind, Flags};

use super::{annotated::endpoints_of, join};
use crate::{
    Found, Framework, Reading, Route, Topic,
    view::{Call, File, Item, Value},
};

pub(crate) static SPRING: Framework = Framework {
    name: "spring",
    topic: Topic::Routes,
    languages: &["java", "kotlin"],
    cues: &[WEB, MESSAGING, SOCKETS, "org.springframework.messaging.simp.config"],
    reading: Reading::Joined(read),
};

const WEB: &str = "org.springframework.web.bind.annotation";
const MESSAGING: &str = "org.springframework.messaging.handler.annotation";
const SOCKETS: &str = "org.springframework.web.socket.config.annotation";

/// Each annotation's package, its name, and the method that it stands for.
const MAPPINGS: &[(&str, &str, &str)] = &[
    (WEB, "RequestMapping", "ANY"),
    (WEB, "GetMapping", "GET"),
    (WEB, "PostMapping", "POST"),
    (WEB, "PutMapping", "PUT"),
    (WEB, "PatchMapping", "PATCH"),
    (WEB, "DeleteMapping", "DELETE"),
    (MESSAGING, "MessageMapping", "WS"),
    ("org.springframework.messaging.simp.annotation", "SubscribeMapping", "WS"),
];
const CONTROLLERS: &[&str] = &[
    "org.springframework.stereotype.Controller",
    "org.springframework.web.bind.annotation.RestController",
];
const ALIAS_FOR: &[&str] = &["org.springframework.core.annotation.AliasFor"];
const BROKER_PREFIXES: &[&str] = &[
    "org.springframework.messaging.simp.config.MessageBrokerRegistry().setApplicationDestinationPrefixes",
];

/// One of Spring's mapping annotations, perhaps through the project's own.
struct Mapping<'p> {
    /// From the one that is written on the class or method to Spring's.
    chain: Vec<Call<'p>>,
    method: &'static str,
}

fn read(files: &[File], found: &mut Found) {
    let calls = || files.iter().flat_map(|it| it.calls());
    let prefixes = calls()
        .filter(|it| it.name() == "setApplicationDestinationPrefixes" && it.is(BROKER_PREFIXES));
    let mut prefixes: Vec<_> = prefixes.flat_map(Call::arguments).flat_map(Value::texts).collect();
    prefixes.extend(prefixes.is_empty().then(String::new));
    for class in mapped_classes(files) {
        add_controller(class, &prefixes, found);
    }
    calls().for_each(|call| add_sockets(call, found));
}

/// The classes that have or inherit a mapping.
fn mapped_classes<'p>(files: &[File<'p>]) -> Vec<Item<'p>> {
    let (mut files, mut done, mut classes) = (files.to_vec(), 0, Vec::new());
    while let Some(file) = files.get(done).copied() {
        let mapped = file.items().filter(|it| it.decorators().any(|it| Mapping::of(it).is_some()));
        let mut types: Vec<_> = mapped.filter_map(Item::enclosing_type).collect();
        types.dedup_by_key(|it| it.symbol());
        for it in types {
            classes.extend(it.descendants());
            // It may be an annotation, whose users need not import Spring's.
            let users = if it.kind() == DeclKind::Interface { it.users() } else { Vec::new() };
            for user in users {
                files.extend((!files.contains(&user)).then_some(user));
            }
        }
        done += 1;
    }
    classes.retain(|it| it.kind() == DeclKind::Class && !it.has(Flags::ABSTRACT));
    classes.sort_by_key(|it| it.symbol());
    classes.dedup();
    classes
}

fn add_controller(class: Item, destination_prefixes: &[String], found: &mut Found) {
    let annotations = || class.lineage().into_iter().flat_map(Item::decorators);
    let is_mounted = annotations().any(|it| it.composed_of(|it| it.is(CONTROLLERS)).is_some());
    let on_class: Vec<_> = annotations().filter_map(Mapping::of).collect();
    for (handler, mapping) in endpoints_of(class, |it| it.decorators().find_map(Mapping::of)) {
        // What only inherits mappings and is no controller is a client's stand-in, or a test's.
        let annotation = mapping.chain[0];
        if !is_mounted
            && (annotation.value().owner() != handler
                || handler.parent() != Some(class)
                || class.descendants().len() > 1)
        {
            continue;
        }
        let is_message = mapping.method == "WS";
        let outer = on_class.iter().find(|it| (it.method == "WS") == is_message);
        let mut methods = mapping.methods();
        methods.extend(outer.iter().flat_map(|it| it.methods()));
        methods.extend(methods.is_empty().then(|| "ANY".to_owned()));
        let roots = if is_message { destination_prefixes } else { &[String::new()] };
        let prefixes = outer.map_or(vec![String::new()], Mapping::paths);
        for prefix in roots.iter().flat_map(|root| prefixes.iter().map(|it| join(root, it))) {
            for path in mapping.paths() {
                let route = |method: &String| {
                    Route::declared(annotation, method, join(&prefix, &path), handler)
                };
                found.routes.extend(methods.iter().map(|it| Route { is_mounted, ..route(it) }));
            }
        }
    }
}

fn add_sockets(call: Call, found: &mut Found) {
    let registry = match call.name() {
        "addHandler" => "WebSocketHandlerRegistry",
        "addEndpoint" => "StompEndpointRegistry",
        _ => return,
    };
    let start = format!("{SOCKETS}.{registry}().");
    if !call.callee().library_names().iter().any(|it| it.starts_with(&start)) {
        return;
    }
    let mut paths = call.arguments();
    let handler = match paths[..] {
        [_, _, ..] if call.name() == "addHandler" => {
            let handler = paths.remove(0);
            handler.class().map_or_else(|| handler.actor(), Item::actor)
        }
        _ => crate::Actor { name: "STOMP".to_owned(), symbol: None },
    };
    let paths = paths.into_iter().flat_map(Value::texts);
    found.routes.extend(paths.map(|it| Route::new(call, "WS", join("", &it), handler.clone())));
}

impl<'p> Mapping<'p> {
    fn of(annotation: Call<'p>) -> Option<Self> {
        let row = |call: Call| {
            let mut rows = MAPPINGS.iter().filter(|it| it.1 == call.name());
            rows.find(|(package, name, _)| call.is(&[&format!("{package}.{name}")]))
        };
        let chain = annotation.composed_of(|it| row(it).is_some())?;
        Some(Self { method: row(*chain.last()?)?.2, chain })
    }

    fn paths(&self) -> Vec<String> {
        let paths = self.attribute(&["value", "path"]).map_or(Vec::new(), Value::texts);
        if paths.is_empty() { vec![String::new()] } else { paths }
    }

    /// None if it takes all.
    fn methods(&self) -> Vec<String> {
        if self.method != "ANY" {
            return vec![self.method.to_owned()];
        }
        let listed = self.attribute(&["method"]).into_iter().flat_map(Value::items);
        listed.filter_map(Value::name).map(str::to_owned).collect()
    }

    /// The outermost value for the attribute that Spring knows by these names.
    fn attribute(&self, names: &[&str]) -> Option<Value<'p>> {
        let given = |call: Call<'p>, name: &str| {
            call.named(name).or_else(|| call.argument(0).filter(|_| name == "value"))
        };
        let overrides = |element: &Item| match element.decorator(ALIAS_FOR) {
            Some(alias) => {
                let named = alias.passed(0, "attribute").or_else(|| alias.named("value"));
                names.contains(&named.map_or(element.name().to_owned(), Value::text).as_str())
            }
            None => element.name() != "value" && names.contains(&element.name()),
        };
        self.chain.iter().find_map(|&call| match call.callee().target() {
            Some(own) => own.children().filter(overrides).find_map(|it| given(call, it.name())),
            None => names.iter().find_map(|it| given(call, it)),
        })
    }
}

//! NestJS: controllers and gateways.

mod application;

use self::application::Application;
use super::join_loosely;
use crate::{
    Actor, Found, Framework, Reading, Route, SCRIPTS, Topic,
    view::{Call, File, Item, Value},
};

pub(crate) static NEST: Framework = Framework {
    name: "nestjs",
    topic: Topic::Routes,
    languages: SCRIPTS,
    cues: &["Controller", "NestFactory", "WebSocketGateway"],
    reading: Reading::Joined(read),
};

/// Decorators, each with its method.
const METHODS: &[(&str, &str)] = &[
    ("@nestjs/common.All", "ANY"),
    ("@nestjs/common.Delete", "DELETE"),
    ("@nestjs/common.Get", "GET"),
    ("@nestjs/common.Head", "HEAD"),
    ("@nestjs/common.Options", "OPTIONS"),
    ("@nestjs/common.Patch", "PATCH"),
    ("@nestjs/common.Post", "POST"),
    ("@nestjs/common.Put", "PUT"),
    ("@nestjs/common.Sse", "GET"),
];

/// The three ways to add one kind of middleware.
struct Stage {
    decorator: &'static str,
    method: &'static str,
    token: &'static str,
}

/// In the order in which they run.
const STAGES: [Stage; 2] = [
    Stage {
        decorator: "@nestjs/common.UseGuards",
        method: "useGlobalGuards",
        token: "@nestjs/core.APP_GUARD",
    },
    Stage {
        decorator: "@nestjs/common.UseInterceptors",
        method: "useGlobalInterceptors",
        token: "@nestjs/core.APP_INTERCEPTOR",
    },
];

fn read(files: &[File], found: &mut Found) {
    let (applications, unknown) = (Application::all(files), Application::default());
    for class in files.iter().flat_map(|it| it.items()).filter(|it| it.is_type()) {
        if let Some(gateway) = class.decorator(&["@nestjs/websockets.WebSocketGateway"]) {
            read_gateway(class, gateway, found);
        }
        let Some(controller) = class.decorator(&["@nestjs/common.Controller"]) else { continue };
        let mut serving: Vec<_> = applications.iter().filter(|it| it.has(class)).collect();
        let is_mounted = !serving.is_empty();
        if !is_mounted {
            // Modules are often listed in ways that cannot be followed.
            serving.push(if let [only] = &applications[..] { only } else { &unknown });
        }
        for application in serving {
            let routes = class.methods().flat_map(|it| routes(application, class, controller, it));
            found.routes.extend(routes.map(|it| Route { is_mounted, ..it }));
        }
    }
}

fn routes(application: &Application, class: Item, controller: Call, handler: Item) -> Vec<Route> {
    let mapping = handler
        .decorators()
        .find_map(|call| Some((call, METHODS.iter().find(|it| call.is(&[it.0]))?.1)));
    let Some((call, method)) = mapping else { return Vec::new() };
    let texts = |it: Option<Value>| it.map_or(vec![String::new()], Value::texts);
    let options = controller.argument(0);
    let prefixes =
        texts(options.and_then(|it| if it.is_object() { it.field("path") } else { Some(it) }));
    let version = handler.decorator(&["@nestjs/common.Version"]).and_then(|it| it.argument(0));
    let version = version.or_else(|| options?.field("version"));
    let middleware = middleware(application, class, handler);

    let mut routes = Vec::new();
    for prefix in &prefixes {
        for path in texts(call.argument(0)) {
            for path in application.paths(class, version, method, &join_loosely(prefix, &path)) {
                let route = Route::declared(call, method, path, handler);
                routes.push(Route { middleware: middleware.clone(), ..route });
            }
        }
    }
    routes
}

/// A gateway has one route for each message, whose name follows a `#`.
fn read_gateway(class: Item, gateway: Call, found: &mut Found) {
    let option = |name| gateway.arguments().last()?.field(name).map(Value::text);
    let path =
        join_loosely("", &option("namespace").or_else(|| option("path")).unwrap_or_default());
    for handler in class.methods() {
        let Some(call) = handler.decorator(&["@nestjs/websockets.SubscribeMessage"]) else {
            continue;
        };
        let message = call.argument(0).map_or(String::new(), Value::text);
        let middleware = middleware(&Application::default(), class, handler);
        found.routes.push(Route {
            middleware,
            ..Route::declared(call, "WS", format!("{path}#{message}"), handler)
        });
    }
}

fn middleware(application: &Application, class: Item, handler: Item) -> Vec<Actor> {
    let mut all = Vec::new();
    for (stage, global) in STAGES.iter().zip(&application.middleware) {
        all.extend_from_slice(global);
        for carrier in class.lineage().into_iter().rev().chain([handler]) {
            let mut uses: Vec<_> =
                carrier.decorators().filter(|it| it.is(&[stage.decorator])).collect();
            // Decorators are applied from the bottom up.
            uses.reverse();
            all.extend(
                uses.into_iter().flat_map(Call::arguments).flat_map(Value::items).map(Value::actor),
            );
        }
    }
    all
}

//! What Go's routers share: the patterns of `net/http`, and handlers that are wrapped in each other.

use super::family::Family;
use crate::{
    Actor,
    view::{Call, Item, Value},
};

/// The method and path of `[METHOD ][HOST]/PATH`.
pub(super) fn split_pattern(pattern: &str) -> (String, String) {
    let (method, rest) = pattern.split_once([' ', '\t']).unwrap_or(("ANY", pattern));
    let rest = rest.trim_start();
    let start = rest.find(['/', '$']).unwrap_or(0);
    (method_named(method), rest[start..].to_owned())
}

/// The method that a text names. `http.MethodGet` is a library's, so its text is only its code.
pub(super) fn method_named(text: &str) -> String {
    match text.strip_prefix("${") {
        Some(code) => code.trim_end_matches('}').strip_prefix("http.Method").unwrap_or("ANY"),
        None => text,
    }
    .to_owned()
}

/// A handler inside calls that each take one and give another.
pub(super) struct Wrapped<'p> {
    pub middleware: Vec<Actor>,
    /// What `StripPrefix` takes from the path on the way.
    pub stripped: String,
    pub core: Value<'p>,
}

impl<'p> Wrapped<'p> {
    pub fn of(handler: Value<'p>, family: &Family) -> Self {
        const DEEPEST: usize = 32;
        let mut wrapped = Self { middleware: Vec::new(), stripped: String::new(), core: handler };
        for _ in 0..DEEPEST {
            let held = || wrapped.core.target()?.initial()?.as_call();
            let Some(call) = wrapped.core.as_call().or_else(held) else { break };
            let strips = call.is(&["net/http.StripPrefix"]);
            let mut arguments = call.arguments().into_iter();
            let inner =
                if strips { arguments.nth(1) } else { arguments.rfind(|&it| serves(it, family)) };
            let Some(inner) = inner else { break };
            if strips {
                wrapped.stripped.extend(call.argument(0).map(Value::text));
            } else if !call.is(&["net/http.HandlerFunc"]) {
                wrapped.middleware.push(call.callee().actor());
            }
            wrapped.core = inner;
        }
        wrapped
    }
}

/// Whether it is a handler, or is made from one.
fn serves(value: Value, family: &Family) -> bool {
    let is_handler = |it: Value| {
        it.is(&[
            "net/http.Handler()",
            "net/http.HandlerFunc()",
            "net/http.FileServer()",
            "net/http.StripPrefix()",
        ])
    };
    value.origins().into_iter().filter_map(Value::target).any(takes_request)
        || is_handler(value)
        || serving_method(value).is_some()
        || !family.origins(value).is_empty()
        || value.as_call().is_some_and(|it| it.arguments().into_iter().any(|it| serves(it, family)))
}

fn takes_request(function: Item) -> bool {
    let first = function.parameters().first().and_then(|it| it.written_type());
    first.is_some_and(|it| it.is(&["net/http.ResponseWriter"]))
}

/// A function, or the method through which an object serves.
pub(super) fn handler_of(value: Value) -> Actor {
    // Nothing that it is given is a handler, so a call stands for the function that makes one.
    let made = || value.as_call().map_or(value, Call::callee).actor();
    serving_method(value).map_or_else(made, Item::actor)
}

fn serving_method(value: Value<'_>) -> Option<Item<'_>> {
    let class = value.class()?;

    let is_own = |it: &Item| {
        it.parent().is_some_and(|it| it.name() == class.name())
            && it.file().folder() == class.file().folder()
    };
    value.file().project.items_called("ServeHTTP").into_iter().find(is_own)
}

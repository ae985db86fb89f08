//! The patterns that REST framework's routers make for viewsets.

use super::views::Class;
use crate::{
    Route,
    routes::{
        python::{attribute, given, methods},
        routers::Routers,
    },
    view::{Call, File, Value},
};

const ROUTERS: &[&str] =
    &["rest_framework.routers.DefaultRouter()", "rest_framework.routers.SimpleRouter()"];

/// Each with its method, and whether it is about one object.
const ACTIONS: &[(&str, &str, bool)] = &[
    ("list", "GET", false),
    ("create", "POST", false),
    ("retrieve", "GET", true),
    ("update", "PUT", true),
    ("partial_update", "PATCH", true),
    ("destroy", "DELETE", true),
];

/// Adds the routes of what is made at `router`, if that is a router.
pub(super) fn read_router(router: Value, routers: &mut Routers) {
    let class = router.as_call().and_then(|it| it.callee().item());
    // With a table of its own, it makes other patterns.
    if !router.is(ROUTERS) || class.is_some_and(|it| it.member("routes").is_some()) {
        return;
    }
    File::spread(&[router.file()], |file| {
        let calls = file.calls().filter(|it| it.name() == "register");
        let own = calls.filter(|it| it.receiver().is_some_and(|it| it.origins().contains(&router)));
        let routes: Vec<_> = own.filter_map(|it| registered(router, it)).flatten().collect();
        let is_involved = !routes.is_empty() || file == router.file();
        routers.at(router.identity()).routes.extend(routes);
        is_involved
    });
}

fn registered(router: Value, call: Call) -> Option<Vec<Route>> {
    let (prefix, class) = (call.passed(0, "prefix")?.text(), Class::of(call.passed(1, "viewset")?));
    let is_off = |option| router.field(option).and_then(Value::boolean) == Some(false);
    let setting = |name| Some(attribute(class.own()?, name)?.text());
    let key = setting("lookup_url_kwarg").or_else(|| setting("lookup_field"));
    let key = key.as_deref().unwrap_or("pk");
    let lookup = if is_off("use_regex_path") {
        format!("<{}:{key}>", setting("lookup_value_converter").as_deref().unwrap_or("str"))
    } else {
        format!("(?P<{key}>{})", setting("lookup_value_regex").as_deref().unwrap_or("[^/.]+"))
    };
    let path = |is_detail: bool, end: &str| {
        let parts = [prefix.as_str(), if is_detail { &lookup } else { "" }, end];
        let path = Vec::from_iter(parts.into_iter().filter(|it| !it.is_empty())).join("/");
        if path.is_empty() || is_off("trailing_slash") { path } else { path + "/" }
    };

    let standard = ACTIONS.iter();
    let mut routes: Vec<_> = standard
        .filter_map(|&(name, verb, is_detail)| class.route(call, verb, &path(is_detail, ""), name))
        .collect();
    let Some(own) = class.own() else { return Some(routes) };
    let functions = Vec::from_iter(own.methods());
    for function in &functions {
        let Some(action) = function.decorator(&["rest_framework.decorators.action"]) else {
            continue;
        };
        let is_detail = action.passed(1, "detail").and_then(Value::boolean) == Some(true);
        let end = given(action.passed(2, "url_path")).map(Value::text);
        let path = path(is_detail, end.as_deref().unwrap_or(function.name()));
        let verbs = given(action.passed(0, "methods")).map_or(vec!["GET".to_owned()], methods);
        routes.extend(verbs.iter().filter_map(|it| class.route(call, it, &path, function.name())));
        for other in &functions {
            let verbs = other.decorators().filter_map(|it| mapped_verb(it, function.name()));
            routes.extend(verbs.filter_map(|it| class.route(call, it, &path, other.name())));
        }
    }
    Some(routes)
}

/// The `post` of `@action.mapping.post`.
fn mapped_verb<'p>(decorator: Call<'p>, action: &str) -> Option<&'p str> {
    let mapping = decorator.receiver().filter(|it| it.name() == Some("mapping"))?;
    (mapping.receiver()?.name()? == action).then(|| decorator.name())
}

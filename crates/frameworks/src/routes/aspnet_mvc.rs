//! ASP.NET Core's controllers. As in [`super::aspnet`], a name that the project does not declare is
//! taken for the framework's.

use codefathom_model::{DeclKind, Flags};

use super::{annotated::endpoints_of, aspnet::METHODS, join_loosely};
use crate::{
    Found, Framework, Reading, Route, Topic,
    view::{Call, File, Item, Value},
};

pub(crate) static CONTROLLERS: Framework = Framework {
    name: "asp.net",
    topic: Topic::Routes,
    languages: &["csharp"],
    cues: &[MVC, "ControllerBase", "Controller", "ApiControllerAttribute", "RouteAttribute"],
    reading: Reading::Joined(read_controllers),
};

const MVC: &str = "Microsoft.AspNetCore.Mvc";
/// The older framework has the same names and other rules.
const CLASSIC: &[&str] = &["System.Web.Mvc", "System.Web.Http"];

fn read_controllers(files: &[File], found: &mut Found) {
    let classes = files.iter().flat_map(|it| it.items()).filter(|it| it.kind() == DeclKind::Class);
    let mut controllers: Vec<_> =
        classes.filter(|&it| is_controller(it)).flat_map(Item::descendants).collect();
    controllers.retain(|it| {
        let is_classic = it.lineage().iter().any(|it| it.file().has_any(CLASSIC));
        it.has(Flags::EXPORTED)
            && !it.has(Flags::ABSTRACT)
            && !is_classic
            && attribute(*it, "NonController").is_none()
    });
    controllers.sort_by_key(|it| it.symbol());
    controllers.dedup();
    let conventions = files.first().map_or(Vec::new(), |&it| conventional_patterns(it));
    controllers.into_iter().for_each(|it| add_controller(it, &conventions, found));
}

fn is_controller(class: Item) -> bool {
    let is_base = |base: Value| {
        ["Controller", "ControllerBase"].iter().any(|it| base.is(&[it, &format!("{MVC}.{it}")]))
    };
    class.bases().any(is_base)
        || ["ApiController", "Controller"].iter().any(|it| attribute(class, it).is_some())
        || (class.name().ends_with("Controller") && attribute(class, "Route").is_some())
}

/// The patterns that serve the actions which have no route of their own.
fn conventional_patterns(any: File) -> Vec<String> {
    let files = any
        .project
        .files_with_any(&["MapControllerRoute", "MapDefaultControllerRoute"], &["csharp"]);
    let patterns = files.into_iter().flat_map(File::calls).filter_map(|call| match call.name() {
        "MapDefaultControllerRoute" => Some("{controller}/{action}/{id?}".to_owned()),
        "MapControllerRoute" => Some(call.passed(1, "pattern")?.text()),
        _ => None,
    });
    patterns.filter(|it| it.contains("{controller") && it.contains("{action")).collect()
}

fn add_controller(class: Item, conventions: &[String], found: &mut Found) {
    let lineage = class.lineage();
    let templates =
        |it: &Item| Vec::from_iter(mappings(*it).into_iter().filter_map(|it| it.template));
    let prefixes = lineage.iter().map(templates).find(|it| !it.is_empty()).unwrap_or_default();
    let area = lineage.iter().find_map(|&it| attribute(it, "Area")?.argument(0)).map(Value::text);
    let is_action = |it: &Item| {
        it.kind() == DeclKind::Method
            && it.has(Flags::EXPORTED)
            && !it.has(Flags::STATIC)
            && it.parent().is_some_and(|it| it.kind() == DeclKind::Class)
            && attribute(*it, "NonAction").is_none()
            && !["Dispose", "OnActionExecut"].iter().any(|name| it.name().starts_with(name))
    };
    for (action, _) in endpoints_of(class, Some).into_iter().filter(|it| is_action(&it.0)) {
        let name = attribute(action, "ActionName").and_then(|it| it.argument(0)).map(Value::text);
        let tokens = [
            ("controller", class.name().trim_end_matches("Controller")),
            ("action", name.as_deref().unwrap_or(action.name().trim_end_matches("Async"))),
            ("area", area.as_deref().unwrap_or_default()),
        ];
        for Mapping { attribute, methods, template } in selectors(action) {
            let paths = match (template, &prefixes[..]) {
                (Some(own), _) if own.starts_with(['/', '~']) || prefixes.is_empty() => {
                    vec![own.trim_start_matches('~').to_owned()]
                }
                (None, []) => conventions
                    .iter()
                    .filter(|it| it.contains("{area") == area.is_some())
                    .map(|it| as_tokens(it))
                    .collect(),
                (own, _) => prefixes
                    .iter()
                    .map(|it| {
                        join_loosely(it.trim_start_matches('~'), own.as_deref().unwrap_or_default())
                    })
                    .collect(),
            };
            for path in paths {
                let path = tokens.iter().fold(join_loosely("", &path), |path, (token, value)| {
                    replace_token(&path, token, value)
                });
                let place = attribute.map_or(action.place(), Call::place);
                let route = |it: &String| Route::at(place, class, it, path.clone(), action.actor());
                found.routes.extend(methods.iter().map(route));
            }
        }
    }
}

/// What one attribute says of a route.
struct Mapping<'p> {
    attribute: Option<Call<'p>>,
    methods: Vec<String>,
    template: Option<String>,
}

/// The ways to an action. A method without a template goes to each `[Route]`, or else stands alone.
fn selectors(action: Item<'_>) -> Vec<Mapping<'_>> {
    let all =
        action.lineage().into_iter().map(mappings).find(|it| !it.is_empty()).unwrap_or_default();
    let (mut routed, bare): (Vec<_>, Vec<_>) =
        all.into_iter().partition(|it| it.template.is_some());
    let mut shared: Vec<_> = bare.iter().flat_map(|it| it.methods.clone()).collect();
    shared.extend(shared.is_empty().then(|| "ANY".to_owned()));
    if routed.iter().all(|it| !it.methods.is_empty()) && (routed.is_empty() || !bare.is_empty()) {
        routed.push(Mapping {
            attribute: bare.first().and_then(|it| it.attribute),
            methods: Vec::new(),
            template: None,
        });
    }
    routed
        .iter_mut()
        .filter(|it| it.methods.is_empty())
        .for_each(|it| it.methods.clone_from(&shared));
    routed
}

fn mappings(item: Item<'_>) -> Vec<Mapping<'_>> {
    let mapping = |call| {
        let template = || Call::passed(call, 0, "template");
        let (methods, template) = match attribute_name(call)? {
            "Route" => (Vec::new(), template()),
            "AcceptVerbs" => {
                (call.arguments().into_iter().flat_map(Value::texts).collect(), call.named("Route"))
            }
            name => (
                vec![name.strip_prefix("Http").filter(|it| METHODS.contains(it))?.to_owned()],
                template(),
            ),
        };
        Some(Mapping { attribute: Some(call), methods, template: template.map(Value::text) })
    };
    item.decorators().filter_map(mapping).collect()
}

fn attribute<'p>(item: Item<'p>, name: &str) -> Option<Call<'p>> {
    item.decorators().find(|&it| attribute_name(it) == Some(name))
}

/// Its short name, if it may be MVC's.
fn attribute_name(attribute: Call<'_>) -> Option<&str> {
    let name = attribute.name();
    attribute.is(&[name, &format!("{MVC}.{name}")]).then(|| name.trim_end_matches("Attribute"))
}

/// `{controller=Home}` as `[controller]`, and so on.
fn as_tokens(pattern: &str) -> String {
    let part =
        |part: &str| match part.strip_prefix('{').and_then(|it| it.split(['=', ':', '}']).next()) {
            Some(name @ ("controller" | "action" | "area")) => format!("[{name}]"),
            _ => part.to_owned(),
        };
    Vec::from_iter(pattern.split('/').map(part)).join("/")
}

/// A token may be written in any case.
fn replace_token(path: &str, token: &str, value: &str) -> String {
    match path.to_ascii_lowercase().find(&format!("[{token}]")) {
        Some(start) => format!("{}{value}{}", &path[..start], &path[start + token.len() + 2..]),
        None => path.to_owned(),
    }
}

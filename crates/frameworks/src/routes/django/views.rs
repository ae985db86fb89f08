//! The methods that a Django view takes, and what answers each.

use crate::{
    Actor, Route,
    routes::python::{VERBS, View, attribute, method, methods, middleware},
    view::{Call, Item, Value},
};

const LIBRARIES: &[&str] = &["django.", "rest_framework."];

/// The handlers that those libraries' classes bring, by the class's name.
const INHERITED: &[(&str, &str)] = &[
    ("View APIView GenericAPIView ViewSet GenericViewSet", ""),
    ("TemplateView ListView DetailView BaseListView BaseDetailView", "get"),
    ("ArchiveIndexView YearArchiveView MonthArchiveView WeekArchiveView", "get"),
    ("DayArchiveView TodayArchiveView DateDetailView JavaScriptCatalog JSONCatalog", "get"),
    ("PasswordChangeDoneView PasswordResetDoneView PasswordResetCompleteView", "get"),
    ("FormView CreateView UpdateView ProcessFormView", "get post"),
    ("BaseFormView BaseCreateView BaseUpdateView", "get post"),
    ("LoginView PasswordChangeView PasswordResetView PasswordResetConfirmView", "get post"),
    ("DeleteView BaseDeleteView", "get post delete"),
    ("LogoutView CreateAPIView ObtainAuthToken", "post"),
    ("ListAPIView RetrieveAPIView", "get"),
    ("ListCreateAPIView", "get post"),
    ("UpdateAPIView", "put patch"),
    ("DestroyAPIView", "delete"),
    ("RetrieveUpdateAPIView", "get put patch"),
    ("RetrieveDestroyAPIView", "get delete"),
    ("RetrieveUpdateDestroyAPIView", "get put patch delete"),
    ("ModelViewSet", "list create retrieve update partial_update destroy"),
    ("ReadOnlyModelViewSet", "list retrieve"),
    ("ListModelMixin", "list"),
    ("CreateModelMixin", "create"),
    ("RetrieveModelMixin", "retrieve"),
    ("UpdateModelMixin", "update partial_update"),
    ("DestroyModelMixin", "destroy"),
];

/// A class-based view.
pub(super) struct Class<'p> {
    own: Option<Item<'p>>,
    actor: Actor,
    inherited: Vec<&'static str>,
    /// Whether a class above it is not known here, and so may answer other methods.
    is_open: bool,
}

/// The routes of one pattern.
pub(super) fn routes(call: Call, path: &str, view: Value) -> Vec<Route> {
    let view = View::of(view);
    let route = |method: &str, handler| Route::new(call, method, path.to_owned(), handler);
    let mut routes = if let Some((_, consumer)) = view.made_by("as_asgi") {
        let http = ["channels.generic.http.AsyncHttpConsumer"];
        let is_http = consumer.item().is_some_and(|it| it.extends(&http));
        vec![route(if is_http { "ANY" } else { "WS" }, consumer.actor())]
    } else if let Some((made, class)) = view.made_by("as_view") {
        let (class, actions) = (Class::of(class), made.passed(0, "actions"));
        let action = |verb: &str| match actions {
            Some(actions) => actions.field(verb)?.fixed_text(),
            None => Some(verb.to_owned()),
        };
        let served = VERBS.iter().filter_map(|it| class.route(call, it, path, &action(it)?));
        let mut routes: Vec<_> = served.collect();
        if routes.is_empty() || class.is_open && actions.is_none() {
            let handler = class.own.and_then(|it| method(it, "dispatch"));
            let handler = handler.map_or(class.actor.clone(), Item::actor);
            routes.push(Route { middleware: class.middleware(""), ..route("ANY", handler) });
        }
        routes
    } else {
        vec![route("ANY", view.actor.clone())]
    };
    if let Some(allowed) = view.wrappers.iter().find_map(|it| methods_allowed_by(*it)) {
        let only = |method: &String| {
            let route = routes.iter().find(|it| it.method == *method || it.method == "ANY")?;
            Some(Route { method: method.clone(), ..route.clone() })
        };
        routes = allowed.iter().filter_map(only).collect();
    }
    routes.iter_mut().for_each(|it| _ = it.middleware.splice(..0, view.middleware()));
    routes
}

fn methods_allowed_by(decorator: Call) -> Option<Vec<String>> {
    let only = |names: &[&str]| names.iter().map(|&it| it.to_owned()).collect();
    decorator.callee().library_names().iter().find_map(|name| {
        match name.strip_prefix("django.views.decorators.http.").unwrap_or(name) {
            "require_GET" => Some(only(&["GET"])),
            "require_POST" => Some(only(&["POST"])),
            "require_safe" => Some(only(&["GET", "HEAD"])),
            "require_http_methods" => decorator.passed(0, "request_method_list").map(methods),
            "rest_framework.decorators.api_view" => {
                Some(decorator.passed(0, "http_method_names").map_or(only(&["GET"]), methods))
            }
            _ => None,
        }
    })
}

impl<'p> Class<'p> {
    pub fn of(written: Value<'p>) -> Self {
        let own = written.item().filter(|it| it.is_type());
        let mut bases = match own {
            Some(own) => own.all_bases().collect(),
            None => vec![written],
        };
        bases.retain(|it| it.item().is_none());
        let (mut inherited, mut is_open) = (Vec::new(), false);
        for base in bases {
            let names = base.library_names();
            let mut known =
                names.iter().filter(|it| LIBRARIES.iter().any(|own| it.starts_with(own)));
            let handlers = known.find_map(|name| {
                let name = name.rsplit('.').next()?;
                INHERITED.iter().find(|it| it.0.split(' ').any(|it| it == name))
            });
            inherited.extend(handlers.iter().flat_map(|it| it.1.split_whitespace()));
            is_open |= handlers.is_none() && base.name().is_some_and(|it| it.ends_with("View"));
        }
        Self { own, actor: written.actor(), inherited, is_open }
    }

    pub fn own(&self) -> Option<Item<'p>> {
        self.own
    }

    /// The route on which the method called `name` answers `verb`, if the class has it.
    pub fn route(&self, call: Call, verb: &str, path: &str, name: &str) -> Option<Route> {
        let allowed = self.own.and_then(|it| attribute(it, "http_method_names")).map(methods);
        let is_it = |it: &String| it.eq_ignore_ascii_case(verb) || it == "ANY";
        if allowed.is_some_and(|all| !all.iter().any(is_it)) {
            return None;
        }
        let own = self.own.and_then(|it| method(it, name)).map(Item::actor);
        let handler = own.or_else(|| self.inherited.contains(&name).then(|| self.actor.clone()))?;
        let route = Route::new(call, verb, path.to_owned(), handler);
        Some(Route { middleware: self.middleware(name), ..route })
    }

    /// What runs before the method called `name`.
    fn middleware(&self, name: &str) -> Vec<Actor> {
        let Some(class) = self.own else { return Vec::new() };
        let around = |name: &str| {
            let is_for_it = |it: &Call| it.passed(1, "name").is_some_and(|it| it.text() == name);
            let outer = class.lineage().into_iter().flat_map(Item::decorators).filter(is_for_it);
            let inner = method(class, name).into_iter().flat_map(Item::decorators);
            // `@action.mapping.post` only chooses a method.
            let inner = inner.filter(|it| it.receiver().and_then(Value::name) != Some("mapping"));
            middleware(outer.chain(inner))
        };
        let is_guard = |it: &Value| {
            it.library_names().iter().any(|it| it.starts_with("django.contrib.auth.mixins."))
        };
        let mixins = class.all_bases().filter(is_guard);
        let mut decorators = method(class, name).into_iter().flat_map(Item::decorators);
        let checks = decorators.find_map(|it| it.named("permission_classes"));
        let checks = checks.or_else(|| attribute(class, "permission_classes"));
        let guards = mixins.chain(checks.into_iter().flat_map(Value::items)).map(Value::actor);
        [around("dispatch"), guards.collect(), around(name)].concat()
    }
}

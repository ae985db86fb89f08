//! What Python's web frameworks share: views that are decorated or wrapped, and lists that grow.

use codefathom_model::{Expr, Flags, Role};

use super::routers::{Mount, Routers};
use crate::{
    Actor,
    view::{Call, File, Identity, Item, Value},
};

/// What a class-based view calls its handlers.
pub(super) const VERBS: &[&str] =
    &["delete", "get", "head", "options", "patch", "post", "put", "trace"];

/// Decorators from these describe a view or choose its methods, and do no work before it.
const NO_MIDDLEWARE: &[&str] = &[
    "classmethod",
    "django.views.decorators.http.require_",
    "drf_spectacular.",
    "drf_yasg.",
    "fastapi.",
    "flasgger.",
    "flask.Blueprint()",
    "flask.Flask()",
    "functools.",
    "quart.Blueprint()",
    "quart.Quart()",
    "rest_framework.decorators.",
    "starlette.applications.",
    "staticmethod",
    "typing.",
];

/// What is given to a framework to answer requests.
pub(super) struct View<'p> {
    /// Without its wrappers, if it is not declared in place.
    pub core: Option<Value<'p>>,
    pub actor: Actor,
    /// The calls and decorators around it, outermost first.
    pub wrappers: Vec<Call<'p>>,
}

impl<'p> View<'p> {
    pub fn of(value: Value<'p>) -> Self {
        let (mut wrappers, core) = unwrapped(value).unwrap_or((Vec::new(), value));
        let function = core.target().filter(|it| it.is_function());
        wrappers.extend(function.into_iter().flat_map(Item::decorators));
        Self { core: Some(core), actor: core.actor(), wrappers }
    }

    /// The call of `as_view` or its like that it is, and the class that this is called on.
    pub fn made_by(&self, name: &str) -> Option<(Call<'p>, Value<'p>)> {
        let call = self.core?.as_call().filter(|it| it.name() == name)?;
        Some((call, call.receiver()?))
    }

    pub fn middleware(&self) -> Vec<Actor> {
        middleware(self.wrappers.iter().copied())
    }
}

/// The calls around a function of the project or a view class, and that itself.
fn unwrapped(mut value: Value) -> Option<(Vec<Call>, Value)> {
    const DEEPEST: usize = 16;
    let mut wrappers = Vec::new();
    for _ in 0..DEEPEST {
        match (value.as_call(), value.target()) {
            (Some(call), _) if matches!(call.name(), "as_view" | "as_asgi") => {
                return Some((wrappers, value));
            }
            (Some(call), _) => {
                // `cache(60)(view)` is `@cache(60)`, and `guard(view)` is `@guard`.
                wrappers.push(call.callee().as_call().unwrap_or(call));
                value = call.argument(0)?;
            }
            (_, Some(function)) if function.is_function() => return Some((wrappers, value)),
            (_, variable) => [value] = variable?.values().try_into().ok()?,
        }
    }
    None
}

/// Those of some decorators that do work before a view.
pub(super) fn middleware<'p>(decorators: impl Iterator<Item = Call<'p>>) -> Vec<Actor> {
    let applied = decorators.flat_map(|it| match it.argument(0) {
        Some(inner) if it.is(&["django.utils.decorators.method_decorator"]) => {
            inner.items().into_iter().map(|it| it.as_call().map_or(it, Call::callee)).collect()
        }
        Some(checks) if it.is(&["rest_framework.decorators.permission_classes"]) => checks.items(),
        _ => vec![it.callee()],
    });
    let does_work = |it: &Value| {
        let names = it.library_names();
        !names.iter().any(|name| NO_MIDDLEWARE.iter().any(|it| name.starts_with(it)))
    };
    applied.filter(does_work).map(Value::actor).collect()
}

/// Each use of a decorator whose name is wanted, by `@` or by a call, and the view that it is given.
pub(super) fn decorated<'p>(
    file: File<'p>,
    is_wanted: impl Fn(&str) -> bool,
) -> Vec<(Call<'p>, View<'p>)> {
    let mut found = Vec::new();
    for item in file.items().filter(|it| it.is_function() || it.is_type()) {
        for (position, call) in item.decorators().enumerate().filter(|it| is_wanted(it.1.name())) {
            // Those above it wrap the name, and not what was registered.
            let wrappers = item.decorators().skip(position + 1).collect();
            found.push((call, View { core: None, actor: item.actor(), wrappers }));
        }
    }
    for call in file.calls() {
        let decorator = call.callee().as_call().filter(|it| is_wanted(it.name()));
        found.extend(decorator.zip(call.argument(0).map(View::of)));
    }
    found
}

/// The methods that a list names, in capitals. One that is computed may be any.
pub(super) fn methods(list: Value) -> Vec<String> {
    let named = |it: Value| {
        let constant = it.library_names().pop();
        let constant = constant.and_then(|it| Some(it.strip_prefix("http.HTTPMethod.")?.into()));
        Some(it.fixed_text().or(constant)?.to_ascii_uppercase())
    };
    let all: Option<_> = list.items().into_iter().map(named).collect();
    all.unwrap_or_else(|| vec!["ANY".to_owned()])
}

/// What a router is known by. The `self` of a subclass stands for that class.
pub(super) fn identity(router: Value) -> Identity {
    let receiver = router.target().filter(|it| it.has(Flags::RECEIVER));
    let class = receiver.and_then(Item::enclosing_type);
    class.map_or(router.identity(), |it| Identity::Held(it.symbol()))
}

/// The project's classes that `router` is made from.
fn classes(router: Value) -> Vec<Item> {
    let class = router.as_call().and_then(|it| it.callee().item());
    class.filter(|it| it.is_type()).map_or(Vec::new(), Item::lineage)
}

/// Gives a router the routes that its classes add to `self`.
pub(super) fn inherit(router: Value, routers: &mut Routers) {
    let Some(call) = router.as_call() else { return };
    let mount = |class: Item| Mount::new(call, Identity::Held(class.symbol()), String::new());
    routers.at(router.identity()).mounts.extend(classes(router).into_iter().map(mount));
}

/// The argument `name` that a router is made with, or that its class passes up.
pub(super) fn option<'p>(router: Value<'p>, name: &str) -> Option<Value<'p>> {
    let passed_up = |class: Item<'p>| {
        let own = class.own_member("__init__")?;
        let mut calls = class.file().calls().filter(|it| it.name() == "__init__");
        calls.find(|it| it.value().owner() == own)?.named(name)
    };
    given(router.field(name).or_else(|| classes(router).into_iter().find_map(passed_up)))
}

/// An argument that is not `None`.
pub(super) fn given(argument: Option<Value>) -> Option<Value> {
    argument.filter(|it| it.resolved().code() != "None")
}

/// The value that a class has for `name`, itself or from one above it in the project.
pub(super) fn attribute<'p>(class: Item<'p>, name: &str) -> Option<Value<'p>> {
    given(class.member(name).filter(|it| !it.is_function())?.initial())
}

/// The method that a class has for `name` within the project, which may be assigned as `put = post`.
pub(super) fn method<'p>(class: Item<'p>, name: &str) -> Option<Item<'p>> {
    let member = class.member(name)?;
    if member.is_function() { Some(member) } else { member.initial()?.item() }
}

/// All that a list is given: by assignment, `+=`, `append`, `extend` and `insert`.
pub(super) fn contents(list: Item) -> Vec<Value> {
    let mut values = list.values();
    for name in list.uses() {
        let after = name.file().text().get(name.span().end as usize..).unwrap_or_default();
        if after.starts_with('.') {
            let call = name.file().calls().find(|it| it.receiver() == Some(name));
            let adds = call.filter(|it| matches!(it.name(), "append" | "extend" | "insert"));
            values.extend(adds.and_then(|it| it.arguments().pop()));
        } else if matches!(name.expr(), Expr::Name { role: Role::Write, .. })
            && after.trim_start().starts_with("+=")
        {
            // Facts do not tie the two sides together. The right one is the widest that comes next.
            let later = || name.file().values().filter(|it| it.span().start >= name.span().end);
            let start = later().map(|it| it.span().start).min();
            let next = later().filter(|it| Some(it.span().start) == start);
            values.extend(next.max_by_key(|it| it.span().end));
        }
    }
    values
}

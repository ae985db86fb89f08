//! The container of ASP.NET Core and of .NET's generic host.

use std::collections::BTreeMap;

use codefathom_model::{Builtin, DeclKind, Expr, Flags, Symbol};

use super::Supply;
use crate::{
    Found, Framework, Reading, Topic,
    view::{Call, File, Item, Value},
};

pub(crate) static DOTNET: Framework = Framework {
    name: "aspnet",
    topic: Topic::Injections,
    languages: &["csharp"],
    cues: REGISTERING,
    reading: Reading::Joined(read),
};

const REGISTERING: &[&str] = &[
    "AddDbContext",
    "AddHttpClient",
    "AddScoped",
    "AddSingleton",
    "AddTransient",
    "TryAddScoped",
    "TryAddSingleton",
    "TryAddTransient",
];

struct Registration<'p> {
    service: Value<'p>,
    /// With `typeof(Store<>)`, it serves any arguments.
    is_open: bool,
    provider: Option<Item<'p>>,
}

fn read(files: &[File], found: &mut Found) {
    let mut services = BTreeMap::<Symbol, Vec<Registration>>::new();
    for registration in files.iter().flat_map(|it| it.calls()).filter_map(registration) {
        if let Some(service) = registration.service.target() {
            services.entry(service.symbol()).or_default().push(registration);
        }
    }
    let providers: Vec<_> = services.values().flatten().filter_map(|it| it.provider).collect();
    for (&service, registrations) in &services {
        let service = files[0].project.item(service);
        for slot in service.users().into_iter().flat_map(File::items) {
            let Some(written) = slot.written_type() else { continue };
            let is_many = written.name() == Some("IEnumerable");
            let is_nullable = matches!(written.expr(), Expr::Builtin(Builtin::Optional, _));
            let wanted = written
                .type_arguments()
                .pop()
                .filter(|_| is_many || is_nullable)
                .unwrap_or(written);
            if wanted.target() != Some(service) {
                continue;
            }
            let Some(consumer) = consumer_of(slot, &providers) else { continue };
            let fits = |it: &&Registration| {
                let file = it.service.file();
                (it.is_open || arguments(it.service) == arguments(wanted))
                    && (!file.is_test() || file == slot.file())
            };
            let mut fitting: Vec<_> = registrations.iter().filter(fits).collect();
            if !is_many && fitting.iter().any(|it| !it.is_open) {
                fitting.retain(|it| !it.is_open);
            }
            let supply = Supply::among(
                fitting.iter().map(|it| it.provider).collect(),
                is_many,
                "it is registered for the type",
            );
            found.injections.push(supply.into_slot(slot, consumer, written.code()));
        }
    }
}

fn arguments(generic: Value<'_>) -> Vec<(Option<Item<'_>>, &str)> {
    generic
        .type_arguments()
        .into_iter()
        .map(|it| (it.target(), it.name().unwrap_or(it.code())))
        .collect()
}

fn registration(call: Call<'_>) -> Option<Registration<'_>> {
    let is_collection =
        |name: &String| name.contains("ServiceCollection()") || name.contains(".Services");
    if !REGISTERING.contains(&call.name())
        || call.callee().target().is_some()
        || !call.receiver()?.library_names().iter().any(is_collection)
    {
        return None;
    }
    let named: Vec<_> = call.arguments().into_iter().filter_map(type_in_typeof).collect();
    let is_open =
        call.argument(0).is_some_and(|it| it.code().ends_with("<>)") || it.code().ends_with(",>)"));
    let types = if named.is_empty() { call.callee().type_arguments() } else { named };
    // The lambda of a context or a client only configures it.
    let is_made = |it: &Value| {
        type_in_typeof(*it).is_none() && !matches!(call.name(), "AddDbContext" | "AddHttpClient")
    };
    let provider = match (&types[..], call.arguments().pop().filter(is_made)) {
        ([_], Some(given)) => made_by(given),
        _ => types.last()?.target(),
    };
    Some(Registration { service: *types.first()?, is_open, provider })
}

/// Facts do not tie the type to the expression, but it is the last node within it.
fn type_in_typeof(value: Value<'_>) -> Option<Value<'_>> {
    if !value.code().starts_with("typeof") {
        return None;
    }
    let is_inside =
        |it: &Value| it.span().start > value.span().start && it.span().end < value.span().end;
    value.file().values().filter(is_inside).last()
}

/// The class of an instance, or of what a factory constructs or looks up; else the factory.
fn made_by(given: Value<'_>) -> Option<Item<'_>> {
    let Some(factory) = given.item().filter(|it| it.is_function()) else { return given.class() };
    let made = match Vec::from_iter(factory.later_values())[..] {
        [only] => match only
            .as_call()
            .filter(|it| matches!(it.name(), "GetRequiredService" | "GetService"))
        {
            Some(lookup) => lookup.callee().type_arguments().pop().and_then(Value::target),
            None => only.class(),
        },
        _ => None,
    };
    made.filter(|it| it.kind() == DeclKind::Class).or(Some(factory))
}

/// The class or function for which the container fills `slot`, if it does.
fn consumer_of<'p>(slot: Item<'p>, providers: &[Item<'p>]) -> Option<Item<'p>> {
    // Facts keep no attributes for a parameter.
    let header =
        slot.file().text().get(slot.decl().span.start as usize..slot.decl().name_start as usize)?;
    let attributes = header.rsplit_once(']').unwrap_or_default().0;
    let has = |name: &str| attributes.split(|it: char| !it.is_alphanumeric()).any(|it| it == name);
    let parent = slot.parent().filter(|_| !has("FromKeyedServices"))?;
    let class = match slot.kind() {
        _ if has("FromServices") || has("Inject") => return Some(parent),
        DeclKind::Parameter if is_endpoint(parent) => return Some(parent),
        DeclKind::Parameter
            if parent.kind() == DeclKind::Constructor && parent.has(Flags::EXPORTED) =>
        {
            parent.parent()?
        }
        DeclKind::Field if slot.has(Flags::GENERATED_PARAMETER) => parent,
        _ => return None,
    };
    // Controllers, pages and handlers are made by the container without being registered.
    let is_made_by_hand = || class.callers().iter().any(|it| !it.file().is_test());
    (providers.contains(&class) || !(class.file().is_test() || is_made_by_hand())).then_some(class)
}

/// Whether a minimal API is given it as a handler.
fn is_endpoint(function: Item) -> bool {
    const MAPPING: &[&str] = &["MapDelete", "MapGet", "MapPatch", "MapPost", "MapPut"];
    let maps = |it: &Call| MAPPING.contains(&it.name()) && it.callee().target().is_none();
    function.file().has_any(MAPPING)
        && function
            .file()
            .calls()
            .filter(maps)
            .any(|it| it.argument(1).and_then(Value::target) == Some(function))
}

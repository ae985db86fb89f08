//! FastAPI's `Depends` and dependency-injector's `Provide`: markers in a parameter's default or in
//! its annotation, perhaps by way of an alias.

use codefathom_model::{DeclKind, Expr, Span};

use super::Supply;
use crate::{
    Found, Framework, Injection, Reading, Topic,
    view::{Call, File, Item, Value},
};

pub(crate) static FASTAPI: Framework = Framework {
    name: "fastapi",
    topic: Topic::Injections,
    languages: &["python"],
    cues: &["Depends", "Security"],
    reading: Reading::Joined(read_fastapi),
};

pub(crate) static DEPENDENCY_INJECTOR: Framework = Framework {
    name: "dependency-injector",
    topic: Topic::Injections,
    languages: &["python"],
    cues: &["dependency_injector", "dependency_injector.providers", "dependency_injector.wiring"],
    reading: Reading::Joined(read_injector),
};

const DEPENDS: &[&str] = &[
    "fastapi.Depends",
    "fastapi.Security",
    "fastapi.params.Depends",
    "fastapi.param_functions.Depends",
];
const PROVIDE: &[&str] =
    &["dependency_injector.wiring.Provide", "dependency_injector.wiring.Provider"];
const PROVIDERS: &str = "dependency_injector.providers.";

fn read_fastapi(files: &[File], found: &mut Found) {
    let is_marker = |it: &Call| FASTAPI.cues.contains(&it.name()) && it.is(DEPENDS);
    for call in files.iter().flat_map(|it| it.calls()).filter(is_marker) {
        let given = call.passed(0, "dependency");
        if given.is_some_and(|it| provided(it).is_some()) {
            continue;
        }
        for need in needs_marked_by(call.value()) {
            // Without an argument, the parameter's class is what is called.
            let Some(wanted) = given.or_else(|| annotated_type(need.slot)) else { continue };
            let supply = Supply::all(Vec::from_iter(wanted.function()), "it is named");
            found.injections.push(need.filled(supply, wanted));
        }
    }
}

fn annotated_type(slot: Item<'_>) -> Option<Value<'_>> {
    let written = slot.written_type()?;
    let meaning = written
        .target()
        .filter(|it| !it.is_type())
        .and_then(|it| it.initial().or(it.written_type()));
    let written = meaning.unwrap_or(written);
    match written.expr() {
        Expr::Union(types) => Some(written.part(*written.file().body()[types].first()?)),
        _ => Some(written),
    }
}

fn read_injector(files: &[File], found: &mut Found) {
    for value in files.iter().flat_map(|it| it.values()) {
        if let Some(wanted) = provided(value) {
            found
                .injections
                .extend(needs_marked_by(value).iter().map(|it| it.filled(supply(wanted), wanted)));
        }
        let Some((call, made)) = value.as_call().and_then(|it| Some((it, made_by(it)?))) else {
            continue;
        };
        let takes = made.member("__init__").unwrap_or(made);
        for (position, slot) in takes.parameters().into_iter().enumerate() {
            let is_provider = |it: &Value| it.resolved().as_call().is_some_and(is_provider);
            if let Some(given) = call.passed(position + 1, slot.name()).filter(is_provider) {
                found.injections.push(supply(given).into_slot(slot, made, given.code()));
            }
        }
    }
}

/// What is in the brackets of `Provide[…]`.
fn provided(value: Value<'_>) -> Option<Value<'_>> {
    value
        .type_arguments()
        .first()
        .copied()
        .filter(|_| !matches!(value.expr(), Expr::Builtin(..)) && value.is(PROVIDE))
}

fn is_provider(call: Call) -> bool {
    call.callee()
        .library_names()
        .iter()
        .any(|it| it.strip_prefix(PROVIDERS).is_some_and(|it| !it.contains('.')))
}

/// The class or function that a provider such as `Factory` calls.
fn made_by(call: Call<'_>) -> Option<Item<'_>> {
    let is_calling =
        is_provider(call) && !matches!(call.name(), "Dependency" | "AbstractFactory" | "Container");
    call.argument(0).filter(|_| is_calling)?.item()
}

fn supply(provider: Value<'_>) -> Supply<'_> {
    let made = provider.resolved().as_call().and_then(made_by);
    Supply::all(Vec::from_iter(made.or(provider.target())), "the container makes it so")
}

struct Need<'p> {
    slot: Item<'p>,
    consumer: Item<'p>,
    /// The marker, or the alias that stands for it.
    written: Value<'p>,
}

impl Need<'_> {
    fn filled(&self, supply: Supply, wanted: Value) -> Injection {
        Injection {
            place: self.written.place(),
            ..supply.into_slot(self.slot, self.consumer, wanted.code())
        }
    }
}

fn needs_marked_by(marker: Value<'_>) -> Vec<Need<'_>> {
    let (mut needs, mut open, mut aliases) = (Vec::new(), vec![marker], Vec::new());
    while let Some(written) = open.pop() {
        let covers = |it: Value| covers(it.span(), written.span());
        let holds = |it: &Item| it.initial().into_iter().chain(it.written_type()).any(covers);
        let is_holder =
            |it: &Item| (it.kind().is_variable() || it.kind() == DeclKind::TypeAlias) && holds(it);
        let is_decorated = |it: &Item| it.decorators().any(|it| covers(it.value()));
        let holder = written.file().items().filter(|it| is_holder(it) || is_decorated(it)).last();
        let Some(slot) = holder else {
            // An import of an alias is no use of it.
            let is_import = written
                .file()
                .outline()
                .imports
                .iter()
                .any(|it| it.span.contains(written.span().start));
            needs.extend((!is_import).then(|| Need {
                slot: written.owner(),
                consumer: written.owner(),
                written,
            }));
            continue;
        };
        let is_argument = slot
            .initial()
            .is_some_and(|it| it != written && it.as_call().is_some_and(|it| !it.is(DEPENDS)));
        let parent = slot.parent().unwrap_or(slot);
        match slot.kind() {
            DeclKind::Parameter if parent.kind() == DeclKind::Constructor => {
                needs.push(Need { slot, consumer: parent.parent().unwrap_or(parent), written });
            }
            DeclKind::Parameter | DeclKind::Field => {
                needs.push(Need { slot, consumer: parent, written })
            }
            _ if slot.is_function() || slot.is_type() => {
                needs.push(Need { slot, consumer: slot, written })
            }
            _ if is_argument => needs.push(Need { slot, consumer: written.owner(), written }),
            _ if aliases.contains(&slot) => {}
            _ => {
                aliases.push(slot);
                open.extend(slot.uses().into_iter().rev().filter(|it| {
                    it.span().start != slot.decl().name_start || it.file() != slot.file()
                }));
            }
        }
    }
    needs
}

fn covers(outer: Span, inner: Span) -> bool {
    outer.start <= inner.start && inner.end <= outer.end
}

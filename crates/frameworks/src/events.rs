//! Event emitters: from `emit("name")` to the listeners for that name on the same emitter.

use codefathom_model::{Expr, Flags};

use crate::{
    Certainty, Found, Framework, Lead, Reading, Topic,
    view::{Call, File, Identity, Item, Value},
};

pub(crate) static EMITTERS: Framework = Framework {
    name: "events",
    topic: Topic::Events,
    languages: LANGUAGES,
    cues: &["emit"],
    reading: Reading::ByFile { read, leads_to },
};

const LANGUAGES: &[&str] = &["javascript", "typescript", "python"];
const LISTENING: &[&str] = &["on", "once", "addListener", "prependListener", "add_listener"];
const EMITTER_TYPES: &[&str] = &[
    "events()",
    "events.EventEmitter()",
    "eventemitter2.EventEmitter2()",
    "eventemitter3()",
    "eventemitter3.EventEmitter()",
    "emittery()",
    "mitt()",
    "pyee.EventEmitter()",
    "pyee.asyncio.AsyncIOEventEmitter()",
    "stream.Duplex()",
    "stream.Readable()",
    "stream.Transform()",
    "stream.Writable()",
];

fn read(file: File, found: &mut Found) {
    for emit in file.calls().filter(|it| it.name() == "emit") {
        let Some((event, emitter)) = event_of(emit).filter(|it| it.1.is(EMITTER_TYPES)) else {
            continue;
        };
        // The name is written out, or else both sides use one constant.
        let words: Vec<_> =
            [Some(&*event), emit.argument(0).and_then(Value::name)].into_iter().flatten().collect();
        let calls =
            file.project.files_with_any(&words, LANGUAGES).into_iter().flat_map(File::calls);
        for listen in calls.filter(|it| LISTENING.contains(&it.name())) {
            if event_of(listen)
                .is_some_and(|(own, other)| own == event && may_be_one(emitter, other))
                && let Some(listener) = listener_of(listen)
            {
                found.send(emit, listener, &event, Certainty::Inferred);
            }
        }
    }
}

fn leads_to(item: Item) -> Lead {
    let files = [item.file()].into_iter().chain(item.users());
    let mut files: Vec<_> =
        files.filter(|it| item.is_function() && it.has_any(LISTENING)).collect();
    files.dedup();
    let calls = files.into_iter().flat_map(File::calls).filter(|it| LISTENING.contains(&it.name()));
    let events = calls.filter(|&it| listener_of(it) == Some(item)).filter_map(|it| it.argument(0));
    Lead::Spelling(
        events
            .flat_map(|it| it.fixed_text().into_iter().chain(it.name().map(str::to_owned)))
            .collect(),
    )
}

/// The event that a call is about, and its emitter. `on` gives that back, so calls may be chained.
fn event_of(call: Call<'_>) -> Option<(String, Value<'_>)> {
    let before =
        |it: &Value<'_>| it.as_call().filter(|it| LISTENING.contains(&it.name())).is_some();
    let mut chain = std::iter::successors(call.receiver(), |it| it.as_call()?.receiver());
    Some((call.argument(0)?.fixed_text()?, chain.find(|it| !before(it))?))
}

/// The second argument, or else the function that the call decorates.
fn listener_of(listen: Call<'_>) -> Option<Item<'_>> {
    match listen.argument(1) {
        Some(listener) => listener.function(),
        None => Some(listen.value().owner()).filter(|it| it.decorators().any(|it| it == listen)),
    }
}

/// Two emitters are one if the same expression made them. Where only the class of either is known,
/// as of `this`, it is enough that one class is the other or extends it.
fn may_be_one<'p>(one: Value<'p>, other: Value<'p>) -> bool {
    let fits = |one: &Emitter<'p>, other: &Emitter<'p>| match (
        one.made,
        other.made,
        one.class.zip(other.class),
    ) {
        (Some(one), Some(other), _) => one == other,
        (.., Some((one, other))) => {
            one.lineage().contains(&other) || other.lineage().contains(&one)
        }
        _ => false,
    };
    let [ones, others] =
        [one, other].map(|it| Vec::from_iter(it.origins().into_iter().map(Emitter::of)));
    ones.iter().any(|one| others.iter().any(|other| fits(one, other)))
}

struct Emitter<'p> {
    made: Option<Identity>,
    class: Option<Item<'p>>,
}

impl<'p> Emitter<'p> {
    fn of(origin: Value<'p>) -> Self {
        let typed = match (origin.expr(), origin.target()) {
            (Expr::This { within, .. }, _) => origin.file().item(within).enclosing_type(),
            (_, Some(receiver)) if receiver.has(Flags::RECEIVER) => receiver.enclosing_type(),
            (_, variable) => variable.and_then(Item::written_type).and_then(Value::item),
        };
        let constructed = origin.as_call().and_then(|it| it.callee().item());
        Self { made: typed.is_none().then(|| origin.identity()), class: typed.or(constructed) }
    }
}

//! What Django loads by convention, and its signals.

use super::{
    python::PYTHON,
    rules::{
        Rule::{self, Inherited, Marked, Passed},
        apply, extends, fits, is_call_of, label,
    },
};
use crate::{
    Certainty,
    EntryKind::{Command, Hook, Listener},
    Found, Framework,
    view::{Call, File, Item, Value},
};

pub(crate) static COMMANDS: Framework =
    Framework::by_file("django", PYTHON, &["Command"], |file, found| {
        let name =
            file.path().rsplit_once("management/commands/").and_then(|it| it.1.strip_suffix(".py"));
        let class =
            file.module().own_member("Command").filter(|&it| extends(it, &["django.*Command"]));
        if let Some((name, class)) = name.filter(|it| !it.starts_with('_')).zip(class) {
            found.enter(Command, name, class.own_member("handle").unwrap_or(class), class.place());
        }
    });

pub(crate) static HOOKS: Framework = Framework::by_file(
    "django",
    PYTHON,
    &["Migration", "AppConfig", "Library", "urlpatterns"],
    |file, found| {
        const TAGS: &[&str] = &[
            "django.template.Library().filter",
            "django.template.Library().inclusion_tag",
            "django.template.Library().simple_block_tag",
            "django.template.Library().simple_tag",
            "django.template.Library().tag",
        ];
        const RULES: &[Rule] = &[
            Marked(Hook, TAGS, |call| {
                let first = call.argument(0).filter(|_| matches!(call.name(), "filter" | "tag"));
                call.named("name").or(first).map(label)
            }),
            Passed(Hook, TAGS, |call| call.argument(1), |call| call.argument(0).map(label)),
            Inherited(Hook, &["django.apps.*AppConfig"], &["ready"]),
        ];
        const BESIDE_PATTERNS: &[&str] =
            &["app_name", "handler400", "handler403", "handler404", "handler500"];
        apply(RULES, file, found);
        if file.module().own_member("urlpatterns").is_some() {
            for setting in BESIDE_PATTERNS.iter().filter_map(|it| file.module().own_member(it)) {
                found.enter(Hook, setting.name(), setting, setting.place());
            }
        }
        for class in file.module().children().filter(|it| it.is_type()) {
            if extends(class, &["django.db.migrations.*Migration"]) {
                found.enter(Hook, file.name().trim_end_matches(".py"), class, class.place());
            } else if extends(class, &["django.apps.*AppConfig"])
                && class.own_member("ready").is_none()
            {
                found.enter(Hook, class.name(), class, class.place());
            }
        }
    },
);

pub(crate) static SIGNALS: Framework = Framework::joined(
    "django",
    PYTHON,
    &[
        "django.dispatch",
        "django.db.models.signals",
        "django.core.signals",
        "django.contrib.auth.signals",
        "signals",
    ],
    read_signals,
);

const OWN_SIGNALS: &[&str] = &["django.dispatch.*Signal()"];

fn read_signals(files: &[File], found: &mut Found) {
    for file in File::with_users(files, |it| it.starts_with("django.dispatch.")) {
        for item in file.items().filter(|it| it.is_function()) {
            for mark in
                item.decorators().filter(|&it| is_call_of(it, &["django.dispatch.*receiver"]))
            {
                let signals = mark.passed(0, "signal").into_iter().flat_map(Value::items);
                signals.for_each(|signal| listen(mark, signal, item, found));
            }
        }
        for call in file.calls().filter(|it| it.name() == "connect") {
            let Some((signal, receiver)) = call.receiver().zip(call.passed(0, "receiver")) else {
                continue;
            };
            let is_signal = fits(signal, OWN_SIGNALS)
                || signal.library_names().iter().any(|it| is_built_in(it));
            if let Some(listener) = receiver.function().filter(|_| is_signal) {
                listen(call, signal, listener, found);
            }
        }
    }
}

fn is_built_in(name: &str) -> bool {
    name.starts_with("django.") && name.contains(".signals.")
}

fn listen(call: Call, signal: Value, listener: Item, found: &mut Found) {
    let (name, wanted) = (signal.name().unwrap_or(signal.code()), call.named("sender"));
    let title = wanted.map_or(name.to_owned(), |it| format!("{name} of {}", label(it)));
    found.enter(Listener, title, listener, call.place());

    let Some(own) = signal.target().filter(|_| fits(signal, OWN_SIGNALS)) else { return };
    let sends = own.users().into_iter().flat_map(File::calls);
    let sends =
        sends.filter(|it| matches!(it.name(), "send" | "send_robust" | "asend" | "asend_robust"));
    for send in sends.filter(|it| it.receiver().and_then(Value::target) == Some(own)) {
        let certainty =
            match (wanted.map(Value::item), send.passed(0, "sender").and_then(Value::item)) {
                (None, _) => Certainty::Exact,
                (Some(Some(wanted)), Some(sender)) if wanted == sender => Certainty::Exact,
                (Some(Some(_)), Some(_)) => continue,
                _ => Certainty::Possible,
            };
        found.send(send, listener, name, certainty);
    }
}

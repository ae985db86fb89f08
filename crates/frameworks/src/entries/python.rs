//! Python's command lines, schedulers and queues.

use super::rules::{
    Names,
    Rule::{self, Marked, Passed},
    any_of, apply, apply_around, each_of, first_argument, is_call_of, label, unnamed,
};
use crate::{
    Certainty,
    EntryKind::{Command, Job, Listener, Task},
    Found, Framework, Lead, Reading, Topic,
    view::{Call, File, Item, Value},
};

pub(super) const PYTHON: &[&str] = &["python"];

pub(crate) static CLICK: Framework =
    Framework::joined("click", PYTHON, &["click", "rich_click"], read_click);

pub(crate) static TYPER: Framework =
    Framework::joined("typer", PYTHON, &["typer"], |files, found| {
        const RULES: &[Rule] = &[
            Marked(Command, &["typer.Typer().command", "typer.Typer().callback"], |call| {
                Some(command_name(call, call.value().owner()))
            }),
            Passed(Command, &["typer.run"], |call| call.argument(0), unnamed),
        ];
        apply_around(RULES, files, found);
    });

pub(crate) static ARGPARSE: Framework =
    Framework::joined("argparse", PYTHON, &["set_defaults"], |files, found| {
        let calls = files.iter().flat_map(|it| it.calls());
        for call in calls.filter(|&it| is_call_of(it, &["argparse.*.set_defaults"])) {
            let parser = call.receiver().and_then(latest).and_then(Value::as_call);
            let name = parser.filter(|it| it.name() == "add_parser").and_then(given_name);
            for item in call.named_values().filter_map(Value::item).filter(|it| it.is_function()) {
                found.enter(Command, name.as_deref().unwrap_or(item.name()), item, call.place());
            }
        }
    });

pub(crate) static APSCHEDULER: Framework = Framework::joined(
    "apscheduler",
    PYTHON,
    &["AsyncIOScheduler", "BackgroundScheduler", "BlockingScheduler"],
    |files, found| {
        const RULES: &[Rule] = &[
            Marked(Job, &["apscheduler.*.scheduled_job"], |call| schedule(call, 0)),
            Passed(
                Job,
                &["apscheduler.*.add_job"],
                |call| call.passed(0, "func"),
                |call| schedule(call, 1),
            ),
        ];
        apply_around(RULES, files, found);
    },
);

const CELERY_TASKS: Names =
    &["celery.shared_task", "celery.Celery().task", "celery.current_app.task", "celery.task"];
const DRAMATIQ_ACTORS: Names = &["dramatiq.actor"];
const RQ_JOBS: Names = &["rq.decorators.job", "django_rq.job"];

pub(crate) static CELERY: Framework =
    Framework::joined("celery", PYTHON, &["celery", "celery.signals"], |files, found| {
        const RULES: &[Rule] = &[
            Marked(Task, CELERY_TASKS, |call| any_of(call, &["name"])),
            Marked(
                Listener,
                &["celery.signals.*.connect", "celery.Celery().on_*.connect"],
                |call| Some(call.receiver()?.name()?.to_owned()),
            ),
        ];
        apply_around(RULES, files, found);
        add_periodic_tasks(files, found);
    });

pub(crate) static DRAMATIQ: Framework =
    Framework::by_file("dramatiq", PYTHON, &["dramatiq"], |file, found| {
        apply(&[Marked(Task, DRAMATIQ_ACTORS, |call| any_of(call, &["actor_name"]))], file, found);
    });

pub(crate) static RQ: Framework =
    Framework::joined("rq", PYTHON, &["rq", "rq.decorators", "django_rq"], read_rq);

pub(crate) static LIFESPANS: Framework =
    Framework::by_file("fastapi", PYTHON, &["on_event", "lifespan"], |file, found| {
        const RULES: &[Rule] = &[
            Marked(Listener, &["fastapi.*.on_event", "starlette.*.on_event"], first_argument),
            Passed(
                Listener,
                &["fastapi.FastAPI", "starlette.applications.Starlette"],
                |call| call.named("lifespan"),
                |_| Some("lifespan".to_owned()),
            ),
        ];
        apply(RULES, file, found);
    });

/// The edges from `task.delay(…)` and its like.
pub(crate) static SENDERS: Framework = Framework {
    name: "queues",
    topic: Topic::Events,
    languages: PYTHON,
    cues: &["delay", "delay_on_commit", "apply_async", "send", "send_with_options"],
    reading: Reading::ByFile {
        read: |file, found| {
            for call in file.calls().filter(|it| SENDERS.cues.contains(&it.name())) {
                let Some(task) = call.receiver().and_then(task_of) else { continue };
                found.send(call, task, task.name(), Certainty::Exact);
            }
        },
        leads_to: |item| {
            if is_task(item) { Lead::Spelling(vec![item.name().to_owned()]) } else { Lead::None }
        },
    },
};

fn is_task(item: Item) -> bool {
    item.decorators().any(|it| {
        [CELERY_TASKS, DRAMATIQ_ACTORS, RQ_JOBS].iter().any(|names| is_call_of(it, names))
    })
}

/// The task that `value` names, or of which it is a signature.
fn task_of(value: Value<'_>) -> Option<Item<'_>> {
    let signature = value.as_call().filter(|it| matches!(it.name(), "s" | "si" | "signature"));
    signature.and_then(Call::receiver).unwrap_or(value).target().filter(|&it| is_task(it))
}

fn given_name(call: Call) -> Option<String> {
    call.passed(0, "name").map(label)
}

fn command_name(mark: Call, function: Item) -> String {
    given_name(mark).unwrap_or_else(|| function.name().replace('_', "-"))
}

/// What a variable was last given before this use of it.
fn latest(value: Value<'_>) -> Option<Value<'_>> {
    let is_earlier = |it: &Value| it.file() != value.file() || it.span().end <= value.span().end;
    value.origins().into_iter().filter(is_earlier).max_by_key(|it| it.span().end)
}

/// A group is a function, whose `command` and `group` are decorators in turn.
fn read_click(files: &[File], found: &mut Found) {
    const MARKS: Names = &[
        "click.command",
        "click.group",
        "rich_click.command",
        "rich_click.group",
        "click.*().command",
        "click.*().group",
    ];
    let is_named = |it: &Call| matches!(it.name(), "command" | "group");
    let items = files.iter().flat_map(|it| it.items());
    let mut open: Vec<_> = items
        .filter_map(|it| Some((it, it.decorators().find(|&it| is_call_of(it, MARKS))?)))
        .collect();
    let mut done = 0;
    while let Some(&(item, mark)) = open.get(done) {
        found.enter(Command, command_name(mark, item), item, mark.place());
        let users = if mark.name() == "group" { item.users() } else { Vec::new() };
        for inner in users.into_iter().flat_map(File::items) {
            let mut marks = inner.decorators().filter(is_named);
            let mark = marks.find(|it| it.receiver().and_then(Value::target) == Some(item));
            open.extend(mark.filter(|_| open.iter().all(|it| it.0 != inner)).map(|it| (inner, it)));
        }
        done += 1;
    }
}

fn schedule(call: Call, position: usize) -> Option<String> {
    const FIELDS: &[&str] = &[
        "weeks",
        "days",
        "hours",
        "minutes",
        "seconds",
        "month",
        "day",
        "day_of_week",
        "hour",
        "minute",
        "second",
    ];
    let parts = [call.passed(position, "trigger").map(label), each_of(call, FIELDS)];
    Some(Vec::from_iter(parts.into_iter().flatten()).join(" ")).filter(|it| !it.is_empty())
}

/// Those of `add_periodic_task`, and those that a beat schedule names among the tasks found so far.
fn add_periodic_tasks(files: &[File], found: &mut Found) {
    let Some(project) = files.first().map(|it| it.project) else { return };
    let tasks = Vec::from_iter(
        found
            .entries
            .iter()
            .filter(|it| it.kind == Task)
            .map(|it| (it.name.clone(), project.item(it.symbol))),
    );
    let is_called = |(name, task): &(String, Item), wanted: &str| {
        let module = task
            .file()
            .path()
            .trim_end_matches(".py")
            .trim_end_matches("/__init__")
            .replace('/', ".");
        if name == task.name() {
            format!(".{module}.{name}").ends_with(&format!(".{wanted}"))
        } else {
            name == wanted
        }
    };
    let cues =
        ["add_periodic_task", "beat_schedule", "CELERY_BEAT_SCHEDULE", "CELERYBEAT_SCHEDULE"];
    for value in project.files_with_any(&cues, PYTHON).into_iter().flat_map(File::values) {
        let periodic = match value.as_call() {
            Some(call) if call.name() == "add_periodic_task" => {
                call.passed(1, "sig").and_then(task_of).zip(call.passed(0, "schedule"))
            }
            None if value.code().starts_with('{') => {
                let wanted = value.field("task").map(Value::text);
                let named: Vec<_> = tasks
                    .iter()
                    .filter(|it| wanted.as_ref().is_some_and(|name| is_called(it, name)))
                    .collect();
                named
                    .first()
                    .filter(|_| named.len() == 1)
                    .map(|it| it.1)
                    .zip(value.field("schedule"))
            }
            _ => None,
        };
        if let Some((task, schedule)) = periodic {
            found.enter(Job, label(schedule), task, value.place());
        }
    }
}

/// Any function is a task once it is put on a queue.
fn read_rq(files: &[File], found: &mut Found) {
    for file in File::with_users(files, |it| it.starts_with("rq.") || it.starts_with("django_rq."))
    {
        apply(&[Marked(Task, RQ_JOBS, unnamed)], file, found);
        for call in file.calls().filter(|it| {
            it.name().starts_with("enqueue") && is_call_of(*it, &["rq.*", "django_rq.*"])
        }) {
            let position = usize::from(matches!(call.name(), "enqueue_at" | "enqueue_in"));
            let Some(task) = call.passed(position, "func").and_then(Value::function) else {
                continue;
            };
            found.send(call, task, task.name(), Certainty::Exact);
            if !is_task(task) && found.entries.iter().all(|it| it.symbol != task.symbol()) {
                found.enter(Task, task.name(), task, task.place());
            }
        }
    }
}

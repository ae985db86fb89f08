//! Command lines, schedulers, queues and listeners of JavaScript and TypeScript.

use super::rules::{
    Rule::{self, Inherited, Marked, Passed},
    apply, apply_around, first_argument, is_call_of, label, unnamed,
};
use crate::{
    EntryKind::{Command, Job, Listener, Task},
    Framework, SCRIPTS,
    view::{Call, Item, Value},
};

pub(crate) static COMMANDER: Framework = Framework::joined(
    "commander",
    SCRIPTS,
    &["commander", "@commander-js/extra-typings"],
    |files, found| {
        const ACTIONS: &[&str] = &["commander.*action", "@commander-js/extra-typings.*action"];
        apply_around(
            &[Passed(Command, ACTIONS, |call| call.argument(0), commander_name)],
            files,
            found,
        );
    },
);

pub(crate) static YARGS: Framework =
    Framework::joined("yargs", SCRIPTS, &["yargs", "yargs/yargs"], |files, found| {
        let calls = files.iter().flat_map(|it| it.calls());
        for call in calls.filter(|&it| {
            is_call_of(it, &["yargs.*command", "yargs(*.command", "yargs/yargs*.command"])
        }) {
            let Some(first) = call.argument(0) else { continue };
            // A command may be an object or a module.
            let member = |name| first.resolved().target()?.own_member(name);
            let declared = member("handler")
                .and_then(|it| if it.is_function() { Some(it) } else { it.initial()?.function() });
            let usage = member("command").and_then(Item::initial).unwrap_or(first);
            if let Some((name, handler)) =
                first_word(usage).zip(call.argument(3).and_then(Value::function).or(declared))
            {
                found.enter(Command, name, handler, call.place());
            }
        }
    });

pub(crate) static CRON: Framework = Framework::joined(
    "node-cron",
    SCRIPTS,
    &["node-cron", "node-schedule", "CronJob"],
    |files, found| {
        const SCHEDULERS: &[&str] =
            &["node-cron.schedule", "node-schedule.scheduleJob", "cron.CronJob"];
        apply_around(
            &[Passed(Job, SCHEDULERS, |call| call.argument(1), first_argument)],
            files,
            found,
        );
    },
);

pub(crate) static BULLMQ: Framework =
    Framework::joined("bullmq", SCRIPTS, &["bullmq"], |files, found| {
        apply_around(
            &[Passed(Task, &["bullmq.Worker"], |call| call.argument(1), first_argument)],
            files,
            found,
        );
    });

pub(crate) static NEST: Framework = Framework::by_file(
    "nestjs",
    SCRIPTS,
    &[
        "@nestjs/schedule",
        "@nestjs/event-emitter",
        "@nestjs/microservices",
        "@nestjs/bull",
        "@nestjs/bullmq",
        "onModuleInit",
        "onApplicationBootstrap",
        "onModuleDestroy",
        "beforeApplicationShutdown",
        "onApplicationShutdown",
    ],
    |file, found| {
        const RULES: &[Rule] = &[
            Marked(Job, &["@nestjs/schedule.Cron"], first_argument),
            Marked(Job, &["@nestjs/schedule.Interval", "@nestjs/schedule.Timeout"], |call| {
                Some(format!("{} {}", call.name(), label(call.arguments().pop()?)))
            }),
            Marked(
                Listener,
                &[
                    "@nestjs/event-emitter.OnEvent",
                    "@nestjs/microservices.EventPattern",
                    "@nestjs/microservices.MessagePattern",
                ],
                first_argument,
            ),
            Marked(Task, &["@nestjs/bull.Process"], unnamed),
            Inherited(Task, &["@nestjs/bullmq.WorkerHost"], &["process"]),
            Inherited(
                Listener,
                &["@nestjs/common.On*", "@nestjs/common.BeforeApplicationShutdown"],
                &[
                    "onModuleInit",
                    "onApplicationBootstrap",
                    "onModuleDestroy",
                    "beforeApplicationShutdown",
                    "onApplicationShutdown",
                ],
            ),
        ];
        apply(RULES, file, found);
    },
);

/// The nearest name on the chain before `action`.
fn commander_name(action: Call) -> Option<String> {
    const LONGEST_CHAIN: usize = 500;
    let links = std::iter::successors(Some(action), |it| it.receiver()?.resolved().as_call());
    let mut named = links
        .take(LONGEST_CHAIN)
        .filter(|it| matches!(it.name(), "command" | "name" | "Command" | "createCommand"));
    named.find_map(|it| first_word(it.argument(0)?))
}

/// A command's name, without its arguments and aliases.
fn first_word(usage: Value) -> Option<String> {
    Some(usage.texts().first()?.split(' ').next()?.to_owned())
}

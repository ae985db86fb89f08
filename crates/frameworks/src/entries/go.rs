//! Go's command lines and schedulers.

use super::rules::{Rule::Passed, apply_around, first_argument};
use crate::{
    EntryKind::{Command, Job},
    Framework,
    view::Value,
};

pub(crate) static COBRA: Framework =
    Framework::joined("cobra", &["go"], &["github.com/spf13/cobra"], |files, found| {
        const RUNS: &[&str] =
            &["github.com/spf13/cobra.Command().Run", "github.com/spf13/cobra.Command().RunE"];
        let values = files.iter().flat_map(|it| it.values());
        for run in values.filter(|it| matches!(it.name(), Some("Run" | "RunE")) && it.is(RUNS)) {
            let Some(handler) = run.assigned().and_then(Value::function) else { continue };
            let command = run.receiver().map(Value::resolved);
            let is_usage = |it: &Value| {
                it.name() == Some("Use") && it.receiver().map(Value::resolved) == command
            };
            let usage =
                run.file().values().filter(is_usage).find_map(Value::assigned).map(Value::text);
            let name = usage.as_deref().and_then(|it| it.split_whitespace().next());
            found.enter(Command, name.unwrap_or(handler.name()), handler, run.place());
        }
    });

pub(crate) static CRON: Framework = Framework::joined(
    "robfig/cron",
    &["go"],
    &["github.com/robfig/cron", "github.com/robfig/cron/v3"],
    |files, found| {
        let rule = Passed(
            Job,
            &["github.com/robfig/cron*.AddFunc"],
            |call| call.argument(1),
            first_argument,
        );
        apply_around(&[rule], files, found);
    },
);

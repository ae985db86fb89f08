//! What must hold for any input. Each check panics if it does not.

mod mutate;
mod project;
mod stored;

use std::{path::Path, sync::LazyLock};

use clap::{Args, Command, FromArgMatches};
use codefathom_agents::Rewrite;
use codefathom_host::Options;
use codefathom_index::{Index, workers};
use rayon::ThreadPool;

pub use crate::mutate::mutate;
use crate::project::{ask, index_of};

/// A check of one input.
pub type Check = fn(&str);

/// The check called `name`.
pub fn check_named(name: &str) -> Option<Check> {
    Some(match name {
        "project" => project::check,
        "pointcuts" => pointcut,
        "questions" => question,
        "rewrite" => rewrite,
        "stored" => stored::check,
        _ => return None,
    })
}

/// Runs `check` on a worker, which is kept from one input to the next.
pub fn run(check: Check, input: &str) {
    static WORKER: LazyLock<ThreadPool> =
        LazyLock::new(|| workers(Some(1)).expect("a thread can be started"));
    WORKER.install(|| check(input));
}

/// What the checks ask about whose input is no project.
const SHOP: &str = include_str!("../shop.txt");

fn pointcut(text: &str) {
    let literal = text.replace('\\', "\\\\").replace('"', "\\\"").replace(['\n', '\r'], " ");
    let java = SHOP.split_once("--- shop/Shop.java").map_or("", |it| it.1);
    let source = format!("--- shop/Shop.java{}", java.replace("execution(* buy(..))", &literal));
    ask(&index_of(&source), &["wiring", "advice"]);
}

fn question(line: &str) {
    static INDEX: LazyLock<Index> = LazyLock::new(|| index_of(SHOP));
    ask(&INDEX, &Vec::from_iter(line.trim_end().split(' ')));
}

fn rewrite(line: &str) {
    let flags = Rewrite::augment_args(Command::new("rewrite"));
    let flags = flags.try_get_matches_from(["rewrite", "--", line]).expect("any line is taken");
    let request = Rewrite::from_arg_matches(&flags).expect("the flags are its own");
    let root = Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/../crates/cli/examples/shop"));
    let answer = request.run(Some(root), root, Options::default());
    let answer = serde_json::to_value(answer).expect("an answer is JSON");
    if let Some(command) = answer["command"].as_str() {
        let words = shlex::split(command).expect("a shell can split the command");
        assert_eq!(words[..2], ["fathom", "grep"]);
    }
}

#[test]
fn each_check_takes_its_seeds() {
    for (name, seeds) in [
        ("pointcuts", include_str!("../seeds/pointcuts.txt")),
        ("questions", include_str!("../seeds/questions.txt")),
        ("rewrite", include_str!("../seeds/rewrite.txt")),
        ("stored", include_str!("../seeds/stored.txt")),
    ] {
        seeds.lines().for_each(|seed| run(check_named(name).expect("it is a check"), seed));
    }
    run(project::check, include_str!("../seeds/manifests.txt"));
}

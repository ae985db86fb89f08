//! The manual against the binary. `UPDATE_DOCS=1` rewrites what the tests can work out.

mod flags;
mod reader;

use std::{env, fs, path::PathBuf};

use rayon::prelude::*;
use serde_json::{Value, json};

use self::reader::Reader;

const NEEDS_A_SERVER: &str = "docs/second-opinion.md";

fn in_repository(path: &str) -> PathBuf {
    [env!("CARGO_MANIFEST_DIR"), "../..", path].iter().collect()
}

#[track_caller]
fn keep_current(page: &str, update: impl FnOnce(&str) -> String) {
    let old = fs::read_to_string(in_repository(page)).unwrap();
    let new = update(&old);
    if env::var_os("UPDATE_DOCS").is_some() {
        fs::write(in_repository(page), new).unwrap();
    } else {
        let first = old.lines().zip(new.lines()).find(|(old, new)| old != new);
        assert!(old == new, "{page} is out of date at {first:#?}; UPDATE_DOCS=1 rewrites it");
    }
}

/// Runs the commands of `page`, and tells how many there were.
fn follow(page: &str) -> usize {
    let mut reader = Reader::of(page);
    keep_current(page, |text| reader.follow(text));
    reader.commands_run
}

#[test]
fn every_command_works_and_prints_what_is_shown() {
    let names = fs::read_dir(in_repository("docs")).unwrap().map(|it| it.unwrap().file_name());
    let pages = names.map(|it| format!("docs/{}", it.display()));
    let mut pages = Vec::from_iter(pages.filter(|it| it.ends_with(".md") && it != NEEDS_A_SERVER));
    pages.extend(["README.md", "CONTRIBUTING.md"].map(String::from));
    let commands: usize = pages.par_iter().map(|it| follow(it)).sum();
    assert!(commands > 80, "only {commands} commands were found");
}

#[test]
#[ignore = "needs the language server ty; CI runs it"]
fn a_second_opinion_is_as_shown() {
    assert_eq!(follow(NEEDS_A_SERVER), 2);
}

#[test]
#[ignore = "needs jq; CI runs it"]
fn the_hook_rewrites_a_search_and_nothing_else() {
    let page = fs::read_to_string(in_repository("docs/rewrite.md")).unwrap();
    let hook = page.split("```").find_map(|it| it.strip_prefix("sh\n#!/bin/sh\n")).unwrap();
    let reader = Reader::of("docs/rewrite.md");
    let answer = |command| {
        let call = json!({ "cwd": ".", "tool_input": { "command": command, "timeout": 5 } });
        reader.run(&format!("echo '{call}' | ({hook})")).answer()
    };
    let rewritten: Value = serde_json::from_str(&answer("grep -rn total tests")).unwrap();
    let input = &rewritten["hookSpecificOutput"]["updatedInput"];
    assert!(input["command"].as_str().unwrap().starts_with("fathom grep "), "{input}");
    assert_eq!((&input["timeout"], &*answer("ls")), (&json!(5), ""));
}

//! Any sequence of changes, to a project in any language, ends where a cold build would.

use std::{env, thread};

use codefathom_index::{MemoryFiles, MemoryStore};
use codefathom_languages::Language;

use crate::{Project, common::Fixture, editor::Editor};

/// `FATHOM_TEST_STEPS` makes the run longer.
fn churn(language: &Language) {
    let steps = env::var("FATHOM_TEST_STEPS").map_or(200, |steps| steps.parse().unwrap());
    let mut projects = Fixture::all_of(language);
    projects.retain(|it| it.files.len() > 1);
    assert!(!projects.is_empty(), "{} has no fixture of several files", language.name);
    for Fixture { name, files, .. } in &projects {
        let (mut editor, mut project) =
            (Editor::new(files.iter().cloned().collect(), 1), Project::default());
        let mut change = String::from("the start");
        for step in 0..steps / projects.len() {
            project.files = MemoryFiles::from_iter(editor.current.clone());
            project.threads = Some(1 + step % 3);
            if let Err(difference) = project.try_update() {
                panic!("{name}, step {step}, after {change}: {difference}\n{:#?}", editor.current);
            }
            change = editor.step();
        }
        project.files = MemoryFiles::default();
        project.update();
        let empty = MemoryStore::default();
        project.files.index(&project.settings, &empty).unwrap();
        assert_eq!(project.store.row_count(), empty.row_count(), "{name} left rows behind");
    }
}

/// `CASE=kotlin` runs only that language.
#[test]
fn an_update_equals_a_cold_build_in_every_language() {
    thread::scope(|scope| {
        for language in crate::common::chosen_languages() {
            scope.spawn(move || churn(language));
        }
    });
}

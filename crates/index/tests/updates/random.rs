//! Any sequence of changes, to a project in any language, ends where a cold build would.

use std::{env, fs, path::Path};

use codefathom_index::{MemoryFiles, MemoryStore};

use crate::{
    Project,
    editor::{Editor, Texts},
};

/// The projects in the fixtures of `language`, each with its name.
fn projects(language: &str) -> Vec<(String, Texts)> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures").join(language);
    let project = |entry: std::io::Result<fs::DirEntry>| {
        let path = entry.unwrap().path();
        let fixture = fs::read_to_string(&path).unwrap();
        let files = fixture.split("\n--- ").skip(1).map(|file| {
            let (path, text) = file.split_once('\n').unwrap_or((file, ""));
            let code = text
                .lines()
                .map(|it| it.split_once("//>").or(it.split_once("#>")).map_or(it, |it| it.0));
            (path.to_owned(), Vec::from_iter(code).join("\n"))
        });
        (path.display().to_string(), files.collect())
    };
    fs::read_dir(folder).unwrap().map(project).collect()
}

/// `FATHOM_TEST_STEPS` makes the run longer.
fn churn(language: &str) {
    let steps = env::var("FATHOM_TEST_STEPS").map_or(200, |steps| steps.parse().unwrap());
    let mut projects = projects(language);
    projects.retain(|(_, texts)| texts.len() > 1);
    assert!(!projects.is_empty());
    for (name, texts) in &projects {
        let (mut editor, mut project) = (Editor::new(texts.clone(), 1), Project::default());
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

macro_rules! languages {
    ($($language:ident),*) => {$(
        #[test]
        fn $language() {
            churn(stringify!($language));
        }
    )*};
}

languages!(python, typescript, javascript, go, java, rust, csharp, c, cpp);

//! Reads the projects in `fixtures/`. `fixtures.rs` describes their format.

#![allow(dead_code, unused_imports, reason = "each test program uses a part")]

mod shown;

use std::{fs, path::Path};

use codefathom_index::{Index, Snapshot};
use codefathom_languages::{LANGUAGES, Language};
use codefathom_model::{SkipCause, Span};
pub use shown::Shown;

/// The languages whose names hold `$CASE`, which by default are all.
pub fn chosen_languages() -> Vec<&'static Language> {
    let wanted = std::env::var("CASE").unwrap_or_default();
    let chosen = Vec::from_iter(LANGUAGES.iter().copied().filter(|it| it.name.contains(&wanted)));
    assert!(!chosen.is_empty(), "CASE={wanted} matches no language");
    chosen
}

/// A panic fails no run: it only costs its file its facts.
pub fn require_no_panic(index: &Index) -> Result<(), String> {
    let failed = index.files().iter().find(|it| matches!(it.declined, Some(SkipCause::Failed(_))));
    failed.map_or(Ok(()), |it| Err(format!("{}: {:?}", it.path, it.declined)))
}

/// A small project, with what it says of itself.
#[derive(Default)]
pub struct Fixture {
    /// Its folder and file, as `python/imports.txt`.
    pub name: String,
    /// Paths with their texts, which have no marks.
    pub files: Vec<(String, String)>,
    pub marks: Vec<Mark>,
}

/// A claim about one line of source.
pub struct Mark {
    pub fixture_line: usize,
    pub path: String,
    pub source_line: Span,
    pub text: String,
}

impl Fixture {
    /// Those in the folder of `language`, by name.
    pub fn all_of(language: &Language) -> Vec<Self> {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures");
        let entries = fs::read_dir(folder.join(language.name));
        let entries = entries.unwrap_or_else(|_| panic!("{} has no fixtures", language.name));
        let mut all = Vec::from_iter(entries.map(|entry| {
            let entry = entry.expect("a fixture is listed");
            let name = format!("{}/{}", language.name, entry.file_name().display());
            Self { name, ..Self::parse(&fs::read_to_string(entry.path()).expect("it is text")) }
        }));
        all.sort_by(|a, b| a.name.cmp(&b.name));
        all
    }

    pub fn parse(written: &str) -> Self {
        let mut fixture = Self::default();
        for (fixture_line, line) in (1..).zip(written.lines()) {
            if let Some(path) = line.strip_prefix("--- ") {
                fixture.files.push((path.to_owned(), String::new()));
            } else if let Some((path, text)) = fixture.files.last_mut() {
                let (code, said) =
                    line.split_once("//>").or(line.split_once("#>")).unwrap_or((line, ""));
                let start = text.len() as u32;
                *text += code;
                *text += "\n";
                let source_line = Span::new(start, text.len() as u32);
                let said = said.split(';').map(str::trim).filter(|text| !text.is_empty());
                fixture.marks.extend(said.map(|text| Mark {
                    fixture_line,
                    path: path.clone(),
                    source_line,
                    text: text.to_owned(),
                }));
            }
        }
        fixture
    }
}

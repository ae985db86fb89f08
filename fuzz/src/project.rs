//! A project is indexed, asked about and exported.

use std::sync::Arc;

use clap::Command;
use codefathom_index::{Error, Index, MemoryFiles, MemoryStore, Pipeline, Snapshot, Store};
use codefathom_languages::ModuleSettings;
use codefathom_model::{Facts, FileId, SkipCause};
use codefathom_operations::{Code, Export, Format, Location, OPERATIONS};

/// Each file follows a line `--- path`. Paths are as a walk would give them.
pub fn files_of(text: &str) -> MemoryFiles {
    let text = format!("\n{text}");
    let files = text.split("\n--- ").skip(1).filter_map(|it| it.split_once('\n'));
    let is_plain = |path: &str| path.split('/').all(|it| !["", ".", ".."].contains(&it));
    files.filter(|it| is_plain(it.0)).collect()
}

pub fn index_of(text: &str) -> Index {
    update(files_of(text), MemoryStore::default().begin()).expect("any files can be indexed")
}

pub fn update(files: MemoryFiles, store: impl Store + 'static) -> Result<Index, Error> {
    let (listing, files, settings) = (files.listing(), Arc::new(files), &ModuleSettings::default());
    let pipeline = Pipeline { files, settings, progress: &|_| {}, previous: None, leak: false };
    Ok(pipeline.run(&listing, Box::new(store))?.0)
}

pub fn check(text: &str) {
    let index = index_of(text);
    for (number, info) in index.files().iter().enumerate() {
        let file = FileId::new(number);
        if let (Some(language), Some(SkipCause::TooComplex)) = (info.language, &info.declined) {
            let facts = language.extract(&info.path, &index.text(file).expect("it is text"));
            assert!(facts.is_err(), "{} is small, but uses up the linker's budget", info.path);
        } else if info.has_facts() {
            let verdict = validate(&index, file).expect("it can be read");
            verdict.unwrap_or_else(|why| panic!("in {}, {why}", info.path));
        }
    }
    let exported = export(&index).expect("any index can be exported");
    // This takes twice as long as all the rest, so most inputs go without.
    if text.len().is_multiple_of(8) {
        let updated = export(&after_an_edit(text).expect("it can be updated")).expect("and read");
        assert_eq!(String::from_utf8(updated), String::from_utf8(exported), "it is stale");
    }
    for question in ["dead", "doctor", "routes", "workspaces"] {
        ask(&index, &[question]);
    }
}

/// An index of `text` that was first made without one of its lines.
fn after_an_edit(text: &str) -> Result<Index, Error> {
    let (mut lines, store) = (Vec::from_iter(text.split('\n')), MemoryStore::default());
    lines.remove(text.len() / 8 % lines.len());
    update(files_of(&lines.join("\n")), store.begin())?;
    update(files_of(text), store.begin())
}

fn validate(index: &Index, file: FileId) -> Result<Result<(), String>, Error> {
    let facts = Facts { outline: index.outline(file)?.clone(), body: index.body(file)?.clone() };
    Ok(facts.validate(&index.text(file)?))
}

pub fn export(index: &Index) -> Result<Vec<u8>, codefathom_operations::Error> {
    let (code, mut out) = (Code::new(index, Location::default(), Format::Json), Vec::new());
    codefathom_operations::export(&Export::default(), &code, &mut out).map(|()| out)
}

/// Asks as the command line does. A wrong question may be refused.
pub fn ask(index: &Index, words: &[&str]) {
    let called = OPERATIONS.iter().map(|it| (it, Vec::from_iter(it.name.split(' '))));
    for (entry, name) in called.filter(|it| words.starts_with(&it.1)) {
        let flags = (entry.flags)(Command::new(entry.name));
        let Ok(flags) = flags.try_get_matches_from(&words[name.len() - 1..]) else { return };
        let code = Code::new(index, Location::default(), Format::Text { colour: false });
        if let Ok(reply) = (entry.from_flags)(&flags).and_then(|question| question(&code)) {
            reply.in_format(Format::Json);
        }
    }
}

//! Which files an update reads, parses and links, and that it ends where a cold build would.

#![expect(clippy::unwrap_used, reason = "a failure to set up a test should fail it")]

use std::{
    io,
    sync::{Arc, Mutex},
};

use codefathom_index::{
    Files, Index, MemoryFiles, MemoryStore, Pipeline, Snapshot, Stamp, Term, index_in_memory,
    workers,
};
use codefathom_languages::ModuleSettings;
use codefathom_model::{FileId, Key, SkipCause};

#[derive(Default)]
struct Project {
    files: MemoryFiles,
    settings: ModuleSettings,
    store: MemoryStore,
}

impl Project {
    fn indexed(files: &[(&str, &str)]) -> Self {
        let project = Self { files: files.iter().copied().collect(), ..Self::default() };
        project.update();
        project
    }

    /// Which files were parsed and which linked. Also checks the result against a cold build.
    fn update(&self) -> [String; 2] {
        let (updated, report) = self.files.index(&self.settings, &self.store).unwrap();
        let cold_store = MemoryStore::default();
        let (cold, _) = self.files.index(&self.settings, &cold_store).unwrap();
        let (reopened, _) = self.files.index(&self.settings, &self.store).unwrap();
        assert_eq!(dump(&updated), dump(&cold));
        assert_eq!(dump(&reopened), dump(&cold));
        assert_eq!(self.store.row_count(), cold_store.row_count(), "rows were left behind");
        [report.parsed, report.relinked].map(|files| paths(&updated, &files))
    }

    fn write(&mut self, path: &str, text: &str) -> [String; 2] {
        self.files.0.insert(path.into(), text.into());
        self.update()
    }

    fn remove(&mut self, path: &str) -> [String; 2] {
        self.files.0.remove(path);
        self.update()
    }
}

fn paths(index: &Index, files: &[FileId]) -> String {
    files.iter().map(|file| &*index.files()[file.index()].path).collect::<Vec<_>>().join(" ")
}

fn dump(index: &Index) -> Vec<String> {
    let files = index.files().iter().enumerate().map(|(position, info)| {
        let file = FileId::new(position);
        let facts = (index.outline(file), index.body(file), index.links(file));
        format!("{info:?} {facts:?} {:?}", index.files_with(Term::Imports(file)))
    });
    files.chain([format!("{:?}", index.config_problems())]).collect()
}

const SHOP: &[(&str, &str)] = &[
    ("cart.ts", "import { price } from './price'; price();"),
    ("other.ts", "export const other = 1;"),
    ("price.ts", "export function price() {}"),
];
const ALL: &str = "cart.ts other.ts price.ts";

#[test]
fn an_edit_relinks_the_file_and_its_readers() {
    let mut project = Project::indexed(SHOP);
    assert_eq!(project.update(), ["", ""]);
    assert_eq!(project.write("other.ts", "export const other = 2;"), ["other.ts", "other.ts"]);
    let moved = "export const tax = 1; export function price() {}";
    assert_eq!(project.write("price.ts", moved), ["price.ts", "cart.ts price.ts"]);
}

#[test]
fn a_path_that_comes_or_goes_relinks_all() {
    let mut project = Project::indexed(SHOP);
    assert_eq!(project.write("a.css", ""), ["", ALL]);
    assert_eq!(project.write("a.css", "a {}"), ["", ""]);
    assert_eq!(project.remove("price.ts"), ["", "cart.ts other.ts"]);
}

#[test]
fn settings_and_configs_relink_all() {
    let mut project = Project::indexed(&[SHOP, &[("tsconfig.json", "{}")]].concat());
    project.write("cart.ts", "import { price } from '@/price'; price();");
    project.write("other.ts", "export {};");
    let aliased = r#"{"compilerOptions": {"paths": {"@/*": ["./*"]}}}"#;
    assert_eq!(project.write("tsconfig.json", aliased), ["", ALL]);
    project.settings.module_roots.push("lib".into());
    assert_eq!(project.update(), ["", ALL]);
}

#[test]
fn ambient_declarations_relink_all_as_they_come_and_go() {
    let mut project = Project::indexed(SHOP);
    let global = "export {}; declare global { function log(): void }";
    assert_eq!(project.write("other.ts", global), ["other.ts", ALL]);
    assert_eq!(project.write("other.ts", "export {};"), ["other.ts", ALL]);
}

#[test]
fn a_file_that_loses_or_regains_its_facts_relinks_all() {
    let mut project = Project::indexed(SHOP);
    assert_eq!(project.write("price.ts", "\0"), ["", "cart.ts other.ts"]);
    assert_eq!(project.write("price.ts", SHOP[2].1), ["price.ts", ALL]);
}

#[test]
fn any_sequence_of_edits_ends_where_a_cold_build_would() {
    let paths = ["a.ts", "b.ts", "c.ts", "b/index.ts", "a.py", "b.py", "package.json"];
    let texts = [
        "export class A { run() {} }",
        "export const first = 1; export class A { stop() {} run() {} }",
        "export * from './a';",
        "import { A } from './b'; export const make = () => new A();",
        "import { make } from './c'; make().run();",
        "class A:\n  def run(self): pass",
        "from a import A\nA().run()",
        "{",
        "\0",
    ];
    let mut seed = 7_u64;
    let mut below = |bound: usize| {
        seed = seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (seed >> 33) as usize % bound
    };
    let mut project = Project::default();
    for _ in 0..100 {
        let path = paths[below(paths.len())];
        match texts.get(below(texts.len() + 1)) {
            Some(text) => project.write(path, text),
            None => project.remove(path),
        };
    }
}

#[test]
fn files_are_found_by_their_terms() {
    let index = index_in_memory([
        ("a.ts", "export default function price() { const local = 1; }"),
        ("b.ts", "import cost from './a'; cost();"),
        ("c.ts", "export const other = 1;"),
    ]);
    let index = index.unwrap();
    let with = |term| paths(&index, &index.files_with(term).unwrap());
    assert_eq!(with(Term::Declares(Key::of("price"))), "a.ts");
    assert_eq!(with(Term::Declares(Key::of("local"))), "");
    assert_eq!(with(Term::Mentions(Key::of("price"))), "a.ts b.ts");
    assert_eq!(with(Term::Imports(FileId::new(0))), "b.ts");
}

/// One file, `a.py`, that counts its reads and may refuse them.
#[derive(Default)]
struct Watched {
    reads: Mutex<usize>,
    is_locked: bool,
}

impl Files for Watched {
    fn read(&self, _path: &str, _size: u64, bytes: &mut Vec<u8>) -> io::Result<()> {
        *self.reads.lock().unwrap() += 1;
        bytes.clear();
        if self.is_locked { Err(io::Error::other("locked")) } else { Ok(()) }
    }

    fn read_any(&self, _path: &str) -> Option<Vec<u8>> {
        None
    }
}

/// How many files were read and parsed, and why the file was declined.
fn run(
    store: &MemoryStore,
    stamp: Option<u64>,
    is_locked: bool,
) -> (usize, usize, Option<SkipCause>) {
    let mut listing = MemoryFiles::from_iter([("a.py", "")]).listing();
    listing.files[0].stamp = stamp.map(Stamp);
    let files = Arc::new(Watched { is_locked, ..Watched::default() });
    let settings = &ModuleSettings::default();
    let pipeline = Pipeline { files: files.clone(), settings, progress: &|_| {}, leak: false };
    let run = || pipeline.run(listing, Box::new(store.begin()));
    let (index, report) = workers(Some(1)).unwrap().install(run).unwrap();
    (*files.reads.lock().unwrap(), report.parsed.len(), index.files()[0].declined.clone())
}

#[test]
fn a_file_is_read_only_without_a_known_stamp_and_stored_only_if_that_changes() {
    let store = MemoryStore::default();
    assert_eq!(run(&store, None, false), (1, 1, None));
    assert_eq!((run(&store, None, false), store.commits()), ((1, 0, None), 1));
    assert_eq!((run(&store, Some(1), false), store.commits()), ((1, 0, None), 2));
    assert_eq!((run(&store, Some(1), false), store.commits()), ((0, 0, None), 2));
    assert_eq!((run(&store, Some(2), false), store.commits()), ((1, 0, None), 3));
}

#[test]
fn a_file_that_could_not_be_read_is_tried_again() {
    let store = MemoryStore::default();
    let failed = (1, 0, Some(SkipCause::Failed("locked".into())));
    assert_eq!(run(&store, Some(1), true), failed);
    assert_eq!((run(&store, Some(1), true), store.commits()), (failed, 1));
    assert_eq!(run(&store, Some(1), false), (1, 1, None));
}

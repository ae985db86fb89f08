//! Which files an update reads, parses and links, and that it ends where a cold build would.

#![expect(clippy::unwrap_used, reason = "a failure to set up a test should fail it")]

#[path = "../common/mod.rs"]
mod common;
mod editor;
mod random;
mod relinked;

use std::{
    io,
    sync::{Arc, Mutex},
};

use codefathom_index::{
    Files, Index, Listing, MemoryFiles, MemoryStore, Pipeline, Snapshot, Stamp, Term,
    index_in_memory, workers,
};
use codefathom_languages::ModuleSettings;
use codefathom_model::{DeclId, FileId, Key, SkipCause, Symbol};

#[derive(Default)]
struct Project {
    files: MemoryFiles,
    settings: ModuleSettings,
    store: MemoryStore,
    threads: Option<usize>,
    last: Option<Index>,
}

impl Project {
    fn indexed(files: &[(&str, &str)]) -> Self {
        let mut project = Self { files: files.iter().copied().collect(), ..Self::default() };
        project.update();
        project
    }

    /// Two times in three it shares its paths with the last index, as a live index's does.
    fn listing(&self) -> Listing {
        let mut listing = self.files.listing();
        if let Some(last) = self.last.as_ref().filter(|_| !self.store.commits().is_multiple_of(3)) {
            let pairs = listing.files.iter_mut().zip(last.files());
            for (entry, known) in pairs.filter(|(entry, known)| entry.info.path == known.path) {
                entry.info.path = Arc::clone(&known.path);
            }
        }
        listing
    }

    /// Which files were parsed and which linked, unless the result differs from a cold build's.
    fn try_update(&mut self) -> Result<[String; 2], String> {
        let (files, settings) = (Arc::new(self.files.clone()), &self.settings);
        let pipeline = Pipeline {
            files,
            settings,
            progress: &|_| {},
            previous: self.last.as_ref(),
            leak: false,
        };
        let listing = self.listing();
        let run = || pipeline.run(&listing, Box::new(self.store.begin()));
        let (updated, report) =
            workers(self.threads).unwrap().install(run).map_err(|it| it.to_string())?;
        let (cold, _) = self.files.index(settings, &MemoryStore::default()).unwrap();
        let (reopened, _) = self.files.index(settings, &self.store).unwrap();
        common::require_no_panic(&cold)?;
        compare(&updated, &cold).and(compare(&reopened, &cold))?;
        let lists = [report.parsed, report.relinked].map(|files| paths(&updated, &files));
        self.last = Some(updated);
        Ok(lists)
    }

    fn update(&mut self) -> [String; 2] {
        self.try_update().unwrap()
    }

    /// Which files are linked once `path` has this text.
    fn write(&mut self, path: &str, text: &str) -> String {
        self.files.0.insert(path.into(), text.into());
        let [_, relinked] = self.update();
        relinked
    }

    /// Which files are linked once `old` in `path` is `new`.
    fn replace(&mut self, path: &str, old: &str, new: &str) -> String {
        let text = String::from_utf8(self.files.0[path].clone()).unwrap();
        assert!(text.contains(old));
        self.write(path, &text.replace(old, new))
    }

    fn remove(&mut self, path: &str) -> String {
        self.files.0.remove(path);
        let [_, relinked] = self.update();
        relinked
    }
}

fn paths(index: &Index, files: &[FileId]) -> String {
    files.iter().map(|file| &*index.files()[file.index()].path).collect::<Vec<_>>().join(" ")
}

fn compare(updated: &Index, cold: &Index) -> Result<(), String> {
    assert_eq!(format!("{:?}", updated.files()), format!("{:?}", cold.files()));
    assert_eq!(updated.config_problems(), cold.config_problems());
    for (position, info) in cold.files().iter().enumerate().filter(|it| it.1.has_facts()) {
        let file = FileId::new(position);
        assert_eq!(updated.outline(file).unwrap(), cold.outline(file).unwrap());
        assert_eq!(updated.body(file).unwrap(), cold.body(file).unwrap());
        let [found, wanted] = [updated, cold].map(|it| it.links(file).map_err(|it| it.to_string()));
        if found != wanted {
            return Err(format!("the links of {} are\n{found:?}, not\n{wanted:?}", info.path));
        }
        let targets = cold
            .outline(file)
            .unwrap()
            .decls()
            .map(|(decl, _)| Term::Targets(Symbol { file, decl }));
        let names = cold.outline(file).unwrap().names.keys().iter().take(8);
        for term in names
            .flat_map(|&it| [Term::Declares(it), Term::Mentions(it)])
            .chain(targets)
            .chain([Term::Imports(file)])
        {
            assert_eq!(updated.files_with(term).unwrap(), cold.files_with(term).unwrap());
        }
    }
    Ok(())
}

#[test]
fn a_draft_of_a_draft_has_the_edits_of_both() {
    let (first, second) = ("\ndef kept(): ...\ndef added(): ...\n", "import a\na.added()\n");
    let saved = index_in_memory([("a.py", "def kept(): ...\n"), ("b.py", "import a\n")]).unwrap();
    let lower = saved.draft(&[(FileId::new(0), first.as_bytes())]).unwrap();
    let upper = lower.draft(&[(FileId::new(1), second.as_bytes())]).unwrap();
    compare(&upper, &index_in_memory([("a.py", first), ("b.py", second)]).unwrap()).unwrap();
}

#[test]
fn a_project_too_large_to_keep_in_memory_is_linked_the_same() {
    let files = MemoryFiles::from_iter([
        ("a.py", "class A:\n    def run(self): ...\ndef make(): return A()\n"),
        ("b.py", "from a import make\nmake().run()\n"),
    ]);
    let (mut listing, settings) = (files.listing(), &ModuleSettings::default());
    listing.files[0].size = 1 << 30;
    let (small, _) = files.index(settings, &MemoryStore::default()).unwrap();
    let files = Arc::new(files);
    let pipeline = Pipeline { files, settings, progress: &|_| {}, previous: None, leak: false };
    let run = || pipeline.run(&listing, Box::new(MemoryStore::default().begin()));
    let (large, _) = workers(Some(2)).unwrap().install(run).unwrap();
    compare(&large, &small).unwrap();
}

#[test]
fn files_are_found_by_their_terms() {
    let index = index_in_memory([
        ("a.ts", "export default function price() { const local = 1; }"),
        ("b.ts", "import cost from './a'; cost();"),
        ("c.ts", "export const other = lost();"),
    ]);
    let index = index.unwrap();
    let with = |term| paths(&index, &index.files_with(term).unwrap());
    assert_eq!(with(Term::Declares(Key::of("price"))), "a.ts");
    assert_eq!(with(Term::Declares(Key::of("local"))), "");
    assert_eq!(with(Term::Mentions(Key::of("price"))), "a.ts");
    assert_eq!(with(Term::Targets(Symbol { file: FileId::new(0), decl: DeclId::new(1) })), "b.ts");
    assert_eq!(with(Term::Unbound(Key::of("lost"))), "c.ts");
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
    let pipeline =
        Pipeline { files: files.clone(), settings, progress: &|_| {}, previous: None, leak: false };
    let run = || pipeline.run(&listing, Box::new(store.begin()));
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

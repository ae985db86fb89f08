//! Linked facts as small handles that can be copied: a [`File`], an [`Item`] that it declares, a
//! [`Value`] that it computes and a [`Call`] that it makes.
//!
//! Reading never fails here. A file that cannot be read looks empty, and its error is kept for
//! [`Project::checked`], so that a framework is about its rules and nothing else.

mod attribute;
mod call;
mod file;
mod flow;
mod item;
mod library;
mod strings;
mod unlisted;
mod value;

use std::{
    any::{Any, TypeId},
    cell::{Cell, OnceCell, RefCell},
    rc::Rc,
    sync::Arc,
};

use codefathom_index::{Error, FileInfo, Snapshot, Term};
use codefathom_model::{DeclId, FileId, Key, NodeId, Reference, Symbol};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

pub(crate) use self::{call::Call, file::File, flow::Identity, item::Item, value::Value};

type Use = (FileId, NodeId);

pub(crate) struct Project<'a> {
    snapshot: &'a dyn Snapshot,
    languages: OnceCell<Vec<&'static str>>,
    kept: OnceCell<Vec<OnceCell<Box<Kept>>>>,
    uses: RefCell<FxHashMap<Symbol, Rc<[Use]>>>,
    derived: RefCell<FxHashMap<TypeId, Rc<dyn Any>>>,
    /// The calls that are being looked into, each with its function.
    entered: RefCell<Vec<(Symbol, FileId, NodeId)>>,
    reach: Cell<Reach>,
    /// How many more steps the question under way may take.
    fuel: Cell<Option<u32>>,
    failure: RefCell<Option<Error>>,
}

/// How far a question looks for what a variable holds. Each costs more than the one before.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Reach {
    /// To its written type, and only without one to what it is given.
    Types,
    /// To all that it is given.
    Assignments,
    /// For a parameter, also to what its callers pass.
    Callers,
}

/// What is derived from one file.
#[derive(Default)]
struct Kept {
    is_readable: OnceCell<bool>,
    text: OnceCell<Arc<str>>,
    quoted: OnceCell<FxHashSet<Key>>,
    references: OnceCell<Vec<Reference>>,
    /// The longest expression that starts at each offset.
    by_start: OnceCell<FxHashMap<u32, NodeId>>,
    by_target: OnceCell<FxHashMap<Symbol, Vec<NodeId>>>,
    /// Where each function and type starts and ends, in order, with the one around it.
    owners: OnceCell<Vec<file::Owner>>,
    /// The namespaces at the top of the file.
    namespaces: OnceCell<Vec<DeclId>>,
}

impl<'a> Project<'a> {
    pub fn new(snapshot: &'a dyn Snapshot) -> Self {
        Self {
            snapshot,
            languages: OnceCell::new(),
            kept: OnceCell::new(),
            uses: RefCell::default(),
            derived: RefCell::default(),
            entered: RefCell::default(),
            reach: Cell::new(Reach::Callers),
            fuel: Cell::new(None),
            failure: RefCell::default(),
        }
    }

    /// `value`, unless something could not be read on the way to it.
    pub fn checked<T>(&self, value: T) -> Result<T, Error> {
        self.failure.take().map_or(Ok(value), Err)
    }

    fn or_note<T>(&self, read: Result<T, Error>) -> Option<T> {
        read.map_err(|error| _ = self.failure.borrow_mut().get_or_insert(error)).ok()
    }

    pub fn file(&self, id: FileId) -> File<'_> {
        File { project: self, id }
    }

    pub fn item(&self, symbol: Symbol) -> Item<'_> {
        self.file(symbol.file).item(symbol.decl)
    }

    fn infos(&self) -> &'a [FileInfo] {
        self.snapshot.files()
    }

    /// All files, with or without facts, by path.
    pub fn files(&self) -> impl Iterator<Item = File<'_>> {
        (0..self.infos().len()).map(|index| self.file(FileId::new(index)))
    }

    pub fn file_at(&self, path: &str) -> Option<File<'_>> {
        let index = self.infos().binary_search_by(|it| (*it.path).cmp(path)).ok()?;
        Some(self.file(FileId::new(index)))
    }

    /// The files in `languages` that have one of `words` as a name, a short string or an import's
    /// module, in order, and perhaps a few more. Without words, all in those languages.
    pub fn files_with_any(&self, words: &[&str], languages: &[&str]) -> Vec<File<'_>> {
        let present = self.languages.get_or_init(|| {
            let mut all = Vec::<&str>::new();
            for name in self.infos().iter().filter_map(|it| Some(it.language?.base)) {
                // Comparing the text of each would be most of a question's cost on a live index.
                if !all.iter().any(|it| std::ptr::eq(*it, name)) {
                    all.push(name);
                }
            }
            all
        });
        let mut files: Vec<_> = match words {
            _ if !present.iter().any(|it| languages.contains(it)) => Vec::new(),
            [] => self.files().collect(),
            _ => words.iter().flat_map(|it| self.files_with(Term::Mentions(Key::of(it)))).collect(),
        };
        files.retain(|it| languages.contains(&it.language()));
        files.sort_by_key(|it| it.id);
        files.dedup();
        files
    }

    /// Whether some file imports one of these libraries, or a module in one, from outside the project.
    pub fn uses_any(&self, libraries: &[&str]) -> bool {
        libraries.iter().any(|it| !self.files_with(Term::Library(Key::of(it))).is_empty())
    }

    /// The project's symbols called `name`.
    pub fn items_called(&self, name: &str) -> Vec<Item<'_>> {
        let files = self.files_with(Term::Declares(Key::of(name))).into_iter();
        files
            .flat_map(File::items)
            .filter(|it| it.decl().is_symbol() && it.name() == name)
            .collect()
    }

    fn files_with(&self, term: Term) -> Vec<File<'_>> {
        let files = self.or_note(self.snapshot.files_with(term)).into_iter().flatten();
        files.map(|id| self.file(id)).filter(|it| it.info().has_facts()).collect()
    }

    /// Decodes `files` on all cores. What fails is met again when it is read.
    pub fn read_ahead(&self, files: &[FileId]) {
        const FEW: usize = 8;
        let snapshot = self.snapshot;
        if files.len() > FEW {
            files
                .par_iter()
                .for_each(|&it| _ = (snapshot.outline(it), snapshot.body(it), snapshot.links(it)));
        }
    }

    /// The project's one `T`, which `derive` makes on first use.
    pub fn derived<T: 'static>(&self, derive: impl FnOnce() -> T) -> Rc<T> {
        let known = self.derived.borrow().get(&TypeId::of::<T>()).cloned();
        known.and_then(|it| it.downcast().ok()).unwrap_or_else(|| {
            let made = Rc::new(derive());
            self.derived.borrow_mut().insert(TypeId::of::<T>(), Rc::clone(&made) as Rc<dyn Any>);
            made
        })
    }

    fn kept(&self, file: FileId) -> &Kept {
        let cells =
            self.kept.get_or_init(|| self.infos().iter().map(|_| OnceCell::new()).collect());
        cells[file.index()].get_or_init(Box::default)
    }

    /// Runs `work`, whose questions look no further than `reach`.
    pub fn reaching<T>(&self, reach: Reach, work: impl FnOnce() -> T) -> T {
        let outer = self.reach.replace(reach);
        let result = work();
        self.reach.set(outer);
        result
    }

    /// The answer to `question`, unless it runs out of steps and so may have only a part.
    pub fn whole<T>(&self, question: impl FnOnce() -> T) -> Option<T> {
        self.step(|| Some(question()).filter(|_| self.fuel.get() != Some(0)))
    }

    /// Runs one step of a question that follows values, which may go in circles or branch without
    /// end. The steps of one question are counted together, and past the limit each finds nothing.
    fn step<T: Default>(&self, work: impl FnOnce() -> T) -> T {
        const MOST_STEPS: u32 = 400;
        let outer = self.fuel.get();
        let Some(left) = outer.unwrap_or(MOST_STEPS).checked_sub(1) else { return T::default() };
        self.fuel.set(Some(left));
        let result = work();
        if outer.is_none() {
            self.fuel.set(None);
        }
        result
    }
}

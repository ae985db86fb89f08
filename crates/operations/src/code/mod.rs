//! A snapshot read as code: symbols with ids, sites with tiers, and the edges between them.
//!
//! The model holds spans and integer ids. Everything that a person reads is derived here, a file at
//! a time and only for the files that a question touches.

mod describe;
mod explain;
mod file;
mod ids;
mod imports;
mod parameters;
mod parts;
mod paths;
mod prose;
mod regions;
mod source;
mod symbols;
mod tidy;
mod tokens;
mod verdict;

use std::cell::{OnceCell, RefCell};

use codefathom_frameworks::{Place, Wiring};
use codefathom_index::{
    ConfigProblem, FileInfo, History, LanguageServers, Revisions, Snapshot, Term, WorkTree,
};
use codefathom_model::{Decl, FileId, Skipped};
use codefathom_search::Embedder;

pub(crate) use self::{
    file::File,
    ids::has_id,
    paths::is_within,
    regions::Regions,
    source::{Source, config_now, text_now},
    symbols::{follows_dot, is_in_test_module, is_member},
    tidy::{clip, compact},
    tokens::{Token, placed_tokens, tokens},
    verdict::{cause_words, is_overloadable},
};
pub use self::{imports::ImportedName, paths::Location};
use crate::{
    Format,
    error::{Result, in_parallel},
    failure,
    graph::{Web, Wires},
};

/// A declaration anywhere in the project. A symbol is known by its first one.
pub(crate) type DeclRef = codefathom_model::Symbol;

/// What questions are asked of. It keeps what it derives, so use one for each request.
pub struct Code<'a> {
    snapshot: &'a dyn Snapshot,
    pub(crate) location: Location,
    /// The format that budgets are held against.
    pub(crate) format: Format,
    /// How many tokens a list may have if its request does not say.
    pub usual_budget: Option<usize>,
    /// What a semantic search ranks by.
    pub embedder: Option<&'a dyn Embedder>,
    /// Who is asked for a second opinion.
    pub language_servers: Option<&'a dyn LanguageServers>,
    /// What an operation that writes goes through.
    pub work_tree: Option<&'a dyn WorkTree>,
    /// Where the commits behind these files are read.
    pub history: Option<&'a dyn History>,
    /// What a review gets the sides of a change from.
    pub revisions: Option<&'a dyn Revisions>,
    files: Vec<OnceCell<Box<File<'a>>>>,
    members: RefCell<verdict::Members>,
    parts: RefCell<parts::Parts>,
    pub(crate) wiring: Wiring<'a>,
    pub(crate) wires: RefCell<Wires>,
    web: OnceCell<Web>,
}

impl<'a> Code<'a> {
    /// The code in `snapshot`, for an asker at `location` who reads answers in `format`.
    pub fn new(snapshot: &'a dyn Snapshot, location: Location, format: Format) -> Self {
        Self {
            snapshot,
            location,
            format,
            usual_budget: None,
            embedder: None,
            language_servers: None,
            work_tree: None,
            history: None,
            revisions: None,
            files: snapshot.files().iter().map(|_| OnceCell::new()).collect(),
            members: RefCell::default(),
            parts: RefCell::default(),
            wiring: Wiring::new(snapshot),
            wires: RefCell::default(),
            web: OnceCell::new(),
        }
    }

    pub(crate) fn snapshot(&self) -> &'a dyn Snapshot {
        self.snapshot
    }

    pub(crate) fn work_tree(&self) -> Result<&'a dyn WorkTree> {
        self.work_tree.ok_or_else(|| failure("io", "this project has no files to change"))
    }

    /// All files, in order.
    pub(crate) fn infos(&self) -> impl Iterator<Item = (FileId, &'a FileInfo)> + Clone + use<'a> {
        self.snapshot.files().iter().enumerate().map(|(index, info)| (FileId::new(index), info))
    }

    pub(crate) fn info(&self, file: FileId) -> &'a FileInfo {
        &self.snapshot.files()[file.index()]
    }

    pub(crate) fn path(&self, file: FileId) -> &'a str {
        &self.info(file).path
    }

    pub(crate) fn skipped(&self) -> &'a [Skipped] {
        self.snapshot.skipped()
    }

    pub(crate) fn config_problems(&self) -> &'a [ConfigProblem] {
        self.snapshot.config_problems()
    }

    /// A file that has facts.
    pub(crate) fn file(&self, file: FileId) -> Result<&File<'a>> {
        let open = || File::open(self.snapshot, file).map(Box::new);
        Ok(get_or_try_init(&self.files[file.index()], open)?)
    }

    /// The files that have facts and may have `term`, in order.
    pub(crate) fn files_with(&self, term: Term) -> Result<Vec<&File<'a>>> {
        let files = self.snapshot.files_with(term)?.into_iter();
        files.filter(|&file| self.info(file).has_facts()).map(|file| self.file(file)).collect()
    }

    /// The files whose sites and relations may lead to `place`: its own, if that has facts, and others.
    pub(crate) fn files_about(&self, place: DeclRef) -> Result<Vec<&File<'a>>> {
        let mut files = self.files_with(Term::Targets(place))?;
        files.retain(|file| file.id != place.file);
        if self.info(place.file).has_facts() {
            files.push(self.file(place.file)?);
        }
        Ok(files)
    }

    /// What `work` makes of each of `files`, which have facts, on all cores.
    pub(crate) fn each_file<T: Send>(
        &self,
        files: &[FileId],
        work: impl Fn(&File<'a>) -> Result<T> + Send + Sync,
    ) -> Result<Vec<T>> {
        let snapshot = self.snapshot;
        in_parallel(files, |&file| work(&File::open(snapshot, file)?))
    }

    /// The files of code, in order.
    pub(crate) fn sources(&self) -> Vec<FileId> {
        self.infos().filter(|(_, info)| info.is_code()).map(|(id, _)| id).collect()
    }

    pub(crate) fn web(&self) -> Result<&Web> {
        get_or_try_init(&self.web, || Web::new(self))
    }

    pub(crate) fn line_of(&self, place: Place) -> Result<u32> {
        Ok(self.file(place.file)?.source()?.line(place.anchor))
    }

    pub(crate) fn decl(&self, at: DeclRef) -> Result<&'a Decl> {
        Ok(&self.file(at.file)?.outline[at.decl])
    }
}

fn get_or_try_init<T>(cell: &OnceCell<T>, init: impl FnOnce() -> Result<T>) -> Result<&T> {
    if let Some(value) = cell.get() {
        return Ok(value);
    }
    let value = init()?;
    Ok(cell.get_or_init(|| value))
}

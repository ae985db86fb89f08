//! The snapshot that the pipeline returns.

use std::sync::Arc;

use codefathom_languages::{ModuleSettings, families};
use codefathom_link::Tree;
use codefathom_model::{Body, FileId, Links, Outline, SkipCause, Skipped};
use xxhash_rust::xxh3::xxh3_64;

use crate::{
    ConfigProblem, Content, Derived, Error, FileInfo, Files, Overlay, Report, Shelf, Snapshot,
    Term,
    contents::Contents,
    decode, decode_config,
    draft::{draft, overlaid},
    file_list::FileList,
    manifest::Record,
    numbering::lasting,
    terms::StoredTerm,
};

/// An indexed project, as of one run of the pipeline.
pub struct Index {
    pub(crate) contents: Contents,
    pub(crate) reader: Arc<dyn Files>,
    pub(crate) files: FileList,
    skipped: Vec<Skipped>,
    problems: Vec<ConfigProblem>,
}

impl Index {
    pub(crate) fn new(
        contents: Contents,
        reader: Arc<dyn Files>,
        files: FileList,
        skipped: Vec<Skipped>,
    ) -> Self {
        let problems = contents.manifest.head.resolution.problems.iter().cloned();
        let problems = problems.map(|(path, message)| ConfigProblem { path, message }).collect();
        Self { files, skipped, problems, reader, contents }
    }

    /// How many files have facts.
    pub fn code_files(&self) -> usize {
        self.files.with_facts
    }

    /// How many files and folders the walk left out, plus the files that were declined.
    pub fn left_out(&self) -> usize {
        self.skipped.len() + self.files.declined
    }

    fn read_text(&self, file: FileId) -> Result<Arc<str>, Error> {
        let Record { path, source, .. } = self.contents.record(file);
        let changed = || Error::Changed(path.clone());
        let bytes = self.reader.read_listed(path).ok_or_else(changed)?;
        let indexed = source.as_ref().and_then(|source| source.hash);
        if indexed.is_some_and(|hash| hash != xxh3_64(&bytes)) {
            return Err(changed());
        }
        decode(&bytes).map(Arc::from).ok_or_else(|| Error::NoFacts(path.clone()))
    }
}

impl Snapshot for Index {
    fn files(&self) -> &[FileInfo] {
        &self.files.infos
    }

    fn skipped(&self) -> &[Skipped] {
        &self.skipped
    }

    fn config_problems(&self) -> &[ConfigProblem] {
        &self.problems
    }

    fn published(&self) -> Vec<(String, FileId)> {
        let reader = Arc::clone(&self.reader);
        let read_config = move |path: &str| decode_config(path, &reader.read_listed(path)?);
        let paths = self.files.infos.iter().map(|info| Arc::clone(&info.path)).collect();
        let tree = Arc::new(Tree::new(paths, Arc::new(read_config)));
        let families = families(&tree, &ModuleSettings::default());
        families.iter().flat_map(|family| family.modules.published()).collect()
    }

    fn outline(&self, file: FileId) -> Result<&Outline, Error> {
        self.contents.outline(file)
    }

    fn body(&self, file: FileId) -> Result<&Body, Error> {
        self.contents.body(file)
    }

    fn links(&self, file: FileId) -> Result<&Links, Error> {
        self.contents.links(file)
    }

    fn text(&self, file: FileId) -> Result<Arc<str>, Error> {
        self.contents.text(file, || self.read_text(file))
    }

    fn content(&self, file: FileId) -> Result<Content<'_>, Error> {
        let info = &self.files.infos[file.index()];
        if info.has_facts() {
            let outline = Some(self.contents.passing_outline(file)?);
            return Ok(Content { text: self.read_text(file)?, outline });
        }
        let is_text = |cause: &SkipCause| {
            matches!(cause, SkipCause::TooDeep | SkipCause::TooComplex | SkipCause::Failed(_))
        };
        let text = match info.declined.as_ref().is_none_or(is_text).then(|| self.read_text(file)) {
            // Only the version of code is known, so only code can turn out to be another.
            Some(Err(changed @ Error::Changed(_))) if info.language.is_some() => {
                return Err(changed);
            }
            text => text.and_then(Result::ok).unwrap_or_default(),
        };
        Ok(Content { text, outline: None })
    }

    fn version(&self, file: FileId) -> Option<u64> {
        let (Record { path, source, .. }, info) =
            (self.contents.record(file), &self.files.infos[file.index()]);
        match source {
            Some(source) => Some(source.hash.unwrap_or(0) ^ u64::from(info.has_facts())),
            None => Some(self.reader.stamp(path)?.0),
        }
    }

    fn shelf(&self) -> Option<&dyn Shelf> {
        self.contents.store.shelf()
    }

    fn derived(&self, file: FileId) -> &Derived {
        &self.contents.derived[file]
    }

    fn read_now(&self, file: FileId, bytes: &mut Vec<u8>) -> std::io::Result<()> {
        self.reader.read_now(&self.files.infos[file.index()].path, bytes)
    }

    fn draft(&self, edited: &[(FileId, &[u8])]) -> Result<Index, Error> {
        draft(self, edited)
    }

    fn overlaid(&self, overlay: &Overlay) -> Result<(Index, Report), Error> {
        overlaid(self, overlay)
    }

    fn files_with(&self, term: Term) -> Result<Vec<FileId>, Error> {
        self.contents.files_with(match term {
            Term::Declares(name) => StoredTerm::Declares(name),
            Term::Mentions(name) => StoredTerm::Mentions(name),
            Term::Unbound(name) => StoredTerm::Unbound(name),
            Term::Targets(symbol) => StoredTerm::Targets(lasting(&self.contents.manifest, symbol)),
            Term::Library(name) => StoredTerm::Library(name),
            Term::Imports(file) => StoredTerm::Imports(self.contents.record(file).slot),
        })
    }
}

//! `edit rename` for an editor, which makes the edits itself.

use std::ops::Range;

use codefathom_model::DeclId;

use super::Cursor;
use crate::{
    EditRename,
    error::Result,
    failure,
    text::{count, first_few},
};

/// How many objections or sites a message names.
const MOST_NAMED: usize = 5;

/// A rename that has passed every check.
#[derive(Debug, Clone)]
pub struct Renaming {
    /// What changes, by path.
    pub files: Vec<FileEdits>,
    /// What the user should know, such as the sites that were left alone.
    pub notes: Vec<String>,
}

/// What a rename does to one file.
#[derive(Debug, Clone)]
pub struct FileEdits {
    /// Its path from the root.
    pub file: String,
    /// The bytes that are replaced, and by what, in order.
    pub edits: Vec<(Range<u32>, String)>,
    /// Its new path, if it has to be named after what it declares.
    pub moved_to: Option<String>,
}

impl Cursor<'_, '_> {
    /// Fails with the cause unless a rename here would change this very name.
    pub fn require_renamable(&self) -> Result<()> {
        let (code, written) = (self.code, self.file.source()?.text(self.span));
        let cause = match self.symbols.first() {
            None => "is no symbol of the project".to_owned(),
            Some(at) if at.decl == DeclId::MODULE => "is a file".to_owned(),
            Some(&at) if code.file(at.file)?.name(at.decl)? != written => {
                format!("is another name for {}; rename that", code.id(at)?)
            }
            Some(_) => return Ok(()),
        };
        Err(failure("edit_refused", format_args!("`{written}` {cause}")))
    }

    /// The edits that give its symbol the name `new`. Nothing is written.
    pub fn rename(&self, new: &str) -> Result<Renaming> {
        self.require_renamable()?;
        let (code, source, start) = (self.code, self.file.source()?, self.span.start);
        let place = format!("{}:{}:{}", self.file.path(), source.line(start), source.column(start));
        let (patch, mut findings) = EditRename::new(place, new).propose(code)?;
        let taken = patch.moves.values().filter(|path| code.file_at(path).is_some());
        findings.objections.extend(taken.map(|path| format!("{path} exists already")));
        findings.objections.dedup();
        if !findings.objections.is_empty() {
            let causes = first_few(findings.objections, MOST_NAMED).join("; ");
            return Err(failure("edit_refused", format_args!("the rename is refused: {causes}")));
        }

        let mut notes = findings.notes;
        if !findings.left.is_empty() {
            let places = findings.left.iter().map(|it| format!("{}:{}", it.file, it.line));
            let sites = count(findings.left.len(), "possible site");
            let places = first_few(places.collect(), MOST_NAMED).join(", ");
            notes.insert(0, format!("Left alone, {sites}: {places}."));
        }
        let files = patch.files().map(|file| {
            let splices = patch.of(file).iter();
            FileEdits {
                file: code.path(file).to_owned(),
                edits: splices.map(|it| (it.span.start..it.span.end, it.text.clone())).collect(),
                moved_to: patch.moves.get(&file).cloned(),
            }
        });
        Ok(Renaming { files: files.collect(), notes })
    }
}

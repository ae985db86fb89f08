//! `edit`: changing the code of a symbol.
//!
//! Every edit goes the same way. It is planned as a [`Patch`] of the indexed texts,
//! tried on a draft of the index, and written only if nothing speaks against it there.

mod declaration;
mod extent;
mod heritage;
mod layout;
mod neighbours;
mod patch;
mod rename;
mod subject;
mod trial;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub(crate) use self::patch::Patch;
pub use self::{
    declaration::{EditDelete, EditInsertAfter, EditInsertBefore, EditReplace},
    rename::EditRename,
};
use crate::{Answer, Site, Symbol, Text, text::count};

/// Whether an edit is written.
#[derive(Debug, Clone, Default, clap::Args, Deserialize, JsonSchema)]
#[command(about = None, long_about = None)]
#[serde(default)]
#[non_exhaustive]
pub struct EditMode {
    /// Give the diff, and write nothing
    #[arg(long)]
    pub dry_run: bool,
    /// Make the edit even if a check refuses it
    #[arg(long)]
    pub force: bool,
}

/// What an edit has changed, or would.
#[derive(Debug, Clone, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Edited {
    /// The symbol, as it was before.
    pub symbol: Symbol,
    /// Whether any file was written.
    pub written: bool,
    /// The files that change, by path.
    pub files: Vec<EditedFile>,
    /// For a dry run, the unified diff.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub diff: Option<String>,
    /// The first of the sites that were left alone and may now be wrong.
    pub left: Vec<Site>,
    /// How many such sites there are.
    pub left_total: usize,
    /// What a reader should know, such as the checks that were overruled.
    pub notes: Vec<String>,
    /// What the sites in `left` are.
    #[serde(skip)]
    left_heading: &'static str,
}

/// A file that an edit changes.
#[derive(Debug, Clone, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct EditedFile {
    /// Its path from the root, with `/`.
    pub file: String,
    /// The line of its first change, from 1.
    pub line: u32,
    /// In how many places it changes.
    pub edits: usize,
    /// Its new path, if it has to be named after what it declares.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub moved_to: Option<String>,
}

impl Answer for Edited {
    fn render(&self, text: &mut Text) {
        const MOST_FILES: usize = 30;
        if let Some(diff) = &self.diff {
            diff.lines().for_each(|line| _ = text.verbatim_line(line));
        } else if self.written {
            let edits = count(self.files.iter().map(|it| it.edits).sum(), "edit");
            text.plain(format_args!("Made {edits} in {}", count(self.files.len(), "file"))).end();
            for file in self.files.iter().take(MOST_FILES) {
                text.gap().place(file.moved_to.as_ref().unwrap_or(&file.file), file.line);
                let edits = (file.edits > 1).then(|| count(file.edits, "edit"));
                let moved = file.moved_to.as_ref().map(|_| format!("was {}", file.file));
                text.marks(edits.iter().chain(&moved)).end();
            }
            if self.files.len() > MOST_FILES {
                text.gap().dim(format_args!("and {} more", self.files.len() - MOST_FILES)).end();
            }
        }
        if !self.left.is_empty() {
            text.paragraph().warn(self.left_heading).end();
            self.left.iter().for_each(|site| site.render(text));
        }
        if self.left_total > self.left.len() {
            let (more, name) = (self.left_total - self.left.len(), &self.symbol.name);
            text.gap().dim(format_args!("and {more} more, which `grep -w {name}` finds")).end();
        }
        text.notes(&self.notes);
    }
}

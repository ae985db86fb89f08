//! What an editor asks. The answers are those of the commands, but in bytes of the indexed texts,
//! and only what is sure: an editor has no way to mark a site as possible.

mod cursor;
mod relatives;
mod rename;

use std::{ops::Range, sync::Arc};

use codefathom_model::{DeclId, FileId, Span};

pub use self::{
    cursor::{Cursor, Description, Hover},
    relatives::{Calls, Subject},
    rename::{FileEdits, Renaming},
};
use crate::{
    Code, Find, Kind,
    code::{DeclRef, File},
    error::Result,
    questions::outline::in_tree_order,
};

/// A part of a file.
#[derive(Debug, Clone)]
pub struct Stretch {
    /// The file's path from the root.
    pub file: String,
    /// Where in its [text].
    pub bytes: Range<u32>,
}

/// One declaration, as an editor lists it.
#[derive(Debug, Clone)]
pub struct Item {
    /// Its id, names, kind and signature.
    pub symbol: crate::Symbol,
    /// Its name, which is empty if that is not written.
    pub name: Stretch,
    /// All of it, and so its name too.
    pub whole: Range<u32>,
}

/// The text of a file that has facts.
pub fn text(code: &Code, path: &str) -> Result<Option<Arc<str>>> {
    Ok(file_at(code, path)?.map(|file| code.snapshot().text(file.id)).transpose()?)
}

/// What a file declares, each with its depth from 1 and followed by its members.
pub fn outline(code: &Code, path: &str) -> Result<Vec<(Item, u32)>> {
    let Some(file) = file_at(code, path)? else { return Ok(Vec::new()) };
    let decls = in_tree_order(file).into_iter();
    decls.map(|(decl, depth)| Ok((item(code, file.at(decl))?, depth))).collect()
}

/// The `most` symbols whose names are most like `name`, the best first.
pub fn find(code: &Code, name: &str, most: usize) -> Result<Vec<Item>> {
    match Find::new(name).matches(code) {
        Ok(found) => found.into_iter().take(most).map(|(_, at)| item(code, at)).collect(),
        // It is still being typed.
        Err(error) if error.is_about_request() => Ok(Vec::new()),
        Err(error) => Err(error),
    }
}

fn file_at<'c, 'a>(code: &'c Code<'a>, path: &str) -> Result<Option<&'c File<'a>>> {
    code.file_at(path).filter(|&it| code.info(it).has_facts()).map(|it| code.file(it)).transpose()
}

fn stretch(code: &Code, file: FileId, span: Span) -> Stretch {
    Stretch { file: code.path(file).to_owned(), bytes: span.start..span.end }
}

fn item(code: &Code, at: DeclRef) -> Result<Item> {
    let (symbol, name) = (code.describe(at, false)?, name_span(code, at)?);
    let span = if symbol.kind == Kind::File { name } else { code.decl(at)?.span };
    let whole = span.start.min(name.start)..span.end.max(name.end);
    Ok(Item { symbol, name: stretch(code, at.file, name), whole })
}

fn name_span(code: &Code, at: DeclRef) -> Result<Span> {
    if at.decl == DeclId::MODULE {
        return Ok(Span::default());
    }
    code.file(at.file)?.name_span(at.decl)
}

//! Trying a patch on a draft of the index, and then writing it or refusing to.

use std::collections::BTreeMap;

use codefathom_index::{Change, Error as IndexError, Index, decode, splice};
use codefathom_model::{FileId, FileRole, SyntaxError};
use similar::TextDiff;

use super::{EditMode, Edited, EditedFile, patch::Patch};
use crate::{
    Code, Site,
    code::{DeclRef, File},
    error::Result,
    failure,
    list::BYTES_PER_TOKEN,
    text::{count, first_few},
};

const MOST_OBJECTIONS: usize = 8;
const MOST_LEFT: usize = 30;

/// A patch, with the project as it would be afterwards.
pub(super) struct Trial<'c, 'a> {
    code: &'c Code<'a>,
    pub patch: Patch,
    /// The bytes of each file that changes, before and after.
    bytes: BTreeMap<FileId, (Vec<u8>, Vec<u8>)>,
    draft: Index,
}

/// What the checks have found.
#[derive(Default)]
pub(crate) struct Findings {
    /// What refuses the edit, unless it is forced.
    pub objections: Vec<String>,
    pub left: Vec<Site>,
    pub left_heading: &'static str,
    pub notes: Vec<String>,
}

impl<'c, 'a> Trial<'c, 'a> {
    pub fn new(code: &'c Code<'a>, patch: Patch) -> Result<Self> {
        let mut bytes = BTreeMap::new();
        for file in patch.files() {
            let (path, text) = (code.path(file), code.file(file)?.source()?.all());
            // Without a work tree the patch is only proposed, so the text stands for the bytes.
            let before = code.work_tree.map_or(Ok(Some(text.into())), |tree| tree.read(path))?;
            let Some(before) = before.filter(|it| decode(it).as_deref() == Some(text)) else {
                return Err(IndexError::Changed(path.to_owned()).into());
            };
            let parts: Vec<_> = patch.of(file).iter().flat_map(|it| it.least(text)).collect();
            let after = splice(&before, &parts).ok_or_else(|| {
                let message = format!("the encoding of {path} cannot hold the new text");
                failure("edit_refused", message)
            })?;
            if after != before {
                bytes.insert(file, (before, after));
            }
        }
        let edited: Vec<_> = bytes.iter().map(|(&file, (_, after))| (file, &after[..])).collect();
        let draft = code.snapshot().draft(&edited)?;
        Ok(Self { code, patch, bytes, draft })
    }

    /// The code after the patch. Each file has the id that it had.
    pub fn after(&self) -> Code<'_> {
        Code::new(&self.draft, self.code.location.clone(), self.code.format)
    }

    /// The syntax errors that the patch adds. If there are any, no other check means much.
    pub fn syntax_errors(&self, after: &Code) -> Result<Vec<String>> {
        // An error is known by its line's text, which an edit elsewhere leaves alone.
        let mark = |file: &File, error: &SyntaxError| {
            Ok((error.message.clone(), file.line_at(error.offset)?))
        };
        let mut found = Vec::new();
        for &id in self.bytes.keys() {
            if !after.info(id).is_code() {
                found.push(format!("{} could no longer be read as code", after.path(id)));
                continue;
            }
            let (old, new) = (self.code.file(id)?, after.file(id)?);
            let known = old.outline.errors.iter().map(|it| mark(old, it));
            let mut known = known.collect::<Result<Vec<_>>>()?;
            for error in &new.outline.errors {
                let is_moved = |it: &SyntaxError| {
                    let moved = self.patch.forward(id, it.offset);
                    let is_kept = !self.patch.replaces(id, it.offset);
                    is_kept && it.message == error.message && moved.contains(error.offset)
                };
                let (message, line) = mark(new, error)?;
                if let Some(at) = known.iter().position(|it| it.0 == message && it.1 == line) {
                    known.swap_remove(at);
                } else if !old.outline.errors.iter().any(is_moved) {
                    let place = new.place(error.offset)?;
                    found.push(format!("a syntax error at {place} ({message}): {line}"));
                }
            }
        }
        Ok(found)
    }

    /// Refuses the patch, shows it or writes it.
    pub fn conclude(&self, symbol: DeclRef, findings: Findings, mode: &EditMode) -> Result<Edited> {
        let Findings { objections, mut left, left_heading, mut notes } = findings;
        let overruled = overrule(objections, mode)?;
        notes.splice(..0, overruled);
        let (mut files, mut changes, mut diff) = (Vec::new(), Vec::new(), String::new());
        for (&id, (before, after)) in &self.bytes {
            let (file, splices) = (self.code.file(id)?, self.patch.of(id));
            let (path, moved_to) = (file.path(), self.patch.moves.get(&id));
            let line = file.source()?.line(splices[0].span.start);
            let (edits, moved) = (splices.len(), moved_to.cloned());
            files.push(EditedFile { file: path.to_owned(), line, edits, moved_to: moved });
            match file.info.role {
                FileRole::Generated => notes.push(format!("{path} is generated code.")),
                FileRole::Vendored => notes.push(format!("{path} is vendored code.")),
                _ => {}
            }
            if mode.dry_run {
                let (old, new) = (file.source()?.all(), decode(after).unwrap_or_default());
                let new_path = format!("b/{}", moved_to.map_or(path, String::as_str));
                let lines = TextDiff::from_lines(old, &new);
                diff += &lines.unified_diff().header(&format!("a/{path}"), &new_path).to_string();
            }
            let (before, mut after) = (Some(before.clone()), Some(after.clone()));
            if let Some(path) = moved_to {
                changes.push(Change { path: path.clone(), before: None, after: after.take() });
            }
            changes.push(Change { path: path.to_owned(), before, after });
        }
        if files.is_empty() {
            notes.push("Nothing changes: the code is that already.".to_owned());
        }
        let most =
            self.code.usual_budget.map_or(usize::MAX, |it| it.saturating_mul(BYTES_PER_TOKEN));
        if diff.len() > most {
            let end = diff[..diff.floor_char_boundary(most)].rfind('\n').map_or(0, |at| at + 1);
            let (lines, changed) = (diff[end..].lines().count(), count(files.len(), "file"));
            notes.push(format!(
                "The diff is cut: it has {lines} more lines, and changes {changed}."
            ));
            diff.truncate(end);
        }
        let left_total = left.len();
        left.truncate(MOST_LEFT);
        let (symbol, written) = (self.code.brief(symbol)?, !mode.dry_run && !files.is_empty());
        // Last, so that no failure can follow the write.
        if written {
            self.code.work_tree()?.commit(&changes)?;
        }
        let diff = mode.dry_run.then_some(diff);
        Ok(Edited { symbol, written, files, diff, left, left_total, notes, left_heading })
    }
}

/// Refuses an edit that has `objections`, or if it is forced makes notes of them.
fn overrule(mut objections: Vec<String>, mode: &EditMode) -> Result<Vec<String>> {
    objections.dedup();
    let objections = first_few(objections, MOST_OBJECTIONS);
    if mode.force || objections.is_empty() {
        return Ok(objections.iter().map(|it| format!("Forced: {it}")).collect());
    }
    let causes = objections.join("\n  ");
    let message = format!("the edit is refused (--force overrules this):\n  {causes}");
    Err(failure("edit_refused", message))
}

impl File<'_> {
    /// The byte at `offset` as `path:line`.
    pub(super) fn place(&self, offset: u32) -> Result<String> {
        Ok(format!("{}:{}", self.path(), self.source()?.line(offset)))
    }
}

//! The project's notes: Markdown files that may be pinned to symbols.
//!
//! They are the user's data, so nothing of them is in the index, and each question reads them anew.

mod content;
mod pins;

use codefathom_index::{Change, decode};
use codefathom_model::SkipCause;
use schemars::JsonSchema;
use serde::Serialize;

pub(crate) use self::content::{Anchor, Content};
pub use self::pins::{Pin, PinState};
use crate::{
    Code, ErrorCode, Text,
    code::{DeclRef, clip},
    error::Result,
};

const FOLDER: &str = ".fathom/notes/";
const EXTENSION: &str = ".md";

/// In characters: of a title, and of the text that another question's answer shows.
const LONGEST_TITLE: usize = 120;
const LONGEST_EXCERPT: usize = 600;

/// A note on the project.
#[derive(Debug, Clone, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Note {
    /// What it is asked for by.
    pub name: String,
    /// Its file's path from the root.
    pub file: String,
    /// Its first line.
    pub title: String,
    /// Its Markdown without the pins, or as much of that as the answer has room for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub text: Option<String>,
    /// The symbols that it is about.
    pub pins: Vec<Pin>,
    /// Whether any of them has changed or gone since it was pinned.
    pub stale: bool,
}

/// A note's file as it is now, which need not exist.
pub(crate) struct Sheet {
    pub name: String,
    pub content: Content,
    bytes: Option<Vec<u8>>,
}

impl Sheet {
    pub fn open(code: &Code, written: &str) -> Result<Self> {
        let name = written.strip_prefix(FOLDER).unwrap_or(written);
        let name = name.strip_suffix(EXTENSION).unwrap_or(name);
        if !name.split('/').all(is_plain_name) {
            return Err(ErrorCode::InvalidRequest.because(format!(
                "`{written}` cannot name a note: no part between slashes may be empty, start with \
                 a dot, or have any of \\ : * ? \" < > |"
            )));
        }
        Self::read(code, name)
    }

    /// The same, for a note that must exist.
    pub fn existing(code: &Code, written: &str) -> Result<Self> {
        let sheet = Self::open(code, written)?;
        if sheet.exists() {
            return Ok(sheet);
        }
        let mut others = names(code, "")?;
        others.sort_by_cached_key(|other| strsim::osa_distance(other, &sheet.name));
        let hint = match others[..others.len().min(5)].join(", ") {
            none if none.is_empty() => "there are none".to_owned(),
            closest => format!("the closest are {closest}"),
        };
        Err(ErrorCode::UnknownPath.because(format!("no note is named `{}`; {hint}", sheet.name)))
    }

    /// All notes in the order of their names, each with why it cannot be read if it can't.
    pub fn all(code: &Code) -> Result<Vec<Result<Self>>> {
        Ok(names(code, "")?.iter().map(|name| Self::read(code, name)).collect())
    }

    fn read(code: &Code, name: &str) -> Result<Self> {
        let path = path(name);
        if code.skip_covering(&path).is_some_and(|it| matches!(it.cause, SkipCause::Secret { .. }))
        {
            return Err(code.unknown_path(&path));
        }
        let bytes = code.work_tree()?.read(&path)?;
        let text = decode(bytes.as_deref().unwrap_or_default())
            .ok_or_else(|| ErrorCode::InvalidRequest.because(format!("{path} is not text")))?;
        Ok(Self { name: name.to_owned(), content: Content::parse(&text), bytes })
    }

    pub fn exists(&self) -> bool {
        self.bytes.is_some()
    }

    /// Writes its content, unless someone else has changed the file since it was read.
    pub fn save(&self, code: &Code) -> Result<()> {
        let mut text = self.content.to_string();
        if self.bytes.as_ref().is_some_and(|old| old.ends_with(b"\r\n")) {
            text = text.replace('\n', "\r\n");
        }
        self.commit(code, Some(text.into_bytes()))
    }

    pub fn remove(&self, code: &Code) -> Result<()> {
        self.commit(code, None)
    }

    fn commit(&self, code: &Code, after: Option<Vec<u8>>) -> Result<()> {
        let change = Change { path: path(&self.name), before: self.bytes.clone(), after };
        Ok(code.work_tree()?.commit(&[change])?)
    }

    /// The note with its pins checked, and without its text.
    pub fn describe(&self, code: &Code) -> Result<Note> {
        let pins = self.content.pins.iter().map(|pin| pin.check(code));
        let pins = pins.collect::<Result<Vec<_>>>()?;
        Ok(Note {
            name: self.name.clone(),
            file: path(&self.name),
            title: clip(self.content.title().to_owned(), LONGEST_TITLE),
            text: None,
            stale: pins.iter().any(Pin::is_stale),
            pins,
        })
    }
}

/// The notes that are pinned to any of `symbols`, each with the start of its text. Notes that cannot
/// be read are for `notes list` to report, and do not fail another question.
pub(crate) fn pinned_to(code: &Code, symbols: &[DeclRef]) -> Result<Vec<Note>> {
    let names = symbols.iter().map(|&at| Ok(code.brief(at)?.name)).collect::<Result<Vec<_>>>()?;
    // Resolving a pin opens files, so only those that spell one of the names are tried.
    let may_fit = |pin: &&Anchor| {
        names.iter().any(|name| pin.symbol.contains(name) || name.ends_with(&pin.symbol))
    };
    let mut notes = Vec::new();
    for sheet in Sheet::all(code).into_iter().flatten().flatten() {
        for pin in sheet.content.pins.iter().filter(may_fit) {
            if pin.targets(code)?.iter().any(|at| symbols.contains(at)) {
                let text = Some(clip(sheet.content.text.clone(), LONGEST_EXCERPT));
                notes.push(Note { text, ..sheet.describe(code)? });
                break;
            }
        }
    }
    Ok(notes)
}

/// The names of the notes in a subfolder, which is empty or ends with `/`.
fn names(code: &Code, folder: &str) -> Result<Vec<String>> {
    let mut found = Vec::new();
    for entry in code.work_tree()?.list(&format!("{FOLDER}{folder}"))? {
        match entry.strip_suffix(EXTENSION) {
            _ if !is_plain_name(&entry) => {}
            Some(name) => found.push(format!("{folder}{name}")),
            None if entry.ends_with('/') => found.extend(names(code, &format!("{folder}{entry}"))?),
            None => {}
        }
    }
    Ok(found)
}

fn path(name: &str) -> String {
    format!("{FOLDER}{name}{EXTENSION}")
}

/// Notes are committed, so a name must work on every system.
fn is_plain_name(name: &str) -> bool {
    let is_odd = |it: char| it.is_control() || r#"\:*?"<>|"#.contains(it);
    !name.trim().is_empty() && !name.starts_with('.') && !name.contains(is_odd)
}

impl Note {
    /// Its name, with a warning if it is stale.
    pub(crate) fn render_name<'t>(&self, text: &'t mut Text) -> &'t mut Text {
        text.strong(&self.name);
        if self.stale { text.gap().warn("[stale]") } else { text }
    }

    /// As a part of another question's answer, which leaves out the pins that hold.
    pub(crate) fn render_aside(&self, text: &mut Text) {
        self.render_name(text.paragraph().plain("Note ")).end();
        self.pins.iter().filter(|pin| pin.is_stale()).for_each(|pin| pin.render(text));
        let shown = self.text.as_ref().unwrap_or(&self.title);
        for line in shown.lines().filter(|line| !line.trim().is_empty()) {
            text.gap().dim("> ").plain(line).end();
        }
        if self.text.as_ref().is_some_and(|it| it.chars().count() > LONGEST_EXCERPT) {
            text.gap().dim("The rest is in ").plain(&self.file).end();
        }
    }
}

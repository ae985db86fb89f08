//! `notes read` and `notes list`.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{
    Answer, Code, Group, List, Note, Operation, Page, Text, error::Result, list::Results,
    notebook::Sheet,
};

/// Read a note, and see whether the code that it is pinned to has changed
#[derive(Debug, Clone, Default, clap::Args, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct ReadNote {
    /// The note's name
    pub name: String,
    /// Which of its lines to return.
    #[command(flatten)]
    #[serde(flatten)]
    pub page: Page,
}

impl ReadNote {
    /// The note called `name`.
    pub fn new(name: impl Into<String>) -> Self {
        Self { name: name.into(), ..Self::default() }
    }
}

/// A note, whose lines make up a list of pages.
#[derive(Debug, Clone, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct NotePage {
    /// The note, with this page's text.
    #[serde(flatten)]
    pub note: Note,
    /// How many lines there are on all pages.
    pub total: usize,
    /// The cursor of the next page, if there is one.
    pub next: Option<String>,
    /// What a reader should know.
    pub notes: Vec<String>,
}

impl Operation for ReadNote {
    const NAME: &str = "notes read";
    const GROUP: Group = Group::Change;
    const WHEN: &str = "Use it for the whole of a note that was listed or shown in part.";
    const EXAMPLES: &[&str] = &["map", "billing/refunds --budget 500"];
    type Answer = NotePage;

    fn run(&self, code: &Code) -> Result<NotePage> {
        let sheet = Sheet::existing(code, &self.name)?;
        let (note, concise) = (sheet.describe(code)?, self.page.concise);
        let lines = sheet.content.text.lines().filter(|_| !concise).collect();
        let answer = |List { results, total, next, notes }: List<&str>| {
            let text = (!concise).then(|| results.join("\n"));
            NotePage { note: Note { text, ..note.clone() }, total, next, notes }
        };
        Results::new(lines, Vec::new()).usually(2000).page(&self.page, code, |&it| Ok(it), answer)
    }
}

impl Answer for NotePage {
    fn render(&self, text: &mut Text) {
        self.note.render_name(text).end();
        self.note.pins.iter().for_each(|pin| pin.render(text));
        text.paragraph();
        for line in self.note.text.as_ref().unwrap_or(&self.note.title).lines() {
            text.plain(line).end();
        }
        text.notes(&self.notes);
    }
}

/// List the notes, and flag those whose code has changed or gone
#[derive(Debug, Clone, Default, clap::Args, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct ListNotes {
    /// Only the notes whose code has changed or gone
    #[arg(long)]
    pub stale: bool,
    /// Which part of the answer to return.
    #[command(flatten)]
    #[serde(flatten)]
    pub page: Page,
}

impl Operation for ListNotes {
    const NAME: &str = "notes list";
    const GROUP: Group = Group::Change;
    const WHEN: &str = "Use it when you start on a project, to learn what others have found out.";
    const EXAMPLES: &[&str] = &["--stale", ""];
    type Answer = List<Note>;

    fn run(&self, code: &Code) -> Result<List<Note>> {
        let (mut found, mut remarks) = (Vec::new(), Vec::new());
        for sheet in Sheet::all(code)? {
            match sheet {
                Ok(sheet) => found.push(sheet.describe(code)?),
                Err(error) => remarks.push(format!("Left out: {error}.")),
            }
        }
        if found.is_empty() {
            remarks.push("There are no notes; `fathom notes write` makes one.".into());
        } else if self.stale {
            found.retain(|note| note.stale);
            remarks.extend(found.is_empty().then(|| "No note is stale.".into()));
        }
        let describe = |note: &Note| {
            let pins = note.pins.iter().filter(|pin| !self.page.concise || pin.is_stale());
            Ok(Note { pins: pins.cloned().collect(), ..note.clone() })
        };
        Results::new(found, remarks).page(&self.page, code, describe, |list| list)
    }
}

impl Answer for List<Note> {
    fn render(&self, text: &mut Text) {
        for note in &self.results {
            note.render_name(text).gap().plain(&note.title).end();
            note.pins.iter().for_each(|pin| pin.render(text));
        }
        text.notes(&self.notes);
    }
}

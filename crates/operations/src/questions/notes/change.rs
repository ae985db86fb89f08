//! `notes write` and `notes delete`.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{
    Answer, Code, ErrorCode, Group, Note, Operation, Text,
    error::Result,
    naming,
    notebook::{Anchor, Content, Sheet},
};

/// Write a note in Markdown, or replace its text, and pin it to symbols
#[derive(Debug, Clone, Default, clap::Args, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct WriteNote {
    /// The note's name; slashes make folders
    pub name: String,
    /// Its whole text. An empty one keeps the text that it has
    #[arg(default_value = "", hide_default_value = true)]
    #[serde(default)]
    pub text: String,
    /// Show the note with this symbol or file, until it changes. Pin again to confirm the note
    #[arg(long, value_name = "SYMBOL")]
    #[serde(default)]
    pub pin: Vec<String>,
    /// Take away this pin. Those that are not named stay
    #[arg(long, value_name = "SYMBOL")]
    #[serde(default)]
    pub unpin: Vec<String>,
}

/// Delete a note
#[derive(Debug, Clone, Default, clap::Args, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct DeleteNote {
    /// The note's name
    pub name: String,
}

/// A note that was written or deleted.
#[derive(Debug, Clone, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct NoteChange {
    /// `created`, `updated` or `deleted`.
    pub action: &'static str,
    /// The note, without its text.
    #[serde(flatten)]
    pub note: Note,
    /// What a reader should know.
    pub notes: Vec<String>,
}

impl WriteNote {
    /// Gives the note called `name` this `text`.
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Self {
        Self { name: name.into(), text: text.into(), ..Self::default() }
    }
}

impl Operation for WriteNote {
    const NAME: &str = "notes write";
    const GROUP: Group = Group::Change;
    const WHEN: &str = "Use it to keep what you found out and the code does not say.";
    const EXAMPLES: &[&str] = &[
        "refunds 'Never retried: the bank is not idempotent.' --pin Order.refund",
        "billing/tax --file tax.md",
        "refunds '' --unpin Order.refund --pin Refund.send",
    ];
    const WRITES: bool = true;
    const TEXT: Option<fn(&mut Self) -> &mut String> = Some(|request| &mut request.text);
    type Answer = NoteChange;

    fn run(&self, code: &Code) -> Result<NoteChange> {
        let mut sheet = Sheet::open(code, &self.name)?;
        let given = Content::parse(&self.text.replace("\r\n", "\n"));
        let changes_pins = !(self.pin.is_empty() && self.unpin.is_empty());
        if given.text.contains('\0') {
            return Err(ErrorCode::InvalidRequest.because("the text has a NUL character"));
        } else if !given.text.is_empty() {
            sheet.content.text = given.text;
        } else if !(sheet.exists() && changes_pins) {
            return Err(ErrorCode::InvalidRequest.because("the text is empty"));
        }
        given.pins.into_iter().for_each(|pin| sheet.content.pin(pin));
        for symbol in &self.unpin {
            unpin(code, &mut sheet.content.pins, symbol)?;
        }
        for symbol in &self.pin {
            pin(code, &mut sheet.content, symbol)?;
        }

        // What can fail comes before the write.
        let note = sheet.describe(code)?;
        sheet.save(code)?;
        let advice = "If the note still holds, --pin what has changed and --unpin what is gone.";
        let notes = note.stale.then(|| advice.to_owned()).into_iter().collect();
        Ok(NoteChange { action: if sheet.exists() { "updated" } else { "created" }, note, notes })
    }
}

/// A pin that was written by hand may be to the same symbol under another name.
fn pin(code: &Code, content: &mut Content, symbol: &str) -> Result<()> {
    let at = naming::one(code, symbol)?;
    let new = Anchor::to(code, at)?;
    for old in &mut content.pins {
        if old.targets(code)? == [at] {
            *old = new;
            return Ok(());
        }
    }
    content.pin(new);
    Ok(())
}

/// A symbol that is gone cannot be looked up, so a pin is known by its spelling or the end of that.
fn unpin(code: &Code, pins: &mut Vec<Anchor>, symbol: &str) -> Result<()> {
    let spelled = |is_whole: bool| {
        let fits =
            |rest: &str| if is_whole { rest.is_empty() } else { rest.ends_with(['#', '.', '/']) };
        Vec::from_iter(
            (0..pins.len()).filter(|&it| pins[it].symbol.strip_suffix(symbol).is_some_and(fits)),
        )
    };
    let mut named = [true, false].map(spelled).into_iter().find(|it| !it.is_empty());
    if named.is_none() {
        let meant = Anchor { symbol: symbol.to_owned(), hash: None }.targets(code)?;
        for (position, pin) in pins.iter().enumerate() {
            if pin.targets(code)?.iter().any(|at| meant.contains(at)) {
                named.get_or_insert_default().push(position);
            }
        }
    }
    let Some(&[position]) = named.as_deref() else {
        let all = Vec::from_iter(pins.iter().map(|pin| &*pin.symbol)).join(", ");
        let message = format!("`{symbol}` does not name one of the note's pins: [{all}]");
        return Err(ErrorCode::InvalidRequest.because(message));
    };
    pins.remove(position);
    Ok(())
}

impl DeleteNote {
    /// Deletes the note called `name`.
    pub fn new(name: impl Into<String>) -> Self {
        Self { name: name.into() }
    }
}

impl Operation for DeleteNote {
    const NAME: &str = "notes delete";
    const GROUP: Group = Group::Change;
    const WHEN: &str = "Use it when a note is no longer true or needed.";
    const EXAMPLES: &[&str] = &["refunds", "billing/tax"];
    const WRITES: bool = true;
    type Answer = NoteChange;

    fn run(&self, code: &Code) -> Result<NoteChange> {
        let sheet = Sheet::existing(code, &self.name)?;
        let note = sheet.describe(code)?;
        sheet.remove(code)?;
        Ok(NoteChange { action: "deleted", note, notes: Vec::new() })
    }
}

impl Answer for NoteChange {
    fn render(&self, text: &mut Text) {
        text.plain(self.action).gap().strong(&self.note.file).end();
        self.note.pins.iter().for_each(|pin| pin.render(text));
        text.notes(&self.notes);
    }
}

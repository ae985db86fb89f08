//! A way into the code, as answers show it.

use schemars::JsonSchema;
use serde::Serialize;

use crate::{EntryKind, Text, code::clip};

/// A way into the code.
#[derive(Debug, Clone, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct EntryPoint {
    /// What kind of way it is.
    pub kind: EntryKind,
    /// What it is called.
    pub name: String,
    /// The file that declares it.
    pub file: String,
    /// Its line there, from 1.
    pub line: u32,
    /// Its id, if it is a symbol.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<String>,
    /// The file, function or shell command that a manifest gives for it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub runs: Option<String>,
}

impl EntryPoint {
    pub(crate) fn new(kind: EntryKind, name: &str, file: &str, line: u32) -> Self {
        Self {
            kind,
            name: clip(name.to_owned(), 80),
            file: file.to_owned(),
            line,
            id: None,
            runs: None,
        }
    }
}

/// The scripts of one manifest share a line.
pub(crate) fn render_entries(entries: &[EntryPoint], text: &mut Text) {
    let is_script = |entry: &EntryPoint| entry.kind == EntryKind::Script;
    for line in entries.chunk_by(|a, b| is_script(a) && is_script(b) && a.file == b.file) {
        let EntryPoint { kind, name, file, runs, id, .. } = &line[0];
        text.gap().place(file, line[0].line).gap().dim(kind);
        match line {
            [_] if *kind == EntryKind::Main => &mut *text,
            [_] => text
                .plain(' ')
                .strong(name)
                .gap()
                .plain(runs.as_deref().or(id.as_deref()).unwrap_or_default()),
            _ => text.dim("s ").plain(Vec::from_iter(line.iter().map(|it| &*it.name)).join(", ")),
        }
        .end();
    }
}

//! What has become of the code that a note is pinned to.

use codefathom_model::DeclId;
use schemars::JsonSchema;
use serde::Serialize;
use xxhash_rust::xxh3::Xxh3;

use super::content::Anchor;
use crate::{
    Code, ErrorCode, Text,
    code::{DeclRef, has_id, text_now},
    error::Result,
    naming,
};

/// A symbol that a note is about.
#[derive(Debug, Clone, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Pin {
    /// Its id, or the name that was written by hand.
    pub symbol: String,
    /// How its code compares with when it was pinned.
    pub state: PinState,
}

/// How a symbol's code compares with when a note was pinned to it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum PinState {
    /// It is the same.
    Current,
    /// It has been edited.
    Changed,
    /// It has been removed, renamed or moved.
    Gone,
    /// It exists, and the pin does not say what it was like.
    Unchecked,
}

impl Pin {
    /// Whether it gives reason to doubt its note.
    pub(crate) fn is_stale(&self) -> bool {
        matches!(self.state, PinState::Changed | PinState::Gone)
    }

    pub(crate) fn render(&self, text: &mut Text) {
        text.gap().dim("pinned to ").plain(&self.symbol);
        match self.state {
            PinState::Current => text,
            PinState::Changed => text.gap().warn("[changed since]"),
            PinState::Gone => text.gap().warn("[gone]"),
            PinState::Unchecked => text.gap().dim("[unchecked]"),
        }
        .end();
    }
}

impl Anchor {
    /// A pin to the symbol at `at`, as that is now.
    pub fn to(code: &Code, at: DeclRef) -> Result<Self> {
        let symbol = code.brief(at)?.id;
        let is_lasting = at.decl == DeclId::MODULE || has_id(code.decl(at)?);
        if !is_lasting || symbol.contains(['\n', '\r']) {
            let message = format!("`{symbol}` has no id that lasts; pin the symbol around it");
            return Err(ErrorCode::InvalidRequest.because(message));
        }
        match hash(code, at)? {
            None => {
                Err(ErrorCode::InvalidRequest.because(format!("{symbol} cannot be read as text")))
            }
            hash => Ok(Self { symbol, hash }),
        }
    }

    /// What it means now.
    pub fn targets(&self, code: &Code) -> Result<Vec<DeclRef>> {
        let meanings = naming::meanings_if_any(code, &self.symbol)?;
        let mut exact = Vec::new();
        for &at in &meanings {
            if code.brief(at)?.id == self.symbol {
                exact.push(at);
            }
        }
        // An id that fathom wrote does not pass to an inherited member or a namesake.
        let is_id = self.hash.is_some() && self.symbol.contains(['#', '/']);
        Ok(if is_id || !exact.is_empty() { exact } else { meanings })
    }

    pub fn check(&self, code: &Code) -> Result<Pin> {
        let hashes = self.targets(code)?.into_iter().map(|at| hash(code, at));
        let hashes = hashes.collect::<Result<Vec<_>>>()?;
        let state = match &self.hash {
            _ if hashes.is_empty() => PinState::Gone,
            None => PinState::Unchecked,
            then if hashes.contains(then) => PinState::Current,
            Some(_) => PinState::Changed,
        };
        Ok(Pin { symbol: self.symbol.clone(), state })
    }
}

/// Of the source of all of a symbol's places. Hashes lie in people's notes, so this must never
/// change. It disregards what moving code changes: blank lines, and the margin that lines share.
/// A file that cannot be read as text has none.
fn hash(code: &Code, at: DeclRef) -> Result<Option<String>> {
    let mut hasher = Xxh3::new();
    let mut add = |source: &str, margin: &str| {
        for line in source.lines().map(str::trim_end).filter(|line| !line.is_empty()) {
            hasher.update(line.strip_prefix(margin).unwrap_or(line).as_bytes());
            hasher.update(b"\n");
        }
    };
    if at.decl == DeclId::MODULE {
        let Some(text) = text_now(code.snapshot(), at.file) else { return Ok(None) };
        add(&text, "");
    } else {
        for place in code.places(at)? {
            let (source, span) = (code.file(place.file)?.source()?, code.decl(place)?.span);
            let first = source.line_text(source.line(span.start));
            add(source.text(span), &first[..first.len() - first.trim_start().len()]);
        }
    }
    Ok(Some(format!("{:016x}", hasher.digest())))
}

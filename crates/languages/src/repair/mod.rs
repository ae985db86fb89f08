//! Mends broken source text, so that a parser keeps everything outside the broken statement.
//!
//! A parser notices a mistake only where it can't go on, which may be far below it. So each round
//! proposes a few edits around the likely causes, lets the parser judge each one, and keeps the one
//! that gets furthest. The work is bounded by a count, never by time.

mod survey;
#[cfg(test)]
pub mod tests;

use std::ops::Range;

use codefathom_model::SyntaxError;

pub use self::survey::Survey;
use crate::tokens::{Kind, Syntax, Tokens};

/// The most parses spent on one file.
const MAX_PARSES: usize = 600;

/// The most bytes parsed for one file, beyond [`MIN_PARSES`].
const MAX_BYTES: usize = 48 << 20;
const MIN_PARSES: usize = 8;

/// The bytes of code in a long line. To lose no more in one step is as good as it gets.
const SMALL_LOSS: usize = 120;

/// What the search needs to know of a language.
pub trait Grammar {
    const SYNTAX: Syntax;

    /// The first error in `text` that costs code.
    fn first_error(&mut self, text: &str) -> Option<SyntaxError>;

    /// Edits that may turn a dialect at `offset` into what the parser knows. They are no errors.
    fn translations(&self, _text: &str, _offset: usize) -> Vec<Edit> {
        Vec::new()
    }

    /// Edits that may cure the error at `offset`, the likeliest first. Each should lose little.
    fn small_edits(&self, survey: &Survey<'_>, offset: usize) -> Vec<Edit>;

    /// The edits that give up the statement on the bytes `range`.
    fn removals(&self, range: Range<usize>) -> Vec<Edit>;
}

/// A change that moves no byte, apart from an insertion.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Edit {
    /// The bytes to blank. Line breaks stay.
    blank: Range<usize>,
    /// What to write at their start.
    text: String,
    inserts: bool,
}

impl Edit {
    pub fn blank(range: Range<usize>) -> Self {
        Self { blank: range, text: String::new(), inserts: false }
    }

    /// Writes `text` over the start of `range` and blanks the rest, if there is room.
    pub fn overwrite(range: Range<usize>, text: &str) -> Option<Self> {
        (text.len() <= range.len()).then(|| Self { text: text.into(), ..Self::blank(range) })
    }

    /// Blanks `range` and inserts `text` before it.
    pub fn replace(range: Range<usize>, text: &str) -> Self {
        Self { blank: range, text: text.into(), inserts: true }
    }

    pub fn insert(offset: usize, text: &str) -> Self {
        Self::replace(offset..offset, text)
    }

    pub fn apply(&self, source: &str) -> String {
        let start = source.floor_char_boundary(self.blank.start);
        let end = source.ceil_char_boundary(self.blank.end).max(start);
        let kept = source[start..end].bytes().skip(if self.inserts { 0 } else { self.text.len() });
        let mut edited = String::with_capacity(source.len() + self.text.len());
        edited.extend([&source[..start], &self.text]);
        edited
            .extend(kept.map(|it| if matches!(it, b'\n' | b'\r') { char::from(it) } else { ' ' }));
        edited + &source[end..]
    }
}

/// Where text was inserted, in order: each offset, as it was then, and length.
#[derive(Default)]
pub struct Insertions(Vec<(u32, u32)>);

impl Insertions {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The place in the original text of an offset in the mended one.
    pub fn original(&self, offset: u32) -> u32 {
        let undo =
            |at: u32, &(start, length): &(u32, u32)| at - at.saturating_sub(start).min(length);
        self.0.iter().rev().fold(offset, undo)
    }
}

/// The outcome of [`mend`].
#[derive(Default)]
pub struct Mended {
    pub text: String,
    pub insertions: Insertions,
    /// The errors met, at their original offsets.
    pub errors: Vec<SyntaxError>,
    /// Whether the text now parses.
    pub is_whole: bool,
}

impl Mended {
    /// Takes the text of `trial`, and returns the error that is left in it.
    fn adopt(&mut self, Trial { edit, text, error, .. }: Trial) -> Option<SyntaxError> {
        if edit.inserts {
            self.insertions.0.push((edit.blank.start as u32, edit.text.len() as u32));
        }
        (self.text, self.is_whole) = (text, error.is_none());
        error
    }
}

/// Edits `text`, whose first error is `error`, until it parses or no more can be done.
pub fn mend<G: Grammar>(grammar: &mut G, text: &str, error: SyntaxError) -> Mended {
    let parses = (MAX_BYTES / (text.len() + 1)).clamp(MIN_PARSES, MAX_PARSES);
    let mut search = Search { grammar, parses };
    let stepwise = search.step_by_step(text, error.clone());
    // One wrong step can lead to many more, which lose more than the whole statement would.
    let lost = match stepwise.is_whole {
        true => code_size(text.as_bytes()).saturating_sub(code_size(stepwise.text.as_bytes())),
        false => usize::MAX,
    };
    if stepwise.errors.len() <= 1 && lost <= SMALL_LOSS {
        return stepwise;
    }
    search.parses += MIN_PARSES;
    search.in_one_cut(text, error, lost).unwrap_or(stepwise)
}

fn ends_in_literal(text: &str, syntax: Syntax) -> bool {
    let last = Tokens::new(text, syntax).last();
    last.is_some_and(|last| last.kind == Kind::Literal && last.text.ends_with(b"\n"))
}

fn code_size(text: &[u8]) -> usize {
    text.iter().filter(|byte| !byte.is_ascii_whitespace()).count()
}

struct Search<'a, G> {
    grammar: &'a mut G,
    /// How many parses are left.
    parses: usize,
}

/// An edit and what came of it.
struct Trial {
    edit: Edit,
    text: String,
    error: Option<SyntaxError>,
    /// How many bytes the parser did not reach. Unlike an offset, insertions leave it comparable.
    unread: usize,
    /// Whether a literal runs to the end. Then the parser got far only by not seeing the code.
    swallows: bool,
}

impl<G: Grammar> Search<'_, G> {
    fn step_by_step(&mut self, text: &str, error: SyntaxError) -> Mended {
        let mut mended = Mended { text: text.into(), ..Mended::default() };
        let mut next = Some(error);
        while let Some(error) = next {
            let offset = (error.offset as usize).min(mended.text.len());
            let trial = self.translate(&mended.text, offset).or_else(|| {
                let original = mended.insertions.original(offset as u32);
                mended.errors.push(SyntaxError { offset: original, ..error });
                self.round(&mended.text, offset)
            });
            let Some(trial) = trial else { break };
            next = mended.adopt(trial);
        }
        mended
    }

    /// Removes the smallest statement around `error` that cures all, if it is under `limit` bytes.
    fn in_one_cut(&mut self, text: &str, error: SyntaxError, limit: usize) -> Option<Mended> {
        let offset = (error.offset as usize).min(text.len());
        let statements = Survey::new(text, G::SYNTAX).statements_around(offset).into_iter();
        let mut cheaper =
            statements.take_while(|it| code_size(&text.as_bytes()[it.clone()]) < limit);
        let trial = cheaper.find_map(|range| {
            let removals = self.grammar.removals(range);
            self.best(text, removals).filter(|trial| trial.error.is_none())
        })?;
        let mut mended = Mended { errors: vec![error], ..Mended::default() };
        mended.adopt(trial);
        Some(mended)
    }

    fn translate(&mut self, text: &str, offset: usize) -> Option<Trial> {
        let edits = self.grammar.translations(text, offset);
        self.best(text, edits).filter(|trial| trial.unread + 1 < text.len() - offset)
    }

    fn round(&mut self, text: &str, offset: usize) -> Option<Trial> {
        let survey = Survey::new(text, G::SYNTAX);
        let unread = text.len() - offset;
        let swallowed = ends_in_literal(text, G::SYNTAX);
        let advances = |trial: &Trial| match (swallowed, trial.swallows) {
            // Ending a literal may uncover an error before the present one.
            (true, false) => {
                trial.unread < text.len() - trial.edit.blank.end.min(text.len())
                    || trial.error.is_none()
            }
            (false, true) => false,
            // Several brackets may be missing at the end, and closing one gets no further.
            _ => {
                trial.error.is_none()
                    || trial.unread < unread
                    || (trial.unread == 0 && trial.edit.inserts)
            }
        };
        let small = self.grammar.small_edits(&survey, offset);
        self.best(text, small).filter(advances).or_else(|| {
            survey.statements_around(offset).into_iter().find_map(|range| {
                let removals = self.grammar.removals(range);
                self.best(text, removals).filter(advances)
            })
        })
    }

    /// The first of the edits that get furthest.
    fn best(&mut self, text: &str, edits: Vec<Edit>) -> Option<Trial> {
        let mut best: Option<Trial> = None;
        for (index, edit) in edits.iter().enumerate() {
            if self.parses == 0 || edits[..index].contains(edit) {
                continue;
            }
            self.parses -= 1;
            let text = edit.apply(text);
            let error = self.grammar.first_error(&text);
            let unread =
                error.as_ref().map_or(0, |it| text.len().saturating_sub(it.offset as usize));
            let swallows = error.is_some() && ends_in_literal(&text, G::SYNTAX);
            let trial = Trial { edit: edit.clone(), text, error, unread, swallows };
            if trial.error.is_none() {
                return Some(trial);
            }
            if best
                .as_ref()
                .is_none_or(|best| (trial.swallows, trial.unread) < (best.swallows, best.unread))
            {
                best = Some(trial);
            }
        }
        best
    }
}

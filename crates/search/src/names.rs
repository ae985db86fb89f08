//! What a fragment gains by declaring a name that the query spells out.

use codefathom_index::Error;
use codefathom_model::FileRole;

use crate::{
    Field, Rank, Subject, TextIndex,
    fragment::spelling,
    query::{Name, Query},
    text_index::Position,
    words::whole,
};

/// The gain of a query's only name. It is more than any text can score.
pub(crate) const ONLY_NAME: f32 = 60.0;
/// That of a name among other words, which may be only a bystander.
const AMONG_WORDS: f32 = 0.3;
/// A name that is in no more files than this points at its uses too, as an error code does.
const RARE: usize = 8;

/// What the project has of the query's names.
#[derive(Default)]
pub(crate) struct Declared {
    pub gains: Vec<(Position, f32)>,
    /// The identifiers that no indexed file has.
    pub absent: Vec<String>,
}

impl TextIndex<'_> {
    pub(crate) fn declarations(&self, query: &Query) -> Result<Declared, Error> {
        let mut declared = Declared::default();
        for (index, name) in query.names.iter().enumerate() {
            let term = whole(&name.written);
            let entries = self.entries(&term, |it| it == term)?;
            let postings = entries.first().map(|it| self.postings(it)).transpose()?;
            let postings = postings.unwrap_or_default();
            if postings.is_empty() && name.is_certain && !declared.absent.contains(&name.written) {
                declared.absent.push(name.written.clone());
            }
            let mut uses: Vec<_> = postings.iter().map(|it| it.fragment as Position).collect();
            uses.dedup();
            let users = self.files_among(uses.iter().copied());
            if name.is_certain && users <= RARE as f32 {
                declared.gains.extend(uses.into_iter().map(|at| (at, AMONG_WORDS / users)));
            }

            let found = postings.iter().filter(|it| it.field == Field::WholeName);
            let found = found.map(|it| it.fragment as Position);
            let fits: Vec<_> = found.map(|at| (at, self.fit(name, at))).collect();
            let best = fits.iter().map(|it| it.1).fold(0.0, f32::max);
            let is_source = |at: Position| self.info(self.fragments[at].0).role == FileRole::Source;
            let rivals = fits.iter().filter(|&&(at, fit)| fit >= best && is_source(at));
            // A name says little if it has many meanings, or if all the project uses it.
            let vagueness = (self.files_among(rivals.map(|it| it.0)) * users.sqrt()).sqrt();
            let is_all = query.is_one_name && index + 1 == query.names.len();
            let gain = if is_all { ONLY_NAME } else { AMONG_WORDS / vagueness };
            declared.gains.extend(fits.into_iter().map(|(at, fit)| (at, gain * fit)));
        }
        Ok(declared)
    }

    /// In how many files `positions` lie, which are in order. At least 1.
    fn files_among(&self, positions: impl Iterator<Item = Position>) -> f32 {
        let mut files: Vec<_> = positions.map(|at| self.fragments[at].0).collect();
        files.dedup();
        files.len().max(1) as f32
    }

    /// How surely `name` means the fragment at `position`, which has its letters.
    fn fit(&self, name: &Name, position: Position) -> f32 {
        let fragment = self.fragments[position].1;
        let rank = match fragment.subject {
            Subject::Symbol(_, Rank::Type) => 1.0,
            Subject::Symbol(_, Rank::Function | Rank::Global) => 0.9,
            _ => 0.5,
        };
        let is_spelled_so = fragment.spelling == spelling(&name.written);
        let is_owned = name.owner.as_ref().is_some_and(|it| spelling(it) == fragment.owner);
        rank * if is_spelled_so { 1.0 } else { 0.3 } * if is_owned { 2.0 } else { 1.0 }
    }
}

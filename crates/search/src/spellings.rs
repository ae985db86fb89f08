//! The terms of the index that stand for one of the query.

use codefathom_index::Error;
use rust_stemmers::{Algorithm, Stemmer};

use crate::{
    TextIndex,
    english::verbs_in_code,
    query::{Origin, Term},
    segment::Posting,
    text_index::Entry,
};

/// No ending is longer.
const LONGEST_ENDING: usize = 8;
/// A word must be this long to be taken for a slip.
const SHORTEST_MISSPELLED: usize = 5;
/// The start of a word must be this long to stand for it, as `auth` does.
const SHORTEST_ABBREVIATION: usize = 4;

/// How a term of the index is like the one that is wanted.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Fit {
    Same,
    Stem,
    Abbreviation,
    Synonym,
    Near,
}

/// A term that is in the project.
pub(crate) struct Spelling {
    pub term: String,
    pub fit: Fit,
    pub postings: Vec<Posting>,
}

impl Fit {
    pub fn weight(self) -> f32 {
        match self {
            Self::Same => 1.0,
            Self::Stem => 0.8,
            Self::Abbreviation | Self::Synonym => 0.4,
            Self::Near => 0.7,
        }
    }
}

impl TextIndex<'_> {
    /// `wanted` itself and its other forms, or if there are none, its near spellings.
    pub(crate) fn spellings(&self, wanted: &Term, exact: bool) -> Result<Vec<Spelling>, Error> {
        let word = &*wanted.text;
        if exact || wanted.origin == Origin::Stopword {
            return self.spelled(word, |term| (term == word).then_some(Fit::Same));
        }
        let stemmer = Stemmer::create(Algorithm::English);
        let stem = stemmer.stem(word);
        // Stemming may change the last letter that it leaves.
        let mut root = &stem[..stem.floor_char_boundary(stem.len().saturating_sub(1).max(2))];
        root = &word[..word.floor_char_boundary(root.len())];
        let may_be_cut = wanted.origin == Origin::Word;
        let prefix = match may_be_cut {
            true => &root[..root.floor_char_boundary(SHORTEST_ABBREVIATION)],
            false => root,
        };
        let mut forms = self.spelled(prefix, |term| {
            let may_be_form = term.starts_with(root) && term.len() <= root.len() + LONGEST_ENDING;
            let is_start = term.len() >= SHORTEST_ABBREVIATION && word.starts_with(term);
            match term {
                _ if term == word => Some(Fit::Same),
                _ if may_be_form && stemmer.stem(term) == stem => Some(Fit::Stem),
                _ => (may_be_cut && is_start).then_some(Fit::Abbreviation),
            }
        })?;
        for verb in verbs_in_code(|said| may_be_cut && stemmer.stem(said) == stem) {
            if forms.iter().all(|form| form.term != verb) {
                forms.extend(self.spelled(verb, |term| (term == verb).then_some(Fit::Synonym))?);
            }
        }
        let is_found = forms.iter().any(|form| form.fit != Fit::Abbreviation);
        if is_found || wanted.origin == Origin::Pair {
            return Ok(forms);
        }
        let near = self.near(word)?;
        Ok(if near.is_empty() { forms } else { near })
    }

    /// The terms that differ least from `word`, if by no more than a slip. Few slips are in the
    /// first letter, and this way little of the dictionary is read.
    fn near(&self, word: &str) -> Result<Vec<Spelling>, Error> {
        let length = word.chars().count();
        if length < SHORTEST_MISSPELLED || word.starts_with(char::is_numeric) {
            return Ok(Vec::new());
        }
        let slips = if length < 9 { 1 } else { 2 };
        let distance = |term: &str| strsim::osa_distance(term, word);
        let mut near = self.spelled(&word[..word.ceil_char_boundary(1)], |term| {
            (term.len().abs_diff(word.len()) <= slips && distance(term) <= slips)
                .then_some(Fit::Near)
        })?;
        let least = near.iter().map(|it| distance(&it.term)).min();
        near.retain(|it| Some(distance(&it.term)) == least);
        Ok(near)
    }

    fn spelled(
        &self,
        prefix: &str,
        fit: impl Fn(&str) -> Option<Fit>,
    ) -> Result<Vec<Spelling>, Error> {
        let mut found = Vec::new();
        for entry in self.entries(prefix, |term| fit(term).is_some())? {
            let (postings, Entry { term, .. }) = (self.postings(&entry)?, entry);
            if let Some(fit) = fit(&term).filter(|_| !postings.is_empty()) {
                found.push(Spelling { term, fit, postings });
            }
        }
        Ok(found)
    }
}

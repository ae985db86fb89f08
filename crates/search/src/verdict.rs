//! How far a ranking answers its query, and which lines show it.

use crate::{
    Hit, Ranking,
    bm25::Clause,
    query::Origin,
    spellings::Fit,
    words::{terms, words},
};

/// The share of a query that the best hit must have to be a match.
const MATCH: f32 = 0.55;
/// With less of a query than this anywhere in the project, what is found is chance.
const CHANCE: f32 = 0.25;
/// What a near spelling or a synonym counts for.
const NEAR: f32 = 0.5;
/// A hit that gains this much by its name is what the query is about.
const NAMED: f32 = 0.3;

/// How well the best hit fits the query.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Verdict {
    /// It is named by the query, or has most of its words.
    Match,
    /// It has only some, or near spellings of them.
    Weak,
    /// Nothing fits.
    None,
}

impl Ranking {
    /// How well the best hit fits.
    pub fn verdict(&self) -> Verdict {
        let Some(best) = self.hits.first() else { return Verdict::None };
        let in_project = self.share(Clause::certainty);
        let in_best = self.share(|clause| clause.presence(best));
        if self.is_one_name && !self.absent.is_empty() {
            // Its words may still stand together under another name.
            let mut parts = self.clauses.iter().filter(|it| it.term.origin == Origin::Part);
            let has_parts = parts.clone().count() > 1 && parts.all(|it| it.presence(best) == 1.0);
            let is_near = self.respelled().next().is_some() && in_project > CHANCE;
            return if has_parts || is_near || in_best > CHANCE {
                Verdict::Weak
            } else {
                Verdict::None
            };
        }
        match (best.name >= NAMED || in_best >= MATCH, in_project > CHANCE) {
            (true, _) => Verdict::Match,
            (false, true) => Verdict::Weak,
            (false, false) => Verdict::None,
        }
    }

    /// The words of the query that no indexed file has in any form.
    pub fn unknown_words(&self) -> impl Iterator<Item = &str> {
        let unknown = self.clauses.iter().filter(|it| it.certainty() < NEAR);
        unknown.filter(|it| it.term.origin == Origin::Word).map(|it| &*it.term.text)
    }

    /// How much of the query a line of text has. Only its order among lines means anything.
    pub fn weigh(&self, line: &str) -> f32 {
        let terms: Vec<_> = words(line).flat_map(|(_, word)| terms(word)).collect();
        let has = |clause: &&Clause| {
            clause.term.origin != Origin::Stopword
                && clause.spellings.iter().any(|(term, _)| terms.contains(term))
        };
        self.clauses.iter().filter(has).map(|clause| clause.mass).sum()
    }

    /// Where the first word of `line` is that the query matches.
    pub fn first_match(&self, line: &str) -> Option<usize> {
        words(line).find(|(_, word)| self.weigh(word) > 0.0).map(|(at, _)| at)
    }

    /// The mean of `measure` over what the query says, by how much each term tells.
    fn share(&self, measure: impl Fn(&Clause) -> f32) -> f32 {
        let said = self.clauses.iter().filter(|it| it.term.origin < Origin::Pair);
        let mass: f32 = said.clone().map(|it| it.mass).sum();
        said.map(|it| it.mass * measure(it)).sum::<f32>() / mass.max(f32::MIN_POSITIVE)
    }
}

impl Clause {
    /// How surely the project has the term, and not just something like it.
    fn certainty(&self) -> f32 {
        let of = |(_, fit): &(String, Fit)| match fit {
            Fit::Same | Fit::Stem => 1.0,
            Fit::Near | Fit::Synonym => NEAR,
            Fit::Abbreviation => CHANCE,
        };
        self.spellings.iter().map(of).fold(0.0, f32::max)
    }

    /// 1 if the term is in the hit itself, and less if it is a guess or only elsewhere in the file.
    fn presence(&self, hit: &Hit) -> f32 {
        let place = match self.matches(hit.position, hit.file) {
            (_, None) => 0.0,
            (None, Some(file)) if file.fields == Default::default() => 0.5,
            _ => 1.0,
        };
        place * self.certainty()
    }
}

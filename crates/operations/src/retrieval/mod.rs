//! Running a query on the text index, with what only the linked code can add to it.

mod anchors;
mod frames;

use codefathom_search::{Aim, Ranking, Request, Subject, TextIndex};
use schemars::JsonSchema;
use serde::Serialize;

use crate::{
    Code, ErrorCode, Symbol, Verdict, code::DeclRef, error::Result, filter::Scope,
    likeness::letters, text::count,
};

/// No more identifiers are reported absent than this, as a pasted report may have hundreds.
const MOST_ABSENT: usize = 5;
/// So many names are suggested for each, out of so many hits for its words.
const CLOSEST: usize = 3;
const CANDIDATES: usize = 30;

/// An identifier of a query that no indexed file has.
#[derive(Debug, Clone, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Absent {
    /// As it is written.
    pub name: String,
    /// The symbols whose names are most like it.
    pub closest: Vec<Symbol>,
}

#[derive(Default)]
pub(crate) struct Query<'q> {
    pub text: &'q str,
    pub exact: bool,
    pub any_role: bool,
    pub semantic: bool,
    pub aim: Aim,
}

pub(crate) struct Retrieved {
    /// It has no hits if the verdict is that nothing fits.
    pub ranking: Ranking,
    pub verdict: Verdict,
    pub absent: Vec<Absent>,
    pub notes: Vec<String>,
}

impl Query<'_> {
    pub fn run(&self, code: &Code, scope: &Scope) -> Result<Retrieved> {
        if self.text.trim().is_empty() {
            return Err(ErrorCode::InvalidRequest.because("the query is empty"));
        }
        let index = TextIndex::of(code.snapshot())?;
        let request = Request {
            text: self.text,
            aim: self.aim,
            exact: self.exact,
            any_role: self.any_role,
            admits: &|file| scope.admits(file),
            anchors: &anchors::anchors(code, self.text)?,
        };
        let mut ranking = index.search(&request)?;
        let mut verdict = Verdict::of(ranking.verdict());
        if verdict == Verdict::None {
            ranking.hits.clear();
        }
        let (absent, mut notes) = (absent(code, &index, &ranking)?, Vec::new());
        if verdict == Verdict::Match
            && request.anchors.is_empty()
            && anchors::is_qualified_name(self.text)
        {
            verdict = Verdict::Weak;
            notes.push(format!("No symbol is named `{}`.", self.text.trim()));
        }
        if self.semantic {
            let failure = match code.embedder {
                Some(embedder) => index.fuse(&mut ranking, &request, embedder)?,
                None => Some("no model or endpoint is set up".to_owned()),
            };
            notes.extend(failure.map(|cause| format!("The ranking is by text alone: {cause}.")));
            if verdict == Verdict::None && !ranking.hits.is_empty() {
                verdict = Verdict::Weak;
            }
        }
        notes.extend(remarks(&ranking, &absent));
        Ok(Retrieved { ranking, verdict, absent, notes })
    }
}

/// A query that a shell has split into arguments.
pub(crate) fn joined(first: &str, rest: &[String]) -> String {
    rest.iter().fold(first.to_owned(), |query, word| query + " " + word)
}

fn absent(code: &Code, index: &TextIndex, ranking: &Ranking) -> Result<Vec<Absent>> {
    let names = ranking.absent.iter().take(MOST_ABSENT);
    names.map(|it| Ok(Absent { name: it.clone(), closest: closest(code, index, it)? })).collect()
}

fn closest(code: &Code, index: &TextIndex, name: &str) -> Result<Vec<Symbol>> {
    let request = Request {
        text: name,
        aim: Aim::Symbols,
        exact: false,
        any_role: false,
        admits: &|_| true,
        anchors: &[],
    };
    let (wanted, mut alike) = (letters(name), Vec::new());
    for hit in index.search(&request)?.hits.iter().take(CANDIDATES) {
        if let Subject::Symbol(decl, _) = hit.fragment.subject {
            let own = letters(code.file(hit.file)?.outline.name_of(decl));
            let likeness = strsim::normalized_damerau_levenshtein(&own, &wanted);
            alike.extend((likeness >= 0.5).then_some((likeness, DeclRef { file: hit.file, decl })));
        }
    }
    alike.sort_by(|a, b| b.0.total_cmp(&a.0));
    alike.iter().take(CLOSEST).map(|&(_, at)| code.brief(at)).collect()
}

/// What was made of the query's words, where that is not plain.
fn remarks(ranking: &Ranking, absent: &[Absent]) -> Vec<String> {
    let mut notes = Vec::new();
    for Absent { name, closest } in absent {
        let ids: Vec<_> = closest.iter().map(|it| &*it.id).collect();
        let hint =
            if ids.is_empty() { String::new() } else { format!(" Closest: {}", ids.join(", ")) };
        notes.push(format!("`{name}` is in no indexed file.{hint}"));
    }
    let respelled = ranking.respelled().take(MOST_ABSENT);
    notes.extend(
        respelled.map(|(word, near)| format!("Searched for `{near}` in place of `{word}`.")),
    );
    let is_new = |word: &&str| absent.iter().all(|it| !it.name.eq_ignore_ascii_case(word));
    let unknown: Vec<_> = ranking.unknown_words().filter(is_new).take(MOST_ABSENT).collect();
    if !unknown.is_empty() {
        notes.push(format!("No indexed file has `{}`.", unknown.join("` or `")));
    }
    if ranking.hits.is_empty() && ranking.left_out > 0 {
        notes.push(format!("The filters leave out {}.", count(ranking.left_out, "result")));
    } else if ranking.hits.is_empty() && notes.is_empty() {
        notes.push("The query has no word to search for: grep finds punctuation.".to_owned());
    }
    notes
}

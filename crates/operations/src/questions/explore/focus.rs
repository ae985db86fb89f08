//! Which symbols a query is about, and the chains of calls between them.

use std::cmp::Reverse;

use codefathom_model::{DeclId, FileRole};
use codefathom_search::{Aim, Ranking};

use super::threads;
use crate::{
    Absent, Code, Side, Verdict,
    code::DeclRef,
    error::Result,
    filter::Scope,
    graph::{ChainSearch, Edge, Graph},
    naming,
    retrieval::{Query, Retrieved},
};

/// A query of more words than this is not a list of names.
const MOST_NAMES: usize = 8;
/// No more meanings of a name are weighed, and no more are explained.
const MOST_MEANINGS: usize = 200;
const MOST_EXPLAINED: usize = 3;
/// How many symbols a search for a chain may go through: between names, and between mere hits.
const VISITS_FOR_NAMES: usize = 3000;
const VISITS_FOR_HITS: usize = 60;

pub(super) struct Focus {
    /// The most important first.
    pub subjects: Vec<Subject>,
    pub chains: Vec<Vec<Edge>>,
    /// What else fits, the best first.
    pub related: Vec<DeclRef>,
    /// For a question, what tells the lines that bear on it.
    pub ranking: Option<Ranking>,
    pub verdict: Verdict,
    pub absent: Vec<Absent>,
    pub notes: Vec<String>,
}

#[derive(Clone, Copy)]
pub(super) struct Subject {
    pub at: DeclRef,
    /// Whether it matters only because a chain passes through it.
    pub is_passed: bool,
}

impl Focus {
    pub fn of(code: &Code, query: &str, scope: &Scope, search: &mut ChainSearch) -> Result<Self> {
        let mut focus = Self {
            subjects: Vec::new(),
            chains: Vec::new(),
            related: Vec::new(),
            ranking: None,
            verdict: Verdict::Match,
            absent: Vec::new(),
            notes: Vec::new(),
        };
        match names(code, query, scope)? {
            Some(names) if names.iter().any(Vec::is_empty) => {
                focus.verdict = Verdict::None;
                focus.notes.push("The filters leave out all that a name means.".into());
            }
            Some(names) => focus.on_names(code, &names, search)?,
            None => focus.on_question(code, query, scope, search)?,
        }
        for edge in focus.chains.concat() {
            focus.add(edge.from, true);
            focus.add(edge.to, true);
        }
        let Self { related, subjects, .. } = &mut focus;
        related.retain(|&at| subjects.iter().all(|subject| subject.at != at));
        Ok(focus)
    }

    pub fn has(&self, at: DeclRef) -> bool {
        self.subjects.iter().any(|subject| subject.at == at)
    }

    fn add(&mut self, at: DeclRef, is_passed: bool) {
        if !self.has(at) {
            self.subjects.push(Subject { at, is_passed });
        }
    }

    fn on_names(
        &mut self,
        code: &Code,
        names: &[Vec<DeclRef>],
        search: &mut ChainSearch,
    ) -> Result<()> {
        search.most_visits = VISITS_FOR_NAMES;
        self.join(names, search)?;
        if names.len() > 1 && self.chains.is_empty() {
            self.notes
                .push("No chain of calls was found between them; `path` searches further.".into());
        }
        let ends: Vec<_> = self.chains.iter().flatten().flat_map(|it| [it.from, it.to]).collect();
        for meanings in names {
            let mut chosen: Vec<_> =
                meanings.iter().copied().filter(|it| ends.contains(it)).collect();
            if chosen.is_empty() {
                chosen = chief(code, meanings, &mut search.graph)?;
                let explained = if names.len() == 1 { MOST_EXPLAINED } else { 1 };
                self.related.extend(chosen.drain(explained.min(chosen.len())..));
            }
            chosen.into_iter().for_each(|at| self.add(at, false));
        }
        if names.len() == 1 {
            self.join_subjects(code, search)?;
        }
        Ok(())
    }

    fn on_question(
        &mut self,
        code: &Code,
        text: &str,
        scope: &Scope,
        search: &mut ChainSearch,
    ) -> Result<()> {
        let query = Query { text, aim: Aim::Symbols, ..Query::default() };
        let Retrieved { ranking, verdict, absent, notes } = query.run(code, scope)?;
        (self.verdict, self.absent, self.notes) = (verdict, absent, notes);
        let (chosen, others) = threads::choose(code, &ranking, search)?;
        if chosen.is_empty() && !ranking.hits.is_empty() {
            self.verdict = Verdict::Weak;
            self.notes.push("No symbol fits, but other text does: `search` lists it.".into());
        }
        chosen.into_iter().for_each(|at| self.add(at, false));
        (self.related, self.ranking) = (others, Some(ranking));
        self.join_subjects(code, search)
    }

    /// Finds the short chains between those subjects that are functions.
    fn join_subjects(&mut self, code: &Code, search: &mut ChainSearch) -> Result<()> {
        let mut functions = Vec::new();
        for &Subject { at, .. } in &self.subjects {
            functions.extend(
                (at.decl != DeclId::MODULE && code.kind(at)?.is_function()).then(|| vec![at]),
            );
        }
        search.most_visits = VISITS_FOR_HITS;
        self.join(&functions, search)
    }

    /// Finds the fewest and shortest chains that join as many of `groups` as can be.
    fn join(&mut self, groups: &[Vec<DeclRef>], search: &mut ChainSearch) -> Result<()> {
        let mut found = Vec::new();
        for (a, b) in (0..groups.len()).flat_map(|b| (0..b).map(move |a| (a, b))) {
            let mut chains = search.shortest(&groups[a], &groups[b])?;
            if chains.is_empty() {
                chains = search.shortest(&groups[b], &groups[a])?;
            }
            found.extend(chains.into_iter().next().map(|chain| (a, b, chain)));
        }
        found.sort_by_key(|(.., chain)| chain.len());
        let mut parts: Vec<usize> = (0..groups.len()).collect();
        for (a, b, chain) in found {
            let (kept, merged) = (parts[a], parts[b]);
            if kept != merged {
                parts.iter_mut().filter(|part| **part == merged).for_each(|part| *part = kept);
                self.chains.push(chain);
            }
        }
        // Where one ends and another starts, they read better as one.
        let follows = |all: &[Vec<Edge>], a: usize, b: usize| {
            a != b && all[a].last().map(|it| it.to) == Some(all[b][0].from)
        };
        while let Some((a, b)) = (0..self.chains.len())
            .flat_map(|a| (0..self.chains.len()).map(move |b| (a, b)))
            .find(|&(a, b)| follows(&self.chains, a, b))
        {
            let rest = std::mem::take(&mut self.chains[b]);
            self.chains[a].extend(rest);
            self.chains.remove(b);
        }
        Ok(())
    }
}

/// The meanings of each word within `scope`, if the query is nothing but names.
fn names(code: &Code, query: &str, scope: &Scope) -> Result<Option<Vec<Vec<DeclRef>>>> {
    let of = |written: &str| -> Result<Vec<DeclRef>> {
        let all = naming::meanings_if_any(code, written.trim_matches(['`', ',', '?']))?.into_iter();
        Ok(all.filter(|at| code.info(at.file).is_code()).collect())
    };
    let admitted = |all: Vec<DeclRef>| {
        Vec::from_iter(
            all.into_iter().filter(|at| scope.admits(code.info(at.file))).take(MOST_MEANINGS),
        )
    };
    let words: Vec<_> = query.split_whitespace().collect();
    if words.is_empty() || words.len() > MOST_NAMES {
        return Ok(None);
    }
    // An id may hold a space.
    if words.len() > 1
        && query.contains(['#', '('])
        && let whole = of(query)?
        && !whole.is_empty()
    {
        return Ok(Some(vec![admitted(whole)]));
    }
    let mut names = Vec::new();
    for word in &words {
        let meanings = of(word)?;
        // Nearly any common word is the name of some field.
        let is_plain = words.len() > 1 && word.chars().all(char::is_lowercase);
        let mut is_name = !is_plain && !meanings.is_empty();
        for &at in &meanings {
            is_name |= meanings.len() <= MOST_EXPLAINED && code.kind(at)?.is_function();
        }
        if !is_name {
            return Ok(None);
        }
        names.push(admitted(meanings));
    }
    Ok(Some(names))
}

/// The meanings of a name that do not just override another, the most used first.
fn chief(code: &Code, meanings: &[DeclRef], graph: &mut Graph) -> Result<Vec<DeclRef>> {
    let mut ranked = Vec::new();
    for &at in meanings {
        if at.decl == DeclId::MODULE {
            ranked.push((Default::default(), at));
        } else if graph
            .lineage
            .all(at, Side::Above)?
            .iter()
            .all(|it| !meanings.contains(&it.symbol))
        {
            let weight = match meanings.len() {
                1 => 0,
                _ => graph.uses(at)?.len() + graph.lineage.next_to(at, Side::Below)?.len(),
            };
            let kind = code.symbol_kind(at)?;
            let is_value = !kind.is_type() && !code.kind(at)?.is_function();
            let is_aside = code.info(at.file).role != FileRole::Source;
            ranked.push(((is_aside, is_value, !kind.is_type(), Reverse(weight)), at));
        }
    }
    ranked.sort_unstable();
    // In a cycle of supertypes, each overrides another.
    Ok(if ranked.is_empty() {
        meanings.to_vec()
    } else {
        ranked.into_iter().map(|it| it.1).collect()
    })
}

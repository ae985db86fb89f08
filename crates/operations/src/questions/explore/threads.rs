//! Choosing among a question's hits by how they call one another.
//!
//! Code that only uses a feature matches its words as well as the code that implements it. But the
//! parts of an implementation call one another, and its users stand alone.

use codefathom_search::{Ranking, Subject};

use crate::{Code, code::DeclRef, error::Result, graph::ChainSearch, likeness::letters};

/// So many hits are weighed, so many are chosen, and so many more are named.
const CANDIDATES: usize = 40;
const CHOSEN: usize = 5;
const NAMED: usize = 6;
/// What a hit gains of its best neighbour's score. The next adds half as much, and so on.
const SUPPORT: f32 = 0.25;
/// A hit counts for this much more once a neighbour is chosen.
const BESIDE_CHOSEN: f32 = 1.25;
/// A hit with less than this share of the best one's weight is not worth its source.
const LEAST_SHARE: f32 = 0.6;

struct Candidate {
    at: DeclRef,
    /// Its name, such that an override or an async twin has the same.
    story: String,
    /// Whether the query points at it, as a stack trace does.
    is_named: bool,
    score: f32,
    /// The positions of the candidates that it calls or is called by, the best first.
    neighbours: Vec<usize>,
}

/// The symbols to explain and some more to name, both with the best first.
pub(super) fn choose(
    code: &Code,
    ranking: &Ranking,
    search: &mut ChainSearch,
) -> Result<(Vec<DeclRef>, Vec<DeclRef>)> {
    let all = candidates(code, ranking, search)?;
    let supported = |it: &Candidate| {
        let scores = it.neighbours.iter().map(|&other| all[other].score.min(it.score));
        it.score + SUPPORT * scores.rev().fold(0.0, |rest, score| score + rest / 2.0)
    };
    let mut left: Vec<(usize, f32)> = all.iter().map(supported).enumerate().collect();
    let (mut chosen, mut least) = (Vec::new(), None);
    while chosen.len() < CHOSEN {
        let weight = |&(index, weight): &(usize, f32)| {
            let is_beside = all[index].neighbours.iter().any(|it| chosen.contains(it));
            weight * if is_beside { BESIDE_CHOSEN } else { 1.0 }
        };
        let is_new = |&&(index, _): &&(usize, f32)| {
            all[index].is_named
                || chosen.iter().all(|&other: &usize| all[other].story != all[index].story)
        };
        let best = left.iter().filter(is_new).min_by(|a, b| weight(b).total_cmp(&weight(a)));
        let Some(&best) =
            best.filter(|it| weight(it) >= *least.get_or_insert(weight(it) * LEAST_SHARE))
        else {
            break;
        };
        left.retain(|it| it.0 != best.0);
        chosen.push(best.0);
    }
    left.sort_by(|a, b| b.1.total_cmp(&a.1));
    let named = left.iter().filter(|it| Some(it.1 * 2.0) >= least).take(NAMED);
    Ok((chosen.iter().map(|&it| all[it].at).collect(), named.map(|it| all[it.0].at).collect()))
}

fn candidates(code: &Code, ranking: &Ranking, search: &mut ChainSearch) -> Result<Vec<Candidate>> {
    let mut all = Vec::<Candidate>::new();
    for hit in &ranking.hits {
        let Subject::Symbol(decl, _) = hit.fragment.subject else { continue };
        let at = code.first(DeclRef { file: hit.file, decl })?;
        if all.iter().all(|it| it.at != at) {
            let story = letters(code.file(at.file)?.outline.name_of(at.decl)).replace("async", "");
            let is_named = hit.name > hit.text;
            all.push(Candidate { at, story, is_named, score: hit.score, neighbours: Vec::new() });
        }
        if all.len() == CANDIDATES {
            break;
        }
    }
    for caller in 0..all.len() {
        for edge in search.edges(all[caller].at)? {
            if let Some(callee) =
                all.iter().position(|it| it.at == edge.to).filter(|&it| it != caller)
            {
                all[caller].neighbours.push(callee);
                all[callee].neighbours.push(caller);
            }
        }
    }
    for Candidate { neighbours, .. } in &mut all {
        neighbours.sort_unstable();
        neighbours.dedup();
    }
    Ok(all)
}

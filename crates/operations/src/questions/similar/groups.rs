//! Groups of near-duplicates, found without comparing every pair.
//!
//! Each piece, from the largest down, joins the most similar *leader* or becomes one. So all
//! members resemble their leader, and a chain of small changes cannot join unlike code. The leaders
//! to try are those that share a band of hashes with the piece.

use std::cmp::Reverse;

use codefathom_model::FileRole;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::pieces::Piece;

/// Pieces with two thirds of their shapes in common share one of these 99 times in 100.
const BANDS: usize = 24;
/// How many leaders are tried for each band: the latest, which are nearest in size.
const TRIED: usize = 8;

/// A piece with those that resemble it.
pub(super) struct Clones<'p> {
    pub leader: &'p Piece,
    pub members: Vec<&'p Piece>,
}

impl<'p> Clones<'p> {
    fn all(&self) -> impl Iterator<Item = &'p Piece> {
        [self.leader].into_iter().chain(self.members.iter().copied())
    }
}

/// The groups, those that repeat the most tokens of the product's own code first.
pub(super) fn groups(pieces: &[Piece], least_similarity: u8) -> Vec<Clones<'_>> {
    let mut pieces: Vec<_> = pieces.iter().collect();
    pieces.sort_by_key(|piece| (piece.role != FileRole::Source, Reverse(piece.features.tokens)));
    let bands_of = |piece: &&Piece| std::array::from_fn(|band| piece.features.band(band as u64));
    let bands: Vec<[u64; BANDS]> = pieces.par_iter().map(bands_of).collect();

    let (mut groups, mut leaders) = (Vec::<Clones>::new(), FxHashMap::<u64, Vec<usize>>::default());
    for (piece, bands) in pieces.into_iter().zip(bands) {
        let shared = bands.iter().filter_map(|band| leaders.get(band));
        let mut tried: Vec<_> =
            shared.flat_map(|it| it.iter().rev().take(TRIED)).copied().collect();
        tried.sort_unstable();
        tried.dedup();
        let fits = tried.into_iter().filter_map(|group| {
            let leader = groups[group].leader;
            let is_comparable = leader.family == piece.family && !leader.overlaps(piece);
            is_comparable.then(|| (leader.features.similarity(&piece.features), Reverse(group)))
        });
        match fits.max().filter(|&(similarity, _)| similarity >= least_similarity) {
            Some((_, Reverse(group))) => groups[group].members.push(piece),
            None => {
                bands.iter().for_each(|&band| leaders.entry(band).or_default().push(groups.len()));
                groups.push(Clones { leader: piece, members: Vec::new() });
            }
        }
    }
    groups.retain(|group| !group.members.is_empty());
    drop_inner(&mut groups);
    for Clones { leader, members } in &mut groups {
        members.sort_by_cached_key(|it| (Reverse(leader.features.similarity(&it.features)), it.at));
    }
    groups.sort_by_cached_key(|group| {
        let tokens = |piece: &&Piece| u64::from(piece.features.tokens);
        let own = group.members.iter().filter(|piece| piece.role == FileRole::Source);
        let repeated =
            (own.map(tokens).sum::<u64>(), group.members.iter().map(tokens).sum::<u64>());
        (Reverse(repeated), group.leader.at)
    });
    groups
}

/// Drops the groups that are only the inner functions of other groups' pieces.
fn drop_inner(groups: &mut Vec<Clones>) {
    let mut pieces: Vec<_> = groups.iter().flat_map(Clones::all).collect();
    pieces.sort_by_key(|piece| (piece.at.file, piece.span.start, Reverse(piece.span.end)));
    pieces.dedup_by(|inner, outer| outer.holds(inner));
    let outermost: FxHashSet<_> = pieces.iter().map(|piece| piece.at).collect();
    groups.retain(|group| group.all().any(|piece| outermost.contains(&piece.at)));
}

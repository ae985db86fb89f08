//! What a fragment gains by being linked with the best hits.

use codefathom_index::Error;
use codefathom_model::Outcome;
use rayon::prelude::*;

use crate::{Subject, TextIndex, text_index::Position};

/// How many of the best hits are followed.
pub(crate) const SEEDS: usize = 12;
/// How much of the lesser score a link is worth, if it is a seed's only one.
const SHARE: f32 = 0.1;

impl TextIndex<'_> {
    /// Each of `seeds` passes a share of its score to the symbols that it uses, and takes a share of
    /// theirs. What several hits use thus gains most.
    pub(crate) fn lift(
        &self,
        seeds: &[Position],
        score: impl Fn(Position) -> f32,
    ) -> Result<Vec<(Position, f32)>, Error> {
        let used: Vec<_> =
            seeds.par_iter().map(|&it| self.used_by(it)).collect::<Result<_, _>>()?;
        let mut gains = Vec::new();
        for (&seed, used) in seeds.iter().zip(used) {
            let spread = (used.len() as f32).sqrt();
            for target in used.into_iter().filter(|&target| score(target) > 0.0) {
                let tie = SHARE * score(seed).min(score(target)) / spread;
                gains.extend([(target, tie), (seed, tie / 2.0)]);
            }
        }
        Ok(gains)
    }

    /// The symbols that a fragment's text is bound to, in order.
    fn used_by(&self, position: Position) -> Result<Vec<Position>, Error> {
        let (file, fragment) = self.fragments[position];
        if !matches!(fragment.subject, Subject::Symbol(..)) {
            return Ok(Vec::new());
        }
        let (body, links) = (self.snapshot.body(file)?, self.snapshot.links(file)?);
        let inside =
            links.sites.iter().filter(|it| fragment.span.contains(body[it.node].span.start));
        let targets = inside.filter_map(|site| match site.outcome {
            Outcome::Bound { target, .. } => self.position_of(target),
            _ => None,
        });
        let mut targets: Vec<_> = targets.filter(|&target| target != position).collect();
        targets.sort_unstable();
        targets.dedup();
        Ok(targets)
    }
}

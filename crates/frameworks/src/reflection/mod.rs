//! Code that is found by a string: a file for each language, and what they share.

pub(crate) mod java;
pub(crate) mod python;
pub(crate) mod script;

use crate::{
    Certainty, Lead, Reflection,
    view::{Item, Value},
};

/// Facts keep no longer string, so no file can be found by one.
const LONGEST_WORD: usize = codefathom_model::Literal::LONGEST_STRING;
/// A computed name that fits more than this says nothing, and is a blind spot.
const MOST_TARGETS: usize = 200;

/// A name of which some parts may be computed.
struct Pattern<'n> {
    /// What stands before, between and after those.
    fixed: Vec<&'n str>,
}

impl<'n> Pattern<'n> {
    fn new(name: &'n str) -> Self {
        let mut pieces = name.split("${");
        let first = pieces.next();
        Self {
            fixed: first
                .into_iter()
                .chain(pieces.map(|it| it.split_once('}').map_or("", |it| it.1)))
                .collect(),
        }
    }

    fn is_fixed(&self) -> bool {
        self.fixed.len() == 1
    }

    /// Without a fixed start, nothing is taken to fit.
    fn fits(&self, name: &str) -> bool {
        let [start, between @ .., end] = &self.fixed[..] else { return self.fixed == [name] };
        let rest = name.strip_prefix(start).and_then(|it| it.strip_suffix(end));
        let after = |rest, piece: &&str| str::split_once(rest, piece).map(|it| it.1);
        start.contains(char::is_alphanumeric)
            && rest.and_then(|it| between.iter().try_fold(it, after)).is_some()
    }
}

impl Reflection {
    /// That `site` finds `targets`. It is sure of them if the name is fixed and `is_sure` holds.
    fn new(site: Value, by: &'static str, name: String, targets: Vec<Item>, is_sure: bool) -> Self {
        let mut targets: Vec<_> = targets.into_iter().map(Item::symbol).collect();
        targets.sort_unstable();
        targets.dedup();
        if targets.len() > MOST_TARGETS {
            targets.clear();
        }
        let certainty =
            if is_sure && !name.contains("${") { Certainty::Exact } else { Certainty::Possible };
        let place = site.as_call().map_or(site.place(), |call| call.place());
        Self { place, from: site.owner().symbol(), by, name, targets, certainty }
    }
}

/// The files that may spell one of `names`, whole or up to a part that is computed.
fn spelling(names: &[String]) -> Lead {
    if names.iter().any(|it| it.len() > LONGEST_WORD) {
        return Lead::All;
    }
    let mut words = names.to_vec();
    for name in names {
        let pairs = name.chars().zip(name.char_indices().skip(1));
        let is_break = |&(last, (_, next)): &(char, (usize, char))| {
            "_./-".contains(last) || (last.is_lowercase() && next.is_uppercase())
        };
        let starts = pairs
            .filter(is_break)
            .map(|(_, (end, _))| &name[..end])
            .filter(|it| it.contains(char::is_alphanumeric));
        words
            .extend(starts.flat_map(|start| ["", "%s", "{}"].map(|hole| format!("{start}{hole}"))));
    }
    Lead::Quoting(words)
}

/// The members of a type, of those above it and of those below it, that `pattern` fits. Of a fixed
/// name only the nearest counts, as its overrides follow from that.
fn members<'p>(owner: Item<'p>, pattern: &Pattern) -> Vec<Item<'p>> {
    let fitting = |of: Item<'p>| {
        Vec::from_iter(of.children().filter(|it| it.decl().is_symbol() && pattern.fits(it.name())))
    };
    let mut above = owner.lineage().into_iter().map(fitting).filter(|it| !it.is_empty());
    if pattern.is_fixed()
        && let Some(nearest) = above.next()
    {
        return nearest;
    }
    above.flatten().chain(owner.descendants().into_iter().skip(1).flat_map(fitting)).collect()
}

//! All contributions to all topics, in flat arrays: a large C project has millions.

use codefathom_model::Symbol;
use rayon::prelude::*;

/// About how many contributions a look-up searches.
const BUCKET: usize = 2;

pub(crate) struct TopicTable {
    /// The key of each contribution's topic, sorted.
    keys: Vec<u64>,
    symbols: Vec<Symbol>,
    /// Keys are hashes, so their first bits say about where they are. This is where each share of
    /// them starts, and where the last ends.
    starts: Vec<u32>,
}

impl TopicTable {
    /// Those of one topic keep their order.
    pub fn new(mut contributions: Vec<(u64, Symbol)>) -> Self {
        contributions.par_sort_by_key(|it| it.0);
        let (keys, symbols): (Vec<_>, _) = contributions.into_iter().unzip();
        let buckets = keys.len() / BUCKET + 1;
        let mut starts = Vec::with_capacity(buckets + 1);
        for (position, &key) in (0..).zip(&keys) {
            starts.resize(bucket_of(key, buckets) + 1, position);
        }
        starts.resize(buckets + 1, keys.len() as u32);
        Self { keys, symbols, starts }
    }

    #[inline]
    pub fn get(&self, key: u64) -> &[Symbol] {
        let bucket = bucket_of(key, self.starts.len() - 1);
        let near = self.starts[bucket] as usize..self.starts[bucket + 1] as usize;
        let (keys, symbols) = (&self.keys[near.clone()], &self.symbols[near]);
        &symbols[keys.partition_point(|&it| it < key)..keys.partition_point(|&it| it <= key)]
    }
}

#[inline]
fn bucket_of(key: u64, buckets: usize) -> usize {
    ((u128::from(key) * buckets as u128) >> 64) as usize
}

#[cfg(test)]
mod tests {
    use codefathom_model::{DeclId, FileId};

    use super::*;

    #[test]
    fn a_topic_gives_its_contributions_in_their_order() {
        let symbol = |file| Symbol { file: FileId::new(file), decl: DeclId::MODULE };
        let keys = [u64::MAX, 0, 1 << 63, 7, 0, u64::MAX, 1 << 63, 0];
        let table = TopicTable::new(keys.into_iter().zip((0..).map(symbol)).collect());
        assert_eq!(table.get(0), [1, 4, 7].map(symbol));
        assert_eq!(table.get(1 << 63), [2, 6].map(symbol));
        assert_eq!(table.get(u64::MAX), [0, 5].map(symbol));
        assert_eq!([table.get(6), table.get(1 << 62)], [[], []]);
        assert_eq!(TopicTable::new(Vec::new()).get(7), []);
    }
}

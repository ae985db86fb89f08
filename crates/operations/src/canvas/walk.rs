//! The order in which the canvas loads files: outward from its seeds, and then the rest.

use crate::graph::network::{Edges, page_rank};

/// Without seeds, the walk starts from this many of the most central files.
const KEY_FILES: usize = 12;
/// The weight of going from a file to its users. Without it all rank drains into small helpers.
const BACK: f64 = 0.25;

/// Every node once. Each step follows edges both ways, and takes the product's central files first.
/// Where a walk runs dry, the next starts from the best node that is left.
pub(super) fn order(edges: &Edges, is_product: &[bool], seeds: &[usize]) -> Vec<usize> {
    let mut neighbours = edges.clone();
    for (from, edges) in edges.iter().enumerate() {
        edges.iter().for_each(|&(to, weight)| neighbours[to].push((from, weight * BACK)));
    }
    let rank = page_rank(&neighbours, &vec![1.0; edges.len()], 0.85);
    let best_first = |&a: &usize, &b: &usize| {
        is_product[b].cmp(&is_product[a]).then(rank[b].total_cmp(&rank[a])).then(a.cmp(&b))
    };
    let mut ranked = Vec::from_iter(0..edges.len());
    ranked.sort_unstable_by(best_first);

    let first = if seeds.is_empty() { &ranked[..KEY_FILES.min(ranked.len())] } else { seeds };
    let (mut order, mut is_taken) = (Vec::<usize>::new(), vec![false; edges.len()]);
    let mut take = |node: &usize| !std::mem::replace(&mut is_taken[*node], true);
    for starts in std::iter::once(first).chain(ranked.chunks(1)) {
        let mut ring: Vec<_> = starts.iter().copied().filter(&mut take).collect();
        while !ring.is_empty() {
            ring.sort_unstable_by(best_first);
            order.extend(&ring);
            let around = ring.iter().flat_map(|&node| &neighbours[node]).map(|it| it.0);
            ring = around.filter(&mut take).collect();
        }
    }
    // Tests outnumber what they test, and must not crowd it out.
    let mut is_early = is_product.to_vec();
    seeds.iter().for_each(|&node| is_early[node] = true);
    order.sort_by_key(|&node| !is_early[node]);
    order
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_walk_goes_both_ways_and_then_takes_the_rest() {
        // 0 → 1 → 2 → 3, and apart from them 4 → 5. The test 6 uses 1.
        let to = |node| vec![(node, 1.0)];
        let edges = vec![to(1), to(2), to(3), vec![], to(5), vec![], to(1)];
        let is_product = [true, true, true, true, true, true, false];
        let mut order = order(&edges, &is_product, &[1]);
        order[4..6].sort_unstable();
        assert_eq!(order, [1, 2, 0, 3, 4, 5, 6]);
    }
}

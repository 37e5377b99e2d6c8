//! Pairs the members of two lists.

use std::{cmp::Ordering, collections::HashSet};

/// Greedy assignment. Of the `(cost, left, right)` candidates, takes the cheapest whose two ends are still free, until
/// none is left. Returns `(left, right)` pairs, cheapest first; of equal costs, the earlier candidate wins.
pub(crate) fn assign<Cost: PartialOrd>(
    candidates: impl IntoIterator<Item = (Cost, usize, usize)>,
) -> Vec<(usize, usize)> {
    // A cost that is not a number has no place in the order.
    let mut candidates: Vec<_> = candidates.into_iter().filter(|(cost, ..)| cost.partial_cmp(cost).is_some()).collect();
    candidates.sort_by(|a, b| a.0.partial_cmp(&b.0).unwrap_or(Ordering::Equal));
    let (mut lefts, mut rights) = (HashSet::new(), HashSet::new());
    let pairs = candidates.into_iter().map(|(_, left, right)| (left, right));
    pairs.filter(|&(left, right)| !lefts.contains(&left) && rights.insert(right) && lefts.insert(left)).collect()
}

/// The members of the two lists that are in none of `pairs`.
pub(crate) fn unpaired<T>(left: Vec<T>, right: Vec<T>, pairs: &[(usize, usize)]) -> (Vec<T>, Vec<T>) {
    let (lefts, rights): (HashSet<usize>, HashSet<usize>) = pairs.iter().copied().unzip();
    let without = |items: Vec<T>, taken: HashSet<usize>| {
        items.into_iter().enumerate().filter(|(index, _)| !taken.contains(index)).map(|(_, item)| item).collect()
    };
    (without(left, lefts), without(right, rights))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn the_cheapest_pair_goes_first() {
        assert_eq!(assign([(2.0, 0, 0), (1.0, 1, 0), (f32::NAN, 2, 2), (3.0, 0, 1), (1.5, 1, 1)]), [(1, 0), (0, 1)]);
    }

    proptest! {
        #![proptest_config(crate::testing::seeded())]
        #[test]
        fn no_end_serves_twice_and_no_free_pair_is_left(
            candidates in prop::collection::vec((0..9, 0..6usize, 0..6usize), 0..20),
        ) {
            let pairs = assign(candidates.clone());
            let sharing = |left, right| pairs.iter().filter(|pair| pair.0 == left || pair.1 == right).count();
            prop_assert!(pairs.iter().all(|&(left, right)| sharing(left, right) == 1));
            prop_assert!(candidates.iter().all(|&(_, left, right)| sharing(left, right) >= 1));
        }
    }
}

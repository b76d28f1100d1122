//! Values over ranges of addresses that may overlap, flattened so that a look-up is one search.

use std::collections::BinaryHeap;
use std::ops::Range;

/// A map from ranges of addresses to values, built once and then only searched.
pub struct IntervalMap<T> {
    /// The spans are sorted by address, and no two overlap.
    spans: Vec<(Range<u64>, T)>,
}

impl<T: Copy> IntervalMap<T> {
    /// Builds the map of the `given` ranges. Where ranges overlap, the later one covers the earlier.
    pub fn new(given: &[(Range<u64>, T)]) -> Self {
        let mut by_start: Vec<_> = given
            .iter()
            .map(|(range, _)| range.start)
            .zip(0..given.len())
            .collect();
        by_start.sort_unstable();
        let mut waiting = by_start.into_iter().peekable();
        let mut spans = Vec::<(Range<u64>, T)>::new();
        let mut open = BinaryHeap::new();
        let mut position = 0;
        loop {
            while let Some((_, index)) = waiting.next_if(|&(start, _)| start <= position) {
                open.push(index);
            }
            while open.peek().is_some_and(|&index| given[index].0.end <= position) {
                open.pop();
            }
            let next_start = waiting.peek().map(|&(start, _)| start);
            position = match (open.peek(), next_start) {
                (Some(&latest), _) => {
                    let (range, value) = &given[latest];
                    let end = range.end.min(next_start.unwrap_or(u64::MAX));
                    spans.push((position..end, *value));
                    end
                }
                (None, Some(start)) => start,
                (None, None) => break,
            };
        }
        spans.shrink_to_fit();
        Self { spans }
    }

    /// The value of the range that covers `address`, or `None` in a gap.
    #[inline]
    pub fn at(&self, address: u64) -> Option<T> {
        let (range, value) = self
            .spans
            .get(self.spans.partition_point(|(range, _)| range.end <= address))?;
        (range.start <= address).then_some(*value)
    }

    /// The covered addresses, as rising ranges that do not overlap. One given range may come in pieces.
    pub fn ranges(&self) -> impl Iterator<Item = Range<u64>> {
        self.spans.iter().map(|(range, _)| range.clone())
    }
}

impl<T> Default for IntervalMap<T> {
    fn default() -> Self {
        Self { spans: Vec::new() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn later_ranges_cover_earlier_ones() {
        for (case, given, expected) in [
            ("a gap has no value", vec![(1..3, 'a'), (5..6, 'b')], ".aa..b.."),
            (
                "an inner range splits the outer",
                vec![(0..7, 'a'), (2..4, 'b')],
                "aabbaaa.",
            ),
            (
                "an outer range hides the inner",
                vec![(2..4, 'a'), (0..7, 'b')],
                "bbbbbbb.",
            ),
            (
                "an empty range covers nothing",
                vec![(0..4, 'a'), (2..2, 'b')],
                "aaaa....",
            ),
        ] {
            let spans = IntervalMap::new(&given);
            assert_eq!(
                (0..8).map(|at| spans.at(at).unwrap_or('.')).collect::<String>(),
                expected,
                "{case}"
            );
        }
    }
}

//! Costs added up in equal steps of time.

use std::ops::Range;

use crate::profile::When;

/// A sum for each of the equal steps that cover a span of time. The last may be cut short.
#[derive(Clone)]
pub struct Buckets {
    span: Range<u64>,
    width: u64,
    pub sums: Vec<i64>,
}

impl Buckets {
    /// Empty buckets of `width` nanoseconds.
    pub fn new(span: Range<u64>, width: u64) -> Self {
        let count = span.end.saturating_sub(span.start).div_ceil(width);
        Self {
            span,
            width,
            sums: vec![0; count as usize],
        }
    }

    /// Adds what lies in the span of `cost`, which is spread evenly over `when`.
    #[inline]
    pub fn add(&mut self, when: When, cost: i64) {
        if when.start >= self.span.end {
            return;
        }
        let first = when.start.saturating_sub(self.span.start) / self.width;
        let mut edge = self.span.start + first * self.width;
        let mut given = when.cost_before(cost, edge);
        for sum in self.sums.iter_mut().skip(first as usize) {
            if given == cost {
                break;
            }
            edge = edge.saturating_add(self.width).min(self.span.end);
            let due = when.cost_before(cost, edge);
            *sum = sum.saturating_add(due - std::mem::replace(&mut given, due));
        }
    }

    /// The largest sum.
    pub fn peak(&self) -> i64 {
        self.sums.iter().copied().max().unwrap_or(0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sample_falls_in_one_bucket_and_an_interval_is_shared_out() {
        for (when, expected) in [
            (When::at(9), [0, 0, 0]),
            (When::at(10), [60, 0, 0]),
            (When::at(20), [0, 60, 0]),
            (When::at(35), [0, 0, 0]),
            (When::between(15, 27), [25, 35, 0]),
            (When::between(0, 60), [10, 10, 5]),
        ] {
            let mut buckets = Buckets::new(10..35, 10);
            buckets.add(when, 60);
            assert_eq!(buckets.sums, expected, "{when:?}");
        }
    }
}

//! A moment or an interval.

use std::ops::Range;

use serde::{Deserialize, Serialize};

/// When a cost was recorded, in nanoseconds: at a moment, or spread evenly over an interval.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct When {
    /// The moment, or the start of the interval.
    pub start: u64,
    /// The length of the interval, or 0 for a moment.
    pub length: u64,
}

impl When {
    /// A moment.
    pub fn at(start: u64) -> Self {
        Self { start, length: 0 }
    }

    /// The interval from `start` up to `end`.
    pub fn between(start: u64, end: u64) -> Self {
        Self {
            start,
            length: end.saturating_sub(start),
        }
    }

    /// The end of the interval, or the moment itself.
    pub fn end(self) -> u64 {
        self.start.saturating_add(self.length)
    }

    /// The part of `cost` that lies in `time`.
    #[inline]
    pub fn cost_within(self, cost: i64, time: Range<u64>) -> i64 {
        self.cost_before(cost, time.end) - self.cost_before(cost, time.start)
    }

    /// The part of `cost` that lies before `time`. Differences of these add up to `cost` exactly.
    #[inline]
    pub fn cost_before(self, cost: i64, time: u64) -> i64 {
        match time.saturating_sub(self.start) {
            0 => 0,
            passed if passed >= self.length => cost,
            passed => (i128::from(cost) * i128::from(passed) / i128::from(self.length)) as i64,
        }
    }
}

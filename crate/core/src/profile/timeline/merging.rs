//! Which rows become one at a coarser tick. An interval that crosses the edge of a tick stays as it is.

use super::when::When;
use crate::profile::column::Column;
use crate::profile::sample::SampleId;

/// The power of two of the longest tick.
const COARSEST: u32 = 63;

/// The power of two of the shortest tick that holds both times.
fn common_power(one: u64, other: u64) -> u32 {
    u64::BITS - (one ^ other).leading_zeros()
}

/// The last moment that `when` covers.
fn last_moment(when: When) -> u64 {
    when.end() - when.length.min(1)
}

/// The power of two of the shortest tick at which at most `allowed` of the sorted `rows` are left, beside the first
/// of each sample, which no tick could remove.
pub fn fitting_power(rows: impl Iterator<Item = (When, SampleId)>, allowed: usize) -> u32 {
    // For each power, how many rows join the row before them at that tick and no sooner.
    let mut joining = [0; u64::BITS as usize + 1];
    let mut last_starts = Column::<SampleId, Option<u64>>::default();
    for (when, sample) in rows {
        if let Some(before) = last_starts.reach(sample).replace(when.start) {
            joining[common_power(before, last_moment(when)) as usize] += 1;
        }
    }
    let mut left: usize = joining.iter().sum();
    let fits = |&power: &u32| {
        left -= joining[power as usize];
        left <= allowed
    };
    (0..COARSEST).find(fits).unwrap_or(COARSEST)
}

/// Finds, for each row in the order of time, the row that takes its costs.
pub struct Merger {
    tick_power: u32,
    /// The tick and the index of each sample's last row that others may join.
    open: Column<SampleId, Option<(u64, usize)>>,
}

impl Merger {
    pub fn new(tick_power: u32) -> Self {
        Self {
            tick_power,
            open: Column::default(),
        }
    }

    /// An earlier row that this one joins, or else `fresh`. An interval within one tick becomes a moment.
    #[inline]
    pub fn home(&mut self, when: &mut When, sample: SampleId, fresh: usize) -> usize {
        if common_power(when.start, last_moment(*when)) > self.tick_power {
            return fresh;
        }
        when.length = 0;
        let tick = when.start >> self.tick_power;
        match self.open.reach(sample) {
            Some((open_tick, row)) if *open_tick == tick => *row,
            open => open.insert((tick, fresh)).1,
        }
    }
}

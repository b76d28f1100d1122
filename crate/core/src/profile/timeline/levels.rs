//! How much memory was in use over time, and which stacks held it.
//!
//! A level is no cost that adds up over time. A range stands for one snapshot in it, and never for a sum.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::when::When;
use crate::profile::column::Column;
use crate::profile::sample::SampleId;

/// The most snapshots that are kept, which is many for each pixel of any screen.
const MOST_SNAPSHOTS: usize = 100_000;
/// Thinning stops at so many snapshots, however much changes between them.
const FEWEST_SNAPSHOTS: usize = 64;
/// A change takes the room of so many of a timeline's numbers.
const NUMBERS_PER_CHANGE: usize = 4;

/// The snapshots of one metric, in the order of time.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Levels {
    /// The index of the metric.
    pub metric: usize,
    /// The index of the snapshot whose sizes are the metric's costs.
    pub peak: usize,
    snapshots: Vec<Snapshot>,
    /// By how much the size of a sample differs from that in the last snapshot with stacks. A sample may repeat.
    changes: Vec<(SampleId, i64)>,
    /// The number of snapshots and changes at which the budget is looked at next.
    next_check: usize,
}

/// The memory in use at one moment.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Snapshot {
    /// The moment, or an interval of which this is the fullest moment.
    pub when: When,
    /// The size of the whole heap. The sizes of the samples add up to at most this.
    pub total: i64,
    /// Whether the size of each sample is known.
    pub has_stacks: bool,
    /// The index after the last change that leads up to it.
    end: usize,
}

impl Snapshot {
    /// Whether any of its time lies in `range`.
    pub fn overlaps(&self, range: &Range<u64>) -> bool {
        let When { start, length } = self.when;
        start.max(range.start) < start.saturating_add(length.max(1)).min(range.end)
    }
}

impl Levels {
    /// No snapshots yet of the metric with this index.
    pub fn of_metric(metric: usize) -> Self {
        Self {
            metric,
            ..Self::default()
        }
    }

    /// All snapshots, the earliest first.
    pub fn snapshots(&self) -> &[Snapshot] {
        &self.snapshots
    }

    /// The changes between the snapshot at `index` and the one before it.
    pub fn changes_of(&self, index: usize) -> &[(SampleId, i64)] {
        let start = self.snapshots[..index].last().map_or(0, |before| before.end);
        &self.changes[start..self.snapshots[index].end]
    }

    /// Says that `sample` is larger by `bytes` in the snapshot that is added next.
    #[inline]
    pub fn change(&mut self, sample: SampleId, bytes: i64) {
        if bytes != 0 {
            self.changes.push((sample, bytes));
        }
    }

    /// Adds a snapshot that is no earlier than the last. If it `is_peak`, it takes over from an earlier peak.
    pub fn add(&mut self, when: When, total: i64, has_stacks: bool, is_peak: bool) {
        if is_peak {
            self.peak = self.snapshots.len();
        }
        self.snapshots.push(Snapshot {
            when,
            total,
            has_stacks,
            end: self.changes.len(),
        });
    }

    /// The size of each of so many `samples` in the snapshot at `index`.
    pub fn sizes_at(&self, index: usize, samples: usize) -> Column<SampleId, i64> {
        let mut sizes = Column::filled(0i64, samples);
        for &(sample, bytes) in &self.changes[..self.snapshots[index].end] {
            sizes[sample] = sizes[sample].wrapping_add(bytes);
        }
        sizes
    }

    /// For each snapshot, the size of the samples that are `wanted`. It is 0 where there are no stacks.
    pub fn totals_of(&self, wanted: &dyn Fn(SampleId) -> bool) -> Vec<i64> {
        let mut sum = 0i64;
        let mut totals = Vec::with_capacity(self.snapshots.len());
        for (index, snapshot) in self.snapshots.iter().enumerate() {
            for &(_, bytes) in self
                .changes_of(index)
                .iter()
                .filter(|(sample, _)| wanted(*sample))
            {
                sum = sum.wrapping_add(bytes);
            }
            totals.push(if snapshot.has_stacks { sum } else { 0 });
        }
        totals
    }

    /// The largest total of any snapshot.
    pub fn highest(&self) -> i64 {
        self.snapshots
            .iter()
            .map(|snapshot| snapshot.total)
            .max()
            .unwrap_or(0)
    }

    /// The snapshot that stands for `ranges` of the file's clock: the peak, or else the first of the largest
    /// with stacks.
    pub(super) fn fullest(&self, ranges: &[Range<u64>]) -> Option<usize> {
        let is_inside = |&index: &usize| {
            let snapshot = &self.snapshots[index];
            snapshot.has_stacks && ranges.iter().any(|range| snapshot.overlaps(range))
        };
        self.foremost(&mut (0..self.snapshots.len()).filter(is_inside))
    }

    fn foremost(&self, indexes: &mut dyn DoubleEndedIterator<Item = usize>) -> Option<usize> {
        indexes.rev().max_by_key(|&index| {
            let snapshot = &self.snapshots[index];
            (index == self.peak, snapshot.has_stacks, snapshot.total)
        })
    }

    /// The same levels for the samples that `new_sample` gives. Totals stay those of the whole heap.
    pub(super) fn mapped(&self, new_sample: &dyn Fn(SampleId) -> Option<SampleId>) -> Self {
        let mut copy = Self::of_metric(self.metric);
        for (index, snapshot) in self.snapshots.iter().enumerate() {
            for &(sample, bytes) in self.changes_of(index) {
                copy.changes
                    .extend(new_sample(sample).map(|sample| (sample, bytes)));
            }
            copy.add(
                snapshot.when,
                snapshot.total,
                snapshot.has_stacks,
                index == self.peak,
            );
        }
        copy
    }

    /// Keeps the levels within about `budget` numbers, by keeping only the fullest snapshot of each stretch of
    /// time. The peak always stays. Call it right after adding a snapshot.
    pub fn keep_within(&mut self, budget: usize) {
        let size = |levels: &Self| levels.snapshots.len() + levels.changes.len();
        let fits = |levels: &Self, parts: usize| {
            levels.snapshots.len() <= FEWEST_SNAPSHOTS
                || (levels.snapshots.len() <= MOST_SNAPSHOTS / parts
                    && levels.changes.len() <= budget / NUMBERS_PER_CHANGE / parts)
        };
        if size(self) < self.next_check || fits(self, 1) {
            return;
        }
        let latest = self.snapshots.last().map_or(0, |last| last.when.start);
        let mut power = (latest / self.snapshots.len() as u64).max(1).ilog2();
        while !fits(self, 2) && power < u64::BITS {
            self.thin(power);
            power += 1;
        }
        self.next_check = size(self) * 3 / 2;
    }

    /// Keeps one snapshot in each stretch of two to the `power` nanoseconds.
    fn thin(&mut self, power: u32) {
        let mut picker = Picker::new(self);
        let mut first = 0;
        for group in (self.snapshots).chunk_by(|a, b| a.when.start >> power == b.when.start >> power) {
            let index = self.foremost(&mut (first..first + group.len())).unwrap_or(first);
            let when = match self.snapshots[index].when {
                moment @ When { length: 0, .. } => moment,
                _ => When::between(group[0].when.start, group[group.len() - 1].when.end()),
            };
            picker.keep(index, when, index == self.peak);
            first += group.len();
        }
        // What changed after the last one that is kept still leads up to those that are to come.
        picker.copy_changes(self.changes.len());
        *self = picker.kept;
    }

    /// The snapshots that lie in `ranges` of the file's clock. The curve is at 0 in between.
    pub(super) fn within(&self, ranges: &[Range<u64>]) -> Self {
        let fullest = self.fullest(ranges);
        let mut picker = Picker::new(self);
        let mut was_inside = false;
        for (index, snapshot) in self.snapshots.iter().enumerate() {
            let is_inside = ranges.iter().any(|range| snapshot.overlaps(range));
            if is_inside {
                picker.keep(index, snapshot.when, fullest == Some(index));
            } else if was_inside {
                picker.kept.add(When::at(snapshot.when.start), 0, false, false);
            }
            was_inside = is_inside;
        }
        picker.kept
    }

    /// The samples that hold anything in some snapshot. They may repeat.
    pub fn holders(&self) -> impl Iterator<Item = SampleId> {
        self.changes.iter().map(|&(sample, _)| sample)
    }
}

/// Copies some snapshots in their order, each with one change for each sample that differs from the last one kept.
struct Picker<'a> {
    from: &'a Levels,
    kept: Levels,
    /// How many changes have been dealt with.
    copied: usize,
    /// This is all zeros between two calls.
    sums: Column<SampleId, i64>,
}

impl<'a> Picker<'a> {
    fn new(from: &'a Levels) -> Self {
        Self {
            from,
            kept: Levels::of_metric(from.metric),
            copied: 0,
            sums: Column::default(),
        }
    }

    fn keep(&mut self, index: usize, when: When, is_peak: bool) {
        let snapshot = self.from.snapshots[index];
        if snapshot.has_stacks {
            self.copy_changes(snapshot.end);
        }
        self.kept.add(when, snapshot.total, snapshot.has_stacks, is_peak);
    }

    fn copy_changes(&mut self, end: usize) {
        let changes = &self.from.changes[std::mem::replace(&mut self.copied, end)..end];
        for &(sample, bytes) in changes {
            let sum = self.sums.reach(sample);
            *sum = sum.wrapping_add(bytes);
        }
        for &(sample, _) in changes {
            self.kept.change(sample, std::mem::take(&mut self.sums[sample]));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::profile::Id;

    #[test]
    fn thinning_keeps_the_peak_and_the_true_sizes_of_each_snapshot_that_stays() {
        let sizes = |time: u64| [time * 7 % 101, time * 13 % 89].map(|size| size as i64);
        let mut levels = Levels::default();
        let mut before = [0; 2];
        let mut highest = 0;
        for time in 0..5_000 {
            let now = sizes(time);
            for sample in 0..2 {
                levels.change(SampleId::new(sample), now[sample] - before[sample]);
            }
            let total = now[0] + now[1];
            levels.add(When::at(time), total, true, total > highest);
            levels.keep_within(2_000);
            highest = highest.max(total);
            before = now;
        }
        assert!(levels.snapshots().len() < 500);
        assert_eq!(levels.snapshots()[levels.peak].total, highest);
        for (index, snapshot) in levels.snapshots().iter().enumerate() {
            assert_eq!(levels.sizes_at(index, 2).values(), sizes(snapshot.when.start));
        }
    }
}

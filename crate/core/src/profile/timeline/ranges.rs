//! What lies in ranges of time. A sample is in or out as a whole, and an interval is clipped. A level of
//! memory has its fullest snapshot there.
//!
//! Ranges are in nanoseconds from the earliest sample, and must not overlap.

use std::ops::Range;

use super::levels::Levels;
use super::table::Timeline;
use super::when::When;
use crate::profile::column::Column;
use crate::profile::sample::SampleId;

impl Timeline {
    /// Calls `each` with the costs that lie in `ranges`, in the metric with this index. A sample may repeat.
    #[inline]
    fn costs_within(&self, ranges: &[Range<u64>], metric: usize, mut each: impl FnMut(SampleId, i64)) {
        for range in ranges {
            let Range { start, end } = self.on_clock(range);
            let rows = self.rows_near(start, end);
            if let Some(moments) = self.moments(rows.clone(), metric) {
                moments.for_each(|(sample, cost)| each(sample, cost));
                continue;
            }
            for row in rows {
                each(self.sample(row), self.part_within(row, metric, start..end));
            }
        }
    }

    /// The index of the snapshot that stands for `ranges`, unless none with stacks lies in them.
    pub fn fullest_within(&self, levels: &Levels, ranges: &[Range<u64>]) -> Option<usize> {
        levels.fullest(&self.all_on_clock(ranges))
    }

    /// The cost that each of so many `samples` has in `ranges`, in the metric with this index.
    pub fn sums_within(&self, ranges: &[Range<u64>], metric: usize, samples: usize) -> Column<SampleId, i64> {
        if let Some(levels) = self.levels_of(metric)
            && let Some(index) = self.fullest_within(levels, ranges)
        {
            return levels.sizes_at(index, samples);
        }
        let mut sums = Column::filled(0, samples);
        self.costs_within(ranges, metric, |sample, cost| sums[sample] += cost);
        sums
    }

    /// The sum of the costs that lie in `ranges`, in the metric with this index.
    pub fn total_within(&self, ranges: &[Range<u64>], metric: usize) -> i64 {
        if let Some(levels) = self.levels_of(metric)
            && let Some(index) = self.fullest_within(levels, ranges)
        {
            return levels.totals_of(&|_| true)[index];
        }
        let mut total = 0;
        self.costs_within(ranges, metric, |_, cost| total += cost);
        total
    }

    /// Whether any cost lies in `ranges`, in the metric with this index.
    pub fn has_cost_within(&self, ranges: &[Range<u64>], metric: usize) -> bool {
        ranges.iter().any(|range| {
            let Range { start, end } = self.on_clock(range);
            let mut rows = self.rows_near(start, end);
            rows.any(|row| self.part_within(row, metric, start..end) != 0)
        })
    }

    /// How many nanoseconds of the recording lie in `ranges`.
    pub fn length_within(&self, ranges: &[Range<u64>]) -> u64 {
        let Some(bounds) = self.bounds() else { return 0 };
        let length = |range: &Range<u64>| {
            let Range { start, end } = self.on_clock(range);
            end.min(bounds.end()).saturating_sub(start.max(bounds.start))
        };
        ranges.iter().map(length).sum()
    }

    /// The rows that lie in `ranges`, with the same zero. The profile has so many `metrics`.
    pub(in crate::profile) fn within(&self, ranges: &[Range<u64>], metrics: usize) -> Self {
        let mut kept = self.emptied();
        for range in ranges {
            let Range { start, end } = self.on_clock(range);
            for row in self.rows_near(start, end) {
                let when = self.when(row);
                let clipped = When::between(when.start.max(start), when.end().min(end));
                for metric in 0..metrics {
                    let inside = self.part_within(row, metric, start..end);
                    if inside != 0 {
                        kept.add(clipped, self.sample(row), metric, inside);
                    }
                }
            }
        }
        let on_clock = self.all_on_clock(ranges);
        self.levels()
            .iter()
            .for_each(|levels| kept.add_levels(levels.within(&on_clock)));
        kept.settle();
        kept
    }

    /// The part of the cost of `row` that lies in `time`, which is on the file's clock.
    #[inline]
    fn part_within(&self, row: usize, metric: usize, time: Range<u64>) -> i64 {
        let when = self.when(row);
        let counted = if self.has_whole_intervals {
            When::at(when.end())
        } else {
            when
        };
        counted.cost_within(self.cost(row, metric), time)
    }

    fn all_on_clock(&self, ranges: &[Range<u64>]) -> Vec<Range<u64>> {
        ranges.iter().map(|range| self.on_clock(range)).collect()
    }

    /// `range` on the file's clock. An end inside the recording moves to the nearest edge of a tick.
    fn on_clock(&self, range: &Range<u64>) -> Range<u64> {
        let Some(bounds) = self.bounds() else { return 0..0 };
        let edge = |time: u64| match time {
            0 => 0,
            _ if time > bounds.length => u64::MAX,
            _ => (bounds.start + time).saturating_add(self.tick() / 2) & !(self.tick() - 1),
        };
        edge(range.start)..edge(range.end.max(range.start))
    }
}

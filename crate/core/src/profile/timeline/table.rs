//! The rows of a timeline, and their budget.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::levels::Levels;
use super::merging::{Merger, fitting_power};
use super::when::When;
use crate::base::clock::Clock;
use crate::profile::column::retain_marked;
use crate::profile::sample::SampleId;

/// Rows of a time, a sample and costs. In a finished profile they are sorted by their starts.
///
/// No cost is negative, and those of a sample add up to at most its own. What is missing has no time.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Timeline {
    /// What its times count.
    pub clock: Clock,
    /// The metrics that are levels of memory. They have snapshots in place of rows.
    levels: Vec<Levels>,
    /// About how many numbers the rows may hold. With 0 no row is kept.
    budget: usize,
    /// The earliest start and the latest end that were recorded, also if a filter has removed their rows.
    bounds: Option<(u64, u64)>,
    /// The tick is two to this power of nanoseconds.
    tick_power: u32,
    /// Each interval is one sample that was taken at its end, and that a range takes or leaves whole.
    pub has_whole_intervals: bool,
    /// No interval is longer than this.
    longest: u64,
    /// The number of rows at which the budget is looked at next.
    next_check: usize,
    /// A merged row has the time of the earliest that went into it.
    #[serde(with = "super::packing")]
    starts: Vec<u64>,
    #[serde(with = "super::packing")]
    samples: Vec<SampleId>,
    /// This column and those of the costs end early where the remaining rows have 0.
    #[serde(with = "super::packing")]
    lengths: Vec<u64>,
    /// A column for each metric, up to the last that has any cost.
    #[serde(with = "super::packing")]
    costs: Vec<Vec<i64>>,
}

impl Timeline {
    /// An empty timeline that keeps about `budget` numbers.
    pub fn new(budget: usize) -> Self {
        Self {
            budget,
            ..Self::default()
        }
    }

    /// An empty timeline that is to get the rows of one with these `bounds` and this `tick`.
    pub fn resumed(budget: usize, bounds: When, tick: u64) -> Self {
        Self {
            bounds: Some((bounds.start, bounds.end())),
            tick_power: tick.max(1).ilog2(),
            ..Self::new(budget)
        }
    }

    /// Whether times are wanted. A reader that has work to do for them asks first.
    pub fn is_wanted(&self) -> bool {
        self.budget > 0
    }

    /// About how many numbers it may hold.
    pub fn budget(&self) -> usize {
        self.budget
    }

    /// The snapshots of each metric that is a level of memory.
    pub fn levels(&self) -> &[Levels] {
        &self.levels
    }

    /// The snapshots of the metric with this index, if it is a level of memory.
    pub fn levels_of(&self, metric: usize) -> Option<&Levels> {
        self.levels.iter().find(|levels| levels.metric == metric)
    }

    /// Adds the snapshots of a metric that has no rows, if times are wanted.
    pub fn add_levels(&mut self, levels: Levels) {
        if self.is_wanted() && !levels.snapshots().is_empty() {
            levels
                .snapshots()
                .iter()
                .for_each(|snapshot| self.include(snapshot.when));
            self.levels.push(levels);
        }
    }

    /// From the earliest sample or interval to the end of the latest, unless the profile has no times.
    pub fn bounds(&self) -> Option<When> {
        self.bounds.map(|(first, last)| When::between(first, last))
    }

    /// The resolution in nanoseconds, which is 1 until rows have been merged.
    pub fn tick(&self) -> u64 {
        1 << self.tick_power
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.starts.len()
    }

    /// The time of `row`, on the file's clock.
    #[inline]
    pub fn when(&self, row: usize) -> When {
        When {
            start: self.starts[row],
            length: self.lengths.get(row).copied().unwrap_or(0),
        }
    }

    /// The sample that `row` is a part of.
    #[inline]
    pub fn sample(&self, row: usize) -> SampleId {
        self.samples[row]
    }

    /// The cost of `row` in the metric with this index.
    #[inline]
    pub fn cost(&self, row: usize, metric: usize) -> i64 {
        self.column(metric).get(row).copied().unwrap_or(0)
    }

    /// The rows among which are all that overlap the time from `start` up to `end`.
    pub fn rows_near(&self, start: u64, end: u64) -> Range<usize> {
        let first_from = |time: u64| self.starts.partition_point(|&start| start < time);
        first_from(start.saturating_sub(self.longest))..first_from(end)
    }

    /// The samples and the costs of `rows`, if no row is an interval. A dragged range goes through these.
    #[inline]
    pub(super) fn moments(
        &self,
        rows: Range<usize>,
        metric: usize,
    ) -> Option<impl Iterator<Item = (SampleId, i64)>> {
        let costs = self.column(metric).get(rows.start..).unwrap_or_default();
        (self.longest == 0).then(|| self.samples[rows].iter().copied().zip(costs.iter().copied()))
    }

    /// A timeline with the same zero, length and tick, and no rows.
    pub fn emptied(&self) -> Self {
        Self {
            clock: self.clock,
            bounds: self.bounds,
            tick_power: self.tick_power,
            has_whole_intervals: self.has_whole_intervals,
            ..Self::new(self.budget)
        }
    }

    /// The cost of all rows in the metric with this index.
    pub fn total(&self, metric: usize) -> i64 {
        self.column(metric).iter().sum()
    }

    /// Whether any row has cost in the metric with this index.
    pub fn has_cost(&self, metric: usize) -> bool {
        self.column(metric).iter().any(|&cost| cost != 0)
    }

    #[inline]
    fn column(&self, metric: usize) -> &[i64] {
        self.costs.get(metric).map_or(&[], Vec::as_slice)
    }

    /// Says when `cost` was recorded, which `sample` has been given already.
    #[inline]
    pub fn add(&mut self, when: When, sample: SampleId, metric: usize, cost: i64) {
        if self.is_wanted() {
            let row = self.row_for(when, sample);
            self.add_cost(row, metric, cost);
        }
    }

    /// The last row if it has this time and sample, and else a new one.
    #[inline]
    fn row_for(&mut self, when: When, sample: SampleId) -> usize {
        if let Some(last) = self.rows().checked_sub(1)
            && self.when(last) == when
            && self.samples[last] == sample
        {
            return last;
        }
        if self.rows() >= self.next_check {
            self.settle();
        }
        let row = self.rows();
        self.include(when);
        self.starts.push(when.start);
        self.samples.push(sample);
        if when.length > 0 {
            self.longest = self.longest.max(when.length);
            *reach(&mut self.lengths, row) = when.length;
        }
        row
    }

    /// Makes the recording reach over `when`, even if no cost lies there.
    #[inline]
    pub fn include(&mut self, when: When) {
        let (first, last) = self.bounds.get_or_insert((when.start, when.start));
        *first = when.start.min(*first);
        *last = when.end().max(*last);
    }

    #[inline]
    fn add_cost(&mut self, row: usize, metric: usize, cost: i64) {
        if cost == 0 {
            return;
        }
        let column = reach(&mut self.costs, metric);
        if column.is_empty() {
            // Wider rows use the budget up sooner.
            self.next_check = 0;
        }
        let cell = reach(column, row);
        *cell = cell.saturating_add(cost);
    }

    /// Adds the rows of `other`, which has the same clock and metrics, each for the sample that `new_sample` gives.
    pub(in crate::profile) fn append(
        &mut self,
        other: &Self,
        new_sample: impl Fn(SampleId) -> Option<SampleId>,
    ) {
        let Some(bounds) = other.bounds() else { return };
        self.budget = other.budget;
        self.has_whole_intervals |= other.has_whole_intervals;
        self.tick_power = self.tick_power.max(other.tick_power);
        self.include(bounds);
        self.clock = other.clock;
        self.levels
            .extend(other.levels.iter().map(|levels| levels.mapped(&new_sample)));
        for row in 0..other.rows() {
            if let Some(sample) = new_sample(other.samples[row]) {
                let new = self.row_for(other.when(row), sample);
                for metric in 0..other.costs.len() {
                    self.add_cost(new, metric, other.cost(row, metric));
                }
            }
        }
    }

    /// Adds to the metric `into` what each row has in the metric `from`.
    pub fn add_column(&mut self, from: usize, into: usize) {
        for row in 0..self.column(from).len() {
            self.add_cost(row, into, self.cost(row, from));
        }
    }

    /// Multiplies every cost in one metric by `factor`. An overflow shows in the samples' costs, which are larger.
    pub(in crate::profile) fn multiply(&mut self, metric: usize, factor: i64) {
        for cost in self.costs.get_mut(metric).into_iter().flatten() {
            *cost = cost.saturating_mul(factor);
        }
    }

    /// Keeps only the metrics that `is_kept` marks.
    pub(in crate::profile) fn retain_metrics(&mut self, is_kept: &[bool]) {
        retain_marked(&mut self.costs, is_kept);
    }

    /// Sorts the rows, and merges them if they are more than the budget allows.
    #[cold]
    pub(in crate::profile) fn settle(&mut self) {
        self.sort();
        let metrics = self.costs.iter().filter(|column| !column.is_empty()).count();
        let allowed = self.budget / (2 + metrics.max(2));
        if self.rows() > allowed {
            let rows = (0..self.rows()).map(|row| (self.when(row), self.samples[row]));
            self.tick_power = self.tick_power.max(fitting_power(rows, allowed));
        }
        if self.rows() > allowed || self.tick_power > 0 {
            self.merge();
        }
        self.next_check = self.rows().max(allowed) * 3 / 2 + 1;
    }

    /// Joins the equal rows that sorting has made neighbours, and gives back the room for rows to come.
    pub(in crate::profile) fn shrink(&mut self) {
        let key = |row| (self.when(row), self.samples[row]);
        if (1..self.rows()).any(|row| key(row - 1) == key(row)) {
            let mut last = None;
            self.join_rows(&mut |when, sample, fresh| {
                let is_repeat = last.replace((*when, sample)) == Some((*when, sample));
                fresh - usize::from(is_repeat)
            });
        }
        self.starts.shrink_to_fit();
        self.samples.shrink_to_fit();
        self.lengths.shrink_to_fit();
        self.costs.iter_mut().for_each(Vec::shrink_to_fit);
    }

    fn sort(&mut self) {
        if self.starts.is_sorted() {
            return;
        }
        let mut order: Vec<u32> = (0..self.rows() as u32).collect();
        order.sort_by_key(|&row| self.starts[row as usize]);
        self.samples = order.iter().map(|&row| self.samples[row as usize]).collect();
        reorder(&mut self.starts, &order);
        reorder(&mut self.lengths, &order);
        self.costs.iter_mut().for_each(|column| reorder(column, &order));
    }

    /// Makes one row of those of a sample that lie within one tick.
    fn merge(&mut self) {
        let mut merger = Merger::new(self.tick_power);
        self.join_rows(&mut |when, sample, fresh| merger.home(when, sample, fresh));
    }

    /// Gives the costs of each row to the one that `home` names: an earlier row, or the fresh one that it is
    /// offered. It works in place.
    fn join_rows(&mut self, home: &mut dyn FnMut(&mut When, SampleId, usize) -> usize) {
        let mut kept = 0;
        for row in 0..self.rows() {
            let mut when = self.when(row);
            let sample = self.samples[row];
            let home = home(&mut when, sample, kept);
            if home == kept {
                self.starts[kept] = when.start;
                self.samples[kept] = sample;
                if let Some(length) = self.lengths.get_mut(kept) {
                    *length = when.length;
                }
                kept += 1;
            }
            for column in self.costs.iter_mut().filter(|column| row < column.len()) {
                let cost = std::mem::take(&mut column[row]);
                column[home] = column[home].saturating_add(cost);
            }
        }
        self.starts.truncate(kept);
        self.samples.truncate(kept);
        self.lengths.truncate(kept);
        self.costs.iter_mut().for_each(|column| column.truncate(kept));
    }
}

/// The value at `index`, after growing `column` with defaults to reach it.
#[inline]
fn reach<T: Default>(column: &mut Vec<T>, index: usize) -> &mut T {
    while column.len() <= index {
        column.push(T::default());
    }
    &mut column[index]
}

/// Puts `column` in `order`, unless it is empty.
fn reorder<T: Copy + Default>(column: &mut Vec<T>, order: &[u32]) {
    if !column.is_empty() {
        let value = |&row: &u32| column.get(row as usize).copied().unwrap_or_default();
        *column = order.iter().map(value).collect();
    }
}

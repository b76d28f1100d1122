//! The curve of each run's heap. A step of time has the highest level in it, and never a sum.

use std::ops::Range;

use super::tracks::Tracks;
use crate::analysis::ranges::{length_of, levels_in};
use crate::analysis::stacks::tree::NodeId;
use crate::base::time::TimeRange;
use crate::profile::{Column, Levels, Metric, SampleId};
use crate::workspace::Run;

/// The snapshots of one run. Times are in nanoseconds from its start.
pub struct Heap<'a> {
    /// The index of its run.
    pub index: usize,
    pub run: &'a Run,
    pub levels: &'a Levels,
    /// The stack of each sample that the options keep.
    homes: &'a Column<SampleId, Option<NodeId>>,
}

/// The heap of each run that has one: in the metric shown if that is a level, and else in the run's first that is.
pub fn heaps(tracks: &Tracks) -> Vec<Heap<'_>> {
    let runs = tracks.functions.runs.iter().enumerate();
    let heap = |(index, run)| {
        Some(Heap {
            index,
            run,
            levels: levels_in(run, &tracks.metric).or(run.profile.timeline.levels().first())?,
            homes: tracks.homes(index),
        })
    };
    runs.filter(|(_, run)| !run.is_twin).filter_map(heap).collect()
}

impl<'a> Heap<'a> {
    /// The metric that is drawn.
    pub fn metric(&self) -> &'a Metric {
        &self.run.profile.metrics[self.levels.metric]
    }

    /// The time that the snapshot at `index` stands for, which lasts until the next.
    pub fn extent(&self, index: usize) -> Range<u64> {
        let zero = self
            .run
            .profile
            .timeline
            .bounds()
            .map_or(0, |bounds| bounds.start);
        let snapshots = self.levels.snapshots();
        let start = snapshots[index].when.start - zero;
        let next = snapshots.get(index + 1).map(|next| next.when.start - zero);
        start
            ..next
                .or(length_of(self.run))
                .unwrap_or(0)
                .max(start.saturating_add(1))
    }

    /// The index of the first of the fullest snapshots that stand for any time in `span`.
    pub fn fullest_in(&self, span: &Range<u64>) -> Option<usize> {
        let snapshots = self.levels.snapshots();
        let is_inside = |&index: &usize| {
            let extent = self.extent(index);
            extent.start < span.end && span.start < extent.end
        };
        (0..snapshots.len())
            .rev()
            .filter(is_inside)
            .max_by_key(|&index| snapshots[index].total)
    }

    /// The size of the whole heap in each snapshot.
    pub fn totals(&self) -> Vec<i64> {
        self.levels
            .snapshots()
            .iter()
            .map(|snapshot| snapshot.total)
            .collect()
    }

    /// The size in each snapshot of the stacks that the options keep, and that are `wanted`.
    pub fn totals_of(&self, wanted: &dyn Fn(NodeId) -> bool) -> Vec<i64> {
        self.levels
            .totals_of(&|sample| self.homes[sample].is_some_and(wanted))
    }

    /// The highest of `sizes`, one for each snapshot, in each `step` of `span`. A step outside the run has none.
    pub fn in_steps(&self, sizes: &[i64], span: &Range<u64>, step: u64) -> Vec<Option<i64>> {
        let mut steps = vec![None; (span.end - span.start).div_ceil(step) as usize];
        for (index, &size) in sizes.iter().enumerate() {
            let extent = self.extent(index);
            let start = extent.start.max(span.start) - span.start;
            let end = extent.end.min(span.end).saturating_sub(span.start);
            if start < end {
                for highest in &mut steps[(start / step) as usize..end.div_ceil(step) as usize] {
                    *highest = Some(size).max(*highest);
                }
            }
        }
        steps
    }

    /// The stack that holds most in the snapshot at `index`, and how much.
    pub fn largest_stack(&self, index: usize) -> Option<(NodeId, i64)> {
        let mut sums = Column::<NodeId, i64>::default();
        if self.levels.snapshots()[index].has_stacks {
            for (sample, size) in self.levels.sizes_at(index, self.homes.len()).iter() {
                if let Some(node) = self.homes[sample] {
                    *sums.reach(node) += size;
                }
            }
        }
        let held = sums.iter().map(|(node, &size)| (node, size));
        held.filter(|&(_, size)| size > 0).max_by_key(|&(_, size)| size)
    }

    /// The range of the snapshot with stacks that is nearest to the one at `index`.
    pub fn range_near(&self, index: usize) -> Option<TimeRange> {
        let snapshots = self.levels.snapshots();
        let distance = |&other: &usize| snapshots[other].when.start.abs_diff(snapshots[index].when.start);
        let nearest = (0..snapshots.len())
            .filter(|&it| snapshots[it].has_stacks)
            .min_by_key(distance)?;
        let Range { start, end } = self.extent(nearest);
        Some(TimeRange {
            start,
            end: Some(end),
        })
    }
}

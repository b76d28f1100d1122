//! The samples of a profile in their order, which wait for its tree to be linked and then fill the timeline.

use std::ops::Range;

use super::clock::Clock;
use crate::input::backlog::Runs;
use crate::profile::{SampleId, Timeline, When};

/// The index of the metric `time`, which follows `samples`.
const TIME: usize = 1;
/// A profile's clock starts here, in microseconds, since a sample may be earlier than `startTime`.
const ORIGIN: i128 = 1 << 51;
/// The golden ratio of 2 to the 32nd. Its multiples are spread evenly, however many are taken.
const STRIDE: u32 = 0x9e37_79b9;

/// The node and the delta of each sample, at a few bytes each.
#[derive(Default)]
pub struct Order {
    ids: Runs,
    deltas: Runs,
}

/// What one line of a node has of the node's costs.
pub struct Share {
    pub sample: SampleId,
    /// The samples of this line and of the node's lines before it.
    pub samples_so_far: i64,
    /// The samples and the nanoseconds that have no place in the timeline yet.
    pub left: [i64; 2],
}

impl Order {
    #[inline]
    pub fn push(&mut self, id: i64, delta: i64) {
        self.ids.push(id.into());
        self.deltas.push(delta.into());
    }

    /// Adds each sample to `timeline`. `shares_of` gives the part of `shares` that the node with an id has.
    ///
    /// The file does not say when a node was on which line, so its samples are dealt out evenly to its lines.
    pub fn add_to(
        self,
        timeline: &mut Timeline,
        start_microseconds: i128,
        shares: &mut [Share],
        mut shares_of: impl FnMut(i64) -> Range<usize>,
    ) {
        let mut clock = Clock::default();
        let mut microseconds = ORIGIN + start_microseconds.clamp(-ORIGIN, 2 * ORIGIN);
        let mut turn = 0u32;
        for (id, delta) in self.ids.into_numbers().zip(self.deltas.into_numbers()) {
            microseconds += delta;
            let when = When::at(microseconds.clamp(0, 4 * ORIGIN) as u64 * 1000);
            let nanoseconds = clock.advance(delta as i64).saturating_mul(1000);
            let lines = &mut shares[shares_of(id as i64)];
            let Some(last) = lines.last() else { continue };
            turn = turn.wrapping_add(STRIDE);
            let drawn = (u64::from(turn).wrapping_mul(last.samples_so_far as u64) >> 32) as i64;
            let first = lines.partition_point(|line| line.samples_so_far <= drawn);
            deal(timeline, when, lines, first, 0, 1);
            deal(timeline, when, lines, first, TIME, nanoseconds);
        }
    }
}

/// Gives `cost` to the line at `first`, and what that has no room for to those after it.
#[inline]
fn deal(
    timeline: &mut Timeline,
    when: When,
    lines: &mut [Share],
    first: usize,
    metric: usize,
    mut cost: i64,
) {
    for index in (first..lines.len()).chain(0..first) {
        let line = &mut lines[index];
        let part = cost.min(line.left[metric]);
        if part > 0 {
            timeline.add(when, line.sample, metric, part);
            line.left[metric] -= part;
            cost -= part;
        }
        if cost == 0 {
            break;
        }
    }
}

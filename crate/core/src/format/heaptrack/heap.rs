//! Replays allocations and frees, and finds what each stack held when the heap was fullest.
//!
//! Copying every stack's size at each new maximum would take quadratic time. So a stack saves its size only when it
//! first changes after one. Where times are kept, each interval between two of them has a maximum of its own.

use super::tables::{leading_number, undefined};
use crate::base::problem::{Problem, Result};
use crate::format::heap_counts::COPY_AGAIN;
use crate::profile::{Builder, Certainty, Column, Levels, Metric, SampleId, When};

const PEAK_SPACE: usize = 0;
const ALLOC_OBJECTS: usize = 1;
const ALLOC_SPACE: usize = 2;
const LEAKED_SPACE: usize = 3;
const TEMPORARY_OBJECTS: usize = 4;
/// What follows the last time in a recording is taken to last so many nanoseconds.
const LAST_INTERVAL: u64 = 1_000_000;

/// The metrics, in the order of their indexes.
pub fn metrics() -> [Metric; 5] {
    [
        Metric::level("peak_space", "bytes"),
        Metric::new("alloc_objects", "count", Certainty::Exact),
        Metric::new("alloc_space", "bytes", Certainty::Exact),
        Metric::level("leaked_space", "bytes"),
        Metric::new("temporary_objects", "count", Certainty::Exact),
    ]
}

/// A kind of block: all those of one size from one stack.
#[derive(Clone, Copy)]
struct BlockKind {
    size: i64,
    sample: SampleId,
}

/// What one stack holds, and what it has done in the present interval.
#[derive(Clone, Copy, Default)]
struct Holder {
    size: i64,
    /// Its size at the maximum with the number `maximum`. It has not changed since any later one.
    size_at_maximum: i64,
    maximum: u64,
    /// Its size in the last snapshot.
    size_in_snapshot: i64,
    objects: i64,
    bytes: i64,
    temporaries: i64,
    /// Whether it is among the heap's `changed`.
    is_listed: bool,
}

/// The heap as far as it has been replayed.
#[derive(Default)]
pub struct Heap {
    kinds: Vec<BlockKind>,
    holders: Column<SampleId, Holder>,
    /// The stacks that may differ from the last snapshot.
    changed: Vec<SampleId>,
    size: i64,
    /// The largest size in the present interval.
    fullest: i64,
    /// How many maxima there have been, which is the number of the latest.
    maxima: u64,
    /// The kind of the last event, if that was an allocation.
    just_allocated: Option<u64>,
    /// The start of the present interval.
    start: u64,
    /// The latest time that the recording has noted.
    latest: u64,
    levels: Levels,
}

impl Heap {
    /// Adds the next kind of block. They count from 0.
    pub fn add_kind(&mut self, size: u64, sample: SampleId) -> Result<()> {
        let size = size.try_into().map_err(|_| Problem::overflow())?;
        self.holders.reach(sample);
        self.kinds.push(BlockKind { size, sample });
        Ok(())
    }

    /// Replays the lines `+ KIND` and `- KIND` that `bytes` start with, which are nearly all of a recording. It gives
    /// how many bytes and lines it took, and stops before any that is unusual or wrong.
    pub fn replay(&mut self, bytes: &[u8]) -> (usize, u64) {
        let mut rest = bytes;
        let mut lines = 0;
        while let [sign @ (b'+' | b'-'), b' ', digits @ ..] = rest {
            let (kind, length @ 1..) = leading_number(digits) else {
                break;
            };
            let [b'\n', after @ ..] = &digits[length..] else {
                break;
            };
            let done = if *sign == b'+' {
                self.allocate(kind)
            } else {
                self.free(kind)
            };
            if done.is_none() {
                break;
            }
            rest = after;
            lines += 1;
        }
        (bytes.len() - rest.len(), lines)
    }

    /// Allocates a block of `kind`. If that cannot be, no size changes and [`Self::fault`] says why.
    #[inline]
    pub fn allocate(&mut self, kind: u64) -> Option<()> {
        let BlockKind { size, sample } = self.kind(kind)?;
        let whole = self.size.checked_add(size)?;
        let holder = self.about_to_change(sample);
        holder.bytes = holder.bytes.checked_add(size)?;
        holder.size += size;
        holder.objects += 1;
        self.size = whole;
        if whole > self.fullest {
            self.note_maximum();
        }
        self.just_allocated = Some(kind);
        Some(())
    }

    /// Frees a block of `kind`. If that cannot be, no size changes and [`Self::fault`] says why.
    #[inline]
    pub fn free(&mut self, kind: u64) -> Option<()> {
        let BlockKind { size, sample } = self.kind(kind)?;
        let is_temporary = self.just_allocated == Some(kind);
        let holder = self.about_to_change(sample);
        if holder.size < size {
            return None;
        }
        holder.size -= size;
        holder.temporaries += i64::from(is_temporary);
        self.size -= size;
        self.just_allocated = None;
        Some(())
    }

    /// Why a block of `kind` could not be allocated or freed.
    #[cold]
    pub fn fault(&self, kind: u64, is_allocation: bool) -> Problem {
        match self.kind(kind) {
            None => undefined("the kind of block", kind),
            Some(_) if is_allocation => Problem::overflow(),
            Some(_) => Problem::new("a block is freed that was not allocated").remedy(COPY_AGAIN),
        }
    }

    #[inline]
    fn kind(&self, index: u64) -> Option<BlockKind> {
        self.kinds.get(usize::try_from(index).ok()?).copied()
    }

    #[inline]
    fn note_maximum(&mut self) {
        self.fullest = self.size;
        self.maxima += 1;
    }

    #[inline]
    fn about_to_change(&mut self, sample: SampleId) -> &mut Holder {
        let holder = &mut self.holders[sample];
        if holder.maximum != self.maxima {
            holder.maximum = self.maxima;
            holder.size_at_maximum = holder.size;
        }
        if !holder.is_listed {
            holder.is_listed = true;
            self.changed.push(sample);
        }
        holder
    }

    /// Notes that all so far has happened by `time`.
    pub fn advance_to(&mut self, time: u64, builder: &mut Builder) -> Result<()> {
        self.latest = self.latest.max(time);
        if time > self.start && builder.profile.timeline.is_wanted() {
            self.end_interval(time, builder)?;
        }
        Ok(())
    }

    /// Takes a snapshot of the interval's fullest moment, and gives `builder` what was allocated in it.
    fn end_interval(&mut self, end: u64, builder: &mut Builder) -> Result<()> {
        let when = When::between(std::mem::replace(&mut self.start, end), end);
        for sample in std::mem::take(&mut self.changed) {
            let holder = &mut self.holders[sample];
            let size = if holder.maximum == self.maxima {
                holder.size_at_maximum
            } else {
                holder.size
            };
            self.levels.change(
                sample,
                size - std::mem::replace(&mut holder.size_in_snapshot, size),
            );
            for (metric, sum) in [
                (ALLOC_OBJECTS, &mut holder.objects),
                (ALLOC_SPACE, &mut holder.bytes),
                (TEMPORARY_OBJECTS, &mut holder.temporaries),
            ] {
                if *sum > 0 {
                    builder.add_cost(sample, metric, *sum)?;
                    builder
                        .profile
                        .timeline
                        .add(when, sample, metric, std::mem::take(sum));
                }
            }
            holder.is_listed = holder.size != size;
            self.changed.extend(holder.is_listed.then_some(sample));
        }
        let peak = self.levels.snapshots().get(self.levels.peak);
        let is_peak = peak.is_none_or(|peak| self.fullest > peak.total);
        self.levels.add(when, self.fullest, true, is_peak);
        self.levels.keep_within(builder.profile.timeline.budget());
        self.note_maximum();
        Ok(())
    }

    /// Gives `builder` the costs that only the whole recording tells.
    pub fn finish(mut self, builder: &mut Builder) -> Result<()> {
        self.end_interval(self.latest.saturating_add(LAST_INTERVAL), builder)?;
        let at_peak = self.levels.sizes_at(self.levels.peak, self.holders.len());
        for (sample, holder) in self.holders.iter() {
            builder.add_cost(sample, PEAK_SPACE, at_peak[sample])?;
            builder.add_cost(sample, LEAKED_SPACE, holder.size)?;
        }
        builder.profile.header.duration_nanoseconds = Some(self.latest).filter(|&latest| latest > 0);
        builder.profile.timeline.add_levels(self.levels);
        Ok(())
    }
}

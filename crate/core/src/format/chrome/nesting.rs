//! Turns slices into stacks: each moment goes to the slices that are open then, the earliest outermost.

use super::threads::ThreadId;
use super::time::Time;
use super::track::Slice;
use crate::base::limits::{self, TRACE_MOVES};
use crate::base::problem::{Problem, Result};
use crate::base::tuning::repeat;
use crate::profile::{Builder, Column, ContextId, StackId, When};

/// Adds the time of one track after another to one metric.
pub struct Nesting<'a> {
    builder: &'a mut Builder,
    contexts: &'a Column<ThreadId, ContextId>,
    metric: usize,
    recording: When,
    /// How often a slice has moved to another stack, which is limited.
    moves: &'a mut u64,
    /// The slices that are open at `now`, outermost first.
    open: Vec<Open>,
    /// The time up to which costs have been given.
    now: Time,
}

struct Open {
    slice: Slice,
    stack: StackId,
    /// The earliest end of this slice and those around it, at which the stack changes.
    first_end: Time,
}

impl<'a> Nesting<'a> {
    pub fn new(
        builder: &'a mut Builder,
        contexts: &'a Column<ThreadId, ContextId>,
        metric: usize,
        recording: When,
        moves: &'a mut u64,
    ) -> Self {
        Self {
            builder,
            contexts,
            metric,
            recording,
            moves,
            open: Vec::new(),
            now: 0,
        }
    }

    /// Adds the `slices` of a track, which are in nested order. Gives how many outlast one that they begin in.
    pub fn add(&mut self, slices: &[Slice]) -> Result<u64> {
        let mut overlapping = 0;
        let mut slices = slices.iter();
        repeat(|| {
            let Some(&slice) = slices.next() else {
                return Ok(false);
            };
            self.advance(slice.start)?;
            overlapping += u64::from(self.open.last().is_some_and(|outer| outer.first_end < slice.end));
            self.enter(slice);
            limits::check_depth(self.open.len()).map(|()| true)
        })?;
        self.advance(Time::MAX)?;
        Ok(overlapping)
    }

    #[inline]
    fn enter(&mut self, slice: Slice) {
        let outer = self.open.last();
        self.open.push(Open {
            slice,
            stack: self.builder.push(outer.map(|outer| outer.stack), slice.frame),
            first_end: outer.map_or(slice.end, |outer| outer.first_end.min(slice.end)),
        });
    }

    /// Gives out the time up to `time`, and closes the slices that end by then.
    #[inline]
    fn advance(&mut self, time: Time) -> Result<()> {
        while let Some(end) = self.open.last().map(|inner| inner.first_end)
            && end <= time
        {
            self.spend(end)?;
            self.close()?;
        }
        self.spend(time)
    }

    /// Closes the slices that end now. One that began inside them and goes on moves outward.
    fn close(&mut self) -> Result<()> {
        let mut lasting = Vec::new();
        while let Some(inner) = self.open.pop_if(|inner| inner.first_end <= self.now) {
            if inner.slice.end > self.now {
                lasting.push(inner.slice);
            }
        }
        *self.moves += lasting.len() as u64;
        if *self.moves > TRACE_MOVES {
            let what = "the overlap of slices that do not nest";
            return Err(limits::exceeded(what, TRACE_MOVES, "moves to another stack")
                .remedy("Write work that runs side by side as async events, each with its own id."));
        }
        lasting.into_iter().rev().for_each(|slice| self.enter(slice));
        Ok(())
    }

    /// Gives the time up to `end` to the stack that is open. With none the thread is idle.
    #[inline]
    fn spend(&mut self, end: Time) -> Result<()> {
        let start = std::mem::replace(&mut self.now, end);
        let Some(inner) = self.open.last().filter(|_| start < end) else {
            return Ok(());
        };
        let cost = |when: When| i64::try_from(when.length).map_err(|_| Problem::overflow());
        let sample = self
            .builder
            .sample(inner.stack, self.contexts[inner.slice.thread]);
        self.builder
            .add_cost(sample, self.metric, cost(When::between(start, end))?)?;

        // An async span may reach out of the recording. What lies before has no time, and what lies after
        // is put at the end, so that a range with no end has it.
        let timeline = &mut self.builder.profile.timeline;
        let last = self.recording.end();
        let inside = When::between(start.max(self.recording.start), end.min(last));
        if inside.length > 0 {
            timeline.add(inside, sample, self.metric, cost(inside)?);
        }
        if end > last {
            let after = When::between(start.max(last), end);
            timeline.add(When::at(last), sample, self.metric, cost(after)?);
        }
        Ok(())
    }
}

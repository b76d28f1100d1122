//! Adds samples to a profile, each once its whole stack is known.

use super::stacks::{Stacks, Walk};
use crate::base::problem::Result;
use crate::format::perf::chain_check::ChainCheck;
use crate::format::perf::{Deferred, Events, Switches};
use crate::profile::{Builder, ContextId};

/// A sample that is not in the profile yet.
pub struct Pending {
    pub walk: Walk,
    pub context: ContextId,
    pub time: Option<u64>,
    /// Its thread's id, if it was taken as the thread left a processor.
    pub leaving: Option<i32>,
    /// What the sample adds to each of its events.
    pub weights: Vec<Weight>,
}

/// What a sample adds to one event.
#[derive(Clone, Copy)]
pub struct Weight {
    pub event: Option<usize>,
    pub period: Option<u64>,
}

/// The events of a recording, and the samples that wait to be counted in them.
#[derive(Default)]
pub struct Counting {
    pub events: Events,
    pub switches: Switches,
    /// The sample that was counted last, which is kept for its allocations.
    spare: Option<Pending>,
    deferred: Deferred<Pending>,
    check: ChainCheck,
}

impl Counting {
    /// A sample in `context` with no weights, to be filled in and added.
    #[inline]
    pub fn start(&mut self, context: ContextId) -> Pending {
        let spare = self.spare.take().map(|spare| (spare.walk, spare.weights));
        let (walk, mut weights) = spare.unwrap_or_default();
        weights.clear();
        Pending {
            walk,
            context,
            time: None,
            leaving: None,
            weights,
        }
    }

    /// Counts `sample`, or keeps it if a part of its stack is deferred.
    #[inline]
    pub fn add(&mut self, builder: &mut Builder, stacks: &mut Stacks, sample: Pending) -> Result<()> {
        let Some(cookie) = sample.walk.cookie else {
            return self.count(builder, stacks, sample);
        };
        let frames = sample.walk.depth();
        for abandoned in self.deferred.hold(cookie, sample, frames) {
            self.count(builder, stacks, abandoned)?;
        }
        Ok(())
    }

    /// Counts the samples that waited for `chain`, the program's part of their stacks.
    pub fn complete(
        &mut self,
        builder: &mut Builder,
        stacks: &mut Stacks,
        cookie: u64,
        chain: &[u8],
    ) -> Result<()> {
        for mut sample in self.deferred.take(cookie) {
            sample.walk.complete(chain);
            self.count(builder, stacks, sample)?;
        }
        Ok(())
    }

    /// Counts the samples that still wait, with the part of their stacks that they have.
    pub fn stop_waiting(&mut self, builder: &mut Builder, stacks: &mut Stacks) -> Result<()> {
        for abandoned in self.deferred.abandon() {
            self.count(builder, stacks, abandoned)?;
        }
        Ok(())
    }

    #[inline]
    fn count(&mut self, builder: &mut Builder, stacks: &mut Stacks, mut sample: Pending) -> Result<()> {
        let (stack, shape) = stacks.stack(builder, &mut sample.walk);
        self.check.count(shape, sample.weights.len() as u64);
        let row = builder.sample(stack, sample.context);
        for &Weight { event, period } in &sample.weights {
            self.events.count(builder, row, event, period, sample.time)?;
        }
        if let Some((tid, time)) = sample.leaving.zip(sample.time) {
            self.switches.sampled(tid, time, stack);
        }
        self.spare = Some(sample);
        Ok(())
    }

    /// Gives the events their `names`, and the profile what was found wrong with its stacks.
    pub fn finish(self, builder: &mut Builder, names: Vec<String>) -> Result<()> {
        builder.profile.header.quality = self.check.finish();
        self.deferred.report(builder);
        self.events.finish(builder, names, true)?;
        self.switches.finish(builder);
        Ok(())
    }
}

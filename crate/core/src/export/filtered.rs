//! A run as a profile of its own, after the choice of threads and the filters.

use std::sync::Arc;

use crate::analysis::pairing::function_index::FunctionIndex;
use crate::analysis::stacks::call_graph::{CallGraph, Reading};
use crate::analysis::stacks::estimate::unfold;
use crate::analysis::stacks::filter::{Filter, Filtered, Stacks};
use crate::base::problem::Result;
use crate::profile::{Builder, Column, ContextId, Frame, Profile, ProfileCopier, StackId};

pub struct Source<'a> {
    pub catalog: &'a FunctionIndex,
    pub run: usize,
    pub contexts: &'a Column<ContextId, bool>,
    pub filters: &'a [Filter],
}

impl Source<'_> {
    fn profile(&self) -> &Profile {
        &self.catalog.runs[self.run].profile
    }

    /// With its stacks filtered. A call graph keeps its edges, so it must have no filters on stacks.
    pub fn filtered(&self) -> Result<Arc<Profile>> {
        let profile = self.profile();
        let mut builder = Builder::like(profile)?;
        let mut copy = ProfileCopier::new(profile, &mut builder);
        let filtered =
            Filtered::new(&profile.stacks, profile, &self.catalog.entry_of[self.run], self.filters);
        let home = |sample| {
            let sample = profile.samples[sample];
            filtered.home(sample.stack).filter(|_| self.contexts[sample.context])
        };
        // What a filter has removed must not be left in the file's tables.
        let mut needed = Column::filled(false, filtered.stacks.len());
        profile.samples.ids().filter_map(home).for_each(|stack| needed[stack] = true);
        let stacks = copy_stacks(&filtered.stacks, needed, &mut copy, |copy, frame| copy.frame(frame));
        copy.samples(|sample| stacks[home(sample)?])?;
        copy.calls(|call| self.contexts[call.context])?;
        Ok(builder.finish()?.into())
    }

    /// A call graph as estimated stacks, filtered. Each metric is unfolded on its own.
    pub fn estimated(&self) -> Result<Arc<Profile>> {
        let (profile, entry_of) = (self.profile(), &self.catalog.entry_of[self.run]);
        let mut builder = Builder::like(profile)?;
        let mut copy = ProfileCopier::new(profile, &mut builder);
        for metric in 0..profile.metrics.len() {
            let reading = Reading {
                profile,
                metric,
                factor: 1,
                contexts: self.contexts,
                entry_of,
                entries: self.catalog.entries.len(),
            };
            let (unfolded, costs) = unfold(&CallGraph::new(reading)?, reading);
            let filtered = Filtered::new(&unfolded, profile, entry_of, self.filters);
            let homes = || {
                costs
                    .iter()
                    .filter(|(_, cost)| **cost != 0)
                    .filter_map(|(stack, &cost)| Some((filtered.home(stack)?, cost)))
            };
            let mut needed = Column::filled(false, filtered.stacks.len());
            homes().for_each(|(stack, _)| needed[stack] = true);
            let stacks = copy_stacks(&filtered.stacks, needed, &mut copy, |copy, frame| {
                let function = copy.function(profile.frames[frame].function);
                let file = copy.into.profile.functions[function].file;
                copy.into.frame(Frame { file, ..Frame::of(function) })
            });
            for (stack, cost) in homes().filter_map(|(stack, cost)| Some((stacks[stack]?, cost))) {
                let sample = copy.into.sample(stack, ContextId::NONE);
                copy.into.add_cost(sample, metric, cost)?;
            }
        }
        Ok(builder.finish()?.into())
    }
}

/// Copies the stacks that are `needed`, with their callers.
fn copy_stacks(
    stacks: &Stacks,
    mut needed: Column<StackId, bool>,
    copy: &mut ProfileCopier,
    frame: impl Fn(&mut ProfileCopier, crate::profile::FrameId) -> crate::profile::FrameId,
) -> Column<StackId, Option<StackId>> {
    for (stack, node) in stacks.iter().rev() {
        if let Some(parent) = node.parent {
            needed[parent] |= needed[stack];
        }
    }
    let mut copies = Column::<StackId, Option<StackId>>::default();
    for (stack, node) in stacks.iter() {
        let new = needed[stack].then(|| {
            let frame = frame(copy, node.item);
            copy.into.push(node.parent.and_then(|parent| copies[parent]), frame)
        });
        copies.push(new);
    }
    copies
}

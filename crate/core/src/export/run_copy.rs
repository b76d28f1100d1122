//! A run as a profile of its own, after the choice of threads and time, the filters and the pairing.

use std::ops::Range;
use std::rc::Rc;
use std::sync::Arc;

use super::paired_names::{Namer, Naming};
use crate::analysis::pairing::function_index::FunctionIndex;
use crate::analysis::stacks::call_graph::{CallGraph, RunCosts};
use crate::analysis::stacks::estimate::unfold;
use crate::analysis::stacks::filter::Shape;
use crate::analysis::stacks::index::{StackIndex, Stacks};
use crate::analysis::stacks::targets::Transform;
use crate::analysis::stacks::tree::NodeId;
use crate::base::problem::Result;
use crate::profile::{
    Builder, Call, Column, ContextId, Frame, FrameId, Levels, Profile, ProfileCopier, StackId,
};

/// What to say of a copy that [`RunCopy::estimated`] made.
pub const ESTIMATED: &str =
    "the stacks are estimated from a call graph; self costs are exact, and lines and threads are left out";

/// Copies one run. What a filter has removed is in none of the copy's tables.
pub struct RunCopy<'a> {
    pub functions: &'a Rc<FunctionIndex>,
    /// The run's index in `functions`.
    pub run: usize,
    /// For each context, whether it is copied.
    pub contexts: &'a Column<ContextId, bool>,
    /// The time that is copied. There is none if all of it is.
    pub ranges: Option<&'a [Range<u64>]>,
    pub transforms: &'a [Transform],
    pub naming: Naming,
}

/// Some stacks of the run, after the filters.
struct Filtered {
    index: StackIndex,
    shape: Shape,
    run: usize,
}

impl Filtered {
    fn home(&self, stack: StackId) -> Option<NodeId> {
        self.shape.home(self.index.of_run[self.run][stack])
    }
}

impl RunCopy<'_> {
    /// The run with its stacks filtered. A call graph keeps its edges, so it must have no transforms.
    pub fn filtered(&self) -> Result<Profile> {
        let mut profile = self.functions.runs[self.run].profile.clone();
        if let Some(ranges) = self.ranges {
            profile = Arc::new(profile.within(ranges)?);
        }
        let is_filtered =
            !self.transforms.is_empty() || self.contexts.values().contains(&false) || self.ranges.is_some();
        if is_filtered && !profile.trace.is_empty() {
            // No filter applies to branch records, so they would bring back what was taken out.
            Arc::make_mut(&mut profile).trace = Default::default();
        }
        let mut builder = Builder::like(&profile)?;
        let mut copy = ProfileCopier::new(&profile, &mut builder);
        let mut namer = Namer::new(self.functions, self.run, self.naming);
        let filtered = self.filter(&profile.stacks)?;
        let mut holds_memory = profile.samples.map(|_| false);
        for sample in profile.timeline.levels().iter().flat_map(Levels::holders) {
            holds_memory[sample] = true;
        }
        let home = |id| {
            let sample = profile.samples[id];
            let is_in_time =
                self.ranges.is_none() || holds_memory[id] || profile.costs.row(id).any(|cost| cost != 0);
            filtered
                .home(sample.stack)
                .filter(|_| self.contexts[sample.context] && is_in_time)
        };
        let homes = profile.samples.ids().filter_map(home);
        let stacks = self.copy_stacks(&filtered, homes, &mut copy, |copy, frame| {
            namer.frame(copy, frame)
        })?;

        let is_kept = |call: &Call| {
            let goes_on = self
                .functions
                .goes_on(self.run, profile.frames[call.site].function, call.callee);
            self.contexts[call.context] && !(goes_on && self.naming != Naming::Recorded)
        };
        for call in profile.calls.values().iter().filter(|call| is_kept(call)) {
            namer.frame(&mut copy, call.site)?;
            namer.function(&mut copy, call.callee)?;
        }
        copy.samples(|sample| stacks[home(sample)?])?;
        copy.calls(is_kept)?;
        builder.finish()
    }

    /// A call graph as estimated stacks, filtered. Each metric is unfolded on its own.
    pub fn estimated(&self) -> Result<Profile> {
        let profile = &self.functions.runs[self.run].profile;
        let mut builder = Builder::like(profile)?;
        let mut copy = ProfileCopier::new(profile, &mut builder);
        let mut namer = Namer::new(self.functions, self.run, self.naming);
        for column in 0..profile.metrics.len() {
            let costs = RunCosts {
                run: self.run,
                column,
                factor: 1,
                contexts: self.contexts.clone(),
            };
            let estimate = unfold(&CallGraph::new(self.functions, &costs)?, self.functions, &costs);
            let filtered = self.filter(&estimate.stacks)?;
            let with_cost = estimate.costs.iter().filter(|(_, cost)| **cost != 0);
            let homes: Vec<_> = with_cost
                .filter_map(|(stack, &cost)| Some((filtered.home(stack)?, cost)))
                .collect();
            let whole_function = |copy: &mut ProfileCopier, frame| {
                let function = namer.function(copy, profile.frames[frame].function)?;
                let file = copy.into.profile.functions[function].file;
                Ok(copy.into.frame(Frame {
                    file,
                    ..Frame::of(function)
                }))
            };
            let stacks = self.copy_stacks(
                &filtered,
                homes.iter().map(|&(home, _)| home),
                &mut copy,
                whole_function,
            )?;
            for (stack, cost) in homes
                .into_iter()
                .filter_map(|(home, cost)| Some((stacks[home]?, cost)))
            {
                let sample = copy.into.sample(stack, ContextId::NONE);
                copy.into.add_cost(sample, column, cost)?;
            }
        }
        builder.finish()
    }

    /// Takes `stacks` through the very filters that the views use, apart from all other runs.
    fn filter(&self, stacks: &Stacks) -> Result<Filtered> {
        let mut of_runs = vec![None; self.functions.runs.len()];
        of_runs[self.run] = Some(stacks);
        let index = StackIndex::new(self.functions.clone(), &of_runs);
        let mut shape = Shape::unfiltered(&index);
        for transform in self.transforms {
            shape = shape.then(transform.action, &transform.sites(&index)?);
        }
        Ok(Filtered {
            index,
            shape,
            run: self.run,
        })
    }

    /// Copies the nodes that are `homes` of some cost, with their callers, and gives each one's new stack.
    fn copy_stacks(
        &self,
        filtered: &Filtered,
        homes: impl Iterator<Item = NodeId>,
        copy: &mut ProfileCopier,
        mut frame: impl FnMut(&mut ProfileCopier, FrameId) -> Result<FrameId>,
    ) -> Result<Column<NodeId, Option<StackId>>> {
        let tree = &filtered.shape.tree;
        // Under its paired name, a piece below its own function would read as recursion.
        let above = |node| {
            if self.naming == Naming::Recorded {
                tree.nodes[node].parent
            } else {
                tree.caller(node)
            }
        };
        let mut needed = Column::filled(false, tree.nodes.len());
        for home in homes {
            needed[home] = true;
        }
        for node in tree.nodes.ids().rev() {
            if let Some(caller) = above(node) {
                needed[caller] |= needed[node];
            }
        }
        let mut copies = Column::filled(None, tree.nodes.len());
        for node in tree.nodes.ids().filter(|&node| needed[node]) {
            let frame = frame(copy, tree.site(node).frame)?;
            copies[node] = Some(
                copy.into
                    .push(above(node).and_then(|caller| copies[caller]), frame),
            );
        }
        Ok(copies)
    }
}

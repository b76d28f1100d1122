//! One run's stacks with their costs in one metric, after filters, laid out for scanning.

use std::cell::OnceCell;

use super::call_graph::{CallGraph, Reading};
use super::estimate::unfold;
use super::filter::{Filter, Filtered, Stacks};
use crate::analysis::pairing::function_index::PairedId;
use crate::base::problem::Result;
use crate::profile::{Column, FrameId, Id, SampleId, StackId, id};

id!(StackNodeId);

/// A stack that has cost, itself or below it.
#[derive(Clone, Copy)]
pub struct StackNode {
    pub entry: PairedId,
    pub frame: FrameId,
    pub parent: Option<StackNodeId>,
    /// The index after its last descendant.
    end: u32,
    pub own: i64,
    pub total: i64,
}

pub struct StackIndex {
    /// In depth-first order, so a subtree is a range.
    pub steps: Column<StackNodeId, StackNode>,
    by_entry: OnceCell<Column<PairedId, Vec<StackNodeId>>>,
    /// Where costs are negative (a saved difference): the sum of the sizes of each subtree's costs.
    widths: Option<Column<StackNodeId, f64>>,
    /// If the profile is a call graph. `steps` is then an estimate.
    pub graph: Option<CallGraph>,
    /// The samples that the thread, label and stack filters leave. In a graph, stack filters play no part.
    pub kept: Column<SampleId, bool>,
}

impl StackIndex {
    pub fn new(reading: Reading, filters: &[Filter]) -> Result<Self> {
        let Reading { profile, metric, factor, contexts, entry_of, .. } = reading;
        let graph = profile.is_call_graph().then(|| CallGraph::new(reading)).transpose()?;
        let estimate = graph.as_ref().map(|graph| unfold(graph, reading));
        let stacks = estimate.as_ref().map_or(&profile.stacks, |(stacks, _)| stacks);
        let filtered = Filtered::new(stacks, profile, entry_of, filters);

        let mut own = Column::filled(0, filtered.stacks.len());
        let mut kept = profile.samples.map(|sample| contexts[sample.context]);
        match &estimate {
            Some((_, costs)) => {
                costs
                    .iter()
                    .filter_map(|(stack, cost)| Some((filtered.home(stack)?, cost)))
                    .for_each(|(home, cost)| own[home] += cost);
            }
            None => {
                for (id, sample) in profile.samples.iter() {
                    match filtered.home(sample.stack).filter(|_| kept[id]) {
                        Some(home) => own[home] += profile.costs.of(metric)[id] * factor,
                        None => kept[id] = false,
                    }
                }
            }
        }
        let entries = profile.frames.map(|frame| entry_of[frame.function]);
        let steps = depth_first(&filtered.stacks, &own, &entries);
        let widths = steps.values().iter().any(|step| step.own < 0).then(|| widths(&steps));
        Ok(Self { steps, by_entry: OnceCell::new(), widths, graph, kept })
    }

    pub fn total(&self) -> i64 {
        self.children(None).map(|root| self.steps[root].total).sum()
    }

    pub fn width(&self, step: StackNodeId) -> f64 {
        self.widths.as_ref().map_or(self.steps[step].total as f64, |widths| widths[step])
    }

    /// The roots, for `None`.
    pub fn children(&self, parent: Option<StackNodeId>) -> impl Iterator<Item = StackNodeId> {
        let (first, end) =
            parent.map_or((0, self.steps.len()), |step| (step.index() + 1, self.steps[step].end as usize));
        let within = move |index: usize| (index < end).then(|| StackNodeId::new(index));
        std::iter::successors(within(first), move |&child| within(self.steps[child].end as usize))
    }

    /// Calls `each` for every step that has a key, and says whether it is the outermost with that key on
    /// its stack. Adding the totals of those alone counts a recursive stack once.
    #[inline]
    pub fn scan<K: Id>(
        &self,
        key: impl FnMut(&StackNode) -> Option<K>,
        each: impl FnMut(K, &StackNode, bool),
    ) {
        self.scan_some(self.steps.ids(), key, each);
    }

    /// The same for `ids` alone, which must be in order.
    #[inline]
    pub fn scan_some<K: Id>(
        &self,
        ids: impl IntoIterator<Item = StackNodeId>,
        mut key: impl FnMut(&StackNode) -> Option<K>,
        mut each: impl FnMut(K, &StackNode, bool),
    ) {
        let mut covered_until = Column::<K, u32>::default();
        for id in ids {
            let step = &self.steps[id];
            let Some(key) = key(step) else { continue };
            let covered = covered_until.reach(key);
            let is_outermost = id.index() as u32 >= *covered;
            if is_outermost {
                *covered = step.end;
            }
            each(key, step, is_outermost);
        }
    }

    /// In order.
    pub fn steps_of(&self, entry: PairedId) -> &[StackNodeId] {
        let by_entry = self.by_entry.get_or_init(|| {
            let mut by_entry = Column::<PairedId, Vec<StackNodeId>>::default();
            self.steps.iter().for_each(|(id, step)| by_entry.reach(step.entry).push(id));
            by_entry
        });
        by_entry.get(entry).map_or(&[], Vec::as_slice)
    }

    pub fn caller(&self, step: &StackNode) -> Option<&StackNode> {
        step.parent.map(|parent| &self.steps[parent])
    }
}

fn depth_first(
    stacks: &Stacks,
    own: &Column<StackId, i64>,
    entries: &Column<FrameId, PairedId>,
) -> Column<StackNodeId, StackNode> {
    let mut totals = own.clone();
    stacks.accumulate(&mut totals);
    // A stack with no cost in or below it has size 0, and no step.
    let (mut sizes, mut length) = (Column::<StackId, u32>::filled(0, stacks.len()), 0);
    for (stack, node) in stacks.iter().rev() {
        let size = sizes[stack] + u32::from(sizes[stack] > 0 || own[stack] != 0);
        sizes[stack] = size;
        *node.parent.map_or(&mut length, |parent| &mut sizes[parent]) += size;
    }
    let blank = StackNode { entry: Id::new(0), frame: Id::new(0), parent: None, end: 0, own: 0, total: 0 };
    let mut steps = Column::filled(blank, length as usize);
    // For each stack: its step, and where its next child goes.
    let (mut places, mut next_root) = (Column::<StackId, (u32, u32)>::filled((0, 0), stacks.len()), 0);
    for (stack, node) in stacks.iter().filter(|&(stack, _)| sizes[stack] > 0) {
        let next = node.parent.map_or(&mut next_root, |parent| &mut places[parent].1);
        let (index, end) = (*next, *next + sizes[stack]);
        *next = end;
        places[stack] = (index, index + 1);
        let parent = node.parent.map(|parent| StackNodeId::new(places[parent].0 as usize));
        steps[StackNodeId::new(index as usize)] = StackNode {
            entry: entries[node.item],
            frame: node.item,
            parent,
            end,
            own: own[stack],
            total: totals[stack],
        };
    }
    steps
}

fn widths(steps: &Column<StackNodeId, StackNode>) -> Column<StackNodeId, f64> {
    let mut widths: Column<StackNodeId, f64> = steps.map(|step| step.own.unsigned_abs() as f64);
    for (id, step) in steps.iter().rev() {
        if let Some(parent) = step.parent {
            widths[parent] += widths[id];
        }
    }
    widths
}

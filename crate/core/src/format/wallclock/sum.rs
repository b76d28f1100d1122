//! Adds the trees up as they were printed. Only all of them together show whether that was inverted.

use super::counts::Parents;
use super::text::{Row, Thread};
use super::work::Work;
use crate::base::problem::{Problem, Result};
use crate::profile::{Builder, Column, ContextId, FrameId, Lookup, SampleId, StackId, Tree};

const UNNAMED: &str = "???";
const ENTRY_POINTS: [&str; 7] = [
    "main",
    "_start",
    "start_thread",
    "clone",
    "clone3",
    "__clone",
    "__clone3",
];

/// The trees of all threads so far, in one.
#[derive(Default)]
pub struct Sum {
    tree: Tree<StackId, FrameId>,
    nodes: Lookup<StackId>,
    keys: Column<SampleId, Key>,
    key_lookup: Lookup<SampleId>,
    counts: Column<SampleId, i64>,
    /// The samples whose paths end in an entry point, less those whose paths begin in one.
    evidence_of_inversion: i128,
}

/// What the self counts of rows add up under.
#[derive(PartialEq, Eq, Hash)]
struct Key {
    context: ContextId,
    node: StackId,
    /// The node of the stack's outermost frame, should the tree be inverted.
    outermost: StackId,
}

impl Sum {
    /// Adds a thread whose rows have these `parents` and the self counts `own`.
    pub fn add(
        &mut self,
        thread: &Thread,
        parents: &Parents,
        own: &[u64],
        builder: &mut Builder,
    ) -> Result<()> {
        if own.iter().all(|&own| own == 0) {
            return Ok(());
        }
        self.evidence_of_inversion += evidence_of_inversion(&thread.rows, parents, own);
        let context = builder.thread(&thread.header.label);
        let mut nodes = Vec::with_capacity(own.len());
        for ((row, parent), &own) in thread.rows.iter().zip(parents).zip(own) {
            let name = if row.name.is_empty() { UNNAMED } else { &row.name };
            let parent = parent.map(|parent| nodes[parent]);
            let node = self
                .nodes
                .child(&mut self.tree, parent, builder.named_frame(name.as_bytes()));
            nodes.push(node);
            if own > 0 {
                let is_extra = !thread.header.is_unwindpmp && row.name == UNNAMED;
                let key = Key {
                    context,
                    node,
                    outermost: parent.filter(|_| is_extra).unwrap_or(node),
                };
                let count = self.counts.reach(self.key_lookup.intern(&mut self.keys, key));
                *count = count.checked_add_unsigned(own).ok_or_else(Problem::overflow)?;
            }
        }
        Ok(())
    }

    /// Makes the profile's samples, and reverses their stacks if the trees were inverted.
    pub fn add_to(self, builder: &mut Builder, work: &mut Work) -> Result<()> {
        drop(self.nodes);
        drop(self.key_lookup);
        let samples = self.keys.values().iter().zip(self.counts.values());
        if self.evidence_of_inversion <= 0 {
            let mut stacks = Column::<StackId, StackId>::default();
            for node in self.tree.values() {
                stacks.push(builder.push(node.parent.map(|parent| stacks[parent]), node.item));
            }
            for (key, &count) in samples {
                builder.add_sample(stacks[key.node], key.context, &[count])?;
            }
            return Ok(());
        }
        builder.notice(Problem::new(
            "the tree was printed inverted, so its stacks were reversed",
        ));
        for (key, &count) in samples {
            let mut stack = None;
            for frame in self.tree.path_upward(key.outermost) {
                work.spend(1)?;
                stack = Some(builder.push(stack, frame));
            }
            if let Some(stack) = stack {
                builder.add_sample(stack, key.context, &[count])?;
            }
        }
        Ok(())
    }
}

/// One thread's part of [`Sum::evidence_of_inversion`].
fn evidence_of_inversion(rows: &[Row], parents: &Parents, own: &[u64]) -> i128 {
    // For each row, whether the first and the last name on the way to it are entry points.
    let mut ends = Vec::<Option<(bool, bool)>>::new();
    for (row, parent) in rows.iter().zip(parents) {
        let above = parent.and_then(|parent| ends[parent]);
        let is_entry = ENTRY_POINTS.contains(&row.name.as_str());
        let own = (above.map_or(is_entry, |(first, _)| first), is_entry);
        ends.push(if row.name == UNNAMED { above } else { Some(own) });
    }
    let vote = |(first, last): (bool, bool)| i128::from(last) - i128::from(first);
    ends.iter()
        .zip(own)
        .map(|(ends, &own)| ends.map_or(0, vote) * i128::from(own))
        .sum()
}

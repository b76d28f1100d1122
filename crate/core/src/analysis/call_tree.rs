//! The call tree of all runs, top-down or bottom-up. A node's children are made when first asked for,
//! so a view costs what it shows, however large the profile.

use std::ops::Range;

use hashbrown::HashMap;

use super::catalog::EntryId;
use super::measurement::Measurement;
use super::tally::Cost;
use super::weighted::StepId;
use crate::profile::{Column, Id, id};

id!(NodeId);

pub struct TreeNode {
    pub entry: EntryId,
    /// A hash of its path, small enough for a JavaScript number.
    pub key: u64,
    pub parent: Option<NodeId>,
    pub depth: u32,
    pub inlined: bool,
    pub own: Cost,
    pub total: Cost,
    /// Its place in a flame graph that spans 0 to 1.
    pub x: f64,
    pub width: f64,
    pub has_children: bool,
    children: Children,
}

enum Children {
    Waiting(Vec<Member>),
    /// Widest first.
    Made(Range<usize>),
}

/// One run's part of a node. Members are kept in the order of their runs.
#[derive(Clone, Copy)]
struct Member {
    run: u32,
    step: StepId,
    /// In an inverted tree, the stack whose self cost is being followed upward.
    leaf: StepId,
}

pub struct CallTree {
    pub inverted: bool,
    pub nodes: Column<NodeId, TreeNode>,
    roots: Range<usize>,
    by_key: HashMap<u64, NodeId>,
    whole_width: f64,
    /// Scratch: for each function, its place among the children being made.
    slots: Column<EntryId, Option<u32>>,
}

pub fn path_key(parent: u64, function_key: u64) -> u64 {
    (parent.rotate_left(23) ^ function_key).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 11
}

impl CallTree {
    pub fn new(measurement: &Measurement, inverted: bool) -> Self {
        let (mut members, mut whole_width) = (Vec::new(), 0.0);
        for (index, run) in measurement.runs.iter().enumerate() {
            let (weighted, member) = (&run.weighted, |step| Member { run: index as u32, step, leaf: step });
            let width: f64 = weighted.children(None).map(|root| weighted.width(root)).sum();
            whole_width += width / measurement.sides.divisor(run.weight.side) as f64;
            match inverted {
                true => members
                    .extend(weighted.steps.ids().filter(|&step| weighted.steps[step].own != 0).map(member)),
                false => members.extend(weighted.children(None).map(member)),
            }
        }
        let slots = Column::filled(None, measurement.catalog.entries.len());
        let mut tree = Self {
            inverted,
            nodes: Column::default(),
            roots: 0..0,
            by_key: HashMap::new(),
            whole_width,
            slots,
        };
        tree.roots = tree.make_nodes(measurement, None, members);
        tree
    }

    /// Widest first; the roots for `None`.
    pub fn children(
        &mut self,
        measurement: &Measurement,
        parent: Option<NodeId>,
    ) -> impl DoubleEndedIterator<Item = NodeId> + use<> {
        let Some(node) = parent else { return self.roots.clone().map(NodeId::new) };
        let range = match std::mem::replace(&mut self.nodes[node].children, Children::Made(0..0)) {
            Children::Made(range) => range,
            Children::Waiting(members) => {
                let mut next = Vec::with_capacity(members.len());
                for member in members {
                    let weighted = &measurement.runs[member.run as usize].weighted;
                    let moved = |step| Member { step, ..member };
                    match self.inverted {
                        true => next.extend(weighted.steps[member.step].parent.map(moved)),
                        false => next.extend(weighted.children(Some(member.step)).map(moved)),
                    }
                }
                self.make_nodes(measurement, parent, next)
            }
        };
        self.nodes[node].children = Children::Made(range.clone());
        range.map(NodeId::new)
    }

    /// Among the nodes made so far.
    pub fn find(&self, key: u64) -> Option<NodeId> {
        self.by_key.get(&key).copied()
    }

    /// The node at the end of `path`. Inlined frames may be missing from it, and a function may be repeated:
    /// both happen to a path that was noted before a binary named its frames.
    pub fn follow(&mut self, measurement: &Measurement, path: &[EntryId]) -> Option<NodeId> {
        let mut node = None;
        for &entry in path {
            let mut places = vec![node];
            node = loop {
                let Some(place) = places.pop() else {
                    break node.filter(|&node| self.nodes[node].entry == entry);
                };
                let children: Vec<_> = self.children(measurement, place).collect();
                if let Some(&child) = children.iter().find(|&&child| self.nodes[child].entry == entry) {
                    break Some(child);
                }
                places
                    .extend(children.into_iter().rev().filter(|&child| self.nodes[child].inlined).map(Some));
            };
            node?;
        }
        node
    }

    /// From `node` up to its root.
    pub fn ancestry(&self, node: NodeId) -> impl Iterator<Item = NodeId> {
        std::iter::successors(Some(node), |&node| self.nodes[node].parent)
    }

    fn make_nodes(
        &mut self,
        measurement: &Measurement,
        parent: Option<NodeId>,
        members: Vec<Member>,
    ) -> Range<usize> {
        let mut groups = Vec::<(EntryId, Vec<Member>)>::new();
        for member in members {
            let entry = measurement.runs[member.run as usize].weighted.steps[member.step].entry;
            let slot = *self.slots[entry].get_or_insert_with(|| {
                groups.push((entry, Vec::new()));
                groups.len() as u32 - 1
            });
            groups[slot as usize].1.push(member);
        }
        groups.iter().for_each(|(entry, _)| self.slots[*entry] = None);
        let mut nodes: Vec<_> = groups
            .into_iter()
            .map(|(entry, members)| Some(self.node(measurement, parent, entry, members)))
            .collect();
        let catalog = &measurement.catalog;
        let mut order: Vec<_> = nodes
            .iter()
            .flatten()
            .enumerate()
            .map(|(index, node)| (node.width, catalog.name(node.entry), index))
            .collect();
        order.sort_unstable_by(|a, b| b.0.total_cmp(&a.0).then_with(|| (a.1, a.2).cmp(&(b.1, b.2))));

        let (start, mut x) = (self.nodes.len(), parent.map_or(0.0, |parent| self.nodes[parent].x));
        for node in order.into_iter().filter_map(|(.., index)| nodes[index].take()) {
            let (key, width) = (node.key, node.width);
            self.by_key.insert(key, self.nodes.push(TreeNode { x, ..node }));
            x += width;
        }
        start..self.nodes.len()
    }

    fn node(
        &self,
        measurement: &Measurement,
        parent: Option<NodeId>,
        entry: EntryId,
        members: Vec<Member>,
    ) -> TreeNode {
        let (mut own, mut total) = (Cost::default(), Cost::default());
        let (mut width, mut inlined, mut has_children) = (0.0, true, false);
        for of_run in members.chunk_by(|a, b| a.run == b.run) {
            let run = &measurement.runs[of_run[0].run as usize];
            let (weighted, frames) = (&run.weighted, &measurement.profile(run).frames);
            let (mut run_own, mut run_total, mut run_width) = (0, 0, 0.0);
            for member in of_run {
                let step = &weighted.steps[member.step];
                inlined = inlined && frames[step.frame].inlined;
                if self.inverted {
                    let cost = weighted.steps[member.leaf].own;
                    run_own += if parent.is_none() { cost } else { 0 };
                    (run_total, run_width) = (run_total + cost, run_width + cost.unsigned_abs() as f64);
                    has_children |= step.parent.is_some();
                } else {
                    run_own += step.own;
                    (run_total, run_width) =
                        (run_total + step.total, run_width + weighted.width(member.step));
                    has_children |= weighted.children(Some(member.step)).next().is_some();
                }
            }
            own.add_run(run.weight, run_own);
            total.add_run(run.weight, run_total);
            width += run_width / measurement.sides.divisor(run.weight.side) as f64 / self.whole_width;
        }
        let (above, depth) =
            parent.map_or((0, 0), |parent| (self.nodes[parent].key, self.nodes[parent].depth + 1));
        let key = path_key(above, measurement.catalog.entries[entry].key);
        TreeNode {
            entry,
            key,
            parent,
            depth,
            inlined,
            own,
            total,
            x: 0.0,
            width,
            has_children,
            children: Children::Waiting(members),
        }
    }
}

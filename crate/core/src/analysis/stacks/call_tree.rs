//! The call tree of all runs, top-down or bottom-up. A node's children are made when first asked for,
//! so a view costs what it shows, however large the profile.

use std::ops::Range;

use hashbrown::HashMap;

use super::index::StackNodeId;
use super::measurement::Measurement;
use crate::analysis::costs::tally::Cost;
use crate::analysis::pairing::function_index::PairedId;
use crate::profile::{Column, Id, id};

id!(NodeId);

pub struct TreeNode {
    pub entry: PairedId,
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

/// An inverted tree has thousands of children that no flame graph shows, so those below this part of the
/// whole are made only for whoever asks for all.
const NARROW: f64 = 1.0 / 16_000.0;

#[derive(Default)]
struct Children {
    /// The node's own members, until the wide children are made.
    members: Vec<Member>,
    /// Widest first.
    wide: Range<usize>,
    /// The members of the narrow children, until those are made.
    rest: Vec<Member>,
    narrow: Range<usize>,
}

/// One run's part of a node. Members are kept in the order of their runs.
#[derive(Clone, Copy)]
struct Member {
    run: u32,
    step: StackNodeId,
    entry: PairedId,
    /// The step's total or, in an inverted tree, the self cost that is being followed upward.
    cost: i64,
}

pub struct CallTree {
    pub inverted: bool,
    pub nodes: Column<NodeId, TreeNode>,
    roots: Children,
    by_key: HashMap<u64, NodeId>,
    whole_width: f64,
    /// Scratch: for each function, its place among the children being made.
    slots: Column<PairedId, Option<u32>>,
    /// Scratch: for each function, its width among them.
    widths: Column<PairedId, f64>,
}

pub fn path_key(parent: u64, function_key: u64) -> u64 {
    (parent.rotate_left(23) ^ function_key).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 11
}

impl CallTree {
    pub fn new(measurement: &Measurement, inverted: bool) -> Self {
        let (mut members, mut whole_width) = (Vec::new(), 0.0);
        for (index, run) in measurement.runs.iter().enumerate() {
            let (weighted, steps) = (&run.weighted, &run.weighted.steps);
            let member = |step, cost| Member { run: index as u32, step, entry: steps[step].entry, cost };
            let width: f64 = weighted.children(None).map(|root| weighted.width(root)).sum();
            whole_width += width / measurement.sides.divisor(run.weight.side) as f64;
            match inverted {
                true => members.extend(
                    steps.iter().filter(|(_, step)| step.own != 0).map(|(id, step)| member(id, step.own)),
                ),
                false => members.extend(weighted.children(None).map(|root| member(root, steps[root].total))),
            }
        }
        let entries = measurement.catalog.entries.len();
        let (slots, widths) = (Column::filled(None, entries), Column::filled(0.0, entries));
        let (nodes, roots, by_key) = Default::default();
        let mut tree = Self { inverted, nodes, roots, by_key, whole_width, slots, widths };
        tree.make_wide(measurement, None, members);
        tree
    }

    /// Widest first; the roots for `None`. Those narrower than `least` may be left out.
    pub fn children(
        &mut self,
        measurement: &Measurement,
        parent: Option<NodeId>,
        least: f64,
    ) -> impl DoubleEndedIterator<Item = NodeId> + use<> {
        let members = std::mem::take(&mut self.children_of(parent).members);
        if !members.is_empty() {
            let below = self.members_below(measurement, members);
            self.make_wide(measurement, parent, below);
        }
        if least < 2.0 * NARROW && !self.children_of(parent).rest.is_empty() {
            let Children { rest, wide, .. } = self.children_of(parent);
            let (rest, last) = (std::mem::take(rest), wide.clone().last().map(NodeId::new));
            let x = last.map_or(self.x_of(parent), |last| self.nodes[last].x + self.nodes[last].width);
            self.children_of(parent).narrow = self.make_nodes(measurement, parent, x, rest);
        }
        let Children { wide, narrow, .. } = self.children_of(parent);
        wide.clone().chain(narrow.clone()).map(NodeId::new)
    }

    /// Among the nodes made so far.
    pub fn find(&self, key: u64) -> Option<NodeId> {
        self.by_key.get(&key).copied()
    }

    /// The node at the end of `path`. Inlined frames may be missing from it, and a function may be repeated:
    /// both happen to a path that was noted before a binary named its frames.
    pub fn follow(&mut self, measurement: &Measurement, path: &[PairedId]) -> Option<NodeId> {
        let mut node = None;
        for &entry in path {
            let mut places = vec![node];
            node = loop {
                let Some(place) = places.pop() else {
                    break node.filter(|&node| self.nodes[node].entry == entry);
                };
                let is_wide =
                    self.children(measurement, place, 1.0).any(|child| self.nodes[child].entry == entry);
                let children: Vec<_> = self.children(measurement, place, f64::from(is_wide)).collect();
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

    fn children_of(&mut self, parent: Option<NodeId>) -> &mut Children {
        parent.map_or(&mut self.roots, |parent| &mut self.nodes[parent].children)
    }

    fn x_of(&self, parent: Option<NodeId>) -> f64 {
        parent.map_or(0.0, |parent| self.nodes[parent].x)
    }

    fn members_below(&self, measurement: &Measurement, members: Vec<Member>) -> Vec<Member> {
        let mut below = Vec::with_capacity(members.len());
        for member in members {
            let weighted = &measurement.runs[member.run as usize].weighted;
            let steps = &weighted.steps;
            let moved = |step, cost| Member { step, entry: steps[step].entry, cost, ..member };
            match self.inverted {
                true => below.extend(steps[member.step].parent.map(|caller| moved(caller, member.cost))),
                false => below
                    .extend(weighted.children(Some(member.step)).map(|step| moved(step, steps[step].total))),
            }
        }
        below
    }

    /// In the metric's units.
    fn width_of(&self, measurement: &Measurement, member: &Member) -> f64 {
        match self.inverted {
            true => member.cost.unsigned_abs() as f64,
            false => measurement.runs[member.run as usize].weighted.width(member.step),
        }
    }

    fn make_wide(&mut self, measurement: &Measurement, parent: Option<NodeId>, mut members: Vec<Member>) {
        for of_run in members.chunk_by(|a, b| a.run == b.run) {
            let divisor = measurement.sides.divisor(measurement.runs[of_run[0].run as usize].weight.side);
            let scale = 1.0 / divisor as f64 / self.whole_width;
            for member in of_run {
                self.widths[member.entry] += self.width_of(measurement, member) * scale;
            }
        }
        let wide: Vec<_> = members.extract_if(.., |member| self.widths[member.entry] >= NARROW).collect();
        wide.iter().chain(&members).for_each(|member| self.widths[member.entry] = 0.0);
        let wide = self.make_nodes(measurement, parent, self.x_of(parent), wide);
        *self.children_of(parent) = Children { wide, rest: members, ..Children::default() };
    }

    /// Lays them out from `x`.
    fn make_nodes(
        &mut self,
        measurement: &Measurement,
        parent: Option<NodeId>,
        mut x: f64,
        members: Vec<Member>,
    ) -> Range<usize> {
        let mut groups = Vec::<(PairedId, Vec<Member>)>::new();
        for member @ Member { entry, .. } in members {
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

        let start = self.nodes.len();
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
        entry: PairedId,
        members: Vec<Member>,
    ) -> TreeNode {
        let (mut own, mut total) = (Cost::default(), Cost::default());
        let (mut width, mut inlined, mut has_children) = (0.0, true, false);
        for of_run in members.chunk_by(|a, b| a.run == b.run) {
            let run = &measurement.runs[of_run[0].run as usize];
            let (weighted, frames) = (&run.weighted, &measurement.profile(run).frames);
            let (mut run_own, mut run_total, mut run_width) = (0, 0, 0.0);
            for member in of_run {
                // Once both answers are known, a step that lies far off in memory need not be looked at.
                let step = || &weighted.steps[member.step];
                inlined = inlined && frames[step().frame].inlined;
                (run_total, run_width) =
                    (run_total + member.cost, run_width + self.width_of(measurement, member));
                if self.inverted {
                    run_own += if parent.is_none() { member.cost } else { 0 };
                    has_children = has_children || step().parent.is_some();
                } else {
                    run_own += step().own;
                    has_children = has_children || weighted.children(Some(member.step)).next().is_some();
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
            children: Children { members, ..Children::default() },
        }
    }
}

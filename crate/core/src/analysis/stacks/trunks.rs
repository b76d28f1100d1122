//! The trunks of a top-down tree: chains of calls that each hand on nearly all their cost, as start-up code does.
//!
//! A flame graph draws a trunk as one row. What branches off it keeps its place, right under that row.

use hashbrown::HashMap;

use super::call_tree::{CallTree, TreeNodeId};
use super::measurement::Measurement;
use crate::analysis::pairing::function_index::PairedId;

/// Every call of a trunk has at least this part of the cost of its caller.
const NEARLY_ALL: f64 = 0.9;
/// It also has at least this part of the cost of the trunk's first call.
const MOST: f64 = 0.8;
/// A trunk that starts at a root has at least this part of the whole graph, as the start of a thread may.
const NARROWEST_ROOT: f64 = 0.1;
/// A trunk that starts further down has at least this part.
const NARROWEST_BRANCH: f64 = 0.5;
/// Folding fewer calls than this at a root saves too little room to be worth a click.
const SHORTEST_AT_ROOT: usize = 4;
/// Further down, calls say more about the program, and it takes so many.
const SHORTEST_BRANCH: usize = 6;
/// A graph whose frames of some width all lie within so many levels fits the screen as it is.
const LEVELS_THAT_FIT: u32 = 16;
const SOME_WIDTH: f64 = 0.01;

/// The trunks of one tree, and the levels that its nodes have once those are folded.
#[derive(Default)]
pub struct Trunks {
    /// Each has its calls from the outermost inward.
    chains: Vec<Vec<TreeNodeId>>,
    chain_of: HashMap<TreeNodeId, usize>,
    levels: HashMap<TreeNodeId, u32>,
}

impl Trunks {
    /// Finds the trunks of `tree`. None holds a function that `is_kept`.
    pub fn new(tree: &mut CallTree, measurement: &Measurement, is_kept: impl Fn(PairedId) -> bool) -> Self {
        let mut trunks = Self::default();
        if tree.inverted || fits(tree, measurement) {
            return trunks;
        }
        let mut heads = wide_children(tree, measurement, None, NARROWEST_ROOT);
        while let Some(head) = heads.pop() {
            let least = |tree: &CallTree, caller: TreeNodeId| {
                f64::max(
                    NEARLY_ALL * tree.nodes[caller].width,
                    MOST * tree.nodes[head].width,
                )
            };
            let mut chain = Vec::new();
            // The last call stays a frame of its own, since it is where the cost divides or is spent.
            let mut last = head;
            while !is_kept(tree.nodes[last].function)
                && let least = least(tree, last)
                && let Some(&next) = wide_children(tree, measurement, Some(last), least).first()
            {
                chain.push(last);
                last = next;
            }
            let shortest = tree.nodes[head]
                .parent
                .map_or(SHORTEST_AT_ROOT, |_| SHORTEST_BRANCH);
            if chain.len() >= shortest {
                let index = trunks.chains.len();
                trunks.chain_of.extend(chain.iter().map(|&node| (node, index)));
                trunks.chains.push(chain);
            }
            heads.extend(wide_children(tree, measurement, Some(last), NARROWEST_BRANCH));
        }
        trunks
    }

    pub fn is_empty(&self) -> bool {
        self.chains.is_empty()
    }

    /// The calls of the trunk that `node` is one of, from the outermost inward.
    pub fn holding(&self, node: TreeNodeId) -> Option<&[TreeNodeId]> {
        Some(&self.chains[*self.chain_of.get(&node)?])
    }

    /// Whether `node` has no frame, since the first call of its trunk stands for it.
    pub fn hides(&self, node: TreeNodeId) -> bool {
        self.holding(node).is_some_and(|chain| chain[0] != node)
    }

    /// The row of the flame graph that `node` is in, counted from 0.
    pub fn level(&mut self, tree: &CallTree, node: TreeNodeId) -> u32 {
        if self.is_empty() {
            return tree.nodes[node].depth;
        }
        let mut level = 0;
        for above in tree.ancestry(node) {
            if let Some(known) = self.levels.get(&above) {
                level += known;
                break;
            }
            level += u32::from(tree.nodes[above].parent.is_some() && !self.hides(above));
        }
        self.levels.insert(node, level);
        level
    }
}

fn wide_children(
    tree: &mut CallTree,
    measurement: &Measurement,
    parent: Option<TreeNodeId>,
    least: f64,
) -> Vec<TreeNodeId> {
    let children = tree.children(measurement, parent, least);
    children
        .take_while(|&child| tree.nodes[child].width >= least)
        .collect()
}

fn fits(tree: &mut CallTree, measurement: &Measurement) -> bool {
    let mut waiting = wide_children(tree, measurement, None, SOME_WIDTH);
    while let Some(node) = waiting.pop() {
        if tree.nodes[node].depth >= LEVELS_THAT_FIT {
            return false;
        }
        waiting.extend(wide_children(tree, measurement, Some(node), SOME_WIDTH));
    }
    true
}

//! The call path that best stands for a function, and how much of the function lies on it.

use hashbrown::HashMap;

use super::measurement::{Layer, Measurement};
use super::node_costs::Span;
use super::tree::{NodeId, StackTree};
use crate::analysis::costs::cost::Cost;
use crate::analysis::keys::NodeKey;
use crate::analysis::pairing::function_index::{FunctionIndex, PairedId};
use crate::profile::Id;

/// The path from a root to `function` with the largest cost or, in a comparison, the largest change.
/// Self cost decides before total cost.
pub fn heaviest_path(measurement: &Measurement, function: PairedId) -> Vec<PairedId> {
    let Some(heaviest) = heaviest(measurement, function) else {
        return Vec::new();
    };
    let tree = measurement.tree();
    let mut path: Vec<_> = tree
        .calls_upward(heaviest.node)
        .map(|node| tree.nodes[node].function)
        .collect();
    path.reverse();
    path
}

/// The same for an inverted tree, whose roots are the functions with self cost.
pub fn heaviest_inverted_path(measurement: &Measurement, function: PairedId) -> Vec<PairedId> {
    let Some(PathCost {
        layer,
        mut node,
        mut subtree,
        ..
    }) = heaviest(measurement, function)
    else {
        return Vec::new();
    };
    let tree = measurement.tree();
    let costs = &layer.costs;
    let mut path = vec![function];
    while costs.own(node, subtree) == 0
        && let Some((child, span)) = costs
            .children(tree, Some(node), subtree)
            .max_by(|a, b| costs.width(a.1).total_cmp(&costs.width(b.1)))
    {
        if !tree.continues_parent(child) {
            path.push(tree.nodes[child].function);
        }
        node = child;
        subtree = span;
    }
    path.reverse();
    path
}

/// The self and the total cost of the last function of `calls`, where the others call it in that order.
pub fn costs_under(measurement: &Measurement, calls: &[PairedId]) -> (Cost, Cost) {
    let tree = measurement.tree();
    let mut own = Cost::default();
    let mut total = Cost::default();
    let Some(&function) = calls.last() else {
        return (own, total);
    };
    let is_under = |node: NodeId| {
        let upward = tree.calls_upward(node).map(|node| tree.nodes[node].function);
        upward
            .take(calls.len())
            .eq(calls.iter().rev().copied())
            .then_some(function)
    };
    for layer in &measurement.layers {
        layer.costs.scan_some(
            tree,
            tree.nodes_of(function).iter().copied(),
            is_under,
            |_, visit| {
                own.sums[layer.weight.side] += visit.own;
                total.sums[layer.weight.side] += visit.total;
            },
        );
    }
    (own, total)
}

/// The costs of one call path, and the first stack that has it.
struct PathCost<'a> {
    own: Cost,
    total: Cost,
    layer: &'a Layer,
    node: NodeId,
    subtree: Span,
}

fn heaviest(measurement: &Measurement, function: PairedId) -> Option<PathCost<'_>> {
    let tree = measurement.tree();
    // For one function, this scan is quicker than sorting the nodes of all.
    let nodes: Vec<_> = tree
        .nodes
        .iter()
        .filter(|(_, node)| node.function == function)
        .map(|(id, _)| id)
        .collect();
    let mut paths = HashMap::<NodeKey, PathCost>::new();
    for layer in &measurement.layers {
        let mut keys = PathKeys::default();
        for (node, subtree) in layer.costs.subtrees(tree, nodes.iter().copied()) {
            let new = PathCost {
                own: Cost::default(),
                total: Cost::default(),
                layer,
                node,
                subtree,
            };
            let path = paths
                .entry(keys.of(tree, measurement.functions(), node))
                .or_insert(new);
            path.own.sums[layer.weight.side] += layer.costs.own(node, subtree);
            if !tree.continues_parent(node) {
                path.total.sums[layer.weight.side] += layer.costs.sum(subtree);
            }
        }
    }
    let size = |cost: &Cost| measurement.sides.magnitude(cost);
    let best = paths
        .into_iter()
        .max_by_key(|(key, it)| (size(&it.own), size(&it.total), it.total.sums, key.0));
    best.map(|(_, path)| path)
}

/// Works out the keys of nodes that come in order. Each mostly shares the start of its path with the last.
#[derive(Default)]
struct PathKeys {
    /// The last path, from its root.
    known: Vec<(NodeId, NodeKey)>,
    unknown: Vec<NodeId>,
}

impl PathKeys {
    fn of(&mut self, tree: &StackTree, functions: &FunctionIndex, node: NodeId) -> NodeKey {
        while self
            .known
            .pop_if(|(known, _)| tree.nodes[*known].end as usize <= node.index())
            .is_some()
        {}
        let shared = self.known.last().map(|&(known, _)| known);
        let upward = std::iter::successors(Some(node), |&node| tree.nodes[node].parent);
        self.unknown
            .extend(upward.take_while(|&node| Some(node) != shared));
        let mut key = self.known.last().map_or(NodeKey::TOP, |&(_, key)| key);
        while let Some(node) = self.unknown.pop() {
            if !tree.continues_parent(node) {
                key = key.child(functions.paired[tree.nodes[node].function].hash);
            }
            self.known.push((node, key));
        }
        key
    }
}

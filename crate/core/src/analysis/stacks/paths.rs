//! The call path that best stands for a function, and how much of the function lies on it.

use hashbrown::HashTable;

use super::measurement::{Layer, Measurement};
use super::node_costs::Span;
use super::tree::{NodeId, StackTree};
use crate::analysis::costs::cost::Cost;
use crate::analysis::keys::NodeKey;
use crate::analysis::pairing::function_index::PairedId;
use crate::profile::{Column, Id};
use crate::workspace::PerSide;

/// The path from a root to `function` with the largest cost or, in a comparison, the largest change.
/// Self cost decides before total cost, unless one side is shown and the function mostly calls others.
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
    let costs = &measurement.layers[layer as usize].costs;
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

/// The costs of one call path, and the first stack that has it. A hot function has very many, so this is small.
struct PathCost {
    key: NodeKey,
    own: PerSide<i64>,
    total: PerSide<i64>,
    layer: u32,
    node: NodeId,
    subtree: Span,
}

fn heaviest(measurement: &Measurement, function: PairedId) -> Option<PathCost> {
    let tree = measurement.tree();
    // For one function, this scan is quicker than sorting the nodes of all.
    let nodes = tree.nodes.iter().filter(|(_, node)| node.function == function);
    let nodes: Vec<_> = nodes.map(|(id, _)| id).collect();
    let mut paths = Vec::<PathCost>::with_capacity(nodes.len());
    let mut by_key = HashTable::<u32>::with_capacity(nodes.len());
    let hashes = measurement.functions().paired.map(|function| function.hash);
    for (layer, Layer { weight, costs, .. }) in (0..).zip(&measurement.layers) {
        let mut keys = PathKeys::default();
        for (node, subtree) in costs.subtrees(tree, nodes.iter().copied()) {
            let key = keys.of(tree, &hashes, node);
            // A key is a hash already, but for its empty upper bits.
            let hash = |key: NodeKey| key.0 | key.0 << 53;
            let key_at = |index: &u32| paths[*index as usize].key;
            let entry = by_key.entry(
                hash(key),
                |index| key_at(index) == key,
                |index| hash(key_at(index)),
            );
            let index = *entry.or_insert(paths.len() as u32).get() as usize;
            if index == paths.len() {
                paths.push(PathCost {
                    key,
                    own: PerSide::default(),
                    total: PerSide::default(),
                    layer,
                    node,
                    subtree,
                });
            }
            paths[index].own[weight.side] += costs.own(node, subtree);
            if !tree.continues_parent(node) {
                paths[index].total[weight.side] += costs.sum(subtree);
            }
        }
    }
    let size = |sums| {
        measurement.sides.magnitude(&Cost {
            sums,
            ..Cost::default()
        })
    };
    let shown = measurement.sides.shown();
    let own: i128 = paths.iter().map(|path| i128::from(path.own[shown]).abs()).sum();
    let mostly_calls = !measurement.sides.is_comparison()
        && paths
            .iter()
            .any(|path| i128::from(path.total[shown]).abs() > 2 * own);
    paths.into_iter().max_by_key(|path| {
        let first = if mostly_calls { path.total } else { path.own };
        (size(first), size(path.total), path.total, path.key.0)
    })
}

/// Works out the keys of nodes that come in order. Each mostly shares the start of its path with the last.
#[derive(Default)]
struct PathKeys {
    /// The last path, from its root.
    known: Vec<(NodeId, NodeKey)>,
    unknown: Vec<NodeId>,
}

impl PathKeys {
    fn of(&mut self, tree: &StackTree, hashes: &Column<PairedId, u64>, node: NodeId) -> NodeKey {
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
                key = key.child(hashes[tree.nodes[node].function]);
            }
            self.known.push((node, key));
        }
        key
    }
}

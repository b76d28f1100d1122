//! Costs on the nodes of a [`StackTree`]. Only nodes with self cost are listed, in preorder, so the costs
//! of a subtree are a range of the list, and its total is a difference of two running sums.

use std::ops::Range;

use super::tree::{NodeId, StackNode, StackTree};
use crate::profile::{Column, Id};

/// Costs are sparse if at most one node in this many has one.
const SPARSE: usize = 64;

/// The self costs of one or more runs.
pub struct NodeCosts {
    /// The nodes that have self cost, in order.
    nodes: Vec<NodeId>,
    /// The sum of the costs before each of `nodes`, and last that of all.
    sums: Vec<i64>,
    /// The same for the sizes of the costs, if any is negative, as in a saved difference.
    sizes: Option<Vec<u64>>,
}

/// A range of the list in [`NodeCosts`].
#[derive(Clone, Copy)]
pub struct Span {
    start: u32,
    end: u32,
}

/// What a scan tells of one key, at one node or at several.
#[derive(Clone, Copy)]
pub struct Visit {
    pub own: i64,
    /// Only the outermost node with the key on a stack has a total, so a recursive stack counts once.
    pub total: i64,
}

/// What a scan has found of one key so far.
#[derive(Clone, Copy, Default)]
struct KeySums {
    own: i64,
    total: i64,
    /// The end of the last subtree that is in `total`.
    covered_until: u32,
}

impl KeySums {
    /// Adds the node whose subtree is `nodes`. Whether it is recursive is hard to predict, so nothing branches on that.
    #[inline]
    fn add(&mut self, nodes: Range<u32>, Visit { own, total }: Visit) {
        self.own += own;
        self.total += total * i64::from(nodes.start >= self.covered_until);
        self.covered_until = self.covered_until.max(nodes.end);
    }
}

impl Span {
    pub fn is_empty(self) -> bool {
        self.start == self.end
    }
}

impl NodeCosts {
    /// The span of all costs.
    pub fn all(&self) -> Span {
        Span {
            start: 0,
            end: self.nodes.len() as u32,
        }
    }

    /// Each node that has self cost, with the span of that cost alone.
    pub fn each(&self) -> impl ExactSizeIterator<Item = (NodeId, Span)> {
        let spans = (0..self.nodes.len() as u32).map(|start| Span {
            start,
            end: start + 1,
        });
        self.nodes.iter().copied().zip(spans)
    }

    #[inline]
    pub fn sum(&self, span: Span) -> i64 {
        self.sums[span.end as usize] - self.sums[span.start as usize]
    }

    /// The room that the costs in `span` take in a flame graph: costs that cancel out still take some.
    #[inline]
    pub fn width(&self, span: Span) -> f64 {
        match &self.sizes {
            Some(sizes) => (sizes[span.end as usize] - sizes[span.start as usize]) as f64,
            None => self.sum(span) as f64,
        }
    }

    /// The self cost of `node`, given the span of its subtree.
    #[inline]
    pub fn own(&self, node: NodeId, subtree: Span) -> i64 {
        let has_own = !subtree.is_empty() && self.nodes[subtree.start as usize] == node;
        if has_own {
            self.sum(Span {
                end: subtree.start + 1,
                ..subtree
            })
        } else {
            0
        }
    }

    /// The children of `parent` that have cost, or the roots, each with the span of its subtree.
    /// `subtree` is the span of `parent`.
    pub fn children(
        &self,
        tree: &StackTree,
        parent: Option<NodeId>,
        subtree: Span,
    ) -> impl Iterator<Item = (NodeId, Span)> {
        let mut child = parent.map_or(0, |parent| parent.index() + 1);
        let mut start = self.seek(subtree.start, child);
        std::iter::from_fn(move || {
            let next_with_cost = self.nodes[..subtree.end as usize].get(start as usize)?.index();
            loop {
                let id = NodeId::new(child);
                child = tree.nodes[id].end as usize;
                if child > next_with_cost {
                    let span = Span {
                        start,
                        end: self.seek(start, child),
                    };
                    start = span.end;
                    return Some((id, span));
                }
            }
        })
    }

    /// Those of `nodes` that have cost, each with the span of its subtree. They must be in order.
    pub fn subtrees(
        &self,
        tree: &StackTree,
        nodes: impl IntoIterator<Item = NodeId>,
    ) -> impl Iterator<Item = (NodeId, Span)> {
        let mut start = 0;
        nodes.into_iter().filter_map(move |node| {
            start = self.seek(start, node.index());
            let span = Span {
                start,
                end: self.seek(start, tree.nodes[node].end as usize),
            };
            (!span.is_empty()).then_some((node, span))
        })
    }

    /// Tells `each` the cost of every key. Only nodes with cost in or below them are asked for their key.
    pub fn scan<K: Id>(
        &self,
        tree: &StackTree,
        mut key: impl FnMut(&StackNode) -> Option<K>,
        mut each: impl FnMut(K, Visit),
    ) {
        let mut sums = Column::<K, KeySums>::default();
        let mut visit = |index: usize, node: &StackNode, own, total| {
            if let Some(key) = key(node) {
                sums.reach(key).add(index as u32..node.end, Visit { own, total });
            }
        };
        if self.nodes.len() * SPARSE > tree.nodes.len() {
            self.visit_dense(tree, &mut visit);
        } else {
            self.visit_sparse(tree, &mut visit);
        }
        for (key, sums) in sums.iter().filter(|(_, sums)| sums.covered_until > 0) {
            each(
                key,
                Visit {
                    own: sums.own,
                    total: sums.total,
                },
            );
        }
    }

    /// Calls `visit` with the index, the self cost and the total of each node that has cost in or below it.
    /// It takes time for all nodes of the tree, but searches for nothing.
    fn visit_dense(&self, tree: &StackTree, mut visit: impl FnMut(usize, &StackNode, i64, i64)) {
        // For each node, the number of nodes before it that have self cost.
        let mut starts = vec![0u32; tree.nodes.len() + 1];
        for node in &self.nodes {
            starts[node.index() + 1] = 1;
        }
        let mut count = 0;
        for start in &mut starts {
            count += *start;
            *start = count;
        }
        for (index, node) in tree.nodes.values().iter().enumerate() {
            let subtree = Span {
                start: starts[index],
                end: starts[node.end as usize],
            };
            if !subtree.is_empty() {
                let own = Span {
                    end: starts[index + 1],
                    ..subtree
                };
                visit(index, node, self.sum(own), self.sum(subtree));
            }
        }
    }

    /// Does the same in a time that follows the costs, for a run that has few of the tree's stacks.
    fn visit_sparse(&self, tree: &StackTree, mut visit: impl FnMut(usize, &StackNode, i64, i64)) {
        let mut index = 0;
        for (start, with_cost) in (0u32..).zip(&self.nodes) {
            // On the way to the next cost lie only its ancestors, and subtrees that have none.
            while index <= with_cost.index() {
                let node = &tree.nodes[NodeId::new(index)];
                if node.end as usize <= with_cost.index() {
                    index = node.end as usize;
                    continue;
                }
                let subtree = Span {
                    start,
                    end: self.seek(start + 1, node.end as usize),
                };
                visit(
                    index,
                    node,
                    self.own(NodeId::new(index), subtree),
                    self.sum(subtree),
                );
                index += 1;
            }
        }
    }

    /// Tells `each` the cost of each of `nodes`, which must be in order.
    pub fn scan_some<K: Id>(
        &self,
        tree: &StackTree,
        nodes: impl IntoIterator<Item = NodeId>,
        mut key: impl FnMut(NodeId) -> Option<K>,
        mut each: impl FnMut(K, Visit),
    ) {
        let mut covered_until = Column::<K, u32>::default();
        for (node, subtree) in self.subtrees(tree, nodes) {
            let Some(key) = key(node) else { continue };
            let mut total = 0;
            let covered = covered_until.reach(key);
            if node.index() as u32 >= *covered {
                *covered = tree.nodes[node].end;
                total = self.sum(subtree);
            }
            each(
                key,
                Visit {
                    own: self.own(node, subtree),
                    total,
                },
            );
        }
    }

    /// The first place from `start` on whose node has at least `index`. That is mostly near, so the
    /// steps begin small and double.
    #[inline]
    fn seek(&self, start: u32, index: usize) -> u32 {
        let rest = &self.nodes[start as usize..];
        let is_before = |node: &NodeId| node.index() < index;
        let mut reach = 1;
        while rest.get(reach - 1).is_some_and(is_before) {
            reach *= 2;
        }
        let passed = reach / 2;
        let undecided = &rest[passed..rest.len().min(reach - 1)];
        start + (passed + undecided.partition_point(is_before)) as u32
    }
}

/// Collects costs on nodes in any order. It can be used again, and then takes time only for what it is given.
pub struct CostCollector {
    costs: Column<NodeId, i64>,
    /// A bit for each node that has been given a cost.
    touched: Vec<u64>,
}

impl CostCollector {
    pub fn new(tree: &StackTree) -> Self {
        Self {
            costs: Column::filled(0, tree.nodes.len()),
            touched: vec![0; tree.nodes.len().div_ceil(64)],
        }
    }

    /// Adds `cost` to `node`. The caller has checked that all sums fit.
    #[inline]
    pub fn add(&mut self, node: NodeId, cost: i64) {
        self.costs[node] += cost;
        self.touched[node.index() / 64] |= 1 << (node.index() % 64);
    }

    /// All that was added since the last call.
    pub fn take(&mut self) -> NodeCosts {
        let count = self.touched.iter().map(|bits| bits.count_ones() as usize).sum();
        let mut nodes = Vec::with_capacity(count);
        let mut sums = Vec::with_capacity(count + 1);
        let mut sum = 0;
        let mut has_negative = false;
        for (word, bits) in self.touched.iter_mut().enumerate() {
            while *bits != 0 {
                let node = NodeId::new(word * 64 + bits.trailing_zeros() as usize);
                *bits &= *bits - 1;
                let cost = std::mem::take(&mut self.costs[node]);
                if cost != 0 {
                    nodes.push(node);
                    sums.push(sum);
                    sum += cost;
                    has_negative |= cost < 0;
                }
            }
        }
        sums.push(sum);
        NodeCosts {
            nodes,
            sizes: has_negative.then(|| running_sizes(&sums)),
            sums,
        }
    }
}

fn running_sizes(sums: &[i64]) -> Vec<u64> {
    let mut size = 0;
    let mut sizes = vec![size];
    for pair in sums.windows(2) {
        size += pair[0].abs_diff(pair[1]);
        sizes.push(size);
    }
    sizes
}

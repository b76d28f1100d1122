//! The call tree of all runs by function, top-down or bottom-up. A node's children are made when first
//! asked for, so a view costs what it shows, however large the profile.

use std::ops::Range;

use hashbrown::HashMap;

use super::measurement::Measurement;
use super::node_costs::Span;
use super::tree::NodeId;
use crate::analysis::costs::cost::Cost;
use crate::analysis::keys::NodeKey;
use crate::analysis::pairing::function_index::PairedId;
use crate::profile::{Column, Id, id};
use crate::workspace::PerSide;

id!(
    /// A node of a [`CallTree`].
    TreeNodeId
);

/// An inverted tree has thousands of children that no flame graph shows, so those below this part of the
/// whole are made only for whoever asks for all.
const NARROW: f64 = 1.0 / 16_000.0;

/// One call path.
pub struct TreeNode {
    pub function: PairedId,
    pub key: NodeKey,
    pub parent: Option<TreeNodeId>,
    /// The number of nodes above it.
    pub depth: u32,
    pub inlined: bool,
    pub own: Cost,
    pub total: Cost,
    /// Its left edge and its width, in a flame graph that spans 0 to 1.
    pub x: f64,
    pub width: f64,
    pub has_children: bool,
    children: Children,
}

/// The children of a node, as far as they have been made.
#[derive(Default)]
struct Children {
    /// The node's own members, until the wide children are made.
    members: Vec<Member>,
    /// The wide children, widest first.
    wide: Range<usize>,
    /// The members of the narrow children, until those are made.
    rest: Vec<Member>,
    narrow: Range<usize>,
    /// All the narrow children together, made or not.
    all_narrow: Option<Box<Narrow>>,
}

/// Several siblings together.
#[derive(Clone, Copy, Default)]
pub struct Narrow {
    pub count: u32,
    pub width: f64,
    /// The sum of their total costs.
    pub sums: PerSide<i64>,
}

/// One stack's part of a node, in one layer. Members are kept in the order of their layers.
#[derive(Clone, Copy)]
struct Member {
    layer: u32,
    stack: NodeId,
    function: PairedId,
    /// The costs of the stack's subtree or, in an inverted tree, the self cost that is being followed upward.
    costs: Span,
}

/// What is known of one function among the children that are being made.
#[derive(Clone, Copy, Default)]
struct Sibling {
    width: f64,
    members: u32,
    /// Its place in the list of those that become nodes.
    slot: Option<u32>,
}

/// The call paths that have been looked at so far.
pub struct CallTree {
    pub inverted: bool,
    pub nodes: Column<TreeNodeId, TreeNode>,
    roots: Children,
    by_key: HashMap<NodeKey, TreeNodeId>,
    /// For each layer, the part of the whole graph that one unit of its cost takes.
    scales: Vec<f64>,
    /// Scratch, which is all default between calls.
    siblings: Column<PairedId, Sibling>,
}

impl CallTree {
    pub fn new(measurement: &Measurement, inverted: bool) -> Self {
        let layers = &measurement.layers;
        let divisors: Vec<_> = layers
            .iter()
            .map(|it| measurement.sides.float_divisor(it.weight.side))
            .collect();
        let widths = layers.iter().map(|layer| layer.costs.width(layer.costs.all()));
        let whole: f64 = widths
            .zip(&divisors)
            .map(|(width, divisor)| width / divisor)
            .sum();
        let mut scales: Vec<_> = divisors.iter().map(|divisor| 1.0 / divisor / whole).collect();
        // Variances take no room.
        scales.resize(measurement.layers_and_variances().count(), 0.0);
        let mut tree = Self {
            inverted,
            nodes: Column::default(),
            roots: Children::default(),
            by_key: HashMap::new(),
            scales,
            siblings: Column::filled(Sibling::default(), measurement.functions().paired.len()),
        };
        let mut members = Vec::new();
        for (layer, costs) in (0..).zip(measurement.layers_and_variances().map(|layer| &layer.costs)) {
            if inverted {
                members.extend(
                    costs
                        .each()
                        .map(|(stack, span)| Member::new(measurement, layer, stack, span)),
                );
            } else {
                add_callees(measurement, layer, None, costs.all(), &mut members);
            }
        }
        tree.make_wide(measurement, None, members);
        tree
    }

    /// The children of `parent`, or the roots, widest first. Those narrower than `least` may be left out.
    pub fn children(
        &mut self,
        measurement: &Measurement,
        parent: Option<TreeNodeId>,
        least: f64,
    ) -> impl DoubleEndedIterator<Item = TreeNodeId> + use<> {
        let members = std::mem::take(&mut self.children_of(parent).members);
        if !members.is_empty() {
            let below = self.members_below(measurement, members);
            self.make_wide(measurement, parent, below);
        }
        if least < 2.0 * NARROW && !self.children_of(parent).rest.is_empty() {
            let mut rest = std::mem::take(&mut self.children_of(parent).rest);
            let last = self.children_of(parent).wide.clone().last().map(TreeNodeId::new);
            let x = last.map_or(self.x_of(parent), |last| {
                self.nodes[last].x + self.nodes[last].width
            });
            (self.children_of(parent).narrow, _) = self.make_nodes(measurement, parent, x, &mut rest, 0.0);
        }
        let Children { wide, narrow, .. } = self.children_of(parent);
        wide.clone().chain(narrow.clone()).map(TreeNodeId::new)
    }

    /// The children of `parent` that are narrower than `least`. [`Self::children`] must have been asked for those.
    pub fn narrower_than(&self, parent: Option<TreeNodeId>, least: f64) -> Narrow {
        let children = parent.map_or(&self.roots, |parent| &self.nodes[parent].children);
        let (mut together, one_by_one) = match &children.all_narrow {
            Some(all) if least >= NARROW => (**all, 0..0),
            _ => (Narrow::default(), children.narrow.clone()),
        };
        let made = children.wide.clone().chain(one_by_one).rev();
        let nodes = made.map(|index| &self.nodes[TreeNodeId::new(index)]);
        for node in nodes.take_while(|node| node.width < least) {
            together.count += 1;
            together.width += node.width;
            together.sums = PerSide::from_fn(|side| together.sums[side] + node.total.sums[side]);
        }
        together
    }

    /// The node with `key`, if it is among those made so far.
    pub fn find(&self, key: NodeKey) -> Option<TreeNodeId> {
        self.by_key.get(&key).copied()
    }

    /// The node at the end of `path`. Inlined frames may be missing from it, and a function may be repeated:
    /// both happen to a path that was noted before a binary named its frames.
    pub fn follow(&mut self, measurement: &Measurement, path: &[PairedId]) -> Option<TreeNodeId> {
        let mut node = None;
        for &function in path {
            let repeated = node.filter(|&node| self.nodes[node].function == function);
            node = Some(self.callee(measurement, node, function).or(repeated)?);
        }
        node
    }

    /// The root of `function`, if it is one.
    pub fn root(&mut self, measurement: &Measurement, function: PairedId) -> Option<TreeNodeId> {
        self.child(measurement, None, function)
    }

    /// `node`, its parent, and so on up to a root.
    pub fn ancestry(&self, node: TreeNodeId) -> impl Iterator<Item = TreeNodeId> {
        std::iter::successors(Some(node), |&node| self.nodes[node].parent)
    }

    /// The functions from a root down to `node`.
    pub fn path(&self, node: TreeNodeId) -> Vec<PairedId> {
        let mut path: Vec<_> = self
            .ancestry(node)
            .map(|node| self.nodes[node].function)
            .collect();
        path.reverse();
        path
    }

    /// The node of `function` right below `parent`, or else below the inlined frames there.
    fn callee(
        &mut self,
        measurement: &Measurement,
        parent: Option<TreeNodeId>,
        function: PairedId,
    ) -> Option<TreeNodeId> {
        let mut places = vec![parent];
        while let Some(place) = places.pop() {
            if let Some(child) = self.child(measurement, place, function) {
                return Some(child);
            }
            let children = self.children(measurement, place, 0.0).rev();
            places.extend(children.filter(|&child| self.nodes[child].inlined).map(Some));
        }
        None
    }

    /// The child of `parent` that is `function`. The narrow children are made only if no wide one is.
    fn child(
        &mut self,
        measurement: &Measurement,
        parent: Option<TreeNodeId>,
        function: PairedId,
    ) -> Option<TreeNodeId> {
        [1.0, 0.0].into_iter().find_map(|least| {
            let mut children = self.children(measurement, parent, least);
            children.find(|&child| self.nodes[child].function == function)
        })
    }

    fn children_of(&mut self, parent: Option<TreeNodeId>) -> &mut Children {
        parent.map_or(&mut self.roots, |parent| &mut self.nodes[parent].children)
    }

    fn x_of(&self, parent: Option<TreeNodeId>) -> f64 {
        parent.map_or(0.0, |parent| self.nodes[parent].x)
    }

    fn members_below(&self, measurement: &Measurement, mut members: Vec<Member>) -> Vec<Member> {
        if self.inverted {
            members.retain_mut(|member| {
                let Some(caller) = measurement.tree().caller(member.stack) else {
                    return false;
                };
                *member = Member::new(measurement, member.layer, caller, member.costs);
                true
            });
            return members;
        }
        let mut below = Vec::with_capacity(members.len());
        for member in members {
            add_callees(
                measurement,
                member.layer,
                Some(member.stack),
                member.costs,
                &mut below,
            );
        }
        below
    }

    fn make_wide(&mut self, measurement: &Measurement, parent: Option<TreeNodeId>, mut members: Vec<Member>) {
        let (wide, all_narrow) =
            self.make_nodes(measurement, parent, self.x_of(parent), &mut members, NARROW);
        members.shrink_to_fit();
        *self.children_of(parent) = Children {
            wide,
            rest: members,
            all_narrow: (all_narrow.count > 0).then(|| Box::new(all_narrow)),
            ..Children::default()
        };
    }

    /// Makes a node of each function among `members` that is at least `least` wide, and lays those out
    /// from `x`. The members of the other functions stay in the list, and are added up.
    fn make_nodes(
        &mut self,
        measurement: &Measurement,
        parent: Option<TreeNodeId>,
        mut x: f64,
        members: &mut Vec<Member>,
        least: f64,
    ) -> (Range<usize>, Narrow) {
        let mut functions = Vec::new();
        for member in members.iter() {
            let sibling = &mut self.siblings[member.function];
            if sibling.members == 0 {
                functions.push(member.function);
            }
            let layer = member.layer as usize;
            sibling.members += 1;
            sibling.width += measurement.layer(layer).costs.width(member.costs) * self.scales[layer];
        }
        let mut groups = Vec::new();
        let mut widths = Vec::new();
        let mut left = Narrow::default();
        for &function in &functions {
            let sibling = &mut self.siblings[function];
            if sibling.width >= least {
                sibling.slot = Some(groups.len() as u32);
                widths.push(sibling.width);
                let is_all = sibling.members as usize == members.len();
                groups.push(match is_all {
                    true => std::mem::take(members),
                    false => Vec::with_capacity(sibling.members as usize),
                });
            } else if sibling.width > 0.0 {
                left.count += 1;
                left.width += sibling.width;
            }
        }
        members.retain(|member| {
            let Some(slot) = self.siblings[member.function].slot else {
                if let Some(layer) = measurement.layers.get(member.layer as usize) {
                    left.sums[layer.weight.side] += layer.costs.sum(member.costs);
                }
                return true;
            };
            groups[slot as usize].push(*member);
            false
        });
        for function in functions {
            self.siblings[function] = Sibling::default();
        }

        let mut nodes: Vec<_> = groups
            .into_iter()
            .zip(widths)
            .map(|(group, width)| Some(self.node(measurement, parent, group, width)))
            .collect();
        let start = self.nodes.len();
        for node in widest_first(measurement, &nodes)
            .into_iter()
            .filter_map(|index| nodes[index].take())
        {
            let key = node.key;
            let right = x + node.width;
            self.by_key.insert(key, self.nodes.push(TreeNode { x, ..node }));
            x = right;
        }
        (start..self.nodes.len(), left)
    }

    /// The node that `members` make, which are all of one function. It has no place in the flame graph yet.
    fn node(
        &self,
        measurement: &Measurement,
        parent: Option<TreeNodeId>,
        members: Vec<Member>,
        width: f64,
    ) -> TreeNode {
        let stacks = measurement.tree();
        let function = members[0].function;
        let mut own = Cost::default();
        let mut total = Cost::default();
        for of_layer in members.chunk_by(|a, b| a.layer == b.layer) {
            let layer = measurement.layer(of_layer[0].layer as usize);
            let layer_total = of_layer.iter().map(|member| layer.costs.sum(member.costs)).sum();
            let layer_own = match (self.inverted, parent) {
                (true, None) => layer_total,
                (true, Some(_)) => 0,
                (false, _) => of_layer.iter().map(|member| member.own(measurement)).sum(),
            };
            own.add_run(layer.weight, layer_own);
            total.add_run(layer.weight, layer_total);
        }
        let has_children = members.iter().any(|member| match self.inverted {
            true => stacks.caller(member.stack).is_some(),
            false => member.has_callees(measurement),
        });
        let above = parent.map(|parent| &self.nodes[parent]);
        TreeNode {
            function,
            key: above
                .map_or(NodeKey::TOP, |it| it.key)
                .child(measurement.functions().paired[function].hash),
            parent,
            depth: above.map_or(0, |it| it.depth + 1),
            inlined: members.iter().all(|member| stacks.site(member.stack).inlined),
            own,
            total,
            x: 0.0,
            width,
            has_children,
            children: Children {
                members,
                ..Children::default()
            },
        }
    }
}

/// The indexes of `nodes`, widest first and then by name. Sorting the nodes themselves would move much memory.
fn widest_first(measurement: &Measurement, nodes: &[Option<TreeNode>]) -> Vec<usize> {
    let name = |node: &TreeNode| measurement.functions().name(node.function);
    let mut order: Vec<_> = nodes
        .iter()
        .flatten()
        .zip(0..)
        .map(|(it, index)| (it.width, name(it), index))
        .collect();
    order.sort_unstable_by(|a, b| b.0.total_cmp(&a.0).then_with(|| (a.1, a.2).cmp(&(b.1, b.2))));
    order.into_iter().map(|(.., index)| index).collect()
}

/// Adds a member for each call that `caller` makes, itself or through its pieces.
fn add_callees(
    measurement: &Measurement,
    layer: u32,
    caller: Option<NodeId>,
    costs: Span,
    members: &mut Vec<Member>,
) {
    let stacks = measurement.tree();
    for (child, span) in measurement
        .layer(layer as usize)
        .costs
        .children(stacks, caller, costs)
    {
        if stacks.continues_parent(child) {
            // A piece is continued by no other, so this goes one level deep.
            add_callees(measurement, layer, Some(child), span, members);
        } else {
            members.push(Member::new(measurement, layer, child, span));
        }
    }
}

impl Member {
    #[inline]
    fn new(measurement: &Measurement, layer: u32, stack: NodeId, costs: Span) -> Self {
        Self {
            layer,
            stack,
            function: measurement.tree().nodes[stack].function,
            costs,
        }
    }

    /// In a top-down tree, the self cost of the stack and of the pieces that it goes on in.
    fn own(&self, measurement: &Measurement) -> i64 {
        let stacks = measurement.tree();
        let costs = &measurement.layer(self.layer as usize).costs;
        let mut own = costs.own(self.stack, self.costs);
        if measurement.functions().paired[self.function].has_pieces {
            for (child, span) in costs.children(stacks, Some(self.stack), self.costs) {
                own += if stacks.continues_parent(child) {
                    costs.own(child, span)
                } else {
                    0
                };
            }
        }
        own
    }

    /// In a top-down tree, whether the stack or one of its pieces makes a call that has cost.
    fn has_callees(&self, measurement: &Measurement) -> bool {
        let stacks = measurement.tree();
        let costs = &measurement.layer(self.layer as usize).costs;
        costs
            .children(stacks, Some(self.stack), self.costs)
            .any(|(child, span)| {
                !stacks.continues_parent(child) || costs.children(stacks, Some(child), span).next().is_some()
            })
    }
}

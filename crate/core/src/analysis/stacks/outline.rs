//! Which nodes of a call tree are listed as rows, and in what order.

use std::cmp::Reverse;

use hashbrown::{HashMap, HashSet};

use super::call_tree::{CallTree, TreeNodeId};
use super::measurement::Measurement;
use crate::analysis::costs::noise::Noise;
use crate::analysis::keys::{NodeKey, Selection};
use crate::base::wire::requests;

/// Opening everything stops here: an inverted tree can have a node for every frame of every sample.
const MOST_ROWS: usize = 2_000_000;
/// The hottest path is opened while it holds at least this share.
const HOT: f64 = 0.01;

requests! {
    /// A branch of the tree that the user opened or closed.
    pub struct Toggle {
        /// The node at the top of the branch.
        pub node: NodeKey,
        /// What the user made of it.
        pub state: Opening,
    }

    /// How far a branch of the tree is open.
    #[derive(Copy)]
    pub enum Opening {
        /// Its children are not listed.
        Closed,
        /// Its children are listed.
        Open,
        /// Everything below it is listed.
        All,
    }
}

/// All that decides which nodes are listed. At first the hottest path is open.
#[derive(Clone, Default, PartialEq)]
pub struct OutlineOptions {
    pub inverted: bool,
    /// Later toggles override earlier ones.
    pub toggles: Vec<Toggle>,
    /// The tree is opened down to this, unless a toggle closes the way.
    pub reveal: Option<Selection>,
    /// Opens every node with at least this share, and leaves out the others.
    pub open_above: Option<f64>,
    /// The deepest level to list, counted from 1.
    pub max_depth: Option<u32>,
}

/// The rows of a tree, from top to bottom.
pub struct Outline {
    pub rows: Vec<OutlineRow>,
}

/// One listed node.
pub struct OutlineRow {
    pub node: TreeNodeId,
    pub parent_row: Option<u32>,
    pub open: bool,
}

/// A node that is yet to be listed.
struct Waiting {
    node: TreeNodeId,
    parent_row: Option<u32>,
    /// The index of the last toggle above it that opened all.
    all_since: Option<usize>,
}

impl Outline {
    /// `noise` judges the nodes' totals, and `revealed` is the node of `options.reveal`.
    pub fn new(
        tree: &mut CallTree,
        measurement: &Measurement,
        noise: &Noise,
        options: &OutlineOptions,
        revealed: Option<TreeNodeId>,
    ) -> Self {
        let mut open_at_first = hottest_path(tree, measurement, noise);
        open_at_first.extend(revealed.into_iter().flat_map(|node| tree.ancestry(node).skip(1)));
        let toggles: HashMap<_, _> = options
            .toggles
            .iter()
            .enumerate()
            .map(|(time, toggle)| (toggle.node, (time, toggle.state)))
            .collect();
        let listed_children = |tree: &mut CallTree, parent| {
            let mut children = ranked_children(tree, measurement, noise, parent);
            children.retain(|&child| {
                options
                    .open_above
                    .is_none_or(|share| tree.nodes[child].width >= share)
            });
            children.into_iter().rev()
        };

        let mut rows = Vec::new();
        let root = |node| Waiting {
            node,
            parent_row: None,
            all_since: None,
        };
        let mut waiting: Vec<_> = listed_children(tree, None).map(root).collect();
        while let Some(Waiting {
            node: id,
            parent_row,
            mut all_since,
        }) = waiting.pop()
        {
            let node = &tree.nodes[id];
            let toggle = toggles
                .get(&node.key)
                .filter(|(time, _)| all_since.is_none_or(|all| *time > all));
            if let Some(&(time, Opening::All)) = toggle {
                all_since = Some(time);
            }
            let is_wanted = match toggle {
                Some((_, state)) => *state != Opening::Closed,
                None if all_since.is_some() || options.open_above.is_some() => {
                    rows.len() + waiting.len() < MOST_ROWS
                }
                None => open_at_first.contains(&id),
            };
            let open =
                is_wanted && node.has_children && options.max_depth.is_none_or(|most| node.depth + 1 < most);
            if open {
                let parent_row = Some(rows.len() as u32);
                waiting.extend(listed_children(tree, Some(id)).map(|node| Waiting {
                    node,
                    parent_row,
                    all_since,
                }));
            }
            rows.push(OutlineRow {
                node: id,
                parent_row,
                open,
            });
        }
        Self { rows }
    }
}

/// The children of `parent`, heaviest first; in a comparison, the largest real change first.
fn ranked_children(
    tree: &mut CallTree,
    measurement: &Measurement,
    noise: &Noise,
    parent: Option<TreeNodeId>,
) -> Vec<TreeNodeId> {
    let mut children: Vec<_> = tree.children(measurement, parent, 0.0).collect();
    if measurement.sides.is_comparison() {
        children.sort_by_cached_key(|&child| {
            let total = &tree.nodes[child].total;
            Reverse((noise.is_real(total), measurement.sides.magnitude(total)))
        });
    }
    children
}

fn hottest_path(tree: &mut CallTree, measurement: &Measurement, noise: &Noise) -> HashSet<TreeNodeId> {
    let mut path = HashSet::new();
    let mut last = None;
    while let Some(&node) = ranked_children(tree, measurement, noise, last).first()
        && (last.is_none() || tree.nodes[node].width >= HOT)
    {
        path.insert(node);
        last = Some(node);
    }
    path
}

//! A prefix tree in one column. Parents precede their children, so nothing that walks it recurses.

use std::hash::Hash;

use serde::{Deserialize, Serialize};

use super::column::{Column, Id, Lookup};

/// A node of a [`Tree`], which stands for the path from its root down to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Node<I, T> {
    /// The node above, whose id is always lower than this one's; `None` for a root.
    pub parent: Option<I>,
    /// What this node adds to its parent's path, such as a frame.
    pub item: T,
}

/// A prefix tree of items `T`, which may have many roots. Its nodes have ids of type `I`.
pub type Tree<I, T> = Column<I, Node<I, T>>;

impl<I: Id, T: Copy> Tree<I, T> {
    /// The items from `node` up to its root.
    pub fn path_upward(&self, node: I) -> impl Iterator<Item = T> {
        std::iter::successors(Some(node), |&node| self[node].parent).map(|node| self[node].item)
    }

    /// Turns each node's own cost into the cost of its whole subtree.
    pub fn accumulate(&self, costs: &mut Column<I, i64>) {
        for (id, node) in self.iter().rev() {
            if let Some(parent) = node.parent {
                costs[parent] += costs[id];
            }
        }
    }
}

impl<I: Id> Lookup<I> {
    /// The lookup as [`Self::child`] would have left it after building `tree`.
    pub fn of_tree<T: Hash>(tree: &Tree<I, T>) -> Self {
        let mut lookup = Self::default();
        for (id, _) in tree.iter().filter(|(id, node)| *id != place_after(node.parent)) {
            lookup.insert(tree, id);
        }
        lookup
    }

    /// The child of `parent` that holds `item`, added if it is new.
    ///
    /// Most nodes are added right after their parent. Those are found by position and never enter the
    /// hash table, which halves the time to read deep stacks.
    #[inline]
    pub fn child<T: Hash + Eq>(&mut self, tree: &mut Tree<I, T>, parent: Option<I>, item: T) -> I {
        let node = Node { parent, item };
        let next = place_after(parent);
        match tree.get(next) {
            None => tree.push(node),
            Some(first_child) if *first_child == node => next,
            Some(_) => self.intern(tree, node),
        }
    }
}

#[inline]
fn place_after<I: Id>(parent: Option<I>) -> I {
    I::new(parent.map_or(0, |parent| parent.index() + 1))
}

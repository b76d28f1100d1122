//! Stacks as one tree in preorder, so that a subtree is a range. It has no costs.

use std::cell::OnceCell;
use std::rc::Rc;

use crate::analysis::pairing::function_index::PairedId;
use crate::profile::{Column, FrameId, Id, Tree, id};

id!(
    /// A node of a [`StackTree`]. Its descendants follow it at once.
    NodeId
);
id!(
    /// A [`Site`], which many nodes may share.
    SiteId
);

/// A place in a function: a frame that the runs of one side have in common.
pub struct Site {
    pub function: PairedId,
    /// The index of the first run that has the frame.
    pub run: usize,
    /// The frame in that run.
    pub frame: FrameId,
    pub inlined: bool,
    /// The frame lies in a piece that the compiler split off its function.
    pub is_piece: bool,
}

/// One stack: a site, under the stack that calls it.
#[derive(Clone, Copy)]
pub struct StackNode {
    /// The site's function, which most scans need and nothing else.
    pub function: PairedId,
    pub site: SiteId,
    pub parent: Option<NodeId>,
    /// The index after its last descendant.
    pub end: u32,
}

/// Stacks in preorder. Equal stacks may be several nodes, since filters do not merge them.
pub struct StackTree {
    pub nodes: Column<NodeId, StackNode>,
    pub sites: Rc<Column<SiteId, Site>>,
    by_function: OnceCell<ByFunction>,
}

/// All nodes sorted by function, and where those of each function end.
struct ByFunction {
    nodes: Vec<NodeId>,
    ends: Column<PairedId, u32>,
}

impl StackTree {
    /// Takes `nodes` that are in preorder, each of which ends right after itself so far.
    pub fn from_preorder(mut nodes: Column<NodeId, StackNode>, sites: Rc<Column<SiteId, Site>>) -> Self {
        for id in nodes.ids().rev() {
            if let StackNode {
                parent: Some(parent),
                end,
                ..
            } = nodes[id]
            {
                nodes[parent].end = nodes[parent].end.max(end);
            }
        }
        Self {
            nodes,
            sites,
            by_function: OnceCell::new(),
        }
    }

    /// Puts `tree` in preorder, and gives the node that each of its own has become.
    pub fn from_tree<I: Id>(
        tree: &Tree<I, SiteId>,
        sites: Rc<Column<SiteId, Site>>,
    ) -> (Self, Column<I, NodeId>) {
        let mut sizes = Column::<I, u32>::filled(1, tree.len());
        for (id, node) in tree.iter().rev() {
            if let Some(parent) = node.parent {
                sizes[parent] += sizes[id];
            }
        }
        let blank = StackNode {
            function: Id::new(0),
            site: Id::new(0),
            parent: None,
            end: 0,
        };
        let mut nodes = Column::filled(blank, tree.len());
        let mut places = Column::<I, NodeId>::from(Vec::with_capacity(tree.len()));
        // Once a node has its place, its size is not needed, and gives way to where its next child goes.
        let mut next_child = sizes;
        let mut next_root = 0;
        for (id, node) in tree.iter() {
            let size = next_child[id];
            let next = node
                .parent
                .map_or(&mut next_root, |parent| &mut next_child[parent]);
            let start = std::mem::replace(next, *next + size);
            next_child[id] = start + 1;
            let place = NodeId::new(start as usize);
            let parent = node.parent.map(|parent| places[parent]);
            nodes[place] = StackNode {
                function: sites[node.item].function,
                site: node.item,
                parent,
                end: start + size,
            };
            places.push(place);
        }
        (
            Self {
                nodes,
                sites,
                by_function: OnceCell::new(),
            },
            places,
        )
    }

    #[inline]
    pub fn site(&self, node: NodeId) -> &Site {
        &self.sites[self.nodes[node].site]
    }

    /// Whether `node` is no call of its own, but its parent going on in a piece such as `f.part.0`.
    #[inline]
    pub fn continues_parent(&self, node: NodeId) -> bool {
        let StackNode { function, parent, .. } = self.nodes[node];
        parent.is_some_and(|parent| {
            self.nodes[parent].function == function && self.site(node).is_piece && !self.site(parent).is_piece
        })
    }

    /// The node that made the call which `node` is part of.
    #[inline]
    pub fn caller(&self, node: NodeId) -> Option<NodeId> {
        let parent = self.nodes[node].parent?;
        if self.continues_parent(node) {
            self.nodes[parent].parent
        } else {
            Some(parent)
        }
    }

    /// `node`, its caller, and so on up to a root.
    pub fn calls_upward(&self, node: NodeId) -> impl Iterator<Item = NodeId> {
        std::iter::successors(Some(node), |&node| self.caller(node))
    }

    /// The children of `parent`, whether or not they have cost.
    pub fn children(&self, parent: NodeId) -> impl Iterator<Item = NodeId> {
        let within =
            move |index: usize| (index < self.nodes[parent].end as usize).then(|| NodeId::new(index));
        std::iter::successors(within(parent.index() + 1), move |&child| {
            within(self.nodes[child].end as usize)
        })
    }

    /// The nodes of `function`, in order. The first call sorts the nodes of all functions.
    pub fn nodes_of(&self, function: PairedId) -> &[NodeId] {
        let ByFunction { nodes, ends } = self.by_function.get_or_init(|| self.sorted_by_function());
        let Some(&end) = ends.get(function) else {
            return &[];
        };
        let start = ends.values()[..function.index()].last().copied().unwrap_or(0);
        &nodes[start as usize..end as usize]
    }

    fn sorted_by_function(&self) -> ByFunction {
        let mut next = Column::<PairedId, u32>::default();
        for node in self.nodes.values() {
            *next.reach(node.function) += 1;
        }
        let mut start = 0;
        for count in next.values_mut() {
            start += std::mem::replace(count, start);
        }
        let mut nodes = vec![NodeId::new(0); self.nodes.len()];
        for (id, node) in self.nodes.iter() {
            nodes[next[node.function] as usize] = id;
            next[node.function] += 1;
        }
        ByFunction { nodes, ends: next }
    }
}

//! V8's call tree. Nodes refer to each other by ids and come in any order, so they are linked only at the end.

use std::ops::Range;

use super::lines::LineTicks;
use crate::base::problem::{Problem, Result};
use crate::format::by_id::ById;
use crate::input::json::SAVE_AGAIN;
use crate::profile::{Builder, FrameId, StackId};

/// The nodes of one profile, or of one chunk of it.
#[derive(Default)]
pub struct CallTree {
    pub nodes: Vec<Node>,
    pub ids: Ids,
    /// Pairs of a node and the id of one of its children.
    pub children: Vec<(usize, i64)>,
    /// Pairs of a node and the id of its parent.
    pub parents: Vec<(usize, i64)>,
    /// The `positionTicks` of all nodes.
    pub lines: Vec<LineTicks>,
    /// The stack of each node as a caller, if it has been visited. The root's stack is empty.
    stacks: Vec<Option<Option<StackId>>>,
    /// The callers that wait for their stacks. It is a field so that its memory is reused.
    path: Vec<usize>,
}

/// A function, under the calls that led to it.
#[derive(Default)]
pub struct Node {
    pub parent: Option<usize>,
    /// The node's frame, which is `None` for the root.
    pub frame: Option<FrameId>,
    /// The node's `hitCount`, or in a heap profile its `selfSize`.
    pub hits: i64,
    /// The node's part of the tree's `lines`.
    pub lines: Range<u32>,
    pub costs: Costs,
}

/// What the samples on one node add up to.
#[derive(Clone, Copy, Default)]
pub struct Costs {
    pub samples: i64,
    pub microseconds: i64,
}

/// What is known of each of the file's ids.
pub type Ids = ById<Identified>;

/// The node that has an id, and what the samples with that id add up to.
#[derive(Clone, Copy, Default)]
pub struct Identified {
    pub node: Option<usize>,
    pub costs: Costs,
}

impl CallTree {
    /// Adds a node that has only an id, a frame and perhaps the id of a parent.
    pub fn add(&mut self, id: i64, frame: FrameId, parent: Option<i64>) {
        let index = self.nodes.len();
        self.ids.of(id).node = Some(index);
        self.parents.extend(parent.map(|parent| (index, parent)));
        self.nodes.push(Node {
            frame: Some(frame),
            ..Node::default()
        });
    }

    /// Adds the nodes of a later chunk, without their lines. Neither tree may be linked yet.
    pub fn append(&mut self, chunk: Self) -> Result<()> {
        let offset = self.nodes.len();
        let defined = chunk.ids.all().filter_map(|(id, known)| Some((id, known.node?)));
        for (id, node) in defined {
            if self.ids.of(id).node.replace(offset + node).is_some() {
                return Err(damaged("two nodes have one id".into()));
            }
        }
        let moved = |(node, id)| (offset + node, id);
        self.children.extend(chunk.children.into_iter().map(moved));
        self.parents.extend(chunk.parents.into_iter().map(moved));
        self.nodes.extend(chunk.nodes.into_iter().map(|node| Node {
            parent: node.parent.map(|parent| offset + parent),
            frame: node.frame,
            ..Node::default()
        }));
        Ok(())
    }

    /// Gives each node its parent, once all have been read.
    pub fn link(&mut self) -> Result<()> {
        for (parent, child) in std::mem::take(&mut self.children) {
            let child = self.index(child)?;
            self.adopt(parent, child)?;
        }
        for (child, parent) in std::mem::take(&mut self.parents) {
            let parent = self.index(parent)?;
            self.adopt(parent, child)?;
        }
        Ok(())
    }

    /// The index of the node with this id.
    pub fn index(&mut self, id: i64) -> Result<usize> {
        self.ids
            .of(id)
            .node
            .ok_or_else(|| damaged(format!("node {id} is used but not defined")))
    }

    fn adopt(&mut self, parent: usize, child: usize) -> Result<()> {
        match self.nodes[child].parent.replace(parent) {
            Some(other) if other != parent => Err(damaged("a node has two parents".into())),
            _ => Ok(()),
        }
    }

    /// The stack of the callers of the node at `index`. The tree must be linked.
    #[inline]
    pub fn caller_of(&mut self, index: usize, builder: &mut Builder) -> Result<Option<StackId>> {
        let Self {
            nodes, stacks, path, ..
        } = self;
        stacks.resize(nodes.len(), None);
        let upward = std::iter::successors(nodes[index].parent, |&index| nodes[index].parent);
        path.extend(
            upward
                .take_while(|&index| stacks[index].is_none())
                .take(nodes.len() + 1),
        );
        if path.len() > nodes.len() {
            return Err(damaged("a node is its own ancestor".into()));
        }
        while let Some(index) = path.pop() {
            let Node { parent, frame, .. } = nodes[index];
            let caller = parent.and_then(|parent| stacks[parent].flatten());
            stacks[index] = Some(frame.map(|frame| builder.push(caller, frame)).or(caller));
        }
        Ok(nodes[index].parent.and_then(|parent| stacks[parent].flatten()))
    }
}

fn damaged(what: String) -> Problem {
    Problem::new(format!("the call tree is damaged: {what}")).remedy(SAVE_AGAIN)
}

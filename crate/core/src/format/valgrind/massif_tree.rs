//! The tree of one of Massif's snapshots. A node's children are its callers.

use std::collections::BTreeMap;

use super::printed::{self, Printed};
use crate::base::bytes::decimal;
use crate::base::limits;
use crate::base::problem::{Problem, Result};
use crate::profile::{Builder, ContextId, SampleId};

/// The bytes that each sample holds in one snapshot.
pub type Sizes = BTreeMap<SampleId, i64>;

/// One line of a tree: `nCHILDREN: BYTES TEXT`.
pub struct NodeLine<'a> {
    children: u64,
    pub bytes: i64,
    pub text: &'a [u8],
}

impl<'a> NodeLine<'a> {
    /// The node that `line` is, if it is one.
    pub fn parse(line: &'a [u8]) -> Option<Self> {
        let mut words = line.strip_prefix(b"n")?.splitn(3, |&byte| byte == b' ');
        Some(Self {
            children: decimal(words.next()?.strip_suffix(b":")?)?,
            bytes: decimal(words.next()?)?.try_into().ok()?,
            text: words.next().unwrap_or_default(),
        })
    }
}

/// A node whose children are still to come.
struct Open {
    /// The root has no frame.
    frame: Option<Printed>,
    children_left: u64,
    /// Its bytes less those of its children so far.
    rest: i64,
}

/// Reads trees, one node at a time.
#[derive(Default)]
pub struct Tree {
    /// The path from the root to the last node. It is empty between two trees.
    path: Vec<Open>,
    /// What the nodes that have ended hold.
    pub sizes: Sizes,
    /// The frames of all stacks so far. A path is spelled out anew for each node that holds anything.
    unfolded: u64,
    /// About how long the lines of all nodes so far are.
    bytes: u64,
}

impl Tree {
    /// Whether some node still lacks children.
    pub fn is_open(&self) -> bool {
        !self.path.is_empty()
    }

    /// Adds the next node, which is a root unless the tree is open.
    pub fn add(&mut self, node: &NodeLine, builder: &mut Builder) -> Result<()> {
        self.bytes += node.text.len() as u64;
        let mut frame = None;
        if let Some(parent) = self.path.last_mut() {
            parent.children_left -= 1;
            parent.rest -= node.bytes;
            if parent.rest < 0 {
                return Err(
                    Problem::new("the callers of a node hold more than the node itself")
                        .remedy("The file has been edited or damaged: record it again."),
                );
            }
            let is_remainder = node.text.starts_with(b"in ");
            frame = Some(Printed::read(
                if is_remainder {
                    b"[below threshold]"
                } else {
                    node.text
                },
                builder,
            ));
        }
        limits::check_depth(self.path.len())?;
        self.path.push(Open {
            frame,
            children_left: node.children,
            rest: node.bytes,
        });
        while let Some(&Open {
            children_left: 0,
            rest,
            ..
        }) = self.path.last()
        {
            if rest > 0 {
                self.unfolded += self.path.len() as u64;
                limits::check_unfolded(self.unfolded, self.bytes)?;
                let stack =
                    printed::stack(builder, &mut self.path.iter().rev().filter_map(|open| open.frame));
                *self
                    .sizes
                    .entry(builder.sample(stack, ContextId::NONE))
                    .or_default() += rest;
            }
            self.path.pop();
        }
        Ok(())
    }
}

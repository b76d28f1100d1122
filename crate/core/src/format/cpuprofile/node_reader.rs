//! Reads the nodes of V8's call tree.

use hashbrown::HashMap;

use super::call_frame::CallFrame;
use super::lines::LineTicks;
use super::tree::{CallTree, Node};
use crate::base::problem::Result;
use crate::input::json::Json;
use crate::profile::{Builder, FrameId};

/// Frames by the text of their `callFrame`. A function has many nodes, and most of a file is this text.
type Frames = HashMap<Box<[u8]>, Option<FrameId>>;

/// What is kept from one node to the next.
#[derive(Default)]
pub struct NodeReader {
    frames: Frames,
    /// The nodes that are being read, outermost first. It is a field so that its memory is reused.
    path: Vec<Open>,
}

/// A node whose object has not ended yet.
struct Open {
    index: usize,
    /// The node's frame, where it has the members of a `callFrame` as its own, as in older files.
    own_frame: Option<CallFrame>,
    in_children: bool,
}

impl NodeReader {
    /// Reads one node, and those that the older format nests in it.
    pub fn read(&mut self, json: &mut Json, tree: &mut CallTree, builder: &mut Builder) -> Result<()> {
        let Self { frames, path } = self;
        path.clear();
        path.push(open_node(json, tree, None)?);
        while let Some(node) = path.last_mut() {
            if node.in_children {
                node.in_children = json.next_item()?;
                if node.in_children && json.peek()? == b'{' {
                    let child = open_node(json, tree, Some(node.index))?;
                    // The root is no frame.
                    crate::base::limits::check_depth(path.len())?;
                    path.push(child);
                } else if node.in_children {
                    tree.children.push((node.index, json.integer()?));
                }
            } else if let Some(key) = json.next_key()? {
                read_member(json, key.bytes(), node, tree, frames, builder)?;
            } else {
                if let Some(frame) = &node.own_frame {
                    tree.nodes[node.index].frame = frame.intern(builder);
                }
                path.pop();
            }
        }
        Ok(())
    }
}

fn open_node(json: &mut Json, tree: &mut CallTree, parent: Option<usize>) -> Result<Open> {
    json.object()?;
    tree.nodes.push(Node {
        parent,
        ..Node::default()
    });
    Ok(Open {
        index: tree.nodes.len() - 1,
        own_frame: None,
        in_children: false,
    })
}

fn read_member(
    json: &mut Json,
    key: &[u8],
    node: &mut Open,
    tree: &mut CallTree,
    frames: &mut Frames,
    builder: &mut Builder,
) -> Result<()> {
    match key {
        _ if json.peek()? == b'n' => json.skip()?,
        b"id" => {
            let id = json.integer()?;
            if tree.ids.of(id).node.replace(node.index).is_some() {
                return Err(json.problem(format!("two nodes have the id {id}")));
            }
        }
        b"callFrame" => {
            tree.nodes[node.index].frame = json.remembered(frames, |json| {
                let mut frame = CallFrame::UNKNOWN;
                json.each_member(|json, key| frame.read_member(json, key, builder))?;
                Ok(frame.intern(builder))
            })?;
        }
        b"hitCount" | b"selfSize" => tree.nodes[node.index].hits = json.integer()?,
        b"positionTicks" => {
            let start = tree.lines.len() as u32;
            json.each_item(|json| LineTicks::read(json).map(|line| tree.lines.push(line)))?;
            tree.nodes[node.index].lines = start..tree.lines.len() as u32;
        }
        b"parent" => tree.parents.push((node.index, json.integer()?)),
        b"children" => {
            json.array()?;
            node.in_children = true;
        }
        b"functionName" | b"url" | b"lineNumber" | b"columnNumber" => {
            node.own_frame
                .get_or_insert(CallFrame::UNKNOWN)
                .read_member(json, key, builder)?;
        }
        _ => json.skip()?,
    }
    Ok(())
}

//! V8's `.cpuprofile`, from Chrome and Node: a call tree, and the node of each sample.
//!
//! It has one thread. Its lines are those on which functions begin, not those that were running.

use hashbrown::HashMap;

use super::{Input, no_samples};
use crate::base::path::base_name;
use crate::base::problem::{Problem, Result};
use crate::format::Detection;
use crate::input::Head;
use crate::input::json::{self, Json, SAVE_AGAIN};
use crate::profile::{Builder, ContextId, Frame, FrameId, Function, Metric, Profile, StackId, StringId};

/// Judges whether `head` starts a V8 CPU profile.
pub fn detect(head: &Head) -> Detection {
    // A sampled heap profile has the same tree, with sizes in it.
    let is_possible = head.has_json_key(&["nodes", "head", "profile"])
        && head.contains("\"functionName\"")
        && !head.contains("\"selfSize\"");
    Detection::of(is_possible, || {
        head.has_json_key(&["nodes"]) && head.contains("\"callFrame\"")
    })
}

/// Reads a V8 CPU profile, or several that were joined into one file.
pub fn read(input: &mut Input) -> Result<Profile> {
    let mut builder = Builder::with_metrics([Metric::samples()])?;
    json::for_each_document(&mut input.stream, &mut builder, |json, builder| {
        let mut document = Document::default();
        json.each_member(|json, key| match key {
            // As the DevTools protocol answers `Profiler.stop`.
            b"profile" => json.each_member(|json, key| document.read_member(json, key, builder)),
            _ => document.read_member(json, key, builder),
        })?;
        document.add_to(builder)
    })?;
    if builder.profile.samples.is_empty() {
        return Err(no_samples());
    }
    builder.finish()
}

/// One profile of the file. The members of an object come in any order, so nodes are linked only at the end.
#[derive(Default)]
struct Document {
    nodes: Vec<Node>,
    ids: Ids,
    /// The frames so far, by the text of their `callFrame`. A function has many nodes, and most of a file is
    /// this text.
    frames: HashMap<Box<[u8]>, Option<FrameId>>,
    /// Pairs of a node and the id of one of its children.
    children: Vec<(usize, i64)>,
    /// Pairs of a node and the id of its parent.
    parents: Vec<(usize, i64)>,
    has_samples: bool,
    start_microseconds: Option<i128>,
    end_microseconds: Option<i128>,
}

#[derive(Default)]
struct Node {
    parent: Option<usize>,
    /// The node's frame, which is `None` for the root.
    frame: Option<FrameId>,
    samples: i64,
}

/// What is known of each of the file's ids. V8 counts them from 1, so few need the hash table.
#[derive(Default)]
struct Ids {
    low: Vec<Identified>,
    others: HashMap<i64, Identified>,
    uses: usize,
}

#[derive(Clone, Copy, Default)]
struct Identified {
    node: Option<usize>,
    samples: i64,
}

impl Ids {
    #[inline]
    fn of(&mut self, id: i64) -> &mut Identified {
        self.uses = self.uses.saturating_add(1);
        match usize::try_from(id) {
            Ok(id) if id < self.uses.saturating_add(256) && !self.others.contains_key(&(id as i64)) => {
                if id >= self.low.len() {
                    self.low.resize(id + 1, Identified::default());
                }
                &mut self.low[id]
            }
            _ => self.others.entry(id).or_default(),
        }
    }

    fn all(&self) -> impl Iterator<Item = (i64, Identified)> {
        (0..)
            .zip(self.low.iter().copied())
            .chain(self.others.iter().map(|(&id, &known)| (id, known)))
    }
}

/// A node whose object has not ended yet.
struct Open {
    index: usize,
    /// The node's frame, where it has the members of a `callFrame` as its own, as in older files.
    own_frame: Option<CallFrame>,
    in_children: bool,
}

struct CallFrame {
    name: StringId,
    url: StringId,
    /// The line on which the function begins, counted from 0.
    line: i64,
}

impl Document {
    fn read_member(&mut self, json: &mut Json, key: &[u8], builder: &mut Builder) -> Result<()> {
        let mut path = Vec::new();
        match key {
            b"nodes" => json.each_of_many(|json| self.read_tree(json, &mut path, builder))?,
            b"head" => {
                self.read_tree(json, &mut path, builder)?;
                // The format that has a head gives its times in seconds, if at all.
                self.start_microseconds = Some(i128::MAX);
            }
            b"samples" => {
                self.has_samples = true;
                json.each_of_many(|json| json.integer().map(|id| self.ids.of(id).samples += 1))?;
            }
            b"startTime" => {
                self.start_microseconds.get_or_insert(json.decimal()?.whole());
            }
            b"endTime" => self.end_microseconds = Some(json.decimal()?.whole()),
            _ => json.skip()?,
        }
        Ok(())
    }

    /// Reads one node, and those that the older format nests in it.
    fn read_tree(&mut self, json: &mut Json, path: &mut Vec<Open>, builder: &mut Builder) -> Result<()> {
        path.push(self.open_node(json, None)?);
        while let Some(node) = path.last_mut() {
            if node.in_children {
                node.in_children = json.next_item()?;
                if node.in_children && json.peek()? == b'{' {
                    let child = self.open_node(json, Some(node.index))?;
                    // The root is no frame.
                    crate::base::limits::check_depth(path.len())?;
                    path.push(child);
                } else if node.in_children {
                    self.children.push((node.index, json.integer()?));
                }
            } else if let Some(key) = json.next_key()? {
                self.read_node_member(json, key.bytes(), node, builder)?;
            } else {
                if let Some(frame) = &node.own_frame {
                    self.nodes[node.index].frame = frame.intern(builder);
                }
                path.pop();
            }
        }
        Ok(())
    }

    fn open_node(&mut self, json: &mut Json, parent: Option<usize>) -> Result<Open> {
        json.object()?;
        self.nodes.push(Node {
            parent,
            ..Node::default()
        });
        Ok(Open {
            index: self.nodes.len() - 1,
            own_frame: None,
            in_children: false,
        })
    }

    fn read_node_member(
        &mut self,
        json: &mut Json,
        key: &[u8],
        node: &mut Open,
        builder: &mut Builder,
    ) -> Result<()> {
        match key {
            _ if json.peek()? == b'n' => json.skip()?,
            b"id" => {
                let id = json.integer()?;
                if self.ids.of(id).node.replace(node.index).is_some() {
                    return Err(json.problem(format!("two nodes have the id {id}")));
                }
            }
            b"callFrame" => {
                self.nodes[node.index].frame = json.remembered(&mut self.frames, |json| {
                    let mut frame = CallFrame::UNKNOWN;
                    json.each_member(|json, key| frame.read_member(json, key, builder))?;
                    Ok(frame.intern(builder))
                })?;
            }
            b"hitCount" => self.nodes[node.index].samples = json.integer()?,
            b"parent" => self.parents.push((node.index, json.integer()?)),
            b"children" => {
                json.array()?;
                node.in_children = true;
            }
            b"functionName" | b"url" | b"lineNumber" => {
                node.own_frame
                    .get_or_insert(CallFrame::UNKNOWN)
                    .read_member(json, key, builder)?;
            }
            _ => json.skip()?,
        }
        Ok(())
    }

    fn index(&mut self, id: i64) -> Result<usize> {
        self.ids
            .of(id)
            .node
            .ok_or_else(|| damaged(format!("node {id} is used but not defined")))
    }

    fn link(&mut self, parent: usize, child: usize) -> Result<()> {
        match self.nodes[child].parent.replace(parent) {
            Some(other) if other != parent => Err(damaged("a node has two parents".into())),
            _ => Ok(()),
        }
    }

    fn add_to(mut self, builder: &mut Builder) -> Result<()> {
        for (parent, child) in std::mem::take(&mut self.children) {
            let child = self.index(child)?;
            self.link(parent, child)?;
        }
        for (child, parent) in std::mem::take(&mut self.parents) {
            let parent = self.index(parent)?;
            self.link(parent, child)?;
        }
        let undefined = self
            .ids
            .all()
            .filter(|(_, known)| known.node.is_none() && known.samples > 0);
        if let Some(id) = undefined.map(|(id, _)| id).min() {
            self.index(id)?;
        }
        if self.has_samples {
            self.nodes.iter_mut().for_each(|node| node.samples = 0);
            for (_, known) in self.ids.all() {
                known
                    .node
                    .inspect(|&node| self.nodes[node].samples = known.samples);
            }
        }
        // The outer `Option` says whether a node has been visited; the root's stack is empty.
        let mut stacks: Vec<Option<Option<StackId>>> = vec![None; self.nodes.len()];
        let mut path = Vec::new();
        for (index, node) in self.nodes.iter().enumerate().filter(|(_, node)| node.samples > 0) {
            let upward = std::iter::successors(Some(index), |&index| self.nodes[index].parent);
            path.extend(
                upward
                    .take_while(|&index| stacks[index].is_none())
                    .take(self.nodes.len() + 1),
            );
            if path.len() > self.nodes.len() {
                return Err(damaged("a node is its own ancestor".into()));
            }
            while let Some(index) = path.pop() {
                let Node { parent, frame, .. } = self.nodes[index];
                let caller = parent.and_then(|parent| stacks[parent].flatten());
                stacks[index] = Some(frame.map(|frame| builder.push(caller, frame)).or(caller));
            }
            if let Some(stack) = stacks[index].flatten() {
                builder.add_sample(stack, ContextId::NONE, &[node.samples])?;
            }
        }
        let times = self.start_microseconds.zip(self.end_microseconds);
        if let Some(duration) = times.and_then(|(start, end)| u64::try_from(end.checked_sub(start)?).ok()) {
            let sum = builder.profile.header.duration_nanoseconds.get_or_insert(0);
            *sum = sum.saturating_add(duration.saturating_mul(1000));
        }
        Ok(())
    }
}

impl CallFrame {
    const UNKNOWN: Self = Self {
        name: StringId::EMPTY,
        url: StringId::EMPTY,
        line: -1,
    };

    fn read_member(&mut self, json: &mut Json, key: &[u8], builder: &mut Builder) -> Result<()> {
        match key {
            b"functionName" => self.name = builder.text(json.string()?),
            b"url" => self.url = builder.text(path_of(json.string()?)),
            b"lineNumber" => self.line = json.integer()?,
            _ => json.skip()?,
        }
        Ok(())
    }

    fn intern(&self, builder: &mut Builder) -> Option<FrameId> {
        let strings = &builder.profile.strings;
        let line = self.line.saturating_add(1);
        let name = match (&strings[self.name], &strings[self.url]) {
            ("(root)", "") => return None,
            ("", "") => builder.string("(anonymous)"),
            ("", url) => builder.string(&format!("(anonymous {}:{line})", base_name(url))),
            _ => self.name,
        };
        let function = builder.function(Function {
            file: self.url,
            ..Function::named(name)
        });
        Some(builder.frame(Frame {
            file: self.url,
            line: line.try_into().unwrap_or(0),
            ..Frame::of(function)
        }))
    }
}

/// The path in a `file:` URL. Node gives local files as URLs; as paths they match the sources that are
/// dropped.
fn path_of(url: &[u8]) -> &[u8] {
    url.strip_prefix(b"file://").unwrap_or(url)
}

fn damaged(what: String) -> Problem {
    Problem::new(format!("the call tree is damaged: {what}")).remedy(SAVE_AGAIN)
}

#[cfg(test)]
mod tests {
    use crate::format::testing::{assert_reads, leaf_place, read_text, try_read};

    /// Expands `text` to JSON: `'` stands for `"`, and `F` for a frame's name.
    fn json(text: &str) -> String {
        text.replace("F:", "'functionName':").replace('\'', "\"")
    }

    const NODES: &str = "'nodes':[{'id':1,'callFrame':{F:'(root)'},'children':[7]},{'id':9000,'parent':1,'callFrame':{F:'a'}},
        {'id':7,'callFrame':{F:'a'},'hitCount':5},{'id':3,'parent':7,'callFrame':{F:'b\\u00e9\\ud83d\\udd25'}}]";

    #[test]
    fn samples_count_on_their_nodes() {
        for (case, text, stacks) in [
            (
                "the list counts, and the root is idle",
                format!("{{'samples':[3,7,3,1],{NODES}}}"),
                vec!["a 1", "a;bé🔥 2"],
            ),
            (
                "ids may be far apart",
                format!("{{{NODES},'samples':[9000,7,9000]}}"),
                vec!["a 3"],
            ),
            (
                "hits count where there is no list",
                format!("{{{NODES}}}"),
                vec!["a 5"],
            ),
            (
                "the protocol's answer is unwrapped",
                format!("{{'profile':{{{NODES}}}}}"),
                vec!["a 5"],
            ),
            (
                "joined files add up",
                format!("{{{NODES}}}\n{{{NODES}}}"),
                vec!["a 10"],
            ),
            (
                "older files nest their nodes",
                "{'head':{'children':[{'children':[{F:'','hitCount':2}],F:'a'}],F:'(root)'}}".into(),
                vec!["a;(anonymous) 2"],
            ),
        ] {
            assert_reads(case, json(&text), &stacks, "");
        }
    }

    #[test]
    fn an_anonymous_function_is_named_by_its_place() {
        let profile = read_text(&json(
            "{'head':{F:'','url':'file:///src/a.js','lineNumber':4,'hitCount':1}}",
        ));
        assert_eq!(leaf_place(&profile), "(anonymous a.js:5) at /src/a.js:5 in ");
    }

    #[test]
    fn nesting_does_not_use_the_call_stack() {
        let text = format!(
            "{{'head':{}{{F:'b','hitCount':1}}{}}}",
            "{F:'a','children':[".repeat(50_000),
            "]}".repeat(50_000)
        );
        assert_eq!(read_text(&json(&text)).stacks.len(), 50_001);
    }

    #[test]
    fn damage_is_named() {
        for (text, cause) in [
            (
                format!("{{{NODES},'samples':[9]}}"),
                "node 9 is used but not defined",
            ),
            (format!("{{{NODES},'samples':[]}}"), "no samples"),
            (format!("{{{NODES},'samples':[3,7"), "truncated"),
            (format!("{{{NODES},'samples':[3 7]}}"), "expected a comma"),
            (
                "{'nodes':[{'id':1,'parent':1,F:'a','hitCount':1}]}".into(),
                "its own ancestor",
            ),
        ] {
            let error = try_read(json(&text)).unwrap_err().to_string();
            assert!(error.contains(cause), "{error}");
        }
    }
}

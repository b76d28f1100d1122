//! One profile of a file: its tree of nodes, and the costs of each.

use std::ops::Range;

use hashbrown::HashMap;

use super::call_frame::CallFrame;
use super::clock::Clock;
use super::lines::{self, LineTicks};
use super::order::{Order, Share};
use super::times::Times;
use crate::base::file::File;
use crate::base::problem::{Problem, Result};
use crate::input::backlog::Backlog;
use crate::input::json::{Json, SAVE_AGAIN};
use crate::profile::{Builder, Frame, FrameId, StackId, StringId};

/// One profile of the file. The members of an object come in any order, so nodes are linked only at the end.
#[derive(Default)]
pub struct Document<'a> {
    /// The file that is being read, if it can be read again.
    file: Option<&'a File>,
    nodes: Vec<Node>,
    ids: Ids,
    /// The frames so far, by the text of their `callFrame`. A function has many nodes, and most of a file is
    /// this text.
    frames: HashMap<Box<[u8]>, Option<FrameId>>,
    /// Pairs of a node and the id of one of its children.
    children: Vec<(usize, i64)>,
    /// Pairs of a node and the id of its parent.
    parents: Vec<(usize, i64)>,
    /// The `positionTicks` of all nodes.
    lines: Vec<LineTicks>,
    /// The length of `samples`, once that has been read.
    samples: Option<u64>,
    /// The length of `timeDeltas`, once that has been read.
    deltas: Option<u64>,
    /// Whichever of those two lists came first, while it waits for the other.
    waiting: Option<Backlog<'a>>,
    clock: Clock,
    /// There is none unless times are wanted.
    order: Option<Order>,
    start_microseconds: Option<i128>,
    end_microseconds: Option<i128>,
}

#[derive(Default)]
struct Node {
    parent: Option<usize>,
    /// The node's frame, which is `None` for the root.
    frame: Option<FrameId>,
    /// The node's `hitCount`.
    hits: i64,
    /// The node's part of the document's `lines`.
    lines: Range<u32>,
    costs: Costs,
}

/// What the samples on one node add up to.
#[derive(Clone, Copy, Default)]
struct Costs {
    samples: i64,
    microseconds: i64,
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
    costs: Costs,
}

impl Ids {
    #[inline(always)]
    fn of(&mut self, id: i64) -> &mut Identified {
        self.uses = self.uses.saturating_add(1);
        match usize::try_from(id) {
            Ok(id) if id < self.low.len() && self.others.is_empty() => &mut self.low[id],
            _ => self.of_any(id),
        }
    }

    fn of_any(&mut self, id: i64) -> &mut Identified {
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

impl<'a> Document<'a> {
    pub fn new(file: Option<&'a File>, keeps_times: bool) -> Self {
        Self {
            file,
            order: keeps_times.then(Order::default),
            ..Self::default()
        }
    }

    pub fn read_member(&mut self, json: &mut Json, key: &[u8], builder: &mut Builder) -> Result<()> {
        let mut path = Vec::new();
        match key {
            b"nodes" => json.each_of_many(|json| self.read_tree(json, &mut path, builder))?,
            b"head" => {
                self.read_tree(json, &mut path, builder)?;
                // The format that has a head gives its times in seconds, if at all.
                self.start_microseconds = Some(i128::MAX);
            }
            b"samples" if self.samples.is_none() => self.read_samples(json)?,
            b"timeDeltas" if self.deltas.is_none() => self.read_deltas(json)?,
            b"samples" | b"timeDeltas" => {
                return Err(json.problem("a profile has two lists of samples or of times"));
            }
            b"startTime" => {
                self.start_microseconds.get_or_insert(json.decimal()?.whole());
            }
            b"endTime" => self.end_microseconds = Some(json.decimal()?.whole()),
            _ => json.skip()?,
        }
        Ok(())
    }

    fn read_samples(&mut self, json: &mut Json) -> Result<()> {
        let Some(deltas) = self.waiting.take() else {
            let ids = Backlog::read(json, self.file, |json| {
                let id = json.integer()?;
                self.ids.of(id).costs.samples += 1;
                Ok(id.into())
            })?;
            self.samples = Some(ids.length);
            self.waiting = Some(ids);
            return Ok(());
        };
        let mut deltas = deltas.replay();
        let mut count = 0;
        json.each_of_many(|json| {
            let id = json.integer()?;
            self.ids.of(id).costs.samples += 1;
            count += 1;
            let delta = deltas.next(|json| json.rounded_integer().map(i128::from))?;
            delta.map_or(Ok(()), |delta| self.add_time(id, delta as i64))
        })?;
        self.samples = Some(count);
        Ok(())
    }

    fn read_deltas(&mut self, json: &mut Json) -> Result<()> {
        let Some(ids) = self.waiting.take() else {
            let deltas = Backlog::read(json, self.file, |json| json.rounded_integer().map(i128::from))?;
            self.deltas = Some(deltas.length);
            self.waiting = Some(deltas);
            return Ok(());
        };
        let mut ids = ids.replay();
        let mut count = 0;
        json.each_of_many(|json| {
            let delta = json.rounded_integer()?;
            count += 1;
            let id = ids.next(|json| json.integer().map(i128::from))?;
            id.map_or(Ok(()), |id| self.add_time(id as i64, delta))
        })?;
        self.deltas = Some(count);
        Ok(())
    }

    #[inline]
    fn add_time(&mut self, id: i64, delta: i64) -> Result<()> {
        if let Some(order) = &mut self.order {
            order.push(id, delta);
        }
        let sum = &mut self.ids.of(id).costs.microseconds;
        *sum = sum
            .checked_add(self.clock.advance(delta))
            .ok_or_else(Problem::overflow)?;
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
            b"hitCount" => self.nodes[node.index].hits = json.integer()?,
            b"positionTicks" => {
                let start = self.lines.len() as u32;
                json.each_item(|json| LineTicks::read(json).map(|line| self.lines.push(line)))?;
                self.nodes[node.index].lines = start..self.lines.len() as u32;
            }
            b"parent" => self.parents.push((node.index, json.integer()?)),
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

    /// Adds the samples to `builder`, and their time to `times`.
    pub fn add_to(mut self, builder: &mut Builder, times: &mut Times) -> Result<()> {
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
            .filter(|(_, known)| known.node.is_none() && known.costs.samples > 0);
        if let Some(id) = undefined.map(|(id, _)| id).min() {
            self.index(id)?;
        }
        if self.samples.is_some() {
            for (_, known) in self.ids.all() {
                known.node.inspect(|&node| self.nodes[node].costs = known.costs);
            }
        } else {
            self.nodes
                .iter_mut()
                .for_each(|node| node.costs.samples = node.hits);
        }
        let timed = self
            .order
            .take()
            .map(|order| (order, std::mem::take(&mut self.ids)));
        self.ids = Ids::default();
        let mut shares = Vec::new();
        // For each node, its part of `shares`. Only a timeline needs them.
        let mut shares_of = vec![0..0; if timed.is_some() { self.nodes.len() } else { 0 }];
        // The stack of each node as a caller, if it has been visited. The root's stack is empty.
        let mut stacks: Vec<Option<Option<StackId>>> = vec![None; self.nodes.len()];
        let mut path = Vec::new();
        for (place, node) in self
            .nodes
            .iter()
            .enumerate()
            .filter(|(_, node)| node.costs.samples > 0)
        {
            let upward = std::iter::successors(node.parent, |&index| self.nodes[index].parent);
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
            let caller = node.parent.and_then(|parent| stacks[parent].flatten());
            let first = shares.len();
            let mut samples_so_far = 0;
            self.divide_own_costs(node, caller, builder, |builder, stack, left| {
                let sample = times.add_sample(builder, stack, left)?;
                samples_so_far += left[0];
                shares.extend(timed.is_some().then_some(Share {
                    sample,
                    samples_so_far,
                    left,
                }));
                Ok(())
            })?;
            if let Some(own) = shares_of.get_mut(place) {
                *own = first..shares.len();
            }
        }
        if let Some((order, mut ids)) = timed {
            let start = self.start_microseconds.unwrap_or(0);
            let of_id = |id| ids.of(id).node.map_or(0..0, |node| shares_of[node].clone());
            order.add_to(&mut builder.profile.timeline, start, &mut shares, of_id);
        }
        times.were_given |= self.deltas.is_some_and(|deltas| deltas > 0);
        times.are_incomplete |= self.samples.is_none() || self.samples != self.deltas;
        let period = self.clock.period_nanoseconds();
        times
            .periods
            .extend(period.filter(|period| times.periods.last() != Some(period)));
        let times = self.start_microseconds.zip(self.end_microseconds);
        if let Some(duration) = times.and_then(|(start, end)| u64::try_from(end.checked_sub(start)?).ok()) {
            let sum = builder.profile.header.duration_nanoseconds.get_or_insert(0);
            *sum = sum.saturating_add(duration.saturating_mul(1000));
        }
        Ok(())
    }

    /// Tells `each` the samples and the nanoseconds of every line of `node`, whose callers are the stack `caller`.
    fn divide_own_costs(
        &self,
        node: &Node,
        caller: Option<StackId>,
        builder: &mut Builder,
        mut each: impl FnMut(&mut Builder, StackId, [i64; 2]) -> Result<()>,
    ) -> Result<()> {
        let samples = node.costs.samples;
        let nanoseconds = node
            .costs
            .microseconds
            .checked_mul(1000)
            .ok_or_else(Problem::overflow)?;
        let Some(first_line) = node.frame else {
            return caller.map_or(Ok(()), |stack| each(builder, stack, [samples, nanoseconds]));
        };
        let frame = builder.profile.frames[first_line];
        let lines = &self.lines[node.lines.start as usize..node.lines.end as usize];
        // The ticks of a builtin, which has no file, are on the lines of its caller.
        if frame.file == StringId::EMPTY || lines.iter().all(|line| line.ticks == 0) {
            let stack = builder.push(caller, first_line);
            return each(builder, stack, [samples, nanoseconds]);
        }
        let lines = lines::with_rest(lines, node.hits);
        let parts = lines::divide(samples, lines.clone()).zip(lines::divide(nanoseconds, lines.clone()));
        for (LineTicks { line, .. }, (samples, nanoseconds)) in lines.zip(parts) {
            let frame = builder.frame(Frame { line, ..frame });
            let stack = builder.push(caller, frame);
            each(builder, stack, [samples, nanoseconds])?;
        }
        Ok(())
    }
}

fn damaged(what: String) -> Problem {
    Problem::new(format!("the call tree is damaged: {what}")).remedy(SAVE_AGAIN)
}

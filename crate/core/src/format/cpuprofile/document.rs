//! One profile of a file: its lists of samples and times, and the costs that they give each node.

use super::clock::Clock;
use super::lines::{self, LineTicks};
use super::node_reader::NodeReader;
use super::order::{Order, Share};
use super::times::Times;
use super::tree::{CallTree, Ids, Node};
use crate::base::file::File;
use crate::base::problem::{Problem, Result};
use crate::input::backlog::Backlog;
use crate::input::json::Json;
use crate::profile::{Builder, Frame, StackId, StringId};

/// One profile of the file. The members of an object come in any order, so nodes are linked only at the end.
#[derive(Default)]
pub struct Document<'a> {
    /// The file that is being read, if it can be read again.
    file: Option<&'a File>,
    tree: CallTree,
    node_reader: NodeReader,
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

impl<'a> Document<'a> {
    pub fn new(file: Option<&'a File>, keeps_times: bool) -> Self {
        Self {
            file,
            order: keeps_times.then(Order::default),
            ..Self::default()
        }
    }

    pub fn read_member(&mut self, json: &mut Json, key: &[u8], builder: &mut Builder) -> Result<()> {
        match key {
            b"nodes" => json.each_of_many(|json| self.node_reader.read(json, &mut self.tree, builder))?,
            b"head" => {
                self.node_reader.read(json, &mut self.tree, builder)?;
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
                self.tree.ids.of(id).costs.samples += 1;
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
            self.tree.ids.of(id).costs.samples += 1;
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
        let sum = &mut self.tree.ids.of(id).costs.microseconds;
        *sum = sum
            .checked_add(self.clock.advance(delta))
            .ok_or_else(Problem::overflow)?;
        Ok(())
    }

    /// Adds the samples to `builder`, and their time to `times`.
    pub fn add_to(mut self, builder: &mut Builder, times: &mut Times) -> Result<()> {
        self.tree.link()?;
        let undefined = self
            .tree
            .ids
            .all()
            .filter(|(_, known)| known.node.is_none() && known.costs.samples > 0);
        if let Some(id) = undefined.map(|(id, _)| id).min() {
            self.tree.index(id)?;
        }
        if self.samples.is_some() {
            for (_, known) in self.tree.ids.all() {
                known
                    .node
                    .inspect(|&node| self.tree.nodes[node].costs = known.costs);
            }
        } else {
            self.tree
                .nodes
                .iter_mut()
                .for_each(|node| node.costs.samples = node.hits);
        }
        let timed = self
            .order
            .take()
            .map(|order| (order, std::mem::take(&mut self.tree.ids)));
        self.tree.ids = Ids::default();
        let mut shares = Vec::new();
        // For each node, its part of `shares`. Only a timeline needs them.
        let mut shares_of = vec![0..0; if timed.is_some() { self.tree.nodes.len() } else { 0 }];
        for place in 0..self.tree.nodes.len() {
            if self.tree.nodes[place].costs.samples <= 0 {
                continue;
            }
            let caller = self.tree.caller_of(place, builder)?;
            let node = &self.tree.nodes[place];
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
        let lines = &self.tree.lines[node.lines.start as usize..node.lines.end as usize];
        // The ticks of a builtin, which has no file, are on the lines of its caller.
        if frame.file == StringId::EMPTY || lines.iter().all(|line| line.ticks == 0) {
            let stack = builder.push(caller, first_line);
            return each(builder, stack, [samples, nanoseconds]);
        }
        let lines = lines::with_rest(lines, frame.line, node.hits);
        let parts = lines::divide(samples, lines.clone()).zip(lines::divide(nanoseconds, lines.clone()));
        for (LineTicks { line, .. }, (samples, nanoseconds)) in lines.zip(parts) {
            let frame = builder.frame(Frame { line, ..frame });
            let stack = builder.push(caller, frame);
            each(builder, stack, [samples, nanoseconds])?;
        }
        Ok(())
    }
}

//! V8's CPU profiles, which a trace has in chunks. Those wait for the trace's end, since they are in no order.

use std::collections::BTreeMap;

use hashbrown::HashMap;

use super::chunk::Chunk;
use super::costs::{Costs, SAMPLES, TIME};
use super::event::Event;
use super::threads::{ThreadId, Threads};
use super::time::{Extent, time_of};
use crate::base::problem::{Problem, Result};
use crate::format::cpuprofile::{CallTree, Clock};
use crate::input::backlog::Runs;
use crate::profile::{Builder, Column, ContextId, Frame, SampleId, StringId, When};

#[derive(Default)]
pub struct CpuProfiles {
    profiles: Vec<CpuProfile>,
    /// The indices of the profiles that have each `pid` and `id`. An id may be used again.
    by_key: BTreeMap<Key, Vec<usize>>,
    /// Each `ProfileChunk`, after its `ts` and its key.
    chunks: Vec<(i128, Key, Box<Chunk>)>,
}

type Key = [Vec<u8>; 2];

struct CpuProfile {
    /// The thread that was sampled. The chunks are written by another.
    thread: ThreadId,
    /// The `ts` of the event that began the profile, in nanoseconds.
    written: i128,
    start: Option<i128>,
    chunks: Vec<Chunk>,
}

/// The chunks of a profile, put together.
#[derive(Default)]
struct Joined {
    tree: CallTree,
    /// The index of each sample's node.
    nodes: Runs,
    /// Each sample's line, or [`NO_LINE`].
    lines: Runs,
    deltas: Runs,
}

/// Stands for the line of a sample whose chunk gives none.
const NO_LINE: i128 = -1;

impl CpuProfiles {
    /// Keeps what `event` has of a CPU profile, if it is one of the events that have any.
    pub fn add(&mut self, event: &mut Event, threads: &mut Threads) {
        let written = event.time.unwrap_or(0);
        let key = |event: &Event| [event.process.clone(), event.id.clone()];
        match (event.kind, &event.name[..]) {
            (Some(b'P'), b"ProfileChunk") => {
                let chunk = event.chunk.take();
                self.chunks
                    .extend(chunk.map(|chunk| (written, key(event), chunk)));
                return;
            }
            (Some(b'P'), b"Profile") => self
                .by_key
                .entry(key(event))
                .or_default()
                .push(self.profiles.len()),
            // Older versions of Chrome write a whole profile at once.
            (_, b"CpuProfile") => {}
            _ => return,
        }
        let chunk = event.chunk.take().unwrap_or_default();
        self.profiles.push(CpuProfile {
            thread: threads.of(event),
            written,
            start: chunk.start,
            chunks: vec![*chunk],
        });
    }

    /// Adds the samples to `builder`, and includes their times in `extent`.
    pub fn add_to(
        mut self,
        builder: &mut Builder,
        contexts: &Column<ThreadId, ContextId>,
        extent: &mut Extent,
        costs: &mut Costs,
    ) -> Result<()> {
        self.hand_out_chunks(builder);
        // The time of each thread's latest sample so far.
        let mut sampled_until = Column::<ThreadId, u64>::default();
        for index in in_order(self.profiles.iter().map(|profile| profile.written)) {
            let profile = &mut self.profiles[index];
            let joined = match Joined::of(std::mem::take(&mut profile.chunks)) {
                Ok(joined) => joined,
                Err(problem) => {
                    leave_out(builder, &problem.details().what);
                    continue;
                }
            };
            let start = profile.start.unwrap_or(profile.written);
            let Some(sampled) = joined.add_to(builder, contexts[profile.thread], start, costs)? else {
                continue;
            };
            extent.include(sampled.start);
            extent.include(sampled.end());
            let until = sampled_until.reach(profile.thread);
            if sampled.start < *until {
                let what =
                    "a thread has two CPU profiles of the same time, which `samples` and `time` add up";
                builder.notice(Problem::new(what).remedy("Record with one profiler at a time."));
            }
            *until = sampled.end().max(*until);
        }
        Ok(())
    }

    /// Gives each chunk to the latest profile with its key that had begun, in the order of time.
    fn hand_out_chunks(&mut self, builder: &mut Builder) {
        for namesakes in self.by_key.values_mut() {
            let order = in_order(namesakes.iter().map(|&index| self.profiles[index].written));
            *namesakes = order.into_iter().map(|place| namesakes[place]).collect();
        }
        for index in in_order(self.chunks.iter().map(|(written, ..)| *written)) {
            let (written, key, chunk) = &mut self.chunks[index];
            let Some(namesakes) = self.by_key.get(key) else {
                leave_out(builder, "the event that begins it is missing");
                continue;
            };
            let begun = namesakes.partition_point(|&index| self.profiles[index].written <= *written);
            let profile = &mut self.profiles[namesakes[begun.saturating_sub(1)]];
            profile.chunks.push(std::mem::take(chunk));
        }
    }
}

/// The indices of `times`, from that of the earliest on. Equal times keep their order.
fn in_order(times: impl Iterator<Item = i128>) -> Vec<usize> {
    let mut order: Vec<(i128, usize)> = times.zip(0..).collect();
    order.sort_unstable();
    order.into_iter().map(|(_, index)| index).collect()
}

fn leave_out(builder: &mut Builder, cause: &str) {
    let notice = Problem::new(format!("a CPU profile is left out: {cause}"));
    builder.notice(notice.remedy("The trace's buffer may have been full. Record for a shorter time."));
}

impl Joined {
    fn of(mut chunks: Vec<Chunk>) -> Result<Self> {
        let mut joined = Self::default();
        for chunk in &mut chunks {
            joined.tree.append(std::mem::take(&mut chunk.tree))?;
        }
        joined.tree.link()?;
        for chunk in chunks {
            let mut lines = chunk.lines.into_numbers();
            for id in chunk.samples.into_numbers() {
                joined.nodes.push(joined.tree.index(id as i64)? as i128);
                joined.lines.push(lines.next().unwrap_or(NO_LINE));
            }
            for delta in chunk.deltas.into_numbers() {
                joined.deltas.push(delta);
            }
        }
        Ok(joined)
    }

    /// Adds the samples, whose deltas run from `start`. Gives the time that they cover, if there are any.
    fn add_to(
        mut self,
        builder: &mut Builder,
        context: ContextId,
        start: i128,
        costs: &mut Costs,
    ) -> Result<Option<When>> {
        let mut known = HashMap::<(usize, i64), Option<SampleId>>::new();
        let mut deltas = self.deltas.into_numbers();
        let mut clock = Clock::default();
        let mut nanoseconds = start;
        let mut extent = Extent::default();
        let mut count = 0;
        for (node, line) in self.nodes.into_numbers().zip(self.lines.into_numbers()) {
            let delta = deltas.next().unwrap_or_else(|| {
                lack_intervals(builder, costs);
                0
            });
            nanoseconds = nanoseconds.saturating_add(delta * 1000);
            let time = time_of(nanoseconds)?;
            let interval = clock.advance(delta as i64).saturating_mul(1000);
            extent.include(time);
            count += 1;
            let place = (node as usize, line as i64);
            let sample = match known.get(&place) {
                Some(&sample) => sample,
                None => {
                    let sample = sample_at(&mut self.tree, place, context, builder)?;
                    *known.entry(place).or_insert(sample)
                }
            };
            let Some(sample) = sample else { continue };
            for (metric, cost) in [(SAMPLES, 1), (TIME, interval)] {
                builder.add_cost(sample, metric, cost)?;
                builder.profile.timeline.add(When::at(time), sample, metric, cost);
            }
        }
        costs.period = costs.period.max((count, clock.period_nanoseconds()));
        Ok(extent.when())
    }
}

fn lack_intervals(builder: &mut Builder, costs: &mut Costs) {
    costs.lacks_intervals = true;
    let what = "the metric time is left out: `timeDeltas` does not have one for each sample";
    let remedy = "The counts of samples are right, but some are too early in the timeline.";
    builder.notice(Problem::new(what).remedy(remedy));
}

/// The sample for a line of a node. The root is idle, and has none.
fn sample_at(
    tree: &mut CallTree,
    (node, line): (usize, i64),
    context: ContextId,
    builder: &mut Builder,
) -> Result<Option<SampleId>> {
    let mut stack = tree.caller_of(node, builder)?;
    if let Some(first_line) = tree.nodes[node].frame {
        let frame = builder.profile.frames[first_line];
        let leaf = match u32::try_from(line) {
            // The line of a builtin, which has no file, is one of its caller's.
            Ok(line) if frame.file != StringId::EMPTY => builder.frame(Frame { line, ..frame }),
            _ => first_line,
        };
        stack = Some(builder.push(stack, leaf));
    }
    Ok(stack.map(|stack| builder.sample(stack, context)))
}

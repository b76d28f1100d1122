//! Frames and units may follow the samples that use them, so stacks are first built of frame numbers.

use hashbrown::HashMap;

use super::order::{TimedThread, add_times};
use super::signature::EXPORTER;
use super::tally::{Entry, ONE, Order, Places, Tally, Weight, Weights};
use super::weights::{add_costs, metric_index, read_weight, weight_of};
use crate::base::encoding::decode;
use crate::base::file::File;
use crate::base::limits::check_depth;
use crate::base::problem::{Problem, Result, excerpt, plural};
use crate::format::{Input, no_samples};
use crate::input::backlog::{Backlog, changed};
use crate::input::decimal::Decimal;
use crate::input::json::{self, Json, SAVE_AGAIN};
use crate::profile::{
    Builder, Certainty, Column, Dimension, Frame, FrameId, Function, Lookup, Metric, Profile, StackId,
    StringId, Tree, UnitSize,
};

/// Reads speedscope's JSON, with one metric for each unit that its threads have.
pub fn read(input: &mut Input) -> Result<Profile> {
    let mut builder = Builder::default();
    let mut costs = Vec::new();
    let mut timed = Vec::new();
    builder.profile.timeline = input.timeline();
    builder.profile.header.wall_clock = true;
    // The metric of a file that was exported with no samples. From a profiler, that is a failed run.
    let mut empty_metric = None;
    let file = input.file;
    json::for_each_document(&mut input.stream, &mut builder, |json, builder| {
        let mut document = Document::default();
        json.each_member(|json, key| match key {
            b"exporter" if json.peek()? == b'"' => json
                .string()
                .map(|name| document.is_own = name == EXPORTER.as_bytes()),
            b"profiles" => json.each_item(|json| document.read_thread(json, file, builder)),
            b"shared" => json.each_member(|json, key| match key {
                b"frames" => {
                    json.each_item(|json| read_frame(json, builder).map(|frame| document.frames.push(frame)))
                }
                _ => json.skip(),
            }),
            _ => json.skip(),
        })?;
        if document.is_own {
            empty_metric = document
                .threads
                .first()
                .map(|thread| thread.metric(Certainty::Unknown));
        }
        document.add_to(builder, &mut costs, &mut timed)?;
        costs.iter_mut().try_for_each(Weights::settle)
    })?;
    if builder.profile.samples.is_empty() {
        builder.add_metric(empty_metric.ok_or_else(no_samples)?)?;
    }
    for (metric, costs) in costs.iter().enumerate() {
        // A range may clip an interval at any nanosecond.
        let of_metric = timed.iter().find(|thread| thread.weighed == metric);
        add_costs(
            &mut builder,
            metric,
            costs,
            of_metric.map_or(0, TimedThread::decimals),
        )?;
    }
    add_times(&mut builder, timed);
    builder.finish()
}

#[derive(Default)]
struct Document {
    /// The document names profscope as its exporter.
    is_own: bool,
    frames: Vec<FrameId>,
    /// The document's stacks, which are made of indices into `frames`.
    stacks: Tree<StackId, i64>,
    lookup: Lookup<StackId>,
    places: Places,
    threads: Vec<Thread>,
}

#[derive(Default)]
struct Thread {
    name: String,
    unit: String,
    is_evented: bool,
    /// The time of its first sample or event.
    start: Weight,
    tally: Tally,
}

/// What has been read of a thread's two lists, whose items belong together by their order.
#[derive(Default)]
struct Lists<'a> {
    /// The samples as places in the thread's tally, while they wait for their weights.
    waiting_samples: Option<Backlog<'a>>,
    /// The weights, while they wait for their samples.
    waiting_weights: Option<Backlog<'a>>,
    samples: Option<u64>,
    weights: Option<u64>,
}

/// The state of a thread's events.
#[derive(Default)]
struct Events {
    stack: Option<StackId>,
    /// How often each frame is on the stack.
    open: HashMap<i64, usize>,
    time: Option<Weight>,
    first_time: Option<Weight>,
}

impl Document {
    fn read_thread(&mut self, json: &mut Json, file: Option<&File>, builder: &mut Builder) -> Result<()> {
        let mut thread = Thread::default();
        thread.tally.order = builder.profile.timeline.is_wanted().then(Order::default);
        let mut events = Events::default();
        let mut lists = Lists::default();
        let mut end = None;
        json.each_member(|json, key| match key {
            b"name" => json.string().map(|name| thread.name = decode(name).into()),
            b"unit" => json.string().map(|unit| thread.unit = decode(unit).into()),
            b"startValue" if matches!(json.peek()?, b'0'..=b'9' | b'-') => json
                .decimal()
                .map(|start| thread.start = weight_of(start).unwrap_or(0)),
            b"endValue" => read_weight(json, builder).map(|time| end = Some(time)),
            b"samples" if lists.samples.is_none() => {
                self.read_samples(json, file, &mut lists, &mut thread.tally, builder)
            }
            b"weights" if lists.weights.is_none() => {
                self.read_weights(json, file, &mut lists, &mut thread.tally, builder)
            }
            b"samples" | b"weights" => Err(json.problem("a profile has two lists of samples or of weights")),
            b"events" => json.each_of_many(|json| self.read_event(json, &mut events, &mut thread, builder)),
            _ => json.skip(),
        })?;
        thread.is_evented = events.time.is_some();
        thread.start = events.first_time.unwrap_or(thread.start);
        if events.stack.is_some() {
            unbalanced(builder, "frames that were never closed end with their profile");
            if let Some(end) = end.filter(|&end| Some(end) > events.time) {
                events.advance(end, &mut self.places, &mut thread.tally)?;
            }
        }
        let samples = lists.samples.unwrap_or(0);
        match lists.weights {
            None => thread.tally.weigh_all(ONE)?,
            Some(weights) if weights == samples => {}
            Some(weights) => {
                return Err(json.problem(format!("found {weights} weights for {samples} samples")));
            }
        }
        self.threads.push(thread);
        Ok(())
    }

    fn read_samples<'a>(
        &mut self,
        json: &mut Json,
        file: Option<&'a File>,
        lists: &mut Lists<'a>,
        tally: &mut Tally,
        builder: &mut Builder,
    ) -> Result<()> {
        let mut weights = lists.waiting_weights.take().map(Backlog::replay);
        let samples = Backlog::read(json, file, |json| {
            let place = self.read_place(json, tally)?;
            tally.entries[place].samples += 1;
            tally.note_place(place);
            let Some(weights) = &mut weights else {
                return Ok(place as i128);
            };
            if let Some(weight) = weights.next(|json| read_weight(json, builder))? {
                tally.weigh(place, weight)?;
            }
            // A sample that has its weight waits for nothing, and a run of one number takes no memory.
            Ok(0)
        })?;
        lists.samples = Some(samples.length);
        lists.waiting_samples = Some(samples);
        Ok(())
    }

    fn read_weights<'a>(
        &mut self,
        json: &mut Json,
        file: Option<&'a File>,
        lists: &mut Lists<'a>,
        tally: &mut Tally,
        builder: &mut Builder,
    ) -> Result<()> {
        let Some(samples) = lists.waiting_samples.take() else {
            let weights = Backlog::read(json, file, |json| {
                read_weight(json, builder).inspect(|&weight| tally.note_weight(weight))
            })?;
            lists.weights = Some(weights.length);
            lists.waiting_weights = Some(weights);
            return Ok(());
        };
        let mut samples = samples.replay();
        let mut weigh_next = |weight, tally: &mut Tally| {
            let known = tally.entries.len();
            match samples.next(|json| self.read_place(json, tally).map(|place| place as i128))? {
                Some(place) if place as usize >= known => Err(changed()),
                Some(place) => tally.weigh(place as usize, weight),
                None => Ok(()),
            }
        };
        // Most profilers give all samples one weight, and then their order is never asked for.
        let mut even_weight = None;
        let mut count = 0;
        json.each_of_many(|json| {
            let weight = read_weight(json, builder)?;
            tally.note_weight(weight);
            if count == 0 {
                even_weight = Some(weight);
            }
            if let Some(earlier) = even_weight.take_if(|earlier| *earlier != weight) {
                (0..count).try_for_each(|_| weigh_next(earlier, tally))?;
            }
            count += 1;
            if even_weight.is_some() {
                Ok(())
            } else {
                weigh_next(weight, tally)
            }
        })?;
        lists.weights = Some(count);
        even_weight.map_or(Ok(()), |weight| tally.weigh_all(weight))
    }

    /// Reads a sample, and gives the index of its entry in `tally`.
    #[inline]
    fn read_place(&mut self, json: &mut Json, tally: &mut Tally) -> Result<usize> {
        let stack = self.read_stack(json)?;
        Ok(self.places.of(stack, tally))
    }

    fn read_stack(&mut self, json: &mut Json) -> Result<Option<StackId>> {
        let mut stack = None;
        let mut depth = 0;
        json.each_item(|json| {
            depth += 1;
            check_depth(depth)?;
            json.integer()
                .map(|frame| stack = Some(self.lookup.child(&mut self.stacks, stack, frame)))
        })?;
        Ok(stack)
    }

    fn read_event(
        &mut self,
        json: &mut Json,
        events: &mut Events,
        thread: &mut Thread,
        builder: &mut Builder,
    ) -> Result<()> {
        let mut kind = None;
        let mut time = None;
        let mut frame = None;
        json.each_member(|json, key| match key {
            b"type" => json.string().map(|text| kind = text.first().copied()),
            b"at" => read_weight(json, builder).map(|at| time = Some(at)),
            b"frame" => json.integer().map(|index| frame = Some(index)),
            _ => json.skip(),
        })?;
        let (Some(kind @ (b'O' | b'C')), Some(time), Some(frame)) = (kind, time, frame) else {
            return Err(json.problem("an event lacks its time, its frame, or the type O or C"));
        };
        if events.time > Some(time) {
            let problem =
                json.problem("the events are out of order: this one is earlier than the one before");
            return Err(problem.remedy("The program that wrote the file must sort its events by time."));
        }
        events.advance(time, &mut self.places, &mut thread.tally)?;
        let depth = events.open.entry(frame).or_default();
        if kind == b'O' {
            *depth += 1;
            events.stack = Some(self.lookup.child(&mut self.stacks, events.stack, frame));
        } else if *depth == 0 {
            unbalanced(builder, "events that close a frame that is not open were ignored");
        } else {
            while let Some(top) = events.stack.map(|stack| self.stacks[stack]) {
                events.stack = top.parent;
                events.open.entry(top.item).and_modify(|depth| *depth -= 1);
                if top.item == frame {
                    break;
                }
                unbalanced(builder, "frames were closed together with one below them");
            }
        }
        Ok(())
    }

    /// Makes the samples, and puts their weights by metric into `costs`, and the threads that have times into `timed`.
    fn add_to(
        self,
        builder: &mut Builder,
        costs: &mut Vec<Weights>,
        timed: &mut Vec<TimedThread>,
    ) -> Result<()> {
        drop(self.lookup);
        drop(self.places);
        let mut stacks = Column::<StackId, StackId>::default();
        for node in self.stacks.values() {
            let Some(&frame) = usize::try_from(node.item)
                .ok()
                .and_then(|index| self.frames.get(index))
            else {
                let what = format!(
                    "frame {} is used, but the file lists {}",
                    node.item,
                    self.frames.len()
                );
                return Err(Problem::new(what).remedy(SAVE_AGAIN));
            };
            stacks.push(builder.push(node.parent.map(|parent| stacks[parent]), frame));
        }
        let sampled = self.threads.iter().filter(|thread| !thread.is_evented);
        let without_stack = sampled
            .flat_map(|thread| &thread.tally.entries)
            .filter(|entry| entry.stack.is_none());
        // In a file of our own, such samples only stand for the pauses between the others.
        if let count @ 1.. = without_stack.map(|entry| entry.samples).sum::<u64>()
            && !self.is_own
        {
            builder.notice(Problem::new(format!(
                "left out, as time in which no code ran: {} without a stack",
                plural(count, "sample")
            )));
        }
        for (index, mut thread) in self.threads.into_iter().enumerate() {
            let order = thread.tally.order.take();
            let tally = &thread.tally;
            let entries = tally
                .entries
                .iter()
                .filter_map(|entry| Some((stacks[entry.stack?], entry)));
            if entries.clone().next().is_none() {
                continue;
            }
            let is_counted = thread.is_counted();
            let certainty = if thread.is_evented {
                Certainty::Unknown
            } else if is_counted && !tally.has_fractions {
                Certainty::Samples
            } else if tally.is_uneven {
                Certainty::Unknown
            } else {
                Certainty::Weighted {
                    samples: entries.clone().map(|(_, entry)| entry.samples).sum(),
                }
            };
            let weighed = metric_index(builder, thread.metric(certainty))?;
            let counted = (!is_counted && !thread.is_evented)
                .then(|| metric_index(builder, Metric::samples()))
                .transpose()?;
            costs.resize(builder.profile.metrics.len(), Weights::default());
            let name = if thread.name.is_empty() {
                "Thread"
            } else {
                &thread.name
            };
            let context = builder.thread(&format!("{name} ({})", index + 1));
            for (stack, entry) in entries {
                let sample = builder.sample(stack, context);
                costs[weighed].rows.push((sample, entry.weight));
                if let Some(counted) = counted {
                    let count = Decimal {
                        digits: entry.samples.into(),
                        ..Decimal::default()
                    };
                    count.add_to(builder, sample, counted)?;
                }
            }
            let unit = UnitSize::of(&thread.unit).filter(|unit| unit.dimension == Dimension::Time);
            if let Some((order, unit)) = order.zip(unit) {
                let sample_of = |entry: &Entry| Some(builder.sample(stacks[entry.stack?], context));
                timed.push(TimedThread {
                    order,
                    start: thread.start,
                    unit: unit.size,
                    is_evented: thread.is_evented,
                    samples: tally.entries.iter().map(sample_of).collect(),
                    weighed,
                    counted,
                });
            }
        }
        Ok(())
    }
}

impl Thread {
    fn is_counted(&self) -> bool {
        matches!(self.unit.as_str(), "" | "none" | "samples")
    }

    /// The metric that the thread's weights are in.
    fn metric(&self, certainty: Certainty) -> Metric {
        if self.is_counted() {
            return Metric {
                certainty,
                ..Metric::samples()
            };
        }
        let unit = excerpt(&self.unit);
        Metric::new(&unit, &unit, certainty)
    }
}

impl Events {
    /// Gives the time since the last event to the stack that is open.
    fn advance(&mut self, time: Weight, places: &mut Places, tally: &mut Tally) -> Result<()> {
        self.first_time.get_or_insert(time);
        let Some(before) = self.time.replace(time).filter(|&before| before < time) else {
            return Ok(());
        };
        let place = places.of(self.stack, tally);
        tally.note_place(place);
        tally.note_weight(time - before);
        tally.weigh(place, time - before)
    }
}

fn read_frame(json: &mut Json, builder: &mut Builder) -> Result<FrameId> {
    let mut name = StringId::EMPTY;
    let mut file = StringId::EMPTY;
    let mut line = 0;
    json.each_member(|json, key| match key {
        b"name" => json.string().map(|text| name = builder.text(text)),
        b"file" => json.string().map(|text| file = builder.text(text)),
        b"line" if json.peek()?.is_ascii_digit() => {
            json.integer().map(|number| line = number.try_into().unwrap_or(0))
        }
        _ => json.skip(),
    })?;
    if name == StringId::EMPTY {
        name = builder.string("(anonymous)");
    }
    let function = builder.function(Function {
        file,
        ..Function::named(name)
    });
    Ok(builder.frame(Frame {
        file,
        line,
        ..Frame::of(function)
    }))
}

fn unbalanced(builder: &mut Builder, repair: &str) {
    builder.notice(Problem::new(format!("the events are unbalanced: {repair}")));
}

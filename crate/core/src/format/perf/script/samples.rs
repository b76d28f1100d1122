//! Adds the samples that the lines describe to a profile.

use super::first_line::FirstLine;
use super::frame_line::FrameLine;
use super::frames::Frames;
use super::record_line::RecordLine;
use crate::base::encoding::decode;
use crate::base::limits;
use crate::base::problem::{Problem, Result};
use crate::format::cutter::Part;
use crate::format::no_samples;
use crate::format::perf::chain_check::{ChainCheck, Shape};
use crate::format::perf::{Deferred, Events, Switches, Threads, no_stack, real_time, samples_switches};
use crate::format::time_span::TimeSpan;
use crate::profile::{Builder, ContextId, FrameId, Metric, Profile, Timeline};

const WARNINGS_SHOWN: usize = 4;

/// What a first line says of its sample.
#[derive(Clone, Copy, Default)]
pub struct Heading {
    context: Option<ContextId>,
    event: Option<usize>,
    period: Option<u64>,
    time: Option<u64>,
    /// Its thread's id, if it was taken as the thread left a processor.
    leaving: Option<i32>,
    /// Set if the frames are no sample, but the rest of the stacks that end in this cookie.
    cookie: Option<u64>,
}

/// A sample that waits for the program's part of its stack.
struct Waiting {
    heading: Heading,
    /// The kernel's part, outermost first.
    frames: Vec<FrameId>,
}

/// The profile that is being built from the lines, with its events and threads.
pub struct Samples {
    pub builder: Builder,
    pub frames: Frames,
    events: Events,
    event_names: Vec<Box<[u8]>>,
    threads: Threads,
    switches: Switches,
    times: TimeSpan,
    /// The frames of the last sample, outermost first.
    stack: Vec<FrameId>,
    deferred: Deferred<Waiting>,
    /// Whether some stack came in two parts, which may lie in two parts of the file.
    pub has_deferred: bool,
    check: ChainCheck,
    has_stacks: bool,
    warnings: Vec<String>,
}

impl Samples {
    pub fn new(timeline: Timeline) -> Result<Self> {
        let mut builder = Builder::with_metrics([Metric::samples()])?;
        builder.profile.timeline = timeline;
        Ok(Self {
            builder,
            frames: Frames::default(),
            events: Events::default(),
            event_names: Vec::new(),
            threads: Threads::default(),
            switches: Switches::default(),
            times: TimeSpan::default(),
            stack: Vec::new(),
            deferred: Deferred::default(),
            has_deferred: false,
            check: ChainCheck::default(),
            has_stacks: false,
            warnings: Vec::new(),
        })
    }

    pub fn has_times(&self) -> bool {
        self.times.nanoseconds().is_some()
    }

    pub fn knows(&self, event: Option<&[u8]>) -> bool {
        self.event_names.iter().any(|name| Some(&**name) == event)
    }

    pub fn heading(&mut self, fields: &FirstLine) -> Result<Heading> {
        if fields.cookie.is_some() {
            return Ok(Heading {
                cookie: fields.cookie,
                ..Heading::default()
            });
        }
        self.times.include(real_time(fields.nanoseconds));
        let context = match fields.tid {
            Some(tid) => {
                self.threads.rename(tid, fields.name);
                self.threads.context(&mut self.builder, tid)
            }
            None => {
                let name = self.builder.text(fields.name);
                self.builder.context(name, Vec::new())
            }
        };
        let name = fields.event.or(fields.period.map(|_| b"period".as_slice()));
        let event = name.map(|name| self.event(name)).transpose()?;
        Ok(Heading {
            context: Some(context),
            event,
            period: fields.period,
            time: real_time(fields.nanoseconds),
            leaving: fields.tid.filter(|_| fields.event.is_some_and(samples_switches)),
            cookie: None,
        })
    }

    fn event(&mut self, name: &[u8]) -> Result<usize> {
        if let Some(event) = self.event_names.iter().position(|known| **known == *name) {
            return Ok(event);
        }
        self.event_names.push(name.into());
        self.events.add(&mut self.builder)
    }

    pub fn push_frame(&mut self, line: &[u8]) -> Result<()> {
        if !self.frames.push_known(line)
            && let Some(frame) = FrameLine::parse(line)
        {
            self.frames.push(&mut self.builder, line, &frame);
        }
        self.check_depth()
    }

    #[inline]
    pub fn check_depth(&self) -> Result<()> {
        if self.frames.depth() > limits::STACK_DEPTH {
            return Err(limits::exceeded("a stack's depth", limits::STACK_DEPTH, "frames"));
        }
        Ok(())
    }

    /// Adds a sample with the frames pushed since the last one.
    pub fn add(&mut self, heading: Heading, is_call_graph: bool) -> Result<()> {
        let awaited = self.frames.take_cookie();
        let shape = if is_call_graph {
            self.frames.shape(&self.builder)
        } else {
            Shape::default()
        };
        let mut frames = std::mem::take(&mut self.stack);
        self.frames.take(&mut self.builder, is_call_graph, &mut frames);
        self.has_deferred |= awaited.or(heading.cookie).is_some();
        if let Some(cookie) = heading.cookie {
            let waiting = self.deferred.take(cookie);
            self.add_waiting(waiting, &frames, shape)?;
        } else if let Some(cookie) = awaited {
            let waiting = Waiting {
                heading,
                frames: frames.clone(),
            };
            let abandoned = self.deferred.hold(cookie, waiting, frames.len());
            self.add_waiting(abandoned, &[], Shape::default())?;
        } else {
            self.count(heading, frames.iter().copied(), shape)?;
        }
        self.stack = frames;
        Ok(())
    }

    /// Adds samples that have waited, below `callers`, whose call graph has `shape`.
    fn add_waiting(&mut self, samples: Vec<Waiting>, callers: &[FrameId], shape: Shape) -> Result<()> {
        for Waiting { heading, frames } in samples {
            let depth = shape.depth + frames.len();
            self.count(
                heading,
                callers.iter().copied().chain(frames),
                Shape { depth, ..shape },
            )?;
        }
        Ok(())
    }

    #[inline]
    fn count(&mut self, heading: Heading, frames: impl Iterator<Item = FrameId>, shape: Shape) -> Result<()> {
        let builder = &mut self.builder;
        let stack = builder.stack(frames);
        self.has_stacks |= stack.is_some();
        self.check.count(shape, 1);
        let stack = stack.unwrap_or_else(|| no_stack(builder));
        let sample = builder.sample(stack, heading.context.unwrap_or(ContextId::NONE));
        if let Some((tid, time)) = heading.leaving.zip(heading.time) {
            self.switches.sampled(tid, time, stack);
        }
        self.events
            .count(builder, sample, heading.event, heading.period, heading.time)
    }

    pub fn record(&mut self, record: RecordLine) -> Result<()> {
        match record {
            RecordLine::Mapping(mapping) => self.frames.map(&mut self.builder, &mapping)?,
            RecordLine::Lost(count) => {
                let lost = &mut self.builder.profile.header.lost_samples;
                *lost = lost.saturating_add(count);
            }
            RecordLine::Switch(switch) => self.switches.add(&mut self.builder, &mut self.threads, switch)?,
            RecordLine::Other => {}
        }
        Ok(())
    }

    pub fn warning(&mut self, text: String) {
        if self.warnings.len() < WARNINGS_SHOWN && text != "Warning:" {
            self.warnings.push(text);
        }
    }

    pub fn finish_part(self) -> Result<Part> {
        let mut findings = self.frames.findings();
        findings.push(self.check.has_deeper());
        let times = self.times;
        let threads = self.threads.ids();
        Ok(Part {
            profile: self.finish()?,
            findings,
            times,
            threads,
        })
    }

    pub fn finish(mut self) -> Result<Profile> {
        let abandoned = self.deferred.abandon();
        self.add_waiting(abandoned, &[], Shape::default())?;
        let mut builder = self.builder;
        if builder.profile.samples.is_empty() {
            return Err(no_samples());
        }
        if !self.has_stacks {
            return Err(Problem::new("no sample has an address or a call graph")
                .remedy("Print them with: perf script -F +ip,+sym,+dso"));
        }
        if !self.warnings.is_empty() {
            builder.notice(Problem::new("the text holds warnings from perf").examples(self.warnings));
        }
        builder.profile.header.duration_nanoseconds = self.times.nanoseconds();
        self.frames.finish(&mut builder);
        self.threads.finish(&mut builder);
        self.deferred.report(&mut builder);
        builder.profile.header.quality = self.check.finish();
        let names = self.event_names.iter().map(|name| decode(name).into_owned());
        self.events.finish(&mut builder, names.collect(), false)?;
        self.switches.finish(&mut builder);
        builder.finish()
    }
}

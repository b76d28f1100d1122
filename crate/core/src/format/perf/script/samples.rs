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
use crate::format::perf::{Events, Threads, no_stack};
use crate::format::time_span::TimeSpan;
use crate::profile::{Builder, ContextId, Metric, Profile};

const WARNINGS_SHOWN: usize = 4;

/// What a first line says of its sample.
#[derive(Clone, Copy, Default)]
pub struct Heading {
    context: Option<ContextId>,
    event: Option<usize>,
    period: Option<u64>,
}

/// The profile that is being built from the lines, with its events and threads.
pub struct Samples {
    pub builder: Builder,
    pub frames: Frames,
    events: Events,
    event_names: Vec<Box<[u8]>>,
    threads: Threads,
    times: TimeSpan,
    has_stacks: bool,
    warnings: Vec<String>,
}

impl Samples {
    pub fn new() -> Result<Self> {
        Ok(Self {
            builder: Builder::with_metrics([Metric::samples()])?,
            frames: Frames::default(),
            events: Events::default(),
            event_names: Vec::new(),
            threads: Threads::default(),
            times: TimeSpan::default(),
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
        self.times.include(fields.nanoseconds);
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
        let builder = &mut self.builder;
        let stack = self.frames.take_stack(builder, is_call_graph);
        self.has_stacks |= stack.is_some();
        let stack = stack.unwrap_or_else(|| no_stack(builder));
        let sample = builder.sample(stack, heading.context.unwrap_or(ContextId::NONE));
        self.events.count(builder, sample, heading.event, heading.period)
    }

    pub fn record(&mut self, record: RecordLine) -> Result<()> {
        let lost = &mut self.builder.profile.header.lost_samples;
        match record {
            RecordLine::Mapping(mapping) => self.frames.map(&mapping)?,
            RecordLine::Lost(count) => *lost = lost.saturating_add(count),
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
        let findings = self.frames.findings();
        let times = self.times;
        let threads = self.threads.ids();
        Ok(Part {
            profile: self.finish()?,
            findings,
            times,
            threads,
        })
    }

    pub fn finish(self) -> Result<Profile> {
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
        self.events.finish(
            &mut builder,
            self.event_names.iter().map(|name| decode(name).into_owned()),
        );
        builder.finish()
    }
}

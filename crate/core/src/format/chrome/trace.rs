//! One trace of a file: an array of events, or an object that has one.

use hashbrown::HashMap;

use super::costs::{ASYNC, Costs, WALL};
use super::cpu_profiles::CpuProfiles;
use super::event::{Event, join};
use super::listed_samples::ListedSamples;
use super::nesting::Nesting;
use super::threads::{ThreadId, Threads};
use super::time::{Extent, time_of};
use super::track::{Slice, Track};
use crate::base::limits::{self, TRACE_EVENTS};
use crate::base::problem::{Kind, Place, Problem, Result};
use crate::base::tuning::repeat;
use crate::format::placed_frames::placed_frame;
use crate::input::json::Json;
use crate::profile::{Builder, Column, FrameId, StringId};

/// The events of a trace that have costs. Events of other kinds are not kept.
#[derive(Default)]
pub struct Trace {
    threads: Threads,
    slices: Column<ThreadId, Track>,
    async_tracks: Vec<Track>,
    /// The index of the async track of each `pid`, `cat` and `id`.
    async_places: HashMap<Vec<u8>, usize>,
    cpu_profiles: CpuProfiles,
    listed_samples: ListedSamples,
    /// The frame of each name of an event that has no detail.
    frames: Column<StringId, Option<FrameId>>,
    /// LLVM writes a slice when it ends, and so after the slices inside it.
    is_llvm: bool,
    kept_events: usize,
    incomplete_events: u64,
    /// The last key or name that was put together. It is a field so that its memory is reused.
    text: Vec<u8>,
}

impl Trace {
    pub fn read(json: &mut Json, builder: &mut Builder) -> Result<Self> {
        let mut trace = Self::default();
        if json.peek()? == b'[' {
            match trace.read_list(json, builder, Self::add_event) {
                Err(problem) if problem.details().kind == Kind::Truncated => {
                    json.skip_rest()?;
                    builder.notice(truncated());
                }
                read => read?,
            }
            return Ok(trace);
        }
        json.each_member(|json, key| match (key, json.peek()?) {
            (b"traceEvents", _) => trace.read_list(json, builder, Self::add_event),
            (b"samples", b'[') => trace.read_list(json, builder, Self::add_sample),
            (b"stackFrames", b'{') => trace.listed_samples.read_frames(json, builder),
            _ => {
                trace.is_llvm |= key == b"beginningOfTime";
                json.skip()
            }
        })?;
        Ok(trace)
    }

    fn read_list(
        &mut self,
        json: &mut Json,
        builder: &mut Builder,
        add: fn(&mut Self, &mut Event, &mut Builder) -> Result<()>,
    ) -> Result<()> {
        let mut event = Event::default();
        json.array()?;
        repeat(|| {
            if !json.next_of_open_list()? {
                return Ok(false);
            }
            let place = Place::Byte(json.position());
            event.read(json, builder)?;
            add(self, &mut event, builder).map_err(|problem| problem.at(place))?;
            Ok(true)
        })
    }

    fn add_event(&mut self, event: &mut Event, builder: &mut Builder) -> Result<()> {
        match (event.kind, event.time) {
            (Some(b'M'), _) => self.threads.note_name(event),
            (Some(b'X'), _) if event.is_sum() => {}
            (Some(kind @ (b'X' | b'B' | b'E' | b'b' | b'e')), Some(time)) => {
                self.count_kept()?;
                self.add_to_track(kind, time, event, builder)?;
            }
            (Some(b'X' | b'B' | b'E' | b'b' | b'e'), None) => self.incomplete_events += 1,
            (Some(b'P'), _) if !event.stack_frame.is_empty() => self.add_sample(event, builder)?,
            (Some(_), _) => self.cpu_profiles.add(event, &mut self.threads),
            (None, _) => self.incomplete_events += u64::from(!event.is_empty),
        }
        Ok(())
    }

    fn add_sample(&mut self, event: &mut Event, _: &mut Builder) -> Result<()> {
        match event.time {
            Some(time) if !event.stack_frame.is_empty() => {
                self.count_kept()?;
                let thread = self.threads.of(event);
                self.listed_samples
                    .add(time_of(time)?, thread, &event.stack_frame);
            }
            _ => self.incomplete_events += 1,
        }
        Ok(())
    }

    fn count_kept(&mut self) -> Result<()> {
        self.kept_events += 1;
        if self.kept_events > TRACE_EVENTS {
            return Err(limits::exceeded("the trace", TRACE_EVENTS, "events"));
        }
        Ok(())
    }

    fn add_to_track(
        &mut self,
        kind: u8,
        nanoseconds: i128,
        event: &Event,
        builder: &mut Builder,
    ) -> Result<()> {
        let time = time_of(nanoseconds)?;
        let thread = self.threads.of(event);
        match kind {
            b'X' => {
                let duration = event.duration.filter(|&duration| duration >= 0);
                self.incomplete_events += u64::from(duration.is_none());
                let slice = Slice {
                    start: time,
                    end: time_of(nanoseconds.saturating_add(duration.unwrap_or(0)))?,
                    frame: self.frame_of(event, builder),
                    thread,
                };
                self.slices.reach(thread).add(slice);
            }
            // An `E` closes a `B` of any name.
            b'B' => {
                let frame = self.frame_of(event, builder);
                self.slices
                    .reach(thread)
                    .begin(time, StringId::EMPTY, frame, thread);
            }
            b'E' => self.slices.reach(thread).end(time, StringId::EMPTY),
            b'b' => {
                let frame = self.frame_of(event, builder);
                let name = builder.text(&event.name);
                self.async_track(event).begin(time, name, frame, thread);
            }
            _ => self.async_track(event).end(time, builder.text(&event.name)),
        }
        Ok(())
    }

    fn async_track(&mut self, event: &Event) -> &mut Track {
        join(&[&event.process, &event.category, &event.id], &mut self.text);
        let place = *self.async_places.entry_ref(&self.text[..]).or_insert_with(|| {
            self.async_tracks.push(Track::default());
            self.async_tracks.len() - 1
        });
        &mut self.async_tracks[place]
    }

    #[inline]
    fn frame_of(&mut self, event: &Event, builder: &mut Builder) -> FrameId {
        let name = if event.name.is_empty() {
            b"(anonymous)"
        } else {
            &event.name[..]
        };
        if !event.detail.is_empty() {
            self.text.clear();
            self.text
                .extend([name, b": ", &event.detail].into_iter().flatten());
            return builder.named_frame(&self.text);
        }
        // viztracer spells a function's file and first line in its name.
        let known = self.frames.reach(builder.text(name));
        *known.get_or_insert_with(|| placed_frame(builder, name))
    }

    /// Adds the costs of all events to `builder`.
    pub fn add_to(mut self, builder: &mut Builder, costs: &mut Costs) -> Result<()> {
        costs.incomplete += self.incomplete_events;
        let contexts = self.threads.contexts(builder);
        let mut extent = Extent::default();
        self.cpu_profiles.add_to(builder, &contexts, &mut extent, costs)?;
        self.listed_samples
            .add_to(builder, &contexts, &mut extent, costs)?;
        for track in self.slices.values_mut() {
            let unpaired = track.pair(&mut extent);
            costs.unended += unpaired.beginnings;
            costs.unbegun += unpaired.ends;
        }
        // Chrome's async events can begin long before the recording, so they set its bounds only if nothing else does.
        let mut async_extent = Extent::default();
        for track in &mut self.async_tracks {
            track.pair(&mut async_extent);
        }
        let Some(recording) = extent.when().or(async_extent.when()) else {
            return Ok(());
        };
        let profile = &mut builder.profile;
        if profile.timeline.is_wanted() {
            profile.timeline.include(recording);
        }
        let duration = profile.header.duration_nanoseconds.get_or_insert(0);
        *duration = duration.saturating_add(recording.length);

        let in_order =
            |track: &mut Track| std::mem::take(track).into_nested_order(recording.end(), self.is_llvm);
        let mut nesting = Nesting::new(builder, &contexts, WALL, recording, &mut costs.moves);
        for track in self.slices.values_mut() {
            costs.overlapping += nesting.add(&in_order(track))?;
        }
        let mut nesting = Nesting::new(builder, &contexts, ASYNC, recording, &mut costs.moves);
        for track in &mut self.async_tracks {
            nesting.add(&in_order(track))?;
        }
        Ok(())
    }
}

fn truncated() -> Problem {
    Problem::new("the trace is truncated: it ends inside an event, and only the whole ones are counted")
        .of_kind(Kind::Truncated)
        .remedy("Let the program exit, or copy the file again once it has.")
}

//! Adds up the events of one chunk after another.

use std::cell::Cell;

use super::bytes::{Bytes, damaged};
use super::chunk::{Chunk, next_event};
use super::events::{Cost, Counted, EXECUTION_SAMPLE, Use};
use super::settings::Settings;
use super::stacks::Stacks;
use super::values::{Value, Values};
use crate::base::limits::NAME_BYTES;
use crate::base::problem::{Problem, Result, plural};
use crate::base::tuning::repeat;
use crate::format::no_samples;
use crate::profile::{Builder, Profile, Timeline, When};

const RAISE_JDK_LIMIT: &str = "Record with -XX:FlightRecorderOptions:stackdepth=2048.";
const RAISE_ASYNC_PROFILER_LIMIT: &str = "Record with a larger --jstackdepth.";
/// Most recordings have a few events with no stack. From this part of a metric on, a notice tells of them.
const STACKLESS_SHARE: f64 = 0.01;

pub struct Recording {
    /// It has a metric for each of [`Counted::ALL`], of which those with no events go at the end.
    pub builder: Builder,
    tallies: [Tally; Counted::ALL.len()],
    settings: Settings,
    lost_cpu_samples: u64,
    lost_bytes: u64,
    /// How many more bytes of constants may be read.
    allowance: u64,
}

/// What is known of the events of a metric, beside their costs.
#[derive(Clone, Copy, Default)]
struct Tally {
    /// How many have a stack, and so count.
    with_stack: u64,
    /// What those without one would have cost.
    stackless_cost: i64,
}

/// The chunk that is being added.
struct Current<'a> {
    chunk: &'a Chunk,
    values: &'a Values<'a>,
    stacks: Stacks<'a>,
    /// Whether the recording has the sampled events of allocation, beside which the older ones are left out.
    has_sampled_bytes: bool,
}

impl Recording {
    pub fn new(timeline: Timeline) -> Result<Self> {
        let mut builder = Builder::with_metrics(Counted::ALL.map(|counted| counted.metric(0)))?;
        builder.profile.timeline = timeline;
        Ok(Self {
            builder,
            tallies: Default::default(),
            settings: Settings::default(),
            lost_cpu_samples: 0,
            lost_bytes: 0,
            allowance: NAME_BYTES as u64,
        })
    }

    fn has(&self, counted: Counted) -> bool {
        self.tallies[counted as usize].with_stack > 0
    }

    pub fn add(&mut self, chunk: &Chunk) -> Result<()> {
        let allowance = Cell::new(self.allowance);
        let values = Values::of(chunk, &allowance)?;
        let mut current = Current {
            chunk,
            values: &values,
            stacks: Stacks::new(&values)?,
            has_sampled_bytes: self.has(Counted::SampledBytes) || has_sampled_bytes(chunk)?,
        };
        let mut events = Bytes(&chunk.events);
        repeat(|| {
            let Some((type_number, fields)) = next_event(&mut events)? else {
                return Ok(false);
            };
            if let Some((of, purpose)) = chunk.use_of(type_number) {
                self.add_event(Value::Written(of, fields), purpose, &mut current)?;
            }
            Ok(true)
        })?;
        self.allowance = allowance.get();
        let duration = self.builder.profile.header.duration_nanoseconds.get_or_insert(0);
        *duration = duration.saturating_add(chunk.header.duration_nanoseconds);
        Ok(())
    }

    fn add_event<'a>(&mut self, event: Value<'a>, purpose: Use, current: &mut Current<'a>) -> Result<()> {
        let values = current.values;
        match purpose {
            Use::Cost(Counted::TlabBytes, ..) if current.has_sampled_bytes => {}
            Use::Cost(counted, cost, class_field) => {
                self.add_cost(event, counted, cost, class_field, current)?
            }
            Use::Setting => {
                let [id, name, value] = values.fields(event, ["id", "name", "value"])?;
                let types = &current.chunk.types;
                let subject = types.numbered(id.number()).map(|of| &*types.all[of].name);
                let of_samples = subject == Some(EXECUTION_SAMPLE);
                self.settings
                    .add(&values.text(name)?, &values.text(value)?, of_samples);
            }
            Use::Command => {
                let [arguments] = values.fields(event, ["javaArguments"])?;
                let command = values.text(arguments)?;
                if !command.is_empty() {
                    self.builder.profile.header.command.get_or_insert(command.into());
                }
            }
            Use::LostSamples => {
                let [lost] = values.fields(event, ["lostSamples"])?;
                self.lost_cpu_samples = self.lost_cpu_samples.saturating_add(lost.number());
            }
            Use::LostBytes => {
                let [lost] = values.fields(event, ["amount"])?;
                self.lost_bytes = self.lost_bytes.saturating_add(lost.number());
            }
        }
        Ok(())
    }

    #[inline]
    fn add_cost<'a>(
        &mut self,
        event: Value<'a>,
        counted: Counted,
        cost: Cost,
        class_field: &str,
        current: &mut Current<'a>,
    ) -> Result<()> {
        let names = [
            "startTime",
            "stackTrace",
            "sampledThread",
            "eventThread",
            cost.field(),
            class_field,
        ];
        let [start, trace, sampled_thread, event_thread, amount, class] =
            current.values.fields(event, names)?;
        let builder = &mut self.builder;
        let metric = counted as usize;
        let header = &current.chunk.header;
        let amount = match (cost, amount) {
            (Cost::One, _) => 1,
            (Cost::Count(_) | Cost::Bytes(_), Value::Number(number)) => number as i64,
            (Cost::Period(_) | Cost::Wait, Value::Number(ticks)) => header.nanoseconds(ticks as i64),
            _ => return Err(damaged(&format!("an event lacks its field {}", cost.field()))),
        };
        if amount < 0 {
            let what = format!("left out events whose {} is negative", cost.field());
            builder.notice(Problem::new(what));
            return Ok(());
        }
        let trace = current.stacks.trace(trace, builder)?;
        let Some(stack) = trace.stack else {
            let lost = &mut self.tallies[metric].stackless_cost;
            *lost = lost.saturating_add(amount);
            return Ok(());
        };
        self.tallies[metric].with_stack += 1;
        let quality = &mut builder.profile.header.quality;
        quality.samples += 1;
        if let Some(frames) = trace.cut_at {
            let remedy = if current.stacks.is_of_async_profiler() {
                RAISE_ASYNC_PROFILER_LIMIT
            } else {
                RAISE_JDK_LIMIT
            };
            quality.add_cut_stacks(1, frames, remedy);
        }

        let thread = match sampled_thread {
            Value::Absent => event_thread,
            _ => sampled_thread,
        };
        let context = current.stacks.context(thread, class, builder)?;
        let sample = builder.sample(stack, context);
        let mut when = When::at(header.time(start.number()));
        match cost {
            Cost::Bytes(_) | Cost::Period(_) => builder.add_variance(sample, metric, (amount as f64).powi(2)),
            Cost::Wait => when.length = amount.unsigned_abs(),
            Cost::One | Cost::Count(_) => {}
        }
        builder.add_cost(sample, metric, amount)?;
        builder.profile.timeline.add(when, sample, metric, amount);
        Ok(())
    }

    /// The profile, with only the metrics that have events.
    pub fn finish(mut self) -> Result<Profile> {
        let mut is_kept = Counted::ALL.map(|counted| self.has(counted));
        self.tell_of_losses();
        if !is_kept.contains(&true) {
            let causes = self
                .builder
                .profile
                .notices
                .iter()
                .map(|notice| notice.details().what.clone());
            return Err(no_samples().examples(causes).remedy(
                "Only CPU samples, allocations, locks and parks have costs. Record with settings=profile, and for longer.",
            ));
        }
        if self.has(Counted::SampledBytes) && self.has(Counted::TlabBytes) {
            is_kept[Counted::TlabBytes as usize] = false;
            let what =
                "alloc_space leaves out the first chunks, which have only the older events of allocation";
            self.builder
                .notice(Problem::new(what).remedy("If recordings were joined, open them separately."));
        }
        let on_processor = [Counted::Samples, Counted::Cpu, Counted::WallSamples];
        let default = on_processor.into_iter().find(|&counted| self.has(counted));
        let mut builder = self.builder;
        if default == Some(Counted::Samples) {
            self.settings.describe(&mut builder);
        }
        let profile = &mut builder.profile;
        profile.header.wall_clock = default == Some(Counted::WallSamples);
        profile.metrics = (Counted::ALL.iter().zip(self.tallies))
            .map(|(counted, tally)| counted.metric(tally.with_stack))
            .collect();
        let before_default = &is_kept[..default.map_or(0, |counted| counted as usize)];
        profile.default_metric = before_default.iter().filter(|&&is_kept| is_kept).count();
        builder.retain_metrics(&is_kept);
        builder.finish()
    }

    fn tell_of_losses(&mut self) {
        for (counted, tally) in Counted::ALL.into_iter().zip(self.tallies) {
            if tally.stackless_cost == 0 {
                continue;
            }
            let lost = tally.stackless_cost as f64;
            let costs = self.builder.profile.costs.values(counted as usize);
            let share = lost / (lost + costs.fold(0, i64::saturating_add) as f64);
            let name = counted.metric(0).name;
            let what = format!(
                "{name} leaves out {:.2}% of its cost, whose events have no stack",
                share * 100.0
            );
            if share >= STACKLESS_SHARE {
                self.builder.notice(Problem::new(what));
            } else {
                self.builder.profile.header.descriptions.push(what);
            }
        }
        if self.lost_cpu_samples > 0 {
            let lost = plural(self.lost_cpu_samples, "sample");
            let notice = Problem::new(format!("cpu is too low: the JVM lost {lost} of CPU time"));
            self.builder.notice(
                notice.remedy("Take them less often, with the setting throttle of jdk.CPUTimeSample."),
            );
        }
        if self.lost_bytes > 0 {
            let lost = plural(self.lost_bytes, "byte");
            let notice = Problem::new(format!("totals may be too low: the JVM lost {lost} of events"));
            self.builder
                .notice(notice.remedy("Record with a larger -XX:FlightRecorderOptions:memorysize."));
        }
    }
}

fn has_sampled_bytes(chunk: &Chunk) -> Result<bool> {
    let mut events = Bytes(&chunk.events);
    while let Some((type_number, _)) = next_event(&mut events)? {
        if let Some((_, Use::Cost(Counted::SampledBytes, ..))) = chunk.use_of(type_number) {
            return Ok(true);
        }
    }
    Ok(false)
}

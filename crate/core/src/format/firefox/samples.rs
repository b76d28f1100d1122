//! Adds the samples of each thread to the profile, with their weights, their time on the processor and their moments.

use super::document::{Meta, Process, Thread};
use super::frames::Stacks;
use super::table::ONE;
use crate::base::problem::{Problem, Result};
use crate::input::decimal::Decimal;
use crate::profile::{Builder, Certainty, Metric, Timeline, When};

/// Times may be negative, and a timeline's clock has no such thing. This is some days, in nanoseconds.
const CLOCK_START: i64 = 1 << 50;

/// What has been seen of the samples of all threads so far.
#[derive(Default)]
pub struct Samples {
    /// The index of the metric of the processor's time, and the number of samples that have some.
    cpu: Option<(usize, u64)>,
    /// Some sample took no time on a processor, so its thread was waiting.
    has_waits: bool,
    /// Some sample has no time, or a weight that no timeline can show.
    lacks_times: bool,
    intervals: Vec<i64>,
}

impl Samples {
    /// Adds the threads of `process`, but not those of its children.
    pub fn add(&mut self, process: &Process, builder: &mut Builder) -> Result<()> {
        if !self.intervals.contains(&process.meta.interval) && self.intervals.len() < 2 {
            self.intervals.push(process.meta.interval);
        }
        let mut shared = Stacks::new(process, &process.shared);
        for thread in &process.threads {
            match thread.tables.stacks {
                Some(_) => self.add_thread(
                    thread,
                    &process.meta,
                    &mut Stacks::new(process, &thread.tables),
                    builder,
                )?,
                None => self.add_thread(thread, &process.meta, &mut shared, builder)?,
            }
        }
        Ok(())
    }

    /// Says in the profile what holds for all its samples.
    pub fn finish(self, builder: &mut Builder) {
        let profile = &mut builder.profile;
        if let Some((metric, samples)) = self.cpu {
            profile.metrics[metric].certainty = Certainty::Weighted { samples };
            profile.header.wall_clock = self.has_waits;
        }
        if let [interval] = self.intervals[..]
            && interval > 0
        {
            profile.header.period_nanoseconds = Some(interval.unsigned_abs());
        }
        if self.lacks_times {
            profile.timeline = Timeline::default();
        }
    }

    fn add_thread(
        &mut self,
        thread: &Thread,
        meta: &Meta,
        stacks: &mut Stacks,
        builder: &mut Builder,
    ) -> Result<()> {
        let [stack_rows, weights, times, time_steps, cpu_times] =
            ["stack", "weight", "time", "timeDeltas", "threadCPUDelta"]
                .map(|name| thread.samples.column(name));
        let context = builder.thread(&thread.label);
        let weighed = weight_metric(&thread.samples.weight_type);
        let counts_samples = weighed.certainty == Certainty::Samples;
        // A weight is kept in millionths, which of a millisecond are nanoseconds.
        let decimals = if weighed.unit == "nanoseconds" {
            0
        } else {
            ONE.ilog10()
        };
        let metric = index_of(weighed, builder)?;
        let cpu_metric = cpu_metric(&meta.cpu_unit);

        let mut elapsed = 0i64;
        let mut last_moment = None;
        for row in 0..stack_rows.len() {
            elapsed = elapsed.saturating_add(time_steps.number(row).unwrap_or(0));
            let time = times.number(row).or(time_steps.number(row).map(|_| elapsed));
            let moment = CLOCK_START
                .saturating_add(meta.start)
                .saturating_add(time.unwrap_or(0))
                .max(0)
                .unsigned_abs();
            let before = last_moment.replace(moment).unwrap_or(moment);
            let Some(stack) = stack_rows.index(row) else {
                continue;
            };
            let stack = stacks.of_sample(stack, builder)?;
            let sample = builder.sample(stack, context);

            let weight = weights.number(row).unwrap_or(ONE);
            let cpu_time = cpu_times.number(row);
            if weight == i64::MAX || cpu_time == Some(i64::MAX) {
                return Err(Problem::overflow());
            }
            self.lacks_times |= time.is_none() || weight < 0;
            self.has_waits |= cpu_time == Some(0);
            Decimal::new(weight.into(), -i64::from(decimals), 6).add_to(builder, sample, metric)?;
            let when = match counts_samples && weight > ONE && cpu_time == Some(0) {
                true => wait(moment, weight / ONE, meta.interval, before),
                false => When::at(moment),
            };
            let cost = weight / 10i64.pow(decimals - u32::from(builder.profile.metrics[metric].decimals));
            builder.profile.timeline.add(when, sample, metric, cost.max(0));

            if let (Some(cpu_time @ 1..), Some((cpu_metric, factor))) = (cpu_time, &cpu_metric) {
                let cost = cpu_time.checked_mul(*factor).ok_or_else(Problem::overflow)?;
                let (metric, samples) = match &mut self.cpu {
                    Some(known) => known,
                    none => none.insert((builder.add_metric(cpu_metric.clone())?, 0)),
                };
                *samples += 1;
                builder.add_weight(sample, *metric, cost)?;
                builder
                    .profile
                    .timeline
                    .add(When::at(moment), sample, *metric, cost);
            }
        }
        Ok(())
    }
}

/// samply writes all but the first sample of a wait as one, at its end. They began after the sample `before`.
fn wait(end: u64, samples: i64, interval: i64, before: u64) -> When {
    let length = samples.saturating_mul(interval).unsigned_abs();
    When::between(end.saturating_sub(length).max(before).min(end), end)
}

fn weight_metric(weight_type: &str) -> Metric {
    match weight_type {
        "" | "samples" => Metric::samples(),
        "tracing-ms" => Metric::new("wall", "nanoseconds", Certainty::Unknown),
        "bytes" => Metric::new("bytes", "bytes", Certainty::Unknown),
        _ => Metric::new("weight", "count", Certainty::Unknown),
    }
}

/// The metric for times on the processor in `unit`, and what they are multiplied by.
fn cpu_metric(unit: &str) -> Option<(Metric, i64)> {
    let (name, unit, factor) = match unit {
        "ns" => ("cpu", "nanoseconds", 1),
        "µs" | "μs" | "us" => ("cpu", "nanoseconds", 1_000),
        "variable CPU cycles" => ("cycles", "count", 1),
        _ => return None,
    };
    Some((Metric::new(name, unit, Certainty::Unknown), factor))
}

fn index_of(metric: Metric, builder: &mut Builder) -> Result<usize> {
    let known = builder
        .profile
        .metrics
        .iter()
        .position(|known| known.name == metric.name);
    known.map_or_else(|| builder.add_metric(metric), Ok)
}

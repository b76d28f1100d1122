//! The metrics of a recording: `samples`, one for each event, in periods, and one for each event that a hybrid
//! processor has on several kinds of core.

use super::hybrid::{self, CoreEvent, Family};
use crate::base::problem::{Problem, Result};
use crate::profile::{Builder, Certainty, Metric, SampleId, When};

/// The event of `--off-cpu`, whose periods are the nanoseconds that a thread waited.
pub const OFF_CPU: &str = "offcpu-time";
/// perf sums up the short waits at the end, and gives those samples times from here up so that they come last.
const FIRST_MADE_UP_TIME: u64 = u64::MAX << 32;

/// A sample's `time`, unless perf made it up. Text rounds times down to microseconds.
pub fn real_time(time: Option<u64>) -> Option<u64> {
    time.filter(|&time| time < FIRST_MADE_UP_TIME - 1000)
}

/// The events of a recording, with how many samples each has.
#[derive(Default)]
pub struct Events(Vec<Tally>);

#[derive(Clone, Copy, Default)]
struct Tally {
    /// The index of the event's metric.
    metric: usize,
    samples: u64,
    /// Some sample stated its period. Without periods each sample weighs 1, and a clock's total is no time.
    has_periods: bool,
}

impl Events {
    /// Adds an event, which is named at the end: perf.data holds the names after the samples.
    pub fn add(&mut self, builder: &mut Builder) -> Result<usize> {
        self.0.push(Tally {
            metric: builder.add_metric(Metric::samples())?,
            ..Tally::default()
        });
        Ok(self.0.len() - 1)
    }

    #[inline]
    pub fn count(
        &mut self,
        builder: &mut Builder,
        sample: SampleId,
        event: Option<usize>,
        period: Option<u64>,
        time: Option<u64>,
    ) -> Result<()> {
        let add_time = |builder: &mut Builder, metric, cost| {
            if let Some(time) = time {
                builder.profile.timeline.add(When::at(time), sample, metric, cost);
            }
        };
        builder.add_cost(sample, 0, 1)?;
        add_time(builder, 0, 1);
        let Some(event) = event else { return Ok(()) };
        let tally = &mut self.0[event];
        tally.samples += 1;
        tally.has_periods |= period.is_some();
        let weight = period.unwrap_or(1).try_into().map_err(|_| Problem::overflow())?;
        add_time(builder, tally.metric, weight);
        builder.add_weight(sample, tally.metric, weight)
    }

    /// Names the metrics, and picks the default. `knows_idle_events` says whether events without samples are
    /// among `names`.
    pub fn finish(self, builder: &mut Builder, names: Vec<String>, knows_idle_events: bool) -> Result<()> {
        for (tally, name) in self.0.iter().zip(&names) {
            name_metric(builder, tally.metric, name, *tally);
            if tally.samples > 0 {
                builder.profile.header.quality.add_event(&plain_name(name));
            }
        }
        let first = self.0.iter().position(|tally| tally.samples > 0);
        builder.profile.default_metric = first.map_or(0, |event| self.0[event].metric);
        for family in hybrid::families(&names, knows_idle_events) {
            let metric = self.add_sum(builder, &family)?;
            if first.is_some_and(|first| family.members.contains(&first)) {
                builder.profile.default_metric = metric;
            }
        }
        Ok(())
    }

    /// Adds the metric that sums the events of `family`, and gives its index.
    fn add_sum(&self, builder: &mut Builder, family: &Family) -> Result<usize> {
        let metric = builder.add_metric(Metric::samples())?;
        let mut tally = Tally::default();
        for &event in &family.members {
            tally.samples += self.0[event].samples;
            tally.has_periods |= self.0[event].has_periods;
            let member = self.0[event].metric;
            builder.profile.timeline.add_column(member, metric);
            for (sample, &cost) in builder.profile.costs.of(member).clone().iter() {
                builder.add_cost(sample, metric, cost)?;
                builder.add_variance(sample, metric, builder.profile.variances.get(sample, member));
            }
        }
        name_metric(builder, metric, &family.name, tally);
        builder.profile.metrics[metric].title = Some(format!("{} on all kinds of core", family.name));
        Ok(metric)
    }
}

fn name_metric(builder: &mut Builder, index: usize, name: &str, tally: Tally) {
    let metrics = &mut builder.profile.metrics;
    let is_taken = metrics[..index].iter().any(|earlier| earlier.name == name);
    let name = if is_taken {
        format!("{name} #{index}")
    } else {
        name.into()
    };
    let is_time = matches!(
        name.split([':', '/']).next(),
        Some("cpu-clock" | "task-clock" | OFF_CPU)
    );
    metrics[index] = if tally.has_periods || tally.samples == 0 {
        let unit = if is_time { "nanoseconds" } else { "count" };
        let samples = tally.samples;
        Metric::new(name, unit, Certainty::Weighted { samples })
    } else {
        Metric {
            name,
            ..Metric::samples()
        }
    };
}

/// What the event `name` counts, whatever its kind of core, its terms and its modifiers.
fn plain_name(name: &str) -> String {
    let on_any_core = CoreEvent::parse(name).map(|event| event.name);
    let name = on_any_core.as_deref().unwrap_or(name);
    let name = match name.rsplit_once(':') {
        Some((event, modifiers)) if are_modifiers(modifiers.as_bytes()) => event,
        _ => name,
    };
    let mut parts = name.split('/');
    let first = parts.next().unwrap_or(name);
    match parts.next().and_then(|terms| terms.split(',').next()) {
        // A raw event is known only by its terms.
        Some(term) if term.starts_with("event=") || term.starts_with("config=") => name.into(),
        Some(event) if !event.is_empty() && !event.contains('=') => event.into(),
        _ => first.into(),
    }
}

/// Whether `letters`, after a colon, are modifiers as in `cycles:ppp`, and not a tracepoint's name.
pub fn are_modifiers(letters: &[u8]) -> bool {
    letters.iter().all(|letter| b"ukhIGHpPSDWebRX".contains(letter))
}

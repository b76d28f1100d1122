//! The metrics of a recording: `samples`, and one for each event, in periods.

use crate::base::problem::{Problem, Result};
use crate::profile::{Builder, Certainty, Metric, SampleId};

/// The events of a recording, with how many samples each has. Event `i` is metric `i + 1`.
#[derive(Default)]
pub struct Events(Vec<Tally>);

#[derive(Default)]
struct Tally {
    samples: u64,
    /// Some sample stated its period. Without periods each sample weighs 1, and a clock's total is no time.
    has_periods: bool,
}

impl Events {
    /// Adds an event, which is named at the end: perf.data holds the names after the samples.
    pub fn add(&mut self, builder: &mut Builder) -> Result<usize> {
        builder.add_metric(Metric::samples())?;
        self.0.push(Tally::default());
        Ok(self.0.len() - 1)
    }

    #[inline]
    pub fn count(
        &mut self,
        builder: &mut Builder,
        sample: SampleId,
        event: Option<usize>,
        period: Option<u64>,
    ) -> Result<()> {
        builder.add_cost(sample, 0, 1)?;
        let Some(event) = event else { return Ok(()) };
        self.0[event].samples += 1;
        self.0[event].has_periods |= period.is_some();
        builder.add_cost(
            sample,
            event + 1,
            period.unwrap_or(1).try_into().map_err(|_| Problem::overflow())?,
        )
    }

    pub fn finish(self, builder: &mut Builder, names: impl IntoIterator<Item = String>) {
        let profile = &mut builder.profile;
        profile.default_metric = self
            .0
            .iter()
            .position(|tally| tally.samples > 0)
            .map_or(0, |event| event + 1);
        for (event, (tally, mut name)) in self.0.into_iter().zip(names).enumerate() {
            if profile.metrics[..=event]
                .iter()
                .any(|earlier| earlier.name == name)
            {
                name = format!("{name} #{}", event + 1);
            }
            let is_clock = matches!(name.split([':', '/']).next(), Some("cpu-clock" | "task-clock"));
            profile.metrics[event + 1] = if tally.has_periods || tally.samples == 0 {
                let unit = if is_clock { "nanoseconds" } else { "count" };
                Metric::new(
                    name,
                    unit,
                    Certainty::Weighted {
                        samples: tally.samples,
                    },
                )
            } else {
                Metric {
                    name,
                    ..Metric::samples()
                }
            };
        }
    }
}

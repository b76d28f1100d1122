//! A profile with only the costs that lie in ranges of time.

use std::ops::Range;

use super::{Certainty, Costs, Profile, Variances, Weights};
use crate::base::problem::Result;

impl Profile {
    /// This profile with the costs of `ranges`, which count from its earliest sample. Every id stays as it is, so a
    /// sample that lies outside is still there, and costs nothing.
    pub fn within(&self, ranges: &[Range<u64>]) -> Result<Self> {
        let timeline = self.timeline.within(ranges, self.metrics.len());
        let mut costs = Costs::default();
        self.metrics.iter().for_each(|_| costs.add_metric());
        self.samples.ids().for_each(|sample| costs.reach(sample));
        for row in 0..timeline.rows() {
            for metric in 0..self.metrics.len() {
                costs.add(timeline.sample(row), metric, timeline.cost(row, metric))?;
            }
        }
        for metric in self.timeline.levels().iter().map(|levels| levels.metric) {
            for (sample, &size) in self
                .timeline
                .sums_within(ranges, metric, self.samples.len())
                .iter()
            {
                costs.add(sample, metric, size)?;
            }
        }
        let mut cut = Self {
            costs,
            variances: Variances::default(),
            timeline,
            ..self.clone()
        };
        cut.header.duration_nanoseconds = Some(self.timeline.length_within(ranges));
        // The timeline does not keep each recorded sample's weight, so a variance is cut in proportion to its cost.
        let is_weighted =
            |&metric: &usize| matches!(self.metrics[metric].certainty, Certainty::Weighted { .. });
        for metric in (0..self.metrics.len()).filter(is_weighted) {
            let Some(weights) = Weights::of(self, metric) else {
                continue;
            };
            for (sample, &cost) in cut.costs.of(metric).iter() {
                cut.variances
                    .add(sample, metric, weights.get(sample) * cost as f64);
            }
        }
        Ok(cut)
    }
}

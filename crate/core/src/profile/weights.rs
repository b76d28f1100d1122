//! What one recorded sample weighs, from which the sampling error of any sum follows.

use super::{Certainty, Profile, SampleId};

/// The weights of a profile's recorded samples in one metric, as well as the profile tells them.
pub struct Weights<'a> {
    profile: &'a Profile,
    metric: usize,
    source: Source,
}

enum Source {
    /// The reader has added up their squares.
    Variances,
    /// The metric with this index counts them. Those of one stack are taken to weigh the same.
    Counts(usize),
    /// All are taken to weigh this much.
    Even(f64),
}

impl<'a> Weights<'a> {
    /// There are none unless the metric with this index is sampled.
    pub fn of(profile: &'a Profile, metric: usize) -> Option<Self> {
        let source = match profile.metrics[metric].certainty {
            Certainty::Exact | Certainty::Unknown => return None,
            Certainty::Samples => Source::Even(10f64.powi(profile.metrics[metric].decimals.into())),
            Certainty::Weighted { .. } if profile.variances.are_known(metric) => Source::Variances,
            Certainty::Weighted { samples } => {
                let counts_them = |&other: &usize| {
                    profile.metrics[other].certainty == Certainty::Samples
                        && profile.total(other).unsigned_abs() == samples
                };
                let mean = profile.total(metric).unsigned_abs() as f64 / samples.max(1) as f64;
                let counts = (0..profile.metrics.len()).find(counts_them);
                counts.map_or(Source::Even(mean), Source::Counts)
            }
        };
        Some(Self {
            profile,
            metric,
            source,
        })
    }

    /// The variance that each unit of the cost of `sample` brings. If its recorded samples weigh the same,
    /// that is their weight.
    pub fn get(&self, sample: SampleId) -> f64 {
        let size = |metric| self.profile.costs.get(sample, metric).unsigned_abs().max(1) as f64;
        match self.source {
            Source::Variances => self.profile.variances.get(sample, self.metric) / size(self.metric),
            Source::Counts(counts) => size(self.metric) / size(counts),
            Source::Even(weight) => weight,
        }
    }

    /// The sampling variance of the cost of `sample`.
    pub fn variance(&self, sample: SampleId) -> f64 {
        self.get(sample) * self.profile.costs.get(sample, self.metric).unsigned_abs() as f64
    }
}

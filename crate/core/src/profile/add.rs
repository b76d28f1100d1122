//! Adds and subtracts whole profiles.

use super::copier::MetricSource;
use super::{Builder, Certainty, Column, Metric, Profile, ProfileCopier, SampleId, Totals, Weights};
use crate::base::problem::{Problem, Result};

/// A running sum of profiles, by metric name. It takes no more memory than its result.
pub struct Sum {
    builder: Builder,
    terms: usize,
    subtracted: bool,
    /// Every term has counts to share its costs by. A difference that was saved has none.
    has_all_counts: bool,
}

impl Sum {
    /// An empty sum that takes its header and metrics from `first`, which is still to be added.
    pub fn like(first: &Profile) -> Result<Self> {
        let mut builder = Builder::like(first)?;
        builder.profile.notices.clear();
        Ok(Self {
            builder,
            terms: 0,
            subtracted: false,
            has_all_counts: true,
        })
    }

    /// The metrics that every term so far has, in the order of the first term.
    pub fn metrics(&self) -> &[Metric] {
        &self.builder.profile.metrics
    }

    /// Adds the costs of `profile`. A metric that only one side has is left out, with a notice.
    pub fn add(&mut self, profile: &Profile) -> Result<()> {
        self.include(profile, 1)
    }

    /// Subtracts the costs of `profile`, matching metrics as [`Self::add`] does.
    pub fn subtract(&mut self, profile: &Profile) -> Result<()> {
        self.subtracted = true;
        self.include(profile, -1)
    }

    /// The sum as a profile. A difference has no branch trace and no counts of calls, and its noise is
    /// unknown unless it is exact.
    pub fn finish(mut self) -> Result<Profile> {
        if self.subtracted {
            let profile = &mut self.builder.profile;
            profile.trace = Default::default();
            profile.call_counts.values_mut().fill(0);
            for metric in profile
                .metrics
                .iter_mut()
                .filter(|metric| metric.certainty != Certainty::Exact)
            {
                metric.certainty = Certainty::Unknown;
            }
        } else if self.has_all_counts {
            // Runs are added before they are shared out, as `gprof -s` does.
            self.builder.share_by_counts()?;
        }
        self.builder.finish()
    }

    fn include(&mut self, profile: &Profile, sign: i64) -> Result<()> {
        let sum = &self.builder.profile;
        if (sum.is_call_graph() && profile.has_stacks()) || (profile.is_call_graph() && sum.has_stacks()) {
            return Err(Problem::new("a call graph cannot be added to stacks")
                .remedy("Convert the profile that has stacks to the callgrind format first."));
        }
        self.keep_common_metrics(profile)?;
        let mut metrics = Vec::new();
        for index in 0..self.metrics().len() {
            let theirs = counterpart(&self.metrics()[index], profile).expect("only common metrics are left");
            let other = &profile.metrics[theirs];
            self.builder.refine_for(index, other)?;
            if profile.variances.are_known(theirs) {
                self.state_variances(index);
            }
            let ours = &mut self.builder.profile.metrics[index];
            if self.terms > 0 {
                ours.certainty = ours.certainty.plus(other.certainty);
            }
            if ours.totals != other.totals {
                let is_estimate = ours.totals == Totals::Shared || other.totals == Totals::Shared;
                ours.totals = if is_estimate {
                    Totals::Shared
                } else {
                    Totals::Measured
                };
                self.has_all_counts = false;
            }
            let factor = sign * other.factor_to(ours).ok_or_else(Problem::overflow)?;
            metrics.push(MetricSource {
                index: theirs,
                factor,
            });
        }
        if self.terms > 0 {
            let ours = &mut self.builder.profile.header;
            let theirs = &profile.header;
            ours.lost_samples = ours.lost_samples.saturating_add(theirs.lost_samples);
            ours.quality.add(&theirs.quality);
            if ours.kernel_anchor != theirs.kernel_anchor {
                ours.kernel_anchor = None;
            }
            ours.period_nanoseconds = ours
                .period_nanoseconds
                .filter(|&ours| profile.is_sampled_every(ours));
            ours.duration_nanoseconds = ours
                .duration_nanoseconds
                .zip(theirs.duration_nanoseconds)
                .map(|(a, b)| a.saturating_add(b));
        }
        self.terms += 1;
        self.has_all_counts &= !profile.call_counts.values().contains(&0);
        ProfileCopier::scaled(profile, &mut self.builder, metrics).all()
    }

    /// Gives variances to the costs so far in `metric`, if they have none, before a term brings its own.
    fn state_variances(&mut self, metric: usize) {
        let sum = &self.builder.profile;
        let Some(weights) = Weights::of(sum, metric).filter(|_| !sum.variances.are_known(metric)) else {
            return;
        };
        let variances: Column<SampleId, _> = sum.samples.ids().map(|it| weights.variance(it)).collect();
        for (sample, &variance) in variances.iter() {
            self.builder.add_variance(sample, metric, variance);
        }
    }

    /// A metric that only some terms have would be a sum of some of them, so it is left out.
    fn keep_common_metrics(&mut self, profile: &Profile) -> Result<()> {
        let sum = &self.builder.profile;
        let common: Vec<_> = (0..sum.metrics.len())
            .filter(|&index| counterpart(&sum.metrics[index], profile).is_some())
            .collect();
        if common.is_empty() {
            let ours = names(sum.metrics.iter(), profile);
            let theirs = names(profile.metrics.iter(), sum);
            return Err(Problem::new(format!(
                "its events ({theirs}) are not those of the files before it ({ours})"
            ))
            .remedy("Add up only profiles that measure the same thing."));
        }
        let ours = sum
            .metrics
            .iter()
            .filter(|metric| counterpart(metric, profile).is_none());
        let theirs = profile
            .metrics
            .iter()
            .filter(|metric| counterpart(metric, sum).is_none());
        let lost = [names(ours, profile), names(theirs, sum)].join(" ");
        let lost = lost.trim();
        if common.len() < sum.metrics.len() {
            let mut narrow = Builder::with_metrics(common.iter().map(|&index| sum.metrics[index].clone()))?;
            narrow.profile.header = sum.header.clone();
            narrow.profile.notices = sum.notices.clone();
            narrow.profile.default_metric = common.iter().position(|&i| i == sum.default_metric).unwrap_or(0);
            let sources = common.iter().copied().map(MetricSource::unscaled).collect();
            ProfileCopier::scaled(sum, &mut narrow, sources).all()?;
            self.builder = narrow;
        }
        if !lost.is_empty() {
            self.builder.notice(Problem::new(format!(
                "left out, because not every file has them: {lost}"
            )));
        }
        Ok(())
    }
}

/// The index of the metric of `profile` that measures what `metric` does.
pub fn counterpart(metric: &Metric, profile: &Profile) -> Option<usize> {
    counterpart_among(metric, &profile.metrics)
}

/// The index of the one of `metrics` that measures what `metric` does.
pub fn counterpart_among(metric: &Metric, metrics: &[Metric]) -> Option<usize> {
    let same = |other: &Metric| other.name == metric.name && other.has_unit_like(metric);
    // A format that holds only integers gets `seconds` as nanoseconds of `time`.
    let is_plain_time = |it: &Metric| matches!(&*it.name, "seconds" | "time") && it.unit.ends_with("seconds");
    let same_clock = |other: &Metric| {
        (metric.is_cpu_time() && other.is_cpu_time()) || (is_plain_time(metric) && is_plain_time(other))
    };
    (metrics.iter().position(same)).or_else(|| metrics.iter().position(same_clock))
}

/// The names of `metrics`, for a message that speaks of the metrics of `other` too.
fn names<'a>(metrics: impl Iterator<Item = &'a Metric>, other: &Profile) -> String {
    metrics
        .map(|metric| metric.name_beside(&other.metrics))
        .collect::<Vec<_>>()
        .join(" ")
}

//! Which metric a set of runs is measured in.

use super::variance_model::Errors;
use super::whole_runs::outliers;
use crate::base::problem::{Problem, Result};
use crate::profile::{Certainty, Metric, Profile, counterpart};
use crate::workspace::{PerSide, Run};

/// The metric that decides which of `runs` can be shown together: `wanted`, or the one that most of the
/// leading runs have. A run `leads` if no other of its side was asked for more plainly.
pub fn shared<'a>(runs: &'a [Run], leads: &[bool], wanted: Option<&str>) -> Option<&'a Metric> {
    let wanted = wanted.and_then(|name| named(runs, name));
    let wanted = wanted.map(|metric| metric.name.as_str());
    let mut known = Vec::<&Metric>::new();
    for metric in runs.iter().rev().flat_map(|run| &run.profile.metrics) {
        if !known
            .iter()
            .any(|other| (&other.name, &other.unit) == (&metric.name, &metric.unit))
        {
            known.push(metric);
        }
    }
    let support = |metric: &Metric| {
        let mut leading = 0;
        let mut all = 0;
        for (run, &leads) in runs
            .iter()
            .zip(leads)
            .filter(|(run, _)| of(&run.profile, metric).is_some())
        {
            leading += if leads { run.recordings } else { 0 };
            all += run.recordings;
        }
        (leading, all)
    };
    known.into_iter().max_by_key(|metric| {
        (
            Some(metric.name.as_str()) == wanted,
            support(metric),
            metric.is_cpu_time(),
        )
    })
}

/// Metrics that the same runs have.
pub struct Group<'a> {
    /// Indexes of those runs.
    pub runs: Vec<usize>,
    pub metrics: Vec<&'a Metric>,
}

/// Every metric of `runs` once, grouped by the runs that have it.
pub fn groups(runs: &[Run]) -> Vec<Group<'_>> {
    let mut groups = Vec::<Group>::new();
    let mut names = hashbrown::HashSet::new();
    let mut has_cpu_time = false;
    for run in runs {
        // Profilers have several names for time on a processor, and all of them are one metric.
        let had_cpu_time = has_cpu_time;
        for metric in &run.profile.metrics {
            has_cpu_time |= metric.is_cpu_time();
            if (metric.is_cpu_time() && had_cpu_time) || !names.insert(&metric.name) {
                continue;
            }
            let having: Vec<_> = (0..runs.len())
                .filter(|&run| of(&runs[run].profile, metric).is_some())
                .collect();
            match groups.iter_mut().find(|group| group.runs == having) {
                Some(group) => group.metrics.push(metric),
                None => groups.push(Group {
                    runs: having,
                    metrics: vec![metric],
                }),
            }
        }
    }
    groups
}

/// The metrics that all of `runs` have, as the first of them names them.
pub fn common(runs: &[Run]) -> Vec<&Metric> {
    let all = runs.iter().take(1).flat_map(|run| &run.profile.metrics);
    all.filter(|metric| runs.iter().all(|run| counterpart(metric, &run.profile).is_some()))
        .collect()
}

/// The metric named `wanted`, or else the default, with the finest unit and decimals of any run.
pub fn choose(runs: &[Run], wanted: Option<&str>) -> Result<Metric> {
    let Some(first) = runs.first() else {
        return Err(Problem::new("there is no profile to show")
            .remedy("Give at least one profile beside the binaries."));
    };
    let common = common(runs);
    let chosen = match wanted {
        Some(name) => named(runs, name)
            .filter(|metric| runs.iter().all(|run| counterpart(metric, &run.profile).is_some())),
        None => {
            // Samples taken at different rates are not worth the same.
            let time = common
                .iter()
                .find(|metric| (metric.is_cpu_time() || metric.is_measured_time()) && periods_differ(runs));
            let default = &first.profile.metrics[first.profile.default_metric];
            time.or(common.iter().find(|metric| **metric == default))
                .or(common.first())
                .copied()
        }
    };
    let Some(chosen) = chosen else {
        let what = format!(
            "there is no metric named {}",
            wanted.unwrap_or("alike in all profiles")
        );
        return Err(Problem::new(what).remedy(format!("Choose one of: {}.", list(common))));
    };
    Ok(chosen.fine_enough_for(runs.iter().filter_map(|run| of(&run.profile, chosen))))
}

/// The metric that has exactly this name, or else the one that has it before its terms and modifiers, as
/// `context-switches/period=1/` and `cycles:u` do. A name that fits several in one run stands for none.
fn named<'a>(runs: &'a [Run], name: &str) -> Option<&'a Metric> {
    let mut all = runs.iter().flat_map(|run| &run.profile.metrics);
    let starts_with_name = |metric: &&Metric| {
        let rest = metric.name.strip_prefix(name);
        rest.is_some_and(|rest| rest.starts_with([':', '/']))
    };
    all.find(|metric| metric.name == name).or_else(|| {
        let fitting = |run: &'a Run| run.profile.metrics.iter().filter(starts_with_name);
        let is_ambiguous = runs.iter().any(|run| fitting(run).count() > 1);
        runs.iter().flat_map(fitting).next().filter(|_| !is_ambiguous)
    })
}

/// The names of `metrics`, for a sentence.
pub fn list<'a>(metrics: impl IntoIterator<Item = &'a Metric>) -> String {
    metrics
        .into_iter()
        .map(|metric| metric.name.as_str())
        .collect::<Vec<_>>()
        .join(", ")
}

/// Whether some runs were sampled at other rates than others.
pub fn periods_differ(runs: &[Run]) -> bool {
    let profiles = runs.iter().map(|run| &run.profile);
    let mut periodic = profiles.filter(|profile| profile.header.period_nanoseconds.is_some());
    let first = periodic
        .next()
        .and_then(|profile| profile.header.period_nanoseconds);
    first.is_some_and(|first| periodic.any(|profile| !profile.is_sampled_every(first)))
}

fn of<'a>(profile: &'a Profile, metric: &Metric) -> Option<&'a Metric> {
    counterpart(metric, profile).map(|index| &profile.metrics[index])
}

/// What is known of the errors in `metric`, given each run with its total.
pub fn errors<'a>(metric: &Metric, runs: impl Iterator<Item = (&'a Run, i64)>) -> Errors {
    let mut samples = PerSide::<f64>::default();
    let mut totals = PerSide::<f64>::default();
    let mut has_exact_run = false;
    let mut has_sampled_run = false;
    for (run, total) in runs {
        let size = total.unsigned_abs() as f64;
        totals[run.side] += size;
        samples[run.side] += match of(&run.profile, metric).map(|metric| metric.certainty) {
            Some(Certainty::Exact) => {
                has_exact_run = true;
                continue;
            }
            Some(Certainty::Samples) => size / 10f64.powi(metric.decimals.into()),
            Some(Certainty::Weighted { samples }) => samples as f64,
            Some(Certainty::Unknown) | None => return Errors::Unknown,
        };
        has_sampled_run = true;
    }
    if has_exact_run {
        return if has_sampled_run {
            Errors::Unknown
        } else {
            Errors::None
        };
    }
    let sample_cost = PerSide::from_fn(|side| {
        (samples[side] > 0.0 && totals[side] > 0.0).then(|| totals[side] / samples[side])
    });
    // A side with no samples at all is taken to sample like the other.
    match sample_cost.baseline.or(sample_cost.candidate) {
        Some(baseline) => Errors::Sampling(PerSide {
            baseline,
            candidate: sample_cost.candidate.unwrap_or(baseline),
        }),
        None => Errors::Unknown,
    }
}

/// For each of `runs`, which are of one side and have `metric`: how far it lies from the others, if it is far.
pub fn outlying_runs(runs: &[Run], metric: &Metric) -> Vec<Option<f64>> {
    let total = |run: &Run| {
        let scaled = |(column, factor)| run.profile.total(column) as f64 * factor as f64;
        column_in(&run.profile, metric).map_or(0.0, scaled)
    };
    let totals: Vec<_> = runs.iter().map(total).collect();
    let sample_cost = match errors(metric, runs.iter().zip(totals.iter().map(|&total| total as i64))) {
        Errors::Sampling(costs) => costs.baseline,
        Errors::None | Errors::Unknown => 0.0,
    };
    outliers(&totals, sample_cost)
}

/// Where `profile` has `metric`, and the factor that brings its costs to that metric's unit and decimals.
pub fn column_in(profile: &Profile, metric: &Metric) -> Option<(usize, i64)> {
    let column = counterpart(metric, profile)?;
    // Any cost overflows with the largest factor, which is then reported.
    Some((
        column,
        profile.metrics[column].factor_to(metric).unwrap_or(i64::MAX),
    ))
}

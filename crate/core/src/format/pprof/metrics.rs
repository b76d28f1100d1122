//! Sample types as metrics.

use super::fields::{Fields, damaged};
use crate::base::problem::Result;
use crate::format::heap_counts;
use crate::profile::{Builder, Certainty, Dimension, Metric, Profile, UnitSize};

pub fn add(fields: &Fields, builder: &mut Builder) -> Result<()> {
    let default = fields.strings.get(fields.default_sample_type)?;
    for sample_type in &fields.sample_types {
        let text = |index| {
            fields
                .strings
                .get(index)
                .map(|id| builder.profile.strings[id].to_owned())
        };
        let name = text(sample_type.name)?;
        let unit = text(sample_type.unit)?;
        let metric = Metric::new(name, unit, Certainty::Unknown);
        builder.add_metric(Metric {
            snapshot: metric.snapshot || metric.name == "goroutine",
            is_unit_stated: true,
            ..metric
        })?;
    }
    let profile = &mut builder.profile;
    let last = profile.metrics.len().checked_sub(1);
    let named = profile
        .metric_named(&profile.strings[default])
        .filter(|_| fields.default_sample_type != 0);
    profile.default_metric = named
        .or(last)
        .ok_or_else(|| damaged("there is no sample type to say what the values are".into()))?;
    Ok(())
}

/// Works out, once the costs are known, which metrics count samples, and how far apart those were.
pub fn judge(fields: &Fields, profile: &mut Profile) -> Result<()> {
    let unit = nanoseconds_in(&profile.strings[fields.strings.get(fields.period_type.unit)?]);
    let period = unit
        .and_then(|unit| fields.period.checked_mul(unit))
        .filter(|&period| period as i64 > 0);
    profile.header.period_nanoseconds = period;

    // A saved difference has negative costs, and no longer tells how many samples were taken.
    let total = |metric: usize| {
        let add = |sum: u64, cost: i64| sum.checked_add(cost.try_into().ok()?);
        profile.costs.values(metric).try_fold(0, add)
    };
    let counted = profile.metric_named("samples").and_then(total);
    let certainty = |(index, metric): (usize, &Metric)| {
        let total = total(index)?;
        if metric.name == "samples" {
            return Some(Certainty::Samples);
        }
        let unit = nanoseconds_in(&metric.unit)?;
        let samples = counted.or_else(|| Some(total.checked_mul(unit)? / period?))?;
        Some(Certainty::Weighted { samples })
    };
    let certainties: Vec<_> = profile.metrics.iter().enumerate().map(certainty).collect();
    for (metric, certainty) in profile.metrics.iter_mut().zip(certainties) {
        metric.certainty = certainty.unwrap_or(Certainty::Unknown);
    }
    Ok(())
}

/// Gives a sampled heap its sampling errors. Its period is in bytes, and each of its samples is of objects of one size.
pub fn judge_heap(fields: &Fields, builder: &mut Builder) -> Result<()> {
    let period_unit = &builder.profile.strings[fields.strings.get(fields.period_type.unit)?];
    if period_unit != "bytes" || fields.period as i64 <= 1 {
        return Ok(());
    }
    for pair in heap_counts::METRICS.chunks(2) {
        let profile = &builder.profile;
        let Some(objects) = profile.metric_named(pair[0].0) else {
            continue;
        };
        let Some(bytes) = profile.metric_named(pair[1].0) else {
            continue;
        };
        let is_difference = |metric| profile.costs.values(metric).any(|cost| cost < 0);
        if is_difference(objects) || is_difference(bytes) {
            continue;
        }
        let mut samples = 0.0;
        for sample in profile.samples.ids() {
            let costs = [objects, bytes].map(|metric| builder.profile.costs.get(sample, metric) as f64);
            if costs[0] > 0.0 && costs[1] > 0.0 {
                samples += costs[0] / heap_counts::weight(costs[1] / costs[0], fields.period);
            }
            let variances = heap_counts::variances(costs, fields.period);
            builder.add_variance(sample, objects, variances[0]);
            builder.add_variance(sample, bytes, variances[1]);
        }
        for metric in [objects, bytes] {
            let samples = samples.round() as u64;
            builder.profile.metrics[metric].certainty = Certainty::Weighted { samples };
        }
    }
    Ok(())
}

fn nanoseconds_in(unit: &str) -> Option<u64> {
    let unit = UnitSize::of(unit).filter(|unit| unit.dimension == Dimension::Time)?;
    Some(unit.size as u64)
}

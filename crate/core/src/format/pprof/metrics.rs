//! Sample types as metrics.

use super::fields::{Fields, damaged};
use crate::base::problem::Result;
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
        let snapshot = name.starts_with("inuse_") || name == "goroutine";
        builder.add_metric(Metric {
            snapshot,
            is_unit_stated: true,
            ..Metric::new(name, unit, Certainty::Unknown)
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

fn nanoseconds_in(unit: &str) -> Option<u64> {
    let unit = UnitSize::of(unit).filter(|unit| unit.dimension == Dimension::Time)?;
    Some(unit.size as u64)
}

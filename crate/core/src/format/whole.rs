//! Costs with fractions, in formats that hold only integers: they are written in a finer unit.

use crate::base::problem::{Problem, Result};
use crate::profile::{Metric, Profile};

/// The units of time, each a thousandth of the one before, with their symbols.
const TIME_UNITS: [(&str, &str); 4] = [
    ("seconds", "s"),
    ("milliseconds", "ms"),
    ("microseconds", "us"),
    ("nanoseconds", "ns"),
];
/// What ends the name of any other metric, once its unit has been divided by 1,000 once, twice or thrice.
const SUFFIXES: [&str; 3] = ["_in_thousandths", "_in_millionths", "_in_billionths"];
/// Each step to a finer unit moves the point by this many digits.
const STEP_DIGITS: u8 = 3;

/// Where a format says what unit a metric is in.
#[derive(Clone, Copy, PartialEq)]
pub enum UnitPlace {
    /// The format has a field for the unit, which its tools show.
    OwnField,
    /// The format's tools show only a metric's name.
    Name,
}

/// A metric as a format of integers holds it.
#[derive(Clone)]
pub struct WholeMetric {
    /// The metric under its written name and unit. Its decimals are those that must be rounded away.
    pub metric: Metric,
    /// What a stored cost is multiplied by, where the unit is finer than the stored decimals.
    factor: i64,
}

impl WholeMetric {
    /// The integer to write for a stored cost.
    #[inline]
    pub fn cost(&self, stored: i64) -> i64 {
        if self.metric.decimals == 0 {
            stored * self.factor
        } else {
            self.metric.rounded(stored)
        }
    }
}

/// Chooses how to write each metric of `profile`, and adds a notice for each that is renamed or rounded.
pub fn whole_metrics(
    profile: &Profile,
    format: &str,
    unit_place: UnitPlace,
    notices: &mut Vec<Problem>,
) -> Result<Vec<WholeMetric>> {
    let mut wholes = Vec::new();
    for (index, stored) in profile.metrics.iter().enumerate() {
        let extent = Extent::of(profile, index)?;
        let time_unit = TIME_UNITS.iter().position(|&(unit, _)| unit == stored.unit);
        let wanted_steps = match time_unit {
            _ if extent.decimals == 0 => 0,
            // Files that all end up in nanoseconds can be compared and added.
            Some(unit) => TIME_UNITS.len() - 1 - unit,
            None => usize::from(extent.decimals.div_ceil(STEP_DIGITS)).min(SUFFIXES.len()),
        };
        let steps = (1..=wanted_steps)
            .rev()
            .find(|&steps| extent.fits(factor(stored, steps)))
            .unwrap_or(0);
        let digits = steps as u8 * STEP_DIGITS;
        let mut metric = match time_unit {
            _ if steps == 0 => stored.clone(),
            Some(unit) => in_time_unit(profile, stored, unit + steps, unit_place),
            None => with_suffix(stored, SUFFIXES[steps - 1]),
        };
        metric.decimals = stored.decimals.saturating_sub(digits);

        if steps > 0 && (time_unit.is_none() || unit_place == UnitPlace::Name) {
            notices.push(Problem::new(format!(
                "{} is written as {}: a {format} file holds no fractions",
                stored.name, metric.name
            )));
        }
        if digits < extent.decimals {
            notices.push(Problem::new(format!(
                "the costs of {} were rounded: a {format} file holds no fractions, and no finer unit fits",
                metric.name
            )));
        }
        wholes.push(WholeMetric {
            metric,
            factor: factor(stored, steps),
        });
    }
    Ok(wholes)
}

/// Gives the metrics that were written in thousandths or less their own names and fractions back.
pub fn restore_fractions(metrics: &mut [Metric]) {
    // A formula adds up costs as they were written.
    if metrics.iter().any(|metric| metric.formula.is_some()) {
        return;
    }
    for metric in metrics {
        for (suffix, steps) in SUFFIXES.into_iter().zip(1..) {
            let Some(name) = metric.name.strip_suffix(suffix) else {
                continue;
            };
            metric.name = name.to_owned();
            metric.unit = metric
                .unit
                .strip_suffix(suffix)
                .unwrap_or(&metric.unit)
                .to_owned();
            metric.decimals = steps * STEP_DIGITS;
            break;
        }
    }
}

/// What the stored costs of `metric` are multiplied by, in a unit that is `steps` steps finer.
fn factor(metric: &Metric, steps: usize) -> i64 {
    10i64.pow((steps as u8 * STEP_DIGITS).saturating_sub(metric.decimals).into())
}

fn in_time_unit(profile: &Profile, stored: &Metric, unit: usize, unit_place: UnitPlace) -> Metric {
    let (unit, symbol) = TIME_UNITS[unit];
    // A metric called `seconds` would contradict its new unit, but two metrics cannot both be `time`.
    let is_named_by_unit = |metric: &Metric| TIME_UNITS.iter().any(|&(unit, _)| unit == metric.name);
    let rivals = profile
        .metrics
        .iter()
        .filter(|metric| is_named_by_unit(metric) || metric.name == "time");
    let name = if is_named_by_unit(stored) && rivals.count() == 1 {
        "time"
    } else {
        &stored.name
    };
    let name = match unit_place {
        UnitPlace::OwnField => name.to_owned(),
        UnitPlace::Name => format!("{name}({symbol})"),
    };
    Metric {
        name,
        unit: unit.into(),
        title: None,
        ..stored.clone()
    }
}

fn with_suffix(stored: &Metric, suffix: &str) -> Metric {
    let unit = match stored.unit.as_str() {
        plain @ ("" | "count") => plain.to_owned(),
        // Other tools would show thousandths of a byte as so many bytes.
        unit => format!("{unit}{suffix}"),
    };
    Metric {
        name: format!("{}{suffix}", stored.name),
        unit,
        title: None,
        ..stored.clone()
    }
}

/// How fine and how large the stored costs of one metric are.
#[derive(Default)]
struct Extent {
    /// The decimals that some cost uses, which after a filter may be fewer than the metric has.
    decimals: u8,
    /// No sum that a writer or a reader makes of the costs is further from zero than this.
    largest_sum: u128,
}

impl Extent {
    fn of(profile: &Profile, metric: usize) -> Result<Self> {
        let stored_decimals = profile.metrics[metric].decimals;
        if stored_decimals == 0 {
            return Ok(Self::default());
        }
        let mut decimals = 0;
        let mut size_of = |cost: i64| {
            while cost % 10i64.pow((stored_decimals - decimals).into()) != 0 {
                decimals += 1;
            }
            u128::from(cost.unsigned_abs())
        };
        let call_sum: u128 = profile
            .call_costs
            .of(metric)
            .values()
            .iter()
            .map(|&cost| size_of(cost))
            .sum();
        let mut self_sum = 0;
        for sample in profile.samples.ids() {
            profile.for_each_position(sample, |_, costs| {
                self_sum += size_of(costs[metric]);
                Ok(())
            })?;
        }
        Ok(Self {
            decimals,
            largest_sum: call_sum.max(self_sum),
        })
    }

    fn fits(&self, factor: i64) -> bool {
        factor == 1 || self.largest_sum <= (i64::MAX / factor) as u128
    }
}

//! How the weights and times of a document, which are decimal numbers, become costs.

use super::tally::{Weight, Weights};
use crate::base::limits::DECIMALS;
use crate::base::problem::{Problem, Result};
use crate::input::decimal::{Decimal, rounding_notice};
use crate::input::json::Json;
use crate::profile::{Builder, Metric};

/// A weight this large is far past any cost, and past what a backlog holds.
const LARGEST_WEIGHT: u128 = 1 << 120;

/// Reads a weight or a time.
pub fn read_weight(json: &mut Json, builder: &mut Builder) -> Result<Weight> {
    let number = json.decimal()?;
    if number.rounded {
        builder.notice(rounding_notice(DECIMALS));
    }
    weight_of(number).ok_or_else(Problem::overflow)
}

/// There is none if `number` is too large.
pub fn weight_of(number: Decimal) -> Option<Weight> {
    number
        .digits
        .checked_mul(10i128.pow((DECIMALS - number.decimals).into()))
        .filter(|weight| weight.unsigned_abs() < LARGEST_WEIGHT)
}

/// The index of `metric`, which threads of one unit share.
pub fn metric_index(builder: &mut Builder, metric: Metric) -> Result<usize> {
    let Some(index) = builder.profile.metric_named(&metric.name) else {
        return builder.add_metric(metric);
    };
    let known = &mut builder.profile.metrics[index].certainty;
    *known = known.plus(metric.certainty);
    Ok(index)
}

/// Adds the costs of one metric, with as many decimals as fit. Exporters compute in floats, so a long run in
/// a small unit can have more than 64 bits hold.
pub fn add_costs(builder: &mut Builder, metric: usize, costs: &Weights, least_decimals: u8) -> Result<()> {
    /// Leaves room to add up hundreds of such files.
    const LARGEST_TOTAL: u128 = 1 << 53;
    let total = costs.rows.iter().fold(0u128, |total, (_, weight)| {
        total.saturating_add(weight.unsigned_abs())
    });
    let dropped = (0..DECIMALS)
        .find(|&digits| total / 10u128.pow(digits.into()) < LARGEST_TOTAL)
        .unwrap_or(DECIMALS);
    builder.refine(metric, least_decimals.min(DECIMALS - dropped))?;
    for &(sample, weight) in &costs.rows {
        let cost = Decimal::new(weight, -i64::from(DECIMALS), DECIMALS - dropped);
        if cost.rounded {
            builder.notice(rounding_notice(DECIMALS - dropped));
        }
        cost.add_to(builder, sample, metric)?;
    }
    Ok(())
}

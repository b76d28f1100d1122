//! Whether the total has changed. A slower machine and slower code look alike there, so no drift is taken out.

use crate::analysis::costs::cost::{Cost, RunWeight};
use crate::analysis::costs::noise::{Judgement, Noise};
use crate::analysis::costs::variance_model::VarianceModel;
use crate::analysis::costs::whole_runs;
use crate::analysis::stacks::measurement::Measurement;
use crate::workspace::{PerSide, Side};

/// What the filters leave is a part of the program, like any function, if it is at most this much of it.
pub const PART: f64 = 0.5;

/// The change in all that the filters leave.
pub struct TotalChange {
    pub judgement: Judgement,
    /// How far whole runs scatter, relative to their mean, if that hides changes in functions.
    pub unsteadiness: Option<f64>,
}

impl TotalChange {
    /// `measurement` must be of a comparison.
    pub fn new(measurement: &Measurement) -> Self {
        let sides = &measurement.sides;
        let has_drift = measurement.drift().is_some();
        let mut as_measured = Cost::default();
        let mut runs = PerSide::<Vec<f64>>::default();
        for layer in measurement.layers_and_variances() {
            let weight = match has_drift && !layer.weight.is_variance {
                true => RunWeight::plain(layer.weight.side),
                false => layer.weight,
            };
            let sum = layer.costs.sum(layer.costs.all());
            as_measured.add_run(weight, sum);
            runs[weight.side].extend((!weight.is_variance).then_some(sum as f64 * weight.normaliser));
        }
        let model = VarianceModel::new(sides, measurement.errors);
        let is_part = sides.share(&as_measured, Side::Baseline) <= PART;
        let beyond_drift = (has_drift && is_part)
            .then(|| Noise::of_one(measurement.variance_model()).judge(&measurement.total()))
            .filter(|it| it.verdict.is_real());
        Self {
            judgement: beyond_drift.unwrap_or_else(|| whole_runs::judge(&model, &as_measured, &runs)),
            unsteadiness: whole_runs::unsteadiness(&model, &as_measured).filter(|_| !has_drift),
        }
    }
}

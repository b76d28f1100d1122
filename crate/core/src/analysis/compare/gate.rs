//! Whether a cost has grown by enough to fail a build.

use crate::analysis::costs::cost::Cost;
use crate::analysis::costs::noise::{Noise, Verdict};
use crate::analysis::pairing::function_index::PairedId;
use crate::analysis::pairing::search;
use crate::analysis::results::Analysis;
use crate::analysis::tables::table::row_of;
use crate::base::need::Need;
use crate::base::problem::{Problem, Result};

/// One cost that the gate has looked at.
pub struct Judged {
    /// Absent for the total.
    pub function: Option<PairedId>,
    pub cost: Cost,
    pub noise: Noise,
    /// The cost grew by more than the threshold, and by more than noise.
    pub exceeded: bool,
}

/// Judges the total, or the total cost of each function that `name` names. `threshold` is a part of the
/// baseline. What was named beforehand needs no allowance for the other functions.
pub fn judge(analysis: &Analysis, name: Option<&str>, threshold: f64) -> Result<Vec<Judged>> {
    let sides = analysis.compared_sides()?;
    let judged = |function, cost: Cost, noise: Noise| {
        let has_grown = matches!(noise.verdict(&cost), Verdict::More | Verdict::New);
        let exceeded = has_grown && sides.growth(&cost).is_none_or(|growth| growth > threshold);
        Judged {
            function,
            cost,
            noise,
            exceeded,
        }
    };
    let Some(name) = name else {
        return Ok(vec![judged(
            None,
            analysis.measurement.total(),
            analysis.measurement.total_noise(),
        )]);
    };
    let table = analysis.table()?;
    let found = analysis.heaviest_first(&search::named(analysis.functions(), name)?)?;
    if found.is_empty() {
        return Err(Problem::new(format!("no function matches {name}")).needing(Need::FunctionName));
    }
    let costs: Vec<_> = found
        .iter()
        .map(|&function| table.costs.total.get(row_of(function)))
        .collect();
    let noise = table.total_noise.among(&costs);
    Ok(found
        .into_iter()
        .zip(costs)
        .map(|(function, cost)| judged(Some(function), cost, noise.clone()))
        .collect())
}

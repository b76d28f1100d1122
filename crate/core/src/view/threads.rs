//! The table of threads, after the range of time and all filters.

use std::cmp::Reverse;

use super::cells::CostCell;
use super::context::ViewContext;
use crate::analysis::costs::noise::Noise;
use crate::analysis::costs::variance_model::VarianceModel;
use crate::base::escape::shown;
use crate::base::problem::{Problem, Result};
use crate::base::wire::answers;

answers! {
    /// The cost of one thread.
    pub struct ThreadCost {
        /// Its label as recorded, which is empty for the samples of no thread.
        pub label: String,
        /// Its label, safe to show.
        pub text: String,
        /// The cost of its samples that the options keep.
        pub cost: CostCell,
    }
}

/// What a row calls the thread with `label`.
pub fn thread_text(label: &str) -> String {
    shown(if label.is_empty() { "(no thread)" } else { label })
}

/// The threads that have cost, heaviest or most changed first. Those of the two sides pair by their labels.
pub fn thread_costs(context: &ViewContext) -> Result<Vec<ThreadCost>> {
    let measurement = &context.analysis.measurement;
    if measurement.is_estimated() && measurement.shape.is_reshaped() {
        return Err(Problem::new(
            "a call graph does not say how much of each thread a filter on stacks leaves",
        )
        .remedy("Remove the filters."));
    }
    let mut threads: Vec<_> = measurement.thread_sums().into_iter().collect();
    threads.retain(|(_, cost)| !cost.is_zero());
    threads.sort_by_key(|(_, cost)| Reverse(measurement.sides.magnitude(cost)));
    // A thread is judged as measured, like the total: its runs have no drift taken out.
    let model = VarianceModel::new(&measurement.sides, measurement.errors);
    let noise = Noise::of_all(model, threads.iter().map(|&(_, cost)| cost));
    let rows = threads.into_iter().map(|(label, cost)| ThreadCost {
        label: label.into(),
        text: thread_text(label),
        cost: context.costs.cell(&cost, &noise),
    });
    Ok(rows.collect())
}

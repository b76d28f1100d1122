//! The total of every metric, without the analysis that showing each would take.

use super::cells::{CostFormatter, CostText};
use super::context::ViewContext;
use crate::analysis::active_runs::has_both_sides;
use crate::analysis::costs::cost::Cost;
use crate::analysis::costs::metrics;
use crate::analysis::costs::sides::Sides;
use crate::analysis::options::AnalysisOptions;
use crate::base::problem::{Problem, Result};
use crate::profile::{Metric, counterpart};
use crate::workspace::{PerSide, Run};

/// For each of the summary's metrics: the total that the summary has with that metric and no filter.
pub fn metric_totals(context: &ViewContext) -> Result<Vec<CostText>> {
    let ticked = context.workspace.ticked_runs();
    let common = metrics::common(&context.functions().runs);
    common
        .into_iter()
        .map(|metric| total(metric, &ticked, context.options))
        .collect()
}

fn total(metric: &Metric, ticked: &[Run], options: &AnalysisOptions) -> Result<CostText> {
    let mut runs = Vec::new();
    let mut metric = metric.clone();
    for run in ticked {
        if let Some(column) = counterpart(&metric, &run.profile) {
            metric = metric.fine_enough_for([&run.profile.metrics[column]]);
            runs.push(run.clone());
        }
    }
    let compares = has_both_sides(&runs);
    runs.retain(|run| !compares || options.only.is_none_or(|only| only == run.side));
    let mut sides = Sides {
        runs: PerSide::default(),
        totals: PerSide::default(),
        scale: options.scale.applied(compares),
        lengths: None,
    };
    let mut cost = Cost::default();
    for run in &runs {
        let Some((column, factor)) = metrics::column_in(&run.profile, &metric) else {
            continue;
        };
        let add = |sum: i64, cost: i64| {
            let sum = cost.checked_mul(factor).and_then(|cost| sum.checked_add(cost));
            sum.ok_or_else(|| Problem::overflow().in_file(&run.path))
        };
        let own = run.profile.total(column);
        let filtered_before = run.left_behind.filtered_costs.get(column).copied().unwrap_or(0);
        cost.sums[run.side] = add(cost.sums[run.side], own)?;
        sides.totals[run.side] = add(add(sides.totals[run.side], own)?, filtered_before)?;
        sides.runs[run.side] += 1;
    }
    Ok(CostFormatter::new(metric, sides)
        .cell_of(&cost, sides.shown())
        .value)
}

#[cfg(test)]
mod tests {
    use crate::analysis::options::AnalysisOptions;
    use crate::engine::Engine;
    use crate::format::testing::read_text;
    use crate::workspace::{Side, TakenRun, Workspace};

    #[test]
    fn each_total_is_that_of_the_summary_in_its_metric() {
        let run = |counts: &str| format!("events: A B(ms) C\nfn=f\n1 {counts}\n");
        for sides in [
            &[Side::Candidate; 3],
            &[Side::Baseline, Side::Candidate, Side::Candidate],
        ] {
            let mut workspace = Workspace::default();
            for (&side, counts) in sides.iter().zip(["1 2000", "4 5000 -6", "8 1"]) {
                let run = TakenRun {
                    side,
                    path: counts.into(),
                    profile: read_text(&run(counts)),
                    is_named: true,
                };
                workspace.add_sum(run, 1);
            }
            let mut engine = Engine::new(workspace);
            let mut options = AnalysisOptions {
                only: Some(Side::Candidate),
                ..AnalysisOptions::default()
            };
            let totals = engine.metric_totals(&options).unwrap();
            assert_eq!(totals.len(), 3);
            for (metric, total) in engine.summary(&options).unwrap().metrics.into_iter().zip(totals) {
                options.metric = Some(metric.name);
                let shown = engine.summary(&options).unwrap().total.value;
                assert_eq!(serde_json::json!(total), serde_json::json!(shown));
            }
        }
    }
}

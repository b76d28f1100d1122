//! Which of the ticked runs take part in an analysis: those that have its metric.

use super::costs::metrics;
use super::options::AnalysisOptions;
use crate::base::problem::Problem;
use crate::profile::{Metric, counterpart};
use crate::workspace::{ItemId, PerSide, Run, Side, Workspace};

/// The ticked runs, parted by whether they have the metric that is shown.
#[derive(Default)]
pub struct ActiveRuns {
    pub runs: Vec<Run>,
    pub conflicts: Vec<Conflict>,
}

/// A ticked run that does not have the metric shown.
pub struct Conflict {
    /// The run.
    pub item: ItemId,
    /// What to say where the run cannot be left out.
    pub problem: Problem,
    /// What to say where it is left out.
    pub left_out: Problem,
    /// The user named the run, or no run of its side has that metric.
    pub is_error: bool,
}

impl ActiveRuns {
    /// `metric` is the name of the metric that was asked for, if any.
    pub fn new(workspace: &Workspace, metric: Option<&str>) -> Self {
        let ticked: Vec<_> = workspace.shelved_runs().filter(|(_, run)| run.included).collect();
        let runs: Vec<_> = ticked.iter().map(|&(side, run)| run.on(side)).collect();
        let best_rank = PerSide::from_fn(|side| {
            workspace
                .build(side)
                .runs
                .iter()
                .filter(|run| run.included)
                .map(|run| run.rank())
                .min()
        });
        let leads: Vec<_> = ticked
            .iter()
            .map(|&(side, run)| Some(run.rank()) == best_rank[side])
            .collect();
        let mut active = Self::default();
        let Some(shared) = metrics::shared(&runs, &leads, metric) else {
            return active;
        };
        for (run, (_, shelved)) in runs.iter().zip(&ticked) {
            if has_metric(run, shared) {
                active.runs.push(run.clone());
            } else {
                active
                    .conflicts
                    .extend(conflict(run, shelved.is_named(), shared, &runs));
            }
        }
        active
    }
}

/// The runs that `options` show. Where the baseline has its own time, an empty side gets twins of the other's runs,
/// which come last.
pub fn shown_runs(workspace: &Workspace, options: &AnalysisOptions) -> Vec<Run> {
    let mut runs = ActiveRuns::new(workspace, options.metric.as_deref()).runs;
    if options.samples.base_time.is_some() && !has_both_sides(&runs) {
        let twins: Vec<_> = runs.iter().map(Run::twin).collect();
        runs.extend(twins);
    }
    runs
}

/// `runs` without their twins.
pub fn recorded(runs: &[Run]) -> &[Run] {
    &runs[..runs.partition_point(|run| !run.is_twin)]
}

/// Whether `runs` has some of each side.
pub fn has_both_sides(runs: &[Run]) -> bool {
    Side::BOTH
        .iter()
        .all(|&side| runs.iter().any(|run| run.side == side))
}

fn has_metric(run: &Run, metric: &Metric) -> bool {
    counterpart(metric, &run.profile).is_some()
}

/// The metrics of `run`, for a sentence that lists those of `other` too.
fn metrics_beside(run: &Run, other: &Run) -> String {
    let name = |metric: &Metric| metric.name_beside(&other.profile.metrics);
    run.profile
        .metrics
        .iter()
        .map(name)
        .collect::<Vec<_>>()
        .join(", ")
}

fn conflict(run: &Run, is_named: bool, shared: &Metric, runs: &[Run]) -> Option<Conflict> {
    let other = runs.iter().find(|other| has_metric(other, shared))?;
    let ours = metrics_beside(run, other);
    let theirs = metrics_beside(other, run);
    let missing = shared.name_beside(&run.profile.metrics);
    let what = format!(
        "it has no metric {missing}: its events are {ours}, and those of {} are {theirs}",
        other.path
    );
    // A side that would be left empty turns a comparison into something else.
    let has_company = runs
        .iter()
        .any(|other| other.side == run.side && has_metric(other, shared));
    Some(Conflict {
        item: run.item,
        problem: Problem::new(what)
            .remedy("Add up and compare only profiles that measure the same thing.")
            .in_file(&run.path),
        left_out: Problem::new(format!("it is left out, since it has no metric {missing}"))
            .remedy(format!("To see it, choose one of its own: {ours}."))
            .in_file(&run.path),
        is_error: is_named || !has_company,
    })
}

//! The threads and labels that there are to pick from.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::cells::{CostFormatter, CostText};
use super::units::rough_percent;
use crate::analysis::active_runs::ActiveRuns;
use crate::analysis::costs::metrics;
use crate::analysis::options::{AnalysisOptions, Label};
use crate::analysis::stacks::contexts::{Activity, Survey, family};
use crate::base::escape::shown;
use crate::base::problem::Result;
use crate::base::wire::answers;
use crate::workspace::Workspace;

const VALUES_OF_A_KEY: usize = 200;

answers! {
    /// The threads and labels of all runs, before any filter.
    pub struct Contexts {
        /// Like-named threads together, with most working cost first.
        pub groups: Vec<ThreadGroup>,
        /// The number of threads that `hide_idle_threads` leaves out.
        pub idle_threads: u32,
        /// The labels by key, then by falling cost; at most some hundred values of a key.
        pub labels: Vec<LabelRow>,
    }

    /// Threads whose names differ only in their numbers.
    pub struct ThreadGroup {
        /// What their names have in common.
        pub name: String,
        /// The cost of all of them.
        pub cost: CostText,
        /// The part of `cost`, 0 to 1, in functions that block.
        pub waiting: f64,
        /// That part as text: `67%`.
        pub waiting_text: String,
        /// The threads, with most working cost first.
        pub threads: Vec<ThreadRow>,
    }

    /// One thread.
    pub struct ThreadRow {
        /// Its label as recorded, for choosing it.
        pub label: String,
        /// Its label, safe to show.
        pub text: String,
        /// The cost of its samples.
        pub cost: CostText,
        /// The part of `cost`, 0 to 1, in functions that block.
        pub waiting: f64,
        /// That part as text: `67%`.
        pub waiting_text: String,
        /// Whether it does next to nothing but wait.
        pub idle: bool,
    }

    /// One value of a label.
    pub struct LabelRow {
        /// The label as recorded, for choosing it.
        pub label: Label,
        /// The label as `key=value`, safe to show.
        pub text: String,
        /// The cost of the samples that have it.
        pub cost: CostText,
    }
}

/// The threads and labels of the runs that have the metric of `options`, as far as they hold `text` in any case.
/// A group stands for those of its threads that do.
pub fn contexts(workspace: &Workspace, options: &AnalysisOptions, text: &str) -> Result<Contexts> {
    let runs = ActiveRuns::new(workspace, options.metric.as_deref()).runs;
    let metric = metrics::choose(&runs, options.metric.as_deref())?;
    let mut survey = Survey::new(&runs, &metric);
    let idle_threads = survey.threads.values().filter(|thread| thread.is_idle()).count() as u32;
    let text = text.to_lowercase();
    let is_found = |name: &str| text.is_empty() || shown(name).to_lowercase().contains(&text);
    survey.threads.retain(|label, _| is_found(label));
    survey
        .labels
        .retain(|(key, value), _| is_found(&format!("{key}={value}")));
    let costs = CostFormatter::of_sum(metric, survey.total);
    Ok(Contexts {
        groups: thread_groups(&survey, &costs),
        idle_threads,
        labels: label_rows(&survey, &costs),
    })
}

fn busiest_first(activity: Activity) -> impl Ord {
    Reverse((activity.cost - activity.waiting, activity.cost))
}

fn thread_groups(survey: &Survey, costs: &CostFormatter) -> Vec<ThreadGroup> {
    let mut threads: Vec<_> = survey
        .threads
        .iter()
        .filter(|(_, activity)| activity.cost != 0)
        .collect();
    threads.sort_by_key(|&(_, &activity)| busiest_first(activity));
    let mut families = BTreeMap::<&str, (Activity, Vec<ThreadRow>)>::new();
    for (&label, &activity) in threads {
        let (sum, rows) = families.entry(family(label)).or_default();
        sum.cost += activity.cost;
        sum.waiting += activity.waiting;
        rows.push(ThreadRow {
            label: label.into(),
            text: shown(label),
            cost: costs.part(activity.cost),
            waiting: activity.waiting_part(),
            waiting_text: rough_percent(activity.waiting_part(), false),
            idle: activity.is_idle(),
        });
    }
    let mut families: Vec<_> = families.into_iter().collect();
    families.sort_by_key(|&(_, (sum, _))| busiest_first(sum));
    let groups = families.into_iter().map(|(name, (sum, threads))| ThreadGroup {
        name: shown(name),
        cost: costs.part(sum.cost),
        waiting: sum.waiting_part(),
        waiting_text: rough_percent(sum.waiting_part(), false),
        threads,
    });
    groups.collect()
}

fn label_rows(survey: &Survey, costs: &CostFormatter) -> Vec<LabelRow> {
    let labels = survey
        .labels
        .iter()
        .map(|(&(key, value), &cost)| (key, value, cost));
    let mut labels: Vec<_> = labels.filter(|&(.., cost)| cost != 0).collect();
    labels.sort_by_key(|&(key, _, cost)| (key, Reverse(cost)));
    let listed = labels
        .chunk_by(|a, b| a.0 == b.0)
        .flat_map(|of_key| of_key.iter().take(VALUES_OF_A_KEY));
    let rows = listed.map(|&(key, value, cost)| LabelRow {
        label: Label {
            key: key.into(),
            value: value.into(),
        },
        text: shown(&format!("{key}={value}")),
        cost: costs.part(cost),
    });
    rows.collect()
}

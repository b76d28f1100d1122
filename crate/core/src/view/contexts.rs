//! The threads and labels that there are to pick from.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use crate::analysis::active_runs::ActiveRuns;
use crate::analysis::costs::metrics;
use crate::analysis::stacks::contexts::{Activity, Survey, family};
use crate::base::problem::Result;
use crate::view::api::{AnalysisOptions, Contexts, Label, LabelRow, ThreadGroup, ThreadRow};
use crate::view::cells::CostFormatter;
use crate::view::labels::shown;
use crate::workspace::Workspace;

const VALUES_OF_A_KEY: usize = 200;

impl Workspace {
    pub fn contexts(&mut self, options: &AnalysisOptions) -> Result<Contexts> {
        let runs = ActiveRuns::new(&self.runs, options).runs;
        let metric = metrics::choose(&runs, options.metric.as_deref())?;
        let survey = Survey::new(&runs, &metric);
        let gauge = CostFormatter::of_sum(
            metric.clone(),
            survey.total.clamp(i64::MIN.into(), i64::MAX.into()) as i64,
        );
        let busiest_first = |activity: &Activity| Reverse((activity.cost - activity.waiting, activity.cost));

        let mut families = BTreeMap::<&str, (Activity, Vec<(&str, Activity)>)>::new();
        for (&label, &activity) in survey.threads.iter().filter(|(_, activity)| activity.cost != 0) {
            let (sum, threads) = families.entry(family(label)).or_default();
            (sum.cost, sum.waiting) = (sum.cost + activity.cost, sum.waiting + activity.waiting);
            threads.push((label, activity));
        }
        let mut families: Vec<_> = families.into_iter().collect();
        families.sort_by_key(|(_, (sum, _))| busiest_first(sum));
        let thread = |(label, activity): (&str, Activity)| ThreadRow {
            label: label.into(),
            text: shown(label),
            cost: gauge.sum(activity.cost),
            waiting: activity.waiting_part(),
            idle: activity.is_idle(),
        };
        let group = |(name, (sum, mut threads)): (&str, (Activity, Vec<_>))| {
            threads.sort_by_key(|(_, activity)| busiest_first(activity));
            let threads = threads.into_iter().map(thread).collect();
            ThreadGroup { name: shown(name), cost: gauge.sum(sum.cost), waiting: sum.waiting_part(), threads }
        };

        let mut labels: Vec<_> = survey.labels.iter().filter(|(_, cost)| **cost != 0).collect();
        labels.sort_by_key(|&(&(key, _), &cost)| (key, Reverse(cost)));
        let listed =
            labels.chunk_by(|a, b| a.0.0 == b.0.0).flat_map(|of_key| of_key.iter().take(VALUES_OF_A_KEY));
        let label = |&(&(key, value), &cost): &(&(&str, &str), &i128)| LabelRow {
            label: Label { key: key.into(), value: value.into() },
            text: shown(&format!("{key}={value}")),
            cost: gauge.sum(cost),
        };
        Ok(Contexts {
            groups: families.into_iter().map(group).collect(),
            idle_threads: survey.threads.values().filter(|thread| thread.is_idle()).count() as u32,
            labels: listed.map(label).collect(),
        })
    }
}

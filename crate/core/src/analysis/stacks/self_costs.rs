//! The stage that puts costs on the stacks: those of one metric, in the threads, labels and time that are chosen.

use std::cell::OnceCell;
use std::rc::Rc;

use super::call_graph::{CallGraph, RunCosts};
use super::contexts::chosen_contexts;
use super::estimate::{Estimate, unfold};
use super::index::StackIndex;
use super::node_costs::{CostCollector, NodeCosts};
use super::variance_costs::{VarianceCollector, VarianceCosts};
use crate::analysis::active_runs::has_both_sides;
use crate::analysis::costs::drift::{Drift, RunValues};
use crate::analysis::costs::metrics;
use crate::analysis::costs::sides::REPLICATES;
use crate::analysis::options::SampleOptions;
use crate::analysis::pairing::function_index::{FunctionIndex, PairedId};
use crate::analysis::ranges::{self, Ranges};
use crate::base::problem::{Problem, Result};
use crate::profile::{Bounds, Certainty, Column, Levels, Metric, Profile, SampleId, Weights};
use crate::workspace::{PerSide, Side};

/// The self costs of all runs, before any filter on stacks.
pub struct SelfCosts {
    pub metric: Metric,
    /// The nodes that the costs lie on. A call graph's stacks are estimated anew for each metric.
    pub stacks: Rc<StackIndex>,
    /// One for each run.
    pub runs: Vec<Rc<MeasuredRun>>,
    pub layers: Vec<RunGroup>,
    /// The time that each side covers, if both are ranges of the same runs.
    pub lengths: Option<PerSide<u64>>,
    /// One for each side of a comparison whose samples weigh differently; else none.
    pub variances: Vec<VarianceCosts>,
    drift: OnceCell<Option<Drift>>,
}

/// One run in the metric.
pub struct MeasuredRun {
    pub costs: RunCosts,
    /// The time that counts. There is none if all of it does.
    pub ranges: Option<Ranges>,
    /// Its total before any filter, choice of threads or range of time.
    pub recorded: i64,
    /// What shares are relative to: `recorded`, or where the sides have ranges of their own, the total in its range.
    pub whole: i64,
    /// Its call edges, if it has those in place of stacks.
    pub graph: Option<CallGraph>,
}

/// Runs of one side whose costs are added up at once: all of them, unless noise is judged from their scatter.
pub struct RunGroup {
    pub side: Side,
    /// The sum of its runs' wholes.
    pub whole: i64,
    /// Set if it is one run whose lines lie in breakdowns and call sites, not on the frames of stacks.
    pub flat_run: Option<Rc<MeasuredRun>>,
    pub costs: Rc<NodeCosts>,
}

impl MeasuredRun {
    /// Calls `each` with the costs of the chosen contexts and time. `profile` is the run's.
    #[inline]
    pub fn for_each_cost(&self, profile: &Profile, mut each: impl FnMut(SampleId, i64)) {
        let RunCosts {
            column,
            factor,
            ref contexts,
            ..
        } = self.costs;
        let in_time = (self.ranges.as_ref()).map(|ranges| {
            profile
                .timeline
                .sums_within(ranges, column, profile.samples.len())
        });
        for (sample, &cost) in in_time.as_ref().unwrap_or(profile.costs.of(column)).iter() {
            if cost != 0 && contexts[profile.samples[sample].context] {
                each(sample, cost * factor);
            }
        }
    }
}

impl SelfCosts {
    /// `recorded_stacks` is asked for unless some run is a call graph.
    pub fn new(
        functions: &Rc<FunctionIndex>,
        metric: Metric,
        options: &SampleOptions,
        recorded_stacks: impl FnOnce() -> Result<Rc<StackIndex>>,
    ) -> Result<Self> {
        ranges::check(options, &functions.runs, &metric)?;
        let runs = measure(functions, &metric, options)?;
        let estimates: Vec<_> = runs
            .iter()
            .map(|run| Some(unfold(run.graph.as_ref()?, functions, &run.costs)))
            .collect();
        let stacks = match estimates.iter().any(Option::is_some) {
            true => Rc::new(with_estimates(functions, &estimates)),
            false => recorded_stacks()?,
        };
        let mut collector = CostCollector::new(&stacks.tree);
        let mut layers = Vec::new();
        for group in groups(functions) {
            for &run in &group {
                collect(&mut collector, &stacks, &runs[run], estimates[run].as_ref());
            }
            let first = &functions.runs[group[0]];
            layers.push(RunGroup {
                side: first.side,
                whole: group.iter().map(|&run| runs[run].whole).sum(),
                flat_run: is_flat(&first.profile).then(|| runs[group[0]].clone()),
                costs: Rc::new(collector.take()),
            });
        }
        Ok(Self {
            variances: variances(&stacks, &runs, &mut collector),
            drift: OnceCell::new(),
            lengths: ranges::compared_lengths(options, &functions.runs, &metric),
            metric,
            stacks,
            runs,
            layers,
        })
    }

    /// The speed of the machine in each run. Both sides must be replicated, so that each layer is one run.
    /// It comes from the costs before the filters, so that no filter changes a verdict by that way.
    pub fn drift(&self) -> Option<&Drift> {
        let can_drift = Drift::can_affect(&self.metric) && self.metric.certainty != Certainty::Exact;
        self.drift
            .get_or_init(|| can_drift.then(|| Drift::of(self.by_function())).flatten())
            .as_ref()
    }

    /// The self cost of each function in each layer.
    fn by_function(&self) -> impl Iterator<Item = RunValues> {
        let mut found = Column::<PairedId, Vec<(usize, i64)>>::default();
        for (layer, RunGroup { costs, .. }) in self.layers.iter().enumerate() {
            for (node, span) in costs.each() {
                let of_function = found.reach(self.stacks.tree.nodes[node].function);
                match of_function.last_mut() {
                    Some((last, sum)) if *last == layer => *sum += costs.sum(span),
                    _ => of_function.push((layer, costs.sum(span))),
                }
            }
        }
        found.ids().map(move |function| {
            let mut sums = found[function].iter().peekable();
            let mut values = RunValues::default();
            for (layer, group) in self.layers.iter().enumerate() {
                let sum = sums.next_if(|(of, _)| *of == layer);
                values[group.side].push(sum.map_or(0.0, |&(_, sum)| sum as f64));
            }
            values
        })
    }
}

/// Whether the lines of `profile` lie in breakdowns and call sites, not on the frames of stacks.
pub fn is_flat(profile: &Profile) -> bool {
    profile.is_call_graph() || (!profile.breakdowns.is_empty() && !profile.has_stacks())
}

/// Each run in `metric`. It fails unless every sum of a side's costs fits, so that nothing later has to check.
fn measure(
    functions: &FunctionIndex,
    metric: &Metric,
    options: &SampleOptions,
) -> Result<Vec<Rc<MeasuredRun>>> {
    let mut bounds = PerSide::<Bounds>::default();
    let mut measured = Vec::new();
    for (index, contexts) in chosen_contexts(options, &functions.runs, metric)?
        .into_iter()
        .enumerate()
    {
        let run = &functions.runs[index];
        let profile = &run.profile;
        let in_file = |problem: Problem| problem.in_file(&run.path);
        let (column, factor) = metrics::column_in(profile, metric)
            .ok_or_else(|| Problem::new(format!("it has no {}", metric.name)))?;
        let filtered_before = run.left_behind.filtered_costs.get(column).copied().unwrap_or(0);
        bounds[run.side]
            .include(profile.costs.of(column).values(), factor)
            .map_err(in_file)?;
        bounds[run.side]
            .include(&[filtered_before], factor)
            .map_err(in_file)?;
        // A range may stand for a larger snapshot than that of the costs.
        let highest = profile.timeline.levels_of(column).map(Levels::highest);
        bounds[run.side]
            .include(highest.as_slice(), factor)
            .map_err(in_file)?;
        let costs = RunCosts {
            run: index,
            column,
            factor,
            contexts,
        };
        let graph = profile
            .is_call_graph()
            .then(|| CallGraph::new(functions, &costs))
            .transpose();
        let recorded = (profile.total(column) + filtered_before) * factor;
        let ranges = ranges::ranges_of(options, run.side);
        let own_range = ranges.as_ref().filter(|_| options.base_time.is_some());
        let whole = own_range.map_or(recorded, |ranges| {
            profile.timeline.total_within(ranges, column) * factor
        });
        measured.push(Rc::new(MeasuredRun {
            costs,
            ranges,
            recorded,
            whole,
            graph: graph.map_err(in_file)?,
        }));
    }
    Ok(measured)
}

fn with_estimates(functions: &Rc<FunctionIndex>, estimates: &[Option<Estimate>]) -> StackIndex {
    let runs = functions.runs.iter().zip(estimates);
    let stacks =
        runs.map(|(run, estimate)| Some(estimate.as_ref().map_or(&run.profile.stacks, |it| &it.stacks)));
    StackIndex::new(functions.clone(), &stacks.collect::<Vec<_>>())
}

/// The indexes of the runs in each group.
fn groups(functions: &FunctionIndex) -> Vec<Vec<usize>> {
    let count = |side| functions.runs.iter().filter(|run| run.side == side).count();
    let is_replicated = Side::BOTH.into_iter().all(|side| count(side) >= REPLICATES);
    let mut groups = Vec::new();
    let mut together = PerSide::<Vec<usize>>::default();
    for (index, run) in functions.runs.iter().enumerate() {
        if is_replicated || functions.pairing.is_of_series || is_flat(&run.profile) {
            groups.push(vec![index]);
        } else {
            together[run.side].push(index);
        }
    }
    groups.extend(together.values().filter(|group| !group.is_empty()).cloned());
    groups
}

fn collect(
    collector: &mut CostCollector,
    stacks: &StackIndex,
    run: &MeasuredRun,
    estimate: Option<&Estimate>,
) {
    let nodes = &stacks.of_run[run.costs.run];
    if let Some(estimate) = estimate {
        for (stack, &cost) in estimate.costs.iter() {
            collector.add(nodes[stack], cost);
        }
        return;
    }
    let profile = &stacks.functions.runs[run.costs.run].profile;
    run.for_each_cost(profile, |sample, cost| {
        collector.add(nodes[profile.samples[sample].stack], cost)
    });
}

/// The sampling variances of a comparison, if every run is sampled and has its costs on stacks.
fn variances(
    stacks: &StackIndex,
    runs: &[Rc<MeasuredRun>],
    collector: &mut CostCollector,
) -> Vec<VarianceCosts> {
    let recorded = &stacks.functions.runs;
    let is_weighted = |run: &Rc<MeasuredRun>| {
        let metric = &recorded[run.costs.run].profile.metrics[run.costs.column];
        matches!(metric.certainty, Certainty::Weighted { .. })
    };
    let is_judged = has_both_sides(recorded) || stacks.functions.pairing.is_of_series;
    if !is_judged || !runs.iter().any(is_weighted) {
        return Vec::new();
    }
    let mut variances = VarianceCollector::new(stacks);
    for run in runs {
        let costs = &run.costs;
        let profile = &recorded[costs.run].profile;
        let Some(weights) = Weights::of(profile, costs.column).filter(|_| !is_flat(profile)) else {
            return Vec::new();
        };
        run.for_each_cost(profile, |sample, cost| {
            variances.add(costs.run, &weights, costs.factor, sample, cost)
        });
    }
    variances.finish(collector)
}

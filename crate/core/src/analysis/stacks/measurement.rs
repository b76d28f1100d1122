//! All runs in one metric, after the choice of threads and the filters. Every table and tree is made from this.

use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use super::call_graph::CallGraph;
use super::filter::Shape;
use super::node_costs::{CostCollector, NodeCosts, Visit};
use super::self_costs::{MeasuredRun, SelfCosts};
use super::tree::StackTree;
use crate::analysis::active_runs::has_both_sides;
use crate::analysis::costs::cost::{Cost, RunWeight};
use crate::analysis::costs::drift::Drift;
use crate::analysis::costs::metrics;
use crate::analysis::costs::sides::Sides;
use crate::analysis::costs::variance_model::{Errors, VarianceModel};
use crate::analysis::options::Scale;
use crate::analysis::pairing::function_index::{FunctionIndex, PairedId};
use crate::profile::{Column, Metric, Profile, SampleId};
use crate::workspace::{PerSide, Side};

/// The self costs, moved to where the filters put them.
pub struct FilteredCosts {
    source: Rc<SelfCosts>,
    shape: Rc<Shape>,
    /// One for each layer of `source`, and then one for each of its variances.
    layers: Vec<Rc<NodeCosts>>,
    by_function: Vec<Rc<FunctionSums>>,
}

/// The costs of each function in one layer. No scale changes them, so all scales share them.
type FunctionSums = OnceCell<Vec<(PairedId, Visit)>>;

impl FilteredCosts {
    pub fn new(source: Rc<SelfCosts>, shape: Rc<Shape>) -> Self {
        let mut layers: Vec<_> = source.layers.iter().map(|layer| layer.costs.clone()).collect();
        layers.extend(source.variances.iter().map(|layer| layer.costs.clone()));
        if shape.is_reshaped() {
            let mut collector = CostCollector::new(&shape.tree);
            for costs in &mut layers {
                for (node, span) in costs.each() {
                    if let Some(home) = shape.home(node) {
                        collector.add(home, costs.sum(span));
                    }
                }
                *costs = Rc::new(collector.take());
            }
        }
        Self {
            source,
            shape,
            by_function: layers.iter().map(|_| Rc::default()).collect(),
            layers,
        }
    }
}

/// The filtered costs of the sides that are shown, in a scale.
pub struct Measurement {
    source: Rc<SelfCosts>,
    pub shape: Rc<Shape>,
    pub layers: Vec<Layer>,
    /// The sampling variances, where those are needed. See [`Self::layers_and_variances`].
    variances: Vec<Layer>,
    pub sides: Sides,
    pub errors: Errors,
}

/// The costs of one run, or of several that need not be told apart.
pub struct Layer {
    pub weight: RunWeight,
    pub costs: Rc<NodeCosts>,
    /// Set if it is one run whose lines lie in breakdowns and call sites, not on the frames of stacks.
    pub flat_run: Option<Rc<MeasuredRun>>,
    by_function: Rc<FunctionSums>,
}

impl Measurement {
    /// `scale` and `only` apply if both sides have runs.
    pub fn new(filtered: &FilteredCosts, scale: Scale, only: Option<Side>) -> Self {
        let source = filtered.source.clone();
        let runs = &source.stacks.functions.runs;
        let compares = has_both_sides(runs);
        let is_shown = |side| !compares || only.is_none_or(|only| only == side);
        let shown = runs
            .iter()
            .zip(&source.runs)
            .filter(|(run, _)| is_shown(run.side));

        let scale = scale.applied(compares);
        let mut sides = Sides {
            runs: PerSide::default(),
            totals: PerSide::default(),
            scale,
            lengths: source.lengths,
        };
        for (run, measured) in shown.clone() {
            sides.runs[run.side] += 1;
            sides.totals[run.side] += measured.whole;
        }
        let layer = |index: usize, weight, flat_run| Layer {
            weight,
            costs: filtered.layers[index].clone(),
            by_function: filtered.by_function[index].clone(),
            flat_run,
        };
        let mut slowness =
            PerSide::from_fn(|side| drift_of(&source, &sides).map(|it| it.slowness[side].iter()));
        let mut layers = Vec::new();
        for (index, group) in source
            .layers
            .iter()
            .enumerate()
            .filter(|(_, it)| is_shown(it.side))
        {
            let mut weight = sides.run_weight(group.side, group.whole);
            weight.normaliser /= slowness[group.side]
                .as_mut()
                .and_then(Iterator::next)
                .unwrap_or(&1.0);
            layers.push(layer(index, weight, group.flat_run.clone()));
        }
        let mut variances = Vec::new();
        for (index, of_side) in source
            .variances
            .iter()
            .enumerate()
            .filter(|_| sides.is_comparison() || source.stacks.functions.pairing.is_of_series)
        {
            let weight = RunWeight {
                side: of_side.side,
                normaliser: of_side.unit,
                is_variance: true,
            };
            variances.push(layer(source.layers.len() + index, weight, None));
        }
        let errors = metrics::errors(
            &source.metric,
            shown.map(|(run, measured)| (run, measured.recorded)),
        );
        Self {
            source,
            shape: filtered.shape.clone(),
            layers,
            variances,
            sides,
            errors,
        }
    }

    pub fn functions(&self) -> &Rc<FunctionIndex> {
        &self.source.stacks.functions
    }

    /// Each run in the metric, in the order of [`FunctionIndex::runs`].
    pub fn runs(&self) -> &[Rc<MeasuredRun>] {
        &self.source.runs
    }

    pub fn metric(&self) -> &Metric {
        &self.source.metric
    }

    /// The stacks after the filters, which the costs of the layers lie on.
    pub fn tree(&self) -> &StackTree {
        &self.shape.tree
    }

    pub fn profile(&self, run: &MeasuredRun) -> &Profile {
        &self.functions().runs[run.costs.run].profile
    }

    /// All that goes into a [`Cost`] whose change is to be judged: the layers, and then their variances.
    pub fn layers_and_variances(&self) -> impl Iterator<Item = &Layer> + Clone {
        self.layers.iter().chain(&self.variances)
    }

    /// One of [`Self::layers_and_variances`], by its index.
    #[inline]
    pub fn layer(&self, index: usize) -> &Layer {
        (self.layers.get(index)).unwrap_or_else(|| &self.variances[index - self.layers.len()])
    }

    /// The speed of the machine in each run, where that is taken out of the verdicts.
    pub fn drift(&self) -> Option<&Drift> {
        drift_of(&self.source, &self.sides)
    }

    /// What the changes in the costs of the layers are judged by.
    pub fn variance_model(&self) -> VarianceModel {
        let model = VarianceModel::new(&self.sides, self.errors);
        self.drift()
            .map_or(model, |it| model.beyond(it.factor, it.unevenness))
    }

    /// The cost of all that the filters leave.
    pub fn total(&self) -> Cost {
        let mut total = Cost::default();
        for layer in self.layers_and_variances() {
            total.add_run(layer.weight, layer.costs.sum(layer.costs.all()));
        }
        total
    }

    /// The cost of the stacks that hold any of the `chosen` functions, each counted once.
    pub fn cost_through(&self, chosen: &Column<PairedId, bool>) -> Cost {
        let mut cost = Cost::default();
        // All chosen functions share one key, so only the outermost of them on a stack has a total.
        let shared_key = chosen.ids().next();
        for layer in self.layers_and_variances() {
            let mut sum = 0;
            layer.costs.scan(
                self.tree(),
                |node| shared_key.filter(|_| chosen[node.function]),
                |_, it| sum += it.total,
            );
            cost.add_run(layer.weight, sum);
        }
        cost
    }

    /// The self and total cost of each function that has any on the stacks of `layer`.
    pub fn function_sums<'a>(&self, layer: &'a Layer) -> &'a [(PairedId, Visit)] {
        layer.by_function.get_or_init(|| {
            let mut sums = Vec::new();
            layer.costs.scan(
                self.tree(),
                |node| Some(node.function),
                |function, visit| sums.push((function, visit)),
            );
            sums
        })
    }

    /// The self cost of each function, if one side is shown. Unlike totals, that takes no pass over all stacks.
    pub fn own_sums(&self) -> Column<PairedId, i64> {
        let mut sums = self.functions().paired.map(|_| 0i64);
        for Layer { costs, .. } in &self.layers {
            for (node, span) in costs.each() {
                sums[self.tree().nodes[node].function] += costs.sum(span);
            }
        }
        sums
    }

    /// The cost of each thread by its label. In a call graph, filters on stacks play no part.
    pub fn thread_sums(&self) -> BTreeMap<&str, Cost> {
        let mut threads = BTreeMap::<&str, Cost>::new();
        for (run, measured) in self.functions().runs.iter().zip(&self.source.runs) {
            if self.sides.runs[run.side] == 0 {
                continue;
            }
            let profile = &*run.profile;
            let nodes = &self.source.stacks.of_run[measured.costs.run];
            let mut by_thread = Column::filled(0, profile.strings.ids().len());
            measured.for_each_cost(profile, |id, cost| {
                let sample = profile.samples[id];
                if measured.graph.is_some() || self.shape.home(nodes[sample.stack]).is_some() {
                    by_thread[profile.contexts[sample.context].thread] += cost;
                }
            });
            let weight = self.sides.run_weight(run.side, measured.whole);
            for (label, &sum) in by_thread.iter().filter(|&(_, &sum)| sum != 0) {
                threads
                    .entry(&profile.strings[label])
                    .or_default()
                    .add_run(weight, sum);
            }
        }
        threads
    }

    /// Whether trees are unfolded from call edges.
    pub fn is_estimated(&self) -> bool {
        self.layers.iter().any(|layer| layer.call_graph().is_some())
    }

    /// Whether even the totals of functions are estimates: after a filter, or where calls were only counted.
    pub fn has_estimated_totals(&self) -> bool {
        let mut graphs = self.layers.iter().filter_map(Layer::call_graph);
        graphs.any(|graph| graph.is_shared || self.shape.is_reshaped())
    }

    /// The measured edges of `layer`, as long as no filter has made them untrue.
    pub fn graph<'a>(&self, layer: &'a Layer) -> Option<&'a CallGraph> {
        layer.call_graph().filter(|_| !self.shape.is_reshaped())
    }

    /// Whether `function` lies in a cycle of measured calls, so that its total is a lower bound.
    pub fn is_in_cycle(&self, function: PairedId) -> bool {
        self.call_graphs().any(|graph| graph.is_in_cycle(function))
    }

    /// Whether `function` lies in a cycle that the estimated stacks had to cut, even if its total is known.
    pub fn has_cut_cycle(&self, function: PairedId) -> bool {
        self.call_graphs()
            .any(|graph| graph.calls_itself_through_others(function))
    }

    /// Whether `function` has a measured call to itself, which no estimated stack shows.
    pub fn calls_itself(&self, function: PairedId) -> bool {
        let mut calls = self.call_graphs().flat_map(|graph| graph.calls_of(function));
        !self.shape.has_folded(function) && calls.any(|call| call.callee == function)
    }

    fn call_graphs(&self) -> impl Iterator<Item = &CallGraph> {
        self.layers.iter().filter_map(Layer::call_graph)
    }

    /// The samples of a flat run that are left. In a call graph, filters on stacks play no part.
    pub fn kept_samples(&self, run: &MeasuredRun) -> impl Iterator<Item = SampleId> {
        let samples = &self.profile(run).samples;
        let nodes = &self.source.stacks.of_run[run.costs.run];
        samples.ids().filter(move |&id| {
            run.costs.contexts[samples[id].context]
                && (run.graph.is_some() || self.shape.home(nodes[samples[id].stack]).is_some())
        })
    }
}

/// Shares have no speed in them, few runs do not tell it, and two ranges of the same runs had one machine.
fn drift_of<'a>(source: &'a SelfCosts, sides: &Sides) -> Option<&'a Drift> {
    let applies = sides.is_replicated() && sides.scale != Scale::Share && sides.lengths.is_none();
    applies.then(|| source.drift()).flatten()
}

impl Layer {
    /// The call edges of its run, if that has those in place of stacks.
    pub fn call_graph(&self) -> Option<&CallGraph> {
        self.flat_run.as_ref()?.graph.as_ref()
    }
}

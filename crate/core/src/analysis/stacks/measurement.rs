//! All runs in one metric, after the choice of threads and the filters. Every table and tree is made from this.

use std::cell::OnceCell;
use std::rc::Rc;

use super::call_graph::CallGraph;
use super::filter::Shape;
use super::node_costs::{CostCollector, NodeCosts, Visit};
use super::self_costs::{MeasuredRun, SelfCosts};
use super::tree::StackTree;
use crate::analysis::active_runs::has_both_sides;
use crate::analysis::costs::cost::{Cost, RunWeight};
use crate::analysis::costs::metrics;
use crate::analysis::costs::noise::{Errors, Noise};
use crate::analysis::costs::sides::Sides;
use crate::analysis::options::Scale;
use crate::analysis::pairing::function_index::{FunctionIndex, PairedId};
use crate::profile::{Column, Metric, Profile, SampleId};
use crate::workspace::{PerSide, Side};

/// The self costs, moved to where the filters put them.
pub struct FilteredCosts {
    source: Rc<SelfCosts>,
    shape: Rc<Shape>,
    /// One for each layer of `source`.
    layers: Vec<Rc<NodeCosts>>,
    by_function: Vec<Rc<FunctionSums>>,
}

/// The costs of each function in one layer. No scale changes them, so all scales share them.
type FunctionSums = OnceCell<Vec<(PairedId, Visit)>>;

impl FilteredCosts {
    pub fn new(source: Rc<SelfCosts>, shape: Rc<Shape>) -> Self {
        let mut layers: Vec<_> = source.layers.iter().map(|layer| layer.costs.clone()).collect();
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
        let wholes = runs
            .iter()
            .zip(&source.runs)
            .map(|(run, measured)| (run, measured.whole));
        let wholes = wholes.filter(|(run, _)| is_shown(run.side));

        let scale = if compares { scale } else { Scale::Sum };
        let mut sides = Sides {
            runs: PerSide::default(),
            totals: PerSide::default(),
            scale,
        };
        for (run, whole) in wholes.clone() {
            sides.runs[run.side] += 1;
            sides.totals[run.side] += whole;
        }
        let mut layers = Vec::new();
        for (index, group) in source
            .layers
            .iter()
            .enumerate()
            .filter(|(_, it)| is_shown(it.side))
        {
            let weight = sides.run_weight(group.side, group.whole);
            layers.push(Layer {
                weight,
                costs: filtered.layers[index].clone(),
                by_function: filtered.by_function[index].clone(),
                flat_run: group.flat_run.clone(),
            });
        }
        let errors = metrics::errors(&source.metric, wholes);
        Self {
            source,
            shape: filtered.shape.clone(),
            layers,
            sides,
            errors,
        }
    }

    pub fn functions(&self) -> &Rc<FunctionIndex> {
        &self.source.stacks.functions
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

    /// The cost of all that the filters leave.
    pub fn total(&self) -> Cost {
        let mut total = Cost::default();
        for layer in &self.layers {
            total.add_run(layer.weight, layer.costs.sum(layer.costs.all()));
        }
        total
    }

    /// What judges the change in [`Self::total`].
    pub fn total_noise(&self) -> Noise {
        Noise::of_one(&self.sides, self.errors)
    }

    /// The cost of the stacks that hold any of the `chosen` functions, each counted once.
    pub fn cost_through(&self, chosen: &Column<PairedId, bool>) -> Cost {
        let mut cost = Cost::default();
        // All chosen functions share one key, so only the outermost of them on a stack has a total.
        let shared_key = chosen.ids().next();
        for layer in &self.layers {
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

    /// Whether trees are unfolded from call edges.
    pub fn is_estimated(&self) -> bool {
        self.layers.iter().any(|layer| layer.call_graph().is_some())
    }

    /// The measured edges of `layer`, as long as no filter has made them untrue.
    pub fn graph<'a>(&self, layer: &'a Layer) -> Option<&'a CallGraph> {
        layer.call_graph().filter(|_| !self.shape.is_reshaped())
    }

    /// Whether `function` lies in a cycle of measured calls, so that its total is a lower bound.
    pub fn is_in_cycle(&self, function: PairedId) -> bool {
        self.layers
            .iter()
            .filter_map(|layer| self.graph(layer))
            .any(|graph| graph.is_in_cycle(function))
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

impl Layer {
    /// The call edges of its run, if that has those in place of stacks.
    pub fn call_graph(&self) -> Option<&CallGraph> {
        self.flat_run.as_ref()?.graph.as_ref()
    }
}

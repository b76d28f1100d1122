//! All that a series keeps of one build: the self cost of each function in each run, after the filters.

use serde::{Deserialize, Serialize};

use super::catalogue::FunctionList;
use crate::analysis::costs::variance_model::Errors;
use crate::analysis::pairing::function_index::PairedId;
use crate::analysis::stacks::measurement::{Layer, Measurement};
use crate::base::problem::Result;
use crate::profile::{Column, FunctionId, Id, Metric, Profile};

/// One build, without its stacks and lines.
#[derive(Serialize, Deserialize)]
pub struct BuildCosts {
    /// The functions that have self cost, under the names that they pair by.
    pub functions: Profile,
    pub costs: CostTable,
}

/// The costs of a build. Each list has a value for each function, or for each function and then each run.
#[derive(Serialize, Deserialize)]
pub struct CostTable {
    pub metric: Metric,
    pub runs: Vec<RunTotal>,
    pub is_exact: bool,
    /// What a sample weighs on average, or 0 unless the runs are known to be sampled.
    pub sample_cost: f64,
    /// The time between two samples, where the first run tells it.
    pub period_nanoseconds: Option<u64>,
    own: Vec<i64>,
    /// The same before the filters on stacks. It is empty if there are none.
    unfiltered: Vec<i64>,
    /// The sampling variance over all runs. It is empty unless samples weigh differently.
    variances: Vec<f64>,
}

/// One run as a whole.
#[derive(Serialize, Deserialize)]
pub struct RunTotal {
    pub path: String,
    /// The cost of all that the filters leave.
    pub total: i64,
    /// The cost before any filter.
    pub whole: i64,
}

/// Which self costs are meant.
#[derive(Clone, Copy, PartialEq)]
pub enum Stage {
    Filtered,
    /// The machine's speed is read from these, so that no filter changes a verdict by that way.
    Unfiltered,
}

impl BuildCosts {
    /// Both measurements must come from one `Pipeline::of_series`, so that each of their layers is a run.
    pub fn new(filtered: &Measurement, unfiltered: &Measurement) -> Result<Self> {
        let index = filtered.functions();
        let mut list = FunctionList::default();
        let mut listed = Column::<PairedId, Option<FunctionId>>::filled(None, index.paired.len());
        let mut table_of = |measurement: &Measurement, layers: &[&Layer]| {
            let mut table = Vec::new();
            for (run, Layer { costs, .. }) in layers.iter().enumerate() {
                for (node, span) in costs.each() {
                    let function = measurement.tree().nodes[node].function;
                    let row = listed[function].get_or_insert_with(|| list.add(index, function));
                    table.resize(table.len().max((row.index() + 1) * layers.len()), 0);
                    table[row.index() * layers.len() + run] += costs.sum(span);
                }
            }
            table
        };
        let own = table_of(filtered, &Vec::from_iter(&filtered.layers));
        let unfiltered = match filtered.shape.is_reshaped() {
            true => table_of(unfiltered, &Vec::from_iter(&unfiltered.layers)),
            false => Vec::new(),
        };
        let of_variances = (filtered.layers_and_variances())
            .find(|layer| layer.weight.is_variance && layer.weight.side == filtered.sides.shown());
        let variances = of_variances.map_or_else(Vec::new, |layer| {
            let table = table_of(filtered, &[layer]).into_iter();
            table.map(|it| it as f64 * layer.weight.normaliser).collect()
        });
        let runs = index.runs.iter().zip(filtered.runs()).zip(&filtered.layers);
        let runs = runs.map(|((run, measured), Layer { costs, .. })| RunTotal {
            path: run.path.clone(),
            total: costs.sum(costs.all()),
            whole: measured.whole,
        });
        let costs = CostTable {
            metric: filtered.metric().clone(),
            runs: runs.collect(),
            is_exact: filtered.errors == Errors::None,
            sample_cost: match filtered.errors {
                Errors::Sampling(costs) => costs.candidate,
                Errors::None | Errors::Unknown => 0.0,
            },
            period_nanoseconds: index.runs[0].profile.header.period_nanoseconds,
            own,
            unfiltered,
            variances,
        };
        Ok(Self {
            functions: list.finish()?,
            costs,
        })
    }
}

impl CostTable {
    /// The self cost of `function` in each run. It may be empty if that is 0 in all.
    pub fn of(&self, function: FunctionId, stage: Stage) -> &[i64] {
        let is_apart = stage == Stage::Unfiltered && !self.unfiltered.is_empty();
        let table = if is_apart { &self.unfiltered } else { &self.own };
        let start = function.index() * self.runs.len();
        table.get(start..start + self.runs.len()).unwrap_or_default()
    }

    /// The sampling variance of the filtered cost of `function` over all runs, if samples weigh differently.
    pub fn variance_of(&self, function: FunctionId) -> Option<f64> {
        self.variances.get(function.index()).copied()
    }

    /// The same of the total.
    pub fn total_variance(&self) -> Option<f64> {
        (!self.variances.is_empty()).then(|| self.variances.iter().sum())
    }

    /// The sum of the sizes of all costs, which no sum of some of them passes.
    pub fn bound(&self) -> i128 {
        let sizes = |costs: &[i64]| costs.iter().map(|&cost| i128::from(cost).abs()).sum::<i128>();
        let wholes: Vec<_> = self.runs.iter().map(|run| run.whole).collect();
        sizes(&self.own).max(sizes(&self.unfiltered)).max(sizes(&wholes))
    }
}

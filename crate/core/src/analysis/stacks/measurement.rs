//! All runs in one metric, after the choice of threads and the filters. Every view is made from this.

use std::rc::Rc;

use super::call_graph::{CallGraph, Reading};
use super::contexts::Choice;
use super::filter::Filter;
use super::index::StackIndex;
use crate::analysis::costs::metrics;
use crate::analysis::costs::noise::Errors;
use crate::analysis::costs::sides::{RunWeight, Sides};
use crate::analysis::costs::tally::Cost;
use crate::analysis::pairing::function_index::{FunctionIndex, PairedId};
use crate::analysis::terms::{Scale, Side};
use crate::base::problem::{Problem, Result};
use crate::profile::{Bounds, Column, ContextId, FunctionId, Metric, Profile};

/// What to measure, apart from the metric.
pub struct Request {
    pub contexts: Choice,
    pub filters: Vec<Filter>,
    pub scale: Scale,
    pub only: Option<Side>,
}

pub struct Measurement {
    pub catalog: Rc<FunctionIndex>,
    pub metric: Metric,
    pub runs: Vec<MeasuredRun>,
    pub sides: Sides,
    pub errors: Errors,
    /// Filters have changed the stacks.
    pub reshaped: bool,
}

pub struct MeasuredRun {
    /// In the catalog.
    pub index: usize,
    pub weight: RunWeight,
    pub metric: usize,
    /// Brings its costs to the measurement's decimals.
    pub factor: i64,
    pub contexts: Column<ContextId, bool>,
    pub weighted: StackIndex,
}

impl Measurement {
    pub fn new(catalog: Rc<FunctionIndex>, metric: Metric, request: &Request) -> Result<Self> {
        let contexts = request.contexts.apply(&catalog.runs, &metric)?;
        let has_both = Side::BOTH.iter().all(|&side| catalog.runs.iter().any(|run| run.side == side));
        let is_shown = |side| !has_both || request.only.is_none_or(|only| only == side);
        let (mut runs, mut totals, mut bounds) = (Vec::new(), Vec::new(), [Bounds::default(); 2]);
        for ((index, run), contexts) in
            catalog.runs.iter().enumerate().zip(contexts).filter(|((_, run), _)| is_shown(run.side))
        {
            let profile = &*run.profile;
            let (column, factor) = metrics::column_in(profile, &metric)
                .ok_or_else(|| Problem::new(format!("it has no {}", metric.name)))?;
            bounds[run.side.index()]
                .include(profile.costs.of(column).values(), factor)
                .map_err(|problem| problem.in_file(&run.path))?;
            let (entry_of, entries) = (&catalog.entry_of[index], catalog.entries.len());
            let reading = Reading { profile, metric: column, factor, contexts: &contexts, entry_of, entries };
            let weighted =
                StackIndex::new(reading, &request.filters).map_err(|problem| problem.in_file(&run.path))?;
            totals.push((run.side, profile.total(column) * factor));
            let weight = RunWeight { side: run.side, normaliser: 1.0 };
            runs.push(MeasuredRun { index, weight, metric: column, factor, contexts, weighted });
        }
        let sides = Sides::new(&totals, if has_both { request.scale } else { Scale::Sum });
        runs.iter_mut().zip(&sides.weights).for_each(|(run, &weight)| run.weight = weight);
        let errors = metrics::errors(
            &metric,
            runs.iter().zip(&totals).map(|(run, total)| (&catalog.runs[run.index], total.1)),
        );
        Ok(Self { catalog, metric, runs, sides, errors, reshaped: !request.filters.is_empty() })
    }

    pub fn profile(&self, run: &MeasuredRun) -> &Profile {
        &self.catalog.runs[run.index].profile
    }

    pub fn entry_of(&self, run: &MeasuredRun) -> &Column<FunctionId, PairedId> {
        &self.catalog.entry_of[run.index]
    }

    /// After filters.
    pub fn total(&self) -> Cost {
        let mut total = Cost::default();
        self.runs.iter().for_each(|run| total.add_run(run.weight, run.weighted.total()));
        total
    }

    /// Whether trees are unfolded from call edges.
    pub fn is_estimated(&self) -> bool {
        self.runs.iter().any(|run| run.weighted.graph.is_some())
    }

    /// The measured edges of `run`, as long as no filter has made them untrue.
    pub fn graph<'a>(&self, run: &'a MeasuredRun) -> Option<&'a CallGraph> {
        run.weighted.graph.as_ref().filter(|_| !self.reshaped)
    }
}

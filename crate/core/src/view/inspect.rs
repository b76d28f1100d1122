//! One function's names, costs, callers and callees.

use std::cmp::Reverse;

use hashbrown::HashMap;

use super::cells::CostCell;
use super::context::ViewContext;
use super::labels::{Subject, place, subject};
use super::units::rough_percent;
use crate::analysis::keys::FunctionKey;
use crate::analysis::options::AnalysisOptions;
use crate::analysis::pairing::function_index::PairedId;
use crate::analysis::tables::edges::{CallSite, EdgeId, Edges, Near, Pair, heaviest_sites};
use crate::analysis::tables::table::{Table, row_of};
use crate::base::problem::Result;
use crate::base::wire::answers;

/// The most callers, and the most callees, that are listed.
pub(super) const LISTED: usize = 300;

answers! {
    /// One function up close.
    pub struct Inspection {
        /// What the function is called.
        pub subject: Subject,
        /// Its name without any cut, for copying.
        pub whole_name: String,
        /// Its name as the linker has it, if that differs.
        pub mangled_name: Option<String>,
        /// Its self cost.
        pub own: CostCell,
        /// Its total cost.
        pub total: CostCell,
        /// How often it was called, where the profiles count that.
        pub calls: Option<CostCell>,
        /// It lies in a cycle of a call graph, so its total is a lower bound.
        pub in_cycle: bool,
        /// Totals and the costs of calls come from stacks that were estimated from a call graph.
        pub estimated: bool,
        /// The options leave it no cost on any side, so it is no longer there to be selected.
        pub is_gone: bool,
        /// Its callers, heaviest or most changed first.
        pub callers: Vec<Neighbour>,
        /// Its callees, in the same order.
        pub callees: Vec<Neighbour>,
        /// The number of callers beyond the few hundred that are listed.
        pub more_callers: u32,
        /// The number of callees beyond those listed.
        pub more_callees: u32,
    }

    /// A caller or a callee of the inspected function.
    pub struct Neighbour {
        /// What it is called.
        pub subject: Subject,
        /// The cost of the calls between the two. It is absent within a cycle of a call graph, which counts it at
        /// every turn.
        pub cost: Option<CostCell>,
        /// That cost's part of the inspected function's total: `67%`. It is empty for a call within a cycle.
        pub part: String,
        /// The heaviest call site: `acme.cc:21`.
        pub site: Option<String>,
        /// The number of those calls, where the profiles count them.
        pub calls: Option<CostCell>,
    }
}

/// The function with `key`, up close.
pub fn inspect(context: &ViewContext, key: &FunctionKey) -> Result<Inspection> {
    let analysis = &context.analysis;
    let function = analysis.function(key)?;
    let table = analysis.table()?;
    let near = Near::both_sides_of(function);
    let calls = Calls {
        context,
        table,
        function,
        edges: Edges::new(&analysis.measurement, &near, |_| true)?,
        sites: heaviest_sites(&analysis.measurement, &near),
        are_counted: analysis.counts_calls()?,
    };
    let (callers, more_callers) = calls.neighbours(|pair| (pair.callee == function).then_some(pair.caller));
    let (callees, more_callees) = calls.neighbours(|pair| (pair.caller == function).then_some(pair.callee));

    let functions = context.functions();
    let full_name = functions.full_name(function);
    let (profile, recorded) = functions.origin(function);
    let names = [
        &profile.strings[profile.functions[recorded].linkage_name],
        functions.recorded_name(function),
    ];
    let mangled = names
        .into_iter()
        .find(|name| name.starts_with('_') && *name != full_name);
    Ok(Inspection {
        subject: subject(context, function),
        whole_name: [full_name, functions.type_arguments(function)].concat(),
        mangled_name: mangled.map(str::to_owned),
        own: context
            .costs
            .cell(&table.costs.own.get(row_of(function)), &table.own_noise),
        total: context
            .costs
            .cell(&table.costs.total.get(row_of(function)), &table.total_noise),
        calls: analysis
            .calls_of(function)?
            .map(|calls| context.calls_cell(&calls)),
        in_cycle: analysis.measurement.is_in_cycle(function),
        estimated: table.estimated,
        is_gone: !table.has_cost(row_of(function)) && !has_cost_on_any_side(context, function)?,
        callers,
        callees,
        more_callers,
        more_callees,
    })
}

/// Looking at one side alone takes nothing out of a comparison.
fn has_cost_on_any_side(context: &ViewContext, function: PairedId) -> Result<bool> {
    let both = AnalysisOptions {
        only: None,
        ..context.options.clone()
    };
    Ok(context
        .pipeline
        .analysis(context.workspace, &both)?
        .table()?
        .has_cost(row_of(function)))
}

/// The calls into and out of one function.
struct Calls<'a> {
    context: &'a ViewContext<'a>,
    table: &'a Table,
    function: PairedId,
    edges: Edges,
    sites: HashMap<Pair, CallSite<'a>>,
    are_counted: bool,
}

impl Calls<'_> {
    /// The functions at the `other_end` of the calls that have one, and how many more there are.
    fn neighbours(&self, other_end: impl Fn(Pair) -> Option<PairedId>) -> (Vec<Neighbour>, u32) {
        let edges = &self.edges;
        let sides = self.context.analysis.sides();
        let mut found: Vec<_> = edges
            .pairs
            .iter()
            .filter_map(|(edge, &pair)| Some((edge, other_end(pair)?)))
            .collect();
        found.retain(|&(edge, _)| !edges.costs.get(edge).is_zero() || !edges.counts.get(edge).is_zero());
        found.sort_by_cached_key(|&(edge, other)| {
            let cost = edges.costs.get(edge);
            let is_real = !sides.is_comparison() || self.table.total_noise.is_real(&cost);
            let is_telling = is_real && !edges.is_recursive(edge);
            (
                Reverse((is_telling, sides.magnitude(&cost), cost.sums)),
                self.context.functions().name(other),
            )
        });
        let listed = found
            .iter()
            .take(LISTED)
            .map(|&(edge, other)| self.neighbour(edge, other));
        (listed.collect(), found.len().saturating_sub(LISTED) as u32)
    }

    fn neighbour(&self, edge: EdgeId, other: PairedId) -> Neighbour {
        let context = self.context;
        Neighbour {
            subject: subject(context, other),
            cost: (!self.edges.is_recursive(edge)).then(|| {
                context
                    .costs
                    .cell(&self.edges.costs.get(edge), &self.table.total_noise)
            }),
            part: self
                .part(edge)
                .map(|part| rough_percent(part, false))
                .unwrap_or_default(),
            site: self
                .sites
                .get(&self.edges.pairs[edge])
                .map(|site| place(site.file, site.line)),
            calls: self
                .are_counted
                .then(|| context.calls_cell(&self.edges.counts.get(edge))),
        }
    }

    /// The part of the function's total that `edge` is: of the candidate's, unless the function is gone.
    fn part(&self, edge: EdgeId) -> Option<f64> {
        let analysis = &self.context.analysis;
        let cost = self.edges.costs.get(edge).sums;
        let total = self.table.costs.total.get(row_of(self.function)).sums;
        let shown = analysis.sides().shown();
        let side = if total[shown] == 0 { shown.other() } else { shown };
        let is_known = !self.edges.is_recursive(edge) && !analysis.measurement.is_in_cycle(self.function);
        (is_known && total[side] != 0 && cost[side] != 0).then(|| cost[side] as f64 / total[side] as f64)
    }
}

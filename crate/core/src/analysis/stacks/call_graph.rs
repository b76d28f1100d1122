//! A profile with measured call edges and no stacks, in one metric.

use std::collections::BTreeMap;

use crate::analysis::pairing::function_index::{FunctionIndex, PairedId};
use crate::base::problem::{Problem, Result};
use crate::profile::{
    Call, CallId, Column, ContextId, CountedCall, FunctionId, Id, Totals, counterpart, shared_by_counts,
};

/// Which costs of one run count, and as what.
pub struct RunCosts {
    /// The run's index in the [`FunctionIndex`].
    pub run: usize,
    /// The index of the metric in the run's profile.
    pub column: usize,
    /// Brings the metric's decimals to those of the other runs.
    pub factor: i64,
    /// For each context, whether its samples and calls count.
    pub contexts: Column<ContextId, bool>,
}

/// All the calls from one function to another.
pub struct Edge {
    pub caller: PairedId,
    pub callee: PairedId,
    /// The callee's total cost in those calls.
    pub cost: i64,
    pub count: i64,
}

/// The functions of one run with their self costs, and the calls between them.
pub struct CallGraph {
    pub own: Column<PairedId, i64>,
    /// One for each pair of functions, sorted by caller.
    pub edges: Vec<Edge>,
    /// For each caller, the index after its last edge.
    ends: Column<PairedId, usize>,
    /// The strongly connected components, callers before their callees.
    pub components: Vec<Vec<PairedId>>,
    component_of: Column<PairedId, usize>,
    /// Whether the function is known to be on the stack only once at a time, whatever cycle it lies in.
    is_outermost: Column<PairedId, bool>,
    /// The total of each function for which the profile states one. The column may end early.
    stated: Column<PairedId, Option<i64>>,
    /// Whether the costs of the calls are shares by their counts, so that totals are estimates.
    pub is_shared: bool,
}

impl CallGraph {
    pub fn new(functions: &FunctionIndex, costs: &RunCosts) -> Result<Self> {
        let profile = &functions.runs[costs.run].profile;
        let paired = &functions.of_run[costs.run];
        let mut own = Column::filled(0, functions.paired.len());
        for (id, _) in profile
            .samples
            .iter()
            .filter(|(_, sample)| costs.contexts[sample.context])
        {
            own[paired[profile.frames[profile.leaf(id)].function]] +=
                profile.costs.of(costs.column)[id] * costs.factor;
        }
        let mut edges = edges(functions, costs)?;
        let is_shared = profile.metrics[costs.column].totals == Totals::Shared;
        if is_shared {
            share_with_other_runs(functions, costs, &own, &mut edges);
        }
        let mut ends = Column::default();
        let mut end = 0;
        for caller in own.ids() {
            end += edges[end..]
                .iter()
                .take_while(|edge| edge.caller == caller)
                .count();
            ends.push(end);
        }
        let components = components(own.len(), &edges);
        let mut component_of = Column::filled(0, own.len());
        for (index, component) in components.iter().enumerate() {
            for &member in component {
                component_of[member] = index;
            }
        }
        Ok(Self {
            own,
            edges,
            ends,
            components,
            component_of,
            is_outermost: outermost(functions, costs.run),
            stated: stated_totals(functions, costs)?,
            is_shared,
        })
    }

    /// The edges that leave `caller`.
    pub fn calls_of(&self, caller: PairedId) -> &[Edge] {
        let start = self.ends.values()[..caller.index()].last().copied().unwrap_or(0);
        &self.edges[start..self.ends[caller]]
    }

    /// Whether each of the two leads to the other.
    pub fn share_a_cycle(&self, one: PairedId, other: PairedId) -> bool {
        self.component_of[one] == self.component_of[other]
    }

    /// Whether the call may lead back to its caller, so that its cost is counted elsewhere already.
    pub fn is_recursive(&self, caller: PairedId, callee: PairedId) -> bool {
        caller == callee || (self.share_a_cycle(caller, callee) && !self.is_outermost[caller])
    }

    /// Whether `function` may run inside itself, with others in between.
    pub fn calls_itself_through_others(&self, function: PairedId) -> bool {
        self.components[self.component_of[function]].len() > 1 && !self.is_outermost[function]
    }

    /// Whether a cycle keeps the total of `function` from being known.
    pub fn is_in_cycle(&self, function: PairedId) -> bool {
        self.calls_itself_through_others(function) && self.stated_total(function).is_none()
    }

    /// The total of `function`, if the profile states it.
    pub fn stated_total(&self, function: PairedId) -> Option<i64> {
        self.stated.get(function).copied().flatten()
    }

    /// Whether the cost of `call` holds the same work several times over. A profile that states totals counts
    /// only the outermost of a pair's calls.
    pub fn repeats_cost(&self, call: &Edge) -> bool {
        let fits = |function| {
            self.stated_total(function)
                .is_some_and(|total| call.cost <= total)
        };
        self.is_recursive(call.caller, call.callee) && !(fits(call.caller) && fits(call.callee))
    }

    /// What the stated total of `function` holds beyond its self cost and the calls that are not recursive.
    pub fn stated_in_recursion(&self, function: PairedId) -> i64 {
        let Some(total) = self.stated_total(function) else {
            return 0;
        };
        let calls = self.calls_of(function).iter();
        let plain = calls.filter(|call| !self.is_recursive(function, call.callee));
        plain.fold(total.saturating_sub(self.own[function]), |rest, call| {
            rest.saturating_sub(call.cost)
        })
    }

    /// Each function's self cost plus the calls that are not recursive. Within a cycle that is a lower bound.
    /// A stated total comes before it.
    pub fn totals(&self) -> Result<Column<PairedId, i64>> {
        let mut totals = self.own.map(|&own| i128::from(own));
        for edge in self
            .edges
            .iter()
            .filter(|edge| !self.is_recursive(edge.caller, edge.callee))
        {
            totals[edge.caller] += i128::from(edge.cost);
        }
        let total = |(function, &sum)| self.stated_total(function).map_or_else(|| narrow(sum), Ok);
        totals.iter().map(total).collect()
    }
}

fn edges(functions: &FunctionIndex, costs: &RunCosts) -> Result<Vec<Edge>> {
    let profile = &functions.runs[costs.run].profile;
    let paired = &functions.of_run[costs.run];
    let mut calls = Vec::<((PairedId, PairedId), CallId)>::new();
    for (id, call) in profile
        .calls
        .iter()
        .filter(|(_, call)| costs.contexts[call.context])
    {
        let caller = profile.frames[call.site].function;
        if !functions.goes_on(costs.run, caller, call.callee) {
            calls.push(((paired[caller], paired[call.callee]), id));
        }
    }
    // Files list calls by caller, and the stable sort is quick on that.
    calls.sort_by_key(|&(pair, _)| pair);
    let mut edges = Vec::new();
    for same in calls.chunk_by(|a, b| a.0 == b.0) {
        let (caller, callee) = same[0].0;
        let cost: i128 = same
            .iter()
            .map(|&(_, id)| i128::from(profile.call_costs.of(costs.column)[id]))
            .sum();
        let count = same
            .iter()
            .map(|&(_, id)| i128::from(profile.call_counts[id]))
            .sum();
        edges.push(Edge {
            caller,
            callee,
            cost: narrow(cost.saturating_mul(costs.factor.into()))?,
            count: narrow(count)?,
        });
    }
    Ok(edges)
}

fn components(functions: usize, edges: &[Edge]) -> Vec<Vec<PairedId>> {
    let mut calls = edges
        .iter()
        .map(|edge| (edge.caller.index(), edge.callee.index()));
    let found = crate::profile::components(functions, &mut calls)
        .into_iter()
        .rev();
    found
        .map(|members| members.into_iter().map(PairedId::new).collect())
        .collect()
}

/// The totals that the run states. Functions that a rule has made one may call each other, and so get none.
fn stated_totals(functions: &FunctionIndex, costs: &RunCosts) -> Result<Column<PairedId, Option<i64>>> {
    let profile = &functions.runs[costs.run].profile;
    let paired = &functions.of_run[costs.run];
    let mut stated = Column::default();
    if profile.metrics[costs.column].totals != Totals::Stated || costs.contexts.values().contains(&false) {
        return Ok(stated);
    }
    let mut is_met = Column::<PairedId, bool>::default();
    for (function, &total) in profile.stated_totals.iter() {
        let is_first = !std::mem::replace(is_met.reach(paired[function]), true);
        let total = narrow(i128::from(total) * i128::from(costs.factor))?;
        *stated.reach(paired[function]) = is_first.then_some(total);
    }
    Ok(stated)
}

/// Shares the `own` costs of a run anew, by the counts of all runs of its side. Their totals then add up to those
/// of their sum. A call that only another run made gets an edge with no count.
fn share_with_other_runs(
    functions: &FunctionIndex,
    costs: &RunCosts,
    own: &Column<PairedId, i64>,
    edges: &mut Vec<Edge>,
) {
    let run = &functions.runs[costs.run];
    let mut counts = BTreeMap::<(PairedId, PairedId), u64>::new();
    let mut runs = 0;
    for (other, paired) in functions.runs.iter().zip(&functions.of_run) {
        let profile = &other.profile;
        if other.side != run.side {
            continue;
        }
        let column = counterpart(&run.profile.metrics[costs.column], profile);
        let is_shared = column.is_some_and(|column| profile.metrics[column].totals == Totals::Shared);
        if !is_shared || profile.call_counts.values().contains(&0) {
            return;
        }
        runs += 1;
        for (id, call) in profile.calls.iter() {
            let pair = (paired[profile.frames[call.site].function], paired[call.callee]);
            let count = counts.entry(pair).or_default();
            *count = count.saturating_add(profile.call_counts[id]);
        }
    }
    if runs == 1 {
        return;
    }
    let counted = counts.iter().map(|(&(caller, callee), &count)| CountedCall {
        caller: caller.index(),
        callee: callee.index(),
        count,
    });
    let shares = shared_by_counts(own.values(), &counted.collect::<Vec<_>>());
    let mut recorded = std::mem::take(edges).into_iter().peekable();
    for ((caller, callee), cost) in counts.into_keys().zip(shares) {
        let made = recorded.next_if(|edge| (edge.caller, edge.callee) == (caller, callee));
        let count = made.map_or(0, |edge| edge.count);
        edges.push(Edge {
            caller,
            callee,
            cost,
            count,
        });
    }
}

/// In a run that counts the levels of recursion apart, a function of the first level never runs inside
/// itself. Without this, most of an interpreter is one cycle.
fn outermost(functions: &FunctionIndex, run: usize) -> Column<PairedId, bool> {
    let profile = &functions.runs[run].profile;
    let paired = &functions.of_run[run];
    let is_nested = |function: FunctionId| profile.functions[function].recursion_level > 1;
    let has_levels = profile.functions.ids().any(is_nested);
    // Functions that a rule has made one may call each other.
    let mut members = Column::<PairedId, u32>::filled(0, functions.paired.len());
    for function in profile.functions.ids() {
        members[paired[function]] += if is_nested(function) { 2 } else { 1 };
    }
    let outermost = members.map(|&members| has_levels && members == 1);
    // So may those of a run with --separate-recs=1 that was merged in: direct recursion gives it away.
    let calls_itself =
        |call: &Call| profile.frames[call.site].function == call.callee && outermost[paired[call.callee]];
    if profile.calls.values().iter().any(calls_itself) {
        members.map(|_| false)
    } else {
        outermost
    }
}

fn narrow(sum: i128) -> Result<i64> {
    i64::try_from(sum).map_err(|_| Problem::overflow())
}

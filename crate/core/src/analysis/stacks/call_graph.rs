//! A profile with measured call edges and no stacks, in one metric.

use petgraph::graph::{DiGraph, NodeIndex};

use crate::analysis::pairing::function_index::{FunctionIndex, PairedId};
use crate::base::problem::{Problem, Result};
use crate::profile::{Call, CallId, Column, ContextId, FunctionId, Id};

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
        let edges = edges(functions, costs)?;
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

    /// Whether `function` may call itself through others, so that its total is not known.
    pub fn is_in_cycle(&self, function: PairedId) -> bool {
        self.components[self.component_of[function]].len() > 1 && !self.is_outermost[function]
    }

    /// Each function's self cost plus the calls that are not recursive. Within a cycle that is a lower bound.
    pub fn totals(&self) -> Result<Column<PairedId, i64>> {
        let mut totals = self.own.map(|&own| i128::from(own));
        for edge in self
            .edges
            .iter()
            .filter(|edge| !self.is_recursive(edge.caller, edge.callee))
        {
            totals[edge.caller] += i128::from(edge.cost);
        }
        totals.values().iter().map(|&total| narrow(total)).collect()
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
    let mut graph = DiGraph::<(), ()>::with_capacity(functions, edges.len());
    for _ in 0..functions {
        graph.add_node(());
    }
    graph.extend_with_edges(
        edges
            .iter()
            .map(|edge| (edge.caller.index() as u32, edge.callee.index() as u32)),
    );
    let members = |nodes: Vec<NodeIndex>| {
        nodes
            .into_iter()
            .map(|node| PairedId::new(node.index()))
            .collect()
    };
    // This is Kosaraju's algorithm, because petgraph's other one recurses.
    petgraph::algo::kosaraju_scc(&graph)
        .into_iter()
        .rev()
        .map(members)
        .collect()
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

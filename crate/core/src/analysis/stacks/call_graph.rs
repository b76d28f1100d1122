//! A profile with measured call edges and no stacks, in one metric.

use petgraph::graph::{DiGraph, NodeIndex};

use crate::analysis::pairing::function_index::PairedId;
use crate::base::problem::{Problem, Result};
use crate::profile::{Call, CallId, Column, ContextId, FunctionId, Id, Profile};

pub struct Edge {
    pub caller: PairedId,
    pub callee: PairedId,
    pub cost: i64,
    pub count: i64,
}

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

/// Which costs of a profile count, and as what.
#[derive(Clone, Copy)]
pub struct Reading<'a> {
    pub profile: &'a Profile,
    pub metric: usize,
    /// Brings the metric's decimals to those of the other runs.
    pub factor: i64,
    pub contexts: &'a Column<ContextId, bool>,
    pub entry_of: &'a Column<FunctionId, PairedId>,
    pub entries: usize,
}

impl CallGraph {
    pub fn new(reading: Reading) -> Result<Self> {
        let Reading { profile, metric, factor, contexts, entry_of, entries } = reading;
        let mut own = Column::filled(0, entries);
        for (id, _) in profile.samples.iter().filter(|(_, sample)| contexts[sample.context]) {
            own[entry_of[profile.frames[profile.leaf(id)].function]] += profile.costs.of(metric)[id] * factor;
        }
        let calls = profile.calls.iter().filter(|(_, call)| contexts[call.context]);
        let mut calls: Vec<_> = calls
            .map(|(id, call)| ((entry_of[profile.frames[call.site].function], entry_of[call.callee]), id))
            .collect();
        // Files list calls by caller, and the stable sort is quick on that.
        calls.sort_by_key(|&(pair, _)| pair);
        let edge = |same: &[((PairedId, PairedId), CallId)]| {
            let cost = same
                .iter()
                .map(|&(_, id)| i128::from(profile.call_costs.of(metric)[id]) * i128::from(factor));
            let count = same.iter().map(|&(_, id)| i128::from(profile.call_counts[id]));
            let (caller, callee) = same[0].0;
            Ok(Edge { caller, callee, cost: narrow(cost.sum())?, count: narrow(count.sum())? })
        };
        let edges = calls.chunk_by(|a, b| a.0 == b.0).map(edge).collect::<Result<Vec<_>>>()?;
        let mut end = 0;
        let ends = own.ids().map(|caller| {
            end += edges[end..].iter().take_while(|edge| edge.caller == caller).count();
            end
        });
        let ends = ends.collect();

        let mut graph = DiGraph::<(), ()>::with_capacity(entries, edges.len());
        (0..entries).for_each(|_| _ = graph.add_node(()));
        graph.extend_with_edges(
            edges.iter().map(|edge| (edge.caller.index() as u32, edge.callee.index() as u32)),
        );
        // Kosaraju's, because petgraph's other algorithm recurses.
        let members =
            |nodes: Vec<NodeIndex>| nodes.into_iter().map(|node| PairedId::new(node.index())).collect();
        let components: Vec<Vec<_>> =
            petgraph::algo::kosaraju_scc(&graph).into_iter().rev().map(members).collect();
        let mut component_of = Column::filled(0, entries);
        for (index, component) in components.iter().enumerate() {
            component.iter().for_each(|&member| component_of[member] = index);
        }
        Ok(Self { own, edges, ends, components, component_of, is_outermost: outermost(reading) })
    }

    pub fn calls_of(&self, caller: PairedId) -> &[Edge] {
        let start = self.ends.values()[..caller.index()].last().copied().unwrap_or(0);
        &self.edges[start..self.ends[caller]]
    }

    pub fn share_a_cycle(&self, one: PairedId, other: PairedId) -> bool {
        self.component_of[one] == self.component_of[other]
    }

    /// Whether the call may lead back to its caller, so that its cost is counted elsewhere already.
    pub fn is_recursive(&self, caller: PairedId, callee: PairedId) -> bool {
        caller == callee || (self.share_a_cycle(caller, callee) && !self.is_outermost[caller])
    }

    /// Whether it may call itself through others, so that its total is not known.
    pub fn is_in_cycle(&self, entry: PairedId) -> bool {
        self.components[self.component_of[entry]].len() > 1 && !self.is_outermost[entry]
    }

    /// Self cost plus the calls that are not recursive. Within a cycle that is a lower bound.
    pub fn totals(&self) -> Result<Column<PairedId, i64>> {
        let mut totals = self.own.map(|&own| i128::from(own));
        for edge in self.edges.iter().filter(|edge| !self.is_recursive(edge.caller, edge.callee)) {
            totals[edge.caller] += i128::from(edge.cost);
        }
        totals.values().iter().map(|&total| narrow(total)).collect()
    }
}

/// Callgrind names a function `f'2` while another call of it is running, unless told not to. In a file that
/// does so, a plain `f` never runs inside itself. Without this, most of an interpreter is one cycle.
fn outermost(Reading { profile, entry_of, entries, .. }: Reading) -> Column<PairedId, bool> {
    let is_nested = |function: FunctionId| profile.functions[function].recursion_level > 1;
    let names_levels = profile.functions.iter().any(|(function, _)| is_nested(function));
    // Functions that a rule has made one may call each other.
    let mut members = Column::<PairedId, u32>::filled(0, entries);
    for (function, _) in profile.functions.iter() {
        members[entry_of[function]] += if is_nested(function) { 2 } else { 1 };
    }
    let mut outermost = members.map(|&members| names_levels && members == 1);
    // So may those of a run with --separate-recs=1 that was merged in: direct recursion gives it away.
    let calls_itself =
        |call: &Call| profile.frames[call.site].function == call.callee && outermost[entry_of[call.callee]];
    if profile.calls.iter().any(|(_, call)| calls_itself(call)) {
        outermost = Column::filled(false, entries);
    }
    outermost
}

fn narrow(sum: i128) -> Result<i64> {
    i64::try_from(sum).map_err(|_| Problem::overflow())
}

//! Costs for calls that were only counted: each function's total is shared among its callers by their counts.
//!
//! That is gprof's estimate. Functions that call each other in a cycle are shared out as one.

use petgraph::graph::DiGraph;

use super::{Builder, Id, Profile, Totals};
use crate::base::problem::{Problem, Result};

/// Some calls from one function to another. Functions are given by their indexes.
#[derive(Clone, Copy)]
pub struct CountedCall {
    /// The function that made the calls.
    pub caller: usize,
    /// The function that was called.
    pub callee: usize,
    /// How many calls there were.
    pub count: u64,
}

impl Profile {
    /// The part of the default metric's self cost that lies in cycles of two or more functions.
    pub fn share_in_cycles(&self) -> f64 {
        let calls = self.calls.values().iter();
        let mut calls = calls.map(|call| (self.frames[call.site].function.index(), call.callee.index()));
        let mut is_in_cycle = vec![false; self.functions.len()];
        for cycle in components(self.functions.len(), &mut calls)
            .iter()
            .filter(|it| it.len() > 1)
        {
            cycle.iter().for_each(|&member| is_in_cycle[member] = true);
        }
        let costs = self.costs.of(self.default_metric).iter();
        let within =
            costs.filter(|&(sample, _)| is_in_cycle[self.frames[self.leaf(sample)].function.index()]);
        within.map(|(_, &cost)| cost as f64).sum::<f64>() / (self.total(self.default_metric) as f64).max(1.0)
    }
}

/// The strongly connected components of a graph of so many `functions`, callees before their callers.
pub fn components(functions: usize, calls: &mut dyn Iterator<Item = (usize, usize)>) -> Vec<Vec<usize>> {
    let mut graph = DiGraph::<(), ()>::with_capacity(functions, calls.size_hint().0);
    for _ in 0..functions {
        graph.add_node(());
    }
    graph.extend_with_edges(calls.map(|(caller, callee)| (caller as u32, callee as u32)));
    // This is Kosaraju's algorithm, because petgraph's other one recurses.
    let found = petgraph::algo::kosaraju_scc(&graph).into_iter();
    found
        .map(|nodes| nodes.into_iter().map(|node| node.index()).collect())
        .collect()
}

/// The cost of each of `calls`, given the `own` cost of each function.
///
/// The calls into a function, or into a cycle from outside, add up to its total exactly. A call within a cycle has
/// its share of the callee alone, and a function's calls to itself have none.
pub fn shared_by_counts(own: &[i64], calls: &[CountedCall]) -> Vec<i64> {
    let components = components(
        own.len(),
        &mut calls.iter().map(|call| (call.caller, call.callee)),
    );
    let mut component_of = vec![0; own.len()];
    for (index, component) in components.iter().enumerate() {
        component.iter().for_each(|&member| component_of[member] = index);
    }
    let mut into = vec![Vec::new(); own.len()];
    for (index, call) in calls
        .iter()
        .enumerate()
        .filter(|(_, call)| call.caller != call.callee)
    {
        into[call.callee].push(index);
    }
    let mut totals = own.to_vec();
    let mut costs = vec![0; calls.len()];
    for (index, component) in components.iter().enumerate() {
        let mut from_outside = Vec::new();
        let mut total = 0i64;
        for &member in component {
            total = total.saturating_add(totals[member]);
            share(totals[member], &into[member], calls, &mut costs);
            from_outside.extend(
                into[member]
                    .iter()
                    .filter(|&&call| component_of[calls[call].caller] != index),
            );
        }
        share(total, &from_outside, calls, &mut costs);
        for call in from_outside {
            let caller = &mut totals[calls[call].caller];
            *caller = caller.saturating_add(costs[call]);
        }
    }
    costs
}

/// Divides `total` among the calls at `indexes`, into whole `costs` that add up to it.
fn share(total: i64, indexes: &[usize], calls: &[CountedCall], costs: &mut [i64]) {
    let all: u128 = indexes.iter().map(|&index| u128::from(calls[index].count)).sum();
    // Counts past 63 bits lose their last digits, so that no product overflows.
    let excess = (all | 1).ilog2().saturating_sub(62);
    let mut so_far = 0;
    let mut given = 0;
    for &index in indexes {
        so_far += u128::from(calls[index].count);
        let due = (i128::from(total) * (so_far >> excess) as i128 / (all >> excess).max(1) as i128) as i64;
        costs[index] = due - std::mem::replace(&mut given, due);
    }
}

impl Builder {
    /// Gives the calls their costs anew, in each metric whose totals are [`Totals::Shared`].
    pub fn share_by_counts(&mut self) -> Result<()> {
        let metrics = &self.profile.metrics;
        let shared: Vec<_> = (0..metrics.len())
            .filter(|&it| metrics[it].totals == Totals::Shared)
            .collect();
        shared
            .into_iter()
            .try_for_each(|metric| self.share_metric(metric))
    }

    /// Gives the calls their costs anew in the metric with this index, by their counts.
    pub fn share_metric(&mut self, metric: usize) -> Result<()> {
        let profile = &mut self.profile;
        let mut own = vec![0i64; profile.functions.len()];
        for sample in profile.samples.ids() {
            let sum = &mut own[profile.frames[profile.leaf(sample)].function.index()];
            *sum = sum
                .checked_add(profile.costs.get(sample, metric))
                .ok_or_else(Problem::overflow)?;
        }
        let counted = profile.calls.iter().map(|(id, call)| CountedCall {
            caller: profile.frames[call.site].function.index(),
            callee: call.callee.index(),
            count: profile.call_counts[id],
        });
        let costs = shared_by_counts(&own, &counted.collect::<Vec<_>>());
        for (call, cost) in profile.calls.ids().zip(costs) {
            let change = cost.checked_sub(profile.call_costs.get(call, metric));
            profile
                .call_costs
                .add(call, metric, change.ok_or_else(Problem::overflow)?)?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_total_goes_to_the_callers_by_their_counts() {
        for (case, own, calls, expected) in [
            (
                "two callers share",
                &[0, 0, 100][..],
                &[(0, 2, 95), (1, 2, 5)][..],
                &[95, 5][..],
            ),
            (
                "shares go on upward",
                &[0, 10, 20],
                &[(0, 1, 1), (1, 2, 3)],
                &[30, 20],
            ),
            (
                "nothing is lost in rounding",
                &[0, 0, 10],
                &[(0, 2, 1), (1, 2, 2)],
                &[3, 7],
            ),
            (
                "recursion has no share",
                &[0, 8],
                &[(0, 1, 1), (1, 1, 99)],
                &[8, 0],
            ),
            (
                "a caller has all of a cycle",
                &[0, 6, 4],
                &[(0, 1, 1), (1, 2, 2), (2, 1, 1)],
                &[10, 4, 3],
            ),
        ] {
            let call = |&(caller, callee, count)| CountedCall {
                caller,
                callee,
                count,
            };
            let calls: Vec<_> = calls.iter().map(call).collect();
            assert_eq!(shared_by_counts(own, &calls), expected, "{case}");
        }
    }
}

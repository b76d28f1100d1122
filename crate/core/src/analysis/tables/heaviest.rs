//! The functions and calls that best show where a whole program's cost goes.
//!
//! As in pprof, those are the functions that spend the cost, and those at which it parts or meets. One that only
//! hands its caller's cost on to one callee says little, however large its total is.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use hashbrown::HashMap;

use super::edges::{Edges, Pair};
use super::subgraph::Subgraph;
use super::table::{Table, row_of};
use crate::analysis::pairing::function_index::PairedId;
use crate::analysis::stacks::measurement::Measurement;
use crate::base::problem::Result;

/// For each function to draw, so many of those with the highest totals are considered.
const CANDIDATES: usize = 8;
/// A call that carries less than this part of all cost is drawn only if its callee has no heavier one.
const SLIGHTEST: f64 = 0.02;
/// The lesser branch of a fork gets a box of its own from this part of all cost on.
const NOTABLE_BRANCH: f64 = 0.1;

/// The `count` functions that tell most, and `including` too if it has cost. `table` is by function.
pub fn heaviest(
    measurement: &Measurement,
    table: &Table,
    count: usize,
    including: Option<PairedId>,
) -> Result<Subgraph> {
    let mut functions = choose(measurement, table, count)?;
    functions.extend(including.filter(|it| !functions.contains(it) && table.has_cost(row_of(*it))));

    let sides = &measurement.sides;
    let edges = Edges::among(measurement, &functions)?;
    let weight = |edge| sides.weight(&edges.costs.get(edge));
    // Each function keeps its heaviest call in, and a root its heaviest call out, so that none floats free.
    let heaviest_at = |end: fn(&Pair) -> PairedId, function: PairedId| {
        let calls = edges
            .pairs
            .iter()
            .filter(|(_, it)| it.caller != it.callee && end(it) == function);
        calls
            .map(|(edge, _)| edge)
            .max_by_key(|&edge| (!edges.is_recursive(edge), weight(edge).to_bits()))
    };
    let main_edge = |&function: &PairedId| {
        heaviest_at(|it| it.callee, function).or_else(|| heaviest_at(|it| it.caller, function))
    };
    let main_edges: Vec<_> = functions.iter().filter_map(main_edge).collect();
    let is_main = |_: &Edges, edge| main_edges.contains(&edge);
    let lightest = SLIGHTEST * sides.weight(&measurement.total());
    Ok(Subgraph::new(
        measurement,
        table,
        functions,
        edges,
        is_main,
        lightest,
    ))
}

/// Half of the functions are those with most self cost, or in a comparison with its largest real changes. The
/// others start the lesser branches of large forks, or have the highest scores.
fn choose(measurement: &Measurement, table: &Table, count: usize) -> Result<Vec<PairedId>> {
    let sides = &measurement.sides;
    let functions = measurement.functions();
    let own = |function| table.costs.own.get(row_of(function));
    let total = |function| sides.weight(&table.costs.total.get(row_of(function)));
    let all = || functions.ids().filter(|&it| table.has_cost(row_of(it)));
    // The bits of floats with no sign sort as the floats do.
    let by_total = |it| (Reverse(total(it).to_bits()), functions.name(it), it);
    let mut candidates = first_by(all(), count.saturating_mul(CANDIDATES).max(1), by_total);
    if candidates.len() <= count {
        return Ok(candidates);
    }

    let by_own = |it| {
        let own = own(it);
        let is_real = sides.is_comparison() && table.own_noise.is_real(&own);
        let change = if is_real { sides.magnitude(&own) } else { 0 };
        (Reverse((change, sides.weight(&own).to_bits())), by_total(it))
    };
    let mut chosen = first_by(all().filter(|&it| !own(it).is_zero()), count.div_ceil(2), by_own);
    candidates.retain(|it| !chosen.contains(it));
    let edges = Edges::among(measurement, &[&chosen[..], &candidates].concat())?;
    let mut incoming = HashMap::<PairedId, Vec<f64>>::new();
    let mut outgoing = HashMap::<PairedId, Vec<f64>>::new();
    for (edge, pair) in edges.pairs.iter().filter(|(_, it)| it.caller != it.callee) {
        // A recursive call has the same cost once for every turn.
        let weight = sides.weight(&edges.costs.get(edge)).min(total(pair.callee));
        incoming.entry(pair.callee).or_default().push(weight);
        outgoing.entry(pair.caller).or_default().push(weight);
    }
    // Without them, all of a small graph may lie under the heaviest branch.
    let notable = NOTABLE_BRANCH * sides.weight(&measurement.total());
    let starts_branch = |pair: &Pair| {
        let is_only_way_in = incoming
            .get(&pair.callee)
            .is_some_and(|weights| weights.len() == 1);
        is_only_way_in && total(pair.callee) >= notable && 2.0 * total(pair.callee) < total(pair.caller)
    };
    let mut branches = edges.pairs.values().to_vec();
    branches.retain(|pair| starts_branch(pair) && candidates.contains(&pair.callee));
    branches.sort_by_cached_key(|pair| Reverse((total(pair.caller).to_bits(), total(pair.callee).to_bits())));
    branches.truncate(count / 6);
    candidates.sort_by_cached_key(|&function| {
        let own = sides.weight(&own(function));
        // A root and a leaf each count as much as an even fork.
        let meets = incoming
            .get(&function)
            .map_or(1.0, |weights| entropy(weights, 0.0));
        let parts = outgoing
            .get(&function)
            .map_or(1.0, |weights| entropy(weights, own));
        Reverse((
            branches.iter().any(|pair| pair.callee == function),
            ((meets + parts) * total(function) + own).to_bits(),
        ))
    });
    chosen.extend(candidates.into_iter().take(count - chosen.len()));
    Ok(chosen)
}

/// The first `count` of `functions` in the order of `key`. The others are not sorted.
fn first_by<K: Ord>(
    functions: impl Iterator<Item = PairedId>,
    count: usize,
    key: impl Fn(PairedId) -> K,
) -> Vec<PairedId> {
    let mut first = BinaryHeap::new();
    for function in functions {
        let entry = (key(function), function);
        if first.len() < count {
            first.push(entry);
        } else if let Some(mut last) = first.peek_mut().filter(|last| entry < **last) {
            *last = entry;
        }
    }
    first.into_sorted_vec().into_iter().map(|(_, it)| it).collect()
}

/// How evenly a cost is divided among `weights`, in bits, where `own` of it goes to none of them.
fn entropy(weights: &[f64], own: f64) -> f64 {
    let whole = own + weights.iter().sum::<f64>();
    let parts = weights
        .iter()
        .filter(|&&weight| weight > 0.0)
        .map(|weight| weight / whole);
    parts.map(|part| -part * part.log2()).sum::<f64>().abs()
}

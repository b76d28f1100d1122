//! A part of the call graph that is small enough to draw.

use super::edges::{EdgeId, Edges};
use super::table::{Table, row_of};
use crate::analysis::pairing::function_index::PairedId;
use crate::analysis::stacks::measurement::Measurement;

/// More edges than this for each function make a tangle.
const EDGES_PER_FUNCTION: usize = 2;

/// Some functions, and the calls between them.
pub struct Subgraph {
    pub functions: Vec<PairedId>,
    pub edges: Edges,
    /// The edges to draw, each with its weight relative to the heaviest, 0 to 1. A recursive one has none.
    pub drawn: Vec<(EdgeId, f64)>,
    /// The number of edges between the functions that are too light to draw.
    pub light_edges: usize,
    /// The number of other functions that have cost.
    pub others: usize,
    /// The part of all self cost that those have.
    pub others_share: f64,
}

impl Subgraph {
    /// Draws the edges that are needed, and of the others the heaviest that weigh at least `lightest`. `table`
    /// is by function.
    pub fn new(
        measurement: &Measurement,
        table: &Table,
        functions: Vec<PairedId>,
        edges: Edges,
        is_needed: impl Fn(&Edges, EdgeId) -> bool,
        lightest: f64,
    ) -> Self {
        let sides = &measurement.sides;
        let weighed = |edge| (edge, sides.weight(&edges.costs.get(edge)));
        let mut drawn: Vec<_> = edges.pairs.ids().map(weighed).collect();
        drawn.retain(|&(edge, weight)| weight > 0.0 || edges.is_recursive(edge));
        let all_edges = drawn.len();
        let is_needed = |edge| is_needed(&edges, edge);
        drawn.retain(|&(edge, weight)| weight >= lightest || is_needed(edge) || edges.is_recursive(edge));
        drawn.sort_by(|a, b| is_needed(b.0).cmp(&is_needed(a.0)).then(b.1.total_cmp(&a.1)));
        drawn.truncate(EDGES_PER_FUNCTION * functions.len().max(8));
        for (edge, weight) in &mut drawn {
            if edges.is_recursive(*edge) {
                *weight = 0.0;
            }
        }
        let heaviest = drawn.iter().map(|it| it.1).fold(f64::MIN_POSITIVE, f64::max);
        for (_, weight) in &mut drawn {
            *weight /= heaviest;
        }

        let with_cost = table.groups().ids().filter(|&row| table.has_cost(row)).count();
        let own_of = |&function: &PairedId| sides.weight(&table.costs.own.get(row_of(function)));
        let own: f64 = functions.iter().map(own_of).sum();
        let all: f64 = table.costs.own.costs().map(|(_, cost)| sides.weight(&cost)).sum();
        Self {
            light_edges: all_edges - drawn.len(),
            others: with_cost.saturating_sub(functions.len()),
            others_share: (1.0 - own / all.max(f64::MIN_POSITIVE)).max(0.0),
            functions,
            edges,
            drawn,
        }
    }
}

//! The functions and calls that are worth drawing around one function.

use super::edges::{EdgeId, Edges, Near, Pair};
use super::table::{Table, row_of};
use crate::analysis::pairing::function_index::PairedId;
use crate::analysis::stacks::measurement::Measurement;
use crate::base::problem::Result;

const MOST_FUNCTIONS: usize = 40;
const MOST_EDGES: usize = 80;
/// Calls that carry less than this part of the centre's cost are left out.
const SLIGHTEST: f64 = 0.01;
/// A step further away counts a little less, so that a long chain does not crowd out near neighbours.
const DISTANCE: f64 = 0.8;

/// A part of the call graph.
pub struct Neighbourhood {
    /// The centre comes first.
    pub functions: Vec<PairedId>,
    pub edges: Edges,
    /// The edges to draw, each with its weight relative to the heaviest, 0 to 1.
    pub drawn: Vec<(EdgeId, f64)>,
    /// The number of other functions that have cost.
    pub others: usize,
    /// The part of all self cost that those have.
    pub others_share: f64,
}

/// A call that leads out of the neighbourhood so far.
#[derive(Clone, Copy)]
struct Step {
    /// The part of the centre's cost that it carries.
    part: f64,
    pair: Pair,
    upward: bool,
}

impl Step {
    fn far_end(&self) -> PairedId {
        if self.upward {
            self.pair.caller
        } else {
            self.pair.callee
        }
    }
}

impl Neighbourhood {
    /// Grows upward through callers and downward through callees, always along the call that carries most
    /// of the centre's cost. `table` is by function.
    pub fn new(measurement: &Measurement, table: &Table, centre: PairedId) -> Result<Self> {
        let sides = &measurement.sides;
        let mut functions = vec![centre];
        let mut joining = Vec::new();
        let mut frontier = steps_from(measurement, table, centre, 1.0, true)?;
        frontier.extend(steps_from(measurement, table, centre, 1.0, false)?);
        while functions.len() < MOST_FUNCTIONS {
            frontier.retain(|step| step.part >= SLIGHTEST && !functions.contains(&step.far_end()));
            let best = frontier
                .iter()
                .max_by(|a, b| a.part.total_cmp(&b.part).then(b.far_end().cmp(&a.far_end())));
            let Some(&step) = best else { break };
            functions.push(step.far_end());
            joining.push(step.pair);
            frontier.extend(steps_from(
                measurement,
                table,
                step.far_end(),
                step.part * DISTANCE,
                step.upward,
            )?);
        }

        let edges = Edges::new(measurement, &Near::callers_of(&functions), |pair| {
            functions.contains(&pair.caller)
        })?;
        let mut drawn: Vec<_> = edges
            .pairs
            .ids()
            .map(|edge| (edge, sides.weight(&edges.costs.get(edge))))
            .collect();
        drawn.retain(|&(_, weight)| weight > 0.0);
        let joins = |edge: EdgeId| joining.contains(&edges.pairs[edge]);
        drawn.sort_by(|a, b| joins(b.0).cmp(&joins(a.0)).then(b.1.total_cmp(&a.1)));
        drawn.truncate(MOST_EDGES);
        let plain_weights = drawn
            .iter()
            .filter(|(edge, _)| !edges.is_recursive(*edge))
            .map(|&(_, weight)| weight);
        let heaviest = plain_weights.fold(f64::MIN_POSITIVE, f64::max);
        for (_, weight) in &mut drawn {
            *weight = (*weight / heaviest).min(1.0);
        }

        let with_cost = table.groups().ids().filter(|&row| table.has_cost(row)).count();
        let own: f64 = functions
            .iter()
            .map(|&it| sides.weight(&table.costs.own.get(row_of(it))))
            .sum();
        let all: f64 = table.costs.own.costs().map(|(_, cost)| sides.weight(&cost)).sum();
        let others_share = (1.0 - own / all.max(f64::MIN_POSITIVE)).max(0.0);
        Ok(Self {
            others: with_cost.saturating_sub(functions.len()),
            others_share,
            functions,
            edges,
            drawn,
        })
    }
}

/// The calls into or out of `function`, which carries `part` of the centre's cost.
fn steps_from(
    measurement: &Measurement,
    table: &Table,
    function: PairedId,
    part: f64,
    upward: bool,
) -> Result<Vec<Step>> {
    let sides = &measurement.sides;
    let near = if upward {
        Near::callers_of(&[function])
    } else {
        Near::callees_of(function)
    };
    let edges = Edges::new(measurement, &near, |_| true)?;
    let total = sides
        .weight(&table.costs.total.get(row_of(function)))
        .max(f64::MIN_POSITIVE);
    let share = |edge| (sides.weight(&edges.costs.get(edge)) / total).min(1.0);
    Ok(edges
        .pairs
        .iter()
        .map(|(edge, &pair)| Step {
            part: part * share(edge),
            pair,
            upward,
        })
        .collect())
}

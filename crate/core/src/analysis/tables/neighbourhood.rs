//! The functions and calls that are worth drawing around one function.

use super::edges::{Edges, Near, Pair};
use super::subgraph::Subgraph;
use super::table::{Table, row_of};
use crate::analysis::pairing::function_index::PairedId;
use crate::analysis::stacks::measurement::Measurement;
use crate::base::problem::Result;

/// Calls that carry less than this part of the centre's cost are left out.
const SLIGHTEST: f64 = 0.01;
/// A step further away counts a little less, so that a long chain does not crowd out near neighbours.
const DISTANCE: f64 = 0.8;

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

/// Up to `count` functions, with `centre` first. It grows upward through callers and downward through callees,
/// always along the call that carries most of the centre's cost. `table` is by function.
pub fn neighbourhood(
    measurement: &Measurement,
    table: &Table,
    centre: PairedId,
    count: usize,
) -> Result<Subgraph> {
    let mut functions = vec![centre];
    let mut joining = Vec::new();
    let mut frontier = steps_from(measurement, table, centre, 1.0, true)?;
    frontier.extend(steps_from(measurement, table, centre, 1.0, false)?);
    while functions.len() < count {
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
    let joins = |edges: &Edges, edge| joining.contains(&edges.pairs[edge]);
    Ok(Subgraph::new(measurement, table, functions, edges, joins, 0.0))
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

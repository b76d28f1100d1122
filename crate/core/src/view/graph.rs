//! A function's neighbourhood in the call graph.

use hashbrown::HashMap;

use crate::analysis::pairing::function_index::PairedId;
use crate::analysis::results::Analysis;
use crate::analysis::tables::edges::{EdgeId, Edges, Near, Pair};
use crate::analysis::tables::table::row_of;
use crate::base::problem::Result;
use crate::profile::Column;
use crate::view::api::{AnalysisOptions, FunctionKey, Graph, GraphEdge, GraphNode};
use crate::view::units::{grouped, rough_percent};
use crate::workspace::Workspace;

const MOST_NODES: usize = 40;
const MOST_EDGES: usize = 80;
/// Calls that carry less than this part of the function's cost are left out.
const SLIGHTEST: f64 = 0.01;

impl Workspace {
    pub fn graph(&mut self, options: &AnalysisOptions, function: &FunctionKey) -> Result<Graph> {
        let scene = self.scene(options)?;
        let (centre, table, sides) = (scene.entry(function)?, scene.functions()?, scene.sides());
        let total = |entry| sides.weight(&table.costs.total.get(row_of(entry)));
        let (members, joining) = neighbourhood(&scene, centre, total)?;

        let index: HashMap<_, _> = members.iter().zip(0u32..).map(|(&entry, index)| (entry, index)).collect();
        let is_inside = |pair: Pair| index.contains_key(&pair.caller);
        let edges =
            Edges::new(&scene.measurement, &scene.call_gauge.sides, Near::callers_of(&members), is_inside)?;
        let weights: Column<EdgeId, f64> =
            edges.pairs.ids().map(|edge| sides.weight(&edges.costs.get(edge))).collect();
        let mut shown: Vec<_> = edges.pairs.ids().filter(|&edge| weights[edge] > 0.0).collect();
        let joins = |edge: &EdgeId| joining.contains(&edges.pairs[*edge]);
        shown.sort_by(|a, b| joins(b).cmp(&joins(a)).then(weights[*b].total_cmp(&weights[*a])));
        shown.truncate(MOST_EDGES);
        let heaviest = shown
            .iter()
            .filter(|&&edge| !edges.is_recursive(edge))
            .map(|&edge| weights[edge])
            .fold(f64::MIN_POSITIVE, f64::max);

        let others =
            table.groups.ids().filter(|&row| table.has_cost(row)).count().saturating_sub(members.len());
        let own = |entry: &PairedId| sides.weight(&table.costs.own.get(row_of(*entry)));
        let all: f64 = table.costs.own.costs().map(|(_, cost)| sides.weight(&cost)).sum();
        let rest = rough_percent(
            (1.0 - members.iter().map(own).sum::<f64>() / all.max(f64::MIN_POSITIVE)).max(0.0),
            false,
        );
        let node = |&entry: &PairedId| GraphNode {
            subject: scene.subject(entry),
            own: scene.gauge.figure(&table.costs.own.get(row_of(entry)), &table.own_noise),
            total: scene.gauge.figure(&table.costs.total.get(row_of(entry)), &table.total_noise),
        };
        let edge = |edge: EdgeId| GraphEdge {
            caller: index[&edges.pairs[edge].caller],
            callee: index[&edges.pairs[edge].callee],
            cost: scene.gauge.figure(&edges.costs.get(edge), &table.total_noise),
            weight: (weights[edge] / heaviest).min(1.0),
        };
        Ok(Graph {
            nodes: members.iter().map(node).collect(),
            edges: shown.into_iter().map(edge).collect(),
            left_out: (others > 0).then(|| {
                format!(
                    "{} of {} functions; the rest hold {rest} of self cost",
                    members.len(),
                    grouped((members.len() + others) as u128)
                )
            }),
        })
    }
}

/// Grows upward through callers and downward through callees, always along the call that carries most
/// of the centre's cost. Gives the functions, and the edges that joined them.
fn neighbourhood(
    scene: &Analysis,
    centre: PairedId,
    total: impl Fn(PairedId) -> f64,
) -> Result<(Vec<PairedId>, Vec<Pair>)> {
    /// A step further away counts a little less, so that a long chain does not crowd out near neighbours.
    const DISTANCE: f64 = 0.8;
    let (mut members, mut joining) = (vec![centre], Vec::new());
    let mut frontier = Vec::<(f64, Pair, PairedId, bool)>::new();
    let mut latest = vec![(centre, 1.0, true), (centre, 1.0, false)];
    while members.len() < MOST_NODES {
        for (entry, part, upward) in latest.drain(..) {
            let near = if upward { Near::callers_of(&[entry]) } else { Near::callees_of(entry) };
            let edges = Edges::new(&scene.measurement, &scene.call_gauge.sides, near, |_| true)?;
            frontier.extend(edges.pairs.iter().map(|(edge, &pair)| {
                let share =
                    scene.sides().weight(&edges.costs.get(edge)) / total(entry).max(f64::MIN_POSITIVE);
                (part * share.min(1.0), pair, if upward { pair.caller } else { pair.callee }, upward)
            }));
        }
        frontier.retain(|(part, _, far, _)| *part >= SLIGHTEST && !members.contains(far));
        let Some(&(part, pair, far, upward)) =
            frontier.iter().max_by(|a, b| a.0.total_cmp(&b.0).then(b.2.cmp(&a.2)))
        else {
            break;
        };
        members.push(far);
        joining.push(pair);
        latest.push((far, part * DISTANCE, upward));
    }
    Ok((members, joining))
}

//! A function's neighbourhood in the call graph.

use hashbrown::HashMap;

use crate::analysis::catalog::EntryId;
use crate::analysis::edges::{EdgeId, Edges};
use crate::analysis::table::row_of;
use crate::problem::Result;
use crate::profile::Column;
use crate::sort::SharedSort;
use crate::workspace::Workspace;
use crate::workspace::api::{Graph, GraphEdge, GraphNode, Key, Lens};
use crate::workspace::scene::once;
use crate::workspace::units::{grouped, rough_percent};

const MOST_NODES: usize = 40;
const MOST_EDGES: usize = 80;
/// Calls that carry less than this part of the function's cost are left out.
const SLIGHTEST: f64 = 0.01;

impl Workspace {
    pub fn graph(&mut self, lens: &Lens, function: &Key) -> Result<Graph> {
        let scene = self.scene(lens)?;
        let (centre, table, sides) = (scene.entry(function)?, scene.functions()?, scene.sides());
        let edges =
            once(&scene.kept.edges, || Edges::new(&scene.measurement, &scene.call_gauge.sides, |_| true))?;
        let weights: Column<EdgeId, f64> =
            edges.pairs.ids().map(|edge| sides.weight(&edges.costs.get(edge))).collect();
        let total = |entry| sides.weight(&table.costs.total.get(row_of(entry)));
        let (members, joining) = neighbourhood(edges, &weights, centre, total);

        let index: HashMap<_, _> = members.iter().zip(0u32..).map(|(&entry, index)| (entry, index)).collect();
        let is_inside = |edge: &EdgeId| {
            [edges.pairs[*edge].caller, edges.pairs[*edge].callee].iter().all(|end| index.contains_key(end))
        };
        let mut shown: Vec<_> =
            edges.pairs.ids().filter(|&edge| weights[edge] > 0.0).filter(is_inside).collect();
        shown.order_by(|a, b| {
            joining.contains(b).cmp(&joining.contains(a)).then(weights[*b].total_cmp(&weights[*a]))
        });
        shown.truncate(MOST_EDGES);
        let heaviest = shown
            .iter()
            .filter(|&&edge| !edges.is_recursive(edge))
            .map(|&edge| weights[edge])
            .fold(f64::MIN_POSITIVE, f64::max);

        let others =
            table.groups.ids().filter(|&row| table.has_cost(row)).count().saturating_sub(members.len());
        let own = |entry: &EntryId| sides.weight(&table.costs.own.get(row_of(*entry)));
        let all: f64 = table.costs.own.costs().map(|(_, cost)| sides.weight(&cost)).sum();
        let rest = rough_percent(
            (1.0 - members.iter().map(own).sum::<f64>() / all.max(f64::MIN_POSITIVE)).max(0.0),
            false,
        );
        let node = |&entry: &EntryId| GraphNode {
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
    edges: &Edges,
    weights: &Column<EdgeId, f64>,
    centre: EntryId,
    total: impl Fn(EntryId) -> f64,
) -> (Vec<EntryId>, Vec<EdgeId>) {
    /// A step further away counts a little less, so that a long chain does not crowd out near neighbours.
    const DISTANCE: f64 = 0.8;
    let (mut members, mut joining) = (vec![centre], Vec::new());
    let mut frontier = Vec::<(f64, EdgeId, EntryId, bool)>::new();
    let mut latest = vec![(centre, 1.0, true), (centre, 1.0, false)];
    while members.len() < MOST_NODES {
        for (entry, part, upward) in latest.drain(..) {
            for (edge, pair) in edges.pairs.iter() {
                let (near, far) =
                    if upward { (pair.callee, pair.caller) } else { (pair.caller, pair.callee) };
                if near == entry {
                    frontier.push((
                        part * (weights[edge] / total(entry).max(f64::MIN_POSITIVE)).min(1.0),
                        edge,
                        far,
                        upward,
                    ));
                }
            }
        }
        frontier.retain(|(part, _, far, _)| *part >= SLIGHTEST && !members.contains(far));
        let Some(&(part, edge, far, upward)) =
            frontier.iter().max_by(|a, b| a.0.total_cmp(&b.0).then(b.1.cmp(&a.1)))
        else {
            break;
        };
        members.push(far);
        joining.push(edge);
        latest.push((far, part * DISTANCE, upward));
    }
    (members, joining)
}

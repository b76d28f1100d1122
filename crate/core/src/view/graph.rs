//! The call graph: of the whole program, or around one function.

use super::cells::CostCell;
use super::context::ViewContext;
use super::labels::{Subject, subject};
use super::units::rough_percent;
use crate::analysis::keys::FunctionKey;
use crate::analysis::tables::heaviest::heaviest;
use crate::analysis::tables::neighbourhood::neighbourhood;
use crate::analysis::tables::subgraph::Subgraph;
use crate::analysis::tables::table::row_of;
use crate::base::numbers::{counted, grouped};
use crate::base::problem::Result;
use crate::base::wire::{answers, requests};

/// No layout of more functions than this can be read.
const MOST_FUNCTIONS: u32 = 100;

requests! {
    /// Asks for a part of the call graph.
    pub struct GraphQuery {
        /// The function whose callers and callees to give. Without one, the graph is of the whole program.
        pub centre: Option<FunctionKey>,
        /// The most functions to give.
        pub size: u32,
        /// One more function to give in the whole program's graph, however light it is.
        pub including: Option<FunctionKey>,
    }
}

answers! {
    /// Some functions, and the calls between them.
    pub struct Graph {
        /// The functions. A centre comes first.
        pub nodes: Vec<GraphNode>,
        /// The heaviest calls between the nodes.
        pub edges: Vec<GraphEdge>,
        /// What is not drawn: `40 of 312 functions; the rest hold 12% of self cost`.
        pub left_out: Option<String>,
        /// Whether a larger size would give more functions.
        pub has_more: bool,
    }

    /// One function of the graph.
    pub struct GraphNode {
        /// What the function is called.
        pub subject: Subject,
        /// Its self cost.
        pub own: CostCell,
        /// Its total cost.
        pub total: CostCell,
        /// It lies in a cycle of a call graph, so its total is a lower bound.
        pub in_cycle: bool,
    }

    /// The calls from one function of the graph to another.
    pub struct GraphEdge {
        /// The caller's index in `Graph::nodes`.
        pub caller: u32,
        /// The callee's index there.
        pub callee: u32,
        /// The cost of the calls. It is absent within a cycle of a call graph, which counts it at every turn.
        pub cost: Option<CostCell>,
        /// That cost relative to the heaviest edge shown, 0 to 1.
        pub weight: f64,
        /// The number of the calls, where the profiles count them.
        pub calls: Option<CostCell>,
        /// Some of the calls pass through functions that are not drawn.
        pub indirect: bool,
        /// The cost comes from stacks that were estimated from a call graph.
        pub estimated: bool,
    }
}

/// Answers a [`GraphQuery`].
pub fn graph(context: &ViewContext, query: &GraphQuery) -> Result<Graph> {
    let analysis = &context.analysis;
    let measurement = &analysis.measurement;
    let table = analysis.table()?;
    let size = query.size.clamp(1, MOST_FUNCTIONS) as usize;
    let part = match &query.centre {
        Some(centre) => neighbourhood(measurement, table, analysis.function(centre)?, size)?,
        None => {
            let including = query
                .including
                .as_ref()
                .and_then(|key| context.functions().find(key));
            heaviest(measurement, table, size, including)?
        }
    };
    let Subgraph { functions, edges, .. } = &part;
    let nodes = functions.iter().map(|&function| GraphNode {
        subject: subject(context, function),
        own: context
            .costs
            .cell(&table.costs.own.get(row_of(function)), &table.own_noise),
        total: context
            .costs
            .cell(&table.costs.total.get(row_of(function)), &table.total_noise),
        in_cycle: measurement.is_in_cycle(function),
    });
    let index = |function| functions.iter().take_while(|&&other| other != function).count() as u32;
    let drawn = part.drawn.iter().map(|&(edge, weight)| {
        let indirect = edges.is_indirect(edge);
        let calls = edges.counts.get(edge);
        GraphEdge {
            caller: index(edges.pairs[edge].caller),
            callee: index(edges.pairs[edge].callee),
            cost: (!edges.is_recursive(edge))
                .then(|| context.costs.cell(&edges.costs.get(edge), &table.total_noise)),
            weight,
            // The count is of the direct calls alone, which would not go with the cost of all.
            calls: (!calls.is_zero() && !indirect).then(|| context.calls_cell(&calls)),
            indirect,
            estimated: table.estimated || (indirect && measurement.is_estimated()),
        }
    });
    Ok(Graph {
        nodes: nodes.collect(),
        edges: drawn.collect(),
        left_out: left_out(&part),
        has_more: part.others > 0 && functions.len() >= size && query.size < MOST_FUNCTIONS,
    })
}

fn left_out(part: &Subgraph) -> Option<String> {
    let functions = (part.others > 0).then(|| {
        let drawn = part.functions.len();
        let all = grouped((drawn + part.others) as u128);
        let share = rough_percent(part.others_share, false);
        format!("{drawn} of {all} functions; the rest hold {share} of self cost")
    });
    let edges = (part.light_edges > 0).then(|| {
        format!(
            "{} not drawn",
            counted(part.light_edges, "lighter call", "lighter calls")
        )
    });
    functions
        .into_iter()
        .chain(edges)
        .reduce(|first, second| format!("{first}; {second}"))
}

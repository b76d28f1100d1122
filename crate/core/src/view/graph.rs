//! A function's neighbourhood in the call graph.

use super::cells::CostCell;
use super::context::ViewContext;
use super::labels::{Subject, subject};
use super::units::rough_percent;
use crate::analysis::keys::FunctionKey;
use crate::analysis::tables::neighbourhood::Neighbourhood;
use crate::analysis::tables::table::row_of;
use crate::base::numbers::grouped;
use crate::base::problem::Result;
use crate::base::wire::answers;

answers! {
    /// The functions around one function, and the calls between them.
    pub struct Graph {
        /// The first is the function that was asked for.
        pub nodes: Vec<GraphNode>,
        /// The heaviest calls between the nodes.
        pub edges: Vec<GraphEdge>,
        /// What is not drawn: `40 of 312 functions; the rest hold 12% of self cost`.
        pub left_out: Option<String>,
    }

    /// One function of the graph.
    pub struct GraphNode {
        /// What the function is called.
        pub subject: Subject,
        /// Its self cost.
        pub own: CostCell,
        /// Its total cost.
        pub total: CostCell,
    }

    /// The calls from one function of the graph to another.
    pub struct GraphEdge {
        /// The caller's index in `Graph::nodes`.
        pub caller: u32,
        /// The callee's index there.
        pub callee: u32,
        /// The cost of the calls.
        pub cost: CostCell,
        /// That cost relative to the heaviest edge shown, 0 to 1.
        pub weight: f64,
    }
}

/// The graph around the function `centre`.
pub fn graph(context: &ViewContext, centre: &FunctionKey) -> Result<Graph> {
    let analysis = &context.analysis;
    let table = analysis.table()?;
    let Neighbourhood {
        functions,
        edges,
        drawn,
        others,
        others_share,
    } = Neighbourhood::new(&analysis.measurement, table, analysis.function(centre)?)?;
    let nodes = functions.iter().map(|&function| GraphNode {
        subject: subject(context, function),
        own: context
            .costs
            .cell(&table.costs.own.get(row_of(function)), &table.own_noise),
        total: context
            .costs
            .cell(&table.costs.total.get(row_of(function)), &table.total_noise),
    });
    let index = |function| functions.iter().take_while(|&&other| other != function).count() as u32;
    let drawn = drawn.into_iter().map(|(edge, weight)| GraphEdge {
        caller: index(edges.pairs[edge].caller),
        callee: index(edges.pairs[edge].callee),
        cost: context.costs.cell(&edges.costs.get(edge), &table.total_noise),
        weight,
    });
    let left_out = (others > 0).then(|| {
        let all = grouped((functions.len() + others) as u128);
        let share = rough_percent(others_share, false);
        format!(
            "{} of {all} functions; the rest hold {share} of self cost",
            functions.len()
        )
    });
    Ok(Graph {
        nodes: nodes.collect(),
        edges: drawn.collect(),
        left_out,
    })
}

//! Filters, trees, function tables, line costs and comparison.
//!
//! Runs are paired in a [`catalog`], weighed in a [`measurement`], and every view is made from that.

pub mod align;
pub mod branches;
pub mod call_graph;
pub mod call_tree;
pub mod catalog;
pub mod contexts;
pub mod edges;
pub mod estimate;
pub mod explain;
pub mod files;
pub mod filter;
pub mod instructions;
pub mod lines;
pub mod measurement;
pub mod metrics;
pub mod names;
pub mod namesakes;
pub mod noise;
pub mod pairing;
pub mod paths;
pub mod rename;
pub mod run;
pub mod search;
pub mod sides;
pub mod substitution;
pub mod table;
pub mod tally;
pub mod terms;
#[cfg(test)]
mod tests;
pub mod weighted;

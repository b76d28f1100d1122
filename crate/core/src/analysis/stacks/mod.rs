//! The stacks of all runs: their shape, their costs, the filters on them, and the trees made of them.

pub mod call_graph;
pub mod call_tree;
pub mod contexts;
pub mod estimate;
pub mod filter;
pub mod index;
pub mod measurement;
pub mod node_costs;
pub mod outline;
pub mod own_code;
pub mod paths;
pub mod self_costs;
pub mod targets;
pub mod tree;
pub mod trunks;
pub mod variance_costs;

//! Costs added up by function, line, file, binary, call, instruction or branch.

pub mod branches;
pub mod edges;
pub mod heaviest;
pub mod instructions;
pub mod lines;
pub mod modules;
pub mod neighbourhood;
pub mod sheet;
pub mod subgraph;
pub mod table;
pub mod tallies;

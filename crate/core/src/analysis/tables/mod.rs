//! Costs added up by function, line, file, binary, call, instruction or branch.

pub mod branches;
pub mod edges;
pub mod instructions;
pub mod lines;
pub mod search;
pub mod table;

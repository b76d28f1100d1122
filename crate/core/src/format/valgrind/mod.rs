//! Valgrind's files: those of the heap profilers Massif and DHAT, and those of Cachegrind and Callgrind.
//!
//! Callgrind's syntax contains Cachegrind's, so one reader serves both. Neither of the two holds stacks.
//! Cachegrind has self costs by line; Callgrind adds the cost of each call edge.

mod body;
pub mod cachegrind;
mod call_graph;
pub mod callgrind;
mod columns;
pub mod dhat;
mod digits;
mod events;
pub mod massif;
mod massif_tree;
mod names;
mod part;
mod printed;
mod read;
mod row;
mod syntax;
#[cfg(test)]
mod tests;
mod undefined;

pub use self::read::read;

//! Cachegrind's and Callgrind's files. Callgrind's syntax contains Cachegrind's, so one reader serves both.
//!
//! Neither holds stacks. Cachegrind has self costs by line; Callgrind adds the cost of each call edge.

mod body;
pub mod cachegrind;
mod call_graph;
pub mod callgrind;
mod columns;
mod digits;
mod events;
mod names;
mod part;
mod read;
mod row;
mod syntax;
#[cfg(test)]
mod tests;
mod undefined;

pub use self::read::read;

//! Numbers only: the options, and the pipeline that takes runs to tables and trees.
//!
//! ```text
//! runs → FunctionIndex → StackIndex → SelfCosts → Shape → Measurement → Analysis
//!        pairing         all stacks   metric,     filters   scale        tables, trees
//!                                     threads,
//!                                     time
//! ```

pub mod active_runs;
pub mod compare;
pub mod costs;
pub mod keys;
mod memo;
pub mod options;
pub mod pairing;
pub mod pipeline;
pub mod ranges;
pub mod results;
pub mod series;
pub mod stacks;
pub mod tables;
#[cfg(test)]
pub mod tests;
pub mod time;

//! Filters, trees, function tables, line costs and comparison.

pub mod active_runs;
pub mod compare;
pub mod costs;
pub mod pairing;
pub mod results;
pub mod run;
pub mod stacks;
pub mod tables;
pub mod terms;
#[cfg(test)]
mod tests;

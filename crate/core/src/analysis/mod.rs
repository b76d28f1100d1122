//! Filters, trees, tables and comparisons.

pub mod rename;
pub mod substitution;
pub mod terms;

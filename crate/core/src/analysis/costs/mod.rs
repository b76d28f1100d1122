//! How the values of several runs become one cost, and how far that can be trusted.

pub mod cost;
pub mod drift;
pub mod metrics;
pub mod noise;
pub mod sides;
pub mod statistics;
pub mod tally;
pub mod variance_model;
pub mod whole_runs;

//! How the values of several runs become one cost, and how far that can be trusted.

pub mod cost;
pub mod metrics;
pub mod noise;
pub mod sides;
pub mod tally;

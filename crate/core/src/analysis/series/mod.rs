//! A series of builds: which one changed what. `docs/trend.md` explains the method and its limits.
//!
//! ```text
//! one build's runs → BuildCosts → Series → Findings
//!                    filtered,    paired   speeds, scatter, and the
//!                    by function           changes of each curve
//! ```

pub mod build_costs;
pub mod builds;
mod catalogue;
pub mod changes;
mod creep;
mod curve;
pub mod findings;
pub mod scatter;
mod speeds;
mod steps;

//! One file a view: its query, its answer, and a free function from the one to the other.
//!
//! Costs stay numbers until [`cells`] writes them. Queries hold no state, so a step of the page's history is
//! a value, and a copy or an export is the same query asked again.

pub mod advice;
pub mod assembly;
pub mod axis;
pub mod branches;
pub mod cautions;
pub mod cells;
pub mod changes;
pub mod chart;
pub mod context;
pub mod contexts;
pub mod decimal;
pub mod flame;
pub mod functions;
pub mod gate;
pub mod graph;
pub mod heap;
pub mod inspect;
pub mod labels;
pub mod listing;
pub mod modules;
pub mod moment;
pub mod passed_over;
pub mod quality;
pub mod ranges;
mod recording;
pub mod search;
pub mod shelf;
pub mod source;
pub mod spike;
pub mod state;
pub mod summary;
#[cfg(test)]
pub mod tests;
pub mod threads;
pub mod timeline;
pub mod timeline_rows;
pub mod totals;
pub mod tree;
pub mod trend;
pub mod units;
pub mod unnamed;
pub mod window;

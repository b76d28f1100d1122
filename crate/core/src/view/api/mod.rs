//! What the front ends ask, and what they get. Every number arrives ready to show.
//!
//! Queries hold no state: each comes with the whole [`AnalysisOptions`], so a step of the page's history is a value.

mod branches;
mod export;
mod inspector;
mod options;
mod shelf;
mod summary;
mod values;
mod views;

pub use self::branches::*;
pub use self::export::*;
pub use self::inspector::*;
pub use self::options::*;
pub use self::shelf::*;
pub use self::summary::*;
pub use self::values::*;
pub use self::views::*;
pub use crate::analysis::terms::*;
pub use crate::base::problem::Kind as ProblemKind;

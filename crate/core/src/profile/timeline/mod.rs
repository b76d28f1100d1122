//! When the costs of a profile were recorded: a side table, which no sample's key depends on.
//!
//! A reader gives times on its file's own clock, in any order. They are exact until the table reaches its budget.
//! Then the tick doubles as often as it must, and the rows of one sample within one tick become one. So memory is
//! bounded, and sums over whole ticks stay exact. Ticks are counted from the clock's own zero, so the parts of a
//! file agree on them.

mod levels;
mod merging;
mod packing;
mod ranges;
mod table;
mod when;

pub use self::levels::{Levels, Snapshot};
pub use self::table::Timeline;
pub use self::when::When;

//! The frames of a flame graph that are on screen and wide enough to see, with their colours.

mod colouring;
mod framer;
mod layout;
mod palette;
mod query;

pub use self::colouring::{ColourBy, LegendEntry};
pub use self::layout::flame;
pub use self::query::{Flame, FlameFrame, FlameQuery, ThinBlock, Zoom};

//! The trend of a series of builds: the total along it, and the changes of each function.

mod answer;
mod cautions;
mod context;
mod gate;
mod plot;
mod story;
mod table;

pub use self::answer::{BuildPair, Trend, TrendChange, TrendLink, TrendPhrase, TrendQuery, TrendRow};
pub use self::context::TrendContext;
pub use self::gate::gate;
pub use self::plot::BARS;
pub use self::table::trend;

//! speedscope's own JSON: a list of frames, and for each thread its samples or its events.
//!
//! It has one unit a thread and no modules, and does not say how many samples a weight stands for.

mod order;
mod read;
mod signature;
mod steps;
mod tally;
#[cfg(test)]
mod tests;
mod weights;
mod write;

pub use self::read::read;
pub use self::signature::detect;
pub use self::write::write;

//! pprof's `profile.proto`: stacks of locations, with a value for each sample type.
//!
//! The format has no signature, and does not say whether its values were sampled or counted.

mod detect;
mod fields;
mod frames;
mod messages;
mod metrics;
mod read;
mod samples;
#[cfg(test)]
mod tests;
mod waiting;
mod wire;
mod write;

pub use self::detect::detect;
pub use self::read::read;
pub use self::write::write;

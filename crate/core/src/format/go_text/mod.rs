//! The text that Go's runtime writes in place of a protobuf: its profiles with `debug=1`, and the dump of all
//! goroutines that `debug=2` or a crash gives.
//!
//! Both hold their own names, so they need no binary. The metrics are named as in the protobuf.

pub mod dump;
mod kind;
pub mod records;
#[cfg(test)]
mod tests;

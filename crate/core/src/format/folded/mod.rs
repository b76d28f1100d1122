//! Folded stacks: `main;parse;lex 12`, one stack a line.
//!
//! The format has names and counts only: no threads or units, and no signature. A frame has a file and a line
//! only if its name spells them.

mod line;
mod read;
mod stacks;
#[cfg(test)]
mod tests;
mod two_counts;
mod write;

pub use self::read::{CUTTER, detect, read};
pub use self::write::write;

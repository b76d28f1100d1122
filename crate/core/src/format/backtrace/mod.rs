//! Backtraces printed again and again by gdb, pstack or eu-stack. Each one is a sample.
//!
//! They tell where threads were, running or waiting, but not how long passed between two looks. They
//! give no load addresses, so a frame without a name cannot be given one later.

pub mod eu_stack;
pub mod gdb;
mod line;
mod sampler;

//! What perf's three outputs have in common: events, threads and memory mappings.

mod branch_stacks;
pub mod branches;
pub mod data;
mod events;
mod mappings;
pub mod script;
mod threads;
mod unnamed;

pub use self::branch_stacks::{BranchRecord, BranchStack, BranchStacks};
pub use self::events::Events;
pub use self::mappings::{KERNEL, MappedFile, Mapping, Processes, is_jit_map};
pub use self::threads::Threads;
pub use self::unnamed::{no_stack, unnamed_function};

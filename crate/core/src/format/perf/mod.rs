//! What perf's three outputs have in common: events, threads and memory mappings.

mod branch_stacks;
pub mod branches;
mod chain_check;
pub mod data;
mod deferred;
mod events;
mod hybrid;
mod kernel;
mod mappings;
pub mod script;
mod switches;
mod threads;
mod unnamed;

pub use self::branch_stacks::{BranchRecord, BranchStack, BranchStacks};
pub use self::deferred::Deferred;
pub use self::events::{Events, real_time};
pub use self::kernel::{KERNEL_PID, Kernel};
pub use self::mappings::{MappedFile, Mapping, Processes, is_jit_map};
pub use self::switches::{Switch, Switches, samples_switches};
pub use self::threads::Threads;
pub use self::unnamed::{no_stack, unnamed_function};

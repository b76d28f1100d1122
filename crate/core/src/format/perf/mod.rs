//! What perf's three outputs have in common: events, threads and memory mappings.

mod branch_stacks;
mod events;
mod mappings;
mod threads;

pub use self::branch_stacks::{BranchRecord, BranchStack, BranchStacks};
pub use self::events::Events;
pub use self::mappings::{KERNEL, MappedFile, Mapping, Processes, is_jit_map};
pub use self::threads::Threads;
use crate::problem::Problem;
use crate::profile::{Builder, StackId};

/// Stands in for the stack of a sample that has no address, so that totals agree with perf's.
pub fn no_stack(builder: &mut Builder) -> StackId {
    let frame = builder.named_frame(b"[no stack]");
    builder.push(None, frame)
}

pub fn no_samples() -> Problem {
    Problem::new("the recording has no samples").remedy("Record for longer, while the program works.")
}

/// From the earliest sample to the latest.
#[derive(Default)]
pub struct TimeSpan(Option<(u64, u64)>);

impl TimeSpan {
    pub fn include(&mut self, time: Option<u64>) {
        let Some(time) = time else { return };
        self.0 = Some(self.0.map_or((time, time), |(first, last)| (first.min(time), last.max(time))));
    }

    pub fn nanoseconds(&self) -> Option<u64> {
        self.0.map(|(first, last)| last - first)
    }
}

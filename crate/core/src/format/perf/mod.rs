//! What perf's three outputs have in common: events, threads and memory mappings.

mod branch_stacks;
pub mod branches;
pub mod data;
mod events;
mod mappings;
pub mod script;
mod threads;

use serde::{Deserialize, Serialize};

pub use self::branch_stacks::{BranchRecord, BranchStack, BranchStacks};
pub use self::events::Events;
pub use self::mappings::{KERNEL, MappedFile, Mapping, Processes, is_jit_map};
pub use self::threads::Threads;
use crate::base::path::base_name;
use crate::profile::{Builder, Function, FunctionId, ModuleId, StackId};

/// Stands in for the stack of a sample that has no address, so that totals agree with perf's.
pub fn no_stack(builder: &mut Builder) -> StackId {
    let frame = builder.named_frame(b"[no stack]");
    builder.push(None, frame)
}

/// A function with no symbol, named by the number that perf prints for it. For a caller that is the
/// return address, one more than its frame's address.
pub fn unnamed_function(builder: &mut Builder, module: Option<ModuleId>, number: u64) -> FunctionId {
    let name = match module.map_or("", |module| base_name(&builder.profile.modules[module].path)) {
        "" => format!("{number:#x}"),
        module => format!("{module}+{number:#x}"),
    };
    let name = builder.string(&name);
    builder.function(Function { module, unresolved: true, ..Function::named(name) })
}

/// From the earliest sample to the latest.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct TimeSpan(Option<(u64, u64)>);

impl TimeSpan {
    pub fn include(&mut self, time: Option<u64>) {
        let Some(time) = time else { return };
        self.0 = Some(self.0.map_or((time, time), |(first, last)| (first.min(time), last.max(time))));
    }

    pub fn extend(&mut self, other: &Self) {
        self.include(other.0.map(|(first, _)| first));
        self.include(other.0.map(|(_, last)| last));
    }

    pub fn nanoseconds(&self) -> Option<u64> {
        self.0.map(|(first, last)| last - first)
    }
}

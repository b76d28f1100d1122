//! The model that every format is read into: columns of integers with typed ids.

mod add;
mod branches;
mod breakdown;
mod builder;
mod column;
mod costs;
mod metric;
mod module;
mod strings;
mod tree;
mod trim;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

pub use self::add::{ProfileCopier, Sum, counterpart};
pub use self::branches::{BranchTrace, Counts, Location, LocationId, Span, SpanCounts};
pub use self::breakdown::{Breakdown, Position, Rows};
pub use self::builder::Builder;
pub(crate) use self::column::id;
pub use self::column::{Column, Id, Lookup};
pub use self::costs::{Bounds, Costs};
pub use self::metric::{Certainty, Metric, decimal_text};
pub use self::module::{Address, FileOffset, Module, Symbols, VirtualAddress};
pub use self::strings::{StringId, StringLookup, Strings};
pub use self::tree::{Node, Tree};
pub use self::trim::Trim;
use crate::base::problem::{Problem, Result};

id!(ModuleId);
id!(FunctionId);
id!(FrameId);
id!(StackId);
id!(ContextId);
id!(SampleId);
id!(CallId);

/// One recording, or a sum of several. Only a [`Builder`] makes one.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Profile {
    pub header: Header,
    /// Never empty in a profile that was read.
    pub metrics: Vec<Metric>,
    pub default_metric: usize,
    pub strings: Strings,
    pub modules: Column<ModuleId, Module>,
    pub functions: Column<FunctionId, Function>,
    pub frames: Column<FrameId, Frame>,
    /// Roots are the outermost callers.
    pub stacks: Tree<StackId, FrameId>,
    pub contexts: Column<ContextId, Context>,
    /// No two are equal.
    pub samples: Column<SampleId, Sample>,
    /// Self costs. In each metric they stay within [`Bounds`].
    pub costs: Costs<SampleId>,
    /// Shorter than `samples` where the rest have none. Each adds up to its sample's costs.
    pub breakdowns: Column<SampleId, Breakdown>,
    /// Measured call edges. A profile that has them has stacks of depth one only.
    pub calls: Column<CallId, Call>,
    /// 0 where the file does not count calls.
    pub call_counts: Column<CallId, u64>,
    /// The callee's inclusive cost in those calls.
    pub call_costs: Costs<CallId>,
    pub trace: BranchTrace,
    /// Still to be applied: resolving does so, and clears them.
    pub trims: Vec<Trim>,
    /// What was skipped, guessed or cut short.
    pub notices: Vec<Problem>,
}

/// What a file says about itself.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Header {
    /// The name of its row in the table of formats.
    pub format: String,
    pub command: Option<String>,
    /// Free text: Valgrind's `desc:` lines, pprof's comments.
    pub descriptions: Vec<String>,
    /// The time between two samples.
    pub period_nanoseconds: Option<u64>,
    pub duration_nanoseconds: Option<u64>,
    pub lost_samples: u64,
    /// Threads were sampled while they slept too, so waiting can be told from working.
    pub wall_clock: bool,
    /// Its stacks were unwound while it was read, so it must be read again when its binaries change.
    pub unwinds: bool,
    /// By path, the checksums of source files as they were compiled, where the binaries have them.
    pub source_md5s: BTreeMap<String, [u8; 16]>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Function {
    /// As the profile holds it, or whole and demangled if it came from a binary.
    pub name: StringId,
    /// The mangled name, where a binary or the profile gave one beside `name`.
    pub linkage_name: StringId,
    /// Where it is defined. This only tells namesakes apart.
    pub file: StringId,
    pub module: Option<ModuleId>,
    /// It has no symbol, and its name is made from its address.
    pub unresolved: bool,
    /// Callgrind counts the calls of a function at each depth of recursion apart, from 1. Where any
    /// function of a profile has a higher level, those of level 1 never run inside themselves.
    pub recursion_level: u32,
}

impl Function {
    pub fn named(name: StringId) -> Self {
        Self {
            name,
            linkage_name: StringId::EMPTY,
            file: StringId::EMPTY,
            module: None,
            unresolved: false,
            recursion_level: 1,
        }
    }
}

/// A place in a function.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Frame {
    pub function: FunctionId,
    /// The file that `line` is in.
    pub file: StringId,
    /// 0 where none is known.
    pub line: u32,
    /// In the function's module, and ready to look up: a return address is already less one.
    /// The frames inlined at an address share it.
    pub address: Option<Address>,
    /// The compiler put this function's code inside the frame that calls it.
    pub inlined: bool,
}

impl Frame {
    pub fn of(function: FunctionId) -> Self {
        Self { function, file: StringId::EMPTY, line: 0, address: None, inlined: false }
    }
}

/// Where a sample was taken, apart from its stack.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Context {
    /// The thread's label, `NAME (ID)`.
    pub thread: StringId,
    /// Keys and values, sorted by their text.
    pub labels: Vec<(StringId, StringId)>,
}

impl ContextId {
    /// No thread and no labels. Every profile has it.
    pub const NONE: Self = Self(std::num::NonZeroU32::MIN);
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Sample {
    pub stack: StackId,
    pub context: ContextId,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Call {
    pub site: FrameId,
    pub callee: FunctionId,
    pub context: ContextId,
}

impl Profile {
    pub fn total(&self, metric: usize) -> i64 {
        self.costs.of(metric).values().iter().sum()
    }

    pub fn metric_named(&self, name: &str) -> Option<usize> {
        self.metrics.iter().position(|metric| metric.name == name)
    }

    /// Whether it has call edges in place of stacks, so that any tree of it is an estimate.
    pub fn is_call_graph(&self) -> bool {
        !self.calls.is_empty()
    }

    pub fn has_stacks(&self) -> bool {
        self.stacks.values().iter().any(|node| node.parent.is_some())
    }

    pub fn name(&self, frame: FrameId) -> &str {
        &self.strings[self.functions[self.frames[frame].function].name]
    }

    /// Empty for a function of no known module.
    pub fn module_path(&self, function: FunctionId) -> &str {
        self.functions[function].module.map_or("", |module| &self.modules[module].path)
    }

    /// The innermost frame of `sample`.
    pub fn leaf(&self, sample: SampleId) -> FrameId {
        self.stacks[self.samples[sample].stack].item
    }

    pub fn breakdown(&self, sample: SampleId) -> Option<&Breakdown> {
        self.breakdowns.get(sample).filter(|breakdown| !breakdown.is_empty())
    }

    /// Calls `each` with the costs of `sample` at every position in its leaf's file, whether they lie
    /// in a breakdown or on the leaf itself. A position may repeat.
    pub fn for_each_position(
        &self,
        sample: SampleId,
        mut each: impl FnMut(Position, &[i64]) -> Result<()>,
    ) -> Result<()> {
        match self.breakdown(sample) {
            Some(breakdown) => breakdown.for_each(self.metrics.len(), each),
            None => {
                let position = Position { line: self.frames[self.leaf(sample)].line, address: None };
                each(position, &self.costs.row(sample).collect::<Vec<_>>())
            }
        }
    }
}

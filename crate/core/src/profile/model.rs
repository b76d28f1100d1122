//! A whole profile: its header and its tables.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{
    BranchTrace, Breakdown, Call, CallId, Column, Context, ContextId, Costs, Frame, FrameId, Function,
    FunctionId, Metric, Module, ModuleId, Position, Sample, SampleId, StackId, Strings, Tree, Trim,
};
use crate::base::problem::{Problem, Result};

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

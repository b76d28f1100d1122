//! A whole profile: its header and its tables.

use std::collections::BTreeMap;
use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::strings::StringId;
use super::{
    BranchTrace, Breakdown, Call, CallId, Column, Context, ContextId, Costs, Frame, FrameId, Function,
    FunctionId, Metric, Module, ModuleId, Position, Quality, Sample, SampleId, StackId, Strings, Timeline,
    Tree, Trim, UnstatedLimit, Variances, VirtualAddress,
};
use crate::base::names::PlacedName;
use crate::base::problem::{Problem, Result};

/// One recording, or a sum of several. Only a [`Builder`](super::Builder) makes one.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Profile {
    /// What the file says about the recording as a whole.
    pub header: Header,
    /// What the profile measures. A profile that was read has at least one metric.
    pub metrics: Vec<Metric>,
    /// The index in `metrics` of the one to show when the user has chosen none.
    pub default_metric: usize,
    /// The text of every name, source path and label, each once.
    pub strings: Strings,
    /// The executables and libraries of the process. Some may have no frames.
    pub modules: Column<ModuleId, Module>,
    /// The distinct functions that frames and calls refer to.
    pub functions: Column<FunctionId, Function>,
    /// The distinct places in functions, of which stacks are made.
    pub frames: Column<FrameId, Frame>,
    /// The call stacks, as a tree whose roots are the outermost callers.
    pub stacks: Tree<StackId, FrameId>,
    /// The distinct pairs of thread and labels. The first is [`ContextId::NONE`].
    pub contexts: Column<ContextId, Context>,
    /// The pairs of stack and context that have costs. No two are equal.
    pub samples: Column<SampleId, Sample>,
    /// The self costs of the samples. In each metric they stay within [`Bounds`](super::Bounds).
    pub costs: Costs<SampleId>,
    /// How far those costs would differ by chance, where the reader knows. [`Weights`](super::Weights) reads them.
    pub variances: Variances,
    /// The costs of samples by line, each adding up to its sample's costs. The column is shorter than
    /// `samples` where the rest have none.
    pub breakdowns: Column<SampleId, Breakdown>,
    /// When those costs were recorded, if the file says and times were asked for.
    pub timeline: Timeline,
    /// Measured call edges. A profile that has them has stacks of depth one only.
    pub calls: Column<CallId, Call>,
    /// How often each call was made, or 0 where the file does not count calls.
    pub call_counts: Column<CallId, u64>,
    /// The callee's inclusive cost in each of `calls`.
    pub call_costs: Costs<CallId>,
    /// The total of each function, in the metric whose totals are [`Totals::Stated`](super::Totals). The column is
    /// shorter than `functions` where the rest have 0.
    pub stated_totals: Column<FunctionId, i64>,
    /// The processor's records of taken branches, if the file has any.
    pub trace: BranchTrace,
    /// The frames that are still to be removed. Resolving removes them, and clears this list.
    pub trims: Vec<Trim>,
    /// What was skipped, guessed or cut short.
    pub notices: Vec<Problem>,
}

/// What a file says about itself.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Header {
    /// The name of the file's format, as the table of formats has it.
    pub format: String,
    /// The command line of the profiled program, where the file records it.
    pub command: Option<String>,
    /// Free text: Valgrind's `desc:` lines, pprof's comments.
    pub descriptions: Vec<String>,
    /// The time between two samples.
    pub period_nanoseconds: Option<u64>,
    /// How long the recording lasted. In a sum the durations of the terms are added up.
    pub duration_nanoseconds: Option<u64>,
    /// How many samples the profiler says it dropped. They are in no cost.
    pub lost_samples: u64,
    /// How many of the recorded samples mislead, and how.
    pub quality: Quality,
    /// Where the kernel lay while it was recorded, if the file says.
    pub kernel_anchor: Option<KernelAnchor>,
    /// Whether threads were sampled while they slept too, so that waiting can be told from working.
    pub wall_clock: bool,
    /// Whether the stacks were unwound while the file was read, so that it must be read again when its
    /// binaries change.
    pub unwinds: bool,
    /// The addresses that hold all of the program's code, if the file names no program and has only that one's own
    /// addresses. Resolving finds the program by them, and clears this.
    pub program_code: Option<Range<u64>>,
    /// The checksums of source files as they were compiled, by path, where the binaries have them.
    pub source_md5s: BTreeMap<String, [u8; 16]>,
}

/// One symbol of the kernel with the address that it had, by which a file from another boot can be moved.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct KernelAnchor {
    /// The symbol's name, such as `_text`.
    pub symbol: String,
    /// The symbol's address during the recording.
    pub address: VirtualAddress,
}

impl Profile {
    /// Counts the stacks that were cut at `limit`. `metric` must count samples. One stack that is deeper
    /// than a cut one can be shows that the limit was another, and then none counts as cut.
    pub fn count_cut_stacks(&mut self, metric: usize, limit: &UnstatedLimit) {
        // Some profilers count inlined frames toward their limit, and then expand the last frame past it.
        let mut depths = Column::<StackId, (u32, u32)>::default();
        for node in self.stacks.values() {
            let (all, real) = node.parent.map_or((0, 0), |parent| depths[parent]);
            let real = real + u32::from(!self.frames[node.item].inlined);
            if real > *limit.depths.end() {
                return;
            }
            depths.push((all + 1, real));
        }
        let mut all = 0u64;
        let mut at_limit = 0u64;
        for (sample, count) in self.samples.values().iter().zip(self.costs.values(metric)) {
            all = all.saturating_add(count.unsigned_abs());
            if depths[sample.stack].0 >= *limit.depths.start() {
                at_limit = at_limit.saturating_add(count.unsigned_abs());
            }
        }
        self.header.quality.samples = all;
        self.header
            .quality
            .add_cut_stacks(at_limit, limit.frames, limit.remedy);
    }

    /// The sum of all self costs in the metric with this index.
    pub fn total(&self, metric: usize) -> i64 {
        self.costs.values(metric).sum()
    }

    /// The index of the metric that has exactly this name.
    pub fn metric_named(&self, name: &str) -> Option<usize> {
        self.metrics.iter().position(|metric| metric.name == name)
    }

    /// Whether its period is no setting but the median of measured intervals, which varies from run to run.
    pub fn has_measured_period(&self) -> bool {
        self.metrics.iter().any(Metric::is_measured_time)
    }

    /// Whether samples that are `period` nanoseconds apart are worth the same as this profile's.
    pub fn is_sampled_every(&self, period: u64) -> bool {
        let one_in = if self.has_measured_period() { 5 } else { 100 };
        (self.header.period_nanoseconds).is_some_and(|own| own.abs_diff(period) <= own.min(period) / one_in)
    }

    /// Whether the profile has call edges in place of stacks, so that any tree of it is an estimate.
    pub fn is_call_graph(&self) -> bool {
        !self.calls.is_empty() || !self.stated_totals.is_empty()
    }

    /// Whether any stack is more than one frame deep.
    pub fn has_stacks(&self) -> bool {
        self.stacks.values().iter().any(|node| node.parent.is_some())
    }

    /// The name of the function that `frame` is in, as the profile holds it.
    pub fn name(&self, frame: FrameId) -> &str {
        &self.strings[self.functions[self.frames[frame].function].name]
    }

    /// The parts of the name of `frame`, if that name stands for the frame's line and not for a whole function.
    pub fn placed_name(&self, frame: FrameId) -> Option<PlacedName<'_>> {
        let Frame { file, line, .. } = self.frames[frame];
        if file == StringId::EMPTY {
            return None;
        }
        let placed = PlacedName::parse(self.name(frame)).filter(|placed| placed.line == line)?;
        Some(PlacedName {
            file: &self.strings[file],
            ..placed
        })
    }

    /// The path of the module that holds `function`; empty if no module is known.
    pub fn module_path(&self, function: FunctionId) -> &str {
        self.functions[function]
            .module
            .map_or("", |module| &self.modules[module].path)
    }

    /// The innermost frame of `sample`.
    pub fn leaf(&self, sample: SampleId) -> FrameId {
        self.stacks[self.samples[sample].stack].item
    }

    /// The file of a frame's line; with no line, that of its function.
    pub fn file_of(&self, frame: &Frame) -> StringId {
        if frame.file == StringId::EMPTY {
            self.functions[frame.function].file
        } else {
            frame.file
        }
    }

    /// The costs of `sample` by line, or `None` if they all lie on its leaf.
    pub fn breakdown(&self, sample: SampleId) -> Option<&Breakdown> {
        self.breakdowns
            .get(sample)
            .filter(|breakdown| !breakdown.is_empty())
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
                let position = Position {
                    line: self.frames[self.leaf(sample)].line,
                    address: None,
                };
                each(position, &self.costs.row(sample).collect::<Vec<_>>())
            }
        }
    }
}

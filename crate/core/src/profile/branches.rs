//! The counts of a branch trace: the branches that were taken, and the straight runs between them.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Address, Certainty, Column, FrameId, Lookup, Metric, ModuleId, id};
use crate::base::problem::{Problem, Result};

id!(
    /// Identifies a row of [`BranchTrace::locations`].
    LocationId
);
id!(
    /// Identifies a row of a [`SpanCounts`].
    SpanId
);

/// The branch records of a profile, added up. It is empty in a profile that has none, and in a difference.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct BranchTrace {
    /// Every distinct address that a span refers to.
    pub locations: Column<LocationId, Location>,
    /// The taken branches, each a span from the branch instruction to its target.
    pub branches: SpanCounts,
    /// The straight runs, each a span from the first instruction that ran to the last, both included.
    pub ranges: SpanCounts,
}

/// An address in a branch trace, and what is known of the code there.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Location {
    /// The trace's own address or, once there is a `frame`, the binary's.
    pub address: u64,
    /// The module and the address in it, where a mapping or a binary tells them.
    pub place: Option<(ModuleId, Address)>,
    /// The frame of the function that holds the instruction, if a binary has an instruction here.
    pub frame: Option<FrameId>,
    /// Whether the instruction calls or returns. This is known only where there is a `frame`.
    pub is_call_or_return: bool,
}

/// The two ends of a taken branch or of a straight run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Span {
    /// The branch instruction, or the first instruction of the run.
    pub from: LocationId,
    /// The branch's target, or the last instruction of the run.
    pub to: LocationId,
    /// Where the sample's call stack ended, if it had one. LLVM's profile leaves some samples out by this.
    pub leaf: Option<LocationId>,
}

/// A table of distinct spans, each with its counts.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct SpanCounts {
    keys: Column<SpanId, Span>,
    counts: Column<SpanId, Counts>,
}

/// What the records of one span add up to.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Counts {
    /// How many records there were.
    pub count: i64,
    /// How many of the records the processor marked as mispredicted.
    pub mispredicted: i64,
    /// The processor cycles since the branch before, added up over the `timed` records.
    pub cycles: i64,
    /// How many of the records had a count of cycles.
    pub timed: i64,
}

impl Counts {
    /// Adds `other` field by field. An overflow is an error, and changes nothing.
    pub fn add(&mut self, other: Self) -> Result<()> {
        let sum = |ours: i64, theirs: i64| ours.checked_add(theirs).ok_or_else(Problem::overflow);
        *self = Self {
            count: sum(self.count, other.count)?,
            mispredicted: sum(self.mispredicted, other.mispredicted)?,
            cycles: sum(self.cycles, other.cycles)?,
            timed: sum(self.timed, other.timed)?,
        };
        Ok(())
    }

    /// The mean of the cycles over the timed records, or `None` if none was timed.
    pub fn mean_cycles(self) -> Option<f64> {
        (self.timed > 0).then(|| self.cycles as f64 / self.timed as f64)
    }
}

impl SpanCounts {
    /// Every span with its counts, in the order in which they were first added.
    pub fn iter(&self) -> impl Iterator<Item = (Span, Counts)> {
        self.keys
            .values()
            .iter()
            .copied()
            .zip(self.counts.values().iter().copied())
    }

    /// The counts added up under the key that `key` gives each span. A span with no key is left out.
    pub fn grouped<K: Ord>(&self, mut key: impl FnMut(Span) -> Option<K>) -> Result<BTreeMap<K, Counts>> {
        let mut groups = BTreeMap::<K, Counts>::new();
        for (span, counts) in self.iter() {
            if let Some(key) = key(span) {
                groups.entry(key).or_default().add(counts)?;
            }
        }
        Ok(groups)
    }

    /// The counts of all spans added up.
    pub fn total(&self) -> Result<Counts> {
        Ok(self.grouped(|_| Some(()))?.remove(&()).unwrap_or_default())
    }

    /// Adds `counts` to the row of `span`. `lookup` must have seen every row of this table.
    #[inline]
    pub(super) fn add(&mut self, lookup: &mut Lookup<SpanId>, span: Span, counts: Counts) -> Result<()> {
        self.counts.reach(lookup.intern(&mut self.keys, span)).add(counts)
    }
}

impl BranchTrace {
    /// The metrics that a trace measures. The first, instructions, can be counted only with a binary.
    pub fn metrics() -> [Metric; 3] {
        // The records of one sample are not independent, so their number says little about noise.
        ["instructions", "branches", "mispredicted"]
            .map(|name| Metric::new(name, "count", Certainty::Unknown))
    }

    /// Whether the trace has no taken branch.
    pub fn is_empty(&self) -> bool {
        self.branches.keys.is_empty()
    }

    /// How often each branch instruction of `module` was taken, by its address in the binary.
    pub fn taken(&self, module: ModuleId) -> Result<BTreeMap<u64, Counts>> {
        self.branches.grouped(|branch| {
            let from = self.locations[branch.from];
            (from.frame.is_some() && from.module() == Some(module)).then_some(from.address)
        })
    }
}

impl Location {
    /// The module that the address lies in, if a mapping or a binary tells it.
    pub fn module(&self) -> Option<ModuleId> {
        self.place.map(|(module, _)| module)
    }
}

impl Span {
    /// The span with each location replaced by the one that `new` gives for it.
    pub fn map(self, mut new: impl FnMut(LocationId) -> LocationId) -> Self {
        Self {
            from: new(self.from),
            to: new(self.to),
            leaf: self.leaf.map(new),
        }
    }
}

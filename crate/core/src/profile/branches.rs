//! The counts of a branch trace: the branches that were taken, and the straight runs between them.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Address, Certainty, Column, FrameId, Lookup, Metric, ModuleId, id};
use crate::base::problem::{Problem, Result};

id!(LocationId);
id!(SpanId);

/// Empty in a profile without branch records, and in a difference.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct BranchTrace {
    pub locations: Column<LocationId, Location>,
    /// From the branch instruction to its target.
    pub branches: SpanCounts,
    /// From the first instruction that ran to the last, both included.
    pub ranges: SpanCounts,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Location {
    /// The trace's own address or, once there is a `frame`, the binary's.
    pub address: u64,
    /// Where a mapping or a binary puts it.
    pub place: Option<(ModuleId, Address)>,
    /// If a binary has an instruction here: the frame of the function that holds it.
    pub frame: Option<FrameId>,
    /// Known only with a `frame`.
    pub is_call_or_return: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Span {
    pub from: LocationId,
    pub to: LocationId,
    /// Where the sample's call stack ended, if it had one. LLVM's profile leaves some samples out by this.
    pub leaf: Option<LocationId>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct SpanCounts {
    keys: Column<SpanId, Span>,
    counts: Column<SpanId, Counts>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Counts {
    pub count: i64,
    pub mispredicted: i64,
    /// Since the branch before, added up over the `timed` records that have any.
    pub cycles: i64,
    pub timed: i64,
}

impl Counts {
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

    pub fn mean_cycles(self) -> Option<f64> {
        (self.timed > 0).then(|| self.cycles as f64 / self.timed as f64)
    }
}

impl SpanCounts {
    pub fn iter(&self) -> impl Iterator<Item = (Span, Counts)> {
        self.keys.values().iter().copied().zip(self.counts.values().iter().copied())
    }

    /// The counts under each key that `key` gives.
    pub fn grouped<K: Ord>(&self, mut key: impl FnMut(Span) -> Option<K>) -> Result<BTreeMap<K, Counts>> {
        let mut groups = BTreeMap::<K, Counts>::new();
        for (span, counts) in self.iter() {
            if let Some(key) = key(span) {
                groups.entry(key).or_default().add(counts)?;
            }
        }
        Ok(groups)
    }

    pub fn total(&self) -> Result<Counts> {
        Ok(self.grouped(|_| Some(()))?.remove(&()).unwrap_or_default())
    }

    #[inline]
    pub(super) fn add(&mut self, lookup: &mut Lookup<SpanId>, span: Span, counts: Counts) -> Result<()> {
        self.counts.reach(lookup.intern(&mut self.keys, span)).add(counts)
    }
}

impl BranchTrace {
    /// What a trace measures. The first takes a binary.
    pub fn metrics() -> [Metric; 3] {
        // The records of one sample are not independent, so their number says little about noise.
        ["instructions", "branches", "mispredicted"]
            .map(|name| Metric::new(name, "count", Certainty::Unknown))
    }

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
    pub fn module(&self) -> Option<ModuleId> {
        self.place.map(|(module, _)| module)
    }
}

impl Span {
    pub fn map(self, mut new: impl FnMut(LocationId) -> LocationId) -> Self {
        Self { from: new(self.from), to: new(self.to), leaf: self.leaf.map(new) }
    }
}

//! Counts the branches of each sample's branch stack, and the ranges between them.

use hashbrown::HashMap;

use crate::base::problem::{Problem, Result};
use crate::profile::{Address, Builder, Counts, Location, LocationId, ModuleId, Span};

/// One branch, as the processor recorded it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct BranchRecord {
    pub from: u64,
    pub to: u64,
    pub mispredicted: bool,
    /// Some processors record branches that were not taken too.
    pub is_taken: bool,
    /// The cycles since the record before, or 0 where the processor does not count them.
    pub cycles: u32,
}

/// The last branches that the processor took before one sample.
pub struct BranchStack<'a> {
    pub pid: i32,
    /// The branches, newest first.
    pub records: &'a [BranchRecord],
    pub leaf: Option<u64>,
    pub repeats: i64,
    /// No taken branch was filtered out, so the code between two records ran straight through.
    pub is_complete: bool,
}

/// Adds branch stacks to a profile's trace, and remembers the location of each address.
#[derive(Default)]
pub struct BranchStacks {
    locations: HashMap<(i32, u64), LocationId>,
}

impl BranchStacks {
    /// Forgets the locations of addresses. It must be called when an address may have changed its meaning.
    pub fn forget_addresses(&mut self) {
        if !self.locations.is_empty() {
            self.locations = HashMap::new();
        }
    }

    pub fn add(
        &mut self,
        builder: &mut Builder,
        stack: &BranchStack,
        mut locate: impl FnMut(&mut Builder, u64) -> Option<(ModuleId, Address)>,
    ) -> Result<()> {
        let mut location = |builder: &mut Builder, address: u64| {
            *self.locations.entry((stack.pid, address)).or_insert_with(|| {
                let place = locate(builder, address);
                builder.location(Location {
                    address,
                    place,
                    frame: None,
                    is_call_or_return: false,
                })
            })
        };
        let leaf = stack.leaf.map(|leaf| location(builder, leaf));
        let mut newer: Option<(u64, LocationId, Counts)> = None;
        for record in stack.records {
            if !record.is_taken {
                // The range runs on through it, and so took its cycles too.
                if let Some((_, _, Counts { cycles, .. })) = &mut newer {
                    *cycles = cycles.saturating_add(stack.repeats.saturating_mul(record.cycles.into()));
                }
                continue;
            }
            let from = location(builder, record.from);
            let to = location(builder, record.to);
            let counts = Counts {
                count: stack.repeats,
                mispredicted: if record.mispredicted { stack.repeats } else { 0 },
                cycles: stack
                    .repeats
                    .checked_mul(record.cycles.into())
                    .ok_or_else(Problem::overflow)?,
                timed: if record.cycles > 0 { stack.repeats } else { 0 },
            };
            builder.add_branch(Span { from, to, leaf }, counts)?;
            if let Some((end_address, end, counts)) = newer.replace((record.from, from, counts))
                && stack.is_complete
                && record.to <= end_address
            {
                builder.add_range(
                    Span {
                        from: to,
                        to: end,
                        leaf,
                    },
                    Counts {
                        mispredicted: 0,
                        ..counts
                    },
                )?;
            }
        }
        Ok(())
    }
}

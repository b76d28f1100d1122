//! The instructions at some addresses of a binary, and how often ranges of a branch trace ran them.

use std::ops::Range;

use super::{Binary, Flow, Instruction};
use crate::base::interval_map::IntervalMap;

/// Some of a binary's instructions, numbered so that a straight run is a range of indexes.
pub struct Listing {
    /// The instructions that were kept, in rising order of address.
    pub instructions: Vec<Instruction>,
    /// For each instruction, how many of those before it never go on to the next.
    barriers: Vec<u32>,
}

impl Listing {
    /// Lists the instructions of `binary` that start in `wanted`, and no others, as a large program has
    /// tens of millions.
    pub fn of(binary: &Binary, wanted: impl IntoIterator<Item = Range<u64>>) -> Self {
        let wanted = IntervalMap::new(&wanted.into_iter().map(|range| (range, ())).collect::<Vec<_>>());
        let mut wanted = wanted.ranges().peekable();
        let instructions = binary.all_instructions().map_while(|instruction| {
            while wanted
                .next_if(|range| range.end <= instruction.address.0)
                .is_some()
            {}
            Some(
                wanted
                    .peek()?
                    .contains(&instruction.address.0)
                    .then_some(instruction),
            )
        });
        let instructions: Vec<_> = instructions
            .flatten()
            .filter(|instruction| instruction.flow != Flow::Invalid)
            .collect();
        let mut barriers = Vec::with_capacity(instructions.len());
        let mut count = 0;
        for instruction in &instructions {
            barriers.push(count);
            count += u32::from(is_barrier(instruction));
        }
        Self {
            instructions,
            barriers,
        }
    }

    /// The index of the instruction that starts at `address`.
    pub fn index(&self, address: u64) -> Option<usize> {
        self.instructions
            .binary_search_by_key(&address, |instruction| instruction.address.0)
            .ok()
    }

    /// Whether the processor can have run from `first` to `last` with no branch taken. Where it cannot,
    /// records were lost in between.
    pub fn runs_straight(&self, first: usize, last: usize) -> bool {
        first <= last && self.barriers[first] == self.barriers[last]
    }

    /// For each instruction, the sum of the counts of the `(first, last, count)` that cover it.
    pub fn executions(&self, ranges: impl IntoIterator<Item = (usize, usize, i64)>) -> Vec<i128> {
        let mut changes = vec![0i128; self.instructions.len() + 1];
        for (first, last, count) in ranges {
            changes[first] += i128::from(count);
            changes[last + 1] -= i128::from(count);
        }
        changes.pop();
        let mut running = 0;
        for change in &mut changes {
            running += *change;
            *change = running;
        }
        changes
    }
}

/// Whether a straight run cannot go past `instruction`. llvm-profgen lets a range pass an indirect jump, and our
/// counts are to equal its.
fn is_barrier(instruction: &Instruction) -> bool {
    instruction.is_call() || matches!(instruction.flow, Flow::Jump | Flow::Return)
}

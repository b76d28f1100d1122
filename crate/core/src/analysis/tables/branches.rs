//! The branches, ranges and loops in the traces of one side, added up over its runs.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use crate::analysis::pairing::function_index::{FunctionIndex, PairedId};
use crate::analysis::terms::Side;
use crate::base::problem::Result;
use crate::profile::{BranchTrace, Counts, FrameId, Location, SpanCounts};

/// Without a binary, a branch that goes back further is taken for a call or a return.
const LONGEST_BARE_LOOP: u64 = 64 << 10;

/// One end of a branch or a range.
#[derive(Clone, Copy)]
pub struct End {
    pub address: u64,
    /// The function that holds it, and its frame in the run with that index.
    pub code: Option<(PairedId, usize, FrameId)>,
}

#[derive(Clone, Copy)]
pub struct Row {
    pub from: End,
    pub to: End,
    pub counts: Counts,
    is_loop: bool,
}

/// Each list has its most frequent row first.
pub struct Lists {
    pub branches: Vec<Row>,
    pub ranges: Vec<Row>,
    pub loops: Vec<Row>,
    pub branch_total: i64,
    pub range_total: i64,
}

impl Lists {
    pub fn of(catalog: &FunctionIndex, side: Side) -> Result<Self> {
        let (branches, branch_total) = rows(catalog, side, |trace| &trace.branches)?;
        let (ranges, range_total) = rows(catalog, side, |trace| &trace.ranges)?;
        let loops = branches.iter().filter(|row| row.is_loop).copied().collect();
        Ok(Self { branches, ranges, loops, branch_total, range_total })
    }
}

fn rows(
    catalog: &FunctionIndex,
    side: Side,
    spans: fn(&BranchTrace) -> &SpanCounts,
) -> Result<(Vec<Row>, i64)> {
    let (mut rows, mut total) = (BTreeMap::new(), Counts::default());
    for (index, run) in catalog.runs.iter().enumerate().filter(|(_, run)| run.side == side) {
        let (profile, trace) = (&run.profile, &run.profile.trace);
        let end = |location: &Location| End {
            address: location.address,
            code: location
                .frame
                .map(|frame| (catalog.entry_of[index][profile.frames[frame].function], index, frame)),
        };
        for (span, counts) in spans(trace).iter() {
            let (source, target) = (&trace.locations[span.from], &trace.locations[span.to]);
            let (from, to) = (end(source), end(target));
            let entry = |end: End| end.code.map(|(entry, ..)| entry);
            let is_near =
                |distance: u64| match entry(from).filter(|&entry| !catalog.entries[entry].unresolved) {
                    Some(function) => entry(to) == Some(function),
                    None => distance <= LONGEST_BARE_LOOP && source.module() == target.module(),
                };
            let is_loop =
                !source.is_call_or_return && from.address.checked_sub(to.address).is_some_and(is_near);
            // Two binaries can have one address, but not one function there.
            let row = rows.entry((from.address, to.address, entry(from), entry(to)));
            row.or_insert(Row { from, to, counts: Counts::default(), is_loop }).counts.add(counts)?;
            total.add(counts)?;
        }
    }
    let mut rows: Vec<_> = rows.into_values().collect();
    rows.sort_by_key(|row| Reverse(row.counts.count));
    Ok((rows, total.count))
}

//! The branches, ranges and loops in the traces of one side, added up over its runs.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use crate::analysis::pairing::function_index::{FunctionIndex, PairedId};
use crate::analysis::pairing::search::{Matcher, Search};
use crate::base::problem::Result;
use crate::profile::{BranchTrace, Column, Counts, FrameId, Location, SpanCounts};
use crate::workspace::Side;

/// Without a binary, a branch that goes back further is taken for a call or a return.
const LONGEST_BARE_LOOP: u64 = 64 << 10;

/// Which rows to list, and in what order.
#[derive(Clone, PartialEq)]
pub struct BranchOptions {
    pub side: Side,
    /// Orders branches and loops by their mispredictions, and not by how often they were taken.
    pub mispredicted_first: bool,
    /// Makes one branch of all that start at one instruction.
    pub adds_targets: bool,
    /// Keeps the rows that have a matching function or address at either end.
    pub search: Search,
}

/// One end of a branch or a range.
#[derive(Clone, Copy)]
pub struct End {
    pub address: u64,
    pub code: Option<Code>,
}

/// The code at an address.
#[derive(Clone, Copy)]
pub struct Code {
    pub function: PairedId,
    /// The index of the run that `frame` is of.
    pub run: usize,
    pub frame: FrameId,
}

/// A branch or a range, with its counts.
#[derive(Clone, Copy)]
pub struct BranchCounts {
    pub from: End,
    pub to: End,
    pub counts: Counts,
    /// The number of targets that the row adds up. `to` is the most frequent of them.
    pub targets: u32,
    is_loop: bool,
}

/// The three lists of a trace. Each has its heaviest row first.
pub struct BranchLists {
    pub branches: Vec<BranchCounts>,
    pub ranges: Vec<BranchCounts>,
    /// The branches that go backward within a function.
    pub loops: Vec<BranchCounts>,
    pub branch_total: i64,
    pub range_total: i64,
}

impl BranchLists {
    pub fn new(functions: &FunctionIndex, options: &BranchOptions) -> Result<Self> {
        let (mut branches, branch_total) = rows(functions, options.side, |trace| &trace.branches)?;
        let (mut ranges, range_total) = rows(functions, options.side, |trace| &trace.ranges)?;
        if !options.search.text.is_empty() {
            let matcher = Matcher::new(&options.search)?;
            let matches = matcher.functions(functions)?;
            branches = matching(branches, &matcher, &matches)?;
            ranges = matching(ranges, &matcher, &matches)?;
        }
        let mut loops: Vec<_> = branches.iter().filter(|row| row.is_loop).copied().collect();
        if options.adds_targets {
            branches = by_instruction(&branches)?;
        }
        if options.mispredicted_first {
            for list in [&mut branches, &mut loops] {
                list.sort_by_key(|row| Reverse(row.counts.mispredicted));
            }
        }
        Ok(Self {
            branches,
            ranges,
            loops,
            branch_total,
            range_total,
        })
    }
}

impl End {
    fn function(self) -> Option<PairedId> {
        self.code.map(|code| code.function)
    }
}

/// Those of `rows` that have at either end an address that `matcher` finds, or one of the functions that `matches`.
fn matching(
    rows: Vec<BranchCounts>,
    matcher: &Matcher,
    matches: &Column<PairedId, bool>,
) -> Result<Vec<BranchCounts>> {
    let is_match = |end: End| -> Result<bool> {
        Ok(end.function().is_some_and(|it| matches[it])
            || matcher.is_match(&format!("{:#x}", end.address))?)
    };
    let mut found = Vec::new();
    for row in rows {
        if is_match(row.from)? || is_match(row.to)? {
            found.push(row);
        }
    }
    Ok(found)
}

/// One row for each instruction that `branches` start at. Both lists have their most frequent row first.
fn by_instruction(branches: &[BranchCounts]) -> Result<Vec<BranchCounts>> {
    let mut rows = BTreeMap::<_, BranchCounts>::new();
    for branch in branches {
        match rows.entry((branch.from.address, branch.from.function())) {
            Entry::Vacant(entry) => _ = entry.insert(*branch),
            Entry::Occupied(mut entry) => {
                entry.get_mut().counts.add(branch.counts)?;
                entry.get_mut().targets += 1;
            }
        }
    }
    let mut rows: Vec<_> = rows.into_values().collect();
    rows.sort_by_key(|row| Reverse(row.counts.count));
    Ok(rows)
}

/// The rows of one kind of span, most frequent first, and the sum of their counts.
fn rows(
    functions: &FunctionIndex,
    side: Side,
    spans: fn(&BranchTrace) -> &SpanCounts,
) -> Result<(Vec<BranchCounts>, i64)> {
    let mut rows = BTreeMap::new();
    let mut total = Counts::default();
    for (run, profile) in functions
        .runs
        .iter()
        .enumerate()
        .filter(|(_, it)| it.side == side)
        .map(|(run, it)| (run, &it.profile))
    {
        let code = |frame| Code {
            function: functions.of_run[run][profile.frames[frame].function],
            run,
            frame,
        };
        let end = |location: &Location| End {
            address: location.address,
            code: location.frame.map(code),
        };
        for (span, counts) in spans(&profile.trace).iter() {
            let source = &profile.trace.locations[span.from];
            let target = &profile.trace.locations[span.to];
            let from = end(source);
            let to = end(target);
            let is_near = |distance: u64| match from.function().filter(|&id| !functions.paired[id].unresolved)
            {
                Some(function) => to.function() == Some(function),
                None => distance <= LONGEST_BARE_LOOP && source.module() == target.module(),
            };
            let is_loop =
                !source.is_call_or_return && from.address.checked_sub(to.address).is_some_and(is_near);
            // Two binaries can have one address, but not one function there.
            let row = rows.entry((from.address, to.address, from.function(), to.function()));
            row.or_insert(BranchCounts {
                from,
                to,
                counts: Counts::default(),
                targets: 1,
                is_loop,
            })
            .counts
            .add(counts)?;
            total.add(counts)?;
        }
    }
    let mut rows: Vec<_> = rows.into_values().collect();
    rows.sort_by_key(|row| Reverse(row.counts.count));
    Ok((rows, total.count))
}

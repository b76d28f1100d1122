//! The counts of a branch trace.

use super::cells::{CostFormatter, CostText};
use super::context::ViewContext;
use super::labels::{mention, place};
use super::window::Window;
use crate::analysis::keys::{BranchKey, FunctionKey, RowKey};
use crate::analysis::pairing::function_index::FunctionIndex;
use crate::analysis::pairing::search::Search;
use crate::analysis::tables::branches::{BranchCounts, BranchOptions, Code, End};
use crate::base::problem::{Problem, Result};
use crate::base::wire::{answers, requests};
use crate::profile::{Certainty, Metric};
use crate::workspace::Side;

requests! {
    /// One of the lists of a trace.
    #[derive(Copy, Default)]
    pub enum BranchList {
        /// The branches that were taken.
        #[default]
        Branches,
        /// The same, with the targets of each instruction added up.
        Instructions,
        /// The branches that go backward within a function.
        Loops,
        /// The code that ran straight through, from one branch to the next.
        Ranges,
    }

    /// Asks for rows of all three lists.
    #[derive(Default)]
    pub struct BranchesQuery {
        /// The side to list in a comparison; the candidate if absent.
        pub side: Option<Side>,
        /// Orders branches and loops by their mispredictions.
        pub mispredicted_first: bool,
        /// Keeps the rows that have a matching function or address at either end.
        pub search: Search,
        /// The rows to give of each list.
        pub window: Window,
        /// The list to find a row in, and to copy from.
        pub list: BranchList,
        /// A row to find.
        pub locate: Option<RowKey>,
    }
}

answers! {
    /// A window on each list. Each has its heaviest row first.
    pub struct Branches {
        /// The branches that were taken, by instruction if that list was asked for.
        pub branches: Vec<BranchRow>,
        /// The code that ran straight through.
        pub ranges: Vec<RangeRow>,
        /// The backward branches.
        pub loops: Vec<LoopRow>,
        /// The length of the whole list of branches.
        pub branch_count: u32,
        /// The length of the whole list of ranges.
        pub range_count: u32,
        /// The length of the whole list of loops.
        pub loop_count: u32,
        /// The index in its whole list of the row that was to be found.
        pub located: Option<u32>,
        /// Whether the options have filters, or choose threads or a time. A trace is counted without those.
        pub ignores_filters: bool,
    }

    /// One end of a branch or a range.
    pub struct CodePlace {
        /// The address in hex: the binary's own, or without a binary the trace's.
        pub address: String,
        /// Its function and line, where a binary names it: `parse acme.cc:21`.
        pub text: Option<String>,
        /// The function that holds it.
        pub function: Option<FunctionKey>,
    }

    /// One branch.
    pub struct BranchRow {
        /// What selecting this row selects.
        pub key: RowKey,
        /// The instruction that branches.
        pub from: CodePlace,
        /// Where it goes, or goes most often.
        pub to: CodePlace,
        /// The number of targets that the row adds up.
        pub targets: u32,
        /// How often it was taken.
        pub count: CostText,
        /// How often that was mispredicted. Its share is of `count`.
        pub mispredicted: CostText,
        /// The mean cycles since the branch before, where the processor counts them.
        pub mean_cycles: Option<f64>,
    }

    /// Code that ran with no branch taken.
    pub struct RangeRow {
        /// What selecting this row selects.
        pub key: RowKey,
        /// Its first instruction.
        pub begin: CodePlace,
        /// Its last instruction.
        pub end: CodePlace,
        /// How often it ran.
        pub count: CostText,
        /// The mean cycles that it took, where the processor counts them.
        pub mean_cycles: Option<f64>,
    }

    /// A backward branch within a function.
    pub struct LoopRow {
        /// The branch that closes the loop.
        pub branch: BranchRow,
        /// How far back it goes.
        pub span_bytes: u32,
    }
}

/// Answers a [`BranchesQuery`].
pub fn branches(context: &ViewContext, query: &BranchesQuery) -> Result<Branches> {
    let functions = context.functions();
    let has_trace = |side: &Side| {
        functions
            .runs
            .iter()
            .any(|run| run.side == *side && !run.profile.trace.is_empty())
    };
    let side = query
        .side
        .or([Side::Candidate, Side::Baseline].into_iter().find(has_trace))
        .filter(has_trace);
    let side = side.ok_or_else(|| {
        Problem::new("the profile has no branch records").remedy("Record them with: perf record -b -- ./app")
    })?;
    let adds_targets = query.list == BranchList::Instructions;
    let lists = context.analysis.branches(&BranchOptions {
        side,
        mispredicted_first: query.mispredicted_first,
        adds_targets,
        search: query.search.clone(),
    })?;

    let branch = |row: &BranchCounts| BranchRow {
        key: RowKey::Branch(branch_key(row)),
        from: code_place(functions, row.from),
        to: code_place(functions, row.to),
        targets: row.targets,
        count: records(row.counts.count, lists.branch_total),
        mispredicted: records(row.counts.mispredicted, row.counts.count),
        mean_cycles: row.counts.mean_cycles(),
    };
    let range = |row: &BranchCounts| RangeRow {
        key: RowKey::Branch(branch_key(row)),
        begin: code_place(functions, row.from),
        end: code_place(functions, row.to),
        count: records(row.counts.count, lists.range_total),
        mean_cycles: row.counts.mean_cycles(),
    };
    let a_loop = |row: &BranchCounts| LoopRow {
        branch: branch(row),
        span_bytes: (row.from.address - row.to.address).try_into().unwrap_or(u32::MAX),
    };
    let listed = match query.list {
        BranchList::Branches | BranchList::Instructions => &lists.branches,
        BranchList::Loops => &lists.loops,
        BranchList::Ranges => &lists.ranges,
    };
    let located = match &query.locate {
        Some(RowKey::Branch(wanted)) => listed.iter().position(|row| {
            let BranchKey { from, to } = branch_key(row);
            from == wanted.from && (adds_targets || to == wanted.to)
        }),
        _ => None,
    };
    Ok(Branches {
        branches: query.window.of(&lists.branches).iter().map(branch).collect(),
        ranges: query.window.of(&lists.ranges).iter().map(range).collect(),
        loops: query.window.of(&lists.loops).iter().map(a_loop).collect(),
        branch_count: lists.branches.len() as u32,
        range_count: lists.ranges.len() as u32,
        loop_count: lists.loops.len() as u32,
        located: located.map(|index| index as u32),
        ignores_filters: context.options.is_filtered(),
    })
}

fn branch_key(row: &BranchCounts) -> BranchKey {
    BranchKey {
        from: format!("{:#x}", row.from.address),
        to: format!("{:#x}", row.to.address),
    }
}

/// A number of branch records, as a part of `whole`.
fn records(count: i64, whole: i64) -> CostText {
    CostFormatter::of_sum(Metric::new("records", "count", Certainty::Unknown), whole.into())
        .part(count.into())
}

fn code_place(functions: &FunctionIndex, end: End) -> CodePlace {
    let text = end.code.map(|Code { function, run, frame }| {
        let profile = &functions.runs[run].profile;
        let frame = &profile.frames[frame];
        match frame.line {
            0 => mention(functions, function),
            line => format!(
                "{} {}",
                mention(functions, function),
                place(&profile.strings[frame.file], line)
            ),
        }
    });
    CodePlace {
        address: format!("{:#x}", end.address),
        text,
        function: end.code.map(|it| functions.key(it.function)),
    }
}

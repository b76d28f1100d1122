//! `profscope branches`

use clap::Args;
use profscope_core::front_end::{self, BranchRow, BranchesQuery, CodePlace, RangeRow};
use serde::Serialize;

use crate::failure::{Failure, Result};
use crate::flags::{AnalysisFlags, Inputs, ListFlags};
use crate::input::{Plan, Viewed};
use crate::output::Column::{Name, Number, Word};
use crate::output::json::{self, Exact};
use crate::output::{Cell, Column, Report, STRONG, Table};

/// List the loops, branches and straight ranges of a branch trace
///
/// Addresses are the binary's own, or without a binary the trace's. Counts are of branch records, and cycles
/// are the mean since the taken branch before. Filters do not apply to these lists.
#[derive(Args)]
#[command(mut_arg("base", |base| base.hide(true)), after_help = "\
Examples:
  profscope branches perf.data
  perf script -F ip,brstack --show-mmap-events | profscope branches - ./app")]
pub struct Branches {
    #[command(flatten)]
    inputs: Inputs,
    #[command(flatten)]
    list: ListFlags,
    #[command(flatten)]
    options: AnalysisFlags,
}

impl Branches {
    pub fn run(self) -> Result<()> {
        if !self.inputs.base.is_empty() {
            let advice = "To compare two traces, give them with their binaries to `profscope compare`.";
            return Err(Failure::Usage(format!("branches takes no --base\n{advice}")));
        }
        let Viewed { engine, options, .. } = Viewed::open(&self.inputs, &self.options, Plan::default())?;
        let query = BranchesQuery {
            window: self.list.window(),
            ..BranchesQuery::default()
        };
        let lists = engine.branches(&options, &query)?;
        if !self.list.json {
            return report(&lists).print();
        }
        json::print(&Answer {
            branches: lists.branches.iter().map(Branch::of).collect(),
            ranges: lists.ranges.iter().map(Range::of).collect(),
            loops: lists.loops.iter().map(|row| Branch::of(&row.branch)).collect(),
        })
    }
}

fn report(lists: &front_end::Branches) -> Report {
    let branch_table = |extra: &[Column]| {
        let counts = ["Taken", "%", "Mispredicted", "Cycles"].map(Number);
        Table::new([&counts[..], extra, &end_columns("From", "To")].concat())
    };
    let mut loops = branch_table(&[Number("Bytes")]);
    for row in &lists.loops {
        loops.row(branch_cells(
            &row.branch,
            Some(Cell::new(&row.span_bytes.to_string())),
        ));
    }
    let mut branches = branch_table(&[]);
    lists
        .branches
        .iter()
        .for_each(|row| branches.row(branch_cells(row, None)));
    let mut ranges = Table::new(
        [
            &["Ran", "%", "Cycles"].map(Number)[..],
            &end_columns("Begin", "End"),
        ]
        .concat(),
    );
    for row in &lists.ranges {
        let counts = [
            Cell::amount(&row.count),
            Cell::percent(&row.count),
            cycles(row.mean_cycles),
        ];
        ranges.row(
            counts
                .into_iter()
                .chain(end_cells(&row.begin, &row.end))
                .collect::<Vec<_>>(),
        );
    }

    let mut report = Report::default();
    for (title, table, shown, all) in [
        ("Loops", loops, lists.loops.len(), lists.loop_count),
        ("Branches", branches, lists.branches.len(), lists.branch_count),
        ("Ranges", ranges, lists.ranges.len(), lists.range_count),
    ] {
        report.gap();
        report.line(STRONG, &format!("{title}: {all}"));
        report.table(&table);
        report.rest(shown, all);
    }
    report
}

fn branch_cells(row: &BranchRow, extra: Option<Cell>) -> Vec<Cell> {
    let count = &row.count;
    let missed = Cell::percent(&row.mispredicted);
    let counts = [
        Cell::amount(count),
        Cell::percent(count),
        missed,
        cycles(row.mean_cycles),
    ];
    counts
        .into_iter()
        .chain(extra)
        .chain(end_cells(&row.from, &row.to))
        .collect()
}

fn cycles(mean: Option<f64>) -> Cell {
    mean.map(|mean| Cell::new(&format!("{mean:.1}")))
        .unwrap_or_default()
}

fn end_columns(first: &'static str, second: &'static str) -> [Column; 3] {
    [Word(first), Word(second), Name("Code")]
}

fn end_cells(first: &CodePlace, second: &CodePlace) -> [Cell; 3] {
    let code = match [first, second].map(|end| end.text.as_deref()) {
        [None, None] => String::new(),
        [Some(first), Some(second)] if first == second => first.into(),
        texts => texts.map(|text| text.unwrap_or("?")).join(" → "),
    };
    [
        Cell::new(&first.address),
        Cell::new(&second.address),
        Cell::new(&code),
    ]
}

#[derive(Serialize)]
struct Answer<'a> {
    branches: Vec<Branch<'a>>,
    ranges: Vec<Range<'a>>,
    loops: Vec<Branch<'a>>,
}

#[derive(Serialize)]
struct Branch<'a> {
    from: &'a str,
    to: &'a str,
    count: Exact<'a>,
    mispredicted: Exact<'a>,
    mean_cycles: Option<f64>,
}

impl<'a> Branch<'a> {
    fn of(row: &'a BranchRow) -> Self {
        Self {
            from: &row.from.address,
            to: &row.to.address,
            count: Exact(&row.count),
            mispredicted: Exact(&row.mispredicted),
            mean_cycles: row.mean_cycles,
        }
    }
}

#[derive(Serialize)]
struct Range<'a> {
    begin: &'a str,
    end: &'a str,
    count: Exact<'a>,
}

impl<'a> Range<'a> {
    fn of(row: &'a RangeRow) -> Self {
        Self {
            begin: &row.begin.address,
            end: &row.end.address,
            count: Exact(&row.count),
        }
    }
}

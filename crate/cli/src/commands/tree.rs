//! `profscope tree`

use clap::Args;
use profscope_core::front_end::{FunctionsQuery, Summary, TreeQuery, TreeRow};
use serde::Serialize;

use crate::failure::Result;
use crate::flags::{AnalysisFlags, Inputs, ScaleFlag, for_people, percentage};
use crate::input::{Plan, Viewed};
use crate::output::Column::{Name, Number};
use crate::output::json::{self, Exact, Measure, Names};
use crate::output::{Cell, DIM, Report, Table};

/// Below this many forks a row shows its depth, and is indented no further.
const DEEPEST_INDENT: usize = 16;

/// Print the call tree
///
/// A function's only callee is printed straight below it, marked ↳, so that deep stacks stay readable.
/// With --base the values are changes, and functions pair as in `compare`.
#[derive(Args)]
#[command(after_help = "\
Examples:
  profscope tree perf.data --focus main --depth 5
  profscope tree heap.prof ./app --inverted --above 5%")]
pub struct Tree {
    #[command(flatten)]
    inputs: Inputs,
    /// Start from the functions that have the cost, and list their callers
    #[arg(long)]
    inverted: bool,
    /// Leave out the calls that hold less than this share of the total
    #[arg(long, value_name = "PERCENT", default_value = "1%", value_parser = percentage)]
    above: f64,
    /// Print at most N levels
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    depth: Option<u32>,
    #[command(flatten)]
    scale: ScaleFlag,
    /// Print JSON, with exact counts
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    options: AnalysisFlags,
}

impl Tree {
    pub fn run(self) -> Result<()> {
        let plan = Plan {
            functions_only: true,
            ..Plan::default()
        };
        let Viewed {
            engine, mut options, ..
        } = Viewed::open(&self.inputs, &self.options, plan)?;
        options.scale = self.scale.or(options.scale);
        if !self.json {
            for_people(&mut options);
        }
        let query = TreeQuery {
            inverted: self.inverted,
            open_above: Some(self.above),
            max_depth: self.depth,
            ..TreeQuery::default()
        };
        let summary = engine.summary(&options)?;
        let tree = engine.tree(&options, &query)?;
        if !self.json {
            return report(&summary, &tree.rows).print();
        }
        let functions = engine.functions(
            &options,
            &FunctionsQuery {
                recorded_names: true,
                ..FunctionsQuery::default()
            },
        )?;
        let names = Names::by_key(&functions.rows);
        let rows = tree.rows.iter().map(|row| Row {
            names: names.get(&row.subject.key).copied().unwrap_or_default(),
            depth: row.depth,
            own: Exact::of(&row.own),
            total: Exact::of(&row.total),
        });
        let measure = Measure::of(&summary);
        let total = Exact::of(&summary.total);
        json::print(&Answer {
            measure,
            total,
            estimated: summary.estimated,
            rows: rows.collect(),
        })
    }
}

fn report(summary: &Summary, rows: &[TreeRow]) -> Report {
    let mut table = Table::new([
        Number("Total"),
        Number("%"),
        Number("Self"),
        Name("Function"),
        Name("In"),
    ]);
    for (row, lead) in rows.iter().zip(leads(rows)) {
        let [total, share] = Cell::figure(&row.total);
        let [own, _] = Cell::figure(&row.own);
        table.row([
            total,
            share,
            own,
            Cell::name(&row.subject).lead(lead),
            Cell::home(&row.subject),
        ]);
    }
    let mut report = Report::of(summary);
    report.gap();
    report.table(&table);
    if summary.estimated {
        report.line(
            DIM,
            "This tree is estimated: the profile has calls, but no stacks.",
        );
    }
    report
}

/// The lines that join each row to its parent.
fn leads(rows: &[TreeRow]) -> Vec<String> {
    let mut children = vec![0u32; rows.len()];
    rows.iter()
        .filter_map(|row| row.parent_row)
        .for_each(|parent| children[parent as usize] += 1);
    let mut to_come = children.clone();
    // For each row, what stands before the rows below it.
    let mut margins: Vec<String> = Vec::with_capacity(rows.len());
    let lead = |row: &TreeRow| {
        let Some(parent) = row.parent_row.map(|parent| parent as usize) else {
            margins.push(String::new());
            return String::new();
        };
        to_come[parent] -= 1;
        let margin = margins[parent].clone();
        let (joint, below) = match (children[parent], to_come[parent]) {
            _ if margin.chars().count() >= 2 * DEEPEST_INDENT => (format!("[{}] ", row.depth + 1), ""),
            (1, _) => ("↳ ".into(), ""),
            (_, 0) => ("└ ".into(), "  "),
            _ => ("├ ".into(), "│ "),
        };
        margins.push(margin.clone() + below);
        margin + &joint
    };
    rows.iter().map(lead).collect()
}

#[derive(Serialize)]
struct Answer<'a> {
    #[serde(flatten)]
    measure: Measure<'a>,
    total: Exact<'a>,
    estimated: bool,
    rows: Vec<Row<'a>>,
}

#[derive(Serialize)]
struct Row<'a> {
    #[serde(flatten)]
    names: Names<'a>,
    depth: u32,
    #[serde(rename = "self")]
    own: Exact<'a>,
    total: Exact<'a>,
}

//! `profscope top`

use clap::{Args, ValueEnum};
use profscope_core::front_end::{
    AnalysisOptions, Engine, FunctionRow, Functions, FunctionsQuery, Grouping, Scale, Sort, SortBy, Summary,
    ThreadCost,
};
use serde::Serialize;

use crate::failure::Result;
use crate::flags::{AnalysisFlags, Inputs, ListFlags, for_people};
use crate::input::{Plan, Sums, Viewed};
use crate::output::Column::{Name, Number};
use crate::output::json::{self, Exact, Measure, Names};
use crate::output::{Cell, DIM, Report, Table};

/// List the functions, lines, files, binaries or threads that cost the most
///
/// With --base the values are changes: the sum of the files less the sum of the baseline, with functions
/// paired by their exact names. `compare` pairs across rebuilds, and tells change from noise.
#[derive(Args)]
#[command(after_help = "\
Examples:
  profscope top perf.data
  profscope top run*.prof ./app --by line
  profscope top perf.data --time 1.5..2 --by thread
  profscope top new.out --base old.out --metric D1mr")]
pub struct Top {
    #[command(flatten)]
    inputs: Inputs,
    /// What a row stands for
    #[arg(long, default_value = "function")]
    by: By,
    /// The cost that orders the rows
    #[arg(long, default_value = "self")]
    sort: Order,
    #[command(flatten)]
    list: ListFlags,
    #[command(flatten)]
    options: AnalysisFlags,
}

#[derive(Clone, Copy, ValueEnum)]
enum By {
    Function,
    Line,
    File,
    Module,
    Thread,
}

#[derive(Clone, Copy, ValueEnum)]
enum Order {
    #[value(name = "self")]
    Own,
    Total,
}

impl Top {
    pub fn run(self) -> Result<()> {
        let functions_only = matches!(self.by, By::Function | By::Module | By::Thread);
        let plan = Plan {
            sums: Some(Sums::OfEachSide),
            functions_only,
            ..Plan::default()
        };
        let Viewed {
            engine, mut options, ..
        } = Viewed::open(&self.inputs, &self.options, plan)?;
        options.pairing.literal = true;
        options.scale = Scale::Sum;
        if !self.list.json {
            for_people(&mut options);
        }
        let grouping = match self.by {
            By::Function => Grouping::Function,
            By::Line => Grouping::Line,
            By::File => Grouping::File,
            By::Module => Grouping::Module,
            By::Thread => return self.list_threads(engine, &options),
        };
        let by = match self.sort {
            Order::Own => SortBy::Own,
            Order::Total => SortBy::Total,
        };
        let sort = Sort { by, reversed: false };
        let query = FunctionsQuery {
            grouping,
            sort,
            window: self.list.window(),
            recorded_names: self.list.json,
            ..FunctionsQuery::default()
        };
        let summary = engine.summary(&options)?;
        let functions = engine.functions(&options, &query)?;
        if self.list.json {
            let rows = functions.rows.iter().map(Row::of).collect();
            json::print(&Answer {
                measure: Measure::of(&summary),
                total: Exact::of(&summary.total),
                rows,
            })
        } else {
            report(&summary, &functions, grouping).print()
        }
    }

    fn list_threads(&self, engine: &mut Engine, options: &AnalysisOptions) -> Result<()> {
        let summary = engine.summary(options)?;
        let threads = engine.thread_costs(options)?;
        let listed = self.list.window().of(&threads);
        if self.list.json {
            return json::print(&Answer {
                measure: Measure::of(&summary),
                total: Exact::of(&summary.total),
                rows: listed.iter().map(Row::of_thread).collect(),
            });
        }
        let mut table = Table::new([Number("Total"), Number("%"), Name("Thread")]);
        for thread in listed {
            let [cost, share] = Cell::figure(&thread.cost);
            table.row([cost, share, Cell::new(&thread.text)]);
        }
        let mut report = Report::of(&summary);
        report.gap();
        report.table(&table);
        report.rest(listed.len(), threads.len() as u32);
        report.print()
    }
}

fn report(summary: &Summary, functions: &Functions, grouping: Grouping) -> Report {
    let names = match grouping {
        Grouping::Function => ["Function", "In"],
        Grouping::Line => ["Line", "In"],
        Grouping::File => ["File", ""],
        Grouping::Module => ["Binary", ""],
    };
    let numbers = ["Self", "%", "Total", "%", "Calls"];
    let mut table = Table::new([&numbers.map(Number)[..], &names.map(Name)].concat());
    for row in &functions.rows {
        let [own, own_share] = Cell::figure(&row.own);
        let [total, total_share] = Cell::figure(&row.total);
        let [calls, _] = row.calls.as_ref().map(Cell::figure).unwrap_or_default();
        let name = Cell::name(&row.subject).remark(if row.in_cycle { "in a cycle" } else { "" });
        let home = matches!(grouping, Grouping::Function | Grouping::Line).then(|| Cell::home(&row.subject));
        table.row([
            own,
            own_share,
            total,
            total_share,
            calls,
            name,
            home.unwrap_or_default(),
        ]);
    }
    let mut report = Report::of(summary);
    report.gap();
    report.table(&table);
    report.rest(functions.rows.len(), functions.row_count);
    if functions.estimated {
        report.line(DIM, "Totals are estimated: the profile has calls, but no stacks.");
        if functions.rows.iter().any(|row| row.calls.is_some()) {
            report.line(
                DIM,
                "Numbers of calls are of the whole run: filters do not change them.",
            );
        }
    } else if functions.rows.iter().any(|row| row.in_cycle) {
        report.line(DIM, "The total of a function in a cycle is a lower bound.");
    }
    report
}

#[derive(Serialize)]
struct Answer<'a> {
    #[serde(flatten)]
    measure: Measure<'a>,
    total: Exact<'a>,
    rows: Vec<Row<'a>>,
}

#[derive(Serialize)]
struct Row<'a> {
    #[serde(flatten)]
    names: Names<'a>,
    #[serde(skip_serializing_if = "Option::is_none")]
    line: Option<u32>,
    #[serde(rename = "self")]
    own: Exact<'a>,
    total: Exact<'a>,
    #[serde(skip_serializing_if = "Option::is_none")]
    calls: Option<Exact<'a>>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    cycle: bool,
}

impl<'a> Row<'a> {
    fn of(row: &'a FunctionRow) -> Self {
        Self {
            names: Names::of(row),
            line: (row.line > 0).then_some(row.line),
            own: Exact::of(&row.own),
            total: Exact::of(&row.total),
            calls: row.calls.as_ref().map(Exact::of),
            cycle: row.in_cycle,
        }
    }

    fn of_thread(thread: &'a ThreadCost) -> Self {
        Self {
            names: Names::named(&thread.label),
            line: None,
            own: Exact::of(&thread.cost),
            total: Exact::of(&thread.cost),
            calls: None,
            cycle: false,
        }
    }
}

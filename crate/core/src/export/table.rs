//! The table of functions as a file has it: all its rows, its columns, and as CSV.

use std::io::Write;

use super::escaping::{Csv, spreadsheet_text};
use super::heading::remarks;
use super::query::ExportQuery;
use crate::analysis::costs::sides::Sides;
use crate::analysis::keys::RowKey;
use crate::analysis::options::Scale;
use crate::analysis::tables::sheet::Grouping;
use crate::base::problem::{Problem, Result};
use crate::view::cells::{CostCell, CostText};
use crate::view::context::ViewContext;
use crate::view::functions::{FunctionRow, FunctionsQuery, functions};
use crate::view::summary::summary;
use crate::view::window::Window;

/// Rows are asked for this many at a time, since each takes about a kilobyte.
const PAGE: u32 = 10_000;

/// The query of the table on screen. The rows with no real change, which the page folds away, come last.
pub fn table_query(
    ExportQuery {
        view,
        fold_unresolved,
        ..
    }: &ExportQuery,
) -> FunctionsQuery {
    FunctionsQuery {
        grouping: view.grouping,
        sort: view.sort.clone(),
        search: view.search.clone(),
        columns: view.columns.clone(),
        fold_unresolved: *fold_unresolved,
        unfolded: view.unfolded.clone(),
        recorded_names: true,
        ..FunctionsQuery::default()
    }
}

/// Calls `each` with every row of the table, and says whether its totals are estimated.
pub fn for_each_row(
    context: &ViewContext,
    query: &FunctionsQuery,
    mut each: impl FnMut(&FunctionRow) -> Result<()>,
) -> Result<bool> {
    let mut query = FunctionsQuery {
        window: Window {
            start: 0,
            length: PAGE,
        },
        ..query.clone()
    };
    loop {
        let page = functions(context, &query)?;
        if page.rows.is_empty() {
            return Ok(page.estimated);
        }
        page.rows.iter().try_for_each(&mut each)?;
        query.window.start += PAGE;
    }
}

/// Which columns a table has.
pub struct Layout {
    pub grouping: Grouping,
    pub compares: bool,
    pub has_calls: bool,
    /// The names of the further metrics.
    pub further: Vec<String>,
}

impl Layout {
    pub fn new(context: &ViewContext, query: &FunctionsQuery) -> Result<Self> {
        Ok(Self {
            grouping: query.grouping,
            compares: context.analysis.sides().is_comparison(),
            has_calls: query.grouping == Grouping::Function && context.analysis.counts_calls()?,
            further: query.columns.clone(),
        })
    }

    /// The cells of `row` after its self and total cost. One that the row does not have is absent.
    pub fn further_cells<'a>(
        &self,
        row: &'a FunctionRow,
    ) -> impl Iterator<Item = Option<&'a CostCell>> + use<'a> {
        self.has_calls
            .then_some(row.calls.as_ref())
            .into_iter()
            .chain(row.columns.iter().map(Some))
    }
}

/// Gives what the other reports say in their heading, for which CSV has no place.
pub fn write_csv(context: &ViewContext, export: &ExportQuery, bytes: &mut dyn Write) -> Result<Vec<Problem>> {
    let summary = summary(context)?;
    let query = table_query(export);
    let layout = Layout::new(context, &query)?;
    let measure = if context.analysis.sides().scale == Scale::Share {
        "share"
    } else {
        &summary.metric
    };
    let mut csv = Csv::new(bytes);
    let scale = scale_word(context.analysis.sides());
    let mut titles = head(&layout, measure);
    titles.extend(scale.map(|_| "scale".into()));
    csv.row(titles.iter().map(|title| spreadsheet_text(title)))?;
    let is_estimated = for_each_row(context, &query, |row| {
        let names = names(context, layout.grouping, row)?;
        let cells = [Some(&row.own), Some(&row.total)]
            .into_iter()
            .chain(layout.further_cells(row));
        let numbers = cells.flat_map(|cell| numbers(cell, layout.compares));
        csv.row(
            names
                .iter()
                .map(|name| spreadsheet_text(name))
                .chain(numbers.map(Into::into))
                .chain(scale.map(Into::into)),
        )
    })?;
    csv.finish()?;
    let mut unsaid = remarks(&summary, context.options, &query.search);
    unsaid.extend(is_estimated.then(|| "totals are estimated, and numbers of calls are not filtered".into()));
    let what = format!(
        "the CSV file does not say how its rows were made: {}",
        unsaid.join("; ")
    );
    Ok(Vec::from_iter((!unsaid.is_empty()).then(|| Problem::new(what))))
}

/// How the runs became one number. One run alone needs no such word.
fn scale_word(sides: &Sides) -> Option<&'static str> {
    let word = match sides.scale {
        Scale::PerRun => "mean per run",
        Scale::Sum => "sum of runs",
        Scale::Share => "share of total",
    };
    (sides.runs.baseline + sides.runs.candidate > 1).then_some(word)
}

/// What the title of each column of a cost ends in.
fn parts(compares: bool) -> &'static [&'static str] {
    if compares {
        &[
            " baseline",
            " candidate",
            " change",
            " change low",
            " change high",
            " verdict",
        ]
    } else {
        &[""]
    }
}

/// `measure` is the metric's name, or `share`.
fn head(layout: &Layout, measure: &str) -> Vec<String> {
    let names: &[&str] = match layout.grouping {
        Grouping::Function => &["function", "file", "binary"],
        Grouping::Line => &["function", "file", "line", "binary"],
        Grouping::File => &["file"],
        Grouping::Module => &["binary"],
    };
    let mut costs = vec![format!("self {measure}"), format!("total {measure}")];
    costs.extend(layout.has_calls.then(|| "calls".into()));
    costs.extend(layout.further.iter().map(|metric| format!("self {metric}")));
    let costs = costs.iter().flat_map(|cost| {
        parts(layout.compares)
            .iter()
            .map(move |part| format!("{cost}{part}"))
    });
    names.iter().map(ToString::to_string).chain(costs).collect()
}

fn names(context: &ViewContext, grouping: Grouping, row: &FunctionRow) -> Result<Vec<String>> {
    let recorded = row.recorded.clone().expect("the query asks for recorded names");
    let name = match row.key {
        RowKey::Function(_) | RowKey::Line(_) => context
            .functions()
            .full_name(context.analysis.function(&row.subject.key)?)
            .to_owned(),
        _ => recorded.name,
    };
    let line = if row.line > 0 {
        row.line.to_string()
    } else {
        String::new()
    };
    Ok(match grouping {
        Grouping::Function => vec![name, recorded.file, recorded.module],
        Grouping::Line => vec![name, recorded.file, line, recorded.module],
        Grouping::File | Grouping::Module => vec![name],
    })
}

fn numbers(cell: Option<&CostCell>, compares: bool) -> Vec<String> {
    let exact = |number: &CostText| number.exact.to_string();
    match cell {
        None => vec![String::new(); parts(compares).len()],
        Some(CostCell {
            value,
            comparison: None,
        }) => vec![exact(value)],
        Some(CostCell {
            value,
            comparison: Some(it),
        }) => {
            let [low, high] = [&it.low, &it.high].map(|end| end.as_ref().map(exact).unwrap_or_default());
            vec![
                exact(&it.base),
                exact(value),
                exact(&it.change),
                low,
                high,
                it.verdict.word().into(),
            ]
        }
    }
}

//! The table of functions, with its columns, and as CSV.

use std::io::Write;

use super::escaping::{Csv, spreadsheet_text};
use crate::base::problem::{Problem, Result};
use crate::view::api::{
    AnalysisOptions, Comparison, CostCell, CostText, FunctionRow, FunctionsQuery, Grouping, Scale, Summary,
    View, Window,
};
use crate::workspace::Workspace;

/// Rows are asked for this many at a time, since each takes about a kilobyte.
const PAGE: u32 = 10_000;

impl Workspace {
    /// Gives what the other reports say in their heading, for which CSV has no place.
    pub(crate) fn write_csv(
        &mut self,
        options: &AnalysisOptions,
        view: &View,
        bytes: &mut dyn Write,
    ) -> Result<Vec<Problem>> {
        let (summary, scene) = (self.summary(options)?, self.scene(options)?);
        let layout = Layout::new(&summary, options, view);
        let mut csv = Csv::new(bytes);
        csv.row(layout.csv_head().iter().map(|title| spreadsheet_text(title)))?;
        self.for_each_row(options, view, |row| {
            let recorded = row.recorded.as_ref().expect("the query asks for recorded names");
            let name = match view.grouping {
                Grouping::Function | Grouping::Line => {
                    scene.catalog().full_name(scene.entry(&row.subject.key)?)
                }
                Grouping::File | Grouping::Module => "",
            };
            let line = if row.line > 0 { row.line.to_string() } else { String::new() };
            let names = match view.grouping {
                Grouping::Function => vec![name, &recorded.file, &recorded.module],
                Grouping::Line => vec![name, &recorded.file, &line, &recorded.module],
                Grouping::File | Grouping::Module => vec![recorded.name.as_str()],
            };
            let figures = layout.figures(row).flat_map(|figure| layout.csv_cells(figure));
            csv.row(names.into_iter().map(spreadsheet_text).chain(figures.map(Into::into)))
        })?;
        csv.finish()?;
        let mut unsaid = super::remarks(&summary, options, view);
        unsaid.extend(self.has_estimated_totals(options, view)?.then(|| "totals are estimated".into()));
        let what = format!("the CSV file does not say how its rows were made: {}", unsaid.join("; "));
        Ok(Vec::from_iter((!unsaid.is_empty()).then(|| Problem::new(what))))
    }

    pub(crate) fn has_estimated_totals(&mut self, options: &AnalysisOptions, view: &View) -> Result<bool> {
        let query = FunctionsQuery { window: Window { start: 0, length: 0 }, ..query(view) };
        Ok(self.functions(options, &query)?.estimated)
    }

    pub(crate) fn for_each_row(
        &mut self,
        options: &AnalysisOptions,
        view: &View,
        mut each: impl FnMut(&FunctionRow) -> Result<()>,
    ) -> Result<()> {
        let mut query = query(view);
        loop {
            let rows = self.functions(options, &query)?.rows;
            if rows.is_empty() {
                return Ok(());
            }
            rows.iter().try_for_each(&mut each)?;
            query.window.start += PAGE;
        }
    }
}

pub fn query(view: &View) -> FunctionsQuery {
    FunctionsQuery {
        grouping: view.grouping,
        sort: view.sort.clone(),
        search: view.search.clone(),
        columns: view.columns.clone(),
        fold_unresolved: false,
        unfolded: Vec::new(),
        fold_noise: false,
        window: Window { start: 0, length: PAGE },
        locate: None,
        recorded_names: true,
    }
}

/// Which columns a table has.
pub struct Layout {
    pub grouping: Grouping,
    pub compares: bool,
    /// The metric's name, or `share`.
    measure: String,
    pub has_calls: bool,
    pub further: Vec<String>,
}

impl Layout {
    pub fn new(summary: &Summary, options: &AnalysisOptions, view: &View) -> Self {
        let is_share = summary.comparing && options.scale == Scale::Share;
        Self {
            grouping: view.grouping,
            compares: summary.total.comparison.is_some(),
            measure: if is_share { "share".into() } else { summary.metric.clone() },
            has_calls: summary.has_call_counts && view.grouping == Grouping::Function,
            further: view.columns.clone(),
        }
    }

    pub fn figures<'a>(&self, row: &'a FunctionRow) -> impl Iterator<Item = &'a CostCell> + use<'a> {
        [&row.own, &row.total].into_iter().chain(&row.calls).chain(&row.columns)
    }

    fn csv_head(&self) -> Vec<String> {
        let names: &[&str] = match self.grouping {
            Grouping::Function => &["function", "file", "binary"],
            Grouping::Line => &["function", "file", "line", "binary"],
            Grouping::File => &["file"],
            Grouping::Module => &["binary"],
        };
        let mut figures = vec![format!("self {}", self.measure), format!("total {}", self.measure)];
        figures.extend(self.has_calls.then(|| "calls".into()));
        figures.extend(self.further.iter().map(|metric| format!("self {metric}")));
        let parts: &[&str] = match self.compares {
            true => &[" baseline", " candidate", " change", " change low", " change high", " verdict"],
            false => &[""],
        };
        let figures =
            figures.iter().flat_map(|figure| parts.iter().map(move |part| format!("{figure}{part}")));
        names.iter().map(ToString::to_string).chain(figures).collect()
    }

    fn csv_cells<'a>(&self, figure: &'a CostCell) -> Vec<&'a str> {
        let Some(Comparison { base, change, low, high, verdict, .. }) = &figure.comparison else {
            return vec![&figure.value.exact];
        };
        let bound = |bound: &'a Option<CostText>| bound.as_ref().map_or("", |bound| &bound.exact);
        vec![&base.exact, &figure.value.exact, &change.exact, bound(low), bound(high), verdict.word()]
    }
}

//! The table of functions, as CSV for programs and as Markdown for people.

use std::io::Write;

use super::super::Workspace;
use super::super::api::{
    Amount, Comparison, Figure, FunctionRow, FunctionsQuery, Grouping, Key, Lens, Scale, Summary, Verdict,
    View, Window,
};
use super::escaping::{Csv, code_span, markdown_text, spreadsheet_text};
use crate::problem::Result;

/// Rows are asked for this many at a time, since each takes about a kilobyte.
const PAGE: u32 = 10_000;

impl Workspace {
    /// A Markdown table of those functions, in that order.
    pub fn markdown_rows(&mut self, lens: &Lens, keys: &[Key]) -> Result<String> {
        let (mut query, mut rows) = (query(&View::default()), Vec::new());
        for key in keys {
            (query.locate, query.window) = (Some(key.clone()), Window { start: 0, length: 0 });
            let Some(start) = self.functions(lens, &query)?.located else { continue };
            (query.locate, query.window) = (None, Window { start, length: 1 });
            rows.extend(self.functions(lens, &query)?.rows);
        }
        let layout = Layout::new(&self.summary(lens)?, lens, &View::default());
        let mut lines = vec![layout.markdown_head()];
        lines.extend(rows.iter().map(|row| layout.markdown_row(row)));
        Ok(lines.concat())
    }

    pub(super) fn write_markdown(&mut self, lens: &Lens, view: &View, bytes: &mut dyn Write) -> Result<()> {
        let summary = self.summary(lens)?;
        let layout = Layout::new(&summary, lens, view);
        writeln!(bytes, "**{}**\n", markdown_text(&summary.headline))?;
        let remarks = super::remarks(&summary, lens, view);
        if !remarks.is_empty() {
            writeln!(bytes, "{}\n", markdown_text(&remarks.join("; ")))?;
        }
        bytes.write_all(layout.markdown_head().as_bytes())?;
        self.for_each_row(lens, view, |row| Ok(bytes.write_all(layout.markdown_row(row).as_bytes())?))?;
        for note in summary.noise.iter().chain(&summary.warnings) {
            writeln!(bytes, "\n{}", markdown_text(note))?;
        }
        Ok(())
    }

    pub(super) fn write_csv(&mut self, lens: &Lens, view: &View, bytes: &mut dyn Write) -> Result<()> {
        let (layout, scene) = (Layout::new(&self.summary(lens)?, lens, view), self.scene(lens)?);
        let mut csv = Csv::new(bytes);
        csv.row(layout.csv_head().iter().map(|title| spreadsheet_text(title)))?;
        self.for_each_row(lens, view, |row| {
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
        csv.finish()
    }

    fn for_each_row(
        &mut self,
        lens: &Lens,
        view: &View,
        mut each: impl FnMut(&FunctionRow) -> Result<()>,
    ) -> Result<()> {
        let mut query = query(view);
        loop {
            let rows = self.functions(lens, &query)?.rows;
            if rows.is_empty() {
                return Ok(());
            }
            rows.iter().try_for_each(&mut each)?;
            query.window.start += PAGE;
        }
    }
}

fn query(view: &View) -> FunctionsQuery {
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
struct Layout {
    grouping: Grouping,
    compares: bool,
    /// The metric's name, or `share`.
    measure: String,
    has_calls: bool,
    further: Vec<String>,
}

impl Layout {
    fn new(summary: &Summary, lens: &Lens, view: &View) -> Self {
        let is_share = summary.comparing && lens.scale == Scale::Share;
        Self {
            grouping: view.grouping,
            compares: summary.total.comparison.is_some(),
            measure: if is_share { "share".into() } else { summary.metric.clone() },
            has_calls: summary.has_call_counts && view.grouping == Grouping::Function,
            further: view.columns.clone(),
        }
    }

    fn figures<'a>(&self, row: &'a FunctionRow) -> impl Iterator<Item = &'a Figure> + use<'a> {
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

    fn csv_cells<'a>(&self, figure: &'a Figure) -> Vec<&'a str> {
        let Some(Comparison { base, change, low, high, verdict, .. }) = &figure.comparison else {
            return vec![&figure.value.exact];
        };
        let bound = |bound: &'a Option<Amount>| bound.as_ref().map_or("", |bound| &bound.exact);
        vec![&base.exact, &figure.value.exact, &change.exact, bound(low), bound(high), verdict_word(*verdict)]
    }

    fn markdown_head(&self) -> String {
        let mut titles: Vec<_> = match self.compares {
            true => {
                ["Baseline", "Candidate", "Change", "%", "95% interval", "Verdict", "Total change"].into()
            }
            false => vec!["Self", "Self %", "Total", "Total %"],
        }
        .into_iter()
        .map(String::from)
        .collect();
        let suffix = if self.compares { " change" } else { "" };
        let further =
            self.has_calls.then_some("Calls").into_iter().chain(self.further.iter().map(String::as_str));
        titles.extend(further.map(|title| format!("{}{suffix}", markdown_text(title))));
        let subject = match self.grouping {
            Grouping::Function => "Function",
            Grouping::Line => "Line",
            Grouping::File => "File",
            Grouping::Module => "Binary",
        };
        format!("| {} | {subject} |\n|{} :-- |\n", titles.join(" | "), " --: |".repeat(titles.len()))
    }

    fn markdown_row(&self, row: &FunctionRow) -> String {
        let leading =
            |figure: &Figure| figure.comparison.as_ref().map_or(&figure.value, |of| &of.change).text.clone();
        let (own, total) = (&row.own.value, &row.total.value);
        let mut cells = match &row.own.comparison {
            None => [&own.text, &own.percent, &total.text, &total.percent].map(String::clone).to_vec(),
            Some(Comparison { base, change, relative, verdict, low, high }) => {
                let interval = low.as_ref().zip(high.as_ref()).filter(|(low, high)| low != high);
                let interval = interval.map(|(low, high)| format!("{} to {}", low.text, high.text));
                let relative = relative.ends_with('%').then(|| relative.clone());
                let mut cells = [&base.text, &own.text, &change.text].map(String::clone).to_vec();
                cells.extend([relative, interval].map(Option::unwrap_or_default));
                cells.extend([verdict_word(*verdict).into(), leading(&row.total)]);
                cells
            }
        };
        cells.extend(self.figures(row).skip(2).map(leading));
        let cells: Vec<_> = cells
            .iter()
            .map(|cell| if cell.is_empty() { "-".into() } else { cell.replace('<', "&lt;") })
            .collect();
        format!(
            "| {} | {} |\n",
            cells.join(" | "),
            code_span(&[&*row.subject.scope, &row.subject.name].concat())
        )
    }
}

pub fn verdict_word(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::More => "more",
        Verdict::Less => "less",
        Verdict::New => "new",
        Verdict::Gone => "gone",
        Verdict::Noise => "noise",
        Verdict::Same => "same",
    }
}

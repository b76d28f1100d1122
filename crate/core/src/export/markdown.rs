//! Tables and comparisons as GitHub's Markdown, for people.

use std::io::Write;

use super::escaping::{code_cell, code_span, markdown_paragraph, markdown_text};
use super::table::{Layout, query};
use crate::base::problem::{Result, plural};
use crate::view::api::{
    AnalysisOptions, Comparison, CostCell, CostText, FunctionKey, FunctionRow, FunctionsQuery, Grouping,
    Summary, TextSpan, View, Window,
};
use crate::workspace::Workspace;

const ESTIMATED: &str = "Totals are estimated from the costs of calls.";

impl Workspace {
    /// A Markdown table of those functions, in that order.
    pub fn markdown_rows(&mut self, options: &AnalysisOptions, keys: &[FunctionKey]) -> Result<String> {
        let (mut query, mut rows) = (query(&View::default()), Vec::new());
        for key in keys {
            (query.locate, query.window) = (Some(key.clone()), Window { start: 0, length: 0 });
            let Some(start) = self.functions(options, &query)?.located else { continue };
            (query.locate, query.window) = (None, Window { start, length: 1 });
            rows.extend(self.functions(options, &query)?.rows);
        }
        Ok(Layout::new(&self.summary(options)?, options, &View::default()).markdown_table(&rows))
    }

    /// What changed, for a pull request. `alarms` are sentences to stress. Unless `window` is all rows,
    /// those with no real change are only counted.
    pub fn markdown_comparison(
        &mut self,
        options: &AnalysisOptions,
        window: Window,
        alarms: &[String],
    ) -> Result<String> {
        let (summary, view, fold_noise) = (self.summary(options)?, View::default(), window != Window::ALL);
        let functions = self.functions(options, &FunctionsQuery { window, fold_noise, ..query(&view) })?;
        let phrase = |TextSpan { text, link }: &TextSpan| {
            if link.is_some() { code_span(text) } else { markdown_text(text) }
        };
        let mut blocks = heading(&summary, options, &view);
        blocks.extend(alarms.iter().map(|alarm| format!("> **{}**", markdown_text(alarm.trim()))));
        blocks.push(self.story(options)?.phrases.iter().map(phrase).collect());
        if !functions.rows.is_empty() {
            blocks.push(
                Layout::new(&summary, options, &view).markdown_table(&functions.rows).trim_end().into(),
            );
        }
        let (more, quiet) = (functions.row_count - functions.rows.len() as u32, functions.noise_count);
        let mut notes = Vec::new();
        notes.extend((more > 0).then(|| format!("Not shown: {}.", plural(more, "smaller change"))));
        notes.extend(
            (fold_noise && quiet > 0)
                .then(|| format!("{} unchanged or within noise.", plural(quiet, "function"))),
        );
        notes.extend(functions.estimated.then(|| ESTIMATED.into()));
        notes.extend(summary.noise.clone());
        blocks.push(markdown_paragraph(&notes.join(" ")));
        blocks.extend(summary.warnings.iter().map(|warning| markdown_paragraph(warning)));
        blocks.retain(|block| !block.is_empty());
        Ok(blocks.join("\n\n") + "\n")
    }

    pub(crate) fn write_markdown(
        &mut self,
        options: &AnalysisOptions,
        view: &View,
        bytes: &mut dyn Write,
    ) -> Result<()> {
        let summary = self.summary(options)?;
        let layout = Layout::new(&summary, options, view);
        write!(bytes, "{}\n\n{}", heading(&summary, options, view).join("\n\n"), layout.markdown_head())?;
        self.for_each_row(options, view, |row| Ok(bytes.write_all(layout.markdown_row(row).as_bytes())?))?;
        let estimated = self.has_estimated_totals(options, view)?.then(|| ESTIMATED.to_owned());
        for note in estimated.iter().chain(&summary.noise).chain(&summary.warnings) {
            writeln!(bytes, "\n{}", markdown_paragraph(note))?;
        }
        Ok(())
    }
}

fn heading(summary: &Summary, options: &AnalysisOptions, view: &View) -> Vec<String> {
    let mut blocks = vec![format!("**{}**", markdown_text(super::title(summary).trim()))];
    let remarks = super::remarks(summary, options, view);
    blocks.extend((!remarks.is_empty()).then(|| markdown_paragraph(&remarks.join("; "))));
    blocks
}

impl Layout {
    fn markdown_table(&self, rows: &[FunctionRow]) -> String {
        rows.iter().fold(self.markdown_head(), |table, row| table + &self.markdown_row(row))
    }

    fn markdown_head(&self) -> String {
        let titles: &[_] = match self.compares {
            true => {
                &["Self, baseline", "Candidate", "Change", "%", "95% interval", "Verdict", "Total change"]
            }
            false => &["Self", "Self %", "Total", "Total %"],
        };
        let mut titles: Vec<_> = titles.iter().map(ToString::to_string).collect();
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
        let leading = |figure: &CostCell| {
            figure.comparison.as_ref().map_or(&figure.value, |of| &of.change).text.clone()
        };
        let (own, total) = (&row.own.value, &row.total.value);
        let mut cells = match &row.own.comparison {
            None => [&own.text, &own.percent, &total.text, &total.percent].map(String::clone).to_vec(),
            Some(Comparison { base, change, relative, verdict, low, high }) => {
                let end = |end: &CostText| if end.text.is_empty() { "0".into() } else { end.text.clone() };
                let interval = low.as_ref().zip(high.as_ref()).filter(|(low, high)| low != high);
                let interval = interval.map(|(low, high)| format!("{} to {}", end(low), end(high)));
                let relative = relative.ends_with('%').then(|| relative.clone());
                let mut cells = [&base.text, &own.text, &change.text].map(String::clone).to_vec();
                cells.extend([relative, interval].map(Option::unwrap_or_default));
                cells.extend([verdict.word().into(), leading(&row.total)]);
                cells
            }
        };
        cells.extend(self.figures(row).skip(2).map(leading));
        let cell = |cell: &String| if cell.is_empty() { "-".into() } else { cell.replace('<', "&lt;") };
        let cells: Vec<_> = cells.iter().map(cell).collect();
        let note = row.note.as_ref().map(|note| format!(" ({})", markdown_text(note))).unwrap_or_default();
        let name = code_cell(&[&*row.subject.scope, &row.subject.name].concat());
        format!("| {} | {name}{note} |\n", cells.join(" | "))
    }
}

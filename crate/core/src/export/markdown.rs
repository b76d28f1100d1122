//! Tables and comparisons as GitHub's Markdown, for people.

use std::io::Write;

use super::escaping::{code_cell, code_span, markdown_paragraph, markdown_text};
use super::heading::{cautions, remarks, title};
use super::query::ExportQuery;
use super::table::{Layout, for_each_row, table_query};
use crate::analysis::pairing::search::Search;
use crate::analysis::tables::sheet::Grouping;
use crate::base::problem::{Result, plural};
use crate::view::cautions::quiet_note;
use crate::view::cells::CostCell;
use crate::view::changes::TextSpan;
use crate::view::context::ViewContext;
use crate::view::functions::{FunctionRow, FunctionsQuery, functions};
use crate::view::gate::GateVerdict;
use crate::view::labels::Subject;
use crate::view::spike::story;
use crate::view::summary::{Summary, summary};
use crate::view::window::Window;

const ESTIMATED: &str =
    "Totals are estimated from the costs of calls, and numbers of calls are not filtered.";

/// What changed, for a pull request. The verdict of `gate` is stressed. Unless `window` is all rows,
/// those with no real change are only counted.
pub fn comparison(context: &ViewContext, window: Window, gate: Option<&GateVerdict>) -> Result<String> {
    let summary = summary(context)?;
    let query = FunctionsQuery {
        window,
        fold_noise: window != Window::ALL,
        ..FunctionsQuery::default()
    };
    let table = functions(context, &query)?;
    let span = |TextSpan { text, link }: &TextSpan| {
        if link.is_some() {
            code_span(text)
        } else {
            markdown_text(text)
        }
    };
    let mut blocks = heading(context, &summary, &query.search);
    blocks.extend(gate.map(gate_block));
    blocks.push(story(context)?.phrases.iter().map(span).collect());
    if !table.rows.is_empty() {
        blocks.push(
            function_table(&Layout::new(context, &query)?, &table.rows)
                .trim_end()
                .into(),
        );
    }
    let mut notes = Vec::from_iter(not_shown(
        table.row_count - table.rows.len() as u32,
        "smaller change",
    ));
    notes.extend(quiet_note(table.noise_count).filter(|_| query.fold_noise));
    notes.extend(table.estimated.then(|| ESTIMATED.into()));
    notes.extend(summary.noise.clone());
    blocks.push(markdown_paragraph(&notes.join(" ")));
    blocks.extend(
        summary
            .warnings
            .iter()
            .map(|warning| markdown_paragraph(&warning.text)),
    );
    Ok(document(blocks))
}

/// The verdict of `gate`, stressed.
pub fn gate_block(gate: &GateVerdict) -> String {
    format!("> **{}**", markdown_text(&gate.text))
}

/// Says that `count` rows were left out, each of them a `noun`, unless it is 0.
pub fn not_shown(count: u32, noun: &str) -> Option<String> {
    (count > 0).then(|| format!("Not shown: {}.", plural(count, noun)))
}

/// The text of those `blocks` that are not empty.
pub fn document(mut blocks: Vec<String>) -> String {
    blocks.retain(|block| !block.is_empty());
    blocks.join("\n\n") + "\n"
}

/// Writes the whole table of functions, under a heading.
pub fn write_markdown(context: &ViewContext, export: &ExportQuery, bytes: &mut dyn Write) -> Result<()> {
    let summary = summary(context)?;
    let query = table_query(export);
    let layout = Layout::new(context, &query)?;
    write!(
        bytes,
        "{}\n\n{}",
        heading(context, &summary, &query.search).join("\n\n"),
        function_head(&layout)
    )?;
    let is_estimated = for_each_row(context, &query, |row| {
        Ok(bytes.write_all(function_row(&layout, row).as_bytes())?)
    })?;
    for note in is_estimated
        .then_some(ESTIMATED)
        .into_iter()
        .chain(cautions(&summary))
    {
        writeln!(bytes, "\n{}", markdown_paragraph(note))?;
    }
    Ok(())
}

/// `rows` as a table of their own.
pub fn function_table(layout: &Layout, rows: &[FunctionRow]) -> String {
    rows.iter().fold(function_head(layout), |table, row| {
        table + &function_row(layout, row)
    })
}

/// The first two lines of a table whose columns hold numbers, and then names.
pub fn head(numbers: &[String], names: &[&str]) -> String {
    let rule = " --: |".repeat(numbers.len()) + &" :-- |".repeat(names.len());
    format!("| {} | {} |\n|{rule}\n", numbers.join(" | "), names.join(" | "))
}

/// One line of such a table. `names` are Markdown already.
pub fn row(numbers: &[String], names: &[String]) -> String {
    let cell = |number: &String| {
        if number.is_empty() {
            "-".into()
        } else {
            number.replace('<', "&lt;")
        }
    };
    format!(
        "| {} | {} |\n",
        numbers.iter().map(cell).collect::<Vec<_>>().join(" | "),
        names.join(" | ")
    )
}

/// The titles of the columns that [`cost_cells`] fills, for the costs called `first` and `second`.
pub fn cost_titles(first: &str, second: &str, compares: bool) -> Vec<String> {
    if !compares {
        return vec![
            first.into(),
            format!("{first} %"),
            second.into(),
            format!("{second} %"),
        ];
    }
    let mut titles = vec![format!("{first}, baseline")];
    titles.extend(["Candidate", "Change", "%", "95% interval", "Verdict"].map(String::from));
    titles.push(format!("{second} change"));
    titles
}

/// Two costs of a row. A comparison tells all of the `first`, and only the change of the `second`.
pub fn cost_cells(first: &CostCell, second: &CostCell) -> Vec<String> {
    let Some(change) = &first.comparison else {
        return [first, second]
            .into_iter()
            .flat_map(|it| [it.value.text.clone(), it.value.percent.clone()])
            .collect();
    };
    let interval = match (&change.low, &change.high) {
        (Some(low), Some(high)) if low != high => format!("{} to {}", low.or_zero(), high.or_zero()),
        _ => String::new(),
    };
    let sides = [&change.base.text, &first.value.text, &change.change.text].map(String::as_str);
    let rest = [
        change.growth(),
        &interval,
        change.verdict.word(),
        &second.leading().text,
    ];
    sides.into_iter().chain(rest).map(String::from).collect()
}

/// The short name of `subject`, as code.
pub fn name_cell(subject: &Subject) -> String {
    code_cell(&[&*subject.scope, &subject.name].concat())
}

fn heading(context: &ViewContext, summary: &Summary, search: &Search) -> Vec<String> {
    let mut blocks = vec![format!("**{}**", markdown_text(title(summary).trim()))];
    let remarks = remarks(summary, context.options, search);
    blocks.extend((!remarks.is_empty()).then(|| markdown_paragraph(&remarks.join("; "))));
    blocks
}

fn function_head(layout: &Layout) -> String {
    let mut titles = cost_titles("Self", "Total", layout.compares);
    let suffix = if layout.compares { " change" } else { "" };
    let further = layout
        .has_calls
        .then_some("Calls")
        .into_iter()
        .chain(layout.further.iter().map(String::as_str));
    titles.extend(further.map(|title| format!("{}{suffix}", markdown_text(title))));
    let subject = match layout.grouping {
        Grouping::Function => "Function",
        Grouping::Line => "Line",
        Grouping::File => "File",
        Grouping::Module => "Binary",
    };
    head(&titles, &[subject])
}

fn function_row(layout: &Layout, listed: &FunctionRow) -> String {
    let mut numbers = cost_cells(&listed.own, &listed.total);
    numbers.extend(
        layout
            .further_cells(listed)
            .map(|cell| cell.map(|it| it.leading().text.clone()).unwrap_or_default()),
    );
    let note = listed
        .note
        .as_ref()
        .map(|note| format!(" ({})", markdown_text(note)))
        .unwrap_or_default();
    row(&numbers, &[name_cell(&listed.subject) + &note])
}

//! The trend of a series as GitHub's Markdown, for people.

use super::escaping::{code_cell, code_span, markdown_paragraph, markdown_text};
use super::markdown::{document, gate_block, head, name_cell, not_shown, row};
use crate::view::gate::GateVerdict;
use crate::view::trend::{Trend, TrendChange, TrendPhrase};

/// What changed along a series, for a pull request. The verdict of `gate` is stressed.
pub fn markdown(trend: &Trend, gate: Option<&GateVerdict>) -> String {
    let phrase = |TrendPhrase { text, link }: &TrendPhrase| match link {
        Some(_) => code_span(text),
        None => markdown_text(text),
    };
    let mut blocks = vec![
        format!("**{}**", markdown_text(&trend.title())),
        markdown_paragraph(&trend.remarks.join("; ")),
    ];
    blocks.extend(gate.map(gate_block));
    blocks.push(trend.story.iter().map(phrase).collect());
    blocks.push(changes(trend));
    let mut notes = Vec::from_iter(not_shown(
        trend.row_count - trend.rows.len() as u32,
        "more function",
    ));
    notes.extend(trend.steady_note());
    notes.push(trend.noise.clone());
    blocks.push(markdown_paragraph(&notes.join(" ")));
    blocks.extend(
        trend
            .warnings
            .iter()
            .map(|warning| markdown_paragraph(&warning.text)),
    );
    blocks.push(builds(trend));
    document(blocks)
}

/// A row for each change: those of the total first.
fn changes(trend: &Trend) -> String {
    let of_total =
        (trend.total_changes.iter()).map(|it| change_row(it, &trend.spark_text, "the total".into()));
    let of_functions = trend.rows.iter().flat_map(|function| {
        let changes = function.changes.iter();
        changes.map(|it| change_row(it, &function.spark_text, name_cell(&function.subject)))
    });
    let rows: String = of_total.chain(of_functions).collect();
    if rows.is_empty() {
        return rows;
    }
    let titles = ["Before", "After", "Change", "%"].map(String::from);
    head(&titles, &["Build", "Trend", "Function"]) + rows.trim_end()
}

fn change_row(change: &TrendChange, sparks: &str, name: String) -> String {
    let Some(comparison) = &change.cost.comparison else {
        return String::new();
    };
    let numbers = [
        &comparison.base.text,
        &change.cost.value.text,
        &comparison.change.text,
        &comparison.relative,
    ];
    let note = change
        .note
        .as_ref()
        .map(|note| format!(" ({})", markdown_text(note)));
    let build = code_cell(&change.place) + &note.unwrap_or_default();
    row(&numbers.map(String::clone), &[build, sparks.into(), name])
}

/// The total of each build, folded away, since there may be hundreds.
fn builds(trend: &Trend) -> String {
    let rows = trend.builds.iter().map(|build| {
        let numbers = [build.total.text.clone(), build.runs.len().to_string()];
        row(&numbers, &[code_cell(&build.label)])
    });
    let table = head(&["Total", "Runs"].map(String::from), &["Build"]) + &rows.collect::<String>();
    format!(
        "<details><summary>The total of each build: {}</summary>\n\n{table}\n</details>",
        trend.spark_text
    )
}

//! Takes an export to its writer.

use std::io::Write;

use super::derived::Shown;
use super::hiding::{Aliases, hidden};
use super::left_out::without_filtered;
use super::markdown::write_markdown;
use super::profiles::write_profile;
use super::query::{ExportQuery, Exported};
use super::saving::save;
use super::svg::write_svg;
use super::table::write_csv;
use super::targets::{ExportTarget, Report, export_targets};
use crate::analysis::active_runs::{has_both_sides, shown_runs};
use crate::base::file::File;
use crate::base::path::base_name;
use crate::base::problem::{Problem, Result, plural};
use crate::format::Format;
use crate::view::advice::Message;
use crate::workspace::Cover;

/// Writes what `query` asks for to `bytes`.
pub fn export(shown: Shown, query: &ExportQuery, bytes: &mut dyn Write) -> Result<Exported> {
    let targets = export_targets();
    let Some(target) = targets.iter().find(|target| target.name == query.to) else {
        let known: Vec<_> = targets.into_iter().map(|target| target.name).collect();
        let problem = Problem::new(format!("profscope cannot write {}", query.to));
        return Err(problem.remedy(format!("Choose one of: {}.", known.join(", "))));
    };
    let mut aliases = query.hide_names.then(Aliases::default);
    let notices = match (Report::named(&target.name), Format::named(&target.name)) {
        (Some(report), _) => write_report(shown, report, query, aliases.as_mut(), bytes)?,
        (None, Some(format)) => write_profile(shown, query.side, format, aliases.as_mut(), bytes)?,
        (None, None) => unreachable!("a target is a report or a format"),
    };
    let (mut strings, key) = aliases.map(Aliases::finish).transpose()?.unzip();
    if let Some(strings) = strings.as_mut().filter(|_| is_saved(target)) {
        let Cover {
            title,
            note,
            baseline_name,
            candidate_name,
        } = query.cover.clone();
        strings.splice(
            0..0,
            [title, note, baseline_name, candidate_name]
                .into_iter()
                .filter(|it| !it.is_empty()),
        );
    }
    Ok(Exported {
        file_name: file_name(shown, query, target),
        notices: notices.iter().map(Message::from).collect(),
        strings: strings.unwrap_or_default(),
        key,
    })
}

/// Writes the saved format with the `builds` of a series, beside the two of them that are shown.
pub fn export_series(
    shown: Shown,
    query: &ExportQuery,
    builds: &[File],
    bytes: &mut dyn Write,
) -> Result<Exported> {
    // Each build is saved on its own, so aliases would not agree, and an excerpt would pass for an edit.
    if query.hide_names || query.leave_out_filtered || query.excerpts_only {
        let what = "a series is saved whole: with its names, all its stacks, and whole source files or none";
        return Err(Problem::new(what).remedy("To leave more out, save the comparison of two of its builds."));
    }
    let notices = save(shown, query, builds, bytes)?;
    Ok(Exported {
        file_name: format!(
            "{}.profscope",
            plain_words(&query.cover.title).unwrap_or("trend".into())
        ),
        notices: notices.iter().map(Message::from).collect(),
        strings: Vec::new(),
        key: None,
    })
}

fn write_report(
    shown: Shown,
    report: Report,
    query: &ExportQuery,
    aliases: Option<&mut Aliases>,
    bytes: &mut dyn Write,
) -> Result<Vec<Problem>> {
    let mut notices = Vec::new();
    if report == Report::Saved && query.leave_out_filtered {
        let rest = without_filtered(&shown.context()?, query, &mut notices)?;
        let query = ExportQuery {
            view: rest.view.clone(),
            leave_out_filtered: false,
            ..query.clone()
        };
        notices.extend(write_report(rest.shown(), report, &query, aliases, bytes)?);
        return Ok(notices);
    }
    if let Some(aliases) = aliases {
        let hidden = hidden(&shown.context()?, &query.view, aliases)?;
        let query = ExportQuery {
            view: hidden.view.clone(),
            ..query.clone()
        };
        notices = write_report(hidden.shown(), report, &query, None, bytes)?;
        let unused = shown.workspace.admitted().count() - hidden.workspace.admitted().count();
        if report == Report::Saved && unused > 0 {
            notices.push(Problem::new(format!(
                "left out, as not part of this view: {}",
                plural(unused, "run")
            )));
        }
        return Ok(notices);
    }
    match report {
        Report::Picture => write_svg(&shown.context()?, &query.view, bytes),
        Report::Csv => write_csv(&shown.context()?, query, bytes),
        Report::Markdown => write_markdown(&shown.context()?, query, bytes).map(|()| notices),
        Report::Saved => save(shown, query, &[], bytes),
    }
}

fn is_saved(target: &ExportTarget) -> bool {
    Report::named(&target.name) == Some(Report::Saved)
}

/// A name after the title, or else after the first run that is written, or `diff`. One side of a comparison
/// says which it is, since the runs of both often have the same name.
fn file_name(shown: Shown, query: &ExportQuery, target: &ExportTarget) -> String {
    let runs = shown_runs(shown.workspace, shown.options);
    let is_comparison = has_both_sides(&runs);
    let side = query.side.filter(|_| target.one_profile).or(shown.options.only);
    let side = side.filter(|_| is_comparison && !is_saved(target));
    let first = runs.iter().find(|run| side.is_none_or(|side| run.side == side));
    let name = first
        .filter(|_| !query.hide_names)
        .map_or("", |run| base_name(&run.path));
    let of_run = plain_words(name.split('.').next().unwrap_or(name)).unwrap_or("profile".into());
    let stem = match (plain_words(&query.cover.title).filter(|_| is_saved(target)), side) {
        (Some(title), _) => title,
        (None, Some(side)) => format!("{of_run}-{}", side.name()),
        (None, None) if is_comparison => "diff".into(),
        (None, None) => of_run,
    };
    format!("{stem}.{}", target.extension)
}

/// The start of `text` in characters that are safe in a file's name, unless it has none.
fn plain_words(text: &str) -> Option<String> {
    let is_plain = |character: char| character.is_alphanumeric() || "-_".contains(character);
    let plain = |character| if is_plain(character) { character } else { '_' };
    let words: String = text.chars().take(80).map(plain).collect();
    Some(words.trim_start_matches(['-', '_']).to_owned()).filter(|words| !words.is_empty())
}

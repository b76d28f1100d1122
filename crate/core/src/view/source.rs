//! Which files a function has cost in, and which dropped texts are theirs.

use super::advice::Advice;
use super::context::ViewContext;
use super::listing::{Lister, Listing};
use super::modules::need_of;
use crate::analysis::keys::{FunctionKey, RowKey};
use crate::analysis::pairing::files::{FileId, Files, PairedFile};
use crate::analysis::pairing::function_index::PairedId;
use crate::analysis::pairing::line_pairs::LinePairing;
use crate::analysis::tables::lines::Lines;
use crate::analysis::tables::table::row_of;
use crate::base::escape::shown;
use crate::base::need::Need;
use crate::base::path::base_name;
use crate::base::problem::Result;
use crate::base::wire::{answers, requests};
use crate::workspace::sources::SourceFile;
use crate::workspace::{ItemId, PerSide, Side};

requests! {
    /// Asks for a function's cost by line.
    pub struct SourceQuery {
        /// The function.
        pub function: FunctionKey,
        /// An index into `Source::files`. If absent, the file of `row` is shown, or else the hottest.
        pub file: Option<u32>,
        /// The selected row. If that is a line or a file, the listing opens there.
        pub row: Option<RowKey>,
    }
}

answers! {
    /// The costs of one function, by line.
    #[derive(Default)]
    pub struct Source {
        /// The files that it has lines in, hottest first; empty if the profile has no lines for it.
        pub files: Vec<String>,
        /// The index of the file that is listed.
        pub file: u32,
        /// One listing; or two, baseline first, where a comparison's lines cannot be paired.
        pub listings: Vec<Listing>,
        /// Why there are no lines, or no text.
        pub advice: Vec<Advice>,
        /// A sentence for each text that is not the version that was profiled.
        pub warnings: Vec<String>,
        /// Dropped files that match equally well. `Edit::PreferSource` chooses.
        pub ties: Vec<SourceChoice>,
    }

    /// One of several files that could be the source.
    pub struct SourceChoice {
        /// The item by which it can be preferred.
        pub item: ItemId,
        /// The path that it was dropped under.
        pub path: String,
    }
}

/// Answers a [`SourceQuery`].
pub fn source(context: &ViewContext, query: &SourceQuery) -> Result<Source> {
    let measurement = &context.analysis.measurement;
    let function = context.analysis.function(&query.function)?;
    let files = context.functions().files_of(function)?;
    let ranked = files_by_heat(context, function, &files)?;
    let selected_line = match &query.row {
        Some(RowKey::Line(line)) => Some(line),
        _ => None,
    };
    let selected_file = match &query.row {
        Some(RowKey::File(path)) => files.find(path),
        _ => selected_line.and_then(|line| files.find(&line.file)),
    };
    let asked = query
        .file
        .map(|index| index as usize)
        .filter(|&index| index < ranked.len());
    let index = asked
        .or(ranked.iter().position(|&file| Some(file) == selected_file))
        .unwrap_or(0);
    let Some(&id) = ranked.get(index) else {
        return Ok(Source {
            advice: vec![why_no_lines(context, function)?],
            ..Source::default()
        });
    };

    let file = &files.paired[id];
    let pairing = LinePairing::new(context.functions(), context.workspace.sources());
    let shown_sides: Vec<_> = Side::BOTH
        .into_iter()
        .filter(|&side| measurement.sides.runs[side] > 0)
        .collect();
    // Two ranges of the same runs have one text, and one listing.
    let is_one_build = context.functions().runs.iter().any(|run| run.is_twin);
    let compares_builds = measurement.sides.is_comparison() && !is_one_build;
    let mut recorded_sides = shown_sides.clone();
    recorded_sides.retain(|&side| file.recorded[side].is_some());
    if is_one_build {
        recorded_sides.truncate(1);
    }
    let texts = PerSide::from_fn(|side| pairing.text(file, side));
    let selected = selected_line.filter(|_| selected_file == Some(id));
    let lister = Lister {
        context,
        function,
        files: &files,
        file: id,
        selected,
    };
    let alignment = compares_builds.then(|| pairing.alignment(file)).flatten();
    let listings = match (alignment, &texts.baseline, &texts.candidate) {
        (Some(alignment), Some(baseline), Some(candidate)) => {
            vec![lister.aligned(&alignment, PerSide { baseline, candidate })?]
        }
        _ => recorded_sides
            .iter()
            .map(|&side| lister.of_side((!is_one_build).then_some(side), texts[side].as_deref()))
            .collect::<Result<_>>()?,
    };

    let paths = ranked
        .iter()
        .map(|&file| shown(&files.paired[file].path))
        .collect();
    let mut source = Source {
        files: paths,
        file: index as u32,
        listings,
        ..Source::default()
    };
    for side in recorded_sides
        .into_iter()
        .rev()
        .filter(|&side| texts[side].is_none())
    {
        let found = pairing.matching(file, side);
        if found.len() > 1 {
            source.ties.extend(found.iter().map(|tie| SourceChoice {
                item: tie.item,
                path: shown(&tie.file.path),
            }));
        }
        source
            .advice
            .push(why_no_text(context, file, side, &found, compares_builds));
    }
    for misfit in context.pipeline.misfit_sources(context.workspace) {
        if shown_sides.contains(&misfit.side)
            && pairing
                .matching(file, misfit.side)
                .iter()
                .any(|it| it.item == misfit.source)
        {
            source.warnings.push(misfit.warning.clone());
        }
    }
    if measurement.is_estimated() && measurement.shape.is_reshaped() {
        source
            .advice
            .push(Advice::fact("Filters do not apply to the lines of a call graph."));
    }
    Ok(source)
}

/// The files in which `function` has cost on a line, hottest first.
fn files_by_heat(context: &ViewContext, function: PairedId, files: &Files) -> Result<Vec<FileId>> {
    let measurement = &context.analysis.measurement;
    let mut has_lines = files.paired.map(|_| false);
    let costs = Lines {
        measurement,
        files,
        only: Some(function),
    }
    .costs(|line| {
        has_lines[line.file] |= line.number > 0;
        line.file
    })?;
    let mut ranked: Vec<_> = costs.total.costs().filter(|&(file, _)| has_lines[file]).collect();
    ranked.sort_by(|a, b| {
        measurement
            .sides
            .weight(&b.1)
            .total_cmp(&measurement.sides.weight(&a.1))
    });
    Ok(ranked.into_iter().map(|(file, _)| file).collect())
}

fn why_no_text(
    context: &ViewContext,
    file: &PairedFile,
    side: Side,
    found: &[&SourceFile],
    compares: bool,
) -> Advice {
    let name = shown(base_name(&file.path));
    let text = match found {
        [] if let Some(reason) = why_no_file(&file.path) => return Advice::fact(reason),
        [] if context.workspace.is_report() => {
            let whose = if compares {
                format!("{}'s ", side.name())
            } else {
                String::new()
            };
            format!("This report does not hold the {whose}text of this file.")
        }
        [] if compares => {
            format!(
                "Without the {}'s text, the lines of the two builds cannot be paired.",
                side.name()
            )
        }
        [] => "The text of this file is not here.".into(),
        [one] => {
            return Advice::fact(
                one.text()
                    .err()
                    .map_or(String::new(), |problem| problem.to_string()),
            );
        }
        _ => return Advice::fact(format!("Several files could be {name}: choose one.")),
    };
    Advice::needing(
        text,
        Need::Source {
            name,
            baseline: compares && side == Side::Baseline,
        },
    )
}

/// Why `path` is no file that anyone could supply, if it is not.
fn why_no_file(path: &str) -> Option<&'static str> {
    if path.starts_with("node:") {
        Some("This code is built into Node.js, so there is no file to show.")
    } else if path.starts_with("<frozen ") {
        Some("This code is built into Python, so there is no file to show.")
    } else if path.starts_with('<') && path.ends_with('>') {
        Some("This code was generated, so there is no file to show.")
    } else {
        None
    }
}

/// What to say of `function` if it has no cost on the side that is shown, or after the filters.
pub fn why_no_cost(context: &ViewContext, function: PairedId) -> Result<Option<String>> {
    if context.analysis.table()?.has_cost(row_of(function)) {
        return Ok(None);
    }
    let place = context
        .options
        .only
        .map_or("here".into(), |side| format!("in the {}", side.name()));
    Ok(Some(format!("this function has no cost {place}")))
}

fn why_no_lines(context: &ViewContext, function: PairedId) -> Result<Advice> {
    if let Some(reason) = why_no_cost(context, function)? {
        return Ok(Advice::fact(format!("There are no lines to show: {reason}.")));
    }
    let (profile, recorded) = context.functions().origin(function);
    let has_address = profile
        .frames
        .values()
        .iter()
        .any(|frame| frame.function == recorded && frame.address.is_some());
    let Some(module) = profile.functions[recorded].module.filter(|_| has_address) else {
        return Ok(Advice::fact("The profile has no lines for this function."));
    };
    let text = match profile.functions[recorded].unresolved {
        true => "This code has no name, and so no lines.",
        false => "Lines need debug info, which this build lacks.",
    };
    let need = need_of(&profile.modules[module]);
    Ok(Advice {
        text: text.into(),
        need: need.filter(|it| profile.functions[recorded].unresolved || *it != Need::KernelSymbols),
    })
}

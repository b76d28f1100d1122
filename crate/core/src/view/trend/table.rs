//! Puts the answer together: the total, and a row for each function.

use super::answer::{Trend, TrendQuery, TrendRow};
use super::context::{Compared, TrendContext};
use super::{cautions, plot, story};
use crate::analysis::pairing::function_index::PairedId;
use crate::analysis::pairing::search::Matcher;
use crate::analysis::series::builds::Followed;
use crate::analysis::series::changes::Change;
use crate::base::escape::shown;
use crate::base::path::base_name;
use crate::base::problem::{Result, plural};
use crate::view::functions::Recorded;
use crate::view::labels::subject_in;
use crate::workspace::{PerSide, Side};

/// Answers a [`TrendQuery`].
pub fn trend(context: &TrendContext, query: &TrendQuery) -> Result<Trend> {
    let TrendContext { lineup, findings, .. } = context;
    let matches = Matcher::new(&query.search)?.functions(&lineup.functions)?;
    let mut listed: Vec<_> = findings
        .of_functions
        .iter()
        .filter(|(it, _)| matches[*it])
        .collect();
    let changed = listed.partition_point(|(_, changes)| !changes.is_empty());
    let steady_count = (listed.len() - changed) as u32;
    if !query.with_steady {
        listed.truncate(changed);
    }
    let rows = query.window.of(&listed).iter();
    let (builds, marks) = plot::total(context);
    let of_total = findings
        .of_total
        .iter()
        .map(|change| context.listed(Followed::Total, change));
    let (story, first_look) = story::story(context);
    let (sparks, spark_text) = sparks(context, Followed::Total, &findings.of_total);
    Ok(Trend {
        metric: lineup.metric.name.clone(),
        unit: shown(&lineup.metric.unit),
        headline: headline(context),
        remarks: context.remarks.clone(),
        noise: cautions::noise_note(context),
        warnings: cautions::warnings(context),
        sparks,
        spark_text,
        total_changes: of_total.collect(),
        rows: rows
            .map(|(function, changes)| row(context, *function, changes))
            .collect(),
        row_count: listed.len() as u32,
        steady_count,
        builds,
        marks,
        story,
        first_look,
    })
}

fn headline(context: &TrendContext) -> String {
    let Compared { sides, cost, costs } = context.ends();
    let values = PerSide::from_fn(|side| sides.value(&cost, side).to_f64());
    let largest = values.baseline.abs().max(values.candidate.abs());
    let text = |side: Side| costs.phrase(values[side], largest, false, side == Side::Candidate);
    format!(
        "{}: {} → {}{}{}",
        plural(context.build_count(), "build"),
        text(Side::Baseline),
        text(Side::Candidate),
        costs.per_run(),
        costs.growth_remark(&cost)
    )
}

fn sparks(context: &TrendContext, followed: Followed, changes: &[Change]) -> (Vec<f32>, String) {
    let (points, _) = context.findings.points(&context.lineup, followed);
    plot::sparks(
        &Vec::from_iter(points.iter().map(|point| point.mean)),
        !changes.is_empty(),
    )
}

fn row(context: &TrendContext, function: PairedId, changes: &[Change]) -> TrendRow {
    let functions = &context.lineup.functions;
    let followed = Followed::Function(function);
    let (sparks, spark_text) = sparks(context, followed, changes);
    let (list, listed) = functions.origin(function);
    let name = match &list.strings[list.functions[listed].linkage_name] {
        "" => functions.name(function),
        as_held => as_held,
    };
    TrendRow {
        subject: subject_in(functions, function, context.full_names),
        recorded: Recorded {
            name: name.into(),
            file: functions.file(function).into(),
            module: base_name(functions.module_path(function)).into(),
        },
        link: context.link(followed, 0, context.build_count() - 1),
        last: context.cost_in(followed, context.build_count() - 1),
        changes: changes
            .iter()
            .map(|change| context.listed(followed, change))
            .collect(),
        sparks,
        spark_text,
    }
}

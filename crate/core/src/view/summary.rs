//! The header above every view: what is measured, how much, and what to distrust.

use super::advice::Advice;
use super::cautions;
use super::cells::{CostCell, CostFormatter};
use super::context::ViewContext;
use super::labels::{chip, mention};
use super::modules::missing_binaries;
use super::quality;
use super::ranges::{self, TimeSummary};
use super::recording::{Recording, recording};
use super::state::Tab;
use super::units::rough_percent;
use crate::analysis::active_runs::{has_both_sides, recorded};
use crate::analysis::compare::total::TotalChange;
use crate::analysis::costs::metrics;
use crate::analysis::costs::sides::Sides;
use crate::analysis::keys::{RowKey, Selection};
use crate::analysis::options::{Scale, Target};
use crate::analysis::ranges::clock_of;
use crate::analysis::results::Hottest;
use crate::analysis::stacks::measurement::Measurement;
use crate::analysis::stacks::targets::can_filter_lines;
use crate::base::escape::shown;
use crate::base::path::base_name;
use crate::base::problem::Result;
use crate::base::wire::answers;
use crate::profile::{Metric, Profile};
use crate::workspace::{PerSide, Run, Side};

answers! {
    /// What holds for all views of an analysis.
    pub struct Summary {
        /// Both sides have runs. With `AnalysisOptions::only` set, cells have no comparison all the same.
        pub comparing: bool,
        /// The number of runs that the baseline has in this metric.
        pub baseline_runs: u32,
        /// The number of runs that the candidate has in this metric.
        pub candidate_runs: u32,
        /// The name of the metric that is shown.
        pub metric: String,
        /// The metrics that every one of those runs has.
        pub metrics: Vec<MetricRow>,
        /// The metrics that any ticked run has. Choosing one shows the runs that have it.
        pub metric_groups: Vec<MetricGroup>,
        /// The cost of all that the filters leave.
        pub total: CostCell,
        /// That cost in words: `1.35 s → 1.72 s per run (+28%)`, or `1,701 samples`.
        pub headline: String,
        /// What was recorded.
        pub recording: Recording,
        /// How much the filters leave, if not all: `showing 62% of total`.
        pub showing: Option<String>,
        /// Whether the options leave out any sample, or reshape any stack.
        pub is_filtered: bool,
        /// The text of each filter, for its chip.
        pub chips: Vec<String>,
        /// The text of the chip for the range of time, if there is one.
        pub time_chip: Option<String>,
        /// The same for the baseline's own time.
        pub base_time_chip: Option<String>,
        /// The length of the runs and the chosen range, if all runs have times.
        pub time: Option<TimeSummary>,
        /// Why the flame graph cannot be in the order of time, if it cannot.
        pub no_chart: Option<String>,
        /// How the baseline was scaled and what follows, if both sides are ranges of the same runs.
        pub range_note: Option<String>,
        /// How far the verdicts can be trusted.
        pub noise: Option<String>,
        /// What must be known before the view is trusted: lost samples, a missing binary, a misleading scale.
        pub warnings: Vec<Advice>,
        /// Trees are unfolded from call edges, and must say "estimated".
        pub estimated: bool,
        /// Whether the profiles count calls.
        pub has_call_counts: bool,
        /// Whether any cost has a source line.
        pub has_lines: bool,
        /// Whether a filter can act on a single line.
        pub can_filter_lines: bool,
        /// Whether any frame is inlined.
        pub has_inlined: bool,
        /// Every view, in the order of its key.
        pub tabs: Vec<TabState>,
        /// The view to open first.
        pub default_tab: Tab,
        /// The hottest function of the program's own, or else of all; in a comparison, the largest real change.
        pub default_selection: Option<Selection>,
        /// Why that is the default, if it was chosen from the program's own code.
        pub own_hottest: Option<OwnHottest>,
    }

    /// The function of the program's own that costs most, with the libraries that it calls.
    pub struct OwnHottest {
        /// Its short name.
        pub name: String,
        /// That cost in words: `950 ms (18%) with the libraries it calls`.
        pub cost: String,
    }

    /// Metrics that the same runs have.
    pub struct MetricGroup {
        /// Those runs: `heap.pprof`, or `heap1.pprof and 4 more`.
        pub runs: String,
        /// Their metrics.
        pub metrics: Vec<MetricRow>,
    }

    /// One metric to choose.
    pub struct MetricRow {
        /// Its name, for `AnalysisOptions::metric`.
        pub name: String,
        /// A longer name, where the profile gives one.
        pub title: Option<String>,
        /// What it counts in: `nanoseconds`, `bytes`, `count`.
        pub unit: String,
    }

    /// Whether a view can be shown.
    pub struct TabState {
        /// The view.
        pub tab: Tab,
        /// Why the data cannot support it, if it cannot.
        pub disabled: Option<String>,
    }
}

/// The header of the analysis.
pub fn summary(context: &ViewContext) -> Result<Summary> {
    let analysis = &context.analysis;
    let measurement = &analysis.measurement;
    let functions = context.functions();
    let runs = &functions.runs;
    let samples = &context.options.samples;
    let count = |side| runs.iter().filter(|run| run.side == side).count() as u32;
    let has_lines =
        |it: &Profile| !it.breakdowns.is_empty() || it.frames.values().iter().any(|frame| frame.line > 0);
    let time = ranges::time_summary(samples, runs);
    Ok(Summary {
        comparing: has_both_sides(runs),
        baseline_runs: count(Side::Baseline),
        candidate_runs: count(Side::Candidate),
        metric: measurement.metric().name.clone(),
        metrics: metrics::common(runs).into_iter().map(metric_row).collect(),
        metric_groups: metric_groups(&context.workspace.ticked_runs()),
        total: context
            .costs
            .judged_cell(&measurement.total(), || TotalChange::new(measurement).judgement),
        headline: headline(context),
        recording: recording(context),
        showing: showing(measurement),
        is_filtered: context.options.is_filtered(),
        chips: context
            .options
            .stacks
            .filters
            .iter()
            .map(|filter| chip(functions, filter))
            .collect(),
        time_chip: ranges::time_chip(samples, clock_of(runs)),
        base_time_chip: ranges::base_time_chip(samples, clock_of(runs)),
        no_chart: ranges::why_no_chart(runs, time.is_some(), measurement.sides.is_comparison())
            .map(String::from),
        time,
        range_note: ranges::comparison_note(samples, runs, measurement.metric(), measurement.sides.scale)
            .filter(|_| measurement.sides.is_comparison()),
        noise: measurement
            .sides
            .is_comparison()
            .then(|| cautions::noise_note(measurement)),
        warnings: warnings(context),
        estimated: measurement.is_estimated(),
        has_call_counts: analysis.counts_calls()?,
        has_lines: any(runs, has_lines),
        can_filter_lines: can_filter_lines(functions),
        has_inlined: any(runs, |profile| {
            profile.frames.values().iter().any(|frame| frame.inlined)
        }),
        tabs: tabs(runs),
        default_tab: default_tab(runs),
        default_selection: analysis
            .hottest()?
            .map(|hottest| Selection::of_function(functions.key(hottest.function))),
        own_hottest: analysis
            .hottest()?
            .and_then(|hottest| own_hottest(context, hottest)),
    })
}

fn own_hottest(context: &ViewContext, hottest: Hottest) -> Option<OwnHottest> {
    let analysis = &context.analysis;
    let sum = hottest.with_libraries?;
    let sides = analysis.sides();
    let cost = sides.shown_cost(sum);
    let value = sides.value(&cost, sides.shown()).to_f64();
    let share = rough_percent(sides.share(&cost, sides.shown()), false);
    let amount = match sides.scale {
        Scale::Share => share,
        _ => format!(
            "{} ({share})",
            context.costs.phrase(value, value.abs(), false, true)
        ),
    };
    let cost = if sum == analysis.own_sums()[hottest.function] {
        format!("{amount} of self cost")
    } else if analysis.measurement.is_estimated() {
        format!("an estimated {amount} with the libraries it calls")
    } else {
        format!("{amount} with the libraries it calls")
    };
    Some(OwnHottest {
        name: mention(context.functions(), hottest.function),
        cost,
    })
}

fn any(runs: &[Run], has: impl Fn(&Profile) -> bool) -> bool {
    runs.iter().any(|run| has(&run.profile))
}

fn has_trace(profile: &Profile) -> bool {
    !profile.trace.is_empty()
}

fn tabs(runs: &[Run]) -> Vec<TabState> {
    let has_calls = any(runs, |profile| profile.has_stacks() || profile.is_call_graph());
    let no_calls = (!has_calls).then_some("This profile records no stacks or calls.");
    let no_trace = (!any(runs, has_trace))
        .then_some("This profile has no branch records: those come from perf record -b.");
    let tabs = [
        (Tab::Tree, no_calls),
        (Tab::Flame, no_calls),
        (Tab::Functions, None),
        (Tab::Graph, no_calls),
        (Tab::Branches, no_trace),
    ];
    tabs.map(|(tab, why)| TabState {
        tab,
        disabled: why.map(String::from),
    })
    .into()
}

fn default_tab(runs: &[Run]) -> Tab {
    let is_bare_trace =
        |it: &Profile| has_trace(it) && it.functions.values().iter().all(|function| function.unresolved);
    if runs.iter().all(|run| is_bare_trace(&run.profile)) {
        Tab::Branches
    } else if any(runs, Profile::has_stacks) && !has_both_sides(runs) && !any(runs, has_trace) {
        // The stacks of a trace are only its inlined frames, and make no flame graph to start with.
        Tab::Flame
    } else {
        Tab::Functions
    }
}

fn metric_groups(ticked: &[Run]) -> Vec<MetricGroup> {
    let group = |group: metrics::Group| {
        let first = shown(base_name(&ticked[group.runs[0]].path));
        let runs = match group.runs.len() - 1 {
            0 => first,
            more => format!("{first} and {more} more"),
        };
        MetricGroup {
            runs,
            metrics: group.metrics.into_iter().map(metric_row).collect(),
        }
    };
    metrics::groups(ticked).into_iter().map(group).collect()
}

fn metric_row(metric: &Metric) -> MetricRow {
    MetricRow {
        name: metric.name.clone(),
        title: metric.title.as_deref().map(shown),
        unit: shown(&metric.unit),
    }
}

fn headline(context: &ViewContext) -> String {
    let measurement = &context.analysis.measurement;
    let total = measurement.total();
    // All of the total is always 100% of it, so that is given in cost.
    let is_all_shares = measurement.sides.scale == Scale::Share && total.sums == measurement.sides.totals;
    let (lead, scale) = match is_all_shares {
        true => ("Shares of ", Scale::PerRun),
        false => ("", measurement.sides.scale),
    };
    let sides = Sides {
        scale,
        ..measurement.sides
    };
    let costs = CostFormatter::new(measurement.metric().clone(), sides);
    let values = PerSide::from_fn(|side| sides.value(&total, side).to_f64());
    let largest = values.baseline.abs().max(values.candidate.abs());
    let last = costs.phrase(values[sides.shown()], largest, false, true) + costs.per_run();
    if !sides.is_comparison() {
        return format!("{lead}{last}");
    }
    let first = costs.phrase(values.baseline, largest, false, false);
    format!("{lead}{first} → {last}{}", costs.growth_remark(&total))
}

fn showing(measurement: &Measurement) -> Option<String> {
    let sides = &measurement.sides;
    let total = measurement.total();
    let part = |side| rough_percent(sides.share(&total, side), false);
    (total.sums != sides.totals).then(|| match sides.is_comparison() {
        true => format!(
            "showing {} → {} of total",
            part(Side::Baseline),
            part(Side::Candidate)
        ),
        false => format!("showing {} of total", part(sides.shown())),
    })
}

fn warnings(context: &ViewContext) -> Vec<Advice> {
    let measurement = &context.analysis.measurement;
    let sides = &measurement.sides;
    let metric = measurement.metric();
    let runs = &context.functions().runs;
    let is_share = sides.scale == Scale::Share;
    let mut warnings = quality::warnings(recorded(runs), metric, sides.scale);
    warnings.extend(ranges::warnings(&context.options.samples, runs, metric));
    warnings.extend(missing_binaries(recorded(runs), metric));
    if metric.counts_samples() && !is_share && metrics::periods_differ(runs) {
        warnings.push(Advice::fact(quality::MIXED_RATES_WARNING));
    }
    if is_share {
        warnings.push(Advice::fact(
            "Shares add up to 100%, so one regression makes all else look faster.",
        ));
    }
    warnings.extend(cautions::warnings(measurement));
    for (filter, _) in context
        .options
        .stacks
        .filters
        .iter()
        .zip(&measurement.shape.is_idle)
        .filter(|(_, idle)| **idle)
    {
        let why = match &filter.target {
            Target::Row(RowKey::Line(line)) if has_both_sides(runs) && line.side(runs).is_some() => {
                "is not applied: finding its line in the other build takes the source of both"
            }
            Target::Row(RowKey::Line(_)) => "is not applied: its line is of runs that are not shown",
            _ => "matches no function",
        };
        let chip = chip(context.functions(), filter);
        warnings.push(Advice::fact(format!("The filter \"{chip}\" {why}.")));
    }
    warnings
}

//! What to say of a recording that gives a plausible picture and a wrong one.

use super::advice::Advice;
use super::ranges;
use super::units::rough_percent;
use crate::analysis::active_runs::{has_both_sides, recorded, shown_runs};
use crate::analysis::costs::metrics;
use crate::analysis::options::{AnalysisOptions, Scale};
use crate::analysis::ranges::check;
use crate::base::escape::shown;
use crate::base::need::Need;
use crate::base::numbers::grouped;
use crate::profile::{Metric, Profile, Quality, Totals};
use crate::workspace::{Run, Side, Workspace};

/// What to say when profiles of memory in use are added up.
pub const SNAPSHOT_WARNING: &str = "These profiles show memory in use at one moment each, and their sum was never \
    in use at once. For successive dumps of one process it means nothing: open one, or compare two.";
/// What to say when samples of different periods are added up or compared.
pub const MIXED_RATES_WARNING: &str = "The runs were sampled at different rates, so their samples are not worth the \
    same. Choose a metric of time if they have one, or record them at one rate.";
const ROUGH_STACKS: &str = "Much of this program calls itself in cycles, so its estimated stacks can be far off. \
    Trees, flame graphs, totals by file and what filters leave rest on them. Without a filter, the seconds of \
    functions and calls are exact. For true stacks, record with py-spy.";
const SHARED_TOTALS: &str = "Totals are estimates: each function's cost is shared among its callers by their \
    numbers of calls, as if all its calls cost the same.";
const NO_PROGRAM: &str =
    "This profile has only addresses, and means nothing without the very build that wrote it.";

/// A program with frame pointers still has a few samples in a loader or a C library that has none.
const BROKEN_SHARE: f64 = 0.1;
/// Fewer broken stacks than this can be the start of a short run.
const FEWEST_BROKEN: u64 = 5;
/// Fewer cut stacks than this part of all change no total that anybody reads.
const CUT_SHARE: f64 = 0.005;
/// With less than this part of the self cost in cycles, estimated stacks stay near the stated totals.
const CYCLES_SHARE: f64 = 0.05;

/// The warnings of [`warnings`] and of the range of time, for what `options` would show. Nothing is analysed to find them.
pub fn of_workspace(workspace: &Workspace, options: &AnalysisOptions) -> Vec<Advice> {
    let runs = shown_runs(workspace, options);
    of_runs(&runs, options, options.scale.applied(has_both_sides(&runs)))
}

/// The same for `runs`, where those of a side become one number by `scale`.
pub fn of_runs(runs: &[Run], options: &AnalysisOptions, scale: Scale) -> Vec<Advice> {
    let Ok(metric) = metrics::choose(runs, options.metric.as_deref()) else {
        return Vec::new();
    };
    let mut found = warnings(recorded(runs), &metric, scale);
    // A range that cannot be cut gets an error, which says all.
    if check(&options.samples, runs, &metric).is_ok() {
        found.extend(ranges::warnings(&options.samples, runs, &metric));
    }
    found
}

/// What is wrong with the recordings of `runs` themselves, when they are shown in `metric` and at `scale`.
pub fn warnings(runs: &[Run], metric: &Metric, scale: Scale) -> Vec<Advice> {
    let mut texts = Vec::new();
    let mut of_all = Quality::default();
    for (side, title) in [(Side::Candidate, "Candidate: "), (Side::Baseline, "Baseline: ")] {
        let mut quality = Quality::default();
        let mut lost = 0u64;
        for run in runs.iter().filter(|run| run.side == side) {
            quality.add(&run.profile.header.quality);
            lost = lost.saturating_add(run.profile.header.lost_samples);
        }
        let prefix = if has_both_sides(runs) { title } else { "" };
        let found = [
            lost_samples(lost, &quality),
            broken_stacks(&quality),
            cut_stacks(&quality),
        ];
        texts.extend(found.into_iter().flatten().map(|text| format!("{prefix}{text}")));
        of_all.add(&quality);
    }
    texts.extend(unlike_events(&of_all, metric));
    if metric.snapshot && shows_a_sum(runs, scale) {
        texts.push(SNAPSHOT_WARNING.into());
    }
    if metric.totals == Totals::Shared {
        texts.push(SHARED_TOTALS.into());
    }
    if runs.iter().any(|run| has_rough_stacks(&run.profile)) {
        texts.push(ROUGH_STACKS.into());
    }
    let lacks_program = runs.iter().any(|run| run.profile.header.program_code.is_some());
    let program = lacks_program.then(|| Advice::needing(NO_PROGRAM, Need::program()));
    program
        .into_iter()
        .chain(texts.into_iter().map(Advice::fact))
        .collect()
}

/// Whether the cost of a side is that of several recordings together, and not their mean or a share.
fn shows_a_sum(runs: &[Run], scale: Scale) -> bool {
    let has_several = |side| runs.iter().filter(|run| run.side == side).count() > 1;
    runs.iter().any(|run| run.recordings > 1)
        || (scale == Scale::Sum && Side::BOTH.into_iter().any(has_several))
}

/// Whether `profile` states totals which the stacks that are estimated from its calls will contradict.
fn has_rough_stacks(profile: &Profile) -> bool {
    !profile.stated_totals.is_empty() && profile.share_in_cycles() >= CYCLES_SHARE
}

fn lost_samples(lost: u64, quality: &Quality) -> Option<String> {
    let count = match lost {
        0 => return None,
        1 => "1 sample was".to_owned(),
        _ => format!("{} samples were", grouped(lost.into())),
    };
    let share = match quality.samples {
        0 => String::new(),
        kept => {
            let share = lost as f64 / (lost as f64 + kept as f64);
            format!(" ({} of all)", rough_percent(share, false))
        }
    };
    Some(format!(
        "{count} lost while recording{share}, so totals are too low. \
         Record at a lower rate, or with larger buffers."
    ))
}

fn broken_stacks(quality: &Quality) -> Option<String> {
    let share = share_of(quality.broken_stacks, quality);
    (share >= BROKEN_SHARE && quality.broken_stacks >= FEWEST_BROKEN).then(|| {
        format!(
            "{}{} of the stacks break off in code without frame pointers, so their callers are \
             missing or wrong. Self costs are right. Record with --call-graph dwarf, or build with \
             -fno-omit-frame-pointer.",
            if share < 1.0 { "At least " } else { "" },
            rough_percent(share, false)
        )
    })
}

fn cut_stacks(quality: &Quality) -> Option<String> {
    let share = share_of(quality.cut_stacks, quality);
    let limit = quality.depth_limit.as_ref().filter(|_| share >= CUT_SHARE)?;
    let text = format!(
        "{} of the stacks were cut at the profiler's depth limit of {} frames, so the totals of their outer \
         callers are too low. {}",
        rough_percent(share, false),
        limit.frames,
        shown(&limit.remedy)
    );
    Some(text.trim_end().into())
}

fn unlike_events(quality: &Quality, metric: &Metric) -> Option<String> {
    (metric.name == Metric::samples().name && quality.events.len() > 1).then(|| {
        format!(
            "The metric samples adds up unlike events ({}), whose samples are not worth the same. \
             Choose the metric of one event.",
            shown(&quality.events.join(", "))
        )
    })
}

fn share_of(stacks: u64, quality: &Quality) -> f64 {
    stacks as f64 / quality.samples.max(stacks).max(1) as f64
}

//! The range of time in words, and what to know before trusting its numbers.

use super::advice::Advice;
use super::units::rough_percent;
use crate::analysis::active_runs::{has_both_sides, recorded};
use crate::analysis::costs::metrics::column_in;
use crate::analysis::options::{BaseTime, SampleOptions, Scale};
use crate::analysis::ranges::{coarsest_tick, compared_lengths, length_of, overlaps, ranges_of};
use crate::base::time::{TimeRange, duration, seconds};
use crate::base::wire::answers;
use crate::profile::Metric;
use crate::workspace::{Run, Side};

answers! {
    /// The time of runs that all have one.
    pub struct TimeSummary {
        /// The length of the longest run, in nanoseconds.
        pub length: f64,
        /// That length as text: `4.00 s`.
        pub length_text: String,
        /// The chosen range as `--time` spells it, or nothing.
        pub range: String,
        /// The baseline's own range in the same spelling, or nothing.
        pub base_range: String,
        /// Whether each side has runs of its own.
        pub compares_builds: bool,
    }
}

/// The time of `runs`, unless some have none.
pub fn time_summary(options: &SampleOptions, runs: &[Run]) -> Option<TimeSummary> {
    let length = runs
        .iter()
        .try_fold(0, |longest, run| Some(length_of(run)?.max(longest)))?;
    Some(TimeSummary {
        length: length as f64,
        length_text: duration(length),
        range: options.time.map(|range| range.to_string()).unwrap_or_default(),
        base_range: match options.base_time {
            Some(BaseTime::Range(range)) => range.to_string(),
            Some(BaseTime::Rest) | None => String::new(),
        },
        compares_builds: has_both_sides(recorded(runs)),
    })
}

/// The chip of the range: `time: 2.35 to 2.5 s (150 ms)`.
pub fn time_chip(options: &SampleOptions) -> Option<String> {
    options.time.map(|range| {
        let length = range
            .end
            .map(|end| format!(" ({})", duration(end.saturating_sub(range.start))));
        format!("time: {}{}", in_words(range), length.unwrap_or_default())
    })
}

/// The chip of the baseline's time: `baseline: the rest`.
pub fn base_time_chip(options: &SampleOptions) -> Option<String> {
    options.base_time.map(|time| match time {
        BaseTime::Rest => "baseline: the rest".into(),
        BaseTime::Range(range) => format!("baseline: {}", in_words(range)),
    })
}

fn in_words(TimeRange { start, end }: TimeRange) -> String {
    match end {
        Some(end) => format!("{} to {} s", seconds(start), seconds(end)),
        None => format!("from {} s on", seconds(start)),
    }
}

/// What to know of a comparison between two ranges of the same runs.
pub fn comparison_note(options: &SampleOptions, runs: &[Run], scale: Scale) -> Option<String> {
    let lengths = compared_lengths(options, runs)?;
    let count = runs.iter().filter(|run| run.is_twin).count() as u64;
    let mut note = String::new();
    if scale != Scale::Share && lengths.baseline != lengths.candidate {
        let [from, to] = Side::BOTH.map(|side| duration(lengths[side] / count));
        note = format!("The baseline is scaled from {from} to {to}. ");
    }
    Some(note + "A range picked by eye makes the verdicts optimistic.")
}

/// The resolution of the times of `runs`, if rows have been merged.
pub fn resolution(runs: &[Run]) -> Option<String> {
    let tick = coarsest_tick(runs);
    (tick > 1).then(|| duration(tick))
}

/// What a range of `runs` leaves out or blurs.
pub fn warnings(options: &SampleOptions, runs: &[Run], metric: &Metric) -> Vec<Advice> {
    if !options.chooses_time() || runs.iter().any(|run| length_of(run).is_none()) {
        return Vec::new();
    }
    let coarse = resolution(runs).map(|tick| {
        format!(
            "This recording is so long that its times have a resolution of {tick}. \
             Each end of the range moves to the nearest such step."
        )
    });
    let has_trace = runs.iter().any(|run| !run.profile.trace.is_empty());
    let texts = [
        coarse,
        untimed_cost(runs, metric),
        emptiness(options, runs, metric),
        overlaps(options, runs)
            .then(|| "The two ranges overlap, and what lies in both counts on both sides.".into()),
        has_trace.then(|| "Branch records have no times, so their lists cover the whole recording.".into()),
    ];
    texts.into_iter().flatten().map(Advice::fact).collect()
}

/// Says how much of the cost has no time, if some has and some has not.
fn untimed_cost(runs: &[Run], metric: &Metric) -> Option<String> {
    let mut all = 0.0;
    let mut timed = 0.0;
    for Run { profile, .. } in runs {
        let (column, factor) = column_in(profile, metric)?;
        all += profile.total(column) as f64 * factor as f64;
        timed += profile.timeline.total(column) as f64 * factor as f64;
    }
    let part = rough_percent(1.0 - timed / all, false);
    (0.0 < timed && timed < all).then(|| format!("{part} of the cost has no time, and lies in no range."))
}

/// Says which sides have no cost in their time.
fn emptiness(options: &SampleOptions, runs: &[Run], metric: &Metric) -> Option<String> {
    let has_cost = |run: &Run| match ranges_of(options, run.side).zip(column_in(&run.profile, metric)) {
        Some((ranges, (column, _))) => run.profile.timeline.has_cost_within(&ranges, column),
        None => true,
    };
    let is_empty = |side: &Side| !runs.iter().any(|run| run.side == *side && has_cost(run));
    match Side::BOTH.into_iter().filter(is_empty).collect::<Vec<_>>()[..] {
        [side] if has_both_sides(runs) => {
            Some(format!("The {} has no sample in its range of time.", side.name()))
        }
        [_, _] => Some("No sample lies in this range of time.".into()),
        _ => None,
    }
}

//! The range of time in words, and what to know before trusting its numbers.

use super::advice::Advice;
use super::heap::{size_text, when_text};
use super::units::rough_percent;
use crate::analysis::active_runs::{has_both_sides, recorded};
use crate::analysis::costs::metrics::column_in;
use crate::analysis::options::{BaseTime, SampleOptions, Scale};
use crate::analysis::ranges::{
    check_clocks, clock_of, coarsest_tick, compared_lengths, length_of, levels_in, overlaps, ranges_of,
};
use crate::base::clock::Clock;
use crate::base::time::duration;
use crate::base::wire::answers;
use crate::profile::{Levels, Metric};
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
        /// What the times count.
        pub clock: Clock,
    }
}

/// The time of `runs`, unless some have none.
pub fn time_summary(options: &SampleOptions, runs: &[Run]) -> Option<TimeSummary> {
    let length = runs
        .iter()
        .try_fold(0, |longest, run| Some(length_of(run)?.max(longest)))?;
    check_clocks(runs).ok()?;
    let clock = clock_of(runs);
    Some(TimeSummary {
        clock,
        length: length as f64,
        length_text: clock.length(length),
        range: options.time.map(|range| clock.spelled(range)).unwrap_or_default(),
        base_range: match options.base_time {
            Some(BaseTime::Range(range)) => clock.spelled(range),
            Some(BaseTime::Rest) | None => String::new(),
        },
        compares_builds: has_both_sides(recorded(runs)),
    })
}

/// Why the flame graph of `runs` cannot be in the order of time, if it cannot.
pub fn why_no_chart(runs: &[Run], has_time: bool, shows_change: bool) -> Option<&'static str> {
    if !has_time {
        return Some("This profile does not say when its samples were taken.");
    }
    why_not_in_order(runs)
        .or(shows_change.then_some("A change has no order of time. Show the baseline or the candidate."))
}

/// Why the stacks of `runs` cannot be laid along their time, if they cannot.
pub fn why_not_in_order(runs: &[Run]) -> Option<&'static str> {
    let has_heap = runs.iter().any(|run| !run.profile.timeline.levels().is_empty());
    has_heap
        .then_some("A heap profile does not say when each call ran. Choose a range in the timeline instead.")
}

/// The chip of the range: `time: 2.35 to 2.5 s (150 ms)`.
pub fn time_chip(options: &SampleOptions, clock: Clock) -> Option<String> {
    options.time.map(|range| {
        let length = range
            .end
            .filter(|_| clock == Clock::Nanoseconds)
            .map(|end| format!(" ({})", duration(end.saturating_sub(range.start))));
        format!("time: {}{}", clock.in_words(range), length.unwrap_or_default())
    })
}

/// The chip of the baseline's time: `baseline: the rest`.
pub fn base_time_chip(options: &SampleOptions, clock: Clock) -> Option<String> {
    options.base_time.map(|time| match time {
        BaseTime::Rest => "baseline: the rest".into(),
        BaseTime::Range(range) => format!("baseline: {}", clock.in_words(range)),
    })
}

/// What to know of a comparison between two ranges of the same runs.
pub fn comparison_note(
    options: &SampleOptions,
    runs: &[Run],
    metric: &Metric,
    scale: Scale,
) -> Option<String> {
    let lengths = compared_lengths(options, runs, metric)?;
    if runs.iter().any(|run| levels_in(run, metric).is_some()) {
        return Some("Each side is the heap at one moment, so nothing is scaled.".into());
    }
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
    (tick > 1).then(|| clock_of(runs).length(tick))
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
        heap_note(options, runs, metric),
        untimed_cost(runs, metric),
        emptiness(options, runs, metric),
        overlaps(options, runs)
            .then(|| "The two ranges overlap, and what lies in both counts on both sides.".into()),
        has_trace.then(|| "Branch records have no times, so their lists cover the whole recording.".into()),
    ];
    texts.into_iter().flatten().map(Advice::fact).collect()
}

/// Says what a range of a heap profile holds: which snapshot, or how exact its allocations are.
fn heap_note(options: &SampleOptions, runs: &[Run], metric: &Metric) -> Option<String> {
    runs.iter()
        .find(|run| !run.profile.timeline.levels().is_empty())?;
    if !runs.iter().any(|run| levels_in(run, metric).is_some()) {
        return Some(
            "This profile notes the time only now and then. What was allocated between two such times is shared \
             evenly at the ends of the range."
                .into(),
        );
    }
    let all_levels = runs.iter().filter_map(|run| levels_in(run, metric));
    let note = match all_levels
        .flat_map(Levels::snapshots)
        .all(|snapshot| snapshot.has_stacks)
    {
        true => "Memory does not add up over time, so a range shows its fullest moment",
        false => "Memory does not add up over time, so a range shows its largest snapshot with stacks",
    };
    let shown: Vec<_> = runs
        .iter()
        .filter_map(|run| Some((run.side, shown_snapshot(options, run, metric)?)))
        .collect();
    Some(match (runs.len(), &shown[..]) {
        (1, [(_, only)]) => format!("{note}: {only}."),
        (2, [(one, first), (other, second)]) if one != other => {
            format!(
                "{note}. In the {} that is {first}, and in the {} {second}.",
                one.name(),
                other.name()
            )
        }
        _ => format!("{note} in each run."),
    })
}

/// The size and the time of the snapshot that stands for the range of `run`.
fn shown_snapshot(options: &SampleOptions, run: &Run, metric: &Metric) -> Option<String> {
    let timeline = &run.profile.timeline;
    let levels = levels_in(run, metric)?;
    let snapshot = &levels.snapshots()[timeline.fullest_within(levels, &ranges_of(options, run.side)?)?];
    let start = snapshot.when.start - timeline.bounds()?.start;
    let when = match snapshot.when.length {
        0 => when_text(run, snapshot),
        length => format!(
            "between {} and {}",
            timeline.clock.point(start),
            timeline.clock.point(start + length)
        ),
    };
    Some(format!(
        "{} {when}",
        size_text(&run.profile.metrics[levels.metric], snapshot.total)
    ))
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
        // The note on the heap says it better.
        Some(_) if levels_in(run, metric).is_some() => true,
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

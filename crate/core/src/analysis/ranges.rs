//! The time that counts in each run, and whether the runs can be cut to it.

use std::ops::Range;

use super::costs::metrics::column_in;
use super::options::{BaseTime, SampleOptions};
use crate::base::clock::Clock;
use crate::base::problem::{Problem, Result};
use crate::base::time::TimeRange;
use crate::profile::{Levels, Metric};
use crate::workspace::{PerSide, Run, Side};

/// Nanoseconds from a run's earliest sample, in rising order and without overlap.
pub type Ranges = Vec<Range<u64>>;

fn bounded(range: TimeRange) -> Range<u64> {
    range.start..range.end.unwrap_or(u64::MAX).max(range.start)
}

/// The time that counts on `side`. There is none if all of it does.
pub fn ranges_of(options: &SampleOptions, side: Side) -> Option<Ranges> {
    match options.base_time.filter(|_| side == Side::Baseline) {
        None => options.time.map(|range| vec![bounded(range)]),
        Some(BaseTime::Range(range)) => Some(vec![bounded(range)]),
        Some(BaseTime::Rest) => {
            let inside = bounded(options.time.unwrap_or_default());
            Some(vec![0..inside.start, inside.end..u64::MAX])
        }
    }
}

/// The time that counts on either side. There is none if all of it does.
pub fn ranges_of_both(options: &SampleOptions) -> Option<Ranges> {
    let mut all = [
        ranges_of(options, Side::Baseline)?,
        ranges_of(options, Side::Candidate)?,
    ]
    .concat();
    all.sort_by_key(|range| range.start);
    all.dedup_by(|next, last| {
        let overlaps = next.start <= last.end;
        if overlaps {
            last.end = last.end.max(next.end);
        }
        overlaps
    });
    Some(all)
}

/// The length of `run` in nanoseconds, if it has times.
pub fn length_of(run: &Run) -> Option<u64> {
    run.profile.timeline.bounds().map(|bounds| bounds.length)
}

/// The resolution in nanoseconds of the run whose times are least exact.
pub fn coarsest_tick(runs: &[Run]) -> u64 {
    runs.iter()
        .map(|run| run.profile.timeline.tick())
        .max()
        .unwrap_or(1)
}

/// What the times of `runs` count. [`check_clocks`] tells whether they agree on that.
pub fn clock_of(runs: &[Run]) -> Clock {
    runs.first()
        .map_or(Clock::default(), |run| run.profile.timeline.clock)
}

/// Fails unless the times of all `runs` count the same thing.
pub fn check_clocks(runs: &[Run]) -> Result<()> {
    let clock = clock_of(runs);
    let Some(other) = runs.iter().find(|run| run.profile.timeline.clock != clock) else {
        return Ok(());
    };
    let what = format!(
        "its times count {}, and those of the first run count {}",
        other.profile.timeline.clock.word(),
        clock.word()
    );
    Err(Problem::new(what)
        .in_file(&other.path)
        .remedy("Record all runs with the same unit of time."))
}

/// The snapshots of `run` in `metric`, if that is a level of memory.
pub fn levels_in<'a>(run: &'a Run, metric: &Metric) -> Option<&'a Levels> {
    run.profile.timeline.levels_of(column_in(&run.profile, metric)?.0)
}

/// The nanoseconds that count in all runs of each side, if two ranges of the same runs are compared. A level of
/// memory does not grow with the length of its range, so there each side has 1.
pub fn compared_lengths(options: &SampleOptions, runs: &[Run], metric: &Metric) -> Option<PerSide<u64>> {
    let length = |side| {
        if runs.iter().any(|run| levels_in(run, metric).is_some()) {
            return 1;
        }
        let all = 0..u64::MAX;
        let ranges = ranges_of(options, side).unwrap_or(vec![all]);
        let of_side = runs.iter().filter(|run| run.side == side);
        of_side.fold(0u64, |sum, run| {
            sum.saturating_add(run.profile.timeline.length_within(&ranges))
        })
    };
    runs.iter()
        .any(|run| run.is_twin)
        .then(|| PerSide::from_fn(length))
}

/// Whether two ranges of the same runs are compared, and have some time in common.
pub fn overlaps(options: &SampleOptions, runs: &[Run]) -> bool {
    let Some(BaseTime::Range(base)) = options.base_time else {
        return false;
    };
    let [base, own] = [base, options.time.unwrap_or_default()].map(bounded);
    runs.iter().any(|run| run.is_twin) && base.start < own.end && own.start < base.end
}

/// Fails unless `runs` can be cut to the time that `options` ask for.
pub fn check(options: &SampleOptions, runs: &[Run], metric: &Metric) -> Result<()> {
    check_ends(options, runs, metric)?;
    runs.iter()
        .try_for_each(|run| check_snapshot(options, run, metric))
}

/// Fails if `run` had a heap in its range, and no snapshot says whose it was. A total of 0 would be wrong.
fn check_snapshot(options: &SampleOptions, run: &Run, metric: &Metric) -> Result<()> {
    let timeline = &run.profile.timeline;
    match levels_in(run, metric).zip(ranges_of(options, run.side)) {
        Some((levels, ranges))
            if timeline.fullest_within(levels, &ranges).is_none() && timeline.length_within(&ranges) > 0 =>
        {
            Err(
                Problem::new(format!("{} has no snapshot with stacks in this range", run.path))
                    .remedy("Choose a wider range, or record with more detailed snapshots."),
            )
        }
        _ => Ok(()),
    }
}

/// Fails unless `runs` have times, and the ranges of `options` start within them.
pub fn check_ends(options: &SampleOptions, runs: &[Run], metric: &Metric) -> Result<()> {
    for run in runs.iter().filter(|run| ranges_of(options, run.side).is_some()) {
        check_times(run, metric)?;
    }
    if options.chooses_time() && runs.iter().all(|run| length_of(run).is_some()) {
        check_clocks(runs)?;
    }
    let has_own_range = |run: &&Run| run.side == Side::Baseline && options.base_time.is_some();
    if let Some(range) = options.time {
        check_reach(range, runs.iter().filter(|run| !has_own_range(run)))?;
    }
    if let Some(BaseTime::Range(range)) = options.base_time {
        check_reach(range, runs.iter().filter(has_own_range))?;
    }
    if compared_lengths(options, runs, metric)
        .is_some_and(|lengths| lengths.values().any(|&length| length == 0))
    {
        return Err(
            Problem::new("one of the two ranges holds none of the recording's time")
                .remedy("Choose a range that is longer than the resolution of the times, and leaves a rest."),
        );
    }
    Ok(())
}

/// Fails unless `run` says when its costs in `metric` were recorded.
pub fn check_times(run: &Run, metric: &Metric) -> Result<()> {
    let profile = &run.profile;
    let is_untimed = |(column, _)| {
        levels_in(run, metric).is_none() && !profile.timeline.has_cost(column) && profile.total(column) != 0
    };
    let problem = if length_of(run).is_none() {
        Problem::new("it does not say at what time its samples were taken").remedy(
            "Times come from perf, samply, JFR, Chrome traces, a .cpuprofile, and speedscope files whose unit is a time.",
        )
    } else if column_in(profile, metric).is_some_and(is_untimed) {
        Problem::new(format!("its costs in {} have no times", metric.name)).remedy("Choose another metric.")
    } else {
        return Ok(());
    };
    Err(problem.in_file(&run.path))
}

fn check_reach<'a>(range: TimeRange, runs: impl Iterator<Item = &'a Run>) -> Result<()> {
    let runs: Vec<_> = runs.cloned().collect();
    let lengths: Vec<_> = runs.iter().filter_map(length_of).collect();
    let Some(&longest) = lengths.iter().max() else {
        return Ok(());
    };
    let clock = clock_of(&runs);
    // A number with no unit is seconds, which on a clock that counts is a thousand million times too much.
    let is_mistaken = |&end: &u64| clock != Clock::Nanoseconds && end / 1_000 > longest;
    let (verb, time) = match range.end.filter(is_mistaken) {
        _ if range.start > longest => ("starts", range.start),
        Some(end) => ("ends", end),
        None => return Ok(()),
    };
    let subject = if lengths.len() == 1 {
        "the recording"
    } else {
        "the longest run"
    };
    let what = format!(
        "the range {verb} at {}, but {subject} lasts only {}",
        clock.moment(time, 1),
        clock.length(longest)
    );
    Err(Problem::new(what).remedy(match clock {
        Clock::Nanoseconds => "Times count from a run's first sample.",
        _ => "This clock counts no seconds. Write the ends with k, M or G: 300k..1.5M.",
    }))
}

//! A run's timeline as records. Times count from the run's start, so the file does not tell when it was recorded.

use super::contents::damaged;
use super::schema;
use crate::base::clock::Clock;
use crate::base::limits::TIMELINE_NUMBERS;
use crate::base::problem::Result;
use crate::profile::{Id, Profile, SampleId, Timeline, When};

/// The clocks, in the order of their numbers in the file.
const CLOCKS: [Clock; 3] = [Clock::Nanoseconds, Clock::Instructions, Clock::Bytes];

/// The time that `timeline` covers, if it has any.
pub fn clock(timeline: &Timeline) -> Option<schema::Clock> {
    timeline.bounds().map(|bounds| schema::Clock {
        start: bounds.start % timeline.tick(),
        length: bounds.length,
        tick: timeline.tick(),
        has_whole_intervals: timeline.has_whole_intervals,
        unit: CLOCKS
            .iter()
            .position(|&clock| clock == timeline.clock)
            .unwrap_or(0) as u32,
    })
}

/// The rows of `profile`'s timeline, in records of about `piece` numbers.
pub fn records(profile: &Profile, piece: usize) -> impl Iterator<Item = schema::Times> {
    let timeline = &profile.timeline;
    let metrics = profile.metrics.len();
    let length = (piece / metrics).max(1);
    (0..timeline.rows()).step_by(length).map(move |first| {
        let mut record = schema::Times::default();
        let mut before = timeline.bounds().map_or(0, |bounds| bounds.start);
        for row in (first..timeline.rows()).take(length) {
            let when = timeline.when(row);
            record
                .start_step
                .push(when.start - std::mem::replace(&mut before, when.start));
            record.length.push(when.length);
            record.sample.push(timeline.sample(row).index() as u32);
            record
                .costs
                .extend((0..metrics).map(|metric| timeline.cost(row, metric).unsigned_abs()));
        }
        record
    })
}

/// An empty timeline for a run with `clock`.
pub fn timeline(clock: &schema::Clock) -> Result<Timeline> {
    let schema::Clock {
        start,
        length,
        tick,
        has_whole_intervals,
        unit,
    } = *clock;
    if !tick.is_power_of_two() || start.checked_add(length).is_none() {
        return Err(damaged("a run's clock is impossible"));
    }
    let mut timeline = Timeline::resumed(TIMELINE_NUMBERS, When { start, length }, tick);
    timeline.has_whole_intervals = has_whole_intervals;
    timeline.clock = *CLOCKS
        .get(unit as usize)
        .ok_or_else(|| damaged("a run's clock is of an unknown kind"))?;
    Ok(timeline)
}

/// Adds the rows of `record` to `profile`. `samples` has the id of each row of the file's samples.
pub fn add(profile: &mut Profile, samples: &[SampleId], record: &schema::Times) -> Result<()> {
    let bounds = profile
        .timeline
        .bounds()
        .ok_or_else(|| damaged("a run has times and no clock"))?;
    let costs = record.costs.chunks_exact(profile.metrics.len());
    let rows = record.sample.len();
    if [record.start_step.len(), record.length.len(), costs.len()] != [rows; 3] {
        return Err(damaged("the columns of a table differ in length"));
    }
    let mut start = bounds.start;
    for (row, costs) in costs.enumerate() {
        start = start.saturating_add(record.start_step[row]);
        let when = When {
            start,
            length: record.length[row],
        };
        let is_inside = start
            .checked_add(when.length)
            .is_some_and(|end| end <= bounds.end());
        let Some(&sample) = samples.get(record.sample[row] as usize).filter(|_| is_inside) else {
            return Err(damaged("a time lies outside its run, or has no sample"));
        };
        for (metric, &cost) in costs.iter().enumerate() {
            profile
                .timeline
                .add(when, sample, metric, cost.try_into().map_err(damaged)?);
        }
    }
    Ok(())
}

/// Fails if the rows of some sample add up to more than its costs, or the run is of a kind that has no times.
pub fn check(profile: &Profile) -> Result<()> {
    let timeline = &profile.timeline;
    if timeline.bounds().is_none() {
        return Ok(());
    }
    if profile.is_call_graph() || !profile.breakdowns.is_empty() {
        return Err(damaged("a run has both times and costs by line or by call"));
    }
    for metric in 0..profile.metrics.len() {
        let mut left: Vec<_> = profile
            .samples
            .ids()
            .map(|it| profile.costs.get(it, metric).max(0))
            .collect();
        for row in 0..timeline.rows() {
            let left = &mut left[timeline.sample(row).index()];
            *left -= timeline.cost(row, metric);
            if *left < 0 {
                return Err(damaged("the times of a sample add up to more than its cost"));
            }
        }
    }
    Ok(())
}

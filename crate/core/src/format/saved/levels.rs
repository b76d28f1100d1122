//! A run's snapshots of memory as records.

use super::contents::damaged;
use super::schema;
use crate::base::problem::Result;
use crate::profile::{Id, Levels, Profile, SampleId, When};

/// Calls `each` with the records of all snapshots of `profile`. None has more changes than a `piece`.
pub fn for_each_record(
    profile: &Profile,
    piece: usize,
    each: &mut dyn FnMut(&schema::Snapshot) -> Result<()>,
) -> Result<()> {
    let zero = profile.timeline.bounds().map_or(0, |bounds| bounds.start);
    for levels in profile.timeline.levels() {
        let of_changes = |changes: &[(SampleId, i64)]| schema::Snapshot {
            metric: levels.metric as u32,
            sample: changes.iter().map(|(sample, _)| sample.index() as u32).collect(),
            change: changes.iter().map(|&(_, bytes)| bytes).collect(),
            ..Default::default()
        };
        for (index, snapshot) in levels.snapshots().iter().enumerate() {
            let mut pieces = levels.changes_of(index).chunks(piece);
            let last = pieces.next_back().unwrap_or_default();
            pieces.try_for_each(|changes| each(&of_changes(changes)))?;
            each(&schema::Snapshot {
                total: Some(snapshot.total.unsigned_abs()),
                start: snapshot.when.start - zero,
                length: snapshot.when.length,
                has_stacks: snapshot.has_stacks,
                is_peak: index == levels.peak,
                ..of_changes(last)
            })?;
        }
    }
    Ok(())
}

/// Adds `record` to `all` the levels so far of `profile`. `samples` has the id of each row of the file's samples.
pub fn add(
    all: &mut Vec<Levels>,
    profile: &Profile,
    samples: &[SampleId],
    record: &schema::Snapshot,
) -> Result<()> {
    let bounds = (profile.timeline.bounds()).ok_or_else(|| damaged("a run has snapshots and no clock"))?;
    let metric = record.metric as usize;
    if metric >= profile.metrics.len() || record.sample.len() != record.change.len() {
        return Err(damaged(
            "a snapshot has no metric, or columns that differ in length",
        ));
    }
    let place = all
        .iter()
        .position(|levels| levels.metric == metric)
        .unwrap_or(all.len());
    if place == all.len() {
        all.push(Levels::of_metric(metric));
    }
    let levels = &mut all[place];
    for (&sample, &bytes) in record.sample.iter().zip(&record.change) {
        let sample = samples
            .get(sample as usize)
            .ok_or_else(|| damaged("a snapshot has no such sample"))?;
        levels.change(*sample, bytes);
    }
    let Some(total) = record.total else { return Ok(()) };
    let when = When {
        start: bounds.start.saturating_add(record.start),
        length: record.length,
    };
    let is_in_order = levels
        .snapshots()
        .last()
        .is_none_or(|last| last.when.end() <= when.start);
    if !is_in_order
        || record
            .start
            .checked_add(record.length)
            .is_none_or(|end| end > bounds.length)
    {
        return Err(damaged("a snapshot is out of order, or lies outside its run"));
    }
    levels.add(
        when,
        total.try_into().map_err(damaged)?,
        record.has_stacks,
        record.is_peak,
    );
    Ok(())
}

/// Fails unless the sizes in each snapshot are parts of its total, and the metric has no rows of times beside them.
pub fn check(levels: &Levels, profile: &Profile) -> Result<()> {
    let mut sizes = vec![0i128; profile.samples.len()];
    let mut sum = 0;
    for (index, snapshot) in levels.snapshots().iter().enumerate() {
        let changes = levels.changes_of(index);
        for &(sample, bytes) in changes {
            sizes[sample.index()] += i128::from(bytes);
            sum += i128::from(bytes);
        }
        let is_negative = changes.iter().any(|(sample, _)| sizes[sample.index()] < 0);
        if is_negative || (snapshot.has_stacks && sum > snapshot.total.into()) {
            return Err(damaged("the sizes in a snapshot do not fit its total"));
        }
    }
    if profile.timeline.has_cost(levels.metric) {
        return Err(damaged("a metric has both times and snapshots"));
    }
    Ok(())
}

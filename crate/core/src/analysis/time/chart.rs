//! The calls of one thread along the axis of time: neighbouring events that share a call make one slice of it.

use std::ops::Range;

use hashbrown::HashMap;

use super::tracks::{Event, Kind, Track, Tracks};
use crate::analysis::stacks::call_tree::{CallTree, TreeNodeId};
use crate::analysis::stacks::measurement::Measurement;
use crate::analysis::stacks::tree::NodeId;
use crate::profile::When;

/// A stretch of time in which a call path was on the stack.
pub struct Slice {
    pub node: TreeNodeId,
    pub time: Range<u64>,
}

/// A stretch of time with one stack.
struct Step {
    node: NodeId,
    time: Range<u64>,
}

/// Of the tracks that are `wanted`, the one with most cost in `ranges`.
pub fn busiest<'a>(
    tracks: &'a Tracks,
    ranges: &[Range<u64>],
    wanted: impl Fn(usize) -> bool,
) -> Option<&'a Track> {
    let cost = |track: &Track| {
        let events = ranges.iter().flat_map(|range| {
            tracks
                .events(track, Kind::Work, range)
                .map(|Event { when, cost, .. }| when.cost_within(cost, range.clone()))
        });
        events.fold(0, i64::saturating_add)
    };
    let candidates = tracks
        .tracks
        .iter()
        .enumerate()
        .filter(|&(index, _)| wanted(index));
    let costs = candidates
        .map(|(_, track)| (cost(track), track))
        .filter(|&(cost, _)| cost > 0);
    costs.rev().max_by_key(|&(cost, _)| cost).map(|(_, track)| track)
}

/// The slices of `track` in `spans`, by their starts and then outermost first. Of the events within `finest`
/// nanoseconds, the first stands for all.
pub fn slices(
    tracks: &Tracks,
    track: &Track,
    spans: &[Range<u64>],
    finest: u64,
    tree: &mut CallTree,
    measurement: &Measurement,
) -> Vec<Slice> {
    let mut slices = Vec::<Slice>::new();
    let mut paths = HashMap::<NodeId, Vec<TreeNodeId>>::new();
    // The indexes of the slices of the last step, outermost first.
    let mut open = Vec::<usize>::new();
    for step in spans.iter().flat_map(|span| steps(tracks, track, span, finest)) {
        let path = paths.entry(step.node).or_insert_with(|| {
            let leaf = tree.follow(measurement, &tracks.path(step.node));
            let mut path: Vec<_> = leaf.into_iter().flat_map(|leaf| tree.ancestry(leaf)).collect();
            path.reverse();
            path
        });
        let goes_on = |&(&index, &node): &(&usize, &TreeNodeId)| {
            slices[index].node == node && slices[index].time.end == step.time.start
        };
        let shared = open.iter().zip(path.iter()).take_while(goes_on).count();
        open.truncate(shared);
        for &index in &open {
            slices[index].time.end = step.time.end;
        }
        for &node in &path[shared..] {
            open.push(slices.len());
            slices.push(Slice {
                node,
                time: step.time.clone(),
            });
        }
    }
    slices
}

/// The stacks of `track` in `span`, in order and without overlap.
fn steps(tracks: &Tracks, track: &Track, span: &Range<u64>, finest: u64) -> Vec<Step> {
    let mut steps = Vec::<Step>::new();
    // Samples come a little late now and then, so a gap of up to one period after one is none.
    let mut slack = 0;
    let mut add = |event: &Event, extent: When| {
        let time = extent.start.max(span.start)..extent.end().min(span.end);
        if time.is_empty() {
            return;
        }
        let is_sample = event.when.length == 0;
        let next_slack = if is_sample { tracks.period(track) } else { 0 };
        let bridged = std::mem::replace(&mut slack, next_slack).max(finest / 2);
        match steps.last_mut() {
            Some(last) if time.end <= last.time.start.saturating_add(finest) => {
                last.time.end = last.time.end.max(time.end);
                return;
            }
            Some(last) if time.start <= last.time.end.saturating_add(bridged) => {
                last.time.end = time.start.max(last.time.start);
            }
            _ => {}
        }
        let start = steps
            .last()
            .map_or(time.start, |last| last.time.end.max(time.start));
        steps.push(Step {
            node: event.node,
            time: start..time.end.max(start),
        });
    };
    let mut together = Vec::<Event>::new();
    for event in tracks.events(track, Kind::Work, span) {
        if together.first().is_some_and(|first| first.extent != event.extent) {
            share_extent(&mut together, &mut add);
        }
        together.push(event);
    }
    share_extent(&mut together, &mut add);
    steps.retain(|step| !step.time.is_empty());
    steps
}

/// Empties `events`, which stand for the same time, as those of one tick do. Their order is not known, so they
/// share it by their costs, with like stacks side by side.
#[inline]
fn share_extent(events: &mut Vec<Event>, mut add: impl FnMut(&Event, When)) {
    if let [alone] = &events[..] {
        add(alone, alone.extent);
    } else {
        events.sort_by_key(|event| event.node);
        let whole: f64 = events.iter().map(|event| event.cost as f64).sum();
        let mut before = 0.0;
        for event in events.iter() {
            let When { start, length } = event.extent;
            let edge = |cost: f64| start.saturating_add((length as f64 * cost / whole) as u64);
            let from = edge(before);
            before += event.cost as f64;
            add(event, When::between(from, edge(before)));
        }
    }
    events.clear();
}

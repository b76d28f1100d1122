//! The flame graph in the order of time: where the calls of one thread lie on the axis.

use std::ops::Range;

use super::axis::{AxisMark, marks, part_of};
use super::context::ViewContext;
use super::ranges::{resolution, why_not_in_order};
use super::timeline::track_text;
use crate::analysis::keys::{RowKey, Selection};
use crate::analysis::ranges::{clock_of, ranges_of};
use crate::analysis::stacks::call_tree::{CallTree, TreeNodeId};
use crate::analysis::time::chart::{busiest, slices};
use crate::base::problem::{Problem, Result};
use crate::base::wire::answers;

answers! {
    /// The axis of a flame graph that is ordered by time. It spans the chosen range, or else the whole run.
    pub struct Chart {
        /// The thread that is shown, which is the busiest of those chosen. It is empty if none has cost.
        pub thread: String,
        /// Whether other threads are chosen too, and not shown.
        pub has_others: bool,
        /// The round times on screen.
        pub marks: Vec<AxisMark>,
        /// The time within which the order of the stacks is not known, if rows have been merged: `1.05 ms`.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub resolution: Option<String>,
    }
}

/// One call on the axis, which as a whole spans 0 to 1.
#[derive(Clone, Copy)]
pub struct Placed {
    pub node: TreeNodeId,
    pub x: f64,
    pub width: f64,
    pub nanoseconds: u64,
}

/// The calls in the part `on_screen` of the axis, which is so many `pixels` wide. `tree` must be top-down.
pub fn chart(
    context: &ViewContext,
    tree: &mut CallTree,
    on_screen: Range<f64>,
    pixels: f64,
) -> Result<(Chart, Vec<Placed>)> {
    let tracks = &*context.pipeline.tracks(context.workspace, context.options)?;
    if let Some(why) = why_not_in_order(&tracks.functions.runs) {
        return Err(Problem::new("the flame graph cannot be ordered by time").remedy(why));
    }
    let samples = &context.options.samples;
    let side = context.analysis.sides().shown();
    let all = 0..u64::MAX;
    let ranges = ranges_of(samples, side).unwrap_or(vec![all]);
    let chosen = tracks.chosen(samples)?;
    let is_wanted = |index: usize| chosen[index] && tracks.run(&tracks.tracks[index]).side == side;
    let track = busiest(tracks, &ranges, is_wanted);

    let end_of_runs = tracks
        .length
        .saturating_add(track.map_or(1, |track| tracks.period(track)));
    let start = ranges.first().map_or(0, |range| range.start);
    let whole = start
        ..ranges
            .last()
            .map_or(0, |range| range.end)
            .min(end_of_runs)
            .max(start);
    let time_at =
        |part: f64| start.saturating_add((part.clamp(0.0, 1.0) * (whole.end - start) as f64) as u64);
    let shown = time_at(on_screen.start)..time_at(on_screen.end).saturating_add(1).min(whole.end);
    let spans: Vec<_> = (ranges.iter())
        .map(|range| range.start.max(shown.start)..range.end.min(shown.end))
        .filter(|span| !span.is_empty())
        .collect();
    let finest = (shown.end.saturating_sub(shown.start) as f64 / pixels.max(1.0)) as u64;
    let measurement = &context.analysis.measurement;
    let found = track.map(|track| slices(tracks, track, &spans, finest, tree, measurement));
    let placed = found.into_iter().flatten().map(|slice| {
        let x = part_of(&whole, slice.time.start);
        Placed {
            node: slice.node,
            x,
            width: part_of(&whole, slice.time.end) - x,
            nanoseconds: slice.time.end - slice.time.start,
        }
    });
    let chart = Chart {
        thread: track.map(|track| track_text(tracks, track)).unwrap_or_default(),
        has_others: (0..chosen.len()).filter(|&index| is_wanted(index)).count() > 1,
        marks: marks(&shown, &whole, clock_of(&tracks.functions.runs)),
        resolution: track.and_then(|track| resolution(std::slice::from_ref(tracks.run(track)))),
    };
    Ok((chart, placed.collect()))
}

/// The first of `calls` that is on the path of `selection`, or else of its function.
pub fn locate(
    context: &ViewContext,
    tree: &mut CallTree,
    calls: &[Placed],
    selection: &Selection,
) -> Option<Placed> {
    let on_path = match &selection.row {
        RowKey::Path(path) if !path.inverted => context.analysis.follow(tree, &path.functions),
        _ => None,
    };
    let function = context.functions().find(&selection.function)?;
    let of_path = calls.iter().find(|call| Some(call.node) == on_path);
    let of_function = || {
        calls
            .iter()
            .find(|call| tree.nodes[call.node].function == function)
    };
    of_path.or_else(of_function).copied()
}

//! The heap over time, as the timeline draws it: one curve for each run, with its peak marked.

use std::ops::Range;

use super::axis::part_of;
use super::cells::{CostFormatter, CostText};
use super::units::Unit;
use crate::analysis::active_runs::{has_both_sides, recorded};
use crate::analysis::ranges::length_of;
use crate::analysis::stacks::tree::NodeId;
use crate::analysis::time::heap::{Heap, heaps};
use crate::analysis::time::tracks::Tracks;
use crate::base::escape::shown;
use crate::base::path::base_name;
use crate::base::wire::answers;
use crate::profile::{Column, Metric, Snapshot};
use crate::workspace::{Run, Side};

/// A profiler may leave its peak as it is until the heap is this much larger.
const PEAK_TOLERANCE: f64 = 1.02;
/// A time is told to about this part of its run.
const TIME_PARTS: u64 = 1_000;

answers! {
    /// The heap of one run.
    pub struct HeapRow {
        /// What to call it, safe to show.
        pub text: String,
        /// The path of its run.
        pub run: String,
        /// The side that it is on.
        pub side: Side,
        /// What to give a `MomentQuery` to ask about it.
        pub index: u32,
        /// The name of the metric that is drawn.
        pub metric: String,
        /// The highest level in each step, 0 to 255. All heaps share a scale. No filter changes these.
        pub heights: Vec<u8>,
        /// The same for the stacks that the filters keep. It is 0 where a snapshot has no stacks.
        pub kept: Vec<u8>,
        /// The same for the stacks that are lit up. It is empty if nothing was to be lit.
        pub lit: Vec<u8>,
        /// Whether some snapshots have no stacks.
        pub has_gaps: bool,
        /// The size that has the full height: `1.20 MiB`.
        pub scale: String,
        /// Its peak. A second mark is on the snapshot that the views show, if that is much smaller.
        pub marks: Vec<HeapMark>,
        /// In an exact table, the highest level in each step, up to the end of the run.
        pub levels: Vec<CostText>,
    }

    /// One snapshot that is pointed out.
    pub struct HeapMark {
        /// How far across the span it lies, 0 to 1, if it lies inside.
        pub x: Option<f64>,
        /// Its height, 0 to 255.
        pub height: u8,
        /// What it is, how large and when: `peak: 1.20 MiB at 0.4 s`.
        pub text: String,
        /// Its size.
        pub size: CostText,
        /// Its time.
        pub time: f64,
    }
}

/// A size that stands alone: `1.20 MiB`.
pub fn size_text(metric: &Metric, size: i64) -> String {
    Unit::for_value(metric, size as f64).text(size as f64, false)
}

/// When `snapshot` of `run` was taken: `at 0.4 s`, or `at about 0.4 s` if only an interval is known.
pub fn when_text(run: &Run, snapshot: &Snapshot) -> String {
    let timeline = &run.profile.timeline;
    let start = snapshot.when.start - timeline.bounds().map_or(0, |bounds| bounds.start);
    let precision = (length_of(run).unwrap_or(0) / TIME_PARTS).max(snapshot.when.length);
    let about = if snapshot.when.length > 0 { "about " } else { "" };
    format!("at {about}{}", timeline.clock.moment(start, precision))
}

/// The heaps of `tracks` in each `step` of `span`. If they `are_exact`, they have their levels as well.
pub fn heap_rows(
    tracks: &Tracks,
    span: &Range<u64>,
    step: u64,
    lit: Option<&Column<NodeId, bool>>,
    are_exact: bool,
) -> Vec<HeapRow> {
    let heaps = heaps(tracks);
    let highest_in_span = |heap: &Heap| Some(heap.levels.snapshots()[heap.fullest_in(span)?].total);
    let full = heaps.iter().filter_map(highest_in_span).max().unwrap_or(0);
    let height = |size: i64| (size as f64 / full.max(1) as f64 * f64::from(u8::MAX)).ceil() as u8;
    let row = |heap: &Heap| {
        let in_steps = |sizes: &[i64]| heap.in_steps(sizes, span, step).into_iter();
        let heights = |sizes: &[i64]| in_steps(sizes).map(|size| size.map_or(0, height)).collect();
        let costs = CostFormatter::of_sum(heap.metric().clone(), heap.levels.highest().into());
        let mark = |(word, index): (&str, usize)| {
            let snapshot = &heap.levels.snapshots()[index];
            let extent = heap.extent(index);
            let size = size_text(heap.metric(), snapshot.total);
            let is_inside = extent.start < span.end && span.start < extent.end;
            HeapMark {
                x: is_inside.then(|| part_of(span, extent.start + snapshot.when.length / 2)),
                height: height(snapshot.total),
                text: format!("{word}: {size} {}", when_text(heap.run, snapshot)),
                size: costs.part(snapshot.total.into()),
                time: extent.start as f64,
            }
        };
        let totals = heap.totals();
        let exact = in_steps(&totals).flatten().filter(|_| are_exact);
        HeapRow {
            text: heap_text(tracks, heap),
            run: heap.run.path.clone(),
            side: heap.run.side,
            index: heap.index as u32,
            metric: heap.metric().name.clone(),
            heights: heights(&totals),
            kept: heights(&heap.totals_of(&|_| true)),
            lit: lit.map_or(Vec::new(), |lit| heights(&heap.totals_of(&|node| lit[node]))),
            has_gaps: heap
                .levels
                .snapshots()
                .iter()
                .any(|snapshot| !snapshot.has_stacks),
            scale: size_text(heap.metric(), full),
            marks: marked(heap).into_iter().map(mark).collect(),
            levels: exact.map(|size| costs.part(size.into())).collect(),
        }
    };
    heaps.iter().map(row).collect()
}

/// The snapshots to point out, each with its word.
fn marked(heap: &Heap) -> Vec<(&'static str, usize)> {
    let shown = heap.levels.peak;
    let size = |index: usize| heap.levels.snapshots()[index].total as f64;
    match heap.fullest_in(&(0..u64::MAX)) {
        Some(highest) if size(highest) > size(shown) * PEAK_TOLERANCE => {
            vec![("peak", highest), ("shown", shown)]
        }
        _ => vec![("peak", shown)],
    }
}

fn heap_text(tracks: &Tracks, heap: &Heap) -> String {
    let runs = recorded(&tracks.functions.runs);
    let run = shown(base_name(&heap.run.path));
    match runs.len() {
        1 => "heap".into(),
        _ if has_both_sides(runs) => format!("{}: {run}", heap.run.side.name()),
        _ => run,
    }
}

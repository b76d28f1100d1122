//! What a row of the timeline was doing at one moment.

use super::heap::{size_text, when_text};
use super::labels::mention;
use super::timeline::{at_any_time, track_text};
use super::tree::path_selection;
use crate::analysis::keys::Selection;
use crate::analysis::options::AnalysisOptions;
use crate::analysis::pairing::function_index::PairedId;
use crate::analysis::pipeline::Pipeline;
use crate::analysis::ranges::clock_of;
use crate::analysis::time::heap::{Heap, heaps};
use crate::analysis::time::tracks::{Event, Kind, Track, Tracks};
use crate::base::problem::Result;
use crate::base::time::{self, TimeRange};
use crate::base::wire::{answers, requests};
use crate::profile::{Metric, Wait};
use crate::workspace::Workspace;

/// So many of a stack's innermost frames are named.
const NAMED_FRAMES: usize = 10;

requests! {
    /// Asks what ran at a time.
    pub struct MomentQuery {
        /// The `tracks` of a row of the timeline.
        pub tracks: Vec<u32>,
        /// The time, in nanoseconds from the run's earliest sample.
        pub time: u64,
        /// How many nanoseconds away a sample may lie.
        pub reach: u64,
        /// The `index` of a heap, to ask about that in place of the tracks.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub heap: Option<u32>,
    }
}

answers! {
    /// The sample or the wait that is nearest to a time.
    #[derive(Default)]
    pub struct Moment {
        /// The time that was asked about: `2.351 s`.
        pub time: String,
        /// The thread that ran or waited. It is empty if there was none.
        pub thread: String,
        /// For a wait, its kind and length: `blocked for 401 ms`.
        pub wait: Option<String>,
        /// The functions on the stack, innermost first.
        pub stack: Vec<String>,
        /// How many more frames lie outside those.
        pub more_frames: u32,
        /// That stack, for selecting it.
        pub selection: Option<Selection>,
        /// The metric that has cost on that stack, if it is not the one shown.
        pub metric: Option<String>,
        /// For a heap, its size: `1.20 MiB`. The stack is then the one that holds most.
        pub size: Option<String>,
        /// What that stack holds, or why there is none.
        pub remark: Option<String>,
        /// The range that shows the nearest snapshot with stacks, in `metric`.
        pub range: Option<TimeRange>,
    }
}

/// Answers a [`MomentQuery`]. What ran comes before what waited.
pub fn moment(
    workspace: &Workspace,
    pipeline: &Pipeline,
    options: &AnalysisOptions,
    query: &MomentQuery,
) -> Result<Moment> {
    let tracks = &*pipeline.tracks(workspace, &at_any_time(options))?;
    if let Some(heap) = heaps(tracks)
        .iter()
        .find(|heap| Some(heap.index as u32) == query.heap)
    {
        return Ok(of_heap(tracks, heap, query));
    }
    let time = time::moment(query.time, query.reach / 3);
    let found = [Kind::Work, Kind::Waits]
        .into_iter()
        .find_map(|kind| Some((kind, nearest(tracks, kind, query)?)));
    let Some((kind, (track, event))) = found else {
        return Ok(Moment {
            time,
            ..Moment::default()
        });
    };
    let is_wait = kind == Kind::Waits || tracks.metric.is_off_cpu();
    let path = if is_wait {
        tracks.own_path(event.node)
    } else {
        tracks.path(event.node)
    };
    let wait = tracks.wait(track, &event).map_or("waiting", Wait::word);
    Ok(Moment {
        time,
        thread: track_text(tracks, track),
        wait: is_wait.then(|| format!("{wait} for {}", time::duration(event.cost.unsigned_abs()))),
        metric: (kind == Kind::Waits).then(|| Metric::off_cpu().name),
        ..of_path(tracks, &path)
    })
}

/// A moment that has only its stack.
fn of_path(tracks: &Tracks, path: &[PairedId]) -> Moment {
    let named = path.iter().rev().take(NAMED_FRAMES);
    Moment {
        stack: named
            .map(|&function| mention(&tracks.functions, function))
            .collect(),
        more_frames: path.len().saturating_sub(NAMED_FRAMES) as u32,
        selection: Some(path_selection(&tracks.functions, path, false)),
        ..Moment::default()
    }
}

/// The fullest snapshot near the time of `query`, with the stack that holds most of it.
fn of_heap(tracks: &Tracks, heap: &Heap, query: &MomentQuery) -> Moment {
    let near = query.time.saturating_sub(query.reach)..query.time.saturating_add(query.reach.max(1));
    let Some(index) = heap.fullest_in(&near) else {
        return Moment {
            time: clock_of(&tracks.functions.runs).moment(query.time, query.reach / 3),
            ..Moment::default()
        };
    };
    let snapshot = &heap.levels.snapshots()[index];
    let largest = heap.largest_stack(index);
    let remark = match largest {
        Some((_, size)) => Some(format!("{} of it in", size_text(heap.metric(), size))),
        None => (!snapshot.has_stacks).then(|| "no stacks in this snapshot".into()),
    };
    Moment {
        time: when_text(heap.run, snapshot),
        size: Some(size_text(heap.metric(), snapshot.total)),
        remark,
        range: heap.range_near(index),
        metric: Some(heap.metric().name.clone()),
        ..largest.map_or_else(Moment::default, |(node, _)| of_path(tracks, &tracks.path(node)))
    }
}

/// The event that is nearest to the time of `query`, and of those that cover it the heaviest.
fn nearest<'a>(tracks: &'a Tracks, kind: Kind, query: &MomentQuery) -> Option<(&'a Track, Event)> {
    let span = query.time.saturating_sub(query.reach)..query.time.saturating_add(query.reach);
    let distance = |Event { extent, .. }: &Event| {
        extent.start.saturating_sub(query.time) + query.time.saturating_sub(extent.end())
    };
    let members = query
        .tracks
        .iter()
        .filter_map(|&index| tracks.tracks.get(index as usize));
    members
        .flat_map(|track| tracks.events(track, kind, &span).map(move |event| (track, event)))
        .filter(|(_, event)| distance(event) <= query.reach)
        .min_by_key(|(_, event)| (distance(event), -event.cost))
}

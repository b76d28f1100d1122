//! The timeline: a row for each thread or group of threads, with its cost in equal steps of time.

use super::axis::{AxisMark, marks};
use super::heap::{HeapRow, heap_rows};
use super::labels::mention;
use super::ranges::resolution;
use super::threads::thread_text;
use super::timeline_rows::{Painter, Place, TimelineRow};
use super::window::Window;
use crate::analysis::active_runs::has_both_sides;
use crate::analysis::keys::FunctionKey;
use crate::analysis::options::{AnalysisOptions, SampleOptions};
use crate::analysis::pairing::search::{Matcher, Search};
use crate::analysis::pipeline::Pipeline;
use crate::analysis::ranges::{check_ends, clock_of, coarsest_tick};
use crate::analysis::stacks::tree::NodeId;
use crate::analysis::time::groups::{Group, groups};
use crate::analysis::time::heap::heaps;
use crate::analysis::time::tracks::{Track, Tracks};
use crate::base::clock::Clock;
use crate::base::escape::shown;
use crate::base::numbers::counted;
use crate::base::path::base_name;
use crate::base::problem::Result;
use crate::base::time::{TimeRange, round_step};
use crate::base::wire::{answers, requests};
use crate::profile::{Column, Metric};
use crate::workspace::Workspace;

/// A group of up to so many threads has a row for each, and none of its own.
const FEW_THREADS: usize = 4;
const MOST_BUCKETS: u32 = 10_000;

requests! {
    /// Asks for the rows of the timeline that are on screen.
    #[derive(Default)]
    pub struct TimelineQuery {
        /// The time that fills the width; all of it if absent.
        pub span: Option<TimeRange>,
        /// The most steps to cut that time into.
        pub buckets: u32,
        /// The rows on screen.
        pub rows: Window,
        /// The keys of the groups that list their threads.
        pub unfolded: Vec<String>,
        /// The function to light up, unless there is a search.
        pub selected: Option<FunctionKey>,
        /// Lights up the functions that match.
        pub search: Search,
        /// Gives a table: a row for each chosen thread, round steps, and the exact cost in each.
        pub exact: bool,
    }
}

answers! {
    /// Some rows of the timeline. Times are in nanoseconds from each run's earliest sample.
    pub struct Timeline {
        /// The start of the first step.
        pub start: f64,
        /// The end of the last step, which may be cut short.
        pub end: f64,
        /// The length of a step.
        pub step: f64,
        /// The round times between the two ends.
        pub marks: Vec<AxisMark>,
        /// The resolution of the times, which is 1 if they are exact.
        pub tick: f64,
        /// That resolution as text, if they are not: `1.05 ms`.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub resolution: Option<String>,
        /// What is lit up: the name of the selected function, or `matches`.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub lit: Option<String>,
        /// Whether the costs are the waits themselves.
        pub shows_waits: bool,
        /// The number of all rows.
        pub row_count: u32,
        /// The rows that were asked for.
        pub rows: Vec<TimelineRow>,
        /// The heap of each run that has it over time. These stand above the rows.
        pub heaps: Vec<HeapRow>,
        /// What the times count.
        pub clock: Clock,
    }
}

/// The options that the timeline is drawn with. It shows all of the time, and every run once.
pub fn at_any_time(options: &AnalysisOptions) -> AnalysisOptions {
    AnalysisOptions {
        samples: options.samples.at_any_time(),
        ..options.clone()
    }
}

/// Answers a [`TimelineQuery`]. It fails unless every run has times.
pub fn timeline(
    workspace: &Workspace,
    pipeline: &Pipeline,
    options: &AnalysisOptions,
    query: &TimelineQuery,
) -> Result<Timeline> {
    let tracks = &*pipeline.tracks(workspace, &at_any_time(options))?;
    let runs = &tracks.functions.runs;
    let in_span = SampleOptions {
        time: query.span,
        ..SampleOptions::default()
    };
    check_ends(&in_span, runs, drawn_metric(tracks))?;
    let TimeRange { start, end } = query.span.unwrap_or_default();
    // The latest sample lies at the very end, and must be inside.
    let span = start
        ..end
            .unwrap_or(u64::MAX)
            .min(tracks.length.saturating_add(1))
            .max(start + 1);
    let least_step = (span.end - span.start).div_ceil(query.buckets.clamp(1, MOST_BUCKETS).into());
    let step = if query.exact {
        round_step(least_step)
    } else {
        least_step
    };
    let chosen = tracks.chosen(&options.samples)?;
    let places = places(tracks, query, &chosen);
    let lit = lit(tracks, query)?;
    let painter = Painter::new(tracks, span.clone(), step, lit.as_ref().map(|lit| &lit.stacks));
    let row = |place: &Place| TimelineRow {
        is_chosen: place.tracks.iter().any(|&track| chosen[track]),
        ..painter.row(place, query.exact)
    };
    Ok(Timeline {
        start: span.start as f64,
        end: span.end as f64,
        step: step as f64,
        marks: marks(&span, &span, clock_of(runs)),
        clock: clock_of(runs),
        heaps: heap_rows(
            tracks,
            &span,
            step,
            lit.as_ref().map(|lit| &lit.stacks),
            query.exact,
        ),
        tick: coarsest_tick(runs) as f64,
        resolution: resolution(runs),
        lit: lit.as_ref().map(|lit| lit.name.clone()),
        shows_waits: tracks.metric.is_off_cpu(),
        row_count: places.len() as u32,
        rows: query.rows.of(&places).iter().map(row).collect(),
    })
}

/// A metric that has times: the one shown, or else the level of memory that is drawn in its place.
fn drawn_metric(tracks: &Tracks) -> &Metric {
    let heap = heaps(tracks).into_iter().next();
    heap.map_or(&tracks.metric, |heap| heap.metric())
}

/// What to call `track`. Among several runs it is told by its run.
pub fn track_text(tracks: &Tracks, track: &Track) -> String {
    let run = shown(base_name(&tracks.run(track).path));
    match (
        track.label.is_empty(),
        tracks.functions.runs.iter().filter(|run| !run.is_twin).count(),
    ) {
        (true, _) => run,
        (false, 1) => thread_text(&track.label),
        (false, _) => format!("{} in {run}", thread_text(&track.label)),
    }
}

fn places(tracks: &Tracks, query: &TimelineQuery, chosen: &[bool]) -> Vec<Place> {
    let compares = has_both_sides(&tracks.functions.runs);
    let mut places = Vec::new();
    for group in groups(tracks) {
        let side = if compares {
            format!("{}: ", group.side.name())
        } else {
            String::new()
        };
        let has_row = !query.exact && group.tracks.len() > FEW_THREADS;
        if has_row {
            let key = format!("{:?} {:?}", group.side, group.family);
            let is_folded = !query.unfolded.contains(&key);
            places.push(Place {
                text: format!("{side}{}", group_text(&group)),
                tracks: group.tracks.clone(),
                group: Some(key),
                is_member: false,
            });
            if is_folded {
                continue;
            }
        }
        let listed = group
            .tracks
            .iter()
            .filter(|&&track| chosen[track] || !query.exact);
        places.extend(listed.map(|&track| Place {
            text: format!("{side}{}", track_text(tracks, &tracks.tracks[track])),
            tracks: vec![track],
            group: None,
            is_member: has_row,
        }));
    }
    places
}

fn group_text(group: &Group) -> String {
    let count = group.tracks.len();
    match group.family {
        None => counted(count, "idle thread", "idle threads"),
        Some("") => counted(count, "run", "runs"),
        Some(family) => format!("{}, {}", shown(family), counted(count, "thread", "threads")),
    }
}

/// The stacks that are lit up.
struct Lit {
    name: String,
    stacks: Column<NodeId, bool>,
}

fn lit(tracks: &Tracks, query: &TimelineQuery) -> Result<Option<Lit>> {
    if !query.search.text.is_empty() {
        let matches = Matcher::new(&query.search)?.functions(&tracks.functions)?;
        return Ok(Some(Lit {
            name: "matches".into(),
            stacks: tracks.stacks_through(|function| matches[function]),
        }));
    }
    let selected = query.selected.as_ref().and_then(|key| tracks.functions.find(key));
    Ok(selected.map(|selected| Lit {
        name: mention(&tracks.functions, selected),
        stacks: tracks.stacks_through(|function| function == selected),
    }))
}

//! The numbers of one row of the timeline: its heights, what is lit, and its waits.

use std::ops::Range;

use super::axis::part_of;
use super::cells::{CostFormatter, CostText};
use super::labels::mention;
use crate::analysis::stacks::tree::NodeId;
use crate::analysis::time::buckets::Buckets;
use crate::analysis::time::tracks::{Event, Kind, Track, Tracks};
use crate::base::time::{duration, moment};
use crate::base::wire::answers;
use crate::profile::{Column, Wait};
use crate::workspace::Side;

/// A wait is named if it takes at least this part of the span.
const NAMED_WAIT: f64 = 0.025;
/// So many of its innermost calls name it: the last is mostly a lock or a sleep, and the one before says whose.
const NAMED_CALLS: usize = 2;
/// Heights are drawn from costs times this, so that one sample can be shared out among buckets.
const FINENESS: i64 = 1 << 10;

answers! {
    /// One thread, or a group of them.
    pub struct TimelineRow {
        /// What to call it, safe to show.
        pub text: String,
        /// The labels of its threads as recorded, for choosing them.
        pub threads: Vec<String>,
        /// The path of the first one's run.
        pub run: String,
        /// The side that they are on.
        pub side: Side,
        /// What to give a `MomentQuery` to ask about this row.
        pub tracks: Vec<u32>,
        /// For a group, the key that unfolds it.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub group: Option<String>,
        /// Whether it stands under the row of its group.
        pub is_member: bool,
        /// Whether the options choose any of its threads.
        pub is_chosen: bool,
        /// Its cost over the whole run; in an exact table, over the span.
        pub cost: CostText,
        /// Its cost in each step, 0 to 255. All threads share a scale, and a group that tops it has its own.
        pub heights: Vec<u8>,
        /// The part of each height that is lit up. It is empty if nothing was to be lit.
        pub lit: Vec<u8>,
        /// The part of each step, 0 to 255, that its threads were off the processor. It is empty if they never were.
        pub waiting: Vec<u8>,
        /// The part of each step that they were preempted, which `waiting` includes.
        pub preempted: Vec<u8>,
        /// The waits that are long enough to be named.
        pub waits: Vec<NamedWait>,
        /// In an exact table, the cost in each step.
        pub costs: Vec<CostText>,
    }

    /// One long wait of a thread.
    pub struct NamedWait {
        /// Its left edge, where the span runs from 0 to 1.
        pub from: f64,
        /// Its right edge.
        pub to: f64,
        /// The program's own function that waited, after its caller.
        pub calls: Vec<String>,
        /// When it began, which may be before the span: `0.6 s`.
        pub start: String,
        /// Its whole length: `401 ms`.
        pub length: String,
        /// That length as a number.
        pub nanoseconds: f64,
    }
}

/// A row before its numbers are known.
pub struct Place {
    pub text: String,
    pub tracks: Vec<usize>,
    pub group: Option<String>,
    pub is_member: bool,
}

/// Makes the rows of one answer.
pub struct Painter<'a> {
    tracks: &'a Tracks,
    span: Range<u64>,
    step: u64,
    empty: Buckets,
    lit: Option<&'a Column<NodeId, bool>>,
    costs: CostFormatter,
    /// The sum in one step that fills the row of a thread.
    peak: i64,
}

impl<'a> Painter<'a> {
    /// A painter of `span` in steps of `step` nanoseconds, which lights up the stacks that are `lit`.
    pub fn new(
        tracks: &'a Tracks,
        span: Range<u64>,
        step: u64,
        lit: Option<&'a Column<NodeId, bool>>,
    ) -> Self {
        let total = tracks.tracks.iter().map(|track| i128::from(track.cost)).sum();
        let mut painter = Self {
            tracks,
            empty: Buckets::new(span.clone(), step),
            span,
            step,
            lit,
            costs: CostFormatter::of_sum(tracks.metric.clone(), total),
            peak: 0,
        };
        painter.peak = painter.common_peak();
        painter
    }

    /// The cost of `members` in each step, with each sample spread over the time that it stands for, and how much
    /// of that is on the `lit` stacks.
    fn spread<'t>(
        &self,
        members: impl IntoIterator<Item = &'t Track>,
        lit: Option<&Column<NodeId, bool>>,
    ) -> [Buckets; 2] {
        let mut all = self.empty.clone();
        let mut of_lit = self.empty.clone();
        for track in members {
            for event in self.tracks.events(track, Kind::Work, &self.span) {
                let cost = event.cost.saturating_mul(FINENESS);
                all.add(event.extent, cost);
                if lit.is_some_and(|lit| lit[event.node]) {
                    of_lit.add(event.extent, cost);
                }
            }
        }
        [all, of_lit]
    }

    /// The highest sum of any thread, or else the whole step: no thread takes more time than passes.
    fn common_peak(&self) -> i64 {
        let unit = self.tracks.nanoseconds_per_cost;
        let full = unit.map_or(i64::MAX, |unit| {
            (self.step as f64 / unit * FINENESS as f64) as i64
        });
        let mut peak = 0;
        for track in &self.tracks.tracks {
            if peak < full && track.cost.saturating_mul(FINENESS) > peak {
                peak = peak.max(self.spread([track], None)[0].peak());
            }
        }
        peak.min(full)
    }

    /// The row at `place`. If it `is_exact`, it has the cost in each step as well.
    pub fn row(&self, place: &Place, is_exact: bool) -> TimelineRow {
        let tracks = self.tracks;
        let members = || place.tracks.iter().map(|&track| &tracks.tracks[track]);
        let [all, lit] = self.spread(members(), self.lit);
        let peak = if place.group.is_some() {
            self.peak.max(all.peak())
        } else {
            self.peak
        };
        let run = tracks.run(&tracks.tracks[place.tracks[0]]);
        let mut row = TimelineRow {
            text: place.text.clone(),
            threads: members().map(|track| track.label.clone()).collect(),
            run: run.path.clone(),
            side: run.side,
            tracks: place.tracks.iter().map(|&track| track as u32).collect(),
            group: place.group.clone(),
            is_member: place.is_member,
            is_chosen: true,
            cost: self
                .costs
                .part(members().map(|track| i128::from(track.cost)).sum()),
            heights: levels(&all, peak),
            lit: self.lit.map_or(Vec::new(), |_| levels(&lit, peak)),
            waiting: Vec::new(),
            preempted: Vec::new(),
            waits: Vec::new(),
            costs: Vec::new(),
        };
        self.add_waits(&mut row, place);
        if is_exact {
            let mut exact = self.empty.clone();
            for event in members().flat_map(|track| tracks.events(track, Kind::Work, &self.span)) {
                exact.add(event.when, event.cost);
            }
            row.cost = self
                .costs
                .part(exact.sums.iter().map(|&sum| i128::from(sum)).sum());
            row.costs = exact
                .sums
                .iter()
                .map(|&sum| self.costs.part(sum.into()))
                .collect();
        }
        row
    }

    fn add_waits(&self, row: &mut TimelineRow, place: &Place) {
        let tracks = self.tracks;
        let mut waiting = self.empty.clone();
        let mut preempted = self.empty.clone();
        for track in place.tracks.iter().map(|&track| &tracks.tracks[track]) {
            for event in tracks.events(track, Kind::Waits, &self.span) {
                waiting.add(event.extent, event.cost);
                if tracks.wait(track, &event) == Some(Wait::Preempted) {
                    preempted.add(event.extent, event.cost);
                }
                if place.group.is_none() {
                    row.waits.extend(self.named_wait(&event));
                }
            }
        }
        if waiting.peak() > 0 {
            let full = (self.step as i64).saturating_mul(place.tracks.len() as i64);
            row.waiting = levels(&waiting, full);
            row.preempted = levels(&preempted, full);
        }
    }

    /// The wait `event`, if it is long enough to be named.
    fn named_wait(&self, event: &Event) -> Option<NamedWait> {
        let from = part_of(&self.span, event.when.start);
        let to = part_of(&self.span, event.when.end());
        let path = (to - from >= NAMED_WAIT).then(|| self.tracks.own_path(event.node))?;
        let named = &path[path.len().saturating_sub(NAMED_CALLS)..];
        Some(NamedWait {
            from,
            to,
            calls: named
                .iter()
                .map(|&call| mention(&self.tracks.functions, call))
                .collect(),
            start: moment(event.when.start, self.step / 10),
            length: duration(event.when.length),
            nanoseconds: event.when.length as f64,
        })
    }
}

/// Each sum as a part of `full`, 0 to 255. Only nothing gives 0.
fn levels(buckets: &Buckets, full: i64) -> Vec<u8> {
    let level = |&sum: &i64| (sum as f64 / full.max(1) as f64 * f64::from(u8::MAX)).ceil() as u8;
    buckets.sums.iter().map(level).collect()
}

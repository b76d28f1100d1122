//! What each thread of each run did, in the order of time, after the choice of labels and the filters on stacks.

use std::collections::BTreeMap;
use std::ops::Range;
use std::rc::Rc;

use crate::analysis::costs::metrics::column_in;
use crate::analysis::options::{Label, SampleOptions};
use crate::analysis::pairing::function_index::{FunctionIndex, PairedId};
use crate::analysis::ranges::{check_clocks, check_times, length_of};
use crate::analysis::stacks::contexts::{Survey, chosen_contexts, chosen_threads};
use crate::analysis::stacks::filter::Shape;
use crate::analysis::stacks::index::StackIndex;
use crate::analysis::stacks::tree::NodeId;
use crate::base::problem::Result;
use crate::profile::{Column, ContextId, Dimension, KERNEL_IMAGE, Metric, SampleId, UnitSize, Wait, When};
use crate::workspace::Run;

/// The usual gap between two samples is the median of so many.
const JUDGED_GAPS: usize = 10_000;
/// However rare samples are, one is not taken to stand for more than this part of its run.
const LONGEST_SAMPLE: u64 = 50;

/// The tracks of all runs. Times are in nanoseconds from each run's earliest sample.
pub struct Tracks {
    pub functions: Rc<FunctionIndex>,
    pub shape: Rc<Shape>,
    pub metric: Metric,
    /// In the order of the runs, and then of the labels.
    pub tracks: Vec<Track>,
    /// The length of the longest run.
    pub length: u64,
    /// The nanoseconds in one unit of cost, if the metric is a time.
    pub nanoseconds_per_cost: Option<f64>,
    runs: Vec<TimedRun>,
}

/// One thread of one run.
pub struct Track {
    /// The index of its run.
    pub run: usize,
    pub label: String,
    /// Its cost in the metric.
    pub cost: i64,
    /// Whether it was sampled while it waited, and did next to nothing else.
    pub is_idle: bool,
    /// Its rows of the run's timeline that have cost in the metric.
    work: Vec<u32>,
    /// Those that have cost in `off_cpu`.
    waits: Vec<u32>,
}

/// Which events of a track are meant.
#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    /// Those with cost in the metric that is shown.
    Work,
    /// Those in which the thread was off the processor.
    Waits,
}

/// One row of a timeline.
#[derive(Clone, Copy)]
pub struct Event {
    /// As it was recorded.
    pub when: When,
    /// The time that it stands for: for a sample, about that until the next.
    pub extent: When,
    pub cost: i64,
    /// Its stack after the filters.
    pub node: NodeId,
    pub context: ContextId,
}

struct TimedRun {
    column: usize,
    factor: i64,
    off_cpu: Option<usize>,
    /// The usual time between two samples of a thread.
    period: u64,
    /// The stack of each sample that the options keep.
    homes: Column<SampleId, Option<NodeId>>,
}

impl Tracks {
    /// It fails unless every run has times.
    pub fn new(stacks: &StackIndex, shape: Rc<Shape>, metric: Metric, labels: &[Label]) -> Result<Self> {
        let runs = &stacks.functions.runs;
        // The heap's curve is of use beside any metric.
        let mut without_curve = runs.iter().filter(|run| run.profile.timeline.levels().is_empty());
        without_curve.try_for_each(|run| check_times(run, &metric))?;
        check_clocks(runs)?;
        let options = SampleOptions {
            labels: labels.to_vec(),
            ..SampleOptions::default()
        };
        let survey = Survey::new(runs, &metric);
        let mut tracks = Vec::new();
        let mut timed_runs = Vec::new();
        for (index, contexts) in chosen_contexts(&options, runs, &metric)?.iter().enumerate() {
            let profile = &runs[index].profile;
            let (column, factor) = column_in(profile, &metric).unwrap_or((profile.default_metric, 0));
            let nodes = &stacks.of_run[index];
            let mut timed = TimedRun {
                column,
                factor,
                off_cpu: profile.metrics.iter().position(Metric::is_off_cpu),
                period: 0,
                homes: (profile.samples)
                    .map(|it| shape.home(nodes[it.stack]).filter(|_| contexts[it.context])),
            };
            let of_run = tracks_of(index, &runs[index], &timed, &survey);
            timed.period = period(&runs[index], &of_run);
            timed_runs.push(timed);
            tracks.extend(of_run);
        }
        let unit = UnitSize::of(&metric.unit).filter(|unit| unit.dimension == Dimension::Time);
        Ok(Self {
            functions: stacks.functions.clone(),
            shape,
            tracks,
            length: runs.iter().filter_map(length_of).max().unwrap_or(0),
            nanoseconds_per_cost: unit.map(|unit| unit.size as f64 / 10f64.powi(metric.decimals.into())),
            metric,
            runs: timed_runs,
        })
    }

    /// The run of `track`.
    pub fn run(&self, track: &Track) -> &Run {
        &self.functions.runs[track.run]
    }

    /// The stack of each sample of the run at `index`, if the options keep it.
    pub fn homes(&self, index: usize) -> &Column<SampleId, Option<NodeId>> {
        &self.runs[index].homes
    }

    /// The usual time between two samples of `track`.
    pub fn period(&self, track: &Track) -> u64 {
        self.runs[track.run].period
    }

    /// For each track, whether `options` choose its thread.
    pub fn chosen(&self, options: &SampleOptions) -> Result<Vec<bool>> {
        if !options.at_any_time().chooses() {
            return Ok(vec![true; self.tracks.len()]);
        }
        let survey = Survey::new(&self.functions.runs, &self.metric);
        let labels = chosen_threads(options, &survey)?;
        Ok(self
            .tracks
            .iter()
            .map(|track| labels.contains(&*track.label))
            .collect())
    }

    /// The events of `track` in order, among which are all that were recorded in `span` or just before it.
    pub fn events(&self, track: &Track, kind: Kind, span: &Range<u64>) -> impl Iterator<Item = Event> {
        let timed = &self.runs[track.run];
        let profile = &*self.run(track).profile;
        let timeline = &profile.timeline;
        let zero = timeline.bounds().map_or(0, |bounds| bounds.start);
        let tick = timeline.tick();
        let (rows, column, factor) = match (kind, timed.off_cpu) {
            (Kind::Work, _) => (&track.work[..], timed.column, timed.factor),
            (Kind::Waits, off_cpu) => (&track.waits[..], off_cpu.unwrap_or(0), 1),
        };
        let near = timeline.rows_near(
            zero.saturating_add(span.start).saturating_sub(tick),
            zero.saturating_add(span.end).saturating_add(tick),
        );
        let place = |row: usize| rows.partition_point(|&own| (own as usize) < row);
        let rows = &rows[place(near.start).saturating_sub(1)..place(near.end.max(near.start))];
        let nanoseconds_per_cost = self.nanoseconds_per_cost;
        rows.iter().filter_map(move |&row| {
            let When { start, length } = timeline.when(row as usize);
            let sample = timeline.sample(row as usize);
            let cost = timeline.cost(row as usize, column).saturating_mul(factor);
            let when = When {
                start: start - zero,
                length,
            };
            let extent = if length > 0 {
                when
            } else if tick > timed.period {
                let edge = start & !(tick - 1);
                When::between(edge.saturating_sub(zero), edge.saturating_add(tick) - zero)
            } else {
                let length = nanoseconds_per_cost.map_or(timed.period, |unit| (cost as f64 * unit) as u64);
                When {
                    length: length.max(1),
                    ..when
                }
            };
            Some(Event {
                when,
                extent,
                cost,
                node: timed.homes[sample]?,
                context: profile.samples[sample].context,
            })
        })
    }

    /// Why the thread waited in `event`, if its run says.
    pub fn wait(&self, track: &Track, event: &Event) -> Option<Wait> {
        Wait::of(&self.run(track).profile, event.context)
    }

    /// The functions on the stack `node`, outermost first.
    pub fn path(&self, node: NodeId) -> Vec<PairedId> {
        let tree = &self.shape.tree;
        let mut path: Vec<_> = tree
            .calls_upward(node)
            .map(|it| tree.nodes[it].function)
            .collect();
        path.reverse();
        path
    }

    /// The same without the system's code at its end, which is alike in all waits. If all of it is the system's, only
    /// the kernel is left out.
    pub fn own_path(&self, node: NodeId) -> Vec<PairedId> {
        let mut path = self.path(node);
        let is_own = |&function: &PairedId| !self.functions.is_system_code(function);
        let is_outside_kernel =
            |&function: &PairedId| !self.functions.module_path(function).starts_with(KERNEL_IMAGE);
        let last_own = path.iter().rposition(is_own);
        if let Some(last) = last_own.or_else(|| path.iter().rposition(is_outside_kernel)) {
            path.truncate(last + 1);
        }
        path
    }

    /// For each stack, whether it holds a function that is `wanted`.
    pub fn stacks_through(&self, wanted: impl Fn(PairedId) -> bool) -> Column<NodeId, bool> {
        let mut holds = Column::<NodeId, bool>::default();
        for node in self.shape.tree.nodes.values() {
            holds.push(node.parent.is_some_and(|parent| holds[parent]) || wanted(node.function));
        }
        holds
    }
}

/// The tracks of the run at `index` that have anything to show.
fn tracks_of(index: usize, run: &Run, timed: &TimedRun, survey: &Survey) -> Vec<Track> {
    let profile = &run.profile;
    let mut tracks = Vec::new();
    let mut by_label = BTreeMap::new();
    let places = profile.contexts.map(|context| {
        let label = &profile.strings[context.thread];
        *by_label.entry(label).or_insert_with(|| {
            tracks.push(Track {
                run: index,
                label: label.into(),
                cost: 0,
                is_idle: survey.threads.get(label).is_some_and(|thread| thread.is_idle()),
                work: Vec::new(),
                waits: Vec::new(),
            });
            tracks.len() - 1
        })
    });
    let timeline = &profile.timeline;
    for row in (0..timeline.rows()).filter(|&row| timed.homes[timeline.sample(row)].is_some()) {
        let track = &mut tracks[places[profile.samples[timeline.sample(row)].context]];
        let cost = timeline.cost(row, timed.column);
        if cost != 0 {
            track.cost = track.cost.saturating_add(cost.saturating_mul(timed.factor));
            track.work.push(row as u32);
        }
        if timed
            .off_cpu
            .is_some_and(|metric| timeline.cost(row, metric) != 0)
        {
            track.waits.push(row as u32);
        }
    }
    tracks.retain(|track| !track.work.is_empty() || !track.waits.is_empty());
    tracks.sort_by(|a, b| a.label.cmp(&b.label));
    tracks
}

/// The usual time between two samples of a thread: as the run states it, or else as its busiest thread has it.
fn period(run: &Run, tracks: &[Track]) -> u64 {
    let timeline = &run.profile.timeline;
    let measured = || {
        let rows = &tracks.iter().max_by_key(|track| track.work.len())?.work;
        let start = |row: u32| timeline.when(row as usize).start;
        let pairs = rows.windows(2).take(JUDGED_GAPS);
        let mut gaps: Vec<_> = pairs.map(|pair| start(pair[1]) - start(pair[0])).collect();
        gaps.sort_unstable();
        gaps.get(gaps.len() / 2).copied()
    };
    let period = run
        .profile
        .header
        .period_nanoseconds
        .or_else(measured)
        .unwrap_or(0);
    period.min(length_of(run).unwrap_or(0) / LONGEST_SAMPLE).max(1)
}

//! `profscope timeline`

use std::collections::BTreeMap;

use clap::Args;
use profscope_core::front_end::BARS;
use profscope_core::front_end::{self, HeapRow, Summary, TimelineQuery, TimelineRow};
use serde::Serialize;

use crate::failure::{Failure, Result};
use crate::flags::{AnalysisFlags, Inputs, ListFlags};
use crate::input::{Plan, Viewed};
use crate::output::Column::{Name, Number, Word};
use crate::output::json::{self, Exact, Measure};
use crate::output::{Cell, DIM, Report, Table, terminal_width};

/// Stands for a step in which a thread was mostly off the processor.
const WAITING: char = '·';
/// The steps where no terminal says how many fit.
const USUAL_STEPS: usize = 100;
/// The columns that are left for a thread's cost and name.
const MARGIN: usize = 36;
const FEWEST_STEPS: usize = 20;
const LISTED_WAITS: usize = 8;
/// The lines that the curve of a heap is high: alone, and among several.
const HEAP_LINES: usize = 8;
const LINES_AMONG_HEAPS: usize = 3;

/// Show when each thread worked, as a row of sparks, or the heap over time
///
/// Each run counts from its own first sample. --time chooses the part that is shown.
#[derive(Args)]
#[command(after_help = "\
Examples:
  profscope timeline perf.data
  profscope timeline perf.data --time 2..3 --focus parse
  profscope timeline perf.data --steps 1000 --json
  profscope timeline massif.out.4242 --time 300M..1.2G")]
pub struct Timeline {
    #[command(flatten)]
    inputs: Inputs,
    /// Cut the time into at most N steps of a round length [default: what fits the terminal, or 100]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=10_000))]
    steps: Option<u32>,
    #[command(flatten)]
    list: ListFlags,
    #[command(flatten)]
    options: AnalysisFlags,
}

impl Timeline {
    pub fn run(self) -> Result<()> {
        if self.options.has_base_time() {
            let advice = "To compare two ranges, give them to `profscope compare`.";
            return Err(Failure::Usage(format!("timeline takes no --base-time\n{advice}")));
        }
        let plan = Plan {
            functions_only: true,
            ..Plan::default().with_times()
        };
        let Viewed {
            engine, mut options, ..
        } = Viewed::open(&self.inputs, &self.options, plan)?;
        options.samples.base_time = None;
        let room = terminal_width().filter(|_| !self.list.json);
        let fitting = room.map_or(USUAL_STEPS, |room| room.saturating_sub(MARGIN).max(FEWEST_STEPS));
        let query = TimelineQuery {
            span: options.samples.time,
            buckets: self.steps.unwrap_or(fitting as u32),
            rows: self.list.window(),
            exact: true,
            ..TimelineQuery::default()
        };
        let timeline = engine.timeline(&options, &query)?;
        let summary = engine.summary(&options)?;
        if self.list.json {
            json::print(&Answer::of(&summary, &timeline))
        } else {
            report(&summary, &timeline).print()
        }
    }
}

fn report(summary: &Summary, timeline: &front_end::Timeline) -> Report {
    let mut table = Table::new([Word(""), Number(""), Name("")]);
    table.row([Cell::styled(DIM, &axis(timeline))]);
    let lines = if timeline.heaps.len() == 1 {
        HEAP_LINES
    } else {
        LINES_AMONG_HEAPS
    };
    for heap in &timeline.heaps {
        add_heap(&mut table, heap, lines, timeline);
    }
    for row in &timeline.rows {
        table.row([
            Cell::new(&sparks(row)),
            Cell::amount(&row.cost),
            Cell::new(&row.text),
        ]);
    }
    let mut report = Report::of(summary);
    report.gap();
    report.table(&table);
    report.rest(timeline.rows.len(), timeline.row_count);
    report.gap();
    let mut legend = format!(
        "Each column is {}, from {} on.",
        timeline.clock.length(timeline.step as u64),
        timeline.clock.point(timeline.start as u64)
    );
    if !timeline.heaps.is_empty() {
        legend += " The heap is drawn at its fullest in each.";
    }
    if !timeline.heaps.is_empty() && !summary.chips.is_empty() {
        legend += " No filter changes its curve.";
    }
    if timeline.rows.iter().any(|row| sparks(row).contains(WAITING)) {
        legend += &format!(" {WAITING} is time off the processor.");
    }
    if let Some(resolution) = &timeline.resolution {
        legend += &format!(" Times have a resolution of {resolution}.");
    }
    report.line(DIM, &legend);
    if timeline.rows.iter().any(|row| !row.waits.is_empty()) {
        report.gap();
        report.table(&longest_waits(timeline));
    }
    report
}

/// Draws the curve of `heap` in so many `lines`, and points out its marks below.
fn add_heap(table: &mut Table, heap: &HeapRow, lines: usize, timeline: &front_end::Timeline) {
    for line in (0..lines).rev() {
        let spark = |&height: &u8| {
            let eighths = (usize::from(height) * lines * BARS.len()).div_ceil(u8::MAX.into());
            let in_line = eighths.saturating_sub(line * BARS.len()).min(BARS.len());
            in_line.checked_sub(1).map_or(' ', |level| BARS[level])
        };
        let mut cells = vec![Cell::new(
            heap.heights.iter().map(spark).collect::<String>().trim_end(),
        )];
        if line == lines - 1 {
            // Several heaps share one scale, which is then not the size of each.
            let label = if timeline.heaps.len() > 1 { "scale: " } else { "" };
            cells.extend([
                Cell::new(&format!("{label}{}", heap.scale)),
                Cell::new(&heap.text),
            ]);
        }
        table.row(cells);
    }
    let steps = (timeline.end - timeline.start) / timeline.step;
    for mark in &heap.marks {
        let Some(x) = mark.x else { continue };
        let column = ((x * steps) as usize).min(heap.heights.len() - 1);
        let text = &mark.text;
        let line = match column > text.len() && column + text.len() + 2 > heap.heights.len() {
            true => format!("{:>width$} ▲", text, width = column - 1),
            false => format!("{:column$}▲ {text}", ""),
        };
        table.row([Cell::new(&line)]);
    }
}

fn longest_waits(timeline: &front_end::Timeline) -> Table {
    let rows = timeline.rows.iter();
    let mut waits: Vec<_> = rows
        .flat_map(|row| row.waits.iter().map(move |wait| (row, wait)))
        .collect();
    waits.sort_by(|(_, a), (_, b)| b.nanoseconds.total_cmp(&a.nanoseconds));
    let mut table = Table::new([Number("Wait"), Number("From"), Name("In"), Name("Thread")]);
    for (row, wait) in waits.into_iter().take(LISTED_WAITS) {
        table
            .row([&wait.length, &wait.start, &wait.calls.join(" › "), &row.text].map(|text| Cell::new(text)));
    }
    table
}

/// The round times, each starting in its own column, as far as they have room.
fn axis(timeline: &front_end::Timeline) -> String {
    let steps = (timeline.end - timeline.start) / timeline.step;
    let mut line = String::new();
    for mark in &timeline.marks {
        let column = (mark.x * steps).round() as usize;
        let is_free = line.is_empty() || column > line.len();
        if is_free && column + mark.text.len() < steps.ceil() as usize {
            line = format!("{line:column$}|{}", mark.text);
        }
    }
    line
}

fn sparks(row: &TimelineRow) -> String {
    let spark = |(step, &height): (usize, &u8)| {
        let is_waiting = row.waiting.get(step).is_some_and(|&part| part > u8::MAX / 2);
        match usize::from(height) * BARS.len() / 256 {
            0 if is_waiting => WAITING,
            _ if row.costs[step].text.is_empty() => ' ',
            level => BARS[level],
        }
    };
    row.heights.iter().enumerate().map(spark).collect()
}

#[derive(Serialize)]
struct Answer<'a> {
    #[serde(flatten)]
    measure: Measure<'a>,
    /// The start, the step and the resolution, each named with what the clock counts: `start_nanoseconds`.
    #[serde(flatten)]
    times: BTreeMap<String, u64>,
    rows: Vec<Row<'a>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    heaps: Vec<Heap<'a>>,
}

#[derive(Serialize)]
struct Heap<'a> {
    run: &'a str,
    side: &'static str,
    metric: &'a str,
    peak: Exact<'a>,
    peak_time: u64,
    levels: Vec<Exact<'a>>,
}

#[derive(Serialize)]
struct Row<'a> {
    name: &'a str,
    run: &'a str,
    side: &'static str,
    total: Exact<'a>,
    costs: Vec<Exact<'a>>,
}

impl<'a> Answer<'a> {
    fn of(summary: &'a Summary, timeline: &'a front_end::Timeline) -> Self {
        let row = |row: &'a TimelineRow| Row {
            name: &row.threads[0],
            run: &row.run,
            side: row.side.name(),
            total: Exact(&row.cost),
            costs: row.costs.iter().map(Exact).collect(),
        };
        let heap = |heap: &'a HeapRow| Heap {
            run: &heap.run,
            side: heap.side.name(),
            metric: &heap.metric,
            peak: Exact(&heap.marks[0].size),
            peak_time: heap.marks[0].time as u64,
            levels: heap.levels.iter().map(Exact).collect(),
        };
        let times = [
            ("start", timeline.start),
            ("step", timeline.step),
            ("resolution", timeline.tick),
        ];
        let named = |(name, time)| (format!("{name}_{}", timeline.clock.word()), time as u64);
        Self {
            measure: Measure::of(summary),
            times: times.into_iter().map(named).collect(),
            heaps: timeline.heaps.iter().map(heap).collect(),
            rows: timeline.rows.iter().map(row).collect(),
        }
    }
}

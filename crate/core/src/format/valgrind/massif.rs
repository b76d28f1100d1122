//! Massif's snapshots of the heap. The costs are those of the peak, and snapshots are never added up.
//!
//! Only some snapshots have stacks, and those leave out what lies below Massif's threshold.

use super::massif_tree::{NodeLine, Sizes, Tree};
use crate::base::bytes::decimal;
use crate::base::clock::Clock;
use crate::base::encoding::decode;
use crate::base::numbers::grouped;
use crate::base::problem::{Kind, Place, Problem, Result};
use crate::format::heap_counts::{COPY_AGAIN, second_profile};
use crate::format::{Detection, Input};
use crate::input::{Head, Line, Skipped};
use crate::profile::{Builder, ContextId, Levels, Metric, Profile, When};

const HEAP: usize = 0;
const FOOTPRINT: usize = 1;
/// The frames for the parts of the footprint that are in no tree.
const EXTRA_FRAMES: [&str; 2] = ["[heap overhead]", "[stacks]"];

/// Judges whether `head` starts a file of Massif's.
pub fn detect(head: &Head) -> Detection {
    let has = |key: &[u8]| head.lines().any(|line| line.trim_ascii_start().starts_with(key));
    Detection::of(
        head.contains("time_unit:") && has(b"time_unit:") && has(b"cmd:"),
        || head.bytes.trim_ascii_start().starts_with(b"desc:"),
    )
}

/// Reads all snapshots, and gives the costs of the peak.
pub fn read(input: &mut Input) -> Result<Profile> {
    let mut reader = Reader {
        levels: [HEAP, FOOTPRINT].map(Levels::of_metric),
        ..Reader::default()
    };
    reader.builder.profile.timeline = input.timeline();
    let mut understood = 0;
    let mut skipped = Skipped::default();
    input.lines().for_each(|line| {
        if line.text.is_empty() {
            return Ok(());
        }
        match reader.add_line(line)? {
            true => understood += 1,
            false => skipped.add(line),
        }
        Ok(())
    })?;
    if reader.nanoseconds_per_time.is_none() {
        skipped.refuse_if_most(0, "Massif's")?;
    }
    skipped.report(understood, &mut reader.builder);
    reader.finish()
}

/// What the lines of one snapshot say.
#[derive(Clone, Copy, Default)]
struct Snapshot {
    /// The line on which it starts.
    line: u64,
    time: u64,
    heap: i64,
    /// The allocator's overhead and the stacks, in the order of [`EXTRA_FRAMES`].
    extras: [i64; 2],
    has_tree: bool,
    is_peak: bool,
}

impl Snapshot {
    fn footprint(&self) -> Result<i64> {
        let sum = self.extras.into_iter().try_fold(self.heap, i64::checked_add);
        sum.ok_or_else(Problem::overflow)
    }
}

#[derive(Default)]
struct Reader {
    builder: Builder,
    /// There is none until the header has ended.
    nanoseconds_per_time: Option<u64>,
    /// Whether the trees count mapped pages, and not the heap.
    counts_pages: bool,
    /// The snapshot that has begun and not ended.
    open: Option<Snapshot>,
    tree: Tree,
    /// The snapshot whose costs are given, with its sizes in each metric.
    shown: Option<(Snapshot, [Sizes; 2])>,
    /// The largest heap of any snapshot.
    highest: i64,
    latest: u64,
    levels: [Levels; 2],
    /// For each metric, the sizes in the last snapshot that had a tree.
    last_sizes: [Sizes; 2],
}

impl Reader {
    /// Takes in `line`, and tells whether it is one of Massif's.
    fn add_line(&mut self, line: &Line) -> Result<bool> {
        let text = line.text.trim_ascii_start();
        if self.nanoseconds_per_time.is_none() {
            return self.add_header_line(text);
        }
        if let Some(node) = NodeLine::parse(text) {
            return self.add_node(&node, line.terminated);
        }
        if text.starts_with(b"time_unit:") {
            return Err(second_profile());
        }
        let Some(equals) = text
            .iter()
            .position(|&byte| byte == b'=')
            .filter(|_| text[0] != b'#')
        else {
            return Ok(text[0] == b'#');
        };
        self.add_value(&text[..equals], &text[equals + 1..], line)
    }

    fn add_header_line(&mut self, text: &[u8]) -> Result<bool> {
        let profile = &mut self.builder.profile;
        let text = decode(text);
        match (
            text.split_once(':').map(|(key, value)| (key, value.trim())),
            &mut profile.header.command,
        ) {
            (Some(("time_unit", unit)), _) => {
                let (clock, factor) = match unit {
                    "ms" => (Clock::Nanoseconds, 1_000_000),
                    "i" => (Clock::Instructions, 1),
                    "B" => (Clock::Bytes, 1),
                    _ => {
                        return Err(
                            Problem::new("the unit of time is none of i, ms and B").remedy(COPY_AGAIN)
                        );
                    }
                };
                profile.timeline.clock = clock;
                self.nanoseconds_per_time = Some(factor);
            }
            // An argument may have line ends in it.
            (_, Some(command)) => *command += &format!(" {text}"),
            (Some(("cmd", command)), none) => *none = Some(command.into()),
            (Some(("desc", "(none)")), _) => {}
            (Some(("desc", description)), _) => profile.header.descriptions.push(description.into()),
            _ => return Ok(text.starts_with('#')),
        }
        Ok(true)
    }

    fn add_value(&mut self, key: &[u8], value: &[u8], line: &Line) -> Result<bool> {
        if key == b"snapshot" {
            if self.open.is_some() {
                return Err(self.truncated());
            }
            self.open = Some(Snapshot {
                line: line.number,
                ..Snapshot::default()
            });
            return Ok(true);
        }
        let Some(snapshot) = self.open.as_mut().filter(|open| !open.has_tree) else {
            return Ok(false);
        };
        match (
            key,
            value,
            decimal(value).and_then(|count| i64::try_from(count).ok()),
        ) {
            (b"time", _, Some(time)) => snapshot.time = time.unsigned_abs(),
            (b"mem_heap_B", _, Some(bytes)) => snapshot.heap = bytes,
            (b"mem_heap_extra_B", _, Some(bytes)) => snapshot.extras[0] = bytes,
            (b"mem_stacks_B", _, Some(bytes)) => snapshot.extras[1] = bytes,
            (b"heap_tree", b"empty", _) => self.end_snapshot()?,
            (b"heap_tree", b"detailed" | b"peak", _) => {
                snapshot.has_tree = true;
                snapshot.is_peak = value == b"peak";
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    fn add_node(&mut self, node: &NodeLine, is_terminated: bool) -> Result<bool> {
        let Some(snapshot) = self.open.as_mut().filter(|open| open.has_tree) else {
            return Ok(false);
        };
        // A last line that ends in no way that Massif's do has lost some of its name.
        if !is_terminated && !matches!(node.text.last(), Some(b')' | b'?' | b'.')) {
            return Ok(true);
        }
        if !self.tree.is_open() {
            self.counts_pages = node.text.starts_with(b"(page allocation");
            snapshot.heap = node.bytes;
        }
        self.tree.add(node, &mut self.builder)?;
        if !self.tree.is_open() {
            self.end_snapshot()?;
        }
        Ok(true)
    }

    fn end_snapshot(&mut self) -> Result<()> {
        let Some(snapshot) = self.open.take() else {
            return Ok(());
        };
        let totals = [snapshot.heap, snapshot.footprint()?];
        let is_shown = match &self.shown {
            _ if !snapshot.has_tree => false,
            Some((shown, _)) => (snapshot.is_peak, totals[FOOTPRINT]) > (shown.is_peak, shown.footprint()?),
            None => true,
        };
        let sizes = self.take_sizes(&snapshot);
        if is_shown {
            self.shown = Some((snapshot, sizes.clone()));
        }
        self.highest = self.highest.max(snapshot.heap);
        let time = snapshot
            .time
            .saturating_mul(self.nanoseconds_per_time.unwrap_or(1));
        self.latest = self.latest.max(time);
        let timeline = &self.builder.profile.timeline;
        if !timeline.is_wanted() {
            return Ok(());
        }
        for (metric, sizes) in sizes.into_iter().enumerate() {
            let levels = &mut self.levels[metric];
            if snapshot.has_tree {
                let before = std::mem::replace(&mut self.last_sizes[metric], sizes);
                add_changes(levels, before, &self.last_sizes[metric]);
            }
            levels.add(When::at(self.latest), totals[metric], snapshot.has_tree, is_shown);
            levels.keep_within(timeline.budget());
        }
        Ok(())
    }

    /// The sizes of the tree that has just ended, in each metric.
    fn take_sizes(&mut self, snapshot: &Snapshot) -> [Sizes; 2] {
        let heap = std::mem::take(&mut self.tree.sizes);
        let mut footprint = heap.clone();
        for (name, bytes) in EXTRA_FRAMES.into_iter().zip(snapshot.extras) {
            if bytes > 0 && snapshot.has_tree {
                let stack = self.builder.lone_stack(name);
                *footprint
                    .entry(self.builder.sample(stack, ContextId::NONE))
                    .or_default() += bytes;
            }
        }
        [heap, footprint]
    }

    /// The problem of a snapshot that has begun and does not end.
    fn truncated(&self) -> Problem {
        Problem::new("the profile is truncated: the snapshot that starts here is not whole")
            .at(self.open.map_or(Place::Whole, |open| Place::Line(open.line)))
            .of_kind(Kind::Truncated)
            .remedy(COPY_AGAIN)
    }

    fn finish(mut self) -> Result<Profile> {
        // A file that is cut before its peak has ended must not pass for a smaller peak.
        if self.open.is_some() && (self.open.is_some_and(|open| open.has_tree) || !self.has_peak()) {
            return Err(self.truncated());
        } else if self.open.is_some() {
            self.builder.notice(self.truncated());
        }
        let Some((shown, sizes)) = self.shown else {
            return Err(Problem::new("the profile has no heap tree, so it does not say who allocated")
                .of_kind(Kind::NoSamples)
                .remedy("Run Massif without --heap=no, on a program that allocates. --detailed-freq=1 gives every snapshot a tree."));
        };
        let mut builder = self.builder;
        let names: &[&str] = match self.counts_pages {
            true => &["peak_mapped_space"],
            false => &["peak_space", "peak_footprint"],
        };
        for ((name, sizes), levels) in names.iter().zip(sizes).zip(self.levels) {
            let metric = builder.add_metric(Metric::level(name, "bytes"))?;
            for (sample, bytes) in sizes {
                builder.add_cost(sample, metric, bytes)?;
            }
            builder.profile.timeline.add_levels(levels);
        }
        builder.profile.notices.extend(doubt(&shown, self.highest));
        builder.finish()
    }

    fn has_peak(&self) -> bool {
        self.shown.as_ref().is_some_and(|(shown, _)| shown.is_peak)
    }
}

/// Tells `levels` how the sizes `now` differ from those `before`.
fn add_changes(levels: &mut Levels, mut before: Sizes, now: &Sizes) {
    for (&sample, &bytes) in now {
        levels.change(sample, bytes - before.remove(&sample).unwrap_or(0));
    }
    for (sample, bytes) in before {
        levels.change(sample, -bytes);
    }
}

/// The notice that the snapshot `shown` is not where the heap was at its `highest`.
fn doubt(shown: &Snapshot, highest: i64) -> Option<Problem> {
    let [shown_bytes, most_bytes] = [shown.heap, highest].map(|bytes| grouped(bytes.unsigned_abs().into()));
    // By default Massif takes a new peak only once the heap is 1% larger.
    let is_exceeded = highest - shown.heap > shown.heap / 50;
    let what = match (shown.is_peak, is_exceeded) {
        (true, false) => return None,
        (true, true) => format!(
            "the snapshot that Massif marks as the peak has {shown_bytes} bytes of heap, but another has {most_bytes}"
        ),
        (false, _) => format!(
            "Massif marked no peak, so the largest snapshot with a tree is shown: {shown_bytes} bytes, \
             where the heap reached {most_bytes}"
        ),
    };
    Some(Problem::new(what).remedy(
        "Massif marks a peak only when memory is freed, and counts overhead and stacks toward it. With \
         --detailed-freq=1 every snapshot has a tree, which a range of the timeline shows.",
    ))
}

//! The heap profile: text, with objects and bytes in use and ever allocated for each stack.

use super::heap_records::{HeapRecords, read_addresses};
use crate::base::encoding::decode;
use crate::base::problem::{Kind, Place, Problem, Result};
use crate::format::Detection;
use crate::format::Input;
use crate::format::heap_counts::ends_before_map;
use crate::format::heap_counts::{METRICS, header, second_profile, split};
use crate::format::mappings::MapText;
use crate::input::{Head, Line, Skipped};
use crate::profile::{Builder, Metric, Profile, Trim};

const DEFAULT_METRIC: usize = 1;

/// Judges whether `head` starts a gperftools heap profile.
pub fn detect(head: &Head) -> Detection {
    let is_header = |line: &[u8]| header(line).is_some();
    let mut lines = head
        .lines()
        .filter(|line| !line.is_empty() && !line.starts_with(b"%warn"));
    Detection::of(head.lines().any(is_header), || {
        lines.next().is_some_and(is_header)
    })
}

/// Reads a heap profile, and scales a sampled one up to the whole heap.
pub fn read(input: &mut Input) -> Result<Profile> {
    // What was ever allocated is a running total, so dumps of one process do not add up in that either.
    let mut builder = Builder::with_metrics(METRICS.map(|(name, unit)| Metric::level(name, unit)))?;
    builder.profile.default_metric = DEFAULT_METRIC;
    builder.profile.trims.push(Trim::Allocator);
    let mut stacks = None::<Stacks>;
    let mut map = None::<MapText>;
    let mut warnings = Vec::new();
    let mut lines = input.lines();
    let mut understood = 0;
    let mut skipped = Skipped::default();
    while let Some(line) = lines.next()? {
        let text = line.text.trim_ascii_start();
        let is_understood = if text.is_empty() || text.starts_with(b"#") {
            continue;
        } else if let Some((_, kind)) = header(text) {
            if stacks.replace(Stacks::of_kind(kind, &line)?).is_some() {
                return Err(second_profile().at(Place::Line(line.number)));
            }
            true
        } else if let Some(warning) = text.strip_prefix(b"%warn") {
            warnings.extend_from_slice(warning);
            true
        } else if matches!(text, b"MAPPED_LIBRARIES:" | b"--- Memory map: ---") {
            map.get_or_insert_default();
            true
        } else if let Some(map) = &mut map {
            map.add(text, &mut builder)
        } else if let Some(stacks) = &mut stacks {
            // With no map after it, a last line with no end has lost its outer frames.
            !line.terminated
                || stacks
                    .add(text)
                    .map_err(|problem| problem.at(Place::Line(line.number)))?
        } else {
            false
        };
        if is_understood {
            understood += 1
        } else {
            skipped.add(&line)
        }
    }
    let stacks = stacks.ok_or_else(|| {
        Problem::new("it has no line that starts with `heap profile:`").of_kind(Kind::Unknown)
    })?;
    skipped.report(understood, &mut builder);
    if !warnings.is_empty() {
        builder.notice(Problem::new(format!(
            "the profiler warns: {}",
            decode(warnings.trim_ascii())
        )));
    } else if stacks.heap.records.leaves.is_empty() && map.is_some() {
        builder.notice(
            Problem::new("the profile has no samples: too little was allocated for any to be recorded")
                .remedy("Run the program for longer, or lower TCMALLOC_SAMPLE_PARAMETER."),
        );
    }
    if map.is_none() && !stacks.is_from_go {
        builder.notice(ends_before_map());
    }
    for (index, metric) in builder.profile.metrics.iter_mut().enumerate() {
        metric.certainty = stacks.heap.certainty(index);
    }
    let mappings = stacks
        .heap
        .records
        .mappings(map.unwrap_or_default(), &mut builder);
    stacks.heap.records.add_mapped(&mut builder, &mappings)?;
    builder.finish()
}

struct Stacks {
    heap: HeapRecords,
    /// The file is a heap profile of Go's that has lost its names. It has the same form, but no map.
    is_from_go: bool,
    addresses: Vec<u64>,
}

impl Stacks {
    fn of_kind(kind: &[u8], line: &Line) -> Result<Self> {
        let kind = decode(kind);
        let (name, rate) = kind.split_once('/').unwrap_or((&kind, "0"));
        let rate = match (name, rate.parse::<u64>()) {
            ("heapprofile" | "growth" | "growthz" | "fragmentation" | "fragmentationz", _) => 0,
            ("heap_v2" | "heapz_v2", Ok(rate)) => rate,
            // This older kind states twice the rate.
            ("heap", Ok(rate)) => rate / 2,
            _ => {
                let what = format!(
                    "`{}` is no known kind of heap profile",
                    crate::base::problem::excerpt(&kind)
                );
                return Err(line
                    .problem(what)
                    .remedy("Without the kind, the counts cannot be scaled. Copy the file again."));
            }
        };
        Ok(Self {
            heap: HeapRecords::new(rate),
            is_from_go: name == "heap",
            addresses: Vec::new(),
        })
    }

    /// Adds the record in `text`, and tells whether there was one.
    fn add(&mut self, text: &[u8]) -> Result<bool> {
        let Some((counts, addresses)) = split(text) else {
            return Ok(false);
        };
        if !read_addresses(addresses, &mut self.addresses)? {
            return Ok(false);
        }
        self.heap.add(&self.addresses, counts)?;
        Ok(true)
    }
}

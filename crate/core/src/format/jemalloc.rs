//! jemalloc's heap profile: stacks of addresses with the objects and bytes in use, and then a memory map.
//!
//! It has no build ids. Bytes are those of size classes, and not what was asked for.

use super::gperftools::heap_records::{HeapRecords, read_addresses};
use super::heap_counts::{counts, second_profile};
use super::mappings::MapText;
use super::{Detection, Input};
use crate::base::bytes::decimal;
use crate::base::path::base_name;
use crate::base::problem::{Kind, Problem, Result};
use crate::format::heap_counts::ends_before_map;
use crate::input::{Head, Line, Skipped};
use crate::profile::{Builder, Metric, Profile, Trim};

/// In a program that is linked statically, the outermost of these is where the allocator was entered.
const ENTRIES: &str = "malloc|calloc|realloc|posix_memalign|aligned_alloc|memalign|valloc|mallocx|rallocx|\
                       operator new.*|je_.*|_rjem_.*";

/// Judges whether `head` starts a heap profile of jemalloc's.
pub fn detect(head: &Head) -> Detection {
    let mut lines = head
        .lines()
        .map(<[u8]>::trim_ascii_start)
        .filter(|line| !line.is_empty());
    let place = lines.position(|line| rate(line).is_some());
    Detection::of(lines.next().is_some_and(|line| line.starts_with(b"t*:")), || {
        place == Some(0)
    })
}

/// The mean number of bytes between two samples, if `line` is the first of a profile.
fn rate(line: &[u8]) -> Option<u64> {
    decimal(line.strip_prefix(b"heap_v2/")?)
}

/// Reads a heap profile, and scales it up to the whole heap.
pub fn read(input: &mut Input) -> Result<Profile> {
    let mut reader = Reader::default();
    let mut understood = 0;
    let mut skipped = Skipped::default();
    input.lines().for_each(|line| {
        match reader.add(line)? {
            true => understood += 1,
            false => skipped.add(line),
        }
        Ok(())
    })?;
    skipped.report(understood, &mut reader.builder);
    reader.finish()
}

#[derive(Default)]
struct Reader {
    builder: Builder,
    records: Option<HeapRecords>,
    /// The stack whose counts come next, innermost first.
    addresses: Vec<u64>,
    awaits_counts: bool,
    map: Option<MapText>,
}

impl Reader {
    /// Takes in `line`, and tells whether it is one of jemalloc's.
    fn add(&mut self, line: &Line) -> Result<bool> {
        let text = line.text.trim_ascii_start();
        if let Some(rate) = rate(text) {
            return match self.records.replace(HeapRecords::new(rate)) {
                Some(_) => Err(second_profile()),
                None => Ok(true),
            };
        }
        let Some(records) = self.records.as_mut().filter(|_| !text.is_empty()) else {
            return Ok(text.is_empty());
        };
        if let Some(map) = &mut self.map {
            return Ok(map.add(text, &mut self.builder));
        }
        if let Some(addresses) = text.strip_prefix(b"@") {
            self.awaits_counts = read_addresses(addresses, &mut self.addresses)?;
            return Ok(self.awaits_counts);
        }
        if text == b"MAPPED_LIBRARIES:" {
            self.map = Some(MapText::default());
            return Ok(true);
        }
        let Some((thread, counts)) = thread_counts(text) else {
            return Ok(false);
        };
        // The counts of single threads repeat these, and those before the first stack are a summary.
        if thread == b"*" && std::mem::take(&mut self.awaits_counts) {
            records.add(&self.addresses, counts)?;
        }
        Ok(true)
    }

    fn finish(self) -> Result<Profile> {
        let mut builder = self.builder;
        let mut heap = self.records.ok_or_else(|| {
            Problem::new("it has no line that starts with `heap_v2/`").of_kind(Kind::Unknown)
        })?;
        let mut metrics = vec![("inuse_space", "bytes", 1), ("inuse_objects", "count", 0)];
        if heap.has_allocations() {
            metrics.extend([("alloc_space", "bytes", 3), ("alloc_objects", "count", 2)]);
        }
        for &(name, unit, count) in &metrics {
            // What was ever allocated is a running total, so dumps of one process do not add up in that either.
            builder.add_metric(Metric {
                certainty: heap.certainty(count),
                ..Metric::level(name, unit)
            })?;
        }
        heap.records.swap_pairs();
        if self.map.is_none() {
            builder.notice(ends_before_map());
        } else if heap.records.leaves.is_empty() {
            builder.notice(
                Problem::new("the profile has no samples: too little was in use for any to be recorded")
                    .remedy("Lower lg_prof_sample in MALLOC_CONF, or add prof_accum:true to count freed blocks too."),
            );
        }
        let mappings = heap.records.mappings(self.map.unwrap_or_default(), &mut builder);
        let is_jemalloc = builder
            .profile
            .modules
            .map(|module| base_name(&module.path).starts_with("libjemalloc"));
        let is_in_jemalloc = |address| mappings.module(address).is_some_and(|module| is_jemalloc[module]);
        if !heap
            .records
            .leaves
            .values()
            .iter()
            .any(|leaf| is_in_jemalloc(leaf.item))
        {
            builder.profile.trims.push(Trim::Pattern {
                drop: ENTRIES.into(),
                keep: String::new(),
            });
        }
        heap.records.drop_innermost(&is_in_jemalloc);
        heap.records.add_mapped(&mut builder, &mappings)?;
        builder.finish()
    }
}

/// Splits `tTHREAD: N: B [N: B]`, which the thread's name may follow.
fn thread_counts(line: &[u8]) -> Option<(&[u8], [u64; 4])> {
    let mut parts = line.strip_prefix(b"t")?.splitn(2, |&byte| byte == b':');
    Some((parts.next()?, counts(parts.next()?)?.0))
}

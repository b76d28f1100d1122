//! A profile with `debug=1`: a record of numbers and addresses for each stack, and a `#` line for each frame.
//!
//! The `#` lines are the stack. In the heap and goroutine profiles they leave out the runtime's innermost
//! frames, which the addresses include. They do not tell which frames were inlined.

use std::collections::BTreeMap;

use super::kind::Kind;
use crate::base::bytes::split_first;
use crate::base::problem::{self, Problem, Result};
use crate::format::listing::{FrameText, Listing, is_hex_number};
use crate::format::{Detection, Input, go_limits, heap_counts, no_samples};
use crate::input::{Head, Line, Skipped};
use crate::profile::{Builder, Certainty, ContextId, Profile, StringId};

/// Judges whether `head` starts one of Go's text profiles.
pub fn detect(head: &Head) -> Detection {
    let lines = head.lines().map(<[u8]>::trim_ascii_start);
    let mut lines = lines.filter(|line| !line.is_empty());
    let is_possible = match lines.clone().find_map(Kind::starting_with) {
        // Without names, the text is left to the reader of tcmalloc's profiles, which looks addresses up.
        Some(Kind::Heap { .. }) => {
            let is_from_go = |line: &[u8]| frame(line).is_some() || line == b"# runtime.MemStats";
            lines.clone().any(is_from_go)
        }
        Some(Kind::Count { total: 0, .. }) => lines.clone().count() == 1,
        Some(mut kind) => lines
            .clone()
            .any(|line| kind.set(line) || kind.record(line).is_some()),
        None => false,
    };
    Detection::of(is_possible && head.is_text(), || {
        lines.next().and_then(Kind::starting_with).is_some()
    })
}

/// Reads a text profile, with the numbers that the protobuf of the same profile has.
pub fn read(input: &mut Input) -> Result<Profile> {
    let mut lines = input.lines();
    let mut preamble = Skipped::default();
    let kind = loop {
        let Some(line) = lines.next()? else {
            preamble.refuse_if_most(0, "a profile from Go")?;
            return Err(no_samples());
        };
        match Kind::starting_with(line.text.trim_ascii_start()) {
            Some(kind) => break kind,
            None if line.text.is_empty() => {}
            None => preamble.add(&line),
        }
    };
    let mut reader = Reader {
        listing: Listing::new(kind.metrics())?.after(preamble),
        kind,
        record: None,
        count: 0,
        is_unscaled: false,
    };
    lines.for_each(|line| reader.line(line))?;
    let mut profile = reader.finish()?;
    go_limits::count_cut_stacks(&mut profile);
    Ok(profile)
}

struct Reader {
    listing: Listing,
    kind: Kind,
    record: Option<OpenRecord>,
    /// The sum of the records' counts so far.
    count: i128,
    /// Some count is no multiple of the sampling period.
    is_unscaled: bool,
}

/// The record whose frames are being read.
struct OpenRecord {
    costs: Vec<(usize, i128)>,
    context: ContextId,
    /// The record has addresses, so that frames must follow.
    has_addresses: bool,
}

impl Reader {
    fn line(&mut self, line: &Line) -> Result<()> {
        let text = line.text.trim_ascii_start();
        if let Some(comment) = text.strip_prefix(b"#") {
            return self.comment(line, comment.trim_ascii_start());
        }
        if let Some(record) = self.kind.record(text) {
            self.end_record()?;
            self.count = self.count.saturating_add(record.count);
            if let Kind::Contention { period, .. } = self.kind {
                self.is_unscaled |= record.count % period != 0;
            }
            self.record = Some(OpenRecord {
                costs: record.costs.into_iter().enumerate().collect(),
                context: ContextId::NONE,
                has_addresses: !record.addresses.is_empty(),
            });
        } else if Kind::starting_with(text).is_some() {
            let problem = line.problem("a second profile starts here");
            return Err(problem.remedy("Open each as a file of its own."));
        } else if !text.is_empty() && !self.kind.set(text) {
            self.listing.skip(line);
        }
        Ok(())
    }

    /// Reads a line that starts with `#`. Those that are neither frames nor labels hold memory statistics.
    fn comment(&mut self, line: &Line, comment: &[u8]) -> Result<()> {
        let labels = comment.strip_prefix(b"labels:");
        if labels.is_none() && !comment.starts_with(b"0x") {
            return Ok(());
        }
        let labels = labels.and_then(|text| serde_json::from_slice::<BTreeMap<String, String>>(text).ok());
        match (&mut self.record, labels, frame(line.text.trim_ascii_start())) {
            (Some(record), Some(labels), _) => {
                let builder = &mut self.listing.builder;
                let pairs = labels
                    .iter()
                    .map(|(key, value)| (builder.string(key), builder.string(value)));
                let pairs = pairs.collect();
                record.context = builder.context(StringId::EMPTY, pairs);
            }
            (Some(_), _, Some(frame)) => self.listing.push(line, frame)?,
            _ => self.listing.skip(line),
        }
        Ok(())
    }

    fn end_record(&mut self) -> Result<()> {
        let Some(record) = self.record.take() else {
            return Ok(());
        };
        if self.listing.depth() == 0 && record.has_addresses {
            let notice = Problem::new("some records have no `#` lines to name their frames");
            let remedy =
                "Their cost is under `(no stack)`. Copy the whole file again, or fetch it with debug=0.";
            self.listing.builder.notice(notice.remedy(remedy));
        }
        self.listing.name_if_empty();
        let sample = self.listing.end_as_sample(record.context, &record.costs)?;
        if let (Kind::Heap { rate: rate @ 2.., .. }, Some(sample)) = (&self.kind, sample) {
            let costs = std::array::from_fn(|metric| record.costs[metric].1 as f64);
            for (metric, variance) in heap_counts::record_variances(costs, *rate)
                .into_iter()
                .enumerate()
            {
                self.listing.builder.add_variance(sample, metric, variance);
            }
        }
        Ok(())
    }

    fn finish(mut self) -> Result<Profile> {
        self.end_record()?;
        let builder = &mut self.listing.builder;
        builder.profile.default_metric = builder.profile.metrics.len() - 1;
        if let Kind::Heap {
            rate: 2..,
            total,
            in_use,
        } = self.kind
        {
            let samples = [total, in_use];
            for (index, metric) in builder.profile.metrics.iter_mut().enumerate() {
                metric.certainty = Certainty::Weighted {
                    samples: samples[index / 2],
                };
            }
        }
        if let Some(total) = self.kind.total().filter(|&total| total > self.count) {
            let what = format!(
                "the profile is truncated: its records count {} of the {total} that its first line states",
                self.count
            );
            let notice = Problem::new(what).of_kind(problem::Kind::Truncated);
            builder.notice(notice.remedy("Copy the whole file again."));
        } else if builder.profile.samples.is_empty() {
            let mut notice = Problem::new("the profile has no samples");
            if let Kind::Contention { .. } = self.kind {
                notice = notice.remedy(
                    "Go records none until the program calls runtime.SetBlockProfileRate or \
                     runtime.SetMutexProfileFraction.",
                );
            }
            builder.notice(notice);
        }
        if let (Kind::Contention { period, .. }, true) = (&self.kind, self.is_unscaled) {
            scale(builder, *period)?;
        }
        self.listing.finish_even_if_empty()
    }
}

/// Multiplies all costs by `period`. Today's runtime does that as it samples, so that every count is a multiple
/// of the period. Older ones did it only for the protobuf.
fn scale(builder: &mut Builder, period: i128) -> Result<()> {
    let more = i64::try_from(period - 1).map_err(|_| Problem::overflow())?;
    for sample in builder.profile.samples.ids() {
        for metric in 0..builder.profile.metrics.len() {
            let rest = builder.profile.costs.of(metric)[sample].checked_mul(more);
            builder.add_cost(sample, metric, rest.ok_or_else(Problem::overflow)?)?;
        }
    }
    let what = format!(
        "the costs were multiplied by the sampling period, {period}, since the counts are no multiples of it"
    );
    let remedy = "If the program changed the period as it ran, fetch the profile with debug=0.";
    builder.notice(Problem::new(what).remedy(remedy));
    Ok(())
}

/// Reads `#  0xADDRESS  NAME+0xOFFSET  FILE:LINE`. A frame of foreign code has only the address.
fn frame(text: &[u8]) -> Option<FrameText<'_>> {
    let (address, rest) = split_word(text.strip_prefix(b"#")?.trim_ascii_start());
    if !is_hex_number(address) {
        return None;
    }
    if rest.is_empty() {
        return Some(FrameText::named(address));
    }
    let (name, rest) = split_first(rest, "+0x")?;
    FrameText::named(name).at(split_word(rest).1)
}

/// Splits `text` at its first run of blanks or tabs.
fn split_word(text: &[u8]) -> (&[u8], &[u8]) {
    let (word, rest) = text.split_at(
        text.iter()
            .position(u8::is_ascii_whitespace)
            .unwrap_or(text.len()),
    );
    (word, rest.trim_ascii_start())
}

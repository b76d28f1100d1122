//! async-profiler's text: `--- 300 ns (60.00%), 30 samples`, then numbered frames, for each of the hottest stacks.
//!
//! The text does not name the event, so nanoseconds may be on the processor, by the clock or at a lock. The
//! table of methods at its end repeats the stacks, and is not counted.

use super::listing::{FrameText, Listing, integer};
use super::{Detection, Input};
use crate::base::bytes::{split_first, split_last};
use crate::base::encoding::decode;
use crate::base::problem::{Problem, Result};
use crate::input::{Head, Line};
use crate::profile::{Certainty, ContextId, Metric, Profile};

const TITLE: &[u8] = b"--- Execution profile ---";
const SAMPLES: usize = 0;

/// Judges whether `head` starts async-profiler's text.
pub fn detect(head: &Head) -> Detection {
    let lines = head.lines().map(<[u8]>::trim_ascii_start);
    let is_mark = |line: &[u8]| line == TITLE || Heading::parse(line).is_some();
    Detection::of(head.is_text() && lines.clone().any(is_mark), || {
        // The launcher prints a line or two first.
        lines.filter(|line| !line.is_empty()).take(3).any(is_mark)
    })
}

/// Reads the stacks, with their samples and the counter of their event.
pub fn read(input: &mut Input) -> Result<Profile> {
    let mut reader = Reader {
        listing: Listing::new([Metric::samples()])?,
        costs: None,
        context: ContextId::NONE,
        stated_samples: 0,
        has_table: false,
    };
    input.lines().for_each(|line| reader.line(line))?;
    reader.end_stack()?;
    if reader.has_table && reader.listing.builder.profile.samples.is_empty() && reader.stated_samples > 0 {
        let problem = Problem::new("async-profiler printed only its table of methods, and no stacks");
        return Err(problem.remedy("Record with `-o collapsed`."));
    }
    let mut profile = reader.listing.finish("async-profiler")?;
    let samples = profile.total(SAMPLES);
    for metric in &mut profile.metrics[SAMPLES + 1..] {
        metric.certainty = Certainty::Weighted {
            samples: samples.unsigned_abs(),
        };
    }
    profile.default_metric = profile.metric_named("bytes").unwrap_or(SAMPLES);
    if reader.stated_samples > samples.into() {
        let what = format!(
            "the stacks in the file hold only {samples} of the {} samples that were taken",
            reader.stated_samples
        );
        let remedy = "The text lists only the hottest stacks. To get all, record with `-o collapsed`.";
        profile.notices.push(Problem::new(what).remedy(remedy));
    }
    Ok(profile)
}

struct Reader {
    listing: Listing,
    /// The costs of the present stack, each with its metric.
    costs: Option<[(usize, i128); 2]>,
    /// The thread of the present stack.
    context: ContextId,
    /// How many samples the summaries say were taken.
    stated_samples: i128,
    has_table: bool,
}

impl Reader {
    fn line(&mut self, line: &Line) -> Result<()> {
        let text = line.text.trim_ascii_start();
        if let Some((number, name)) = numbered(text) {
            if self.costs.is_none() || number < self.listing.depth() as i128 {
                self.listing.skip(line);
            } else if let Some(label) = thread(name) {
                self.context = self.listing.builder.thread(&label);
            } else {
                self.listing.push(line, FrameText::named(name))?;
            }
        } else if let Some(heading) = Heading::parse(text) {
            self.end_stack()?;
            let counter = self.metric(heading.unit)?;
            self.costs = Some([(SAMPLES, heading.samples), (counter, heading.counter)]);
        } else if let Some(samples) = total_samples(text) {
            self.end_stack()?;
            self.stated_samples = self.stated_samples.saturating_add(samples);
        } else if is_table_row(text) {
            self.has_table = true;
        } else if !text.is_empty() && !is_summary(text) {
            self.listing.skip(line);
        }
        Ok(())
    }

    fn end_stack(&mut self) -> Result<()> {
        let context = std::mem::replace(&mut self.context, ContextId::NONE);
        self.costs
            .take()
            .map_or(Ok(()), |costs| self.listing.end(context, &costs))
    }

    /// The metric of a counter whose unit is called `unit`.
    fn metric(&mut self, unit: &[u8]) -> Result<usize> {
        let (name, unit) = match unit {
            b"ns" => ("time".into(), "nanoseconds"),
            b"bytes" => ("bytes".into(), "bytes"),
            b"samples" | b"total" => ("events".into(), "count"),
            _ => (decode(unit), "count"),
        };
        let builder = &mut self.listing.builder;
        match builder.profile.metric_named(&name) {
            Some(metric) => Ok(metric),
            None => builder.add_metric(Metric::new(name, unit, Certainty::Unknown)),
        }
    }
}

/// The line above a stack: `--- COUNTER UNIT (SHARE), N samples`.
struct Heading<'a> {
    counter: i128,
    unit: &'a [u8],
    samples: i128,
}

impl<'a> Heading<'a> {
    fn parse(text: &'a [u8]) -> Option<Self> {
        let (counter, rest) = split_first(text.strip_prefix(b"--- ")?, " ")?;
        let (unit, rest) = split_first(rest, " (")?;
        let (_, rest) = split_first(rest, "%), ")?;
        let (samples, b"sample" | b"samples") = split_first(rest, " ")? else {
            return None;
        };
        Some(Self {
            counter: integer(counter)?,
            unit,
            samples: integer(samples)?,
        })
    }
}

/// Splits `[ 3] NAME` into the number and the name.
fn numbered(text: &[u8]) -> Option<(i128, &[u8])> {
    let (number, name) = split_first(text.strip_prefix(b"[")?, "] ")?;
    Some((integer(number.trim_ascii_start())?, name))
}

/// The thread's label in `[NAME tid=7]` or `[tid=7]`, which `-t` adds as the outermost frame.
fn thread(name: &[u8]) -> Option<String> {
    let (name, id) = split_last(name.strip_prefix(b"[")?.strip_suffix(b"]")?, "tid=")?;
    let id = integer(id)?;
    Some(match name.trim_ascii_end() {
        b"" => format!("Thread ({id})"),
        name => format!("{} ({id})", decode(name)),
    })
}

fn total_samples(text: &[u8]) -> Option<i128> {
    let count = text
        .strip_prefix(b"Total samples")?
        .trim_ascii_start()
        .strip_prefix(b":")?;
    integer(count.trim_ascii_start())
}

/// Whether `text` is a line around the stacks that has nothing to count. Stacks that could not be walked are
/// listed there, and again as stacks of their own.
fn is_summary(text: &[u8]) -> bool {
    let is_failure = text.ends_with(b"%)") && text.contains(&b':');
    let starts = [
        "Frame buffer usage",
        "Profiling for ",
        "Profiling started",
        "Done",
        "----------  ",
    ];
    text == TITLE
        || is_failure
        || text.ends_with(b"percent  samples  top")
        || starts.iter().any(|start| text.starts_with(start.as_bytes()))
}

/// Whether `text` is `COUNTER SHARE% SAMPLES NAME`.
fn is_table_row(text: &[u8]) -> bool {
    let mut words = text
        .split(u8::is_ascii_whitespace)
        .filter(|word| !word.is_empty());
    words.next().and_then(integer).is_some()
        && words.next().is_some_and(|share| share.ends_with(b"%"))
        && words.next().and_then(integer).is_some()
}

#[cfg(test)]
mod tests {
    use crate::format::testing::{assert_reads, read_text, thread_labels, try_read};

    const STACK: &str = "--- 30 ns (75.00%), 3 samples\n  [ 0] A.f\n  [ 1] A.main\n\n";
    const TABLE: &str = "  ns  percent  samples  top\n  ----------  -------\n  30   75.00%   3  A.f\n";

    #[test]
    fn the_stacks_are_counted_once() {
        for (case, text, stack, notice) in [
            (
                "the table is not counted",
                format!("{STACK}{TABLE}"),
                "A.main;A.f 3",
                "",
            ),
            (
                "stacks that were not listed are missed",
                format!("--- Execution profile ---\nTotal samples   : 4\nGC_active   : 1 (25.00%)\n{STACK}"),
                "A.main;A.f 3",
                "only 3 of the 4 samples",
            ),
            (
                "allocations are shown in bytes",
                "--- 4096 bytes (100.00%), 1 sample\n  [ 0] byte[]\n  [ 1] A.f\n".into(),
                "A.f;byte[] 4096",
                "",
            ),
            (
                "frames with no heading are skipped",
                format!("{STACK}  [ 0] A.g\n"),
                "A.main;A.f 3",
                "line 5",
            ),
        ] {
            assert_reads(case, text, &[stack], notice);
        }
    }

    #[test]
    fn a_thread_is_no_frame() {
        let profile = read_text("--- 30 ns (100.00%), 3 samples\n  [ 0] A.f\n  [ 1] [pool 1 tid=7]\n");
        assert_eq!(thread_labels(&profile), ["pool 1 (7)"]);
        assert!(!profile.has_stacks());
        assert_eq!(profile.total(profile.metric_named("time").unwrap()), 30);
    }

    #[test]
    fn the_table_alone_is_refused() {
        let problem = try_read(format!("--- Execution profile ---\nTotal samples : 4\n{TABLE}")).unwrap_err();
        assert!(problem.to_string().contains("no stacks"), "{problem}");
    }
}

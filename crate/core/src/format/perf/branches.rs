//! Branch records as text: `perf script -F ip,brstack --show-mmap-events`.
//!
//! The text has addresses only. Until a binary says what ran between them, a profile of it has just
//! the branches, each at its own address.

use super::script::first_line::FirstLine;
use super::script::record_line::RecordLine;
use super::script::words::{first_word, words};
use super::{BranchRecord, BranchStack, BranchStacks, Processes};
use crate::base::bytes::{decimal, hex};
use crate::base::problem::{Kind, Place, Problem, Result, plural};
use crate::format::Detection;
use crate::format::{Input, no_samples};
use crate::input::{Head, Line, Skipped};
use crate::profile::{BranchTrace, Builder, ContextId, Profile};

/// The process id that holds every process's mappings, for samples that name no process, or only a thread of
/// one.
const ANY_PROCESS: i32 = i32::MIN;

/// Judges whether `head` starts the branch records that `perf script` prints.
pub fn detect(head: &Head) -> Detection {
    let has_records = |line: &[u8]| first_record(line).is_some();
    let is_framing = |line: &[u8]| {
        line.starts_with(b"#") || line[0].is_ascii_whitespace() || RecordLine::parse(line).is_some()
    };
    let is_possible = head.is_text() && head.lines().any(has_records);
    Detection::of(is_possible, || head.share_of(has_records, is_framing) >= 0.25)
}

/// Reads branch records into a profile's trace.
pub fn read(input: &mut Input) -> Result<Profile> {
    let mut reader = Reader {
        builder: Builder::with_metrics(BranchTrace::metrics().into_iter().skip(1))?,
        ..Reader::default()
    };
    input.lines().for_each(|line| reader.line(line))?;
    reader.finish()
}

#[derive(Default)]
struct Reader {
    builder: Builder,
    processes: Processes,
    stacks: BranchStacks,
    records: Vec<BranchRecord>,
    /// The first address of the call stack above the line that is being read.
    leaf: Option<u64>,
    /// A number alone on a line, and that line's number.
    repeats: Option<(i64, u64)>,
    understood: u64,
    skipped: Skipped,
    broken: Remarked,
    repeated: Remarked,
}

/// Lines that deserve a notice.
#[derive(Default)]
struct Remarked {
    count: u64,
    first: Option<u64>,
}

impl Remarked {
    fn add(&mut self, line: &Line) {
        self.count += 1;
        self.first.get_or_insert(line.number);
    }

    fn notice(&self, what: impl FnOnce(String) -> String) -> Option<Problem> {
        Some(Problem::new(what(plural(self.count, "line"))).at(Place::Line(self.first?)))
    }
}

impl Reader {
    fn line(&mut self, line: &Line) -> Result<()> {
        let text = line.text;
        if let Some(start) = first_record(text) {
            return self.sample(line, start);
        }
        let address = first_word(text).and_then(|word| Some((hex(word.text)?, word)));
        match (RecordLine::parse(text), address) {
            (Some(RecordLine::Mapping(mapping)), _) => {
                self.processes.map(mapping.pid, &mapping)?;
                self.processes.map(ANY_PROCESS, &mapping)?;
                self.stacks.forget_addresses();
            }
            (Some(RecordLine::Lost(count)), _) => {
                let lost = &mut self.builder.profile.header.lost_samples;
                *lost = lost.saturating_add(count);
            }
            (Some(RecordLine::Other), _) => {}
            _ if text.is_empty() || text[0] == b'#' => {}
            _ if decimal(text).is_some() => {
                self.repeats = decimal(text)
                    .and_then(|count| count.try_into().ok())
                    .zip(Some(line.number));
            }
            // A call stack's lines have a tab before the 16 columns; a sample without entries has a blank.
            (_, Some((address, word))) if text[0] == b'\t' || word.width >= 20 => {
                self.leaf.get_or_insert(address);
                // The stack is the start of its sample, so a count above it holds for the entries below.
                self.repeats = self.repeats_of(line).zip(Some(line.number));
            }
            (_, Some((_, word))) if word.rest.is_empty() => self.leaf = None,
            _ if FirstLine::timed(text).is_some() => self.leaf = None,
            _ => self.skipped.add(line),
        }
        if text.is_empty() {
            self.leaf = None;
        }
        Ok(())
    }

    fn repeats_of(&mut self, line: &Line) -> Option<i64> {
        self.repeats
            .take()
            .filter(|&(_, number)| number + 1 == line.number)
            .map(|(count, _)| count)
    }

    fn sample(&mut self, line: &Line, start: usize) -> Result<()> {
        let (fields, entries) = line.text.split_at(start);
        self.records.clear();
        let mut entries = words(entries).map(|word| (record(word.text), word.text));
        let broken = entries.find_map(|(record, text)| {
            record.map_or(Some(text), |record| {
                self.records.push(record);
                None
            })
        });
        match broken.filter(|text| text.starts_with(b"0")) {
            Some(_) if !line.terminated => {
                let notice =
                    line.problem("the file is truncated: its last entry is incomplete, and was left out");
                self.builder.notice(notice.of_kind(Kind::Truncated));
            }
            Some(_) => self.broken.add(line),
            None => {}
        }
        let fields = FirstLine::timed(fields)
            .or_else(|| FirstLine::untimed(fields))
            .unwrap_or_default();
        let pid = fields.pid.or(fields.tid).unwrap_or(ANY_PROCESS);
        let repeats = self
            .repeats
            .take()
            .filter(|&(_, number)| number + 1 == line.number)
            .map_or(1, |(count, _)| count);
        let stack = BranchStack {
            pid,
            records: &self.records,
            leaf: self.leaf.take(),
            repeats,
            is_complete: true,
        };
        self.understood += 1;
        if repeats != 1 {
            self.repeated.add(line);
        }
        if repeats == 0 {
            return Ok(());
        }
        self.stacks.add(&mut self.builder, &stack, |builder, address| {
            [pid, ANY_PROCESS]
                .into_iter()
                .find_map(|pid| self.processes.locate(builder, pid, address))
        })
    }

    fn finish(self) -> Result<Profile> {
        let mut builder = self.builder;
        if builder.profile.trace.is_empty() {
            return Err(no_samples());
        }
        for (from, counts) in builder
            .profile
            .trace
            .branches
            .grouped(|branch| Some(branch.from))?
        {
            let frame = builder.frame_at(from);
            let stack = builder.push(None, frame);
            builder.add_sample(stack, ContextId::NONE, &[counts.count, counts.mispredicted])?;
        }
        let broken = self
            .broken
            .notice(|lines| format!("a broken entry ends {lines}; the entries before it count"));
        let repeated = self
            .repeated
            .notice(|lines| format!("a number above {lines} was taken as a repeat count"));
        let repeated =
            repeated.map(|notice| notice.remedy("If those are line numbers from a web page, remove them."));
        broken
            .into_iter()
            .chain(repeated)
            .for_each(|notice| builder.notice(notice));
        self.skipped.report(self.understood, &mut builder);
        builder.finish()
    }
}

/// Where the first entry of a line starts.
fn first_record(line: &[u8]) -> Option<usize> {
    let first = words(line).find(|word| word.text.starts_with(b"0x") && record(word.text).is_some())?;
    Some(line.len() - first.rest.len() - first.text.len())
}

/// Parses `0xFROM/0xTO/FLAG/TX/ABORT/CYCLES`, after which newer perf prints more.
fn record(entry: &[u8]) -> Option<BranchRecord> {
    let mut fields = entry.split(|&byte| byte == b'/');
    // With `-F +dso` each address has its module after it, and so slashes of its own.
    let mut address = || {
        let field = fields.next()?.strip_prefix(b"0x")?;
        let digits = field.iter().position(|&byte| byte == b'(').unwrap_or(field.len());
        if digits < field.len() && !field.ends_with(b")") {
            fields.find(|part| part.ends_with(b")"))?;
        }
        hex(&field[..digits])
    };
    let from = address()?;
    let to = address()?;
    let flags = fields.next().unwrap_or_default();
    let cycles = fields
        .nth(2)
        .and_then(decimal)
        .and_then(|cycles| cycles.try_into().ok())
        .unwrap_or(0);
    // An address that nothing follows may have lost its last digits.
    (memchr::memchr_iter(b'/', entry).nth(1).is_some()).then_some(BranchRecord {
        from,
        to,
        mispredicted: flags.starts_with(b"M"),
        is_taken: !flags.ends_with(b"N"),
        cycles,
    })
}

#[cfg(test)]
mod tests {
    use crate::format::testing::read_text;
    use crate::profile::{Profile, SpanCounts, Sum};

    /// Lists each span as `FROM>TO COUNT MISPREDICTED CYCLES`.
    fn listed(profile: &Profile, spans: &SpanCounts) -> Vec<String> {
        let address = |location| profile.trace.locations[location].address;
        let groups = spans
            .grouped(|span| Some((address(span.from), address(span.to))))
            .unwrap();
        let row = |((from, to), counts): ((u64, u64), crate::profile::Counts)| {
            format!(
                "{from:x}>{to:x} {} {} {}",
                counts.count, counts.mispredicted, counts.cycles
            )
        };
        groups.into_iter().map(row).collect()
    }

    #[test]
    fn a_line_gives_branches_and_the_ranges_between_them() {
        let entries = "0x30/0x40/M/-/-/7  0x10/0x20/P/-/-/2";
        for (case, text) in [
            ("with an ip", format!("          40 {entries}")),
            ("without one", entries.to_owned()),
            (
                "with other fields",
                format!("app 7 1.000001: 9 branches:u:  40 {entries}"),
            ),
            (
                "with newer perf's fields",
                "0x30/0x40/M/-/-/7/COND/- 0x10/0x20/P/-/-/2/RET/-".to_owned(),
            ),
            (
                "with modules",
                "0x30(/bin/a)/0x40(/bin/a)/M/-/-/7 0x10([vdso])/0x20(/bin/a)/P/-/-/2".to_owned(),
            ),
            (
                "with a broken entry",
                format!("{entries} 0x50/0x6 0x70/0x80/P/-/-/1\n"),
            ),
            ("in a web page", format!("Stars\n7\n\n{entries}\n3\nCopy link")),
            (
                "below a call stack",
                format!("\n\t          40\n\t          99\n {entries}"),
            ),
        ] {
            let profile = read_text(&text);
            assert_eq!(
                listed(&profile, &profile.trace.branches),
                ["10>20 1 0 2", "30>40 1 1 7"],
                "{case}"
            );
            assert_eq!(listed(&profile, &profile.trace.ranges), ["20>30 1 0 7"], "{case}");
        }
    }

    #[test]
    fn a_number_repeats_the_next_line_and_a_backward_range_is_dropped() {
        let profile = read_text("3\n0x10/0x40/M/-/-/1 0x10/0x40/P/-/-/1");
        assert_eq!(listed(&profile, &profile.trace.branches), ["10>40 6 3 6"]);
        assert!(listed(&profile, &profile.trace.ranges).is_empty());
        assert!(profile.notices[0].to_string().contains("a repeat count"));
    }

    #[test]
    fn traces_add_up_and_a_difference_has_none() {
        let profile = read_text("0x30/0x40/M/-/-/7 0x10/0x20/P/-/-/2");
        let sum_with = |second: fn(&mut Sum, &Profile) -> crate::Result<()>| {
            let mut sum = Sum::like(&profile).unwrap();
            sum.add(&profile)
                .and_then(|()| second(&mut sum, &profile))
                .and_then(|()| sum.finish())
                .unwrap()
        };
        let twice = sum_with(Sum::add);
        assert_eq!(listed(&twice, &twice.trace.ranges), ["20>30 2 0 14"]);
        assert!(sum_with(Sum::subtract).trace.is_empty());
    }
}

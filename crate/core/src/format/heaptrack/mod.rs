//! heaptrack's recording: every allocation and every free, with tables of their stacks in between.
//!
//! It has no threads, and notes the time about every 10 ms. It does not say which of two equal blocks was freed.

mod heap;
mod tables;

use self::heap::Heap;
use self::tables::{Tables, numbers};
use super::heap_counts::{COPY_AGAIN, second_profile};
use super::{Detection, Input};
use crate::base::encoding::decode;
use crate::base::problem::{Kind, Place, Problem, Result};
use crate::base::tuning::repeat;
use crate::input::{Head, Skipped};
use crate::profile::{Builder, Profile};

/// The latest version of the file format that is known.
const LATEST_VERSION: u64 = 3;

/// Judges whether `head` starts a recording of heaptrack's.
pub fn detect(head: &Head) -> Detection {
    let mut lines = head
        .lines()
        .map(<[u8]>::trim_ascii_start)
        .filter(|line| !line.is_empty());
    let place = lines.position(|line| version(line).is_some());
    let goes_on = lines
        .next()
        .is_some_and(|line| matches!(line, [b'X' | b'x' | b'I', b' ', ..] | b"A" | b"X"));
    Detection::of(goes_on, || place == Some(0))
}

/// The version of the file format, if `line` is `v RELEASE VERSION`. The first version has only a release.
fn version(line: &[u8]) -> Option<u64> {
    let mut found = Vec::new();
    numbers(line.strip_prefix(b"v ")?, &mut found).ok()?;
    match found[..] {
        [_] => Some(1),
        [_, version] => Some(version),
        _ => None,
    }
}

/// Whether `line` has the form of a record: a sign, and perhaps more after a blank.
fn is_record(line: &[u8]) -> bool {
    matches!(line, [sign] | [sign, b' ', ..] if sign.is_ascii_alphabetic() || b"+-".contains(sign))
}

/// Replays the recording, and gives each stack its costs.
pub fn read(input: &mut Input) -> Result<Profile> {
    let mut builder = Builder::with_metrics(heap::metrics())?;
    builder.profile.timeline = input.timeline();
    let mut reader = Reader {
        builder,
        ..Reader::default()
    };
    let mut understood = 0;
    let mut skipped = Skipped::default();
    let mut lines = input.lines().keeping(is_record);
    repeat(|| {
        if !reader.is_closed {
            understood += lines.take_buffered(|bytes| reader.heap.replay(bytes));
        }
        let Some(line) = lines.next()? else {
            return Ok(false);
        };
        let text = line.text.trim_ascii_start();
        // Before the closing comments, a last line with no end may have lost digits.
        if text.is_empty() || !(line.terminated || reader.is_closed || text[0] == b'#') {
            return Ok(true);
        }
        match reader
            .add(text)
            .map_err(|problem| problem.at(Place::Line(line.number)))?
        {
            true => understood += 1,
            false => skipped.add(&line),
        }
        Ok(true)
    })?;
    if reader.version.is_none() {
        skipped.refuse_if_most(0, "heaptrack's")?;
        return Err(Problem::new("it has no line with heaptrack's version").of_kind(Kind::Unknown));
    }
    skipped.report(understood, &mut reader.builder);
    reader.finish()
}

#[derive(Default)]
struct Reader {
    builder: Builder,
    version: Option<u64>,
    tables: Tables,
    heap: Heap,
    /// Whether the comments that end a whole recording have come.
    is_closed: bool,
    /// The numbers on the present line. It is a field so that its memory is reused.
    numbers: Vec<u64>,
}

impl Reader {
    /// Takes in `line`, and tells whether it is one of heaptrack's.
    fn add(&mut self, line: &[u8]) -> Result<bool> {
        if let Some(version) = version(line) {
            return self.start(version).map(|()| true);
        }
        if line[0] == b'#' {
            self.is_closed |= line.starts_with(b"# strings:");
            return Ok(true);
        }
        let Some(version) = self.version.filter(|_| is_record(line) && !self.is_closed) else {
            return Ok(false);
        };
        let rest = line.get(2..).unwrap_or_default();
        let builder = &mut self.builder;
        match line[0] {
            b's' => self.tables.add_string(rest, version >= 3, builder),
            b'i' | b't' | b'a' | b'c' | b'+' | b'-' => self.add_numbers(line[0], rest)?,
            b'X' => builder.profile.header.command = Some(decode(rest).into()),
            b'A' => builder.notice(Problem::new(
                "heaptrack was attached to a running process, so what was allocated before is missing",
            )),
            b'x' | b'm' => {
                return Err(Problem::new("this is a raw recording of heaptrack, which heaptrack_interpret has yet to name")
                    .remedy(
                        "On the machine that recorded it, run `zstd -dc FILE | /usr/lib/heaptrack/libexec/heaptrack_interpret \
                         > out.txt`, and open that.",
                    ));
            }
            _ => {}
        }
        Ok(true)
    }

    fn start(&mut self, version: u64) -> Result<()> {
        if self.version.replace(version).is_some() {
            return Err(second_profile());
        }
        if version > LATEST_VERSION {
            let what = format!(
                "this is version {version} of heaptrack's format, and only those up to {LATEST_VERSION} are read"
            );
            return Err(Problem::new(what)
                .remedy("Convert it with `heaptrack_print FILE -F out.folded`, and open that."));
        }
        Ok(())
    }

    fn add_numbers(&mut self, sign: u8, text: &[u8]) -> Result<()> {
        numbers(text, &mut self.numbers)?;
        let builder = &mut self.builder;
        match (sign, &self.numbers[..]) {
            (b'i', &[address, module, ref frames @ ..]) => {
                self.tables.add_address(address, module, frames, builder)
            }
            (b't', &[address, parent]) => self.tables.add_trace(address, parent, text.len(), builder),
            (b'a', &[size, trace]) => self.heap.add_kind(size, self.tables.sample(trace, builder)?),
            (b'c', &[milliseconds]) => self
                .heap
                .advance_to(milliseconds.saturating_mul(1_000_000), builder),
            (b'+', &[kind]) => self
                .heap
                .allocate(kind)
                .ok_or_else(|| self.heap.fault(kind, true)),
            (b'-', &[kind]) => self.heap.free(kind).ok_or_else(|| self.heap.fault(kind, false)),
            _ => Err(Problem::new("the line has too few numbers, or too many").remedy(COPY_AGAIN)),
        }
    }

    fn finish(mut self) -> Result<Profile> {
        self.heap.finish(&mut self.builder)?;
        if !self.is_closed {
            let what = "the recording is truncated: what was in use at its end counts as leaked, and the peak may \
                        have been still to come";
            let remedy = "Let the program and heaptrack exit, and then copy the file.";
            self.builder
                .notice(Problem::new(what).of_kind(Kind::Truncated).remedy(remedy));
        } else if self.builder.profile.samples.is_empty() {
            self.builder.notice(
                Problem::new("the profile has no samples: heaptrack saw no allocation")
                    .remedy("It sees only those of a malloc that is linked dynamically."),
            );
        }
        self.builder.finish()
    }
}

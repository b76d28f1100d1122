//! The lines that `--show-mmap-events` and its like add between the samples.

use super::first_line::{FirstLine, ids_of};
use super::words::{first_word, last_word, words};
use crate::base::bytes::split_first;
use crate::base::bytes::{decimal, hex};
use crate::base::encoding::decode;
use crate::format::perf::{MappedFile, Mapping, Switch};
use crate::profile::Wait;

/// What a line of a record that is no sample says.
#[derive(Debug, PartialEq)]
pub enum RecordLine {
    /// A mapping of executable memory.
    Mapping(Mapping),
    Lost(u64),
    Switch(Switch),
    Other,
}

impl RecordLine {
    pub fn parse(line: &[u8]) -> Option<Self> {
        // A record's name follows the few short fields of a first line.
        let (before, _) = split_first(&line[..line.len().min(128)], "PERF_RECORD_")?;
        let kind = first_word(&line[before.len()..])?;
        let record = match kind.text {
            b"PERF_RECORD_MMAP" | b"PERF_RECORD_MMAP2" => mapping(kind.rest).map(Self::Mapping),
            b"PERF_RECORD_LOST" => last_word(kind.rest)
                .and_then(|count| decimal(count.text))
                .map(Self::Lost),
            b"PERF_RECORD_SWITCH" | b"PERF_RECORD_SWITCH_CPU_WIDE" => {
                switch(before, kind.rest).map(Self::Switch)
            }
            _ => None,
        };
        Some(record.unwrap_or(Self::Other))
    }
}

/// Parses `IN`, `OUT` or `OUT preempt` in `text`. The thread and the time are among the fields `before` it.
fn switch(before: &[u8], text: &[u8]) -> Option<Switch> {
    let fields = FirstLine::timed(before)?;
    let mut words = words(text).map(|word| word.text);
    let wait = match (words.next()?, words.next()) {
        (b"IN", _) => None,
        (b"OUT", Some(b"preempt")) => Some(Wait::Preempted),
        (b"OUT", _) => Some(Wait::Blocked),
        _ => return None,
    };
    Some(Switch {
        tid: fields.tid?,
        time: fields.nanoseconds?,
        wait,
    })
}

/// Parses `PID/TID: [0xSTART(0xLENGTH) @ OFFSET DEVICE-OR-<BUILD-ID>]: PROTECTION PATH`.
fn mapping(text: &[u8]) -> Option<Mapping> {
    let number = |text: &[u8]| hex(text.strip_prefix(b"0x").unwrap_or(text));
    let (ids, text) = split_first(text, ": [")?;
    let (start, text) = split_first(text, "(")?;
    let (length, text) = split_first(text, ") @")?;
    let (place, text) = split_first(text, "]:")?;
    let offset = first_word(place)?;
    let protection = first_word(text)?;
    let build_id = match offset.rest.trim_ascii() {
        [b'<', id @ .., b'>'] => decode(id).to_ascii_lowercase(),
        _ => String::new(),
    };
    protection.text.contains(&b'x').then_some(Mapping {
        pid: ids_of(ids.trim_ascii())?.0?,
        start: number(start)?,
        length: number(length)?,
        offset: number(offset.text)?,
        file: MappedFile {
            path: decode(protection.rest.trim_ascii()).into_owned(),
            build_id,
        },
    })
}

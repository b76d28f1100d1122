//! Reads the records of the data section, unpacks and sorts them, and hands them to a recording.

use std::io::BufRead;

use super::compressed::{Decompressor, Unpacked};
use super::fields::{Record, kind};
use super::order::Order;
use super::recording::Recording;
use crate::base::problem::{Kind, Place, Problem, Result, plural};
use crate::input::Stream;

/// Reads up to the offset `end`, or else to the end of the stream. Says whether all was there.
pub fn read(stream: &mut Stream, end: Option<u64>, recording: &mut Recording) -> Result<bool> {
    let mut sorter = Sorter {
        order: Order::default(),
        recording,
    };
    let mut decompressor = Decompressor::default();
    let mut whole = loop {
        let position = stream.position();
        if end.is_some_and(|end| position >= end) {
            break true;
        }
        match next(stream, &mut sorter, &mut decompressor) {
            Ok(true) => {}
            Ok(false) => {
                break end.is_none() && stream.position() == position && stream.buffered().is_empty();
            }
            Err(problem) if problem.details().kind == Kind::Truncated => break false,
            Err(problem) => return Err(problem.at(Place::Byte(position))),
        }
    };
    whole &= decompressor.finish(&mut |unpacked| sorter.add(unpacked))?;
    sorter
        .order
        .release(u64::MAX, |record| sorter.recording.add(record))?;
    if sorter.order.late > 0 {
        let what = format!(
            "{} could not be put in order, and may be misattributed",
            plural(sorter.order.late, "record")
        );
        sorter
            .recording
            .builder
            .notice(Problem::new(what).remedy("Record with smaller buffers (-m)."));
    }
    Ok(whole)
}

/// Reads on, and gives false if the stream has no further whole record. It is not inlined, for the reason
/// that `tuning::repeat` gives.
#[inline(never)]
fn next(stream: &mut Stream, sorter: &mut Sorter, decompressor: &mut Decompressor) -> Result<bool> {
    let Some(size) = Record::size(stream.peek(Record::HEADER_BYTES)?) else {
        return Ok(false);
    };
    if size < Record::HEADER_BYTES {
        // A machine that goes down leaves zeros where the end of the file was to be.
        if stream.peek(1 << 16)?.iter().all(|&byte| byte == 0) {
            return Ok(false);
        }
        return Err(Problem::new(format!("a record is damaged: it claims a size of {}", plural(size, "byte")))
            .remedy("Copy the file again, as a binary file. In pipe mode, the program must not write to the pipe too."));
    }
    if stream.peek(size)?.len() < size {
        return Ok(false);
    }
    let bytes = stream.advance(size);
    let Some(Record { kind, mut body, .. }) = Record::take(&mut &*bytes) else {
        return Ok(false);
    };
    let mut each = |unpacked: Unpacked| sorter.add(unpacked);
    // These two are followed by data that their size does not count.
    let trailing = match kind {
        kind::TRACING_DATA => body.u32().map(u64::from),
        kind::AUXTRACE => body.u64(),
        _ => None,
    };
    match kind {
        kind::COMPRESSED => decompressor.add(body.0, &mut each)?,
        kind::COMPRESSED2 => decompressor.add(
            body.u64().and_then(|size| body.bytes(size)).unwrap_or(body.0),
            &mut each,
        )?,
        kind::FINISHED_ROUND if decompressor.is_active() => decompressor.finish_round(),
        kind::FINISHED_ROUND => each(Unpacked::FinishedRound)?,
        _ => each(Unpacked::Record(bytes))?,
    }
    skip(stream, trailing.unwrap_or(0))
}

/// Passes over `length` bytes; false if the stream ends first.
#[inline]
pub fn skip(stream: &mut Stream, mut length: u64) -> Result<bool> {
    while length > 0 {
        let step = length.min(stream.fill_buf()?.len() as u64);
        if step == 0 {
            return Ok(false);
        }
        stream.advance(step as usize);
        length -= step;
    }
    Ok(true)
}

struct Sorter<'r, 'a> {
    order: Order,
    recording: &'r mut Recording<'a>,
}

impl Sorter<'_, '_> {
    #[inline]
    fn add(&mut self, unpacked: Unpacked) -> Result<()> {
        let Unpacked::Record(bytes) = unpacked else {
            return self.order.finish_round(|record| self.recording.add(record));
        };
        match self.recording.time_of(bytes) {
            // What perf makes up for threads that already ran has time 0.
            None | Some(0 | u64::MAX) => self.recording.add(bytes),
            Some(time) => self.order.add(time, bytes, |record| self.recording.add(record)),
        }
    }
}

//! Reads the records of the data section, unpacks and sorts them, and hands them to a recording.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::io::{BufRead, Read, Seek, SeekFrom};
use std::ops::Range;

use super::compressed::{Decompressor, Unpacked};
use super::fields::{Record, kind};
use super::order::Order;
use super::recording::Recording;
use crate::base::file::File;
use crate::base::limits;
use crate::base::problem::{Kind, Place, Problem, Result, plural};
use crate::input::Stream;

/// How much of one piece of a folder is read at a time. There may be a piece for each of hundreds of processors.
const PIECE_BLOCK_BYTES: usize = 128 << 10;
/// The pieces of a folder have no rounds. Read side by side they are out of order by no more than perf's
/// buffers hold, so this many bytes of records wait to be sorted.
const FOLDER_ROOM: usize = 64 << 20;

/// Reads up to the offset `end`, or else to the end of the stream. Says whether all was there.
pub fn read(stream: &mut Stream, end: Option<u64>, recording: &mut Recording) -> Result<bool> {
    let mut sorter = Sorter::new(recording, limits::PERF_ROUND_BYTES);
    let mut decompressor = Decompressor::default();
    let mut whole = loop {
        if let Some(whole) = step(stream, end, &mut sorter, &mut decompressor)? {
            break whole;
        }
    };
    whole &= decompressor.finish(&mut |unpacked| sorter.add(unpacked))?;
    sorter.finish()?;
    Ok(whole)
}

/// Reads the records in each of the `pieces` of `file`, always from the one that is furthest behind in time.
/// Says whether all was there.
pub fn read_side_by_side(file: &File, pieces: &[Range<u64>], recording: &mut Recording) -> Result<bool> {
    let mut sorter = Sorter::new(recording, FOLDER_ROOM);
    sorter.heeds_rounds = false;
    let mut readers = Vec::new();
    for piece in pieces.iter().filter(|piece| !piece.is_empty()) {
        let mut reader = file.reader();
        reader.seek(SeekFrom::Start(piece.start))?;
        let size = piece.end - piece.start;
        let block_size = size.min(PIECE_BLOCK_BYTES as u64) as usize;
        readers.push((
            Stream::new(reader.take(size), block_size),
            Decompressor::default(),
        ));
    }
    let mut behind: BinaryHeap<_> = (0..readers.len()).map(|index| Reverse((0, index))).collect();
    let mut whole = true;
    while let Some(Reverse((time, index))) = behind.pop() {
        let (stream, decompressor) = &mut readers[index];
        sorter.last_time = time;
        match step(stream, None, &mut sorter, decompressor)? {
            None => behind.push(Reverse((sorter.last_time, index))),
            Some(is_whole) => {
                let decompressor = std::mem::take(decompressor);
                whole &= is_whole & decompressor.finish(&mut |unpacked| sorter.add(unpacked))?;
            }
        }
    }
    sorter.finish()?;
    Ok(whole)
}

/// Reads one record. At the end it gives whether all was there.
#[inline]
fn step(
    stream: &mut Stream,
    end: Option<u64>,
    sorter: &mut Sorter,
    decompressor: &mut Decompressor,
) -> Result<Option<bool>> {
    let position = stream.position();
    if end.is_some_and(|end| position >= end) {
        return Ok(Some(true));
    }
    match next(stream, sorter, decompressor) {
        Ok(true) => Ok(None),
        Ok(false) => Ok(Some(
            end.is_none() && stream.position() == position && stream.buffered().is_empty(),
        )),
        Err(problem) if problem.details().kind == Kind::Truncated => Ok(Some(false)),
        Err(problem) => Err(problem.at(Place::Byte(position))),
    }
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

/// Hands records to a recording in the order of their times.
struct Sorter<'r, 'a> {
    order: Order,
    recording: &'r mut Recording<'a>,
    /// The end of a round says nothing of the records in other pieces of a folder.
    heeds_rounds: bool,
    /// The time of the last record that had one.
    last_time: u64,
}

impl<'r, 'a> Sorter<'r, 'a> {
    fn new(recording: &'r mut Recording<'a>, room: usize) -> Self {
        Self {
            order: Order::new(room),
            recording,
            heeds_rounds: true,
            last_time: 0,
        }
    }

    #[inline]
    fn add(&mut self, unpacked: Unpacked) -> Result<()> {
        let bytes = match unpacked {
            Unpacked::Record(bytes) => bytes,
            Unpacked::FinishedRound if self.heeds_rounds => {
                return self.order.finish_round(|record| self.recording.add(record));
            }
            Unpacked::FinishedRound => return Ok(()),
        };
        match self.recording.time_of(bytes) {
            // What perf makes up for threads that already ran has time 0.
            None | Some(0 | u64::MAX) => self.recording.add(bytes),
            Some(time) => {
                self.last_time = time;
                self.order.add(time, bytes, |record| self.recording.add(record))
            }
        }
    }

    fn finish(mut self) -> Result<()> {
        self.order
            .release(u64::MAX, |record| self.recording.add(record))?;
        if self.order.late > 0 {
            let what = format!(
                "{} could not be put in order, and may be misattributed",
                plural(self.order.late, "record")
            );
            let notice = Problem::new(what).remedy("Record with smaller buffers (-m).");
            self.recording.builder.notice(notice);
        }
        self.recording.stop_waiting()
    }
}

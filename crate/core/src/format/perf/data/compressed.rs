//! `perf record -z`: the payloads of all compressed records are one zstd frame, which is never ended.

use std::collections::VecDeque;

use ruzstd::decoding::{BlockDecodingStrategy, FrameDecoder};

use super::fields::{Fields, Record};
use crate::base::limits;
use crate::base::problem::{Problem, Result};

/// The length of a frame's header. A stream of unknown length has only the magic number, a descriptor and the
/// window's size.
const FRAME_HEADER_BYTES: usize = 6;
const BLOCK_HEADER_BYTES: usize = 3;
const CHECKSUM_FLAG: u8 = 1 << 2;
/// An empty last block, and room for a checksum.
const END_OF_FRAME: [u8; 7] = [1, 0, 0, 0, 0, 0, 0];

/// What comes out of the compressed records: a record, or the end of a round.
pub enum Unpacked<'a> {
    Record(&'a [u8]),
    FinishedRound,
}

/// Unpacks the payloads of compressed records as they arrive.
#[derive(Default)]
pub struct Decompressor {
    frame: Option<Frame>,
    /// The bytes that do not make a whole block yet, or a whole record.
    packed: Vec<u8>,
    unpacked: Vec<u8>,
    /// How many unpacked bytes came before `unpacked`.
    position: u64,
    /// Where in the unpacked bytes rounds end. The decoder keeps back a window of its output, so a
    /// round's records come out long after its end was read.
    rounds: VecDeque<u64>,
}

struct Frame {
    decoder: FrameDecoder,
    window: u64,
    has_checksum: bool,
    /// Output has come, so exactly `window` bytes are kept back.
    is_flowing: bool,
}

impl Decompressor {
    pub fn is_active(&self) -> bool {
        self.frame.is_some()
    }

    /// Notes the end of a round. Before output flows its length is not known, so the end is dropped then,
    /// which joins two rounds.
    pub fn finish_round(&mut self) {
        if let Some(frame) = self.frame.as_ref().filter(|frame| frame.is_flowing) {
            let end = self.position + self.unpacked.len() as u64 + frame.window;
            if self.rounds.back() != Some(&end) {
                self.rounds.push_back(end);
            }
        }
    }

    pub fn add(&mut self, payload: &[u8], each: &mut impl FnMut(Unpacked) -> Result<()>) -> Result<()> {
        let mut packed = std::mem::take(&mut self.packed);
        packed.extend_from_slice(payload);
        let mut rest = packed.as_slice();
        // One block at a time, since a payload of 64 KiB can stand for gigabytes.
        while self.decode_next(&mut rest)? {
            self.deliver(each)?;
        }
        self.packed = rest.to_vec();
        Ok(())
    }

    /// Gives out what the decoder kept back, and tells whether the data ended with a whole record.
    pub fn finish(mut self, each: &mut impl FnMut(Unpacked) -> Result<()>) -> Result<bool> {
        if self.is_active() {
            self.decode_next(&mut END_OF_FRAME.as_slice())?;
            self.deliver(each)?;
        }
        Ok(self.packed.is_empty() && self.unpacked.is_empty())
    }

    /// Takes a frame's header or a block off `packed`, if all of it is there.
    fn decode_next(&mut self, packed: &mut &[u8]) -> Result<bool> {
        let Some(frame) = &mut self.frame else {
            let Some(header) = packed.split_off(..FRAME_HEADER_BYTES) else {
                return Ok(false);
            };
            let mut decoder = FrameDecoder::new();
            decoder.set_max_window_size(limits::WINDOW_BYTES.into());
            decoder.init(header).map_err(damaged)?;
            let base = 1u64 << (10 + (header[5] >> 3));
            let window = base + base / 8 * u64::from(header[5] & 7);
            self.frame = Some(Frame {
                decoder,
                window,
                has_checksum: header[4] & CHECKSUM_FLAG != 0,
                is_flowing: false,
            });
            return Ok(true);
        };
        let Some(&[low, middle, high]) = packed.first_chunk() else {
            return Ok(false);
        };
        let header = u32::from_le_bytes([low, middle, high, 0]) as usize;
        let is_last = header & 1 != 0;
        let is_one_byte_repeated = header >> 1 & 3 == 1;
        let content = if is_one_byte_repeated { 1 } else { header >> 3 };
        let checksum = if is_last && frame.has_checksum { 4 } else { 0 };
        let Some(block) = packed.split_off(..BLOCK_HEADER_BYTES + content + checksum) else {
            return Ok(false);
        };
        frame
            .decoder
            .decode_blocks(block, BlockDecodingStrategy::UptoBlocks(1))
            .map_err(damaged)?;
        frame.is_flowing |= frame.decoder.collect_to_writer(&mut self.unpacked)? > 0;
        self.frame.take_if(|_| is_last);
        Ok(true)
    }

    fn deliver(&mut self, each: &mut impl FnMut(Unpacked) -> Result<()>) -> Result<()> {
        let mut rest = Fields(&self.unpacked);
        while let Some(size) = Record::size(rest.0) {
            if size < Record::HEADER_BYTES {
                return Err(damaged("a record in it has no size"));
            }
            let Some(record) = rest.bytes(size as u64) else {
                break;
            };
            while self
                .rounds
                .pop_front_if(|&mut end| end <= self.position)
                .is_some()
            {
                each(Unpacked::FinishedRound)?;
            }
            self.position += size as u64;
            each(Unpacked::Record(record))?;
        }
        let delivered = self.unpacked.len() - rest.0.len();
        self.unpacked.drain(..delivered);
        Ok(())
    }
}

fn damaged(cause: impl std::fmt::Display) -> Problem {
    Problem::new(format!("the compressed data is damaged: {cause}"))
        .remedy("Copy it again, as a binary file.")
}

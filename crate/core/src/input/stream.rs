//! A buffered stream that can be looked into, and whose buffer is lent out without copying.

use std::io::{self, BufRead, Read};

use crate::base::limits::{self, IN_MEMORY_BYTES};
use crate::base::problem::{Problem, Result};

/// How many bytes to read at a time. In the browser each read is a round trip to another thread; natively,
/// a block should stay in cache.
pub const BLOCK_SIZE: usize = if cfg!(target_family = "wasm") {
    4 << 20
} else {
    256 << 10
};

/// Bytes that are read once from start to end, through a buffer that readers parse in place.
pub struct Stream<'a> {
    source: Box<dyn Read + 'a>,
    block_size: usize,
    /// The unread bytes are `buffer[start..end]`.
    buffer: Vec<u8>,
    start: usize,
    end: usize,
    /// The offset in the stream of `buffer[0]`.
    offset: u64,
    /// A source that has failed is never asked again: a decoder might go on as if the stream had ended.
    failure: Option<Problem>,
}

impl<'a> Stream<'a> {
    /// A stream that reads `source` up to `block_size` bytes at a time. Nothing is read yet.
    pub fn new(source: impl Read + 'a, block_size: usize) -> Self {
        Self {
            source: Box::new(source),
            block_size,
            buffer: Vec::new(),
            start: 0,
            end: 0,
            offset: 0,
            failure: None,
        }
    }

    /// The rest of this stream in UTF-8, without a byte order mark.
    pub fn into_utf8(self) -> Self {
        let block_size = self.block_size;
        Self::new(crate::base::encoding::utf8_reader(self), block_size)
    }

    /// The offset of the next unread byte.
    pub fn position(&self) -> u64 {
        self.offset + self.start as u64
    }

    /// The most bytes that the source is asked for at a time.
    pub fn block_size(&self) -> usize {
        self.block_size
    }

    /// Why the source could not be read, whatever a library above has made of that error.
    pub fn failure(&self) -> Option<Problem> {
        self.failure.clone()
    }

    /// The unread bytes that are already in memory. There may be none although the stream goes on.
    #[inline]
    pub fn buffered(&self) -> &[u8] {
        &self.buffer[self.start..self.end]
    }

    /// The next `length` bytes, or fewer at the end, left unread. The buffer grows only as bytes
    /// arrive, so a length that a damaged file claims costs no more than the file's size.
    #[inline]
    pub fn peek(&mut self, length: usize) -> io::Result<&[u8]> {
        while self.end - self.start < length && self.read_more()? {}
        Ok(&self.buffered()[..length.min(self.end - self.start)])
    }

    /// Reads the next `length` bytes, or fewer at the end.
    #[inline]
    pub fn next_bytes(&mut self, length: usize) -> io::Result<&[u8]> {
        let length = self.peek(length)?.len();
        Ok(self.advance(length))
    }

    /// Reads `length` bytes that are already buffered.
    #[inline]
    pub fn advance(&mut self, length: usize) -> &[u8] {
        self.start += length;
        &self.buffer[self.start - length..self.start]
    }

    /// Buffers another block after the unread bytes; false at the end of the stream.
    pub fn read_more(&mut self) -> io::Result<bool> {
        if self.start > 0 {
            self.buffer.copy_within(self.start..self.end, 0);
            self.offset += self.start as u64;
            self.end -= self.start;
            self.start = 0;
        }
        let room = self.end + self.block_size;
        if self.buffer.len() < room {
            self.buffer.resize(room, 0);
        }
        let length = read_source(
            &mut self.source,
            &mut self.failure,
            &mut self.buffer[self.end..room],
        )?;
        self.end += length;
        Ok(length > 0)
    }

    /// Passes over the rest, which is where a compressed stream shows that it is cut or damaged.
    pub fn skip_rest(&mut self) -> io::Result<()> {
        loop {
            self.start = self.end;
            if !self.read_more()? {
                return Ok(());
            }
        }
    }

    /// All the rest in memory. `what` names it if it is too large for that.
    pub fn into_bytes(mut self, what: &str) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        while let block @ [_, ..] = self.fill_buf()? {
            let total = bytes.len() + block.len();
            // Doubling would ask for more than wasm can give long before the limit.
            let room = if total > bytes.capacity() {
                block.len() + bytes.len() / 4
            } else {
                0
            };
            if total as u64 > IN_MEMORY_BYTES || bytes.try_reserve_exact(room).is_err() {
                return Err(
                    limits::exceeded(what, IN_MEMORY_BYTES >> 20, "MiB, or the memory that is free")
                        .remedy("Unpack it and open what it holds."),
                );
            }
            bytes.extend_from_slice(block);
            self.start = self.end;
        }
        bytes.shrink_to_fit();
        Ok(bytes)
    }
}

fn read_source(source: &mut dyn Read, failure: &mut Option<Problem>, into: &mut [u8]) -> io::Result<usize> {
    loop {
        if let Some(failure) = failure {
            return Err(failure.clone().into());
        }
        match source.read(into) {
            Ok(length) => return Ok(length),
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            Err(error) => *failure = Some(error.into()),
        }
    }
}

impl BufRead for Stream<'_> {
    #[inline]
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        self.peek(1)?;
        Ok(self.buffered())
    }

    #[inline]
    fn consume(&mut self, length: usize) {
        self.advance(length);
    }
}

impl Read for Stream<'_> {
    #[inline]
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        // Where one stream feeds another, whole blocks pass through without a copy.
        if self.start == self.end && into.len() >= self.block_size {
            let length = read_source(&mut self.source, &mut self.failure, into)?;
            self.offset += length as u64;
            return Ok(length);
        }
        let length = self.fill_buf()?.read(into)?;
        self.consume(length);
        Ok(length)
    }
}

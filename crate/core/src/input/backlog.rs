//! A JSON array whose items must wait for those of a later one, as samples wait for their weights.
//!
//! The first items are kept, at a byte or two each, and a run of equal ones as one. The rest are read from the
//! file again when they are needed. Only a stream that cannot be read twice has all its items kept.

use std::io::{Seek, SeekFrom};

use super::json::Json;
use super::stream::Stream;
use crate::base::file::File;
use crate::base::problem::{Problem, Result};

/// Items are kept up to the size of so many of the stream's blocks.
const KEPT_BLOCKS: usize = 16;

/// The items of an array, each as a number.
pub struct Backlog<'a> {
    /// How many items the array has.
    pub length: u64,
    kept: Runs,
    rest: Option<Rest<'a>>,
}

/// The items that were not kept.
struct Rest<'a> {
    file: &'a File,
    /// Where in `file` the last item that was kept ends.
    offset: u64,
    block_size: usize,
}

/// Numbers in a row, packed. They must fit in 126 bits.
#[derive(Default)]
pub struct Runs {
    /// Per run, as varints: twice its number in zigzag form, plus 1 if its length follows; and that length.
    packed: Vec<u8>,
    /// The run that is not packed yet.
    last: Run,
}

#[derive(Clone, Copy, Default)]
struct Run {
    number: i128,
    length: u64,
}

impl<'a> Backlog<'a> {
    /// Reads an array with `item`, whose numbers must fit in 126 bits. `file` is what `json` comes from, if
    /// that can be read again.
    #[inline]
    pub fn read(
        json: &mut Json,
        file: Option<&'a File>,
        mut item: impl FnMut(&mut Json) -> Result<i128>,
    ) -> Result<Self> {
        let block_size = json.block_size();
        let mut room = KEPT_BLOCKS.saturating_mul(block_size);
        let mut length = 0;
        let mut kept = Runs::default();
        let mut rest = None;
        json.each_of_many(|json| {
            let number = item(json)?;
            length += 1;
            if rest.is_none() {
                kept.push(number);
                if kept.packed.len() > room {
                    rest = Rest::from(file, json.position(), block_size)?;
                    room = usize::MAX;
                }
            }
            Ok(())
        })?;
        kept.pack_last();
        Ok(Self { length, kept, rest })
    }

    /// The items from the first on.
    pub fn replay(self) -> Replay<'a> {
        Replay {
            left: self.length,
            kept: Unpacker::new(self.kept.packed),
            rest: self.rest,
            stream: None,
        }
    }
}

impl<'a> Rest<'a> {
    /// The items from `position` in the text of `file` on, if a place in that text is one in the file too.
    #[cold]
    fn from(file: Option<&'a File>, position: u64, block_size: usize) -> Result<Option<Self>> {
        let Some(file) = file else { return Ok(None) };
        let mark = match file.bytes(0, 3)?[..] {
            [0xff, 0xfe, _] | [0xfe, 0xff, _] => return Ok(None),
            [0xef, 0xbb, 0xbf] => 3,
            _ => 0,
        };
        Ok(Some(Self {
            file,
            offset: position + mark,
            block_size,
        }))
    }

    #[cold]
    fn open(&self) -> Result<Stream<'static>> {
        let mut reader = self.file.reader();
        reader.seek(SeekFrom::Start(self.offset))?;
        Ok(Stream::new(reader, self.block_size))
    }
}

impl Runs {
    /// The numbers from the first on.
    pub fn into_numbers(mut self) -> impl Iterator<Item = i128> {
        self.pack_last();
        let mut unpacker = Unpacker::new(self.packed);
        std::iter::from_fn(move || unpacker.next())
    }

    /// Appends `number`.
    #[inline]
    pub fn push(&mut self, number: i128) {
        if number != self.last.number {
            self.pack_last();
            self.last.number = number;
        }
        self.last.length += 1;
    }

    #[inline]
    fn pack_last(&mut self) {
        let Run { number, length } = std::mem::take(&mut self.last);
        if length > 0 {
            let zigzag = ((number << 1) ^ (number >> 127)) as u128;
            self.put(zigzag << 1 | u128::from(length > 1));
        }
        if length > 1 {
            self.put(length.into());
        }
    }

    #[inline]
    fn put(&mut self, mut number: u128) {
        while number >= 0x80 {
            self.packed.push(number as u8 | 0x80);
            number >>= 7;
        }
        self.packed.push(number as u8);
    }
}

/// Gives the numbers of [`Runs`] one by one.
struct Unpacker {
    packed: Vec<u8>,
    /// Where the next run starts in `packed`.
    at: usize,
    /// What is left of the current run.
    run: Run,
}

impl Unpacker {
    fn new(packed: Vec<u8>) -> Self {
        Self {
            packed,
            at: 0,
            run: Run::default(),
        }
    }

    #[inline]
    fn next(&mut self) -> Option<i128> {
        if self.run.length == 0 {
            if self.at == self.packed.len() {
                return None;
            }
            let first = self.take();
            let zigzag = first >> 1;
            self.run.number = (zigzag >> 1) as i128 ^ -((zigzag & 1) as i128);
            self.run.length = if first & 1 == 1 { self.take() as u64 } else { 1 };
        }
        self.run.length -= 1;
        Some(self.run.number)
    }

    #[inline]
    fn take(&mut self) -> u128 {
        let mut number = 0;
        let mut shift = 0;
        loop {
            let byte = self.packed[self.at];
            self.at += 1;
            number |= u128::from(byte & 0x7f) << shift;
            shift += 7;
            if byte < 0x80 {
                return number;
            }
        }
    }
}

/// Gives the items of a [`Backlog`] one by one.
pub struct Replay<'a> {
    /// How many items are still to come.
    left: u64,
    kept: Unpacker,
    rest: Option<Rest<'a>>,
    /// The file from `rest` on, once the kept items have been given.
    stream: Option<Stream<'static>>,
}

impl Replay<'_> {
    /// The next item, if there is one. `item` must give the numbers that it gave to [`Backlog::read`].
    #[inline]
    pub fn next(&mut self, item: impl FnOnce(&mut Json) -> Result<i128>) -> Result<Option<i128>> {
        if self.left == 0 {
            return Ok(None);
        }
        self.left -= 1;
        match self.kept.next() {
            Some(number) => Ok(Some(number)),
            None => self.read_again(item).map(Some),
        }
    }

    #[inline]
    fn read_again(&mut self, item: impl FnOnce(&mut Json) -> Result<i128>) -> Result<i128> {
        if let Some(rest) = self.rest.take() {
            self.stream = Some(rest.open()?);
        }
        let mut json = Json::after_item(self.stream.as_mut().ok_or_else(changed)?);
        if !json.next_item()? {
            return Err(changed());
        }
        item(&mut json)
    }
}

/// The error for a file that has other items the second time.
#[cold]
pub fn changed() -> Problem {
    Problem::new("the file changed while it was read").remedy("Open it again once it has been written.")
}

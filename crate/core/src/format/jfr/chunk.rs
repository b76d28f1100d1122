//! Takes from the stream what is needed of one chunk. Constants may follow the events that use them, so those
//! events wait for the chunk's end, as the bytes that they are. All others are skipped.

use std::io::BufRead;

use super::bytes::{Bytes, NUMBER_BYTES, damaged};
use super::events::Use;
use super::header::{HEADER_BYTES, Header, truncated};
use super::metadata::{TypeId, Types};
use crate::base::file::File;
use crate::base::limits::{self, IN_MEMORY_BYTES};
use crate::base::problem::{Place, Problem, Result};
use crate::base::tuning::repeat;
use crate::input::Stream;
use crate::profile::Column;

/// The number of the type of the event that describes all other types.
const METADATA: u64 = 0;
/// The number of the type of the events that hold constants.
const CHECKPOINT: u64 = 1;
/// An event's size and type take at most so many bytes.
const PREFIX_BYTES: usize = 2 * NUMBER_BYTES;

pub struct Chunk {
    pub header: Header,
    pub types: Types,
    /// What the events of each type are good for. It is empty until the types are known.
    uses: Column<TypeId, Option<Use>>,
    /// The checkpoints, end to end.
    pub checkpoints: Vec<u8>,
    /// The events that have a use, end to end, and those that came before the types were known.
    pub events: Vec<u8>,
}

/// What every event begins with.
struct Prefix {
    /// The size of the whole event.
    size: u64,
    type_number: u64,
    /// How many bytes the size and the type take.
    length: usize,
}

impl Prefix {
    /// Reads the prefix of an event that must end within so much `room`.
    #[inline]
    fn read(start: &[u8], room: u64) -> Result<Self> {
        let mut bytes = Bytes(start);
        let size = bytes.number()?;
        let type_number = bytes.number()?;
        let length = start.len() - bytes.0.len();
        if !(length as u64..=room).contains(&size) {
            return Err(damaged(&format!("an event has the impossible size {size}")));
        }
        Ok(Self {
            size,
            type_number,
            length,
        })
    }
}

/// Reads the next of the events that a chunk has kept, and gives the number of its type and its fields.
#[inline]
pub fn next_event<'a>(events: &mut Bytes<'a>) -> Result<Option<(u64, Bytes<'a>)>> {
    if events.0.is_empty() {
        return Ok(None);
    }
    let prefix = Prefix::read(events.0, events.0.len() as u64)?;
    let event = events.take(prefix.size as usize)?;
    Ok(Some((prefix.type_number, Bytes(&event[prefix.length..]))))
}

impl Chunk {
    /// Reads the chunk that `stream` is at. `file` has the same bytes, if they can be read out of order.
    pub fn read(stream: &mut Stream, file: Option<&File>) -> Result<Self> {
        let start = stream.position();
        let header = Header::read(stream.next_bytes(HEADER_BYTES)?)?;
        let end = start.checked_add(header.size).ok_or_else(truncated)?;
        let metadata = start + header.metadata_offset;
        let mut chunk = Self {
            header,
            types: Types::default(),
            uses: Column::default(),
            checkpoints: Vec::new(),
            events: Vec::new(),
        };
        if let Some(file) = file {
            chunk.read_types_ahead(file, metadata, end)?;
        }
        repeat(|| {
            let position = stream.position();
            if position < end {
                let read = chunk.read_event(stream, end - position, position == metadata);
                read.map_err(|problem| problem.at(Place::Byte(position)))?;
            }
            Ok(position < end)
        })?;
        if chunk.uses.is_empty() {
            return Err(no_metadata());
        }
        Ok(chunk)
    }

    /// Reads the metadata at `offset` first, so that no event has to be kept for want of it.
    fn read_types_ahead(&mut self, file: &File, offset: u64, end: u64) -> Result<()> {
        if end > file.size() {
            return Err(truncated());
        }
        let room = end - offset;
        let prefix = Prefix::read(&file.bytes(offset, room.min(PREFIX_BYTES as u64))?, room)?;
        check_size(prefix.size)?;
        self.read_types(&file.bytes(offset, prefix.size)?)
    }

    fn read_types(&mut self, event: &[u8]) -> Result<()> {
        let Some((METADATA, fields)) = next_event(&mut Bytes(event))? else {
            return Err(no_metadata());
        };
        self.types = Types::read(fields)?;
        self.uses = self.types.all.map(|of| Use::of(&of.name));
        Ok(())
    }

    #[inline]
    fn read_event(&mut self, stream: &mut Stream, room: u64, is_metadata: bool) -> Result<()> {
        let wanted = room.min(PREFIX_BYTES as u64) as usize;
        let start = stream.peek(wanted)?;
        if start.len() < wanted {
            return Err(truncated());
        }
        let Prefix {
            size, type_number, ..
        } = Prefix::read(start, room)?;
        let lacks_types = self.uses.is_empty();
        if is_metadata && lacks_types {
            let mut event = Vec::new();
            pass(stream, size, Some(&mut event))?;
            return self.read_types(&event);
        }
        let home = match type_number {
            METADATA => None,
            CHECKPOINT => Some(&mut self.checkpoints),
            _ if lacks_types || self.use_of(type_number).is_some() => Some(&mut self.events),
            _ => None,
        };
        pass(stream, size, home)
    }

    /// The type that has this number, and what its events are good for, if they are good for anything.
    #[inline]
    pub fn use_of(&self, type_number: u64) -> Option<(TypeId, Use)> {
        let of = self.types.numbered(type_number)?;
        Some((of, self.uses[of]?))
    }
}

/// Passes over `size` bytes, and appends them to `home` if there is one. Memory is taken only as they arrive.
#[inline]
fn pass(stream: &mut Stream, mut size: u64, mut home: Option<&mut Vec<u8>>) -> Result<()> {
    while size > 0 {
        let length = size.min(stream.fill_buf()?.len() as u64);
        if length == 0 {
            return Err(truncated());
        }
        let bytes = stream.advance(length as usize);
        if let Some(home) = &mut home {
            check_size(home.len() as u64 + length)?;
            home.try_reserve(bytes.len()).map_err(|_| too_large())?;
            home.extend_from_slice(bytes);
        }
        size -= length;
    }
    Ok(())
}

fn check_size(size: u64) -> Result<()> {
    if size > IN_MEMORY_BYTES {
        Err(too_large())
    } else {
        Ok(())
    }
}

#[cold]
fn too_large() -> Problem {
    limits::exceeded(
        "a chunk",
        IN_MEMORY_BYTES >> 20,
        "MiB, or the memory that is free",
    )
}

fn no_metadata() -> Problem {
    damaged("a chunk's metadata is not where its header says")
}

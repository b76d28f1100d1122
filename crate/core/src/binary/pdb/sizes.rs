//! Checks the sizes of a PDB's tables. The library trusts them, and panics where they are wrong.

use pdb_addr2line::pdb::{PDB, StreamIndex};

use super::Pages;
use crate::base::limits;

/// The stream with the PDB's id and the names of other streams.
const INFORMATION: StreamIndex = StreamIndex(1);
/// The streams of types and of inlined functions.
const RECORDS: [StreamIndex; 2] = [StreamIndex(2), StreamIndex(4)];
/// The stream that lists the modules, which are the object files.
const MODULE_LIST: StreamIndex = StreamIndex(3);
const LIST_HEADER: usize = 64;
const MODULE_HEADER: usize = 64;
/// The kind of a subsection that holds lines.
const LINES: usize = 0xf2;
const LINES_HEADER: usize = 12;
const BLOCK_HEADER: usize = 12;
/// The kinds of the symbols that start an inlined call.
const INLINE_SITES: [usize; 2] = [0x114d, 0x115d];

/// `None` if some table does not fit the room that is given for it, in a file of `file_size` bytes.
pub fn check(pdb: &mut PDB<'static, Pages>, file_size: u64) -> Option<()> {
    check_names(&pdb.raw_stream(INFORMATION).ok()??)?;
    for index in RECORDS {
        if let Ok(Some(stream)) = pdb.raw_stream(index)
            && let (Some(first), Some(end)) = (number(&stream, 8), number(&stream, 12))
            && end.checked_sub(first)? > stream.len()
        {
            return None;
        }
    }
    check_modules(pdb, file_size)
}

/// The names come first. Then follow their count, two sets of bits, and each name's offset with its stream.
fn check_names(stream: &[u8]) -> Option<()> {
    let names_size = number(stream, 28)?;
    let mut rest = stream.get(32..)?.get(names_size..)?;
    let count = number(rest.split_off(..8)?, 0)?;
    for _ in 0..2 {
        let words = number(rest.split_off(..4)?, 0)?;
        rest = rest.get(words.checked_mul(4)?..)?;
    }
    let mut offsets = rest.chunks(8).take(count).filter_map(|entry| number(entry, 0));
    offsets.all(|offset| offset <= names_size).then_some(())
}

/// The streams of the modules must fit into `room` together, since the library keeps a copy of each.
fn check_modules(pdb: &mut PDB<'static, Pages>, mut room: u64) -> Option<()> {
    let list = pdb.raw_stream(MODULE_LIST).ok()??;
    let mut modules = list.get(LIST_HEADER..)?.get(..number(&list, 24)?)?;
    while let Some(header) = modules.split_off(..MODULE_HEADER) {
        // A stream that cannot be read gets the library's own error.
        if let Ok(Some(stream)) = pdb.raw_stream(StreamIndex(u16::from_le_bytes([header[34], header[35]]))) {
            room = room.checked_sub(stream.len() as u64)?;
            let (symbols, after_symbols) = stream.split_at_checked(number(header, 36)?)?;
            check_nesting(symbols)?;
            check_subsections(after_symbols.get(..number(header, 44)?)?)?;
        }
        // Two names follow, and then padding.
        let names_end = memchr::memchr_iter(0, modules).nth(1)? + 1;
        modules = modules.get(names_end.next_multiple_of(4)..).unwrap_or_default();
    }
    Some(())
}

/// The library recurses into inlined calls. A symbol starts with its length and kind, and such a call has the
/// offset of its end at byte 8.
fn check_nesting(symbols: &[u8]) -> Option<()> {
    let mut ends = Vec::new();
    let mut offset = 4;
    while let Some(start) = number(symbols, offset) {
        ends.pop_if(|end| *end <= offset);
        if INLINE_SITES.contains(&(start >> 16)) {
            ends.push(number(symbols, offset + 8)?);
        }
        if ends.len() > limits::INLINE_DEPTH {
            return None;
        }
        offset += 2 + (start & 0xffff);
    }
    Some(())
}

fn check_subsections(mut rest: &[u8]) -> Option<()> {
    while let Some(header) = rest.split_off(..8) {
        let body = rest.split_off(..number(header, 4)?)?;
        if number(header, 0)? == LINES {
            check_blocks(body)?;
        }
    }
    Some(())
}

fn check_blocks(mut rest: &[u8]) -> Option<()> {
    let has_columns = rest.split_off(..LINES_HEADER)?[6] & 1 == 1;
    let bytes_a_line = if has_columns { 12 } else { 8 };
    while let Some(header) = rest.split_off(..BLOCK_HEADER) {
        let lines = rest.split_off(..number(header, 8)?.checked_sub(BLOCK_HEADER)?)?;
        if number(header, 4)?.checked_mul(bytes_a_line)? > lines.len() {
            return None;
        }
    }
    Some(())
}

/// The number of 32 bits at `offset`.
fn number(bytes: &[u8], offset: usize) -> Option<usize> {
    Some(u32::from_le_bytes(*bytes.get(offset..)?.first_chunk()?) as usize)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The symbols of `count` inlined calls, each of which ends at the offset that `end` gives for its own.
    fn inlined_calls(count: usize, end: fn(u32) -> u32) -> Vec<u8> {
        let call = |index| [0x114d_000a, 0, end(4 + 12 * index)];
        let words = [4].into_iter().chain((0..count as u32).flat_map(call));
        words.flat_map(u32::to_le_bytes).collect()
    }

    #[test]
    fn inlined_calls_may_be_many_but_not_nest_without_end() {
        let limit = limits::INLINE_DEPTH;
        assert!(check_nesting(&inlined_calls(limit + 1, |own| own + 12)).is_some());
        assert!(check_nesting(&inlined_calls(limit, |_| u32::MAX)).is_some());
        assert!(check_nesting(&inlined_calls(limit + 1, |_| u32::MAX)).is_none());
    }
}

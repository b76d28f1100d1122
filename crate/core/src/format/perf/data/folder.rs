//! `perf record --threads` writes a folder: `data` has the header, and each `data.N` has the bare records of
//! one of perf's threads.
//!
//! Everything else takes a run to be one file, so the pieces are joined into one without copying: `data`,
//! then each `data.N`, then the size of each piece, their number, and [`MARK`].

use std::io;
use std::ops::Range;
use std::sync::Arc;

use super::fields::{Fields, Record};
use super::header::is_of_folder;
use crate::base::file::{File, Source};
use crate::base::path::{base_name, folder};
use crate::base::problem::{Kind, Problem, Result};

/// The name of the format that the pieces make up.
pub const FORMAT: &str = "perf-data";
/// The last bytes of a joined file.
const MARK: &[u8; 8] = b"FOLDER\0\x01";
/// The name of the piece that has the header.
const HEADER_NAME: &str = "data";
/// No type of record has a number this high.
const RECORD_KINDS: u32 = 256;

/// Whether the file at `path`, which starts with `start`, is one piece of a recording. `file` has its bytes,
/// unless they are being unpacked.
pub fn is_piece(path: &str, start: &[u8], file: Option<&File>) -> bool {
    if base_name(path) == HEADER_NAME {
        return is_of_folder(start) && file.and_then(pieces_of).is_none();
    }
    let starts_record = Fields(start)
        .u32()
        .is_some_and(|kind| (1..RECORD_KINDS).contains(&kind))
        && Record::size(start).is_some_and(|size| size >= Record::HEADER_BYTES);
    // A thread whose processors never ran the program leaves an empty file.
    number_of(path).is_some() && (start.is_empty() || starts_record)
}

/// Whether `piece` is the one that has the header, and so surely belongs to a recording.
pub fn is_header(piece: &File) -> bool {
    base_name(&piece.path) == HEADER_NAME
}

fn number_of(path: &str) -> Option<usize> {
    base_name(path).strip_prefix("data.")?.parse().ok()
}

/// One file that stands for all the `pieces` of one folder, under the folder's path.
pub fn join(pieces: &[File]) -> Result<File> {
    let mut pieces = pieces.to_vec();
    pieces.sort_by_key(|piece| number_of(&piece.path));
    pieces.dedup_by_key(|piece| number_of(&piece.path));
    let header = pieces.first().filter(|first| is_header(first));
    let header_path = header.ok_or_else(|| lacking(HEADER_NAME))?.path.clone();
    let mut numbers = pieces[1..].iter().map(|piece| number_of(&piece.path));
    if let Some(number) = (0..pieces.len() - 1).find(|&number| numbers.next() != Some(Some(number))) {
        return Err(lacking(&format!("data.{number}")));
    }
    let path = match folder(&header_path) {
        folder if folder.is_empty() || pieces.len() == 1 => &header_path,
        folder => folder,
    };
    let sizes = pieces.iter().map(File::size).chain([pieces.len() as u64]);
    let index: Vec<_> = sizes.flat_map(u64::to_le_bytes).chain(*MARK).collect();
    pieces.push(File::in_memory("", index));
    Ok(File {
        path: path.into(),
        source: Arc::new(Joined(pieces)),
    })
}

/// The error for a recording of which the file `name` was not given.
pub fn lacking(name: &str) -> Problem {
    Problem::new(format!(
        "this is part of a recording made with --threads, whose file {name} is missing"
    ))
    .of_kind(Kind::Truncated)
    .remedy("Give the whole folder that perf wrote, with its files under their own names.")
}

/// Where each piece lies in a joined `file`, the header's first. Gives `None` for any other file.
pub fn pieces_of(file: &File) -> Option<Vec<Range<u64>>> {
    let index_end = file.size().checked_sub(16)?;
    let tail = file
        .bytes(index_end, 16)
        .ok()
        .filter(|tail| tail.ends_with(MARK))?;
    let index_size = Fields(&tail).u64()?.checked_mul(8)?;
    let index_start = index_end.checked_sub(index_size)?;
    let mut pieces = Vec::new();
    let mut end = 0u64;
    for size in Fields(&file.bytes(index_start, index_size).ok()?).words() {
        let start = end;
        end = start.checked_add(size)?;
        pieces.push(start..end);
    }
    (end == index_start && !pieces.is_empty()).then_some(pieces)
}

/// The bytes of several files, one after another.
struct Joined(Vec<File>);

impl Source for Joined {
    fn size(&self) -> u64 {
        self.0.iter().map(File::size).sum()
    }

    fn read_exact_at(&self, mut offset: u64, mut buffer: &mut [u8]) -> io::Result<()> {
        for file in &self.0 {
            let length = file.size().saturating_sub(offset).min(buffer.len() as u64);
            let (part, rest) = buffer.split_at_mut(length as usize);
            if length > 0 {
                file.source.read_exact_at(offset, part)?;
            }
            offset = offset.saturating_sub(file.size());
            buffer = rest;
        }
        if buffer.is_empty() {
            Ok(())
        } else {
            Err(io::ErrorKind::UnexpectedEof.into())
        }
    }
}

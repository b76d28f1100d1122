//! A unit's line table, and the files that it numbers.

use std::ops::Range;

use super::sections::Slice;
use crate::base::encoding::decode;
use crate::base::interval_map::IntervalMap;

/// A place in the source, as a row of the line table or the site of an inlined call gives it.
#[derive(Clone, Copy, Default)]
pub struct Place {
    /// The source file, by its number in the unit's list.
    pub file: Option<FileNumber>,
    /// The line, counted from 1, or 0 for code that belongs to no line.
    pub line: u32,
    /// The number that tells apart the blocks of code on one line; 0 if there is none.
    pub discriminator: u32,
}

/// A number in a unit's list of files, stored plus one to keep rows small.
#[derive(Clone, Copy)]
pub struct FileNumber(std::num::NonZeroU32);

impl FileNumber {
    /// The file that DWARF calls `number`, or `None` if the number is too large to be real.
    pub fn new(number: u64) -> Option<Self> {
        u32::try_from(number)
            .ok()?
            .checked_add(1)?
            .try_into()
            .ok()
            .map(Self)
    }

    /// The index of the file in what [`parse_files`] gives.
    pub fn index(self) -> usize {
        self.0.get() as usize - 1
    }
}

/// An entry in a unit's list of files.
#[derive(Default)]
pub struct ListedFile {
    /// The file's path joined to the unit's folder; empty if it cannot be read.
    pub path: Box<str>,
    /// The checksum of the text that was compiled. DWARF 5 has room for it, and Clang writes it.
    pub md5: Option<[u8; 16]>,
}

/// The line table of one unit, ready to be searched by address.
#[derive(Default)]
pub struct Lines {
    /// The rows of each sequence, under the addresses that it covers.
    sequences: IntervalMap<Sequence>,
    /// The address of each row. They rise within a sequence.
    addresses: Vec<u64>,
    places: Vec<Place>,
}

/// The rows that describe one unbroken stretch of code.
#[derive(Clone, Copy)]
struct Sequence {
    first: u32,
    /// The index of the row after the last.
    end: u32,
}

impl Lines {
    /// The place of the instruction at `address`, or `None` if no sequence covers it.
    pub fn at(&self, address: u64) -> Option<Place> {
        let Sequence { first, end } = self.sequences.at(address)?;
        let before = self.addresses[first as usize..end as usize].partition_point(|&row| row <= address);
        Some(self.places[first as usize + before.checked_sub(1)?])
    }

    /// The addresses that the table covers, in rising order.
    pub fn ranges(&self) -> impl Iterator<Item = Range<u64>> {
        self.sequences.ranges()
    }

    fn truncate(&mut self, rows: usize) {
        self.addresses.truncate(rows);
        self.places.truncate(rows);
    }
}

/// Runs the line program of `unit`, and keeps the sequences that start in `code`.
pub fn parse_lines(unit: gimli::Unit<Slice>, code: &IntervalMap<()>) -> gimli::Result<Lines> {
    let mut lines = Lines::default();
    let mut sequences = Vec::new();
    let mut first = 0;
    let Some(program) = unit.line_program else {
        return Ok(lines);
    };
    let mut rows = program.rows();
    while let Some((_, row)) = rows.next_row()? {
        // Of several rows at one address the last counts.
        if lines.addresses[first..].last() == Some(&row.address()) {
            lines.truncate(lines.addresses.len() - 1);
        }
        if !row.end_sequence() {
            lines.addresses.push(row.address());
            lines.places.push(Place {
                file: FileNumber::new(row.file_index()),
                line: row.line().map_or(0, |line| line.get() as u32),
                discriminator: row.discriminator() as u32,
            });
        } else if let Some(&start) = lines
            .addresses
            .get(first)
            .filter(|&&start| code.at(start).is_some())
        {
            let sequence = Sequence {
                first: first as u32,
                end: lines.addresses.len() as u32,
            };
            sequences.push((start..row.address(), sequence));
            first = lines.addresses.len();
        } else {
            lines.truncate(first);
        }
    }
    sequences.reverse();
    lines.sequences = IntervalMap::new(&sequences);
    lines.addresses.shrink_to_fit();
    lines.places.shrink_to_fit();
    Ok(lines)
}

/// The files of the line table of `unit`, each at the index of its number.
pub fn parse_files<'a>(dwarf: &gimli::Dwarf<Slice<'a>>, unit: &gimli::Unit<Slice<'a>>) -> Vec<ListedFile> {
    let Some(header) = unit.line_program.as_ref().map(|program| program.header()) else {
        return Vec::new();
    };
    let string = |value| dwarf.attr_string(unit, value).ok();
    // Where the unit's own folder is in a missing dwz file, the line table may still have it.
    let unit_folder = unit.comp_dir.or_else(|| header.directory(0).and_then(string));
    let files = header.file_names().iter().map(|file| {
        let folder = file
            .directory(header)
            .filter(|_| file.directory_index() != 0)
            .and_then(string);
        let path = string(file.path_name()).map(|name| join([unit_folder, folder, Some(name)]));
        // Assemblers write zeros for the files whose checksum they were not told.
        let md5 = Some(*file.md5()).filter(|md5| header.file_has_md5() && *md5 != [0; 16]);
        ListedFile {
            path: path.unwrap_or_default().into(),
            md5,
        }
    });
    // Until DWARF 5, numbers started at 1.
    (header.version() < 5)
        .then(ListedFile::default)
        .into_iter()
        .chain(files)
        .collect()
}

/// Joins paths, an absolute one replacing those before it. `.` and `..` are resolved, so that a
/// header has one name whichever folder includes it.
pub fn join<const N: usize>(parts: [Option<Slice>; N]) -> String {
    // Distributions build with `-ffile-prefix-map=ROOT=.`, which turns absolute paths into `./PATH`.
    let has_remapped_root = parts
        .first()
        .copied()
        .flatten()
        .is_some_and(|first| first.starts_with(b"./"));
    let is_remapped = |part: &str| has_remapped_root && part.starts_with("./");
    let mut path = String::new();
    for part in parts
        .iter()
        .flatten()
        .map(|part| decode(&part[..part.len().min(crate::base::limits::PATH_BYTES)]))
    {
        if part.starts_with('/') {
            path.replace_range(.., "/");
        } else if matches!(part.get(1..3), Some(":/" | ":\\")) || is_remapped(&part) {
            path.clear();
        }
        for component in part
            .split('/')
            .filter(|component| !matches!(*component, "" | "."))
        {
            let last = path.rfind('/').map_or(0, |slash| slash + 1);
            if component == ".." && !matches!(&path[last..], "" | "..") {
                path.truncate(if last > 1 { last - 1 } else { last });
                continue;
            }
            if !path.is_empty() && !path.ends_with('/') {
                path.push('/');
            }
            path.push_str(component);
        }
    }
    path
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_has_one_path_however_it_is_reached() {
        for (parts, expected) in [
            (["/src/app", "../include", "./ring.h"], "/src/include/ring.h"),
            (["/src", "/usr/include", "stdio.h"], "/usr/include/stdio.h"),
            (["./build/auth", "./src/log", "entry.h"], "src/log/entry.h"),
            (["/src", "..", "a.c"], "/a.c"),
            (["./build", "../../lib", "a.c"], "../lib/a.c"),
            (["/src", "", "C:\\work\\a.c"], "C:\\work\\a.c"),
        ] {
            let slices = parts.map(|part| Some(Slice::new(part.as_bytes(), gimli::RunTimeEndian::Little)));
            assert_eq!(join(slices), expected);
        }
    }
}

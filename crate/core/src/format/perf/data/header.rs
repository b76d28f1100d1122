//! The header of a file that is not in pipe mode, and the sections that it points to.

use super::attr::Attr;
use super::features::{self, Features};
use super::fields::Fields;
use crate::base::limits;
use crate::base::problem::{Kind, Problem, Result};
use crate::format::Input;

/// The first bytes of a little-endian perf.data of the second version.
pub const MAGIC: &[u8] = b"PERFILE2";
const PIPE_HEADER_BYTES: u64 = 16;
pub const FILE_HEADER_BYTES: usize = 104;
/// Where in the header the bits of the features start.
const FEATURE_BITS: usize = 72;

/// Whether `start` is the header of a recording whose records are in other files of its folder.
pub fn is_of_folder(start: &[u8]) -> bool {
    let has_size = |size| start.get(8..).and_then(|rest| Fields(rest).u64()) == Some(size);
    let features = start.get(FEATURE_BITS..).and_then(|rest| Fields(rest).u64());
    start.starts_with(MAGIC)
        && has_size(FILE_HEADER_BYTES as u64)
        && features.is_some_and(|features| features >> features::DIRECTORY & 1 != 0)
}

/// A range of the file's bytes.
#[derive(Clone, Copy)]
pub struct Section {
    pub offset: u64,
    pub size: u64,
}

impl Section {
    fn take(fields: &mut Fields) -> Option<Self> {
        Some(Self {
            offset: fields.u64()?,
            size: fields.u64()?,
        })
    }

    pub fn end(self) -> u64 {
        self.offset.saturating_add(self.size)
    }

    /// Reads the section, or gives `None` if the file ends first. A stream is only looked into, and only
    /// forwards.
    fn read(self, input: &mut Input) -> Result<Option<Vec<u8>>> {
        let start = if input.file.is_some() {
            self.offset
        } else {
            input.stream.position()
        };
        let Some(skip) = self.offset.checked_sub(start) else {
            return Ok(None);
        };
        match input.file {
            Some(file) if self.end() > file.size() => Ok(None),
            _ if skip.saturating_add(self.size) > limits::PERF_HEADER_BYTES => Err(limits::exceeded(
                "a section of perf.data's header",
                limits::PERF_HEADER_BYTES >> 20,
                "MiB",
            )),
            Some(file) => Ok(Some(file.bytes(self.offset, self.size)?)),
            None => {
                let end = (skip + self.size) as usize;
                let skip = skip as usize;
                Ok(input.stream.peek(end)?.get(skip..end).map(<[u8]>::to_vec))
            }
        }
    }
}

/// What the header of a file that is not in pipe mode says.
pub struct FileHeader {
    /// The events, each with the ids that its records carry.
    pub attrs: Vec<(Attr, Vec<u64>)>,
    /// The section of the records. Its size is 0 if perf did not live to write it.
    pub data: Section,
    /// The numbers of the features that follow the data.
    features: Vec<u64>,
}

impl FileHeader {
    /// Reads the header, which is `None` in pipe mode, and leaves the stream at the first record.
    pub fn read(input: &mut Input) -> Result<Option<Self>> {
        let mut fields = Fields(input.stream.peek(FILE_HEADER_BYTES)?);
        let (magic, size) = fields.bytes(8).zip(fields.u64()).ok_or_else(cut)?;
        if magic != MAGIC {
            return Err(
                Problem::new("only the little-endian perf.data of Linux 3.4 and later is read")
                    .remedy("On the machine that recorded it, run: perf script > profile.txt"),
            );
        }
        if size == PIPE_HEADER_BYTES {
            input.stream.advance(PIPE_HEADER_BYTES as usize);
            return Ok(None);
        }
        let mut rest = || {
            let entry_size = fields.u64()?;
            let attrs = Section::take(&mut fields)?;
            let data = Section::take(&mut fields)?;
            Section::take(&mut fields)?;
            let bits = fields.bytes(32)?;
            let features = (0..256)
                .filter(|&bit| bits[bit as usize / 8] >> (bit % 8) & 1 != 0)
                .collect();
            Some((
                entry_size,
                attrs,
                Self {
                    attrs: Vec::new(),
                    data,
                    features,
                },
            ))
        };
        let (entry_size, attrs, mut header) = rest().ok_or_else(cut)?;
        let entries = attrs.read(input)?.ok_or_else(cut)?;
        let mut entries = Fields(&entries);
        let mut id_bytes = 0u64;
        while !entries.0.is_empty() {
            let mut entry = Fields(entries.bytes(entry_size).ok_or_else(damaged)?);
            let (attr, ids) = Attr::take(&mut entry)
                .zip(Section::take(&mut entry))
                .ok_or_else(damaged)?;
            id_bytes = id_bytes.saturating_add(ids.size);
            check_event_count(header.attrs.len() + 1)?;
            if id_bytes > limits::PERF_HEADER_BYTES {
                return Err(damaged());
            }
            header
                .attrs
                .push((attr, Fields(&ids.read(input)?.ok_or_else(cut)?).words().collect()));
        }
        if !super::records::skip(&mut input.stream, header.data.offset)? {
            return Err(cut());
        }
        Ok(Some(header))
    }

    /// Reads the features, and tells whether they were all there. A stream must be at the end of the data.
    pub fn read_features(&self, input: &mut Input, into: &mut Features) -> Result<bool> {
        let table = Section {
            offset: self.data.end(),
            size: self.features.len() as u64 * 16,
        };
        let Some(table) = table.read(input)? else {
            return Ok(false);
        };
        let mut table = Fields(&table);
        let mut whole = true;
        for (&feature, section) in self
            .features
            .iter()
            .zip(std::iter::from_fn(|| Section::take(&mut table)))
        {
            if features::USED.contains(&feature) {
                whole &= section
                    .read(input)?
                    .and_then(|bytes| into.add(feature, Fields(&bytes)))
                    .is_some();
            }
        }
        Ok(whole)
    }
}

fn cut() -> Problem {
    Problem::new("the file is truncated inside its header")
        .of_kind(Kind::Truncated)
        .remedy("Copy it again, once perf record has finished.")
}

fn damaged() -> Problem {
    Problem::new("the list of events in the header is damaged").remedy("Copy it again, as a binary file.")
}

/// Refuses a recording that has too many events, dummies included.
pub fn check_event_count(count: usize) -> Result<()> {
    if count > limits::METRICS {
        return Err(limits::exceeded("the list of events", limits::METRICS, "events"));
    }
    Ok(())
}

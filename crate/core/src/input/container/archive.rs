//! The regular files of a zip or tar archive, one after another.

use std::io::{self, BufReader, Read};

use zip::ZipArchive;
use zip::result::ZipError;

use super::damage::{damaged, truncated};
use super::expansion::Expansion;
use crate::base::encoding::decode;
use crate::base::file::File;
use crate::base::limits;
use crate::base::problem::{Problem, Result, excerpt};
use crate::input::Stream;

const TAR_BLOCK: u64 = 512;
const TAR: &str = "tar archive";
const ZIP: &str = "zip archive";

/// A kind of file that holds other files.
#[derive(Clone, Copy)]
pub enum Archive {
    /// A zip archive, which is read by the directory at its end.
    Zip,
    /// A tar archive, which is read from start to end.
    Tar,
}

/// A callback that takes a member's name, size and bytes. An error from it ends the archive.
pub type EachMember<'a> = dyn FnMut(&str, u64, &mut Member) -> Result<()> + 'a;

impl Archive {
    /// The kind of archive that a file with these first bytes is, if it is one.
    pub fn of(start: &[u8]) -> Option<Self> {
        if start.starts_with(b"PK\x03\x04") || start.starts_with(b"PK\x05\x06") {
            return Some(Self::Zip);
        }
        // The oldest kind of tar has no signature, but every kind has a checksum.
        let header = start
            .get(..TAR_BLOCK as usize)
            .filter(|header| header.contains(&0))?;
        let mut summed = tar::Header::from_byte_slice(header).clone();
        let recorded = summed.cksum().ok()?;
        summed.set_cksum();
        (summed.cksum().ok()? == recorded).then_some(Self::Tar)
    }

    /// Calls `each` with every regular file in `stream`. `file` has the bytes of `stream` if the archive is
    /// inside nothing else.
    pub fn for_each_member(
        self,
        mut stream: Stream,
        file: Option<&File>,
        expansion: &Expansion,
        each: &mut EachMember,
    ) -> Result<()> {
        match (self, file) {
            (Self::Tar, _) => tar_members(&mut stream, file, expansion, each)
                .map_err(|problem| stream.failure().unwrap_or(problem)),
            (Self::Zip, Some(file)) => zip_members(file, true, expansion, each),
            // A zip's directory is at its end.
            (Self::Zip, None) => {
                let file = File::in_memory("", stream.into_bytes("a zip archive inside another file")?);
                zip_members(&file, false, expansion, each)
            }
        }
    }
}

fn tar_members(
    stream: &mut Stream,
    file: Option<&File>,
    expansion: &Expansion,
    each: &mut EachMember,
) -> Result<()> {
    let mut members_end = 0;
    let mut archive = tar::Archive::new(&mut *stream);
    // Otherwise the second of two joined archives would be lost in silence.
    archive.set_ignore_zeros(true);
    let mut failure = None;
    for entry in archive.entries()? {
        let mut entry = match entry {
            Ok(entry) => entry,
            Err(error) => {
                failure = Some(error);
                break;
            }
        };
        let kind = entry.header().entry_type();
        let stored = if kind.is_gnu_sparse() {
            entry.header().entry_size()?
        } else {
            entry.size()
        };
        members_end = entry.raw_file_position().saturating_add(stored);
        if let Some(file) = file {
            expansion.reach(members_end.min(file.size()), limits::EXPANSION_RATIO);
        }
        let regular = kind.is_file() || kind.is_contiguous() || kind.is_gnu_sparse();
        if let Some(name) = member_name(&decode(&entry.path_bytes())).filter(|_| regular) {
            let size = entry.size();
            let expansion = kind.is_gnu_sparse().then_some(expansion);
            let mut member = Member {
                bytes: &mut entry,
                missing: size,
                archive: TAR,
                expansion,
            };
            each(&name, size, &mut member)?;
        }
    }
    let has_end_mark = stream.position().saturating_sub(members_end) >= TAR_BLOCK;
    match failure {
        Some(error) if !stream.peek(1)?.is_empty() => Err(damaged(TAR, error)),
        None if has_end_mark => Ok(()),
        _ => Err(truncated(TAR)),
    }
}

fn zip_members(file: &File, outermost: bool, expansion: &Expansion, each: &mut EachMember) -> Result<()> {
    let mut archive =
        ZipArchive::new(BufReader::with_capacity(64 << 10, file.reader())).map_err(|error| {
            // The record that ends an archive is 22 bytes and a comment.
            let length = file.size().min(22 + u64::from(u16::MAX));
            match file.bytes(file.size() - length, length) {
                Ok(end) if memchr::memmem::find(&end, b"PK\x05\x06").is_none_or(|at| at + 22 > end.len()) => {
                    truncated(ZIP)
                }
                Ok(_) => damaged(ZIP, error),
                Err(error) => error.into(),
            }
        })?;
    let mut packed = 0u64;
    for index in 0..archive.len() {
        let entry = archive
            .by_index_data(index)
            .map_err(|error| damaged(ZIP, error))?;
        let name = entry.name().unwrap_or_else(|_| decode(entry.name_raw()));
        let Some(name) = member_name(&name).filter(|_| entry.is_file()) else {
            continue;
        };
        let size = entry.size();
        // Members can overlap, and so claim more packed bytes than the file has.
        packed = packed.saturating_add(entry.compressed_size()).min(file.size());
        if outermost {
            expansion.reach(packed, limits::EXPANSION_RATIO);
        }
        expansion.foresee(size)?;
        let mut bytes = archive.by_index(index).map_err(|error| match error {
            ZipError::UnsupportedArchive(_) | ZipError::CompressionMethodNotSupported(_) => {
                Problem::new(format!(
                    "{} is encrypted, or packed by a method other than deflate",
                    excerpt(&name)
                ))
                .remedy("Unpack the archive and open what it holds.")
            }
            _ => damaged(ZIP, error),
        })?;
        each(
            &name,
            size,
            &mut Member {
                bytes: &mut bytes,
                missing: size,
                archive: ZIP,
                expansion: Some(expansion),
            },
        )?;
    }
    Ok(())
}

/// A member's bytes. The libraries would end a cut one as if it were whole.
pub struct Member<'a> {
    bytes: &'a mut dyn Read,
    missing: u64,
    archive: &'static str,
    /// The guard that counts the member's bytes, set where it can be larger than the bytes that hold it.
    expansion: Option<&'a Expansion>,
}

impl Member<'_> {
    /// Where the next member is reached only through this one, goes there, or says why it cannot.
    pub fn skip_if_sequential(&mut self) -> Result<()> {
        if self.expansion.is_none() {
            io::copy(self, &mut io::sink())?;
        }
        Ok(())
    }
}

impl Read for Member<'_> {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        let length = match self.bytes.read(into) {
            Ok(0) if self.missing > 0 && !into.is_empty() => Err(truncated(self.archive)),
            Ok(length) => Ok(length),
            Err(error) => Err(error
                .downcast()
                .unwrap_or_else(|error| damaged(self.archive, error))),
        }?;
        self.missing = self.missing.saturating_sub(length as u64);
        self.expansion.map_or(Ok(()), |expansion| expansion.add(length))?;
        Ok(length)
    }
}

/// The path that a member goes by, which never leads out of its archive.
fn member_name(recorded: &str) -> Option<String> {
    let recorded = &recorded[..recorded.floor_char_boundary(limits::MEMBER_PATH_BYTES)];
    let mut parts: Vec<_> = recorded
        .split(['/', '\\'])
        .filter(|part| !matches!(*part, "" | "." | ".."))
        .collect();
    // `perf archive` keeps a binary as `NAME/BUILD-ID/elf`. Profiles with no build ids ask for it by name.
    if let [.., name, id, base @ "elf"] = parts.as_mut_slice()
        && id.len() >= 16
        && id.bytes().all(|byte| byte.is_ascii_hexdigit())
    {
        *base = name;
    }
    (!parts.is_empty()).then(|| parts.join("/"))
}

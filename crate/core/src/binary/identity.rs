//! What matching needs to know of a binary or debug file.

use std::ops::Range;

use gimli::{EndianSlice, Reader};
use object::elf;
use serde::{Deserialize, Serialize};

use super::elf::{Elf, MAGIC, damaged, hex};
use super::role::Role;
use super::{dwarf, symbol_list};
use crate::base::encoding::utf8_bytes;
use crate::base::file::File;
use crate::base::problem::{Kind, Problem, Result};

/// Whether a file with these first bytes can name frames: an ELF file, or a list of symbols.
pub fn detect(start: &[u8]) -> bool {
    start.starts_with(MAGIC) || symbol_list::role(start).is_some()
}

/// What matching needs to know of a binary or debug file. Only headers are read to find it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Identity {
    /// What the file is to a profile: code, debug info or a list of symbols.
    pub role: Role,
    /// The build id in lower-case hex, or empty if the file has none.
    pub build_id: String,
    /// Whether the file names more functions than it exports: in `.symtab`, in MiniDebugInfo or as a list.
    pub has_symtab: bool,
    /// Whether the file itself has a `.debug_info` section with bytes.
    pub has_dwarf: bool,
    /// Whether the file has the address table that split DWARF needs, so that `.dwo` files may belong to
    /// it.
    pub may_be_split: bool,
    /// The debug file that was split off this one, if it names one.
    pub debug_link: Option<DebugLink>,
    /// The file to which dwz moved part of this one's DWARF, if it names one.
    pub shared_link: Option<SharedLink>,
    /// The ids of the units that a `.dwo` or `.dwp` file holds.
    pub dwo_ids: Vec<u64>,
    /// Where the code of a program that is not position-independent lies in every run.
    pub fixed_code: Vec<Range<u64>>,
}

/// What a binary's `.gnu_debuglink` section says of its debug file.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct DebugLink {
    /// The debug file's name, without a folder.
    pub name: String,
    /// The CRC-32 of the whole debug file.
    pub crc: u32,
}

/// `.gnu_debugaltlink` or `.debug_sup`: the file to which dwz moved what several binaries share.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SharedLink {
    /// Where the shared file lay when dwz ran. A relative path starts at the linking file's folder.
    pub path: String,
    /// The id that the shared file must have, in lower-case hex.
    pub build_id: String,
}

impl Identity {
    /// Identifies `file`, or says why it can name no frames.
    pub fn of(file: &File) -> Result<Self> {
        Self::read(file).map_err(|problem| problem.in_file(&file.path))
    }

    fn read(file: &File) -> Result<Self> {
        let start = file.bytes(0, file.size().min(symbol_list::START_BYTES))?;
        if start.starts_with(MAGIC) {
            return Self::of_elf(&Elf::parse(file)?);
        }
        let start = utf8_bytes(&start)?;
        let role = symbol_list::role(&start).ok_or_else(|| {
            Problem::new("it is not an ELF file, a copy of /proc/kallsyms or a perf map")
                .of_kind(Kind::Unknown)
                .remedy("Give the executable or library itself, or its debug file.")
        })?;
        symbol_list::refuse_hidden_addresses(&start, role)?;
        Ok(Self {
            role,
            has_symtab: true,
            ..Self::default()
        })
    }

    fn of_elf(elf: &Elf) -> Result<Self> {
        if elf.file_type == elf::ET_CORE {
            return Err(
                Problem::new("it is a core dump, which has no samples and names no frames").remedy(
                    "Give the program itself. To see the dump's stacks, open what `eu-stack --core` or gdb's \
                 `thread apply all bt` prints.",
                ),
            );
        }
        if elf.file_type == elf::ET_REL && elf.section(".debug_info.dwo").is_some() {
            return Ok(Self {
                role: Role::Split,
                dwo_ids: dwarf::dwo_ids(elf)?,
                ..Self::default()
            });
        }
        if elf.file_type == elf::ET_REL && !elf.code_ranges().is_empty() {
            return Err(
                Problem::new("it is an object file that has not been linked, and names no frames")
                    .of_kind(Kind::Unknown)
                    .remedy("Give the executable or library; for a kernel module, a copy of /proc/kallsyms."),
            );
        }
        let mut identity = Self {
            role: if elf.has_code() { Role::Code } else { Role::Debug },
            build_id: elf.build_id.clone(),
            has_symtab: elf.section_of_type(elf::SHT_SYMTAB).is_some()
                || elf.section(".gnu_debugdata").is_some(),
            has_dwarf: elf.section(".debug_info").is_some(),
            may_be_split: elf.section(".debug_addr").is_some(),
            debug_link: link(elf, ".gnu_debuglink", debug_link),
            shared_link: link(elf, ".gnu_debugaltlink", alt_link),
            dwo_ids: Vec::new(),
            fixed_code: if elf.file_type == elf::ET_EXEC {
                elf.code_ranges()
            } else {
                Vec::new()
            },
        };
        match link(elf, ".debug_sup", supplementary) {
            Some(Supplementary::Own { build_id }) => identity.build_id = build_id,
            Some(Supplementary::Other(link)) => identity.shared_link = Some(link),
            None => {}
        }
        if elf.segments.is_empty() && !identity.has_dwarf && elf.section(".debug_str").is_none() {
            return Err(damaged("it has neither segments nor debug info"));
        }
        Ok(identity)
    }

    /// Whether `id` is this file's build id. perf pads ids that are shorter than 20 bytes with zeros, which
    /// are ignored.
    pub fn has_build_id(&self, id: &str) -> bool {
        let padding = id
            .strip_prefix(&self.build_id)
            .filter(|_| !self.build_id.is_empty());
        padding.is_some_and(|padding| padding.bytes().all(|digit| digit == b'0'))
    }
}

type Bytes<'a> = EndianSlice<'a, gimli::RunTimeEndian>;

/// A link that cannot be read is as good as none: the file then counts as stripped, and that is reported.
fn link<T>(elf: &Elf, section: &str, parse: fn(Bytes) -> gimli::Result<T>) -> Option<T> {
    parse(Bytes::new(&elf.bytes_of(section).ok()?, elf.dwarf_endian())).ok()
}

fn debug_link(mut bytes: Bytes) -> gimli::Result<DebugLink> {
    let name = bytes.read_null_terminated_slice()?;
    bytes.skip(3 - name.len() % 4)?;
    Ok(DebugLink {
        name: name.to_string_lossy().into(),
        crc: bytes.read_u32()?,
    })
}

fn alt_link(mut bytes: Bytes) -> gimli::Result<SharedLink> {
    let path = bytes.read_null_terminated_slice()?.to_string_lossy().into();
    Ok(SharedLink {
        path,
        build_id: hex(&bytes),
    })
}

/// What a `.debug_sup` section says.
enum Supplementary {
    /// This file is the shared one, and has this id.
    Own { build_id: String },
    /// Part of this file's DWARF lies in another.
    Other(SharedLink),
}

fn supplementary(mut bytes: Bytes) -> gimli::Result<Supplementary> {
    let _version = bytes.read_u16()?;
    let is_shared = bytes.read_u8()? != 0;
    let path = bytes.read_null_terminated_slice()?.to_string_lossy().into();
    let length = bytes.read_uleb128_u32()?;
    let build_id = hex(&bytes.split(length as usize)?);
    if is_shared {
        Ok(Supplementary::Own { build_id })
    } else {
        Ok(Supplementary::Other(SharedLink { path, build_id }))
    }
}

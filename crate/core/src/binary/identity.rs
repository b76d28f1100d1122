//! What matching needs to know of a binary or debug file.

use std::ops::Range;

use gimli::{EndianSlice, Reader};
use object::elf;
use serde::{Deserialize, Serialize};

use super::build_id::{hex, is_same_id};
use super::elf::{Elf, damaged};
use super::image::{Image, format_of};
use super::layout::{BinaryFormat, Layout, not_linked};
use super::role::Role;
use super::{dwarf, macho, sidecar, symbol_list};
use crate::base::encoding::utf8_bytes;
use crate::base::file::File;
use crate::base::problem::{Kind, Problem, Result};

/// Whether a file with these first bytes can name frames: a binary, a debug file or a list of symbols.
pub fn detect(start: &[u8]) -> bool {
    format_of(start).is_some() || sidecar::detect(start) || symbol_list::role(start).is_some()
}

/// What matching needs to know of a binary or debug file. Only headers are read to find it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Identity {
    /// What the file is to a profile: code, debug info or a list of symbols.
    pub role: Role,
    /// The container that holds it.
    pub format: BinaryFormat,
    /// The build id in lower-case hex, or empty if the file has none. With `slices` it is that of the first.
    pub build_id: String,
    /// The binaries that the file holds or describes, if it is a universal one or samply's list.
    pub slices: Vec<Slice>,
    /// Whether the file names more functions than it exports: in `.symtab`, in MiniDebugInfo or as a list.
    pub has_symtab: bool,
    /// Whether it is a PE file that exports names, as a DLL does.
    pub has_exports: bool,
    /// Whether the file itself has lines: in DWARF, or as a PDB.
    pub has_debug_info: bool,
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

/// One of several binaries in a file.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Slice {
    /// The name of its processor, or in samply's list that of its library.
    pub name: String,
    /// Its build id in lower-case hex.
    pub build_id: String,
}

/// What a binary says of its debug file: in `.gnu_debuglink`, or in the record that names its PDB.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct DebugLink {
    /// The debug file's name, without a folder.
    pub name: String,
    /// The CRC-32 of the whole debug file. It counts only for a binary that has no build id.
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
        match format_of(&start) {
            Some(BinaryFormat::MachO) => return Ok(Self::of_slices(macho::slices(file)?)),
            Some(_) => {
                return match Image::parse(file, "")? {
                    Image::Elf(elf) => Self::of_elf(&elf),
                    Image::Other(layout) => Ok(Self::of_layout(&layout)),
                };
            }
            None => {}
        }
        let start = utf8_bytes(&start)?;
        let list = Self {
            format: BinaryFormat::List,
            has_symtab: true,
            ..Self::default()
        };
        if sidecar::detect(&start) {
            let slices = sidecar::libraries(file)?
                .into_iter()
                .map(|(name, build_id)| Slice { name, build_id });
            return Ok(Self {
                role: Role::Sidecar,
                slices: slices.collect(),
                ..list
            });
        }
        let role = symbol_list::role(&start).ok_or_else(|| {
            Problem::new("it is not a binary, a debug file, a copy of /proc/kallsyms or a perf map")
                .of_kind(Kind::Unknown)
                .remedy("Give the executable or library itself, or its debug file.")
        })?;
        symbol_list::refuse_hidden_addresses(&start, role)?;
        Ok(Self { role, ..list })
    }

    fn of_layout(layout: &Layout) -> Self {
        Self {
            role: layout.role,
            format: layout.format,
            build_id: layout.build_id.clone(),
            has_symtab: layout.has_symtab,
            has_exports: layout.has_exports,
            has_debug_info: layout.format == BinaryFormat::Pdb
                || layout.dwarf_section(".debug_info").is_some(),
            debug_link: layout.debug_name.clone().map(|name| DebugLink { name, crc: 0 }),
            ..Self::default()
        }
    }

    fn of_slices(slices: Vec<macho::Slice>) -> Self {
        let slice = |slice: &macho::Slice| Slice {
            name: slice.processor.into(),
            build_id: slice.layout.build_id.clone(),
        };
        Self {
            slices: slices.iter().filter(|_| slices.len() > 1).map(slice).collect(),
            ..Self::of_layout(&slices[0].layout)
        }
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
            return Err(not_linked());
        }
        let mut identity = Self {
            role: if elf.has_code() { Role::Code } else { Role::Debug },
            format: BinaryFormat::Elf,
            build_id: elf.build_id.clone(),
            slices: Vec::new(),
            has_exports: false,
            has_symtab: elf.section_of_type(elf::SHT_SYMTAB).is_some()
                || elf.section(".gnu_debugdata").is_some(),
            has_debug_info: elf.section(".debug_info").is_some(),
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
        if elf.segments.is_empty() && !identity.has_debug_info && elf.section(".debug_str").is_none() {
            return Err(damaged("it has neither segments nor debug info"));
        }
        Ok(identity)
    }

    /// The build ids of its slices, or else its own. One that has none gives the empty id.
    pub fn build_ids(&self) -> impl Iterator<Item = &str> {
        let of_slices = self.slices.iter().map(|slice| slice.build_id.as_str());
        of_slices.chain(self.slices.is_empty().then_some(self.build_id.as_str()))
    }

    /// Whether `id`, as a profile has it, is the build id of this file or of one of its slices.
    pub fn has_build_id(&self, id: &str) -> bool {
        self.build_ids().any(|own| is_same_id(id, own))
    }

    /// Its build ids, for a message.
    pub fn listed_ids(&self) -> String {
        self.build_ids().collect::<Vec<_>>().join(" or ")
    }

    /// Leaves a universal file only its slice for `processor`, or fails if it has none. Others stay as they are.
    pub fn choose_processor(&mut self, processor: &str) -> Result<()> {
        if self.format != BinaryFormat::MachO || self.slices.is_empty() {
            return Ok(());
        }
        let Some(slice) = self.slices.iter().find(|slice| slice.name == processor) else {
            return Err(Problem::new(format!(
                "it has no code for {processor}, only for {}",
                self.slice_names()
            )));
        };
        self.build_id = slice.build_id.clone();
        self.slices.clear();
        Ok(())
    }

    /// The names of its slices, for a message.
    pub fn slice_names(&self) -> String {
        self.slices
            .iter()
            .map(|slice| slice.name.as_str())
            .collect::<Vec<_>>()
            .join(" and ")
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

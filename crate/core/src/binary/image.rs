//! The headers of a binary or a debug file of any kind, behind the questions that all of them answer.

use std::ops::Range;

use super::elf::{self, Elf};
use super::layout::{Architecture, BinaryFormat, Layout, Segment};
use super::symbol::Symbol;
use super::{macho, pdb, pe, wasm};
use crate::base::file::File;
use crate::base::problem::{Kind, Problem, Result};
use crate::profile::VirtualAddress;

/// How much of a file tells its format.
pub const SIGNATURE_BYTES: u64 = 64;

/// The headers of one file. Its sections are read only when they are asked for.
pub enum Image {
    Elf(Elf),
    Other(Layout),
}

/// The format of a file that begins with `start`, if it is one with headers.
pub fn format_of(start: &[u8]) -> Option<BinaryFormat> {
    let formats = [
        (BinaryFormat::Elf, start.starts_with(elf::MAGIC)),
        (BinaryFormat::MachO, macho::detect(start)),
        (BinaryFormat::Pe, pe::detect(start)),
        (BinaryFormat::Pdb, start.starts_with(pdb::MAGIC)),
        (BinaryFormat::Wasm, start.starts_with(wasm::MAGIC)),
    ];
    formats
        .into_iter()
        .find_map(|(format, is_it)| is_it.then_some(format))
}

impl Image {
    /// Reads the headers of `file`. Of a universal file it takes the slice that has `build_id`.
    pub fn parse(file: &File, build_id: &str) -> Result<Self> {
        let layout = match format_of(&file.bytes(0, file.size().min(SIGNATURE_BYTES))?) {
            Some(BinaryFormat::Elf) => return Elf::parse(file).map(Self::Elf),
            Some(BinaryFormat::MachO) => macho::slice_with(file, build_id),
            Some(BinaryFormat::Pe) => pe::layout(file),
            Some(BinaryFormat::Pdb) => pdb::layout(file),
            Some(BinaryFormat::Wasm) => wasm::layout(file),
            Some(BinaryFormat::List) | None => Err(Problem::new("it is no binary").of_kind(Kind::Unknown)),
        };
        layout.map(Self::Other)
    }

    pub fn elf(&self) -> Option<&Elf> {
        match self {
            Self::Elf(elf) => Some(elf),
            Self::Other(_) => None,
        }
    }

    /// The bytes from which the offsets of its segments count.
    pub fn file(&self) -> &File {
        match self {
            Self::Elf(elf) => &elf.file,
            Self::Other(layout) => &layout.file,
        }
    }

    pub fn architecture(&self) -> Architecture {
        match self {
            Self::Elf(elf) => elf.architecture(),
            Self::Other(layout) => layout.architecture,
        }
    }

    pub fn segments(&self) -> &[Segment] {
        match self {
            Self::Elf(elf) => &elf.segments,
            Self::Other(layout) => &layout.segments,
        }
    }

    /// The address from which relative addresses count.
    pub fn base(&self) -> Option<VirtualAddress> {
        match self {
            Self::Elf(elf) => elf.segments.first().map(|segment| segment.address),
            Self::Other(layout) => Some(layout.base),
        }
    }

    /// Where the code lies, which a debug file says too.
    pub fn code_ranges(&self) -> Vec<Range<u64>> {
        match self {
            Self::Elf(elf) => elf.code_ranges(),
            Self::Other(layout) => layout.code.clone(),
        }
    }

    /// The address from which those in its DWARF count.
    pub fn dwarf_base(&self) -> u64 {
        match self {
            Self::Elf(_) => 0,
            Self::Other(layout) => layout.dwarf_base,
        }
    }

    pub fn dwarf_endian(&self) -> gimli::RunTimeEndian {
        self.elf().map_or(gimli::RunTimeEndian::Little, Elf::dwarf_endian)
    }

    pub fn has_dwarf(&self) -> bool {
        match self {
            Self::Elf(elf) => elf.section(".debug_info").is_some(),
            Self::Other(layout) => layout.dwarf_section(".debug_info").is_some(),
        }
    }

    /// The contents of the section of DWARF that ELF calls `name`; none if there is no such section.
    pub fn dwarf_section(&self, name: &str) -> Result<Vec<u8>> {
        match self {
            Self::Elf(elf) => elf.bytes_of(name),
            Self::Other(layout) => layout.read(layout.dwarf_section(name).unwrap_or_default()),
        }
    }
}

/// The functions that the file's own tables name. Where two overlap, the later is the better.
pub fn symbols(layout: &Layout) -> Result<Vec<Symbol>> {
    match layout.format {
        BinaryFormat::MachO => macho::symbols(layout),
        BinaryFormat::Pe => pe::symbols(layout),
        BinaryFormat::Wasm => wasm::symbols(layout),
        // A PDB's symbols come with its lines.
        BinaryFormat::Pdb | BinaryFormat::Elf | BinaryFormat::List => Ok(Vec::new()),
    }
}

//! The files over which one binary's DWARF is spread, and the sections that are read of each.

use std::sync::OnceLock;

use gimli::{DwarfPackageSections, DwarfSections, RunTimeEndian, SectionId};

use super::scope_reader::TOO_MANY_RANGES;
use crate::base::file::File;
use crate::base::limits;
use crate::base::problem::{Problem, Result};
use crate::binary::elf::Elf;

/// Bytes of a section, as gimli reads them in either byte order.
pub type Slice<'a> = gimli::EndianSlice<'a, RunTimeEndian>;

/// The sections that are read. Locations and macros, often a third of the bytes, are never inflated.
pub const NEEDED: [SectionId; 10] = [
    SectionId::DebugAbbrev,
    SectionId::DebugAddr,
    SectionId::DebugCuIndex,
    SectionId::DebugInfo,
    SectionId::DebugLine,
    SectionId::DebugLineStr,
    SectionId::DebugRanges,
    SectionId::DebugRngLists,
    SectionId::DebugStr,
    SectionId::DebugStrOffsets,
];

/// The file that an entry lies in.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Home {
    /// The binary or its debug file.
    Main,
    /// The file to which dwz moved what several binaries share.
    Shared,
    /// The `.dwo` or `.dwp` file of the skeleton unit with this index.
    Split(u32),
}

/// A `.dwo` or `.dwp` file, read when one of its units is first needed.
pub struct SplitFile {
    /// The file, of which nothing is read until `sections` is filled.
    pub(super) file: File,
    /// The sections once they have been asked for; `None` inside if they could not be read.
    pub(super) sections: OnceLock<Option<SplitSections>>,
}

/// The DWARF sections of a split file, inflated.
pub enum SplitSections {
    /// The sections of a `.dwo` file, which a compiler wrote.
    Object(DwarfSections<Vec<u8>>),
    /// The sections of a `.dwp` file, which holds many units and an index of them.
    Package(DwarfPackageSections<Vec<u8>>),
}

impl SplitFile {
    /// Wraps `file` without reading any of it.
    pub fn new(file: File) -> Self {
        Self {
            file,
            sections: OnceLock::new(),
        }
    }
}

impl SplitSections {
    /// Reads the sections of `elf`, which is a package if it has an index of units.
    pub fn load(elf: &Elf) -> Result<Self> {
        let section = |id: SectionId| match id.dwo_name().filter(|_| NEEDED.contains(&id)) {
            Some(name) => elf.bytes_of(name),
            None => Ok(Vec::new()),
        };
        if elf.section(SectionId::DebugCuIndex.name()).is_none() {
            return DwarfSections::load(section).map(Self::Object);
        }
        let mut failure = None;
        let package = DwarfPackageSections::load(|id| {
            // gimli cuts each unit's part out of these too, and so wants them whole.
            let is_cut = matches!(
                id,
                SectionId::DebugLoc
                    | SectionId::DebugLocLists
                    | SectionId::DebugMacinfo
                    | SectionId::DebugMacro
            );
            let bytes = if is_cut {
                elf.bytes_of(id.dwo_name().unwrap_or_default())
            } else {
                section(id)
            };
            gimli::Result::Ok(
                bytes
                    .map_err(|problem| failure = Some(problem))
                    .unwrap_or_default(),
            )
        });
        failure.map_or_else(|| package.map(Self::Package).map_err(damaged_dwarf), Err)
    }
}

/// The ids of the units in a `.dwo` or `.dwp` file.
pub fn dwo_ids(elf: &Elf) -> Result<Vec<u64>> {
    let index = elf.bytes_of(SectionId::DebugCuIndex.name())?;
    let endian = elf.dwarf_endian();
    let ids = if index.is_empty() {
        let sections = DwarfSections::load(|id| {
            elf.bytes_of(id.dwo_name().filter(|_| NEEDED.contains(&id)).unwrap_or("-"))
        })?;
        ids_of_units(sections.borrow(|bytes| Slice::new(bytes, endian)))
    } else {
        ids_in_index(Slice::new(&index, endian))
    };
    ids.map_err(damaged_dwarf)
}

fn ids_of_units(mut dwarf: gimli::Dwarf<Slice>) -> gimli::Result<Vec<u64>> {
    dwarf.file_type = gimli::DwarfFileType::Dwo;
    let mut headers = dwarf.units();
    let mut ids = Vec::new();
    while let Some(header) = headers.next()? {
        if !matches!(header.type_(), gimli::UnitType::SplitType { .. }) {
            ids.extend(dwarf.unit(header)?.dwo_id.map(|id| id.0));
        }
    }
    Ok(ids)
}

/// The index is a header of 16 bytes and then a hash table of ids, with 0 in unused slots.
fn ids_in_index(mut index: Slice) -> gimli::Result<Vec<u64>> {
    use gimli::Reader;
    let slots = gimli::DebugCuIndex::from(index).index()?.slot_count();
    index.skip(16)?;
    (0..slots)
        .map(|_| index.read_u64())
        .filter(|id| *id != Ok(0))
        .collect()
}

/// The problem for an error of gimli's. It omits the values that gimli appends, so that one fault repeated
/// in every unit is one notice.
pub fn damaged_dwarf(error: gimli::Error) -> Problem {
    if error == TOO_MANY_RANGES {
        return limits::shared_too_often("ranges");
    }
    let text = error.to_string();
    let cause = text.split([':', '(']).next().unwrap_or_default().trim();
    Problem::new(format!("the binary is damaged (in its DWARF: {cause})")).remedy("Copy or build it again.")
}

//! The files over which one binary's DWARF is spread, and the way to a unit in any of them.

use std::sync::{Arc, OnceLock, PoisonError};

use gimli::{DebugInfoOffset, DwarfPackageSections, DwarfSections, RunTimeEndian, SectionId};

use super::{Dwarf, Unit, damaged_dwarf};
use crate::base::file::File;
use crate::base::problem::Result;
use crate::binary::Losses;
use crate::binary::elf::Elf;

pub type Slice<'a> = gimli::EndianSlice<'a, RunTimeEndian>;

/// Locations and macros, often a third of the bytes, are never inflated.
const NEEDED: [SectionId; 10] = [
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
    Main,
    Shared,
    /// That of the skeleton unit with this index.
    Split(u32),
}

pub struct Sections {
    bytes: DwarfSections<Vec<u8>>,
    endian: RunTimeEndian,
    /// By offset.
    pub(super) units: Vec<Unit>,
    /// Of the sections that hold entries and ranges.
    pub size: usize,
}

impl Sections {
    pub fn load(elf: &Elf, losses: &Losses) -> Result<Self> {
        let mut size = 0;
        let bytes = DwarfSections::load(|id| {
            let bytes = if NEEDED.contains(&id) { elf.bytes_of(id.name())? } else { Vec::new() };
            size += bytes.len();
            Result::Ok(bytes)
        })?;
        let (endian, mut units) = (elf.dwarf_endian(), Vec::new());
        let mut headers = bytes.borrow(|bytes| Slice::new(bytes, endian)).units();
        let what = "some lines and inlined functions";
        while let Some(Some(header)) = losses.unless(elf, what, headers.next().map_err(damaged_dwarf)) {
            units.push(Unit { offset: header.offset().0, ..Unit::default() });
        }
        Ok(Self { bytes, endian, units, size })
    }
}

/// A `.dwo` or `.dwp` file, read when one of its units is first needed.
pub struct SplitFile {
    file: File,
    sections: OnceLock<Option<SplitSections>>,
}

enum SplitSections {
    Object(DwarfSections<Vec<u8>>),
    Package(DwarfPackageSections<Vec<u8>>),
}

impl SplitFile {
    pub fn new(file: File) -> Self {
        Self { file, sections: OnceLock::new() }
    }
}

impl SplitSections {
    fn load(elf: &Elf) -> Result<Self> {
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
            let bytes = if is_cut { elf.bytes_of(id.dwo_name().unwrap_or_default()) } else { section(id) };
            gimli::Result::Ok(bytes.map_err(|problem| failure = Some(problem)).unwrap_or_default())
        });
        failure.map_or_else(|| package.map(Self::Package).map_err(damaged_dwarf), Err)
    }
}

/// The ids of the units in a `.dwo` or `.dwp` file.
pub fn dwo_ids(elf: &Elf) -> Result<Vec<u64>> {
    let (index, endian) = (elf.bytes_of(SectionId::DebugCuIndex.name())?, elf.dwarf_endian());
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
    let (mut headers, mut ids) = (dwarf.units(), Vec::new());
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
    (0..slots).map(|_| index.read_u64()).filter(|id| *id != Ok(0)).collect()
}

/// What a unit's first entry says about reading the others.
#[derive(Clone)]
pub struct Root {
    abbreviations: Arc<gimli::Abbreviations>,
    low_pc: u64,
    str_offsets_base: gimli::DebugStrOffsetsBase,
    addr_base: gimli::DebugAddrBase,
    rnglists_base: gimli::DebugRngListsBase,
}

/// A unit that is ready to be read.
pub struct Opened<'a> {
    pub home: Home,
    dwarf: gimli::Dwarf<Slice<'a>>,
    unit: gimli::Unit<Slice<'a>>,
    /// The unit whose line table numbers its files: itself, or its skeleton.
    pub(super) files: &'a Unit,
}

impl<'a> Opened<'a> {
    pub fn unit(&self) -> gimli::UnitRef<'_, Slice<'a>> {
        self.unit.unit_ref(&self.dwarf)
    }
}

impl Dwarf {
    /// The sections of the file that has the line tables of `home`.
    fn sections(&self, home: Home) -> &Sections {
        self.shared.as_ref().filter(|_| home == Home::Shared).unwrap_or(&self.main)
    }

    pub(super) fn borrow(&self, home: Home) -> gimli::Dwarf<Slice<'_>> {
        let sections = self.sections(home);
        let shared = self.shared.as_ref().filter(|_| home != Home::Shared).map(|shared| &shared.bytes);
        sections.bytes.borrow_with_sup(shared, |bytes| Slice::new(bytes, sections.endian))
    }

    /// The unit of `home` in which `offset` lies; `None` if that file was not given.
    pub(super) fn open(&self, home: Home, offset: usize) -> gimli::Result<Option<Opened<'_>>> {
        if let Home::Split(skeleton) = home {
            return self.open_split(skeleton, Some(offset));
        }
        if home == Home::Shared && self.shared.is_none() {
            return Ok(None);
        }
        let (units, dwarf) = (&self.sections(home).units, self.borrow(home));
        let before = &units[..units.partition_point(|unit| unit.offset <= offset)];
        let files = before.last().ok_or(gimli::Error::NoEntryAtGivenOffset(offset as u64))?;
        let unit = self.unit(home, &dwarf, dwarf.unit_header(DebugInfoOffset(files.offset))?)?;
        Ok(Some(Opened { home, dwarf, unit, files }))
    }

    /// The split unit of a skeleton, or else the one in its file in which `offset` lies.
    pub(super) fn open_split(
        &self,
        skeleton: u32,
        offset: Option<usize>,
    ) -> gimli::Result<Option<Opened<'_>>> {
        let (home, files) = (Home::Split(skeleton), &self.main.units[skeleton as usize]);
        let (Some(id), Some(parent)) = (files.dwo_id, self.open(Home::Main, files.offset)?) else {
            return Ok(None);
        };
        let Some(dwarf) = self.borrow_split(id, &parent.dwarf)? else { return Ok(None) };
        let mut headers = dwarf.units();
        while let Some(header) = headers.next()? {
            let is_wanted = match offset {
                Some(offset) => DebugInfoOffset(offset).to_unit_offset(&header).is_some(),
                None => match header.type_() {
                    gimli::UnitType::SplitCompilation(own) => own.0 == id,
                    gimli::UnitType::Compilation => dwarf.unit(header)?.dwo_id == Some(gimli::DwoId(id)),
                    _ => false,
                },
            };
            if is_wanted {
                let mut unit = self.unit(home, &dwarf, header)?;
                unit.copy_relocated_attributes(&parent.unit);
                return Ok(Some(Opened { home, dwarf, unit, files }));
            }
        }
        Err(gimli::Error::MissingSplitUnit)
    }

    fn borrow_split<'a>(
        &'a self,
        id: u64,
        parent: &gimli::Dwarf<Slice<'a>>,
    ) -> gimli::Result<Option<gimli::Dwarf<Slice<'a>>>> {
        let Some(split) = self.split_files.get(&id) else { return Ok(None) };
        let sections = split.sections.get_or_init(|| {
            let sections = Elf::parse(&split.file).and_then(|elf| SplitSections::load(&elf));
            sections.map_err(|cause| self.losses.add(&split.file.path, "its inlined functions", cause)).ok()
        });
        let slice = |bytes: &'a Vec<u8>| Slice::new(bytes, self.main.endian);
        match sections {
            Some(SplitSections::Object(sections)) => {
                let mut dwarf = sections.borrow(slice);
                dwarf.make_dwo(parent);
                Ok(Some(dwarf))
            }
            Some(SplitSections::Package(sections)) => {
                sections.borrow(slice, Slice::new(&[], self.main.endian))?.find_cu(gimli::DwoId(id), parent)
            }
            None => Ok(None),
        }
    }

    /// gimli would parse the abbreviations and the line table's header every time.
    fn unit<'a>(
        &self,
        home: Home,
        dwarf: &gimli::Dwarf<Slice<'a>>,
        header: gimli::UnitHeader<Slice<'a>>,
    ) -> gimli::Result<gimli::Unit<Slice<'a>>> {
        let root = cached(&self.roots, (home, header.offset().0), || {
            let key = (home, header.debug_abbrev_offset().0);
            let abbreviations = cached(&self.abbreviations, key, || dwarf.abbreviations(&header))?;
            let gimli::Unit { abbreviations, low_pc, str_offsets_base, addr_base, rnglists_base, .. } =
                gimli::Unit::new_with_abbreviations(dwarf, header, abbreviations)?;
            Ok(Root { abbreviations, low_pc, str_offsets_base, addr_base, rnglists_base })
        })?;
        let Root { abbreviations, low_pc, str_offsets_base, addr_base, rnglists_base } = root;
        Ok(gimli::Unit {
            header,
            abbreviations,
            low_pc,
            str_offsets_base,
            addr_base,
            rnglists_base,
            loclists_base: gimli::DebugLocListsBase(0),
            name: None,
            comp_dir: None,
            line_program: None,
            dwo_id: None,
        })
    }
}

fn cached<T: Clone>(
    cache: &std::sync::Mutex<hashbrown::HashMap<(Home, usize), T>>,
    key: (Home, usize),
    make: impl FnOnce() -> gimli::Result<T>,
) -> gimli::Result<T> {
    let lock = || cache.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(known) = lock().get(&key) {
        return Ok(known.clone());
    }
    let made = make()?;
    Ok(lock().entry(key).or_insert(made).clone())
}

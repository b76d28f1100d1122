//! The units of a binary's DWARF, and the way to one in whichever file holds it.

use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use gimli::{AttributeValue, DebugInfoOffset, DwarfSections, RunTimeEndian, UnitOffset};
use hashbrown::HashMap;

use super::lines::{FileNumber, Lines, ListedFile, parse_files, parse_lines};
use super::scopes::Scopes;
use super::sections::{Home, NEEDED, Slice, SplitFile, SplitSections, damaged_dwarf};
use super::subprogram::Entry;
use crate::base::interval_map::IntervalMap;
use crate::base::problem::Result;
use crate::binary::elf::Elf;
use crate::binary::image::Image;
use crate::binary::losses::Losses;
use crate::binary::symbol::Name;

/// The DWARF of one binary, over all its files, with whatever has been parsed of it so far.
pub struct Dwarf {
    /// The path of the file that holds `main`, for notices.
    pub(super) path: String,
    /// The sections of the binary or of its debug file.
    pub(super) main: Sections,
    /// The sections that dwz moved out, if that file was given.
    pub(super) shared: Option<Sections>,
    /// The address in the binary from which those in the DWARF count.
    pub(super) base: u64,
    /// The `.dwo` and `.dwp` files that were given, under the ids of their units.
    pub(super) split_files: HashMap<u64, Arc<SplitFile>>,
    /// The addresses that hold code. Linkers leave the DWARF of discarded functions at address 0, which is
    /// outside these.
    pub(super) code: IntervalMap<()>,
    /// The index in `main.units` of the unit that covers each address.
    pub(super) units: IntervalMap<u32>,
    /// The paths of `.dwo` files that units name and that were not given.
    pub missing_split_files: Vec<String>,
    /// The first entries of the units that have been opened, by file and offset.
    pub(super) roots: Mutex<HashMap<(Home, usize), Root>>,
    /// The tables of abbreviations that have been parsed, by file and offset. Units may share one.
    pub(super) abbreviations: Mutex<HashMap<(Home, usize), Arc<gimli::Abbreviations>>>,
    /// Every unit describes its inlined functions anew; sharing their names demangles each once.
    pub(super) names: Mutex<hashbrown::HashTable<Arc<Name>>>,
    /// The hasher for the keys of `names`.
    pub(super) hasher: hashbrown::DefaultHashBuilder,
    /// Where damage that is met later is reported.
    pub(super) losses: Arc<Losses>,
}

/// A unit of `.debug_info`, whose tables are each parsed on first use.
#[derive(Default)]
pub(super) struct Unit {
    /// The offset of the unit's header in `.debug_info`.
    pub(super) offset: usize,
    /// The id of the split unit, if this one is a skeleton.
    pub(super) dwo_id: Option<u64>,
    files: OnceLock<Vec<ListedFile>>,
    lines: OnceLock<Lines>,
    /// The unit's functions and inlined calls, once they have been asked for.
    pub(super) scopes: OnceLock<Scopes>,
}

/// The inflated DWARF sections of one file, and the units in them.
pub struct Sections {
    bytes: DwarfSections<Vec<u8>>,
    endian: RunTimeEndian,
    /// The units of the file, in rising order of offset.
    pub(super) units: Vec<Unit>,
    /// The bytes of all the sections that were read, which bounds how many ranges they can hold.
    pub size: usize,
}

impl Sections {
    /// Reads the sections of `image` and lists its units. A damaged header ends the list, and is reported to
    /// `losses`.
    pub fn load(image: &Image, losses: &Losses) -> Result<Self> {
        let mut size = 0;
        let bytes = DwarfSections::load(|id| {
            let bytes = if NEEDED.contains(&id) {
                image.dwarf_section(id.name())?
            } else {
                Vec::new()
            };
            size += bytes.len();
            Result::Ok(bytes)
        })?;
        let endian = image.dwarf_endian();
        let mut units = Vec::new();
        let mut headers = bytes.borrow(|bytes| Slice::new(bytes, endian)).units();
        let what = "some lines and inlined functions";
        while let Some(Some(header)) =
            losses.unless(image.file(), what, headers.next().map_err(damaged_dwarf))
        {
            units.push(Unit {
                offset: header.offset().0,
                ..Unit::default()
            });
        }
        Ok(Self {
            bytes,
            endian,
            units,
            size,
        })
    }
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
    /// The file that the unit lies in.
    pub home: Home,
    dwarf: gimli::Dwarf<Slice<'a>>,
    unit: gimli::Unit<Slice<'a>>,
    /// The unit whose line table numbers its files: itself, or its skeleton.
    pub(super) files: &'a Unit,
}

impl<'a> Opened<'a> {
    /// The unit together with its sections, as gimli's readers take it.
    pub fn unit(&self) -> gimli::UnitRef<'_, Slice<'a>> {
        self.unit.unit_ref(&self.dwarf)
    }

    /// The entry at `offset` from the start of this unit.
    pub fn entry_at(&self, offset: UnitOffset) -> Entry {
        Entry {
            home: self.home,
            offset: self.unit().header.offset().0.saturating_add(offset.0),
        }
    }

    /// The entry that an attribute of this unit points to; `None` if the value is no reference that can be
    /// followed.
    pub fn entry_referred_to(&self, reference: AttributeValue<Slice>) -> Option<Entry> {
        match reference {
            AttributeValue::UnitRef(offset) => Some(self.entry_at(offset)),
            AttributeValue::DebugInfoRef(offset) => Some(Entry {
                home: self.home,
                offset: offset.0,
            }),
            AttributeValue::DebugInfoRefSup(offset) => Some(Entry {
                home: Home::Shared,
                offset: offset.0,
            }),
            _ => None,
        }
    }
}

impl Dwarf {
    /// The sections of the file that has the line tables of `home`.
    fn sections(&self, home: Home) -> &Sections {
        self.shared
            .as_ref()
            .filter(|_| home == Home::Shared)
            .unwrap_or(&self.main)
    }

    /// gimli's view of the file that has the line tables of `home`.
    pub(super) fn borrow(&self, home: Home) -> gimli::Dwarf<Slice<'_>> {
        let sections = self.sections(home);
        let shared = self
            .shared
            .as_ref()
            .filter(|_| home != Home::Shared)
            .map(|shared| &shared.bytes);
        sections
            .bytes
            .borrow_with_sup(shared, |bytes| Slice::new(bytes, sections.endian))
    }

    /// The unit of `home` in which `offset` lies; `None` if that file was not given.
    pub(super) fn open(&self, home: Home, offset: usize) -> gimli::Result<Option<Opened<'_>>> {
        if let Home::Split(skeleton) = home {
            return self.open_split(skeleton, Some(offset));
        }
        if home == Home::Shared && self.shared.is_none() {
            return Ok(None);
        }
        let units = &self.sections(home).units;
        let dwarf = self.borrow(home);
        let before = &units[..units.partition_point(|unit| unit.offset <= offset)];
        let files = before
            .last()
            .ok_or(gimli::Error::NoEntryAtGivenOffset(offset as u64))?;
        let unit = self.unit(home, &dwarf, dwarf.unit_header(DebugInfoOffset(files.offset))?)?;
        Ok(Some(Opened {
            home,
            dwarf,
            unit,
            files,
        }))
    }

    /// The split unit of a skeleton, or else the one in its file in which `offset` lies.
    pub(super) fn open_split(
        &self,
        skeleton: u32,
        offset: Option<usize>,
    ) -> gimli::Result<Option<Opened<'_>>> {
        let home = Home::Split(skeleton);
        let files = &self.main.units[skeleton as usize];
        let (Some(id), Some(parent)) = (files.dwo_id, self.open(Home::Main, files.offset)?) else {
            return Ok(None);
        };
        let Some(dwarf) = self.borrow_split(id, &parent.dwarf)? else {
            return Ok(None);
        };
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
                return Ok(Some(Opened {
                    home,
                    dwarf,
                    unit,
                    files,
                }));
            }
        }
        Err(gimli::Error::MissingSplitUnit)
    }

    fn borrow_split<'a>(
        &'a self,
        id: u64,
        parent: &gimli::Dwarf<Slice<'a>>,
    ) -> gimli::Result<Option<gimli::Dwarf<Slice<'a>>>> {
        let Some(split) = self.split_files.get(&id) else {
            return Ok(None);
        };
        let sections = split.sections.get_or_init(|| {
            let sections = Elf::parse(&split.file).and_then(|elf| SplitSections::load(&elf));
            sections
                .map_err(|cause| self.losses.add(&split.file.path, "its inlined functions", cause))
                .ok()
        });
        let slice = |bytes: &'a Vec<u8>| Slice::new(bytes, self.main.endian);
        match sections {
            Some(SplitSections::Object(sections)) => {
                let mut dwarf = sections.borrow(slice);
                dwarf.make_dwo(parent);
                Ok(Some(dwarf))
            }
            Some(SplitSections::Package(sections)) => sections
                .borrow(slice, Slice::new(&[], self.main.endian))?
                .find_cu(gimli::DwoId(id), parent),
            None => Ok(None),
        }
    }

    /// Makes a unit from cached parts. gimli would parse the abbreviations and the line table's header
    /// every time.
    fn unit<'a>(
        &self,
        home: Home,
        dwarf: &gimli::Dwarf<Slice<'a>>,
        header: gimli::UnitHeader<Slice<'a>>,
    ) -> gimli::Result<gimli::Unit<Slice<'a>>> {
        let root = cached(&self.roots, (home, header.offset().0), || {
            let key = (home, header.debug_abbrev_offset().0);
            let abbreviations = cached(&self.abbreviations, key, || dwarf.abbreviations(&header))?;
            let gimli::Unit {
                abbreviations,
                low_pc,
                str_offsets_base,
                addr_base,
                rnglists_base,
                ..
            } = gimli::Unit::new_with_abbreviations(dwarf, header, abbreviations)?;
            Ok(Root {
                abbreviations,
                low_pc,
                str_offsets_base,
                addr_base,
                rnglists_base,
            })
        })?;
        let Root {
            abbreviations,
            low_pc,
            str_offsets_base,
            addr_base,
            rnglists_base,
        } = root;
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
    cache: &Mutex<HashMap<(Home, usize), T>>,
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

impl Dwarf {
    /// The line table of a unit of the main file, parsed on first use. A damaged one is empty.
    pub(super) fn lines<'a>(&'a self, unit: &'a Unit) -> &'a Lines {
        unit.lines.get_or_init(|| {
            let parsed = self.with_line_program(Home::Main, unit);
            self.or_report(parsed.and_then(|parsed| parse_lines(parsed, &self.code)))
        })
    }

    /// The path of the file that `unit` lists under `number`; empty if it has no such file.
    pub(super) fn file<'a>(&'a self, home: Home, unit: &'a Unit, number: Option<FileNumber>) -> &'a str {
        self.listed_file(home, unit, number).map_or("", |file| &file.path)
    }

    /// The file that `unit` lists under `number`. The list is parsed on first use.
    pub(super) fn listed_file<'a>(
        &'a self,
        home: Home,
        unit: &'a Unit,
        number: Option<FileNumber>,
    ) -> Option<&'a ListedFile> {
        let index = number?.index();
        let files = unit.files.get_or_init(|| {
            let parsed = self.with_line_program(home, unit);
            self.or_report(parsed.map(|parsed| parse_files(&self.borrow(home), &parsed)))
        });
        files.get(index)
    }

    fn with_line_program(&self, home: Home, unit: &Unit) -> gimli::Result<gimli::Unit<Slice<'_>>> {
        let dwarf = self.borrow(home);
        dwarf.unit(dwarf.unit_header(gimli::DebugInfoOffset(unit.offset))?)
    }

    /// The value of `result`, or else a default and a notice, so that damage in one unit spares the others.
    pub(super) fn or_report<T: Default>(&self, result: gimli::Result<T>) -> T {
        result.unwrap_or_else(|error| {
            self.losses.add(
                &self.path,
                "some lines and inlined functions",
                damaged_dwarf(error),
            );
            T::default()
        })
    }
}

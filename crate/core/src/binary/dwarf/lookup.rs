//! Indexes the units by address, and answers what lies at an address.

use std::ops::Range;
use std::sync::{Arc, Mutex};

use hashbrown::HashMap;

use super::lines;
use super::scope_reader::Extent;
use super::sections::{Home, SplitFile};
use super::subprogram::Subprogram;
use super::units::{Dwarf, Sections};
use crate::base::interval_map::IntervalMap;
use crate::base::problem::Result;
use crate::binary::image::Image;
use crate::binary::losses::Losses;
use crate::profile::VirtualAddress;

/// One function at an address, and the place in it.
#[derive(Clone, Copy, Debug, Default)]
pub struct DebugFrame<'a> {
    /// The function, or `None` where only a line table covers the address.
    pub function: Option<&'a Subprogram>,
    /// The path of the source file; empty where none is known.
    pub file: &'a str,
    /// The checksum of `file` as it was compiled, where DWARF has one.
    pub file_md5: Option<&'a [u8; 16]>,
    /// The line, counted from 1, or 0 where none is known.
    pub line: u32,
    /// The number that tells apart the blocks of code on one line; 0 if there is none.
    pub discriminator: u32,
}

/// What a skeleton unit says of the split unit that holds its entries.
struct Skeleton {
    id: u64,
    /// The path of the `.dwo` file, as the compiler recorded it.
    path: String,
}

/// A parsed table of abbreviations, kept because neighbouring units often share one.
struct AbbreviationTable {
    offset: usize,
    parsed: Arc<gimli::Abbreviations>,
}

impl Dwarf {
    /// Reads the DWARF sections of `image` and of dwz's `shared` file, and indexes the units by address.
    /// `split_files` are keyed by unit id.
    pub fn load(
        image: &Image,
        shared: Option<&Image>,
        split_files: HashMap<u64, Arc<SplitFile>>,
        losses: Arc<Losses>,
    ) -> Result<Self> {
        let base = image.dwarf_base();
        let in_dwarf = |range: Range<u64>| {
            (
                range.start.saturating_sub(base)..range.end.saturating_sub(base),
                (),
            )
        };
        let code: Vec<_> = image.code_ranges().into_iter().map(in_dwarf).collect();
        let mut dwarf = Self {
            path: image.file().path.clone(),
            base,
            main: Sections::load(image, &losses)?,
            shared: shared
                .and_then(|image| losses.unless(image.file(), "its DWARF", Sections::load(image, &losses))),
            split_files,
            code: IntervalMap::new(&code),
            units: IntervalMap::default(),
            missing_split_files: Vec::new(),
            roots: Mutex::default(),
            abbreviations: Mutex::default(),
            names: Mutex::default(),
            hasher: hashbrown::DefaultHashBuilder::default(),
            losses,
        };
        dwarf.index_units();
        Ok(dwarf)
    }

    /// Notes which unit covers which addresses. It goes by the units' own ranges, since clang writes no
    /// `.debug_aranges`.
    fn index_units(&mut self) {
        let mut ranges = Vec::new();
        let mut last_abbreviations = None;
        // Of a function that several units define, the linker kept the first.
        for index in (0..self.main.units.len()).rev() {
            let split = self.index_unit(index, &mut last_abbreviations, &mut ranges);
            if let Some(Skeleton { id, path }) = self.or_report(split) {
                self.main.units[index].dwo_id = Some(id);
                if !self.split_files.contains_key(&id) {
                    self.missing_split_files.push(path);
                }
            }
        }
        self.missing_split_files.reverse();
        self.units = IntervalMap::new(&ranges);
    }

    /// Adds a unit's ranges; gives its id and the path of its `.dwo` file, if it is a skeleton.
    fn index_unit(
        &self,
        index: usize,
        last_abbreviations: &mut Option<AbbreviationTable>,
        ranges: &mut Vec<(Range<u64>, u32)>,
    ) -> gimli::Result<Option<Skeleton>> {
        let dwarf = self.borrow(Home::Main);
        let unit = &self.main.units[index];
        let header = dwarf.unit_header(gimli::DebugInfoOffset(unit.offset))?;
        let abbreviations = match last_abbreviations.take() {
            Some(last) if last.offset == header.debug_abbrev_offset().0 => last,
            _ => AbbreviationTable {
                offset: header.debug_abbrev_offset().0,
                parsed: dwarf.abbreviations(&header)?,
            },
        };
        let abbreviations = last_abbreviations.insert(abbreviations).parsed.clone();
        let root = header.entry(&abbreviations, header.root_offset())?;
        if !matches!(
            root.tag(),
            gimli::DW_TAG_compile_unit | gimli::DW_TAG_skeleton_unit
        ) {
            return Ok(None);
        }
        let parsed = gimli::Unit::new_with_abbreviations(&dwarf, header, abbreviations)?;
        let mut extent = Extent::default();
        for attribute in root.attrs() {
            extent.take(attribute);
        }
        // DWARF 2 has one range for a unit, which leaves out its cold and start-up code.
        if extent.is_given() && header.version() > 2 {
            self.add_ranges(parsed.unit_ref(&dwarf), &extent, index as u32, ranges)?;
        } else {
            ranges.extend(self.lines(unit).ranges().map(|range| (range, index as u32)));
        }
        let Some(id) = parsed.dwo_id else { return Ok(None) };
        let name = parsed
            .dwo_name()?
            .map(|name| dwarf.attr_string(&parsed, name))
            .transpose()?;
        Ok(Some(Skeleton {
            id: id.0,
            path: lines::join([parsed.comp_dir, name]),
        }))
    }

    /// The functions at `address`, innermost first; none if no unit covers it.
    pub fn frames(&self, address: VirtualAddress) -> Vec<DebugFrame<'_>> {
        let address = address.0.wrapping_sub(self.base);
        let Some(index) = self.units.at(address) else {
            return Vec::new();
        };
        let unit = &self.main.units[index as usize];
        let scopes = self.scopes(index);
        let row = self.lines(unit).at(address);
        let mut frames = Vec::new();
        let mut place = row.unwrap_or_default();
        let frame = |function, place: lines::Place| {
            let file = self.listed_file(Home::Main, unit, place.file);
            DebugFrame {
                function,
                file: file.map_or("", |file| &file.path),
                file_md5: file.and_then(|file| file.md5.as_ref()),
                line: place.line,
                discriminator: place.discriminator,
            }
        };
        for scope in scopes.around(address) {
            frames.push(frame(Some(self.subprogram(scopes, scope)), place));
            place = scope.call;
        }
        if frames.is_empty() && row.is_some() {
            frames.push(frame(None, place));
        }
        frames
    }

    /// The function that is not inlined at `address`.
    pub fn outermost(&self, address: VirtualAddress) -> Option<&Subprogram> {
        let address = address.0.wrapping_sub(self.base);
        let scopes = self.scopes(self.units.at(address)?);
        scopes
            .around(address)
            .last()
            .map(|scope| self.subprogram(scopes, scope))
    }

    /// Every function that has code of its own, with its ranges. This parses all units.
    pub fn subprograms(&self) -> Vec<(&Subprogram, Vec<Range<u64>>)> {
        let units = (0..self.main.units.len() as u32).map(|index| self.scopes(index));
        let outermost = units.flat_map(|scopes| scopes.outermost().map(move |found| (scopes, found)));
        outermost
            .map(|(scopes, (scope, ranges))| (self.subprogram(scopes, scope), ranges))
            .collect()
    }
}

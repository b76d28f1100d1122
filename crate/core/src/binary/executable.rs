//! An executable or library, opened together with its debug files.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use super::debug_info::DebugInfo;
use super::dwarf::{DebugFrame, Dwarf, SplitFile, Subprogram};
use super::elf::{Elf, Section};
use super::identity::Identity;
use super::image::{self, Image};
use super::layout::{Architecture, BinaryFormat, Segment};
use super::losses::Losses;
use super::pdb::Pdb;
use super::role::Role;
use super::symbol::Symbol;
use super::symbols::{self, SymbolTable};
use super::{sidecar, symbol_list, wasm};
use crate::base::file::File;
use crate::base::limits;
use crate::base::problem::{Problem, Result};
use crate::profile::{Address, FileOffset, Module, VirtualAddress};

/// How readers and writers reach the binaries that were given.
pub trait Binaries {
    /// The binary that serves `module` for the profile at `profile_path`.
    fn serving(&self, module: &Module, profile_path: &str) -> Option<Arc<Binary>>;
}

/// The debug files that belong to a binary.
#[derive(Default)]
pub struct Companions<'a> {
    /// The build id of the slice to take, from the binary and its debug file, where they have several.
    pub slice: &'a str,
    /// The file that holds the symbols and DWARF that were stripped from the binary.
    pub debug: Option<&'a File>,
    /// The file to which dwz moved the DWARF that several binaries share.
    pub shared: Option<&'a File>,
    /// `.dwo` and `.dwp` files that may be its own, each with the ids of its units.
    pub split: Vec<(&'a File, &'a [u64])>,
}

/// An executable or library together with its debug files, or a list of symbols.
///
/// Only headers are read at first. A part that proves damaged later answers as if it were absent, and
/// [`Self::losses`] says so.
pub struct Binary {
    file: File,
    /// What the headers of `file` say of it.
    pub(super) identity: Identity,
    /// The headers of `file`, or `None` if it is a list of symbols.
    pub(super) image: Option<Image>,
    /// The build id of the slice that was taken.
    slice: String,
    debug: Option<Image>,
    shared: Option<Image>,
    split_files: hashbrown::HashMap<u64, Arc<SplitFile>>,
    symbols: OnceLock<SymbolTable>,
    debug_info: OnceLock<Option<DebugInfo>>,
    /// The bytes of each segment, read on first use.
    code: Vec<OnceLock<Vec<u8>>>,
    losses: Arc<Losses>,
}

impl Binary {
    /// Opens `file`, whose identity is `identity`. A companion that cannot be read is a loss and not an
    /// error.
    pub fn open(file: &File, identity: &Identity, companions: &Companions) -> Result<Self> {
        let image = (identity.format != BinaryFormat::List)
            .then(|| Image::parse(file, companions.slice))
            .transpose()
            .map_err(|cause| cause.in_file(&file.path))?;
        let losses = Arc::<Losses>::default();
        let parse = |file: &File| {
            Image::parse(file, companions.slice)
                .map_err(|cause| losses.add(&file.path, "its debug info", cause))
                .ok()
        };
        let mut split_files = hashbrown::HashMap::new();
        for &(file, ids) in &companions.split {
            let split = Arc::new(SplitFile::new(file.clone()));
            split_files.extend(ids.iter().map(|&id| (id, split.clone())));
        }
        Ok(Self {
            file: file.clone(),
            identity: identity.clone(),
            code: image
                .iter()
                .flat_map(Image::segments)
                .map(|_| OnceLock::new())
                .collect(),
            image,
            slice: companions.slice.into(),
            debug: companions.debug.and_then(parse),
            shared: companions.shared.and_then(parse),
            split_files,
            symbols: OnceLock::new(),
            debug_info: OnceLock::new(),
            losses,
        })
    }

    /// The path by which the user knows the binary itself.
    pub fn path(&self) -> &str {
        &self.file.path
    }

    /// What the binary's own headers say of it, whatever its companions add.
    pub fn identity(&self) -> &Identity {
        &self.identity
    }

    /// The processor that the binary's code is for.
    pub fn architecture(&self) -> Architecture {
        self.image
            .as_ref()
            .map_or(Architecture::Other, Image::architecture)
    }

    /// The segments that the loader maps. An ELF debug file has none, since its offsets are not the binary's.
    pub fn segments(&self) -> &[Segment] {
        let has_offsets = self.identity.role == Role::Code || self.identity.format == BinaryFormat::MachO;
        self.image
            .as_ref()
            .filter(|_| has_offsets)
            .map_or(&[], Image::segments)
    }

    /// The address from which relative addresses count, if that is known.
    pub fn base(&self) -> Option<VirtualAddress> {
        match self.identity.role {
            Role::Sidecar => Some(VirtualAddress(0)),
            Role::KernelSymbols => {
                // The list is in the order of addresses, and this is among the first.
                let text = self
                    .symbols()
                    .iter()
                    .take(100)
                    .find(|symbol| symbol.name.raw() == "_text");
                text.map(|symbol| symbol.address)
            }
            _ => self.image.as_ref()?.base(),
        }
    }

    /// The number in the name of a frame that has no symbol: in ELF its offset, and else its distance from the base.
    pub fn number_of(&self, address: VirtualAddress) -> u64 {
        let number = match &self.image {
            Some(Image::Other(layout)) => address.0.checked_sub(layout.base.0),
            _ => self.offset_of(address).map(|offset| offset.0),
        };
        number.unwrap_or(address.0)
    }

    /// The address of the code at an offset in the file, or `None` outside the executable segments.
    pub fn address_of(&self, FileOffset(offset): FileOffset) -> Option<VirtualAddress> {
        self.segments()
            .iter()
            .filter(|segment| segment.executable)
            .find_map(|segment| {
                let distance = offset
                    .checked_sub(segment.offset.0)
                    .filter(|&distance| distance < segment.size)?;
                segment.address.0.checked_add(distance).map(VirtualAddress)
            })
    }

    /// The offset in the file of the byte at an address, or `None` if no segment holds it.
    pub fn offset_of(&self, VirtualAddress(address): VirtualAddress) -> Option<FileOffset> {
        let segment = self
            .segments()
            .iter()
            .find(|segment| segment.addresses().contains(&address))?;
        segment
            .offset
            .0
            .checked_add(address - segment.address.0)
            .map(FileOffset)
    }

    /// Where a frame's address lies in this binary.
    pub fn locate(&self, address: Address) -> Option<VirtualAddress> {
        match address {
            Address::Offset(offset) => self.address_of(offset),
            Address::Virtual(address) => Some(address),
            Address::Relative(distance) => self.base()?.0.checked_add(distance).map(VirtualAddress),
        }
    }

    /// The header of a section that has bytes, in the binary or else in its debug file.
    pub fn section(&self, name: &str) -> Option<&Section> {
        self.elves().find_map(|elf| elf.section(name))
    }

    /// The contents of the section of this name, read and inflated anew at each call.
    pub fn section_bytes(&self, name: &str) -> Option<Vec<u8>> {
        let elf = self.elves().find(|elf| elf.section(name).is_some())?;
        self.losses
            .unless(&elf.file, &format!("the contents of {name}"), elf.bytes_of(name))
    }

    /// The bytes at `addresses`, or as many of the first ones as their segment holds.
    pub fn code(&self, addresses: Range<u64>) -> &[u8] {
        let Some(image) = self.image.as_ref().filter(|_| self.identity.role == Role::Code) else {
            return &[];
        };
        let mut segments = image.segments().iter().zip(&self.code);
        let Some((segment, bytes)) =
            segments.find(|(segment, _)| segment.addresses().contains(&addresses.start))
        else {
            return &[];
        };
        let bytes = bytes.get_or_init(|| {
            let bytes = segment_bytes(image, segment);
            self.losses
                .unless(image.file(), "its instructions", bytes)
                .unwrap_or_default()
        });
        let index = |address: u64| address.saturating_sub(segment.address.0).min(bytes.len() as u64) as usize;
        bytes
            .get(index(addresses.start)..index(addresses.end))
            .unwrap_or_default()
    }

    /// Every function symbol and PLT stub, aliases included, in no useful order.
    pub fn symbols(&self) -> &[Symbol] {
        &self.symbol_table().symbols
    }

    /// The symbol that covers `address`. Of aliases, this is the best-known one.
    pub fn symbol_at(&self, address: VirtualAddress) -> Option<&Symbol> {
        self.symbol_table().at(address)
    }

    /// Whether there is a symbol of this name, of whatever type.
    pub fn has_symbol(&self, name: &str) -> bool {
        self.elves().any(|elf| {
            self.losses
                .unless(&elf.file, "its symbols", symbols::is_in(elf, name))
                == Some(true)
        })
    }

    /// What the debug info alone says of `address`, innermost first; nothing where it does not cover it.
    pub fn debug_frames(&self, address: VirtualAddress) -> Vec<DebugFrame<'_>> {
        self.debug_info()
            .map(|info| info.frames(address))
            .unwrap_or_default()
    }

    /// For a WebAssembly module, the index and the symbol of each function that has a body.
    pub fn function_bodies(&self) -> Vec<(u64, Symbol)> {
        match &self.image {
            Some(Image::Other(layout)) if layout.format == BinaryFormat::Wasm => self
                .losses
                .unless(&self.file, "its symbols", wasm::bodies(layout))
                .unwrap_or_default(),
            _ => Vec::new(),
        }
    }

    /// Every DWARF function that has code, with its ranges. This parses all units. A function that
    /// several units define may appear once for each.
    pub fn subprograms(&self) -> Vec<(&Subprogram, Vec<Range<u64>>)> {
        self.dwarf().map(Dwarf::subprograms).unwrap_or_default()
    }

    /// The paths, as the compiler recorded them, of the `.dwo` files that were not given.
    pub fn missing_split_files(&self) -> &[String] {
        self.dwarf().map_or(&[], |dwarf| &dwarf.missing_split_files)
    }

    /// The damage met so far, each with what it cost.
    pub fn losses(&self) -> Vec<Problem> {
        self.losses.sorted()
    }

    fn images(&self) -> impl Iterator<Item = &Image> {
        self.image.iter().chain(&self.debug)
    }

    fn elves(&self) -> impl Iterator<Item = &Elf> {
        self.images().filter_map(Image::elf)
    }

    fn symbol_table(&self) -> &SymbolTable {
        self.symbols.get_or_init(|| match &self.image {
            Some(Image::Elf(elf)) => {
                SymbolTable::of(elf, self.debug.as_ref().and_then(Image::elf), &self.losses)
            }
            Some(Image::Other(_)) => SymbolTable::new(self.symbols_of_layouts()),
            None => self.listed_symbols(),
        })
    }

    /// The debug file's symbols come last, since it has those that the binary was stripped of.
    fn symbols_of_layouts(&self) -> Vec<Symbol> {
        let mut symbols = Vec::new();
        for image in self.images() {
            if let Image::Other(layout) = image {
                symbols.extend(
                    self.losses
                        .unless(&layout.file, "its symbols", image::symbols(layout))
                        .into_iter()
                        .flatten(),
                );
            }
        }
        if let Some(DebugInfo::Pdb(pdb)) = self.debug_info() {
            symbols.extend(pdb.symbols());
        }
        symbols
    }

    fn listed_symbols(&self) -> SymbolTable {
        let list = match self.identity.role {
            Role::Sidecar => {
                sidecar::symbols(&self.file, &self.slice).map(|symbols| (SymbolTable::new(symbols), None))
            }
            role => symbol_list::read(&self.file, role),
        };
        let (table, loss) = list.unwrap_or_else(|cause| (SymbolTable::default(), Some(cause)));
        if let Some(cause) = loss {
            self.losses.add(self.path(), "some symbols", cause);
        }
        table
    }

    fn dwarf(&self) -> Option<&Dwarf> {
        match self.debug_info()? {
            DebugInfo::Dwarf(dwarf) => Some(dwarf),
            DebugInfo::Pdb(_) => None,
        }
    }

    /// The debug info of the binary or else of its debug file, loaded on first use.
    pub(super) fn debug_info(&self) -> Option<&DebugInfo> {
        let load = |image: &Image| {
            let losses = self.losses.clone();
            let info = match image {
                Image::Other(layout) if layout.format == BinaryFormat::Pdb => {
                    Pdb::load(layout, self.base()?, losses).map(|pdb| DebugInfo::Pdb(pdb.into()))
                }
                _ if !image.has_dwarf() => return None,
                _ => Dwarf::load(image, self.shared.as_ref(), self.split_files.clone(), losses)
                    .map(|dwarf| DebugInfo::Dwarf(dwarf.into())),
            };
            self.losses
                .unless(image.file(), "its lines and inlined functions", info)
        };
        self.debug_info
            .get_or_init(|| self.images().find_map(load))
            .as_ref()
    }
}

/// The bytes of `segment`. Those of every segment are kept once read, so the segments may not overlap at will.
fn segment_bytes(image: &Image, segment: &Segment) -> Result<Vec<u8>> {
    let size = image.file().size();
    let together = image
        .segments()
        .iter()
        .map(|it| it.size.min(size))
        .fold(0, u64::saturating_add);
    if together > size.saturating_mul(limits::TABLE_SHARING as u64) {
        return Err(limits::shared_too_often("segments"));
    }
    Ok(image.file().bytes(segment.offset.0, segment.size)?)
}

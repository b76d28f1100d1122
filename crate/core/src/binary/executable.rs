//! An executable or library, opened together with its debug files.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use super::dwarf::{Dwarf, DwarfFrame, SplitFile, Subprogram};
use super::elf::{Elf, Section, Segment};
use super::identity::Identity;
use super::losses::Losses;
use super::role::Role;
use super::symbol::Symbol;
use super::symbol_list;
use super::symbols::{self, SymbolTable};
use crate::base::file::File;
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
    /// The file that holds the symbols and DWARF that were stripped from the binary.
    pub debug: Option<&'a File>,
    /// The file to which dwz moved the DWARF that several binaries share.
    pub shared: Option<&'a File>,
    /// `.dwo` and `.dwp` files that may be its own, each with the ids of its units.
    pub split: Vec<(&'a File, &'a [u64])>,
}

/// The processor that a binary is for, as far as decoding and unwinding tell them apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub enum Architecture {
    /// 64-bit x86, whose code can be disassembled and whose stacks can be unwound.
    X86_64,
    /// 32-bit x86, whose code can be disassembled but whose stacks cannot be unwound.
    X86,
    /// 64-bit Arm, whose code can be disassembled and whose stacks can be unwound.
    Aarch64,
    /// Any other processor, or a list of symbols. Its frames can be named, and no more.
    Other,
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
    pub(super) elf: Option<Elf>,
    debug: Option<Elf>,
    shared: Option<Elf>,
    split_files: hashbrown::HashMap<u64, Arc<SplitFile>>,
    symbols: OnceLock<SymbolTable>,
    dwarf: OnceLock<Option<Dwarf>>,
    /// The bytes of each segment, read on first use.
    code: Vec<OnceLock<Vec<u8>>>,
    losses: Arc<Losses>,
}

impl Binary {
    /// Opens `file`, whose identity is `identity`. A companion that cannot be read is a loss and not an
    /// error.
    pub fn open(file: &File, identity: &Identity, companions: &Companions) -> Result<Self> {
        let is_list = matches!(identity.role, Role::KernelSymbols | Role::JitSymbols);
        let elf = (!is_list)
            .then(|| Elf::parse(file))
            .transpose()
            .map_err(|cause| cause.in_file(&file.path))?;
        let losses = Arc::<Losses>::default();
        let parse = |file: &File| {
            Elf::parse(file)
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
            code: elf
                .iter()
                .flat_map(|elf| &elf.segments)
                .map(|_| OnceLock::new())
                .collect(),
            elf,
            debug: companions.debug.and_then(parse),
            shared: companions.shared.and_then(parse),
            split_files,
            symbols: OnceLock::new(),
            dwarf: OnceLock::new(),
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
        match self.elf.as_ref().map(|elf| elf.machine) {
            Some(object::elf::EM_X86_64) => Architecture::X86_64,
            Some(object::elf::EM_386) => Architecture::X86,
            Some(object::elf::EM_AARCH64) => Architecture::Aarch64,
            _ => Architecture::Other,
        }
    }

    /// The segments that the loader maps. A debug file has none, since its offsets are not the binary's.
    pub fn segments(&self) -> &[Segment] {
        self.elf
            .as_ref()
            .filter(|_| self.identity.role == Role::Code)
            .map_or(&[], |elf| &elf.segments)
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
            .unless(elf, &format!("the contents of {name}"), elf.bytes_of(name))
    }

    /// The bytes at `addresses`, or as many of the first ones as their segment holds.
    pub fn code(&self, addresses: Range<u64>) -> &[u8] {
        let mut segments = self.segments().iter().zip(&self.code);
        let Some((segment, bytes)) =
            segments.find(|(segment, _)| segment.addresses().contains(&addresses.start))
        else {
            return &[];
        };
        let bytes = bytes.get_or_init(|| {
            let bytes = self.file.bytes(segment.offset.0, segment.size);
            bytes
                .map_err(|cause| self.losses.add(self.path(), "its instructions", cause.into()))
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
        self.elves()
            .any(|elf| self.losses.unless(elf, "its symbols", symbols::is_in(elf, name)) == Some(true))
    }

    /// What DWARF alone says of `address`, innermost first; nothing where it does not cover it.
    pub fn dwarf_frames(&self, address: VirtualAddress) -> Vec<DwarfFrame<'_>> {
        self.dwarf()
            .map(|dwarf| dwarf.frames(address))
            .unwrap_or_default()
    }

    /// Every DWARF function that has code, with its ranges. This parses all units. A function that
    /// several units define may appear once for each.
    pub fn subprograms(&self) -> Vec<(&Subprogram, Vec<Range<u64>>)> {
        self.dwarf().map(Dwarf::subprograms).unwrap_or_default()
    }

    /// Whether the binary or its debug file has DWARF that can be read. Asking loads it.
    pub fn has_dwarf(&self) -> bool {
        self.dwarf().is_some()
    }

    /// The paths, as the compiler recorded them, of the `.dwo` files that were not given.
    pub fn missing_split_files(&self) -> &[String] {
        self.dwarf().map_or(&[], |dwarf| &dwarf.missing_split_files)
    }

    /// The damage met so far, each with what it cost.
    pub fn losses(&self) -> Vec<Problem> {
        self.losses.sorted()
    }

    fn elves(&self) -> impl Iterator<Item = &Elf> {
        self.elf.iter().chain(&self.debug)
    }

    fn symbol_table(&self) -> &SymbolTable {
        self.symbols.get_or_init(|| match &self.elf {
            Some(elf) => SymbolTable::of(elf, self.debug.as_ref(), &self.losses),
            None => {
                let list = symbol_list::read(&self.file, self.identity.role);
                let (table, loss) = list.unwrap_or_else(|cause| (SymbolTable::default(), Some(cause)));
                if let Some(cause) = loss {
                    self.losses.add(self.path(), "some symbols", cause);
                }
                table
            }
        })
    }

    /// The DWARF of the binary or else of its debug file, loaded on first use.
    pub(super) fn dwarf(&self) -> Option<&Dwarf> {
        let load = |elf: &Elf| {
            let dwarf = Dwarf::load(
                elf,
                self.shared.as_ref(),
                self.split_files.clone(),
                self.losses.clone(),
            );
            self.losses.unless(elf, "its lines and inlined functions", dwarf)
        };
        self.dwarf
            .get_or_init(|| {
                self.elves()
                    .filter(|elf| elf.section(".debug_info").is_some())
                    .find_map(load)
            })
            .as_ref()
    }
}

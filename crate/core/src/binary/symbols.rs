//! Function symbols by address. Those of an ELF file are the union of `.symtab`, `.dynsym`, MiniDebugInfo and the PLT's stubs.

use std::cmp::Reverse;
use std::io::Read;

use object::read::elf::{FileHeader, Sym};
use object::{Endianness, U64, elf};

use super::elf::{Elf, Header32, Header64, Section, damaged, records, string_at, table_bytes};
use super::losses::Losses;
use super::plt;
use super::symbol::{NameBudget, Symbol};
use crate::base::file::File;
use crate::base::interval_map::IntervalMap;
use crate::base::limits;
use crate::base::problem::Result;
use crate::profile::VirtualAddress;

/// The function symbols of a binary, ready to be searched by address.
#[derive(Default)]
pub struct SymbolTable {
    /// Every symbol, aliases included. Where two overlap, the later one names the address.
    pub symbols: Vec<Symbol>,
    spans: IntervalMap<u32>,
}

impl SymbolTable {
    /// Indexes `symbols` by address. Where they overlap, the later one names the address.
    pub fn new(symbols: Vec<Symbol>) -> Self {
        let spans: Vec<_> = symbols.iter().map(Symbol::addresses).zip(0..).collect();
        Self {
            spans: IntervalMap::new(&spans),
            symbols,
        }
    }

    /// Gathers the symbols of `binary` and of its debug file. A table that cannot be read is reported to
    /// `losses`.
    pub fn of(binary: &Elf, debug: Option<&Elf>, losses: &Losses) -> Self {
        let mut entries = Vec::new();
        for elf in std::iter::once(binary).chain(debug) {
            losses.unless(&elf.file, "its symbols", add_entries(elf, binary, &mut entries));
            if let Some(Some(mini)) = losses.unless(&elf.file, "its MiniDebugInfo", mini_debug_info(elf)) {
                losses.unless(
                    &elf.file,
                    "its MiniDebugInfo",
                    add_entries(&mini, binary, &mut entries),
                );
            }
        }
        let stubs = losses.unless(&binary.file, "the names of its PLT stubs", plt::stubs(binary));
        let functions = entries.iter().filter(|entry| !entry.is_label);
        let mut starts: Vec<_> = functions.map(|entry| entry.symbol.address.0).collect();
        starts.sort_unstable();
        // Of aliases, the public name is the one that people know: `malloc`, not `__libc_malloc`.
        entries.sort_by_key(
            |Entry {
                 symbol,
                 local,
                 is_label,
                 ..
             }| {
                let name = symbol.name.raw();
                let underscores = name.bytes().take_while(|&byte| byte == b'_').count();
                // `.symtab` has `NAME@VERSION` where `.dynsym` has `NAME`.
                let plainness = Reverse((underscores, name.contains('@')));
                (
                    symbol.size > 0,
                    !is_label,
                    symbol.address,
                    symbol.size,
                    !local,
                    plainness,
                )
            },
        );
        let symbols = entries.into_iter().map(
            |Entry {
                 mut symbol,
                 section_end,
                 ..
             }| {
                if symbol.size == 0 {
                    let next = starts.get(starts.partition_point(|&start| start <= symbol.address.0));
                    symbol.size = section_end
                        .min(*next.unwrap_or(&u64::MAX))
                        .saturating_sub(symbol.address.0);
                }
                symbol
            },
        );
        Self::new(stubs.into_iter().flatten().chain(symbols).collect())
    }

    /// The symbol that names `address`, or `None` in a gap between symbols.
    #[inline]
    pub fn at(&self, address: VirtualAddress) -> Option<&Symbol> {
        self.spans
            .at(address.0)
            .map(|index| &self.symbols[index as usize])
    }
}

struct Entry {
    symbol: Symbol,
    section_end: u64,
    local: bool,
    /// Whether this is a local label of assembly code, which names only what no function covers.
    is_label: bool,
}

fn add_entries(elf: &Elf, binary: &Elf, entries: &mut Vec<Entry>) -> Result<()> {
    for table in [elf::SHT_DYNSYM, elf::SHT_SYMTAB]
        .into_iter()
        .filter_map(|kind| elf.section_of_type(kind))
    {
        let add = if elf.is_64 {
            add_table::<Header64>
        } else {
            add_table::<Header32>
        };
        add(elf, table, &Descriptors::of(binary)?, entries)?;
    }
    Ok(())
}

fn add_table<H: FileHeader<Endian = Endianness>>(
    elf: &Elf,
    table: &Section,
    descriptors: &Descriptors,
    entries: &mut Vec<Entry>,
) -> Result<()> {
    let (bytes, strings) = table_bytes(elf, table)?;
    let mut budget = NameBudget::of_table(strings.len() + bytes.len());
    for symbol in records::<H::Sym>(&bytes)
        .iter()
        .filter(|symbol| !symbol.is_undefined(elf.endian))
    {
        let section = elf.sections.get(usize::from(symbol.st_shndx(elf.endian).0));
        let mut address: u64 = symbol.st_value(elf.endian).into();
        match symbol.st_type() {
            elf::STT_FUNC | elf::STT_GNU_IFUNC if elf.machine == elf::EM_ARM => address &= !1,
            elf::STT_FUNC | elf::STT_GNU_IFUNC => address = descriptors.entry(address),
            // Assembly often leaves out the type. Among exported symbols such labels only mark bounds.
            elf::STT_NOTYPE
                if table.section_type == elf::SHT_SYMTAB
                    && section.is_some_and(|section| section.executable) => {}
            _ => continue,
        }
        let name = string_at(&strings, symbol.st_name(elf.endian));
        let is_marker = symbol.st_type() == elf::STT_NOTYPE && name.starts_with(b"$");
        if name.is_empty() || is_marker || name.starts_with(b".L") {
            continue;
        }
        let size = symbol.st_size(elf.endian).into();
        let name = budget.name(name)?;
        let local = symbol.st_bind() == elf::STB_LOCAL;
        entries.push(Entry {
            symbol: Symbol {
                address: VirtualAddress(address),
                size,
                name,
            },
            section_end: section.map_or(0, |section| section.addresses().end),
            local,
            is_label: local && symbol.st_type() == elf::STT_NOTYPE,
        });
    }
    Ok(())
}

/// In the first ABI of 64-bit PowerPC a function's symbol points into `.opd`, and that to the code.
struct Descriptors {
    start: u64,
    bytes: Vec<u8>,
    endian: Endianness,
}

impl Descriptors {
    fn of(binary: &Elf) -> Result<Self> {
        let (start, bytes) = match binary.section(".opd").filter(|_| binary.machine == elf::EM_PPC64) {
            Some(section) => (section.address.0, binary.bytes(section)?),
            None => (0, Vec::new()),
        };
        Ok(Self {
            start,
            bytes,
            endian: binary.endian,
        })
    }

    fn entry(&self, address: u64) -> u64 {
        let index = address
            .checked_sub(self.start)
            .and_then(|offset| usize::try_from(offset / 8).ok());
        let word = index.and_then(|index| records::<U64<Endianness>>(&self.bytes).get(index));
        word.map_or(address, |word| word.get(self.endian))
    }
}

fn mini_debug_info(elf: &Elf) -> Result<Option<Elf>> {
    let Some(section) = elf.section(".gnu_debugdata") else {
        return Ok(None);
    };
    let packed = elf.bytes(section)?;
    let mut bytes = Vec::new();
    let limit = limits::MINI_DEBUG_INFO_BYTES;
    let reader = lzma_rust2::XzReader::new_mem_limit(&packed[..], true, limit >> 10);
    reader
        .take(u64::from(limit) + 1)
        .read_to_end(&mut bytes)
        .map_err(damaged)?;
    if bytes.len() > limit as usize {
        return Err(limits::exceeded_by_binary("MiniDebugInfo", limit >> 20, "MiB"));
    }
    Elf::parse(&File::in_memory(&elf.file.path, bytes)).map(Some)
}

/// Whether `.symtab` has a symbol of this name, of whatever type.
pub fn is_in(elf: &Elf, name: &str) -> Result<bool> {
    let Some(table) = elf.section_of_type(elf::SHT_SYMTAB) else {
        return Ok(false);
    };
    let (symbols, strings) = table_bytes(elf, table)?;
    let is_named = |offset| string_at(&strings, offset) == name.as_bytes();
    Ok(if elf.is_64 {
        records::<elf::Sym64<_>>(&symbols)
            .iter()
            .any(|symbol| is_named(symbol.st_name(elf.endian)))
    } else {
        records::<elf::Sym32<_>>(&symbols)
            .iter()
            .any(|symbol| is_named(symbol.st_name(elf.endian)))
    })
}

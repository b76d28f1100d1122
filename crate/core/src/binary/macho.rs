//! Mach-O: an executable or library of macOS, the file inside a dSYM, or a universal file with several of them.

use std::ops::Range;

use object::read::macho::{FatArch, MachHeader, MachOFatFile, Nlist, Section, Segment as _};
use object::{LittleEndian as LE, ReadCache, macho};

use super::build_id::hex;
use super::elf::{records, string_at};
use super::layout::{Architecture, BinaryFormat, Layout, Segment, not_linked, span};
use super::role::Role;
use super::symbol::{NameBudget, Symbol, up_to_next};
use crate::base::file::File;
use crate::base::problem::{Problem, Result};
use crate::profile::{FileOffset, VirtualAddress};

const FORMAT: BinaryFormat = BinaryFormat::MachO;
/// A Java class begins like a universal file, but has its version where that has the number of its slices.
const MOST_SLICES: u8 = 30;
/// The one name of a section of DWARF that does not fit Mach-O's 16 bytes.
const CUT_NAME: (&str, &str) = (".debug_str_offs", ".debug_str_offsets");

type Header32 = macho::MachHeader32<LE>;
type Header64 = macho::MachHeader64<LE>;

/// The code for one processor.
pub struct Slice {
    /// Apple's name for the processor, such as `arm64`.
    pub processor: &'static str,
    pub layout: Layout,
}

/// A slice with the places of its symbols.
struct Headers {
    slice: Slice,
    is_64: bool,
    symbols: Range<u64>,
    strings: Range<u64>,
    function_starts: Range<u64>,
}

/// Whether a file that begins with `start` is Mach-O.
pub fn detect(start: &[u8]) -> bool {
    matches!(
        start,
        [0xce | 0xcf, 0xfa, 0xed, 0xfe, ..] | [0xca, 0xfe, 0xba, 0xbe | 0xbf, 0, 0, 0, 1..=MOST_SLICES, ..]
    )
}

/// The slices of a universal file, or else the whole file as one. There is at least one.
pub fn slices(file: &File) -> Result<Vec<Slice>> {
    let parts = match file.bytes(0, 4)?[..] {
        [0xca, .., 0xbe] => parts::<macho::FatArch32>(file)?,
        [0xca, .., 0xbf] => parts::<macho::FatArch64>(file)?,
        _ => vec![file.clone()],
    };
    let mut slices = Vec::new();
    let mut refusal = FORMAT.damaged("it has no slice");
    for part in parts {
        // A slice for PowerPC must not keep the others from being read.
        match headers(&part) {
            Ok(headers) => slices.push(headers.slice),
            Err(problem) => refusal = problem,
        }
    }
    if slices.is_empty() {
        Err(refusal)
    } else {
        Ok(slices)
    }
}

/// The slice that has `build_id`, or the only one.
pub fn slice_with(file: &File, build_id: &str) -> Result<Layout> {
    let mut slices = slices(file)?;
    let index = slices.iter().position(|slice| slice.layout.build_id == build_id);
    let index = index.or((slices.len() == 1).then_some(0));
    Ok(slices
        .swap_remove(index.ok_or_else(|| FORMAT.damaged("its slices have changed"))?)
        .layout)
}

/// The functions in the symbol table. They have no sizes, so each ends where the next function starts.
pub fn symbols(layout: &Layout) -> Result<Vec<Symbol>> {
    let headers = headers(&layout.file)?;
    let table = layout.read(headers.symbols)?;
    let strings = layout.read(headers.strings)?;
    let mut entries = match headers.is_64 {
        true => definitions::<macho::Nlist64<LE>>(&table),
        false => definitions::<macho::Nlist32<LE>>(&table),
    };
    // Of aliases, the exported one comes last, and so names the address.
    entries.sort_by_key(|entry| entry.is_exported);
    let mut budget = NameBudget::of_table(table.len() + strings.len());
    let mut named = Vec::new();
    for Definition { address, name, .. } in entries {
        let name = string_at(&strings, name);
        if !name.is_empty() && !name.starts_with(b"ltmp") && address != layout.base.0 {
            named.push((address, budget.name(name.strip_prefix(b"_").unwrap_or(name))?));
        }
    }
    let starts = function_starts(&layout.read(headers.function_starts)?, layout.base);
    Ok(up_to_next(named, starts, &layout.code))
}

fn damaged(error: object::Error) -> Problem {
    FORMAT.damaged(error)
}

fn parts<Fat: FatArch>(file: &File) -> Result<Vec<File>> {
    let data = &ReadCache::new(file.reader());
    let part = |arch: &Fat| {
        let (offset, size) = arch.file_range();
        file.part(span(offset, size)).ok_or_else(|| FORMAT.cut_short())
    };
    MachOFatFile::<Fat>::parse(data)
        .map_err(|_| FORMAT.cut_short())?
        .arches()
        .iter()
        .map(part)
        .collect()
}

fn headers(file: &File) -> Result<Headers> {
    match file.bytes(0, file.size().min(4))?[..] {
        [0xcf, 0xfa, 0xed, 0xfe] => headers_of::<Header64>(file),
        [0xce, 0xfa, 0xed, 0xfe] => headers_of::<Header32>(file),
        // A universal library to link with holds archives of object files.
        _ => Err(not_linked()),
    }
}

fn headers_of<H: MachHeader<Endian = LE>>(file: &File) -> Result<Headers> {
    let data = &ReadCache::new(file.reader());
    let header = H::parse(data, 0).map_err(|_| FORMAT.cut_short())?;
    let (processor, architecture) = processor(header.cputype(LE), header.cpusubtype(LE));
    let mut layout = Layout::new(file, FORMAT, architecture);
    match header.filetype(LE) {
        macho::MH_OBJECT | macho::MH_CORE => return Err(not_linked()),
        macho::MH_DSYM => layout.role = Role::Debug,
        _ => {}
    }
    let [mut symbols, mut strings, mut function_starts] = [0..0, 0..0, 0..0];
    let mut commands = header
        .load_commands(LE, data, 0)
        .map_err(|_| FORMAT.cut_short())?;
    while let Some(command) = commands.next().map_err(damaged)? {
        if let Some((segment, sections)) = H::Segment::from_command(command).map_err(damaged)? {
            add_segment(&mut layout, segment, sections)?;
        } else if let Some(uuid) = command.uuid().map_err(damaged)? {
            layout.build_id = hex(&uuid.uuid);
        } else if let Some(table) = command.symtab().map_err(damaged)? {
            symbols = span(
                table.symoff.get(LE),
                u64::from(table.nsyms.get(LE)) * size_of::<H::Nlist>() as u64,
            );
            strings = span(table.stroff.get(LE), table.strsize.get(LE));
        } else if let Some(kinds) = command.dysymtab().map_err(damaged)? {
            // `strip` leaves one local symbol, as a mark.
            layout.has_symtab = kinds.nlocalsym.get(LE) > 1;
        } else if command.cmd() == macho::LC_FUNCTION_STARTS && layout.role == Role::Code {
            let place: &macho::LinkeditDataCommand<LE> = command.data().map_err(damaged)?;
            function_starts = span(place.dataoff.get(LE), place.datasize.get(LE));
        }
    }
    layout.has_symtab |= layout.role == Role::Debug;
    Ok(Headers {
        slice: Slice { processor, layout },
        is_64: header.is_type_64(),
        symbols,
        strings,
        function_starts,
    })
}

fn add_segment<S: object::read::macho::Segment<Endian = LE>>(
    layout: &mut Layout,
    segment: &S,
    sections: &[u8],
) -> Result<()> {
    let (offset, size) = segment.file_range(LE);
    layout.check(&span(offset, size))?;
    let address = VirtualAddress(segment.vmaddr(LE).into());
    let is_text = segment.name() == b"__TEXT";
    let executable = segment.initprot(LE).contains(macho::VM_PROT_EXECUTE);
    if is_text {
        layout.base = address;
    }
    match layout.role {
        Role::Code => layout.segments.push(Segment {
            offset: FileOffset(offset),
            address,
            size,
            executable,
        }),
        // A dSYM lacks the code, but `__TEXT` always starts its binary.
        _ if is_text => layout.segments.push(Segment {
            offset: FileOffset(0),
            address,
            size: segment.vmsize(LE).into(),
            executable,
        }),
        _ => {}
    }
    for section in segment.sections(LE, sections).map_err(damaged)? {
        let size = section.size(LE).into();
        let instructions = macho::S_ATTR_PURE_INSTRUCTIONS.0 | macho::S_ATTR_SOME_INSTRUCTIONS.0;
        if section.flags(LE).0 & instructions != 0 {
            layout.code.push(span(section.addr(LE), size));
        } else if let Some(name) = section.name().strip_prefix(b"__debug_") {
            let name = format!(".debug_{}", String::from_utf8_lossy(name));
            let name = if name == CUT_NAME.0 {
                CUT_NAME.1.into()
            } else {
                name
            };
            // The section's own offset has only 32 bits, which a large dSYM outgrows.
            let distance = section.addr(LE).into().wrapping_sub(address.0);
            layout
                .dwarf
                .push((name, span(offset.wrapping_add(distance), size)));
        }
    }
    Ok(())
}

fn processor(kind: macho::CpuType, variant: macho::CpuSubtype) -> (&'static str, Architecture) {
    // The upper byte of a variant has flags.
    match (kind, variant.0 & 0xff_ffff) {
        (macho::CPU_TYPE_ARM64, 2) => ("arm64e", Architecture::Aarch64),
        (macho::CPU_TYPE_ARM64, _) => ("arm64", Architecture::Aarch64),
        (macho::CPU_TYPE_ARM64_32, _) => ("arm64_32", Architecture::Aarch64),
        (macho::CPU_TYPE_X86_64, 8) => ("x86_64h", Architecture::X86_64),
        (macho::CPU_TYPE_X86_64, _) => ("x86_64", Architecture::X86_64),
        (macho::CPU_TYPE_X86, _) => ("i386", Architecture::X86),
        (macho::CPU_TYPE_ARM, _) => ("arm", Architecture::Other),
        _ => ("unknown", Architecture::Other),
    }
}

/// A symbol that the file defines in one of its sections.
struct Definition {
    address: u64,
    /// The offset of its name among the strings.
    name: u32,
    is_exported: bool,
}

fn definitions<N: Nlist<Endian = LE>>(table: &[u8]) -> Vec<Definition> {
    let definition = |symbol: &N| Definition {
        address: symbol.n_value(LE).into(),
        name: symbol.n_strx(LE),
        is_exported: symbol.n_type().contains(macho::N_EXT),
    };
    records::<N>(table)
        .iter()
        .filter(|symbol| symbol.is_definition())
        .map(definition)
        .collect()
}

/// The list has the distance of each function from the one before, and ends with a zero.
fn function_starts(list: &[u8], base: VirtualAddress) -> Vec<u64> {
    let mut list = gimli::EndianSlice::new(list, gimli::LittleEndian);
    let next = |last: &u64| {
        last.checked_add(
            gimli::Reader::read_uleb128(&mut list)
                .ok()
                .filter(|&step| step > 0)?,
        )
    };
    std::iter::successors(Some(base.0), next).collect()
}

//! PE: an executable or a DLL of Windows. Its debug info is in a PDB, or from MinGW in its own sections.

use object::read::coff::{CoffHeader, Symbol as _};
use object::read::pe::{DataDirectories, ImageNtHeaders, ImageOptionalHeader, SectionTable};
use object::{LittleEndian as LE, ReadCache, ReadRef, U32, pe};

use super::build_id::{as_guid, hex, windows_id};
use super::elf::{records, string_at};
use super::layout::{Architecture, BinaryFormat, Layout, Segment, span};
use super::symbol::{NameBudget, Symbol, up_to_next};
use crate::base::encoding::decode;
use crate::base::file::{File, Reader};
use crate::base::path::base_name;
use crate::base::problem::{Kind, Problem, Result};
use crate::profile::{FileOffset, VirtualAddress};

const FORMAT: BinaryFormat = BinaryFormat::Pe;
/// No header has more entries in its debug directory, or a longer record in one.
const MOST_DEBUG_ENTRIES: usize = 32;
const LONGEST_RECORD: u32 = 4 << 10;

type Data<'a> = &'a ReadCache<Reader>;

/// The headers of a 32-bit or a 64-bit file.
struct Headers<'a> {
    file: pe::ImageFileHeader,
    base: u64,
    sections: SectionTable<'a>,
    directories: DataDirectories<'a>,
}

/// Whether a file that begins with `start` may be PE. Text has no zero where that has its header's offset.
pub fn detect(start: &[u8]) -> bool {
    start.starts_with(b"MZ") && start.iter().take(64).any(|&byte| byte == 0)
}

/// Reads the headers of `file`.
pub fn layout(file: &File) -> Result<Layout> {
    let data = &ReadCache::new(file.reader());
    let headers = headers(data)?;
    let architecture = match headers.file.machine.get(LE) {
        pe::IMAGE_FILE_MACHINE_AMD64 => Architecture::X86_64,
        pe::IMAGE_FILE_MACHINE_I386 => Architecture::X86,
        pe::IMAGE_FILE_MACHINE_ARM64 => Architecture::Aarch64,
        _ => Architecture::Other,
    };
    let mut layout = Layout::new(file, FORMAT, architecture);
    layout.base = VirtualAddress(headers.base);
    layout.has_symtab = headers.file.number_of_symbols() > 0;
    layout.has_exports = headers
        .directories
        .get(pe::IMAGE_DIRECTORY_ENTRY_EXPORT)
        .is_some();
    // A long name of a section lies among the strings that follow the symbols.
    let strings = u64::from(headers.file.pointer_to_symbol_table())
        + u64::from(headers.file.number_of_symbols()) * size_of::<pe::ImageSymbol>() as u64;
    for section in headers.sections.iter() {
        let (offset, size) = section.pe_file_range();
        layout.check(&span(offset, size))?;
        let segment = Segment {
            offset: FileOffset(offset.into()),
            address: VirtualAddress(
                headers
                    .base
                    .saturating_add(section.virtual_address.get(LE).into()),
            ),
            size: size.into(),
            executable: section
                .characteristics
                .get(LE)
                .contains(pe::IMAGE_SCN_MEM_EXECUTE),
        };
        layout.segments.push(segment);
        if segment.executable {
            layout.code.push(segment.addresses());
        } else if let Ok(Some(name)) = section.name_offset() {
            let name = span(strings + u64::from(name), 32u32);
            let name = layout.read(name.start.min(file.size())..name.end.min(file.size()))?;
            layout
                .dwarf
                .push((decode(string_at(&name, 0)).into(), span(offset, size)));
        }
    }
    if let Some(record) = code_view(&headers, data)
        && let Some((id, rest)) = record.split_first_chunk::<16>()
        && let Some((age, path)) = rest.split_first_chunk()
    {
        layout.build_id = windows_id(&as_guid(&hex(id)), u32::from_le_bytes(*age));
        layout.debug_name =
            Some(base_name(&decode(string_at(path, 0))).to_owned()).filter(|name| !name.is_empty());
    }
    Ok(layout)
}

/// The exported functions, and then those in the COFF symbol table, which MinGW keeps.
pub fn symbols(layout: &Layout) -> Result<Vec<Symbol>> {
    let data = &ReadCache::new(layout.file.reader());
    let headers = headers(data)?;
    let mut budget = NameBudget::of_table(layout.file.size().try_into().unwrap_or(usize::MAX));
    let mut symbols = exports(&headers, data, layout.architecture, &mut budget)?;
    let table = headers.file.symbols(data).map_err(damaged)?;
    let mut named = Vec::new();
    for (_, symbol) in table.iter().filter(|(_, symbol)| symbol.is_definition()) {
        let name = symbol.name(table.strings()).map_err(damaged)?;
        // The names of sections stand among those of functions.
        if let Ok(Some(address)) = symbol.address(headers.base, &headers.sections)
            && !name.starts_with(b".")
        {
            let is_function = symbol.derived_type() == pe::IMAGE_SYM_DTYPE_FUNCTION;
            named.push((
                is_function,
                address,
                budget.name(without_decoration(name, layout.architecture))?,
            ));
        }
    }
    named.sort_by_key(|&(is_function, ..)| is_function);
    let named = named
        .into_iter()
        .map(|(_, address, name)| (address, name))
        .collect();
    symbols.extend(up_to_next(named, Vec::new(), &layout.code));
    Ok(symbols)
}

/// On 32-bit x86 the C function `f` is `_f`, `_f@8` or `@f@8`, by the way that it is called.
pub fn without_decoration(name: &[u8], architecture: Architecture) -> &[u8] {
    let ([b'_' | b'@', rest @ ..], Architecture::X86) = (name, architecture) else {
        return name;
    };
    let bytes_of_arguments =
        memchr::memrchr(b'@', rest).filter(|&at| rest[at + 1..].iter().all(u8::is_ascii_digit));
    &rest[..bytes_of_arguments.unwrap_or(rest.len())]
}

fn damaged(error: object::Error) -> Problem {
    FORMAT.damaged(error)
}

fn headers(data: Data<'_>) -> Result<Headers<'_>> {
    let start = pe::ImageDosHeader::parse(data)
        .map_err(|_| FORMAT.cut_short())?
        .nt_headers_offset()
        .into();
    if data
        .read_bytes_at(start, 4)
        .is_ok_and(|signature| signature != b"PE\0\0")
    {
        return Err(
            Problem::new("it begins like a Windows program, but has no PE header").of_kind(Kind::Unknown),
        );
    }
    match object::read::pe::optional_header_magic(data).map_err(|_| FORMAT.cut_short())? {
        pe::IMAGE_NT_OPTIONAL_HDR32_MAGIC => headers_of::<pe::ImageNtHeaders32>(data, start),
        _ => headers_of::<pe::ImageNtHeaders64>(data, start),
    }
}

fn headers_of<H: ImageNtHeaders>(data: Data<'_>, mut offset: u64) -> Result<Headers<'_>> {
    let (header, directories) = H::parse(data, &mut offset).map_err(damaged)?;
    Ok(Headers {
        file: *header.file_header(),
        base: header.optional_header().image_base(),
        sections: header.sections(data, offset).map_err(|_| FORMAT.cut_short())?,
        directories,
    })
}

/// The bytes of a directory. `object` would read all of the section around it.
fn directory<'a>(headers: &Headers<'a>, data: Data<'a>, index: usize) -> &'a [u8] {
    let bytes = || {
        let (offset, size) = headers
            .directories
            .get(index)?
            .file_range(&headers.sections)
            .ok()?;
        data.read_bytes_at(offset.into(), size.into()).ok()
    };
    bytes().unwrap_or_default()
}

/// The record that names the PDB, after its signature.
fn code_view<'a>(headers: &Headers<'a>, data: Data<'a>) -> Option<&'a [u8]> {
    let entries =
        records::<pe::ImageDebugDirectory>(directory(headers, data, pe::IMAGE_DIRECTORY_ENTRY_DEBUG));
    let record = |entry: &pe::ImageDebugDirectory| {
        let size = entry.size_of_data.get(LE).min(LONGEST_RECORD);
        data.read_bytes_at(entry.pointer_to_raw_data.get(LE).into(), size.into())
            .ok()?
            .strip_prefix(b"RSDS")
    };
    let is_code_view = |entry: &&pe::ImageDebugDirectory| entry.typ.get(LE) == pe::IMAGE_DEBUG_TYPE_CODEVIEW;
    entries
        .iter()
        .take(MOST_DEBUG_ENTRIES)
        .filter(is_code_view)
        .find_map(record)
}

/// Most functions are not exported, so an export names only as much as its entry for unwinding covers.
fn exports(
    headers: &Headers,
    data: Data,
    architecture: Architecture,
    budget: &mut NameBudget,
) -> Result<Vec<Symbol>> {
    let Some(table) = headers
        .directories
        .export_table(data, &headers.sections)
        .map_err(damaged)?
    else {
        return Ok(Vec::new());
    };
    let words = records::<U32<LE>>(directory(headers, data, pe::IMAGE_DIRECTORY_ENTRY_EXCEPTION));
    let entries: Vec<_> = match architecture {
        Architecture::X86_64 => words.chunks_exact(3).collect(),
        Architecture::Aarch64 => words.chunks_exact(2).collect(),
        Architecture::X86 | Architecture::Other => Vec::new(),
    };
    let size_at = |start: u32| {
        let entry = entries[entries
            .binary_search_by_key(&start, |entry| entry[0].get(LE))
            .ok()?];
        match (architecture, entry[1].get(LE)) {
            (Architecture::X86_64, end) => end.checked_sub(start),
            // Arm counts instructions: in the entry itself if that is packed, and else in what it points to.
            (_, packed) if packed & 3 != 0 => Some((packed >> 2 & 0x7ff) * 4),
            (_, pointer) => {
                let (offset, _) = headers.sections.pe_file_range_at(pointer)?;
                Some((data.read_at::<U32<LE>>(offset.into()).ok()?.get(LE) & 0x3_ffff) * 4)
            }
        }
    };
    let mut symbols = Vec::new();
    for (name, index) in table.name_iter() {
        let start = table.address_by_index(index).map_err(damaged)?;
        if let Some(size) = size_at(start) {
            symbols.push(Symbol {
                address: VirtualAddress(headers.base.saturating_add(start.into())),
                size: size.into(),
                name: budget.name(table.name_from_pointer(name).map_err(damaged)?)?,
            });
        }
    }
    Ok(symbols)
}

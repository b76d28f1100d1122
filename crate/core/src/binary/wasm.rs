//! A WebAssembly module. Its addresses are offsets in its file, as engines count them.

use std::ops::Range;

use gimli::{EndianSlice, LittleEndian, Reader};

use super::build_id::hex;
use super::layout::{Architecture, BinaryFormat, Layout, Segment, not_linked, span};
use super::symbol::{Name, Symbol};
use crate::base::encoding::decode;
use crate::base::file::File;
use crate::base::problem::{Kind, Problem, Result};
use crate::profile::{FileOffset, VirtualAddress};

/// The bytes with which every module starts.
pub const MAGIC: &[u8] = b"\0asm";
const VERSION: &[u8] = b"\x01\0\0\0";
const FORMAT: BinaryFormat = BinaryFormat::Wasm;
/// A module has a dozen sections of its own, and as many of DWARF.
const MOST_SECTIONS: usize = 1_000;
/// Enough for the number and size of a section, and for any name that matters.
const HEADER_BYTES: u64 = 64;

const CUSTOM: u8 = 0;
const IMPORTS: u8 = 2;
const CODE: u8 = 10;
/// The part of the section `name` that names functions.
const FUNCTION_NAMES: u8 = 1;

type Bytes<'a> = EndianSlice<'a, LittleEndian>;

struct Section {
    kind: u8,
    /// Only a custom section has a name.
    name: String,
    /// Where its contents lie in the file, after any name.
    bytes: Range<u64>,
}

/// What engines call the function with this index if nothing names it.
pub fn unnamed(index: u64) -> String {
    format!("wasm-function[{index}]")
}

/// Reads the headers of the sections of `file`.
pub fn layout(file: &File) -> Result<Layout> {
    let mut layout = Layout::new(file, FORMAT, Architecture::Other);
    for Section { kind, name, bytes } in sections(&layout)? {
        match (kind, name.as_str()) {
            (CODE, _) => {
                layout.segments = vec![Segment {
                    offset: FileOffset(bytes.start),
                    address: VirtualAddress(bytes.start),
                    size: bytes.end - bytes.start,
                    executable: true,
                }];
                layout.dwarf_base = bytes.start;
                // The first byte counts the functions. Some linkers leave the DWARF of discarded ones there.
                layout.code = vec![Range {
                    start: bytes.start + 1,
                    ..bytes
                }];
            }
            (CUSTOM, "linking") => return Err(not_linked()),
            (CUSTOM, "name") => layout.has_symtab = true,
            (CUSTOM, "build_id") => {
                let id = layout.read(bytes.start..bytes.end.min(bytes.start + HEADER_BYTES))?;
                layout.build_id =
                    sized(&mut Bytes::new(&id, LittleEndian)).map_or(String::new(), |id| hex(&id));
            }
            (CUSTOM, _) => layout.dwarf.push((name, bytes)),
            _ => {}
        }
    }
    Ok(layout)
}

/// A symbol for each function body, in their order.
pub fn symbols(layout: &Layout) -> Result<Vec<Symbol>> {
    Ok(bodies(layout)?.into_iter().map(|(_, symbol)| symbol).collect())
}

/// Each function that has a body, with its index. Imported functions come first in that count.
pub fn bodies(layout: &Layout) -> Result<Vec<(u64, Symbol)>> {
    let sections = sections(layout)?;
    let contents = |kind, name: &str| {
        let section = sections
            .iter()
            .find(|section| section.kind == kind && section.name == name);
        layout.read(section.map_or(0..0, |section| section.bytes.clone()))
    };
    let [imports, code, names] = [
        contents(IMPORTS, "")?,
        contents(CODE, "")?,
        contents(CUSTOM, "name")?,
    ];
    let [imports, code, names] = [&imports, &code, &names].map(|bytes| Bytes::new(bytes, LittleEndian));
    let first = imported_functions(imports).map_err(|_| FORMAT.damaged("in its imports"))?;
    let mut bodies =
        numbered_bodies(code, first, layout.dwarf_base).map_err(|_| FORMAT.damaged("in its code"))?;
    let mut rename = |index: u64, name: Bytes| {
        let body = index
            .checked_sub(first)
            .and_then(|index| bodies.get_mut(usize::try_from(index).ok()?));
        if let Some((_, symbol)) = body {
            symbol.name = Name::new(decode(&name));
        }
    };
    for_each_name(names, &mut rename).map_err(|_| FORMAT.damaged("in its names"))?;
    Ok(bodies)
}

fn sections(layout: &Layout) -> Result<Vec<Section>> {
    let size = layout.file.size();
    if layout.read(4..8)? != VERSION {
        let problem = Problem::new("it is a WebAssembly component, and not a module").of_kind(Kind::Unknown);
        return Err(
            problem.remedy("Give the module inside it, which `wasm-tools component unbundle` takes out.")
        );
    }
    let mut sections = Vec::new();
    let mut offset = 8;
    while offset < size {
        if sections.len() == MOST_SECTIONS {
            return Err(FORMAT.damaged("it has too many sections"));
        }
        let header = layout.read(offset..size.min(offset + HEADER_BYTES))?;
        let section = section(Bytes::new(&header, LittleEndian), offset).map_err(|_| FORMAT.cut_short())?;
        layout.check(&section.bytes)?;
        offset = section.bytes.end;
        sections.push(section);
    }
    Ok(sections)
}

/// The section whose `header` lies at `offset`.
fn section(header: Bytes, offset: u64) -> gimli::Result<Section> {
    let mut rest = header;
    let position = |rest: &Bytes| offset + (header.len() - rest.len()) as u64;
    let kind = rest.read_u8()?;
    let size = rest.read_uleb128_u32()?;
    let bytes = span(position(&rest), size);
    let name = (kind == CUSTOM).then(|| sized(&mut rest).ok()).flatten();
    Ok(Section {
        kind,
        name: name.map_or(String::new(), |name| decode(&name).into()),
        bytes: position(&rest).min(bytes.end)..bytes.end,
    })
}

/// Takes a length, and so many bytes.
fn sized<'a>(bytes: &mut Bytes<'a>) -> gimli::Result<Bytes<'a>> {
    let length = bytes.read_uleb128_u32()?;
    bytes.split(length as usize)
}

/// Takes the number of a list's items. A section that is absent has none.
fn count(bytes: &mut Bytes) -> gimli::Result<u64> {
    if bytes.is_empty() {
        Ok(0)
    } else {
        bytes.read_uleb128()
    }
}

fn imported_functions(mut imports: Bytes) -> gimli::Result<u64> {
    let mut functions = 0;
    for _ in 0..count(&mut imports)? {
        let _module = sized(&mut imports)?;
        let _name = sized(&mut imports)?;
        let kind = imports.read_u8()?;
        functions += u64::from(kind == 0);
        // A table and a global have a type of value, and a table and a memory have limits.
        if matches!(kind, 1 | 3) && matches!(imports.read_u8()?, 0x63 | 0x64) {
            let _referent = imports.read_sleb128()?;
        }
        let first = imports.read_uleb128()?;
        let further = match kind {
            1 | 2 => 1 + (first & 1) + (first >> 3 & 1),
            4 => 1,
            _ => 0,
        };
        for _ in 0..further {
            imports.read_uleb128()?;
        }
    }
    Ok(functions)
}

/// The bodies in `code`, which lies at `start`. The first has the index `first`.
fn numbered_bodies(code: Bytes, first: u64, start: u64) -> gimli::Result<Vec<(u64, Symbol)>> {
    let mut rest = code;
    let mut bodies = Vec::new();
    for index in (first..).take(count(&mut rest)?.try_into().unwrap_or(usize::MAX)) {
        let mut body = sized(&mut rest)?;
        let symbol = Symbol {
            address: VirtualAddress(start + body.offset_from(code) as u64),
            size: body.len() as u64,
            name: Name::new(unnamed(index)),
        };
        // Even an empty function has a count of locals and an `end`.
        body.read_u16()?;
        bodies.push((index, symbol));
    }
    Ok(bodies)
}

fn for_each_name(mut names: Bytes, each: &mut dyn FnMut(u64, Bytes)) -> gimli::Result<()> {
    while !names.is_empty() {
        let kind = names.read_u8()?;
        let mut part = sized(&mut names)?;
        if kind == FUNCTION_NAMES {
            for _ in 0..count(&mut part)? {
                each(part.read_uleb128()?, sized(&mut part)?);
            }
        }
    }
    Ok(())
}

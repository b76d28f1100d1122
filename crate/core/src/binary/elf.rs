//! The headers of an ELF file of any class and byte order, and the bytes of its sections.
//!
//! The headers are read through `object`'s ELF traits and not through `object::File`, which loads both symbol
//! tables as it opens: 28 MB of LLVM 22's library, where the headers are 5 kB. A dropped folder can hold
//! hundreds of binaries that are only ever identified.

use std::io::{BufRead, BufReader, Read, Seek, SeekFrom};
use std::ops::Range;

use object::read::elf::{CompressionHeader, FileHeader, NoteIterator, ProgramHeader, SectionHeader};
use object::{Endian, Endianness, ReadCache, elf, pod};

use super::build_id::hex;
use super::layout::{Architecture, BinaryFormat, Segment};
use crate::base::file::File;
use crate::base::limits;
use crate::base::problem::{Kind, Problem, Result};
use crate::profile::{FileOffset, VirtualAddress};

/// The bytes with which every ELF file starts.
pub const MAGIC: &[u8] = b"\x7fELF";
/// The header of a 32-bit file of either byte order. As a type parameter it selects that class's records.
pub type Header32 = elf::FileHeader32<Endianness>;
/// The header of a 64-bit file of either byte order. As a type parameter it selects that class's records.
pub type Header64 = elf::FileHeader64<Endianness>;

/// The headers of an ELF file. The bytes of its sections are read only when they are asked for.
pub struct Elf {
    /// The file, from which sections are read on demand.
    pub file: File,
    /// Whether the file's records are of the 64-bit class.
    pub is_64: bool,
    /// The byte order of every number in the file.
    pub endian: Endianness,
    /// Whether this is a program at fixed addresses, a shared object, an object file or a core dump.
    pub file_type: elf::FileType,
    /// The processor that the code is for.
    pub machine: elf::Machine,
    /// The GNU build id in lower-case hex, or empty if the file has none.
    pub build_id: String,
    /// The loadable segments, in the order of the program headers.
    pub segments: Vec<Segment>,
    /// Every section, at the index by which symbols and links refer to it.
    pub sections: Vec<Section>,
}

/// The header of a section.
#[derive(Clone, Debug)]
pub struct Section {
    /// The section's name, such as `.text`. An overlong one is cut.
    pub name: String,
    /// Where the section starts among the binary's own addresses, or 0 if it is not loaded.
    pub address: VirtualAddress,
    /// The section's size in bytes. For a compressed section this is the size before inflating.
    pub size: u64,
    /// Whether the section is marked as code.
    pub executable: bool,
    /// What the section holds, such as a symbol table or no bytes at all.
    pub(super) section_type: elf::SectionType,
    /// The index of a related section. For a symbol table that is the table of its names.
    pub(super) link: usize,
    offset: u64,
    compressed: bool,
}

impl Section {
    /// The addresses that the section takes up once it is loaded.
    pub fn addresses(&self) -> Range<u64> {
        self.address.0..self.address.0.saturating_add(self.size)
    }

    /// Whether the file holds the section's contents. A debug file keeps the headers of the code's
    /// sections, but not their bytes.
    pub fn has_bytes(&self) -> bool {
        self.section_type != elf::SHT_NOBITS && self.size > 0
    }
}

impl Elf {
    /// Reads the headers and the build id of `file`, and nothing else.
    pub fn parse(file: &File) -> Result<Self> {
        let start = file.bytes(0, file.size().min(64))?;
        match start.strip_prefix(MAGIC) {
            Some([1, ..]) => Self::parse_class::<Header32>(file, &start),
            Some([2, ..]) => Self::parse_class::<Header64>(file, &start),
            Some([]) => Err(cut_short()),
            Some(_) => Err(damaged("it is of neither 32 nor 64 bits")),
            None => Err(Problem::new("it is not an ELF file").of_kind(Kind::Unknown)),
        }
    }

    fn parse_class<H: FileHeader<Endian = Endianness>>(file: &File, start: &[u8]) -> Result<Self> {
        if start.len() < size_of::<H>() {
            return Err(cut_short());
        }
        let data = &ReadCache::new(file.reader());
        let header = H::parse(data).map_err(damaged)?;
        let endian = header.endian().map_err(damaged)?;
        let table_size = u64::from(header.e_shnum(endian)) * u64::from(header.e_shentsize(endian));
        if table_size.saturating_add(header.e_shoff(endian).into()) > file.size() {
            return Err(cut_short());
        }
        let programs = header.program_headers(endian, data).map_err(damaged)?;
        let sections = header.section_headers(endian, data).map_err(damaged)?;
        let names = header
            .shstrndx(endian, data)
            .ok()
            .and_then(|index| sections.get(index as usize));
        let names = names
            .map_or(Ok(&[][..]), |names| names.data(endian, data))
            .map_err(damaged)?;

        let file_type = header.e_type(endian);
        let in_sections = sections
            .iter()
            .filter_map(|section| section.notes(endian, data).ok()?);
        let in_segments = programs
            .iter()
            .filter_map(|program| program.notes(endian, data).ok()?);
        let mut notes = in_sections.chain(in_segments).take(NOTES_SEARCHED);
        let build_id = notes
            .find_map(|notes| build_id::<H>(notes, endian))
            .unwrap_or_default();

        let segments = programs
            .iter()
            .filter(|program| program.p_type(endian) == elf::PT_LOAD);
        let segments = segments.map(|program| Segment {
            offset: FileOffset(program.p_offset(endian).into()),
            address: VirtualAddress(program.p_vaddr(endian).into()),
            size: program.p_filesz(endian).into(),
            executable: program.p_flags(endian).contains(elf::PF_X),
        });
        let sections = sections.iter().map(|section| {
            let name = string_at(names, section.sh_name(endian));
            Section {
                name: String::from_utf8_lossy(&name[..name.len().min(SECTION_NAME_BYTES)]).into(),
                address: VirtualAddress(section.sh_addr(endian).into()),
                size: section.sh_size(endian).into(),
                executable: section.sh_flags(endian).contains(elf::SHF_EXECINSTR),
                section_type: section.sh_type(endian),
                link: section.sh_link(endian) as usize,
                offset: section.sh_offset(endian).into(),
                compressed: section.sh_flags(endian).contains(elf::SHF_COMPRESSED),
            }
        });
        Ok(Self {
            file: file.clone(),
            is_64: header.is_type_64(),
            endian,
            file_type,
            machine: header.e_machine(endian),
            build_id,
            segments: segments.collect(),
            sections: sections.collect(),
        })
    }

    /// The section of this name that has bytes; `.debug_info` may be stored as `.zdebug_info`.
    pub fn section(&self, name: &str) -> Option<&Section> {
        self.sections_named(name).next()
    }

    fn sections_named(&self, name: &str) -> impl Iterator<Item = &Section> {
        let is_named = move |section: &Section| {
            section.name == name
                || (section.name.starts_with(".zdebug") && name.strip_prefix('.') == Some(&section.name[2..]))
        };
        self.sections
            .iter()
            .filter(move |section| section.has_bytes() && is_named(section))
    }

    /// The first section of this type that has bytes.
    pub fn section_of_type(&self, section_type: elf::SectionType) -> Option<&Section> {
        self.sections
            .iter()
            .find(|section| section.section_type == section_type && section.has_bytes())
    }

    /// The bytes of the sections of this name, joined: in a `.dwo` file GCC gives each type unit its own.
    pub fn bytes_of(&self, name: &str) -> Result<Vec<u8>> {
        let mut sections = self.sections_named(name);
        let mut bytes = sections
            .next()
            .map_or(Ok(Vec::new()), |first| self.bytes(first))?;
        for section in sections {
            bytes.extend(self.bytes(section)?);
            if bytes.len() as u64 > self.file.size().saturating_mul(limits::TABLE_SHARING as u64) {
                return Err(damaged("its sections overlap"));
            }
        }
        Ok(bytes)
    }

    /// The contents of `section`, inflated if they are compressed.
    pub fn bytes(&self, section: &Section) -> Result<Vec<u8>> {
        if !section.has_bytes() {
            return Ok(Vec::new());
        }
        if section.offset.saturating_add(section.size) > self.file.size() {
            return Err(cut_short());
        }
        if !section.compressed && !section.name.starts_with(".zdebug") {
            return Ok(self.file.bytes(section.offset, section.size)?);
        }
        let mut reader = self.file.reader();
        reader.seek(SeekFrom::Start(section.offset))?;
        let mut packed =
            BufReader::with_capacity(section.size.min(4 << 20) as usize, reader.take(section.size));
        let Packing { method, size } = match (section.compressed, self.is_64) {
            (true, true) => compression_header::<Header64>(&mut packed, self.endian)?,
            (true, false) => compression_header::<Header32>(&mut packed, self.endian)?,
            (false, _) => {
                let mut signature = [0; 4];
                let mut size = [0; 8];
                packed.read_exact(&mut signature)?;
                packed.read_exact(&mut size)?;
                Packing {
                    method: elf::ELFCOMPRESS_ZLIB,
                    size: u64::from_be_bytes(size),
                }
            }
        };
        let most = (section.size.saturating_mul(limits::STRONG_EXPANSION_RATIO))
            .clamp(limits::EXPANSION_FREE_BYTES, limits::IN_MEMORY_BYTES);
        if size > most {
            return Err(limits::exceeded_by_binary(
                &section.name,
                most >> 20,
                "MiB, once inflated",
            ));
        }
        // The size is only claimed, so no more is reserved than real ratios would need.
        let mut bytes = Vec::with_capacity(size.min(section.size.saturating_mul(32)) as usize);
        inflate(method, packed, size, &mut bytes)?;
        if bytes.len() as u64 != size {
            return Err(damaged(format!(
                "{} inflates to {} bytes, not {size}",
                section.name,
                bytes.len()
            )));
        }
        Ok(bytes)
    }

    /// Where the code lies. Unlike the segments, the sections of a debug file still say so.
    pub fn code_ranges(&self) -> Vec<Range<u64>> {
        if self.sections.is_empty() {
            return self
                .segments
                .iter()
                .filter(|segment| segment.executable)
                .map(Segment::addresses)
                .collect();
        }
        self.sections
            .iter()
            .filter(|section| section.executable)
            .map(Section::addresses)
            .collect()
    }

    /// Whether the file holds the bytes of its code, which a separate debug file does not.
    pub fn has_code(&self) -> bool {
        let mut code = self
            .sections
            .iter()
            .filter(|section| section.executable)
            .peekable();
        !self.segments.is_empty() && (code.peek().is_none() || code.any(Section::has_bytes))
    }

    /// The processor that the code is for.
    pub fn architecture(&self) -> Architecture {
        match self.machine {
            elf::EM_X86_64 => Architecture::X86_64,
            elf::EM_386 => Architecture::X86,
            elf::EM_AARCH64 => Architecture::Aarch64,
            _ => Architecture::Other,
        }
    }

    /// The file's byte order, as gimli names it.
    pub fn dwarf_endian(&self) -> gimli::RunTimeEndian {
        if self.endian.is_big_endian() {
            gimli::RunTimeEndian::Big
        } else {
            gimli::RunTimeEndian::Little
        }
    }
}

const NOTES_SEARCHED: usize = 32;
const SECTION_NAME_BYTES: usize = 64;

/// The build id among `notes` that are in this machine's byte order, as the running kernel shows its own.
pub fn build_id_in_notes(notes: &[u8]) -> Option<String> {
    let endian = Endianness::default();
    build_id(NoteIterator::<Header64>::new(endian, 4, notes).ok()?, endian)
}

fn build_id<H: FileHeader>(mut notes: NoteIterator<H>, endian: H::Endian) -> Option<String> {
    while let Some(note) = notes.next().ok()? {
        if note.name() == elf::ELF_NOTE_GNU && note.n_type(endian) == elf::NT_GNU_BUILD_ID {
            return Some(hex(note.desc()));
        }
    }
    None
}

/// How a section is compressed.
struct Packing {
    method: elf::CompressionType,
    /// The size that the section claims to have once inflated.
    size: u64,
}

fn compression_header<H: FileHeader>(packed: &mut impl Read, endian: H::Endian) -> Result<Packing> {
    let mut bytes = vec![0; size_of::<H::CompressionHeader>()];
    packed.read_exact(&mut bytes)?;
    let (header, _) = pod::from_bytes::<H::CompressionHeader>(&bytes).map_err(|()| cut_short())?;
    Ok(Packing {
        method: header.ch_type(endian),
        size: header.ch_size(endian).into(),
    })
}

fn inflate(
    method: elf::CompressionType,
    mut packed: impl BufRead,
    size: u64,
    bytes: &mut Vec<u8>,
) -> Result<()> {
    match method {
        elf::ELFCOMPRESS_ZLIB => {
            flate2::bufread::ZlibDecoder::new(packed)
                .take(size)
                .read_to_end(bytes)
                .map_err(damaged)?;
        }
        // Linkers that compress in parallel write several frames.
        elf::ELFCOMPRESS_ZSTD => {
            while (bytes.len() as u64) < size && !packed.fill_buf()?.is_empty() {
                let frame = ruzstd::decoding::StreamingDecoder::new(&mut packed).map_err(damaged)?;
                frame
                    .take(size - bytes.len() as u64)
                    .read_to_end(bytes)
                    .map_err(damaged)?;
            }
        }
        _ => return Err(Problem::new("a section is compressed with neither zlib nor zstd")),
    }
    Ok(())
}

/// The string at `offset` of a string table; empty if that lies outside.
pub fn string_at(table: &[u8], offset: u32) -> &[u8] {
    let rest = table.get(offset as usize..).unwrap_or_default();
    &rest[..memchr::memchr(0, rest).unwrap_or(rest.len())]
}

/// The bytes of a symbol table, and those of its strings.
pub fn table_bytes(elf: &Elf, table: &Section) -> Result<(Vec<u8>, Vec<u8>)> {
    let strings = elf
        .sections
        .get(table.link)
        .ok_or_else(|| damaged("a symbol table has no strings"))?;
    Ok((elf.bytes(table)?, elf.bytes(strings)?))
}

/// The whole records of a table. Bytes left over at the end are ignored.
pub fn records<T: pod::Pod>(bytes: &[u8]) -> &[T] {
    pod::slice_from_bytes(bytes, bytes.len() / size_of::<T>()).map_or(&[], |(records, _)| records)
}

/// The refusal of an ELF file that contradicts itself, with `cause` in parentheses.
pub fn damaged(cause: impl std::fmt::Display) -> Problem {
    BinaryFormat::Elf.damaged(cause)
}

fn cut_short() -> Problem {
    BinaryFormat::Elf.cut_short()
}

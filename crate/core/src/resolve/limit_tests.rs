//! Binaries that pass a limit. Each is a fixture with one part replaced, and keeps the names of its symbols.

use std::mem::offset_of;

use object::read::elf::{ElfFile64, FileHeader, ProgramHeader};
use object::{LittleEndian, Object, ObjectSection, elf};

use super::testing::{identified, text_of, whole};
use super::{Library, symbolize};
use crate::base::file::File;
use crate::base::limits;
use crate::profile::VirtualAddress;

type Header = elf::FileHeader64<LittleEndian>;
type Segment = elf::ProgramHeader64<LittleEndian>;
type Section = elf::SectionHeader64<LittleEndian>;
type Compression = elf::CompressionHeader64<LittleEndian>;

const METER: &str = "symbols/meter-gc";
/// An address in the function `measure` of that fixture.
const IN_MEASURE: u64 = 0x119b;

fn parsed(bytes: &[u8]) -> ElfFile64<'_, LittleEndian> {
    ElfFile64::parse(bytes).unwrap()
}

fn overwrite(bytes: &mut [u8], offset: usize, new: &[u8]) {
    bytes[offset..][..new.len()].copy_from_slice(new);
}

/// Appends `contents` to a binary, and points the header of the section `name` to them.
fn replace_section(bytes: &mut Vec<u8>, name: &str, contents: &[u8]) {
    let file = parsed(bytes);
    let index = file.section_by_name(name).unwrap().index().0;
    let header = file.elf_header().e_shoff(LittleEndian) as usize + index * size_of::<Section>();
    let offset_and_size = [bytes.len() as u64, contents.len() as u64].map(u64::to_le_bytes);
    overwrite(
        bytes,
        header + offset_of!(Section, sh_offset),
        &offset_and_size.concat(),
    );
    bytes.extend(contents);
}

/// The fixture with DWARF in which `depth` calls are inlined into one another at [`IN_MEASURE`].
fn with_inlined_calls(depth: usize) -> Vec<u8> {
    use gimli::*;
    // Each kind of entry has children, a name, a first address and a length.
    let attributes = [
        (DW_AT_name, DW_FORM_string),
        (DW_AT_low_pc, DW_FORM_addr),
        (DW_AT_high_pc, DW_FORM_data1),
    ];
    let mut abbreviations = Vec::new();
    for (code, tag) in (1..).zip([DW_TAG_compile_unit, DW_TAG_subprogram, DW_TAG_inlined_subroutine]) {
        abbreviations.extend([code, tag.0 as u8, DW_CHILDREN_yes.0]);
        abbreviations.extend(
            attributes
                .iter()
                .flat_map(|(name, form)| [name.0 as u8, form.0 as u8]),
        );
        abbreviations.extend([0, 0]);
    }
    abbreviations.push(0);

    let entry = |code| [&[code, b'f', 0][..], &IN_MEASURE.to_le_bytes(), &[1]].concat();
    let version_4_header = vec![4, 0, 0, 0, 0, 0, 8];
    let ends = vec![0; depth + 2];
    let unit = [version_4_header, entry(1), entry(2), entry(3).repeat(depth), ends].concat();
    let info = [&(unit.len() as u32).to_le_bytes()[..], &unit].concat();

    let mut bytes = whole(METER);
    replace_section(&mut bytes, ".debug_abbrev", &abbreviations);
    replace_section(&mut bytes, ".debug_info", &info);
    bytes
}

/// The names of the frames at `address`, and the notices.
fn named(bytes: Vec<u8>, address: u64) -> (Vec<String>, String) {
    let files = identified([File::in_memory("binary", bytes)]);
    let found = symbolize(&files, &[VirtualAddress(address)]).unwrap();
    let names = found.addresses[0]
        .frames
        .iter()
        .map(|frame| frame.name.to_string());
    (names.collect(), text_of(&found.notices))
}

#[test]
fn inlining_is_whole_up_to_its_limit_and_left_out_past_it() {
    let (names, notices) = named(with_inlined_calls(limits::INLINE_DEPTH), IN_MEASURE);
    assert_eq!((names.len(), notices.as_str()), (limits::INLINE_DEPTH + 1, ""));

    let (names, notices) = named(with_inlined_calls(limits::INLINE_DEPTH + 1), IN_MEASURE);
    assert_eq!(names, ["measure"]);
    assert!(notices.contains("the depth of inlining"), "{notices}");
}

#[test]
fn a_small_section_may_not_inflate_to_a_gigabyte() {
    let mut bytes = whole("symbols/ledger-zstd");
    let file = parsed(&bytes);
    let (start, _) = file.section_by_name(".debug_info").unwrap().file_range().unwrap();
    overwrite(
        &mut bytes,
        start as usize + offset_of!(Compression, ch_size),
        &(1u64 << 30).to_le_bytes(),
    );
    let (names, notices) = named(bytes, 0x1165);
    assert_eq!(names, ["bank::Account::add(bank::Money)"]);
    assert!(notices.contains("MiB, once inflated"), "{notices}");
}

#[test]
fn segments_may_not_cover_the_file_again_and_again() {
    const COPIES: u16 = 1_000;
    let mut bytes = whole(METER);
    let file = parsed(&bytes);
    let is_code = |header: &&Segment| header.p_flags(LittleEndian) & elf::PF_X == elf::PF_X;
    let code = file.elf_program_headers().iter().find(is_code).unwrap();
    let mut header = object::bytes_of(code).to_vec();
    overwrite(
        &mut header,
        offset_of!(Segment, p_filesz),
        &0x3000u64.to_le_bytes(),
    );
    let start = bytes.len().next_multiple_of(8);
    bytes.resize(start, 0);
    bytes.extend(header.repeat(COPIES.into()));
    overwrite(
        &mut bytes,
        offset_of!(Header, e_phoff),
        &(start as u64).to_le_bytes(),
    );
    overwrite(&mut bytes, offset_of!(Header, e_phnum), &COPIES.to_le_bytes());

    let files = identified([File::in_memory("binary", bytes)]);
    let binary = Library::default().with(&files).open(&files[0]).unwrap();
    assert!(binary.code(IN_MEASURE..IN_MEASURE + 1).is_empty());
    let notices = text_of(&binary.losses());
    assert!(notices.contains("the overlap of its segments"), "{notices}");
}

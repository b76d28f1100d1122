//! What the kinds of binary have in common: a format, a processor, and the places of their code.

use std::fmt::Display;
use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::role::Role;
use crate::base::file::File;
use crate::base::problem::{Kind, Problem, Result};
use crate::profile::{FileOffset, VirtualAddress};

/// The container in which a file holds code, symbols or debug info.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum BinaryFormat {
    /// Linux's executables, libraries and debug files.
    #[default]
    Elf,
    /// Apple's, and the file inside a dSYM.
    MachO,
    /// Windows' executables and libraries.
    Pe,
    /// Windows' debug files.
    Pdb,
    /// A WebAssembly module.
    Wasm,
    /// A list of symbols, which has no headers.
    List,
}

/// The processor that a binary is for, as far as decoding and unwinding tell them apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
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

/// A part of the file that the loader maps.
#[derive(Clone, Copy, Debug)]
pub struct Segment {
    /// Where the segment starts in the file.
    pub offset: FileOffset,
    /// Where the segment starts among the binary's own addresses.
    pub address: VirtualAddress,
    /// How many bytes of the file the segment holds. The loader may add zeros after them.
    pub size: u64,
    /// Whether the loader maps the segment as code.
    pub executable: bool,
}

/// What the headers say of a binary that is no ELF file.
pub struct Layout {
    /// The file, or of a universal one the slice, from which offsets count.
    pub file: File,
    pub format: BinaryFormat,
    pub role: Role,
    pub architecture: Architecture,
    /// The UUID, or the GUID and the age, in lower-case hex. It is empty if the file has none.
    pub build_id: String,
    /// The address from which relative addresses count.
    pub base: VirtualAddress,
    pub segments: Vec<Segment>,
    /// The addresses that hold code.
    pub code: Vec<Range<u64>>,
    /// The address from which those in its DWARF count.
    pub dwarf_base: u64,
    /// The sections of DWARF, by the names that they have in ELF, each with its bytes in the file.
    pub dwarf: Vec<(String, Range<u64>)>,
    /// Whether it names more functions than it exports.
    pub has_symtab: bool,
    /// Whether it is a PE file that exports names.
    pub has_exports: bool,
    /// The base name of its PDB, if it names one.
    pub debug_name: Option<String>,
}

impl BinaryFormat {
    fn title(self) -> &'static str {
        match self {
            Self::Elf => "ELF file",
            Self::MachO => "Mach-O file",
            Self::Pe => "PE file",
            Self::Pdb => "PDB file",
            Self::Wasm => "WebAssembly module",
            Self::List => "list of symbols",
        }
    }

    /// The refusal of such a file that contradicts itself, with `cause` in parentheses.
    pub(super) fn damaged(self, cause: impl Display) -> Problem {
        Problem::new(format!("the {} is damaged ({cause})", self.title())).remedy("Copy or build it again.")
    }

    /// The refusal of such a file that ends too early.
    pub(super) fn cut_short(self) -> Problem {
        Problem::new(format!("the {} is truncated", self.title()))
            .of_kind(Kind::Truncated)
            .remedy("Copy or build it again.")
    }
}

impl Segment {
    /// The addresses of the bytes that the file holds of the segment.
    pub fn addresses(&self) -> Range<u64> {
        span(self.address.0, self.size)
    }
}

impl Layout {
    /// A binary with code, of which nothing else is known yet.
    pub fn new(file: &File, format: BinaryFormat, architecture: Architecture) -> Self {
        Self {
            file: file.clone(),
            format,
            role: Role::Code,
            architecture,
            build_id: String::new(),
            base: VirtualAddress(0),
            segments: Vec::new(),
            code: Vec::new(),
            dwarf_base: 0,
            dwarf: Vec::new(),
            has_symtab: false,
            has_exports: false,
            debug_name: None,
        }
    }

    /// Fails unless the file has all of `bytes`.
    pub fn check(&self, bytes: &Range<u64>) -> Result<()> {
        match bytes.end <= self.file.size() {
            true => Ok(()),
            false => Err(self.format.cut_short()),
        }
    }

    /// The file's bytes at these offsets.
    pub fn read(&self, bytes: Range<u64>) -> Result<Vec<u8>> {
        self.check(&bytes)?;
        Ok(self
            .file
            .bytes(bytes.start, bytes.end.saturating_sub(bytes.start))?)
    }

    /// Where the section of DWARF that ELF calls `name` lies, if it has bytes.
    pub fn dwarf_section(&self, name: &str) -> Option<Range<u64>> {
        let found = self
            .dwarf
            .iter()
            .find(|(its, bytes)| its == name && !bytes.is_empty());
        found.map(|(_, bytes)| bytes.clone())
    }
}

/// The `size` numbers from `start` on.
pub fn span(start: impl Into<u64>, size: impl Into<u64>) -> Range<u64> {
    let start = start.into();
    start..start.saturating_add(size.into())
}

/// The refusal of an object file.
pub fn not_linked() -> Problem {
    Problem::new("it is an object file that has not been linked, and names no frames")
        .of_kind(Kind::Unknown)
        .remedy("Give the executable or library; for a kernel module, a copy of /proc/kallsyms.")
}

//! The executables and libraries of a profiled process, and addresses in them.

use serde::{Deserialize, Serialize};

use super::column::id;

id!(
    /// Identifies a row of a profile's modules.
    ModuleId
);

/// A distance from the start of a module's file. It is the same in every run, whatever ASLR does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct FileOffset(
    /// The distance in bytes.
    pub u64,
);

/// An address as a binary's symbols and DWARF give it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct VirtualAddress(
    /// The address as a bare number, counting bytes.
    pub u64,
);

/// Where in its module a frame's instruction lies.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Address {
    /// An offset in the module's file, which is what a profile keeps wherever it can.
    Offset(FileOffset),
    /// An address in memory, kept where no offset can be known: outside every mapping, in the kernel, in
    /// generated code.
    Virtual(VirtualAddress),
    /// A distance from where the module was loaded: its first segment, `__TEXT` or its image base.
    Relative(u64),
}

impl Address {
    /// The bare offset or address, for display and for formats that do not tell the two apart.
    pub fn number(self) -> u64 {
        match self {
            Self::Offset(FileOffset(number))
            | Self::Virtual(VirtualAddress(number))
            | Self::Relative(number) => number,
        }
    }
}

/// An executable, library or other stretch of code that the profiled process had mapped.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Module {
    /// The path of the module's file on the profiled machine.
    pub path: String,
    /// The build id in lower-case hex, or empty where the profile has none.
    pub build_id: String,
    /// Which binary named the module's frames, if any did.
    pub symbols: Symbols,
}

/// What resolving found for a module.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Symbols {
    /// No binary was used: none was given, or the profile has names of its own.
    #[default]
    None,
    /// A file of the module's name was refused, because it is another build.
    Mismatched {
        /// The path of the refused file.
        file: String,
        /// The refused file's build id in lower-case hex, or empty if it has none.
        build_id: String,
    },
    /// A binary named the module's frames.
    Found {
        /// The path by which the user knows the binary.
        file: String,
        /// Whether any of the module's addresses got a source line.
        has_lines: bool,
        /// Whether the binary was chosen by its name, with no build id to confirm it.
        matched_by_name: bool,
        /// Whether the addresses agree with the binary's instructions, or did not need checking.
        fits: bool,
    },
}

/// The path of the module that stands for the kernel itself, which is perf's name for it.
pub const KERNEL_IMAGE: &str = "[kernel.kallsyms]";

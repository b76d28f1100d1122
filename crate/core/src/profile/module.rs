//! The executables and libraries of a profiled process, and addresses in them.

use serde::{Deserialize, Serialize};

use super::column::id;

id!(ModuleId);

/// A distance from the start of a module's file. It is the same in every run, whatever ASLR does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct FileOffset(pub u64);

/// An address as a binary's symbols and DWARF give it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct VirtualAddress(pub u64);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Address {
    Offset(FileOffset),
    /// Where no offset can be known: outside every mapping, in the kernel, in generated code.
    Virtual(VirtualAddress),
}

impl Address {
    pub fn number(self) -> u64 {
        match self {
            Self::Offset(FileOffset(number)) | Self::Virtual(VirtualAddress(number)) => number,
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Module {
    /// As the profiled machine had it.
    pub path: String,
    /// Lower-case hex, or empty where the profile has none.
    pub build_id: String,
    pub symbols: Symbols,
}

/// What resolving found for a module.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Symbols {
    /// No binary was used: none was given, or the profile has names of its own.
    #[default]
    None,
    /// A file of its name was refused, because it is another build.
    Mismatched { file: String, build_id: String },
    /// `file` named its frames. Without a build id to go by it was `matched_by_name`.
    Found { file: String, has_lines: bool, matched_by_name: bool, fits: bool },
}

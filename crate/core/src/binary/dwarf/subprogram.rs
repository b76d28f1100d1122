//! What DWARF says of a function, and where it says it.

use std::sync::Arc;

use super::sections::Home;
use crate::binary::Name;

/// A function as DWARF describes it, whether it is inlined or not.
#[derive(Debug, Default)]
pub struct Subprogram {
    /// The linkage name or, where there is none, the plain name. It has none if the file that holds
    /// it is missing.
    pub name: Option<Arc<Name>>,
    /// The end of the plain name that the linkage name lacks, such as `<u64>`; mostly empty.
    pub type_arguments: Box<str>,
    /// The source file in which the function is defined; empty where that is not known.
    pub decl_file: Box<str>,
    /// The line on which the function is defined, or 0 where that is not known.
    pub decl_line: u32,
}

/// Where a debugging information entry lies.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Entry {
    /// The file that holds the entry.
    pub(super) home: Home,
    /// The entry's offset in that file's `.debug_info`.
    pub(super) offset: usize,
}

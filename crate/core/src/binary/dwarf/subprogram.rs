//! What DWARF says of a function, and where it says it.

use std::sync::Arc;

use super::sections::Home;
use crate::binary::Name;

#[derive(Debug, Default)]
pub struct Subprogram {
    /// The linkage name or, where there is none, the plain name. It has none if the file that holds
    /// it is missing.
    pub name: Option<Arc<Name>>,
    /// Where it is defined; empty and 0 where that is not known.
    pub decl_file: Box<str>,
    pub decl_line: u32,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Entry {
    pub(super) home: Home,
    /// In `.debug_info`.
    pub(super) offset: usize,
}

//! The lines and inlined functions of a binary, from DWARF or from a PDB.

use super::dwarf::{DebugFrame, Dwarf, Subprogram};
use super::pdb::Pdb;
use crate::profile::VirtualAddress;

/// Debug info that has been opened.
pub enum DebugInfo {
    Dwarf(Box<Dwarf>),
    Pdb(Box<Pdb>),
}

impl DebugInfo {
    /// The functions at `address`, innermost first; none where nothing covers it.
    pub fn frames(&self, address: VirtualAddress) -> Vec<DebugFrame<'_>> {
        match self {
            Self::Dwarf(dwarf) => dwarf.frames(address),
            Self::Pdb(pdb) => pdb.frames(address),
        }
    }

    /// The function that is not inlined at `address`.
    pub fn outermost(&self, address: VirtualAddress) -> Option<&Subprogram> {
        match self {
            Self::Dwarf(dwarf) => dwarf.outermost(address),
            Self::Pdb(pdb) => pdb.frames(address).last()?.function,
        }
    }
}

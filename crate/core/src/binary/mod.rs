//! An ELF file: identity, symbols, DWARF, unwind tables, instructions.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::file::File;
use crate::problem::Result;
use crate::profile::Module;

/// Whether a file that starts so can name frames.
pub fn detect(start: &[u8]) -> bool {
    start.starts_with(b"\x7fELF")
}

/// What matching needs to know of a binary or debug file. Only headers are read to find it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Identity {
    /// Lower-case hex, or empty.
    pub build_id: String,
}

impl Identity {
    pub fn of(_file: &File) -> Result<Self> {
        Ok(Self::default())
    }
}

/// An executable or library together with its debug files.
pub struct Binary {}

/// How readers and writers reach the binaries that were given.
pub trait Binaries {
    /// The binary that serves `module` for the profile at `profile_path`.
    fn serving(&self, module: &Module, profile_path: &str) -> Option<Arc<Binary>>;
}

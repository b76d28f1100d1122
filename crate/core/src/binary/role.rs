//! The kinds of file that can name frames.

use serde::{Deserialize, Serialize};

/// What a file that can name frames is to a profile.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Role {
    /// An executable or a library.
    #[default]
    Code,
    /// The symbols and DWARF that were stripped from a binary, or that dwz moved out of several; a dSYM or a PDB.
    Debug,
    /// A `.dwo` or `.dwp` file.
    Split,
    /// A copy of `/proc/kallsyms`.
    KernelSymbols,
    /// A `perf-PID.map` file.
    JitSymbols,
    /// The names of the addresses in one profile, which samply writes beside it.
    Sidecar,
}

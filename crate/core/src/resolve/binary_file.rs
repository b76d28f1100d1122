//! A binary or debug file that is at hand, and how it came to be.

use serde::{Deserialize, Serialize};

use crate::base::file::File;
use crate::binary::Identity;

/// A binary or debug file that was given.
#[derive(Clone)]
pub struct BinaryFile {
    /// Never reused for other bytes, so what was parsed can be kept under it.
    pub id: u32,
    pub file: File,
    pub identity: Identity,
    pub provenance: Provenance,
}

/// How a binary came to be at hand.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Provenance {
    /// The user named it, and should hear if it is of no use.
    Named,
    /// It lay in a folder or an archive that the user gave, perhaps among hundreds.
    InFolder,
    /// The command came across it while searching, or it may be mere test data. It is used only where it fits.
    Searched,
}

impl BinaryFile {
    pub fn given(id: u32, file: File, identity: Identity) -> Self {
        Self { id, file, identity, provenance: Provenance::Named }
    }
}

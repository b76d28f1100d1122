//! A binary or debug file that is at hand, and how it came to be.

use serde::{Deserialize, Serialize};

use crate::base::file::File;
use crate::binary::Identity;

/// A binary or debug file that was given.
#[derive(Clone)]
pub struct BinaryFile {
    /// The file's number. It is never reused for other bytes, so what was parsed can be kept under it.
    pub id: u32,
    /// The file's path and bytes, which are read only once a profile needs them.
    pub file: File,
    /// What the file's headers say of it, which is all that matching goes by.
    pub identity: Identity,
    /// How the file came to be at hand, which decides how far it is trusted.
    pub provenance: Provenance,
}

/// How a binary came to be at hand.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Provenance {
    /// The user named the binary, and should hear if it is of no use.
    Named,
    /// The binary lay in a folder or an archive that the user gave, perhaps among hundreds.
    InFolder,
    /// The command came across the binary while searching, or it may be mere test data. It is used only
    /// where it fits.
    Searched,
}

impl BinaryFile {
    /// A file that the user named.
    pub fn given(id: u32, file: File, identity: Identity) -> Self {
        Self {
            id,
            file,
            identity,
            provenance: Provenance::Named,
        }
    }
}

//! Matches binaries to modules, and turns addresses into frames.

use std::sync::Arc;

use crate::binary::{Binaries, Binary, Identity};
use crate::file::File;
use crate::problem::Result;
use crate::profile::{Module, Profile};

/// A binary or debug file that was given.
#[derive(Clone)]
pub struct BinaryFile {
    /// Never reused for other bytes, so what was parsed can be kept under it.
    pub id: u32,
    pub file: File,
    pub identity: Identity,
}

/// The files that resolving `profile` would use or complain of, in a fixed order. Reads nothing.
pub fn relevant<'a>(
    _profile: &Profile,
    _profile_path: &str,
    _files: &'a [BinaryFile],
) -> Vec<&'a BinaryFile> {
    Vec::new()
}

/// Keeps parsed binaries, so that many runs of one program parse it once.
#[derive(Default)]
pub struct Library {}

impl Library {
    /// `files`, as readers and writers reach them.
    pub fn with<'a>(&'a self, files: &'a [BinaryFile]) -> Given<'a> {
        Given { library: self, files }
    }
}

pub struct Given<'a> {
    library: &'a Library,
    files: &'a [BinaryFile],
}

impl Binaries for Given<'_> {
    fn serving(&self, _module: &Module, _profile_path: &str) -> Option<Arc<Binary>> {
        None
    }
}

/// Whether [`resolve`] could change or add anything, even with no binary.
pub fn is_needed(profile: &Profile) -> bool {
    !profile.trims.is_empty() || profile.functions.values().iter().any(|function| function.unresolved)
}

/// A copy of `raw` with every frame named that `binaries` can name, and notices for the rest.
pub fn resolve(raw: &Profile, _profile_path: &str, _binaries: &Given) -> Result<Profile> {
    Ok(raw.clone())
}

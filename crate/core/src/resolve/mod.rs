//! Matches binaries to modules, and turns addresses into frames.

mod binding;
mod branches;
mod library;
mod naming;
mod notices;
#[cfg(test)]
mod perf_tests;
mod search;
mod symbolize;
#[cfg(test)]
mod tests;
mod trim;
mod vetting;

use serde::{Deserialize, Serialize};

pub use self::library::{Given, Library};
pub use self::search::{Places, Search};
pub use self::symbolize::{Symbolized, SymbolizedAddress, SymbolizedFrame, symbolize};
pub use self::vetting::vetted;
use crate::base::file::File;
use crate::base::problem::Result;
use crate::binary::Identity;
use crate::profile::Profile;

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

/// The files that resolving `profile` would use or complain of, in a fixed order. Reads nothing.
pub fn relevant<'a>(profile: &Profile, profile_path: &str, files: &'a [BinaryFile]) -> Vec<&'a BinaryFile> {
    let mut ids = hashbrown::HashSet::new();
    let unnamed = naming::Unnamed::of(profile);
    let programs = binding::fixed_programs(profile, unnamed.addresses(None), profile_path, files);
    let claimants = files.iter().filter(|file| binding::is_claimed(file, profile));
    for file in programs.into_iter().chain(claimants) {
        ids.insert(file.id);
        ids.extend(binding::possible_companions(file, files).map(|companion| companion.id));
    }
    if !unnamed.is_empty() {
        ids.extend(binding::strangers(profile, files).map(|file| file.id));
    }
    files.iter().filter(|file| ids.contains(&file.id)).collect()
}

/// Whether [`resolve`] could change or add anything, even with no binary.
pub fn is_needed(profile: &Profile) -> bool {
    !profile.trims.is_empty() || profile.functions.values().iter().any(|function| function.unresolved)
}

/// A copy of `raw` with every frame named that `binaries` can name, and notices for the rest.
pub fn resolve(raw: &Profile, profile_path: &str, binaries: &Given) -> Result<Profile> {
    let counted = branches::count_instructions(raw, profile_path, binaries)?;
    let raw = counted.as_ref().unwrap_or(raw);
    let without_signals = trim::signal_returns(raw, profile_path, binaries)?;
    let named = naming::name_frames(without_signals.as_ref().unwrap_or(raw), profile_path, binaries)?;
    let mut profile = trim::by_name(named, &raw.trims)?;
    profile.notices = profile.notices.into_iter().map(|notice| notice.in_file(profile_path)).collect();
    Ok(profile)
}

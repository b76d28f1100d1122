//! The passes of resolving in their order, and what can be told before running them.

use super::{BinaryFile, Given, binding, branches, naming, program, trim, wasm};
use crate::base::problem::Result;
use crate::profile::Profile;

/// The files that resolving `profile` would use or complain of, in a fixed order. Reads nothing.
pub fn relevant<'a>(profile: &Profile, profile_path: &str, files: &'a [BinaryFile]) -> Vec<&'a BinaryFile> {
    let mut ids = hashbrown::HashSet::new();
    let unnamed = naming::Unnamed::of(profile);
    let programs = binding::fixed_programs(profile, unnamed.addresses(None), profile_path, files);
    let is_claimed =
        |file: &&BinaryFile| binding::is_claimed(file, profile) || program::is_candidate(file, profile);
    let claimants = files.iter().filter(is_claimed);
    for file in programs.into_iter().chain(claimants) {
        ids.insert(file.id);
        ids.extend(binding::possible_companions(file, files).map(|companion| companion.id));
    }
    if wasm::is_needed(profile) {
        ids.extend(
            files
                .iter()
                .filter(|file| wasm::is_module(file))
                .map(|file| file.id),
        );
    }
    if !unnamed.is_empty() {
        ids.extend(binding::strangers(profile, files).map(|file| file.id));
    }
    files.iter().filter(|file| ids.contains(&file.id)).collect()
}

/// Whether [`resolve`] could change or add anything, even with no binary.
pub fn is_needed(profile: &Profile) -> bool {
    !profile.trims.is_empty()
        || wasm::is_needed(profile)
        || (profile.frames.values().iter())
            .any(|frame| frame.address.is_some() && profile.functions[frame.function].unresolved)
}

/// A copy of `raw` with every frame named that `binaries` can name, and notices for the rest.
pub fn resolve(raw: &Profile, profile_path: &str, binaries: &Given) -> Result<Profile> {
    if let Some(code) = &raw.header.program_code {
        return program::resolve(raw, code, profile_path, binaries);
    }
    let counted = branches::count_instructions(raw, profile_path, binaries)?;
    let raw = counted.as_ref().unwrap_or(raw);
    let without_signals = trim::signal_returns(raw, profile_path, binaries)?;
    let named = naming::name_frames(without_signals.as_ref().unwrap_or(raw), profile_path, binaries)?;
    let mut profile = trim::by_name(named, &raw.trims)?;
    profile.notices = profile
        .notices
        .into_iter()
        .map(|notice| notice.in_file(profile_path))
        .collect();
    Ok(profile)
}

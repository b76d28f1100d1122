//! Binaries that a search found by their name alone. Nobody vouches for them, so they have to fit.

use super::binding::{self, Binding};
use super::kernel::{self, Slide};
use super::naming::Unnamed;
use super::{BinaryFile, Given, Provenance, notices};
use crate::base::problem::Problem;
use crate::binary::{Fit, Role};
use crate::profile::{ModuleId, Profile};

/// The given files without the found ones that prove to be of another build, and a notice for each of those.
pub fn vetted(raw: &Profile, profile_path: &str, given: &Given) -> (Vec<BinaryFile>, Vec<Problem>) {
    let mut files = given.files.to_vec();
    let mut refusals = Vec::new();
    if !files.iter().any(|file| file.provenance == Provenance::Searched) {
        return (files, refusals);
    }
    // A list that was found by the build id of another run's kernel would serve any.
    files.retain(|file| {
        let has_id = file.identity.role == Role::KernelSymbols && !file.identity.build_id.is_empty();
        !has_id || kernel::build_id(raw).is_some_and(|id| file.identity.has_build_id(id))
    });
    let unnamed = Unnamed::of(raw);
    for (id, module) in raw.modules.iter() {
        // A namesake that was found for another run may be next in line.
        while let Binding::Found {
            file, by_name: true, ..
        } = binding::bind(module, profile_path, &files)
            && file.provenance == Provenance::Searched
            && let Some(fit) = misfit(raw, &unnamed, id, file, &given.library.with(&files))
        {
            refusals.push(notices::passed_over(file, fit).in_file(profile_path));
            let refused = file.id;
            files.retain(|file| file.id != refused);
        }
    }
    (files, refusals)
}

/// How badly the addresses that `raw` has in `module` fit `file`; `None` if they fit, or if it cannot be
/// read.
pub fn misfit(
    raw: &Profile,
    unnamed: &Unnamed,
    module: ModuleId,
    file: &BinaryFile,
    given: &Given,
) -> Option<Fit> {
    let places = raw
        .trace
        .locations
        .values()
        .iter()
        .filter_map(|location| location.place);
    let traced = places
        .filter(|&(its, _)| its == module)
        .map(|(_, address)| address);
    let mut addresses = unnamed.addresses(Some(module)).chain(traced).peekable();
    // A file that is only mapped is not opened, since nothing could count against it.
    addresses.peek()?;
    let binary = given.open(file).ok()?;
    let slide = Slide::of(raw, &raw.modules[module], &binary);
    if slide.loses(&raw.modules[module]) {
        return None;
    }
    let fit = binary.fit(addresses.map(|address| slide.undo(address)));
    (!fit.is_good()).then_some(fit)
}

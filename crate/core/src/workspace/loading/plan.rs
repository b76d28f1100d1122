//! The steps that a front end takes to load a drop.

use std::rc::Rc;

use super::admission::Unread;
use super::origin::{Origin, Standing};
use super::panel::{Applicant, Damaged};
use super::passed::SecondLook;
use super::record::LoadingRecord;
use super::record::Piece;
use super::restore::SavedState;
use crate::base::file::File;
use crate::base::path::base_name;
use crate::base::problem::{Problem, Result};
use crate::binary::{Identity, Role};
use crate::format::{Content, Opened};
use crate::profile::Profile;
use crate::resolve::{BinaryFile, Provenance};
use crate::workspace::build::ShelvedBinary;
use crate::workspace::item::ItemId;
use crate::workspace::run::{ShelvedRun, TakenRun};
use crate::workspace::side::Side;
use crate::workspace::state::Workspace;

/// What one opened file put on the shelf.
#[derive(Default)]
pub struct Shelved {
    pub items: Vec<ItemId>,
    /// The options and the view, if it was a saved file.
    pub state: Option<SavedState>,
}

impl Workspace {
    /// Puts one thing on the shelf, or among the files that were passed over. Only a named file fails.
    pub(crate) fn add(&mut self, side: Side, origin: &Origin, opened: Opened) -> Result<Shelved> {
        let Opened { path, content } = opened;
        self.latest_drop = self.latest_drop.max(origin.drop);
        let loading = &mut self.builds[side].loading;
        loading.passed.note(origin, &path, content.as_ref().ok());
        loading.data_files.count(origin, &path);
        loading.damaged.retain(|damaged| damaged.path() != path);
        let item = match content? {
            Content::Profile(profile) => {
                let applicant = Some(Rc::new(Applicant::new(origin, &path, &profile)));
                let run = ShelvedRun::new(self.next_item(), path, *profile, Some(origin));
                self.shelve(side, ShelvedRun { applicant, ..run })
            }
            Content::Saved(saved) => {
                let (items, state) = self.restore(side, origin.drop, *saved);
                return Ok(Shelved {
                    items,
                    state: Some(state),
                });
            }
            Content::Binary { file, identity } => {
                let provenance = provenance(origin.standing_of(&path), &identity);
                self.add_binary(side, origin.handle_of(&file), file, *identity, provenance)
            }
            Content::Text { file, refusal } if !self.has_lines_in(&file.path) => return Err(refusal),
            Content::Source(file)
            | Content::Text { file, .. }
            | Content::PassedOver { text: Some(file), .. } => self.add_source(side, origin, file),
            Content::Piece(file) => {
                let origin = origin.clone();
                self.builds[side].loading.pieces.push(Piece { origin, file });
                return Ok(Shelved::default());
            }
            Content::PassedOver { .. } => return Ok(Shelved::default()),
            Content::Damaged { format, problem } => {
                let item = self.next_item();
                let applicant = Applicant::unread(origin, &path, format);
                self.builds[side]
                    .loading
                    .damaged
                    .push(Damaged::new(item, applicant, problem));
                item
            }
        };
        Ok(Shelved {
            items: vec![item],
            state: None,
        })
    }

    /// Adds a binary or debug file that the user did not give. It is used only where it fits.
    pub fn add_searched(&mut self, side: Side, found: BinaryFile) -> ItemId {
        self.add_binary(side, None, found.file, found.identity, Provenance::Searched)
    }

    /// Decides anew which runs count. What the user has ticked or unticked stays so.
    pub fn admit(&mut self) {
        for build in self.builds.values_mut() {
            if build.admit() {
                self.revision.runs += 1;
            }
        }
    }

    /// The files to open again, once the drop with the number `drop` has been read.
    pub fn second_look(&self, side: Side, drop: u32) -> Option<SecondLook> {
        self.builds[side].second_look(drop)
    }

    /// Removes the runs whose verdict is final, and gives back those that count.
    pub fn take_runs(&mut self, unread: Unread) -> Vec<TakenRun> {
        self.revision.runs += 1;
        let mut taken = Vec::new();
        for side in Side::BOTH {
            taken.extend(
                self.builds[side]
                    .take_runs(unread)
                    .into_iter()
                    .map(|run| (side, run)),
            );
        }
        taken.sort_by_key(|(_, run)| run.item);
        taken.into_iter().map(|(side, run)| run.take(side)).collect()
    }

    /// Removes the runs that do not count, for a front end that has no way to tick them.
    pub fn discard_set_aside(&mut self) {
        for build in self.builds.values_mut() {
            for run in build.runs.extract_if(.., |run| run.set_aside.is_some()) {
                build.loading.left_out.extend(run.reason_for_leaving_out());
            }
        }
    }

    /// Forgets the runs, taken or not, so that all can be read again.
    pub fn forget_runs(&mut self) {
        self.revision.runs += 1;
        for build in self.builds.values_mut() {
            build.runs.clear();
            let passed = std::mem::take(&mut build.loading.passed);
            build.loading = LoadingRecord {
                passed,
                ..LoadingRecord::default()
            };
        }
    }

    /// The errors of the unnamed profiles that would count if they were whole.
    pub fn damaged_profiles(&self) -> impl Iterator<Item = &Problem> {
        let damaged = self.builds.values().flat_map(|build| &build.loading.damaged);
        damaged
            .filter(|damaged| damaged.is_error)
            .map(|damaged| &damaged.problem)
    }

    /// What the user should hear about loading: what was passed over, left out, or added up in doubt.
    pub fn loading_notices(&self) -> Vec<Problem> {
        self.builds
            .values()
            .flat_map(|build| build.loading_notices())
            .collect()
    }

    /// The path of every file of `side` that was passed over, with the reason, for a front end to list.
    pub fn passed_over(&self, side: Side) -> Vec<(&str, String)> {
        self.builds[side].loading.passed.with_reasons()
    }

    /// Whether an earlier drop has left runs on the shelf, which a saved file would join.
    pub fn has_runs_before(&self, drop: u32) -> bool {
        self.shelved_runs().any(|(_, run)| run.drop < drop)
    }

    /// The paths of the runs that came with `drop`, also of those that were set aside.
    pub fn paths_of_drop(&self, drop: u32) -> Vec<String> {
        let of_drop = self
            .shelved_runs()
            .filter(|(_, run)| run.drop == drop && !run.is_restored);
        of_drop.map(|(_, run)| run.path.clone()).collect()
    }

    fn add_binary(
        &mut self,
        side: Side,
        handle: Option<u32>,
        file: File,
        identity: Identity,
        provenance: Provenance,
    ) -> ItemId {
        // Files dropped one by one have no folder, so two builds of `app` can share a path and both be needed.
        let is_replaced = |old: &&ShelvedBinary| {
            let old_id = &old.binary.identity.build_id;
            old.binary.file.path == file.path
                && (old_id.is_empty() || *old_id == identity.build_id || !self.needs_build_id(old_id))
        };
        let replaced = self.builds[side].binaries.iter().filter(is_replaced);
        let replaced: Vec<_> = replaced.map(ShelvedBinary::item).collect();
        if !replaced.is_empty() {
            self.remove(&replaced);
        }
        let item = self.next_item();
        let binary = BinaryFile {
            id: item.0,
            file,
            identity,
            provenance,
        };
        self.builds[side].binaries.push(ShelvedBinary { binary, handle });
        item
    }

    fn needs_build_id(&self, build_id: &str) -> bool {
        let mut modules = self
            .shelved_runs()
            .flat_map(|(_, run)| run.profile.modules.values());
        modules.any(|module| module.build_id == build_id)
    }

    fn has_lines_in(&self, path: &str) -> bool {
        let has_name = |profile: &Profile| {
            let mut files = profile
                .frames
                .values()
                .iter()
                .map(|frame| &profile.strings[frame.file]);
            files.any(|file| base_name(file) == base_name(path))
        };
        self.shelved_runs().any(|(_, run)| has_name(&run.profile))
    }
}

fn provenance(standing: Standing, identity: &Identity) -> Provenance {
    match standing {
        Standing::Named => Provenance::Named,
        // A fixture can have any name, and a list of kernel symbols is taken under any.
        // So these have to prove that they fit.
        Standing::ProjectData => Provenance::Searched,
        _ if identity.role == Role::KernelSymbols => Provenance::Searched,
        _ => Provenance::InFolder,
    }
}

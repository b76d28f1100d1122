//! The runs, binaries and sources on the shelf, and moving them about.

use std::collections::BTreeSet;
use std::rc::Rc;
use std::sync::Arc;

use hashbrown::HashSet;

use super::Workspace;
use super::loading::origin::{Origin, Standing};
use super::loading::panel::Applicant;
use crate::analysis::run::Run;
use crate::base::file::File;
use crate::base::problem::Problem;
use crate::binary::{Identity, Role};
use crate::profile::{Profile, Symbols};
use crate::resolve::{self, BinaryFile, Provenance};
use crate::view::api::{Edit, ItemId, Side};

pub struct ShelvedRun {
    pub item: ItemId,
    /// With the best names so far.
    pub shown: Run,
    /// It is ticked.
    pub included: bool,
    /// The user ticked or unticked it, so admission leaves it alone.
    pub is_ticked_by_user: bool,
    /// Why admission unticked it.
    pub set_aside: Option<String>,
    /// Absent for a run that did not come from a file, and always counts.
    pub applicant: Option<Rc<Applicant>>,
    /// The drop that brought it.
    pub drop: u32,
    /// The last drop that came before its file was written, or 0.
    pub written_after: u32,
    /// The last drop that brought it again.
    pub repeated_in: Option<u32>,
    /// The earlier file of this path, in case the user wants it back.
    pub replaced: Option<Box<ShelvedRun>>,
    /// It came out of a saved file.
    pub is_restored: bool,
    /// For a sum that the command made: how many runs are in it, and whether none of them was named.
    pub runs_summed: usize,
    pub is_unnamed_sum: bool,
    /// Absent if binaries can add nothing.
    pub resolving: Option<Resolving>,
}

impl ShelvedRun {
    pub fn standing(&self) -> Standing {
        self.applicant.as_ref().map_or(Standing::Named, |applicant| applicant.standing)
    }

    /// Lower for a run that the user asked for more plainly.
    pub fn rank(&self) -> (Standing, u32) {
        let of_a_sum = if self.is_unnamed_sum { Standing::InFolder } else { Standing::Named };
        self.applicant.as_ref().map_or((of_a_sum, 0), |applicant| applicant.rank())
    }

    /// Whether the user asked for this very run, and not just for its folder.
    pub fn is_named(&self) -> bool {
        self.rank().0 == Standing::Named
    }

    /// The profile before any binary named its frames.
    pub fn as_read(&self) -> &Profile {
        self.resolving.as_ref().map_or(&self.shown.profile, |resolving| &resolving.raw)
    }

    pub fn reason_for_leaving_out(&self) -> Option<Problem> {
        self.set_aside.as_ref().map(|reason| Problem::new(reason).in_file(&self.shown.path))
    }

    /// For a run that was off the shelf when its job ended.
    pub fn resolve_again(&mut self) {
        if let Some(resolving) = self.resolving.as_mut().filter(|resolving| !resolving.finished) {
            resolving.binaries = None;
        }
    }
}

/// A run that has left the shelf, to be added up.
pub struct TakenRun {
    pub side: Side,
    pub path: String,
    pub profile: Profile,
    pub is_named: bool,
}

impl From<ShelvedRun> for TakenRun {
    fn from(run: ShelvedRun) -> Self {
        let is_named = run.is_named();
        let ShelvedRun { shown, resolving, .. } = run;
        drop(resolving);
        Self { side: shown.side, path: shown.path, profile: Arc::unwrap_or_clone(shown.profile), is_named }
    }
}

pub struct Resolving {
    pub raw: Arc<Profile>,
    pub reread: Option<Origin>,
    /// The binaries of the last job handed out, and whether that has finished.
    pub binaries: Option<Vec<u32>>,
    pub finished: bool,
}

pub struct ShelvedBinary {
    pub side: Side,
    /// Its id is its item's.
    pub binary: BinaryFile,
    /// Set until the front end has supplied a copy.
    pub handle: Option<u32>,
}

impl Workspace {
    /// Adds a profile that binaries have already been applied to.
    pub fn add_resolved(&mut self, side: Side, path: impl Into<String>, profile: Profile) -> ItemId {
        self.add_sum(TakenRun { side, path: path.into(), profile, is_named: true }, 1)
    }

    /// Adds the sum of `count` runs that were taken.
    pub fn add_sum(&mut self, sum: TakenRun, count: usize) -> ItemId {
        self.forget_analysis();
        let run = self.new_run(sum.side, sum.path, sum.profile, None);
        let item = run.item;
        self.runs.push(ShelvedRun { runs_summed: count, is_unnamed_sum: !sum.is_named, ..run });
        item
    }

    /// Adds a binary or debug file that the user did not give. It is used only where it fits.
    pub fn add_searched(&mut self, side: Side, found: BinaryFile) -> ItemId {
        self.add_binary(side, None, found.file, found.identity, Provenance::Searched)
    }

    pub fn edit(&mut self, edit: Edit) {
        self.forget_analysis();
        match edit {
            Edit::Remove { items } => {
                self.runs.retain(|run| !items.contains(&run.item));
                items.iter().for_each(|item| self.remove_binary(item.0));
                self.sources.retain(|source| !items.contains(&source.item));
                for loading in &mut self.loading {
                    loading.damaged.retain(|damaged| !items.contains(&damaged.item));
                }
            }
            Edit::Move { items, to } => {
                self.reassign(|moved, side| if items.contains(&moved) { to } else { side });
                // Whoever moves a run wants it there as it is, whatever comes later.
                for run in self.runs.iter_mut().filter(|run| run.included && items.contains(&run.item)) {
                    run.is_ticked_by_user = true;
                }
                self.remove_repeats(&items);
            }
            Edit::Swap => {
                self.reassign(|_, side| side.other());
                self.loading.swap(0, 1);
            }
            Edit::Include { item, included } => {
                for run in self.runs.iter_mut().filter(|run| run.item == item) {
                    run.included = included;
                    run.is_ticked_by_user = true;
                    run.set_aside = None;
                }
            }
            Edit::KeepBoth { item } => self.keep_both(item),
            Edit::PreferSource { item } => self.sources.prefer(item),
            Edit::RemoveSources { side } => self.sources.retain(|source| source.side != side),
            Edit::ForgetPassedOver { side } => {
                let loading = &mut self.loading[side.index()];
                loading.passed.clear();
                loading.damaged.retain(|damaged| damaged.is_error);
            }
            Edit::Clear => {
                let Self { items_so_far, keeps_files_once, .. } = *self;
                *self = Self { items_so_far, keeps_files_once, ..Self::default() };
            }
        }
    }

    /// Every run that was not set aside, as it is now shown.
    pub fn profiles(&self) -> impl Iterator<Item = (Side, &str, &Profile)> {
        self.admitted().map(|run| (run.shown.side, run.shown.path.as_str(), &*run.shown.profile))
    }

    /// Of all those runs, without repeats.
    pub fn notices(&self) -> Vec<Problem> {
        let mut seen = HashSet::new();
        let all = self.admitted().flat_map(|run| &run.shown.profile.notices);
        all.filter(|notice| seen.insert(notice.to_string())).cloned().collect()
    }

    /// The runs that were not set aside, whether or not the user has unticked them.
    pub(crate) fn admitted(&self) -> impl Iterator<Item = &ShelvedRun> + Clone {
        self.runs.iter().filter(|run| run.set_aside.is_none())
    }

    pub(crate) fn runs_of(&self, side: Side) -> impl Iterator<Item = &ShelvedRun> + Clone {
        self.runs.iter().filter(move |run| run.shown.side == side)
    }

    pub(crate) fn next_item(&mut self) -> ItemId {
        self.items_so_far += 1;
        ItemId(self.items_so_far)
    }

    /// A ticked run that is not on the shelf yet. Without an `origin`, binaries are not applied to it.
    pub(crate) fn new_run(
        &mut self,
        side: Side,
        path: String,
        profile: Profile,
        origin: Option<&Origin>,
    ) -> ShelvedRun {
        let profile = Arc::new(profile);
        let resolving =
            origin.filter(|_| profile.header.unwinds || resolve::is_needed(&profile)).map(|origin| {
                let reread = profile.header.unwinds.then(|| origin.clone());
                Resolving { raw: profile.clone(), reread, binaries: None, finished: false }
            });
        ShelvedRun {
            item: self.next_item(),
            shown: Run { side, path, profile },
            included: true,
            is_ticked_by_user: false,
            set_aside: None,
            applicant: None,
            drop: origin.map_or(0, |origin| origin.drop),
            written_after: origin.map_or(0, |origin| origin.written_after),
            repeated_in: None,
            replaced: None,
            is_restored: false,
            runs_summed: 1,
            is_unnamed_sum: false,
            resolving,
        }
    }

    pub(crate) fn add_source(&mut self, side: Side, handle: Option<u32>, file: File) -> ItemId {
        let item = self.next_item();
        self.sources.add(item, side, file, handle);
        self.forget_sources();
        item
    }

    pub(crate) fn add_binary(
        &mut self,
        side: Side,
        handle: Option<u32>,
        file: File,
        identity: Identity,
        provenance: Provenance,
    ) -> ItemId {
        // Files dropped one by one have no folder, so two builds of `app` can share a path and both be needed.
        let is_replaced = |old: &ShelvedBinary| {
            let other_id = &old.binary.identity.build_id;
            let is_needed = || {
                self.runs
                    .iter()
                    .flat_map(|run| run.shown.profile.modules.values())
                    .any(|module| module.build_id == *other_id)
            };
            old.side == side
                && old.binary.file.path == file.path
                && (other_id.is_empty() || *other_id == identity.build_id || !is_needed())
        };
        let replaced: Vec<_> =
            self.binaries.iter().filter(|old| is_replaced(old)).map(|old| old.binary.id).collect();
        replaced.into_iter().for_each(|id| self.remove_binary(id));
        let item = self.next_item();
        self.binaries.push(ShelvedBinary {
            side,
            binary: BinaryFile { id: item.0, file, identity, provenance },
            handle,
        });
        item
    }

    /// The ids of the binaries that name some run's frames, and of their debug files.
    pub(crate) fn binaries_in_use(&self) -> BTreeSet<u32> {
        let mut paths = BTreeSet::new();
        let mut offered = BTreeSet::<u32>::new();
        for run in &self.runs {
            for module in run.shown.profile.modules.values() {
                if let Symbols::Found { file, .. } = &module.symbols {
                    paths.insert(file.as_str());
                }
            }
            offered.extend(run.resolving.iter().flat_map(|resolving| resolving.binaries.iter().flatten()));
        }
        let is_used = |binary: &&BinaryFile| {
            let is_debug_file = matches!(binary.identity.role, Role::Debug | Role::Split);
            paths.contains(binary.file.path.as_str()) || (is_debug_file && offered.contains(&binary.id))
        };
        self.binaries.iter().map(|shelved| &shelved.binary).filter(is_used).map(|binary| binary.id).collect()
    }

    fn remove_binary(&mut self, id: u32) {
        self.binaries.retain(|shelved| shelved.binary.id != id);
        self.library.forget(id);
    }

    fn reassign(&mut self, side_of: impl Fn(ItemId, Side) -> Side) {
        self.runs.iter_mut().for_each(|run| run.shown.side = side_of(run.item, run.shown.side));
        self.binaries
            .iter_mut()
            .for_each(|shelved| shelved.side = side_of(ItemId(shelved.binary.id), shelved.side));
        self.sources.reassign(side_of);
    }
}

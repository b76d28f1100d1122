//! Putting runs, binaries and sources on the shelf, and moving them about.

use std::sync::Arc;

use hashbrown::HashSet;

use super::Workspace;
use super::api::{Edit, ItemId, Restored, Side};
use crate::analysis::run::Run;
use crate::binary::Identity;
use crate::file::File;
use crate::format::{Content, Format, Opened};
use crate::input::names::is_code_name;
use crate::path::base_name;
use crate::problem::{Kind, Problem, Result};
use crate::profile::Profile;
use crate::resolve::{self, BinaryFile};

/// The file that something was found in.
#[derive(Clone)]
pub struct Origin {
    /// For a member, the archive.
    pub file: File,
    pub format: Option<&'static Format>,
    /// The user named this very file, and not a folder around it.
    pub named: bool,
}

#[derive(Default)]
pub struct Added {
    pub items: Vec<ItemId>,
    /// From a saved file.
    pub restored: Option<Restored>,
}

pub struct ShelvedRun {
    pub item: ItemId,
    /// With the best names so far.
    pub shown: Run,
    pub included: bool,
    /// Absent if binaries can add nothing.
    pub resolving: Option<Resolving>,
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
}

impl Workspace {
    /// Files of no known kind are passed over, unless the user named them.
    pub fn add(&mut self, side: Side, origin: &Origin, opened: Opened) -> Result<Added> {
        let is_named = origin.named && opened.path == origin.file.path;
        let item = match opened.content {
            Ok(Content::Profile(profile)) => self.add_run(side, opened.path, *profile, Some(origin)),
            Ok(Content::Saved(saved)) => {
                return self.restore(side, *saved).map_err(|problem| problem.in_file(&opened.path));
            }
            Ok(Content::Binary(file)) => self.add_binary(side, file, false)?,
            Ok(Content::Text { file, .. })
                if !is_named || is_code_name(&file.path) || self.has_lines_in(&file.path) =>
            {
                let item = self.next_item();
                self.sources.add(item, side, file);
                self.scene = None;
                item
            }
            Ok(Content::Text { refusal, .. }) => return Err(refusal),
            Err(problem) if !origin.named && problem.details().kind == Kind::Unknown => {
                return Ok(Added::default());
            }
            Err(problem) => return Err(problem),
        };
        Ok(Added { items: vec![item], restored: None })
    }

    /// Adds a profile that binaries have already been applied to.
    pub fn add_resolved(&mut self, side: Side, path: impl Into<String>, profile: Profile) -> ItemId {
        self.add_run(side, path.into(), profile, None)
    }

    /// Adds a binary or debug file that the user did not give. It is used only where it fits.
    pub fn add_searched(&mut self, side: Side, file: File) -> Result<ItemId> {
        self.add_binary(side, file, true)
    }

    pub fn edit(&mut self, edit: Edit) {
        self.forget_analysis();
        match edit {
            Edit::Remove { item } => {
                self.runs.retain(|run| run.item != item);
                self.remove_binary(item.0);
                self.sources.retain(|source| source.item != item);
            }
            Edit::Move { item, to } => self.reassign(|moved, side| if moved == item { to } else { side }),
            Edit::Swap => self.reassign(|_, side| side.other()),
            Edit::Include { item, included } => {
                self.runs.iter_mut().filter(|run| run.item == item).for_each(|run| run.included = included);
            }
            Edit::PreferSource { item } => self.sources.prefer(item),
            Edit::RemoveSources { side } => self.sources.retain(|source| source.side != side),
            Edit::Clear => *self = Self { items_so_far: self.items_so_far, ..Self::default() },
        }
    }

    /// Every run as it is now shown.
    pub fn profiles(&self) -> impl Iterator<Item = (Side, &str, &Profile)> {
        self.runs.iter().map(|run| (run.shown.side, run.shown.path.as_str(), &*run.shown.profile))
    }

    /// Removes the runs and gives them back. Binaries and sources stay.
    pub fn take_runs(&mut self) -> Vec<(Side, String, Profile)> {
        self.forget_analysis();
        let take = |ShelvedRun { shown, resolving, .. }| {
            drop(resolving);
            (shown.side, shown.path, Arc::unwrap_or_clone(shown.profile))
        };
        self.runs.drain(..).map(take).collect()
    }

    /// Of all runs, without repeats.
    pub fn notices(&self) -> Vec<Problem> {
        let mut seen = HashSet::new();
        let all = self.runs.iter().flat_map(|run| &run.shown.profile.notices);
        all.filter(|notice| seen.insert(notice.to_string())).cloned().collect()
    }

    pub(super) fn next_item(&mut self) -> ItemId {
        self.items_so_far += 1;
        ItemId(self.items_so_far)
    }

    pub(super) fn add_run(
        &mut self,
        side: Side,
        path: String,
        profile: Profile,
        origin: Option<&Origin>,
    ) -> ItemId {
        self.forget_analysis();
        let (item, profile) = (self.next_item(), Arc::new(profile));
        let resolving =
            origin.filter(|_| profile.header.unwinds || resolve::is_needed(&profile)).map(|origin| {
                Resolving {
                    raw: profile.clone(),
                    reread: profile.header.unwinds.then(|| origin.clone()),
                    binaries: None,
                    finished: false,
                }
            });
        self.runs.push(ShelvedRun { item, shown: Run { side, path, profile }, included: true, resolving });
        item
    }

    fn add_binary(&mut self, side: Side, file: File, searched: bool) -> Result<ItemId> {
        let identity = Identity::of(&file).map_err(|problem| problem.in_file(&file.path))?;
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
        self.binaries
            .push(ShelvedBinary { side, binary: BinaryFile { id: item.0, file, identity, searched } });
        Ok(item)
    }

    fn remove_binary(&mut self, id: u32) {
        self.binaries.retain(|shelved| shelved.binary.id != id);
        self.library.forget(id);
    }

    fn has_lines_in(&self, path: &str) -> bool {
        let names = |profile: &Profile| {
            profile
                .frames
                .values()
                .iter()
                .any(|frame| base_name(&profile.strings[frame.file]) == base_name(path))
        };
        self.runs.iter().any(|run| names(&run.shown.profile))
    }

    fn reassign(&mut self, side_of: impl Fn(ItemId, Side) -> Side) {
        self.runs.iter_mut().for_each(|run| run.shown.side = side_of(run.item, run.shown.side));
        self.binaries
            .iter_mut()
            .for_each(|shelved| shelved.side = side_of(ItemId(shelved.binary.id), shelved.side));
        self.sources.reassign(side_of);
    }
}

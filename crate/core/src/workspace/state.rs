//! The builds that are open, and what can be read off them without any analysis.

use std::collections::BTreeSet;

use hashbrown::HashSet;

use super::build::{Build, ShelvedBinary};
use super::code::ModuleCode;
use super::item::ItemId;
use super::run::{LeftBehind, Run, ShelvedRun, TakenRun};
use super::side::{PerSide, Side};
use super::sources::{MissingSource, SourceFile, SourceFinder};
use crate::base::path::{base_name, common_head};
use crate::base::problem::Problem;
use crate::binary::{Binaries, Role};
use crate::profile::{Module, Profile, Symbols};
use crate::resolve::{BinaryFile, Library};

/// What has been dropped, and on which side. It holds state only: numbers come from the analysis.
#[derive(Default)]
pub struct Workspace {
    pub(super) builds: PerSide<Build>,
    pub(super) keeps_files_once: bool,
    pub(super) latest_drop: u32,
    pub(super) items_so_far: u32,
    pub(super) library: Library,
    pub(super) revision: Revision,
    /// In a copy of some runs, the side that came first. The run that put it there may not be among them.
    pub(super) first_side: Option<Side>,
}

/// Counts that rise with each change, so that whoever has worked something out can tell if it still holds.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Revision {
    /// Changes to which runs count, to their sides and to their profiles.
    pub runs: u64,
    /// Changes to the source files and their text.
    pub sources: u64,
}

impl Workspace {
    /// A workspace for the page, where dropping a file again is no wish to count it twice.
    pub fn keeping_files_once() -> Self {
        Self {
            keeps_files_once: true,
            ..Self::default()
        }
    }

    /// The side, path and profile of every run that was not set aside.
    pub fn profiles(&self) -> impl Iterator<Item = (Side, &str, &Profile)> {
        self.admitted()
            .map(|(side, run)| (side, run.path.as_str(), &*run.profile))
    }

    /// The notices of all those runs, without repeats.
    pub fn notices(&self) -> Vec<Problem> {
        let mut seen = HashSet::new();
        let all = self.admitted().flat_map(|(_, run)| &run.profile.notices);
        all.filter(|notice| seen.insert(notice.to_string()))
            .cloned()
            .collect()
    }

    /// Adds the sum of `recordings` runs that were taken.
    pub fn add_sum(&mut self, sum: TakenRun, recordings: usize) -> ItemId {
        let item = self.next_item();
        let run = ShelvedRun::new(item, sum.path, sum.profile, None);
        self.push_run(
            sum.side,
            ShelvedRun {
                recordings,
                is_unnamed_sum: !sum.is_named,
                ..run
            },
        );
        item
    }

    /// Adds a changed copy of `run`, a run of another workspace. It keeps its item, which keys refer to.
    /// Copies that are added in the order of their runs stay in that order.
    pub(crate) fn add_copy(&mut self, run: &Run, path: String, profile: Profile, left_behind: LeftBehind) {
        self.items_so_far = self.items_so_far.max(run.item.0);
        self.first_side.get_or_insert(run.side);
        let copy = ShelvedRun::new(run.item, path, profile, None);
        self.push_run(
            run.side,
            ShelvedRun {
                recordings: run.recordings,
                left_behind,
                ..copy
            },
        );
    }

    pub(crate) fn build(&self, side: Side) -> &Build {
        &self.builds[side]
    }

    pub(crate) fn revision(&self) -> Revision {
        self.revision
    }

    /// The binaries that have been opened, which are kept for the next use.
    pub(crate) fn library(&self) -> &Library {
        &self.library
    }

    /// The number of the drop that came last.
    pub(crate) fn latest_drop(&self) -> u32 {
        self.latest_drop
    }

    /// Every run with its side. The build that was opened first comes first, since it names the metrics.
    pub(crate) fn shelved_runs(&self) -> impl Iterator<Item = (Side, &ShelvedRun)> + Clone {
        let mut sides = Side::BOTH;
        let first_item = |side: Side| self.builds[side].runs.iter().map(|run| run.item).min();
        sides.sort_by_key(|&side| (Some(side) != self.first_side, first_item(side)));
        sides
            .into_iter()
            .flat_map(|side| self.builds[side].runs.iter().map(move |run| (side, run)))
    }

    /// The runs that were not set aside, whether or not the user has unticked them.
    pub(crate) fn admitted(&self) -> impl Iterator<Item = (Side, &ShelvedRun)> + Clone {
        self.shelved_runs().filter(|(_, run)| run.set_aside.is_none())
    }

    /// The runs that are ticked.
    pub(crate) fn ticked_runs(&self) -> Vec<Run> {
        self.shelved_runs()
            .filter(|(_, run)| run.included)
            .map(|(side, run)| run.on(side))
            .collect()
    }

    pub(crate) fn sources(&self) -> SourceFinder<'_> {
        SourceFinder(PerSide::from_fn(|side| &self.builds[side].sources))
    }

    /// The source files that some run has lines in. The rest of a dropped folder is never read.
    pub(crate) fn sources_in_use(&self) -> Vec<(Side, &SourceFile)> {
        self.sources().in_use(&self.admitted_runs())
    }

    /// The files that some run has lines in, and whose text is not on the shelf.
    pub fn missing_sources(&self) -> Vec<MissingSource> {
        self.sources().missing(&self.admitted_runs())
    }

    /// Whether any source file is on the shelf.
    pub fn has_sources(&self) -> bool {
        !self.sources().is_empty()
    }

    /// The runs that were not set aside, as the analysis would get them.
    pub(crate) fn admitted_runs(&self) -> Vec<Run> {
        self.admitted().map(|(side, run)| run.on(side)).collect()
    }

    /// The files that may serve `run`; of equally near ones, the later wins.
    ///
    /// Two runs of one build need its binary only once, so the other side's files serve too. But not in
    /// place of a namesake on the run's own side, unless they lie nearer or have a build id that it asks for.
    pub(crate) fn binaries_for(&self, run: &Run) -> Vec<BinaryFile> {
        let own = &self.builds[run.build()].binaries;
        let serves = |shelved: &&ShelvedBinary| {
            let path = &shelved.binary.file.path;
            let is_rival = |rival: &ShelvedBinary| {
                let rival = &rival.binary.file.path;
                base_name(rival) == base_name(path)
                    && common_head(rival, &run.path) >= common_head(path, &run.path)
            };
            let is_asked_for = |module: &Module| {
                !module.build_id.is_empty() && shelved.binary.identity.has_build_id(&module.build_id)
            };
            !own.iter().any(is_rival) || run.profile.modules.values().iter().any(is_asked_for)
        };
        let others = self.builds[run.build().other()].binaries.iter().filter(serves);
        others.chain(own).map(|shelved| shelved.binary.clone()).collect()
    }

    /// The code of one of the modules of `run`: its binary, or else what was saved with the run.
    pub(crate) fn code_of(&self, run: &Run, module: &Module) -> Option<ModuleCode> {
        let binary = self
            .library
            .with(&self.binaries_for(run))
            .serving(module, &run.path);
        let carried = || run.left_behind.code.iter().find(|carried| carried.is_of(module));
        binary
            .map(ModuleCode::Binary)
            .or_else(|| Some(carried()?.code.clone()))
    }

    /// The binaries that name some run's frames, and their debug files.
    pub(crate) fn binaries_in_use(&self) -> BTreeSet<ItemId> {
        let mut paths = BTreeSet::new();
        let mut offered = BTreeSet::<u32>::new();
        for (_, run) in self.shelved_runs() {
            for module in run.profile.modules.values() {
                if let Symbols::Found { file, .. } = &module.symbols {
                    paths.insert(file.as_str());
                }
            }
            offered.extend(
                run.resolving
                    .iter()
                    .flat_map(|resolving| resolving.binaries.iter().flatten()),
            );
        }
        let is_used = |ShelvedBinary { binary, .. }: &&ShelvedBinary| {
            let is_debug_file = matches!(binary.identity.role, Role::Debug | Role::Split);
            paths.contains(binary.file.path.as_str()) || (is_debug_file && offered.contains(&binary.id))
        };
        let all = self.builds.values().flat_map(|build| &build.binaries);
        all.filter(is_used).map(ShelvedBinary::item).collect()
    }

    pub(super) fn next_item(&mut self) -> ItemId {
        self.items_so_far += 1;
        ItemId(self.items_so_far)
    }

    pub(super) fn push_run(&mut self, side: Side, run: ShelvedRun) {
        self.revision.runs += 1;
        self.builds[side].runs.push(run);
    }

    pub(super) fn run_mut(&mut self, item: ItemId) -> Option<&mut ShelvedRun> {
        self.builds
            .values_mut()
            .flat_map(|build| &mut build.runs)
            .find(|run| run.item == item)
    }
}

//! The changes that a user makes on the shelf.

use super::item::ItemId;
use super::side::Side;
use super::sources::Sources;
use super::state::Workspace;
use crate::base::wire::requests;

requests! {
    /// One change to the shelf.
    pub enum Edit {
        /// Takes things off the shelf.
        Remove {
            /// Runs, binaries, sources or damaged profiles.
            items: Vec<ItemId>,
        },
        /// Moves things to the other build.
        Move {
            /// Runs, binaries or sources.
            items: Vec<ItemId>,
            /// The side that they are to be on.
            to: Side,
        },
        /// Ticks or unticks a run.
        Include {
            /// The run.
            item: ItemId,
            /// Whether it is to count.
            included: bool,
        },
        /// Puts back the run that another replaced.
        KeepBoth {
            /// The run that took its place.
            item: ItemId,
        },
        /// Settles a tie between source files.
        PreferSource {
            /// The file that is to win.
            item: ItemId,
        },
        /// Takes all source files of a build off the shelf.
        RemoveSources {
            /// The build's side.
            side: Side,
        },
        /// Empties the list of files that were passed over.
        ForgetPassedOver {
            /// The side that they were dropped on.
            side: Side,
        },
        /// Makes the baseline the candidate, and the candidate the baseline.
        Swap,
        /// Empties the shelf.
        Clear,
    }
}

impl Workspace {
    /// Makes one change to the shelf.
    pub fn edit(&mut self, edit: Edit) {
        self.revision.runs += 1;
        self.revision.sources += 1;
        match edit {
            Edit::Remove { items } => self.remove(&items),
            Edit::Move { items, to } => self.move_items(&items, to),
            Edit::Swap => std::mem::swap(&mut self.builds.baseline, &mut self.builds.candidate),
            Edit::Include { item, included } => {
                if let Some(run) = self.run_mut(item) {
                    run.included = included;
                    run.is_ticked_by_user = true;
                    run.set_aside = None;
                }
            }
            Edit::KeepBoth { item } => self.builds.values_mut().for_each(|build| build.keep_both(item)),
            Edit::PreferSource { item } => {
                let time = self.revision.sources;
                self.builds
                    .values_mut()
                    .for_each(|build| build.sources.prefer(item, time));
            }
            Edit::RemoveSources { side } => self.builds[side].sources = Sources::default(),
            Edit::ForgetPassedOver { side } => {
                let loading = &mut self.builds[side].loading;
                loading.passed.clear();
                loading.damaged.retain(|damaged| damaged.is_error);
            }
            Edit::Clear => {
                let Self {
                    items_so_far,
                    keeps_files_once,
                    revision,
                    ..
                } = *self;
                *self = Self {
                    items_so_far,
                    keeps_files_once,
                    revision,
                    ..Self::default()
                };
            }
        }
    }

    pub(super) fn remove(&mut self, items: &[ItemId]) {
        for build in self.builds.values_mut() {
            for removed in build.take_items(items).binaries {
                self.library.forget(removed.binary.id);
            }
            build
                .loading
                .damaged
                .retain(|damaged| !items.contains(&damaged.item));
        }
    }

    fn move_items(&mut self, items: &[ItemId], to: Side) {
        let moved = self.builds[to.other()].take_items(items);
        let build = &mut self.builds[to];
        build.runs.extend(moved.runs);
        build.binaries.extend(moved.binaries);
        build.binaries.sort_by_key(|binary| binary.item());
        build.sources.append(moved.sources);
        // Whoever moves a run wants it there as it is, whatever comes later.
        for run in build
            .runs
            .iter_mut()
            .filter(|run| run.included && items.contains(&run.item))
        {
            run.is_ticked_by_user = true;
        }
        build.remove_repeats(items, self.latest_drop);
    }
}

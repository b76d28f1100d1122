//! What has been dropped, and what is still missing.

use super::{CostText, Message, Side};
use crate::base::wire::{answers, requests};

requests! {
    /// A run, a binary or a source file on the shelf.
    #[derive(Copy, Eq, Hash, PartialOrd, Ord)]
    pub struct ItemId(pub u32);

    pub enum Edit {
        Remove { items: Vec<ItemId> },
        Move { items: Vec<ItemId>, to: Side },
        /// Checks or unchecks a run.
        Include { item: ItemId, included: bool },
        /// Puts back the run that this one replaced.
        KeepBoth { item: ItemId },
        /// Settles a tie between source files.
        PreferSource { item: ItemId },
        RemoveSources { side: Side },
        ForgetPassedOver { side: Side },
        Swap,
        Clear,
    }
}

answers! {
    pub struct Shelf {
        pub baseline: ShelfSide,
        pub candidate: ShelfSide,
    }

    #[derive(Default)]
    pub struct ShelfSide {
        pub runs: Vec<RunRow>,
        /// The modules that have cost and need a binary or have one, most unresolved cost first.
        pub modules: Vec<ModuleRow>,
        /// Every binary and debug file on this side.
        pub binaries: Vec<BinaryRow>,
        /// Source files dropped on this side.
        pub sources_dropped: u32,
        /// Files that the runs have lines in, and how many of those were dropped.
        pub sources_wanted: u32,
        pub sources_found: u32,
        /// The dropped files that are not the text that was profiled.
        pub misfit_sources: Vec<MisfitSource>,
        /// Profiles in a folder or an archive that would count, and cannot be read.
        pub damaged: Vec<DamagedRow>,
        pub passed_over: Option<PassedOver>,
        /// Says how many runs of the last drop were open already.
        pub repeats: Option<String>,
        /// Signs that the sum of the runs is not what the user means.
        pub warnings: Vec<String>,
    }

    pub struct MisfitSource {
        pub name: String,
        pub warning: String,
    }

    pub struct DamagedRow {
        pub item: ItemId,
        pub path: String,
        pub problem: Message,
    }

    /// The files that were not named, and are of no use.
    pub struct PassedOver {
        /// `4,003 files passed over`
        pub title: String,
        pub groups: Vec<PassedGroup>,
        /// Set if the side was given nothing else.
        pub nothing_else: Option<Message>,
    }

    pub struct PassedGroup {
        /// `4,000 build products`
        pub title: String,
        /// A run that the user meant could be among them.
        pub may_hide_a_profile: bool,
        /// They are profiles with nothing in them, which means runs that failed.
        pub warns: bool,
        /// The first few dozen.
        pub files: Vec<PassedRow>,
        pub more: u32,
    }

    pub struct PassedRow {
        pub path: String,
        pub cause: Option<String>,
        /// The page's number for the file, unless it is a member of an archive.
        pub handle: Option<u32>,
    }

    pub struct RunRow {
        pub item: ItemId,
        pub path: String,
        /// With as many of its folders as tell it from the runs of the same name.
        pub name: String,
        /// All of `path` before its base name.
        pub folder: String,
        /// Its name for `--format`, and its title.
        pub format: String,
        pub format_title: String,
        /// In the metric shown, or else in its own default.
        pub total: CostText,
        pub metric: String,
        /// It is ticked.
        pub included: bool,
        /// Why it was not ticked when it was found in a folder or an archive.
        pub set_aside: Option<String>,
        /// It does not have the metric shown, and counts in its own.
        pub lacks_metric: bool,
        /// It took the place of an earlier file of the same path. `Edit::KeepBoth` puts that back.
        pub replaced: bool,
        /// Set if it lies far from its siblings: by how much.
        pub outlier: Option<String>,
        /// Its binaries have changed, and it still has the names from before.
        pub resolving: bool,
        pub notices: Vec<Message>,
        /// Command, metrics, period, lost samples and the like.
        pub details: Vec<Detail>,
    }

    pub struct Detail {
        pub title: String,
        pub value: String,
    }

    pub struct ModuleRow {
        pub name: String,
        /// As recorded.
        pub path: String,
        pub build_id: String,
        pub status: ModuleStatus,
        /// Self cost in it, and the part of that with no name.
        pub cost: CostText,
        pub unresolved: CostText,
        /// A sentence: what was used, or what to fetch.
        pub advice: String,
        /// The advice is a warning.
        pub warns: bool,
    }

    #[derive(Copy)]
    pub enum ModuleStatus {
        Lines,
        NamesOnly,
        Missing,
        Mismatched,
    }

    pub struct BinaryRow {
        pub item: ItemId,
        pub path: String,
        pub name: String,
        pub build_id: String,
        /// Some run uses it.
        pub used: bool,
    }
}

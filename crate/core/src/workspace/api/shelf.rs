//! What has been dropped, and what is still missing.

use super::{Amount, Message, Side};
use crate::wire::{answers, requests};

requests! {
    /// A run, a binary or a source file on the shelf.
    #[derive(Copy, Eq, Hash, PartialOrd, Ord)]
    pub struct ItemId(pub u32);

    pub enum Edit {
        Remove { item: ItemId },
        Move { item: ItemId, to: Side },
        /// Checks or unchecks a run.
        Include { item: ItemId, included: bool },
        /// Settles a tie between source files.
        PreferSource { item: ItemId },
        RemoveSources { side: Side },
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
    }

    pub struct RunRow {
        pub item: ItemId,
        pub path: String,
        pub name: String,
        /// Its name for `--format`, and its title.
        pub format: String,
        pub format_title: String,
        /// In the metric shown, or else in its own default.
        pub total: Amount,
        pub metric: String,
        pub included: bool,
        /// Why it cannot be added to the others. It is then not included.
        pub conflict: Option<String>,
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
        pub cost: Amount,
        pub unresolved: Amount,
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

//! What can be written out.

use super::{AnalysisOptions, Message, Side, View};
use crate::base::wire::{answers, requests};

requests! {
    pub struct ExportQuery {
        /// The name of an `ExportTarget`.
        pub to: String,
        /// For a profile format in a comparison: one side's sum, or if absent the difference.
        pub side: Option<Side>,
        /// Tables follow its grouping, sort, columns and search; a flame graph its direction, zoom and search.
        pub view: View,
        pub hide_names: bool,
        /// For the saved format: the text of the source files that have cost.
        pub include_sources: bool,
    }
}

answers! {
    pub struct ExportTarget {
        /// For `--to`: a profile format, `csv`, `markdown`, `svg` or `profscope`.
        pub name: String,
        pub title: String,
        pub extension: String,
        /// It must not go to a terminal.
        pub binary: bool,
        /// It holds one profile, so a comparison has to choose a side or the difference.
        pub one_profile: bool,
    }

    pub struct Exported {
        pub file_name: String,
        /// What the format could not hold.
        pub notices: Vec<Message>,
        /// With names hidden: every string that the output was made from, apart from the format's own words.
        pub strings: Vec<String>,
        /// With names hidden: the aliases and what they stand for, as CSV.
        pub key: Option<String>,
    }

    /// The state that a saved file was written in.
    pub struct Restored {
        pub options: AnalysisOptions,
        pub view: View,
    }

    pub struct FormatRow {
        /// For `--format` and "Open as".
        pub name: String,
        pub title: String,
        /// A command that records it.
        pub made_by: String,
    }
}

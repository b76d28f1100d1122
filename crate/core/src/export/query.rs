//! What a front end asks to have written, and what it gets back.

use crate::base::wire::{answers, requests};
use crate::view::advice::Message;
use crate::view::state::View;
use crate::workspace::{Cover, Side};

requests! {
    /// Asks for one file to be written.
    #[derive(Default)]
    pub struct ExportQuery {
        /// The name of an `ExportTarget`.
        pub to: String,
        /// For a profile format in a comparison: one side's sum, or if absent the difference.
        pub side: Option<Side>,
        /// Tables follow its grouping, sort, columns and search; a flame graph its direction, zoom and search.
        pub view: View,
        /// For a table: each binary's unnamed frames make one row, as they do on the page.
        pub fold_unresolved: bool,
        /// Replaces every name and path with a numbered alias.
        pub hide_names: bool,
        /// For the saved format: adds the text of the source files that have cost.
        pub include_sources: bool,
        /// With `include_sources`: of each file, only the few lines around those that have cost.
        pub excerpts_only: bool,
        /// For the saved format: adds the machine code of the functions that have cost.
        pub include_code: bool,
        /// For the saved format: its title, note and names. They are written as given, also with names hidden.
        pub cover: Cover,
        /// For the saved format: leaves out what the filters and the ticks leave out, for good.
        pub leave_out_filtered: bool,
    }
}

answers! {
    /// What there is to say about a file that has been written.
    pub struct Exported {
        /// A name to save it under.
        pub file_name: String,
        /// What the format could not hold.
        pub notices: Vec<Message>,
        /// With names hidden: every string that the output was made from, apart from the format's own words.
        pub strings: Vec<String>,
        /// With names hidden: the aliases and what they stand for, as CSV.
        pub key: Option<String>,
    }
}

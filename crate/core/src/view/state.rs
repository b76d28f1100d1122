//! What is on screen, apart from the options: all that a saved report reopens with.

use super::branches::BranchList;
use super::flame::{ColourBy, Zoom};
use super::trend::BuildPair;
use crate::analysis::keys::{FunctionKey, Selection};
use crate::analysis::pairing::search::Search;
use crate::analysis::stacks::outline::Toggle;
use crate::analysis::tables::sheet::{Grouping, Sort};
use crate::base::time::TimeRange;
use crate::base::wire::requests;

requests! {
    /// One of the main views.
    #[derive(Copy)]
    pub enum Tab {
        /// The call tree as rows.
        Tree,
        /// The flame graph.
        Flame,
        /// The table of functions.
        Functions,
        /// The call graph.
        Graph,
        /// The lists of a branch trace.
        Branches,
        /// The changes along a series of builds. The other views then show two of its builds.
        Trend,
    }

    /// The state of all views. None of it changes a number.
    #[derive(Default)]
    #[serde(default)]
    pub struct View {
        /// The view that is shown; the summary's default if absent.
        pub tab: Option<Tab>,
        /// Whether the tree and the flame graph start from the functions that have self cost.
        pub inverted: bool,
        /// Whether the flame graph is in the order of time, and not of cost.
        pub by_time: bool,
        /// What the colour of a frame tells.
        pub colour_by: ColourBy,
        /// Whether the flame graph has a row for each call of a chain that holds nearly all the cost.
        pub unfold_trunks: bool,
        /// The time that fills the timeline's width; all of it if absent.
        pub timeline_span: Option<TimeRange>,
        /// What the user has selected; the summary's default if absent.
        pub selection: Option<Selection>,
        /// The part of the flame graph that fills the width.
        pub zoom: Zoom,
        /// What is searched for.
        pub search: Search,
        /// What the rows of the table stand for.
        pub grouping: Grouping,
        /// The order of the table.
        pub sort: Sort,
        /// The names of further metrics in the table.
        pub columns: Vec<String>,
        /// Whether the table lists the rows with no real change.
        pub show_noise: bool,
        /// The base names of the binaries whose unnamed frames the table lists one by one.
        pub unfolded: Vec<String>,
        /// The branches of the tree that were opened or closed, in that order.
        pub toggles: Vec<Toggle>,
        /// What the tree was opened down to.
        pub revealed: Option<Selection>,
        /// The function in the middle of the call graph, which is of the whole program if this is absent.
        pub centre: Option<FunctionKey>,
        /// The most functions in the call graph; as many as fit the window if absent.
        pub graph_size: Option<u32>,
        /// The list of the branch trace that is shown.
        pub branch_list: BranchList,
        /// Whether that list is sorted by mispredictions.
        pub mispredicted_first: bool,
        /// The builds of a series that are compared.
        pub builds: Option<BuildPair>,
    }
}

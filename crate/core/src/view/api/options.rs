//! Everything that changes a number, and the rest of what a saved report reopens with.

use super::{Action, FunctionKey, Grouping, Scale, Side, Sort};
use crate::base::wire::requests;

requests! {
    /// It applies to both sides, to every view and to exports.
    #[derive(Default)]
    #[serde(default)]
    pub struct AnalysisOptions {
        /// The profile's default if absent.
        pub metric: Option<String>,
        /// The labels of the threads to keep; all if empty.
        pub threads: Vec<String>,
        /// Keeps the threads whose label matches.
        pub thread_pattern: Option<String>,
        /// Leaves out the threads that do nothing but wait.
        pub hide_idle_threads: bool,
        /// A sample must have, for each key here, one of that key's values.
        pub labels: Vec<Label>,
        /// Applied in order.
        pub filters: Vec<Filter>,
        pub hide_system_code: bool,
        pub hide_inlined: bool,
        /// Makes one function of all instances of a template.
        pub merge_instantiations: bool,
        pub rules: Vec<Rule>,
        /// Pairs functions by their exact names, compiler suffixes and hashes included.
        pub literal: bool,
        pub scale: Scale,
        /// Shows one side of a comparison alone, in place of the change.
        pub only: Option<Side>,
        pub full_names: bool,
    }

    pub struct Label {
        pub key: String,
        pub value: String,
    }

    pub struct Filter {
        pub action: Action,
        pub target: Target,
    }

    pub enum Target {
        Function(FunctionKey),
        /// By base name.
        Module(String),
        /// The functions whose name matches; the empty pattern matches all.
        Pattern(String),
    }

    pub struct Rule {
        pub renames: Renames,
        /// `s/PATTERN/REPLACEMENT/FLAGS`
        pub expression: String,
    }

    #[derive(Copy)]
    pub enum Renames {
        Functions,
        Files,
    }

    /// Changes no number. Matches full names, files and binaries, whatever their case.
    #[derive(Default)]
    pub struct Search {
        pub text: String,
        pub regex: bool,
    }

    #[derive(Copy)]
    pub enum Tab {
        Tree,
        Flame,
        Functions,
        Graph,
        Branches,
    }

    pub struct Selection {
        pub function: FunctionKey,
        /// From the root of the tree it was chosen in down to the function; empty if chosen elsewhere.
        pub path: Vec<FunctionKey>,
        /// Whether that tree was the inverted one.
        pub inverted: bool,
    }

    /// What is on screen, apart from the options.
    #[derive(Default)]
    #[serde(default)]
    pub struct View {
        /// The summary's default if absent.
        pub tab: Option<Tab>,
        pub inverted: bool,
        pub selection: Option<Selection>,
        pub zoom: Zoom,
        pub search: Search,
        pub grouping: Grouping,
        pub sort: Sort,
        /// Further metrics in the table of functions.
        pub columns: Vec<String>,
    }

    /// The part of a flame graph that fills the width. It hangs on a frame, so it outlasts new files.
    pub struct Zoom {
        /// The frame, from the root; empty for the whole graph.
        pub path: Vec<FunctionKey>,
        /// The edges of the screen, where that frame spans 0 to 1.
        pub from: f64,
        pub to: f64,
    }
}

impl Default for Zoom {
    fn default() -> Self {
        Self { path: Vec::new(), from: 0.0, to: 1.0 }
    }
}

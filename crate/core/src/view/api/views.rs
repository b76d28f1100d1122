//! The table of functions, the trees, the flame graph and the call graph.

use super::{CostCell, FunctionKey, Grouping, Search, Selection, Subject, Verdict, Window, Zoom};
use crate::base::wire::{answers, requests};

requests! {
    #[derive(Default)]
    pub struct Sort {
        pub by: SortBy,
        /// Smallest first; for names, Z to A.
        pub reversed: bool,
    }

    /// In a comparison `Own` and `Total` put real changes first, by size; `Base` and `Candidate`
    /// are that side's self cost.
    #[derive(Default)]
    pub enum SortBy {
        #[default]
        Own,
        Total,
        Base,
        Candidate,
        Calls,
        Name,
        Metric(String),
    }

    pub struct FunctionsQuery {
        pub grouping: Grouping,
        pub sort: Sort,
        /// Keeps the rows that match.
        pub search: Search,
        /// Further metrics, whose self costs come in `FunctionRow::columns`.
        pub columns: Vec<String>,
        /// Makes one row of each binary's unresolved frames, except for the binaries in `unfolded`.
        pub fold_unresolved: bool,
        pub unfolded: Vec<String>,
        /// Leaves out the rows with no real change in the sorted column.
        pub fold_noise: bool,
        pub window: Window,
        /// A function whose row to find.
        pub locate: Option<FunctionKey>,
        /// Fills `FunctionRow::recorded`.
        pub recorded_names: bool,
    }

    /// Stands for a call path. It is the same under every options that has that path.
    #[derive(Copy, Eq, Hash)]
    pub struct NodeKey(pub u64);

    pub struct TreeQuery {
        pub inverted: bool,
        /// At first the hottest path is open. Later toggles override earlier ones.
        pub toggles: Vec<Toggle>,
        /// Opened down to, unless a toggle closes the way.
        pub reveal: Option<Selection>,
        /// Opens every node with at least this share, and leaves out the others: for a printed tree.
        pub open_above: Option<f64>,
        /// The deepest level to list, counted from 1.
        pub max_depth: Option<u32>,
        pub search: Search,
        pub window: Window,
        /// A selection whose row to find.
        pub locate: Option<Selection>,
    }

    pub struct Toggle {
        pub node: NodeKey,
        pub state: Opening,
    }

    #[derive(Copy)]
    pub enum Opening {
        Closed,
        Open,
        /// With everything below it.
        All,
    }

    pub struct FlameQuery {
        pub inverted: bool,
        pub zoom: Zoom,
        /// The width on screen. Frames narrower than a pixel are left out.
        pub pixels: f64,
        /// The levels on screen.
        pub levels: Window,
        pub search: Search,
        /// A selection whose frame to find.
        pub locate: Option<Selection>,
    }

    /// A node that an earlier answer held.
    pub struct NodeQuery {
        pub inverted: bool,
        pub node: NodeKey,
    }
}

answers! {
    pub struct Functions {
        pub row_count: u32,
        pub rows: Vec<FunctionRow>,
        /// The rows with no real change, whether they are folded or not.
        pub noise_count: u32,
        pub located: Option<u32>,
        /// Totals come from trees unfolded from call edges.
        pub estimated: bool,
    }

    pub struct FunctionRow {
        pub subject: Subject,
        /// When grouped by line; else 0.
        pub line: u32,
        /// Self cost.
        pub own: CostCell,
        /// A recursive stack counts once.
        pub total: CostCell,
        pub calls: Option<CostCell>,
        pub columns: Vec<CostCell>,
        /// It lies in a cycle of a call graph, so its total is a lower bound.
        pub in_cycle: bool,
        /// With three or more runs a side.
        pub runs: Option<Dots>,
        /// The number of unresolved frames that this row stands for; else 0.
        pub folded: u32,
        /// `moved into its caller parse: inlining changed`
        pub note: Option<String>,
        pub recorded: Option<Recorded>,
    }

    /// The self cost of each run, where the largest is 1.
    pub struct Dots {
        pub base: Vec<f32>,
        pub candidate: Vec<f32>,
    }

    /// Whole, and as the profile holds them; not safe to show.
    pub struct Recorded {
        pub name: String,
        pub file: String,
        pub module: String,
    }

    pub struct Tree {
        pub row_count: u32,
        pub rows: Vec<TreeRow>,
        pub located: Option<u32>,
    }

    pub struct TreeRow {
        pub node: NodeKey,
        pub subject: Subject,
        /// 0 for a root.
        pub depth: u32,
        /// The index of its parent's row.
        pub parent_row: Option<u32>,
        pub has_children: bool,
        pub open: bool,
        pub own: CostCell,
        pub total: CostCell,
        /// True when nothing is searched for.
        pub matches: bool,
    }

    /// The whole graph spans 0 to 1. In a comparison a width is baseline plus candidate.
    pub struct Flame {
        /// The edges of the screen.
        pub from: f64,
        pub to: f64,
        /// Parents before children, left to right.
        pub frames: Vec<FlameFrame>,
        pub subjects: Vec<Subject>,
        /// The levels that have a frame between the edges, on screen or below it.
        pub levels: u32,
        /// Also if it is off screen or too narrow to draw.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub located: Option<FlameFrame>,
    }

    pub struct FlameFrame {
        pub node: NodeKey,
        /// An index into `Flame::subjects`.
        pub subject: u32,
        pub depth: u32,
        pub x: f64,
        pub width: f64,
        pub inlined: bool,
        pub matches: bool,
        /// The net change as a part of `width`, -1 to 1.
        pub change: f32,
        #[serde(skip_serializing_if = "Option::is_none")]
        pub verdict: Option<Verdict>,
    }

    pub struct NodeDetails {
        pub selection: Selection,
        pub subject: Subject,
        pub own: CostCell,
        pub total: CostCell,
    }

    /// A function's neighbourhood in the call graph.
    pub struct Graph {
        /// The first is the function asked for.
        pub nodes: Vec<GraphNode>,
        pub edges: Vec<GraphEdge>,
        /// `40 of 312 functions; the rest hold 12% of self cost`
        pub left_out: Option<String>,
    }

    pub struct GraphNode {
        pub subject: Subject,
        pub own: CostCell,
        pub total: CostCell,
    }

    pub struct GraphEdge {
        /// Indexes into `Graph::nodes`.
        pub caller: u32,
        pub callee: u32,
        pub cost: CostCell,
        /// Relative to the heaviest edge shown, 0 to 1.
        pub weight: f64,
    }
}

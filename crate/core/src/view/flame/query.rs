//! What is asked of a flame graph, and what it answers.

use super::colouring::{ColourBy, LegendEntry};
use super::palette::Fill;
use crate::analysis::costs::noise::Verdict;
use crate::analysis::keys::{FunctionKey, NodeKey, Selection};
use crate::analysis::pairing::search::Search;
use crate::base::wire::{answers, requests};
use crate::view::cells::CostCell;
use crate::view::chart::Chart;
use crate::view::labels::Subject;
use crate::view::window::Window;

requests! {
    /// Asks for the frames that are on screen.
    pub struct FlameQuery {
        /// Starts from the functions that have self cost.
        pub inverted: bool,
        /// Lays one thread out along the axis of time, if the runs have times, one side is shown and the
        /// graph is not inverted.
        #[serde(default)]
        pub by_time: bool,
        /// Draws each chain of calls that holds nearly all the cost as one row.
        #[serde(default)]
        pub fold_trunks: bool,
        /// What the colour of a frame tells.
        #[serde(default)]
        pub colour_by: ColourBy,
        /// The part of the graph that fills the width.
        pub zoom: Zoom,
        /// The width on screen. Siblings narrower than a pixel become one block.
        pub pixels: f64,
        /// The levels on screen.
        pub levels: Window,
        /// Marks the frames that match.
        pub search: Search,
        /// A selection whose frame to find.
        pub locate: Option<Selection>,
    }

    /// The part of a flame graph that fills the width. It hangs on a frame, so it outlasts new files.
    pub struct Zoom {
        /// The path of that frame, from the root; empty for the whole graph.
        pub path: Vec<FunctionKey>,
        /// The left edge of the screen, where that frame spans 0 to 1.
        pub from: f64,
        /// The right edge of the screen, in the same measure.
        pub to: f64,
    }
}

answers! {
    /// A part of the graph, which as a whole spans 0 to 1. In a comparison a width is baseline plus candidate.
    pub struct Flame {
        /// The left edge of the screen.
        pub from: f64,
        /// The right edge of the screen.
        pub to: f64,
        /// The frames, parents before children and from left to right.
        pub frames: Vec<FlameFrame>,
        /// The functions of those frames, each once.
        pub subjects: Vec<Subject>,
        /// The colours of those frames, each once.
        pub fills: Vec<Fill>,
        /// What the colours mean, with the packages that matter most first. A comparison has none.
        pub legend: Vec<LegendEntry>,
        /// What stands for the frames that are too thin to draw. Left blank, their room would read as self cost.
        pub thin: Vec<ThinBlock>,
        /// Whether there is anything for `FlameQuery::fold_trunks` to fold.
        pub has_trunks: bool,
        /// The number of levels that have a frame between the edges, on screen or below it.
        pub levels: u32,
        /// The frame that was to be found, also if it is off screen or too narrow to draw.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub located: Option<FlameFrame>,
        /// What the axis is, in a graph that is ordered by time.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub chart: Option<Chart>,
    }

    /// One rectangle of the graph.
    pub struct FlameFrame {
        /// The key for asking about the frame.
        pub node: NodeKey,
        /// An index into `Flame::subjects`.
        pub subject: u32,
        /// An index into `Flame::fills`.
        pub fill: u16,
        /// Its level, counted from 0.
        pub depth: u32,
        /// Its left edge.
        pub x: f64,
        /// Its part of the whole graph's width.
        pub width: f64,
        /// Whether its code lies inside the frame above.
        pub inlined: bool,
        /// Whether it matches the search.
        pub matches: bool,
        /// The net change as a part of `width`, -1 to 1.
        pub change: f32,
        /// The verdict on that change, in a comparison.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub verdict: Option<Verdict>,
        /// In a chart, how long it lasts between the edges of the screen.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub duration: Option<String>,
        /// The calls that are folded into it, if any are. All else here is of the first of them.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub trunk: Option<Trunk>,
    }

    /// A chain of calls that is drawn as one row.
    pub struct Trunk {
        /// The number of calls.
        pub calls: u32,
        /// Their short names, from the outermost inward. A long chain has only its last ones.
        pub names: Vec<String>,
    }

    /// All the children of one frame that are too thin to draw.
    pub struct ThinBlock {
        /// Its level, counted from 0.
        pub depth: u32,
        /// Its left edge.
        pub x: f64,
        /// Its part of the whole graph's width.
        pub width: f64,
        /// How many they are: `212 thin frames`.
        pub text: String,
        /// Their total cost together, if one side is shown.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub total: Option<CostCell>,
    }
}

impl Default for Zoom {
    fn default() -> Self {
        Self {
            path: Vec::new(),
            from: 0.0,
            to: 1.0,
        }
    }
}

impl FlameQuery {
    pub(super) fn shows_level(&self, depth: u32) -> bool {
        (self.levels.start..self.levels.start.saturating_add(self.levels.length)).contains(&depth)
    }
}

impl Zoom {
    /// The edges of the screen where there is no frame to hang on: all of the graph, if this zoom needs one.
    pub(super) fn without_anchor(&self) -> [f64; 2] {
        if self.path.is_empty() {
            [self.from, self.to]
        } else {
            [0.0, 1.0]
        }
    }
}
